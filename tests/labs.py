"""A real lab, in a process of its own, on loopback."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx
import pytest
from websockets.sync.client import connect

from snakelab.server.app import PAGE


def until(condition, seconds=90):
    """The condition's first true value."""
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.05)
    return value


_ON_CUE = """
import os, signal, sys, threading, time, snakelab.cli
def wait(file):
    while not os.path.exists(file):
        time.sleep(0.05)
    signal.raise_signal(signal.SIGINT)
threading.Thread(target=wait, args=[sys.argv.pop(1)], daemon=True).start()
snakelab.cli.main()
"""


def interruptible(cue):
    """The command line, which gets a Ctrl-C once the file `cue` exists. Windows can't send one to a single process."""
    return [sys.executable, "-c", _ON_CUE, str(cue)]


class Lab:
    def __init__(self, runs, *options, port=0, env=None):
        if not env and not (PAGE / "index.html").exists():
            pytest.skip("the lab's page isn't built: run python web/build.py")
        self.runs, self._log = runs, runs.with_name(f"{runs.name}-{time.monotonic_ns()}.log")
        self._stop_file = self._log.with_suffix(".stop")
        command = [
            *interruptible(self._stop_file),
            "serve",
            "--no-browser",
            "--port",
            str(port),
            "--runs",
            runs,
            *options,
        ]
        with self._log.open("w") as log:
            self.process = subprocess.Popen(command, stderr=log, env=env, cwd=runs.parent)
        until(lambda: "Ctrl-C" in self.log or self.process.poll() is not None)
        self.links = re.findall(r"http://\S+", self.log)
        self.url = self.links[0].partition("/?")[0].rstrip("/")
        self.port = int(self.url.rpartition(":")[2])
        self.http = httpx.Client(base_url=self.url, timeout=120, trust_env=False)

    @property
    def log(self):
        return self._log.read_text()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop()
        assert "Traceback" not in self.log, self.log

    def stop(self, how=signal.SIGINT):
        self.http.close()
        if os.name == "nt" and how == signal.SIGINT:
            self._stop_file.touch()
        else:
            self.process.send_signal(how)
        return self.process.wait(90)

    def get(self, path, **query):
        return self.http.get(f"/api/{path}", params=query).raise_for_status().json()

    def train(self, recipe, speed=None, **changes):
        order = {"recipe": recipe, "speed": speed, "changes": {key.replace("__", "."): v for key, v in changes.items()}}
        return self.http.post("/api/runs", json=order).raise_for_status().json()["name"]

    def order(self, name, do, **rest):
        return self.http.post("/api/run", params={"name": name}, json={"do": do, **rest})

    @contextmanager
    def table(self, query="", **options):
        with connect(
            f"{self.url.replace('http', 'ws')}/api/game{query}", proxy=None, max_size=None, **options
        ) as socket:
            yield Table(socket)


class Table:
    """A client that keeps each game's cells from the diffs alone."""

    def __init__(self, socket):
        self.socket, self.cells, self.frames = socket, [], []
        self.players, self.brain, self.insight = [], None, None

    def send(self, type, **fields):
        self.socket.send(json.dumps({"type": type, **fields}))

    def receive(self, timeout=90):
        self.text = self.socket.recv(timeout)
        reply = json.loads(self.text)
        if reply["type"] == "scene":
            self.cells = [{} for _ in reply["seats"]]
        for cells, frame in zip(self.cells, reply.get("seats", []), strict=False):
            for cell, value in zip(frame["cells"][::2], frame["cells"][1::2], strict=True):
                cells[cell] = value
                if not value:
                    del cells[cell]
        if "seats" in reply:
            self.frames, self.insight = reply["seats"], reply.get("insight")
            self.players, self.brain = reply.get("players", self.players), reply.get("brain", self.brain)
        return reply

    def wait_for(self, kind):
        while (reply := self.receive())["type"] != kind:
            assert reply["type"] != "error", reply
            if reply["type"] == "tick":
                self.send("ack")
        return reply

    def ask(self, type, answer, **fields):
        self.send(type, **fields)
        return self.wait_for(answer)

    def open(self, *players, speed=0, answer="scene", **setup):
        self.send("speed", speed=speed)
        return self.ask("open", answer, setup={"players": players, **setup})

    def play_out(self):
        self.send("speed", speed=None)
        while not all("ending" in frame for frame in self.frames):
            self.wait_for("tick")
            self.send("ack")

    def body(self, seat=0):
        cells = self.cells[seat]
        return sorted((cell for cell in cells if cells[cell] > 0), key=cells.get, reverse=True)
