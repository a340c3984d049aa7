"""What a request must pass before anything is done for it, and every limit on browsers."""

import asyncio
import time
from collections.abc import Callable
from typing import cast

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from p2p_hearts.wire.allowance import Allowance, Rate

MAX_GUESTS = 23  # a party, less the lender
NEW_GUESTS = Rate(burst=32, every_s=600)  # each uses up one of the party's badges, or a folder
CLAIMS = Rate(burst=32, every_s=20)  # to be an earlier guest; each interrupts the lender
# Behind a repeater, a whole party has one address. A browser opens six connections and a socket.
MAX_CONNECTIONS_EACH = 200
MAX_CONNECTIONS = 448  # Windows waits on at most 512
REQUESTS_EACH = Rate(burst=1500, every_s=0.01)  # from one address, which may be a whole party's
MESSAGES_EACH = Rate(burst=40, every_s=0.1)  # on one socket
MAX_MESSAGE_BYTES = 2048 + 16  # with its tag
IDLE_S = 10  # for a connection to send its next request

_POLICY = (
    "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "script-src 'self'; style-src 'self'; img-src 'self' data:; frame-src 'self'"
)
_HEADERS = {
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Server": "p2p-hearts",
}
# It has no style sheet, which a browser that is being refused could not fetch.
_REFUSAL = """<!doctype html><html lang="en"><title>Hearts</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<h1>Hearts</h1><p>{}</p><p><a href="/">To the first screen</a></p></html>"""


class ConnectionGate:
    """Counts connections as they open, which aiohttp does not, and ends those that never ask."""

    def __init__(self, serve: Callable[[], asyncio.Protocol]) -> None:
        self._serve = serve
        self._senders: dict[asyncio.Transport, str] = {}
        self._silent: set[asyncio.BaseTransport] = set()

    def protocol(self) -> asyncio.Protocol:
        return _NewConnection(self._admit)

    def has_asked(self, transport: asyncio.BaseTransport) -> None:
        self._silent.discard(transport)

    def close(self) -> None:
        for transport in self._senders:
            transport.abort()

    def _admit(self, transport: asyncio.Transport) -> None:
        self._senders = {each: ip for each, ip in self._senders.items() if not each.is_closing()}
        self._silent.intersection_update(self._senders)
        peer, senders = transport.get_extra_info("peername"), list(self._senders.values())
        crowded = not peer or senders.count(peer[0]) >= MAX_CONNECTIONS_EACH
        if crowded or len(senders) >= MAX_CONNECTIONS:
            transport.abort()
            return
        self._senders[transport] = peer[0]
        self._silent.add(transport)
        asyncio.get_running_loop().call_later(IDLE_S, self._expire, transport)
        handler = self._serve()
        transport.set_protocol(handler)
        handler.connection_made(transport)

    def _expire(self, transport: asyncio.Transport) -> None:
        if transport in self._silent:
            transport.abort()


class _NewConnection(asyncio.Protocol):
    def __init__(self, admit: Callable[[asyncio.Transport], None]) -> None:
        self._admit = admit

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._admit(cast(asyncio.Transport, transport))


def checks(has_asked: Callable[[asyncio.BaseTransport], None]) -> Middleware:
    """Make the middleware that every request passes.

    `has_asked` is told of each connection that has made a proper request.
    """
    allowance = Allowance(REQUESTS_EACH)

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        if not allowance.take(time.monotonic(), request.remote):
            return _refusal(429, "Too many requests. Wait a moment, then reload.")
        if not request.transport or request.headers.get("Host") not in _own_names(request):
            return _refusal(403, "Open the address under the QR code, with its numbers.")
        if not _is_own_page(request):
            return _refusal(403, "Another site may not use this page.")
        if request.body_exists:
            return _refusal(413, "Nothing can be uploaded here.")
        has_asked(request.transport)
        try:
            return await handler(request)
        except web.HTTPNotFound:
            return _refusal(404, "There is nothing at this address. Scan the QR code again.")

    return check


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    """The page may ask our other ports whether we have moved there, and open a socket to this one.

    Older Safari does not count a socket as `'self'`, so the policy names its address.
    """
    reach = (f"http://{name.partition(':')[0]}:* ws://{name}" for name in _own_names(request))
    policy = f"{_POLICY}; connect-src {' '.join(reach)}"
    response.headers.setdefault("Content-Security-Policy", policy)
    response.headers.setdefault("Cache-Control", "no-store")
    response.headers.update(_HEADERS)


def _is_own_page(request: web.Request) -> bool:
    """Whether a request comes from our own page.

    Only `/here` answers a page that came from another of this machine's ports.
    """
    origin = request.headers.get("Origin")
    if origin is None:
        return "Upgrade" not in request.headers
    if request.path == "/here":
        return origin.rpartition(":")[0] == f"http://{request.url.host}"
    return origin == f"http://{request.host}"


def _own_names(request: web.Request) -> list[str]:
    """The address that the connection came in at. A DNS name could be pointed here by any site."""
    ip, port = request.get_extra_info("sockname", ("0.0.0.0", 0))
    return [f"{name}:{port}" for name in (ip, *(["localhost"] if ip == "127.0.0.1" else []))]


def _refusal(status: int, text: str) -> web.Response:
    response = web.Response(status=status, text=_REFUSAL.format(text), content_type="text/html")
    response.force_close()
    return response
