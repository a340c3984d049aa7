"""Looking for tables nearby without sitting down at one."""

import time
from collections.abc import Callable
from typing import Self

from p2p_hearts.net import advice
from p2p_hearts.net.datagrams import ANY_TABLE, Ask
from p2p_hearts.net.directory import FORGET_S, Directory
from p2p_hearts.net.interfaces import bound_interface, resolve
from p2p_hearts.net.notice import Nearby
from p2p_hearts.net.radio import Radio

_ASK_EVERY_S = 0.4
_BACKLOG_ROUNDS = 16


class Browser:
    """With `at` it asks only there. Raises `NetworkError` for a bad `bind` or `at`."""

    def __init__(self, bind: str | None = None, at: str | None = None) -> None:
        only = bound_interface(bind)
        self._targets = [] if at is None else resolve(at, only)
        self._radio = Radio.on_any_port(only)
        self._directory = Directory()
        self._ask_at = self._listened_at = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._radio.close()

    def look(
        self, seconds: float, until: Callable[[list[Nearby]], bool] | None = None
    ) -> list[Nearby]:
        """Asks and listens that long, or `until` the list will do. Silent tables drop off."""
        now = time.monotonic()
        deadline = now + seconds
        if now - self._listened_at > FORGET_S:
            self._discard_backlog()
        while True:
            self._ask(now)
            heard = self._radio.wait(min(deadline, self._ask_at) - now)
            now = self._listened_at = time.monotonic()
            for number, body, source, is_direct in heard:
                if is_direct or not self._targets:
                    self._directory.note(number, body, source, now)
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
            self._radio.tell(target, ANY_TABLE, Ask())
        if not self._targets:
            self._radio.shout(ANY_TABLE, Ask(), now)

    def _discard_backlog(self) -> None:
        """What waited in the sockets since the last look may be from tables long gone."""
        for _ in range(_BACKLOG_ROUNDS):
            self._radio.wait(0)
