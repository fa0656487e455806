"""Every page passes axe-core, light and dark, and the Tab key reaches all its controls."""

import pytest
from playwright.sync_api import expect
from screens import EXPLAINED, button, flat_out

import snakelab

AXE = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
  .filter(({ impact }) => ["serious", "critical"].includes(impact))
  .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 200)} ${node.failureSummary}`))"""

# A radio that isn't chosen is reached from its group by the arrows. What is hidden or disabled needn't be reached.
WATCH_FOCUS = """() => {
  const scope = document.querySelector("[role=dialog]") ?? document;
  const controls = "a[href], button, input, select, textarea, [role=slider], [role=grid], [role=application]";
  window.unreached = new Set([...scope.querySelectorAll(controls)].filter((control) =>
    control.checkVisibility({ visibilityProperty: true }) && !control.closest("[inert]") &&
    !control.matches(":disabled, [type=radio]:not(:checked), [role=radio][aria-checked=false]")));
  addEventListener("focusin", (event) => unreached.delete(event.target));
  unreached.delete(document.activeElement);
  return unreached.size;
}"""


def finish(page):
    flat_out(page)
    expect(button(page, "Download")).to_be_visible()


def shows(text):
    return lambda page: expect(page.get_by_text(text).first).to_be_visible()


def open_all_settings(page):
    page.get_by_label("Discount").fill("7")
    button(page, "Rules settings").click()
    shows("Give a number")(page)


def rename(page):
    button(page, "Rename or remove table").click()
    page.get_by_role("menuitem", name="Rename").click()
    expect(page.get_by_label("New name")).to_be_focused()


def race_result(page):
    flat_out(page)
    shows("Rematch")(page)


SCREENS = {
    "first": ("seed=1&look", shows("Next: it chooses")),
    "lost": ("agent=q-table&board=10x10&seed=1&look&rules=nonsense", finish),
    "race": ("page=race&agent=q-table&agent=greedy&board=6x6&seed=4", race_result),
    "4-D": ("agent=you&board=3^4&seed=1", shows("Follow the head")),
    "explanation": ("agent=you&board=3^4", lambda page: button(page, "How is 4-D drawn?").click()),
    "recipes": ("page=train", open_all_settings),
    "q-learning": ("page=train&run=table", shows("What it has learned")),
    "evolution": ("page=train&run=bred", shows("One child and its parents")),
    "runs": ("page=runs", shows("Bring back")),
    "rename": ("page=runs", rename),
    "sweep": ("page=runs&sweep=trial", shows("Best first")),
    "saved": (None, shows("Next: it chooses")),
}


@pytest.fixture(scope="module")
def saved_page(lab):
    """The lab gets something of every kind to show, too."""
    snakelab.train("q-table", episodes=300, out=lab.runs / "table")
    for name in ("bred", "junk"):
        snakelab.train("move-scorer", generations=2, out=lab.runs / name)
    lab.http.post("/api/remove", json={"kind": "run", "name": "junk"})
    lab.http.post("/api/agents", content=",".join(["0.5"] * 18))
    snakelab.sweep(
        ["move-scorer"], out=lab.runs / "trial", seeds=2, generations=2, games=9, agents=["greedy", "random"]
    )
    snakelab.watch("ppo-6x6", seed=0).save(path := lab.runs.parent / "game.html")
    return path.as_uri()


@pytest.mark.parametrize("screen", SCREENS)
def test_a_screen_can_be_read_and_reached(lab, new_page, saved_page, root, screen):
    query, prepare = SCREENS[screen]
    address = f"{lab.url}?{query}" if query else saved_page
    page = new_page(address, script=EXPLAINED, reduced_motion="reduce")
    prepare(page)
    page.evaluate((root / "web/node_modules/axe-core/axe.min.js").read_text("utf-8"))
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("html")).to_have_attribute("data-mantine-color-scheme", scheme)
        page.wait_for_timeout(300)  # Colours fade.
        assert page.evaluate(AXE) == [], scheme

    controls = page.evaluate(WATCH_FOCUS)
    assert controls > 0 or screen == "explanation"
    for _ in range(2 * controls):
        if page.evaluate("unreached.size"):
            page.keyboard.press("Tab")
    assert page.evaluate("[...unreached].map((control) => control.outerHTML)") == []


def test_a_list_and_a_radio_are_worked_by_keyboard(lab, new_page):
    page = new_page(f"{lab.url}?agent=greedy")
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.get_by_role("combobox", name="Rules").press(key)
    page.wait_for_url("**/*rules=strict*")
    page.get_by_role("radio", name="Walls").press("ArrowRight")
    page.wait_for_url("**/*wrap=true*")
    page.get_by_role("link", name="Train", exact=True).press("Enter")
    page.get_by_role("radio", name="q-table").press("ArrowDown")
    expect(page.get_by_role("radio", name="dqn", exact=True)).to_be_checked()
