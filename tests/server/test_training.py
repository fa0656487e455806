import os
import signal

import psutil
import pytest
from labs import Lab, until
from run_folders import contents

import snakelab
from snakelab.scenes.insight import Insights
from snakelab.server.training.forms import form_for
from snakelab.server.training.processes import MAX_RUNS_AT_ONCE
from snakelab.training.recipe import built_in_recipes


def run_of(lab, name):
    return lab.get("run", name=name)


def finished(lab, name):
    return until(lambda: (run := run_of(lab, name))["state"] not in ("starting", "training") and run)


@pytest.mark.parametrize("name", built_in_recipes())
def test_every_recipe_has_a_form_whose_values_are_within_their_ranges(name):
    numbers = [each for each in form_for(name, {}).settings if isinstance(each.value, int | float) and not each.choices]
    assert len(numbers) > 10
    assert [each.key for each in numbers if not each.low <= each.value <= each.high] == []


@pytest.mark.parametrize(
    ("recipe", "budget", "move"),
    [
        ("move-scorer", {"budget__generations": 30}, lambda view: view["move"]),
        ("q-table", {"budget__episodes": 200}, lambda view: view["game"]["step"]),
    ],
)
def test_pace_steps_stop_and_resume_change_nothing_in_the_result(lab, recipe, budget, move):
    name = lab.train(recipe, speed=0, seed=3, **budget)
    for step in (1, 2):
        lab.order(name, "step")
        until(lambda step=step: (view := lab.get("run/live", name=name)) and move(view) == step)
    lab.order(name, "pace", speed=3000)
    until(lambda: run_of(lab, name)["rounds"] > 1)
    assert lab.order(name, "stop").json()["state"] == "stopped"
    lab.order(name, "resume", speed=None)
    assert finished(lab, name)["state"] == "finished"
    assert contents(lab.runs / name) == contents(snakelab.train(lab.runs / name / "recipe.toml"))


def test_a_table_of_another_sense_is_not_drawn_as_one_of_danger(lab):
    run = snakelab.train("q-table", episodes=50, out=lab.runs / "other", set={"sense": "tutorial"})
    view = lab.get("run/live", name="other")
    assert (view["table"], view["states"], view["states_visited"]) == (None, 2048, run.metrics[-1]["states_visited"])
    assert Insights(run.champion, run.recipe.board).brain.table is None


def test_the_wall_shows_the_games_that_were_really_played(lab):
    run = snakelab.train("move-scorer", generations=3, out=lab.runs / "wall", set={"trainer.population": 12})
    view = lab.get("run/live", name="wall")
    scores = [game["score"] for game in view["games"]]
    assert (view["generation"], sum(scores) / 12) == (3, pytest.approx(run.metrics[-1]["mean_score"]))
    assert scores == sorted(scores, reverse=True)
    family = view["family"]
    for gene, (child, *parents) in enumerate(zip(family["child"], family["first"], family["second"], strict=True)):
        assert gene in family["mutated"] or child in parents


def test_a_looping_agent_gets_a_sentence(lab):
    snakelab.train("rays", generations=1, wrap=True, out=lab.runs / "loops")
    snakelab.train("compact", generations=1, out=lab.runs / "crashes")
    assert "circles" in lab.get("run/curves", name="loops")["remark"]
    assert lab.get("run/curves", name="crashes")["remark"] is None


def test_a_run_in_a_terminal_is_seen_and_left_alone(lab):
    def look(row):
        seen.append((run_of(lab, "terminal"), lab.order("terminal", "resume").json()))

    seen = []
    snakelab.train("move-scorer", generations=1, out=lab.runs / "terminal", watcher=look)
    assert (seen[0][0]["state"], seen[0][0]["ours"], "already training" in seen[0][1]["error"]) == (
        "training",
        False,
        True,
    )
    lab.order("terminal", "resume", more=2)
    assert finished(lab, "terminal")["spent"] == 3


def test_a_failure_in_training_is_shown(lab):
    name = lab.train("move-scorer", rules__start_length=900)
    assert "no room" in finished(lab, name)["problem"]
    assert not (lab.runs / name).exists()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGKILL", signal.SIGTERM)])
def test_stopping_the_lab_saves_its_runs_and_leaves_no_process(tmp_path, how):
    lab = Lab(tmp_path / "runs")
    try:
        names = [lab.train("q-table", speed=speed, budget__episodes=10**9) for speed in (None, 2000, 0)]
        assert len(names) == MAX_RUNS_AT_ONCE
        assert "at most 3" in lab.http.post("/api/runs", json={"recipe": "q-table"}).json()["error"]
        rounds = until(lambda: min(run_of(lab, name)["rounds"] for name in names[:2]))
        children = psutil.Process(lab.process.pid).children(recursive=True)
    finally:
        lab.stop(how)

    def gone(child):
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert len(children) == 3
    until(
        lambda: all(map(gone, children)),
        0 if how == signal.SIGINT or (how, os.name) == (signal.SIGTERM, "posix") else 30,
    )
    for name in names[:2]:
        run = snakelab.open_run(lab.runs / name)
        assert run.ledger.rounds == len(run.metrics) >= rounds
