"""Members meet at random, on a network that loses, repeats and reorders, with a liar among them."""

import json
import random

import pytest

from p2p_hearts.club import exchange
from p2p_hearts.club.exchange import NightExchange
from p2p_hearts.club.nights import Backing, ClubHistory, ClubNight
from p2p_hearts.wire.codec import Malformed
from p2p_hearts.wire.plain import from_plain, to_plain
from tests.club.nights import CLUB, night, random_night, season

MEMBERS = "ABCDEM"
STEP_S, NIGHT_S = 0.1, 200


class Store:
    """A night's record is the night in JSON, and a game is its ending, repeated to fill pieces."""

    def __init__(self, genuine):
        self.genuine, self.nights, self.games = genuine, [], set()
        self.history = ClubHistory(CLUB, ())

    def hold(self, held):
        self.nights.append(held)
        self.games.update(held.heading.endings)
        self.history = ClubHistory(CLUB, self.nights)

    def read(self, digest, ending, offset, size):
        record = json.dumps(to_plain(self.history.backed[digest])).encode()
        return (ending * 4096 if ending else record)[offset : offset + size]

    def night(self, record):
        try:
            found = from_plain(ClubNight, json.loads(record))
        except (ValueError, TypeError) as error:
            raise Malformed from error
        if found not in self.genuine:  # as its signatures would show
            raise Malformed
        return found

    def examine(self, record):
        return self.night(record).heading

    def lacks(self, record):
        return [each for each in self.examine(record).endings if each not in self.games]

    def add_game(self, record, ending, data):
        if data != ending * 4096:
            raise Malformed
        self.games.add(ending)

    def add_night(self, record):
        assert not self.lacks(record)
        self.hold(self.night(record))


class Liar(Store):
    """It offers nights of its own, and may damage or withhold what it serves."""

    def __init__(self, genuine, chance):
        super().__init__(genuine)
        self.chance = chance

    def hold(self, held):
        super().hold(held)
        self.history.backed = {each.heading.digest: each for each in reversed(self.nights)}

    def read(self, *asked):
        data = super().read(*asked)
        return self.chance.choice([data] * 6 + [None, b"x" + data[1:]])


def meet(stores, chance, outsider):
    """One night's traffic. The outsider is linked, and asks for everything, but is not present."""
    machines = {name.encode(): NightExchange(store) for name, store in stores.items()}
    present, post = set(machines), []
    machines[b"outsider"] = NightExchange(outsider)
    for tick in range(round(NIGHT_S / STEP_S)):
        chance.shuffle(post)
        due, post = post[::2], post[1::2]
        for me, machine in machines.items():
            inbox = [(sender, data) for sender, to, data in due if me in (to, b"outsider")]
            if me == b"outsider":  # it has overheard the offers, but gets no piece meant for others
                inbox = [(s, d) for s, to, d in due if to == me or len(d) < 400]
            for to, data in machine.step(tick * STEP_S, sorted(present - {me}), inbox, True):
                post += [(me, to, data)] * chance.choice([0, 1, 1, 1, 1, 1, 1, 2])
        if tick * STEP_S > 5 * exchange.OFFER_EVERY_S and not any(
            machines[name].awaited for name in present - {b"M"}
        ):
            return


def run(seed):
    chance, genuine, true = random.Random(seed), [], []
    stores = {name: Liar(genuine, chance) if name == "M" else Store(genuine) for name in MEMBERS}
    outsider, forged = Store(genuine), []
    for number in range(1, 6):
        names = [*chance.sample(MEMBERS[:-1], 3), "M"] if 1 < number < 5 else list(MEMBERS)
        true.append(random_night(number, names, 2, chance))
        forged.append(night(10 + number, {"M": 1, "X": 2, "Y": 3}))
        genuine += [true[-1], forged[-1]]
        stores["M"].hold(forged[-1])
        for name in names:
            stores[name].hold(true[-1])
        meet({name: stores[name] for name in names}, chance, outsider)
    for name in MEMBERS[:-1]:
        assert season(*stores[name].nights) == season(*true), "the seasons differ"
        assert stores[name].games.isdisjoint(e for n in forged for e in n.heading.endings), "stored"
    assert not outsider.nights, "the history went to an outsider"


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(n, marks=pytest.mark.slow) for n in range(2, 20))]
)
def test_members_end_with_one_season(seed):
    run(seed)


def test_it_notices_a_club_that_lets_one_member_add_a_night(monkeypatch):
    monkeypatch.setattr(Backing, "backs", lambda self, night: True)
    with pytest.raises(AssertionError, match=r"differ|stored"):
        run(0)


def test_it_notices_a_machine_that_answers_anybody(monkeypatch):
    step = NightExchange.step

    def careless(self, now, present, inbox, may_tell):
        return step(self, now, [*present, b"outsider"], inbox, may_tell)

    monkeypatch.setattr(NightExchange, "step", careless)
    with pytest.raises(AssertionError, match="outsider"):
        run(0)
