"""Suits and cards, and the ways in which people spell them."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from enum import IntEnum

_RANK_LETTERS = "23456789TJQKA"
_RANK_WORDS = (
    *("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("jack", "queen", "king", "ace"),
)


class UnreadableCard(ValueError):
    """The text names no card."""


class Suit(IntEnum):
    CLUBS = 0
    DIAMONDS = 1
    HEARTS = 2
    SPADES = 3

    def __bool__(self) -> bool:
        # Otherwise `if trick.led:` would be false for clubs.
        return True

    @property
    def letter(self) -> str:
        return self.name[0]

    @property
    def symbol(self) -> str:
        return "♣♦♥♠"[self]

    @property
    def word(self) -> str:
        return self.name.lower()


@dataclass(frozen=True, slots=True, order=True, repr=False)
class Card:
    """A playing card. Ranks run from 2 to 14, the ace. Cards sort by suit, then rank."""

    rank: int = field(compare=False)
    suit: Suit = field(compare=False)
    index: int = field(init=False)

    def __post_init__(self) -> None:
        if not 2 <= self.rank <= 14:
            raise ValueError(f"A rank runs from 2 to 14, not {self.rank}.")
        object.__setattr__(self, "index", self.suit * 13 + self.rank - 2)

    def __hash__(self) -> int:
        return self.index

    def __str__(self) -> str:
        return _RANK_LETTERS[self.rank - 2] + self.suit.letter

    def __repr__(self) -> str:
        return f"<{self}>"

    @staticmethod
    def from_index(index: int) -> Card:
        if not 0 <= index < len(ALL_CARDS):
            raise UnreadableCard(f"Cards are numbered from 0 to 51, not {index}.")
        return ALL_CARDS[index]

    @staticmethod
    def parse(text: str) -> Card:
        """Reads `QS`, `sq`, `Q♠`, `10h`, `th`, `the queen of spades` and their like."""
        # The two variation selectors follow a suit sign that was typed as an emoji.
        key = re.sub(r"\b(?:the|of)\b|[\s\ufe0e\ufe0f-]", "", text.lower())
        try:
            return _SPELLINGS[key]
        except KeyError:
            raise UnreadableCard(
                f"{text[:32]!r} is not a card. Try QS, 10h or queen of spades."
            ) from None

    @property
    def face(self) -> str:
        """The rank as it is printed on the card."""
        return "10" if self.rank == 10 else _RANK_LETTERS[self.rank - 2]

    @property
    def pretty(self) -> str:
        return self.face + self.suit.symbol

    @property
    def rank_word(self) -> str:
        return _RANK_WORDS[self.rank - 2]

    @property
    def words(self) -> str:
        return f"{self.rank_word} of {self.suit.word}"

    @property
    def points(self) -> int:
        """The penalty for taking it in the standard game. `Rules.cost` knows the variants."""
        if self.suit is Suit.HEARTS:
            return 1
        return 13 if self.index == QUEEN_OF_SPADES.index else 0


def _spellings(card: Card) -> list[str]:
    suit = card.suit
    ranks = (card.face, _RANK_LETTERS[card.rank - 2], _RANK_WORDS[card.rank - 2])
    suits = (suit.letter, suit.symbol, "♧♢♡♤"[suit], suit.word, suit.word.removesuffix("s"))
    return [text.lower() for r in ranks for s in suits for text in (r + s, s + r)]


ALL_CARDS = tuple(Card(rank, suit) for suit in Suit for rank in range(2, 15))
SUIT_CARDS = {suit: frozenset(card for card in ALL_CARDS if card.suit is suit) for suit in Suit}
_SPELLINGS = {text: card for card in ALL_CARDS for text in _spellings(card)}
QUEEN_OF_SPADES = Card.parse("QS")
JACK_OF_DIAMONDS = Card.parse("JD")
