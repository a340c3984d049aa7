"""One machine at a party: takes the time, messages, commands and reports, and returns effects."""

import contextlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import Annotated

from p2p_hearts.crypto.group import Entropy
from p2p_hearts.evening import commands, showing
from p2p_hearts.evening.agenda import MAX_PEOPLE, MAX_ROUNDS, Agenda
from p2p_hearts.evening.calling import Caller
from p2p_hearts.evening.effects import CheckDone, OwnRecords, RoomEffects, RoomReport
from p2p_hearts.evening.games import GameFiles
from p2p_hearts.evening.links import AWAY_AFTER_S, RENEW_EVERY_S
from p2p_hearts.evening.members import REMOVED, Arrival, HeldSeat, LocalMember
from p2p_hearts.evening.messages import Offers, Summary, read_message
from p2p_hearts.evening.party import PATIENCE_S, PartyState
from p2p_hearts.evening.record import NightRecord
from p2p_hearts.evening.statements import MAX_LINE, KeyPair, Listed, Opener, Wish, terms_of
from p2p_hearts.evening.view import Event, PartyUpdate, PartyView
from p2p_hearts.evening.witness import JUDGE_WITHIN_S, RoomAsSeen
from p2p_hearts.peer.view import Announcement, Ended, Outcome
from p2p_hearts.wire.allowance import Allowance, Rate
from p2p_hearts.wire.codec import ADDED, Bytes32, Count, Limit, Malformed, Name

BEAT_S = 0.5
IDLE_BEAT_S = 1.0  # while no game is played or fetched
SAVE_EVERY_S = 2.0
ARRIVE_WITHIN_S = 30
STAY_FOR_CLUB_S = 1800
MESSAGES_A_MACHINE = Rate(4000, 0.0005)
MAX_SEATS_RECALLED = MAX_PEOPLE * MAX_ROUNDS
# A longer gap between steps means that this machine slept, and no clock should count it.
_MAX_STEP_S = 1.0
_SILENT = "The table stopped answering before you were let in; check the host and rejoin."
_CLOSED = "The host closed the table; ask for a new code, or open a table yourself."
_NO_SEAT = "The game ended before a seat came free; join another, or open one."
_OVER = Ended(Outcome.FINISHED, "The night is over.")


@dataclass(frozen=True)
class RoomSnapshot:
    """What a machine writes down of a party, so that it can come back to it."""

    record: NightRecord
    key_name: Name  # from which the key of the machine's own person is derived
    agenda: Agenda
    line: Annotated[tuple[Listed, ...], Limit(MAX_LINE)]
    day: Count
    placed: Annotated[tuple[Bytes32, ...], Limit(MAX_PEOPLE)] = field(default=(), metadata=ADDED)
    played_at: Annotated[tuple[Bytes32, ...], Limit(MAX_SEATS_RECALLED)] = field(
        default=(), metadata=ADDED
    )


class Room:
    """Call one of `open`, `visit` and `resume`, then `step` until it `has_ended`.

    The machine's own person is member 0, and `add` numbers those whom it lends a seat.
    """

    def __init__(self, me: bytes, owner: Arrival, entropy: Entropy, files: GameFiles) -> None:
        self._me, self._entropy, self._files, self._out = me, entropy, files, RoomEffects()
        self.members: dict[int, LocalMember] = {}
        self.owner = self.add(0, owner)
        self.party: PartyState | None = None
        self.club_done_with: bytes | None = None
        """The result whose season is on show, once no nights are being passed on. An unattended
        machine stays until that is the night's. None if there is no club to wait for."""
        self._caller = Caller(self.owner, entropy)
        self._held: list[HeldSeat] = []
        self._contact: bytes | None = None
        self._linked: Collection[bytes] = ()
        self._now = self._cpu_s = self._beat_at = self._saved_at = 0.0
        self._clock: float | None = None
        self._began_at: float | None = None
        self._is_resumed = self._has_news = False
        self._saved: tuple[object, ...] = ()
        self._announced: set[bytes] = set()
        self._views: dict[int, PartyView] = {}
        self._may_send = Allowance(MESSAGES_A_MACHINE)

    @property
    def has_ended(self) -> bool:
        return not self.members

    @property
    def knows_its_owner(self) -> bool:
        """After `resume`: whether what was stored has this machine's person under their key."""
        party, owner = self.party, self.owner.member.id
        return party is not None and owner in {
            *party.board.members,
            *(e.id for e in party.stored_line),
        }

    @property
    def is_worth_resuming(self) -> bool:
        """Once it has ended: whether it was left for now, with anybody else in the room."""
        owner, party = self.owner, self.party
        if party is None or owner.shown is None or owner.arrival.watching:
            return False
        others = any(each.badge.machine != self._me for each in party.current.players)
        others |= any(  # those whom we lend a seat have left with us
            each.badge.lent and each.badge.machine == self._me
            for each in party.board.members.values()
        )
        is_pause = owner.leaving is not None and owner.leaving.outcome is Outcome.LEFT
        is_one_game = owner.arrival.one_game or party.agenda.is_single_game
        return is_pause and others and not (owner.for_good or is_one_game)

    def open(self, agenda: Agenda, day: int) -> None:
        self.owner.take_club_key(agenda.club)
        party = self._enter(Opener(self._me, self.owner.signer.key))
        party.agenda, party.day, party.gossip.caught_up_at = agenda, day, self._now
        self.owner.set(agreed=terms_of(agenda))

    def visit(self, contact: bytes) -> None:
        self._contact, self._began_at = contact, self._now

    def resume(self, saved: RoomSnapshot, held: Iterable[HeldSeat]) -> None:
        """Raises `Malformed` if a stored statement is false."""
        self._is_resumed, self._began_at, self._held = True, self._now, list(held)
        party = self._enter(saved.record.opener)
        party.restore(saved.record)
        party.agenda, party.day = saved.agenda, saved.day
        party.stored_line = saved.line
        party.placed, party.played_at = set(saved.placed), list(saved.played_at)
        self.owner.take_key_of(saved.key_name)
        self.owner.set(key_name=saved.key_name)
        party.witness.recall(self.owner.signer.key)

    def add(self, number: int, arrival: Arrival) -> LocalMember:
        member = self.members[number] = LocalMember(number, arrival, self._me, self._entropy)
        member.leaving = self.owner.leaving if number else None
        self._has_news = True
        return member

    def paired(self, machine: bytes) -> None:
        if self.party:
            self.party.presence.paired(self._now, machine)

    def tell(self, *events: Event) -> None:
        for member in self.members.values():
            member.events += events

    def stop(self, ended: Ended) -> None:
        for member in self.members.values():
            member.leave(ended, for_good=False)

    def carry(self, sender: bytes, sends: Iterable[tuple[bytes, bytes]]) -> RoomEffects:
        """Sends a local peer's messages to the other seats of its table."""
        if self.party and (member := self._member_at(sender)):
            for to, data in sends:
                self.party.post.send(member.signer, sender, to, data)
        return self._out.take()

    def snapshot(self) -> RoomSnapshot:
        party = self.party
        assert party, "nothing is saved before there is a party"
        return RoomSnapshot(
            party.record(party.games.undeleted()),
            self.owner.key_name,
            party.agenda,
            tuple(party.line[:MAX_LINE]),
            party.day,
            tuple(sorted(party.placed)),
            tuple(party.played_at[-MAX_SEATS_RECALLED:]),
        )

    def step(
        self,
        now: float,
        cpu_s: float,
        linked: Collection[bytes],
        inbox: Iterable[tuple[bytes, bytes]] = (),
        commands: Iterable[tuple[int, commands.Command]] = (),
        reports: Iterable[RoomReport] = (),
    ) -> RoomEffects:
        self._advance_clock(now, cpu_s)
        self._linked = linked
        for sender, data in inbox:
            if self._may_send.take(self._now, sender):
                with contextlib.suppress(Malformed):
                    self._receive(sender, data)
        for number, command in commands:
            self._has_news = True
            self._command(number, command)
        for report in reports:
            self._take(report)
        if self._has_news or self._has_something_to_tell() or self._now >= self._beat_at:
            before = self._outline()
            self._think()
            if self._has_news or self._outline() != before or self._has_something_to_tell():
                self._show()
            self._has_news = False
            self._beat_at = self._now + (IDLE_BEAT_S if self._is_idle() else BEAT_S)
            self._out.surveyed = True
        return self._out.take()

    def _is_idle(self) -> bool:
        party = self.party if self._has_arrived else None
        return party is not None and not (party.current.in_play or party.is_fetching)

    def _advance_clock(self, now: float, cpu_s: float) -> None:
        """Work is not sleep, or a guest could send us to sleep by giving us work."""
        worked_s, self._cpu_s = cpu_s - self._cpu_s, cpu_s
        gap_s = 0 if self._clock is None else max(now - self._clock, 0)
        self._now, self._clock = self._now + min(gap_s, _MAX_STEP_S), now
        if self.party and gap_s - worked_s > RENEW_EVERY_S:
            self.party.presence.returned_at = self._now

    def _enter(self, opener: Opener) -> PartyState:
        self.party = PartyState(opener, self._me, self._own_ids, self._out, self._files)
        if self._began_at is not None:
            self.party.presence.returned_at = self._now
        return self.party

    def _own_ids(self) -> list[bytes]:
        return [each.member.id for each in self.members.values() if each.shown]

    def _member_at(self, seat: bytes) -> LocalMember | None:
        members = self.members.values()
        return next((each for each in members if each.sitting and each.sitting.seat == seat), None)

    def _receive(self, sender: bytes, data: bytes) -> None:
        message = read_message(data)
        if self.party is None and sender == self._contact and isinstance(message, Summary):
            if message.opener.machine == self._me:
                raise Malformed("a visitor did not open the party")
            self._enter(message.opener)
        if party := self.party:
            before = party.is_caught_up, party.board.changes, len(self._out.checks)
            party.receive(self._now, sender, message)
            after = party.is_caught_up, party.board.changes, len(self._out.checks)
            self._has_news |= after != before or isinstance(message, Offers)

    def _command(self, number: int, command: commands.Command) -> None:
        member, party = self.members.get(number), self.party
        match command:
            case _ if member is None or member.leaving:
                pass
            case commands.Leave(for_good):
                is_over = party is not None and party.is_over
                if party and party.agenda.one_table and not member.sitting:
                    is_over |= member.last_game is not None  # such a room has no last game
                self._leave(
                    member, _OVER if is_over else Ended(Outcome.LEFT, "You left."), for_good
                )
            case commands.Attend(present) if member.arrival.lent:
                member.set(away=not present)
            case commands.PlayNext(False) if not member.arrival.watching:
                member.set(wish=Wish.SIT_OUT)
            case _ if party is None:
                pass
            case commands.Watch(table):
                member.watch(party, table)
            case _ if member.arrival.watching:
                pass
            case commands.PlayNext(_, rules):
                words = (rules or party.agenda.rules).words()
                member.set(wish=Wish.PLAY, agreed=terms_of(replace(party.agenda, rule_words=words)))
            case commands.SamePerson(new, old, hands_over):
                member.claim(KeyPair(new, old, hands_over))
            case commands.Rename(name):
                member.rename(party, name)
            case commands.Say(text):
                member.say(party, text)
            case _ if member is self.owner:
                self._caller.command(command, party)

    def _take(self, report: RoomReport) -> None:
        party = self.party
        assert party, "nothing is asked of the world before there is a party"
        # A peer's records are news once they have been checked.
        self._has_news |= not isinstance(report, OwnRecords)
        if isinstance(report, CheckDone):
            liar = party.games.checked(self._now, report)
            if liar and (name := party.name_at(liar)):
                self.tell(Announcement(f"{name} sent a false transcript; it does not count."))
        elif (member := self._member_at(report.seat)) and member.sitting:
            if isinstance(report, OwnRecords):
                self._has_news |= not member.has_begun
                member.has_begun = True
                party.games.take_own(member.sitting.table, report)
            else:
                member.seat_ended(report)
                if report.can_resume and report.charters:
                    self._held.append(HeldSeat(report.seat, report.charters))

    def _think(self) -> None:
        party = self.party
        waited_s = 0 if self._began_at is None else self._now - self._began_at
        if party:
            if party.gossip.caught_up_at is None and self._is_resumed and waited_s > AWAY_AFTER_S:
                party.gossip.caught_up_at = self._now
            self._survey(party)
            if self._has_arrived or self._is_resumed:
                self._act(party)
            party.speak(self._now)
            self._save(party)
        if waited_s > ARRIVE_WITHIN_S and not self._has_arrived:
            self.stop(Ended(Outcome.STOPPED, _SILENT))

    @property
    def _has_arrived(self) -> bool:
        return self.party is not None and self.party.gossip.caught_up_at is not None

    def _survey(self, party: PartyState) -> None:
        members = self.members.values()
        own = {each.sitting.table.id for each in members if each.sitting and each.has_begun}
        party.survey(self._now, self._linked, own)

    def _act(self, party: PartyState) -> None:
        """Each stage sees what the one before it has signed."""
        members, owner = list(self.members.values()), self.owner
        for member in members:
            member.file_game(party)
            why = None if member.leaving else member.let_in(party, self._held)
            if why and (why != REMOVED or self._has_passed_on_all(party, member)):
                self._leave(member, Ended(Outcome.STOPPED, why), for_good=True)
        self._sign(party)
        if owner.shown and 0 in self.members:
            self._judge_calls(party)
        if party.is_caught_up and owner.shown and not owner.leaving:
            self._caller.stand_by(party)
            self._sign(party)
            changes = party.board.changes
            self._caller.act(party)
            self._resurvey(party, changes)
            self._announce(party)
            for member in members:
                if member.shown and not member.leaving:
                    member.act(party)
            self._sign(party)
        if self._has_arrived:
            self.tell(*party.chat.hear(party), *party.scores.update(party))
            self._conclude(party)
        for member in members:
            self._out.orders += member.orders
            member.orders = []

    def _judge_calls(self, party: PartyState) -> None:
        """One call that is believed may give a voice to whoever made the next."""
        witness, presence = party.witness, party.presence
        while True:
            pending = set(witness.pending)
            own = [each.member for each in self.members.values() if each.shown]
            scores = party.scores
            sight = RoomAsSeen(
                party.current,
                own,
                party.enrolled,
                party.names,
                scores.standings,
                party.asked_for_s > PATIENCE_S - JUDGE_WITHIN_S,
                scores.settled,
                party.is_overfull,
                presence.returned_at,
                presence.is_returning(self._now),
            )
            signers = {each.signer.key: each for each in self.members.values()}
            objections = witness.judge(sight)
            for key, objection in objections:
                signers[key].publish(party, objection)
                self._out.save = True  # before it is sent, so that no later one forgets it
            if witness.pending.keys() == pending and not objections:
                return
            self._has_news = True
            self._survey(party)

    def _announce(self, party: PartyState) -> None:
        for call in party.history.calls_of(party.current.number):
            if call.id not in self._announced:
                self._announced.add(call.id)
                self.tell(showing.round_called(call, party.names))

    def _sign(self, party: PartyState) -> None:
        changes, is_relayed = party.board.changes, party.presence.is_relayed
        for member in self.members.values():
            if member.shown or not member.leaving:
                if member.leaving and not member.is_at_table:
                    member.set(left=True)
                member.sign(party, is_relayed)
        self._resurvey(party, changes)

    def _resurvey(self, party: PartyState, changes: int) -> None:
        if party.board.changes != changes:
            self._survey(party)

    def _conclude(self, party: PartyState) -> None:
        """Signs the result of a settled round, and sends home those who have no more to do."""
        settled = party.scores.settled
        for member in self.members.values():
            member.set(settled=settled)
            if settled and settled == party.current.number:
                member.set(result=party.night.digest)
        self._sign(party)
        if not self.owner.leaving and (ended := self._reason_to_go_home(party)):
            self.stop(ended)
            self._sign(party)

    def _reason_to_go_home(self, party: PartyState) -> Ended | None:
        """Only a machine with nobody at its keyboard, or that came for one game, goes by itself."""
        owner, agenda, current = self.owner, party.agenda, party.current
        if any(member.is_at_table for member in self.members.values()):
            return None
        is_opener = self._caller.is_opener(party)
        # A second terminal with her name has her key until it yields it, saying that it has left.
        hers = [m.badge for m in party.board.members.values() if m.key == party.board.opener.key]
        opener_left = not is_opener and bool(hers) and all(badge.left for badge in hers)
        if agenda.is_single_game and not current.number and opener_left:
            return Ended(Outcome.STOPPED, _CLOSED)
        if not (owner.arrival.auto or owner.arrival.one_game):
            return None
        came_for_one = owner.arrival.one_game or (agenda.one_table and not is_opener)
        if came_for_one and owner.last_game and len(self.members) == 1:
            return _OVER if self._is_passed_on(party, owner.last_game) else None
        if not party.is_over or current.in_play or party.witness.is_owed_a_game:
            return None
        says = party.board.opener_says
        is_cut_short = says is not None and party.scores.settled < says.agenda.last_round
        could_hear_more = party.presence.linked or not party.scores.is_impatient
        if is_cut_short and could_hear_more and party.presence.is_returning(self._now):
            return None
        is_club_busy = self.club_done_with not in (None, party.night.digest)
        if is_club_busy and party.scores.quiet_s < STAY_FOR_CLUB_S:
            return None
        party.games.look_over_files()
        results = {m.badge.result for m in party.presence.here}
        is_needed = results != {party.night.digest} or party.is_fetching or party.games.kept.lacking
        if is_needed and not party.scores.is_impatient:
            return None
        return Ended(Outcome.STOPPED, _NO_SEAT) if came_for_one and not owner.last_game else _OVER

    def _is_passed_on(self, party: PartyState, table: bytes) -> bool:
        """Whether the room can do without our copy of that table's game."""
        kept, linked = party.games.kept, party.presence.linked
        others = {game.table for machine in linked for game in kept.offered.get(machine, ())}
        is_alone = all(each.badge.machine == self._me for each in party.presence.here)
        return (
            table in others or table not in kept.by_table or is_alone or party.scores.is_impatient
        )

    def _has_passed_on_all(self, party: PartyState, member: LocalMember) -> bool:
        own = (each.table for each in party.games.kept if member.signer.key in each.stayed)
        is_known = self._has_arrived and not party.games.is_checking_own
        return is_known and all(self._is_passed_on(party, table) for table in own)

    def _leave(self, member: LocalMember, ended: Ended, for_good: bool) -> None:
        """When the machine's own person goes, so do those whom it lends a seat."""
        for each in self.members.values() if member is self.owner else [member]:
            each.leave(ended, for_good)

    def _has_something_to_tell(self) -> bool:
        return any(e.events or (e.leaving and not e.is_at_table) for e in self.members.values())

    def _outline(self) -> tuple[object, ...]:
        """What the passing of time alone can change in a view."""
        if (party := self.party) is None:
            return ()
        waits = party.scores.is_impatient, tuple(party.current.in_play), party.current.caller
        return party.board.changes, party.presence.here, self._has_arrived, waits

    def _save(self, party: PartyState) -> None:
        """A call is written down before it is sent, and before a peer signs anything for it."""
        state, out = (party.holdings, party.placed, set(party.history.followed)), self._out
        is_new_call = state[2:] != self._saved[2:]
        is_due = state != self._saved and self._now - self._saved_at >= SAVE_EVERY_S
        is_urgent = bool(out.orders or out.keep or self.owner.leaving) or is_new_call
        if self.owner.shown and (is_urgent or is_due):
            out.save, self._saved, self._saved_at = True, state, self._now

    def _show(self) -> None:
        party = self.party if self._has_arrived else None
        common = showing.common_view(party) if party else PartyView()
        for number, member in list(self.members.items()):
            view = showing.own_view(common, party, member.member) if party else common
            events: list[Event | None] = [*member.events]
            member.events = []
            if member.leaving and not member.is_at_table:
                events.append(member.leaving)
                del self.members[number]
            if not events and view != self._views.get(number):
                events.append(None)
            self._out.updates += [(number, PartyUpdate(event, view)) for event in events]
            self._views[number] = view
