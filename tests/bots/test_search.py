import random
import subprocess
import sys
from collections import Counter
from itertools import permutations
from types import SimpleNamespace

import numpy as np
import pytest

from p2p_hearts.bots import make_bot
from p2p_hearts.bots.expert import bits
from p2p_hearts.bots.expert.network import PolicyNetwork
from p2p_hearts.bots.expert.player import ExpertBot, candidates
from p2p_hearts.bots.expert.search import Lookahead, dislike, prospects, win_the_hand
from p2p_hearts.bots.expert.worlds import Worlds
from p2p_hearts.rules import QUEEN_OF_SPADES, Hand, IllegalMove, Rules
from tests.bots.players import Ticking, unhurried
from tests.rules.deals import passed_at_random, position


def after_random_plays(seed, count, seats=4):
    rng = random.Random(seed)
    hand = passed_at_random(rng, Rules(seats=seats))
    for _ in range(count):
        hand = hand.play(rng.choice(hand.legal_cards()))
    return hand


def fitting_deals(view):
    """By brute force: each way of dealing the unseen cards under which the plays were legal."""
    public, rules, seats = view.public, view.rules, range(view.rules.seats)
    others = [seat for seat in seats if seat != view.seat]
    played = [[play.card for play in public.plays if play.seat == seat] for seat in seats]
    slots = [seat for seat in others for _ in range(rules.hand_size - len(played[seat]))]
    unseen = sorted(public.unplayed - set(view.cards))
    for owners in set(permutations(slots)):
        held = [[c for c, o in zip(unseen, owners, strict=True) if o == s] for s in seats]
        held[view.seat] = list(view.cards)
        whole = [now + before for now, before in zip(held, played, strict=True)]
        try:
            hand = Hand.deal(whole, rules.seats, rules)
            for play in public.plays:
                hand = hand.play(play.card)
        except IllegalMove:
            continue
        if set(view.passed) <= set(whole[(view.seat + 1) % rules.seats]):
            yield tuple(map(bits.mask, held))


@pytest.mark.parametrize(("seats", "plays"), [(3, 42), (4, 43), (4, 44), (5, 43), (6, 42)])
@pytest.mark.parametrize("seed", range(2))
def test_the_guesses_are_the_deals_that_fit_and_equally_likely(seed, seats, plays):
    hand = after_random_plays(seed, plays, seats)
    view = hand.view(hand.turn)
    fitting = set(fitting_deals(view))
    guesses = Worlds(view).sample(1000 * len(fitting), np.random.default_rng(0))
    counts = Counter(map(tuple, guesses.held.tolist()))
    assert counts.keys() == fitting
    assert 850 < min(counts.values()) <= max(counts.values()) < 1150


def test_a_belief_makes_a_deal_likelier_but_never_one_that_does_not_fit():
    hand = after_random_plays(0, 9)
    view, rng = hand.view(hand.turn), np.random.default_rng(0)
    given = next(card for card in view.passed if card in view.public.unplayed)
    hidden = max(view.public.unplayed - {*view.cards, *view.passed})
    beliefs = np.zeros((3, 64), np.float32)
    beliefs[2, [bits.place(given), bits.place(hidden)]] = 3
    even, believed = (Worlds(view, b).sample(2000, rng).held for b in (None, beliefs))

    def share(held, step, card):
        return (held[:, (view.seat + step) % 4] & bits.mask([card]) != 0).mean()

    assert share(even, 3, hidden) < 0.45 < 0.8 < share(believed, 3, hidden) < 0.95
    assert share(believed, 1, given) == 1


def guessed(gain, guesses):
    """The favourite, and a card that gains so much on average, give or take six points."""
    return np.array([[0] * guesses, [gain - 6, gain + 6] * (guesses // 2)], np.float32)


@pytest.mark.parametrize(
    ("gain", "guesses", "chance", "overrules"),
    [(0.3, 400, 0.4, True), (0.3, 400, 0.002, False), (3, 400, 0.002, True), (-1, 400, 0.5, False)],
)
def test_a_card_that_the_network_dislikes_must_show_more(gain, guesses, chance, overrules):
    dislikes = dislike(np.array([1 - chance, chance], np.float32))
    promise, _ = prospects(guessed(gain, guesses), dislikes)
    assert (promise[1] > promise[0]) == overrules


def test_there_is_most_to_learn_about_a_close_choice_and_few_guesses():
    close, later, plain = (
        prospects(guessed(*case), np.zeros(2, np.float32))[1].sum()
        for case in [(0, 40), (0, 4000), (6, 40)]
    )
    assert close > 5 * later > 0 and plain < 0.001


def test_in_a_playout_the_others_stray_from_the_network_and_the_searcher_does_not():
    hand, network, strays = after_random_plays(0, 9), PolicyNetwork.load(), np.zeros(4)
    view = hand.view(hand.turn)

    def moves(batch, whims):
        played = network.moves(batch, whims=whims)
        np.add.at(strays, batch.turn, played != network.moves(batch))
        return played

    watched, rng = SimpleNamespace(moves=moves), np.random.default_rng(0)
    Lookahead(watched, Worlds(view), win_the_hand(view), rng).gains(
        candidates(network, view)[0], 20
    )
    assert np.flatnonzero(strays == 0).tolist() == [view.seat]


def test_the_search_tries_a_card_that_the_network_has_ruled_out():
    layers = PolicyNetwork.load().layers
    certain = PolicyNetwork({**layers, "query": 1000 * layers["query"]})
    moves, chances = candidates(certain, queen_to_throw().view(3))
    assert len(moves) > 1 and chances[1] < 1e-6


@pytest.mark.parametrize("ticks", [10, 40, 100])
def test_the_expert_stops_within_its_time(ticks):
    clock, spent = Ticking(), []
    bot = ExpertBot(ticks, make_bot(), clock=clock)
    for seed in range(4):
        hand, started = after_random_plays(seed, 24), clock.now
        assert bot.choose_play(hand.view(hand.turn, (80, 0, 0, 0))) in hand.legal_cards()
        spent.append(clock.now - started)
    assert ticks / 5 < max(spent) <= ticks


def queen_to_throw():
    """The last seat has no club, and may throw the queen on the second seat's ace."""
    hands = ["KC 6C", "2C AC", "3C 5C", "2D 3D 4D 5D 6D 2H 3H 4H 2S 3S 4S 5S QS"]
    return position(hands, "2C 3C 6D KC 6C AC 5C")


@pytest.mark.parametrize(
    ("totals", "thrown"), [((60, 87, 60, 58), True), ((20, 90, 60, 45), False)]
)
def test_the_expert_ends_the_game_with_the_queen_only_when_it_would_win(totals, thrown):
    card = unhurried("expert", ticks=120).choose_play(queen_to_throw().view(3, totals))
    assert (card == QUEEN_OF_SPADES) is thrown


def test_numpy_is_imported_only_for_the_expert():
    program = (
        "import sys; from p2p_hearts.bots import make_bot;"
        "make_bot('normal'); print('numpy' in sys.modules);"
        "make_bot('expert'); print('numpy' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert output.split() == ["False", "True"]
