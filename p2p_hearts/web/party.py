"""Phones at a party: each is one more member of it, whose seats the lender's machine runs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from p2p_hearts.api.party import Party
from p2p_hearts.api.seat import SeatOptions
from p2p_hearts.api.table import Table
from p2p_hearts.evening.commands import Play, Rename, Say, Watch
from p2p_hearts.evening.view import Chat, Seated, State
from p2p_hearts.peer.view import Note, Outcome
from p2p_hearts.present.board import party_board
from p2p_hearts.rules import Rules
from p2p_hearts.table.transcript import SUFFIX
from p2p_hearts.web.talk import Talk
from p2p_hearts.web.views import party as views
from p2p_hearts.web.views.board import television
from p2p_hearts.web.views.parts import Json, Offers, room
from p2p_hearts.web.views.sheet import why_ended

SIT_OUT_AFTER_S = 30  # for a phone that is put away while the room waits for its answer


class PartyVenue:
    """A `Venue`. It only looks at the lender's own member, whose updates are for their screen."""

    def __init__(self, party: Party) -> None:
        # The same after `resume`, and different for two terminals that share a home folder.
        self.id = f"party-{party.session.files.private.name}"
        self.code, self._party = party.code, party

    @property
    def lender(self) -> str:
        me = self._party.view.me
        return me.name if me else self._party.options.get("name") or "The host"

    def peers(self) -> list[str]:
        return self._party.session.peer_addresses()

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
        self._party, self._first_name, self._talk, self._venue = party, name, talk, venue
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
        while update := self._party.next_update(0):
            match update.event:
                case Seated() as seated:
                    self.in_room, self._is_watching = False, seated.watching
                case Chat(name, text):
                    self._talk.add(text, name, own=name == self.name)
                case Note(text):
                    self._talk.add(text)
        me = self._party.view.me
        if me and me.state is State.UNDECIDED and absent_s > SIT_OUT_AFTER_S:
            self._party.send(Play(False))

    def room(self, offers: Offers) -> Json:
        view, send, ended = self._party.view, self._party.send, self._party.result
        if ended and not view.over:
            title = "Thanks for playing" if ended.outcome is Outcome.FINISHED else "Out of the room"
            return room(title, [why_ended(ended.outcome, ended.text)])
        buttons = self._answers(offers)
        is_at_table = self.table is not None and self.table.result is None
        if is_at_table and self.in_room:
            buttons.append(offers.add("table", "Back to the table", partial(self._turn, False)))

        def watch(number: int) -> list[Json]:
            act = partial(send, Watch(number))
            return [] if is_at_table else [offers.add(f"watch:{number}", "Watch", act)]

        return views.own_room(view, self._venue.games(), buttons, watch)

    def ways_out(self, offers: Offers, game_over: bool) -> list[Json]:
        answers = self._answers(offers)[:1] if game_over else []
        label = "The podium" if self._party.view.over else "To the room"
        first = game_over and not answers
        return [*answers, offers.add("room", label, partial(self._turn, True), first)]

    def say(self, text: str) -> None:
        table = self.table
        game = table.latest.game if table and not (table.result or self.in_room) else None
        if table and game and game.seat is not None:
            table.send(Say(text))
        else:
            self._party.send(Say(text))

    def rename(self, name: str) -> None:
        self._party.send(Rename(name))

    def close(self, for_good: bool) -> None:
        self._party.leave(for_good)
        self._party.close()

    def _turn(self, to_room: bool) -> None:
        self.in_room = to_room

    def _answers(self, offers: Offers) -> list[Json]:
        """Being in is agreeing to the rules, so the button's id holds those that were shown."""
        view, rules, buttons = self._party.view, self.rules, []

        def answer(plays: bool) -> None:
            self._party.send(Play(plays, rules))
            self.in_room = True

        if not view.me or view.me.cheat or view.round >= view.agenda.last_round:
            return []
        if view.me.state in (State.UNDECIDED, State.SITTING_OUT):
            offer = f"in:{' '.join(rules.words())}"
            label = "Play again" if view.last_game else "I'm in"
            buttons.append(offers.add(offer, label, partial(answer, True), first=True))
        if view.me.state in (State.UNDECIDED, State.IN):
            buttons.append(offers.add("out", "Sit out", partial(answer, False)))
        return buttons
