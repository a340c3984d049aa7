"""The frames of the mesh: a message for the layer above, or a pulse that keeps a link alive."""

import functools
import socket
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Annotated

from p2p_hearts.net.limits import MAX_ADMITTED, MAX_MISSED, MAX_PULSE_BYTES
from p2p_hearts.net.notice import Address
from p2p_hearts.wire.codec import (
    ADDED,
    MAX_MESSAGE_BYTES,
    Bytes32,
    Limit,
    Malformed,
    decode,
    encode,
)

PULSE = b"\x00"
MESSAGE = b"\x01"

Port = Annotated[int, Limit(2**16 - 1, 1)]


@dataclass(frozen=True)
class Whereabouts:
    """Where the sender of a pulse last heard from a third machine."""

    machine: Bytes32
    ip: Annotated[bytes, Limit(4, 4)]
    port: Port

    def address(self, witness: Address) -> Address:
        """The address to dial. What is loopback to the witness is the witness's own host to us."""
        address = Address(socket.inet_ntoa(self.ip), self.port)
        return Address(witness.ip, self.port) if address.is_loopback else address


@dataclass(frozen=True)
class Pulse:
    """Keeps a link alive, and passes on addresses: those `seen`, and asks for those `missed`."""

    port: Port
    seen: Annotated[tuple[Whereabouts, ...], Limit(MAX_ADMITTED)]
    missed: Annotated[tuple[Bytes32, ...], Limit(MAX_MISSED)] = field(default=(), metadata=ADDED)


def pulse(port: int, seen: Mapping[bytes, Address], missed: Iterable[bytes] = ()) -> bytes:
    rows = tuple(
        Whereabouts(machine, socket.inet_aton(ip), at) for machine, (ip, at) in seen.items()
    )
    return PULSE + encode(Pulse(port, rows, tuple(missed)))


def read(frame: bytes) -> Pulse | bytes:
    kind, content = frame[:1], frame[1:]
    if kind == PULSE:
        return _read_pulse(content)
    if kind != MESSAGE or len(content) > MAX_MESSAGE_BYTES:
        raise Malformed("not a frame of the mesh")
    return content


@functools.lru_cache(maxsize=MAX_ADMITTED)
def _read_pulse(content: bytes) -> Pulse:
    """Each machine sends the same one twice a second, for as long as nothing changes."""
    return decode(Pulse, content, MAX_PULSE_BYTES)
