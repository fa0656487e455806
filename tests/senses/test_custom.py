import numpy as np
import pytest
from worlds import drawn

import snakelab
from snakelab import InputError

TINY = {"trainer.population": 30, "trainer.games": 2, "validation.games": 10}


def twice(value):
    return 2 * value


@pytest.fixture
def game():
    return drawn(
        """
        . . * .
        # 1 2 .
        . . 3 .
        """
    )


def test_what_a_sense_can_ask(game):
    @snakelab.sense
    def asks(game):
        return (
            game.head,
            game.food,
            twice(game.length),
            game.is_fatal(3),
            game.neighbour(game.head, 3),
            game.coordinate(game.food, 1) / game.shape[1],
            game.food_offset(0),
            game.age(game.segment(2)),
            game.age(0),
            game.is_body(-1),
            game.open_cells,
        )

    assert game.observe("asks").tolist() == [5, 2, 6, 1, -1, 0.5, -1, 2, -1, 0, 11]


def test_lists_arrays_and_rows_for_each_move(game):
    snakelab.sense(lambda game: [game.is_fatal(action) for action in range(game.actions)], name="list")
    snakelab.sense(lambda game: np.ones((2, 2)) * game.length, name="array")
    snakelab.sense(lambda game, action: (action, game.is_fatal(action)), name="moves", per_move=True)
    assert game.observe("list").tolist() == [0, 1, 0, 1]
    assert game.observe("array").tolist() == [3, 3, 3, 3]
    assert game.observe("moves", flat=False).tolist() == [[0, 0], [1, 1], [2, 0], [3, 1]]


def test_a_sense_for_each_move_learns_in_3d_and_plays_in_4d():
    @snakelab.sense(per_move=True, inputs=["fatal", "nears"])
    def anywhere(game, action):
        axes = len(game.shape)
        return game.is_fatal(action), np.sign(game.food_offset(action % axes)) * (1 if action < axes else -1)

    changes = {"sense": "anywhere", "moves.order": [], **TINY}
    run = snakelab.train("move-scorer", board="4x4x4", rules="standard", generations=10, set=changes)
    assert snakelab.evaluate(run, board="3^4", games=50).mean_score > 10


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda game: (game.haed,), "line \\d+: Unknown attribute 'haed'. Did you mean 'head'"),
        (lambda game: game.head, "tuple, list or array"),
        (lambda game: (game.head, "a"), "flat tuple of numbers"),
        (lambda game: (open("x"),), "can't be compiled"),  # noqa: PTH123, SIM115
        (lambda game: (game.is_fatal(game.steps),), "IndexError"),
        (lambda game: (np.zeros(2)[game.steps],), "IndexError"),
        (lambda game: (1 / (2 - game.steps),), "ZeroDivisionError"),
        (lambda game: (np.nan,), "NaN"),
        (lambda game: np.zeros(1 + game.steps), "same number"),
    ],
)
def test_a_faulty_sense_is_named(function, cause):
    snakelab.sense(function, name="faulty")
    with pytest.raises(InputError, match=f"'faulty'.*{cause}"):
        snakelab.train("rays", generations=1, set={"sense": "faulty", **TINY})


def test_a_built_in_name_is_refused():
    with pytest.raises(InputError, match="built-in"):
        snakelab.sense(lambda game: (1,), name="rays")
