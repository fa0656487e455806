"""Bots, on one core: alone and in a tournament, plain and compiled."""

from pathlib import Path

from timing import row, table

import snakelab

EXAMPLES = Path(__file__).parents[1] / "docs/examples/bots"


def _rate(bot: Path, games: int, **options: object) -> float:
    reports = [snakelab.evaluate(bot, games=games, workers=1, **options) for _ in range(2)]
    return max(report.steps / report.seconds for report in reports)


def main() -> None:
    trivial = Path("circle.py")
    trivial.write_text("def move(game):\n    return game.steps % 4\n", "utf-8")
    table("Bot, on 10x10", "Steps a second")
    row("One that only goes round, in `eval`", _rate(trivial, 500))
    row("The same in a tournament", _rate(trivial, 500, move_time="1s"))
    row("Toward the food", _rate(EXAMPLES / "toward_food.py", 100))
    row("A\\*, plain", _rate(EXAMPLES / "a_star.py", 3))
    row("A\\*, compiled", _rate(EXAMPLES / "a_star_compiled.py", 3))
