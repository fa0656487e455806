"""Training as the lab's child process: python -m snakelab.server.training.child

The first line of standard input is the job, and each later line sets the pace. When standard input closes, as
it does when the lab stops for any reason, the run is saved and the process exits.
"""

import json
import os
import signal
import sys
import threading
import time
from pathlib import Path

from snakelab.api.training import resume, train
from snakelab.errors import InputError
from snakelab.runs.folder import RunFolder
from snakelab.server.training.pace_file import keep_pace
from snakelab.training.live import Pace
from snakelab.training.recipe import complete
from snakelab.usercode import load_code

REFUSED = 2  # the exit status after a mistake of the user's, which is then the last line of standard error
_GRACE_SECONDS = 1


def main() -> None:
    # A thread that is left reading standard input itself aborts the exit, and on Windows can hang the import of a DLL.
    orders = open(os.dup(0), encoding="utf-8")  # noqa: SIM115, PTH123
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    job = json.loads(orders.readline())
    pace, folder, speeds = Pace(job["speed"]), RunFolder(Path(job["folder"])), [job["speed"]]

    def obey() -> None:
        for order in map(json.loads, orders):
            pace.set(**order)
            speeds[0] = speeds[0] if order["speed"] == 0 else order["speed"]
        while not folder.recipe.exists():  # Stopped any sooner, it would leave nothing to go on from.
            time.sleep(0.05)
        signal.raise_signal(signal.SIGINT)
        time.sleep(_GRACE_SECONDS)
        pace.stop()

    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        threading.Thread(target=obey, daemon=True).start()
        load_code(*job["code"])
        if "recipe" in job:
            train(complete(job["recipe"]), out=folder.path, pace=pace)
        else:
            resume(folder.path, pace=pace, **job["budget"])
    except KeyboardInterrupt:
        pass
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(REFUSED)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        keep_pace(folder, speeds[0])


if __name__ == "__main__":
    main()
