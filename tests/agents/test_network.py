import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from worlds import drawn

import snakelab
from snakelab import Agent, Game
from snakelab.agents.moves import Moves
from snakelab.agents.network import Layer, Layout, Network
from snakelab.game.board import DOWN, LEFT, RIGHT, UP

layers = st.builds(
    Layer,
    units=st.integers(1, 70),
    activation=st.sampled_from(["linear", "relu", "tanh", "threshold"]),
    bias=st.booleans(),
)


def forward(layout, genes, values):
    genes = iter(genes)

    def take(count):
        return np.array([next(genes) for _ in range(count)])

    for layer in layout.layers:
        weights = take(layer.units * len(values))
        weights = (
            weights.reshape(layer.units, -1) if layout.gene_order == "by-output" else weights.reshape(-1, layer.units).T
        )
        values = weights @ values + (take(layer.units) if layer.bias else 0)
        if layer.activation == "threshold":
            values = values * (values > take(layer.units))
        values = {"relu": np.maximum(values, 0), "tanh": np.tanh(values)}.get(layer.activation, values)
    return values


@given(st.lists(layers, max_size=3), st.sampled_from(["by-output", "by-input"]), st.booleans(), st.integers(0, 999))
def test_the_forward_pass_and_the_file(hidden, gene_order, per_move, seed):
    game = Game(seed=seed)
    sense, inputs, outputs = ("neighbours", 4, 1) if per_move else ("rays", 30, 4)
    layout = Layout(inputs=inputs, layers=(*hidden, Layer(units=outputs)), gene_order=gene_order, per_move=per_move)
    genes = np.random.default_rng(seed).normal(0, 0.5, layout.genes)
    snakelab.save_agent(Agent("a", Network(layout, genes), sense), "a.safetensors", force=True)
    agent = snakelab.load("a.safetensors")

    assert np.array_equal(agent.decider.genes, genes)
    expected = np.concatenate([forward(layout, genes, row) for row in np.atleast_2d(game.observe(sense, flat=False))])
    np.testing.assert_allclose(agent.scores(game), expected, rtol=1e-4, atol=1e-4)
    assert agent.act(game) == agent.scores(game).argmax()


def test_tanh_over_its_whole_range():
    game = Game(seed=0)
    layout = Layout(inputs=30, layers=(Layer(units=4, activation="tanh"),))
    for sums in np.append(np.linspace(-12, 12, 400), [0, 1e-6, 1e30, -1e30]).reshape(-1, 4):
        agent = Agent("a", Network(layout, np.append(np.zeros(120), sums)), "rays")
        np.testing.assert_allclose(agent.scores(game), np.tanh(sums), atol=5e-7)


def test_move_scorer_outputs_match_the_original(reference):
    cases = [json.loads(line) for line in (reference / "move-scorer-outputs.jsonl").read_text().splitlines()]
    assert len(cases) == 60
    inputs = np.array([case["inputs"] for case in cases])
    snakelab.sense(lambda game, action: inputs[game.head], name="given", per_move=True)
    for cell, case in enumerate(cases):
        agent = snakelab.load(",".join(map(repr, case["genes"])), sense="given")
        assert agent.scores(Game().arrange([cell]))[UP] == pytest.approx(case["output"], abs=1e-5)


@pytest.mark.parametrize(
    ("moves", "outputs", "action"),
    [
        (Moves(), [1, 1, 1, 1], DOWN),
        (Moves(order=("up", "right", "down", "left")), [1, 1, 1, 1], UP),
        (Moves(order=("up", "right", "down", "left")), [0, 2, 2, 1], RIGHT),
        (Moves(), [0, 3, 2, 1], RIGHT),
        (Moves(exclude="reversal"), [0, 3, 2, 1], UP),
        (Moves(exclude="fatal"), [0, 3, 2, 1], LEFT),
        (Moves(relative=True), [1, 0, 0], DOWN),
        (Moves(relative=True), [0, 1, 0], LEFT),
        (Moves(relative=True), [0, 0, 1], UP),
    ],
)
def test_choosing_a_move(moves, outputs, action):
    game = drawn(
        """
        . 1 2 3
        . . . *
        """
    )
    layout = Layout(inputs=30, layers=(Layer(units=len(outputs)),))
    agent = Agent("a", Network(layout, np.append(np.zeros(30 * len(outputs)), outputs)), "rays", moves)
    assert agent.act(game) == action
    assert agent.assist == ("mask" if moves.exclude == "fatal" else "none")


def test_an_agent_file_remembers_its_world(small_runs):
    world = Game("7x9", wrap=True, rules="compact", max_steps=50, set={"board.obstacles": [3]}).world
    snakelab.save_agent(replace(small_runs["compact"].champion, world=world), "a.safetensors")
    assert snakelab.evaluate("a.safetensors", games=1).world == world
