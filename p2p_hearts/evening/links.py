"""The room's links: who is here, keeping every board the same, and carrying the tables' mail."""

import contextlib
import math
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import accumulate

from p2p_hearts.crypto.signing import Signer, is_signed
from p2p_hearts.evening.agenda import MAX_PEOPLE
from p2p_hearts.evening.board import Board, Member
from p2p_hearts.evening.effects import RoomEffects
from p2p_hearts.evening.messages import (
    BATCH_BYTES,
    HEARD_BYTES,
    MAX_BATCH,
    Index,
    News,
    Parcel,
    Statements,
    Summary,
)
from p2p_hearts.evening.statements import (
    ID_BYTES,
    MAX_LINE,
    MAX_STATEMENT_BYTES,
    Badge,
    Call,
    Listed,
    Statement,
    member_id,
)
from p2p_hearts.wire.allowance import Allowance, Rate
from p2p_hearts.wire.codec import Malformed

AWAY_AFTER_S = 10
RENEW_EVERY_S = 3
RETURNING_S = 30
STRANGER_S = 15
SAFE_PLACES = MAX_LINE - MAX_PEOPLE  # on the opener's line, from which no crowd pushes anybody
MAX_MACHINES_ADMITTED = 30  # the mesh holds 32, which leaves room for two who are arriving
SUMMARY_EVERY_S = 1.0
PULLS = Rate(3, 0.3)
ANSWERS_A_MACHINE = Rate(16, 0.25)
STATEMENTS_A_MACHINE = Rate(8192, 0.005)
_FULL_BATCH = BATCH_BYTES // MAX_STATEMENT_BYTES - 1  # so many may be all that one message held
_PARCEL_LABEL = "sign/parcel"

OwnMembers = Callable[[], Collection[bytes]]
"""Gives the ids of the members that this machine runs."""


class RoomPresence:
    """Who is in the room: those whose machine we hear, or whose fresh badges reach us.

    What another machine says that it hears keeps nobody here, since it could say that of the dead.
    """

    def __init__(self, board: Board, me: bytes, own: OwnMembers, out: RoomEffects) -> None:
        self._board, self._me, self._own, self._out = board, me, own, out
        self.linked: list[bytes] = []
        self.summaries: dict[bytes, Summary] = {}  # of linked machines
        self.here: list[Member] = []  # in the order in which we first heard them
        self.returned_at = -math.inf  # the last moment at which we were out of touch
        self._heard_at: dict[bytes, float] = {}  # by member
        self._renewed_at: dict[bytes, float] = {}
        self._admitted_at: dict[bytes, float] = {}
        self._met: list[bytes] = []  # the machines that we have been linked to, the first first
        self._company_at = 0.0

    def is_returning(self, now: float) -> bool:
        """Whether we have lately been out of touch, and so cannot tell what the room has seen."""
        return now - self.returned_at < RETURNING_S

    def is_alone(self, now: float) -> bool:
        """Whether we have for some seconds heard none of the others, who have not all left."""
        return now - self._company_at > RENEW_EVERY_S

    @property
    def is_relayed(self) -> bool:
        """Whether some member's machine can learn of us only through a third."""
        machines = {m.badge.machine for m in self._board.members.values() if not m.badge.left}
        return any(map(self.is_heard, machines - {self._me, *self.linked}))

    def paired(self, now: float, machine: bytes) -> None:
        """The network let in a machine that knows the code. It must soon show a badge."""
        self._admitted_at[machine] = now

    def renewed(self, now: float, member: bytes) -> None:
        self._renewed_at[member] = now

    def hears(self, listener: bytes, machine: bytes) -> bool:
        summary = self.summaries.get(listener)
        return summary is not None and machine[:HEARD_BYTES] in summary.hears

    def is_heard(self, machine: bytes) -> bool:
        """Whether a message would reach it now. `here` allows for a short silence."""
        if machine == self._me or machine in self.linked:
            return True
        return any(self.hears(listener, machine) for listener in self.linked)

    def take(
        self,
        now: float,
        linked: Collection[bytes],
        openers: Sequence[Listed],
        line: Sequence[Listed],
    ) -> None:
        """Brings `here` up to date. The `line`'s machines are admitted even without a badge."""
        self.linked = sorted(linked)
        self.summaries = {m: each for m, each in self.summaries.items() if m in linked}
        members = {id: m for id, m in self._board.members.items() if not m.badge.left}
        self._renewed_at = {id: at for id, at in self._renewed_at.items() if id in members}
        own = set(self._own())
        for member in members.values():
            self._listen_for(now, member, own)
        self._heard_at = {id: at for id, at in self._heard_at.items() if id in members}
        self.here = [members[id] for id, at in self._heard_at.items() if now - at < AWAY_AFTER_S]
        others = {member.badge.machine for member in members.values()} - {self._me}
        if not others or not others.isdisjoint(linked):
            self._company_at = now
        gone = {m.badge.machine for m in self._board.members.values()} - others
        machines = {*(each.machine for each in line), *others} - gone - {self._me}
        self._met = [each for each in dict.fromkeys([*self._met, *self.linked]) if each in machines]
        order = [*(each.machine for each in openers), *self._met, *(each.machine for each in line)]
        self._admit(now, members.values(), machines, order, order[: min(len(openers), SAFE_PLACES)])

    def _listen_for(self, now: float, member: Member, own: Collection[bytes]) -> None:
        """Anybody can write another's machine on a badge, so that machine must own to it."""
        machine = member.badge.machine
        summary = self.summaries.get(machine)
        owned = own if machine == self._me else summary.members if summary else None
        if owned is not None and member.id not in owned:
            self._heard_at.pop(member.id, None)
        elif machine == self._me or machine in self.linked:
            self._heard_at[member.id] = now
        elif member.id in self._renewed_at and self.is_heard(machine):
            before = self._heard_at.get(member.id, -math.inf)
            self._heard_at[member.id] = max(before, self._renewed_at[member.id])

    def _admit(
        self,
        now: float,
        members: Iterable[Member],
        machines: set[bytes],
        order: Sequence[bytes],
        safe: Collection[bytes],
    ) -> None:
        """Those who are away stay admitted while there is room, so that they can come back.

        The earliest in `order` go first, since anybody can invent machines that come later.
        """
        heard_at = {each.badge.machine: self._heard_at.get(each.id, -1) for each in members}
        places = {machine: place for place, machine in enumerate(dict.fromkeys(order))}
        kept = sorted(
            machines,
            key=lambda m: (
                m not in safe,
                m not in self.linked,
                places.get(m, len(order)),
                -heard_at.get(m, -1),
                m,
            ),
        )[:MAX_MACHINES_ADMITTED]
        self._out.admit += [machine for machine in kept if machine not in self._admitted_at]
        self._admitted_at |= dict.fromkeys(kept, now)
        for machine, at in list(self._admitted_at.items()):
            if now - at > STRANGER_S:
                self._out.expel.append(machine)
                del self._admitted_at[machine]


class Gossip:
    """Keeps every machine's board the same. News is sent at once; digests find what was lost."""

    def __init__(self, board: Board, presence: RoomPresence, out: RoomEffects) -> None:
        self._board, self._presence, self._out = board, presence, out
        self.caught_up_at: float | None = None  # when we last had all that some machine has
        self._news: list[Statement] = []
        self._told: Summary | None = None
        self._next_at, self._turn = 0.0, 0
        self._may_pull, self._may_answer = Allowance(PULLS), Allowance(ANSWERS_A_MACHINE)
        self._may_pin = Allowance(STATEMENTS_A_MACHINE)

    def publish(self, statement: Statement) -> None:
        self._board.pin(statement)
        self._news.append(statement)

    def compare(self, now: float, sender: bytes, theirs: Summary, holdings: bytes) -> None:
        if theirs.holdings == holdings:
            self.caught_up_at = now
        elif self._may_pull.take(now, sender):
            self._out.send([sender], Index(self._board.tags()))

    def answer(self, now: float, sender: bytes, index: Index, first: Callable[[], None]) -> None:
        """`first` sends whatever else the asker must have before it counts itself caught up."""
        if self._may_answer.take(now, sender):
            first()
            missing = self._board.missing_from(index.tags)
            batch = _batch(missing)
            self._out.send([sender], Statements(batch, len(batch) == len(missing)))

    def receive(self, now: float, sender: bytes, message: News | Statements) -> None:
        presence, fresh = self._presence, self._pin(now, sender, message.statements)
        if isinstance(message, News):
            deaf = [m for m in presence.linked if m != sender and not presence.hears(m, sender)]
            if fresh:
                self._out.send(deaf, Statements(_batch(fresh), complete=False))
        elif message.complete:
            self.caught_up_at = now
        elif len(fresh) >= _FULL_BATCH:
            self._out.send([sender], Index(self._board.tags()))

    def speak(self, now: float, summary: Summary) -> None:
        """A summary goes to all when our links or members change, and otherwise to one in turn.

        Whoever has not yet shown a member gets it every time, since they cannot begin without it.
        """
        linked, told = self._presence.linked, self._told
        if told is None or (told.members, told.hears) != (summary.members, summary.hears):
            self._told = summary
            self._out.send(linked, summary)
        elif now >= self._next_at and linked:
            self._next_at, self._turn = now + SUMMARY_EVERY_S, self._turn + 1
            start = int.from_bytes(b"".join(summary.members)[:2])  # so that machines differ
            heard = self._presence.summaries
            arriving = [each for each in linked if each not in heard or not heard[each].members]
            turn = linked[(start + self._turn) % len(linked)]
            self._out.send(dict.fromkeys([turn, *arriving]), summary)
        while self._news:
            batch = _batch(self._news)
            self._out.send(linked, News(batch))
            self._news = self._news[len(batch) :]

    def _pin(self, now: float, sender: bytes, statements: Iterable[Statement]) -> list[Statement]:
        fresh = []
        for statement in statements:
            with contextlib.suppress(Malformed):
                if self._may_pin.take(now, sender) and (content := self._board.pin(statement)):
                    fresh.append(statement)
                    if isinstance(content, Badge) and self.caught_up_at is not None:
                        self._presence.renewed(now, member_id(content.machine, statement.key))
                    elif isinstance(content, Call) and not self._board.is_openers(content):
                        self._news.append(statement)  # so that all can judge it at once
        return fresh


def _batch(statements: Sequence[Statement]) -> tuple[Statement, ...]:
    """As many as one message holds."""
    sizes = accumulate(len(each.body) + 100 for each in statements[:MAX_BATCH])
    return tuple(statements[: sum(size < BATCH_BYTES for size in sizes)])


class Post:
    """Carries messages between the seats of a table, by a third machine where there is no link."""

    def __init__(self, board: Board, presence: RoomPresence, me: bytes, out: RoomEffects) -> None:
        self._board, self._presence, self._me, self._out = board, presence, me, out
        self._turn = 0

    def send(self, signer: Signer, sender: bytes, to: bytes, data: bytes) -> None:
        machine, presence = self._machine_of(to), self._presence
        if machine is None:
            return
        if machine == self._me:
            self._out.deliveries.append((to, sender, data))
        elif machine in presence.linked:
            self._out.send([machine], Parcel(to, sender, data, None))
        elif carriers := [each for each in presence.linked if presence.hears(each, machine)]:
            self._turn += 1  # so that no one carrier can silence a seat
            parcel = Parcel(to, sender, data, signer.sign(_PARCEL_LABEL, to + sender + data))
            self._out.send([carriers[self._turn % len(carriers)]], parcel)

    def receive(self, machine: bytes, parcel: Parcel) -> None:
        author = self._board.members.get(parcel.sender[:ID_BYTES])
        destination = self._machine_of(parcel.to)
        if author is None or destination is None:
            return
        is_direct, signed = author.badge.machine == machine, parcel.to + parcel.sender + parcel.data
        if destination != self._me:
            if is_direct:
                self._out.send([destination], parcel)
        elif is_direct or is_signed(author.key, parcel.signature or b"", _PARCEL_LABEL, signed):
            self._out.deliveries.append((parcel.to, parcel.sender, parcel.data))

    def _machine_of(self, seat: bytes) -> bytes | None:
        member = self._board.members.get(seat[:ID_BYTES])
        return member.badge.machine if member else None
