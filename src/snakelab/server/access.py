"""Who may reach the lab, and who may change anything in it."""

import ipaddress
import secrets
import socket
from dataclasses import dataclass, field
from urllib.parse import urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
_LOCKED = "This lab needs its whole link, which is new each time that the lab starts. Ask its owner for today's."
_LOCKED_PAGE = f"""<!doctype html><html lang="en"><meta charset="utf-8"><title>snakelab</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<main style="font: 18px/1.5 system-ui, sans-serif; max-width: 30em; margin: 20vh auto; padding: 0 20px">
<h1>You need a new link</h1><p>{_LOCKED}</p></main></html>"""


def _token() -> str:
    return secrets.token_urlsafe(16)


@dataclass(frozen=True)
class Access:
    """A private lab is on loopback, and all who reach it own it. A shared one has a token for each role."""

    host: str = LOOPBACK
    shared: bool = False
    owner_token: str = field(default_factory=_token)
    guest_token: str = field(default_factory=_token)

    def role(self, token: str) -> str | None:
        if not self.shared or secrets.compare_digest(token.encode(), self.owner_token.encode()):
            return "owner"
        return "guest" if secrets.compare_digest(token.encode(), self.guest_token.encode()) else None

    def knows(self, name: str, reached_at: str) -> bool:
        """Whether this is a name of ours. Any other may be a stranger's, pointed at us to get past the browser."""
        if name in ("localhost", LOOPBACK, "::1", reached_at):
            return True
        machine = socket.gethostname().lower()
        return self.shared and name in (self.host.lower(), machine, f"{machine}.local")


def is_everywhere(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_unspecified
    except ValueError:
        return False


class Gate:
    """Checks every request and WebSocket."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        answer = self._check(HTTPConnection(scope))
        if answer and scope["type"] == "websocket":
            return await send({"type": "websocket.close", "code": 1008})

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        return await (answer or self._app)(scope, receive, send_with_headers)

    def _check(self, request: HTTPConnection) -> Response | None:
        """An answer in place of the lab's own, if one is called for."""
        access, scope = self._access, request.scope
        address, port = scope["server"]
        host = request.headers.get("host", "").lower()
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if not access.knows(name, address):
            return _refusal("This lab doesn't answer to that host name.")
        own_origin = request.headers.get("origin", f"http://{host}").lower() in (f"http://{host}", f"https://{host}")
        # An <img> on another site sends no origin. A link from one to the page itself is welcome.
        embedded = scope["path"] != "/" and request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        if embedded or not own_origin:
            return _refusal("Another site may not use this lab.")

        cookie, offered = f"snakelab-{port}", request.query_params.get("token")
        role = access.role(request.cookies.get(cookie, "") if offered is None else offered)
        if role is None:
            if scope["path"] == "/":
                return HTMLResponse(_LOCKED_PAGE, 403)
            return JSONResponse({"error": _LOCKED, "locked": True}, 403)
        if offered is not None and scope["type"] == "http" and scope["path"] == "/":
            # The token moves to a cookie, so that a game's address can be shared without it.
            rest = urlencode([pair for pair in request.query_params.multi_items() if pair[0] != "token"])
            redirect = RedirectResponse(f"/?{rest}" if rest else "/")
            if access.role(request.cookies.get(cookie, "")) != "owner":  # Trying the guests' link demotes nobody.
                redirect.set_cookie(cookie, offered, httponly=True, samesite="lax")
            return redirect
        if role == "guest" and scope.get("method", "GET") not in ("GET", "HEAD"):
            return _refusal("Guests can play and watch. Only the lab's owner can change anything.")
        scope["owner"] = role == "owner"
        return None


def _refusal(text: str) -> Response:
    return JSONResponse({"error": text}, 403)
