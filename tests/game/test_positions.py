"""Positions as values: compared, hashed, copied with a seed, and read from replays and vector environments."""

import gymnasium
import numpy as np
import pytest

import snakelab
from snakelab import Game, InputError

BODY = [(0, 0), (0, 1), (1, 1)]


def test_games_are_equal_where_their_positions_are():
    game = Game("4x4", seed=0).arrange(BODY, food=(3, 3))
    start, key = game.copy(), game.position_key
    others = [
        Game("4x4").arrange(BODY, food=(3, 2)),
        Game("4x4").arrange(BODY[::-1], food=(3, 3)),
        Game("4x4").arrange(BODY, food=(3, 3), heading=0),
        Game("4x4", wrap=True).arrange(BODY, food=(3, 3)),
    ]
    assert len({start, *others}) == 5
    assert game != "a game"
    for action in (0, 1, 2, 3):  # once round a square
        game.step(action)
        assert (game in {start}) == (game.position_key == key) == (action == 3)


def test_a_seed_fixes_a_copys_food_and_tells_nothing_of_the_real_food():
    def foods(game):
        return [each.food for each in snakelab.load("greedy").play(game)]

    game = Game("4x4", seed=0)
    same = Game("4x4", seed=5).arrange(game.body, heading=game.heading, food=game.food)
    assert foods(game.copy(seed=0)) == foods(game.copy(seed=0)) == foods(same.copy(seed=0))
    assert foods(game.copy(seed=1)) != foods(game.copy(seed=0)) != foods(game)
    with pytest.raises(InputError, match="The seed"):
        game.copy(seed=-1)


def test_a_seeded_copy_of_a_crowded_board_forgets_how_it_came_about():
    cycle, game = snakelab.load("cycle"), Game("6x6", seed=0)
    while game.length < 29:
        game.step(cycle.act(game))
    twins = [game.copy(seed=1), Game("6x6").arrange(game.body, food=game.food).copy(seed=1)]
    twins[1]._snake["score"] = game.score
    assert len({tuple(each.food for each in cycle.play(twin)) for twin in twins}) == 1


@pytest.mark.parametrize("sense", ["window", "rays", "features"])
def test_a_replays_positions_are_observed_as_the_games_were(sense):
    snakelab.evaluate("greedy", board="5x5", games=1, record="game.jsonl")
    played = snakelab.load("greedy").play(Game("5x5", seed=0))
    for game, replayed in zip(played, snakelab.read_record("game.jsonl").replay(), strict=True):
        assert game == replayed
        np.testing.assert_array_equal(game.observe(sense), replayed.observe(sense))


def test_a_vector_environment_gives_its_games():
    envs = gymnasium.make_vec("snakelab/Snake-v0", 3, board="5x5")
    observations, _ = envs.reset(seed=0)
    for seed, game in enumerate(envs.unwrapped.games):
        env = gymnasium.make("snakelab/Snake-v0", board="5x5")
        env.reset(seed=seed)
        assert game == env.unwrapped.game
        np.testing.assert_array_equal(game.observe("window"), observations[seed])
        game.step(0)
    assert [game.steps for game in envs.unwrapped.games] == [0, 0, 0]
