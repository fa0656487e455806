"""Who won a race, and by how much."""

from collections.abc import Sequence
from typing import NamedTuple

from snakelab.scenes.messages import Outcome


class Finish(NamedTuple):
    names: list[str]  # of all who played it, in order
    score: int
    steps: int
    ending: str | None

    @property
    def merit(self) -> tuple[int, int]:
        """Speed decides only between full boards, since an early death is no merit."""
        return self.score, -self.steps if self.ending == "won" else 0


def _some(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def outcome_of(finishes: Sequence[Finish]) -> Outcome | None:
    """None for a single game, and while any goes on."""
    if len(finishes) < 2 or not all(finish.ending for finish in finishes):
        return None
    places = [1 + sum(other.merit > finish.merit for other in finishes) for finish in finishes]
    first, second = sorted(finishes, key=lambda finish: finish.merit, reverse=True)[:2]
    if first.merit == second.merit:
        return Outcome(places=places, verdict=f"A draw for first place, with a score of {first.score:,}.")
    twin = [finish.names for finish in finishes].count(first.names) > 1
    names = list(dict.fromkeys(first.names))
    wins = " and ".join(names) + f" (player {places.index(1) + 1})" * twin
    wins += " win" if len(names) > 1 or names == ["You"] else " wins"
    if first.score > second.score:
        return Outcome(places=places, verdict=f"{wins} by {_some(first.score - second.score, 'point')}.")
    return Outcome(
        places=places, verdict=f"{wins}, filling the board {_some(second.steps - first.steps, 'move')} sooner."
    )
