"""`play --web`: each browser that opens the address gets a table of bots to itself."""

import contextlib
import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from p2p_hearts.api.opening import resume, solo
from p2p_hearts.api.seat import SeatOptions
from p2p_hearts.api.table import Result, Table
from p2p_hearts.errors import Error, NoGame
from p2p_hearts.present.board import solo_board
from p2p_hearts.present.table import Manner, TablePresenter
from p2p_hearts.present.talk import Talk
from p2p_hearts.rules import Rules
from p2p_hearts.runtime.home import Home
from p2p_hearts.web.register import guest_home
from p2p_hearts.web.views.board import television
from p2p_hearts.web.views.parts import Json, Offers, room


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
        self._places: list[BotGame] = []
        self._finished: list[Path] = []

    def peers(self) -> list[str]:
        return []

    def admit(self, name: str, secret: bytes, talk: Talk, wake: Callable[[], None]) -> "BotGame":
        home = guest_home(self._home, secret)
        seat = SeatOptions(name=name, home=home, paced=True, think_s=self._think_s)
        self._places.append(BotGame(self, seat, talk))
        return self._places[-1]

    def board(self) -> Json:
        self._places = [place for place in self._places if not place.closed]
        games = (place.table.latest.game for place in self._places)
        return television(solo_board([game for game in games if game]), self._finished)

    def games(self) -> list[Path]:
        return list(self._finished)

    def file(self, result: Result) -> Path:
        path = result.transcript
        assert path, "a finished game has a transcript"
        with contextlib.suppress(OSError):  # it is then served from the guest's own folder
            self._home.transcripts.mkdir(parents=True, exist_ok=True)
            path = Path(shutil.copy(path, self._home.transcripts))
        self._finished.append(path)
        self._on_finish(replace(result, transcript=path))
        return path


class BotGame:
    """A `Place`. It takes up the guest's unfinished game, if there is one."""

    def __init__(self, venue: BotGames, seat: SeatOptions, talk: Talk) -> None:
        self.name, self.rules = seat["name"] or "", venue.rules
        self.closed = self.in_room = self.is_turned_away = False
        self.transcript: Path | None = None
        self._venue, self._seat, self._talk = venue, seat, talk
        try:
            self.table: Table = resume(**(seat | {"name": None}))
        except NoGame:
            self.table = self._deal()

    def take_news(self, absent_s: float = 0) -> None:
        result = self.table.result
        if result and result.finished and not self.transcript:
            self.transcript = self._venue.file(result)

    def present_table(self, manner: Manner) -> TablePresenter:
        return TablePresenter(self.table, manner, self._talk)

    def room(self, offers: Offers) -> Json:
        result = self.table.result
        if result:
            return room("No game", [result.reason], offers=self.ways_out(offers, True))
        return room("Shuffling…")

    def ways_out(self, offers: Offers, game_over: bool) -> list[Json]:
        again = offers.add("again", "Play again", self._play_again, first=True)
        return [again] if self.table.result else []

    def say(self, text: str) -> None:
        self._talk.add(text, self.name, own=True)

    def rename(self, name: str) -> None:
        self.name = self._seat["name"] = name
        self._talk.add(f"From the next game you are {name}.")

    def close(self, for_good: bool) -> None:
        self.closed = True
        self.table.leave(for_good)
        self.table.close()

    def _deal(self) -> Table:
        return solo(rules=self.rules, level=self._venue.level, **self._seat)

    def _play_again(self) -> None:
        self.take_news()
        try:
            self.table, self.transcript = self._deal(), None
        except Error as trouble:
            self._talk.add(str(trouble))
