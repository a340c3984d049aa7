"""Made-up views of a party, one for each scene of the television and the big screen."""

import random
from dataclasses import replace

from p2p_hearts.evening.agenda import Agenda
from p2p_hearts.evening.view import Honour, PartyView, PersonView, Standing, State, TableView
from p2p_hearts.rules import Card

NAMES = """Ada Bo Cy Annabelle Eve Flo Gus Hana Ivo Jo Kofi Lena Maximilian Nia Omar Pia Quinn Rosa
Sam Tariq Uma Vic Wolfgang-Amadeus-Moz Zoë""".split()  # noqa: SIM905
BOTS = ("Acacia", "Balsa", "Cherry", "Juniper", "Oak", "Teak")
TRICKS = ("7S KS QS TH 2S JD", "9D 4D AD 2D 5H 8D", "JC 3C KH 6C QC 9C")
HONOURS = (
    "Moon shooter",
    "Queen's favourite",
    "Cleanest hands",
    "Sharpest",
    "Luckiest",
    "Unluckiest",
)


def scenes(people, seats=4, names=NAMES):
    names = names[:people]
    history = _history(names)
    tables = [
        _table(number, names[start : start + seats], seats)
        for number, start in enumerate(range(0, people, seats), start=1)
    ]
    states = (State.IN, State.IN, State.UNDECIDED, State.IN, State.SITTING_OUT, State.IN)
    room = tuple(
        PersonView(name, name.encode(), states[n % len(states)], calls=n == 0)
        for n, name in enumerate(names)
    )
    awaited = tuple(each.name for each in room if each.state is State.UNDECIDED)
    first = PartyView("7-maple-otter", None, room, Agenda(rounds=4), awaited=awaited)
    later = replace(first, round=3, standings=history[1], history=history[:2])
    seated = tuple(replace(each, state=State.PLAYING) for each in room)
    finished = tuple(replace(each, over=True, winners=(0,), queen=None) for each in tables)
    honours = tuple(
        Honour(each, (names[n % people],), "3 in 12 hands") for n, each in enumerate(HONOURS)
    )
    return {
        "gathering": first,
        "seating": replace(
            first,
            round=1,
            tables=tuple(TableView(t.number, t.names, t.bots, partners=t.partners) for t in tables),
        ),
        "playing": replace(later, people=seated, tables=(*tables[:5], *finished[5:])),
        "moon": replace(later, tables=(replace(tables[0], moon=1, cards=()), *tables[1:])),
        "between": replace(later, tables=finished),
        "podium": replace(
            later, over=True, standings=history[-1], history=history, honours=honours
        ),
    }


def _table(number, people, seats):
    turn = (number - 1) % len(TRICKS)
    trick = TRICKS[turn].split()[: seats - turn // 2]
    return TableView(
        number,
        (*people, *(BOTS[seat] for seat in range(len(people), seats))),
        bots=tuple(range(len(people), seats)),
        totals=tuple(total + 3 * turn for total in (12, 47, 103, 26, 58, 31)[:seats]),
        hand=4,
        trick=7,
        cards=tuple(enumerate(map(Card.parse, trick))),
        taken=(0, 14 if number % 2 else 2, 3, 0, 1, 0)[:seats],
        queen=1 if number % 2 else None,
        partners=seats == 4 and number % 2 == 0,
    )


def _history(names):
    chance, points, history = random.Random(2), dict.fromkeys(names, 0), []
    for games in range(1, 5):
        points = {name: points[name] + chance.choice((0, 33, 67, 100)) for name in names}
        order = sorted(points.values(), reverse=True)
        rows = (Standing(n, n.encode(), order.index(p) + 1, games, p, 1) for n, p in points.items())
        history.append(tuple(sorted(rows, key=lambda row: row.rank)))
    return tuple(history)
