"""A club's nights, and which of them count. The order in which they arrived never matters."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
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
    seated: bool = True  # at some table of that night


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
        return not self.founders, self.day, self.second, self.party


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
        return ranked(
            self.results, self.scores, {each.key: each.name for each in self.heading.attendees}
        )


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
        self.unbacked = fullest(night for night in waiting if night.heading.party not in parties)
        self.nights = fullest(self.backed.values())

    @property
    def name(self) -> str:
        """That of its founding night, which its id binds."""
        return [*self.nights, *self.unbacked][0].heading.name


def fullest(nights: Iterable[ClubNight]) -> list[ClubNight]:
    """In order, one telling of each night: whoever went home early holds a shorter one."""

    def fullness(night: ClubNight) -> tuple[int, int, bytes]:
        return len(night.heading.endings), len(night.heading.claims), night.heading.digest

    by_party = {night.heading.party: night for night in sorted(nights, key=fullness)}
    return sorted(by_party.values(), key=_order)


def _order(night: ClubNight) -> tuple[object, ...]:
    return *night.heading.order, night.heading.digest
