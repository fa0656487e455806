"""Comparing and stopping runs."""

import snakelab


def contents(path):
    """Everything in a run folder but its timings."""
    run = snakelab.open_run(path)
    agents = [run.folder.best, *run.folder.champions().values()]
    return (
        {file.name: file.read_bytes() for file in agents},
        [{key: value for key, value in row.items() if key not in ("seconds", "progress")} for row in run.metrics],
        {name: tensor.tobytes() for name, tensor in run.folder.read_checkpoint().tensors.items()},
    )


def stop_at(rounds):
    seen = []

    def watcher(row):
        seen.append(row)
        if len(seen) == rounds:
            raise KeyboardInterrupt

    return watcher
