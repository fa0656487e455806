"""Above two dimensions, the keys' markers hide nothing and can be used, on a desk and on a phone."""

import itertools
import random

import pytest
from playwright.sync_api import expect
from screens import DESK, EXPLAINED, PHONE, UNDRAWN, drawn, figure, head, number, press_and_wait

from snakelab import Game

# Presses each key, and measures every pin once the move is drawn.
WALK = """async (keys) => {
  const frame = () => new Promise(requestAnimationFrame);
  const press = (code) => document.body.dispatchEvent(new KeyboardEvent("keydown", { code, key: "", bubbles: true }));
  const board = document.querySelector(".board"), seen = [];
  for (const [group, key, cell] of keys) {
    press(`Digit${group}`);
    await frame();
    press(`Key${key}`);
    const ringed = () => board.querySelector("[data-kind=head]")?.dataset.cell ?? cell;
    const settled = () => board.dataset.head == cell && ringed() == cell;
    while (!settled()) await frame();
    await frame();
    const measure = (pin) => ({ ...pin.dataset, box: pin.getBoundingClientRect().toJSON() });
    const pins = [...board.querySelectorAll(".pin")].map(measure);
    seen.push({ pins, view: board.getBoundingClientRect().toJSON() });
  }
  return seen;
}"""


def walk(game, count):
    """The group, key and cell of some safe moves at random."""
    chance, dimensions = random.Random(0), game.board.dimensions
    for _ in range(count):
        back = (game.heading + dimensions) % game.board.actions
        action = chance.choice([each for each in range(game.board.actions) if each != back and not game.is_fatal(each)])
        game.step(action)
        group, pair = divmod(dimensions - 1 - action % dimensions, 3)
        yield group + 1, ("DA", "SW", "EQ")[pair][action >= dimensions], game.head_cell


def overlap(a, b):
    return a["left"] < b["right"] and b["left"] < a["right"] and a["top"] < b["bottom"] and b["top"] < a["bottom"]


def require_nothing_hidden(pins, view):
    for a, b in itertools.combinations(pins, 2):
        rings = {a["kind"], b["kind"]} == {"head", "food"}  # They are hollow, and must be where their cells are.
        assert rings or not overlap(a["box"], b["box"]), (a, b)
    for box in (pin["box"] for pin in pins if pin["key"]):
        assert min(box[side] - view[side] for side in ("left", "top")) > -1
        assert max(box[side] - view[side] for side in ("right", "bottom")) < 1


@pytest.mark.parametrize(("board", "viewport", "count"), [("3^6", DESK, 200), ("2^9", DESK, 200), ("3^6", PHONE, 40)])
def test_no_marker_hides_another_or_the_head_or_the_food(lab, new_page, board, viewport, count):
    page = new_page(f"{lab.url}?agent=you&board={board}&seed=413351", script=EXPLAINED + UNDRAWN, viewport=viewport)
    page.locator(".pin[data-kind=head]").wait_for()
    walls_above = 0
    for position in page.evaluate(WALK, list(walk(Game(board, seed=413351), count))):
        pins = {pin["key"] or pin["kind"]: pin for pin in position["pins"]}
        assert pins.keys() >= {*"WASDQE", "head", "food"}
        require_nothing_hidden(**position)
        if not pins["W"]["cell"]:
            walls_above += 1
            assert pins["W"]["box"]["bottom"] < pins["head"]["box"]["bottom"]
    assert walls_above > 0


def test_flat_markers_leave_the_food_in_sight_and_go_the_way_of_their_keys(lab, new_page):
    page = new_page(f"{lab.url}?agent=you&board=3^5&seed=1", script=EXPLAINED)
    page.get_by_text("Flat", exact=True).click()
    game, beside_food = Game("3^5", seed=1), 0
    for move in walk(game, 60):
        (position,) = page.evaluate(WALK, [move])
        require_nothing_hidden(**position)
        keys = {pin["key"]: pin for pin in position["pins"]}
        assert keys["A"]["box"]["x"] < keys["D"]["box"]["x"]
        assert keys["W"]["box"]["y"] < keys["S"]["box"]["y"]
        if any(pin["cell"] == str(game.food_cell) for pin in keys.values()):
            beside_food += 1
            assert page.locator(".pins path").get_attribute("d")  # It stands aside, with a line to the food.
    assert beside_food > 0


def test_the_compass_marks_the_fatal_keys_of_every_group(lab, new_page):
    page = new_page(f"{lab.url}?agent=you&board=2^6&seed=1", script=EXPLAINED)
    game = Game("2^6", seed=1)
    for axis in range(6):
        for key, action in zip((0, 1), (axis + 6, axis), strict=True):
            fatal = str(game.is_fatal(action)).lower()
            expect(page.locator(f"[data-axis='{axis}'] .key").nth(key)).to_have_attribute("data-fatal", fatal)


@pytest.mark.parametrize("board", ["5x5x5", "3^6"])
def test_a_phone_steers_with_the_board_in_view(lab, new_page, board):
    query = f"agent=you&board={board}&wrap=true&seed=1"
    page = new_page(f"{lab.url}?{query}", script=EXPLAINED, viewport=PHONE, has_touch=True, is_mobile=True)
    marker = page.locator(".pin[data-key=D]")
    cell = int(marker.get_attribute("data-cell"))
    marker.tap()
    expect(figure(page, "Moves")).to_have_text("1")
    assert head(page) == cell
    page.locator(".key").last.tap()
    expect(figure(page, "Moves")).to_have_text("2")
    for part in (page.locator(".board"), page.get_by_role("group", name="The keys")):
        expect(part).to_be_in_viewport(ratio=1)
    assert page.evaluate("[scrollY, document.documentElement.scrollWidth]") == [0, 390]


def test_a_flat_race_fills_its_boards(lab, new_page):
    page = new_page(f"{lab.url}?page=race&agent=you&agent=greedy&board=5x5x5&wrap=true&seed=1")
    page.get_by_text("Flat", exact=True).click()
    press_and_wait(page, "d")
    drawn(page)
    painted_rows = """(canvas) => {
      const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return new Set([...data.keys()].filter((at) => at % 4 === 3 && data[at]).map((at) => (at / 4 / width) | 0)).size;
    }"""
    assert page.locator(".board canvas").last.evaluate(painted_rows) > 300
    assert number(page, "Moves") == 1
