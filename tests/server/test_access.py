import socket
import subprocess
import sys

import httpx
import psutil
import pytest
from labs import Lab
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

import snakelab

LINE = ",".join(["0.5"] * 18)


def test_it_binds_loopback_only(lab):
    listening = [each.laddr.ip for each in psutil.Process(lab.process.pid).net_connections() if each.status == "LISTEN"]
    assert listening == ["127.0.0.1"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "lab.example"},
        {"Host": "127.0.0.1.example"},
        {"Origin": "http://lab.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(lab, headers):
    """Only the headers are foreign: every connection is to the test's own lab."""
    assert lab.http.get("/", headers=headers).status_code == 403
    assert lab.http.post("/api/agents", content=LINE, headers=headers).status_code == 403
    address = f"ws://{headers.get('Host', f'127.0.0.1:{lab.port}')}/api/game"
    with socket.create_connection(("127.0.0.1", lab.port)) as link, pytest.raises(InvalidStatus, match="403"):
        connect(address, sock=link, origin=headers.get("Origin")).close()


def test_another_site_may_link_to_the_page_but_embed_nothing(lab):
    statuses = [lab.http.get(path, headers={"Sec-Fetch-Site": "cross-site"}).status_code for path in ("/", "/api/runs")]
    assert statuses == [200, 403]


def test_a_shared_lab_needs_a_token_and_guests_change_nothing(tmp_path):
    snakelab.train("move-scorer", generations=1, out=tmp_path / "runs/old")
    before = sorted(tmp_path.glob("runs/**/*"))
    with Lab(tmp_path / "runs", "--host", "127.0.0.1") as lab:
        owner, guest = (link.partition("token=")[2] for link in lab.links)
        for query in ("", "?token=wrong", "?token=é"):
            assert lab.http.get(f"/{query}").status_code == lab.http.get(f"/api/runs{query}").status_code == 403
        with pytest.raises(InvalidStatus, match="403"), lab.table():
            pass

        assert lab.http.get(f"/?token={guest}&page=runs").headers["location"] == "/?page=runs"
        assert (lab.get("lab")["owner"], lab.get("runs")[0]["name"]) == (False, "old")
        with lab.table(f"?token={guest}") as table:
            table.open("run:old", speed=9, answer="tick")
        for path in ("runs", "agents", "run?name=old", "run/test?name=old", "run/film?name=old&kind=gif"):
            assert lab.http.post(f"/api/{path}", json={"recipe": "q-table"}).status_code == 403
        for path in ("remove", "rename", "bin/bring-back?id=old", "bin/delete"):
            assert lab.http.post(f"/api/{path}", json={"kind": "run", "name": "old"}).status_code == 403
        assert sorted(tmp_path.glob("runs/**/*")) == before

        lab.http.get(f"/?token={owner}")
        assert lab.http.post("/api/agents", content=LINE).status_code == 200


def test_no_request_reaches_a_file_outside(lab):
    outside = snakelab.train("move-scorer", generations=1, out=lab.runs.parent / "outside")
    lab.runs.mkdir(exist_ok=True)
    (lab.runs / "linked").symlink_to(outside.path)
    if not (lab.runs / "linked").is_symlink():
        pytest.skip("this system makes no symbolic links")
    inner = snakelab.train("move-scorer", generations=1, out=lab.runs / "inner")
    inner.folder.best.unlink()
    inner.folder.best.symlink_to(outside.folder.best)

    for name in ("../outside", str(outside.path), "linked", "inner", "..", ".", "", "a\0b"):
        assert lab.http.get("/api/run/curves", params={"name": name}).status_code == 400
        for agent in (f"run:{name}", f"kept:1:{name}", f"file:../{name}/best", f"{name}/best.safetensors"):
            assert lab.http.get("/api/agent-file", params={"agent": agent}).status_code == 400
    for path in ("/%2e%2e/app.py", "/assets/..%2f..%2fapp.py", f"/{outside.folder.recipe}"):
        assert lab.http.get(path).status_code == 404
    for order in (
        {"recipe": str(outside.folder.recipe)},
        {"recipe": "move-scorer", "changes": {"start_from": str(outside.path)}},
    ):
        assert lab.http.post("/api/runs", json=order).status_code == 400
    assert "linked" not in [run["name"] for run in lab.get("runs")]


def test_uploads_have_a_limit_and_bad_ones_a_message(lab):
    with socket.create_connection(("127.0.0.1", lab.port)) as link:
        link.sendall(b"POST /api/agents HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 99999999\r\n\r\n")
        assert link.recv(100).startswith(b"HTTP/1.1 413")
    assert "has 2 numbers" in lab.http.post("/api/agents", content="1, 2").json()["error"]
    assert lab.http.post("/api/runs", content="{", headers={"Content-Type": "application/json"}).status_code == 400


def test_a_port_in_use_gets_a_clear_message(lab):
    command = [sys.executable, "-m", "snakelab", "serve", "--no-browser", "--port", str(lab.port)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (result.returncode, f"Port {lab.port} is in use" in result.stderr) == (2, True)
    assert httpx.get(lab.url, trust_env=False).status_code == 200
