"""This machine's IPv4 interfaces, its default ports, and addresses as people type them."""

import os
import socket
from dataclasses import dataclass
from functools import cached_property, lru_cache
from ipaddress import IPv4Address, IPv4Interface

import ifaddr

from p2p_hearts.errors import NetworkError
from p2p_hearts.net.notice import Address
from p2p_hearts.wire.text import clean

DISCOVERY_PORT = 47446
DEFAULT_PORTS = range(47447, 47479)
PHONE_PORTS = range(47480, 47512)
GROUP = "239.255.72.84"
_MAX_HOST_CHARS = 260

parsed = lru_cache(maxsize=256)(IPv4Address)  # the same few addresses are heard all evening


@dataclass(frozen=True)
class Interface:
    """One IPv4 address of this machine, with its network."""

    name: str
    address: IPv4Interface

    @cached_property
    def ip(self) -> str:
        return str(self.address.ip)

    @cached_property
    def broadcast(self) -> str | None:
        """Its broadcast address; None on a point-to-point link, as a VPN often is."""
        network = self.address.network
        return str(network.broadcast_address) if network.prefixlen < 31 else None

    def holds(self, ip: str) -> bool:
        return parsed(ip) in self.address.network

    def is_usable(self) -> bool:
        """Whether its address can be bound.

        Windows goes on listing an unplugged adapter, with the last address that it had.
        """
        try:
            with socket.socket() as probe:
                probe.bind((self.ip, 0))
        except OSError:
            return False
        return True


def interfaces() -> list[Interface]:
    """List this machine's IPv4 addresses.

    Windows gives the prefix length 255 where it knows none.
    """
    return [
        Interface(adapter.nice_name, IPv4Interface((entry.ip, min(entry.network_prefix, 32))))
        for adapter in ifaddr.get_adapters()
        for entry in adapter.ips
        if isinstance(entry.ip, str)
    ]


def chosen_bind(bind: str | None) -> str | None:
    """The address given, or else the one in `P2P_HEARTS_BIND`; None means every interface."""
    return bind or os.environ.get("P2P_HEARTS_BIND") or None


def bound_interface(bind: str | None) -> Interface | None:
    """The one interface that `--bind` names, or None for all of them."""
    if not bind or bind == "0.0.0.0":
        return None
    known = interfaces()
    for interface in known:
        if interface.ip == bind:
            return interface
    raise NetworkError(
        f'"{clean(bind, _MAX_HOST_CHARS)}" is not an IPv4 address of this machine. Give --bind '
        f"(or P2P_HEARTS_BIND) one of {', '.join(each.ip for each in known)}, or leave it out."
    )


def resolve(at: str, only: Interface | None) -> list[Address]:
    """Where to ask for a table at `ADDRESS[:PORT]`. A host name waits for the system's resolver."""
    typed = clean(at, _MAX_HOST_CHARS)
    host, colon, port = typed.partition(":")
    if not host or (colon and not (port.isdecimal() and 0 < int(port) < 2**16)):
        raise NetworkError(
            f'"{typed}" is not an address. Give --at an IPv4 address or a host name, with or '
            "without a port, like 192.168.1.20:47447."
        )
    ips = _look_up(host, only)
    if only is not None:
        ips = [ip for ip in ips if only.holds(ip)]
        if not ips:
            raise NetworkError(
                f"{host} is not on the network of {only.ip}, the only one in use. "
                "Leave out --bind and P2P_HEARTS_BIND."
            )
    ports = [int(port)] if colon else [*DEFAULT_PORTS, DISCOVERY_PORT]
    return [Address(ip, each) for ip in ips for each in ports]


def _look_up(host: str, only: Interface | None) -> list[str]:
    try:
        return [str(IPv4Address(host))]
    except ValueError:
        pass
    if only is not None and only.address.is_loopback:
        # Asking the resolver would put a packet on another interface.
        return [only.ip] if host.lower() in ("localhost", socket.gethostname().lower()) else []
    try:
        return socket.gethostbyname_ex(host)[2][:4]
    except (OSError, UnicodeError):
        raise NetworkError(
            f'No machine is called "{host}" here. Check the spelling, or give --at the host\'s '
            "address, which `p2p-hearts doctor` shows there."
        ) from None
