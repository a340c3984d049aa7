"""What the expert thinks of a card that somebody played."""

import numpy as np

from p2p_hearts.bots.expert import bits
from p2p_hearts.bots.expert.batch import SEATS
from p2p_hearts.bots.expert.goal import win_the_hand
from p2p_hearts.bots.expert.network import Network
from p2p_hearts.bots.expert.player import ranked
from p2p_hearts.bots.expert.search import Search, clear_gains
from p2p_hearts.bots.expert.worlds import Worlds
from p2p_hearts.rules import Card, SeatView

_REASONABLE_CHANCE = 0.1
_GUESSES = 96


def better_card(network: Network, view: SeatView, played: Card) -> tuple[Card, float] | None:
    """The network's card and the points that it would save on average, if it clearly saves some."""
    moves, chances = ranked(network, view, view.legal)
    # Of cards that touch, the network rates only the lowest.
    move = moves[moves <= bits.mask([played])].max()
    if chances[moves == move][0] >= _REASONABLE_CHANCE or move == moves[0]:
        return None
    search = Search(network, Worlds(view), win_the_hand(view), np.random.default_rng(0))
    gains = search.gains(np.array([move, moves[0]]), _GUESSES)
    if not clear_gains(gains)[1]:
        return None
    # A point that one seat saves also falls on another, so the margin counts it 4/3 times.
    return bits.card_of(moves[0]), float(gains[1].mean()) * (SEATS - 1) / SEATS
