"""The rules of the standard game, each as a sentence or two for the moment when it comes up."""

from collections.abc import Iterator, Sequence

from p2p_hearts.rules import QUEEN_OF_SPADES, SeatView, Suit, Trick

Topics = Iterator[tuple[str, str]]


def explanations(view: SeatView, names: Sequence[str], own_turn: bool) -> Topics:
    """Every rule that bears on the position, by topic. The caller tells each once."""
    if view.public.tricks:
        yield from _of_a_trick(view.public.tricks[-1], names)
    if own_turn:
        yield from _of_a_play(view)


def _of_a_play(view: SeatView) -> Topics:
    public, led = view.public, view.public.trick.led
    if not public.plays:
        yield (
            "open",
            f"You hold the {public.rules.opening_card.pretty}, which always opens the hand. Then "
            "each player adds a card, clockwise. Those cards make a trick.",
        )
    elif not led:
        yield "lead", "You took the last trick, so you lead the next. A low card is usually safe."
        if any(card.suit is Suit.HEARTS and card not in view.legal for card in view.cards):
            yield (
                "unbroken",
                "You may not lead a heart yet. First hearts must be broken, which happens when "
                "someone discards one.",
            )
    elif any(card.suit is led for card in view.cards):
        yield (
            "follow",
            f"This trick began with {led.word}, and you must follow that suit if you can.",
        )
    else:
        yield (
            "void",
            f"You have no {led.word}, so you may discard another suit. A discard never takes the "
            "trick: this is your chance to lose a dangerous card.",
        )
    if led and not public.tricks:
        yield "first", "No heart and no Q♠ may be played to the first trick."


def _of_a_trick(trick: Trick, names: Sequence[str]) -> Topics:
    yield (
        "trick",
        f"{names[trick.winner or 0]} took that trick, with the highest card of the suit that was "
        "led, and so leads the next. A trick without points costs nothing.",
    )
    if any(card.suit is Suit.HEARTS for card in trick.cards):
        yield (
            "broken",
            "A heart has fallen, and costs whoever took it 1 point. Hearts are now broken: from "
            "here on they may be led.",
        )
    if QUEEN_OF_SPADES in trick.cards:
        yield (
            "queen",
            "There went the queen of spades: 13 points, as much as all the hearts together. "
            "Now the ace and king of spades are much less dangerous.",
        )
