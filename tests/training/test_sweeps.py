import csv
import time
from pathlib import Path

import numpy as np
import pytest
from run_folders import contents
from scipy import stats

import snakelab
from snakelab import InputError
from snakelab.errors import DivergenceError
from snakelab.settings import parse_grid
from snakelab.training.q_learning.trainer import QTrainer

OPTIONS = {"seeds": 3, "grid": {"trainer.population": [8, 30]}, "steps": 20_000, "games": 50, "boards": ["6x6"]}


def figures(sweep):
    return [row.model_dump(exclude={"seconds"}) for ranking in sweep.results.rankings for row in ranking.standings]


def test_the_table_agrees_with_its_runs_and_with_scipy():
    sweep = snakelab.sweep(["move-scorer"], agents=["greedy"], **OPTIONS)
    (ranking,) = sweep.results.rankings
    rows = {row.label: row for row in ranking.standings}
    greedy, small, large = rows["greedy"], *(rows[f"move-scorer trainer.population={n}"] for n in (8, 30))
    scores = [
        [snakelab.evaluate(sweep.path / run, games=50).mean_score for run in row.scores] for row in (small, large)
    ]

    assert [row.mean_score for row in ranking.standings] == sorted(
        (row.mean_score for row in rows.values()), reverse=True
    )
    assert small.interval == pytest.approx(tuple(stats.ttest_1samp(scores[0], 0).confidence_interval()))
    welch = stats.ttest_ind(scores[1], scores[0], equal_var=False)
    assert large.difference_interval == pytest.approx(tuple(welch.confidence_interval()))
    report = snakelab.evaluate("greedy", board="6x6", rules="move-scorer", games=50)
    assert greedy.mean_score == report.mean_score
    gaps = stats.ttest_ind(report.scores, scores[0], equal_var=False).confidence_interval()
    assert (greedy.interval, greedy.difference_interval) == (None, pytest.approx(tuple(gaps)))
    assert (small.finding, greedy.finding) == ("baseline", "better")
    assert small.band.low[-1] < small.band.mean[-1] < small.band.high[-1]

    alone = snakelab.train("move-scorer", board="6x6", seed=2, steps=20_000, set={"trainer.population": 30})
    assert contents(sweep.path / list(large.scores)[2]) == contents(alone)
    with (sweep.path / "table.csv").open(newline="") as file:
        assert [(row["label"], float(row["mean_score"])) for row in csv.DictReader(file)] == [
            (row.label, row.mean_score) for row in ranking.standings
        ]
    assert (sweep.path / "curves.png").read_bytes()[1:4] == b"PNG"


def test_recipes_share_each_board_and_the_first_ones_rules(cli):
    data = cli(
        *("sweep", "compact", "q-table", "--board", "6x6,8X8", "--seeds", 2, "--steps", 3000, "--games", 10),
        *("--grid", "board.wrap=true,false", "--baseline", "q-table", "--json"),
    ).json
    assert [ranking["world"] for ranking in data["rankings"]] == [
        f"{board}{wrap}, rules compact" for board in ("6x6", "8x8") for wrap in (" wrapping", "")
    ]
    for ranking in data["rankings"]:
        assert {row["label"]: row["finding"] == "baseline" for row in ranking["standings"]} == {
            "compact": 0,
            "q-table": 1,
        }
    assert "16 of 16" in cli("list", "runs").out


def test_a_stopped_sweep_goes_on_to_the_same_table(cli):
    def stop(trial, verdict, left):
        if left == 3:
            raise KeyboardInterrupt

    whole = figures(snakelab.sweep(["move-scorer"], **OPTIONS))
    for out in ("a", "b"):
        with pytest.raises(KeyboardInterrupt, match=f"snakelab resume {out}"):
            snakelab.sweep(["move-scorer"], out=out, watcher=stop, **OPTIONS)
    assert snakelab.open_sweep("a").results.finished == 3
    result = cli("resume", "a")
    assert (result.err.count("to go"), "baseline" in result.out) == (3, True)
    assert figures(snakelab.open_sweep("a")) == figures(snakelab.sweep(["move-scorer"], out="b", **OPTIONS)) == whole
    with pytest.raises(InputError, match="another sweep"):
        snakelab.sweep(["move-scorer"], out="a", **OPTIONS | {"seeds": 4})
    assert "keeps its budget" in cli("resume", "a", "--steps", 50_000).err


def test_a_sweep_has_one_writer():
    def intrude(trial, verdict, left):
        with pytest.raises(InputError, match="Another process"):
            snakelab.resume_sweep("sweep")

    assert snakelab.sweep(["move-scorer"], seeds=1, generations=1, out="sweep", watcher=intrude).results.finished == 1


def test_a_recipes_name_stays_text():
    Path("mine.toml").write_text('extends = "move-scorer"\nname = "=cmd|/../../[b]$x^$"')
    sweep = snakelab.sweep(["mine.toml"], seeds=1, generations=1, out="deep/er")
    assert [path.name for path in Path("deep").iterdir()] == ["er"]
    for name in ("table.csv", "runs.csv"):
        assert ",'=cmd|" in (sweep.path / name).read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("compact q-table", "different budgets"),
        ("compact q-table --generations 5", "q-table has no generations"),
        (
            "compact q-table --steps 9 --grid trainer.population=4,8",
            "q-table trainer.population=4: trainer: Unknown key",
        ),
        ("compact --grid seed=1,2", "same seeds and budget"),
        ("compact --grid trainer.population", "KEY=A,B,C"),
        ("compact --grid trainer.population=", "needs a list of values"),
        ("compact --grid trainer.fitness=score,scroe", "Did you mean 'score'"),
        ("compact --set start_from=rays-tuned", "needs the sense"),
        ("compact compact", "Two rows"),
        ("compact --baseline compac", "Did you mean 'compact'"),
        ("compact --agent ppo-3^6", "can't play on 10x10"),
        ("compact --seeds 5000 --grid trainer.games=1,2,3", "past the limit"),
    ],
)
def test_mistakes_are_refused_before_anything_is_trained(cli, arguments, cause):
    result = cli("sweep", *arguments.split())
    assert (result.status, cause in result.err) == (2, True), result.err
    assert not Path("runs").exists()


def test_a_grid_as_people_type_it():
    assert parse_grid(["a = 1, 2.5 ,x,", "b=[8],[16, 16]", "a=true"]) == {
        "a": [1, 2.5, "x", True],
        "b": [[8], [16, 16]],
    }


def test_two_maps_are_ranked_apart():
    grid = {"board.obstacles": np.array([[0, 1], [14, 20]])}
    sweep = snakelab.sweep(["move-scorer"], seeds=1, generations=1, boards=["6x6"], grid=grid)
    assert [(ranking.world[-5:], len(ranking.standings)) for ranking in sweep.results.rankings] == [
        ("map 1", 1),
        ("map 2", 1),
    ]


def test_a_run_that_diverges_is_marked_and_the_sweep_goes_on(cli, monkeypatch):
    def diverge(trainer, *arguments):
        raise DivergenceError("Training has diverged.")

    monkeypatch.setattr(QTrainer, "advance", diverge)
    result = cli("sweep", "q-table", "move-scorer", "--seeds", 2, "--steps", 2000, "--games", 5)
    (ranking,) = snakelab.open_sweep(next(Path("runs").iterdir())).results.rankings
    assert (result.status, result.out.count("diverged")) == (0, 1)
    assert {row.label: row.diverged for row in ranking.standings} == {"q-table": 2, "move-scorer": 0}


def test_compiling_is_not_charged_to_a_budget_in_time(monkeypatch):
    clock, real = [0], time.monotonic
    monkeypatch.setattr(time, "monotonic", lambda: real() + clock[0])
    monkeypatch.setattr(QTrainer, "warm_up", lambda trainer: clock.__setitem__(0, 1000))
    assert (snakelab.train("q-table", episodes=50).seconds < 500, clock) == (True, [1000])
