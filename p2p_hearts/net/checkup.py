"""Trying the network out, for `doctor`. This gathers facts; `diagnosis` says what they mean."""

import contextlib
import enum
import errno
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from p2p_hearts.net.datagrams import ANY_TABLE, Ask, Foreign, Offer
from p2p_hearts.net.directory import Directory
from p2p_hearts.net.interfaces import DEFAULT_PORTS, Interface, bound_interface, resolve
from p2p_hearts.net.limits import MAX_NEARBY
from p2p_hearts.net.notice import Address, Nearby
from p2p_hearts.net.radio import Heard, Radio

_ROUNDS = 4
_ROUND_S = 0.5
# Longer than Linux takes to give up on an address that nobody on the wire answers for.
_CONNECT_S = 3.5
_MAX_TABLES_TRIED = 16


class Reach(enum.Enum):
    """How a TCP connection went."""

    OPEN = "open"
    REFUSED = "refused"
    SILENT = "no reply"
    NO_HOST = "no route to the host"
    NO_NETWORK = "no route to its network"


@dataclass(frozen=True)
class Wire:
    """An interface, why sending failed on it, and whether our own question came back."""

    interface: Interface
    errors: dict[str, OSError]
    echoes: bool

    @property
    def is_dead(self) -> bool:
        return len(self.errors) == 1 + bool(self.interface.broadcast)


@dataclass(frozen=True)
class Sighting:
    table: Nearby
    answers: bool
    reach: Reach


@dataclass(frozen=True)
class Checkup:
    wires: tuple[Wire, ...]
    is_bound: bool
    hears_announcements: bool
    busy_ports: tuple[int, ...]
    sightings: tuple[Sighting, ...]
    other_versions: dict[int, Foreign]
    # Other machines that were heard to broadcast or multicast.
    neighbours: frozenset[str]
    target: tuple[Address, Reach] | None


def check_up(bind: str | None, at: str | None) -> Checkup:
    """Takes a few seconds. Raises `NetworkError` for a bad `bind` or `at`."""
    only = bound_interface(bind)
    targets = [] if at is None else resolve(at, only)
    with contextlib.closing(Radio.on_any_port(only)) as radio:
        directory, heard = _ask_around(radio, targets)
    now = time.monotonic()
    shouters = {each.source for each in heard if not each.is_direct}
    answered = {each.source for each in heard if each.is_direct and isinstance(each.body, Offer)}
    tables = directory.tables(now)[:_MAX_TABLES_TRIED]
    with ThreadPoolExecutor(_MAX_TABLES_TRIED + 1) as pool:
        addresses = [*(table.address for table in tables), *targets[:1]]
        reaches = dict(zip(addresses, pool.map(lambda a: _dial(a, only), addresses), strict=True))
    wires = [
        Wire(
            each,
            {way: error for (way, ip), error in radio.send_errors.items() if ip == each.ip},
            Address(each.ip, radio.port) in shouters,
        )
        for each in radio.interfaces
    ]
    return Checkup(
        tuple(wires),
        only is not None,
        radio.hears_announcements,
        tuple(port for port in DEFAULT_PORTS if _is_busy(port, only)),
        tuple(Sighting(t, t.address in answered, reaches[t.address]) for t in tables),
        directory.other_versions(now),
        frozenset({source.ip for source in shouters} - {each.ip for each in radio.interfaces}),
        (targets[0], reaches[targets[0]]) if targets else None,
    )


def _ask_around(radio: Radio, targets: list[Address]) -> tuple[Directory, set[Heard]]:
    """Tables that only announce themselves are asked directly too, in the next round."""
    directory, heard = Directory(), set[Heard]()
    for _ in range(_ROUNDS):
        now = time.monotonic()
        radio.shout(ANY_TABLE, Ask(), now)
        for address in {*targets, *(table.address for table in directory.tables(now))}:
            radio.tell(address, ANY_TABLE, Ask())
        while (left_s := now + _ROUND_S - time.monotonic()) > 0:
            for each in radio.wait(left_s):
                directory.note(each.number, each.body, each.source, now)
                if len(heard) < 4 * MAX_NEARBY:
                    heard.add(each)
    return directory, heard


def _dial(address: Address, only: Interface | None) -> Reach:
    try:
        socket.create_connection(address, _CONNECT_S, (only.ip, 0) if only else None).close()
    except ConnectionRefusedError:
        return Reach.REFUSED
    except OSError as error:
        if error.errno in (errno.EHOSTUNREACH, errno.EHOSTDOWN):
            return Reach.NO_HOST
        return Reach.NO_NETWORK if error.errno == errno.ENETUNREACH else Reach.SILENT
    return Reach.OPEN


def _is_busy(port: int, only: Interface | None) -> bool:
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        try:
            udp.bind((only.ip if only else "", port))
        except OSError:
            return True
    return False
