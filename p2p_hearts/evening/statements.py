"""The things that a member of a party can sign, and pass on through any machine."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property, lru_cache
from typing import Annotated, cast

from p2p_hearts.crypto.group import in_group
from p2p_hearts.crypto.hashing import digest, number
from p2p_hearts.crypto.signing import Signer, is_signed
from p2p_hearts.evening.agenda import MAX_PEOPLE, MAX_ROUNDS, Agenda, RoundNumber
from p2p_hearts.review.results import GameResult
from p2p_hearts.rules import BadRule, Rules
from p2p_hearts.table.charter import MAX_SEATS, Charter, Occasion, read_rules
from p2p_hearts.wire.codec import (
    ADDED,
    Bytes32,
    Bytes64,
    Limit,
    Malformed,
    Name,
    decode_any,
    encode,
)
from p2p_hearts.wire.text import MAX_CHAT_CHARS

MAX_STATEMENT_BYTES = 16384
MAX_EARLIER_CALLS = 8
MAX_NUMBERS_TAKEN = 48
MAX_LINE = 32
MAX_CALLS_SEEN = 64
MAX_CALLS_REFUSED = 256
MAX_KEY_PAIRS = 32
RECENT_LINES = 16
ID_BYTES = 16
TAG_BYTES = 20  # so that nobody can find two statements with one tag
_LABEL = "sign/party"

MemberId = Annotated[bytes, Limit(ID_BYTES, ID_BYTES)]
Serial = Annotated[int, Limit(2**63)]
_Seats = Annotated[tuple[Annotated[int, Limit(MAX_PEOPLE - 1)] | None, ...], Limit(MAX_SEATS, 3)]


@lru_cache(maxsize=1024)
def member_id(machine: bytes, key: bytes) -> bytes:
    return digest("party/member", machine, key)[:ID_BYTES]


def seat_name(member: bytes, fresh: bytes) -> bytes:
    """What a table's peers call a member's machine. It differs from one table to the next."""
    return member + digest("party/seat", fresh)[:ID_BYTES]


@lru_cache(maxsize=16)
def terms_of(agenda: Agenda) -> bytes:
    """What a person agrees to by being in: the rules, and any scores that carry over."""
    agreed = Agenda(agenda.rule_words, earlier=agenda.earlier)
    return digest("party/terms", encode(agreed))


@dataclass(frozen=True)
class Opener:
    """Whoever opened the party. The machine's key is fresh, so no party's id comes twice."""

    machine: Bytes32
    key: Bytes32

    @cached_property
    def party(self) -> bytes:
        return digest("party/id", member_id(self.machine, self.key))


class Wish(Enum):
    UNDECIDED = 0
    PLAY = 1
    SIT_OUT = 2
    WATCH = 3  # never plays: a big screen


class Stay(Enum):
    """How a member's stay at their latest table stands."""

    SEATED = 0
    FINISHED = 1
    LEFT = 2  # in the middle of its game
    GAVE_UP = 3  # no game began for them there


@dataclass(frozen=True)
class Listed:
    machine: Bytes32
    key: Bytes32
    name: Name

    @property
    def id(self) -> bytes:
        return member_id(self.machine, self.key)


@dataclass(frozen=True)
class Calling:
    """What the opener, and anybody who calls the rounds in their place, says of the party."""

    agenda: Agenda
    round: RoundNumber
    """The latest that they knew of when they last stood by all this."""
    line: Annotated[tuple[Listed, ...], Limit(MAX_LINE)]
    """The players whom the opener has let in, in the order of their coming."""
    day: Annotated[int, Limit(3_652_059)]
    """On which the party was opened, counting 1 January of the year 1 as 1."""


@dataclass(frozen=True)
class KeyPair:
    new: Bytes32
    old: Bytes32
    hands_over: bool = False
    """`new` is on the signer's own new laptop, and may sign for the club in their place."""


@dataclass(frozen=True)
class Badge:
    """All that a member says of themselves. One with a higher number replaces it."""

    machine: Bytes32
    number: Serial
    name: Name
    key_name: Name | None = None
    """The name from which their key is derived, if they have changed it."""
    lent: bool = False
    wish: Wish = Wish.UNDECIDED
    agreed: Bytes32 | None = None
    away: bool = False
    """Their phone is gone, though their lender is here."""
    left: bool = False
    table: Bytes32 | None = None
    stay: Stay = Stay.GAVE_UP
    settled: RoundNumber = 0
    """The last round whose games their machine has verified."""
    result: Bytes32 | None = None
    """The digest of the calls and games that then counted on their machine."""
    calling: Calling | None = None
    same: Annotated[tuple[KeyPair, ...], Limit(MAX_KEY_PAIRS)] = field(default=(), metadata=ADDED)
    """At a club: the keys that they say are one person's."""
    urges: RoundNumber = field(default=0, metadata=ADDED)
    """The round that they have asked whoever stands in for the opener to start."""
    twin: Bytes32 | None = field(default=None, metadata=ADDED)
    """Another machine that has their key, and must take a new one."""

    @property
    def is_out(self) -> bool:
        """By their own word, unlike somebody who is undecided."""
        return self.wish is Wish.SIT_OUT or self.away

    @property
    def means_to_play(self) -> bool:
        return self.wish is Wish.PLAY and not self.away

    @property
    def seated_at(self) -> bytes | None:
        return self.table if self.stay is Stay.SEATED else None


@dataclass(frozen=True)
class Entrant:
    machine: Bytes32
    key: Bytes32
    name: Name
    plays: bool

    @property
    def id(self) -> bytes:
        return member_id(self.machine, self.key)


@dataclass(frozen=True)
class Call:
    """A round is seated. `roll` is everybody in the room; `tables` index into it."""

    round: Annotated[int, Limit(MAX_ROUNDS, 1)]
    after: Annotated[tuple[Bytes32, ...], Limit(MAX_EARLIER_CALLS)]
    agenda: Agenda
    roll: Annotated[tuple[Entrant, ...], Limit(MAX_PEOPLE, 1)]
    tables: Annotated[tuple[_Seats, ...], Limit(MAX_PEOPLE, 1)]
    numbers_taken: Annotated[int, Limit(MAX_NUMBERS_TAKEN)] = field(default=0, metadata=ADDED)
    """By the earlier tables of this round, if it seats some people again."""
    nonce: Bytes32 | None = field(default=None, metadata=ADDED)
    """Random in a stand-in's call, so that nobody can sign it first and have it objected to."""

    @property
    def numbers(self) -> range:
        return range(self.numbers_taken + 1, self.numbers_taken + len(self.tables) + 1)

    @cached_property
    def id(self) -> bytes:
        return digest("party/call", encode(self))


@dataclass(frozen=True)
class Objection:
    """The signer was in the room, and the `refused` calls of this round were not made in sight."""

    round: RoundNumber
    number: Serial
    refused: Annotated[tuple[Bytes32, ...], Limit(MAX_CALLS_REFUSED)]
    seen: Annotated[tuple[Bytes32, ...], Limit(MAX_CALLS_SEEN)] = ()
    """Once `refused` is full, it stands for every call of the round but these."""

    def doubts(self, call: bytes) -> bool:
        is_full = len(self.refused) == MAX_CALLS_REFUSED
        return call in self.refused or (is_full and call not in self.seen)


@dataclass(frozen=True)
class ChatLine:
    number: Serial
    text: Annotated[str, Limit(MAX_CHAT_CHARS, 1)]


@dataclass(frozen=True)
class ChatLines:
    """A member's last few lines. Each is shown once, by its number."""

    machine: Bytes32
    lines: Annotated[tuple[ChatLine, ...], Limit(RECENT_LINES, 1)]

    @property
    def number(self) -> int:
        return self.lines[-1].number


Content = Badge | Call | Objection | ChatLines


@dataclass(frozen=True)
class Statement:
    key: Bytes32
    body: Annotated[bytes, Limit(MAX_STATEMENT_BYTES)]
    signature: Bytes64

    @classmethod
    def sign(cls, party: bytes, signer: Signer, content: Content) -> "Statement":
        body = encode(content, among=Content)
        return cls(signer.key, body, signer.sign(_LABEL, party + body))

    @cached_property
    def tag(self) -> bytes:
        """Enough to tell a machine which statements we hold."""
        return digest("party/statement", self.key, self.body)[:TAG_BYTES]

    def read(self, party: bytes) -> Content:
        """Read what was said.

        Raises `Malformed` unless it was signed for this party, and makes sense.
        """
        signed = is_signed(self.key, self.signature, _LABEL, party + self.body)
        if not (signed and _is_strong(self.key)):
            raise Malformed("a statement has a false signature")
        content = cast(Content, decode_any(Content, self.body, MAX_STATEMENT_BYTES))
        if isinstance(content, Badge) and content.calling:
            read_rules(content.calling.agenda.rule_words)
        if isinstance(content, Call):
            _check_call(content)
            if encode(content, among=Content) != self.body:
                raise Malformed("a call has a name that is not clean")
        return content


@dataclass(frozen=True)
class CalledTable:
    """One table of a call."""

    party: bytes
    call: Call
    number: int

    @cached_property
    def id(self) -> bytes:
        return digest("party/table", self.call.id, number(self.number))

    @cached_property
    def seats(self) -> tuple[Entrant | None, ...]:
        places = self.call.tables[self.call.numbers.index(self.number)]
        return tuple(None if index is None else self.call.roll[index] for index in places)

    @property
    def people(self) -> list[Entrant]:
        return [entrant for entrant in self.seats if entrant]

    @property
    def rules(self) -> Rules:
        return rules_for(self.call.agenda, len(self.seats))

    @property
    def occasion(self) -> Occasion:
        return Occasion(self.party, self.call.id, self.call.round, self.number)

    def own(self, result: GameResult) -> GameResult:
        """The result of a transcript that began at this table, as this table's."""
        call = self.call
        return replace(
            result,
            table=self.id,
            round=call.round,
            number=self.number,
            party=self.party,
            is_final=call.agenda.is_final(call.round, self.number),
        )

    def place_among(self, charters: Sequence[Charter]) -> int | None:
        """Which of a transcript's charters the call seated here, if any.

        It is the first, but in a continued game, which keeps the occasion that it began with.
        """
        earlier, keys = self.call.agenda.earlier, [each and each.key for each in self.seats]
        for place, charter in enumerate(charters if earlier else charters[:1]):
            terms, previous = charter.terms, charter.terms.previous
            if earlier:
                ends = previous and (previous.game, previous.rounds)
                is_ours = ends == (earlier.game, earlier.rounds)
            else:
                names = [player.name for player in charter.written.players if not player.bot]
                is_ours = terms.occasion == self.occasion and names == [e.name for e in self.people]
            seated = [None if player.bot else player.key for player in terms.players]
            if is_ours and seated == keys and charter.rules == self.rules:
                return place
        return None


def rules_for(agenda: Agenda, seats: int) -> Rules:
    """The house rules for a table of that size.

    Raises `BadRule` if the house rules need another number of seats.
    """
    return agenda.rules.amended([f"seats={seats}"])


@lru_cache(maxsize=256)
def _is_strong(key: bytes) -> bool:
    return in_group(key)


def _check_call(call: Call) -> None:
    seated = [index for table in call.tables for index in table if index is not None]
    read_rules(call.agenda.rule_words)
    if call.round > call.agenda.last_round:
        raise Malformed("a call comes after the last round")
    if call.agenda.earlier and call.round > 1:
        raise Malformed("a later round continues a game")
    if len({entrant.key for entrant in call.roll}) < len(call.roll):
        raise Malformed("a call names somebody twice")
    if len(set(seated)) < len(seated) or any(index >= len(call.roll) for index in seated):
        raise Malformed("a call's tables do not fit its roll")
    if any(set(table) == {None} for table in call.tables):
        raise Malformed("a call has a table of bots")
    try:
        for seats in set(map(len, call.tables)):
            rules_for(call.agenda, seats)
    except BadRule as error:
        raise Malformed("a call's tables do not fit its rules") from error
