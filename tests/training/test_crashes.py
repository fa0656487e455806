"""What a run survives: kills, a full disk, a folder that is read-only, and damage."""

import errno
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from crashes import crash_again_and_again
from run_folders import contents

import snakelab
from snakelab import InputError
from snakelab.runs import folder as run_folder
from snakelab.runs.folder import RunFolder
from snakelab.training import loop

TRAINERS = {
    "genetic": ("compact", 12_000_000, {"validation.every": 3}),
    "cma": ("universal", 1_600_000, {"board.shape": "4x4", "trainer.boards": "2x3x3", "validation.every": 5}),
    "q-learning": ("q-table", 5_000_000, {"validation.every": 2000}),
    "dqn": ("dqn", 4_000_000, {"network.hidden": 32, "trainer.buffer": 2**15, "validation.every": 100_000}),
    "ppo": ("ppo", 2_000_000, {"board.shape": "4x4", "trainer.retries": 3, "validation.every": 200_000}),
}


def trainer(kind):
    if kind not in ("genetic", "cma", "q-learning"):
        pytest.importorskip("jax", reason="this trainer needs JAX")
    return TRAINERS[kind]


@pytest.mark.parametrize("kind", TRAINERS)
def test_a_killed_run_goes_on_to_the_same_champion(kind):
    recipe, steps, changes = trainer(kind)
    arguments = [recipe, "--steps", steps, *(f"--set={key}={value}" for key, value in changes.items())]
    whole = snakelab.train(recipe, steps=steps, set=changes)
    first, *_, last = whole.metrics
    longest = (last["seconds"] - first["seconds"]) / 3 + {"dqn": 0.5, "ppo": 3}.get(kind, 0)  # JAX compiles first.
    killed = [
        len(run.metrics) >= run.ledger.rounds
        for run, _ in crash_again_and_again(arguments, Path("run"), 3, longest, 0.01)
    ]
    assert set(killed) == {True}
    assert contents(snakelab.resume("run")) == contents(whole)


@pytest.mark.parametrize("kind", TRAINERS)
def test_a_long_round_is_saved_on_the_way(kind, monkeypatch):
    recipe, steps, changes = trainer(kind)
    options = {"steps": steps // 4, "set": changes}
    whole, write, taken = snakelab.train(recipe, **options), RunFolder.write_checkpoint, []

    def stop_in_the_second_round(folder, checkpoint):
        write(folder, checkpoint)
        if checkpoint.facts["rounds"] and checkpoint.facts["into_round"] and not taken:
            taken.append(checkpoint)
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0.002)
    monkeypatch.setattr(RunFolder, "write_checkpoint", stop_in_the_second_round)
    with pytest.raises(KeyboardInterrupt):
        snakelab.train(recipe, out="run", **options)
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 10)
    assert snakelab.open_run("run").ledger.into_round
    assert contents(snakelab.resume("run")) == contents(whole)


def test_a_run_killed_before_its_recipe_was_written_can_start_again():
    run = snakelab.train("move-scorer", generations=1, out="done")
    Path("run").mkdir()
    Path("run/.lock").touch()
    Path("run/checkpoint.safetensors").write_bytes((run.path / "checkpoint.safetensors").read_bytes())
    assert contents(snakelab.train("move-scorer", generations=1, out="run")) == contents(run)
    run.folder.recipe.unlink()
    with pytest.raises(InputError, match="not empty"):
        snakelab.train("move-scorer", out="done")


_SMALL_FILES = """
import errno, io, pathlib
class Small(io.FileIO):
    def write(self, data):
        if super().write(data[: max(room - self.tell(), 0)]) < len(data):
            raise OSError(errno.ENOSPC, "No space left on device")
usual = pathlib.Path.open
def small(path, mode="r", *more, **rest):
    return Small(path, mode) if mode in ("wb", "ab") else usual(path, mode, *more, **rest)
pathlib.Path.open = small
"""


@pytest.mark.parametrize("room", [0, 3000, 100_000])
def test_a_full_disk_gets_a_message_and_loses_nothing(room):
    """Writes fail part of the way, by the system's limit on the size of files where it has one."""
    whole = contents(snakelab.train("compact", generations=6))
    before = contents(snakelab.train("compact", generations=3, out="run"))
    limit = _SMALL_FILES if os.name == "nt" else "from resource import *; setrlimit(RLIMIT_FSIZE, (room, room))"
    script = f"from snakelab.cli import main\nroom = {room}\n{limit}\nmain()"
    line = [sys.executable, "-c", script, "resume", "run", "--generations", "6"]
    result = subprocess.run(line, capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert "Can't write run" in result.stderr
    assert contents("run") == before
    assert not list(Path("run").glob("*.part"))
    assert contents(snakelab.resume("run", generations=6))[1:] == whole[1:]


def test_a_disk_that_fills_during_a_run(monkeypatch):
    whole, sync = contents(snakelab.train("compact", generations=6)), os.fsync

    def no_space(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def fill_up(row):
        if row["generations"] == 3:
            monkeypatch.setattr(os, "fsync", no_space)

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    with pytest.raises(InputError, match="No space left"):
        snakelab.train("compact", generations=6, out="run", watcher=fill_up)
    monkeypatch.setattr(os, "fsync", sync)
    assert snakelab.open_run("run").ledger.rounds == 3
    assert contents(snakelab.resume("run")) == whole


def without_privileges(*arguments, **variables):
    """Root may write anywhere, unless it gives up the capability."""
    drop = ["setpriv", "--bounding-set=-dac_override"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    line = [*drop, sys.executable, "-m", "snakelab", *map(str, arguments)]
    return subprocess.run(line, capture_output=True, text=True, env=os.environ | variables)


def make_read_only(*folders):
    for path in (each for folder in folders for each in (Path(folder), *Path(folder).rglob("*"))):
        path.chmod(path.stat().st_mode & ~0o222)


def test_a_read_only_run_can_be_read_and_says_why_it_cannot_go_on():
    before = contents(run := snakelab.train("move-scorer", generations=2, out="run"))
    (run.path / ".lock").touch()
    make_read_only("run")
    commands = [("resume", "run", "--generations", 3), ("train", "compact", "--out", "run/inner")]
    for command in commands[: 1 if os.name == "nt" else 2]:  # On Windows, only files can be read-only.
        result = without_privileges(*command)
        assert (result.returncode, result.stderr.count("\n")) == (2, 1)
        assert "denied" in result.stderr
    assert without_privileges("eval", "run", "--games", 2).returncode == 0
    assert contents(run) == before


def test_a_read_only_install_works_with_nowhere_to_keep_compiled_code():
    shutil.copytree(Path(snakelab.__file__).parent, "snakelab", ignore=shutil.ignore_patterns("__pycache__"))
    Path("home").write_text("No folder can be made in a file.")
    make_read_only("snakelab")
    nowhere = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(Path("home").resolve()))
    result = without_privileges("train", "move-scorer", "--generations", 2, **nowhere)
    assert result.returncode == 0, result.stderr
    assert "Compiling" in result.stderr


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:100],
        lambda data: b"",
        lambda data: data.replace(b"facts", b"faxts"),
        lambda data: data[:-1] + bytes([data[-1] ^ 1]),
    ],
)
def test_after_a_damaged_checkpoint_the_one_before_goes_on(cli, damage):
    whole = contents(snakelab.train("compact", generations=6))
    folder = snakelab.resume(snakelab.train("compact", generations=2, out="run"), generations=4).folder
    folder.checkpoint.write_bytes(damage(folder.checkpoint.read_bytes()))
    result = cli("resume", "run", "--generations", 6)
    assert (result.status, "damaged" in result.err, f"delete {folder.checkpoint}" in result.err) == (2, True, True)
    assert cli("eval", "run", "--games", 2).status == 0
    folder.checkpoint.unlink()
    assert contents(snakelab.resume("run", generations=6))[1:] == whole[1:]


@pytest.mark.parametrize(
    ("file", "old", "new", "command"),
    [
        ("recipe.toml", b"format = 1", b"format = 9\nnovelty = 1", "resume"),
        ("checkpoint.safetensors", rb"format\": 2", rb"format\": 9", "resume"),
        ("best.safetensors", rb"format\": 2", rb"format\": 9", "eval"),
    ],
)
def test_a_newer_format_is_named_and_left_alone(cli, file, old, new, command):
    path = snakelab.train("move-scorer", generations=1, out="run").path / file
    path.write_bytes(newer := path.read_bytes().replace(old, new))
    result = cli(command, "run")
    assert (result.status, "Upgrade snakelab" in result.err, path.read_bytes()) == (2, True, newer)


def test_a_long_runs_disk_use_is_bounded(monkeypatch):
    monkeypatch.setattr(run_folder, "MAX_KEPT_BYTES", 2**15)
    run = snakelab.train("move-scorer", generations=200, set={"validation.games": 1})
    kept = run.folder.champions()
    assert sum(file.stat().st_size for file in kept.values()) <= 2**15
    assert list(kept) == list(range(min(kept), 201, min(kept)))
    assert len(list(run.path.glob("checkpoint*"))) == 2


def test_a_damaged_cache_of_compiled_code_is_made_again(tmp_path):
    def evaluate():
        return without_privileges("eval", "random", "--games", 1, NUMBA_CACHE_DIR=str(tmp_path / "cache"))

    assert evaluate().returncode == 0
    for file in tmp_path.glob("cache/**/*.nb?"):
        file.write_bytes(b"")
    assert [(each.returncode, "Compiling" in each.stderr) for each in (evaluate(), evaluate())] == [
        (0, True),
        (0, False),
    ]


def test_a_reader_that_holds_a_file_for_a_moment_does_not_end_the_run(monkeypatch):
    """Windows refuses to replace an open file. Elsewhere that refusal is played."""
    held, replace = [], Path.replace

    def hold(row):
        held.append(Path("run/checkpoint.safetensors").open("rb"))  # noqa: SIM115
        threading.Timer(0.2, held[-1].close).start()

    def as_on_windows(path, target):
        if any(not file.closed and Path(file.name) in (path, target) for file in held):
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(path, target)

    if os.name != "nt":
        monkeypatch.setattr(Path, "replace", as_on_windows)
    assert snakelab.train("move-scorer", generations=1, out="run", watcher=hold).ledger.rounds == 1
    assert [file.closed for file in held] == [True]
