"""Files that a released snakelab wrote. They are never written again: every later release must open them."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import snakelab
from snakelab import Game

STORED = Path(__file__).parents[1] / "stored" / "format-1"
EXPECTED = json.loads((STORED / "expected.json").read_text())  # as the release that wrote them played and resumed them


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
    run, expected = snakelab.open_run(shutil.copytree(STORED / name, name)), EXPECTED[name]
    before, report = run.metrics, snakelab.evaluate(run, games=50)
    scores = run.champion.scores(Game(world=run.champion.world, seed=1))
    np.testing.assert_allclose(scores, np.array(expected["scores"], float), rtol=1e-4, atol=1e-6)
    assert [report.scores.sum(), report.steps] == expected["evaluation"]
    for file in run.folder.champions().values():
        assert snakelab.load(file).world == run.recipe.world
    if name.startswith("ppo"):
        pytest.importorskip("jax", reason="going on with ppo needs JAX")
    *earlier, last = snakelab.resume(run, **more).metrics
    newest = snakelab.load(max(run.folder.champions().values()))
    assert earlier == before
    assert [last["steps"], last["episodes"], abs(newest.decider.genes).sum()] == pytest.approx(
        expected["resumed"], rel=1e-5
    )


def test_a_stored_game_replays():
    record = snakelab.read_record(STORED / "game.jsonl")
    *_, game = record.replay()
    assert (game.score, game.steps) == (record.score, len(record.moves))


def test_a_stored_sweep_opens_and_goes_on():
    sweep = snakelab.open_sweep(shutil.copytree(STORED / "sweep", "sweep"))
    before = sweep.results
    min(sweep.path.glob("verdicts/*seed*")).unlink()
    assert snakelab.resume_sweep(sweep).results == before


@pytest.mark.parametrize("folder", ["format-1", "format-2"])
def test_a_run_with_a_users_sense_plays_and_goes_on_as_it_did(folder, root):
    """Format 1 has no fingerprint. That of format 2 must be reproduced by every later release."""
    snakelab.load_code(root / "docs/examples/mine.py")
    run = snakelab.open_run(shutil.copytree(STORED.parent / folder / "own-sense", "run"))
    report = snakelab.evaluate(run, games=50)
    last = snakelab.resume(run, generations=4).metrics[-1]
    assert [report.scores.sum(), report.steps, last["steps"], last["champion_score"]] == EXPECTED["own-sense"]
