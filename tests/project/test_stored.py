"""Files that a released snakelab wrote. They are never written again: every later release must open them."""

import shutil
from pathlib import Path

import pytest

import snakelab

STORED = Path(__file__).parents[1] / "stored" / "format-1"


@pytest.mark.parametrize(
    ("name", "more"),
    [
        ("genetic", {"generations": 3}),
        ("q-learning", {"episodes": 50}),
        ("ppo", {"steps": 32}),
        ("ppo-muon", {"steps": 32}),
        ("cma", {"generations": 3}),
    ],
)
def test_a_stored_run_opens_and_goes_on(name, more):
    run = snakelab.open_run(shutil.copytree(STORED / name, name))
    before = run.metrics
    for agent in (run, *run.folder.champions().values()):
        assert snakelab.evaluate(agent, games=5).world == run.recipe.world
    assert snakelab.resume(run, **more).metrics[:-1] == before


def test_a_stored_game_replays():
    record = snakelab.read_record(STORED / "game.jsonl")
    *_, game = record.replay()
    assert (game.score, game.steps) == (record.score, len(record.moves))


def test_a_stored_sweep_opens_and_goes_on():
    sweep = snakelab.open_sweep(shutil.copytree(STORED / "sweep", "sweep"))
    before = sweep.results
    min(sweep.path.glob("verdicts/*seed*")).unlink()
    assert snakelab.resume_sweep(sweep).results == before
