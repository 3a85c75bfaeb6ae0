"""A viser server that only its own page can drive.

As it comes, viser listens on every address, takes a WebSocket from any site that the user has
open, and opens a public relay for any client that asks. It has no settings for the last two.
"""

import ipaddress
import secrets
import socket
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

import viser
import websockets.asyncio.server as sockets
from websockets.http11 import Request, Response

from motion_synth_ros.errors import BadRequest

# The page talks to its own server alone, even if a link names another with `?websocket=`, and
# no other page can frame it. viser's one file unpacks its own scripts.
_POLICY = (
    "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; "
    "frame-ancestors 'none'; form-action 'none'"
)
_Answer = Callable[[sockets.ServerConnection, Request], Response | None]


class Server(viser.ViserServer):
    """Serves at `url`, which holds a secret if other machines can reach `host`."""

    def __init__(self, listener: socket.socket) -> None:
        """Take over a socket from `listen`."""
        host, port = listener.getsockname()[:2]
        self._secret = "" if _is_local(host) else secrets.token_urlsafe(16)
        self._is_guarded = False
        name = socket.gethostname() if ipaddress.ip_address(host).is_unspecified else host
        self.url = f"http://{f'[{name}]' if ':' in name else name}:{port}/{self._secret}"
        serve = sockets.serve

        def guarded(handler: Any, *_address: Any, process_request: _Answer, **rest: Any) -> Any:
            self._is_guarded = True
            return serve(
                handler, sock=listener, process_request=self._gate(process_request), **rest
            )

        with patch.object(sockets, "serve", guarded), patch("rich.print"):  # its URL has no secret
            super().__init__("127.0.0.1", 0, "motion-synth", verbose=False)
        if not self._is_guarded:
            self.stop()
            raise BadRequest(
                f"viser {viser.__version__} cannot be closed to other sites; install viser 1.1."
            )
        self.gui.configure_theme(control_width="large", show_logo=False, show_share_button=False)
        self.gui.main_panel.dock_right()

    def request_share_url(self, verbose: bool = True) -> None:
        """Open no relay."""

    def _gate(self, answer: _Answer) -> _Answer:
        def gate(connection: sockets.ServerConnection, request: Request) -> Response | None:
            if not self._admits(request):
                advice = "Open the address that `motion-synth view` printed.\n"
                return connection.respond(HTTPStatus.FORBIDDEN, advice)
            request.path = request.path.removeprefix(f"/{self._secret}")
            if response := answer(connection, request):
                response.headers["Content-Security-Policy"] = _POLICY
            return response

        return gate

    def _admits(self, request: Request) -> bool:
        host = request.headers.get("Host", "")
        origin = request.headers.get("Origin", f"//{host}")  # browsers send it with a WebSocket
        if urlsplit(origin).netloc != host:
            return False
        if self._secret:
            given = urlsplit(request.path).path.strip("/")
            return secrets.compare_digest(given.encode(), self._secret.encode())
        # A site whose name has been pointed at this machine agrees with its own origin.
        return _is_local(urlsplit(f"//{host}").hostname or "")


def listen(host: str, port: int) -> socket.socket:
    """Claim an address. viser would move to another port in silence, or hang on a bad host."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError, TypeError) as error:
        raise BadRequest(
            f"Cannot listen on {host!r}, port {port} ({error}); give another --port or --host."
        ) from error


def _is_local(name: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(name).is_loopback
    return name == "localhost"
