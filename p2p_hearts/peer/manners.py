"""What people do at the table outside the log: chat, pause, step away, ask for a seat, leave."""

from dataclasses import replace
from typing import Any

from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.messages import RECENT_LINES, Line, Manner
from p2p_hearts.peer.view import Note, Said
from p2p_hearts.wire.allowance import Allowance, Rate
from p2p_hearts.wire.text import MAX_CHAT_CHARS, clean

CHAT_LINES_PER_SECOND = 1
# A peer can move the pause counter only this far at once, so it cannot run it to its end.
_MAX_PAUSE_LEAP = 1000


class Manners:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self.own = Manner()
        self._last_line: dict[bytes, int] = {}
        self._may_say = Allowance(Rate(RECENT_LINES, 1 / CHAT_LINES_PER_SECOND))
        self._may_hear = Allowance(Rate(2 * RECENT_LINES, 1 / CHAT_LINES_PER_SECOND))

    @property
    def pauser(self) -> int | None:
        return self.own.pauser if self.own.pauses % 2 else None

    def set(self, **changes: Any) -> None:
        self.own = replace(self.own, **changes)

    def pause(self, seat: int, paused: bool) -> None:
        if paused != (self.pauser is not None):
            self.set(pauses=self.own.pauses + 1, pauser=seat)

    def say(self, seat: int, text: str) -> list[Said | Note]:
        text = clean(text, MAX_CHAT_CHARS)
        if not text:
            return []
        if not self._may_say.take(self._machine.now):
            return [Note(f"Not sent, as chat is limited to a line a second: {text}")]
        line = Line(self._machine.next_number(), text)
        self.set(chat=(*self.own.chat, line)[-RECENT_LINES:])
        return [self._said(seat, text)]

    def hear(self, author: bytes, seat: int, manner: Manner) -> list[Said]:
        """Take in another seat's manner, and return its new lines of chat."""
        if manner.pauses > self.own.pauses:
            pauses = min(manner.pauses, self.own.pauses + _MAX_PAUSE_LEAP)
            seats = self._machine.chain.head.charter.rules.seats
            self.set(pauses=pauses, pauser=manner.pauser if manner.pauser < seats else seat)
        said = []
        for line in manner.chat:
            if line.number > self._last_line.get(author, 0):
                self._last_line[author] = line.number
                if self._may_hear.take(self._machine.now, seat):
                    said.append(self._said(seat, line.text))
        return said

    def _said(self, seat: int, text: str) -> Said:
        return Said(seat, self._machine.chain.head.charter.players[seat].name, text)
