"""A guest's search: find the tables with the code's number, and pair with the right one. No I/O."""

from dataclasses import dataclass

from p2p_hearts.net import advice
from p2p_hearts.net.browse import Directory
from p2p_hearts.net.code import TableCode
from p2p_hearts.net.datagrams import Admission, Body, Challenge, Knock, Query, Refusal, Why
from p2p_hearts.net.events import SeekFailed
from p2p_hearts.net.limits import MAX_NEARBY, MAX_SEEK_PROOFS
from p2p_hearts.net.notice import Address, Nearby
from p2p_hearts.net.pairing import GuestPairing

GIVE_UP_S = 10.0
# A table that has answered is not behind a firewall, only busy.
GIVE_UP_ON_BUSY_S = 40.0
_ASK_EVERY_S = 0.5
_RESEND_S = 0.25
_KNOCKS_A_CALL = 12
_PROOFS_A_CALL = 48
# Longer than the gap between announcements, so that every table has had its say.
_HEARD_ALL_S = 1.5
_UNSTARTED_FIRST_S = 0.2

# An address of None means everybody.
Outgoing = list[tuple[Address | None, Body]]


@dataclass
class _Call:
    table: Nearby
    caller: GuestPairing
    send_at: float
    sends_left: int


class Seeker:
    """One search for a table.

    `outcome` becomes the machine that proved it knows the code, or the reason for failing.
    """

    def __init__(
        self,
        code: TableCode,
        machine: bytes,
        now: float,
        at: str | None = None,
        targets: tuple[Address, ...] = (),
    ) -> None:
        self.code = code
        self.outcome: Nearby | SeekFailed | None = None
        self._machine = machine
        self._began = self._ask_at = now
        self._at = at
        self._targets = targets
        self._directory = Directory()
        self._call: _Call | None = None
        self._last_knock: _Call | None = None
        self._give_up_s = GIVE_UP_S
        self._proofs = 0
        self._refusals: dict[object, Why] = {}
        self._unanswered: list[Nearby] = []

    def hear(self, body: object, source: Address, is_direct: bool, now: float) -> None:
        """Takes a datagram that bears the code's number."""
        if not self._targets or is_direct or self._is_target(source):
            self._directory.note(self.code.number, body, source, now)
        if is_direct:
            self._give_up_s = GIVE_UP_ON_BUSY_S
        call = self._call
        if not isinstance(body, Challenge | Admission | Refusal):
            return
        if call is None or body.nonce != call.caller.nonce:
            return
        if isinstance(body, Refusal):
            self._refusals[call.table.table], self._call = body.why, None
        elif isinstance(body, Admission):
            if call.caller.believes(body):
                self.outcome = call.table
        elif call.caller.prove(body):
            self._proofs += 1
            self._call = _Call(call.table, call.caller, now, _PROOFS_A_CALL)

    def tick(self, now: float) -> Outgoing:
        out: Outgoing = []
        if self.outcome is not None:
            return out
        if now >= self._ask_at:
            self._ask_at = now + _ASK_EVERY_S
            out += [(target, Query()) for target in self._targets] or [(None, Query())]
        if self._call and now >= self._call.send_at and not self._call.sends_left:
            self._unanswered = [*self._unanswered[-MAX_NEARBY:], self._call.table]
            self._last_knock = self._call if isinstance(self._call.caller.message, Knock) else None
            self._call = None
        if self._call is None:
            self._call_or_give_up(now)
        if self._call and now >= self._call.send_at:
            self._call.send_at = now + _RESEND_S
            self._call.sends_left -= 1
            out.append((self._call.table.address, self._call.caller.message))
        return out

    def _is_target(self, source: Address) -> bool:
        if len({target.port for target in self._targets}) == 1:
            return source in self._targets
        return any(source.ip == target.ip for target in self._targets)

    def _call_or_give_up(self, now: float) -> None:
        waited = now - self._began
        heard = self._directory.machines(now)
        worth_a_call = [
            table
            for table in heard
            if table.is_open == self.code.is_open
            and table.machine != self._machine
            and table.table not in self._refusals
        ]
        if waited >= self._give_up_s or self._proofs >= MAX_SEEK_PROOFS:
            self._fail(heard, now)
        elif worth_a_call:
            table = min(worth_a_call, key=self._rank)
            if not table.notice.started or waited >= _UNSTARTED_FIRST_S:
                self._call = _Call(table, self._caller(table), now, _KNOCKS_A_CALL)
        elif waited >= _HEARD_ALL_S and (heard or self._directory.other_versions(now)):
            self._fail(heard, now)

    def _caller(self, table: Nearby) -> GuestPairing:
        """The same knock again if it can be: a new one would make a busy table start over."""
        last, self._last_knock = self._last_knock, None
        if last is not None and last.table == table:
            return last.caller
        return GuestPairing(self.code, table.machine, self._machine)

    def _rank(self, table: Nearby) -> tuple[int, bool, bool]:
        silences = sum(table.address == each.address for each in self._unanswered)
        return silences, table.notice.started, not table.notice.free_seats

    def _fail(self, heard: list[Nearby], now: float) -> None:
        number = self.code.number
        silent = [table for table in self._unanswered if table.table not in self._refusals]
        if silent and any(table.machine == silent[-1].machine for table in heard):
            reason = advice.deaf(silent[-1])
        elif foreign := self._directory.other_versions(now).get(number):
            reason = advice.other_version(f"Table {number}", foreign)
        elif self._refusals:
            reason = advice.refused(number, max(self._refusals.values(), key=lambda w: w.value))
        elif heard and heard[-1].is_open != self.code.is_open:
            reason = advice.wrong_kind(heard[-1])
        else:
            reason = advice.no_table(number, self._at)
        self.outcome = SeekFailed(reason)
