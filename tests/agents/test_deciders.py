"""Networks, programs, functions and models are all agents, with the same members."""

import pickle

import numpy as np
import pytest

import snakelab
from snakelab import Agent, Game
from snakelab.agents.network import Layer, Layout, Network
from snakelab.scenes.insight import Insights
from snakelab.server.games.seat import Seat


def careful(game):
    return next((action for action in range(4) if not game.is_fatal(action)), 0)


def careful_model(observations):
    return observations[:, [11, 10, 9, 8]].argmin(axis=1)


@pytest.mark.parametrize(
    ("source", "options"),
    [("compact", {}), ("q-table", {}), ("greedy", {}), (careful, {}), (careful_model, {"sense": "danger"})],
)
def test_every_kind_acts_advances_and_thinks_as_it_is_evaluated(source, options):
    agent, world = snakelab.load(source, **options), {"board": "6x6", "rules": "standard"}
    report = snakelab.evaluate(agent, games=2, seed=3, record="games.jsonl", **world)
    moves, game = snakelab.read_record("games.jsonl", 1).moves, Game(seed=3, number=1, **world)
    assert agent.act(game) == agent.think(game).action == np.nanargmax(agent.scores(game)) == moves[0]
    assert agent.advance(game, 10**4).tolist() == moves
    assert game.score == report.scores[1]


def test_a_function_plays_in_the_lab():
    seat = Seat(Game("6x6", seed=3), "careful", snakelab.load(careful))
    insight = Insights(seat.stint.agent, seat.game.board).into(seat.game)
    assert insight.action == careful(seat.game)
    seat.advance(10**4)
    assert seat.record().score == snakelab.evaluate(careful, board="6x6", seed=3, games=1).max_score


@pytest.mark.parametrize("name", ["rays-tuned", "universal", "greedy", "perfect"])
def test_copies_share_one_scorer_and_none_is_misled_by_another(name, monkeypatch):
    agent, game = snakelab.load(name), Game("8x8", seed=2)
    agent.advance(game, 150)
    safe = [action for action in range(4) if not game.is_fatal(action)] * 2

    def future(make, action):
        (copy := make()).step(action, food=None)
        return copy.body, copy.food, agent.scores(copy).tolist()

    alone = pickle.loads(pickle.dumps(game))
    expected = [future(lambda: pickle.loads(pickle.dumps(alone.copy())), action) for action in safe]
    built, build = [], Agent.compile
    monkeypatch.setattr(Agent, "compile", lambda self, board: built.append(self) or build(self, board))
    np.testing.assert_equal([future(game.copy, action) for action in safe], expected)
    assert built.count(agent) == 1


def test_looking_ahead_leaves_a_solver_its_plan():
    agent, game = snakelab.load("perfect"), Game("6x6", seed=2)
    for position in agent.play(game):
        if not position.over:
            agent.advance(position.copy(), 3)
    assert game.steps == snakelab.evaluate(agent, board="6x6", seed=2, games=1).steps


def test_a_value_is_stored_and_scores_no_move():
    layout = Layout(inputs=30, layers=(Layer(units=5),), value=True)
    snakelab.save_agent(Agent("a", Network(layout, np.append(np.zeros(150), [0, 2, 1, 0, 9])), "rays"), "a.safetensors")
    assert snakelab.load("a.safetensors").scores(Game(seed=0)).tolist() == [0, 2, 1, 0]
