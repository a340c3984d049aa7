"""The charter: who plays, where, and by which rules. Its hash is the id of the game.

Here are its terms, how each version writes them, and what makes them sound. Every check is on
the signed bytes, so all readers agree.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated

from p2p_hearts.crypto.group import in_group
from p2p_hearts.crypto.hashing import digest
from p2p_hearts.crypto.signing import Signer, is_signed
from p2p_hearts.rules import BadRule, Match, Rules
from p2p_hearts.rules.house import read_word
from p2p_hearts.table.events import Cause
from p2p_hearts.wire.codec import (
    ADDED,
    Bytes32,
    Bytes64,
    Count,
    Limit,
    Malformed,
    Name,
    RuleWords,
    decode,
    encode,
)
from p2p_hearts.wire.text import MAX_NAME_CHARS, clean, distinct_name

VERSION = 4
MAX_SEATS = 6
MAX_CHARTER_BYTES = 4096
MAX_LEVEL_CHARS = 16
MAX_CHARGE = 999  # house rules can make a hand, and so a charge, cost more than 26
LEND_LABEL = "sign/lend"
SIGNATURE_LABEL = "sign/charter"

CharterBytes = Annotated[bytes, Limit(MAX_CHARTER_BYTES)]
SeatNumber = Annotated[int, Limit(MAX_SEATS - 1)]
Level = Annotated[str, Limit(MAX_LEVEL_CHARS, 1)]


@dataclass(frozen=True)
class Lender:
    """The person whose computer runs a guest's seat, and could see its cards."""

    name: Name
    key: Bytes32
    signature: Bytes64

    def has_lent(self, key: bytes, machine: bytes) -> bool:
        return in_group(self.key) and is_signed(self.key, self.signature, LEND_LABEL, key + machine)


def lend(signer: Signer, name: str, key: bytes, machine: bytes) -> Lender:
    """The word of `name`, whose lasting key is `signer`, that they run this key and machine."""
    return Lender(name, signer.key, signer.sign(LEND_LABEL, key + machine))


@dataclass(frozen=True)
class Player:
    name: Name
    key: Bytes32
    bot: bool
    machine: Bytes32
    lender: Lender | None = field(default=None, metadata=ADDED)

    @property
    def voice(self) -> bytes:
        """The key that this person is counted under, when a majority is needed."""
        return self.lender.key if self.lender else self.key


@dataclass(frozen=True)
class Departure:
    seat: SeatNumber
    cause: Cause
    charge: Annotated[int, Limit(MAX_CHARGE)]


Departures = Annotated[tuple[Departure, ...], Limit(MAX_SEATS)]


@dataclass(frozen=True)
class Previous:
    """The game before this one: where its log ends, and what carries over.

    `attempt` lets the same change be proposed again as a different charter.
    """

    game: Bytes32
    rounds: Count
    history: Bytes32
    hands_played: Count
    totals: Annotated[tuple[Annotated[int, Limit(2**31, -(2**31))], ...], Limit(MAX_SEATS)]
    departures: Departures
    attempt: Count = field(default=0, metadata=ADDED)


@dataclass(frozen=True)
class Occasion:
    """The party that seated a game. `call` is the digest of whatever seated this round of it."""

    party: Bytes32
    call: Bytes32
    round: Count
    table: Count


@dataclass(frozen=True)
class Terms:
    version: Count
    rules: RuleWords
    level: Level
    spectators: bool
    players: Annotated[tuple[Player, ...], Limit(MAX_SEATS)]
    previous: Previous | None
    occasion: Occasion | None = field(default=None, metadata=ADDED)


@dataclass(frozen=True)
class Charter:
    """Sound terms, with the very bytes that are signed and hashed.

    The text in `terms` is tidied, so it is safe to show, and no two players' names are the same.
    A later charter knows the game before it only once it is placed there, by `following`.
    """

    body: bytes
    game: bytes
    terms: Terms
    rules: Rules
    _first: "Charter | None" = field(default=None, compare=False, repr=False)
    _names_before: Mapping[bytes, str] = field(default_factory=dict, compare=False, repr=False)

    def __hash__(self) -> int:
        return hash(self.game)

    @classmethod
    def draw_up(cls, terms: Terms) -> "Charter":
        return cls.read(write_terms(terms))

    @classmethod
    def read(cls, body: bytes) -> "Charter":
        written = read_terms(body)
        rules = check_terms(written)
        return cls(body, digest("game", body), tidy(written), rules)

    def following(self, earlier: "Charter") -> "Charter":
        """This charter as it is shown after `earlier`: in one game, one name means one key.

        Its signers can write any names. So a person keeps the name that their key first had, and
        anybody else who takes a person's name gets a number.
        """
        names = {**earlier._names_before, **{p.key: p.name for p in earlier.players if not p.bot}}
        taken, players = list(names.values()), []
        for player in self.players:
            if player.key in names and not player.bot:
                name = names[player.key]
            else:
                name = distinct_name(player.name, taken)
                taken.append(name)
            players.append(replace(player, name=name))
        terms = replace(self.terms, players=tuple(players))
        return replace(self, terms=terms, _first=earlier.first, _names_before=names)

    @property
    def first(self) -> "Charter":
        """The charter that the game began with."""
        return self._first or self

    @cached_property
    def written(self) -> Terms:
        """The terms with their text as it was signed. Build on these; never show them."""
        return read_terms(self.body)

    @property
    def players(self) -> tuple[Player, ...]:
        return self.terms.players

    @property
    def previous(self) -> Previous:
        """What a sequel says of the log before it. Raises `Malformed` for a first charter."""
        if self.terms.previous is None:
            raise Malformed("a charter follows no log")
        return self.terms.previous

    @cached_property
    def people(self) -> dict[bytes, int]:
        """The seat of each machine's one person, by machine."""
        return {player.machine: seat for seat, player in enumerate(self.players) if not player.bot}

    @cached_property
    def people_keys(self) -> frozenset[bytes]:
        return frozenset(player.key for player in self.players if not player.bot)

    def voices(self, seats: Iterable[int]) -> set[bytes]:
        """Who speaks for these seats: each person's own key, or their lender's. Bots have none."""
        return {self.players[seat].voice for seat in seats if not self.players[seat].bot}

    def person_behind(self, seat: int) -> int:
        return self.people[self.players[seat].machine]

    def full_name(self, seat: int) -> str:
        """What an accusation calls the seat. A bot's deeds are those of the machine that runs it.

        Everybody signed the names of the first charter. A later name may have been chosen to look
        like one of them, so a latecomer is marked, and a later bot goes by its person's name.
        """
        player, person = self.players[seat], self.players[self.person_behind(seat)]
        if person.key not in self.first.people_keys:
            latecomer = f"{person.name} (who joined later)"
            return f"The bot of {latecomer}" if player.bot else latecomer
        if not player.bot:
            return person.name
        if self.terms.previous:
            return f"{person.name}'s bot"
        return f"{player.name} (a bot on {person.name}'s machine)"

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
    try:
        charter = Charter.read(signed.body)
    except LaterRule:
        # A damaged rule word is unknown too; only the signatures tell the two apart.
        _check_signatures(signed, read_terms(signed.body).players)
        raise
    _check_signatures(signed, charter.players)
    return charter


def fingerprint(value: bytes) -> str:
    """The start of a game id or a key, to compare aloud."""
    return value[:8].hex(" ", 2)


def _check_signatures(signed: SignedCharter, players: tuple[Player, ...]) -> None:
    if len(signed.signatures) != len(players):
        raise Malformed("the charter lacks a signature")
    pairs = zip(players, signed.signatures, strict=False)
    if not all(is_signed(each.key, mark, SIGNATURE_LABEL, signed.body) for each, mark in pairs):
        raise Malformed("a signature on the charter is false")


# Versions 1 and 2 have no field for the attempt, so it rides in the level, as in "normal 3".
_LEVEL_AND_ATTEMPT = re.compile(r"(.+) (0|[1-9][0-9]{0,8})", re.DOTALL)


def write_terms(terms: Terms) -> bytes:
    previous = terms.previous
    if terms.version >= 3 or previous is None:
        return encode(terms)
    if previous.attempt or _LEVEL_AND_ATTEMPT.fullmatch(terms.level):
        suffix = f" {previous.attempt}"
        level = terms.level[: MAX_LEVEL_CHARS - len(suffix)] + suffix
        terms = replace(terms, level=level, previous=replace(previous, attempt=0))
    return encode(terms)


def read_terms(body: bytes) -> Terms:
    """Decode a body, and leave its text as it was signed."""
    terms = decode(Terms, body, MAX_CHARTER_BYTES, verbatim=True)
    if terms.version >= 3:
        return terms
    previous, lent = terms.previous, any(player.lender for player in terms.players)
    if terms.occasion or lent or (previous and previous.attempt):
        raise Malformed("the charter has a field that its version lacks")
    if previous and (found := _LEVEL_AND_ATTEMPT.fullmatch(terms.level)):
        return replace(terms, level=found[1], previous=replace(previous, attempt=int(found[2])))
    return terms


def tidy(terms: Terms) -> Terms:
    """The terms with text that is safe to show, and a different name for every player."""
    players: list[Player] = []
    for player in terms.players:
        name = distinct_name(_visible(player.name), [each.name for each in players])
        lender = player.lender and replace(player.lender, name=_visible(player.lender.name))
        players.append(replace(player, name=name, lender=lender))
    return replace(terms, level=_visible(terms.level), players=tuple(players))


def _visible(text: str) -> str:
    return clean(text, MAX_NAME_CHARS) or "?"


_ANY_RULE_WORD = re.compile(r"[a-z][a-z0-9-]*(=[a-z0-9-]+)?")
_WORD_BEFORE_VERSION_3 = re.compile(
    r"(seats|to|hands|pass-timer|play-timer)=[0-9]+|passing=(no-hold|left|none)|moon=(add|subtract)"
    r"|queen-breaks-hearts|first-trick-points|lead-hearts-anytime|hearts-before-queen"
    r"|jack-of-diamonds|no-tricks-bonus|exact-target-resets"
)


class LaterRule(Malformed):
    """A well-formed rule word that this program does not know. A newer one may."""

    def __init__(self, word: str, version: int) -> None:
        super().__init__(f"the house rules cannot be played: {word} is unknown")
        self.word, self.version = word, version


def check_terms(terms: Terms) -> Rules:
    """The rules of sound terms. Raises `Malformed` for any others."""
    if not 1 <= terms.version <= VERSION:
        raise Malformed(f"the charter is of version {terms.version}")
    if terms.version < 3 and not all(map(_WORD_BEFORE_VERSION_3.fullmatch, terms.rules)):
        raise Malformed("the house rules cannot be played in the charter's version")
    rules = read_rules(terms.rules, terms.version)
    _check_players(terms.players, rules.seats)
    _check_lenders(terms.players)
    return rules


def read_rules(words: tuple[str, ...], version: int = VERSION) -> Rules:
    """The rules that a charter of this version names. Raises `Malformed` or `LaterRule`."""
    if not all(map(_ANY_RULE_WORD.fullmatch, words)):
        raise Malformed("a house rule is not a rule word")
    for word in words:
        try:
            read_word(word)
        except BadRule as error:
            raise LaterRule(word, version) from error
    try:
        rules = Rules.parse(words)
    except BadRule as error:
        raise Malformed(f"the house rules cannot be played: {error}") from error
    if rules.words() != words:
        raise Malformed("the house rules are not written in their one shortest way")
    return rules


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


def _check_lenders(players: tuple[Player, ...]) -> None:
    carried = {player.key for player in players if player.bot or player.lender}
    for player in players:
        if player.lender is None:
            continue
        if player.bot:
            raise Malformed("a bot has a lender")
        if player.lender.key in carried:
            raise Malformed("a lender is a bot or a lent seat")
        # Without this, a seat could merge its voice with another person's, and so shrink a quorum.
        if not player.lender.has_lent(player.key, player.machine):
            raise Malformed("a lender did not sign for the seat")
