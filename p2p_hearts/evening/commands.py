"""What a member may tell the room. A command that does not apply just now is ignored."""

from dataclasses import dataclass

from p2p_hearts.evening.agenda import Agenda
from p2p_hearts.peer.commands import Leave, Say
from p2p_hearts.rules import Rules

__all__ = [
    "Attend",
    "CallRound",
    "Command",
    "CountGames",
    "EndNight",
    "Leave",
    "Play",
    "PlayNext",
    "Remove",
    "Rename",
    "SamePerson",
    "Say",
    "SetAgenda",
    "Watch",
]


@dataclass(frozen=True)
class PlayNext:
    """Be in for the next round, or sit it out. To be in is to agree to the rules on the screen."""

    plays: bool = True
    rules: Rules | None = None  # None: whatever they are when the command arrives


Play = PlayNext  # the name that the manual of 0.1.0 shows


@dataclass(frozen=True)
class Rename:
    """The person keeps their key, and so their place in the standings."""

    name: str


@dataclass(frozen=True)
class SamePerson:
    """At a club: say that these two keys are one person's. They are joined once both have."""

    new: bytes
    old: bytes
    hands_over: bool = False  # `new` is our own new laptop, and may sign for the club as we do


@dataclass(frozen=True)
class Watch:
    """Follow a table of this round, by its number, until it ends or our own game begins."""

    table: int


@dataclass(frozen=True)
class CallRound:
    """For the caller: seat those who are in, without waiting for anybody else."""


@dataclass(frozen=True)
class SetAgenda:
    """For the caller."""

    agenda: Agenda


@dataclass(frozen=True)
class Remove:
    """For the caller: this person is not seated again, and is told so."""

    key: bytes


@dataclass(frozen=True)
class EndNight:
    """For the caller: the round in play, or just played, is the last."""


@dataclass(frozen=True)
class CountGames:
    """For the host: count the games that were played out of the room's sight."""


@dataclass(frozen=True)
class Attend:
    """For a lent member: whether their phone is there. While it is not, they are not dealt in."""

    present: bool


Command = (
    PlayNext
    | Rename
    | SamePerson
    | Say
    | Watch
    | Leave
    | Attend
    | CallRound
    | SetAgenda
    | Remove
    | EndNight
    | CountGames
)
