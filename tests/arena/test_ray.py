"""A real cluster of two nodes gives the results of local threads, bit for bit."""

import json
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from clusters import cluster_of, free_port, listening, own_token
from labs import until
from run_folders import contents

import snakelab

pytest.importorskip("ray", reason="it needs Ray, from the extra ray")

SHORT_TASKS = "import snakelab.cli, snakelab.training.cluster as runs; runs.TASK_SECONDS = 0.3; snakelab.cli.main()"


@pytest.fixture(scope="module")
def cluster():
    with cluster_of(2) as running:
        yield running


def start(*arguments):
    line = [sys.executable, "-c", SHORT_TASKS, *map(str, arguments), "--json"]
    return psutil.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def finish(process):
    out, err = process.communicate(timeout=240)
    assert process.returncode == 0, err
    return json.loads(out)


def kill_a_worker(cluster, process):
    def killed():
        assert process.poll() is None, process.communicate()
        for worker in cluster.busy_workers():
            with suppress(psutil.NoSuchProcess):
                worker.kill()
                return True
        return False

    until(killed)


def test_a_population_with_the_users_own_code_survives_a_killed_worker(cluster, root):
    code = root / "docs/examples/mine.py"
    changes = {"sense": "lookout", "trainer.fitness": "hungry", "trainer.population": 301}
    settings = [f"--set={key}={value}" for key, value in changes.items()]
    process = start(
        "train", "rays", "--generations", 40, "--code", code, *settings, "--out", "run", "--ray", cluster.address
    )
    until(lambda: Path("run/metrics.jsonl").exists() or process.poll() is not None)
    assert listening([process, *cluster.processes()]) == {"127.0.0.1"}
    kill_a_worker(cluster, process)
    finish(process)
    snakelab.load_code(code)
    assert contents("run") == contents(snakelab.train("rays", generations=40, set=changes))


def test_a_mix_of_boards_with_shared_games(cluster):
    here = snakelab.train("universal", board="4x4", generations=2)  # First, so that each node needn't compile.
    finish(start("train", "universal", "--board", "4x4", "--generations", 2, "--out", "run", "--ray", cluster.address))
    assert contents("run") == contents(here)


def test_evaluations(cluster):
    agents = ["q-table", "perfect", "ppo-10x10"]
    here = snakelab.compare(agents, board="8x8", games=101, record="near.jsonl")
    data = finish(
        start("compare", *agents, "--board", "8x8", "--games", 101, "--record", "far.jsonl", "--ray", cluster.address)
    )
    assert [each | {"seconds": 0} for each in data["reports"]] == [
        json.loads(json.dumps(report.as_dict())) | {"seconds": 0} for report in here
    ]
    assert Path("far.jsonl").read_bytes() == Path("near.jsonl").read_bytes()


def test_a_sweep_survives_a_killed_worker(cluster):
    options = "--seeds", 2, "--steps", 600_000, "--board", "5x5", "--set", "keep=4", "--set", "validation.games=20"
    Path("quick.toml").write_text('extends = "ppo"\nvalidation.every = 100_000')
    finish(start("sweep", "quick.toml", "compact", *options, "--out", "near"))
    process = start("sweep", "quick.toml", "compact", *options, "--out", "far", "--ray", cluster.address)
    until(lambda: list(Path("far").glob("*/recipe.toml")) or process.poll() is not None)
    kill_a_worker(cluster, process)
    finish(process)
    runs = [recipe.parent.name for recipe in Path("near").glob("*/recipe.toml")]
    assert len(runs) == 4
    for run in runs:
        assert contents(Path("far", run)) == contents(Path("near", run))
    assert Path("far/runs.csv").read_text() == Path("near/runs.csv").read_text()


def test_a_wrong_token_is_named(cluster):
    with own_token():
        process = start("eval", "random", "--ray", cluster.address)
    _, err = process.communicate(timeout=30)
    assert (process.returncode, "token" in err.splitlines()[-1], "Traceback" in err) == (2, True, False), err


def test_local_starts_a_cluster_on_loopback_and_takes_it_down():
    with own_token():
        process, hosts, seen = start("eval", "move-scorer", "--ray", "local"), set(), set()
    while process.poll() is None:
        with suppress(psutil.Error):
            seen |= set(process.children(recursive=True))
            hosts |= listening([process, *seen])
        time.sleep(0.2)
    assert finish(process)["mean_score"] == snakelab.evaluate("move-scorer").mean_score
    assert hosts == {"127.0.0.1"}
    until(lambda: not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in seen), 20)


def test_a_cluster_that_is_not_there():
    with own_token(), socket.create_server(("127.0.0.1", 0)) as mute:
        addresses = f"127.0.0.1:{free_port()}", f"127.0.0.1:{mute.getsockname()[1]}", "nowhere"
        for address, cause in zip(addresses, ("No Ray cluster", "doesn't answer as", "not a Ray address"), strict=True):
            process = start("train", "rays", "--ray", address)
            _, err = process.communicate(timeout=30)
            assert (process.returncode, cause in err, "Traceback" in err) == (2, True, False), err
    assert not Path("runs").exists()


def test_ray_that_was_imported_for_the_network_is_not_started_as_local(monkeypatch):
    monkeypatch.delenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", raising=False)
    with pytest.raises(snakelab.InputError, match="imported already"):
        snakelab.evaluate("random", ray="local")


def test_what_cannot_be_spread_says_so():
    with pytest.raises(snakelab.InputError, match="can't be spread"):
        snakelab.train("q-table", ray="local")
    with pytest.raises(snakelab.InputError, match="Give it as a file"):
        snakelab.evaluate(lambda game: 0, ray="local")


def test_an_onnx_model(cluster):
    pytest.importorskip("onnxruntime")
    file = snakelab.export("ppo-5x5", "model.onnx")
    finish(start("eval", file, "--games", 600, "--max-steps", 40, "--record", "spread.jsonl", "--ray", cluster.address))
    snakelab.evaluate(file, games=600, max_steps=40, record="local.jsonl")
    assert Path("spread.jsonl").read_bytes() == Path("local.jsonl").read_bytes()


def test_bots_play_on_the_nodes_as_they_do_here(cluster):
    Path("dice.py").write_text("import random\ndef move(game): return random.randrange(4)", "utf-8")
    Path("broken.py").write_text("def move(game): return 1 / 0", "utf-8")
    here = snakelab.evaluate("dice.py", games=51)
    assert finish(start("eval", "dice.py", "--games", 51, "--ray", cluster.address))["steps"] == here.steps
    both = finish(start("compare", "dice.py", "broken.py", "--games", 51, "--ray", cluster.address))
    assert (both["reports"][0]["steps"], both["failures"][0]["agent"]) == (here.steps, "broken.py")
