"""The product as users get it: installed from a wheel, away from the checkout."""

import json
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from labs import Lab, until
from playwright.sync_api import expect
from screens import number


def install(source, folder):
    """The environment variables under which snakelab is the one installed from `source`."""
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--target", folder, source]
    subprocess.run(pip, check=True)
    variables = os.environ | {"PYTHONPATH": str(folder)}
    where = subprocess.check_output([sys.executable, "-c", "import snakelab; print(snakelab.__file__)"], env=variables)
    assert str(folder) in where.decode()
    return variables


@pytest.fixture(scope="module")
def installed(root, tmp_path_factory):
    if not runpy.run_path(root / "web/build.py")["has_node"]():
        pytest.skip("building the browser's page needs Node")
    folder = tmp_path_factory.mktemp("wheel")
    # From a copy, since building empties the folder of the page that other tests are serving.
    left_out = shutil.ignore_patterns(".venv", ".git", ".*_cache", "node_modules", "docs", "tests")
    source = shutil.copytree(root, folder / "source", ignore=left_out)
    if (root / "web/node_modules").exists():
        (source / "web/node_modules").symlink_to(root / "web/node_modules")
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, source], check=True)
    return install(next(folder.glob("*.whl")), folder / "site")


@pytest.fixture
def installed_from_git(root, tmp_path):
    if not (root / ".git").exists():
        pytest.skip("this is not a git checkout")
    return install(f"git+{root.as_uri()}", tmp_path / "site")


@pytest.mark.parametrize("how", ["installed", "installed_from_git"])
def test_the_lab_works_away_from_the_checkout(request, tmp_path, new_page, how):
    with Lab(tmp_path / "runs", env=request.getfixturevalue(how)) as lab:
        page = new_page(f"{lab.url}?agent=ppo-5x5x5")
        expect(page.get_by_role("img", name="The 5x5x5 board in 3-D")).to_be_visible()
        until(lambda: number(page, "Score") > 0)
        page.close()


def test_a_game_becomes_a_page_away_from_the_checkout(installed, new_page):
    subprocess.run([sys.executable, "-m", "snakelab", "watch", "greedy", "--html", "g.html"], env=installed, check=True)
    page = new_page(Path("g.html").resolve().as_uri())
    until(lambda: number(page, "Moves") > 0)


def test_own_code_goes_through_train_resume_and_eval(root, installed):
    def snakelab(command):
        line = [sys.executable, "-m", "snakelab", *command.split(), "--json"]
        return subprocess.run(line, env=installed, capture_output=True, text=True, check=False)

    code = (root / "docs/examples/mine.py").read_text()
    assert len(code.splitlines()) <= 20
    Path("mine.py").write_text(code)
    trained = snakelab(
        "train rays --code mine.py --set sense=lookout --set trainer.fitness=hungry --generations 3 --out run"
    )
    resumed = json.loads(snakelab("resume run --code mine.py --generations 20").stdout)
    assert resumed["steps"] > json.loads(trained.stdout)["steps"]
    assert json.loads(snakelab("eval run --code mine.py").stdout)["mean_score"] == resumed["eval"]["mean_score"] > 10

    refused = snakelab("eval run")
    assert (refused.returncode, "--code" in refused.stderr) == (2, True)

    Path("mine.py").write_text(code.replace("np.sign(", "0 * np.sign("))
    assert json.loads(snakelab("eval run --code mine.py --sense lookout").stdout)["mean_score"] < 2


def test_a_first_bot_needs_no_other_step(installed):
    for command in ("new bot.py", "eval bot.py --games 9", "watch bot.py", "compare bot.py perfect --games 9 --json"):
        line = [sys.executable, "-m", "snakelab", *command.split()]
        done = subprocess.run(line, env=installed, capture_output=True, check=True)
    assert [report["agent"] for report in json.loads(done.stdout)["reports"]] == ["bot.py", "perfect"]
