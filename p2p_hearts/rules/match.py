"""The score sheet: totals, the moon, and the end of the game."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from p2p_hearts.rules.public import MOON_POINTS, IllegalMove, PublicHand
from p2p_hearts.rules.ruleset import Rules


class _FaceUp(Protocol):
    """A `Hand`, of which scoring needs only the public part."""

    @property
    def public(self) -> PublicHand: ...


@dataclass(frozen=True)
class Moon:
    """A moon that was shot, and how it scored."""

    shooter: int
    flipped: bool
    """The shooter's side lost the points, instead of the others gaining them."""
    points: int = MOON_POINTS
    sun: bool = False


@dataclass(frozen=True)
class Match:
    """The score sheet of a game. `totals` are by seat, and partners carry their side's total.

    Everything from `winner` on is set by `after`, and speaks of the hand just scored.
    """

    rules: Rules
    totals: tuple[int, ...] = ()
    hands_played: int = 0
    winner: int | None = None
    """The first of `winners`."""
    moon: Moon | None = None
    tied: bool = False
    """The game goes on only because the lowest total is shared."""
    halved: tuple[int, ...] = ()
    """The seats whose totals were reset."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "totals", tuple(self.totals) or (0,) * self.rules.seats)
        if len(self.totals) != self.rules.seats:
            raise ValueError(f"{self.rules.seats} seats need as many totals.")

    @property
    def winners(self) -> tuple[int, ...]:
        return () if self.winner is None else self.rules.side(self.winner)

    @property
    def leaders(self) -> tuple[int, ...]:
        """The seats with the lowest total."""
        return tuple(seat for seat, total in enumerate(self.totals) if total == min(self.totals))

    def charged(self, charges: Mapping[int, int]) -> Match:
        """The sheet with points added to the sides of some seats, outside any hand."""
        points = [charges.get(seat, 0) for seat in range(self.rules.seats)]
        return replace(self, totals=tuple(self._plus(points)))

    def after(self, hand: _FaceUp | PublicHand) -> Match:
        """The sheet once this finished hand is scored."""
        public = hand if isinstance(hand, PublicHand) else hand.public
        if not public.over:
            raise IllegalMove("A hand is scored after its last trick.")
        return self.scored(public.taken, public.shooter, public.sun, public.moon_subtracted)

    def scored(
        self,
        taken: Sequence[int],
        shooter: int | None,
        sun: bool = False,
        subtract: bool | None = None,
    ) -> Match:
        """The sheet after a hand with this outcome. A moon that nobody chose scores as `auto`."""
        rules, played = self.rules, self.hands_played + 1
        totals, moon = self._plus(taken), None
        if shooter is not None:
            totals, moon = self._shoot(totals, shooter, sun, subtract)
        on_target = (seat for seat, total in enumerate(totals) if total == rules.target)
        halved = tuple(on_target) if rules.exact_target_resets else ()
        for seat in halved:
            totals[seat] //= 2
        ending = self._reached(totals) or (rules.hands is not None and played >= rules.hands)
        leader = totals.index(min(totals))
        tied = ending and totals.count(min(totals)) > len(rules.side(leader))
        winner = leader if ending and not tied else None
        return Match(rules, tuple(totals), played, winner, moon, tied, halved)

    def _plus(self, points: Sequence[int]) -> list[int]:
        shared = self.rules.by_side(points)
        return [total + more for total, more in zip(self.totals, shared, strict=True)]

    def _shoot(
        self, totals: list[int], shooter: int, sun: bool, subtract: bool | None
    ) -> tuple[list[int], Moon]:
        rules, worth = self.rules, self.rules.moon_worth(sun)
        added = [
            total - rules.moon_points if seat in rules.side(shooter) else total + worth
            for seat, total in enumerate(totals)
        ]
        if subtract is None:
            would_lose = self._reached(added) and min(added) < added[shooter]
            subtract = {"add": False, "subtract": True}.get(rules.moon, would_lose)
        scored = [total - worth for total in added] if subtract else added
        return scored, Moon(shooter, subtract, worth, sun)

    def _reached(self, totals: Sequence[int]) -> bool:
        return self.rules.target is not None and max(totals) >= self.rules.target
