"""The rounds: the calls so far, how the current round stands, and the call that follows from it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from p2p_hearts.evening.agenda import Agenda, Order
from p2p_hearts.evening.board import Board, Member
from p2p_hearts.evening.games import Games
from p2p_hearts.evening.seating import MAX_CALLS_A_ROUND, seat
from p2p_hearts.evening.statements import (
    MAX_EARLIER_CALLS,
    MAX_NUMBERS_TAKEN,
    Call,
    CalledTable,
    Entrant,
    Stay,
    terms_of,
)
from p2p_hearts.review.columns import Standing

IDLE_S = 600
IDLE_AFTER_AN_ENDING_S = 60


class CallHistory:
    """The calls that this machine goes by, and how they follow each other."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self.followed: dict[bytes, Call] = {}
        self.counting: Collection[bytes] = ()
        self.tables: dict[bytes, CalledTable] = {}
        self._fair: set[bytes] = set()
        self._unfair: dict[bytes, int] = {}  # with the number of earlier calls that we then had

    @property
    def round(self) -> int:
        """The current one; 0 before the first."""
        return max((call.round for call in self.followed.values()), default=0)

    def follow(self, calls: Mapping[bytes, Call], counting: Collection[bytes]) -> None:
        self.counting = counting
        if calls.keys() != self.followed.keys():
            self.followed = dict(calls)
            self.tables = {
                id: table for id, table in self._board.tables.items() if table.call.id in calls
            }

    def calls_of(self, round: int) -> list[Call]:
        """More than one if a table failed to gather, or the network was cut. The latest is last."""
        calls = [call for call in self.followed.values() if call.round == round]
        return sorted(calls, key=lambda call: (call.numbers_taken, call.id))

    def tables_of(self, round: int) -> list[CalledTable]:
        tables = [table for table in self.tables.values() if table.call.round == round]
        return sorted(tables, key=lambda t: (t.call.numbers_taken, t.call.id, t.number))

    def heads(self, round: int = 0) -> tuple[bytes, ...]:
        """What a call of that round comes after: the latest of those that count, or are its own.

        A stand-in's earlier call is left out if it leads back to any other, which could steer.
        """
        sound: dict[bytes, Call] = {}
        for call in sorted(self.followed.values(), key=lambda c: (c.round, c.numbers_taken)):
            is_sound = self._board.is_openers(call) or sound.keys() >= {*call.after}
            if call.round == round or (is_sound and call.id in self.counting):
                sound[call.id] = call
        named = {earlier for call in sound.values() for earlier in call.after}
        heads = sorted((-call.round, call.id) for call in sound.values() if call.id not in named)
        return tuple(call for _, call in heads[:MAX_EARLIER_CALLS])

    def before(self, after: Iterable[bytes]) -> list[Call]:
        """These calls and all that they follow, as far as we hold them."""
        found: dict[bytes, Call] = {}
        waiting = list(after)
        while waiting:
            call = self._board.calls.get(waiting.pop())
            if call and call.id not in found:
                found[call.id] = call
                waiting += call.after
        return [found[each] for each in sorted(found)]

    def seated(
        self, round: int, agenda: Agenda, roll: tuple[Entrant, ...], taken: int, nonce: bytes | None
    ) -> Call:
        """The call that follows all that we go by."""
        after = self.heads(round)
        tables = seat(self._board.party, round, agenda, roll, self.before(after))
        call = Call(round, after, agenda, roll, tables, taken, nonce)
        self._fair.add(call.id)
        return call

    def is_fair(self, call: Call) -> bool:
        """Whether we work out the same seating. It may turn true when an earlier call arrives."""
        if call.id not in self._fair:
            earlier = self.before(call.after)
            if self._unfair.get(call.id) == len(earlier) or not any(e.plays for e in call.roll):
                return False
            if call.tables == seat(self._board.party, call.round, call.agenda, call.roll, earlier):
                self._fair.add(call.id)
            else:
                self._unfair[call.id] = len(earlier)
        return call.id in self._fair


@dataclass(frozen=True)
class CurrentRound:
    """How things stand at one moment, as anybody in the room can see."""

    now: float
    agenda: Agenda
    players: list[Member]  # those who are here, in the order of their coming
    caller: Member | None
    history: CallHistory
    games: Games
    cheats: Collection[bytes]
    own_tables: Collection[bytes]

    @cached_property
    def number(self) -> int:
        return self.history.round

    @cached_property
    def tables(self) -> list[CalledTable]:
        return self.history.tables_of(self.number)

    @property
    def numbers_taken(self) -> int:
        """What another call of this round must number its tables from."""
        return min(max((table.number for table in self.tables), default=0), MAX_NUMBERS_TAKEN)

    @cached_property
    def due(self) -> dict[bytes, CalledTable]:
        """The table to which the round's latest call for each person sends them."""
        return {each.key: table for table in self.tables for each in table.people}

    @cached_property
    def terms(self) -> bytes:
        return terms_of(self.agenda)

    @property
    def question(self) -> tuple[int, bytes] | None:
        """The round that people are asked whether they are in for, and its terms."""
        return (self.number + 1, self.terms) if self.number < self.agenda.last_round else None

    def is_in(self, member: Member) -> bool:
        badge = member.badge
        wants = badge.means_to_play and badge.agreed == self.terms
        return wants and badge.seated_at is None and member.key not in self.cheats

    @cached_property
    def who_is_in(self) -> list[Member]:
        return list(filter(self.is_in, self.players))

    @cached_property
    def undecided(self) -> list[Member]:
        """Those whose answer the next round is waiting for."""
        return [
            member
            for member in self.players
            if not (self.is_in(member) or member.badge.seated_at or member.key in self.cheats)
            and not member.badge.is_out
        ]

    @property
    def could_start(self) -> bool:
        return self.number < self.agenda.last_round and not self.in_play

    @property
    def urging(self) -> list[Member]:
        """Those who have asked the caller for the next round, now that it could start."""
        asking = (m for m in self.players if m.badge.urges == self.number + 1 and m != self.caller)
        return list(asking) if self.could_start else []

    @cached_property
    def in_play(self) -> dict[bytes, list[Member]]:
        """Who is still playing at each table. Another's table that stands still is left out."""
        return {
            table: people
            for table, people in self._occupied.items()
            if table in self.own_tables or self._is_moving(table)
        }

    @property
    def is_anything_moving(self) -> bool:
        """As the room sees it, even if we ourselves are still at a table that stands still."""
        return any(map(self._is_moving, self._occupied))

    def is_out_of_reach(self, member: Member) -> bool:
        """Whether the room may go on without the table at which they sit.

        It may if that stands still; or, for one round, if it does not follow it.
        """
        if (table := member.badge.seated_at) is None:
            return False
        if table not in self.history.tables:
            roll = (each for call in self.history.calls_of(self.number) for each in call.roll)
            was_left_out = any(each.key == member.key and not each.plays for each in roll)
            return not (was_left_out and self._is_moving(table))
        return member in self._occupied.get(table, ()) and not self._is_moving(table)

    @cached_property
    def _occupied(self) -> dict[bytes, list[Member]]:
        tables: dict[bytes, list[Member]] = {}
        for member in self.players:
            table = member.badge.seated_at
            if table and table in self.history.tables:
                endings = self.games.kept.finished(table)
                if not any(member.key in each.finishers for each in endings):
                    tables.setdefault(table, []).append(member)
        return tables

    def _is_moving(self, table: bytes) -> bool:
        still_s = self.now - self.games.moved_at.setdefault(table, self.now)
        return still_s <= (IDLE_AFTER_AN_ENDING_S if self.games.kept.finished(table) else IDLE_S)

    @cached_property
    def under_way(self) -> set[bytes]:
        """The keys seated at this round's tables whose games have begun, whatever they now say."""
        keys: set[bytes] = set()
        for table in self.tables:
            if game := self.games.so_far(table.id):
                keys |= game.begun
            for result in self.games.kept.finished(table.id):
                keys |= result.seated & result.played
        return keys

    def has_played(self, member: Member) -> bool:
        """Whether they have had their game of this round, on this machine or another."""
        here = {table.id for table in self.tables}
        if member.badge.table in here and member.badge.stay in (Stay.FINISHED, Stay.LEFT):
            return True
        results = (result for table in here for result in self.games.kept.finished(table))
        return any(member.key in result.played for result in results)

    def is_called(self, member: Member) -> bool:
        """Whether a table waits for them, and they have not yet answered."""
        due = self.due.get(member.key)
        is_theirs = due is not None and any(each.id == member.id for each in due.people)
        if not (due and is_theirs) or member.badge.table == due.id or self.has_played(member):
            return False
        last = self.history.tables.get(member.badge.table or b"")
        return not (last and last.call.round == self.number and member.badge.seated_at)

    def may_seat_again(self, key: bytes) -> bool:
        """Whether this round has called them, not too often, and their game has not begun."""
        calls = sum(each.key == key for table in self.tables for each in table.people)
        return 0 < calls < MAX_CALLS_A_ROUND and key not in self.under_way

    @cached_property
    def to_seat_again(self) -> list[Member]:
        """Those whose table did not gather."""
        return [
            member
            for member in self.who_is_in
            if (due := self.due.get(member.key))
            and (member.badge.table, member.badge.stay) == (due.id, Stay.GAVE_UP)
            and self.may_seat_again(member.key)
            and not self.has_played(member)
        ]

    @property
    def is_awaiting_players(self) -> bool:
        """Somebody who is called to a table has yet to go there, or to be seated again."""
        return bool(self.to_seat_again) or any(map(self.is_called, self.who_is_in))

    def is_gathering(self, table: CalledTable) -> bool:
        """Whether somebody is waiting at this table for its game to begin."""
        return table.id in self.in_play and self.games.so_far(table.id) is None

    def vacancy(self, member: Member) -> CalledTable | None:
        """A game in play where this person has a seat already, or can take a bot's."""
        due = self.due.get(member.key)
        if self.has_played(member) or member in self.to_seat_again:
            return None
        if due and self.is_gathering(due):
            return None
        free: dict[bytes, int] = {}
        for table in self.tables:
            if table.id in self.in_play and (game := self.games.so_far(table.id)):
                if member.key in game.keys:
                    return table
                coming = sum(each.key not in game.keys for each in self.in_play[table.id])
                is_theirs = due in (None, table) or due.id not in self.in_play
                is_agreed = terms_of(table.call.agenda) == member.badge.agreed
                if game.has_hands_left and is_theirs and is_agreed:
                    free[table.id] = len(game.view.bots) - coming
        best = max(free, key=free.__getitem__, default=None)
        return self.history.tables[best] if best and free[best] > 0 else None


def make_call(
    current: CurrentRound,
    again: bool,
    names: Mapping[bytes, str],
    ranks: Sequence[Standing],
    nonce: bytes | None,
) -> Call | None:
    """The next round's call or, with `again`, one for those whose table did not gather."""
    history = current.history
    if again:
        round, playing = current.number, current.to_seat_again
        agenda, taken = history.calls_of(round)[-1].agenda, current.numbers_taken
    else:
        round, playing, agenda, taken = current.number + 1, current.who_is_in, current.agenda, 0
    if not playing:
        return None
    roll = tuple(
        Entrant(each.badge.machine, each.key, names.get(each.key, each.badge.name), each in playing)
        for each in current.players
    )
    return history.seated(round, agenda, in_order(roll, agenda, round, ranks), taken, nonce)


def in_order(
    roll: tuple[Entrant, ...], agenda: Agenda, round: int, ranks: Sequence[Standing]
) -> tuple[Entrant, ...]:
    """The roll with the leaders first, if that decides the round's seating."""
    if not ((agenda.order is Order.LEADERS and not agenda.one_table) or agenda.has_final_in(round)):
        return roll
    rank = {each.key: each.rank for each in ranks}
    return tuple(sorted(roll, key=lambda each: (rank.get(each.key, len(ranks) + 1), each.key)))
