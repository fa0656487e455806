from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median

import numpy as np
import pytest
from run_folders import contents, stop_at

import snakelab
from snakelab import Game, InputError
from snakelab.api.training import prepare
from snakelab.game.board import MOVE_NAMES


def new_trainer(**changes):
    recipe = prepare("q-table", set=changes)
    return recipe.new_trainer(recipe.blank_agent(), None)


def fraction(spent):
    return spent["episodes"] / 40


def test_it_learns_as_the_original_does():
    assert median(snakelab.evaluate(snakelab.train("q-table", seed=seed)).mean_score for seed in range(5)) >= 24


def test_move_by_move_it_is_the_textbook_update_and_the_same_as_flat_out():
    stepped, whole = new_trainer(board="5x5"), new_trainer(board="5x5")
    whole.advance(40, fraction)
    table, order = np.zeros((128, 4)), [MOVE_NAMES.index(name) for name in ("left", "up", "right", "down")]

    def state(game):
        inputs = game.observe("danger")
        return 16 * inputs[:8].argmax() + int(inputs[8:] @ [8, 4, 2, 1])

    look = partial(Game("5x5", rules="q-table").copy_of, stepped.batch.games, 0)
    while stepped.spent["episodes"] < 40:
        stepped.move(0, fraction(stepped.spent))
        game = look()
        before, score, distance = state(game), game.score, abs(np.subtract(game.head, game.food)).sum()
        stepped.move(1, fraction(stepped.spent))
        game = look()
        nearer = abs(np.subtract(game.head, game.food)).sum() < distance
        reward = 30 if game.score > score else 1 if nearer else -5
        target = -100 if game.over else reward + 0.9 * table[state(game)].max()
        table[before, order.index(game.heading)] += 0.01 * (target - table[before, order.index(game.heading)])
    np.testing.assert_allclose(stepped.learner.table, table)
    np.testing.assert_array_equal(stepped.learner.table, whole.learner.table)
    assert stepped.spent == whole.spent
    assert stepped.epsilon == pytest.approx(0.9 / 40)


def test_resume_is_exact():
    with pytest.raises(KeyboardInterrupt):
        snakelab.train("q-table", episodes=420, out="run", watcher=stop_at(3))
    assert contents(snakelab.resume("run")) == contents(snakelab.train("q-table", episodes=420, workers=1))


def test_it_starts_from_another_table():
    first = snakelab.train("q-table")
    second = snakelab.train("q-table", start_from=first, episodes=1, set={"trainer.learning_rate": 0})
    np.testing.assert_array_equal(second.champion.decider.rows, first.champion.decider.rows)


def test_the_tutorials_sense_has_a_table_too():
    run = snakelab.train("q-table", set={"sense": "tutorial", "moves.relative": True})
    assert run.champion.decider.rows.shape == (2048, 3)
    assert snakelab.evaluate(run).mean_score > 20


def test_a_users_inputs_are_the_binary_digits_of_the_state():
    @snakelab.sense
    def bits(game):
        rows, columns = game.food_offset(0), game.food_offset(1)
        fatal = game.is_fatal(0), game.is_fatal(1), game.is_fatal(2), game.is_fatal(3)
        return (*fatal, rows < 0, rows > 0, columns < 0, columns > 0)

    agent = snakelab.train("q-table", set={"sense": "bits"}).champion
    assert snakelab.evaluate(agent).mean_score > 20
    order = [MOVE_NAMES.index(name) for name in agent.moves.order]
    for game in islice(agent.play(Game(world=agent.world, seed=1)), 100):
        state = int("".join(str(int(bit)) for bit in game.observe("bits")), 2)
        np.testing.assert_allclose(agent.scores(game)[order], agent.decider.rows[state], rtol=1e-6)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda game: (game.is_fatal(0), np.sign(game.food_offset(0))), "input 1 of the sense 'mine' can be -1"),
        (lambda game: np.zeros(17), "up to 16 inputs, and the sense 'mine' gives 17"),
    ],
)
def test_a_sense_that_a_table_cannot_take_is_refused_before_training(function, message):
    snakelab.sense(function, name="mine")
    with pytest.raises(InputError, match=message):
        snakelab.train("q-table", set={"sense": "mine"})
    assert not list(Path().iterdir())


def test_an_input_that_is_rarely_another_number_is_caught_when_it_is():
    snakelab.sense(lambda game: (2 * (game.position.rules.max_steps == 77),), name="mine")
    agent = snakelab.train("q-table", episodes=1, set={"sense": "mine"}).champion
    for attempt in (partial(snakelab.evaluate, agent), partial(snakelab.train, "q-table", set={"sense": "mine"})):
        with pytest.raises(InputError, match=r"'mine'.*every input to be 0 or 1"):
            attempt(max_steps=77)
