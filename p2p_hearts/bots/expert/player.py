"""The expert at the table: the network proposes, and the search may overrule it."""

import time
from collections.abc import Iterable

import numpy as np

from p2p_hearts.bots.bot import Bot
from p2p_hearts.bots.expert import bits
from p2p_hearts.bots.expert.batch import Batch
from p2p_hearts.bots.expert.bits import Floats, Ints
from p2p_hearts.bots.expert.features import describe
from p2p_hearts.bots.expert.network import PolicyNetwork, log_chances
from p2p_hearts.bots.expert.search import (
    Clock,
    Deadline,
    Lookahead,
    game_may_end,
    likely_worlds,
    win_the_game,
    win_the_hand,
)
from p2p_hearts.bots.moon import sure_spoilers
from p2p_hearts.bots.reading import Reading, addressed, considerate, giveable
from p2p_hearts.levels import expert_knows
from p2p_hearts.rules import PASS_SIZE, QUEEN_OF_SPADES, Card, SeatView

_MOST_CANDIDATES = 4


class ExpertBot:
    """The strongest level. `stand_in` plays under rules that the network was not trained for."""

    def __init__(
        self,
        think_s: float,
        stand_in: Bot,
        network: PolicyNetwork | None = None,
        clock: Clock = time.monotonic,
    ) -> None:
        self._think_s, self._stand_in, self._clock = think_s, stand_in, clock
        self._network = network or PolicyNetwork.load()

    def choose_pass(self, view: SeatView) -> tuple[Card, ...]:
        if not expert_knows(view.rules):
            return self._stand_in.choose_pass(view)
        batch, three = Batch.seen_from(view, passing=True), []
        for _ in range(PASS_SIZE):
            move = self._network.moves(batch, bits.mask(giveable(view)))
            batch.move(move)
            three.append(bits.card_of(move[0]))
        return addressed(view, three)

    def choose_play(self, view: SeatView) -> Card:
        if not expert_knows(view.rules) or len(view.legal) == 1:
            return self._stand_in.choose_play(view)
        deadline = Deadline(self._think_s, self._clock)
        moves, chances = candidates(self._network, view)
        searching = self._think_s and len(moves) > 1 and not view.public.settled
        if not searching or not (worlds := likely_worlds(self._network, view)).exist:
            return bits.card_of(moves[0])
        aim = win_the_game(view) if game_may_end(view) else win_the_hand(view)
        search = Lookahead(
            self._network, worlds, aim, np.random.default_rng(len(view.public.plays))
        )
        return bits.card_of(search.best(moves, deadline, chances))


def candidates(network: PolicyNetwork, view: SeatView) -> tuple[Ints, Floats]:
    """The moves to search, the favourite first, and their chances.

    None is too unlikely: the network is surest of itself in some of its worst mistakes.
    """
    moves, chances = ranked(network, view, respectable(view))
    return moves[:_MOST_CANDIDATES], chances[:_MOST_CANDIDATES]


def respectable(view: SeatView) -> Iterable[Card]:
    """The legal cards, less those that a person across the table would call a blunder."""
    reading = Reading(view, considerate(view))
    if QUEEN_OF_SPADES in reading.trick.cards and not reading.behind and not reading.moon_open:
        return [card for card in reading.legal if reading.ducks(card)] or reading.legal
    return sure_spoilers(reading) or reading.legal


def ranked(network: PolicyNetwork, view: SeatView, cards: Iterable[Card]) -> tuple[Ints, Floats]:
    """The distinct moves among the cards, the network's favourite first, and their chances."""
    batch = Batch.seen_from(view)
    choices = describe(batch, batch.distinct(np.array([bits.mask(cards)], np.int64)))
    chances = np.exp(log_chances(choices, network.run(choices).scores))
    order = np.argsort(-chances, kind="stable")
    return 1 << choices.place[order], chances[order]
