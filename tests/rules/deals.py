"""Deals and positions for tests, written as a card player would."""

from p2p_hearts.rules import Card, Hand, Rules, Suit


def cards(text):
    return tuple(Card.parse(word) for word in text.split())


def random_deal(rng, rules, skewed=False):
    """A skewed deal piles suits or penalty cards into single hands, so that rare rules fire."""
    deck = list(rules.deck)
    rng.shuffle(deck)
    if skewed:
        blur = rng.choice((0, 0, 1.1, 1.5))
        key = rng.choice((lambda card: card.suit, lambda card: not card.points))
        deck.sort(key=lambda card: key(card) + blur * rng.random())
    size = rules.hand_size
    hands = [deck[start : start + size] for start in range(0, len(deck), size)]
    rng.shuffle(hands)
    return hands


def passed_at_random(rng, rules, number=1, skewed=False):
    hand = Hand.deal(random_deal(rng, rules, skewed), number, rules)
    if hand.passing:
        hand = hand.pass_cards([rng.sample(held, 3) for held in hand.cards])
    return hand


def position(hands, plays="", rules=()):
    """A hand without a pass. Cards that `hands` leaves out fill the seats, first seat first."""
    rules = Rules.parse(["passing=none", *rules])
    named = [list(cards(text)) for text in hands]
    rest = [card for card in rules.deck if not any(card in held for held in named)]
    for held in named:
        while len(held) < rules.hand_size:
            held.append(rest.pop(0))
    hand = Hand.deal(named, 1, rules)
    for card in cards(plays):
        hand = hand.play(card)
    return hand


def whole_suit(suit: Suit, without=""):
    return " ".join(rank + suit.letter for rank in "23456789TJQKA" if rank not in without)


def lopsided_hand(chance, rules, number=1):
    """Most hands are dealt almost in order, so that voids and moons are common."""
    deck, size = list(rules.deck), rules.hand_size
    for _ in range(chance.choice([1, 8, 200])):
        i, j = chance.randrange(len(deck)), chance.randrange(len(deck))
        deck[i], deck[j] = deck[j], deck[i]
    hand = Hand.deal([deck[i : i + size] for i in range(0, len(deck), size)], number, rules)
    return hand.pass_cards([held[:3] for held in hand.cards]) if hand.passing else hand
