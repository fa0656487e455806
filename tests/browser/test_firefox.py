"""The main pages in Firefox. Playwright drives only its own build, so this speaks WebDriver BiDi."""

import itertools
import json
import subprocess

import pytest
from labs import until
from websockets.sync.client import connect

import snakelab
from snakelab import Game

MOVES = "Number(document.querySelector('[aria-label=Moves] [data-figure]')?.textContent.replace(',', ''))"


class Firefox:
    def __init__(self, socket):
        self._socket, self._ids, self.errors = socket, itertools.count(), []
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=["log.entryAdded"])
        self._tab = self._call("browsingContext.create", type="tab")["context"]

    def _call(self, method, **parameters):
        self._socket.send(json.dumps({"id": (number := next(self._ids)), "method": method, "params": parameters}))
        while (reply := json.loads(self._socket.recv(90))).get("id") != number:
            if reply["params"]["level"] == "error":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def visit(self, url):
        self._call("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def value(self, expression):
        target = {"context": self._tab}
        answer = self._call(
            "script.evaluate", expression=f"JSON.stringify({expression})", target=target, awaitPromise=False
        )
        return json.loads(answer["result"].get("value", "null"))

    def wait_for(self, text):
        until(lambda: text in self.value("document.body.innerText"))

    def click(self, text):
        self.wait_for(text)
        button = f"[...document.querySelectorAll('button, a')].findLast((each) => each.innerText === {text!r})"
        self.value(f"{button}.click()")

    def press(self, key):
        actions = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        self._call(
            "input.performActions", context=self._tab, actions=[{"type": "key", "id": "keys", "actions": actions}]
        )


@pytest.fixture(scope="module")
def firefox(firefox_program, tmp_path_factory):
    profile = tmp_path_factory.mktemp("firefox")
    command = [firefox_program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            announced = profile / "WebDriverBiDiServer.json"
            port = json.loads(until(lambda: announced.exists() and announced.read_text("utf-8")))["ws_port"]
            with connect(f"ws://127.0.0.1:{port}/session", proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


@pytest.fixture(autouse=True)
def _no_errors(firefox):
    yield
    assert firefox.errors == []


def test_playing_and_looking_inside(lab, firefox):
    firefox.visit(f"{lab.url}?seed=1&look")
    firefox.wait_for("Next: it chooses")
    until(lambda: firefox.value(MOVES))
    firefox.click("Play yourself")
    firefox.wait_for("or swipe")
    firefox.press("a")
    firefox.wait_for("Hit a wall")
    assert firefox.value("document.querySelector('.board').dataset.head") == str(Game(seed=1).head[0] * 10)


def test_steering_in_four_dimensions(lab, firefox):
    firefox.visit(f"{lab.url}?agent=you&board=3^4&wrap=true&seed=1")
    firefox.click("Got it")
    cell = until(lambda: firefox.value("document.querySelector('.pin[data-key=E]')?.dataset.cell"))
    firefox.press("e")
    until(lambda: firefox.value("document.querySelector('.board').dataset.head") == cell)


def test_a_race(lab, firefox):
    firefox.visit(f"{lab.url}?page=race&agent=random&agent=cycle&board=2x2&seed=1")
    firefox.wait_for("cycle wins")


def test_training_and_the_list_of_runs(lab, firefox):
    firefox.visit(f"{lab.url}?page=train")
    firefox.wait_for("Epsilon start")
    firefox.click("Train")
    firefox.wait_for("What it has learned")
    firefox.click("Stop")
    firefox.wait_for("Resume")
    firefox.click("Runs")
    firefox.wait_for(lab.get("runs")[0]["name"])


def test_a_saved_page(firefox, built_page, tmp_path):
    snakelab.watch("ppo-6x6", seed=0).save("game.html")
    firefox.visit((tmp_path / "game.html").as_uri())
    firefox.wait_for("Next: it chooses")
    until(lambda: firefox.value(MOVES))
