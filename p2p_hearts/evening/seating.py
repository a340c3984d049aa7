"""Who sits where in a round. Whole numbers and hashes only, so every machine gets the same."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, combinations, combinations_with_replacement, pairwise

from p2p_hearts.crypto.hashing import digest, number
from p2p_hearts.evening.agenda import Agenda, Fill, Order
from p2p_hearts.evening.statements import Call, Entrant, rules_for
from p2p_hearts.rules import BadRule

Seats = tuple[int | None, ...]  # by seat: a place in the roll, or None for a bot

MAX_CALLS_A_ROUND = 3
MOST_SWAPS = 300
# A machine that runs two seats of one table sees both hands, which is worse than any repeat.
SAME_MACHINE = 10_000


def table_sizes(people: int, agenda: Agenda) -> list[tuple[int, int]]:
    """For each table, its people and its seats. The fullest come first."""
    seats, usual = agenda.rules.seats, agenda.people_a_table
    if agenda.one_table:
        return [(min(people, usual), seats)]
    if agenda.fill is Fill.UNEVEN and (sizes := _uneven(people, agenda)):
        return [(size, size + seats - usual) for size in sizes]
    tables = -(-people // usual)
    return [(people // tables + (n < people % tables), seats) for n in range(tables)]


def seat(
    party: bytes, round: int, agenda: Agenda, roll: Sequence[Entrant], earlier: Sequence[Call]
) -> tuple[Seats, ...]:
    """The tables of a call.

    `roll` is in the order of the standings, which matters only when the leaders sit together.
    """

    def drawn(indexes: Iterable[int], draw: int) -> list[int]:
        lot = party, number(round), number(draw)
        return sorted(indexes, key=lambda index: digest("party/lot", *lot, roll[index].key))

    playing = [index for index, entrant in enumerate(roll) if entrant.plays]
    sizes = table_sizes(len(playing), agenda)
    ends = list(pairwise([0, *accumulate(people for people, _ in sizes)]))
    if agenda.one_table:
        chosen = sorted(_longest_waiting(playing, roll, earlier)[: sizes[0][0]])
        places = {roll[index].key: index for index in chosen}
        return (tuple(places[key] if key else None for key in agenda.arrange(list(places))),)
    if sum(call.round == round for call in earlier) >= MAX_CALLS_A_ROUND - 1:
        # Somebody keeps a table from gathering, so at the last call nobody depends on another.
        return tuple((index, *[None] * (agenda.rules.seats - 1)) for index in playing)
    has_final = agenda.has_final_in(round) and all(call.round < round for call in earlier)
    finalists = playing[: sizes[0][0]] if has_final else []
    if agenda.order is Order.LEADERS and round > 1:
        order, costs = playing, _costs(roll, ())
    else:
        order, costs = finalists + drawn(playing[len(finalists) :], 0), _costs(roll, earlier)
    groups = [order[a:b] for a, b in ends]
    groups = [finalists, *_mixed(groups[1:], costs)] if has_final else _mixed(groups, costs)
    return tuple(
        (*drawn(group, 1), *[None] * (seats - len(group)))
        for group, (_, seats) in zip(groups, sizes, strict=True)
    )


def meetings(calls: Iterable[Call]) -> Counter[frozenset[bytes]]:
    """How often each pair of keys has been seated together."""
    return Counter(
        frozenset(pair)
        for call in calls
        for table in call.tables
        for pair in combinations([call.roll[i].key for i in table if i is not None], 2)
    )


def _uneven(people: int, agenda: Agenda) -> list[int]:
    """As few tables as can be of one seat more or less; none if the numbers cannot be made."""
    usual, odd = agenda.people_a_table, []
    for step in (1, -1):
        try:
            rules_for(agenda, agenda.rules.seats + step)
        except BadRule:
            continue
        if usual + step > 1:
            odd.append(usual + step)
    for count in range(usual):
        # Tables of three before tables of five: more of the others are then tables of four.
        for sizes in combinations_with_replacement(odd[::-1], count):
            whole, rest = divmod(people - sum(sizes), usual)
            if whole >= 0 and not rest:
                return sorted([*sizes, *[usual] * whole], reverse=True)
    return []


def _longest_waiting(
    playing: list[int], roll: Sequence[Entrant], earlier: Sequence[Call]
) -> list[int]:
    """Those who missed the last game first, then those who missed the one before, and so on."""
    rounds: dict[bytes, list[int]] = {entrant.key: [] for entrant in roll}
    for call in sorted(earlier, key=lambda call: -call.round):
        for index in (i for table in call.tables for i in table if i is not None):
            rounds.get(call.roll[index].key, []).append(call.round)
    return sorted(playing, key=lambda index: rounds[roll[index].key])


def _costs(roll: Sequence[Entrant], earlier: Iterable[Call]) -> list[list[int]]:
    met = meetings(earlier)
    return [
        [
            0
            if one is other
            else met[frozenset((one.key, other.key))] ** 2
            + SAME_MACHINE * (one.machine == other.machine)
            for other in roll
        ]
        for one in roll
    ]


def _mixed(groups: list[list[int]], costs: list[list[int]]) -> list[list[int]]:
    """A tabu search: always make the best swap, even a bad one, but not of people who just moved.

    Of equal swaps the nearest in the order is made, which keeps leaders close to their rank.
    """
    places = [(group, n) for group in groups for n in range(len(group))]
    pairs = sorted(combinations(range(len(places)), 2), key=lambda pair: pair[1] - pair[0])
    swaps = [(*places[a], *places[b]) for a, b in pairs if places[a][0] is not places[b][0]]
    cost = sum(costs[a][b] for group in groups for a, b in combinations(group, 2))
    best, free_at = (cost, [[*group] for group in groups]), [0] * len(costs)
    for step in range(MOST_SWAPS):
        if not cost:
            break
        at = {id(group): [sum(row[i] for i in group) for row in costs] for group in groups}
        choices = []
        for place, (here, n, there, m) in enumerate(swaps):
            one, other, ours, theirs = here[n], there[m], at[id(here)], at[id(there)]
            if (before := ours[one] + theirs[other]) and step >= max(free_at[one], free_at[other]):
                choices.append((theirs[one] + ours[other] - 2 * costs[one][other] - before, place))
        if choices:
            change, chosen = min(choices)
            here, n, there, m = swaps[chosen]
            here[n], there[m], cost = there[m], here[n], cost + change
            free_at[here[n]], free_at[there[m]] = step + 2 + step % 3, step + 2 + step % 2
            best = min(best, (cost, [[*group] for group in groups]), key=lambda each: each[0])
    return best[1]
