import json
import struct
from pathlib import Path

import numpy as np
import pytest
from run_folders import contents, stop_at
from tensorboardX.proto.event_pb2 import Event

import snakelab
from snakelab.agents import Population
from snakelab.api.training import prepare
from snakelab.arena.arena import Arena
from snakelab.game.position import Ending
from snakelab.training.recipe import as_toml

jax = pytest.importorskip("jax", reason="it needs JAX")

TINY = {
    "trainer.games": 16,
    "trainer.horizon": 32,
    "trainer.minibatch": 128,
    "validation.every": 1024,
    "validation.games": 20,
}


def test_it_learns_to_fill_a_small_board():
    report = snakelab.evaluate(snakelab.train("ppo", board="4x4", steps=2_000_000))
    assert (report.win_rate > 0.8, report.assist) == (True, "none")


@pytest.mark.parametrize(
    "changes",
    [
        {"board": "4x4"},
        {"board": "3^3", "moves.exclude": "fatal", "trainer.epochs": 2, "trainer.boards": ["3x3x4+2", "2x3x4"]},
    ],
)
def test_one_seed_gives_one_run_stopped_or_not(changes):
    options = {"steps": 6 * 1024, "set": TINY | changes}
    whole = contents(snakelab.train("ppo", workers=1, **options))
    with pytest.raises(KeyboardInterrupt):
        snakelab.train("ppo", workers=7, out="run", watcher=stop_at(3), **options)
    assert contents(snakelab.resume("run", workers=2)) == whole

    options["set"] |= {"validation.every": 3 * 1024}
    assert contents(snakelab.train("ppo", **options))[2]["state.0"] == whole[2]["state.0"]


def test_a_subsample_favours_large_advantages_and_is_weighted_back():
    from snakelab.training.ppo.update import subsample

    random = np.random.default_rng(0)
    advantages = random.standard_t(3, 256).astype(np.float32)
    orders = np.array([random.permutation(256) for _ in range(3000)])
    places, weights = jax.vmap(lambda order: subsample(order, 64))(advantages[orders])
    drawn = np.take_along_axis(orders, np.asarray(places), axis=1).ravel()
    assert np.abs(advantages[drawn]).mean() > 1.3 * np.abs(advantages).mean()
    np.testing.assert_allclose(np.bincount(drawn, np.ravel(weights)) / 3000, 1 / 256, rtol=0.25)


@pytest.fixture(params=[{"network.activation": "relu"}, {"network.activation": "tanh"}, {"sense": "nearby"}])
def trainer(request):
    """With masks and a step limit, a little trained, and with a fresh rollout."""
    recipe = prepare("ppo", board="4x4", max_steps=20, set=TINY | {"moves.exclude": "fatal"} | request.param)
    with Arena(recipe.blank_agent(), recipe.world) as arena:
        trainer = recipe.new_trainer(recipe.blank_agent(), arena)
        trainer.advance(4096, lambda spent: 0)
        trainer._course.collect(trainer._layout.join(trainer._parameters))
    return trainer


def test_the_jax_forward_pass_equals_the_compiled_one(trainer):
    from snakelab.training.gradients import forward

    rollout = trainer._course.rollout
    outputs = forward(trainer._layout, trainer._parameters, rollout.observations)
    logprobs = np.array(jax.nn.log_softmax(outputs[:, :-1] + rollout.penalties))
    np.testing.assert_allclose(logprobs[np.arange(512), rollout.choices], rollout.logprobs, atol=1e-4)
    np.testing.assert_allclose(outputs[:, -1] * trainer._settings.value_scale, rollout.values, atol=1e-3)
    assert np.bincount(rollout.choices) == pytest.approx(np.exp(logprobs).sum(axis=0), abs=30)

    died = np.isin(trainer._course.transitions.endings, [Ending.WALL, Ending.BODY])
    assert rollout.penalties.any()
    assert not rollout.penalties[died].any()  # Only a trapped snake dies.


def test_advantages_are_discounted_sums_of_surprises(trainer):
    settings = trainer._settings
    values, advantages, rewards, endings = (
        column.reshape(16, 32)
        for column in (
            trainer._course.rollout.values,
            trainer._course.rollout.advantages,
            trainer._course.transitions.rewards,
            trainer._course.transitions.endings,
        )
    )
    assert (endings == Ending.STEP_LIMIT).any()
    for game in range(16):
        for start in range(np.flatnonzero(endings[game])[-1] + 1):
            end = start + np.flatnonzero(endings[game, start:])[0]
            following = np.append(
                values[game, start + 1 : end + 1], values[game, end] * (endings[game, end] == Ending.STEP_LIMIT)
            )
            deltas = rewards[game, start : end + 1] + settings.discount * following - values[game, start : end + 1]
            weights = (settings.discount * settings.gae_lambda) ** np.arange(len(deltas))
            assert advantages[game, start] == pytest.approx(deltas @ weights, abs=1e-3)


def test_it_starts_from_another_agent(small_runs):
    small = snakelab.train("ppo", board="4x4", steps=1024, set=TINY | {"network.hidden": [20]})
    assert prepare("ppo", start_from=small).world == small.champion.world
    for start, board in ((small, "10x10"), (small_runs["compact"], "6x6")):
        run = snakelab.train("ppo", board=board, start_from=start, steps=1, set=TINY | {"trainer.learning_rate": 0})
        assert (run.champion.sense, run.champion.moves) == (start.champion.sense, start.champion.moves)
        genes = Population.of(run.champion).genes_like(start.champion, "The test")[0]
        np.testing.assert_allclose(genes, start.champion.decider.genes, rtol=1e-6)


def test_it_goes_on_from_shared_weights_and_their_value():
    run = snakelab.train("ppo", board="4x4", start_from="ppo-any", steps=1, set=TINY | {"trainer.learning_rate": 0})
    np.testing.assert_allclose(run.champion.decider.genes, snakelab.load("ppo-any").decider.genes, rtol=1e-6)


def test_keeping_the_value_changes_nothing_that_is_learned():
    kept, bare = (
        snakelab.train("ppo", board="4x4", steps=2048, set=TINY | {"trainer.keep_value": keep}).champion
        for keep in (True, False)
    )
    assert (kept.critic.discount, bare.critic) == (0.998, None)
    assert Population.of(kept).genes_like(bare, "The test")[0].tolist() == bare.decider.genes.tolist()


def test_boards_and_maps_take_turns():
    Path("level.txt").write_text("....\n.#..\n....\n")
    recipe = prepare("ppo", boards=["3^3", "4x4+2@5"], maps=["level.txt"], wrap=True, set=TINY)
    assert [str(world.board) for world in recipe.worlds] == [
        "3x3x3 wrapping",
        "4x4 wrapping with 2 obstacles",
        "3x4 wrapping with 1 obstacles",
    ]
    Path("level.txt").unlink()
    Path("mix.toml").write_text(as_toml(recipe), "utf-8")
    assert prepare("mix.toml") == recipe
    with Arena(recipe.blank_agent(), recipe.world) as arena:
        trainer = recipe.new_trainer(recipe.blank_agent(), arena)
        for course, board in zip(trainer._courses, (27, 14, 11), strict=True):
            assert (len(course.batch.games.board.open_cells), course.batch.numbers.any()) == (board, False)
            trainer._improve = lambda remaining: [0] * 5
            trainer.advance(1, lambda spent: 0)
            assert course.batch.numbers.all()


@pytest.mark.parametrize(
    ("arguments", "fault"),
    [
        ("ppo --board 6x6 --board 3^3", "The sense nearby fits every board"),
        ("ppo --board 6x6 --set trainer.share_weights=true", "a row for each move"),
        ("ppo --board 3^3 --set network.activation=tanh", "layers of relu"),
        ("ppo --board 3^3 --board 4x4 --set trainer.boards=5x5", "not both"),
        ("ppo --board 3^3 --board four", "not a board"),
        ("rays --board 6x6 --board 8x8", "trains on one board"),
    ],
)
def test_refusals(cli, arguments, fault):
    assert fault in " ".join(cli("train", *arguments.split()).err.split())


def test_defaults_suit_the_board_and_yield_to_the_user():
    flat, deep, huge = (prepare("ppo", board=board) for board in ("10x10", "5^3", "10^6"))
    assert (flat.sense, flat.moves.relative, deep.sense, deep.moves.relative) == ("window:4", True, "nearby", False)
    assert deep.trainer.share_weights
    assert not prepare("ppo", board="5^3", set={"sense": "window"}).trainer.share_weights
    assert huge.trainer.games < 64
    chosen = prepare("ppo", set={"sense": "grid", "trainer.discount": 0.5})
    assert (chosen.moves.relative, chosen.trainer.discount, chosen.trainer.games) == (False, 0.5, flat.trainer.games)


def test_a_finished_run_goes_on_learning_with_a_larger_budget():
    run = snakelab.train("ppo", board="4x4", steps=200_000, set={"trainer.decay": 0.5})
    before = snakelab.evaluate(run).mean_score
    assert snakelab.evaluate(snakelab.resume(run, steps=1_200_000)).mean_score > before + 2


@pytest.mark.parametrize(
    ("recipe", "budget"), [("ppo", "--steps 1"), ("q-table", "--episodes 100"), ("compact", "--generations 2")]
)
def test_tensorboard(cli, recipe, budget):
    assert cli("train", recipe, *budget.split(), "--board", "4x4", "--tensorboard", "--out", "run").status == 0
    (file,) = Path("run/tensorboard").iterdir()
    data, logged = file.read_bytes(), []
    while data:
        (length,) = struct.unpack_from("<Q", data)
        event, data = Event.FromString(data[12 : 12 + length]), data[16 + length :]
        logged += [(event.step, value.simple_value) for value in event.summary.value if value.tag == "validation_score"]
    rows = map(json.loads, Path("run/metrics.jsonl").read_text().splitlines())
    assert logged == [(row["steps"], pytest.approx(row["validation_score"])) for row in rows]
