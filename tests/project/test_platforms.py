"""What other systems need, as far as it shows on any."""

import io
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

import pytest
from packaging.requirements import Requirement

from snakelab.runs.folder import RunFolder
from snakelab.server.training import processes


def python(script, **variables):
    done = subprocess.run([sys.executable, "-c", script], env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_an_intel_mac_is_pinned_to_the_last_numba_that_has_wheels(root):
    lines = [line for line in (root / "constraints.txt").read_text().splitlines() if not line.startswith("#")]
    mac = {"sys_platform": "darwin", "platform_machine": "x86_64"}
    pins = [each for each in map(Requirement, lines) if not each.marker or each.marker.evaluate(mac)]
    assert [str(each.specifier) for each in pins if each.name in ("llvmlite", "numba")] == ["==0.45.1", "==0.62.1"]


def test_scripts_are_served_as_scripts_whatever_the_registry_says():
    script = """
import mimetypes, pathlib
mimetypes.add_type("text/plain", ".js")
from snakelab.server.access import Access
from snakelab.server.app import create_app
from starlette.responses import FileResponse
create_app(pathlib.Path("runs"), Access(), [])
print(FileResponse("index.js").media_type)
"""
    assert python(script) == "text/javascript"


def test_jax_takes_only_the_gpu_memory_that_it_uses():
    pytest.importorskip("jax", reason="it needs JAX")
    script = "import os; os.environ.pop('{0}', 0); import snakelab.training.gradients; print(os.environ['{0}'])"
    assert python(script.format("XLA_PYTHON_CLIENT_PREALLOCATE")) == "false"


def test_a_run_of_the_lab_is_out_of_reach_of_the_consoles_ctrl_c(monkeypatch):
    started = mock.Mock(side_effect=OSError)
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
    monkeypatch.setattr(subprocess, "Popen", started)
    monkeypatch.setattr(tempfile, "TemporaryFile", io.BytesIO)
    with pytest.raises(OSError):  # noqa: PT011
        processes.TrainingProcess(RunFolder(Path("run")), {}, None)
    assert started.call_args.kwargs.items() >= {"start_new_session": True, "creationflags": 0x200}.items()


def test_no_thread_of_a_labs_run_waits_on_standard_input():
    """Loading a DLL looks at standard input, and on Windows waits for any thread that is reading it."""
    Path("mine.py").write_text("import os; print(os.read(0, 1), flush=True); os._exit(0)")
    job = json.dumps({"speed": None, "folder": "run", "code": ["mine.py"]})
    line, pipes = [sys.executable, "-m", "snakelab.server.training.child"], subprocess.PIPE
    with subprocess.Popen(line, stdin=pipes, stdout=pipes, text=True) as child:
        print(job, file=child.stdin, flush=True)
        assert (child.wait(60), child.stdout.read()) == (0, "b''\n")


def test_joining_another_machine_is_switched_on_for_macos_and_windows():
    """Ray is absent here, so nothing is contacted."""
    script = """
import os, sys, snakelab
sys.modules["ray"] = None
os.environ.pop("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", None)
from snakelab.arena import cluster
cluster.sys = type("sys", (), {"modules": {}})
try:
    cluster.connected("head.invalid:6379").__enter__()
except snakelab.InputError:
    print(os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"])
"""
    assert python(script) == "1"


def test_the_extras_are_imported_only_when_they_are_used():
    code = """
import sys, snakelab, snakelab.server.app
snakelab.evaluate(snakelab.train("q-table", episodes=100).champion, games=1)
sys.exit(" ".join({"onnx", "onnxruntime", "ray", "torch", "stable_baselines3", "jax"} & sys.modules.keys()) or 0)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
