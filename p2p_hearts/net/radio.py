"""The UDP sockets: one of our own to speak from, and shared ones that hear what is said to all."""

import contextlib
import selectors
import socket
import sys
import time
from collections.abc import Iterator

from p2p_hearts.errors import NetworkError
from p2p_hearts.net import datagrams, limits
from p2p_hearts.net.datagrams import Body, Heard
from p2p_hearts.net.interfaces import DISCOVERY_PORT, GROUP, Interface, interfaces
from p2p_hearts.net.notice import Address
from p2p_hearts.wire.allowance import Allowance
from p2p_hearts.wire.codec import Malformed

_RELIST_S = 2.0
_LINUX_IP_MULTICAST_ALL = 49


class Radio:
    """The UDP sockets of one machine.

    Raises OSError when `port` is busy; port 0 takes any. `only` shuts out other interfaces.
    """

    def __init__(self, only: Interface | None, port: int) -> None:
        self.only = only
        self.interfaces: list[Interface] = []
        # By "broadcast" or "multicast" and interface address: why the last send failed.
        self.send_errors: dict[tuple[str, str], OSError] = {}
        self._own = _open(only.ip if only else "", port, shared=False)
        self._own.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
        self.port: int = self._own.getsockname()[1]
        self._shared: list[socket.socket] = []
        for ip in _listening_addresses(only):
            # If another program holds the port, asking and announcing still work.
            with contextlib.suppress(OSError):
                self._shared.append(_open(ip, DISCOVERY_PORT, shared=True))
        self._allowance = Allowance(limits.DATAGRAMS_A_SENDER)
        self._relist_at = float("-inf")

    @classmethod
    def on_any_port(cls, only: Interface | None) -> "Radio":
        try:
            return cls(only, 0)
        except OSError as error:
            raise NetworkError(
                f"The network cannot be used ({error.strerror}). Check that it is switched on."
            ) from error

    @property
    def sockets(self) -> list[socket.socket]:
        return [self._own, *self._shared]

    @property
    def hears_announcements(self) -> bool:
        return bool(self._shared)

    def reaches(self, ip: str) -> bool:
        return self.only is None or self.only.holds(ip)

    def tell(self, address: Address, number: int, body: Body) -> None:
        if self.reaches(address.ip):
            with contextlib.suppress(OSError):
                self._own.sendto(datagrams.pack(number, body), address)

    def shout(self, number: int, body: Body, now: float) -> None:
        """Broadcast and multicast on every interface: a network may drop either one."""
        self._relist(now)
        data = datagrams.pack(number, body)
        self.send_errors = {}
        for interface in self.interfaces:
            for way, target in (("broadcast", interface.broadcast), ("multicast", GROUP)):
                try:
                    if target == GROUP:
                        source = interface.address.packed
                        self._own.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, source)
                    if target is not None:
                        self._own.sendto(data, (target, DISCOVERY_PORT))
                except OSError as error:
                    self.send_errors[way, interface.ip] = error

    def hear(self, udp: socket.socket, now: float) -> Iterator[Heard]:
        for _ in range(limits.MAX_DATAGRAMS_A_POLL):
            try:
                data, source = udp.recvfrom(limits.MAX_DATAGRAM_BYTES + 1)
            except BlockingIOError:
                return
            except OSError:
                continue  # Windows reports here an oversize datagram, or an earlier send's bounce.
            if self.reaches(source[0]) and self._allowance.take(now, source):
                try:
                    number, body = datagrams.unpack(data)
                except Malformed:
                    continue
                yield Heard(number, body, Address(*source), udp is self._own)

    def wait(self, seconds: float) -> list[Heard]:
        """Return what arrives first within that time. For a caller with no other sockets."""
        with selectors.DefaultSelector() as selector:
            for udp in self.sockets:
                selector.register(udp, selectors.EVENT_READ, udp)
            ready = [key.data for key, _ in selector.select(max(0.0, seconds))]
        return [heard for udp in ready for heard in self.hear(udp, time.monotonic())]

    def close(self) -> None:
        for udp in self.sockets:
            udp.close()

    def _relist(self, now: float) -> None:
        if now < self._relist_at:
            return
        self._relist_at = now + _RELIST_S
        with contextlib.suppress(OSError):
            self.interfaces = [self.only] if self.only else interfaces()
        for interface in self.interfaces:
            membership = socket.inet_aton(GROUP) + interface.address.packed
            for udp in self._shared:
                with contextlib.suppress(OSError):  # a member already, or the interface is down
                    udp.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, membership)


def _listening_addresses(only: Interface | None) -> list[str]:
    if only is None:
        return [""]
    # Windows hands an interface's broadcasts to its address, and refuses to bind the other two.
    # The other systems match the destination, and so does Wine on loopback.
    elsewhere = [ip for ip in (only.broadcast, GROUP) if ip]
    return [only.ip, *elsewhere] if sys.platform == "win32" else elsewhere


def _open(ip: str, port: int, shared: bool) -> socket.socket:
    udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    try:
        udp.setblocking(False)
        if shared:
            udp.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            if sys.platform == "linux":
                # Otherwise Linux delivers the group from interfaces that other programs joined.
                with contextlib.suppress(OSError):
                    udp.setsockopt(socket.IPPROTO_IP, _LINUX_IP_MULTICAST_ALL, 0)
            elif sys.platform != "win32":
                udp.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        elif sys.platform == "win32":
            # Otherwise Windows lets a second program bind this port on one address, and take
            # the datagrams that arrive there.
            udp.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
        udp.bind((ip, port))
    except OSError:
        udp.close()
        raise
    return udp
