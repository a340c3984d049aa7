"""A network that learns to copy `normal`, whose own code is too slow to be trained against."""

import random

import numpy as np

from p2p_hearts.bots import make_bot
from p2p_hearts.bots.expert import bits
from p2p_hearts.bots.expert.batch import FIRST_PLY, SEATS, Batch
from p2p_hearts.bots.expert.bits import Ints
from p2p_hearts.bots.expert.features import describe
from p2p_hearts.bots.expert.network import Network, best_of
from p2p_hearts.rules import Hand, Rules

from . import ppo
from .critic import secrets
from .experience import Experience
from .state import State

# The share of cards that are played at random, so that odd positions are seen too.
_STRAYING = 0.08
_PASSES_OVER_THE_LESSONS = 14
_DECISIONS_A_STEP = 512
_RATE = (2e-3, 2e-5)


def _watch(number: int, rng: random.Random) -> tuple[list[int], list[int], list[int]]:
    """One hand: each seat's cards, and for every ply `normal`'s card and the card played."""
    rules, normal = Rules(), make_bot("normal")
    deck = rng.sample(rules.deck, len(rules.deck))
    dealt = [deck[seat::SEATS] for seat in range(SEATS)]
    hand, advised = Hand.deal(dealt, number, rules), [0] * -FIRST_PLY
    if hand.passing:
        passes = [normal.choose_pass(hand.view(seat)) for seat in range(SEATS)]
        hand = hand.pass_cards(passes)
        advised = [bits.mask([card]) for three in passes for card in sorted(three, reverse=True)]
    played = list(advised)
    while (seat := hand.turn) is not None:
        view = hand.view(seat)
        card = normal.choose_play(view)
        advised.append(bits.mask([card]))
        card = rng.choice(view.legal) if rng.random() < _STRAYING else card
        played.append(bits.mask([card]))
        hand = hand.play(card)
    return [bits.mask(cards) for cards in dealt], advised, played


def lessons(hands: int, rng: random.Random) -> Experience:
    """`normal`'s choices in so many hands."""
    watched = [_watch(n + 1, rng) for n in range(hands)]
    held, advised, played = map(np.array, zip(*watched, strict=True))
    offsets = np.array([Rules().pass_offset(n + 1) for n in range(hands)])
    batch, parts = Batch.deal(Rules(), held, offsets), []
    for advice, cards in zip(advised.T, played.T, strict=True):
        moves = batch.distinct(batch.legal())
        if len(free := np.flatnonzero(moves & (moves - 1))):
            parts.append(_lesson(batch.rows(free), moves[free], advice[free]))
        batch.move(cards)
    return Experience.joined(parts)


def _lesson(batch: Batch, moves: Ints, advice: Ints) -> Experience:
    choices = describe(batch, moves)
    # Of cards that touch, only the lowest is on offer.
    nearest = np.where(1 << choices.place <= advice[choices.row], choices.place, -1)
    picked = np.maximum.reduceat(nearest, choices.starts)
    nothing = np.zeros(len(batch), np.float32)
    return Experience(choices, secrets(batch), picked, nothing, nothing, nothing)


def study(seen: Experience, rng: np.random.Generator) -> State:
    state = State(rng)
    steps = max(1, len(seen) // _DECISIONS_A_STEP)
    batches = (
        rows
        for _ in range(_PASSES_OVER_THE_LESSONS)
        for rows in np.array_split(rng.permutation(len(seen)), steps)
    )
    rates = np.linspace(*_RATE, _PASSES_OVER_THE_LESSONS * steps)
    for rows, rate in zip(batches, rates, strict=True):
        state.step(ppo.imitation_gradient(state.network(), seen.sample(rows)), float(rate))
    return state


def agreement(network: Network, seen: Experience) -> float:
    """The share of the lessons in which the network chooses as `normal` did."""
    chosen = best_of(seen.choices, network.run(seen.choices).scores)
    return float((seen.choices.place[chosen] == seen.picked).mean())
