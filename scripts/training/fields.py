"""Three fields of six bots, on which the analysis is fitted and measured.

The judge trained against none of them. Each field is in the arena's order, the best first.
"""

import random
from collections.abc import Callable, Iterator
from itertools import combinations

import numpy as np

from p2p_hearts.bots import Bot, make_bot
from p2p_hearts.bots.arena import play_hand
from p2p_hearts.bots.expert import bits
from p2p_hearts.bots.expert.batch import Batch
from p2p_hearts.bots.expert.network import PolicyNetwork
from p2p_hearts.rules import PASS_SIZE, Card, Hand, Match, Rules, SeatView, timer_pass, timer_play

Field = dict[str, Bot]
FOURS = list(combinations(range(6), 4))


class Careless:
    """One of our bots, which makes a share of its choices at random."""

    def __init__(self, level: str, share: float) -> None:
        self._bot, self._share = make_bot(level, 0), share

    def choose_pass(self, view: SeatView) -> tuple[Card, ...]:
        if (dice := _dice(view)).random() < self._share:
            return tuple(dice.sample(view.cards, PASS_SIZE))
        return self._bot.choose_pass(view)

    def choose_play(self, view: SeatView) -> Card:
        if (dice := _dice(view)).random() < self._share:
            return dice.choice(view.legal)
        return self._bot.choose_play(view)


def _dice(view: SeatView) -> random.Random:
    """Seeded by the position, so that a run that is stopped goes on as it would have."""
    return random.Random(f"{bits.mask(view.cards)} {len(view.passed)} {view.public.number}")


class Timid:
    """Passes its highest cards, and plays its lowest."""

    def choose_pass(self, view: SeatView) -> tuple[Card, ...]:
        return timer_pass(view.cards)

    def choose_play(self, view: SeatView) -> Card:
        return timer_play(view)


class Mixed:
    """Passes as one level does, leads as a second, and follows and discards as a third."""

    def __init__(self, *levels: str) -> None:
        self._passer, self._leader, self._follower = (make_bot(level, 0) for level in levels)

    def choose_pass(self, view: SeatView) -> tuple[Card, ...]:
        return self._passer.choose_pass(view)

    def choose_play(self, view: SeatView) -> Card:
        return (self._follower if view.public.trick.led else self._leader).choose_play(view)


class Blurred:
    """The expert's network, with fixed noise in its weights."""

    def __init__(self, noise: float) -> None:
        rng, layers = np.random.default_rng(round(100 * noise)), PolicyNetwork.load().layers
        self.network = PolicyNetwork(
            {
                name: layer + rng.normal(0, noise * layer.std(), layer.shape).astype(np.float32)
                for name, layer in sorted(layers.items())
            }
        )

    def choose_pass(self, view: SeatView) -> tuple[Card, ...]:
        batch, three = Batch.seen_from(view, passing=True), []
        for _ in range(PASS_SIZE):
            batch.move(move := self.network.moves(batch))
            three.append(bits.card_of(move[0]))
        return tuple(three)

    def choose_play(self, view: SeatView) -> Card:
        return bits.card_of(self.network.moves(Batch.seen_from(view))[0])


def careless() -> Field:
    """Weak to middling players, half of which make rare blunders."""
    return {
        "normal": make_bot("normal"),
        "normal, 12% at random": Careless("normal", 0.12),
        "normal, 25% at random": Careless("normal", 0.25),
        "easy": make_bot("easy"),
        "easy, 15% at random": Careless("easy", 0.15),
        "timid": Timid(),
    }


def steady() -> Field:
    """Players of fixed habits, from strong to weak. Each knows one thing less than the last."""
    return {
        "expert, passing as normal": Mixed("normal", "expert", "expert"),
        "normal, following as expert": Mixed("normal", "normal", "expert"),
        "normal": make_bot("normal"),
        "easy, following as normal": Mixed("easy", "easy", "normal"),
        "easy": make_bot("easy"),
        "timid": Timid(),
    }


def strong() -> Field:
    """Players who are all about as good as `normal`, or better. They are akin to the judge."""
    return {f"{noise:.0%} noise": Blurred(noise) for noise in (0.1, 0.17, 0.22, 0.26, 0.3, 0.33)}


FIELDS: dict[str, Callable[[], Field]] = {"careless": careless, "steady": steady, "strong": strong}


def tables(field: Field, numbers: range, purpose: str) -> Iterator[tuple[int, list[int], Hand]]:
    """For each number: who sat where, and their hand. Every four of the six play in turn."""
    bots = list(field.values())
    for number in numbers:
        rng = random.Random(f"{purpose} {number}")
        sitting = rng.sample(FOURS[number % len(FOURS)], 4)
        yield (
            number,
            sitting,
            play_hand([bots[n] for n in sitting], Match(Rules(), (), number), rng),
        )
