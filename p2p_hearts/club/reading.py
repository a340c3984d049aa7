"""From a night's record to what it says about a club."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from p2p_hearts.club.nights import Attendee, KeyClaim, NightHeading
from p2p_hearts.crypto.hashing import digest
from p2p_hearts.evening.board import Board
from p2p_hearts.evening.record import NightResult
from p2p_hearts.evening.statements import Call


def club_id(founding_call: Call) -> bytes:
    """That call holds the club's name and its founders' keys, so no two clubs share an id."""
    return digest("club/id", founding_call.id)


def night_id(board: Board, result: NightResult) -> bytes:
    """What names a record. A result binds its party only by way of its games, and may have none."""
    return digest("club/night", board.party, result.digest)


def heading_of(board: Board, result: NightResult) -> NightHeading | None:
    """What a night is to its club; None unless all its calls have one club's tag."""
    calls = sorted(result.calls.values(), key=lambda c: (c.round, c.numbers_taken, c.id))
    if (first := result.first_call) is None or (tag := first.agenda.club) is None:
        return None
    if any(call.agenda.club != tag for call in calls):
        return None  # else a record could move games that were signed for another date or season
    if any(call.agenda.earlier for call in calls):
        return None  # a continued game does not name its call, so any record could cite it
    machines, at_first = _machines(calls), _machines([first])
    names = {entrant.key: entrant.name for call in calls for entrant in call.roll}
    seated = {each.key for game in result.games for each in result.tables[game.table].people}
    attendees = {
        key: Attendee(key, name, machines[key], key in seated)
        for key, name in sorted(names.items())
    }
    # The club's id binds only the first call, so no later one can put its founders on one machine.
    called = {first.roll[n].key for table in first.tables for n in table if n is not None}
    founders = (
        replace(attendees[each.key], machine=at_first[each.key], seated=each.key in called)
        for each in first.roll
    )
    badges = [member.badge for member in board.members.values() if member.key in names]
    return NightHeading(
        night_id(board, result),
        board.party,
        tag.id or club_id(first),
        tag.name,
        tag.season,
        tag.day,
        tag.second,
        attendees=tuple(attendees.values()),
        founders=() if tag.id else tuple(founders),
        endings=tuple(game.ending for game in result.games),
        signers=frozenset(result.signers),
        claims=tuple(KeyClaim(*claim) for claim in result.claims),
        rule_words=calls[-1].agenda.rule_words,
        key_names=tuple(sorted({badge.key_name or badge.name for badge in badges})),
    )


def _machines(calls: Iterable[Call]) -> dict[bytes, int]:
    """A number for each key's machine. Machines that a key has moved between count as one."""
    carried: dict[bytes, set[bytes]] = defaultdict(set)
    for call in calls:
        for entrant in call.roll:
            carried[entrant.machine].add(entrant.key)
    groups: list[set[bytes]] = []
    for keys in carried.values():
        merged = keys.union(*(group for group in groups if group & keys))
        groups = [*(group for group in groups if not group & keys), merged]
    return {key: number for number, group in enumerate(groups) for key in group}
