"""Writing a film one frame at a time, so that a long one takes no more memory than a short one."""

from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
from PIL import GifImagePlugin, Image

from snakelab.errors import InputError, needing_extra

TICKS_PER_SECOND = 25
SIZE = 1280, 720
_UNCHANGED = 255  # the transparent colour of a GIF
_KEEP_LAST_FRAME = 1  # a GIF's disposal method
_BT601 = 6  # FFmpeg's number for the colour matrix that it converts with


class Frame(NamedTuple):
    image: Image.Image  # RGB, of SIZE
    ticks: int  # how long it is shown


def kinds() -> list[str]:
    """The suffixes of the films that can be written with what is installed."""
    return ["gif", "mp4"] if find_spec("av") else ["gif"]


def writer_for(path: Path, colours: np.ndarray) -> Callable[[BinaryIO, Iterable[Frame]], None]:
    """By the file's suffix. `colours` are for a GIF."""
    if path.suffix.lower() == ".gif":
        return partial(_write_gif, colours)
    if path.suffix.lower() != ".mp4":
        raise InputError(f"A film's name must end in .gif or .mp4, which {path} doesn't.")
    with needing_extra("video", "PyAV"):
        import_module("av")
    return _write_mp4


def _write_gif(colours: np.ndarray, file: BinaryIO, frames: Iterable[Frame]) -> None:
    """Each pixel becomes the nearest of the `colours`."""
    swatch = Image.new("P", SIZE)
    swatch.putpalette(colours.tobytes())
    pictures = ((image.quantize(palette=swatch, dither=Image.Dither.NONE), ticks) for image, ticks in frames)
    write_gif(file, colours, ((image, 1000 * ticks // TICKS_PER_SECOND) for image, ticks in pictures))


def write_gif(file: BinaryIO, colours: np.ndarray, frames: Iterable[tuple[Image.Image, int]]) -> None:
    """Images of one size whose pixels are places in up to 255 `colours`, each with its milliseconds.

    Only what changes is written. Pillow's own `save` would hold every frame at once, and takes several times as long.
    """
    shown = None
    for image, duration in frames:
        pixels = np.asarray(image)
        if shown is None:
            canvas, shown = Image.new("P", image.size), np.full_like(pixels, _UNCHANGED)
            canvas.putpalette(colours.tobytes().ljust(3 * 256, b"\0"))
            file.writelines(GifImagePlugin.getheader(canvas, info={"loop": 0, "optimize": False})[0])
        changed = pixels != shown
        left, top, right, bottom = Image.fromarray(changed.view(np.uint8)).getbbox() or (0, 0, 1, 1)
        box = np.s_[top:bottom, left:right]
        patch = Image.fromarray(pixels[box] | ~changed[box] * np.uint8(_UNCHANGED))
        options = {"duration": duration, "disposal": _KEEP_LAST_FRAME}
        file.writelines(GifImagePlugin.getdata(patch, (left, top), transparency=_UNCHANGED, **options))
        shown = pixels
    file.write(b";")


def _write_mp4(file: BinaryIO, frames: Iterable[Frame]) -> None:
    """H.264 in 4:2:0 at a constant rate, which browsers, phones and slide programs play."""
    import av

    with av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("libx264", TICKS_PER_SECOND, options={"crf": "20", "preset": "veryfast"})
        stream.width, stream.height = SIZE
        stream.pix_fmt, stream.codec_context.colorspace = "yuv420p", _BT601
        stream.codec_context.thread_count = 2  # Each holds frames of its own.
        now = 0
        for image, ticks in frames:
            picture = av.VideoFrame.from_ndarray(np.asarray(image), "rgb24").reformat(format="yuv420p")
            for _ in range(ticks):
                picture.pts, now = now, now + 1
                container.mux(stream.encode(picture))
        container.mux(stream.encode(None))
