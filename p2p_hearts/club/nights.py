"""A club's nights, and which of them count. The order in which they arrived never matters."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from p2p_hearts.review.results import GameResult
from p2p_hearts.review.standings import GameScore, Standing, ranked, scores

_Place = tuple[bytes, int]  # the digest of a record that scores a key, and the key's machine there


@dataclass(frozen=True)
class KeyClaim:
    """The word of the key `by` that the keys `new` and `old` are one person's."""

    by: bytes
    new: bytes
    old: bytes
    hands_over: bool = False  # `new` is the new laptop of `by`, and may sign in its place


@dataclass(frozen=True)
class Attendee:
    """Somebody on a night's rolls. People have the same `machine` if one could sign for both."""

    key: bytes
    name: str
    machine: int
    seated: bool = True  # at a table of that night which has a game; of a founder, at any table


@dataclass(frozen=True)
class NightHeading:
    """What a night's record says, before any game is read.

    `digest` is of the party and its result. It fixes every field but `signers` and `key_names`.
    """

    digest: bytes
    party: bytes
    club: bytes
    name: str  # of the club
    season: int
    day: int  # counting 1 January of the year 1 as 1
    second: int  # of that day, at which it was opened
    attendees: tuple[Attendee, ...]
    founders: tuple[Attendee, ...]  # the roll of the call that founded the club, if this night did
    endings: tuple[bytes, ...]
    signers: frozenset[bytes]
    claims: tuple[KeyClaim, ...] = ()
    rule_words: tuple[str, ...] = ()
    key_names: tuple[str, ...] = ()  # from which some of the attendees' keys were derived

    @property
    def order(self) -> tuple[object, ...]:
        """Its place among the nights. Records with the same one tell of the same night."""
        return not self.founders, self.day, self.second, self.party, self.season, self.name


@dataclass(frozen=True)
class ClubNight:
    """A night whose games have all been verified."""

    heading: NightHeading
    results: tuple[GameResult, ...]

    @cached_property
    def scores(self) -> dict[bytes, list[GameScore]]:
        return scores(self.results)

    @cached_property
    def standings(self) -> tuple[Standing, ...]:
        """Under the names that the players signed, since anybody can write a name on a roll."""
        return ranked(self.results, self.scores, {})


class Backing:
    """Whose signatures make a night the club's: any two people who were scored at one of its
    nights on separate machines. One member cannot do it, however many phones they have carried."""

    def __init__(self) -> None:
        self._places: dict[bytes, list[_Place]] = defaultdict(list)  # by key
        self._old_keys: dict[bytes, set[bytes]] = defaultdict(set)  # that handed over to each key
        self._members: set[bytes] = set()
        self._sole_founders: set[bytes] = set()

    def __contains__(self, key: bytes) -> bool:
        """Whether this is a member's key."""
        return key in self._members

    def backs(self, night: NightHeading) -> bool:
        sole = self._sole_founders | _sole_founders(night)
        founding = {each.key: [(b"", each.machine)] for each in night.founders if each.seated}
        tonight = _old_keys(night)
        signers, machines = defaultdict(set), defaultdict(set)  # by the record that has them
        for signer in night.signers:
            for key in self._signs_for(signer, tonight):
                if key in sole:
                    return True
                for record, machine in chain(founding.get(key, ()), self._places.get(key, ())):
                    signers[record].add(signer)
                    machines[record].add(machine)
                    if len(signers[record]) > 1 and len(machines[record]) > 1:
                        return True
        return False

    def add(self, night: ClubNight) -> None:
        """Of a night whose games have not been read, all the seated are taken to be scored."""
        heading = night.heading
        for each in heading.attendees:
            self._members.add(each.key)
            if each.seated and (not night.results or each.key in night.scores):
                self._places[each.key].append((heading.digest, each.machine))
        for new, olds in _old_keys(heading).items():
            self._old_keys[new] |= olds
        self._sole_founders |= _sole_founders(heading)

    def _signs_for(self, signer: bytes, tonight: Mapping[bytes, set[bytes]]) -> set[bytes]:
        """That key, and those that have handed over to it, `tonight` or at a backed night."""
        keys, latest = {signer}, {signer}
        while latest:
            olds = (each.get(key, ()) for each in (self._old_keys, tonight) for key in latest)
            latest = set(chain.from_iterable(olds)) - keys
            keys |= latest
        return keys


def _old_keys(night: NightHeading) -> dict[bytes, set[bytes]]:
    """By key, those that handed over to it on that night."""
    olds = defaultdict(set)
    for claim in night.claims:
        if claim.hands_over:
            olds[claim.new].add(claim.by)
    return olds


def _sole_founders(night: NightHeading) -> set[bytes]:
    """The keys of the one machine on which the club's first round was seated, if it had but one."""
    machines = {each.machine for each in night.founders if each.seated}
    return {each.key for each in night.founders if machines == {each.machine}}


class ClubHistory:
    """One club's nights, out of any that a machine holds."""

    def __init__(self, club: bytes, nights: Iterable[ClubNight]) -> None:
        self.club, self.backing = club, Backing()
        self.backed: dict[bytes, ClubNight] = {}  # by digest, each after those that back it
        waiting = sorted((n for n in nights if n.heading.club == club), key=_order)
        while True:
            count, passed_over = len(self.backed), []
            for night in waiting:
                if night.heading.digest in self.backed:
                    continue
                if self.backing.backs(night.heading):
                    self.backed[night.heading.digest] = night
                    self.backing.add(night)
                else:
                    passed_over.append(night)
            waiting = passed_over
            if len(self.backed) == count:
                break
        parties = {night.heading.party for night in self.backed.values()}
        self.unbacked = combined(night for night in waiting if night.heading.party not in parties)
        self.nights = combined(self.backed.values())

    @property
    def name(self) -> str:
        """That of its founding night, which its id binds."""
        return [*self.nights, *self.unbacked][0].heading.name


def combined(records: Iterable[ClubNight]) -> list[ClubNight]:
    """The nights in order, each with the games and claims of all its records.

    Whoever went home early holds a shorter record. None replaces another, so none can take a game
    away.
    """
    nights: dict[tuple[object, ...], ClubNight] = {}
    for record in sorted(records, key=_order):
        order = record.heading.order
        nights[order] = _with(nights[order], record) if order in nights else record
    return list(nights.values())


def _with(night: ClubNight, more: ClubNight) -> ClubNight:
    one, other = sorted((night.heading, more.heading), key=lambda each: len(each.endings))
    results = {each.ending: each for each in (*night.results, *more.results)}
    heading = replace(
        other,
        attendees=tuple({each.key: each for each in (*one.attendees, *other.attendees)}.values()),
        endings=tuple(sorted({*one.endings, *other.endings})),
        claims=tuple(dict.fromkeys((*one.claims, *other.claims))),
    )
    return ClubNight(heading, tuple(results[ending] for ending in sorted(results)))


def _order(night: ClubNight) -> tuple[object, ...]:
    return *night.heading.order, night.heading.digest
