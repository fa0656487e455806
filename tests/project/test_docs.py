"""The docs' examples run, and their generated parts are current."""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from clusters import own_token

import snakelab

DOCS = Path(__file__).parents[2] / "docs"
PAGES = [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(sh|python|toml)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def apart(*arguments):
    """Ray's threads and sockets stay out of this process."""
    pytest.importorskip("ray")
    with own_token():
        done = subprocess.run([sys.executable, "-m", "snakelab", *arguments], capture_output=True, text=True)
    return SimpleNamespace(status=done.returncode, err=done.stderr)


def test_an_agent_of_your_own_leaves_the_cache_of_compiled_code_usable():
    (example,) = [text for _, text in blocks(DOCS / "architecture.md") if "Timid" in text]
    Path("example.py").write_text(example, "utf-8")
    runpy.run_path("example.py")
    subprocess.run([sys.executable, "-m", "snakelab", "eval", "random"], check=True)


def test_make_demo(root, tmp_path):
    if not (root / ".venv/installed").exists():
        pytest.skip("make hasn't set up .venv")
    subprocess.run(
        ["make", "-C", root, "-o", ".venv/installed", "demo", "STEPS=100000", f"RUN={tmp_path}/demo"], check=True
    )
    assert {"game.gif", "curve.png"} <= {file.name for file in (tmp_path / "demo").iterdir()}


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_examples_run(page, cli):
    shutil.copytree(DOCS / "examples", "docs/examples")
    for language, text in blocks(page):
        if language == "sh":
            for program, *arguments in (shlex.split(line, comments=True) for line in text.splitlines()):
                result = apart(*arguments) if "--ray" in arguments else cli(*arguments)
                assert (program, result.status) == ("snakelab", 0), result.err
        elif language == "python":
            Path("example.py").write_text(text, "utf-8")
            runpy.run_path("example.py")
        else:
            Path("example.toml").write_text(text, "utf-8")
            assert snakelab.train("example.toml").metrics


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        file = page.parent / target if target else page
        assert file.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_generated_parts_are_current():
    assert (DOCS / "settings.md").read_text("utf-8") == runpy.run_path(str(DOCS / "make_settings.py"))["page"]()
    assert (DOCS / "examples/mine.py").read_text("utf-8") in (DOCS / "own-code.md").read_text("utf-8")
