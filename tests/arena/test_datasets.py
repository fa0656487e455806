"""A dataset holds what an environment would give, move for move."""

import gymnasium
import numpy as np
import pytest

import snakelab
from snakelab import Game, InputError
from snakelab.arena import transcripts
from snakelab.game import Purpose


def in_an_environment(agent, games, seed, **options):
    env, rows = gymnasium.make("snakelab/Snake-v0", **options), []
    for number in range(games):
        (observation, _), over = env.reset(seed=None if number else seed), False
        game = Game(world=env.unwrapped.game.world, seed=seed, number=number, purpose=Purpose.TRAINING)
        while not over:
            heading = game.heading
            game.step(agent.act(game))
            action = [1, 0, 3].index((game.heading - heading) % 4) if options.get("relative") else game.heading
            following, reward, terminated, truncated, _ = env.step(action)
            rows.append((observation, action, reward, terminated, truncated, number))
            observation, over = following, terminated or truncated
    return [np.array(column) for column in zip(*rows, strict=True)]


def towards_the_food(game):
    return int(np.argmax([*game.food_offsets, *np.negative(game.food_offsets)]))


def straight_on(observations):
    return np.ones(len(observations), int)


@pytest.mark.parametrize(
    ("agent", "options"),
    [
        ("greedy", {"board": "5x5", "sense": "window", "rewards": {"nearer": 0.25}, "max_steps": 60}),
        ("greedy", {"board": "3x3x3", "sense": "planes", "flat": False}),
        ("greedy", {"board": "5x5", "sense": "window:2", "relative": True, "set": {"rules.reversal": "ignored"}}),
        ("move-scorer", {"board": "6x6", "sense": "neighbours", "rules": "move-scorer", "flat": False}),
        ("greedy", {"board": "5x5", "sense": "cells"}),
        (towards_the_food, {"board": "6x6", "sense": "window"}),
        (straight_on, {"sense": "window", "relative": True}),
    ],
    ids=["rewards", "3-D", "relative", "its own sense", "bytes", "bot", "model"],
)
def test_it_matches_an_environment(agent, options):
    player = snakelab.load(agent, **options) if agent is straight_on else snakelab.load(agent)
    data = snakelab.dataset(agent, games=8, seed=3, **options)
    for ours, theirs in zip(data, in_an_environment(player, 8, 3, **options), strict=True):
        np.testing.assert_array_equal(ours, theirs)
    assert data.observations.dtype == (np.uint8 if options["sense"] == "cells" else np.float32)
    assert data.truncated.any() or "max_steps" not in options


def test_neither_the_workers_nor_the_size_of_a_chunk_change_it(monkeypatch):
    usual = snakelab.dataset("greedy", board="5x5", games=70, workers=1)
    shared = snakelab.dataset("greedy", board="5x5", games=70, workers=3)
    monkeypatch.setattr(transcripts, "_CHUNK_ROWS", 7)
    cramped = snakelab.dataset("greedy", board="5x5", games=70, workers=2)
    assert np.bincount(usual.games).max() > 100
    for other in (shared, cramped):
        assert all(map(np.array_equal, usual, other))


def test_an_onnx_model_gives_the_dataset_of_its_network():
    pytest.importorskip("onnxruntime")
    snakelab.export("move-scorer", out="model.onnx")
    ours, theirs = (snakelab.dataset(agent, games=300, max_steps=20) for agent in ("move-scorer", "model.onnx"))
    assert all(map(np.array_equal, ours, theirs))


def test_its_games_are_not_those_of_an_evaluation():
    data = snakelab.dataset("greedy", board="5x5", games=20)
    firsts = data.observations[np.unique(data.games, return_index=True)[1]]
    judged = [Game("5x5", seed=0, number=number).observe("window") for number in range(20)]
    assert sum(map(np.array_equal, firsts, judged)) < 3


def test_what_cannot_be_written_down_is_refused(monkeypatch):
    with pytest.raises(InputError, match="turned right round"):
        snakelab.dataset(lambda game: (game.heading + 2) % 4, relative=True, set={"rules.reversal": "fatal"})
    monkeypatch.setattr(transcripts, "MAX_BYTES", 10_000)
    with pytest.raises(InputError, match="past the limit"):
        snakelab.dataset("greedy", games=10_000_000)
