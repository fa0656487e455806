"""The docs' examples run, and their generated parts are current."""

import csv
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
LESSON = DOCS / "teaching.md"


def blocks(page):
    return re.findall(r"^```(sh|python|toml)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def skip_if_unavailable(message):
    if missing := re.search(r"This (trainer )?needs (JAX|[\w -]+, which isn't installed)", message):
        pytest.skip(f"an example needs {missing[2]}")


def apart(*arguments):
    """Ray's threads and sockets stay out of this process."""
    pytest.importorskip("ray", reason="an example needs Ray")
    with own_token():
        done = subprocess.run([sys.executable, "-m", "snakelab", *arguments], capture_output=True, text=True)
    return SimpleNamespace(status=done.returncode, err=done.stderr)


def test_an_agent_of_your_own_leaves_the_cache_of_compiled_code_usable():
    (example,) = [text for _, text in blocks(DOCS / "architecture.md") if "Timid" in text]
    Path("example.py").write_text(example, "utf-8")
    runpy.run_path("example.py")
    subprocess.run([sys.executable, "-m", "snakelab", "eval", "random"], check=True)


def test_make_demo(root, tmp_path):
    pytest.importorskip("jax", reason="the demo needs JAX")
    if not (root / ".venv/installed").exists():
        pytest.skip("make hasn't set up .venv")
    subprocess.run(
        ["make", "-C", root, "-o", ".venv/installed", "demo", "STEPS=100000", f"RUN={tmp_path}/demo"], check=True
    )
    assert {"game.gif", "curve.png"} <= {file.name for file in (tmp_path / "demo").iterdir()}


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page) and page != LESSON], ids=lambda page: page.name
)
def test_examples_run(page, cli):
    shutil.copytree(DOCS / "examples", "docs/examples")
    for language, text in blocks(page):
        if language == "sh":
            for program, *arguments in (shlex.split(line, comments=True) for line in text.splitlines()):
                result = apart(*arguments) if "--ray" in arguments else cli(*arguments)
                skip_if_unavailable(result.err)
                assert (program, result.status) == ("snakelab", 0), result.err
        elif language == "python":
            for library in re.findall(r"^import (stable_baselines3|torch|jax)", text, re.MULTILINE):
                pytest.importorskip(library, reason=f"an example needs {library}")
            for library in ("onnxruntime", "onnxscript") if "torch.onnx" in text else ():
                pytest.importorskip(library, reason=f"an example needs {library}")
            Path("example.py").write_text(text, "utf-8")
            runpy.run_path("example.py")
        else:
            Path("example.toml").write_text(text, "utf-8")
            assert snakelab.train("example.toml").metrics


def test_pupils_see_what_the_lesson_says(cli):
    pytest.importorskip("jax", reason="the lesson needs JAX")
    reports, said = {}, {}
    for language, text in blocks(LESSON):
        if language == "python":
            Path("room.py").write_text(text, "utf-8")
            continue
        for program, command, *arguments in map(shlex.split, text.splitlines()):
            scored = command in ("train", "eval", "compare")
            result = cli(command, *arguments, *["--json"] * scored)
            assert (program, result.status) == ("snakelab", 0), result.err
            said[command] = result.err
            for report in result.json.get("reports", [result.json.get("eval", result.json)]) if scored else ():
                reports.setdefault(Path(report["agent"]).as_posix(), report)
    expected = re.findall(r"^\| `(\S+)` \| [\d.]+ \| (\d+) to (\d+) \|", LESSON.read_text("utf-8"), re.MULTILINE)
    assert len(expected) == 7
    for name, low, high in expected:
        assert int(low) <= reports[name]["mean_score"] <= int(high), name
    table, ppo, cycle = reports["runs/table"], reports["runs/ppo"], reports["cycle"]
    assert table["min_score"] < 10 < 50 < table["max_score"]
    assert min(table["endings"]["body"], reports["runs/alive"]["endings"]["starved"]) > 500
    assert reports["runs/small"]["win_rate"] == reports["bot.py"]["win_rate"] == 0
    assert 0.5 < ppo["win_rate"] <= cycle["win_rate"] == 1
    assert ppo["mean_steps_to_win"] < cycle["mean_steps_to_win"]
    first, *_, last = map(int, re.findall(r"score (\d+)", said["film"]))
    assert (first < 18, last) == (True, 35)

    with Path("grades.csv").open(encoding="utf-8-sig") as file:
        best, starter = csv.DictReader(file)
    assert (best["agent"], float(best["win_rate"]), float(best["steps_to_win"]) > 800) == ("cycle", 1, True)
    bots = ["room.py", DOCS / "examples/bots/a_star.py", DOCS / "examples/bots/shortcuts.py"]
    room, a_star, shortcuts = (snakelab.evaluate(bot, board="8x8", games=15, seed=482913) for bot in bots)
    assert float(starter["mean_score"]) < 24 <= room.mean_score < 45 <= a_star.mean_score
    assert (a_star.win_rate < 1, shortcuts.win_rate, shortcuts.mean_steps_to_win < 800) == (True, 1, True)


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


def test_the_first_examples_show_learning(cli):
    (_, commands), (_, python) = blocks(DOCS / "commands.md")[:2]
    assert cli(*shlex.split(commands.splitlines()[0])[1:], "--json").json["eval"]["mean_score"] > 10
    Path("example.py").write_text(python, "utf-8")
    assert runpy.run_path("example.py")["report"].mean_score > 10


def test_every_machine_that_the_docs_start_in_a_cluster_checks_the_token():
    lines = [line for line in (DOCS / "ray.md").read_text("utf-8").splitlines() if line.startswith(("export", "ray "))]
    assert lines[0].startswith("export RAY_AUTH_MODE=token")
    assert "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER=1" in (DOCS / "ray.md").read_text("utf-8")


def test_the_records_name_the_best_that_is_published_and_the_fastest_peer():
    records, performance = ((DOCS / name).read_text("utf-8") for name in ("records.md", "performance.md"))
    assert ("46,415" in records, "83.5%" in records, "PufferLib" in performance) == (True, True, True)
    assert "46,415" in PAGES[0].read_text("utf-8")
