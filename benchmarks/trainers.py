"""Each trainer, on all cores, validation included."""

from timing import row, table, times, training_rate

_SHORT_ROUNDS = {"validation.every": 2**19, "validation.games": 100}


def main() -> None:
    table("Recipe", "Steps a second")
    for recipe, options in (
        ("rays", {"generations": 40}),
        ("compact", {"generations": 300}),
        ("move-scorer", {}),
        ("q-table", {}),
        ("dqn", {"steps": 2_000_000}),
        ("universal", {"generations": 4, "set": {"validation.every": 2, "validation.games": 2}}),
    ):
        row(f"`{recipe}`", training_rate(recipe, **options))
    table("`ppo` on", "Steps a second", "With `trainer.subsample=1`", "The first against the second")
    for board, rounds in (("6x6", 4), ("11x13", 4), ("3x4x5", 2)):
        usual, whole = (
            training_rate("ppo", board=board, steps=rounds * 2**19, set=_SHORT_ROUNDS | changes)
            for changes in ({}, {"trainer.subsample": 1})
        )
        row(board, usual, whole, times(usual, whole))
