"""The tests' real labs, clusters and crashes, which the benchmarks use too."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from clusters import cluster_of
from crashes import crash_again_and_again
from labs import Lab, until
from openings import failed_openings
from worlds import promised_worlds

__all__ = ["Lab", "cluster_of", "crash_again_and_again", "failed_openings", "promised_worlds", "until"]
