"""One guest for the evening: their place, the tab that shows it, and what that tab may do."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from p2p_hearts.api.analysis import hint_for
from p2p_hearts.peer.commands import Answer, Say, StepAway
from p2p_hearts.present.pacing import PACES
from p2p_hearts.present.table import Manner, TablePresenter
from p2p_hearts.present.talk import Talk
from p2p_hearts.rules import IllegalMove
from p2p_hearts.web import messages
from p2p_hearts.web.register import Entry
from p2p_hearts.web.tab import Tab
from p2p_hearts.web.venue import Venue
from p2p_hearts.web.views.help import help_blocks
from p2p_hearts.web.views.parts import Json, Offers, game_links, remarks
from p2p_hearts.web.views.questions import carried, menu, question
from p2p_hearts.web.views.sheet import sheet
from p2p_hearts.web.views.table import clock, heading, hint, table

_log = logging.getLogger(__name__)
AWAY_S = 3.0  # without a word from the page; long enough that no bot moves during a reload
_LONGEST_SLEEP_S = 1.0
_HINTS = ThreadPoolExecutor(1, "hint")  # its thread starts with the first hint that is asked for
_NO_GAME: Json = dict.fromkeys(("table", "sheet", "clock", "question", "hint"))


class Guest:
    """Lives on the server's event loop. `leave` is called if the guest goes for good."""

    def __init__(self, entry: Entry, venue: Venue, leave: Callable[["Guest"], None]) -> None:
        self.entry = entry
        self.tab: Tab | None = None
        self._venue, self._leave = venue, leave
        self._loop = asyncio.get_running_loop()
        self._woken = asyncio.Event()
        # A page shows what is numbered above all that it has seen, also across our restart.
        self._talk, self._offers = Talk(first_number=time.time_ns() // 1_000_000), Offers()
        self._manner = Manner(hint=hint_for, worker=_HINTS, wake=self._wake)
        self._presenter: TablePresenter | None = None
        self._minded_for_absence = False
        self._heard_at = time.monotonic()
        self._pace = "normal"
        self.place = venue.admit(entry.name, bytes.fromhex(entry.secret), self._talk, self._wake)
        self.task = asyncio.create_task(self._run())

    def attach(self, tab: Tab) -> None:
        if self.tab:
            self.tab.show({"displaced": True})
        self.tab = tab
        self._refresh()

    def detach(self, tab: Tab) -> None:
        if self.tab is tab:
            self.tab = None

    def receive(self, message: messages.PageMessage) -> None:
        match message:
            case Answer() if self._presenter:
                self._answer(self._presenter, message)
            case messages.Press(offer):
                self._talk.add(self._offers.press(offer))
            case Say(text) if text:
                self.place.say(text)
            case messages.ChangeName(name) if name:
                self.place.rename(name)
            case _:
                return
        self._woken.set()

    def say_goodbye(self) -> None:
        """The lender is closing, so the page skips to how things stand."""
        self.task.cancel()
        self._pace = "instant"
        self._refresh()
        if self.tab:
            self.tab.show({"closed": f"{self._venue.lender}'s laptop has closed the game."})

    def _answer(self, presenter: TablePresenter, answer: Answer) -> None:
        question = presenter.prompt.question
        if question and question.number == answer.question:
            try:
                presenter.answer(answer.cards)
            except IllegalMove as refusal:
                self._talk.add(str(refusal))

    def _mind_seat(self, presenter: TablePresenter, is_present: bool) -> None:
        """A bot plays while the page is gone. A guest who chose to step away stays away."""
        game = presenter.follower.game
        if not game or game.seat is None:
            return
        if is_present and self._minded_for_absence:
            self._minded_for_absence = False
            presenter.take_seat_back()
        elif not (
            is_present or self._minded_for_absence or presenter.is_alone or presenter.is_minded
        ):
            self._minded_for_absence = True
            presenter.table.send(StepAway(True))

    def _change_pace(self) -> None:
        self._pace = "fast" if self._pace == "normal" else "normal"

    def _wake(self) -> None:
        with contextlib.suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._woken.set)

    async def _run(self) -> None:
        while True:
            self._woken.clear()
            try:
                wait_s = self._refresh()
            except Exception:
                _log.exception("A phone's view failed; its seat goes on.")
                wait_s = _LONGEST_SLEEP_S
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(wait_s):
                    await self._woken.wait()

    def _refresh(self) -> float:
        """Returns the seconds until it is needed again."""
        now = self._talk.now = time.monotonic()
        if self.tab:
            self._heard_at = self.tab.heard_at
        self.place.take_news(now - self._heard_at)
        if self.place.table is not (self._presenter and self._presenter.table):
            self._presenter = self.place.present_table(self._manner)
            self._minded_for_absence = False
        wait_s = None
        if presenter := self._presenter:
            presenter.follower.pace = PACES[self._pace]
            presenter.advance(now)
            self._mind_seat(presenter, is_present=now - self._heard_at < AWAY_S)
            wait_s = presenter.wait_s()
        if self.tab:
            self._offers = Offers()
            self.tab.show(self._view(self._offers))
        return _LONGEST_SLEEP_S if wait_s is None else min(wait_s, _LONGEST_SLEEP_S)

    def _view(self, offers: Offers) -> Json:
        place, presenter, venue = self.place, self._presenter, self._venue
        game = presenter.follower.game if presenter and not place.in_room else None
        warning = "Leave for good? A bot may take your seat, and leaving a hand costs points."
        leave = offers.add("leave", "Leave", partial(self._leave, self), warning=warning)
        always: Json = {
            "door": None,
            "closed": "",
            "token": self.entry.token,
            "name": place.name,
            "carried": carried(venue.lender),
            "talk": remarks(self._talk),
            "help": help_blocks(game.public.rules if game else place.rules),
        }
        if not (presenter and game):
            room = {"room": place.room(offers), "heading": ["Hearts", venue.code], "menu": [leave]}
            return always | _NO_GAME | room
        over = presenter.follower.won or presenter.follower.ended is not None
        ways_out = place.ways_out(offers, over) if over or game.seat is None else []
        links = game_links(place.transcript) if over and place.transcript else []
        speed = "Faster cards" if self._pace == "normal" else "Slower cards"
        pace = offers.add("pace", speed, self._change_pace)
        return always | {
            "room": None,
            "heading": heading(presenter.follower, game, venue.code),
            "table": table(presenter, game, offers, [] if over else ways_out),
            "sheet": sheet(presenter, game, offers, ways_out if over else [], links),
            "clock": clock(presenter.follower),
            "question": question(presenter, offers),
            "hint": hint(presenter),
            "menu": [*menu(presenter, offers), pace, leave],
        }
