"""No key, choice or game is lost or doubled: on a good line, with 100 ms of delay each way, and when sockets close."""

import re

import pytest
from labs import until
from playwright.sync_api import expect
from screens import (
    EXPLAINED,
    LINES,
    button,
    choose,
    figure,
    flat_out,
    head,
    number,
    pause,
    player,
    press_and_wait,
    prompt,
)

import snakelab
from snakelab import Game

CENTRED = "agent=you&board=9x9&rules=move-scorer&seed=0"


@pytest.fixture(params=LINES)
def visit(request, lab, new_page):
    def opened(query):
        page = new_page(f"{lab.url}?{query}", script=EXPLAINED + LINES[request.param], allowed="WebSocket")
        expect(figure(page, "Moves")).to_be_visible()
        return page

    return opened


def by_turns(page):
    page.get_by_label("Turn-based").click()
    expect(page.get_by_role("slider", name="Speed")).to_be_hidden()


def stays(page, moves):
    """For longer than several moves would take, there and back."""
    page.wait_for_timeout(700)
    assert number(page, "Moves") == moves


def test_keys_steer_and_the_agent_takes_over_and_gives_back(visit):
    page = visit(CENTRED)
    by_turns(page)
    for key in ("ArrowLeft", "d", "s", "ArrowRight", "w"):  # The second is a reversal.
        page.keyboard.press(key)
    expect(figure(page, "Moves")).to_have_text("4")
    assert head(page) == 40

    page.keyboard.press("h")
    until(lambda: number(page, "Score") >= 1)  # An agent doesn't wait for keys.
    expect(page).to_have_url(re.compile("agent=greedy"))
    page.keyboard.press("h")
    expect(player(page)).to_have_text("You")
    stays(page, number(page, "Moves"))


def test_one_key_is_one_move_on_taking_over_and_on_going_on(visit):
    page = visit("agent=greedy&board=7x7x7&wrap=true&seed=0")
    until(lambda: number(page, "Moves") > 0)
    pause(page)
    snakelab.load("greedy").advance(game := Game("7x7x7", wrap=True, seed=0), moves := number(page, "Moves"))
    key = next(key for key, action in (("d", 2), ("s", 1), ("e", 0)) if action != (game.heading + 3) % 6)
    press_and_wait(page, key)
    stays(page, moves + 1)
    page.get_by_role("slider", name="Move").press("Home")
    expect(figure(page, "Moves")).to_have_text("0")
    press_and_wait(page, "d")
    stays(page, 1)


def test_a_control_that_was_used_gives_the_keys_back(visit):
    page = visit(CENTRED)
    by_turns(page)
    button(page, "New game").click()
    expect(page).not_to_have_url(re.compile("seed=0"))
    address = page.url
    page.keyboard.press("Space")
    expect(button(page, "Go on")).to_be_visible()
    assert page.url == address

    page.get_by_text("Wrap", exact=True).click()
    choose(page, "Rules", "strict rules")
    expect(page).to_have_url(re.compile("wrap=true&rules=strict"))
    address = page.url
    for key in ("ArrowRight", "s"):
        press_and_wait(page, key)
    assert page.url == address


def test_choices_made_faster_than_they_are_answered_all_hold(visit):
    page = visit("page=race&agent=greedy&agent=greedy&board=6x6&rules=standard&seed=1")
    choose(page, "Player 1", "universal")  # The first time, the lab is still compiling it for the rest.
    choose(page, "Player 2", "cycle")
    button(page, "Add a player").dblclick()
    page.get_by_text("Wrap", exact=True).click()
    players = "agent=universal&agent=cycle&agent=greedy&agent=greedy"
    expect(page).to_have_url(re.compile(f"{players}&board=6x6&wrap=true&rules=standard&seed=1$"))


def test_a_second_removal_cant_hit_a_player_who_has_moved_up(lab, new_page):
    page = new_page(f"{lab.url}?page=race&agent=greedy&agent=random&agent=cycle", script=LINES["direct"])
    boxes = [button(page, f"Remove player {seat}").bounding_box() for seat in (1, 2)]
    page.evaluate("() => { window.held = []; sockets[0].later = (work) => held.push(work); }")
    for box in boxes:
        page.mouse.click(box["x"] + 10, box["y"] + 10)
    page.evaluate("() => { delete sockets[0].later; held.forEach((work) => work()); }")
    expect(page.locator("[data-player]")).to_have_text(["random", "cycle"])
    page.wait_for_timeout(300)
    expect(page).to_have_url(re.compile("race&agent=random&agent=cycle&board"))


def test_a_closed_socket_loses_neither_the_game_nor_its_settings(visit):
    page = visit("agent=perfect&board=8x8&seed=2&look")
    until(lambda: number(page, "Moves") > 5)
    page.get_by_role("slider", name="Speed").press("ArrowRight")
    before = number(page, "Moves")
    page.evaluate("sockets.at(-1).close()")
    until(lambda: (moves := number(page, "Moves")) < before or moves > before + 8)
    assert number(page, "Moves") > before
    expect(page.get_by_text("12 a second")).to_be_visible()
    expect(page.get_by_text("Violet marks its route")).to_be_visible()
    flat_out(page)
    expect(page.get_by_text("Filled the board")).to_be_visible()
    assert number(page, "Moves") == len(snakelab.load("perfect").advance(Game("8x8", seed=2), 10**6))


def test_keys_pressed_long_before_the_connection_is_back_move_nothing(lab, new_page):
    page = new_page(f"{lab.url}?{CENTRED}", script=LINES["direct"], allowed="WebSocket")
    expect(prompt(page)).to_contain_text("Press an arrow key")
    pause(page)
    refused = "class extends Real { constructor(url) { super(url); this.close(); } }"
    page.evaluate(f"() => {{ window.Real = WebSocket; WebSocket = {refused}; sockets.at(-1).close(); }}")
    expect(page.get_by_text("The connection is lost")).to_be_visible()
    for key in ("Space", ".", "a"):
        page.keyboard.press(key)
    page.wait_for_timeout(3100)
    page.evaluate("void (WebSocket = Real)")
    expect(prompt(page)).to_contain_text("Press an arrow key")
    stays(page, 0)


@pytest.mark.parametrize(("printed", "legend"), [("цфыв", "W A S D"), ("zqsd", "Z Q S D")])
def test_keys_are_known_by_their_place(lab, new_page, printed, legend):
    page = new_page(f"{lab.url}?agent=you&board=9x9&rules=move-scorer&seed=0")
    by_turns(page)
    for key, place, cell in zip(printed, "WASD", (31, 30, 39, 40), strict=True):
        page.dispatch_event("body", "keydown", {"key": key, "code": f"Key{place}"})
        expect(page.locator(".board")).to_have_attribute("data-head", str(cell))
    expect(prompt(page)).to_contain_text(legend)
    page.dispatch_event("body", "keydown", {"key": "з", "code": "KeyP"})
    expect(button(page, "Go on")).to_be_visible()
