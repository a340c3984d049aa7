"""Every reason is read back as a sentence, and held against the hand with all cards face up."""

import itertools
import random
import re

import pytest

from p2p_hearts.bots import hint
from p2p_hearts.bots.hints import why_pass
from p2p_hearts.bots.reasons import why
from p2p_hearts.rules import QUEEN_OF_SPADES as QUEEN
from p2p_hearts.rules import Card, Rules, Suit
from tests.rules.deals import passed_at_random, position

NAMES = ("north", "East", "South", "West", "Eve", "Flo")
SUITS = {suit.word: suit for suit in Suit}
CLAIMS = {}


class Scene:
    """What is really so, worked out without the code under test."""

    def __init__(self, hand, worse, better):
        self.hand, self.worse, self.better = hand, worse, better
        self.seat, self.rules, self.trick = hand.turn, hand.rules, hand.public.trick.cards
        seats, self.mine = self.rules.seats, hand.cards[hand.turn]
        self.behind = [(self.seat + i) % seats for i in range(1, seats - len(self.trick))]
        self.out = [c for s, cards in enumerate(hand.cards) if s != self.seat for c in cards]

    def on_top(self, card):
        led = (*self.trick, card)[0].suit
        return card == max(c for c in (*self.trick, card) if c.suit is led)

    def always_wins(self, card):
        later = [c for seat in self.behind for c in self.hand.cards[seat]]
        return self.on_top(card) and not any(c.suit is card.suit and c > card for c in later)

    def may_hold_the_queen(self, seat):
        view = self.hand.view(self.seat)
        passed_to = dict(zip(view.passed, view.receivers, strict=False)).get(QUEEN, seat)
        return QUEEN in self.out and passed_to == seat and not self.showed_out(seat, Suit.SPADES)

    def showed_out(self, seat, suit):
        plays = [(t.led, p) for t in self.hand.public.tricks for p in t.plays if p.seat == seat]
        return any(led is suit and play.card.suit is not suit for led, play in plays)

    def suit(self, cards, suit):
        return [card for card in cards if card.suit is suit]


def claim(pattern):
    pattern = pattern.replace("CARD", r"(\w+[♣♦♥♠])")
    return lambda check: CLAIMS.setdefault(re.compile(pattern + r"\."), check)


def has_every_point(s, seat):
    points = s.hand.public.penalties
    return 0 < sum(points[each] for each in s.rules.side(seat)) == sum(points) < s.rules.moon_points


@claim(r"(?:With|(.+) had) every point so far,(?: and)? the CARD would (stop|keep) the moon.*")
def _(s, name, card, aim):
    seat = {None: s.seat, "The other side": (s.seat + 1) % 4}.get(name)
    seat = NAMES.index(name) if seat is None else seat
    assert has_every_point(s, seat) and (name not in NAMES or not s.rules.partners)
    assert card == s.better and s.always_wins(card) and s.rules.points([*s.trick, card])
    assert (aim == "stop") == (seat not in s.rules.side(s.seat))


@claim("The queen could not win this trick: a chance to be rid of her")
def _(s):
    assert s.better == QUEEN and not s.on_top(QUEEN)


@claim("The Q♠ would have won the trick, and her points with it")
def _(s):
    assert s.worse == QUEEN and s.always_wins(QUEEN)


@claim("Only a higher spade could keep the queen from coming back")
def _(s):
    assert s.worse == QUEEN and s.on_top(QUEEN) and max(s.out) > QUEEN


@claim(r"The trick held (\d+) points?, and the CARD would duck")
def _(s, points, card):
    assert s.rules.points(s.trick) == points > 0
    assert s.hand.public.trick.winner not in s.rules.side(s.seat)
    assert card == s.better and not s.on_top(card) and s.on_top(s.worse)


@claim("The queen was still out, and could fall under the CARD")
def _(s, card):
    assert card == s.worse > QUEEN and s.on_top(card) and any(map(s.may_hold_the_queen, s.behind))


@claim(r"(\w+) had shown no (\w+), so the CARD invited (the queen|points)")
def _(s, name, suit, card, what):
    seat = NAMES.index(name)
    assert seat in s.behind and s.showed_out(seat, suit) and not s.suit(s.hand.cards[seat], suit)
    assert card == s.worse and card.suit is suit and s.on_top(card)
    assert s.may_hold_the_queen(seat) if what == "the queen" else s.rules.points(s.out)


@claim("The queen was still out, and the CARD could catch her later")
def _(s, card):
    assert QUEEN in s.out and card == s.better > QUEEN and not s.on_top(card)


@claim(r"(Both|Either|Nobody|The rules|The trick cost only 1) .* spend the CARD and keep the CARD")
def _(s, kind, high, low):
    assert (high, low) == (s.better, s.worse) and high > low and high.suit is low.suit
    clean, first = not s.rules.points([*s.trick, high]), not s.hand.public.tricks
    assert {
        "Both": not s.on_top(high),
        "Either": s.always_wins(low),
        "The trick cost only 1": not s.behind and s.rules.points([*s.trick, high]) == 1,
        "Nobody": clean and not s.behind,
        "The rules": clean and first and not s.rules.first_trick_points,
    }[kind]


@claim("No spade in the hand could catch the queen, so a spade lead would hunt her")
def _(s):
    assert not s.trick and s.better.suit is Suit.SPADES and max(s.mine) < QUEEN in s.out


@claim(r"The CARD was (?:the only|one of (\d+)) low spades? guarding the queen")
def _(s, card, count):
    guards = [each for each in s.suit(s.mine, Suit.SPADES) if each < QUEEN]
    assert QUEEN in s.mine and s.worse == card in guards and len(guards) == (count or 1)


@claim("The CARD was sure to win the trick, and all that fell on it")
def _(s, card):
    assert card == s.worse and s.always_wins(card)


@claim("The CARD was sure to lose the trick")
def _(s, card):
    assert not s.trick and s.better == card < min(s.suit(s.out, card.suit))


@claim(
    r"The CARD was the likelier to win a trick: it beat (\d+) of the (\d+) (\w+) still out, "
    r"and the CARD (\d+) of the (\d+) (\w+)"
)
def _(s, *facts):
    assert {facts[0], facts[4]} == {s.worse, s.better}
    assert facts[1] / facts[2] > facts[5] / facts[6]
    for card, lower, count, suit in (facts[:4], facts[4:]):
        out = s.suit(s.out, suit)
        assert (suit, lower, count) == (card.suit, sum(each < card for each in out), len(out))


@claim(r"With the CARD gone, any lead of (\w+) would be a chance to discard")
def _(s, card, suit):
    assert s.suit(s.mine, suit) == [card] == [s.better] and s.suit(s.out, suit)


@claim("The CARD would leave the trick, and the next lead, to (someone else|a partner)")
def _(s, card, whom):
    assert (whom == "a partner") == (s.hand.public.trick.winner in s.rules.side(s.seat))
    assert card == s.better and not s.on_top(card) and s.on_top(s.worse)


@claim("With every point so far, the CARD was the better try for the moon")
def _(s, card):
    assert has_every_point(s, s.seat)
    assert card == s.better and s.on_top(card)
    assert not s.on_top(s.worse) or card.suit is not s.worse.suit or card > s.worse


@claim("That would keep the CARD, the lowest of the suit in hand, to duck with later")
def _(s, card):
    assert card == s.worse == min(s.suit(s.mine, card.suit)) < max(s.suit(s.out, card.suit))


@claim("The CARD would put points on someone else's trick")
def _(s, card):
    assert card == s.better and s.rules.cost(card) and not s.on_top(card)


@claim(
    r"The trick was clean, with (\d+) of the suit still out: .* spend the CARD and keep the CARD"
)
def _(s, count, high, low):
    assert s.worse == low < high == s.better and not s.rules.points([*s.trick, high])
    assert len(s.suit(s.out, high.suit)) == count


@claim("The CARD would leave one card of that suit: a step towards emptying it")
def _(s, card):
    assert card == s.better and len(s.suit(s.mine, card.suit)) == 2


def meaning(word):
    if word and word[-1] in "♣♦♥♠":
        return Card.parse(word)
    return int(word) if word and word.isdigit() else SUITS.get(word, word)


def check_hands(count):
    """How many reasons were checked, and the claims that never came up."""
    chance, unmet, checked = random.Random(1), set(CLAIMS), 0
    tables = ["", "", "seats=3", "seats=5", "seats=6", "partners", "black-maria", "spot-hearts"]
    for number in range(1, count + 1):
        hand = passed_at_random(chance, Rules.parse(chance.choice(tables).split()), number=number)
        while not hand.over:
            view, pairs = hand.view(hand.turn), list(itertools.permutations(hand.legal_cards(), 2))
            for worse, better in chance.sample(pairs, min(3, len(pairs))):
                if reason := why(view, better, [worse], NAMES, past=True):
                    ((pattern, found),) = [
                        (p, m) for p in CLAIMS if (m := p.fullmatch(reason.text))
                    ]
                    CLAIMS[pattern](Scene(hand, worse, better), *map(meaning, found.groups()))
                    unmet.discard(pattern)
                    checked += 1
            hand = hand.play(chance.choice(hand.legal_cards()))
    return checked, unmet


@pytest.mark.parametrize("hands", [80, pytest.param(1000, marks=pytest.mark.slow)])
def test_every_reason_is_true_of_its_position(hands):
    checked, unmet = check_hands(hands)
    assert checked > 40 * hands
    assert not unmet


def test_no_reason_is_made_up():
    hand = position(["2C", "AC TS", "3C 9S 2S AS", "4C"], "2C AC 3C 4C TS")
    assert why(hand.view(2), Card.parse("2S"), [Card.parse("9S")]) is None


def test_a_reason_for_a_pass_is_true_of_it():
    chance, deck = random.Random(2), Rules().deck
    for _ in range(2000):
        held = chance.sample(deck, 13)
        three, kept = held[:3], held[3:]
        text = why_pass(held, three) or ""
        assert ("loses the queen" in text) == (QUEEN in three)
        assert "short of guards" not in text or sum(c.suit is Suit.SPADES for c in kept) < 4
        assert "catch" not in text or (max(three) > QUEEN and QUEEN not in held)
        for verb, words in re.findall(r"(empties your|high card in) ([^,.]+)", text):
            for suit in map(SUITS.get, words.split(" and ")):
                top = max(card.rank for card in three if card.suit is suit)
                assert top > 10 if "high" in verb else all(c.suit is not suit for c in kept)


def test_a_hint_ducks_the_queen_and_says_so():
    hands = ["2C 5C 9C 3D 7D 8D 2H 4H 8H 9H 3S 5S KS", "AC 9S", "3C QS", "4C TS"]
    advice = hint(position(hands, "2C AC 3C 4C 9S QS TS").view(0), passing=False)
    assert advice.cards[0] < QUEEN
    assert re.fullmatch(r"The trick holds 13 points, and the [35]♠ would duck\.", advice.reason)
