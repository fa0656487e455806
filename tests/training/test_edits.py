"""Editing a run's recipe or sense before `resume` never leaves a champion that isn't what the metrics say."""

import shutil
import tomllib
from pathlib import Path

import pytest
import tomli_w
from hypothesis import given, settings
from hypothesis import strategies as st
from run_folders import stop_at

import snakelab
from snakelab import InputError
from snakelab.arena.arena import Arena
from snakelab.game.streams import Purpose, series
from snakelab.settings import declared, dotted

STORED = Path(__file__).parents[1] / "stored" / "format-1"
SMALL = {"validation.games": 6, "board.shape": "6x6"}
RUNS = {
    "genetic": ("compact", "generations", 2, {"trainer.population": 12, "start_from": "compact"}),
    "cma": (
        "universal",
        "generations",
        1,
        {"trainer.population": 4, "trainer.boards": "4x4", "start_from": "universal"},
    ),
    "q-learning": ("q-table", "episodes", 25, {"start_from": "q-table"}),
    "dqn": (
        "dqn",
        "steps",
        16,
        {f"trainer.{key}": 4 for key in ("games", "horizon", "minibatch", "gradient_steps")}
        | {"trainer.buffer": 64, "start_from": "dqn"},
    ),
    "ppo": (
        "ppo",
        "steps",
        16,
        {"trainer.games": 2, "trainer.horizon": 8, "trainer.minibatch": 16, "start_from": "compact"},
    ),
    "sb3": (
        "sb3-ppo",
        "steps",
        16,
        {"trainer.options.n_steps": 16, "trainer.options.batch_size": 16, "validation.every": 16},
    ),
}
NEEDS = {"dqn": "jax", "ppo": "jax", "sb3": "stable_baselines3"}
OTHER_WORDS = {
    "sense": ["rays", "window:1", "danger"],
    "board.shape": ["4x9", "7x7"],
    "board.obstacles": [[7]],
    "rules.name": ["strict"],
    "moves.order": [["left", "down", "right", "up"], ["down", "right", "up", "left"]],
    "network.hidden": [[3], [8, 8]],
    "trainer.boards": [["5x5"]],
    "trainer.fitness": ["score", "score-squared"],
    "trainer.kind": ["cma", "genetic"],
    "trainer.options": [{"n_steps": 16, "batch_size": 8}],
}


def files(path):
    return {file: file.read_bytes() for file in Path(path).rglob("*") if file.is_file() and file.name != ".lock"}


def edit(run, key, value):
    """None takes the key out."""
    data = tomllib.loads(run.folder.recipe.read_text("utf-8"))
    *group, name = key.split(".")
    table = data[group[0]] if group else data
    table.pop(name) if value is None else table.update({name: value})
    run.folder.recipe.write_text(tomli_w.dumps(data), "utf-8")


def other_values(recipe, key, value):
    choices = OTHER_WORDS.get(key) or next((each.choices for each in declared(type(recipe)) if each.key == key), [])
    if isinstance(value, bool):
        return st.just(not value)
    if isinstance(value, int):
        return st.sampled_from([value + 1, 2 * value + 2])
    if isinstance(value, float):
        return st.sampled_from([value / 2 + 0.01, value * 0.9 + 0.05])
    return st.sampled_from([each for each in [*choices, "other"] if each != value][:3])


def require_truth(path, key, value, more):
    run = snakelab.open_run(path)
    original = run.recipe
    edit(run, key, value)
    before = files(path)
    try:
        snakelab.resume(path, workers=1, **more)
    except InputError:
        assert files(path) == before, key
        return False
    champion = run.champion
    with Arena(champion, original.world, 1) as arena:
        games = arena.play(series(original.seed, Purpose.VALIDATION), original.validation.games)
    assert (champion.world, games.scores.mean()) == (original.world, run.metrics[-1]["champion_score"]), key
    return True


@pytest.fixture(scope="module", params=RUNS)
def stopped(request, tmp_path_factory):
    recipe, unit, amount, changes = RUNS[request.param]
    pytest.importorskip(needed := NEEDS.get(request.param, "numpy"), reason=f"this trainer needs {needed}")
    run = snakelab.train(recipe, out=tmp_path_factory.mktemp("run"), set=SMALL | changes, **{unit: amount})
    return run, {unit: 2 * amount}


@settings(max_examples=2)
@given(st.data())
def test_each_key_is_refused_or_leaves_the_champion_true(stopped, data):
    (run, more), accepted = stopped, set()
    keys = dotted(tomllib.loads(run.folder.recipe.read_text("utf-8")))
    for key, value in keys.items():
        if run.recipe.kind == "ppo" and key.startswith("trainer.") and key in run.recipe.editable[4:]:
            continue  # JAX compiles for seconds after each of these. The first two stand for them.
        shutil.rmtree("copy", ignore_errors=True)
        new = data.draw(other_values(run.recipe, key, value) | st.none(), label=key)
        if require_truth(shutil.copytree(run.path, "copy"), key, new, more) and new is not None:
            accepted.add(key)
    assert {"name", "keep"} & accepted
    assert not {key for key in accepted if key.split(".")[0] in ("board", "rules", "moves", "network", "sense", "seed")}


@pytest.mark.parametrize(
    ("name", "more"), [("genetic", {"generations": 3}), ("cma", {"generations": 3}), ("q-learning", {"episodes": 50})]
)
@settings(max_examples=1)
@given(st.data())
def test_the_same_holds_for_a_run_of_format_1(name, more, data):
    run = snakelab.open_run(STORED / name)
    for key, value in dotted(tomllib.loads(run.folder.recipe.read_text("utf-8"))).items():
        shutil.rmtree("copy", ignore_errors=True)
        accepted = require_truth(
            shutil.copytree(run.path, "copy"), key, data.draw(other_values(run.recipe, key, value)), more
        )
        assert not (accepted and key.split(".")[0] in ("board", "rules", "moves", "network", "sense", "seed")), key


@pytest.mark.parametrize(
    ("key", "value"), [("network.activation", "tanh"), ("network.gene_order", "by-input"), ("moves.order", [])]
)
def test_the_refusal_names_the_key_and_what_may_be_edited(cli, key, value):
    edit(snakelab.train("compact", start_from="compact", generations=1, out="r"), key, value)
    result = cli("resume", "r", "--generations", 2)
    assert (result.status, f"{key} was" in result.err, "trainer.mutation*" in result.err) == (2, True, True)


def test_a_champion_of_an_edited_run_claims_no_recipe():
    with pytest.raises(KeyboardInterrupt):
        snakelab.train("move-scorer", generations=4, out="r", watcher=stop_at(2))
    edit(snakelab.open_run("r"), "trainer.mutation_size", 0.5)
    with pytest.raises(InputError, match="holds no recipe"):
        snakelab.export(snakelab.resume("r"), "again.toml")
