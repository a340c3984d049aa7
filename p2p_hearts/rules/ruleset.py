"""The rules that one table plays by, and what follows from them: the deck and the pass cycle."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from p2p_hearts.rules.cards import ALL_CARDS, Card
from p2p_hearts.rules.house import HOUSE_RULES, BadRule, HouseRule, Value, read_word

_LEFT_OUT = {3: ("2D",), 4: (), 5: ("2D", "2C"), 6: ("2D", "2C", "3C", "2S")}
_PASS_OFFSETS = {3: (1, 2), 4: (1, 3, 2), 5: (1, 4, 2, 3), 6: (1, 5, 2, 4, 3)}


@dataclass(frozen=True)
class Rules:
    """`Rules()` is the standard game. `HOUSE_RULES` says what each field means."""

    seats: int = 4
    target: int | None = 100
    hands: int | None = None
    pass_timer_s: int = 30
    play_timer_s: int = 15
    passing: str = "cycle"
    moon: str = "auto"
    queen_breaks_hearts: bool = False
    first_trick_points: bool = False
    lead_hearts_anytime: bool = False
    hearts_before_queen: bool = False
    jack_of_diamonds: bool = False
    no_tricks_bonus: bool = False
    exact_target_resets: bool = False

    @staticmethod
    def parse(words: Iterable[str]) -> Rules:
        """Reads words such as `to=50`. Of two words for one rule, the later wins."""
        return Rules().amended(words)

    def amended(self, words: Iterable[str]) -> Rules:
        """These rules with some changed. A new `to` replaces `hands`, and the other way round."""
        changes: dict[str, Any] = {rule.attribute: value for rule, value in map(read_word, words)}
        if "target" in changes and "hands" in changes:
            raise BadRule("A game ends at a total (to) or after some hands (hands): choose one.")
        if "target" in changes:
            changes["hands"] = None
        elif "hands" in changes:
            changes["target"] = None
        return replace(self, **changes)

    def words(self) -> tuple[str, ...]:
        """The one shortest list of words that `parse` reads as these rules."""
        return tuple(rule.word(value) for rule, value in self._unusual)

    def describe(self) -> tuple[str, ...]:
        """A sentence for each rule that differs from the standard game."""
        return tuple(rule.describe(value) for rule, value in self._unusual)

    def as_dict(self) -> dict[str, Value]:
        return {rule.name: getattr(self, rule.attribute) for rule in HOUSE_RULES}

    @staticmethod
    def from_dict(values: Mapping[str, object]) -> Rules:
        """Reads all or part of what `as_dict` gives."""
        return Rules.parse(
            f"{name}={('on' if value else 'off') if isinstance(value, bool) else value}"
            for name, value in values.items()
            if value is not None
        )

    @cached_property
    def _unusual(self) -> list[tuple[HouseRule, Value]]:
        mine, usual = self.as_dict(), Rules().as_dict()
        return [
            (rule, value)
            for rule in HOUSE_RULES
            if (value := mine[rule.name]) is not None and value != usual[rule.name]
        ]

    @cached_property
    def deck(self) -> tuple[Card, ...]:
        return tuple(card for card in ALL_CARDS if str(card) not in _LEFT_OUT[self.seats])

    @property
    def hand_size(self) -> int:
        return len(self.deck) // self.seats

    @property
    def opening_card(self) -> Card:
        """The lowest club."""
        return self.deck[0]

    def timer_s(self, passing: bool) -> int:
        """The time for a pass or a play; 0 is no limit."""
        return self.pass_timer_s if passing else self.play_timer_s

    def pass_offset(self, hand_number: int) -> int:
        """How many seats to the left the cards go; 0 is a hold. Hands count from 1."""
        offsets = _PASS_OFFSETS[self.seats]
        cycles = {"cycle": (*offsets, 0), "no-hold": offsets, "left": (1,), "none": (0,)}
        cycle = cycles[self.passing]
        return cycle[(hand_number - 1) % len(cycle)]

    def direction(self, hand_number: int) -> str:
        offset = self.pass_offset(hand_number)
        if 2 * offset == self.seats:
            return "across"
        near = {0: "hold", 1: "left", self.seats - 1: "right"}
        return near.get(offset, "second-left" if offset == 2 else "second-right")
