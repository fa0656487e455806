"""Play the games behind docs/records.md, and write its tables again.

python benchmarks/records.py
python benchmarks/records.py --solvers    only the first table
"""

import re
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
from optimum import optimum

import snakelab
from snakelab.arena.report import mean_interval
from snakelab.game.position import Ending
from snakelab.render.words import amount

PAGE = Path(__file__).parents[1] / "docs" / "records.md"
SEED = 2027
MOST_SOLVED = 25  # cells of a board whose optimum is computed


class Row(NamedTuple):
    agent: str
    board: str
    rules: str
    games: int
    elsewhere: str = ""
    max_steps: int | None = None
    search: int = 0

    @property
    def command(self) -> str:
        limit = f" --max-steps {self.max_steps}" if self.max_steps else ""
        search = f" --search {self.search}" if self.search else ""
        return f"`{self.agent} --board {self.board} --rules {self.rules}{limit}{search} --games {self.games}`"


SOLVERS = [
    *(Row("perfect", board, "standard", 5000) for board in ("3x3", "4x4", "3x7", "4x6", "5x5", "2^4", "2x3x3")),
    *(Row("perfect", board, "strict", 5000) for board in ("4x4", "4x6")),
    Row("perfect", "6x6", "standard", 2000),
    Row("perfect", "6x6", "strict", 2000, "189, twanvl/snake (measured)"),
    Row("perfect", "8x8", "strict", 2000, "489, the same"),
    Row("perfect", "10x10", "strict", 2000, "1,033, the same; 990, moe-new/snake-ai (claimed)"),
    Row("perfect", "15x17", "standard", 500),
    Row("perfect", "16x16", "standard", 500),
    Row("perfect", "20x20", "strict", 500, "11,239, the same"),
    Row("perfect", "30x30", "strict", 500, "46,415, moe-new/snake-ai (claimed)"),
    Row("perfect", "3^3", "standard", 2000),
    Row("perfect", "5^3", "standard", 1000),
    Row("perfect", "3^4", "standard", 1000, "1,875, a fixed cycle in BurnyCoder/4d-snake (claimed)"),
    Row("perfect", "4^4", "strict", 500, "16,448, the same"),
    Row("perfect", "3^6", "standard", 20),
    Row("perfect", "100x100", "strict", 2),
    Row("cycle", "10x10", "strict", 2000),
    Row("cycle", "30x30", "strict", 500),
]
LEARNED = [
    Row("ppo-5x5", "5x5", "standard", 5000, "No wins, score 12.9: Ouroboros (measured)"),
    Row("ppo-6x6", "6x6", "standard", 5000, "50% wins: chynl/snake's DQN (claimed)"),
    Row(
        "ppo-10x10", "10x10", "standard", 5000, "94.4% wins: AlphaSnake, with search; its replica 95.4% (claimed)", 1200
    ),
    Row(
        "ppo-20x20",
        "20x20",
        "standard",
        1000,
        "83.5% wins in 17,600 steps, or 98.6% in 39,700 by imitating a cycle: elichen/perfect_snake (claimed)",
    ),
    Row("ppo-5x5x5", "5x5x5", "standard", 1000, "Score 5.4: Ouroboros (measured)"),
    Row("ppo-3^6", "3^6", "standard", 1000, "Score 0.3: Ouroboros (measured)"),
    Row("rays-tuned", "30x30", "rays", 2000, "Score 99.5: papes1ns/snake's network (measured)"),
    Row("compact", "10x10", "compact", 2000, "Score 17: CohleM's champion (measured)"),
    Row("move-scorer", "20x20", "move-scorer", 2000, "Best games of 60 to 70: NanoVash/SnakeNN (claimed)"),
    Row("q-table", "20x20", "q-table", 2000),
    Row("dqn", "24x32", "tutorial", 2000, "Score 34.8: patrickloeber/snake-ai-pytorch after 150 games (measured)"),
    Row("sb3-ppo", "5x5", "standard", 2000, "Score 12.9 after 5M steps: Ouroboros (measured)"),
]
SEARCHING = [row._replace(search=12, elsewhere="") for row in LEARNED if row.agent.startswith("ppo-")]
ANY = [
    Row("ppo-any", board, "standard", games, search=search)
    for board, searched in (
        *(("3^3", 1000), ("4^3", 1000), ("3^4", 1000), ("5^3", 200), ("10x10", 100), ("4^4", 30)),
        *(("3x4x5", 100), ("8x8", 100), ("2x3x3x4", 100), ("15x17", 30), ("3^6", 5)),
    )
    for search, games in ((0, 1000), (12, searched))
]
UNIVERSAL = [
    *(Row("universal", board, "standard", 1000) for board in ("6x6", "10x10")),
    Row("universal", "20x20", "standard", 500),
    *(Row("universal", board, "standard", 1000) for board in ("5x5", "7x9", "5^3")),
    Row("universal", "3^4", "standard", 1000, "57% filled, no wins: BurnyCoder/4d-snake, with masks (claimed)"),
    Row("universal", "4^4", "standard", 500, "40% filled, no wins: the same"),
    Row("universal", "3^6", "standard", 50),
]


def with_margin(values: np.ndarray, style: str) -> str:
    interval = mean_interval(values)
    return f"{values.mean():{style}} ± {interval[1] - values.mean():{style}}" if interval else ""


def line(row: Row) -> str:
    agent = snakelab.load(row.agent).with_search(row.search)
    report = snakelab.evaluate(
        agent, board=row.board, rules=row.rules, max_steps=row.max_steps, games=row.games, seed=SEED
    )
    low, high = report.win_rate_ci95
    filled = (report.mean_score + report.world.rules.start_length) / report.world.board.cells
    steps = report.outcomes.steps[report.outcomes.endings == Ending.WON]
    is_solved = not agent.sense and report.world.board.size <= MOST_SOLVED
    cells = [
        row.command,
        f"`{report.assist}`",
        f"{report.win_rate:.1%} ({low:.1%}–{high:.1%})",
        with_margin(steps, ".1f" if is_solved else ",.0f"),
    ]
    if agent.sense:
        steps, seconds = agent.origin["settings"]["budget"]["steps"], agent.origin["training_seconds"]
        cells.append(f"{with_margin(report.scores, '.1f')}; {filled:.1%} filled; best {report.max_score}")
        cells.append(f"{amount(steps)} steps, " + (f"{seconds / 60:.0f} min" if seconds > 150 else f"{seconds:.0f} s"))
    elif is_solved:
        least = optimum(report.world)
        cells.append(f"{least:.3f}; ours is {steps.mean() / least - 1:.1%} more")
    else:
        cells.append("")
    text = f"| {' | '.join([*cells, row.elsewhere])} |"
    print(text, flush=True)
    return text


def table(rows: list[Row]) -> str:
    more = ["Exact optimum"] if rows is SOLVERS else ["Score", "Training"]
    headings = ["`snakelab eval …`", "Assist", "Wins", "Steps to a win", *more, "Best elsewhere"]
    return "\n".join([f"| {' | '.join(headings)} |", "|---" * len(headings) + "|", *map(line, rows)]) + "\n"


if __name__ == "__main__":
    chosen = [SOLVERS] if "--solvers" in sys.argv else [SOLVERS, LEARNED, SEARCHING, ANY, UNIVERSAL]
    tables = iter([table(rows) for rows in chosen])
    page = re.sub(r"(^\|.*\n)+", lambda old: next(tables, old[0]), PAGE.read_text("utf-8"), flags=re.MULTILINE)
    PAGE.write_text(page, "utf-8")
