"""Drawing up a charter: who sits where, under what name, and what carries over from a log.

Every machine works out the next charter for itself and gets the same bytes, so nobody has to lead.
"""

import itertools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from p2p_hearts.table.chain import Chain, Log
from p2p_hearts.table.charter import Charter, Departure, Occasion, Player, Previous, Terms
from p2p_hearts.table.deal import Phase
from p2p_hearts.table.events import Cause
from p2p_hearts.table.gaps import RECENT_ROUNDS
from p2p_hearts.table.keyring import Person
from p2p_hearts.table.succession import carry_over
from p2p_hearts.wire.text import distinct_name

_BOT_NAMES = (  # by table, and then by seat
    ("Alder", "Birch", "Cedar", "Hazel", "Rowan", "Willow"),
    ("Aspen", "Beech", "Cypress", "Elm", "Maple", "Yew"),
    ("Acacia", "Balsa", "Cherry", "Juniper", "Oak", "Teak"),
    ("Almond", "Banyan", "Ebony", "Larch", "Pine", "Walnut"),
    ("Apple", "Bamboo", "Fir", "Linden", "Poplar", "Spruce"),
    ("Ash", "Baobab", "Damson", "Laurel", "Pecan", "Sumac"),
)
_NO_CARDS_IN_HAND = (Phase.COMMIT, Phase.SHUFFLE, Phase.REVEAL, Phase.DONE)


def spread_bots(people: Collection[int], bots: Collection[int]) -> dict[int, int]:
    """For each bot's seat, the seat of the person who runs it: as few on a machine as can be."""
    return dict(zip(sorted(bots), itertools.cycle(sorted(people, reverse=True))))


def bot_name(seat: int, occasion: Occasion | None) -> str:
    """A name that no bot has at another table of the same round."""
    table = occasion.table if occasion else 1
    name = _BOT_NAMES[(table - 1) % len(_BOT_NAMES)][seat]
    return name if table <= len(_BOT_NAMES) else f"{name} {table}"


def seat_players(
    people: Mapping[int, tuple[str, Person]], seats: int, occasion: Occasion | None = None
) -> tuple[Player, ...]:
    """The people under their names at this table, and a bot in every other seat."""
    names = [name for name, _ in people.values()]
    players = {
        seat: Player(name, person.key, False, person.machine, person.lender)
        for seat, (name, person) in people.items()
    }
    for seat, runner in spread_bots(people, set(range(seats)) - set(people)).items():
        _, person = people[runner]
        name = distinct_name(bot_name(seat, occasion), names)
        players[seat] = Player(name, person.bot_key(seat), True, person.machine)
    return tuple(players[seat] for seat in range(seats))


def seat_for(newcomer: Person, charters: list[Charter]) -> int | None:
    """A bot's seat: the newcomer's own old one if it is free, with the score that they left."""
    players = charters[-1].players
    if any(player.key == newcomer.key for player in players):
        return None
    free = [seat for seat, player in enumerate(players) if player.bot]
    for charter in reversed(charters):
        for seat in free:
            if charter.players[seat].key == newcomer.key:
                return seat
    return min(free, default=None)


def continuation(chain: Chain, players: tuple[Player, ...]) -> Previous | None:
    """What a continued game carries over. Not to come back costs nothing, except for a cheat."""
    if not chain.logs:
        return None
    log = chain.head
    cheats, charge = log.cheats(), log.charter.rules.worst_hand
    departures = tuple(
        Departure(seat, Cause.CHEATED, charge) if seat in cheats else Departure(seat, Cause.LOST, 0)
        for seat in log.charter.people.values()
        if players[seat].key != log.charter.players[seat].key
    )
    return carry_over(log.referee, log.referee.round, departures)


def recent_histories(log: Log) -> tuple[bytes, ...]:
    """The histories of the last rounds, by which forks are compared after a foul."""
    return tuple(each.history for each in log.referee.rounds[-RECENT_ROUNDS:]) if log.fouls else ()


def common_end(log: Log, theirs: Mapping[int, Sequence[bytes]]) -> int:
    """Where the log must end: here, unless a double signature led someone down another fork.

    `theirs` has the `recent_histories` of other people's logs, by seat.
    """
    referee, end = log.referee, log.referee.round
    start = max(0, end - RECENT_ROUNDS)
    ours = {each.history: round for round, each in enumerate(referee.rounds[start:], start)}
    for person, recent in theirs.items():
        shared = [ours[history] for history in recent if history in ours]
        if shared and recent[-1] not in ours and person not in log.cheats():
            # Having signed anything since would show that it is on our fork after all.
            since = range(max(shared) + 1, referee.round + 1)
            signers = {log.charter.person_behind(s) for round in since for s in log.entries(round)}
            if person not in signers:
                end = min(end, max(shared))
    return end


def departures(log: Log, end: int, causes: Mapping[int, Cause]) -> tuple[Departure, ...]:
    """Who goes and at what charge. Whoever could have seen their cards pays for leaving."""

    def charge(seat: int) -> int:
        saw_cards = end == log.referee.round and _could_see_cards(log, seat)
        return log.charter.rules.worst_hand if causes[seat] is Cause.CHEATED or saw_cards else 0

    return tuple(Departure(seat, causes[seat], charge(seat)) for seat in sorted(causes))


def forgiven(charged: tuple[Departure, ...]) -> tuple[Departure, ...]:
    return tuple(d if d.cause is Cause.CHEATED else replace(d, charge=0) for d in charged)


def _could_see_cards(log: Log, person: int) -> bool:
    referee = log.referee
    if referee.deal.phase is Phase.SHARE:
        return all(log.charter.person_behind(seat) == person for seat in referee.waiting_for)
    return referee.deal.phase not in _NO_CARDS_IN_HAND


def next_terms(
    chain: Chain, end: int, gone: tuple[Departure, ...], people: Sequence[Person]
) -> Terms:
    """The terms that follow the log in force. `people` are those who stay, then any newcomer."""
    charter, seated = chain.head.charter, dict[int, tuple[str, Person]]()
    for person in people:
        if (seat := charter.people.get(person.machine)) is not None:
            player = charter.written.players[seat]
            seated[seat] = player.name, replace(person, lender=player.lender)
        elif (seat := seat_for(person, [each.charter for each in chain.logs])) is not None:
            seated[seat] = distinct_name(person.name, [name for name, _ in seated.values()]), person
    previous = carry_over(chain.head.referee, end, gone)
    players = seat_players(seated, charter.rules.seats, charter.terms.occasion)
    return replace(charter.written, players=players, previous=previous)


def draw_up(terms: Terms, attempt: int) -> Charter:
    """The charter of these terms, as the given attempt at them."""
    previous = terms.previous and replace(terms.previous, attempt=attempt)
    return Charter.draw_up(replace(terms, previous=previous))
