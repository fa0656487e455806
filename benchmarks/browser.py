"""What the lab costs: training's speed with the page open, a key's delay, and a million cells. It needs chromium."""

import shutil
import statistics
import time
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright
from scaffolding import Lab, until

import snakelab

TRAININGS = {
    "ppo": {"budget__steps": 10**10, "validation__every": 2**19},
    "rays": {"seed": 11, "budget__generations": 10**6},
}
PAGES = {"no page": None, "its own page": "?page=train&run={}", "the first screen": ""}
# Every callback that a tick runs is timed. Drawing is left out, by never asking for it.
STOPWATCH = """
localStorage.setItem("seen the fourth dimension", "true");
window.spent = 0;
const timed = (work) => function (...given) {
  const start = performance.now();
  work.apply(this, given);
  queueMicrotask(() => (window.spent += performance.now() - start));
};
const frame = requestAnimationFrame;
window.requestAnimationFrame = (work) => frame(timed(work));
const message = Object.getOwnPropertyDescriptor(WebSocket.prototype, "onmessage");
Object.defineProperty(WebSocket.prototype, "onmessage", { set(work) { message.set.call(this, work && timed(work)); } });
WebGL2RenderingContext.prototype.drawElementsInstanced = WebGL2RenderingContext.prototype.drawArrays = () => {};
"""
KEY_DELAY = """(key) => new Promise((done) => {
  const start = performance.now();
  new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => done(performance.now() - start));
  }).observe(document.querySelector(".board"), { attributeFilter: ["data-head"] });
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, code: `Key${key.toUpperCase()}`, bubbles: true }));
})"""


def new_page(browser: Browser) -> Page:
    return browser.new_page(viewport={"width": 1440, "height": 900})


def steps_a_second(lab: Lab, name: str) -> float:
    """Over the next few seconds, once a page has had time to load."""
    time.sleep(2.5)
    before = lab.get("run", name=name)["rounds"]
    time.sleep(5)
    first, *_, last = snakelab.open_run(lab.runs / name).metrics[before - 1 :]
    return (last["steps"] - first["steps"]) / (last["seconds"] - first["seconds"])


def training(lab: Lab, browser: Browser) -> None:
    """The pages take turns within one run, since a machine's speed drifts."""
    for recipe, changes in TRAININGS.items():
        name, rates = lab.train(recipe, **changes), dict.fromkeys(PAGES, 0.0)
        until(lambda name=name: lab.get("run", name=name)["seconds"] > 8)
        for title, address in [*PAGES.items()] * 2:
            with new_page(browser) as page:
                page.goto("about:blank" if address is None else lab.url + address.format(name))
                rates[title] += steps_a_second(lab, name)
        lab.order(name, "stop")
        print(
            recipe, *(f"{title}: {rate / rates['no page']:.0%}" for title, rate in rates.items()), sep="; ", flush=True
        )


def keys(lab: Lab, browser: Browser) -> None:
    name = lab.train("rays", budget__generations=10**6)
    until(lambda: lab.get("run", name=name)["rounds"] > 30)
    with new_page(browser) as page:
        page.goto(f"{lab.url}?agent=you&board=30x30&wrap=true&seed=0")
        page.get_by_label("Turn-based").press("Space")
        page.get_by_text("Press an arrow key").wait_for()
        delays = [page.evaluate(KEY_DELAY, key) for key in "wd" * 30]
    lab.order(name, "stop")
    print(
        f"From a key to its frame, while training: median {statistics.median(delays):.0f} ms, most {max(delays):.0f} ms"
    )


def cells(lab: Lab, browser: Browser) -> None:
    for board in ("3x3x3", "10^6"):
        with new_page(browser) as page:
            page.add_init_script(STOPWATCH)
            start = time.perf_counter()
            page.goto(f"{lab.url}?agent=you&board={board}&wrap=true&seed=0&rules=standard")
            page.locator(".pin[data-kind=head]").wait_for(state="attached")
            ready, ticks = time.perf_counter() - start, 0
            while ticks < 60:
                page.keyboard.press("n")
                page.wait_for_timeout(300)
                spent = page.evaluate("spent")
                for key in "wdq":  # Too few moves to die in.
                    page.evaluate(KEY_DELAY, key)
                page.evaluate(f"window.total = (window.total ?? 0) + spent - {spent}")
                ticks += 3
            print(f"{board}: ready in {ready:.2f} s; {page.evaluate('total') / ticks:.2f} ms of script a tick")


def main() -> None:
    with Lab(Path("runs").resolve()) as running, sync_playwright() as playwright:
        program = shutil.which("chromium")
        chromium = playwright.chromium.launch(executable_path=program, args=["--enable-unsafe-swiftshader"])
        for part in (training, keys, cells):
            part(running, chromium)
