"""Time every feature through every interface, small and large, and beside the peers that are at hand.

python benchmarks/speed.py [--write] [--peers FOLDER] [PART ...]

Each part prints Markdown. It runs in a process and a folder of its own, so one that fails or hangs loses no other.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

HERE = Path(__file__).resolve().parent
PAGE = HERE.parent / "docs/performance.md"

PARTS = {
    "environments": "environments.main",
    "peers": "peers.main",
    "playing": "playing.agents",
    "python": "playing.from_python",
    "training": "trainers.main",
    "interfaces": "interfaces.main",
    "bots": "bots.main",
    "models": "models.main",
    "search": "playing.search",
    "datasets": "playing.datasets",
    "commands": "commands.main",
    "pages": "commands.pages",
    "films": "films.main",
    "ten-times": "scaling.main",
    "browser": "browser.main",
}
ON_REQUEST = {"agreement": "peers.agreement", "spread": "spread.main"}
_MOST_SECONDS = 300  # for one part, with room for compiling


def _stop(process: psutil.Popen) -> None:
    for each in [*process.children(recursive=True), process]:
        with suppress(psutil.NoSuchProcess):
            each.kill()


def run_part(function: str, peers: Path | None) -> tuple[list[str], bool]:
    """Its lines, which are also shown as they come, and whether it got to its end."""
    module, lines = function.partition(".")[0], []
    script = f"import sys; sys.path.insert(0, {str(HERE)!r}); import {module}; {function}()"
    variables = os.environ | {"PYTHONUTF8": "1", "SNAKELAB_PEERS": str(peers.resolve()) if peers else ""}
    with tempfile.TemporaryDirectory() as scratch:
        process = psutil.Popen(
            [sys.executable, "-u", "-c", script], cwd=scratch, env=variables, stdout=subprocess.PIPE, encoding="utf-8"
        )
        alarm = threading.Timer(_MOST_SECONDS, _stop, [process])
        alarm.start()
        try:
            for line in process.stdout:
                print(line, end="", flush=True)
                lines.append(line.rstrip())
            return lines, process.wait() == 0
        finally:
            alarm.cancel()
            if process.poll() is None:
                _stop(process)


def markdown(lines: list[str]) -> str:
    """A line that is no row of a table becomes an item of a list."""
    text = "\n".join(line if line[:1] in ("|", "") else "- " + " ".join(line.split()) for line in lines)
    return re.sub(r"^(\|.*\n(?=-)|-.*\n(?=\|))", r"\1\n", text, flags=re.MULTILINE).strip()


def fill(page: Path, name: str, text: str) -> None:
    """Replace what stands between a part's two marks, if the page has them."""
    marks = re.compile(rf"(<!-- part {name} -->\n).*?(<!-- end -->)", re.DOTALL)
    page.write_text(marks.sub(lambda found: f"{found[1]}\n{text}\n\n{found[2]}", page.read_text("utf-8")), "utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS | ON_REQUEST))
    parser.add_argument("--write", action="store_true", help="put each part's figures in docs/performance.md")
    parser.add_argument("--peers", type=Path, metavar="FOLDER", help="programs that time peers: see that page")
    options, failed, began = parser.parse_args(), [], time.perf_counter()
    if unknown := set(options.parts) - (PARTS | ON_REQUEST).keys():
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    if options.peers and not options.peers.is_dir():
        parser.error(f"{options.peers} is no folder")
    for name in options.parts or PARTS:
        print(f"\n== {name}", flush=True)
        start = time.perf_counter()
        lines, whole = run_part((PARTS | ON_REQUEST)[name], options.peers)
        if not whole:
            failed.append(name)
        if options.write:
            fill(PAGE, name, markdown(lines if whole else [*lines, "This part failed before its end."]))
        print(f"== {name} {'took' if whole else 'FAILED after'} {time.perf_counter() - start:.0f} s", flush=True)
    print(f"\nIn all, {time.perf_counter() - began:.0f} s." + f" Failed: {', '.join(failed)}." * bool(failed))
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
