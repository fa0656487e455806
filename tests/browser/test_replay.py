"""A game as one file, opened with no server."""

import runpy
from dataclasses import replace
from pathlib import Path

import pytest
from labs import until
from playwright.sync_api import expect
from screens import button, figure, flat_out, number

import snakelab
from snakelab import Game

pytestmark = pytest.mark.usefixtures("built_page")
HOSTILE = '</script></title><img src=x onerror="window.hacked=1">{{reel}}'


@pytest.fixture
def open_file(new_page):
    """Paused at the first position, as it is for those who ask for less motion."""

    def opened(name, **options):
        return new_page(Path(name).resolve().as_uri(), **{"reduced_motion": "reduce", **options})

    return opened


def position(page, seat=0):
    data = page.locator(".board").nth(seat).evaluate("board => ({...board.dataset})")
    return int(data["head"]), int(data["food"]) if "food" in data else None, int(data["length"])


def test_every_control_shows_the_position_that_the_engine_had(cli, open_file):
    assert cli("watch", "greedy", "--board", "5x5", "--seed", 1, "--html", "game.html").status == 0
    played = snakelab.load("greedy").play(Game("5x5", seed=1))
    positions = [((game.head_cell, game.food_cell, game.length), game.score) for game in played]
    page = open_file("game.html")
    timeline, last = page.get_by_role("slider", name="Move"), len(positions) - 1

    def expect_step(step):
        expect(figure(page, "Moves")).to_have_text(f"{step:,}")
        assert (position(page), number(page, "Score")) == positions[step]

    expect_step(0)
    for step in range(1, 9):
        page.keyboard.press(".")
        expect_step(step)
    button(page, "One move back").click()
    expect_step(7)
    button(page, "Go on").click()
    until(lambda: number(page, "Moves") > 7)
    flat_out(page)
    expect_step(last)
    expect(page.get_by_role("status")).to_be_visible()
    timeline.press("ArrowLeft")
    expect_step(last - 1)
    timeline.press("Home")
    expect_step(0)


def test_it_shows_what_was_sensed_in_3_d_and_a_name_as_text(open_file):
    agent = replace(snakelab.load("ppo-5x5x5"), name=HOSTILE)
    snakelab.watch(agent, seed=0, max_steps=50).save("game.html")
    page = open_file("game.html")
    expect(page.get_by_role("img", name="The 5x5x5 board in 3-D")).to_be_visible()
    expect(page.locator(".pin[data-kind=sensed]").first).to_be_attached()
    thought = agent.think(Game(world=agent.world, seed=0))
    chosen = page.get_by_role("listitem").nth(thought.action)
    expect(chosen).to_have_attribute("aria-current", "true")
    assert float(chosen.inner_text().split(":")[1]) == pytest.approx(thought.scores[thought.action], rel=0.05, abs=0.01)
    expect(page.get_by_text(HOSTILE, exact=True)).to_be_visible()
    assert page.title().startswith(HOSTILE)
    assert page.evaluate("[window.hacked, performance.getEntriesByType('resource')]") == [None, []]


def test_a_notebooks_cell_plays_by_itself_and_keeps_a_name_as_text(open_file):
    cell = snakelab.watch(replace(snakelab.load("greedy"), name=HOSTILE), seed=0)._repr_html_()
    Path("notebook.html").write_text(f'<meta charset="utf-8">{cell}', "utf-8")
    page = open_file("notebook.html", reduced_motion="no-preference")
    frame = page.frame_locator("iframe")
    until(lambda: number(frame, "Moves") > 0)
    expect(frame.get_by_text(HOSTILE, exact=True)).to_be_visible()
    assert page.locator("img").count() == 0


def test_the_lab_saves_a_race_as_a_page(lab, new_page, open_file):
    page = new_page(f"{lab.url}?page=race&agent=greedy&agent=random&board=5x5&seed=2")
    flat_out(page)
    expect(page.get_by_role("button", name="Save GIF")).to_have_count(2)
    with page.expect_download() as download:
        button(page, "Save as a page").click()
    download.value.save_as("race.html")
    saved = open_file("race.html")
    saved.get_by_role("slider", name="Move").press("End")
    expect(saved.get_by_role("status")).to_contain_text(["greedy wins by", "", ""])
    for seat, name in enumerate(["greedy", "random"]):
        snakelab.load(name).advance(game := Game("5x5", seed=2), 10**6)
        assert position(saved, seat) == (game.head_cell, game.food_cell, game.length)


def test_a_recorded_game_becomes_a_page(open_file):
    report = snakelab.evaluate("greedy", board="4x4", games=1, record="games.jsonl")
    snakelab.watch("games.jsonl").save("recorded.html")
    page = open_file("recorded.html")
    page.get_by_role("slider", name="Move").press("End")
    expect(figure(page, "Score")).to_have_text(str(report.max_score))


def test_the_gallery_leads_to_its_games(root, open_file):
    gallery = runpy.run_path(str(root / "docs/make_gallery.py"))
    gallery["write_gallery"](Path("gallery"), {"small": ("A small one", "greedy", {"board": "4x4"})})
    page = open_file("gallery/index.html")
    page.get_by_role("link", name="A small one").click()
    expect(page.get_by_role("img", name="The 4x4 board")).to_be_visible()
