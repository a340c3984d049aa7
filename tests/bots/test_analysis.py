"""The cost of every choice, its reason, and the ways of asking for them."""

import json
import random
import re

import numpy as np
import pytest

import p2p_hearts as hearts
from p2p_hearts.advice import Habit
from p2p_hearts.bots import ExpertCoach, analyse, analysis, make_bot
from p2p_hearts.bots.dialogue import Nonsense, respond, write_request
from p2p_hearts.review.exercises import LESSONS
from p2p_hearts.rules import Card, Hand, PublicHand, Rules, SeatView
from tests.rules.deals import cards, passed_at_random, position

NAMES = ("Ada", "Bo", "Cy", "Di", "Ed", "Flo")
BARE_QUEEN = SeatView(0, cards("2C 5C 7C 9C 3D 6D 8D 2H 4H 6H 3S QS AS"), PublicHand(Rules(), 1))


def under_the_queen():
    """The first seat is last to a trick that holds the queen, and can duck."""
    hands = ["2C 5C 9C 3D 7D 8D 2H 4H 8H 9H 3S 5S KS", "AC 9S", "3C QS", "4C TS"]
    return position(hands, "2C AC 3C 4C 9S QS TS")


def played_on(rules, plays, seed=0):
    hand, bot = passed_at_random(random.Random(seed), rules), make_bot("normal")
    while len(hand.public.plays) < plays or len(hand.legal_cards()) == 1:
        hand = hand.play(bot.choose_play(hand.view(hand.turn)))
    return hand


def mentioned(text):
    return set(map(Card.parse, re.findall(r"(?:10|[2-9JQKA])[♣♦♥♠]", text)))


def test_a_blunder_costs_much_and_the_reason_says_what_happens():
    found = hearts.analyse(under_the_queen().view(0))
    king = found.of(cards("KS"))
    assert (found.best.cost, found.best.card in cards("3S 5S")) == (0, True)
    assert king.cost > 6 > 1 > king.error > 0
    assert king.habit is Habit.RISKING_THE_QUEEN
    assert re.fullmatch(
        r"The K♠ will catch the queen in this trick\. "
        r"After the [35]♠ you take the queen in 0% of deals, after the K♠ in \d+%\.",
        king.reason,
    )
    assert found.verdict(cards("KS")).startswith("The K♠ costs about")


def test_cards_with_none_out_between_them_are_equal_and_called_so():
    hands = ["2C QD KD AD 2H 3H 4H 5H 6H 7H 8H 9H TH", "AC 5D", "3C 6D", "4C 7D"]
    found = analyse(position(hands, "2C AC 3C 4C 5D 6D 7D").view(0))
    assert [(str(c.card), c.cost) for c in found.choices] == [("QD", 0), ("KD", 0), ("AD", 0)]
    assert found.best.reason == "The Q♦, K♦ and A♦ are equal: no card between them is out."


@pytest.mark.parametrize(
    "words", ["", "seats=3 jack-of-diamonds", "seats=6 spot-hearts", "partners black-maria"]
)
def test_every_legal_card_is_judged_against_the_best_and_no_other(words):
    rules = Rules.parse(words.split())
    hand = played_on(rules, 4 * len(rules.deck) // 7)
    view = hand.view(hand.turn)
    found = analyse(view, NAMES[: rules.seats])
    assert sorted(choice.card for choice in found.choices) == list(view.legal)
    assert [c.cost for c in found.choices] == sorted(c.cost for c in found.choices)
    assert found.best.cost == 0
    for choice in found.choices[1:]:
        assert not re.search(r"[♣♦♥♠] \d+\.\d", choice.reason), "a figure runs on from a card"
        guarded = mentioned(choice.reason.partition("to guard")[2].partition(".")[0])
        assert mentioned(choice.reason) | guarded == {found.best.card, choice.card} | guarded
    for choice, true_deal in zip(
        found.choices, ExpertCoach().hindsight(hand, hand.turn, found), strict=True
    ):
        assert true_deal.line[0] == choice.card and true_deal.cost >= 0
        tried = hand
        for card in true_deal.line:
            tried = tried.play(card)
        assert tried.over


def test_the_figures_of_a_reason_are_those_of_the_real_rules():
    """Each playout is played again by `rules`, which must agree with what was noted."""
    hand = played_on(Rules(), 24, seed=3)
    seat, fate = hand.turn, analysis.try_out(hand.view(hand.turn)).fates[0]
    now = len(hand.public.tricks)
    for row, moves in enumerate(fate.line[:40]):
        public = hand.public
        for move in moves:
            public = public.play(public.turn, analysis.bits.card_of(move))
        plain, later = public.shooter is None, public.tricks[now + 1 :]
        own = [next(p.card for p in trick.plays if p.seat == seat) for trick in later]
        assert fate.queen[row] == (plain and public.queen_taker == seat)
        assert 13 * fate.queen[row] + fate.others[row] == (public.taken[seat] if plain else 0)
        assert (fate.trick[row] != 0) == (public.tricks[now].winner == seat)
        assert fate.discards[row] == sum(
            c.suit is not t.led for c, t in zip(own, later, strict=True)
        )
        for card, trick in zip(own, later, strict=True):
            took = trick.points if trick.winner == seat and plain else 0
            assert fate.later_points[row, analysis.bits.place(card)] == took
            escaped = trick.cards[0] == card and trick.winner != seat
            assert bool(fate.exits[row] & analysis.bits.mask([card])) == escaped


def test_a_pass_is_judged_and_the_hand_has_a_plan():
    found = analyse(BARE_QUEEN, asked=cards("2C 3D 2H"))
    assert set(cards("QS")) < set(found.best.cards)
    assert found.of(cards("2C 3D 2H")).cost > 2
    assert found.of(cards("2C 3D 2H")).habit is Habit.PASSING
    assert "queen" in found.best.reason and "expect" in found.plan


def test_the_answer_is_the_same_each_time():
    view = played_on(Rules(), 36).view(played_on(Rules(), 36).turn)
    first = analyse(view)
    analysis._analyse.cache_clear()
    analysis._fates.cache_clear()
    assert analyse(view) == first


def test_luck_in_the_guesses_is_mostly_not_charged_to_the_player():
    """Six cards that are truly equal: the raw means would charge the favourite about a point."""
    rng, raw, weighed = np.random.default_rng(0), [], []
    for _ in range(30):
        losses = rng.normal(0, 7, (6, 60))
        raw.append(losses[0].mean() - losses.mean(axis=1).min())
        weighed.append(analysis.weigh(losses, np.arange(6.0), analysis.PLAY_PRIOR)[0][0])
    assert np.mean(weighed) < 0.6 * np.mean(raw)


@pytest.mark.parametrize("seen", [-4, -1, 0.2, 3])
def test_the_posterior_is_that_of_bayes_rule_for_quiet_and_sharp_positions(seen):
    prior = analysis.Prior(0.02, 0.03, 0.01, 30, sharp_odds=0.25, sharpness=3)
    swing, dislike, luck = 5, 1, 0.5
    truths = np.linspace(-15, 15, 3001)

    def normal(mean, deviation):
        return np.exp(-(((truths - mean) / deviation) ** 2) / 2) / deviation

    mean, deviation = 0.02 * swing, np.hypot(0.03, 0.04) * swing
    before = 0.8 * normal(mean, deviation) + 0.2 * normal(3 * mean, 3 * deviation)
    after = before * normal(seen, luck**0.5)
    found = analysis.Evidence(*map(np.array, ([seen], [[luck]], [swing], [dislike])))
    means, covariance = analysis.posterior(found, prior)
    assert means[0] == pytest.approx(np.average(truths, weights=after))
    assert covariance[0, 0] == pytest.approx(np.cov(truths, aweights=after, ddof=0))


def test_the_best_card_does_not_end_a_game_that_it_would_lose():
    hands = ["2C 3C 4C 5C 6C 7C 8C 9C 2H 3H 2S 3S QS", "AC 2D", "TC AD", "JC 3D"]
    hand = position(hands, "2C AC TC JC 2D AD 3D")
    assert analyse(hand.view(0)).best.card == Card.parse("QS")
    found = analyse(hand.view(0, (40, 22, 88, 50)))
    assert found.best.card != Card.parse("QS")
    assert found.of(cards("QS")).habit is Habit.ENDING_THE_GAME


def test_a_seat_with_nothing_to_choose_is_refused():
    with pytest.raises(hearts.BadArgument, match="nothing to choose"):
        analyse(under_the_queen().view(1))
    with pytest.raises(hearts.IllegalMove):
        analyse(BARE_QUEEN, asked=cards("2C 3D KH"))


def ask(view, passing, **more):
    request = json.loads(write_request(view, passing)) | {"ask": "analyse"} | more
    return json.loads(respond(make_bot(), json.dumps(request).encode()))


def test_the_engine_answers_with_the_same_costs():
    view = under_the_queen().view(0)
    assert ask(view, False)["cards"] == [
        {"card": str(c.card), "cost": c.cost, "error": c.error, "reason": c.reason}
        for c in analyse(view).choices
    ]
    passes = ask(BARE_QUEEN, True, cards=["2C", "3D", "2H"])["passes"]
    assert passes[0]["cost"] == 0 and sorted(passes[-1]["cards"]) == ["2C", "2H", "3D"]
    assert [each["card"] for each in ask(BARE_QUEEN, False)["cards"]] == ["2C"]
    with pytest.raises(Nonsense, match="No deal fits"):
        ask(view, False, hand=["3S", "KS"])


@pytest.mark.slow
@pytest.mark.parametrize("words", ["passing=scatter", "seats=5 no-tricks-bonus shoot-the-sun"])
def test_a_whole_hand_can_be_played_by_hints(words):
    rules = Rules.parse(words.split())
    deck = random.Random(0).sample(rules.deck, len(rules.deck))
    hand = Hand.deal([deck[seat :: rules.seats] for seat in range(rules.seats)], 1, rules)
    others = [make_bot().choose_pass(hand.view(seat)) for seat in range(1, rules.seats)]
    hand = hand.pass_cards([analyse(hand.view(0)).best.cards, *others])
    while (seat := hand.turn) is not None:
        view = hand.view(seat)
        hand = hand.play(make_bot().choose_play(view) if seat else analyse(view).best.card)
    assert hand.over


def test_a_card_that_is_as_good_is_said_to_be_as_good_as_the_best():
    best = analyse(under_the_queen().view(0)).best
    assert re.search(rf"(equal to|as good as) the {best.card.pretty}\.$", best.reason)


def test_a_card_that_keeps_a_moon_alive_is_not_said_to_avoid_the_queen():
    hand = LESSONS[-1].exercise("Ada", ExpertCoach()).hand
    low_club = analyse(hand.view(0)).of(cards("3C"))
    assert "you shoot the moon" in low_club.reason and "queen" not in low_club.reason
    assert low_club.habit is Habit.MISSING_A_MOON
