import re

import numpy as np
import pytest
from labs import until
from playwright.sync_api import expect
from screens import EXPLAINED, UNDRAWN, button, drawn, figure, head, number, press_and_wait

import snakelab
from snakelab import Game

SPACE = "document.querySelector('.board canvas').space"
COUNT_GL = """
window.gl = { buffers: 0, uploads: [] };
const context = WebGL2RenderingContext.prototype;
const note = (name, noted) => {
  const real = context[name];
  context[name] = function (...given) { noted(given); return real.apply(this, given); };
};
note("createBuffer", () => gl.buffers++);
note("deleteBuffer", () => gl.buffers--);
note("bufferSubData", (given) => gl.uploads.push(given[4] ?? given[2].length));
note("bufferData", (given) => gl.uploads.push(given[1].length));
"""


def space_page(lab, new_page, query, script=""):
    page = new_page(f"{lab.url}?{query}", script=EXPLAINED + UNDRAWN + script, viewport={"width": 1100, "height": 700})
    page.locator(".pin[data-kind=head]").wait_for(state="attached")
    return page


def change_board(page, board):
    page.get_by_label("Size").fill(board)
    page.keyboard.press("Enter")
    expect(page.locator(".board canvas")).to_have_attribute("aria-label", re.compile(f"The {re.escape(board)} board"))


def test_no_two_cells_share_a_position(lab, new_page):
    page = space_page(lab, new_page, "agent=you&board=2x2x2")
    for board in ("4x3x2", "2x5x3x4", "3x2x4x2x3", "3^6", "2x3x2x2x4x2x3", "2^8", "2^9", "5x7"):
        change_board(page, board)
        if board == "5x7":
            page.get_by_label("View").get_by_text("3-D").click()
        size = Game(board).board.size
        until(lambda size=size: page.evaluate(f"{SPACE}?.positions.length") == 3 * size)
        positions = np.reshape(page.evaluate(f"[...{SPACE}.positions]"), (-1, 3))
        gaps = np.abs(positions[:, None] - positions).max(axis=2) + np.eye(size)
        assert gaps.min() > 0.999


@pytest.mark.parametrize(("board", "view"), [("3x4x3x5x3x3x4", "3-D"), ("4^4", "Flat")])
def test_each_key_moves_the_head_as_its_marker_shows(lab, new_page, board, view):
    page = space_page(lab, new_page, f"agent=you&board={board}&wrap=true&seed=1")
    page.get_by_label("View").get_by_text(view).click()
    pressed = set()
    for group in range(1, -(-Game(board).board.dimensions // 3) + 1):
        page.keyboard.press(str(group))
        expect(page.locator(f"[data-group='{group}'] [aria-pressed=true]")).to_be_visible()
        for key in "WAQSDE":
            drawn(page)
            marker = page.locator(f".pin[data-key={key}]")
            if marker.count():
                cell, place = int(marker.get_attribute("data-cell")), marker.get_attribute("data-target")
                press_and_wait(page, key.lower())
                drawn(page)
                assert head(page) == cell
                assert view == "Flat" or page.locator(".pin[data-kind=head]").get_attribute("data-target") == place
                pressed.add((group, key))
    assert len(pressed) == Game(board).board.actions


def test_a_fatal_marker_is_fatal(lab, new_page):
    page = space_page(lab, new_page, "agent=you&board=2^4&seed=1")
    marker = page.locator(".pin[data-fatal=true]").first
    expect(marker).to_contain_text("✕")
    page.keyboard.press(marker.get_attribute("data-key"))
    expect(page.get_by_text("Hit a wall")).to_be_visible()


@pytest.mark.parametrize("board", ["4^4", "3^7"])
def test_a_player_who_follows_the_compass_eats(lab, new_page, board):
    page = space_page(lab, new_page, f"agent=you&board={board}&seed=2")
    game = Game(board, seed=2)
    for _ in range(2 * sum(game.board.shape)):
        if game.score == 2:
            break
        distance, score = sum(map(abs, game.food_offsets)), game.score
        axis = page.locator("[data-axis]:not(:has([data-offset='0']))").first
        page.keyboard.press(axis.evaluate("axis => axis.closest('[data-group]').dataset.group"))
        drawn(page)
        press_and_wait(
            page, axis.get_attribute("data-keys")[int(axis.locator("[data-offset]").get_attribute("data-offset")) > 0]
        )
        game.step(np.subtract(game.board.coordinates(head(page)), game.head))
        assert game.score > score or sum(map(abs, game.food_offsets)) == distance - 1
    assert number(page, "Score") == game.score == 2


def test_ctrl_scroll_changes_the_group_within_its_range_and_zooms_nothing(lab, new_page):
    page = space_page(lab, new_page, "agent=you&board=2^7")
    camera = page.evaluate(f"{SPACE}.camera.position.toArray()")
    page.locator(".board").hover()
    page.keyboard.down("Control")
    for turn, group in ((-100, 1), (100, 2), (100, 3), (100, 3), (-100, 2)):
        page.mouse.wheel(0, turn)
        page.wait_for_timeout(250)
        expect(page.locator("[data-group] [aria-pressed=true]")).to_contain_text(str(group))
    page.keyboard.up("Control")
    assert page.evaluate(f"[{SPACE}.camera.position.toArray(), visualViewport.scale]") == [camera, 1]
    assert not page.evaluate(
        "document.body.dispatchEvent(new WheelEvent('wheel', { ctrlKey: true, cancelable: true, bubbles: true }))"
    )
    page.keyboard.press("9")
    expect(page.locator("[data-group] [aria-pressed=true]")).to_contain_text("3")
    page.mouse.wheel(0, 300)
    until(lambda: page.evaluate(f"{SPACE}.camera.position.toArray()") != camera, 10)


def test_after_a_thousand_ticks_the_picture_is_the_engines(lab, new_page):
    page = space_page(lab, new_page, "agent=greedy&board=3^6&seed=5")
    page.keyboard.press("p")
    expect(button(page, "Go on")).to_be_visible()
    moves = number(page, "Moves") + 1000
    page.evaluate("for (let tick = 0; tick < 1000; tick++) document.querySelector('[aria-label=\"One move\"]').click()")
    expect(figure(page, "Moves")).to_have_text(f"{moves:,}")
    drawn(page)
    on_the_gpu = f"""() => {{
      const gl = {SPACE}.renderer.getContext();
      const place = gl.getAttribLocation(gl.getParameter(gl.CURRENT_PROGRAM), "value");
      const values = new Float32Array(729);
      gl.bindBuffer(gl.COPY_READ_BUFFER, gl.getVertexAttrib(place, gl.VERTEX_ATTRIB_ARRAY_BUFFER_BINDING));
      gl.getBufferSubData(gl.COPY_READ_BUFFER, 0, values);
      return [...values];
    }}"""
    page.evaluate(f"{SPACE}.renderer.render({SPACE}.cells, {SPACE}.camera)")
    values = np.array(page.evaluate(on_the_gpu))
    snakelab.load("greedy").advance(game := Game("3^6", seed=5), moves)
    assert np.where(values > 0, values.max() + 1 - values, values).tolist() == game.cells.ravel().tolist()


def test_a_million_cells_are_one_draw_call_and_a_tick_uploads_a_few(lab, new_page):
    page = space_page(lab, new_page, "agent=you&board=10^6&wrap=true&seed=0", COUNT_GL)
    drawn(page)
    for key in "wd":
        page.evaluate("gl.uploads = []")
        press_and_wait(page, key)
        drawn(page)
        assert 1 <= sum(page.evaluate("gl.uploads")) <= 4
    count = f"({SPACE}.renderer.render({SPACE}.cells, {SPACE}.camera), {SPACE}.renderer.info.render)"
    assert page.evaluate(count).items() >= {"calls": 1, "triangles": 6 * 10**6}.items()


def test_changing_board_fifty_times_leaks_no_buffers(lab, new_page):
    page = space_page(lab, new_page, "agent=you&board=2^4", COUNT_GL)
    counts = []
    for turn in range(50):
        change_board(page, ["3^4", "2^4"][turn % 2])
        drawn(page)
        counts.append(page.evaluate("gl.buffers"))
    assert len(set(counts)) == 1
    assert counts[0] > 0


def test_without_webgl_it_is_flat_and_the_explanation_shows_once(lab, new_page):
    no_webgl = """
    const real = HTMLCanvasElement.prototype.getContext;
    HTMLCanvasElement.prototype.getContext = function (kind) { return kind === "2d" ? real.call(this, kind) : null; };
    """
    page = new_page(f"{lab.url}?agent=you&board=3^4&wrap=true", script=no_webgl)
    expect(page.get_by_role("dialog")).to_contain_text("the same place in the next cube")
    button(page, "Got it").click()
    page.reload()
    expect(page.get_by_text("This browser has no WebGL")).to_be_visible()
    press_and_wait(page, "w")
    page.get_by_role("combobox", name="Player").click()
    expect(page.get_by_role("listbox").locator("[data-name]")).to_have_text(
        ["You", "cycle", "greedy", "perfect", "random", "ppo-any", "universal"]
    )


def test_training_and_racing_work_above_two_dimensions(lab, new_page):
    name = lab.train("ppo", board__shape="3x3x3", budget__steps=100_000)
    page = new_page(f"{lab.url}?page=train&run={name}")
    expect(page.get_by_role("img", name="The 3x3x3 board in 3-D")).to_be_visible()
    page.goto(f"{lab.url}?page=race&agent=run:{name}&agent=greedy")
    expect(page.get_by_role("img", name="The 3x3x3 board in 3-D")).to_have_count(2)
    until(lambda: number(page, "Moves") > 0)
