"""Make a finished run's champion a built-in agent, with its training time noted in its file.

python benchmarks/ship.py RUN NAME
"""

import sys
from pathlib import Path

import snakelab
from snakelab.training.recipe import recipe_of

if __name__ == "__main__":
    run, name = snakelab.open_run(sys.argv[1]), sys.argv[2]
    agent = run.champion
    if not run.ledger.finished or recipe_of(agent).budget.limits.keys() != {"steps"}:
        sys.exit("The run must be finished, on a budget in steps.")
    agent.origin["training_seconds"] = round(run.seconds, 1)
    snakelab.save_agent(
        agent, Path(snakelab.__file__).parent / "agents" / "shipped" / f"{name}.safetensors", force=True
    )
