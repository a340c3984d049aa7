"""Which tab is whose: the door for newcomers, a token for each guest, and the scoreboards."""

import asyncio
import hmac
import logging
import time
from collections.abc import Callable

from p2p_hearts.errors import Error
from p2p_hearts.web import messages
from p2p_hearts.web.files import GameFiles
from p2p_hearts.web.guards import MAX_CONNECTIONS, MAX_GUESTS, NEW_GUESTS
from p2p_hearts.web.guest import Guest
from p2p_hearts.web.register import Entry, Register
from p2p_hearts.web.tab import Tab
from p2p_hearts.web.venue import Venue
from p2p_hearts.web.views.parts import Json
from p2p_hearts.web.views.questions import carried
from p2p_hearts.wire.allowance import Allowance

_log = logging.getLogger(__name__)
_BOARD_EVERY_S = 0.5
_LAST_VIEW_S = 0.1  # for it to be written to the sockets


class Reception:
    """`notices` gives the parts that every tab is shown: links, and the invitation."""

    def __init__(self, venue: Venue, register: Register, notices: Callable[[], Json]) -> None:
        self._venue, self._register, self._notices = venue, register, notices
        self._guests = [Guest(entry, venue, self._see_off) for entry in register.entries]
        self._at_door: dict[Tab, int] = {}  # and how often each has been refused
        self._may_join = Allowance(NEW_GUESTS)
        self._boards: set[Tab] = set()
        self._greeted: set[Tab] = set()
        self._files = GameFiles(venue)
        self._fetching: dict[Tab, asyncio.Task[None]] = {}
        self._heard: dict[str, int] = {}  # by page, the number of the last message acted on
        self._posting = asyncio.create_task(self._post())

    async def attend(self, tab: Tab, parts: Json) -> None:
        tab.show(parts)
        try:
            await tab.run(self._receive)
        finally:
            if fetching := self._fetching.pop(tab, None):
                fetching.cancel()
            self._greeted.discard(tab)
            self._boards.discard(tab)
            self._at_door.pop(tab, None)
            for guest in self._guests:
                guest.detach(tab)

    async def close(self) -> None:
        self._posting.cancel()
        self._files.close()
        for guest in self._guests:
            guest.say_goodbye()
        await asyncio.sleep(_LAST_VIEW_S)
        await asyncio.gather(*(asyncio.to_thread(each.place.close, False) for each in self._guests))

    def _receive(self, tab: Tab, number: int, message: messages.PageMessage) -> None:
        if tab not in self._greeted:
            self._greet(tab, message)
        elif number and self._is_repeated(tab, number):
            return
        elif isinstance(message, messages.FetchPiece):
            if tab not in self._fetching:
                self._fetching[tab] = asyncio.create_task(self._fetch(tab, message))
        elif tab in self._at_door and isinstance(message, messages.JoinAs):
            self._join(tab, message.name)
        for guest in self._guests:
            if guest.tab is tab:
                guest.receive(message)

    def _is_repeated(self, tab: Tab, number: int) -> bool:
        """A page sends a message again on each new socket, until it is told that it was heard."""
        last = self._heard.pop(tab.page, 0)
        self._heard[tab.page] = max(last, number)
        if len(self._heard) > MAX_CONNECTIONS:
            del self._heard[next(iter(self._heard))]
        tab.show({"heard": max(last, number)})
        return number <= last

    async def _fetch(self, tab: Tab, request: messages.FetchPiece) -> None:
        tab.reply({"piece": await self._files.piece(request.name, request.start)})
        del self._fetching[tab]

    def _greet(self, tab: Tab, message: messages.PageMessage) -> None:
        if isinstance(message, messages.GuestHello):
            tab.page = message.page
        if isinstance(message, messages.BoardHello):
            self._boards.add(tab)
            tab.show({"board": self._venue.board()})
        elif not isinstance(message, messages.GuestHello):
            return
        elif guest := self._holder(message.token):
            guest.attach(tab)
        else:
            self._show_door(tab)
        self._greeted.add(tab)
        tab.show(self._notices())

    def _holder(self, token: str) -> Guest | None:
        given = token.encode(errors="replace")
        found = (g for g in self._guests if hmac.compare_digest(g.entry.token.encode(), given))
        return next(found, None)

    def _join(self, tab: Tab, name: str) -> None:
        for gone in [each for each in self._guests if each.place.is_turned_away]:
            self._see_off(gone)
        if refusal := self._refusal(name):
            self._show_door(tab, refusal)
            return
        entry = Entry(name)
        try:
            self._keep([*self._register.entries, entry])
            guest = Guest(entry, self._venue, self._see_off)
        except Error as trouble:
            self._register.entries = [each.entry for each in self._guests]
            _log.warning("A phone could not be seated: %s", trouble)
            self._show_door(tab, f"The laptop could not seat you. {trouble}")
            return
        del self._at_door[tab]
        self._guests.append(guest)
        guest.attach(tab)

    def _refusal(self, name: str) -> str:
        if not name:
            return "Type a name that others can see."
        if len(self._guests) >= MAX_GUESTS:
            return f"This laptop carries {MAX_GUESTS} phones already. Ask for another's QR code."
        if any(name.casefold() == guest.place.name.casefold() for guest in self._guests):
            return (
                f"{name} is here already. If that is you, go back to the browser that you joined "
                "with; if not, choose another name."
            )
        if not self._may_join.take(time.monotonic()):
            return "Too many have come and gone here. Wait ten minutes, or ask for another QR code."
        return ""

    def _show_door(self, tab: Tab, refusal: str = "") -> None:
        tries = self._at_door[tab] = self._at_door.get(tab, 0) + 1
        door = {"carried": carried(self._venue.lender), "refusal": refusal, "tries": tries}
        tab.show({"door": door})

    def _see_off(self, guest: Guest) -> None:
        guest.task.cancel()
        self._guests.remove(guest)
        asyncio.get_running_loop().run_in_executor(None, guest.place.close, True)
        if guest.tab:
            self._show_door(guest.tab)
        self._keep([each.entry for each in self._guests])

    def _keep(self, entries: list[Entry]) -> None:
        self._register.entries = entries
        self._register.save()

    async def _post(self) -> None:
        while True:
            await asyncio.sleep(_BOARD_EVERY_S)
            notices = self._notices() if self._greeted else {}
            board = {"board": self._venue.board()} if self._boards else {}
            for tab in self._greeted:
                tab.show(notices | board if tab in self._boards else notices)
