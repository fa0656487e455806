"""ONNX models: their speed in `eval`, at ten times the games, and how soon a bad file is refused."""

import re
import runpy
import sys
from contextlib import redirect_stdout, suppress
from functools import partial
from pathlib import Path

from timing import playing_rate, row, seconds, table

import snakelab

PAGE = Path(__file__).resolve().parents[1] / "docs/models.md"


def _refuse(file: str) -> None:
    with suppress(snakelab.InputError):
        snakelab.evaluate(file, sense="cells")
        raise AssertionError(f"{file} was played")


def main() -> None:
    Path("example.py").write_text(re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)[0], "utf-8")
    with redirect_stdout(sys.stderr):
        runpy.run_path("example.py")
    table("Model", "Steps a second, one worker", "Two workers")
    for games in (300, 3000):
        speeds = (playing_rate("cnn.onnx", sense="cells", games=games, workers=workers) for workers in (1, 2))
        row(f"The CNN of [Models](models.md), {games:,} games", *speeds)
    file = snakelab.export("ppo-6x6", "ppo.onnx")
    for title, agent in (("as ONNX", file), ("compiled", "ppo-6x6")):
        row(f"`ppo-6x6`, {title}", *(playing_rate(agent, games=4000, workers=workers) for workers in (1, 2)))

    data = file.read_bytes()
    bad = {"Cut off": data[:-5000], "Huge": data + bytes(200 * 2**20), "Of many parts": data + b"\x42\x00" * 2**24}
    table("A file that is", "Is refused in")
    for fault, content in (bad | {"Of the wrong shape": data}).items():
        Path("bad.onnx").write_bytes(content)
        row(fault, f"{seconds(partial(_refuse, 'bad.onnx')):.3f} s")
