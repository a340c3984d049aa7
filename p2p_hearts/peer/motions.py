"""From a log and the statuses around it to a motion, and from an agreed motion to a charter.

Every machine works these out for itself and gets the same bytes, so nobody has to lead.
"""

from collections.abc import Iterable, Mapping, Set
from dataclasses import replace

from p2p_hearts.peer.keyring import Person
from p2p_hearts.peer.messages import RECENT_ROUNDS, Motion, Stance
from p2p_hearts.peer.seating import distinct_name, seat_for, seat_players
from p2p_hearts.table.charter import CHARGE, Charter, Departure
from p2p_hearts.table.deal import Phase
from p2p_hearts.table.events import Cause
from p2p_hearts.table.log import Log
from p2p_hearts.table.succession import carry_over

_CARDS_IN_HAND = (Phase.PICK, Phase.GIVE, Phase.SEAL, Phase.OPEN, Phase.PLAY)


def recent_histories(log: Log) -> tuple[bytes, ...]:
    return tuple(each.history for each in log.referee.rounds[-RECENT_ROUNDS:]) if log.fouls else ()


def common_end(log: Log, stances: Mapping[int, Stance]) -> int:
    """Where the log must end: here, unless a double signature led someone down another fork."""
    referee, end = log.referee, log.referee.round
    if not log.fouls:
        return end
    start = max(0, end - RECENT_ROUNDS)
    ours = {each.history: round for round, each in enumerate(referee.rounds[start:], start)}
    for person, stance in stances.items():
        shared = [ours[history] for history in stance.recent if history in ours]
        if shared and stance.recent[-1] not in ours and max(shared) < referee.round:
            # Having signed anything since would show that it is on our fork after all.
            since = range(max(shared) + 1, referee.round + 1)
            signers = {log.charter.person_behind(s) for round in since for s in log.entries(round)}
            if person not in signers:
                end = min(end, max(shared))
    return end


def move(log: Log, end: int, causes: Mapping[int, Cause], newcomer: bytes | None) -> Motion:
    def charge(seat: int) -> int:
        saw_cards = end == log.referee.round and _could_see_cards(log, seat)
        return CHARGE if causes[seat] is Cause.CHEATED or saw_cards else 0

    departures = tuple(Departure(seat, causes[seat], charge(seat)) for seat in sorted(causes))
    return Motion(end, log.referee.rounds[end].history, departures, newcomer)


def go_on_without(
    log: Log, end: int, causes: Mapping[int, Cause], slow: Set[int], votes: Mapping[int, Motion]
) -> Motion:
    """The motion for these troubles, brought into line with the votes, which are by seat.

    A farewell that only some have heard counts for all. The `slow`, whose only fault was not to
    vote in time, stay if they have voted since and nobody has yet voted them out.
    """
    said = [each for seat, vote in votes.items() if seat not in causes for each in vote.departures]
    left = {each.seat for each in said if each.cause is Cause.LEFT}
    causes = {s: Cause.LEFT if s in left and c is Cause.LOST else c for s, c in causes.items()}
    back = (slow & votes.keys()) - {each.seat for each in said}
    lenient = move(log, end, {s: cause for s, cause in causes.items() if s not in back}, None)
    return lenient if all(votes[s] == lenient for s in back) else move(log, end, causes, None)


def _could_see_cards(log: Log, person: int) -> bool:
    referee = log.referee
    if referee.deal.phase is Phase.SHARE:
        return all(log.charter.person_behind(seat) == person for seat in referee.waiting_for)
    return referee.deal.phase in _CARDS_IN_HAND


def draw_up(
    logs: list[Log], motion: Motion, voters: Iterable[Person], forgiven: bool
) -> Charter | None:
    log, people = logs[-1], dict[int, tuple[str, Person]]()
    charter = log.charter
    for person in sorted(voters, key=lambda person: person.machine == motion.newcomer):
        if (seat := charter.people.get(person.machine)) is not None:
            people[seat] = charter.players[seat].name, person
        elif (seat := seat_for(person, [each.charter for each in logs])) is not None:
            people[seat] = distinct_name(person.name, [name for name, _ in people.values()]), person
        else:
            return None
    departures = tuple(
        replace(each, charge=0) if forgiven and each.cause is not Cause.CHEATED else each
        for each in motion.departures
    )
    previous = carry_over(log.referee, motion.rounds, departures)
    players = seat_players(people, charter.rules.seats)
    return Charter.draw_up(replace(charter.terms, players=players, previous=previous))
