"""How the player likes the console, what the terminal allows, and the colours that follow.

Every colour is an exact member of the 256-colour palette.
"""

import os
import sys
from dataclasses import dataclass, replace

BACKGROUNDS = ("auto", "dark", "light")
_SIGNS = "♣♦♥♠╭─▲✓…"

_Inks = dict[str, str]

_ON_DARK: _Inks = {
    "": "#e4e4e4",
    "quiet": "#9e9e9e",
    "strong": "#ffffff bold",
    "title": "#ffd75f bold",
    "key": "#ffd75f bold",
    "good": "#87d787",
    "alert": "#ff8787 bold",
    "brand": "#ff5f5f",
    "red": "#ff8787",
    "blue": "#87afff",
    "green": "#87d787",
    "black": "#e4e4e4",
}
_ON_LIGHT: _Inks = {
    "": "#1c1c1c",
    "quiet": "#585858",
    "strong": "#000000 bold",
    "title": "#005f00 bold",
    "key": "#005f87 bold",
    "good": "#005f00",
    "alert": "#af0000 bold",
    "brand": "#d70000",
    "red": "#af0000",
    "blue": "#0000d7",
    "green": "#005f00",
    "black": "#000000",
}
_ON_FELT = _ON_DARK | {"": "#ffffff", "quiet": "#afd7af", "alert": "#ffd7af bold"}
_ON_CARD = _ON_LIGHT | {
    "red": "#d70000 bold",
    "blue": "#0000d7 bold",
    "green": "#008700 bold",
    "black": "#000000 bold",
    "edge": "#9e9e9e",
}
_ON_GOLD = _ON_CARD | {"red": "#af0000 bold", "green": "#005f00 bold", "edge": "#875f00"}
_ON_GREY = _ON_LIGHT | {"red": "#870000", "blue": "#000087", "black": "#303030", "edge": "#808080"}

_TABLE = {
    "felt": ("#005f00", _ON_FELT | {"edge": "#5f875f"}),
    "card": ("#ffffff", _ON_CARD),
    "lit": ("#ffffaf", _ON_GOLD),
    "dull": ("#b2b2b2", _ON_GREY),
    "gold": ("#ffd75f", _ON_GOLD),
    "back": ("#005faf", _ON_FELT | {"edge": "#afd7ff"}),
    "night": ("#00005f", _ON_DARK),
    "alarm": ("#af0000", _ON_FELT),
}
_GROUNDS = {
    "dark": _TABLE
    | {"page": ("#1c1c1c", _ON_DARK), "panel": ("#262626", _ON_DARK), "bar": ("#303030", _ON_DARK)},
    "light": _TABLE
    | {
        "page": ("#ffffff", _ON_LIGHT),
        "panel": ("#eeeeee", _ON_LIGHT),
        "bar": ("#dadada", _ON_LIGHT),
    },
}
_TWO_COLOURS = {"clubs": "black", "diamonds": "red", "hearts": "red", "spades": "black"}
_FOUR_COLOURS = _TWO_COLOURS | {"clubs": "green", "diamonds": "blue"}


@dataclass(frozen=True)
class Look:
    """The player's settings for the terminal. `plain` is line mode."""

    plain: bool = False
    ascii: bool = False
    background: str = "auto"
    four_colour: bool = False
    colour: bool = True
    pace: str = "normal"
    bell: bool = True

    def fitted(self) -> "Look":
        """This look, less whatever the terminal cannot do."""
        on_terminal = sys.stdin.isatty() and sys.stdout.isatty()
        return replace(
            self,
            plain=self.plain or not on_terminal or os.environ.get("TERM") in ("dumb", "unknown"),
            ascii=self.ascii or not _shows_signs(),
            background=_guess_background() if self.background == "auto" else self.background,
            colour=self.colour and not os.environ.get("NO_COLOR"),
        )


def _shows_signs() -> bool:
    # Python answers the C locale by setting LC_CTYPE to C.UTF-8, which the terminal may not speak.
    ctype = os.environ.get("LC_CTYPE", "").replace("C.UTF-8", "")
    if (os.environ.get("LC_ALL") or ctype or os.environ.get("LANG")) in ("C", "POSIX"):
        return False
    try:
        _SIGNS.encode(sys.stdout.encoding or "ascii")
    except (UnicodeError, LookupError):
        return False
    return True


def _guess_background() -> str:
    """Guess light or dark from COLORFGBG, which some terminals set. Either is readable."""
    return "light" if os.environ.get("COLORFGBG", "").split(";")[-1] in ("7", "15") else "dark"


def style(look: Look, ink: str, ground: str) -> str:
    """A prompt_toolkit style string. The name of a suit is an ink too."""
    if not look.colour:
        bold = ink in ("strong", "title", "key", "alert") or ground in ("card", "lit")
        return ("bold " if bold else "") + ("reverse" if ground in ("gold", "lit", "alarm") else "")
    colour, inks = _GROUNDS["light" if look.background == "light" else "dark"][ground]
    ink = (_FOUR_COLOURS if look.four_colour else _TWO_COLOURS).get(ink, ink)
    return f"bg:{colour} {inks.get(ink, inks[''])}"
