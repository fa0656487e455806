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
from snakelab.training.live import Pace
from snakelab.training.recipe import complete
from snakelab.usercode import load_code

_GRACE_SECONDS = 1


def main() -> None:
    # A thread that is left reading standard input itself aborts the exit, and on Windows can hang the import of a DLL.
    orders = open(os.dup(0), encoding="utf-8")  # noqa: SIM115, PTH123
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    job = json.loads(orders.readline())
    pace, folder = Pace(job["speed"]), Path(job["folder"])

    def obey() -> None:
        for line in orders:
            pace.set(**json.loads(line))
        signal.raise_signal(signal.SIGINT)
        time.sleep(_GRACE_SECONDS)
        pace.stop()

    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        threading.Thread(target=obey, daemon=True).start()
        load_code(*job["code"])
        if "recipe" in job:
            train(complete(job["recipe"]), out=folder, pace=pace)
        else:
            resume(folder, pace=pace, **job["budget"])
    except KeyboardInterrupt:
        pass
    except InputError as error:
        sys.exit(str(error))
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)


if __name__ == "__main__":
    main()
