"""The tables heard lately."""

from dataclasses import replace

from p2p_hearts.net.datagrams import Foreign, Offer
from p2p_hearts.net.limits import MAX_NEARBY
from p2p_hearts.net.notice import Address, Nearby

FORGET_S = 3.5


class Directory:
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
        """A row for each table, lobbies first: its latest notice, at an address others can use."""
        heard = self.machines(now)
        notices = {nearby.machine: nearby.notice for nearby in heard}
        rows: dict[object, Nearby] = {}
        for nearby in sorted(heard, key=lambda each: (each.address.is_loopback, each.address)):
            latest = replace(nearby, notice=notices[nearby.machine])
            rows.setdefault(latest.table, latest)
        return sorted(rows.values(), key=lambda row: (row.notice.started, row.number))

    def other_versions(self, now: float) -> dict[int, Foreign]:
        return {number: body for number, (body, at) in self._foreign.items() if now - at < FORGET_S}
