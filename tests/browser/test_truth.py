"""What the page says of a game is so, and every game has an ending that can be seen."""

import io
import re

import numpy as np
import pytest
from labs import until
from PIL import Image
from playwright.sync_api import expect
from screens import EXPLAINED, button, choose, figure, flat_out, number, pause, player, press_and_wait, prompt

import snakelab
from snakelab import Game
from snakelab.game import MOVE_NAMES


def decision(page):
    return page.locator("[data-decision]")


def wind_to(page, step):
    timeline = page.get_by_role("slider", name="Move")
    timeline.press("Home")
    for _ in range(step):
        timeline.press("ArrowRight")
    expect(figure(page, "Moves")).to_have_text(str(step))


def test_the_first_screen_says_what_plays_and_what_to_do(lab, new_page):
    page = new_page(lab.url, script=EXPLAINED)
    for text in ("A neural network that taught itself", "W A S D to take over", "Play yourself", "standard rules"):
        expect(page.get_by_text(text).or_(page.locator(f"[value='{text}']")).first).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("group", name="4-D boards")).to_have_text("4-D3^4")
    assert page.evaluate("document.documentElement.scrollHeight") == 800
    expect(page.get_by_role("img", name="The network")).to_have_count(0)
    assert all(len(agent["about"]) > 20 for agent in lab.get("agents"))

    page.get_by_role("link", name="Play in 4-D").click()
    expect(page.get_by_text("4-D, with 81 cells")).to_be_visible()
    expect(player(page)).to_have_text("You")
    page.go_back()
    page.get_by_role("link", name="Race a champion").click()
    expect(page.locator("[data-player]")).to_have_text(["You", "ppo-10x10"])
    for _ in range(2):
        page.go_back()
        button(page, "Watch a snake learn").click()
        expect(button(page, "Stop")).to_be_visible()
    expect(page.get_by_text("The snake practises")).to_be_visible()
    (run,) = lab.get("runs")
    lab.order(run["name"], "stop")


def test_an_ignored_reversal_is_named(lab, new_page):
    agent = snakelab.load("rays-tuned")
    games = (Game(world=agent.world, seed=seed) for seed in range(10, 200))
    game = next(game for game in games if agent.act(game) == (game.heading + 2) % 4)
    page = new_page(f"{lab.url}?agent=rays-tuned&seed={game.seed}&look")
    until(lambda: number(page, "Moves") > 0)
    wind_to(page, 0)
    chosen, made = MOVE_NAMES[agent.act(game)], MOVE_NAMES[game.heading]
    expect(decision(page)).to_have_text(f"Next: it chooses {chosen}. These rules ignore a reversal, so it goes {made}.")


def test_a_move_is_shown_under_whoever_made_it(lab, new_page):
    page = new_page(f"{lab.url}?agent=ppo-10x10&seed=5&look")
    until(lambda: number(page, "Moves") > 3)
    pause(page)
    handed_at = number(page, "Moves")
    choose(page, "Player", "universal")
    until(lambda: number(page, "Moves") > handed_at + 1)
    wind_to(page, handed_at - 1)
    agent = snakelab.load("ppo-10x10")
    agent.advance(game := Game(seed=5), handed_at - 1)
    expect(player(page)).to_have_text("ppo-10x10")
    expect(page.locator("[role=listitem][aria-current=true]")).to_contain_text(
        f"{np.nanmax(agent.scores(game)):.1f}"[:-1]
    )
    expect(page.get_by_role("img", name=re.compile("Its inputs: .*blocked"))).to_be_visible()
    press_and_wait(page, ".")
    expect(player(page)).to_have_text("universal")
    expect(page.get_by_role("img", name=re.compile("Its inputs: .*blocked"))).to_have_count(0)


def test_the_fatal_decision_is_shown_and_the_crash_marked_and_nothing_covers_them(lab, new_page):
    page = new_page(f"{lab.url}?agent=q-table&board=10x10&rules=standard&seed=1&look")
    flat_out(page)
    expect(button(page, "Play again")).to_be_visible()
    agent = snakelab.load("q-table")
    agent.advance(game := Game(seed=1), number(page, "Moves") - 1)
    move = MOVE_NAMES[agent.act(game)]
    expect(decision(page)).to_have_text(f"Its last decision: it chose {move}.")
    blocked = ", ".join(side for side in ("left", "up", "right", "down") if game.is_fatal(side))
    page.get_by_role("grid").locator("td").first.hover()  # A resting pointer doesn't take the sentence over.
    expect(page.locator("[data-now]")).to_contain_text(
        re.compile(f"At the end: .*blocked: {blocked}. Its best move is {move}")
    )

    board, crash = page.locator(".board").bounding_box(), page.locator(".pin[data-kind=crash]").bounding_box()
    row, column = game.neighbour(game.head, move)
    assert crash["y"] + crash["height"] / 2 == pytest.approx(board["y"] + (row + 0.5) * board["height"] / 10, abs=1)
    across = board["x"] + board["width"] / 2 + (column - 4.5) * board["height"] / 10
    assert crash["x"] + crash["width"] / 2 == pytest.approx(across, abs=1)
    assert page.get_by_text("Hit itself").bounding_box()["y"] >= board["y"] + board["height"]


def test_scores_can_be_told_apart_and_are_explained(lab, new_page):
    page = new_page(f"{lab.url}?agent=ppo-10x10&seed=5&look")
    until(lambda: number(page, "Moves") > 0)
    wind_to(page, 0)
    agent, game = snakelab.load("ppo-10x10"), Game(seed=5)
    shown = [text.split(": ")[1].strip() for text in page.get_by_role("listitem").all_inner_texts()]
    assert [np.nan if text == "–" else float(text) for text in shown] == pytest.approx(
        agent.scores(game), abs=0.006, nan_ok=True
    )
    expect(page.get_by_text("– is a move that it never makes")).to_be_visible()
    turn = {0: "ahead", 1: "turn left", 3: "turn right"}[(agent.act(game) - game.heading) % 4]
    expect(page.get_by_role("img", name=re.compile(f"It follows the output: {turn}$"))).to_be_visible()


def test_an_agent_away_from_home_is_offered_its_own_rules(lab, new_page):
    page = new_page(f"{lab.url}?agent=compact&board=10x10&rules=standard&look")
    expect(page.get_by_text("(1: no body)")).to_be_visible()
    button(page, "Watch it there").click()
    expect(page).to_have_url(re.compile("rules=compact"))
    expect(button(page, "Watch it there")).to_be_hidden()


@pytest.mark.parametrize("owner", ["You", "perfect"])
def test_a_finished_game_stays_its_players(lab, new_page, owner):
    page = new_page(f"{lab.url}?agent={owner.lower()}&board=4x4&seed=1")
    flat_out(page)
    if owner == "You":
        expect(page.get_by_text("30 a second")).to_be_visible()  # It isn't called flat out.
        page.keyboard.press("w")
    expect(button(page, "Play again")).to_be_visible()
    page.keyboard.press("h")
    expect(page.get_by_role("alert")).to_contain_text("That game is over")
    expect(player(page)).to_have_text(owner)
    expect(page.get_by_title("H", exact=True)).to_be_disabled()


def test_a_snake_of_one_cell_faces_the_way_that_it_goes(lab, new_page):
    page = new_page(f"{lab.url}?agent=you&board=5x5&seed=0&wrap=true")
    page.get_by_label("Turn-based").click()
    press_and_wait(page, "s")
    (game := Game("5x5", seed=0, wrap=True)).step("down")
    assert game.length == 1

    def eyes_below_centre():
        pixels = np.array(Image.open(io.BytesIO(page.locator(".board").screenshot())).convert("RGB"))
        unit, (row, column) = len(pixels) / 5, game.head
        top, left = int((row + 0.2) * unit), int(pixels.shape[1] / 2 + (column - 2.3) * unit)
        rows, _ = np.nonzero((pixels[top : top + int(0.6 * unit), left : left + int(0.6 * unit)] == 255).all(axis=2))
        return rows.size and rows.mean() > 0.4 * unit

    until(eyes_below_centre, 10)


def test_a_game_that_doesnt_count_says_why_and_offers_one_that_does(lab, new_page):
    page = new_page(f"{lab.url}?agent=greedy&board=6x6&seed=1")
    until(lambda: number(page, "Score") > 0)
    page.keyboard.press("h")
    expect(page.locator("[data-about]")).to_contain_text("doesn't count for Best")
    button(page, "Start one that does").click()
    expect(page.locator("[data-about]")).not_to_contain_text("doesn't count")
    assert (player(page).inner_text(), number(page, "Moves")) == ("You", 0)
    expect(prompt(page)).to_contain_text("Press an arrow key")


def test_a_race_has_a_winner_places_and_a_rematch(lab, new_page):
    page = new_page(f"{lab.url}?page=race&agent=random&agent=greedy&board=6x6&seed=4")
    flat_out(page)
    loser, winner = (
        report.max_score for report in snakelab.compare(["random", "greedy"], board="6x6", seed=4, games=1)
    )
    expect(page.get_by_role("status", name="The result")).to_have_text(f"greedy wins by {winner - loser} points.")
    expect(page.locator("[data-place]")).to_have_text(["2nd", "1st"])
    expect(page.get_by_title("H", exact=True).or_(page.get_by_text(re.compile(r"\bH\b")))).to_have_count(0)
    button(page, "Rematch").click()
    expect(page).to_have_url(re.compile(r"agent=random&agent=greedy&board=6x6.*seed=(?!4$)"))


def test_whatever_gives_way_is_said(lab, new_page):
    page = new_page(f"{lab.url}?agent=q-table")
    button(page, "5x5x5").click()
    expect(page.get_by_role("region", name="Who plays")).to_contain_text("greedy plays instead. q-table can't play")
    expect(page.get_by_role("region", name="Board")).to_contain_text("The rules 'q-table' are for 2-D boards")
    page.get_by_role("combobox", name="Rules").click()
    expect(page.get_by_role("option")).to_have_text(["standard rules", "strict rules"])


def test_a_link_loses_only_its_missing_agent(lab, new_page):
    page = new_page(f"{lab.url}?page=race&agent=cycle&agent=run:gone&agent=random&board=6x6&seed=7")
    expect(page.get_by_role("alert")).to_contain_text("no run called 'gone'")
    expect(page).to_have_url(re.compile("agent=cycle&agent=random&board=6x6.*seed=7$"))


def test_a_notice_outlasts_looking_inside(lab, new_page):
    page = new_page(f"{lab.url}?agent=run:gone&look")
    expect(decision(page)).to_be_visible()
    expect(page.get_by_role("alert")).to_contain_text("no run called 'gone'")


def test_the_timeline_goes_where_it_is_clicked_and_keeps_the_arrows(lab, new_page):
    page = new_page(f"{lab.url}?agent=cycle&seed=1")
    until(lambda: number(page, "Moves") > 12)
    page.locator(".mantine-Slider-root").first.click()
    expect(prompt(page)).to_contain_text("Wound back")
    longest, step = int(page.get_by_role("slider", name="Move").get_attribute("aria-valuemax")), number(page, "Moves")
    assert 0.3 * longest < step < 0.6 * longest
    page.keyboard.press("ArrowLeft")
    expect(figure(page, "Moves")).to_have_text(str(step - 1))
    expect(prompt(page)).to_contain_text(f"Wound back from move {longest}.")


def test_a_shared_game_is_credited_to_both_in_a_race_and_on_its_page(lab, new_page, tmp_path):
    page = new_page(f"{lab.url}?page=race&agent=greedy&agent=random&board=6x6&seed=1")
    until(lambda: number(page, "Score") > 2)
    pause(page)
    page.get_by_role("slider", name="Move").press("ArrowLeft")
    button(page, "Take over here").click()
    expect(page.locator("[data-about]").first).to_contain_text("Took over after move")
    for key in "wa":
        page.keyboard.press(key)
    expect(page.get_by_role("status", name="The result")).to_contain_text("greedy and You win by")
    with page.expect_download() as download:
        button(page, "Save as a page").click()
    download.value.save_as("race.html")
    saved = new_page((tmp_path / "race.html").as_uri(), reduced_motion="reduce")
    saved.get_by_role("switch", name="Look inside").click()
    expect(decision(saved)).to_be_visible()
    expect(player(saved)).to_have_text("greedy")
    saved.get_by_role("slider", name="Move").press("End")
    expect(player(saved)).to_have_text("You")


def test_mistakes_are_said_plainly_beside_their_field(lab, new_page):
    page = new_page(f"{lab.url}?agent=greedy&seed=1e30")
    fault = page.get_by_role("region", name="Board").get_by_role("alert")
    expect(fault).to_contain_text("A seed is a whole number")
    for label, typed, said in [
        ("Size", "10^7", "That is past the lab's limit of 1,048,576 cells"),
        ("Size", "ten", "'ten' is not a board"),
        ("Size", "2^21", "That is past the lab's limit"),
        ("Size", "1x5", "Every side must be at least 2"),
    ]:
        page.get_by_label(label).fill(typed)
        page.keyboard.press("Enter")
        expect(fault.filter(has_text=re.compile(f"^{re.escape(said)}"))).to_be_in_viewport(ratio=1)
        expect(fault).to_have_count(1)
