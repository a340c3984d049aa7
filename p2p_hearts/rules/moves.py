"""The refusal of a move, and what makes a pass legal."""

from collections.abc import Collection

from p2p_hearts.rules.cards import Card

PASS_SIZE = 3


class IllegalMove(ValueError):
    """The rules forbid the move. The message tells the player why."""


def not_held(card: Card) -> str:
    return f"You don't hold the {card.pretty}."


def check_pass(held: Collection[Card], chosen: Collection[Card]) -> None:
    if len(chosen) != PASS_SIZE:
        raise IllegalMove(f"Pass three cards, not {len(chosen)}.")
    for card in chosen:
        if card not in held:
            raise IllegalMove(not_held(card))
        if list(chosen).count(card) > 1:
            raise IllegalMove(f"You can't pass the {card.pretty} twice.")
