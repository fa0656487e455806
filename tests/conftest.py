import json
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import snakelab
from snakelab.cli import main
from snakelab.senses.catalogue import USERS_SENSES
from snakelab.training.genetic.fitness import USERS_FITNESSES

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]


@pytest.fixture(autouse=True)
def _clean_slate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    USERS_SENSES.clear()
    USERS_FITNESSES.clear()


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def reference():
    """The files that the original projects published, which aren't ours to commit."""
    folder = ROOT.parent / "shared" / "reference"
    if not folder.is_dir():
        pytest.skip("the original projects' files are not in ../shared/reference")
    return folder


@pytest.fixture(scope="session")
def small_runs(tmp_path_factory):
    """A short run of each of the three neuroevolution systems. Tests don't change them."""
    folder = tmp_path_factory.mktemp("runs")
    sizes = {"rays": 100, "compact": 500, "move-scorer": 20}
    return {
        name: snakelab.train(name, generations=12, seed=1, out=folder / name, set={"trainer.population": size})
        for name, size in sizes.items()
    }


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run the command line in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["snakelab", *map(str, arguments)])
        monkeypatch.setattr("signal.signal", lambda *_: None)
        capsys.readouterr()
        with pytest.raises(SystemExit) as exit_:
            main()
        return Result(exit_.value.code or 0, *capsys.readouterr())

    return run
