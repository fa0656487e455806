"""Opening the lab's port and serving it."""

import errno
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import uvicorn

from snakelab.errors import InputError, require_range
from snakelab.server.access import LOOPBACK, Access, is_everywhere
from snakelab.server.app import PAGE, create_app

_MAX_MESSAGE_BYTES = 2**16


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=512
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use, perhaps by another lab. Try: snakelab serve --port {port + 1}"
            ) from None
        raise InputError(f"Can't listen on {host}, port {port}: {error.strerror}.") from None


def serve(
    host: str | None,
    port: int,
    runs: Path,
    browser: bool,
    code: list[Path],
    bots: Path | None,
    say: Callable[[str], None],
) -> None:
    """Giving a `host` shares the lab, and then every visitor needs a token."""
    require_range("The port", port, 0, 65535)
    if not (PAGE / "index.html").exists():
        raise InputError("The lab's page hasn't been built. In snakelab's folder, run: make lab")
    if bots and not bots.is_dir():
        raise InputError(f"{bots} is not a folder. --bots takes the folder that your bots are in.")
    if runs.exists() and not runs.is_dir():
        raise InputError(f"{runs} is not a folder.")
    access = Access(host or LOOPBACK, shared=host is not None)
    with _listen(access.host, port) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port, everywhere = listener.getsockname()[1], is_everywhere(access.host)
        name = f"[{access.host}]" if ":" in access.host else access.host
        link = f"http://{'localhost' if everywhere else name}:{port}/"
        if access.shared:
            link += f"?token={access.owner_token}"
            guests = f"http://{socket.gethostname() if everywhere else name}:{port}/?token={access.guest_token}"
            say(f"Your own link, which can train and load agents: {link}")
            say(f"The link for guests, who can play and watch: {guests}")
            if everywhere:
                say("If guests can't find this machine by name, put its IP address in the link instead.")
        else:
            say(f"The lab is at {link}")
        say("Ctrl-C stops it, and saves any training.")
        if browser:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        config = uvicorn.Config(
            create_app(runs, access, code, bots),
            log_level="warning",
            proxy_headers=False,
            ws_max_size=_MAX_MESSAGE_BYTES,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=5,
        )
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
