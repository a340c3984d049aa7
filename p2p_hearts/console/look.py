"""How the player likes the console, and what the terminal at hand allows."""

import os
import sys
from dataclasses import dataclass, replace

BACKGROUNDS = ("auto", "dark", "light")
_SIGNS = "♣♦♥♠╭─▲✓…"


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
    """Some terminals name their colours in COLORFGBG. A wrong guess is still readable."""
    return "light" if os.environ.get("COLORFGBG", "").split(";")[-1] in ("7", "15") else "dark"
