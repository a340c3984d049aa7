"""What a player may tell their machine. A command that does not apply just now is ignored."""

from dataclasses import dataclass

from p2p_hearts.rules import Card


@dataclass(frozen=True)
class Shown:
    """The screen now shows this question, so its timer starts."""

    question: int


@dataclass(frozen=True)
class Answer:
    """Three cards to pass, in the order of the view's `receivers`, or one to play."""

    question: int
    cards: tuple[Card, ...]


@dataclass(frozen=True)
class ChooseMoon:
    """Take the moon's points off the shooter's total, or else add them to the others'."""

    question: int
    subtract: bool


@dataclass(frozen=True)
class ScoresShown:
    """The screen now shows the score sheet, so the wait for the next hand starts."""


@dataclass(frozen=True)
class Ready:
    """The player is ready for the next hand."""


@dataclass(frozen=True)
class StepAway:
    """A bot minds the seat while `away`."""

    away: bool


@dataclass(frozen=True)
class Pause:
    paused: bool


@dataclass(frozen=True)
class Say:
    text: str


@dataclass(frozen=True)
class GoOn:
    """Accept the poll with this number, or the one last shown. Any other poll is asked afresh.

    With `forgive` the yes is to going on without a charge, which all who stay must then choose.
    """

    forgive: bool = False
    poll: int | None = None


@dataclass(frozen=True)
class Nudge:
    """Start a clock for those whose untimed choice the table is waiting for."""


@dataclass(frozen=True)
class Rejoin:
    """Give up this game for `TableStatus.elsewhere`, if that still has this `game`."""

    game: str


@dataclass(frozen=True)
class TakeSeat:
    """Ask for a bot's seat at the next deal."""


@dataclass(frozen=True)
class Leave:
    """Go, and tell the others. `for_good` offers them a bot at once; else they wait a while."""

    for_good: bool = True


Command = (
    Shown
    | Answer
    | ChooseMoon
    | ScoresShown
    | Ready
    | StepAway
    | Pause
    | Say
    | GoOn
    | Nudge
    | Rejoin
    | TakeSeat
    | Leave
)
