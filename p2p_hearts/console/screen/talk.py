"""Table talk: announcements and chat, with the latest kept in view for a while."""

from collections import deque
from dataclasses import dataclass, replace

from p2p_hearts.console.drawing.canvas import wrap
from p2p_hearts.console.drawing.panels import LineEdit, Lines

_KEPT = 200
_FRESH_S = 4.0
_READ_CHARS_PER_S = 12
_LEAST_S, _MAX_DELAY_S = 2.0, 4.0
_ROWS_FOR_NEWS = 7  # with fewer, chat has them all


@dataclass(frozen=True)
class Remark:
    text: str
    at: float
    speaker: str = ""  # empty for the table's own announcements
    of_the_hand: bool = False  # no longer true once the next is dealt

    @property
    def stale_at(self) -> float:
        return self.at + _FRESH_S + len(self.text) / _READ_CHARS_PER_S


class Talk:
    def __init__(self) -> None:
        self.draft: LineEdit | None = None  # the chat line being typed
        self._remarks: deque[Remark] = deque(maxlen=_KEPT)
        self._flash: Remark | None = None

    def flash(self, text: str, now: float) -> None:
        """Show the screen's answer to a key for a while, and keep no record of it."""
        self._flash = Remark(text, now)

    def add(self, remark: Remark) -> None:
        self._remarks.append(remark)

    def queue(self, remark: Remark) -> None:
        """Like `add`, but the remark before it first gets time to be read."""
        free_at = self._remarks[-1].at + _LEAST_S if self._remarks else remark.at
        self.add(replace(remark, at=min(max(remark.at, free_at), remark.at + _MAX_DELAY_S)))

    def forget_hand(self) -> None:
        self._flash = None
        self._remarks = deque((r for r in self._remarks if not r.of_the_hand), maxlen=_KEPT)

    def fresh(self, now: float) -> Remark | None:
        last = next((remark for remark in reversed(self._remarks) if remark.at <= now), None)
        if self._flash and not (last and last.at >= self._flash.at):
            last = self._flash
        return last if last and now < last.stale_at else None

    def wait_s(self, now: float) -> float | None:
        fresh = self.fresh(now)
        times = [remark.at for remark in self._remarks if remark.at > now]
        times += [fresh.stale_at] if fresh else []
        return min(times) - now if times else None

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
