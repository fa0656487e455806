"""Take the manual's screenshots of the lab: python docs/make_pictures.py. It needs chromium, and the dev extra."""

import io
import shutil
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, Page, expect, sync_playwright

import snakelab

DOCS = Path(__file__).resolve().parent
sys.path.insert(0, str(DOCS.parent / "tests"))

from labs import Lab, until  # noqa: E402
from screens import DESK, EXPLAINED, PHONE, button, figure, flat_out, number  # noqa: E402

GAP, GREY = 12, "#8a93a3"


class Studio:
    def __init__(self, lab: Lab, browser: Browser) -> None:
        self.lab, self._browser = lab, browser

    def visit(self, query: str, *, dark: bool = False, phone: bool = False) -> Page:
        page = self._browser.new_page(viewport=PHONE if phone else DESK, color_scheme="dark" if dark else "light")
        page.set_default_timeout(120_000)
        page.add_init_script(EXPLAINED)
        page.goto(f"{self.lab.url}?{query}")
        return page

    def game(self, query: str, moves: int, **looks: bool) -> Page:
        """Paused after this many moves."""
        page = self.visit(query, **looks)
        button(page, "One move").click()
        button(page, "Go on").wait_for()
        button(page, "One move").evaluate(
            "(button, n) => { while (n--) button.click() }", moves - number(page, "Moves")
        )
        expect(figure(page, "Moves")).to_have_text(f"{moves:,}", timeout=120_000)
        page.evaluate("scrollTo(0, 0)")
        return page

    def run(self, recipe: str, rounds: int) -> str:
        """The query for a run that has come this far, and goes on slowly."""
        name = self.lab.train(recipe, speed=400)
        until(lambda: self.lab.get("run", name=name)["rounds"] >= rounds)
        self.lab.order(name, "pace", speed=6)
        return f"page=train&run={name}"


def shot(page: Page) -> Image.Image:
    with page:
        page.mouse.move(0, 0)
        page.wait_for_timeout(4000)
        return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def collage(desks: list[Image.Image], phones: list[Image.Image]) -> Image.Image:
    """Four screens at half size, and two phones beside them."""
    width, height = DESK["width"] // 2 + GAP, DESK["height"] // 2 + GAP
    sheet = Image.new("RGB", (2 * width + 2 * (PHONE["width"] + GAP) - GAP, 2 * height - GAP), GREY)
    for index, picture in enumerate(desks):
        sheet.paste(picture.reduce(2), (index % 2 * width, index // 2 * height))
    for index, picture in enumerate(phones):
        sheet.paste(picture, (2 * width + index * (PHONE["width"] + GAP), 0))
    return sheet


def pictures(studio: Studio) -> dict[str, Image.Image]:
    grid = {"trainer.population": [20, 60]}
    snakelab.sweep(
        ["move-scorer"], seeds=3, grid=grid, agents=["q-table"], steps=200_000, out=studio.lab.runs / "sizes"
    )
    for recipe in ("q-table", "move-scorer"):
        snakelab.train(recipe, seed=1, out=studio.lab.runs / recipe)
    race = studio.visit("page=race&agent=ppo-10x10&agent=greedy&agent=universal&agent=q-table&seed=2", dark=True)
    flat_out(race)
    button(race, "Rematch").wait_for()
    desks = [shot(race), shot(studio.visit("page=train", dark=True)), shot(studio.visit("page=runs"))]
    table = studio.run("q-table", 150)
    phones = [
        shot(studio.visit("agent=you&board=3^4&seed=1", phone=True)),
        shot(studio.visit(table, dark=True, phone=True)),
    ]
    return {
        "lab-play": shot(studio.game("seed=3&look", 400)),
        "lab-perfect": shot(studio.game("agent=perfect&board=12x12&seed=1&look", 520)),
        "lab-6d": shot(studio.game("agent=ppo-3^6&seed=1", 335, dark=True)),
        "lab-train": shot(studio.visit(table)),
        "lab-sweep": shot(studio.visit("page=runs&sweep=sizes")),
        "lab-screens": collage([shot(studio.visit(studio.run("move-scorer", 8))), *desks], phones),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, Lab(Path(scratch, "runs")) as running, sync_playwright() as driver:
        chromium = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--enable-unsafe-swiftshader"]
        )
        for title, image in pictures(Studio(running, chromium)).items():
            image.quantize(256, dither=Image.Dither.NONE).save(DOCS / "images" / f"{title}.png", optimize=True)
