"""What the page says of a run is so, and nothing that was chosen for one is lost."""

import re
import sys
from importlib.util import find_spec

import pytest
from labs import Lab, until
from PIL import Image
from playwright.sync_api import expect
from screens import button, figure, flat_out, number, start_run, state

import snakelab


def latest(lab):
    return snakelab.open_run(lab.runs / lab.get("runs")[0]["name"])


@pytest.mark.parametrize("budget", [{"budget.target_score": 1}, {"budget.seconds": 0.001}])
def test_train_one_more_trains_one_more(lab, new_page, budget):
    name = lab.train("move-scorer", **budget)
    page = new_page(f"{lab.url}?page=train&run={name}")
    expect(figure(page, "Best practice game")).to_be_visible()
    button(page, "Train 1 more").click()
    expect(button(page, "Train 2 more")).to_be_visible()
    assert len(snakelab.open_run(lab.runs / name).metrics) == 2


def test_paused_and_slowed_time_is_not_counted(lab, new_page):
    page = new_page(f"{lab.url}?page=train")
    start_run(page, "q-table", **{"budget.seconds": 2, "budget.episodes": "", "board.shape": "4x4"})
    until(lambda: number(page, "Episodes") > 0)
    button(page, "Pause").click()
    expect(state(page)).to_have_text("paused")
    page.wait_for_timeout(2500)
    button(page, "Go on").click()
    episodes = number(page, "Episodes")
    until(lambda: number(page, "Episodes") > episodes)
    assert latest(lab).metrics[-1]["seconds"] < 1
    flat_out(page)
    expect(state(page)).to_have_text("finished")
    assert number(page, "Episodes") > 50


def test_a_sweeps_run_cant_be_trained_alone(lab, new_page):
    snakelab.sweep(["move-scorer"], out=lab.runs / "fixed", seeds=1, generations=1, games=5, boards=["6x6"])
    page = new_page(f"{lab.url}?page=train&run=fixed/1-move-scorer-seed0")
    expect(page.get_by_text("whose runs can't be changed alone")).to_be_visible()
    expect(page.get_by_role("button", name=re.compile("Train|Resume"))).to_have_count(0)


def test_a_test_says_what_it_was_of_and_goes_when_training_goes_on(lab, new_page):
    snakelab.train("move-scorer", generations=2, out=lab.runs / "tested")
    page = new_page(f"{lab.url}?page=train&run=tested")
    button(page, "Test").click()
    expect(page.get_by_role("alert")).to_contain_text("the champion after 2 generations scored")
    button(page, "Train 2 more").click()
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(button(page, "Train 4 more")).to_be_visible()

    button(page, "Film").click()
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="as GIF").click()
    with Image.open(download.value.path()) as gif:
        assert (download.value.suggested_filename, gif.n_frames > 10) == ("tested.gif", True)


def test_the_form_takes_numbers_as_typed_and_keeps_them(lab, new_page):
    page = new_page(f"{lab.url}?page=train", allowed="status of 400")
    page.get_by_role("radio", name="move-scorer", exact=True).click()
    population = page.get_by_label("Population")
    population.fill("many")
    expect(population).to_have_accessible_description(re.compile(r"Give a whole number from \d"))
    page.get_by_role("radio", name="rays", exact=True).click()
    expect(population).to_have_value("1000")
    page.get_by_role("radio", name="move-scorer", exact=True).click()
    expect(population).to_have_value("many")
    button(page, "Train").click()
    expect(population).to_be_focused()

    population.fill("1,000")
    expect(page.get_by_text("Give a whole number")).to_have_count(0)
    page.get_by_label("Board", exact=True).fill("10^7")
    expect(page.get_by_label("Board", exact=True)).to_have_accessible_description(re.compile("past the lab's limit"))
    start_run(page, "move-scorer", **{"board.shape": "6x6"})
    button(page, "Stop").click()
    expect(state(page)).to_have_text("stopped")
    assert latest(lab).recipe.trainer.population == 1000


@pytest.mark.skipif(not find_spec("jax"), reason="it needs JAX")
@pytest.mark.parametrize("wait", [0, 1500])
def test_a_run_that_is_stopped_while_it_starts_is_stopped(lab, new_page, wait):
    page = new_page(f"{lab.url}?page=train")
    start_run(page, "ppo")
    page.wait_for_timeout(wait)
    button(page, "Stop").click()
    expect(state(page)).to_have_text("stopped")
    expect(button(page, "Resume")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_run_keeps_its_pace_when_the_lab_restarts(tmp_path, new_page):
    with Lab(tmp_path / "runs") as lab:
        name = lab.train("q-table", speed=20)
        until(lambda: lab.get("run", name=name)["state"] == "training")
    with Lab(tmp_path / "runs") as lab:
        page = new_page(f"{lab.url}?page=train&run={name}")
        expect(page.get_by_text("20 a second")).to_be_visible()
        button(page, "Resume").click()
        expect(state(page)).to_have_text("training")
        assert lab.get("run", name=name)["speed"] == 20
        page.close()


@pytest.mark.skipif(not find_spec("stable_baselines3"), reason="it needs Stable-Baselines3")
def test_stable_baselines3_trains_from_the_lab(lab, new_page):
    page = new_page(f"{lab.url}?page=train")
    start_run(page, "sb3-ppo", **{"board.shape": "4x4", "budget.steps": "2,048"})
    expect(state(page)).to_have_text("finished")
    expect(page.get_by_role("img", name="The 4x4 board")).to_be_visible()
    run = latest(lab)
    assert (run.recipe.kind, run.steps, (run.path / "best.zip").exists()) == ("sb3", number(page, "Steps"), True)


def test_recipes_are_not_offered_without_their_library(tmp_path, new_page, monkeypatch):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/sitecustomize.py").write_text("import sys; sys.modules['stable_baselines3'] = None", "utf-8")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=";" if sys.platform == "win32" else ":")
    with Lab(tmp_path / "runs") as lab:
        page = new_page(f"{lab.url}?page=train")
        recipe = page.get_by_role("radio", name="sb3-ppo")
        expect(recipe).to_be_disabled()
        expect(recipe).to_contain_text('pip install ".[sb3]"')
        assert "needs Stable-Baselines3" in lab.http.post("/api/runs", json={"recipe": "sb3-dqn"}).json()["error"]
        page.close()
