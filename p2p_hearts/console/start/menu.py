"""What the start screen offers, what it needs from outside, and what it hands back."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from p2p_hearts.console.drawing.panels import Field, cycled
from p2p_hearts.console.look import BACKGROUNDS, Look
from p2p_hearts.levels import LEVELS
from p2p_hearts.present.paces import PACES
from p2p_hearts.rules import Rules
from p2p_hearts.wire.text import MAX_NAME_CHARS, clean


@dataclass(frozen=True)
class Option:
    """A row of a list. `value` and `name` are what choosing it means, as in `StartChoice`."""

    value: str
    label: str
    detail: str = ""
    key: str = ""
    name: str = ""


@dataclass(frozen=True)
class NearbyTable(Option):
    """A table that is heard. Its value is its number, which is the whole code if it `is_open`."""

    is_open: bool = False


MENU = (
    Option("play", "Play against bots", "a game right now", "p"),
    Option("host", "Host a table", "friends join with a code", "h"),
    Option("join", "Join a table", "see the tables nearby", "j"),
    Option("resume", "Resume", "an unfinished game", "r"),
    Option("learn", "Learn", "five short lessons", "l"),
    Option("replay", "Replay", "step through a past game", "v"),
    Option("coach", "Coach", "your costliest habits", "c"),
    Option("puzzles", "Puzzles", "find the best card", "z"),
    Option("daily", "Deal of the day", "you against the expert's score", "d"),
    Option("record", "Your record", "trend and results", "y"),
    Option("rules", "House rules", "for games that you start", "u"),
    Option("settings", "Settings", "name, look and pace", "s"),
)
HOSTING = (
    Option("code", "With a code", "only those whom you tell", "c"),
    Option("spectators", "With spectators", "the code also lets people watch", "s"),
    Option("open", "Open", "anyone nearby can sit down", "o"),
    Option("party", "A party", "any number of people, in rounds", "p"),
)
PRACTICE = ("learn", "coach", "puzzles", "daily", "record")
_SWITCH = (False, True)
NOTHING = {"resume": "There is no unfinished game.", "replay": "There is no past game yet."}


@dataclass(frozen=True)
class StartChoice:
    """A value of `MENU`, or `watch`. The target is a way of hosting, a code, a game or a lesson."""

    action: str
    target: str = ""
    name: str = ""
    """Of the club whose night is hosted, or of the seat that is resumed."""


@dataclass(frozen=True)
class Survey:
    """The tables heard just now."""

    tables: tuple[NearbyTable, ...] = ()
    remark: str = ""


@dataclass(frozen=True)
class Preferences:
    """What the player has chosen in the settings and the house rules."""

    name: str
    level: str
    rules: Rules
    look: Look


@dataclass(frozen=True)
class Services:
    """What the start screen asks of the program. Their errors have a sentence to show."""

    save: Callable[[Preferences], None]
    games: Callable[[str], Sequence[Option]]  # to "resume" or "replay", or lessons to "learn"
    look_around: Callable[[], Generator[Survey, None, None]]  # listens until it is closed
    check_code: Callable[[str], str]
    clubs: Callable[[], Sequence[Option]] = tuple  # whose next night can be hosted


class SettingsDraft:
    """Preferences being edited."""

    def __init__(self, preferences: Preferences) -> None:
        self.preferences = preferences
        self._first_name = preferences.name

    def fields(self) -> list[Field]:
        now = self.preferences
        return [
            Field("Your name", now.name, "Type the name that the others see.", type=self._name),
            Field("Bots", now.level, "How well the bots play.", self._level),
            self._look("Pace", "pace", tuple(PACES), "How fast the other players' cards arrive."),
            self._look("Background", "background", BACKGROUNDS, "Auto asks the terminal."),
            self._look("Four-colour deck", "four_colour", _SWITCH, "Green clubs, blue diamonds."),
            self._look("Bell", "bell", _SWITCH, "Rings when it is your turn."),
            self._look("Letters for suits", "ascii", _SWITCH, "For a font without suit signs."),
            self._look("Screen reader mode", "plain", _SWITCH, "Lines instead of a full screen."),
        ]

    def _name(self, typed: str) -> None:
        name = clean(typed, MAX_NAME_CHARS) or self._first_name
        self.preferences = replace(self.preferences, name=name)

    def _level(self, step: int) -> None:
        level = cycled(LEVELS, self.preferences.level, step)
        self.preferences = replace(self.preferences, level=level)

    def _look(self, label: str, attribute: str, choices: Sequence[Any], about: str) -> Field:
        look = self.preferences.look
        value = getattr(look, attribute)

        def change(step: int) -> None:
            changed = replace(look, **{attribute: cycled(choices, value, step)})
            self.preferences = replace(self.preferences, look=changed)

        return Field(label, {True: "on", False: "off"}.get(value, value), about, change)
