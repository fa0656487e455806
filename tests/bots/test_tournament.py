"""Whatever one entry does, the others are ranked."""

import csv
import json
import re
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from labs import interruptible, until

import snakelab

EXAMPLES = Path(__file__).parents[2] / "docs/examples/bots"
TOWARD = (EXAMPLES / "toward_food.py").read_text("utf-8")
AT_MOVE_3 = "import os, sys\ndef move(game):\n    if game.steps == 2:\n        {}\n    return game.steps % 4\n"
FAULTS = {
    "syntax": ("def move(game)\n", "line 1: SyntaxError"),
    "imports": ("\nimport no_such_module", "line 2: ModuleNotFoundError"),
    "empty": ("", r"no function move\(game\)"),
    "raises": (AT_MOVE_3.format("1 / 0"), "ZeroDivisionError at line 4.*Move 3 of game 0, seed 0"),
    "exits": (AT_MOVE_3.format("sys.exit(3)"), "SystemExit at line 4.*Move 3 of game 0"),
    "dies": (AT_MOVE_3.format("os._exit(3)"), "status 3 at line 4.*Move 3 of game 0"),
    "interrupts": (AT_MOVE_3.format("raise KeyboardInterrupt"), "KeyboardInterrupt at line 4.*Move 3 of game 0"),
    "reads": (AT_MOVE_3.format("input()"), "EOFError at line 4"),
    "loops": (AT_MOVE_3.format("while True: pass"), "more than 1 s.* at line 4.*Move 3 of game 0"),
    "hogs": (AT_MOVE_3.format("sum(range(10**15))"), "more than 1 s.* at line 4.*Game 0, seed 0"),
    "nonsense": (AT_MOVE_3.format("return 'north'"), "line 2: 'north' is not a move.*Move 3 of game 0"),
}


def folder_of(**files):
    Path("class").mkdir()
    for name, code in files.items():
        Path("class", f"{name}.py").write_text(code, "utf-8")


def test_a_class_of_bots_gives_one_table():
    chatty = TOWARD.replace("    safe =", "    print('{[', flush=True); __import__('os').write(1, b'{')\n    safe =")
    cycle = (EXAMPLES / "shortcuts.py").read_text("utf-8")
    folder_of(**{name: code for name, (code, _) in FAULTS.items()}, ann=TOWARD, chatty=chatty, cycle=cycle, _helper="")
    snakelab.save_agent(snakelab.load("compact"), "class/whole.safetensors")
    Path("class/cut.safetensors").write_bytes(Path("class/whole.safetensors").read_bytes()[:99])
    snakelab.save_agent(snakelab.load("ppo-3^6"), "class/other-board.safetensors")
    line = [sys.executable, "-m", "snakelab", "compare", "class", "--board", "6x6", "--games", "10"]
    done = json.loads(subprocess.run([*line, "--csv", "t.csv", "--json"], capture_output=True, check=True).stdout)

    errors = {Path(each["agent"]).stem: each["error"] for each in done["failures"]}
    assert errors.keys() == {*FAULTS, "cut", "other-board"}
    assert [errors[name] for name, (_, cause) in FAULTS.items() if not re.search(cause, errors[name])] == []
    rows = list(csv.DictReader(Path("t.csv").read_text("utf-8").splitlines()))
    ranks = {Path(row["agent"]).stem: row["rank"] for row in rows}
    assert (len(rows), ranks["cycle"], ranks["ann"], ranks["loops"]) == (len(errors) + 4, "1", ranks["chatty"], "")
    assert done["reports"][0]["mean_score"] == snakelab.evaluate("class/ann.py", board="6x6", games=10).mean_score
    assert Path(done["plot"]).exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows turns this crash into an exception")
def test_a_crash_names_its_line_and_its_game():
    code = "import ctypes\nbegun = []\ndef move(game):\n    begun.extend([0] * (game.steps == 0))\n"
    folder_of(crash=code + "    return ctypes.string_at(1) if len(begun) == 41 else 0")
    (failure,) = snakelab.compare(["class"], games=50).failures
    assert "at line 5. (Game 40, seed 0.)" in failure.error


def test_results_and_records_are_those_of_eval_with_any_number_of_workers():
    folder_of(dice="import random\ndef move(game): return random.randrange(4)", toward=TOWARD)
    alone = [snakelab.evaluate(f"class/{name}.py", games=9, record=f"{name}.jsonl") for name in ("dice", "toward")]
    for workers in (1, 2):
        ranking = snakelab.compare(["class"], games=9, workers=workers, record="all.jsonl", force=True)
        assert [report.steps for report in ranking.ranked] == [report.steps for report in alone[::-1]]
        assert Path("all.jsonl").read_bytes() == Path("dice.jsonl").read_bytes() + Path("toward.jsonl").read_bytes()


def test_a_compiled_bot_is_not_timed_while_it_compiles():
    (report,) = snakelab.compare([EXAMPLES / "a_star_compiled.py"], board="6x6", games=5)
    assert report.steps == snakelab.evaluate(EXAMPLES / "a_star.py", board="6x6", games=5).steps


def test_names_stay_text(cli):
    names = ["=1+1.py", "[bold]$x$.py", *["\x1b[2J<b>.py"] * (sys.platform != "win32")]
    for name in names:
        Path(name).write_text(TOWARD if "$" in name else "raise ValueError('\\x1b[2J<b>')", "utf-8")
    shown = cli("compare", ".", "--games", 2, "--csv", "t.csv").out
    assert ("[bold]$x$.py" in shown, "\x1b" in shown) == (True, False)
    assert ",'=1+1.py," in Path("t.csv").read_text("utf-8")
    page = snakelab.compare(["=1+1.py"], games=1)._repr_html_()
    assert ("&lt;b&gt;" in page, "<b>" in page) == (True, False)


def test_two_functions_of_one_name_have_different_labels():
    assert [each.agent for each in snakelab.compare([lambda game: 0, lambda game: 1], games=1)] == [
        "<lambda>",
        "<lambda> (2)",
    ]


def test_one_file_in_a_folder_sets_no_rules_for_the_others():
    folder_of(ann=TOWARD)
    snakelab.save_agent(snakelab.load("rays-tuned"), "class/a.safetensors")
    assert {report.world for report in snakelab.compare(["class"], games=1)} == {snakelab.Game().world}


@pytest.mark.parametrize("options", [["missing.py"], ["greedy", "--move-time", "0"], ["greedy", "--move-time", "soon"]])
def test_the_organisers_mistake_is_no_row(cli, options):
    assert cli("compare", "greedy", *options).status == 2


@pytest.mark.parametrize("how", ["Ctrl-C", "kill"])
def test_no_process_is_left_behind(how):
    sleeper = "import time\ndef move(game):\n    open('started', 'w').close()\n    time.sleep(99)"
    folder_of(a=sleeper, b=sleeper, c=sleeper)
    with psutil.Popen([*interruptible("cue"), "compare", "class", "--move-time", "99"]) as process:
        until(Path("started").exists)
        children = process.children(recursive=True)
        Path("cue").touch() if how == "Ctrl-C" else process.kill()
        assert process.wait(30) == 130 or how == "kill"
    assert children
    until(lambda: not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in children), 30)
