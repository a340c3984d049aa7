"""The tables heard lately, and looking for them without sitting down at one."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Self

from p2p_hearts.net import advice
from p2p_hearts.net.datagrams import ANY_TABLE, Foreign, Offer, Query
from p2p_hearts.net.interfaces import bound_interface, resolve
from p2p_hearts.net.limits import MAX_NEARBY
from p2p_hearts.net.notice import Address, Nearby
from p2p_hearts.net.radio import Radio

FORGET_S = 3.5


class Directory:
    """The tables that were heard lately, each forgotten after `FORGET_S` of silence."""

    def __init__(self) -> None:
        self._heard: dict[tuple[bytes, Address], tuple[Nearby, float]] = {}
        self._foreign: dict[int, tuple[Foreign, float]] = {}

    def note(self, number: int, body: object, source: Address, now: float) -> None:
        """Takes any datagram, and keeps those that offer a table."""
        if isinstance(body, Offer):
            nearby = Nearby(number, body.is_open, body.notice, body.machine, source)
            self._heard.pop((body.machine, source), None)
            self._heard[body.machine, source] = nearby, now
            if len(self._heard) > MAX_NEARBY:
                del self._heard[next(iter(self._heard))]
        elif isinstance(body, Foreign) and not body.asks and number:
            self._foreign[number] = body, now
            if len(self._foreign) > MAX_NEARBY:
                del self._foreign[next(iter(self._foreign))]

    def machines(self, now: float) -> list[Nearby]:
        """A row for each machine and address, the latest last."""
        return [nearby for nearby, at in self._heard.values() if now - at < FORGET_S]

    def tables(self, now: float) -> list[Nearby]:
        """A row for each table, unstarted first: its latest notice, at an address for all."""
        heard = self.machines(now)
        notices = {nearby.machine: nearby.notice for nearby in heard}
        rows: dict[object, Nearby] = {}
        for nearby in sorted(heard, key=lambda each: (each.address.is_loopback, each.address)):
            latest = replace(nearby, notice=notices[nearby.machine])
            rows.setdefault(latest.table, latest)
        return sorted(rows.values(), key=lambda row: (row.notice.started, row.number))

    def other_versions(self, now: float) -> dict[int, Foreign]:
        return {number: body for number, (body, at) in self._foreign.items() if now - at < FORGET_S}


_ASK_EVERY_S = 0.4
_BACKLOG_ROUNDS = 16


class Browser:
    """Keeps a list of the tables nearby.

    With `at` it asks only there. Raises `NetworkError` for a bad `bind` or `at`.
    """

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
            self._radio.tell(target, ANY_TABLE, Query())
        if not self._targets:
            self._radio.shout(ANY_TABLE, Query(), now)

    def _discard_backlog(self) -> None:
        """Empty the sockets, since what waited there may be from tables long gone."""
        for _ in range(_BACKLOG_ROUNDS):
            self._radio.wait(0)
