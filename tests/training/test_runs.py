import tomllib
from pathlib import Path
from statistics import median

import numpy as np
import pytest
from run_folders import contents, stop_at

import snakelab
from snakelab import InputError
from snakelab.arena.arena import Arena
from snakelab.game.streams import Purpose, series
from snakelab.runs.folder import RunFolder
from snakelab.training.budget import Budget, Timeline

SMALL = {"trainer.population": 40, "validation.games": 20}


@pytest.mark.parametrize("recipe", ["rays", "compact", "move-scorer", "rays-tuned"])
def test_one_seed_gives_one_run(recipe):
    options = {"generations": 12, "seed": 3, "set": SMALL}
    whole = contents(snakelab.train(recipe, workers=1, **options))
    assert contents(snakelab.train(recipe, workers=2, **options)) == whole
    assert contents(snakelab.train(recipe, **options | {"seed": 4})) != whole

    with pytest.raises(KeyboardInterrupt, match="snakelab resume stopped"):
        snakelab.train(recipe, workers=7, out="stopped", watcher=stop_at(5), **options)
    assert len(snakelab.open_run("stopped").metrics) == 5
    assert contents(snakelab.resume("stopped", workers=7)) == whole


def test_a_larger_budget_goes_on_exactly():
    snakelab.train("compact", generations=4, out="run", set=SMALL)
    longer, whole = (
        contents(snakelab.resume("run", generations=9)),
        contents(snakelab.train("compact", generations=9, set=SMALL)),
    )
    for agents, _, _ in (longer, whole):
        del agents["best.safetensors"]  # Only one holds a recipe. Their genes are compared in the checkpoints.
    assert longer == whole
    assert snakelab.open_run("run").recipe.budget.generations == 9
    with pytest.raises(InputError, match="already used 9 generations"):
        snakelab.resume("run", generations=5)


@pytest.mark.parametrize(
    ("owner", "method"), [(Arena, "play"), (RunFolder, "add_champion"), (RunFolder, "append_metrics")]
)
@pytest.mark.parametrize("call", [1, 6, 7])
def test_ctrl_c_in_the_middle_of_a_round(monkeypatch, owner, method, call):
    whole, real, calls = contents(snakelab.train("compact", generations=8, set=SMALL)), getattr(owner, method), []

    def interrupted(*args, **options):
        calls.append(real(*args, **options))
        if len(calls) == call:
            raise KeyboardInterrupt
        return calls[-1]

    monkeypatch.setattr(owner, method, interrupted)
    with pytest.raises(KeyboardInterrupt):
        snakelab.train("compact", generations=8, out="run", set=SMALL)
    assert contents(snakelab.resume("run")) == whole


def test_after_a_crash_the_run_goes_on_from_its_checkpoint():
    whole = contents(snakelab.train("compact", generations=9, set=SMALL))
    with pytest.raises(KeyboardInterrupt):
        snakelab.train("compact", generations=9, out="run", set=SMALL, watcher=stop_at(3))
    older = Path("run/checkpoint.safetensors").read_bytes()
    snakelab.resume("run")
    Path("run/checkpoint.safetensors").write_bytes(older)
    with Path("run/metrics.jsonl").open("a") as file:
        file.write('{"generations": 1')
    assert contents(snakelab.resume("run")) == whole


def test_the_champion_is_the_best_on_validation_games(small_runs):
    run = small_runs["move-scorer"]
    kept = [snakelab.load(file) for file in run.folder.champions().values()]
    with Arena(run.champion, run.recipe.world) as arena:
        genomes = np.array([agent.decider.genes for agent in [run.champion, *kept]])
        champion, *means = arena.play(series(1, Purpose.VALIDATION), 200, genomes=genomes, shared=True).scores.mean(
            axis=1
        )
    assert means == [row["validation_score"] for row in run.metrics]
    assert champion == max(means) > min(means)


def test_the_saved_recipe_is_complete_and_makes_the_run_again(small_runs):
    run = small_runs["compact"]
    assert tomllib.loads(run.folder.recipe.read_text())["rules"]["allowance"] == 200
    assert contents(snakelab.train(run.folder.recipe)) == contents(run)


def test_a_recipe_can_extend_another():
    Path("mine.toml").write_bytes(
        b'\xef\xbb\xbfextends = "compact"\r\nbudget.generations = 2\r\nnetwork.hidden = [5, 6]\r\n'
    )
    run = snakelab.train("mine.toml", board="6x9")
    assert (run.path.name[:5], str(run.champion.decider.layout), len(run.metrics)) == ("mine-", "28-5-6-4", 2)


def test_champions_are_thinned_only_past_the_stated_count():
    run = snakelab.train("move-scorer", generations=8, set={"keep": 8})
    assert list(run.folder.champions()) == list(range(1, 9))
    assert list(snakelab.resume(run, generations=21).folder.champions()) == [4, 8, 12, 16, 20]


def test_budgets():
    steps = [row["steps"] for row in snakelab.train("compact", steps=20_000).metrics]
    assert steps[-2] < 20_000 <= steps[-1]
    assert len(snakelab.train("move-scorer", episodes=100).metrics) == 5
    seconds = [0] + [row["seconds"] for row in snakelab.train("move-scorer", time="0.2s").metrics]
    assert seconds[-2] < 0.2 <= seconds[-1]

    run = snakelab.train("compact", target_score=0.5)
    assert run.metrics[-2]["champion_score"] < 0.5 <= run.metrics[-1]["champion_score"]
    further = len(run.metrics) + 2
    assert len(snakelab.resume(run, generations=further).metrics) == further


def test_schedules_run_from_where_they_are_to_a_new_end():
    longer = Timeline(budget=Budget(steps=100)).extended(Budget(steps=250), {"steps": 50})
    assert [longer.at({"steps": steps}) for steps in (50, 150, 250)] == [0.5, 0.75, 1]


def test_mutation_shrinks_over_the_budget():
    changes = {
        "trainer.crossover": "none",
        "trainer.parents": 0,
        "trainer.mutation_decay": 0.01,
        "trainer.mutation_genes": 1,
    }
    run = snakelab.train("compact", generations=2, set=changes)
    elite, children = np.split(run.folder.read_checkpoint().tensors["population"], [50])
    steps = abs(children[:, None] - elite[:2]).max(axis=2).min(axis=1)
    assert steps.max() == pytest.approx(0.5 * 0.01**0.5, rel=0.02)


def test_a_stuck_population_starts_over_and_says_so(cli):
    result = cli("train", "compact", "--generations", 7, "--set", "trainer.restart_after=3", "--out", "run")
    assert result.err.count("starts over") == 2
    assert [row["generations"] for row in snakelab.open_run("run").metrics if "notice" in row] == [3, 6]
    lively = {"trainer.restart_after": 3, "trainer.restart_below": 0.01}
    assert not any("notice" in row for row in snakelab.train("move-scorer", generations=7, set=lively).metrics)


def test_a_run_is_never_overwritten():
    first, second = (snakelab.train("move-scorer", generations=1) for _ in range(2))
    assert first.path != second.path
    before = contents(first)
    with pytest.raises(InputError, match="already holds a run"):
        snakelab.train("compact", out=first.path)
    assert contents(first) == before


def test_a_second_writer_is_refused():
    def intrude(row):
        with pytest.raises(InputError, match="Another process"):
            snakelab.resume("run")
        tried.append(row)

    tried = []
    snakelab.train("move-scorer", generations=1, out="run", watcher=intrude)
    assert tried


def test_starting_from_a_run_keeps_its_population(small_runs):
    run = snakelab.train("move-scorer", start_from=small_runs["move-scorer"], generations=1, seed=2)
    assert run.metrics[0]["mean_score"] > 3 * small_runs["move-scorer"].metrics[0]["mean_score"]
    with pytest.raises(InputError, match="needs the sense 'rays'"):
        snakelab.train("rays", start_from=run)


def test_a_users_fitness_steers_the_population():
    @snakelab.fitness
    def survivor(scores, steps, endings):
        return endings == "starved"

    run = snakelab.train(
        "rays", generations=20, board="8x8", set={"trainer.fitness": "survivor", "trainer.population": 100}
    )
    assert (
        run.metrics[-1]["endings"]["starved"]
        == run.metrics[-1]["mean_fitness"] * 800
        > 2 * run.metrics[0]["endings"]["starved"]
    )


@pytest.mark.parametrize(
    ("function", "cause"),
    [(lambda s, t, e: s.sum(), "shape"), (lambda s, t, e: s * np.nan, "NaN"), (lambda s: s, "TypeError")],
)
def test_a_faulty_fitness_is_named(function, cause):
    snakelab.fitness(function, name="faulty")
    with pytest.raises(InputError, match=f"'faulty'.*{cause}"):
        snakelab.train("move-scorer", set={"trainer.fitness": "faulty"})


def test_move_scorer_learns():
    assert median(snakelab.evaluate(snakelab.train("move-scorer", seed=seed)).mean_score for seed in range(5)) >= 24


def test_rays_and_compact_learn():
    assert snakelab.evaluate(snakelab.train("rays", target_score=6)).mean_score > 5
    assert snakelab.evaluate(snakelab.train("compact", target_score=12)).mean_score > 10


def test_a_damaged_checkpoint_is_refused():
    run = snakelab.train("move-scorer", generations=2)
    data = bytearray(run.folder.checkpoint.read_bytes())
    data[-5] ^= 1
    run.folder.checkpoint.write_bytes(data)
    with pytest.raises(InputError, match="damaged"):
        snakelab.resume(run, generations=3)
    assert run.folder.checkpoint.read_bytes() == data


@pytest.mark.parametrize("damage", [lambda data: data + b"\xff junk\n", lambda data: data[:-20]])
def test_metrics_that_a_crash_damaged_dont_stop_a_resume(cli, damage):
    run = snakelab.train("move-scorer", generations=2)
    run.folder.metrics.write_bytes(damage(run.folder.metrics.read_bytes()))
    assert cli("resume", run.path, "--generations", 3).status == 0
    assert run.metrics[-1]["generations"] == 3


def test_an_edited_board_is_refused():
    run = snakelab.train("move-scorer", generations=1)
    run.folder.recipe.write_text(run.folder.recipe.read_text().replace("wrap = false", "wrap = true"))
    with pytest.raises(InputError, match="have changed"):
        snakelab.resume(run, generations=2)


def test_validation_can_have_a_step_limit_of_its_own():
    run = snakelab.train("compact", generations=1, start_from="compact", set=SMALL | {"validation.max_steps": 10})
    assert run.metrics[0]["validation_score"] < 3 < run.metrics[0]["max_score"]
    assert run.champion.world.rules.max_steps == 0
