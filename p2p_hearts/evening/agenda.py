"""How a party is played. Whoever calls the rounds may change it between them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import Annotated

from p2p_hearts.rules import HOUSE_RULES, Rules
from p2p_hearts.wire.codec import ADDED, Bytes32, Count, Limit, Name, RuleWords

MAX_PEOPLE = 24
MAX_WATCHERS = 4
MAX_ROUNDS = 99
MAX_BARRED = 32
MAX_CLUB_CHARS = 30

# Screens use this module, so it leaves out the charter's, which brings all the cryptography.
MAX_SEATS = max(next(rule.numbers for rule in HOUSE_RULES if rule.name == "seats") or ())
RoundNumber = Annotated[int, Limit(MAX_ROUNDS)]


class Fill(Enum):
    """What is done when the people do not divide into whole tables."""

    BOTS = 0
    UNEVEN = 1  # some tables have a seat more or a seat less


class Order(Enum):
    """Who sits with whom after the first round."""

    MIX = 0
    LEADERS = 1


@dataclass(frozen=True)
class EarlierSeat:
    name: Name
    key: Bytes32 | None  # None for a bot
    total: Annotated[int, Limit(2**31, -(2**31))]


@dataclass(frozen=True)
class Earlier:
    """An unfinished game that the room's first game goes on from: where its last log ends."""

    game: Bytes32
    rounds: Count
    seats: Annotated[tuple[EarlierSeat, ...], Limit(MAX_SEATS)]


@dataclass(frozen=True)
class ClubTag:
    """Says that a party is a night of a club."""

    name: Annotated[str, Limit(MAX_CLUB_CHARS, 1)]
    id: Bytes32 | None  # None on the night that founds it
    season: Count
    day: Annotated[int, Limit(3_652_059, 1)]  # counting 1 January of the year 1 as 1
    second: Count  # of that day, by the opener's clock


@dataclass(frozen=True)
class Agenda:
    rule_words: RuleWords = ()
    level: Annotated[str, Limit(16, 1)] = "normal"
    bots: Annotated[int, Limit(MAX_SEATS - 1)] = 0
    """The seats at every table that are kept for bots."""
    rounds: RoundNumber | None = None
    """None: until the caller ends the night."""
    players: Annotated[int, Limit(MAX_PEOPLE, 1)] | None = None
    """The first round starts by itself once so many are in."""
    fill: Fill = Fill.BOTS
    order: Order = Order.MIX
    one_table: bool = False
    """Whoever finds no seat waits for the next game."""
    spectators: bool = True
    barred: Annotated[tuple[Bytes32, ...], Limit(MAX_BARRED)] = ()
    """The keys of those whom the opener has removed."""
    chairs: Annotated[tuple[Bytes32 | None, ...], Limit(MAX_SEATS)] = ()
    """With one table: by seat, whom the caller has put there."""
    earlier: Earlier | None = field(default=None, metadata=ADDED)
    final: bool = field(default=False, metadata=ADDED)
    """In the last round the leaders share a table, and its winner takes the night."""
    club: ClubTag | None = field(default=None, metadata=ADDED)

    @cached_property
    def rules(self) -> Rules:
        return Rules.parse(self.rule_words)

    @property
    def people_a_table(self) -> int:
        return max(1, self.rules.seats - self.bots)

    @property
    def quota(self) -> int | None:
        """How many must be in for the first round to start by itself."""
        return self.people_a_table if self.one_table else self.players

    @property
    def last_round(self) -> int:
        return MAX_ROUNDS if self.rounds is None else self.rounds

    @property
    def is_single_game(self) -> bool:
        return self.one_table and self.rounds == 1

    def has_final_in(self, round: int) -> bool:
        return self.final and round == self.rounds and round > 1 and not self.one_table

    def is_final(self, round: int, table: int) -> bool:
        """Whether the winner at that table of that round takes the night."""
        return self.has_final_in(round) and table == 1

    def ended_after(self, round: int) -> "Agenda":
        """The agenda cut short.

        That round becomes the last, or the last before a final that is not yet due.
        """
        wants_final = self.final and 0 < round < self.last_round - 1
        return replace(self, rounds=round + 1 if wants_final else round)

    def arrange(self, keys: Sequence[bytes]) -> tuple[bytes | None, ...]:
        """At the one table: those whom the caller has placed, and the rest in the order given.

        In a continued game people get their old seats back, and the rest take the bots' first.
        """
        seats: list[bytes | None] = [None] * self.rules.seats
        old = [seat.key for seat in self.earlier.seats] if self.earlier else []
        for place, key in enumerate((old or self.chairs)[: len(seats)]):
            if key in keys and key not in seats:
                seats[place] = key
        owned = {place for place, key in enumerate(old) if key}
        for key in keys:
            if key not in seats:
                free = (place for place, taken in enumerate(seats) if taken is None)
                seats[min(free, key=lambda place: place in owned)] = key
        return tuple(seats)
