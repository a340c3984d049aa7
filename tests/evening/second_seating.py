"""The seating, from protocol/party.md alone. It imports nothing of the program."""

from itertools import combinations

from tests.table.second.encoding import h256, u32

SAME_MACHINE, MOST_SWAPS = 10_000, 300


def seating(party, round, agenda, roll, earlier):
    """For the standard seats and rules, and any call but that of a single table."""
    players = [index for index, entrant in enumerate(roll) if entrant.plays]
    seats, this_round = 4, sum(call.round == round for call in earlier)
    usual = seats - agenda.bots

    def draw(people, d):
        return sorted(
            people, key=lambda i: h256("party/lot", party, u32(round), u32(d), roll[i].key)
        )

    if this_round >= 2:
        return tuple((index, *[None] * (seats - 1)) for index in players)
    sizes = _sizes(len(players), usual, seats, is_uneven=agenda.fill.value == 1)
    has_final = agenda.final and round == agenda.rounds and round > 1 and not this_round
    finalists = players[: sizes[0][0]] if has_final else []
    by_rank = agenda.order.value == 1 and round > 1
    order = players if by_rank else finalists + draw(players[len(finalists) :], 0)
    table_of = [number for number, (people, _) in enumerate(sizes) for _ in range(people)]
    together = [
        {call.roll[index].key for index in table if index is not None}
        for call in (() if by_rank else earlier)
        for table in call.tables
    ]
    costs = {
        (a, b): SAME_MACHINE * (roll[a].machine == roll[b].machine)
        + sum({roll[a].key, roll[b].key} <= table for table in together) ** 2
        for a in players
        for b in players
    }
    fixed = len(finalists)
    order = finalists + _search(order[fixed:], table_of[fixed:], costs)
    tables = [
        [i for i, t in zip(order, table_of, strict=True) if t == n] for n in range(len(sizes))
    ]
    return tuple(
        (*draw(people, 1), *[None] * (size - len(people)))
        for people, (_, size) in zip(tables, sizes, strict=True)
    )


def _sizes(people, usual, seats, is_uneven):
    for odd in range(usual if is_uneven else 0):
        for smaller in range(odd, -1, -1):
            rest = people - smaller * (usual - 1) - (odd - smaller) * (usual + 1)
            if rest >= 0 and rest % usual == 0 and (usual > 2 or not smaller):
                sizes = [usual + 1] * (odd - smaller) + [usual] * (rest // usual)
                return [(size, size + seats - usual) for size in sizes + [usual - 1] * smaller]
    count = -(-people // usual)
    return [(people // count + (number < people % count), seats) for number in range(count)]


def _search(order, table_of, costs):
    places = list(combinations(range(len(order)), 2))
    pairs = [(a, b) for a, b in places if table_of[a] == table_of[b]]

    def cost(order, among=None):
        return sum(costs[order[a], order[b]] for a, b in pairs if not among or {a, b} & among)

    best, free_from = order, dict.fromkeys(order, 0)
    for step in range(MOST_SWAPS):
        if not cost(order):
            break
        choices = []
        for low, high in places:
            is_free = step >= max(free_from[order[low]], free_from[order[high]])
            if table_of[low] != table_of[high] and is_free and cost(order, {low, high}):
                swapped = [*order]
                swapped[low], swapped[high] = order[high], order[low]
                choices.append((cost(swapped), high - low, low, swapped))
        if choices:
            _, apart, low, order = min(choices)
            free_from[order[low]] = step + 2 + step % 3
            free_from[order[low + apart]] = step + 2 + step % 2
            best = min(best, order, key=cost)
    return best
