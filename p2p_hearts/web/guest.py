"""One guest for the evening: their place, the tab that shows it, and what that tab may do."""

import asyncio
import contextlib
import json
import logging
import time
import zlib
from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from pathlib import Path

from p2p_hearts.api.analysis import KeptCoach
from p2p_hearts.peer.commands import Answer, Say, StepAway
from p2p_hearts.present.paces import PACES
from p2p_hearts.present.pacing import soonest
from p2p_hearts.present.table import Manner, TablePresenter
from p2p_hearts.present.talk import Talk
from p2p_hearts.review.report import tell
from p2p_hearts.rules import IllegalMove
from p2p_hearts.web import messages
from p2p_hearts.web.files import NIGHT_PAGE
from p2p_hearts.web.register import MAX_GAMES, GuestRecord
from p2p_hearts.web.study import Study
from p2p_hearts.web.tab import Tab
from p2p_hearts.web.venue import Venue
from p2p_hearts.web.views.help import HELP_BLOCKS, rule_blocks
from p2p_hearts.web.views.parts import Buttons, Json, game_links, remarks
from p2p_hearts.web.views.questions import carried, menu, question
from p2p_hearts.web.views.sheet import proved, sheet
from p2p_hearts.web.views.table import clock, heading, hint, table

_log = logging.getLogger(__name__)
AWAY_S = 3.0  # without a word from the page; long enough that no bot moves during a reload
_LONGEST_SLEEP_S = 1.0
_LEAVING_POLL_S = 0.05
_NO_GAME: Json = dict.fromkeys(("table", "sheet", "clock", "question", "hint"))
_LEAVING = "Leave? A bot may take your seat, and leaving a hand costs points. You can come back."


class PhoneGuest:
    """One guest on a phone, whose seat this machine runs.

    Lives on the server's event loop, from sitting down until `run` returns. `save` is called when
    `record` has changed, and `on_leave` when the guest asks to leave.
    """

    def __init__(
        self,
        record: GuestRecord,
        venue: Venue,
        worker: Executor,
        save: Callable[[], None],
        on_leave: Callable[["PhoneGuest"], None],
    ) -> None:
        self.record = record
        self.tab: Tab | None = None
        self.has_gone = asyncio.Event()
        self._venue, self._save, self._on_leave = venue, save, on_leave
        self._loop = asyncio.get_running_loop()
        self._woken, self._is_waking = asyncio.Event(), False
        # A page shows what is numbered above all that it has seen, also across our restart.
        self._talk, self._offers = Talk(first_number=time.time_ns() // 1_000_000), Buttons()
        self._coach, self._worker = KeptCoach(), worker
        self._study: Study | None = None
        self._manner = Manner(coach=self._coach, worker=worker, wake=self._wake)
        self._presenter: TablePresenter | None = None
        self._minded_for_absence = self._is_leaving = self._is_last_view = False
        self._heard_at = time.monotonic()
        self._pace = "normal"
        self._last_tap: Answer | messages.WhyNot | messages.Press | None = None
        self._kept: int | None = None  # the edition of `_keepsakes` that the browser holds
        self._judged_games: set[str] = set()  # whose last hand the coach has gone over
        self._replay_stamps: dict[str, int] = {}  # by transcript
        self.place = venue.admit(record, self._talk, self._wake)

    async def run(self) -> None:
        """Keep the page up to date until the guest leaves, and then put their place in order."""
        while not self._is_leaving:
            self._woken.clear()
            self._is_waking = False
            wait_s = self._refresh()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(wait_s):
                    await self._woken.wait()
        self.place.leave(for_good=True)
        while not self.place.has_ended:
            await asyncio.sleep(_LEAVING_POLL_S)
        self.close()

    def close(self) -> None:
        """Blocks until the place's files are in order."""
        try:
            self.place.close()
        except Exception:
            _log.exception("A phone's seat did not close well.")
        self.has_gone.set()

    @property
    def is_present(self) -> bool:
        return self.tab is not None and time.monotonic() - self.tab.heard_at < AWAY_S

    @property
    def lacks_keepsakes(self) -> bool:
        keepsakes = self._keepsakes()
        return keepsakes is not None and keepsakes["edition"] != self._kept

    def attach(self, tab: Tab) -> None:
        if self.tab:
            self.tab.show({"dismissed": "displaced"})
        self.tab, self._kept = tab, None
        self._refresh()

    def receive(self, message: messages.PageMessage) -> None:
        match message:
            case Answer() | messages.WhyNot() | messages.Press():
                self._talk.add(self._tap(message))
            case Say() | messages.ChangeName() if self.place.has_ended:
                self._talk.add("Not sent: you are no longer in the room.")
            case Say("") | messages.ChangeName(""):
                self._talk.add("Not sent: nobody could see that.")
            case Say(text):
                self.place.say(text)
            case messages.ChangeName(name):
                self.place.rename(name)
            case messages.Kept(edition):
                self._kept = edition
            case _:
                return
        self._woken.set()

    def say_goodbye(self) -> None:
        """The lender is closing, so the page skips to how things stand."""
        self._pace, self._is_last_view = "instant", True
        self._refresh()

    def _tap(self, tap: Answer | messages.WhyNot | messages.Press) -> str:
        """Act on a button or a card, or return why not. A double tap's second needs no word."""
        is_second, self._last_tap = tap == self._last_tap, tap
        asked = self._presenter.prompt.question if self._presenter else None
        if isinstance(tap, messages.Press):
            if tap.id in self._offers:
                return self._offers.press(tap.id)
        elif self._study:
            self._study.answer(tap.question, tap.cards, isinstance(tap, messages.WhyNot))
            return ""
        elif self._presenter and asked and asked.number == tap.question:
            try:
                is_answer = isinstance(tap, Answer)
                (self._presenter.answer if is_answer else self._presenter.why_not)(tap.cards)
            except IllegalMove as refusal:
                return str(refusal)
            return ""
        return "" if is_second else "That tap came too late: the game had moved on."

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

    def _leave(self) -> None:
        self._is_leaving = True
        self._on_leave(self)

    def _wake(self) -> None:
        """From any thread. Each call to the loop costs the caller its turn at the interpreter."""
        if self._is_waking:
            return
        self._is_waking = True
        with contextlib.suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._woken.set)

    def _refresh(self) -> float:
        """Returns the seconds until it is needed again."""
        try:
            wait_s = self._advance()
            if self.tab:
                self._offers = Buttons()
                self.tab.show(self._view(self._offers))
        except Exception:
            _log.exception("A phone's view failed; its seat goes on.")
            return _LONGEST_SLEEP_S
        return _LONGEST_SLEEP_S if wait_s is None else min(wait_s, _LONGEST_SLEEP_S)

    def _advance(self) -> float | None:
        now = self._talk.now = time.monotonic()
        if self.tab:
            self._heard_at = self.tab.heard_at
        self.place.take_news(now - self._heard_at)
        self._keep_record()
        if self.place.table is not (self._presenter and self._presenter.table):
            self._presenter = self.place.present_table(self._manner)
            self._minded_for_absence, self._study = False, None
        if not self._presenter:
            return None
        self._presenter.follower.pace = PACES[self._pace]
        self._presenter.advance(now)
        self._stamp_replay(self._presenter)
        self._mind_seat(self._presenter, is_present=now - self._heard_at < AWAY_S)
        study_s = self._study.advance(now, PACES[self._pace]) if self._study else None
        if self._study and (self._study.is_closed or self._is_last_view):
            self._study = None
        return soonest([self._presenter.wait_s(), study_s])

    def _stamp_replay(self, presenter: TablePresenter) -> None:
        """The page fetches its latest replay again, once the last hand's costs are in it."""
        game = presenter.follower.game
        if game and presenter.is_over and presenter.points_lost:
            self._judged_games.add(game.game)
        if self.record.games:
            self._replay_stamps[self.record.games[-1]] = len(self._judged_games)

    def _coaching(self, offers: Buttons) -> list[Json]:
        """The button that opens the guest's last game, unless they are needed at a table."""
        game, name = self.place.transcript, self.place.name
        follower = self._presenter.follower if self._presenter else None
        if not (game and follower and (follower.won or follower.ended)):
            return []

        def begin() -> None:
            read = partial(self._venue.audit, game)
            self._study = Study(lambda: tell(read()), name, self._coach, self._worker, self._wake)

        return [offers.add("coach", "Coach", begin)]

    def _keep_record(self) -> None:
        record, latest = self.record, self.place.transcript
        games = record.games
        if latest and latest.name not in games:
            games = (*games, latest.name)[-MAX_GAMES:]
        if (self.place.name, games) != (record.name, record.games):
            record.name, record.games = self.place.name, games
            self._save()

    def _keepsakes(self) -> Json | None:
        """What the page should hold, so that it needs no laptop: own games, and then the night."""
        files = []
        podium = self.place.podium(is_closing=self._is_last_view)
        if podium:
            files.append(_keepsake(NIGHT_PAGE, "The night's page", len(self._venue.games())))
        for number, name in enumerate(self.record.games, 1):
            stamp = self._replay_stamps.get(name, 0)
            files.append(_keepsake(f"{Path(name).stem}.html", f"Your game {number}: replay", stamp))
            files.append(_keepsake(name, f"Your game {number}: transcript"))
        if not files:
            return None
        edition = zlib.crc32(json.dumps([files, podium is None]).encode())
        return {"edition": edition, "files": files, "podium": podium}

    def _view(self, offers: Buttons) -> Json:
        place, presenter, venue = self.place, self._presenter, self._venue
        game = presenter.follower.game if presenter and not place.in_room else None
        leave = offers.add("leave", "Leave", self._leave, warning=_LEAVING)
        always: Json = {
            "door": None,
            "token": self.record.token,
            "name": place.name,
            "carried": carried(venue.lender),
            "talk": remarks(self._talk),
            "rules": rule_blocks(game.public.rules if game else place.rules),
            "help": HELP_BLOCKS,
            "call": place.call(offers),
            "keepsakes": self._keepsakes(),
        }
        if self._study:
            call = place.call(offers)
            asking = {"lines": [call["text"]], "offers": call["offers"]} if call else None
            return always | _NO_GAME | self._study.view(offers) | {"question": asking}
        if not (presenter and game):
            room = place.room(offers)
            if place.is_turned_away:
                room["offers"] = [offers.add("door", "Back to the start", self._leave, first=True)]
            around = {
                "room": room,
                "heading": ["Hearts", venue.code],
                "menu": [*self._coaching(offers), leave],
            }
            return always | _NO_GAME | around
        over = presenter.follower.won or presenter.follower.ended is not None
        ways_out = place.ways_out(offers, over) if over or game.seat is None else []
        links = game_links(place.transcript) if over and place.transcript else []
        speed = "Faster cards" if self._pace == "normal" else "Slower cards"
        pace = offers.add("pace", speed, self._change_pace)
        return always | {
            "room": None,
            "heading": heading(presenter, game, venue.code),
            "table": table(presenter, game, offers, [] if over else ways_out),
            "sheet": sheet(
                presenter, game, offers, ways_out + self._coaching(offers) if over else [], links
            ),
            "proved": proved(presenter, game),
            "clock": clock(presenter.follower),
            "question": question(presenter, offers),
            "hint": hint(presenter),
            "menu": [*menu(presenter, offers), pace, leave],
        }


def _keepsake(name: str, label: str, stamp: int = 0) -> Json:
    """A page fetches a file again if its `stamp` changes."""
    return {"name": name, "label": label, "stamp": stamp}
