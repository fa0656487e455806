"""Renaming, removing and bringing back lose nothing."""

import pytest

import snakelab
from snakelab import InputError


def post(lab, path, body=None, **query):
    return lab.http.post(f"/api/{path}", json=body, params=query)


def files_of(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_a_run_comes_back_whole_even_if_its_name_was_taken(lab):
    first = files_of(snakelab.train("move-scorer", generations=2, out=lab.runs / "mine").path)
    post(lab, "remove", {"kind": "run", "name": "mine"}).raise_for_status()
    assert "mine" not in [run["name"] for run in lab.get("runs")]
    second = files_of(snakelab.train("move-scorer", generations=1, out=lab.runs / "mine").path)
    post(lab, "bin/bring-back", id=lab.get("bin")[0]["id"]).raise_for_status()
    assert (files_of(lab.runs / "mine-2"), files_of(lab.runs / "mine"), lab.get("bin")) == (first, second, [])


@pytest.mark.parametrize("name", ["", " ", "a/b", "a\\b", "../out", ".bin", "nul", "a:b", "a\nb", "x" * 101, "other"])
def test_a_name_that_is_no_good_changes_nothing(lab, name):
    for each in ("kept", "other"):
        if not (lab.runs / each).exists():
            snakelab.train("move-scorer", generations=1, out=lab.runs / each)
    before = files_of(lab.runs)
    assert post(lab, "rename", {"item": {"kind": "run", "name": "kept"}, "to": name}).status_code == 400
    assert files_of(lab.runs) == before


def test_only_what_is_idle_and_ours_is_removed(lab):
    name = lab.train("move-scorer", speed=0)
    assert "Stop it first" in post(lab, "remove", {"kind": "run", "name": name}).json()["error"]
    lab.order(name, "stop")
    (lab.runs / "notes").mkdir()
    for kind, other in (("run", "notes"), ("run", ".."), ("sweep", name), ("agent", "greedy"), ("agent", "file:../x")):
        assert post(lab, "remove", {"kind": kind, "name": other}).status_code == 400
    assert post(lab, "bin/bring-back", id="..").status_code == 400
    post(lab, "remove", {"kind": "run", "name": name}).raise_for_status()
    post(lab, "bin/delete", ["..", "../notes"]).raise_for_status()
    assert ([each["name"] for each in lab.get("bin")], (lab.runs / "notes").exists()) == ([name], True)


def test_a_sweeps_run_is_changed_by_no_interface(lab):
    snakelab.sweep(["move-scorer"], out=lab.runs / "trial", seeds=1, generations=1, games=5, boards=["6x6"])
    name, before = "trial/1-move-scorer-seed0", files_of(lab.runs / "trial")
    assert "can't be changed alone" in lab.order(name, "resume", more=1).json()["error"]
    assert "can't be changed alone" in post(lab, "remove", {"kind": "run", "name": name}).json()["error"]
    with pytest.raises(InputError, match="can't be changed alone"):
        snakelab.resume(lab.runs / name, generations=2)
    assert files_of(lab.runs / "trial") == before


def test_a_removed_agent_plays_on_where_it_sits_and_comes_back_under_a_free_name(lab):
    def load(gene):
        return lab.http.post("/api/agents", params={"name": "net.txt"}, content=",".join([gene] * 18)).json()["id"]

    with lab.table() as table:
        table.open(first := load("1"))
        post(lab, "remove", {"kind": "agent", "name": first}).raise_for_status()
        assert table.ask("change", "scene", seed="")["players"][0]["name"] == "net.txt"
    second = load("2")
    post(lab, "bin/bring-back", id=lab.get("bin")[0]["id"]).raise_for_status()
    names = {agent["id"]: agent["name"] for agent in lab.get("agents")}
    assert (names[first], names[second]) == ("net.txt 2", "net.txt")
