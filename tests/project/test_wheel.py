"""The product as users get it: installed from a wheel, away from the checkout."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def installed(root, tmp_path_factory):
    """The environment variables under which snakelab is the wheel's."""
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, root], check=True)
    (wheel,) = folder.glob("*.whl")
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", folder / "site", wheel]
    subprocess.run(pip, check=True)
    variables = os.environ | {"PYTHONPATH": str(folder / "site")}
    where = subprocess.check_output([sys.executable, "-c", "import snakelab; print(snakelab.__file__)"], env=variables)
    assert str(folder) in where.decode()
    return variables


def test_own_code_goes_through_train_resume_and_eval(root, installed):
    def snakelab(command):
        line = [sys.executable, "-m", "snakelab", *command.split(), "--json"]
        return subprocess.run(line, env=installed, capture_output=True, text=True, check=False)

    code = (root / "docs/examples/mine.py").read_text()
    assert len(code.splitlines()) <= 20
    Path("mine.py").write_text(code)
    trained = snakelab(
        "train rays --code mine.py --set sense=lookout --set trainer.fitness=hungry --generations 3 --out run"
    )
    resumed = json.loads(snakelab("resume run --code mine.py --generations 6").stdout)
    assert resumed["steps"] > json.loads(trained.stdout)["steps"]
    assert json.loads(snakelab("eval run --code mine.py").stdout)["mean_score"] == resumed["eval"]["mean_score"] > 10

    refused = snakelab("eval run")
    assert (refused.returncode, "--code" in refused.stderr) == (2, True)

    Path("mine.py").write_text(code.replace("np.sign(", "0 * np.sign("))
    assert json.loads(snakelab("eval run --code mine.py").stdout)["mean_score"] < 2
