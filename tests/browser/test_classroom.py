"""A shared lab, and one that restarts under an open tab."""

import re
from contextlib import ExitStack

from labs import Lab, until
from playwright.sync_api import expect
from screens import button, number

import snakelab

LOST = "ERR_CONNECTION|ERR_EMPTY|WebSocket|status of 403"


def test_a_visitor_without_todays_link_is_told_so(tmp_path, new_page):
    with Lab(tmp_path / "runs", "--host", "127.0.0.1") as lab:
        yesterdays = lab.links[1]
        open_tab = new_page(f"{yesterdays}&agent=greedy", allowed=LOST)
        until(lambda: number(open_tab, "Moves") > 0)
    expect(open_tab.get_by_text("The connection is lost")).to_be_visible()
    with Lab(tmp_path / "runs", "--host", "127.0.0.1", port=lab.port) as lab:
        for page in (open_tab, new_page(yesterdays, allowed=LOST), new_page(lab.url, allowed=LOST)):
            expect(page.get_by_role("heading", name="You need a new link")).to_be_visible()
            expect(page.get_by_text("Trying again")).to_have_count(0)


def test_a_game_that_a_restart_ended_begins_again_with_a_notice(tmp_path, new_page):
    with Lab(tmp_path / "runs") as lab:
        page = new_page(f"{lab.url}?agent=cycle&board=8x8&seed=3", allowed=LOST)
        page.get_by_role("slider", name="Speed").press("ArrowRight")
        until(lambda: number(page, "Moves") > 5)
    with Lab(tmp_path / "runs", port=lab.port):
        expect(page.get_by_role("alert")).to_contain_text("it has begun again")
        expect(page.get_by_text("12 a second")).to_be_visible()
        expect(page).to_have_url(re.compile("agent=cycle&board=8x8.*seed=3"))
        page.close()


def test_guests_leave_room_for_the_owner_and_remove_nothing(tmp_path, new_page):
    snakelab.train("move-scorer", generations=1, out=tmp_path / "runs/kept")
    with Lab(tmp_path / "runs", "--host", "127.0.0.1") as lab, ExitStack() as stack:
        owner, guest = lab.links
        for _ in range(2):
            stack.enter_context(lab.table(guest[guest.index("?") :])).open(*["random"] * 4, board="10^6")
        page = new_page(f"{guest}&agent=random&board=10^6")
        expect(page.get_by_role("alert")).to_contain_text("The guests' games have reached the limit")
        page.get_by_role("link", name="Runs").click()
        expect(page.get_by_role("link", name="kept")).to_be_visible()
        expect(button(page, "Rename or remove kept")).to_have_count(0)
        page.close()
        table = stack.enter_context(lab.table(owner[owner.index("?") :]))
        assert len(table.open(*["random"] * 4, board="10^6")["seats"]) == 4
