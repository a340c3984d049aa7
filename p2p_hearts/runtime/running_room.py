"""A room on a running machine: carries out its effects, and seats its members at their tables."""

import contextlib
import logging
import threading
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Protocol

from p2p_hearts.errors import RESUME_COMMAND, Error
from p2p_hearts.evening import commands as room_commands
from p2p_hearts.evening.effects import (
    Check,
    CheckDone,
    DropJournal,
    LeaveSeat,
    OwnRecords,
    RoomEffects,
    RoomReport,
    SeatEnded,
    Sit,
    StopChecking,
)
from p2p_hearts.evening.games import Verifier
from p2p_hearts.evening.members import Arrival, LocalMember
from p2p_hearts.evening.messages import ClubPost, write_message
from p2p_hearts.evening.party import PartyState
from p2p_hearts.evening.room import Room
from p2p_hearts.evening.statements import CalledTable, seat_name
from p2p_hearts.evening.view import ChatHeard, ClubView, PartyUpdate, PartyView, Seated
from p2p_hearts.peer import commands
from p2p_hearts.peer.gathering import Continued, Plan, PlannedSeat
from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.peer import Peer
from p2p_hearts.peer.view import Announcement, Ended, Outcome, Said
from p2p_hearts.runtime.home import SECRET_BYTES
from p2p_hearts.runtime.journal import Journal, Sitting, read_journal
from p2p_hearts.runtime.node import AnyCommand, Node, Participant
from p2p_hearts.runtime.party_files import PartyFiles, SavedParty
from p2p_hearts.runtime.places import forget_game, resumed_peer, turn_to_tidy
from p2p_hearts.runtime.room_network import RoomNetwork
from p2p_hearts.runtime.seat import RunningSeat, Stepped
from p2p_hearts.runtime.store import OwnTranscript
from p2p_hearts.table.keyring import Keyring
from p2p_hearts.table.transcript import Record

_log = logging.getLogger(__name__)


class ClubSide(Protocol):
    """Keeps a club's season beside the room. It answers by `send_club_post` and `show_club`."""

    done_with: bytes | None  # as in `Room.club_done_with`

    def turn(self, party: PartyState, post: Sequence[tuple[bytes, bytes]]) -> None: ...

    def close(self) -> None: ...


class RunningRoom:
    """The `Surroundings` of every networked game."""

    def __init__(
        self, node: Node, room: Room, link: RoomNetwork, files: PartyFiles, sitting: Sitting
    ) -> None:
        self._node, self.room, self.link, self.files, self._sitting = (
            node,
            room,
            link,
            files,
            sitting,
        )
        self.code, self.port = str(link.code), link.network.port
        self.earlier: Sequence[Record] = ()  # the audited game that the first table continues
        self.extra: Path | None = node.members[0].setup.transcript
        self.first_game: bytes | None = None
        self.open_club: Callable[[], ClubSide] | None = None  # called if this is a club's night
        self._club: ClubSide | None = None
        self._club_view: ClubView | None = None
        self._inbox: list[tuple[bytes, bytes]] = []
        self._commands: list[tuple[int, room_commands.Command]] = []
        self._reports: list[RoomReport] = []
        self._orders: dict[bytes, Sit] = {}  # by seat
        self._ended_seats: dict[bytes, RunningSeat] = {}  # until their journals are dropped
        self._checks: deque[Check | StopChecking] = deque()  # the first is under way
        self._is_unchecked = False  # a check has failed, so a game may be only in its journal
        self._verifier = Verifier(node.proven, self._between_records)
        self._views: dict[int, PartyView] = {}
        self._last: Ended | None = None  # the owner's, held back until the files are in order
        self._closed: Ended | None = None
        self._closing = threading.Lock()
        self._last_game: tuple[Ended, bytes] | None = None

    @property
    def has_ended(self) -> bool:
        return self.room.has_ended and not self._node.seats

    def lend(
        self, number: int, person: Participant, arrival: Arrival, then: Callable[[], None]
    ) -> None:
        """Add a member whose seats this machine runs, from any thread.

        Somebody who comes after the end is told of it at once.
        """

        def add() -> None:
            self.room.add(number, arrival)
            self._node.proven.make_room(len(self._node.members))
            then()

        with self._closing:
            if self._closed is None:
                self._node.members[number] = person
                self._node.post(add)
                return
        person.on_room(PartyUpdate(self._closed, PartyView(code=self.code)))

    def wake(self) -> None:
        self.link.network.wake()

    def listen(self, wait_s: float) -> None:
        self._inbox += self.link.listen(0 if self._reports or self._commands else wait_s)

    def turn(self, now: float) -> None:
        mail = self._inbox, self._commands, self._reports
        self._inbox, self._commands, self._reports = [], [], []
        cpu_s = self._node.platform.cpu_clock()
        effects = self.room.step(now, cpu_s, self.link.network.linked(), *mail)
        self._write(effects, now)
        self._carry_out(effects)
        if effects.surveyed:
            self.link.tend(now)
        party = self.room.party
        if party and self.open_club and (effects.surveyed or effects.club_post) and party.club:
            self._club = self._club or self.open_club()
            self._club.turn(party, effects.club_post)
            self.room.club_done_with = self._club.done_with

    def send_club_post(self, sends: Sequence[tuple[bytes, bytes]]) -> None:
        for machine, data in sends:
            self.link.network.send(machine, write_message(ClubPost(data)))

    def show_club(self, club: ClubView) -> None:
        self._club_view = club
        for number, view in list(self._views.items()):
            if number in self.room.members and view.club != club:
                self._show(number, PartyUpdate(None, view))

    def command(self, member: int, command: AnyCommand, seat: RunningSeat | None) -> None:
        if seat and isinstance(command, commands.Leave):
            # To leave a game for now is to leave the party for now; else it leads back to the room.
            game = seat.latest.game
            is_on = game and game.winner is None and not self._orders[seat.name].watching
            if is_on and not command.for_good:
                self._commands.append((member, command))
            seat.command(command)
        elif isinstance(command, room_commands.Command):
            self._commands.append((member, command))
        elif seat:
            seat.command(command)

    def stepped(self, seat: RunningSeat, stepped: Stepped) -> None:
        if sends := stepped.effects.sends:
            self._carry_out(self.room.carry(seat.name, sends))
        order, chain = self._orders[seat.name], seat.peer.machine.chain
        if records := stepped.records:
            is_decided = chain.head.referee.match.winner is not None or chain.convicted_keys()
            final = bool(stepped.ended and is_decided)
            own = records if final else records[: stepped.settled]
            self._reports.append(OwnRecords(seat.name, tuple(own), final))
            if seat.member == 0 and self.first_game is None and self._is_own_game(order):
                self.first_game = order.table.id
                self._save()
        for update in stepped.effects.updates[-1:]:
            # The room has asked for this seat already, so the latecomer is not asked again.
            if update.room.can_sit and not (update.room.wants_seat or seat.had_seat):
                seat.command(commands.TakeSeat())

    def seat_ended(self, seat: RunningSeat, ended: Ended) -> Ended:
        can_resume = (
            seat.is_paused and seat.journal.exists and ended.outcome is not Outcome.FINISHED
        )
        charters = tuple(log.charter for log in seat.peer.machine.chain.logs)
        self._reports.append(SeatEnded(seat.name, seat.had_seat, can_resume, charters))
        if not can_resume:
            self._ended_seats[seat.name] = seat
        del self._orders[seat.name]
        if seat.member == 0 and seat.latest.game:
            self._last_game = ended, bytes.fromhex(seat.latest.game.game)
        return replace(ended, way_back=RESUME_COMMAND) if can_resume else ended

    def tell(self, note: Announcement) -> None:
        """Show a note to this machine's own player: at their table, or else in the room."""
        seat = self._node.seat_of(0)
        if seat and seat.latest.game and not seat.ended:
            self._node.show(seat, note)
        else:
            self.room.owner.events.append(note)

    def close(self) -> Ended:
        with contextlib.closing(self.link.network):
            if self._club:
                self._club.close()
            with turn_to_tidy(self._node.members[0].setup):
                return self._close_files()

    def tell_the_end(self, ended: Ended) -> None:
        _log.info("The party ended: %s.", ended.outcome.name)
        with self._closing:
            self._closed = ended
        for number, person in sorted(self._node.members.items(), reverse=True):
            person.on_room(PartyUpdate(ended, self._views.get(number, PartyView(code=self.code))))

    def _close_files(self) -> Ended:
        node, room, files = self._node, self.room, self.files
        ended = self._last
        if node.failure or ended is None:
            ended = Ended(Outcome.STOPPED, str(node.failure))
        can_resume = bool(files.journals()) or room.is_worth_resuming
        if room.party and not room.party.agenda.is_single_game and not room.owner.arrival.watching:
            can_resume |= bool(room.owner.shown and (node.failure or not files.is_safe()))
        has_folder = files.folder_name and files.endings
        ended = replace(ended, transcript=str(files.folder) if has_folder else None)
        files.close(forget=not can_resume)
        if room.party and room.party.agenda.one_table and self._last_game:
            game_ended, game = self._last_game
            if room.party.agenda.is_single_game and game_ended.outcome is Outcome.FINISHED:
                forget_game(node.members[0].setup, game)
            is_the_end = room.party.agenda.is_single_game or room.owner.arrival.auto
            if (is_the_end or game_ended.outcome is Outcome.FRAUD) and not node.failure:
                ended = replace(game_ended, transcript=ended.transcript or game_ended.transcript)
        trouble = next(iter(node.store.troubles.values()), "")
        if trouble and trouble not in ended.text:
            ended = replace(ended, text=f"{ended.text} {trouble}")
        return replace(ended, way_back=RESUME_COMMAND if can_resume else "")

    def _write(self, effects: RoomEffects, now: float) -> None:
        party, files = self.room.party, self.files
        if party is None or not effects.surveyed:
            return
        files.name_folder(party, self._node.platform.today(), lends=len(self._node.members) > 1)
        files.is_named_for_good |= bool(effects.keep)
        if effects.save:  # first, so that no crash leaves a game that the party's file lacks
            self._save()
        for result, records in effects.keep:
            files.keep(result, records)
        files.write_record(party)
        for result in effects.discard:
            files.discard(result)
        if effects.keep or effects.save:
            self._node.flush(now)

    def _save(self) -> None:
        party, owner, files = self.room.party, self.room.owner, self.files
        if party and not owner.arrival.watching:
            names = owner.badge.name, *(each.badge.name for each in party.current.players)
            folder = files.folder_name if files.is_named_for_good else None
            snapshot, addresses = self.room.snapshot(), self.link.addresses()
            files.save(
                SavedParty(self._sitting, folder, names, addresses, snapshot, self.first_game)
            )

    def _carry_out(self, effects: RoomEffects) -> None:
        node = self._node
        self.link.carry_out(effects)
        for number, update in effects.updates:
            self._show(number, update)
        for order in effects.orders:
            self._obey(order)
        for to, sender, data in effects.deliveries:
            if seat := node.seats.get(to):
                seat.deliver(sender, data)
        for check in effects.checks:
            self._checks.append(check)
            if len(self._checks) == 1:
                self._check_next()

    def _show(self, number: int, update: PartyUpdate) -> None:
        view = self._views[number] = replace(update.view, code=self.code, club=self._club_view)
        if isinstance(update.event, ChatHeard):
            self._node.members[number].on_room(PartyUpdate(self._heard(number, update.event), view))
        elif not isinstance(update.event, Ended):
            self._node.members[number].on_room(PartyUpdate(update.event, view))
        elif number:
            self._node.members.pop(number).on_room(PartyUpdate(update.event, view))
        else:
            self._last = update.event

    def _obey(self, order: Sit | LeaveSeat | DropJournal) -> None:
        match order:
            case Sit():
                self._sit(order)
            case LeaveSeat(name, for_good) if seat := self._node.seats.get(name):
                seat.command(commands.Leave(for_good))
            case DropJournal(name):
                seat = self._ended_seats.pop(name, None)
                self.files.drop_journal(name, lambda: _has_a_copy(seat) and not self._is_unchecked)

    def _heard(self, number: int, chat: ChatHeard) -> ChatHeard:
        """A member who sits with the speaker is told the line at their table too."""
        seat = self._node.seat_of(number)
        if not (seat and (game := seat.latest.game) and chat.key in seat.places):
            return chat
        place = seat.places[chat.key]
        self._node.show(seat, Said(place, game.players[place].name, chat.text))
        return replace(chat, said_at_table=True)

    def _check_next(self) -> None:
        while self._checks and isinstance(first := self._checks[0], StopChecking):
            self._verifier.forget(first.table)
            self._checks.popleft()
        if self._checks and isinstance(first := self._checks[0], Check):
            self._node.work(partial(self._verifier.check, first), self._take_check)

    def _take_check(self, done: CheckDone | Error) -> None:
        check = self._checks.popleft()
        if isinstance(done, Error):
            assert isinstance(check, Check)
            self._node.fail(done)
            self._is_unchecked = True
            done = CheckDone(check.table.id, None)
        self._reports.append(done)
        self._check_next()

    def _between_records(self) -> None:
        if self._node.is_stopping:
            raise InterruptedError

    def _sit(self, order: Sit) -> None:
        node, member = self._node, self.room.members[order.member]
        participant, disk = node.members[order.member], node.platform.disk
        mode = replace(participant.setup.mode, watching=order.watching)
        path, entropy = self.files.journal(order.seat), node.platform.entropy
        if order.resuming:
            found = read_journal(disk, path)
            keys = replace(self._keys(member, order.seat, found.sitting.secret), name=found.name)
            peer = resumed_peer(Machine(keys, mode, entropy, node.proven), found)
            journal = Journal(disk, path, found.sound_bytes)
        else:
            keys = self._keys(member, order.seat, entropy(SECRET_BYTES))
            peer, journal = Peer(Machine(keys, mode, entropy, node.proven)), Journal(disk, path)
            journal.note([Sitting(keys.sitting, order.seat, None, None, None, None)])
            if order.contact:
                peer.visit(order.contact)
            else:
                peer.gather(
                    plan_for(order.table), self.earlier if order.table.call.agenda.earlier else ()
                )
        self._orders[order.seat] = order
        node.seats[order.seat] = RunningSeat(order.member, peer, journal, self._transcript(order))
        seated = Seated(order.table.call.round, order.table.number, order.watching, order.seat)
        view = self._views.get(order.member, PartyView(code=self.code))
        participant.on_room(PartyUpdate(seated, view))

    def _keys(self, member: LocalMember, seat: bytes, secret: bytes) -> Keyring:
        names = self.room.party.names if self.room.party else {}
        name = names.get(member.signer.key, member.badge.name)
        keys = Keyring(name, seat, member.arrival.identity, secret, key_name=member.key_name)
        return self._keys(self.room.owner, seat, b"").lend(keys) if member.arrival.lent else keys

    def _is_own_game(self, order: Sit) -> bool:
        return order.member == 0 and order.watching == self.room.owner.arrival.watching

    def _transcript(self, order: Sit) -> OwnTranscript:
        """Choose where a seat's transcript goes.

        Only a person's own games go among their transcripts.
        """
        store, extra = self._node.store, self.extra
        if not self._is_own_game(order):
            return OwnTranscript(
                store, self.files.private / "seen", None, order.resuming, live=False
            )
        if extra and self.first_game not in (None, order.table.id):
            extra = extra.with_stem(f"{extra.stem}-{order.table.call.round}")
        return OwnTranscript(
            store, self._node.members[0].setup.home.transcripts, extra, order.resuming
        )


def _has_a_copy(seat: RunningSeat | None) -> bool:
    return seat is None or not seat.transcript.trouble or seat.transcript.path is not None


def plan_for(table: CalledTable) -> Plan:
    """What each peer of a table signs. It allows spectators, since the room decides who watches."""
    agenda, continued = table.call.agenda, None
    seats = tuple(
        PlannedSeat(each.name, each.key, seat_name(each.id, table.id)) if each else None
        for each in table.seats
    )
    if earlier := agenda.earlier:
        continued = Continued(earlier.game, earlier.rounds, tuple(s.total for s in earlier.seats))
    return Plan(table.rules, seats, agenda.level, True, table.occasion, continued)
