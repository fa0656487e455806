"""Zip archives from anywhere: sizes are checked before anything is unpacked, and damage gets one message."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from tokenize import TokenError

from snakelab.errors import InputError
from snakelab.files import MAX_FILE_BYTES

_DAMAGE = (zipfile.BadZipFile, zlib.error, TokenError, EOFError, OSError, RuntimeError)
_MALFORMED = (AttributeError, LookupError, TypeError, ValueError, OverflowError, SyntaxError)


@contextmanager
def opened(data: bytes) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for member in archive.infolist():
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise InputError("The archive is damaged, or compressed in an unusual way.")
            yield archive
    except InputError:
        raise
    except _DAMAGE + _MALFORMED as error:
        raise InputError(f"The archive is cut off or damaged ({str(error)[:100]}).") from error


def read_member(archive: zipfile.ZipFile, name: str, limit: int = MAX_FILE_BYTES) -> bytes:
    size = archive.getinfo(name).file_size
    if size > limit:
        raise InputError(f"'{name[:60]}' unpacks to more than the limit of {limit:,} bytes.")
    with archive.open(name) as file:
        return file.read(size)
