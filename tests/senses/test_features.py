"""The searches of the sense `features`, against plain ones."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from worlds import drawn, games, side_by_side

from snakelab.senses.catalogue import find_sense


def rows_of(game):
    names = find_sense("features").fit(game.board).names
    return [dict(zip(names, row, strict=True)) for row in game.observe("features", flat=False).tolist()]


def beside(oracle, cell):
    return {oracle.beyond(cell, oracle.direction(a)) for a in range(2 * len(oracle.shape))} & oracle.open


def distances(oracle, start, free):
    found, edge = {start: 0}, {start}
    while edge:
        step = max(found.values()) + 1
        edge = {other for cell in edge for other in beside(oracle, cell) if other in free} - found.keys()
        found |= dict.fromkeys(edge, step)
    return found


@settings(max_examples=40)
@given(games(dimensions=(2, 4), longest=5), st.sampled_from(["hungry", "reckless"]))
def test_searches_match_plain_ones(game, style):
    for oracle in side_by_side(game, style, limit=60):
        if oracle.ending:
            return
        head = oracle.body[0]
        to_food = distances(oracle, oracle.food, oracle.open - set(oracle.body[1:]))
        for action, row in enumerate(rows_of(game)):
            _, target, collision = oracle.outcome(action)
            assert all(-1 <= value <= 1 for value in row.values())
            if collision:
                assert not any(row.values())
                continue
            body = [target, *oracle.body][: len(oracle.body) + (target == oracle.food)]
            free = oracle.open - set(body)
            wet = distances(oracle, body[-1], free)
            dry = free - wet.keys()
            near = [wet[cell] for cell in beside(oracle, target) if wet.get(cell, -1) >= game.rules.tail_fatal]
            surplus = abs(sum((-1) ** sum(cell) for cell in dry))
            expected = {
                "eats": target == oracle.food,
                "on a shortest path": head in to_food and to_food.get(target) == to_food[head] - 1,
                "tail in reach": bool(near) or not free or len(body) == 1,
                "share cut off": len(dry) / max(len(free), 1),
                "food cut off": oracle.food in dry,
                "colours cut off unevenly": surplus / (surplus + 1),
                "fill": len(oracle.body) / len(oracle.open),
            }
            if game.board.wrap and any(side % 2 for side in game.board.shape):
                del expected["colours cut off unevenly"]  # Such a board has no chessboard colouring.
            assert {name: row[name] for name in expected} == pytest.approx({k: float(v) for k, v in expected.items()})


def test_a_pocket_is_told_from_a_trap():
    down, right, up, left = rows_of(
        drawn("""
            . . . . . .
            7 6 5 4 3 .
            8 . . 1 2 .
            9 10 11 12 13 *
        """)
    )
    assert not any([*down.values(), *right.values(), *up.values()])
    assert (left["tail in reach"], left["escapes in time"], left["cells cut off"]) == (0, 0, 0.5)
