from itertools import islice

import gymnasium
import numpy as np
import pytest
from worlds import drawn

import snakelab
from snakelab import Game, InputError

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
        (lambda game: game.observe("rayz"), "the name of another sense"),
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


def test_helpers_may_be_called_from_comprehensions_and_closures(game):
    def thrice(value):
        return 3 * value

    snakelab.sense(lambda game: [twice(thrice(game.is_fatal(a))) for a in range(4)], name="helped")
    assert game.observe("helped").tolist() == [0, 6, 0, 6]


def test_a_sense_can_build_on_others_and_takes_their_assist_label():
    snakelab.sense(lambda game: (game.length,), name="long")

    @snakelab.sense
    def more(game):
        return np.concatenate((game.observe("rays"), game.observe("long"), game.observe("ray-distances")))

    snakelab.sense(lambda game: game.observe("features")[:3], name="searched")
    for board in ("6x6", "7x70"):
        for game in islice(snakelab.load("greedy").play(Game(board, seed=1)), 150):
            parts = game.observe("rays"), [game.length], game.observe("ray-distances")
            np.testing.assert_array_equal(game.observe("more"), np.concatenate(parts))
    assert snakelab.train("rays", generations=1, set={"sense": "searched", **TINY}).champion.assist == "features"


def test_a_sense_that_changes_its_shape_changes_nothing_else():
    @snakelab.sense
    def padded(game):
        size = game.shape
        size += 2
        return (size[0],)

    before, game = snakelab.evaluate("ppo-10x10", games=5).scores, Game(seed=0)
    assert [game.observe("padded")[0] for _ in range(2)] == [12, 12]
    assert snakelab.evaluate("ppo-10x10", games=5).scores.tolist() == before.tolist()


def plain_exception(game):
    if game.steps:
        raise Exception("no")
    return (0,)


@pytest.mark.parametrize("how", ["observe", "evaluate", "environment"])
def test_whatever_a_sense_raises_is_blamed_on_it(how):
    snakelab.sense(plain_exception)
    (game := Game(wrap=True)).step(0)
    (env := gymnasium.make("snakelab/Snake-v0", sense="plain_exception", wrap=True)).reset()
    call = {
        "observe": lambda: game.observe("plain_exception"),
        "evaluate": lambda: snakelab.evaluate(lambda rows: [0] * len(rows), sense="plain_exception"),
        "environment": lambda: env.step(0),
    }
    with pytest.raises(InputError, match=r"'plain_exception' raised Exception.*: no"):
        call[how]()
