"""All the tabs of one server: whose each message is, what all are told, and what the lender is."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine
from functools import partial

from p2p_hearts.present.prompt import Action, Prompt
from p2p_hearts.runtime.workers import Errands, Priority
from p2p_hearts.web import messages
from p2p_hearts.web.door import PhoneDoor, SeatClaim
from p2p_hearts.web.files import FinishedGames
from p2p_hearts.web.guards import MAX_CONNECTIONS
from p2p_hearts.web.invitation import psk_of
from p2p_hearts.web.register import Register
from p2p_hearts.web.tab import Tab
from p2p_hearts.web.venue import Venue
from p2p_hearts.web.views.parts import Json

_log = logging.getLogger(__name__)
_POST_EVERY_S = 0.5
_HAND_OVER_POLL_S = 0.1
_RETIRED = (
    "The address for phones was opened without its #, so the network could read it. It has new "
    "letters now. Guests who have joined need do nothing."
)


class PhoneReception:
    """Serves each page that is connected.

    Lives on the server's event loop. `notices` gives the parts that every tab is shown, by its
    host. `ask` is given whatever the lender should be asked or told now, or None, each time that
    changes; any thread may carry out its actions. `while_asking` is called twice a second until
    the lender has answered.
    """

    def __init__(
        self,
        venue: Venue,
        register: Register,
        notices: Callable[[str], Json],
        ask: Callable[[Prompt | None], None],
        while_asking: Callable[[], None],
    ) -> None:
        self._venue, self._register, self._notices, self._ask = venue, register, notices, ask
        self._loop, self._while_asking = asyncio.get_running_loop(), while_asking
        self._troubles = list(register.troubles)
        self._asked: SeatClaim | str | None = None
        self._withdrawn = ""
        self._files = FinishedGames(venue, Errands(venue.workers, Priority.FILES))
        self._tabs: set[Tab] = set()  # those that have said what they are
        self._televisions: set[Tab] = set()
        self._fetching: dict[Tab, asyncio.Task[None]] = {}
        self._heard: dict[str, int] = {}  # by page, the number of the last message acted on
        self._farewell = ""
        self._tasks: set[asyncio.Task[None]] = set()
        self._failed: asyncio.Future[None] = self._loop.create_future()
        coaching = Errands(venue.workers, Priority.COACH)
        self._door = PhoneDoor(venue, register, self._start, coaching, self._report)
        self._start(self._post())

    async def run(self, until: asyncio.Future[None]) -> None:
        """Serve until then, and say goodbye. Raises whatever ends one of the tasks."""
        await asyncio.wait([until, self._failed], return_when=asyncio.FIRST_COMPLETED)
        if self._failed.done():
            self._failed.result()
        self._say_goodbye()

    def close(self) -> None:
        """Blocks until every guest's files are in order. They all leave at once, to save time."""
        for task in self._tasks:
            task.cancel()
        for guest in self._door.guests:
            guest.place.leave(for_good=False)
        for guest in self._door.guests:
            guest.close()

    async def attend(self, tab: Tab) -> None:
        try:
            await tab.run(self._receive)
        finally:
            self._tabs.discard(tab)
            self._televisions.discard(tab)
            self._door.depart(tab)
            if fetch := self._fetching.pop(tab, None):
                fetch.cancel()

    async def hand_over(self, wait_s: float, for_absent: bool) -> list[str]:
        """Wait while phones fetch their keepsakes, and return the names of those that lack some."""
        self._say_goodbye()
        deadline = time.monotonic() + wait_s
        while True:
            staying = (guest for guest in self._door.guests if not guest.record.has_left)
            lacking = [guest for guest in staying if guest.lacks_keepsakes]
            is_worth_waiting = any(for_absent or guest.is_present for guest in lacking)
            if not is_worth_waiting or time.monotonic() >= deadline:
                return [guest.record.name for guest in lacking]
            await asyncio.sleep(_HAND_OVER_POLL_S)

    def retire_invitation(self) -> None:
        self._register.retire_invitation()
        self._report(_RETIRED)
        self._door.save()
        self._post_once()

    def _say_goodbye(self) -> None:
        """Tell every page that the lender is closing, and offer it all that it should keep."""
        self._farewell = self._venue.farewell()
        for guest in self._door.guests:
            guest.say_goodbye()
        self._post_once()

    def _start(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        def finished(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            error = None if task.cancelled() else task.exception()
            if error and not self._failed.done():
                self._failed.set_exception(error)

        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(finished)
        return task

    async def _receive(self, tab: Tab, number: int, message: messages.PageMessage) -> None:
        if tab not in self._tabs:
            self._greet(tab, message)
            return
        if number and self._is_repeated(tab, number):
            return
        match message:
            case messages.FetchPiece() if tab not in self._fetching:
                self._fetching[tab] = self._start(self._fetch(tab, message))
            case messages.JoinAs(name):
                await self._door.join(tab, name)
            case messages.ClaimName(name):
                self._door.claim(tab, name)
                self._ask_the_lender()
            case _ if guest := self._door.guest_at(tab):
                guest.receive(message)

    def _greet(self, tab: Tab, message: messages.PageMessage) -> None:
        if isinstance(message, messages.GuestHello):
            tab.token, tab.page = message.token, message.page
        # Asked only now, as the invitation may have been retired since the socket was opened.
        is_invited = tab.psk == psk_of(self._register.invitation)
        if not (is_invited or self._door.proved_by(tab)):
            tab.show({"dismissed": "retired"})
            return
        if isinstance(message, messages.GuestHello):
            self._door.arrive(tab)
        elif isinstance(message, messages.BoardHello):
            self._televisions.add(tab)
            tab.show({"board": self._venue.board()})
        else:
            return
        self._tabs.add(tab)
        self._post_to(tab)

    def _post_to(self, tab: Tab) -> None:
        tab.show(self._notices(tab.host) | {"closed": self._farewell})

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

    async def _post(self) -> None:
        while True:
            self._post_once()
            if self._asked:
                self._while_asking()
            await asyncio.sleep(_POST_EVERY_S)

    def _post_once(self) -> None:
        try:
            self._door.refresh()
            self._ask_the_lender()
            for tab in self._tabs:
                self._post_to(tab)
            if self._televisions:
                board = self._venue.board()
                for tab in self._televisions:
                    tab.show({"board": board})
        except Exception:
            _log.exception("The television's view failed; it is tried again.")

    def _report(self, trouble: str) -> None:
        if trouble not in self._troubles:
            _log.warning("%s", trouble)
            self._troubles.append(trouble)

    def _ask_the_lender(self) -> None:
        claims, asked = self._door.claims, self._asked
        if isinstance(asked, SeatClaim) and asked not in claims:
            # Otherwise the key that was meant for this claim would answer the next.
            self._withdrawn = f"The phone that showed {asked.number} has stopped asking."
        matters: list[SeatClaim | str] = [
            *filter(None, [self._withdrawn]),
            *claims,
            *self._troubles,
        ]
        matter = matters[0] if matters else None
        if matter == self._asked:
            return
        self._asked = matter
        if isinstance(matter, SeatClaim):
            self._ask(self._question(matter))
        elif matter:
            close = self._action("ok", "-", partial(self._put_away, matter))
            self._ask(Prompt(matter, (close,), "trouble"))
        else:
            self._ask(None)

    def _question(self, claim: SeatClaim) -> Prompt:
        name = claim.record.name
        text = f"A phone that shows {claim.number} says that it is {name}'s."
        if self._door.is_in_use(claim.record):
            text += f" {name}'s other page is still open."
        actions = (
            self._action("admit", "+", partial(self._judge, claim, True), f" {claim.number}"),
            self._action("refuse", "-", partial(self._judge, claim, False)),
        )
        return Prompt(text, actions, "claim", claim.number)

    def _judge(self, claim: SeatClaim, is_true: bool) -> None:
        if claim in self._door.claims:
            self._asked = ""
            self._door.judge(claim, is_true)

    def _action(self, word: str, key: str, act: Callable[[], None], also: str = "") -> Action:
        def on_the_loop() -> None:
            act()
            self._ask_the_lender()

        def command() -> None:
            if not self._loop.is_closed():
                self._loop.call_soon_threadsafe(on_the_loop)

        return Action(word, word + also, key, word + also, command)

    def _put_away(self, trouble: str) -> None:
        self._withdrawn = "" if trouble == self._withdrawn else self._withdrawn
        self._troubles = [each for each in self._troubles if each != trouble]
