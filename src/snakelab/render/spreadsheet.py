"""CSV files that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any


def csv_bytes(headings: str, rows: Iterable[Sequence[Any]]) -> bytes:
    """A spreadsheet would run a text that starts like a formula, so such a text gets an apostrophe."""
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(headings.split())
    for row in rows:
        writer.writerow(f"'{v}" if isinstance(v, str) and v.lstrip().startswith(tuple("=+-@")) else v for v in row)
    return file.getvalue().encode()
