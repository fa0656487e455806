"""What the browser tests do to a page again and again."""

import re

from playwright.sync_api import expect

DESK, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 844}
EXPLAINED = "localStorage.setItem('seen the fourth dimension', 'true');"
# For tests that read markers and buffers, and no pixel: drawing in software takes most of two cores.
UNDRAWN = """
for (const name of ["clear", "drawArrays", "drawElements", "drawElementsInstanced"])
  WebGL2RenderingContext.prototype[name] = () => {};
const contextOf = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, options) {
  return contextOf.call(this, kind, { ...options, antialias: false });
};
"""

# Sockets whose messages take `delay` ms each way. With `breaking`, each request of a person's closes its socket:
# in turn before the lab has it, and after the lab has it but before the answer is back.
_LINE = """
window.sockets = [];
let requests = 0;
window.WebSocket = class extends WebSocket {
  constructor(url) { super(url); sockets.push(this); }
  later(work) { setTimeout(() => this.readyState === 1 && work(), %(delay)d); }
  set onmessage(work) { super.onmessage = work && ((event) => this.later(() => work(event))); }
  send(text) {
    const { type } = JSON.parse(text);
    this.fresh ??= (setTimeout(() => (this.fresh = false)), true);
    const breaks = %(breaking)s && type !== "ack" && !this.fresh;
    const lost = breaks && requests++ %% 2;
    this.later(() => (lost || super.send(text), breaks && this.close()));
  }
};
"""
LINES = {
    "direct": _LINE % {"delay": 0, "breaking": "false"},
    "delayed": _LINE % {"delay": 100, "breaking": "false"},
    "breaking": _LINE % {"delay": 0, "breaking": "true"},
}


def figure(page, label):
    return page.get_by_role("group", name=label, exact=True).first.locator("[data-figure]")


def number(page, label):
    return int(figure(page, label).inner_text().split()[0].replace(",", ""))


def button(page, name):
    return page.get_by_role("button", name=name, exact=True).first


def flat_out(page):
    page.get_by_role("slider", name="Speed").press("End")


def press_and_wait(page, key):
    """A key that makes one move."""
    before = number(page, "Moves")
    page.keyboard.press(key)
    expect(figure(page, "Moves")).to_have_text(f"{before + 1:,}")


def head(page):
    return int(page.locator(".board").first.get_attribute("data-head"))


def choose(page, label, option):
    page.get_by_role("combobox", name=label, exact=True).click()
    page.get_by_role("option", name=re.compile(rf"^{re.escape(option)}( |$)")).click()


def player(page):
    return page.locator("[data-player]").first


def prompt(page):
    return page.locator("[data-prompt]").first


def state(page):
    return page.locator("[data-state]")


def drawn(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def pause(page):
    page.keyboard.press("p")
    expect(button(page, "Go on")).to_be_visible()


def start_run(page, recipe, **fields):
    page.get_by_role("radio", name=recipe, exact=True).click()
    for name, value in fields.items():
        field = page.locator(f'[name="{name}"]')
        field.wait_for(state="attached")
        if not field.is_visible():
            button(page, f"{name.partition('.')[0].capitalize()} settings").click()
        field.fill(str(value))
    button(page, "Train").click()
    expect(state(page)).to_be_visible()
