import io
import re

import numpy as np
import pytest
from labs import Lab, until
from PIL import Image
from playwright.sync_api import expect
from screens import button, choose, figure, flat_out, head, number, press_and_wait

import snakelab
from snakelab import Game

CENTRED = "?agent=you&board=9x9&rules=move-scorer&seed=0"


def test_the_first_screen_shows_an_agent_playing(lab, new_page):
    page = new_page(lab.url)
    until(lambda: number(page, "Score") >= 1)
    page.keyboard.press("p")
    expect(button(page, "Go on")).to_be_visible()
    press_and_wait(page, ".")
    seed = re.search(r"seed=(\d+)", page.url)[1]
    snakelab.load("ppo-10x10").advance(game := Game(seed=int(seed)), number(page, "Moves"))
    picture = Image.open(io.BytesIO(page.locator(".board").screenshot())).convert("RGB")
    unit, (row, column) = min(picture.size) / 10, game.food
    assert picture.getpixel((picture.width / 2 + (column - 4.5) * unit, picture.height / 2 + (row - 4.5) * unit)) == (
        245,
        138,
        31,
    )

    page.keyboard.press("n")
    expect(page).not_to_have_url(re.compile(f"seed={seed}$"))


def test_a_first_visit_says_that_it_is_compiling(tmp_path, new_page, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    with Lab(tmp_path / "runs") as lab:
        page = new_page(lab.url)
        expect(page.get_by_role("status")).to_contain_text("Compiling")
        assert lab.get("runs") == []
        until(lambda: number(page, "Moves") > 0)
        page.close()


def test_a_key_goes_on_from_the_last_way_out(lab, new_page):
    page = new_page(lab.url + CENTRED)
    expect(page.get_by_text("Press an arrow key")).to_be_visible()
    page.keyboard.press("w")
    button(page, "Last way out").click()
    expect(figure(page, "Moves")).to_have_text("4")
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_text("Hit a wall")).to_be_visible()
    assert head(page) == 0


def test_a_bad_link_says_why_and_opens_the_usual_game(lab, new_page):
    page = new_page(f"{lab.url}?agent=run:gone")
    until(lambda: number(page, "Moves") > 0)
    expect(page.get_by_role("alert")).to_contain_text("no run called 'gone'")


def test_a_swipe_steers_on_a_phone(lab, new_page):
    page = new_page(lab.url + CENTRED, viewport={"width": 390, "height": 844}, has_touch=True)
    expect(page.get_by_text("Press an arrow key")).to_be_visible()
    touch = page.context.new_cdp_session(page)
    for kind, points in (
        ("touchStart", [{"x": 150, "y": 250}]),
        ("touchMove", [{"x": 230, "y": 255}]),
        ("touchEnd", []),
    ):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(page.get_by_text("Hit a wall")).to_be_visible()
    assert head(page) == 44
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_board_edges_and_best_score(lab, new_page):
    page = new_page(f"{lab.url}?agent=greedy", allowed="status of 400")
    page.get_by_label("Size").fill("4 x 5")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("board=4x5&wrap=false"))
    page.get_by_text("Wrap", exact=True).click()
    expect(page).to_have_url(re.compile("board=4x5&wrap=true"))
    flat_out(page)
    expect(button(page, "Play again")).to_be_visible()
    score = number(page, "Score")
    page.reload()
    assert number(page, "Best") == score > number(page, "Score")

    page.get_by_label("Size").fill("2000x1000")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("limit of 1,048,576 cells")


@pytest.mark.parametrize(
    ("agent", "label"), [("rays-tuned", "wall NE"), ("move-scorer", "nearer the food"), ("ppo-6x6", "blocked 1 ahead")]
)
def test_looking_inside_a_network(lab, new_page, agent, label):
    page = new_page(f"{lab.url}?agent={agent}&seed=1&look")
    expect(page.get_by_role("img", name=re.compile(f"Its inputs: .*{label}"))).to_be_visible()
    page.keyboard.press("p")
    expect(button(page, "Go on")).to_be_visible()
    loaded = snakelab.load(agent)
    loaded.advance(game := Game(world=loaded.world, seed=1), number(page, "Moves"))
    chosen = page.get_by_role("list", name="The score of each move").locator("[aria-current=true]")
    expect(chosen).to_contain_text(["down", "right", "up", "left"][loaded.act(game)])

    def board():
        return np.array(Image.open(io.BytesIO(page.locator(".board").screenshot())))

    with_overlay = board()
    page.get_by_role("switch", name="Look inside").press("Space")
    until(lambda: (board() != with_overlay).any(), 10)


def test_search_is_switched_on_and_its_lines_are_shown(lab, new_page):
    page = new_page(f"{lab.url}?agent=ppo-any&board=8x8&seed=1&look")
    page.get_by_role("switch", name="Search 12 moves ahead").press("Space")
    expect(page.get_by_text("assist: search")).to_be_visible()
    expect(page.get_by_text("the lines of play that it tried")).to_be_visible()
    page.reload()
    expect(page.get_by_role("switch", name="Search 12 moves ahead")).to_be_checked()


def test_a_race_can_be_scrubbed_saved_taken_over_and_reopened(lab, new_page):
    page = new_page(f"{lab.url}?page=race&agent=q-table&agent=greedy&board=6x6&seed=4")
    button(page, "Add a player").click()
    choose(page, "Player 3", "random")
    expect(page).to_have_url(re.compile("agent=random.*seed=4"))
    flat_out(page)
    games = page.get_by_role("region", name=re.compile(r"Game \d"))
    expect(games.get_by_role("button", name="Download")).to_have_count(3)
    reports = snakelab.compare(["q-table", "greedy", "random"], board="6x6", seed=4, games=1)
    assert [number(game, "Score") for game in games.all()] == [report.max_score for report in reports]

    for name in ("Download", "Save GIF"):
        with page.expect_download() as download:
            button(games.first, name).click()
        download.value.save_as(download.value.suggested_filename)
    assert snakelab.read_record("snake-6x6-4.jsonl").score == reports[0].max_score
    with Image.open("snake-6x6-4.gif") as gif:
        assert gif.n_frames == reports[0].steps + 1

    button(games.first, "Last way out").click()
    expect(button(page, "Take over here")).to_be_visible()
    assert 0 < number(page, "Moves") < reports[0].steps
    page.get_by_role("slider", name="Move").press("Home")
    expect(figure(page, "Moves")).to_have_text("0")
    page.keyboard.press("ArrowRight")
    expect(figure(page, "Moves")).to_have_text("1")
    button(page, "Take over here").click()
    expect(page.get_by_text("Press an arrow key")).to_be_visible()

    other = new_page(page.url)
    expect(other.get_by_text("Press an arrow key")).to_be_visible()
    assert (head(other), number(other, "Moves"), number(page, "Moves")) == (
        Game("6x6", rules="q-table", seed=4).body_cells[0],
        0,
        1,
    )


def test_the_solvers_plan_is_drawn_and_a_missing_promise_is_shown(lab, new_page):
    page = new_page(lab.url + "?agent=perfect&board=8x8&seed=1&look")
    expect(page.get_by_text("Violet marks its route")).to_be_visible()
    expect(page.get_by_role("note")).to_have_count(0)
    page.keyboard.press("p")
    press_and_wait(page, ".")
    snakelab.load("perfect").advance(game := Game("8x8", seed=1), number(page, "Moves"))
    route = snakelab.load("perfect").plan(game).route
    while len(route) < 3:
        press_and_wait(page, ".")
        game.step(snakelab.load("perfect").act(game))
        route = snakelab.load("perfect").plan(game).route

    def colour_of_the_route():
        picture = Image.open(io.BytesIO(page.locator(".board").screenshot())).convert("RGB")
        unit, (row, column) = min(picture.size) / 8, divmod(route[1], 8)
        return picture.getpixel((picture.width / 2 + (column - 3.5) * unit, picture.height / 2 + (row - 3.5) * unit))

    until(lambda: colour_of_the_route() == (124, 92, 240), 20)
    page = new_page(lab.url + "?agent=perfect&board=5x5&rules=strict")
    expect(page.get_by_role("note")).to_contain_text("can't promise a win")
