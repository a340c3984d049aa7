"""The tables on this network, and why none is found."""

import sys
from dataclasses import dataclass

from p2p_hearts.net.browse import Browser
from p2p_hearts.net.code import TableCode
from p2p_hearts.net.interfaces import chosen_bind
from p2p_hearts.net.notice import Nearby

__all__ = ["Diagnosis", "Nearby", "TableCode", "browse", "chosen_bind", "diagnose", "tables"]

# Tables answer a question at once. Where questions are lost, they still announce themselves.
_ANSWERS_S = 0.3
_ANNOUNCEMENTS_S = 1.0


def browse(*, at: str | None = None, bind: str | None = None) -> Browser:
    """For a list that is kept up to date: call `look(seconds)` again and again, then `close`."""
    return Browser(chosen_bind(bind), at)


def tables(*, at: str | None = None, bind: str | None = None) -> list[Nearby]:
    """The tables that can be heard just now; with `at`, only those at that address."""
    with browse(at=at, bind=bind) as browser:
        return browser.look(_ANSWERS_S) or browser.look(_ANNOUNCEMENTS_S, until=bool)


@dataclass(frozen=True)
class Diagnosis:
    """How this machine meets the network, in lines, and each likely trouble with its cure."""

    facts: tuple[str, ...]
    findings: tuple[str, ...]


def diagnose(*, at: str | None = None, bind: str | None = None) -> Diagnosis:
    """Try each interface and port, and each table that is heard or is `at` that address."""
    from p2p_hearts.net import checkup

    found = checkup.check_up(chosen_bind(bind), at)
    findings = checkup.diagnose(found, sys.platform)
    return Diagnosis(tuple(checkup.describe(found)), tuple(findings))
