"""Phones at a single game with no room around it: each joins the table as a laptop would."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from p2p_hearts.api.opening import parsed_code, resume
from p2p_hearts.api.seat import SeatOptions, setup_for
from p2p_hearts.api.table import Table
from p2p_hearts.errors import NoGame
from p2p_hearts.peer.commands import Agree, Say
from p2p_hearts.peer.view import LobbyView
from p2p_hearts.present import gathering
from p2p_hearts.present.help import rules_in_force
from p2p_hearts.rules import Rules
from p2p_hearts.runtime import opening
from p2p_hearts.runtime.home import Home
from p2p_hearts.web.register import guest_home
from p2p_hearts.web.talk import Talk
from p2p_hearts.web.views.parts import Json, Offers, block, game_links, room, row
from p2p_hearts.web.views.sheet import why_ended


class OneGame:
    """A `Venue`. It only looks at the lender's own seat, whose updates are for their screen."""

    def __init__(self, table: Table, home: Home, at: str | None = None) -> None:
        self._table, self._home, self._at = table, home, at
        self._keys = table.session.peer.machine.keys
        self.id, self.lender = f"game-{self._keys.machine[:8].hex()}", self._keys.name
        self.code = table.code or ""

    def peers(self) -> list[str]:
        return []

    def admit(self, name: str, secret: bytes, talk: Talk, wake: Callable[[], None]) -> "OneSeat":
        bind = self._table.options.get("bind")
        seat = SeatOptions(home=guest_home(self._home, secret), paced=True, bind=bind)
        try:
            return OneSeat(resume(**seat), name, talk)
        except NoGame:
            setup = replace(setup_for(seat | {"name": name}), lender=self._keys)
            session = opening.as_guest(setup, parsed_code(self.code), self._at)
            return OneSeat(Table(session, seat), name, talk)

    def board(self) -> Json:
        game, lobby, blocks = self._table.latest.game, self._table.latest.lobby, []
        if lobby:
            blocks = [block("Seats", rows=[row(p.name if p else "empty") for p in lobby.seats])]
        if game:
            totals = zip(game.players, game.totals, strict=True)
            blocks = [block("Scores", rows=[row(each.name, "", total) for each, total in totals])]
        links = [row("This game", links=game_links(path)) for path in self.games()]
        blocks += [block("Finished", rows=links)] if links else []
        return room(f"Hand {game.public.number}" if game else "The table is open", [], blocks)

    def games(self) -> list[Path]:
        result = self._table.result
        return [result.transcript] if result and result.finished and result.transcript else []


class OneSeat:
    """A `Place`."""

    in_room, transcript = False, None

    def __init__(self, table: Table, name: str, talk: Talk) -> None:
        self.table, self.name, self._talk = table, name, talk

    @property
    def rules(self) -> Rules:
        lobby = self.table.latest.lobby
        return lobby.rules if lobby else Rules()

    @property
    def is_turned_away(self) -> bool:
        return self.table.result is not None and self.table.latest.game is None

    def take_news(self, absent_s: float) -> None:
        """All that happens here is in the game's own updates."""

    def room(self, offers: Offers) -> Json:
        lobby, result = self.table.latest.lobby, self.table.result
        if result:
            return room("No seat", [why_ended(result.outcome, result.reason)])
        if not lobby:
            return room("Looking for the table…")
        agree = partial(self.table.send, Agree(lobby.rules))
        offer = offers.add(f"in:{' '.join(lobby.rules.words())}", "I'm in", agree, first=True)
        lines, buttons = [gathering.awaited(lobby), *lobby.warnings], [offer] * lobby.must_agree
        return room(f"Welcome, {self.name}", lines, _lobby(lobby), buttons)

    def ways_out(self, offers: Offers, game_over: bool) -> list[Json]:
        return []

    def say(self, text: str) -> None:
        game = self.table.latest.game
        if game and game.seat is not None and not self.table.result:
            self.table.send(Say(text))
        else:
            self._talk.add("Only those who are playing can chat here.")

    def rename(self, name: str) -> None:
        self._talk.add("At a single game a name cannot change.")

    def close(self, for_good: bool) -> None:
        self.table.leave(for_good)
        self.table.close()


def _lobby(lobby: LobbyView) -> list[Json]:
    seats = [
        row(each.name, gathering.seat_note(lobby, seat)) if each else row("empty")
        for seat, each in enumerate(lobby.seats)
    ]
    return [block("Rules", rules_in_force(lobby.rules)), block("Seats", rows=seats)]
