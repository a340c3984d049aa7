"""A club's nights, and which of them count. The order in which they arrived never matters."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from p2p_hearts.review.results import GameResult
from p2p_hearts.review.standings import GameScore, Standing, ranked, scores


@dataclass(frozen=True)
class KeyClaim:
    """The word of the key `by` that the keys `new` and `old` are one person's."""

    by: bytes
    new: bytes
    old: bytes


@dataclass(frozen=True)
class Attendee:
    """Somebody on a night's rolls. People have the same `machine` if one could sign for both."""

    key: bytes
    name: str
    machine: int
    seated: bool = True  # at a table of that night which has a game


@dataclass(frozen=True)
class NightHeading:
    """What a night's record says, before any game is read.

    `digest` is that of the night's result. It fixes every field but `signers` and `key_names`.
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
        return not self.founders, self.day, self.second, self.party, self.season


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
    """Whose signatures make a night the club's: any two people who have played at one of its
    nights on separate machines. One member cannot do it, however many phones they have carried."""

    def __init__(self) -> None:
        self._rolls: list[dict[bytes, int]] = []  # of each backed night: each key's machine
        self._nights_of: dict[bytes, list[int]] = defaultdict(list)
        self._members: set[bytes] = set()
        self._sole_founders: set[bytes] = set()

    def __contains__(self, key: bytes) -> bool:
        """Whether this is a member's key."""
        return key in self._members

    def backs(self, night: NightHeading) -> bool:
        if night.founders:
            machines = {each.machine for each in night.founders}
            signed = {each.machine for each in night.founders if each.key in night.signers}
            if len(signed) >= min(2, len(machines)):
                return True
        if not self._sole_founders.isdisjoint(night.signers):
            return True
        first_machine: dict[int, int] = {}
        for key in night.signers:
            for roll in self._nights_of.get(key, ()):
                machine = self._rolls[roll][key]
                if first_machine.setdefault(roll, machine) != machine:
                    return True
        return False

    def add(self, night: NightHeading) -> None:
        for each in night.attendees:
            self._members.add(each.key)
            if each.seated:
                self._nights_of[each.key].append(len(self._rolls))
        self._rolls.append({each.key: each.machine for each in night.attendees})
        if len({each.machine for each in night.founders}) == 1:
            self._sole_founders |= {each.key for each in night.founders}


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
                    self.backing.add(night.heading)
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
