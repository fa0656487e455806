"""The network whose weights are shared across moves."""

import numpy as np
import pytest

import snakelab
from snakelab import Agent, Game, InputError
from snakelab.agents import SharedLayout, SharedNetwork
from snakelab.senses.nearby import NAMES


def random_agent(hidden):
    layout = SharedLayout(inputs=len(NAMES), hidden=hidden)
    return Agent("shared", SharedNetwork(layout, np.random.default_rng(0).normal(0, 0.2, layout.genes)), "nearby")


def plain_layers(network, rows):
    tensors, layers = network.layout.split(network.genes), [rows]
    for index in range(len(network.layout.hidden)):
        pooled = tensors[f"{index}.pooled"] @ layers[-1].mean(axis=0) if index else 0
        layers.append(np.maximum(layers[-1] @ tensors[f"{index}.weight"].T + pooled + tensors[f"{index}.bias"], 0))
    return [*layers, layers[-1] @ tensors["score.weight"].T]


@pytest.mark.parametrize("hidden", [(1,), (33, 7), (64, 64), (5, 70, 31)])
@pytest.mark.parametrize("board", ["5x4", "3x4x2", "2^7"])
def test_it_computes_what_plain_algebra_does(hidden, board):
    agent, game = random_agent(hidden), Game(board, seed=0)
    snakelab.load("ppo-any").advance(game, 25)
    inputs, *layers = plain_layers(agent.decider, game.observe("nearby", flat=False))
    thought = agent.think(game)
    np.testing.assert_allclose(thought.scores, layers[-1][:, 0], atol=1e-4)
    for shown, plain in zip([thought.inputs, *thought.layers], [inputs, *layers], strict=True):
        np.testing.assert_allclose(shown, plain[thought.action], atol=1e-4)


def test_its_file_keeps_its_weights_and_what_its_value_means():
    agent = snakelab.load("ppo-any")
    snakelab.save_agent(agent, "again.safetensors")
    again = snakelab.load("again.safetensors")
    assert (again.decider.genes.tolist(), again.critic) == (agent.decider.genes.tolist(), agent.critic)


@pytest.mark.parametrize("sense", ["window", "features"])
def test_it_refuses_another_sense(sense):
    with pytest.raises(InputError, match=f"a row of {len(NAMES)} inputs for each move"):
        snakelab.evaluate("ppo-any", sense=sense)
