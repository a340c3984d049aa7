"""`play --web`: each browser that opens the address gets a table of bots to itself."""

import contextlib
import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from p2p_hearts.api.opening import resume, solo
from p2p_hearts.api.report import verify
from p2p_hearts.api.seat import SeatOptions
from p2p_hearts.api.table import Result, Table
from p2p_hearts.errors import Error, NoGame
from p2p_hearts.present.board import solo_board
from p2p_hearts.present.table import Manner, TablePresenter
from p2p_hearts.present.talk import Talk
from p2p_hearts.rules import Rules
from p2p_hearts.runtime.home import Home
from p2p_hearts.runtime.workers import Workers
from p2p_hearts.table.audit import Audit
from p2p_hearts.web.register import GuestRecord, guest_home
from p2p_hearts.web.views.parts import Buttons, Json, room
from p2p_hearts.web.views.party import television


class BotGames:
    """A `Venue`. Finished games go among the lender's transcripts, and `on_finish` is told."""

    id = "play"
    code = ""

    def __init__(
        self,
        lender: str,
        home: Home,
        rules: Rules,
        level: str,
        think_s: float = 1,
        on_finish: Callable[[Result], None] = lambda result: None,
    ) -> None:
        self.lender, self.rules, self.level = lender, rules, level
        self._home, self._think_s, self._on_finish = home, think_s, on_finish
        self.workers = Workers()
        self.workers.stop()  # so that no thread is left once the server has closed
        self._places: list[SoloPlace] = []
        self._finished: list[Path] = []

    def peers(self) -> list[str]:
        return []

    def admit(self, guest: GuestRecord, talk: Talk, wake: Callable[[], None]) -> "SoloPlace":
        home = guest_home(self._home, guest.secret)
        seat = SeatOptions(name=guest.name, home=home, paced=True, think_s=self._think_s)
        self._places.append(SoloPlace(self, seat, home, talk))
        return self._places[-1]

    def board(self) -> Json:
        self._places = [place for place in self._places if not place.closed]
        games = (place.table.latest.game for place in self._places)
        finished = [(f"Game {number}", path) for number, path in enumerate(self._finished, 1)]
        return television(solo_board([game for game in games if game]), finished)

    def games(self) -> list[Path]:
        return list(self._finished)

    def audit(self, game: Path) -> Audit:
        return verify(game).audit

    def night_page(self) -> str:
        raise NoGame("Games against bots have no page for the night.")

    def farewell(self) -> str:
        return f"{self.lender}'s laptop has stopped. Your game is kept for a day."

    def file(self, result: Result) -> Path:
        path = result.transcript
        assert path, "a finished game has a transcript"
        with contextlib.suppress(OSError):  # it is then served from the guest's own folder
            self._home.transcripts.mkdir(parents=True, exist_ok=True)
            path = Path(shutil.copy(path, self._home.transcripts))
        self._finished.append(path)
        self._on_finish(replace(result, transcript=path))
        return path


class SoloPlace:
    """A `GuestPlace`. It takes up the guest's unfinished game, if there is one."""

    def __init__(self, venue: BotGames, seat: SeatOptions, home: Path, talk: Talk) -> None:
        self.name, self.rules = seat["name"] or "", venue.rules
        self.closed = self.in_room = self.is_turned_away = False
        self._is_leaving = self._for_good = False
        self.transcript: Path | None = None
        self._venue, self._seat, self._home, self._talk = venue, seat, home, talk
        try:
            self.table: Table = resume(**(seat | {"name": None}))
        except NoGame:
            self.table = self._deal()

    @property
    def has_ended(self) -> bool:
        return self._is_leaving and self.table.result is not None

    def take_news(self, absent_s: float = 0) -> None:
        result = self.table.result
        if result and result.finished and not self.transcript:
            self.transcript = self._venue.file(result)

    def present_table(self, manner: Manner) -> TablePresenter:
        return TablePresenter(self.table, manner, self._talk)

    def room(self, offers: Buttons) -> Json:
        result = self.table.result
        if result:
            return room("No game", [result.reason], offers=self.ways_out(offers, True))
        return room("Shuffling…")

    def ways_out(self, offers: Buttons, game_over: bool) -> list[Json]:
        again = offers.add("again", "Play again", self._play_again, first=True)
        return [again] if self.table.result else []

    def call(self, offers: Buttons) -> None:
        """Bots wait for as long as it takes."""

    def podium(self, is_closing: bool) -> None:
        """Games against bots have no standings."""

    def say(self, text: str) -> None:
        self._talk.add(text, self.name, own=True)

    def rename(self, name: str) -> None:
        self.name = self._seat["name"] = name
        self._talk.add(f"From the next game you are {name}.")

    def leave(self, for_good: bool) -> None:
        self._is_leaving = True
        self._for_good |= for_good
        self.table.leave(for_good)

    def close(self) -> None:
        self.closed = True
        self.table.close()
        if self._for_good:
            shutil.rmtree(self._home, ignore_errors=True)

    def _deal(self) -> Table:
        return solo(rules=self.rules, level=self._venue.level, **self._seat)

    def _play_again(self) -> None:
        self.take_news()
        try:
            self.table, self.transcript = self._deal(), None
        except Error as trouble:
            self._talk.add(str(trouble))
