"""The score sheet: totals, the moon, and the end of the game."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from p2p_hearts.rules.hand import Hand
from p2p_hearts.rules.moves import IllegalMove
from p2p_hearts.rules.public import PublicHand
from p2p_hearts.rules.ruleset import Rules
from p2p_hearts.rules.trick import MOON_POINTS


@dataclass(frozen=True)
class Moon:
    shooter: int
    flipped: bool
    """The shooter lost 26, instead of the others gaining it."""


@dataclass(frozen=True)
class Match:
    """Everything from `winner` on is set by `after`, and speaks of the hand just scored."""

    rules: Rules
    totals: tuple[int, ...] = ()
    hands_played: int = 0
    winner: int | None = None
    moon: Moon | None = None
    tied: bool = False
    """The game goes on only because the lowest total is shared."""
    halved: tuple[int, ...] = ()
    """The seats whose totals were reset."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "totals", tuple(self.totals) or (0,) * self.rules.seats)
        if len(self.totals) != self.rules.seats:
            raise ValueError(f"{self.rules.seats} seats need as many totals.")

    def after(self, hand: Hand | PublicHand) -> Match:
        public = hand.public if isinstance(hand, Hand) else hand
        if not public.over:
            raise IllegalMove("A hand is scored after its last trick.")
        return self.scored(public.taken, public.shooter)

    def scored(self, taken: Sequence[int], shooter: int | None) -> Match:
        """The sheet after a hand with this outcome."""
        rules, played = self.rules, self.hands_played + 1
        totals = [total + points for total, points in zip(self.totals, taken, strict=True)]
        moon = None
        if shooter is not None:
            totals, moon = self._shoot(totals, shooter)
        on_target = (seat for seat, total in enumerate(totals) if total == rules.target)
        halved = tuple(on_target) if rules.exact_target_resets else ()
        for seat in halved:
            totals[seat] //= 2
        ending = self._reached(totals) or (rules.hands is not None and played >= rules.hands)
        tied = ending and totals.count(min(totals)) > 1
        winner = totals.index(min(totals)) if ending and not tied else None
        return Match(rules, tuple(totals), played, winner, moon, tied, halved)

    def _shoot(self, totals: list[int], shooter: int) -> tuple[list[int], Moon]:
        added = [total + MOON_POINTS for total in totals]
        added[shooter] = totals[shooter] - MOON_POINTS
        would_lose = self._reached(added) and min(added) < added[shooter]
        flipped = would_lose if self.rules.moon == "auto" else self.rules.moon == "subtract"
        subtracted = [total - MOON_POINTS for total in added]
        return subtracted if flipped else added, Moon(shooter, flipped)

    def _reached(self, totals: Sequence[int]) -> bool:
        return self.rules.target is not None and max(totals) >= self.rules.target
