from pathlib import Path

import numpy as np
import pytest
from run_folders import contents, stop_at
from scipy.stats import chisquare

import snakelab
from snakelab import InputError
from snakelab.agents import Population
from snakelab.api.training import prepare
from snakelab.arena.arena import Arena
from snakelab.game import Ending
from snakelab.training.dqn.replay import new_replay, new_samples, sample

pytest.importorskip("jax", reason="dqn needs JAX")

SMALL = {
    **{"network.hidden": 16, "validation.every": 256, "validation.games": 4},
    **{"trainer.games": 8, "trainer.horizon": 16, "trainer.buffer": 400},
    **{"trainer.minibatch": 64, "trainer.gradient_steps": 2},
}


def trained(counts, workers=1, **changes):
    recipe = prepare("dqn", set=SMALL | {key.replace("__", "."): value for key, value in changes.items()})
    with Arena(blank := recipe.blank_agent(), recipe.world, workers) as arena:
        trainer = recipe.new_trainer(blank, arena)
        for count in counts:
            trainer.advance(count, lambda spent: spent["steps"] / 10**6)
    return trainer


def saved(trainer):
    return trainer.spent, {name: tensor.tobytes() for name, tensor in trainer.save().tensors.items()}


def test_it_learns_what_the_tutorial_does():
    assert snakelab.evaluate(snakelab.train("dqn", steps=1_500_000), games=300).mean_score > 30


def test_neither_workers_nor_the_split_of_calls_change_anything():
    assert saved(trained([1280])) == saved(trained([128, 768, 384], workers=3))
    assert saved(trained([1280])) != saved(trained([1280], seed=1))


def test_resume_is_exact_after_the_buffer_has_gone_round():
    with pytest.raises(KeyboardInterrupt):
        snakelab.train("dqn", steps=2000, set=SMALL, out="run", watcher=stop_at(3))
    assert snakelab.open_run("run").metrics[-1]["buffered"] == 400
    assert contents(snakelab.resume("run")) == contents(snakelab.train("dqn", steps=2000, set=SMALL, workers=1))


def test_replay_draws_each_kept_move_alike_with_its_textbook_return():
    """Two games have made 30 moves each, and the last 11 are kept. An observation names its game and its move."""
    random, made, n_step = np.random.default_rng(0), 30, 3
    rewards, endings = random.normal(size=(2, made)), np.zeros((2, made), int)
    endings[0, 23], endings[1, 21], endings[1, 26] = Ending.BODY, Ending.STEP_LIMIT, Ending.STARVED
    replay, samples = new_replay(2, 12, 2, 3), new_samples(2000, 2, 3)
    for move in range(made + 1):
        replay.observations[:, move % 12] = [(0, move), (1, move)]
        if move < made:
            for ring, values in ((replay.rewards, rewards), (replay.endings, endings)):
                ring[:, move % 12] = values[:, move]
            replay.choices[:, move % 12] = move % 3
    sample(replay, made, n_step, 0.5, 7, samples, (0, 2000))

    drawn, counts = np.unique(samples.observations, axis=0, return_counts=True)
    assert drawn.tolist() == [[game, move] for game in range(2) for move in range(19, 30)]
    assert chisquare(counts).pvalue > 0.001
    for row, (game, move) in enumerate(samples.observations.astype(int).tolist()):
        last = next((later for later in range(move, min(move + n_step, made)) if endings[game, later]), None)
        died = last is not None and endings[game, last] != Ending.STEP_LIMIT
        end = min(move + n_step, made) if last is None else last + died
        assert samples.rewards[row] == pytest.approx(rewards[game, move:end] @ 0.5 ** np.arange(end - move), abs=1e-6)
        assert samples.discounts[row] == (0 if died else 0.5 ** (end - move))
        assert died or samples.later_observations[row].tolist() == [game, end]
        assert (samples.choices[row], samples.weights[row]) == (move % 3, end > move)


def test_the_loss_is_the_squared_error_against_the_target_network():
    trainer = trained([512], trainer__tau=0.25, moves__exclude="fatal", board__shape="5x5")
    before, samples = trainer.learner, trainer.samples

    def scores(weights, inputs):
        weights = {name: np.asarray(tensor, float) for name, tensor in weights.items()}
        hidden = np.maximum(inputs @ weights["0.weight"].T + weights["0.bias"], 0)
        return hidden @ weights["1.weight"].T + weights["1.bias"]

    later = np.where(samples.later_allowed, scores(before.target, samples.later_observations), -np.inf).max(axis=1)
    taken = scores(before.network, samples.observations)[np.arange(128), samples.choices]
    errors = samples.weights * (taken - samples.rewards - samples.discounts * later) ** 2
    after, (loss, _) = trainer._updated(0.0)
    assert loss == pytest.approx(errors.mean(), rel=1e-5)
    assert not np.allclose(before.target["1.bias"], before.network["1.bias"])
    np.testing.assert_allclose(
        after.target["1.bias"], 0.75 * before.target["1.bias"] + 0.25 * before.network["1.bias"], rtol=1e-5
    )


def test_an_excluded_move_is_made_only_when_trapped():
    replay = trained([384], moves__exclude="fatal", board__shape="4x4").replay
    fatal, choices = replay.observations[:, :48, :3], replay.choices[:, :48, None]
    died = np.take_along_axis(fatal, choices, axis=2)[..., 0] == 1
    assert died.any()
    assert (died == fatal.all(axis=2)).all()
    assert (died == np.isin(replay.endings[:, :48], [Ending.WALL, Ending.BODY])).all()


@pytest.mark.parametrize(
    ("epsilon", "temperature", "share"), [(0, 1e9, 1), (1, 0.001, 1), (1, 1e9, 1 / 3), (0.6, 1e9, 0.6)]
)
def test_exploring_follows_epsilon_and_the_temperature(epsilon, temperature, share):
    """The network's biases alone say to turn right."""
    changes = {"trainer.epsilon_start": epsilon, "trainer.temperature": temperature}
    recipe = prepare("dqn", set=SMALL | changes | {"trainer.horizon": 500, "trainer.buffer": 4000})
    blank = recipe.blank_agent()
    with Arena(blank, recipe.world, 1) as arena:
        trainer = recipe.new_trainer(blank, arena)
        trainer.begin(Population.of(blank.with_genes([0] * (blank.decider.genes.size - 3) + [0, 1, 0])))
        trainer.advance(1, lambda spent: 0)
    assert (trainer.replay.choices[:, :500] == 1).mean() == pytest.approx(share, abs=0.03)


def test_it_learns_with_a_users_sense_in_three_dimensions():
    @snakelab.sense(per_move=True)
    def each_way(game, action):
        return game.is_fatal(action), np.sign(game.food_offset(action % 3))

    changes = {"sense": "each_way", "moves.relative": False, "network.hidden": 64}
    run = snakelab.train("dqn", board="4x4x4", rules="standard", steps=400_000, set=changes)
    assert snakelab.evaluate(run).mean_score > 10


def test_it_goes_on_from_the_tutorials_file(reference):
    run = snakelab.train("dqn", start_from=reference / "tutorial.pth", steps=1, set={"trainer.learning_rate": 0})
    assert run.champion.decider.genes.tolist() == snakelab.load(reference / "tutorial.pth").decider.genes.tolist()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"trainer.buffer": 10}, "must hold games × horizon"),
        ({"sense": "planes", "board.shape": "60x60"}, "don't fit in the replay buffer"),
        ({"trainer.minibatch": 2**20}, "Lower trainer.minibatch"),
        ({"network.activation": "threshold"}, "an activation with a gradient"),
    ],
)
def test_what_cannot_work_is_refused_before_training(changes, message):
    with pytest.raises(InputError, match=message):
        snakelab.train("dqn", set=changes)
    assert not list(Path().iterdir())
