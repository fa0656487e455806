"""Reaching a Ray cluster, and running tasks on it that can safely be run twice."""

import logging
import os
import pickle
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cache
from typing import Any

from snakelab.errors import InputError, needing_extra, require_kind
from snakelab.jit import source_digest
from snakelab.usercode import for_another_process, register

LOCAL = "local"
_NETWORKED = "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"  # Ray reads it on import. Unless it is 0, Ray listens to the network.
_CONNECT_SECONDS = 12
_POLL_SECONDS = 1
_RETRIES = 20  # of a task whose worker dies


def _split(address: str) -> tuple[str, int]:
    host, _, port = address.strip().rpartition(":")
    if not (host and "/" not in host and port.isdecimal() and len(port) < 6 and 0 < int(port) < 2**16):
        raise InputError(f"{address[:80]!r} is not a Ray address. Give 'local', or the head's HOST:PORT.")
    return host.strip("[]"), int(port)


@contextmanager
def connected(address: str | None) -> Iterator[None]:
    """Join the cluster at HOST:PORT, or start one on loopback for `local`. A connection that exists is kept."""
    if address is None or ("ray" in sys.modules and sys.modules["ray"].is_initialized()):
        yield
        return
    require_kind(address, str, "A Ray address is text")
    if address == LOCAL or _split(address)[0] in ("localhost", "127.0.0.1", "::1"):
        if "ray" in sys.modules and os.environ.get(_NETWORKED) != "0":
            raise InputError(
                f"Ray is imported already, and would use the network instead of loopback. Set {_NETWORKED}=0 "
                "before importing it, or call ray.init yourself."
            )
        os.environ[_NETWORKED] = "0"
    os.environ.setdefault(_NETWORKED, "1")  # Without it, macOS and Windows can't join other machines.
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    with needing_extra("ray", "Ray"):
        import ray
    if address != LOCAL:
        _require_answer(address)
    on_stop = signal.getsignal(signal.SIGTERM)
    try:
        own = {"include_dashboard": False} if address == LOCAL else {}
        ray.init(address.strip(), logging_level=logging.ERROR, log_to_driver=False, **own)
    except (ConnectionError, RuntimeError, ValueError, ray.exceptions.RayError) as error:
        raise InputError(f"Can't join the Ray cluster at {address}: {str(error)[:300]}") from error
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, on_stop)
    try:
        yield
    finally:
        ray.shutdown()


def _require_answer(address: str) -> None:
    """Ray itself goes on trying for many minutes."""
    from ray._raylet import GcsClient  # type: ignore[attr-defined]

    advice = "Start one with `ray start --head`, and give the address that it prints."
    try:
        socket.create_connection(_split(address), _CONNECT_SECONDS / 4).close()
    except OSError as error:
        raise InputError(f"No Ray cluster answers at {address}: {error.strerror or error}. {advice}") from error
    answer: Future[None] = Future()

    def ask() -> None:
        try:
            GcsClient(address=address.strip())
            answer.set_result(None)
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=ask, daemon=True).start()
    try:
        answer.result(_CONNECT_SECONDS)
    except Exception as error:
        raise InputError(
            f"What listens at {address} doesn't answer as a Ray cluster, or wants another token than this machine's. "
            + advice
        ) from error


def cores() -> int:
    import ray

    count = int(ray.cluster_resources().get("CPU", 0))
    if not count:
        raise InputError("The Ray cluster has no cores to work on. Add a node with `ray start --address`.")
    return count


def _checked(digest: str, function: Callable[..., Any], *arguments: Any) -> Any:
    if digest != source_digest("**/*.py", "**/*.toml"):
        raise InputError(
            f"The node {socket.gethostname()} has another version of snakelab or of Numba. Install the same."
        )
    return function(*arguments)


@cache
def _remote() -> Any:
    import ray

    return ray.remote(num_cpus=1, max_retries=_RETRIES)(_checked)


def submit(function: Callable[..., Any], *arguments: Any) -> Any:
    """Start a plain function of this package on one core. Returns a handle for `result`."""
    return _remote().remote(source_digest("**/*.py", "**/*.toml"), function, *arguments)


def first_done(tasks: list[Any]) -> Any:
    """Wait for one of the tasks to end."""
    import ray

    while not (done := ray.wait(tasks, timeout=_POLL_SECONDS)[0]):
        cores()  # With no node left to work on, it would wait for ever.
    return done[0]


def result(task: Any) -> Any:
    import ray

    try:
        return ray.get(task)
    except ray.exceptions.RayError as error:
        cause = getattr(error, "cause", error)
        if isinstance(cause, InputError):
            raise cause from None
        last_line = str(cause).strip().splitlines()[-1][:300]
        raise InputError(f"The Ray cluster failed: {last_line} Each node needs this same snakelab.") from error


def abandon(tasks: list[Any]) -> None:
    import ray

    for task in tasks:
        ray.cancel(task, force=True)


def pack_with_code(*values: Any) -> bytes:
    """Values for a worker. Users' functions go along whole, since their files aren't there."""
    from ray import cloudpickle

    functions = for_another_process()
    for module in filter(None, {sys.modules.get(each.function.__module__) for each in functions}):
        cloudpickle.register_pickle_by_value(module)
    return cloudpickle.dumps((functions, values))


def unpack_with_code(data: bytes) -> tuple[Any, ...]:
    functions, values = pickle.loads(data)  # From the driver of this job, never from a file.
    register(functions)
    return values
