"""Whole commands, from the start of Python to its end."""

from pathlib import Path

from timing import row, table, timed_command

import snakelab

_BOTS = Path(__file__).resolve().parents[1] / "docs/examples/bots"


def _time(line: str, note: str = "", **variables: str) -> None:
    taken, peak = timed_command(*line.split(), **variables)
    out = Path(line.split()[-1])
    size = [f"{out.stat().st_size / 1e6:.1f} MB"] if out.suffix in (".gif", ".html") else []
    row(f"`{line}`{note}", f"{taken:.1f} s", f"{peak:.0f} MB", *size)


def main() -> None:
    Path("bot.py").write_bytes((_BOTS / "toward_food.py").read_bytes())
    table("`snakelab …`", "Time", "Peak memory")
    for line in (
        "--help",
        "list",
        "eval rays-tuned --games 10",
        "eval perfect --games 10",
        "eval random --board 10^6 --games 10",
        "eval ppo-10x10 --games 1000 --record games.jsonl",
        "eval ppo-any --board 3x4x5 --search 12 --games 10",
        "compare bot.py compact greedy --games 100",
        "export ppo-6x6 --out ppo.onnx",
        "eval ppo.onnx",
        "train q-table --out table",
        "train rays --out rays",
        "resume rays --generations 101",
        "plot rays table",
        "export rays",
        "import best.json",
        "train ppo --board 6x6 --steps 1000000",
        "sweep move-scorer --grid trainer.population=20,40 --steps 500000",
    ):
        _time(line)
    for agent in ("rays-tuned", "perfect"):
        _time(f"eval {agent} --games 10", ", with the first compile", NUMBA_CACHE_DIR=str(Path(agent).resolve()))


def pages() -> None:
    snakelab.evaluate("ppo-10x10", games=200, record="games.jsonl")
    table("`snakelab …`", "Time", "Peak memory", "File")
    for line in (
        "watch games.jsonl --game 199 --html recorded.html",
        "watch ppo-any --board 5x6x7 --seed 0 --html deep.html",
        "watch perfect --board 31x29 --seed 0 --html solver.html",
        "watch cycle --board 44x44 --seed 0 --html long.html",
        "watch games.jsonl --game 199 --gif recorded.gif",
        "watch ppo-any --board 5x6x7 --seed 0 --gif deep.gif",
        "watch perfect --board 31x29 --seed 0 --gif solver.gif",
        "watch cycle --board 120x120 --seed 0 --gif long.gif",
    ):
        _time(line)
