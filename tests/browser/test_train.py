import re
from pathlib import Path

from labs import Lab, until
from playwright.sync_api import expect
from screens import button, figure, flat_out, number, start_run, state

import snakelab


def test_q_learning_from_the_first_move_to_a_test(lab, new_page):
    page = new_page(f"{lab.url}?page=train")
    page.get_by_label("Discount").fill("7")
    expect(page.get_by_label("Discount")).to_have_accessible_description(re.compile("Give a number from 0 to 1"))
    page.get_by_label("Discount").fill("0.8")
    start_run(page, "q-table", **{"budget.episodes": 1500, "board.shape": "8x8"})
    table = page.get_by_role("grid")
    expect(table.locator("td")).to_have_count(128)
    assert table.locator("[data-verdict=unvisited]").count() > 100

    button(page, "Pause").click()
    expect(button(page, "Go on")).to_be_visible()
    page.wait_for_timeout(500)
    before = number(page, "Episode"), number(page, "Move")
    button(page, "One move").click()
    until(lambda: (number(page, "Episode"), number(page, "Move")) in ((before[0], before[1] + 1), (before[0] + 1, 1)))

    page.reload()
    button(page, "Stop").click()
    expect(state(page)).to_have_text("stopped")
    flat_out(page)
    button(page, "Resume").click()
    expect(state(page)).to_have_text("finished")
    expect(figure(page, "Episode")).to_have_text("1,500")
    assert table.locator("[data-verdict=sensible]").count() > table.locator("[data-verdict=poor]").count() > 0
    table.locator("td").nth(16 + 4).hover()
    expect(page.locator("[data-pointed]")).to_contain_text("The food is to the north-east, and blocked: up.")
    table.press("ArrowDown")
    expect(page.locator("[data-pointed]")).to_contain_text("The food is to the east")

    (run,) = map(snakelab.open_run, lab.runs.glob("q-table-*"))
    assert run.recipe.trainer.discount == 0.8
    button(page, "Test").click()
    expect(page.get_by_role("alert")).to_contain_text(f"scored {snakelab.evaluate(run).mean_score:.1f} on average")

    page.get_by_role("link", name="Train", exact=True).click()
    page.get_by_role("link", name="Go on with it").click()
    expect(button(page, "Train 1,500 more")).to_be_visible()


def test_evolution_shows_its_population_family_and_history(lab, new_page):
    page = new_page(f"{lab.url}?page=train")
    start_run(page, "move-scorer", **{"budget.generations": 25})
    expect(page.locator(".wall canvas")).to_have_count(12)
    expect(page.get_by_text(re.compile(r"Generation 1, move ([3-9]|\d\d+)\."))).to_be_visible()
    flat_out(page)
    expect(state(page)).to_have_text("finished")
    expect(page.get_by_role("img", name="The genes of two parents and their child")).to_be_visible()
    expect(page.get_by_role("img", name="Learning curves").locator("canvas")).to_be_visible()
    expect(page.get_by_role("img", name="Endings over time")).to_contain_text("hit itself")

    expect(page.locator("[data-player]")).to_have_attribute("data-player", re.compile("^run:"))
    page.get_by_role("slider", name="Which generation").press("Home")
    expect(page.locator("[data-player]")).to_have_attribute("data-player", re.compile("^kept:1:"))


def test_a_dropped_connection_finds_the_run_again(tmp_path, new_page):
    run = snakelab.train("rays", generations=1, wrap=True, out=tmp_path / "runs/old")
    with Lab(tmp_path / "runs") as lab:
        page = new_page(f"{lab.url}?page=train&run=old", allowed="ERR_CONNECTION|ERR_EMPTY|WebSocket")
        expect(page.get_by_text("mostly going round in circles")).to_be_visible()
    expect(page.get_by_role("alert")).to_contain_text("Trying again")
    snakelab.resume(run, generations=2)
    with Lab(tmp_path / "runs", port=lab.port):
        expect(figure(page, "Generations")).to_have_text("2")
        expect(page.get_by_role("alert")).to_have_count(0)


def test_runs_are_overlaid_and_their_names_stay_text(lab, new_page):
    hostile = "<img src=x onerror=alert(1)>"
    for name in (hostile, "plain"):
        snakelab.train("move-scorer", generations=3, out=lab.runs / name)
    page = new_page(f"{lab.url}?page=runs")
    chart = page.get_by_role("img", name="The runs' curves")
    expect(chart).to_contain_text(hostile)
    page.get_by_label("Show plain").press("Space")
    expect(chart).not_to_contain_text("plain")

    with page.expect_download() as download:
        page.get_by_role("group", name=hostile).get_by_label("Download").click()
    assert (snakelab.load(download.value.path()).decider.genes == snakelab.load(lab.runs / hostile).decider.genes).all()
    page.get_by_role("link", name=hostile).click()
    page.get_by_role("link", name="Look inside").click()
    expect(page.get_by_role("region", name="Game 1")).to_contain_text(hostile)
    assert page.locator("img").count() == 1


def test_agents_are_loaded_by_pasting_choosing_and_dropping(lab, new_page, small_runs):
    page = new_page(f"{lab.url}?page=runs", allowed="status of 400")
    page.get_by_label("A pasted network").fill("1, 2, 3")
    button(page, "Load").click()
    expect(page.get_by_role("alert")).to_contain_text("has 3 numbers")
    page.get_by_label("A pasted network").fill(
        snakelab.export(small_runs["move-scorer"], "best.txt").read_text().splitlines()[-1]
    )
    button(page, "Load").click()
    expect(page.get_by_role("group", name="pasted network")).to_contain_text("20x20")

    page.locator("input[type=file]").set_input_files(snakelab.export(small_runs["compact"], "a.npz"))
    expect(page.get_by_role("group", name="a.npz")).to_contain_text("10x10")

    script = "text => { const data = new DataTransfer(); data.items.add(new File([text], 'b.json')); return data }"
    data = page.evaluate_handle(script, Path(snakelab.export(small_runs["rays"], "b.json")).read_text())
    page.dispatch_event("main", "drop", {"dataTransfer": data})
    expect(page.get_by_role("alert")).to_contain_text("Loaded b.json")
    page.get_by_role("link", name="Watch it play").click()
    expect(page.get_by_role("img", name="The 30x30 board")).to_be_visible()


def test_a_sweep_from_a_terminal_is_shown_with_its_runs(lab, new_page):
    options = {"seeds": 2, "generations": 3, "games": 10, "agents": ["greedy"], "boards": ["6x6"]}
    best, other = snakelab.sweep(["move-scorer"], out=lab.runs / "trial", **options).results.rankings[0].standings
    page = new_page(lab.url + "?page=runs")
    page.get_by_role("link", name="trial", exact=True).click()
    expect(page.get_by_role("row").nth(1)).to_contain_text(f"{best.mean_score:.2f}")
    expect(page.get_by_role("row").nth(2)).to_contain_text(f"± {other.interval[1] - other.mean_score:.2f}")
    expect(page.get_by_role("img", name="Learning curves on 6x6")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    assert download.value.path().read_bytes() == (lab.runs / "trial/table.csv").read_bytes()
    page.get_by_title("1-move-scorer-seed1").click()
    expect(page.get_by_text("trial/1-move-scorer-seed1").first).to_be_visible()
    for name in ("trial/../trial/1-move-scorer-seed1", "/1-move-scorer-seed1", "trial/..", "../trial"):
        assert lab.get("run", name=name)["state"] == "missing"
