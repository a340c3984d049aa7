"""Fits the numbers of bots/expert/search.py, by setting the search's guesses against the true deal.

The network plays itself. At each choice, every card that the search would try is played out in
some guessed deals and in the true one. It needs a C compiler.
"""

import argparse
import random
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

import p2p_hearts.bots.expert  # noqa: F401 (keeps numpy to one thread, so it comes first)

# isort: split
import numpy as np

from p2p_hearts.bots import make_bot
from p2p_hearts.bots.expert import bits, player, search
from p2p_hearts.bots.expert.batch import Batch
from p2p_hearts.bots.expert.bits import Floats, Ints
from p2p_hearts.bots.expert.network import PolicyNetwork
from p2p_hearts.bots.expert.search import likely_worlds
from p2p_hearts.rules import Hand, Rules
from scripts.training.duel import play_out
from scripts.training.model import Model

GUESSES = 32


class Choice(NamedTuple):
    """For each move, `deals` has a row for the true deal, and then one for each guess."""

    deals: Batch
    moves: Ints
    chances: Floats


def choices(network: PolicyNetwork, number: int) -> Iterator[Choice]:
    rules, bot, rng = Rules(), make_bot("expert", 0), np.random.default_rng(number)
    deck, seats = random.Random(number).sample(rules.deck, len(rules.deck)), range(rules.seats)
    hand = Hand.deal([deck[seat :: rules.seats] for seat in seats], number, rules)
    if hand.passing:
        hand = hand.pass_cards([bot.choose_pass(hand.view(seat)) for seat in seats])
    while (seat := hand.turn) is not None and not hand.view(seat).public.settled:
        moves, chances = player.candidates(network, hand.view(seat))
        if len(moves) > 1:
            deals = likely_worlds(network, hand.view(seat)).sample(1 + GUESSES, rng)
            deals.held[0] = [bits.mask(hand.view(each).cards) for each in seats]
            deals.passed[0] = [bits.mask(hand.view(each).passed) for each in seats]
            batch = deals.rows(np.tile(np.arange(len(deals)), len(moves)))
            yield Choice(batch, moves, chances)
        hand = hand.play(bits.card_of(moves[0]))


def gains(model: Model, alike: list[Choice]) -> Floats:
    """For choices at one ply: a row for each move but the favourite, and a column for each deal."""
    names = [name for name, value in vars(alike[0].deals).items() if isinstance(value, np.ndarray)]
    joined = {name: np.concatenate([vars(each.deals)[name] for each in alike]) for name in names}
    batch = replace(alike[0].deals, **joined)
    chooser = np.arange(len(batch)), batch.turn
    batch.move(np.concatenate([each.moves for each in alike]).repeat(1 + GUESSES))
    play_out(batch, [model], np.zeros_like(batch.held))
    ends = np.cumsum([len(each.moves) for each in alike])
    worths = np.split(batch.margins()[chooser].reshape(-1, 1 + GUESSES), ends[:-1])
    return np.concatenate([worth[1:] - worth[0] for worth in worths])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=400)
    network, by_ply = PolicyNetwork.load(), defaultdict(list)
    for number in range(1, parser.parse_args().hands + 1):
        for choice in choices(network, number):
            by_ply[choice.deals.ply].append(choice)
    found = np.concatenate([gains(Model(network.layers), alike) for alike in by_ply.values()])
    dislikes = [search.dislike(each.chances)[1:] for alike in by_ply.values() for each in alike]
    true, guessed = found[:, 0], found[:, 1:]
    scale = search.spread(guessed) * np.concatenate(dislikes)
    loss = -guessed.mean(axis=1).sum() / scale.sum()
    luck = guessed.var(axis=1, ddof=1).mean()
    covariances = np.cov(guessed.mean(axis=1) + loss * scale, true + loss * scale)
    error = covariances[0, 0] - luck / GUESSES  # the variance of the network's own errors
    print(f"From {len(found)} cards: LOSS_A_DISLIKE = {loss:.3f}", end=", ")
    print(f"NETWORK_GUESSES = {luck / error:.0f}, TRUST = {covariances[0, 1] / error:.2f}")


if __name__ == "__main__":
    main()
