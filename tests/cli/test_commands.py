import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import snakelab

EVAL_KEYS = {
    *("agent", "assist", "board", "rules", "games", "seed", "mean_score", "median_score", "min_score", "max_score"),
    *("mean_score_ci95", "win_rate", "win_rate_ci95", "mean_steps_to_win", "endings", "steps", "seconds"),
}


def test_help_loads_nothing_heavy():
    script = "import sys, snakelab.cli; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert loaded & {"typer", "numpy", "numba", "pydantic", "matplotlib", "jax", "gymnasium"} == {"typer"}


def test_train_and_resume(cli):
    result = cli("train", "move-scorer", "--generations", 3, "--set", "network.hidden=4,2", "--wrap", "--json")
    trained = result.json
    assert (set(trained), set(trained["eval"])) == ({"run", "agent", "steps", "seconds", "eval"}, EVAL_KEYS)
    assert "3 generations" in result.err
    assert "\x1b" not in result.err
    assert cli("eval", trained["agent"], "--json").json["mean_score"] == trained["eval"]["mean_score"]
    assert trained["eval"]["board"] == {"shape": [20, 20], "wrap": True, "obstacles": []}

    assert cli("resume", trained["run"], "--json").json["steps"] == trained["steps"]
    assert "How the games ended" in cli("resume", trained["run"], "--generations", 5).out
    assert cli("list", "runs", "--json").json["runs"][0]["trained"] == "5 generations"


def test_a_large_board_gets_fewer_final_games(cli):
    assert cli("train", "move-scorer", "--board", "100x100", "--generations", 1, "--json").json["eval"]["games"] == 100


def test_eval(cli):
    arguments = (
        "eval",
        "greedy",
        "--board",
        "4x4",
        "--rules",
        "strict",
        "--set",
        "rules.start_length=2",
        "--max-steps",
        90,
    )
    report = cli(*arguments, "--json").json
    assert report["rules"].items() >= {"name": "strict", "version": 1, "start_length": 2, "max_steps": 90}.items()
    assert (report["assist"], report["max_score"], sum(report["endings"].values())) == ("solver", 14, 1000)
    shown = cli(*arguments).out
    for text in (f"{report['mean_score']:.2f}", "95% interval", "█", "filled the board", "start_length=2", "solver"):
        assert text in shown


def test_compare_and_plot(cli, small_runs):
    shown = cli("compare", "random", "greedy", "--games", 20).out
    assert shown.index("greedy") < shown.index("random")
    assert cli("compare", "random", "greedy", "--games", 20, "--json").json["plot"] == "compare-2.png"
    assert cli("plot", *(run.path for run in small_runs.values()), "--x", "steps").status == 0
    for name in ("compare.png", "curves.png"):
        with Image.open(name) as image:
            assert np.array(image).std() > 10


def test_watching_an_agent_or_its_record_shows_the_same_game(cli):
    cli("eval", "greedy", "--board", "5x5", "--games", 3, "--seed", 8, "--record", "games.jsonl")
    live = cli("watch", "greedy", "--board", "5x5", "--seed", 8, "--game", 2).out
    recorded = cli("watch", "games.jsonl", "--game", 2).out
    assert live.splitlines()[-7:] == recorded.splitlines()[-7:]
    assert f"score {snakelab.read_record('games.jsonl', 2).score} " in live


def test_list(cli):
    shown = cli("list").out
    assert all(name in shown for name in ("move-scorer", "greedy", "ray-distances", "strict"))
    settings = {row["key"]: row["value"] for row in cli("list", "compact", "--json").json["settings"]}
    assert (settings["trainer.population"], settings["rules.allowance"]) == ("500", "200")


def test_import_and_export(cli, small_runs):
    assert cli("export", small_runs["compact"].path).status == 0
    assert cli("import", "snake_game.npz", "--rank", 3).status == 0
    with np.load("snake_game.npz") as file:
        assert np.array_equal(snakelab.load("snake_game.safetensors").decider.genes, file["population"][453])


def test_a_name_stays_text(cli):
    name = "[bold]$_a $b" + ":smile:" * (sys.platform != "win32")  # Windows allows no colon.
    Path("r.toml").write_text(f'extends = "move-scorer"\nname = "../{name}"')
    run = cli("train", "r.toml", "--generations", 2, "--json").json["run"]
    assert Path(run).parent == Path("runs")
    Path(run).rename(name)
    assert name in cli("eval", name).out
    assert name in cli("compare", name, "random").out
    assert cli("plot", name).status == 0


@pytest.fixture
def bad_files(small_runs):
    good = snakelab.export(small_runs["rays"], "rays.json").read_text()
    Path("cut.json").write_text(good[:500])
    Path("cut.safetensors").write_bytes(small_runs["rays"].folder.best.read_bytes()[:-9])
    Path("nan.json").write_text(json.dumps(json.loads(good) | {"weights": [float("nan")] * 1124}))
    Path("null.json").write_text(json.dumps(json.loads(good) | {"weights": [None] * 1124}))
    Path("short.json").write_text(json.dumps(json.loads(good) | {"weights": [0]}))
    Path("foreign.json").write_text('{"name": "a package"}')
    Image.new("RGB", (4, 4)).save("photo.png")
    Path("broken.toml").write_text("sense = ")
    Path("typo.toml").write_text('extends = "rays"\n[trainer]\npopulaton = 3')
    Path("broken.py").write_text("import snakelab\n1 / 0")


@pytest.mark.usefixtures("bad_files")
@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("train rayz", "Unknown recipe 'rayz'. Did you mean 'rays'?"),
        ("train rays --set trainer.populaton=5", "Did you mean 'population'?"),
        ("train rays --set population=5", "Did you mean 'trainer.population'?"),
        ("train rays --set trainer.crossover=unifrom", "Did you mean 'uniform'?"),
        ("train rays --set trainer.fitness=scor", "Did you mean 'score'?"),
        ("train rays --set sense=mine", "--code"),
        ("train rays --set trainer.population=1", "trainer.population: should be greater than or equal to 2, not 1"),
        ("train rays --set trainer.mutation_rate=nan", "trainer.mutation_rate"),
        ("train rays --set trainer.population=999999", "past the limit"),
        ("train rays --set seed", "KEY=VALUE"),
        ("train rays --generations 0", "budget.generations"),
        ("train rays --time soon", "like 90s"),
        ("train rays --workers 0", "workers must be from 1"),
        ("train rays --board 5x5x5", "2-D"),
        ("train rays --from greedy", "not a network"),
        ("train typo.toml", "typo.toml: trainer: Unknown key 'populaton'. Did you mean 'population'?"),
        ("train broken.toml", "not valid TOML"),
        ("train rays --code broken.py", "broken.py, line 2: ZeroDivisionError"),
        ("train rays --out .", "not empty"),
        ("train ppo --generations 5", "ppo has no generations"),
        ("train ppo --set trainer.minibatch=1000", "must divide"),
        ("train ppo --set rewards.fod=2", "Did you mean 'food'?"),
        ("train ppo --set sense=window:99", "radius must be from 1 to 15"),
        ("train ppo --board 4x4x4 --set moves.relative=true", "2-D"),
        ("train q-table --set sense=rays", "states that can be counted"),
        ("train q-table --from rays.json", "needs the sense 'danger'"),
        ("train sb3-ppo --set trainer.options.gama=0.9", "Did you mean 'gamma'?"),
        ("train rays --board 2048x1024 --set sense=planes", "number of inputs"),
        ("train rays --set network.hidden=4096,4096", "past the limit of 10,000,000"),
        ("train rays --set trainer.format=2", "Unknown key 'format'"),
        ("resume nowhere", "doesn't exist"),
        ("eval gredy", "Did you mean 'greedy'?"),
        ("eval missing.json", "Can't read missing.json"),
        ("eval greedy --rules stirct", "Did you mean 'strict'?"),
        ("eval greedy --set rules.tail_fatl=true", "Did you mean 'tail_fatal'?"),
        ("eval greedy --set trainer.games=3", "Unknown key 'trainer.games'"),
        ("eval greedy --set rules.starve_per_cell=0", "for ever"),
        ("eval greedy --set rules.start_length=11", "no room"),
        ("eval greedy --board 2000x2000", "past the limit of 2,097,152"),
        ("eval greedy --games 0", "games must be from 1"),
        ("eval greedy --seed -1", "seed must be from 0"),
        ("eval greedy --record rays.json", "already exists"),
        ("eval cut.json", "cut off"),
        ("eval cut.safetensors", "cut off"),
        ("eval nan.json", "NaN"),
        ("eval null.json", "NaN"),
        ("eval short.json", "1,124 weights, not 1"),
        ("eval foreign.json", "not a network"),
        ("eval photo.png", "not an agent"),
        ("eval rays.json --board 5x5x5", "needs a 2-D board"),
        (
            "eval rays.json --board 5x5x5 --rules standard",
            "rays.json can't play on 5x5x5: The sense 'rays' needs a 2-D",
        ),
        ("eval rays.json --sense ray-distances", "takes 30 inputs, and the sense 'ray-distances' gives 28"),
        ("export rays.json --out a.npz", "needs the sense 'ray-distances'"),
        ("export rays.json --out cut.json", "already exists"),
        ("watch greedy --gif a.png", ".gif"),
        ("play", "needs a terminal"),
        ("list recipse", "Did you mean 'recipes'?"),
    ],
)
def test_a_mistake_gets_one_message_and_changes_nothing(cli, command, cause):
    before = {file: file.read_bytes() for file in Path().iterdir()}
    result = cli(*command.split())
    (message,) = (line for line in result.err.splitlines() if not line.startswith("Compiling"))
    assert (result.status, result.out) == (2, "")
    if "needs JAX" in message or "needs Stable-Baselines3" in message:
        pytest.skip(message)
    assert cause in message
    assert {file: file.read_bytes() for file in Path().iterdir()} == before
