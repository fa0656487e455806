"""The commands as real processes, on a real pseudo-terminal."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from labs import interruptible, until
from worlds import drawn

import snakelab
from snakelab.cli.arcade import Arcade


@pytest.fixture
def spawn():
    pexpect, children = pytest.importorskip("pexpect", reason="Windows has no pseudo-terminal to draw on"), []

    def start(command, **variables):
        environment = os.environ | {"TERM": "xterm-256color", "LANG": "C.UTF-8"} | variables
        arguments = ["-m", "snakelab", *command.split()]
        children.append(
            pexpect.spawn(sys.executable, arguments, 120, env=environment, encoding="utf-8", dimensions=(40, 120))
        )
        return children[-1]

    yield start
    for child in children:
        child.close(force=True)


def status(child):
    child.read()
    child.close()
    return child.exitstatus


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_training_draws_a_curve_and_ctrl_c_saves(spawn, stop):
    child = spawn("train rays --generations 100000 --out run")
    child.expect("[\u2801-\u28ff]")
    child.expect(" left")
    child.kill(stop)
    child.expect("Go on with: snakelab resume run")
    assert status(child) == 130
    done = snakelab.open_run("run").ledger.rounds
    assert len(snakelab.resume("run", generations=done + 1).metrics) == done + 1


def test_ctrl_c_ends_a_game_that_would_take_hours(spawn):
    child = spawn("eval greedy --board 1000x1000")
    child.expect("Playing")
    child.sendintr()
    child.expect("Stopped while playing the games of greedy")
    assert status(child) == 130


def test_only_the_first_compile_says_so(tmp_path):
    line, variables = [sys.executable, "-m", "snakelab", "eval", "random"], {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    said = [subprocess.run(line, env=os.environ | variables, capture_output=True, check=True).stderr for _ in range(2)]
    assert [b"Compiling" in each for each in said] == [True, False]


def test_ctrl_c_saves_without_a_terminal_too():
    line = [*interruptible("cue"), "train", "rays", "--generations", "100000", "--out", "run"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
        until(Path("run/metrics.jsonl").exists)
        Path("cue").touch()
        assert "Go on with: snakelab resume run" in process.communicate(timeout=60)[1]
    assert process.returncode == 130


def test_watch_animates(spawn):
    child = spawn("watch greedy --board 4x4 --seed 1 --speed 20")
    child.expect("step 2\\b")
    child.expect("step 3\\b")
    assert status(child) == 0


def test_play(spawn):
    child = spawn("play --rules move-scorer --board 5x5 --speed 0 --seed 1")
    child.expect("press a direction")
    child.send("\x1b[Aww")
    child.expect("step 3    hit a wall")
    child.send("n")
    child.expect("step 0")
    child.send("q")
    child.expect("Best score")
    assert status(child) == 0


def test_quick_turns_are_queued_and_the_reverse_key_never_kills():
    game = drawn(
        """
        . . 1 2 3
        . . . . *
        """
    )
    arcade = Arcade(game, speed=5)
    for key in ("d", "KEY_DOWN", "w", "d"):
        arcade.press(key)
    arcade.tick()
    arcade.tick()
    assert (game.head, game.over) == ((1, 3), False)


def test_a_ctrl_c_that_lands_in_a_finaliser_still_stops_the_run():
    Path("mine.py").write_text(
        "import snakelab\n"
        "class Unlucky:\n"
        "    def __del__(self): raise KeyboardInterrupt\n"
        "once = [Unlucky()]\n"
        "snakelab.fitness(lambda scores, steps, endings: once.clear() or scores, name='mine')\n"
    )
    line = "-m snakelab train compact --generations 1000000 --code mine.py --set trainer.fitness=mine --out run"
    result = subprocess.run([sys.executable, *line.split()], capture_output=True, text=True, timeout=120)
    assert (result.returncode, "Go on with: snakelab resume run" in result.stderr) == (130, True)
