"""The lab plays the bots in one folder, each in a process of its own."""

from pathlib import Path

import psutil
import pytest
from labs import Lab, until


@pytest.fixture(scope="module")
def bots(tmp_path_factory):
    return tmp_path_factory.mktemp("bots")


@pytest.fixture(scope="module")
def lab(bots, tmp_path_factory):
    with Lab(tmp_path_factory.mktemp("lab") / "runs", "--bots", bots) as running:
        yield running


def error_of(table):
    while (reply := table.receive())["type"] != "error":
        pass
    return reply["text"]


def test_a_bot_is_listed_marks_cells_shows_its_error_and_reloads(lab, bots):
    code = "def move(game):\n    game.mark([(0, 3)])\n    return {}\n"
    (bots / "mine.py").write_text(code.format("1 // (2 - game.steps)"), "utf-8")
    assert ("bot:mine.py", "bot") in [(each["id"], each["group"]) for each in lab.get("agents")]
    with lab.table() as table:
        table.open("bot:mine.py", "greedy", seed=1)
        assert table.ask("look", "scene", on=True)["insight"]["patch"] == [3]
        table.ask("step", "tick")
        table.send("step")
        assert "ZeroDivisionError at line 3" in error_of(table)
        head = table.body()[0]
        (bots / "mine.py").write_text(code.format("'right'"), "utf-8")
        table.ask("step", "tick")
        assert (table.frames[0]["step"], table.body()[0]) == (3, head + 1)
    until(lambda: len(psutil.Process(lab.process.pid).children()) == 1)  # The one that is started ahead.


def test_a_looping_bot_stalls_nobody(lab, bots):
    (bots / "stuck.py").write_text("def spin(game):\n    while True: pass\n", "utf-8")
    with lab.table() as stuck, lab.table() as other:
        stuck.send("open", setup={"players": ["bot:stuck.py:spin"]})
        other.open("greedy", seed=1)
        other.play_out()
        assert "more than 1 s, and was stopped at line 2" in error_of(stuck)


def test_no_code_runs_from_an_upload_or_a_link(lab, bots):
    code = f"open({str(Path('ran').absolute())!r}, 'w').close()\ndef move(game): return 0"
    outside = bots.parent / "outside.py"
    outside.write_text(code, "utf-8")
    assert lab.http.post("/api/agents", params={"name": "bot.py"}, content=code).status_code == 400
    with lab.table() as table:
        for player in ("bot:../outside.py", f"bot:{outside}", "outside.py", "file:outside.py"):
            table.send("open", setup={"players": [player[:100]]})
            assert error_of(table)
    assert not Path("ran").exists()


def test_a_race_stays_in_step_when_a_bot_fails(lab, bots):
    (bots / "late.py").write_text("def move(game):\n    return game.steps % 4 + 0 // (30 - game.steps)\n", "utf-8")
    with lab.table() as table:
        table.open("cycle", "bot:late.py", board="20x20", wrap=True, speed=None)
        assert "ZeroDivisionError" in table.wait_for("error")["text"]
        assert [frame["step"] for frame in table.frames] == [30, 30]
