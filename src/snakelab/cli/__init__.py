"""The command line. Each command imports what it needs when it runs, so that --help starts at once."""

import signal
import sys
import threading
from typing import Any

import typer

from snakelab.cli import (
    compare,
    eval_,
    export,
    film,
    import_,
    list_,
    new,
    play,
    plot,
    resume,
    serve,
    sweep,
    train,
    watch,
)
from snakelab.cli.options import StrictCommand, with_groups
from snakelab.errors import InputError

app = typer.Typer(
    help="A laboratory for Snake AI. Start with: snakelab serve",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _module in (serve, new, train, resume, eval_, compare, sweep, watch, play, plot, film, list_, import_, export):
    app.command(_module.__name__.rpartition(".")[2].rstrip("_"), cls=StrictCommand)(with_groups(_module.command))


def _interrupt_again(unraisable: Any) -> None:
    """Python drops a Ctrl-C that arrives while a finaliser runs."""
    if unraisable.exc_type is KeyboardInterrupt:
        threading.Timer(0.05, signal.raise_signal, [signal.SIGTERM]).start()
    else:
        sys.__unraisablehook__(unraisable)


def main() -> None:
    sys.unraisablehook = _interrupt_again
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Being told to stop is as good as Ctrl-C.
    for stream in (sys.stdout, sys.stderr):
        # On Windows, a pipe or a file would get a code page that lacks the histograms' blocks.
        stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="snakelab")
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
