"""The cost of a step, and the peak memory, at ten times the usual size."""

from timing import command, playing_rate, row, single_rate, table, training_rate, vector_rate

_PPO = {"validation.every": 2**19, "validation.games": 10}


def _square(cells: int) -> tuple[int, int]:
    return (round(cells**0.5),) * 2


CASES = {
    "Population, `rays`": lambda n: training_rate("rays", generations=5, set={"trainer.population": 1000 * n}),
    "Population, `compact`": lambda n: training_rate("compact", generations=20, set={"trainer.population": 500 * n}),
    "Population, CMA-ES": lambda n: training_rate(
        "rays",
        generations=50 // n,
        set={"trainer.kind": "cma", "trainer.population": 40 * n, "trainer.sigma": 0.01},
        start_from="rays-tuned",
        max_steps=200,
    ),
    "Generations, `move-scorer`": lambda n: training_rate("move-scorer", generations=50 * n, start_from="move-scorer"),
    "Games, evaluation": lambda n: playing_rate("compact", games=5000 * n),
    "Games, vector environment": lambda n: vector_rate(1024 * n, board="10x10"),
    "Games, `ppo`": lambda n: training_rate("ppo", board="6x6", steps=2**20, set=_PPO | {"trainer.games": 512 * n}),
    "Cells, `q-table`": lambda n: playing_rate("q-table", board=_square(400 * n), games=10_000),
    "Cells, `ppo-10x10`": lambda n: playing_rate("ppo-10x10", board=_square(100 * n), games=300, max_steps=1000),
    "Cells, `cycle`": lambda n: playing_rate("cycle", board=_square(100 * n), games=5000 // n**2),
    "Cells, one environment": lambda n: single_rate(board=_square(100 * n)),
    "Cells, vector environment": lambda n: vector_rate(1024, board=_square(100 * n)),
    "Cells, training `q-table`": lambda n: training_rate("q-table", board=_square(400 * n)),
    "Cells, training `ppo`": lambda n: training_rate("ppo", board=_square(100 * n), steps=2**20, set=_PPO),
}
COMMANDS = {
    "Games, `eval`": lambda n: ("eval", "compact", "--games", 10_000 * n),
    "Generations, `train`": lambda n: ("train", "compact", "--generations", 100 * n, "--set", "trainer.population=50"),
}


def main() -> None:
    table("Ten times the", "Steps a second before", "After", "A step's cost grows by")
    for title, measure in CASES.items():
        usual, large = measure(1), measure(10)
        row(title, usual, large, f"× {usual / large:.2f}")
    table("Ten times the", "Peak memory before", "After")
    for title, line in COMMANDS.items():
        row(title, *(f"{command(*line(n)):.0f} MB" for n in (1, 10)))
