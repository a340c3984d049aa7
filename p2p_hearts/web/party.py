"""Phones at a party: each is one more member of it, whose seats the lender's machine runs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from p2p_hearts.api.party import Party
from p2p_hearts.api.seat import SeatOptions
from p2p_hearts.api.table import Table
from p2p_hearts.evening.commands import Play
from p2p_hearts.evening.view import Seated, State
from p2p_hearts.peer.view import Outcome
from p2p_hearts.present.board import party_board
from p2p_hearts.present.prompt import Action
from p2p_hearts.present.room import RoomPresenter
from p2p_hearts.present.table import Manner, TablePresenter
from p2p_hearts.present.talk import Talk
from p2p_hearts.rules import Rules
from p2p_hearts.table.transcript import SUFFIX
from p2p_hearts.web.views import party as views
from p2p_hearts.web.views.board import television
from p2p_hearts.web.views.parts import Json, Offers, room
from p2p_hearts.web.views.sheet import why_ended

SIT_OUT_AFTER_S = 30  # for a phone that is put away while the room waits for its answer


class PartyVenue:
    """A `Venue`. It only looks at the lender's own member, whose updates are for their screen."""

    def __init__(self, party: Party) -> None:
        # The same after `resume`, and different for two terminals that share a home folder.
        self.id = f"party-{party.place_id}"
        self.code, self._party = party.code, party

    @property
    def lender(self) -> str:
        me = self._party.view.me
        return me.name if me else self._party.options.get("name") or "The host"

    def peers(self) -> list[str]:
        return self._party.peer_addresses()

    def admit(self, name: str, secret: bytes, talk: Talk, wake: Callable[[], None]) -> "Member":
        options = SeatOptions(paced=True, think_s=self._party.options.get("think_s", 1))
        member = self._party.lend(name, secret, options)
        member.on_change(wake)
        return Member(member, name, talk, self)

    def board(self) -> Json:
        return television(party_board(self._party.view), self.games())

    def games(self) -> list[Path]:
        return sorted(self._party.folder.glob(f"*{SUFFIX}"))


class Member:
    """A `Place`. A game stays on show until the guest turns from it, or the next one begins."""

    def __init__(self, party: Party, name: str, talk: Talk, venue: PartyVenue) -> None:
        self.in_room = True
        self._party, self._first_name, self._venue = party, name, venue
        self._room = RoomPresenter(party, talk)
        self._is_watching = False

    @property
    def name(self) -> str:
        me = self._party.view.me
        return me.name if me else self._first_name

    @property
    def rules(self) -> Rules:
        return self._party.view.agenda.rules

    @property
    def table(self) -> Table | None:
        return self._party.table

    @property
    def transcript(self) -> Path | None:
        view = self._party.view
        is_filed = view.me and view.me.state is not State.PLAYING and not self._is_watching
        return self._party.folder / view.last_game if view.last_game and is_filed else None

    @property
    def is_turned_away(self) -> bool:
        result = self._party.result
        return result is not None and result.outcome is Outcome.STOPPED

    def take_news(self, absent_s: float) -> None:
        while update := self._room.next_update():
            if isinstance(update.event, Seated):
                self.in_room, self._is_watching = False, update.event.watching
        me = self._party.view.me
        if me and me.state is State.UNDECIDED and absent_s > SIT_OUT_AFTER_S:
            self._party.send(Play(False))

    def present_table(self, manner: Manner) -> TablePresenter | None:
        return self._room.present_table(manner)

    def room(self, offers: Offers) -> Json:
        view, ended = self._room.view, self._party.result
        if ended and not view.over:
            title = "Thanks for playing" if ended.outcome is Outcome.FINISHED else "Out of the room"
            return room(title, [why_ended(ended.outcome, ended.text)])
        buttons = self._answers(offers)
        is_at_table = self.table is not None and self.table.result is None
        if is_at_table and self.in_room:
            buttons.append(offers.add("table", "Back to the table", partial(self._turn, False)))

        def watch(number: int) -> list[Json]:
            action = self._room.watching.get(number)
            return [offers.of(action)] if action and not is_at_table else []

        return views.own_room(view, self._venue.games(), buttons, watch)

    def ways_out(self, offers: Offers, game_over: bool) -> list[Json]:
        answers = self._answers(offers)[:1] if game_over else []
        label = "The podium" if self._party.view.over else "To the room"
        first = game_over and not answers
        return [*answers, offers.add("room", label, partial(self._turn, True), first)]

    def say(self, text: str) -> None:
        self._room.say(text)

    def rename(self, name: str) -> None:
        self._room.rename(name)

    def close(self, for_good: bool) -> None:
        self._party.leave(for_good)
        self._party.close()

    def _turn(self, to_room: bool) -> None:
        self.in_room = to_room

    def _answers(self, offers: Offers) -> list[Json]:
        """Whoever answers for the next round is shown the room."""

        def answer(action: Action) -> None:
            action.command()
            self.in_room = True

        actions = self._room.prompt.actions
        return [offers.of(replace(each, command=partial(answer, each))) for each in actions]
