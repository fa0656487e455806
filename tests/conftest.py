import json
import os
import re
import shutil
import signal
import sys
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings
from labs import Lab
from playwright.sync_api import expect, sync_playwright
from screens import DESK

import snakelab
from snakelab import usercode
from snakelab.cli import main
from snakelab.scenes.page import TEMPLATE
from snakelab.senses.catalogue import built_in_senses
from snakelab.training.recipe import RECIPE_KINDS

os.environ.setdefault("OMP_NUM_THREADS", "1")  # PyTorch's threads crawl when they have to share the cores.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job, and its children, ignore Ctrl-C.
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]


_SLOW_FOLDERS = ("browser", "server", "project")
_SLOW_FILES = ("test_ray", "test_crashes", "test_terminal", "test_perfect", "test_shipped", "test_edits", "test_pages")


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name in _SLOW_FOLDERS or item.path.stem in _SLOW_FILES:
            item.add_marker("slow")


@pytest.fixture(autouse=True)
def _clean_slate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with (
        mock.patch.dict(RECIPE_KINDS),
        mock.patch.dict(built_in_senses()),
        mock.patch.dict(usercode._registry),
        mock.patch.dict(usercode._clashes),
    ):
        yield


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def reference():
    """The files that the original projects published, which aren't ours to commit."""
    folder = ROOT.parent / "shared" / "reference"
    if not folder.is_dir():
        pytest.skip("the original projects' files are not in ../shared/reference")
    return folder


@pytest.fixture(scope="session")
def small_runs(tmp_path_factory):
    """A short run of each of the three neuroevolution systems. Tests don't change them."""
    folder = tmp_path_factory.mktemp("runs")
    sizes = {"rays": 100, "compact": 500, "move-scorer": 20}
    return {
        name: snakelab.train(name, generations=12, seed=1, out=folder / name, set={"trainer.population": size})
        for name, size in sizes.items()
    }


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run the command line in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["snakelab", *map(str, arguments)])
        monkeypatch.setattr("signal.signal", lambda *_: None)
        monkeypatch.setattr(sys, "unraisablehook", sys.unraisablehook)
        capsys.readouterr()
        with pytest.raises(SystemExit) as exit_:
            main()
        return Result(exit_.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def built_page():
    if not TEMPLATE.exists():
        pytest.skip("the page isn't built: run python web/build.py")


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with Lab(tmp_path_factory.mktemp("lab") / "runs") as running:
        yield running


def _browser_program(*names):
    """The first is also the environment variable that may say where it is."""
    program = os.environ.get(names[0].upper()) or next(filter(None, map(shutil.which, names)), None)
    if not program:
        give_up = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        give_up(f"it needs a browser: {names[0]} on PATH, or {names[0].upper()}")
    return program


@pytest.fixture(scope="session")
def firefox_program():
    return _browser_program("firefox", "firefox-esr")


@pytest.fixture(scope="session")
def chromium():
    program = _browser_program("chromium", "chromium-browser")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        browser = playwright.chromium.launch(executable_path=program, args=[*quiet, "--enable-unsafe-swiftshader"])
        expect.set_options(timeout=60_000)
        yield browser
        browser.close()


@pytest.fixture
def new_page(chromium):
    """Opens pages that fail the test on any console error, and on any request that leaves loopback or a file makes."""
    contexts, faults = [], []

    def open_page(url, *, allowed=None, script=None, **options):
        contexts.append(chromium.new_context(**{"viewport": DESK, **options}))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)

        def note(message):
            if message.type == "error" and not (allowed and re.search(allowed, message.text)):
                faults.append(message.text)

        page.on("console", note)
        page.on("pageerror", lambda error: faults.append(str(error)))

        def check(request):
            opened = request.url.startswith("file:") and request.is_navigation_request()
            if not (opened or (url.startswith("http") and "//127.0.0.1:" in request.url)):
                faults.append(request.url)

        page.on("request", check)
        if script:
            page.add_init_script(script)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
