"""ONNX models: their speed in `eval`, at ten times the games, and how soon a bad file is refused."""

import re
import runpy
from contextlib import suppress
from functools import partial
from pathlib import Path

from timing import playing_rate, seconds, show

import snakelab

PAGE = Path(__file__).resolve().parents[1] / "docs/models.md"


def _refuse(file: str) -> None:
    with suppress(snakelab.InputError):
        snakelab.evaluate(file, sense="cells")
        raise AssertionError(f"{file} was played")


def main() -> None:
    Path("example.py").write_text(re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)[0], "utf-8")
    runpy.run_path("example.py")
    for games in (1000, 10_000):
        for workers in (1, 2):
            speed = playing_rate("cnn.onnx", sense="cells", games=games, workers=workers)
            show(f"The CNN of docs/models.md, {games:,} games, {workers} threads", speed)
    file = snakelab.export("ppo-6x6", "ppo.onnx")
    show("ppo-6x6 as ONNX, against compiled", playing_rate(file), playing_rate("ppo-6x6"))

    data = file.read_bytes()
    bad = {"cut off": data[:-5000], "huge": data + bytes(200 * 2**20), "of many parts": data + b"\x42\x00" * 2**24}
    for fault, content in (bad | {"of the wrong shape": data}).items():
        Path("bad.onnx").write_bytes(content)
        print(f"A file that is {fault} is refused in {seconds(partial(_refuse, 'bad.onnx')):.3f} s")
