"""What the referee announces: public facts, the same on every machine and in every replay."""

from dataclasses import dataclass, replace
from enum import Enum

from p2p_hearts.rules import Card, Hand, Match, PublicHand


@dataclass(frozen=True)
class Dealt:
    """Every share is in, so each seat can read its cards."""

    hand: int


@dataclass(frozen=True)
class Picked:
    """A seat has committed to its pass."""

    seat: int
    timed_out: bool


@dataclass(frozen=True)
class PassesArrived:
    """Every pass has arrived."""

    hand: int


@dataclass(frozen=True)
class Played:
    hand: int
    seat: int
    card: Card
    timed_out: bool


@dataclass(frozen=True)
class Scored:
    """The last card of a hand has fallen. `match` has the totals, the moon and the winner."""

    public: PublicHand
    before: tuple[int, ...]
    match: Match

    @property
    def points(self) -> tuple[int, ...]:
        """By seat, what the hand cost its side: after the moon, but before a total is halved."""
        rules = replace(self.public.rules, exact_target_resets=False)
        unhalved = Match(rules, self.before).after(self.public)
        return tuple(new - old for old, new in zip(self.before, unhalved.totals, strict=True))


@dataclass(frozen=True)
class Redealt:
    """The seeds dealt the hand again, and it came out the same with all cards face up."""

    hand: Hand


Event = Dealt | Picked | PassesArrived | Played | Scored | Redealt


@dataclass(frozen=True)
class Accusation:
    """What a seat's own signature proves against it. `text` is a sentence that names it."""

    seat: int
    hand: int
    trick: int | None
    text: str


class Cause(Enum):
    """Why a person's seat went to someone else."""

    LOST = 0
    LEFT = 1
    CHEATED = 2


@dataclass(frozen=True)
class Checked:
    """How much the referee has accepted so far."""

    shuffles: int = 0
    deals: int = 0
    passes: int = 0
    plays: int = 0
    reveals: int = 0
    signatures: int = 0
