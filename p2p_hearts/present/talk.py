"""Chat and announcements, with the latest kept in view for long enough to be read."""

from collections import deque
from dataclasses import dataclass
from enum import Enum, auto

KEPT = 200
_FRESH_S = 4.0
_READ_CHARS_PER_S = 12
_LEAST_S, _MAX_DELAY_S = 2.0, 4.0


class About(Enum):
    """What a remark is about, which says when it stops being of use."""

    PARTY = auto()
    GAME = auto()
    HAND = auto()
    TURN = auto()  # one pass or play
    SCORE = auto()  # of a hand; the score sheet says the same


@dataclass(frozen=True)
class Remark:
    """An announcement has no `speaker`. Later remarks have higher numbers."""

    text: str
    at: float
    speaker: str = ""
    own: bool = False
    about: About = About.PARTY
    number: int = 0

    @property
    def stale_at(self) -> float:
        return self.at + _FRESH_S + len(self.text) / _READ_CHARS_PER_S


class Talk:
    """All that one person has been told. Whoever presents to them keeps `now` up to date."""

    def __init__(self, first_number: int = 1) -> None:
        self.now = 0.0
        self.remarks: deque[Remark] = deque(maxlen=KEPT)
        self._number = first_number - 1
        self._flash: Remark | None = None

    def add(
        self, text: str, speaker: str = "", own: bool = False, about: About = About.PARTY
    ) -> None:
        self._keep(text, self.now, speaker, own, about)

    def announce(self, text: str, about: About) -> None:
        """Like `add`, but the remark before it first gets time to be read."""
        free_at = self.remarks[-1].at + _LEAST_S if self.remarks else self.now
        self._keep(text, min(max(self.now, free_at), self.now + _MAX_DELAY_S), "", False, about)

    def flash(self, text: str) -> None:
        """Show the answer to a key for a while, and keep no record of it."""
        self._flash = Remark(text, self.now)

    def forget(self, *topics: About) -> None:
        self._flash = None
        self.remarks = deque((r for r in self.remarks if r.about not in topics), maxlen=KEPT)

    @property
    def fresh(self) -> Remark | None:
        """The one remark that a screen with a single line for it shows now."""
        last = next((remark for remark in reversed(self.remarks) if remark.at <= self.now), None)
        if self._flash and not (last and last.at >= self._flash.at):
            last = self._flash
        return last if last and self.now < last.stale_at else None

    def wait_s(self) -> float | None:
        """The time until `fresh` changes."""
        times = [remark.at for remark in self.remarks if remark.at > self.now]
        if fresh := self.fresh:
            times.append(fresh.stale_at)
        return min(times) - self.now if times else None

    def _keep(self, text: str, at: float, speaker: str, own: bool, about: About) -> None:
        if text:
            self._number += 1
            self.remarks.append(Remark(text, at, speaker, own, about, self._number))
