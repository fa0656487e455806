"""Nothing that the user says is dropped, no file of theirs is lost, and advice can be followed."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import snakelab
from snakelab import Game, InputError
from snakelab.api.training import prepare


@pytest.mark.parametrize(
    "command",
    [
        "watch random --gif out.gif",
        "plot {run} --out out.png",
        "compare random --games 2 --plot out.png",
        "compare random --games 2 --record out.jsonl",
        "eval random --games 2 --record out.jsonl",
        "export {run} --out out.json",
        "import {run} --out out.safetensors",
    ],
)
def test_every_output_replaces_a_file_only_with_force(cli, small_runs, command):
    arguments = [word.format(run=small_runs["rays"].path) for word in command.split()]
    (file := Path(arguments[-1])).write_text("mine")
    result = cli(*arguments)
    assert (result.status, "--force" in result.err, file.read_text()) == (2, True, "mine")
    assert (cli(*arguments, "--force").status, file.stat().st_size > 100) == (0, True)


def test_save_agent_follows_the_same_rule():
    snakelab.save_agent(snakelab.load("compact"), "a.safetensors")
    with pytest.raises(InputError, match="already exists"):
        snakelab.save_agent(snakelab.load("q-table"), "a.safetensors")
    snakelab.save_agent(snakelab.load("q-table"), "a.safetensors", force=True)
    assert snakelab.load("a.safetensors").sense == "danger"


def test_each_board_and_map_is_played(cli):
    Path("a.txt").write_text("#...\n....\n....")
    Path("b.txt").write_text(".....\n.#...\n.....")
    maps, shapes = ("--map", "a.txt", "--map", "b.txt"), [[6, 6], [8, 8], [3, 4], [3, 5]]
    arguments = "eval", "greedy", "--board", "6x6", "--board", "8x8", *maps, "--games", 5
    reports = cli(*arguments, "--json", "--record", "games.jsonl").json["reports"]
    assert [report["board"]["shape"] for report in reports] == shapes
    assert reports[1]["mean_score"] == snakelab.evaluate("greedy", board="8x8", games=5).mean_score
    assert snakelab.read_record("games.jsonl", 19).board.shape == (3, 5)
    assert [line.split()[0] for line in cli(*arguments).out.splitlines() if "±" in line][1:] == [
        "6x6",
        "8x8",
        "3x4",
        "3x5",
    ]
    sweep = cli("sweep", "move-scorer", *maps, "--seeds", 1, "--generations", 1, "--games", 2, "--json").json
    assert [ranking["world"][:3] for ranking in sweep["rankings"]] == ["3x4", "3x5"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("compare greedy --board 6x6 --board 8x8", "--board is given twice"),
        ("train rays --seed 1 --seed 2", "--seed is given twice"),
        ("eval greedy --wrap --walls", "given twice"),
        ("eval greedy --set rules.start_length=2 --set rules.start_length=3", "two values"),
        ("eval greedy --max-steps 50 --set rules.max_steps=90", "disagree"),
        ("eval greedy --rules strict --set rules.name=standard", "disagree"),
        ("train rays --seed 1 --set seed=2", "disagree"),
        ("compare compact q-table --sense rays", "None of these agents needs"),
        ("train q-table --set moves.relative=true", "its moves can't be relative"),
        ("eval greedy --board 36", '"3^6"'),
    ],
)
def test_what_cannot_all_be_obeyed_is_refused(cli, command, cause):
    result = cli(*command.split())
    assert (result.status, cause in result.err) == (2, True), result.err


def test_relative_moves_replace_a_recipes_order():
    Path("mine.toml").write_text('extends = "rays"\nmoves.relative = true')
    for recipe in (prepare("rays", set={"moves.relative": True}), prepare("mine.toml")):
        assert recipe.blank_agent().decider.layout.outputs == 3


@pytest.mark.parametrize("folder", ["compact", "-odd name^"])
def test_printed_advice_works(cli, folder):
    trained = cli("train", "compact", "--generations", 1, f"--out={folder}")
    advice = [shlex.split(line.partition("snakelab ")[2]) for line in trained.err.splitlines() if "snakelab " in line]
    assert [(words[0], cli(*words).status) for words in advice] == [("watch", 0), ("plot", 0), ("resume", 0)]
    assert re.search(r"score [0-3] ", cli(*advice[0], "--seed", 1).out)


def test_a_name_that_means_two_things_is_refused(cli):
    run = snakelab.train("compact", generations=1, out="compact")
    for command in (
        "watch compact",
        "eval compact",
        "export compact",
        "train compact --from compact",
        "sweep compact --agent compact",
    ):
        result = cli(*command.split())
        assert (result.status, "built-in:compact or ./compact" in result.err) == (2, True), command
    scores = [cli("eval", name, "--json").json["mean_score"] for name in ("built-in:compact", "./compact")]
    assert scores[0] > 30 > 3 > scores[1] == snakelab.evaluate(run).mean_score
    assert snakelab.train("compact", start_from=run, generations=1).recipe.start_from == "./compact"
    Path("rays").write_text('extends = "compact"')
    assert "both a built-in recipe and a file" in cli("train", "rays").err


def test_the_help_says_which_side_comes_first(cli):
    assert "rows x columns" in " ".join(re.sub("[│|]", "", cli("eval", "--help").out).split())
    assert Game("17x15").cells.shape == (17, 15)


def test_a_pipe_gets_utf_8_whatever_the_systems_code_page():
    line = [sys.executable, "-m", "snakelab", "eval", "random"]
    shown = subprocess.check_output(line, env=os.environ | {"PYTHONIOENCODING": "cp1252"}).decode()
    assert ("█" in shown, "?" in shown) == (True, False)


ID = "snakelab/Snake-v0"
CALLS = {
    "load": lambda junk: snakelab.load(junk),
    "load's sense": lambda junk: snakelab.load("compact", sense=junk),
    "load's moves": lambda junk: snakelab.load("compact", moves=junk),
    "evaluate": lambda junk: snakelab.evaluate(junk, games=1),
    "compare": lambda junk: snakelab.compare(junk, games=1),
    "save_agent": lambda junk: snakelab.save_agent(junk, "a.safetensors"),
    "save_agent's path": lambda junk: snakelab.save_agent(snakelab.load("compact"), junk),
    "export's out": lambda junk: snakelab.export("compact", junk),
    "import_agent's rank": lambda junk: snakelab.import_agent("compact", rank=junk),
    "sweep's agents": lambda junk: snakelab.sweep(["compact"], agents=[junk]),
    "make's map": lambda junk: gymnasium.make(ID, map=junk),
    "advance": lambda junk: snakelab.load("random").advance(Game(), junk),
    "act": lambda junk: snakelab.load("random").act(junk),
    "step": lambda junk: Game().step(junk),
    "arrange": lambda junk: Game().arrange(junk),
    "observe": lambda junk: Game().observe(junk),
    "a bot's move": lambda junk: snakelab.evaluate(lambda game: junk),
    "a model's moves": lambda junk: snakelab.evaluate(lambda rows: junk, sense="rays"),
    "env.step": lambda junk: ((env := gymnasium.make(ID)).reset(), env.step(junk)),
    "env.reset": lambda junk: gymnasium.make(ID).reset(seed=junk),
    "envs.reset": lambda junk: gymnasium.make_vec(ID, 3).reset(seed=junk),
    **{
        name: lambda junk, name=name: getattr(snakelab, name)(junk)
        for name in (
            "train",
            "resume",
            "sweep",
            "resume_sweep",
            "open_run",
            "open_sweep",
            "export",
            "import_agent",
            "read_record",
            "load_code",
            "Game",
        )
    },
    **{
        f"evaluate's {key}": lambda junk, key=key: snakelab.evaluate("random", **{key: junk})
        for key in ("games", "seed", "workers", "ray", "record", "board", "rules", "wrap", "max_steps", "set", "other")
    },
    **{
        f"train's {key}": lambda junk, key=key: snakelab.train("compact", **{key: junk})
        for key in ("seed", "start_from", "out", "time", "generations", "set")
    },
    **{
        f"sweep's {key}": lambda junk, key=key: snakelab.sweep(["compact"], **{key: junk})
        for key in ("boards", "grid", "baseline", "seeds")
    },
    **{
        f"make_vec's {key}": lambda junk, key=key: gymnasium.make_vec(ID, 2, **{key: junk})
        for key in ("sense", "rewards", "autoreset_mode", "render_mode", "relative")
    },
}


@pytest.mark.parametrize("junk", [object(), -1, np.zeros((2, 2)), lambda: 0], ids=["object", "-1", "array", "function"])
def test_a_mistake_in_python_is_an_input_error(junk):
    raw = {}
    for name, call in CALLS.items():
        if name == "load" and callable(junk):
            continue  # A function is an agent.
        try:
            call(junk)
            raw[name] = "accepted"
        except InputError:
            pass
        except Exception as error:
            raw[name] = repr(error)
    assert raw == {}
