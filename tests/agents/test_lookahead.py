"""Search, against the same lines played one move at a time in Python."""

import numpy as np
import pytest

import snakelab
from snakelab import Game, InputError
from snakelab.game import new_state

DEPTH = 6


def positions(agent, board, seed):
    game = Game(board, seed=seed)
    return (each for each in agent.play(game) if not each.over)


@pytest.mark.parametrize(("name", "board"), [("ppo-any", "3^3"), ("ppo-5x5", "5x5")])
def test_each_line_is_the_policys_own_play(name, board):
    agent, tried = snakelab.load(name), 0
    searcher = agent.with_search(DEPTH)
    for game in positions(searcher, board, 3):
        for action, line in enumerate(searcher.think(game).lines):
            assert not (line and game.is_fatal(action))
            copy, move = game.copy(), action
            for cell in line:
                copy.step(move)
                assert copy.head_cell == cell
                if copy.score > game.score:  # From here each has its own food.
                    break
                move, tried = agent.act(copy), tried + 1
    assert tried > 100


def test_a_line_is_worth_its_rewards_and_the_value_at_its_end():
    agent = snakelab.load("ppo-any")
    critic, tensors = agent.critic, agent.decider.layout.split(agent.decider.genes)
    game = Game("7^3", seed=0).arrange([(0, 0, 0)], food=(6, 6, 6))
    copy, worth = game.copy(), 0
    for move in range(DEPTH):
        copy.step(agent.act(copy))
        worth += critic.discount**move * critic.rewards.other
    units = copy.observe("nearby", flat=False)
    for index in range(len(agent.decider.layout.hidden)):
        pooled = tensors[f"{index}.pooled"] @ units.mean(axis=0) if index else 0
        units = np.maximum(units @ tensors[f"{index}.weight"].T + pooled + tensors[f"{index}.bias"], 0)
    hidden = np.maximum(tensors["critic.pooled"] @ units.mean(axis=0) + tensors["critic.bias"], 0)
    worth += critic.discount**DEPTH * critic.scale * (tensors["value.weight"] @ hidden + tensors["value.bias"])[0]
    assert agent.with_search(DEPTH).scores(game)[agent.act(game)] == pytest.approx(worth, abs=1e-3)


def test_it_never_sees_the_real_food_to_come():
    searcher, foods = snakelab.load("ppo-any").with_search(12), set()
    for game in positions(searcher, "3^3", 0):
        thought, other = searcher.think(game), game.copy()  # The same position, with other food to come.
        assert (thought.lines, thought.action) == (searcher.think(other).lines, searcher.act(other))
        real = game.copy()
        real.games.state.keys[:] = game.games.state.keys
        for each in (real, other):
            each.step(thought.action)
        foods.add(real.food == other.food)
    assert foods == {True, False}


def test_it_helps_a_network_that_has_no_value():
    plain, searching = (snakelab.evaluate("ppo-5x5x5", games=20, seed=7, search=depth).mean_score for depth in (0, 12))
    assert searching > plain + 10


def test_one_seed_gives_one_result_with_any_workers_and_from_python():
    one, many = (snakelab.evaluate("ppo-any", board="3^3", games=30, search=DEPTH, workers=n) for n in (1, 5))
    assert (one.outcomes.steps.tolist(), one.assist) == (many.outcomes.steps.tolist(), "search")
    *_, last = snakelab.load("ppo-any").with_search(DEPTH).play(Game("3^3", seed=0, number=29))
    assert last.steps == one.outcomes.steps[29]


def test_the_commands(cli):
    options = "--board", "3^3", "--search", DEPTH
    report = cli("eval", "ppo-any", *options, "--games", 5, "--json").json
    assert (report["agent"], report["assist"]) == (f"ppo-any + search {DEPTH}", "search")
    reports = cli("compare", "ppo-any", "greedy", *options, "--games", 5, "--json").json["reports"]
    assert sorted(each["assist"] for each in reports) == ["search", "solver"]
    assert "assist: search" in cli("watch", "ppo-any", *options, "--speed", 10**6).out
    assert "can't search" in cli("eval", "greedy", *options).err
    assert "depth of search" in cli("eval", "ppo-any", "--search", 10**6).err


def test_a_model_plays_any_board_but_takes_no_search():
    pytest.importorskip("onnxruntime")
    model = snakelab.export("ppo-any", "any.onnx")
    ours, theirs = (snakelab.evaluate(each, board="3x2x2x2", games=5).scores for each in ("ppo-any", model))
    assert ours.tolist() == theirs.tolist()
    with pytest.raises(InputError, match="can't search"):
        snakelab.load(model).with_search(3)
    with pytest.raises(InputError, match="holds no search"):
        snakelab.export(snakelab.load("ppo-any").with_search(3), "searching.onnx")


def test_a_file_never_drops_the_search_in_silence():
    searcher = snakelab.load("ppo-any").with_search(3).with_search(4)
    assert (searcher.name, searcher.with_search(0).name) == ("ppo-any + search 4", "ppo-any")
    with pytest.raises(InputError, match="holds no search"):
        snakelab.save_agent(searcher, "agent.safetensors")


def test_a_short_snake_is_copied_cell_by_cell_to_the_same_effect():
    copy = new_state((game := snakelab.Game("20x20+30@1", seed=0)).board, 1)
    for _ in range(12):  # From a few cells to more than an eighth of the board, and a new game in between.
        for source in (game, game.restarted()):
            copy.copy_position(0, source.games.at(0), 0)
            twin = game.copy_of(game.games._replace(state=copy), 0)
            assert twin.body == source.body
            assert np.array_equal(copy.slots, source.games.state.slots)
        snakelab.load("greedy").advance(game, 100)
    assert game.length > 50
