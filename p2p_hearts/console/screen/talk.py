"""Table talk: announcements and chat, with the latest kept in view for a while."""

from collections import deque
from dataclasses import dataclass

from p2p_hearts.console.drawing.reader import Lines
from p2p_hearts.console.drawing.text import wrap

_KEPT = 200
_FRESH_S = 6.0
_ROWS_FOR_NEWS = 7  # with fewer, chat has them all


@dataclass(frozen=True)
class Remark:
    text: str
    at: float
    speaker: str = ""  # empty for the table's own announcements


class Talk:
    def __init__(self) -> None:
        self.draft: str | None = None  # the chat line being typed
        self._remarks: deque[Remark] = deque(maxlen=_KEPT)

    def add(self, remark: Remark) -> None:
        self._remarks.append(remark)

    def fresh(self, now: float) -> Remark | None:
        last = self._remarks[-1] if self._remarks else None
        return last if last and now < last.at + _FRESH_S else None

    def wait_s(self, now: float) -> float | None:
        fresh = self.fresh(now)
        return fresh.at + _FRESH_S - now if fresh else None

    def lines(self, room: int, rows: int = 4 * _KEPT) -> Lines:
        """The latest that fit. Only a speaker's name is bold, so chat cannot pose as news."""
        lines: Lines = []
        for remark in reversed(self._remarks):
            if not remark.speaker and rows < _ROWS_FOR_NEWS:
                continue
            name = f"{remark.speaker}:" if remark.speaker else "·"
            first, *rest = wrap(f"{name} {remark.text}", room - 2)
            ink = "" if remark.speaker else "quiet"
            bold = "key" if remark.speaker else "quiet"
            block = [[(first[: len(name)], bold), (first[len(name) :], ink)]]
            block += [[(f"  {line}", ink)] for line in rest]
            if len(block) + len(lines) > rows:
                return lines or block[:rows]
            lines = block + lines
        return lines
