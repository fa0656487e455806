"""A run's metrics for TensorBoard."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from snakelab.files import writing_to
from snakelab.runs.folder import RunFolder


@contextmanager
def tensorboard_log(folder: RunFolder, steps: int) -> Iterator[Callable[[dict[str, Any]], None]]:
    """Gives a function that logs a row. Whatever an earlier process logged past `steps` is dropped."""
    from tensorboardX import SummaryWriter

    def log(row: dict[str, Any]) -> None:
        for name, value in (row | {f"endings/{name}": count for name, count in row["endings"].items()}).items():
            if isinstance(value, int | float):
                writer.add_scalar(name, value, row["steps"])

    with writing_to(folder.path):
        writer = SummaryWriter(str(folder.path.resolve() / "tensorboard"), purge_step=steps + 1, flush_secs=5)
    with writer:
        yield log
