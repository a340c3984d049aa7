"""The charter: who plays, where, and by which rules. Its hash is the id of the game."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

from p2p_hearts.crypto.group import in_group
from p2p_hearts.crypto.hashing import digest
from p2p_hearts.crypto.signing import is_signed
from p2p_hearts.rules import BadRule, Match, Rules
from p2p_hearts.table.events import Cause
from p2p_hearts.wire.codec import Bytes32, Bytes64, Count, Limit, Malformed, Name, decode, encode

VERSION = 2
MAX_SEATS = 6
MAX_CHARTER_BYTES = 4096
CHARGE = 26
SIGNATURE_LABEL = "sign/charter"

SeatNumber = Annotated[int, Limit(MAX_SEATS - 1)]
RuleWords = Annotated[tuple[Annotated[str, Limit(32, 1)], ...], Limit(24)]
Level = Annotated[str, Limit(16, 1)]
CharterBytes = Annotated[bytes, Limit(MAX_CHARTER_BYTES)]


@dataclass(frozen=True)
class Player:
    name: Name
    key: Bytes32
    bot: bool
    machine: Bytes32


@dataclass(frozen=True)
class Departure:
    seat: SeatNumber
    cause: Cause
    charge: Annotated[int, Limit(CHARGE)]


Departures = Annotated[tuple[Departure, ...], Limit(MAX_SEATS)]


@dataclass(frozen=True)
class Previous:
    """The game before this one: where its log ends, and what carries over."""

    game: Bytes32
    rounds: Count
    history: Bytes32
    hands_played: Count
    totals: Annotated[tuple[Annotated[int, Limit(2**31, -(2**31))], ...], Limit(MAX_SEATS)]
    departures: Departures


@dataclass(frozen=True)
class Terms:
    version: Count
    rules: RuleWords
    level: Level
    spectators: bool
    players: Annotated[tuple[Player, ...], Limit(MAX_SEATS)]
    previous: Previous | None


@dataclass(frozen=True)
class Charter:
    """Sound terms, with the very bytes that are signed and hashed."""

    body: bytes
    game: bytes
    terms: Terms
    rules: Rules

    @classmethod
    def draw_up(cls, terms: Terms) -> "Charter":
        return cls.read(encode(terms))

    @classmethod
    def read(cls, body: bytes) -> "Charter":
        terms = decode(Terms, body, MAX_CHARTER_BYTES)
        if not 1 <= terms.version <= VERSION:
            raise Malformed(f"the charter is of version {terms.version}")
        rules = read_rules(terms.rules)
        _check_players(terms.players, rules.seats)
        return cls(body, digest("game", body), terms, rules)

    @property
    def players(self) -> tuple[Player, ...]:
        return self.terms.players

    @cached_property
    def people(self) -> dict[bytes, int]:
        """The seat of each machine's one person, by machine."""
        return {player.machine: seat for seat, player in enumerate(self.players) if not player.bot}

    def person_behind(self, seat: int) -> int:
        return self.people[self.players[seat].machine]

    def full_name(self, seat: int) -> str:
        """For an accusation: a bot's deeds are those of the machine that runs it."""
        player, person = self.players[seat], self.players[self.person_behind(seat)]
        return f"{player.name} (a bot on {person.name}'s machine)" if player.bot else player.name

    def seats_of(self, machine: bytes) -> list[int]:
        return [seat for seat, player in enumerate(self.players) if player.machine == machine]

    def opening_match(self) -> Match:
        if previous := self.terms.previous:
            return Match(self.rules, previous.totals, previous.hands_played)
        return Match(self.rules, (0,) * self.rules.seats)

    def is_signed_by(self, seat: int, signature: bytes) -> bool:
        return is_signed(self.players[seat].key, signature, SIGNATURE_LABEL, self.body)


@dataclass(frozen=True)
class SignedCharter:
    body: CharterBytes
    signatures: Annotated[tuple[Bytes64, ...], Limit(MAX_SEATS)]


def read_signed(data: bytes) -> Charter:
    """The charter in a stored `SignedCharter`, if every seat has signed it."""
    signed = decode(SignedCharter, data, 2 * MAX_CHARTER_BYTES)
    charter = Charter.read(signed.body)
    if len(signed.signatures) != len(charter.players):
        raise Malformed("the charter lacks a signature")
    if not all(charter.is_signed_by(*pair) for pair in enumerate(signed.signatures)):
        raise Malformed("a signature on the charter is false")
    return charter


def read_rules(words: tuple[str, ...]) -> Rules:
    try:
        rules = Rules.parse(words)
    except BadRule as error:
        raise Malformed(f"the house rules cannot be played: {error}") from error
    if rules.words() != words:
        raise Malformed("the house rules are not written in their one shortest way")
    return rules


def fingerprint(value: bytes) -> str:
    """The start of a game id or a key, to compare aloud."""
    return value[:8].hex(" ", 2)


def _check_players(players: tuple[Player, ...], seats: int) -> None:
    if len(players) != seats:
        raise Malformed("the players do not fill the seats")
    if not all(in_group(player.key) for player in players):
        raise Malformed("a signing key is weak")
    if len({player.key for player in players}) != seats:
        raise Malformed("two seats have one key")
    if len({player.name for player in players}) != seats:
        raise Malformed("two seats have one name")
    load = Counter(player.machine for player in players)
    if sorted(player.machine for player in players if not player.bot) != sorted(load):
        raise Malformed("a machine does not have exactly one person")
    if max(load.values()) - min(load.values()) > 1:
        raise Malformed("the bots are not spread evenly over the machines")
