"""Zips are read without PyTorch, and without running their pickles."""

import io
import json
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import snakelab
from snakelab import InputError


def without_the_extra(*arguments):
    script = "import sys; sys.modules.update(torch=None, stable_baselines3=None); from snakelab.cli import main; main()"
    return subprocess.run(
        [sys.executable, "-c", script, *map(str, arguments)], capture_output=True, text=True, check=False
    )


def test_without_the_extra_training_says_what_to_install():
    result = without_the_extra("train", "sb3-ppo")
    assert (result.returncode, 'pip install ".[sb3]"' in result.stderr, list(Path().iterdir())) == (2, True, [])


def test_the_published_zip_plays_without_pytorch(reference):
    assert without_the_extra("eval", reference / "ppo_3_5_50000000.zip").returncode == 0
    report = snakelab.evaluate(reference / "ppo_3_5_50000000.zip", games=5000)
    assert (str(report.world.board), report.win_rate) == ("5x5x5", 0)
    assert 4.8 <= report.mean_score <= 5.5


def test_the_tutorials_model_plays_without_pytorch(reference):
    result = without_the_extra("eval", reference / "tutorial.pth", "--games", 4000, "--json")
    assert 34 <= json.loads(result.stdout)["mean_score"] <= 35.7


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("sprung"),)


def test_a_hostile_pickle_is_not_run():
    weights = io.BytesIO()
    with zipfile.ZipFile(weights, "w") as archive:
        archive.writestr("archive/data.pkl", pickle.dumps({"action_net.weight": Trap()}, 2))
    with zipfile.ZipFile("model.zip", "w") as archive:
        archive.writestr("data", "{}")
        archive.writestr("policy.pth", weights.getvalue())
    with pytest.raises(InputError, match="more than float tensors"):
        snakelab.load("model.zip")
    assert not Path("sprung").exists()


def test_a_published_zip_with_another_sense_is_refused(cli, reference):
    result = cli("eval", reference / "other-sense.zip")
    assert (result.status, "--sense" in result.err, "--moves up,right,down,left" in result.err) == (2, True, True)
