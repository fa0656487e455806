"""A real Ray cluster of one-core nodes, on loopback."""

import atexit
import os
import secrets
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from unittest import mock

import psutil

_LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
_KEEPER = """
import sys
from ray.cluster_utils import Cluster

node = {"num_cpus": 1, "object_store_memory": 10**9, "node_ip_address": "127.0.0.1"}
cluster = Cluster(initialize_head=True, head_node_args=node | {"include_dashboard": False, "temp_dir": sys.argv[2]})
for _ in range(int(sys.argv[1]) - 1):
    cluster.add_node(**node)
print(cluster.address, flush=True)
sys.stdin.read()
"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def listening(processes):
    hosts = set()
    for process in processes:
        with suppress(psutil.Error):
            hosts |= {
                each.laddr.ip.removeprefix("::ffff:") for each in process.net_connections() if each.status == "LISTEN"
            }
    return hosts


@cache
def _short_folder():
    """Ray's sockets need a short path, and its own folder `ray` must exist wherever it keeps its files."""
    folder = tempfile.TemporaryDirectory(
        prefix="r", dir="/tmp" if os.name == "posix" else None, ignore_cleanup_errors=True
    )
    Path(folder.name, "ray").mkdir()
    atexit.register(folder.cleanup)
    return folder.name


def own_token():
    """For the nodes and their drivers, so that they neither read nor leave anything in the home or temporary folder."""
    token = secrets.token_hex(32)
    return mock.patch.dict(os.environ, RAY_AUTH_MODE="token", RAY_AUTH_TOKEN=token, RAY_TMPDIR=_short_folder())


class Cluster:
    def __init__(self, keeper):
        self._keeper = keeper
        self.address = next(line for line in keeper.stdout if line.startswith("127.0.0.1:")).strip()

    def processes(self):
        return self._keeper.children(recursive=True)

    def busy_workers(self):
        found = []
        for process in self.processes():
            with suppress(psutil.Error):
                found += [process] * " ".join(process.cmdline()).startswith("ray::_checked")
        return found


@contextmanager
def cluster_of(nodes):
    with own_token(), tempfile.TemporaryDirectory(prefix="", dir=_short_folder(), ignore_cleanup_errors=True) as folder:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        line = [sys.executable, "-c", _KEEPER, str(nodes), folder]
        with psutil.Popen(line, env=os.environ | _LOOPBACK, cwd=folder, **pipes) as keeper:
            try:
                yield Cluster(keeper)
            finally:
                for process in [*keeper.children(recursive=True), keeper]:
                    with suppress(psutil.Error):
                        process.kill()
