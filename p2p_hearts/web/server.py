"""The web server of a lender. One thread serves every guest; the workers do what is slow."""

import asyncio
import contextlib
import logging
import socket
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future, wait
from functools import partial
from typing import Self, TypeVar, TypeVarTuple
from urllib.parse import quote

from aiohttp import web
from aiohttp.typedefs import Handler

from p2p_hearts.errors import NetworkError
from p2p_hearts.net.interfaces import PHONE_PORTS, bound_interface, interfaces
from p2p_hearts.present.prompt import Prompt
from p2p_hearts.present.room_words import Invitation
from p2p_hearts.runtime.home import Home
from p2p_hearts.runtime.workers import Errands, Priority
from p2p_hearts.system import LONGEST_WAIT_S
from p2p_hearts.web import guards, invitation
from p2p_hearts.web.files import PublicFiles
from p2p_hearts.web.reception import PhoneReception
from p2p_hearts.web.register import Register
from p2p_hearts.web.tab import Tab
from p2p_hearts.web.venue import Venue
from p2p_hearts.web.views.parts import Json, link

_Arguments = TypeVarTuple("_Arguments")
_Result = TypeVar("_Result")
_log = logging.getLogger(__name__)
_GOODBYE_S = 0.2  # for the last view to be written to the sockets
_CLOSING_S = 20  # after which a seat that will not close is left to the end of the process
_FAILED = "The server for phones has failed, and the log says why. Quit, and then resume."


class _ServerLoop(asyncio.SelectorEventLoop):
    """An event loop that starts no threads: aiohttp's reading of a file goes to `worker`.

    Windows' default loop closes the listener if a phone hangs up before it is accepted.
    """

    def __init__(self, worker: Executor) -> None:
        super().__init__()
        self._worker = worker

    def run_in_executor(
        self, executor: Executor | None, func: Callable[[*_Arguments], _Result], *args: *_Arguments
    ) -> asyncio.Future[_Result]:
        return super().run_in_executor(executor or self._worker, func, *args)


class PhoneServer:
    """The server that lends seats to phones.

    Serves from the moment it is made. Raises `NetworkError` or `FileTrouble` if it cannot. `ask` is
    called on the server's thread with what the lender should now be asked or told, or with None. It
    must not block, and nor must `on_new_invitation` and `while_asking`, which are called there too.
    """

    def __init__(
        self,
        venue: Venue,
        home: Home,
        bind: str | None = None,
        port: int | None = None,
        ask: Callable[[Prompt | None], None] = lambda prompt: None,
    ) -> None:
        only = bound_interface(bind)
        self._venue, self._only, self._ask = venue, only.ip if only else None, ask
        self.on_new_invitation: Callable[[], None] = lambda: None
        self.while_asking: Callable[[], None] = lambda: None
        self._register = Register(home, venue.id)
        self._files = PublicFiles()
        listener = _listen(self._only or "0.0.0.0", port, self._register.port)
        self.port: int = listener.getsockname()[1]
        self._register.port = self.port
        self._started: Future[None] = Future()
        self._stop: Future[None] = Future()
        self._thread = threading.Thread(
            target=self._work, args=(listener,), name="web", daemon=True
        )
        self._thread.start()
        self._started.result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def invitation(self) -> Invitation:
        """The invitation, at the address that phones are likeliest to reach just now."""
        likeliest, *others = self._addresses()
        url = self._url(f"{likeliest}:{self.port}")
        return Invitation(url, invitation.qr_modules(url), tuple(others))

    def hand_over(self, wait_s: float, for_absent: bool = False) -> list[str]:
        """Say goodbye, and wait while phones fetch what they should keep.

        Returns the guests who still lack something. It waits for those whose page is not open only
        `for_absent`.
        """
        if not self._thread.is_alive():
            return []
        waiting = self._reception.hand_over(wait_s, for_absent)
        lacking = asyncio.run_coroutine_threadsafe(waiting, self._loop)
        while self._thread.is_alive() and not lacking.done():
            wait([lacking], LONGEST_WAIT_S)
        return lacking.result() if lacking.done() and not lacking.cancelled() else []

    def close(self, forget: bool = False) -> None:
        """The guests' seats leave as a closed laptop would, to come back unless we `forget`."""
        if not self._stop.done():
            self._stop.set_result(None)
        self._thread.join(_CLOSING_S)
        if forget:
            self._register.forget()

    def _addresses(self) -> list[str]:
        if self._only:
            return [self._only]
        usable = (each for each in interfaces() if each.is_usable())
        return invitation.likeliest_first(usable, self._venue.peers())

    def _url(self, host: str) -> str:
        return invitation.url_of(host, self._register.invitation)

    def _work(self, listener: socket.socket) -> None:
        try:
            loop = partial(_ServerLoop, Errands(self._venue.workers, Priority.FILES))
            with listener, asyncio.Runner(loop_factory=loop) as runner:
                runner.run(self._run(listener))
        except BaseException as error:
            if not self._started.done():
                self._started.set_exception(error)
                return
            _log.exception("The server for phones failed.")
            self._ask(Prompt(_FAILED, topic="trouble"))

    async def _run(self, listener: socket.socket) -> None:
        self._loop = asyncio.get_running_loop()
        self._register.save()
        async with contextlib.AsyncExitStack() as stack:
            self._reception = PhoneReception(
                self._venue, self._register, self._notices, self._ask, lambda: self.while_asking()
            )
            stack.callback(self._reception.close)
            await self._serve(listener, stack)
            self._started.set_result(None)
            await self._reception.run(until=asyncio.wrap_future(self._stop))
            await asyncio.sleep(_GOODBYE_S)

    async def _serve(self, listener: socket.socket, stack: contextlib.AsyncExitStack) -> None:
        gate = guards.ConnectionGate(lambda: runner.server())  # type: ignore[misc]
        app = web.Application(middlewares=[self._retire_if_shown, guards.checks(gate.has_asked)])
        app.on_response_prepare.append(guards.add_headers)
        routes = {
            "/": self._files.guest_page,
            "/tv": self._files.television,
            "/socket": self._socket,
            "/here": self._here,
            "/{tv:[Tt][Vv]/?}": _to_television,
            "/{letters:(?:#)?[0-9A-Za-z]{16}(?:/|/[Tt][Vv]/?)?}": _to_fragment,
            "/program/{name}": self._files.program,
            "/{version}/{name}": self._files.part,
        }
        for path, handler in routes.items():
            app.router.add_get(path, handler)
        # Anyone on the network could fill the log with aiohttp's complaints about bad requests.
        quiet = logging.Logger("aiohttp", logging.CRITICAL)
        runner: web.AppRunner = web.AppRunner(
            app,
            access_log=None,
            logger=quiet,
            keepalive_timeout=guards.IDLE_S,
            shutdown_timeout=_GOODBYE_S,
        )
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        stack.callback(gate.close)
        server = await asyncio.get_running_loop().create_server(gate.protocol, sock=listener)
        stack.callback(server.close)

    @property
    def _letters(self) -> list[str]:
        return [self._register.invitation, *self._register.retired]

    @web.middleware
    async def _retire_if_shown(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """An invitation that has crossed the network in the clear lets nobody in again."""
        if invitation.is_shown_by(request.raw_path, self._register.invitation):
            self._reception.retire_invitation()
            with contextlib.suppress(OSError):  # which the program's next line will meet too
                self.on_new_invitation()
        return await handler(request)

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(
            timeout=_GOODBYE_S,
            autoping=False,
            compress=False,
            max_msg_size=guards.MAX_MESSAGE_BYTES + 1,
        )
        await socket.prepare(request)
        tab = Tab(socket, list(map(invitation.psk_of, self._letters)), self._host_to_share(request))
        try:
            await self._reception.attend(tab)
        except Exception:
            _log.exception("A phone's connection failed; it will open another.")
        finally:
            # A polite close would wait for a phone that has gone, or read on from one that floods.
            if request.transport:
                request.transport.abort()
        return socket

    async def _here(self, request: web.Request) -> web.Response:
        """Tells a page without a socket who answers at this port."""
        about = {"hearts": self._files.version, "tags": list(map(invitation.tag_of, self._letters))}
        return web.json_response(about, headers={"Access-Control-Allow-Origin": "*"})

    def _host_to_share(self, request: web.Request) -> str:
        """The address that this browser reached, unless only this machine could reach that."""
        is_own = request.remote == "127.0.0.1"
        return f"{self._addresses()[0]}:{self.port}" if is_own else request.host

    def _notices(self, host: str) -> Json:
        programs = [
            link(f"Get the program for {system}", f"program/{quote(path.name)}")
            for system, path in self._files.programs.items()
        ]
        links = [link("Scoreboard", f"tv#{self._register.invitation}"), *programs]
        url = self._url(host)
        shared = {"url": url, "qr": invitation.qr_picture(url), "code": self._venue.code}
        return shared | {"version": self._files.version, "links": links}


async def _to_television(request: web.Request) -> web.Response:
    return web.Response(status=302, headers={"Location": "/tv"})


async def _to_fragment(request: web.Request) -> web.Response:
    """For letters that lacked their `#`. The page then goes on by its token, or says why not."""
    letters = request.match_info["letters"].removeprefix("#")
    return web.Response(status=302, headers={"Location": f"/#{letters}"})


def _listen(ip: str, chosen: int | None, earlier: int | None) -> socket.socket:
    """On the chosen port, or else on that of the earlier run, where the phones still ask."""
    usual = [earlier, *PHONE_PORTS, 0] if earlier else [*PHONE_PORTS, 0]
    for port in [chosen] if chosen else usual:
        try:
            return socket.create_server((ip, port))
        except OSError as error:
            reason = error.strerror
    what = f"Port {chosen} cannot" if chosen else "No port can"
    raise NetworkError(f"{what} be opened for phones ({reason}).")
