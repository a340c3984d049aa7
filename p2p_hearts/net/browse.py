"""Looking for tables nearby without sitting down at one."""

import select
import time
from collections.abc import Callable
from typing import Self

from p2p_hearts.net import advice
from p2p_hearts.net.datagrams import ANY_TABLE, Ask
from p2p_hearts.net.directory import FORGET_S, Directory
from p2p_hearts.net.events import NetworkError
from p2p_hearts.net.interfaces import bound_interface, resolve
from p2p_hearts.net.notice import Nearby
from p2p_hearts.net.radio import Radio

_ASK_EVERY_S = 0.4


class Browser:
    """With `at` it asks only there. Raises `NetworkError` for a bad `bind` or `at`."""

    def __init__(self, bind: str | None = None, at: str | None = None) -> None:
        only = bound_interface(bind)
        self._targets = [] if at is None else resolve(at, only)
        try:
            self.radio = Radio(only, 0)
        except OSError as error:
            raise NetworkError(
                f"The network cannot be used ({error.strerror}). Check that it is switched on."
            ) from error
        self._directory = Directory()
        self._ask_at = self._listened_at = time.monotonic()
        # The addresses that answered a question, as against only announcing themselves.
        self.answered: set[str] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self.radio.close()

    def look(
        self, seconds: float, until: Callable[[list[Nearby]], bool] | None = None
    ) -> list[Nearby]:
        """Asks and listens that long, or `until` the list will do. Silent tables drop off."""
        now = time.monotonic()
        deadline = now + seconds
        if now - self._listened_at > FORGET_S:
            self._discard_backlog(now)
        while True:
            self._ask(now)
            wait_s = max(0.0, min(deadline, self._ask_at) - now)
            ready = select.select(self.radio.sockets, [], [], wait_s)[0]
            now = self._listened_at = time.monotonic()
            for udp in ready:
                for number, body, source, is_direct in self.radio.hear(udp, now):
                    if is_direct or not self._targets:
                        self._directory.note(number, body, source, now)
                    if is_direct and len(self.answered) < 256:
                        self.answered.add(source.ip)
            tables = self._directory.tables(now)
            if now >= deadline or (until is not None and until(tables)):
                return tables

    def other_versions(self) -> list[str]:
        """A sentence for each table that `look` heard but cannot read."""
        heard = self._directory.other_versions(time.monotonic())
        return [advice.other_version(f"Table {n}", heard[n]) for n in sorted(heard)]

    def _ask(self, now: float) -> None:
        if now < self._ask_at:
            return
        self._ask_at = now + _ASK_EVERY_S
        for target in self._targets:
            self.radio.tell(target, ANY_TABLE, Ask())
        if not self._targets:
            self.radio.shout(ANY_TABLE, Ask(), now)

    def _discard_backlog(self, now: float) -> None:
        """What waited in the sockets since the last look may be from tables long gone."""
        for udp in self.radio.sockets * 8:
            for _ in self.radio.hear(udp, now):
                pass
