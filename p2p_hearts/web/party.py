"""Phones at a party: each is one more member of it, whose seats the lender's machine runs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import cast

from p2p_hearts.api.party import Party
from p2p_hearts.api.seat import SeatOptions
from p2p_hearts.api.table import Table
from p2p_hearts.evening.commands import Attend
from p2p_hearts.evening.view import RoundCalled, Seated, State
from p2p_hearts.peer.view import Outcome
from p2p_hearts.present.board import party_board
from p2p_hearts.present.prompt import Action
from p2p_hearts.present.room import RoomPresenter
from p2p_hearts.present.table import Manner, TablePresenter
from p2p_hearts.present.talk import Talk
from p2p_hearts.rules import Rules
from p2p_hearts.table.audit import Audit
from p2p_hearts.table.transcript import SUFFIX
from p2p_hearts.web.register import GuestRecord, party_venue
from p2p_hearts.web.views import party as views
from p2p_hearts.web.views.parts import Buttons, Json, room
from p2p_hearts.web.views.party import television

GONE_S = 10  # without a word from a page, after which its guest is not dealt in


class PartyVenue:
    """A `Venue`. It only looks at the lender's own member, whose updates are for their screen."""

    def __init__(self, party: Party) -> None:
        self.id = party_venue(party.place_id)
        self.code, self.workers, self._party = party.code, party.workers, party

    @property
    def lender(self) -> str:
        me = self._party.view.me
        return me.name if me else self._party.options.get("name") or "The host"

    def peers(self) -> list[str]:
        return self._party.peer_addresses()

    def admit(self, guest: GuestRecord, talk: Talk, wake: Callable[[], None]) -> "PartyPlace":
        options = SeatOptions(paced=True, think_s=self._party.options.get("think_s", 1))
        member = self._party.lend(guest.key_name, guest.secret, options)
        return PartyPlace(member, guest.name, talk, self, wake)

    def board(self) -> Json:
        view = self._party.view
        return television(party_board(view), views.titled_games(view))

    def games(self) -> list[Path]:
        return sorted(self._party.folder.glob(f"*{SUFFIX}"))

    def audit(self, game: Path) -> Audit:
        return self._party.audit(game.name)

    def night_page(self) -> str:
        return self._party.night_page().decode()

    def farewell(self) -> str:
        ended = self._party.result
        if ended and not ended.way_back:
            return f"{self.lender}'s laptop has closed the party."
        return (
            f"{self.lender}'s laptop has left the party. Your seat is kept, in case it comes back."
        )


class PartyPlace:
    """A `GuestPlace`. A game stays on show until the guest turns from it, or the next begins."""

    def __init__(
        self, party: Party, name: str, talk: Talk, venue: PartyVenue, wake: Callable[[], None]
    ) -> None:
        self.in_room = True
        self._party, self._last_name, self._venue = party, name, venue
        self._room = RoomPresenter(party, talk)
        self._is_watching, self._is_present = False, True
        self._missed = ""  # why this round is being played without them
        party.on_change(partial(self._pass_on, wake))

    @property
    def name(self) -> str:
        me = self._party.view.me
        return me.name if me else self._last_name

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

    @property
    def has_ended(self) -> bool:
        return self._party.result is not None

    def take_news(self, absent_s: float) -> None:
        while update := self._room.next_update():
            match update.event:
                case Seated(watching=watching):
                    self.in_room, self._is_watching, self._missed = False, watching, ""
                case RoundCalled(first_table=1) as called:
                    self._missed = self._why_missed(called)
                    self.in_room |= bool(self._missed)
                    self._room.talk.add(self._missed)
        if self._is_playing:
            self.in_room = False  # even if they turned to the room while they waited for a seat
        if self._is_present != (absent_s < GONE_S):
            self._is_present = absent_s < GONE_S
            self._party.send(Attend(self._is_present))

    def present_table(self, manner: Manner) -> TablePresenter | None:
        return self._room.present_table(manner)

    def room(self, offers: Buttons) -> Json:
        view, ended = self._room.view, self._party.result
        if ended and self.is_turned_away:
            return room("Out of the room", [ended.text])
        if ended and view.standings:
            return views.podium(view, views.titled_games(view))
        if ended:
            return room("Thanks for playing", [self._venue.farewell()])
        buttons = [*self._answers(offers), *map(offers.of, self._room.knowing)]
        is_at_table = self.table is not None and self.table.result is None
        if is_at_table and self.in_room:
            buttons.append(offers.add("table", "Back to the table", partial(self._turn, False)))

        def watch(number: int) -> list[Json]:
            action = self._room.watching.get(number)
            return [offers.of(action)] if action and not is_at_table else []

        shown = views.own_room(view, views.titled_games(view), buttons, watch)
        if self._missed and not view.over:
            shown["lines"] = [self._missed, *cast(list[str], shown["lines"])]
        return shown

    def ways_out(self, offers: Buttons, game_over: bool) -> list[Json]:
        answers = self._answers(offers)[:1] if game_over else []
        label = "The podium" if self._party.view.over else "To the room"
        first = game_over and not answers
        return [*answers, offers.add("room", label, partial(self._turn, True), first)]

    def call(self, offers: Buttons) -> Json | None:
        view = self._room.view
        if self.has_ended or view.over:
            return None
        if view.round and not view.tables_in_play and self._room.prompt.mine:
            ways_in = self._answers(offers)[:1]
            return {"text": "The next round is waiting for you.", "offers": ways_in}
        return {"text": self._missed, "offers": []} if self._missed else None

    def podium(self, is_closing: bool) -> Json | None:
        view = self._room.view
        return views.podium(view) if view.standings and (view.over or is_closing) else None

    def say(self, text: str) -> None:
        self._room.say(text)

    def rename(self, name: str) -> None:
        self._room.rename(name)

    def leave(self, for_good: bool) -> None:
        self._party.leave(for_good)

    def close(self) -> None:
        self._party.close()

    @property
    def _is_playing(self) -> bool:
        game = self.table.latest.game if self.table and not self.table.result else None
        return game is not None and game.seat is not None and game.winner is None

    def _pass_on(self, wake: Callable[[], None]) -> None:
        """Every card at any table changes the room, which a guest who is playing does not see."""
        if self._party.latest_event or not self._is_playing:
            wake()

    def _why_missed(self, called: RoundCalled) -> str:
        """Say why the guest has no seat in this round.

        Nothing for a guest who has a seat, waits in the queue for one, or chose to sit out.
        """
        me = self._room.view.me
        if not me or any(me.name in table for table in called.tables):
            return ""
        if me.state is State.UNDECIDED:
            return f"Round {called.number} began before you had answered."
        if me.state is State.AWAY:
            return f"Round {called.number} began while your phone was away."
        return ""

    def _turn(self, to_room: bool) -> None:
        self.in_room = to_room

    def _answers(self, offers: Buttons) -> list[Json]:
        """Whoever answers for the next round is shown the room."""

        def answer(action: Action) -> None:
            action.command()
            self.in_room = True

        actions = self._room.prompt.actions
        return [offers.of(replace(each, command=partial(answer, each))) for each in actions]
