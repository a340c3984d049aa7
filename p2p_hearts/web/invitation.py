"""The link that phones open: which address of ours, the secret letters after it, its QR code."""

import functools
import hashlib
import re
from collections.abc import Collection, Iterable
from ipaddress import IPv4Network
from urllib.parse import unquote

import segno

from p2p_hearts.net.interfaces import Interface
from p2p_hearts.present.room_words import Modules

# What Linux, macOS and Windows call the adapters of VPNs, containers and virtual machines.
_VIRTUAL = re.compile(
    r"^(u?tun|tap|wg|ppp|ipsec|zt|br-|veth|virbr|lxc|lxd|cni|podman|vmnet|vbox)"
    r"|vpn|docker|tailscale|wireguard|zerotier|nordlynx|hamachi|vmware|virtualbox|hyper-v|tunnel",
    re.IGNORECASE,
)
_WIRELESS = re.compile(r"^wl|^en0$|wi-?fi|wireless|802\.11", re.IGNORECASE)
_HOME_ROUTERS = IPv4Network("192.168.0.0/16")
_TYPED_CHARS = 48  # in a longer path, a stranger could try many letters at once


def url_of(host: str, letters: str) -> str:
    """The letters are the fragment, which a browser never sends."""
    return f"http://{host}/#{letters}"


def psk_of(letters: str) -> bytes:
    """The key that a page must hold to open a socket."""
    return hashlib.sha256(f"p2p-hearts/1/phones/key {letters}".encode()).digest()


def tag_of(letters: str) -> str:
    """A public name for the invitation, by which a page knows its own lender from any other."""
    return hashlib.sha256(f"p2p-hearts/1/phones/tag {letters}".encode()).hexdigest()[:16]


def is_shown_by(path: str, letters: str) -> bool:
    """Whether a request's path gives the letters away, even with two of them mistyped."""
    typed = re.sub("[^0-9A-Z]", "", unquote(path).upper())[:_TYPED_CHARS]
    return sum(quarter in typed for quarter in re.findall("....", letters)) >= 2


def likeliest_first(interfaces: Iterable[Interface], peers: Collection[str] = ()) -> list[str]:
    """This machine's addresses, from the one that a phone in the room is likeliest to reach.

    `peers` are the addresses of other players' machines, whose network is surely the room's.
    The default route is no guide: a VPN takes it, and a switch without a router has none.
    """

    def doubts(interface: Interface) -> tuple[bool, ...]:
        ip = interface.address.ip
        return (
            not any(interface.holds(peer) and peer != interface.ip for peer in peers),
            interface.broadcast is None or bool(_VIRTUAL.search(interface.name)),
            ip.is_link_local,
            not _WIRELESS.search(interface.name),
            not ip.is_private,
            ip not in _HOME_ROUTERS,
        )

    outward = [each for each in interfaces if not each.address.ip.is_loopback]
    return [each.ip for each in sorted(outward, key=doubts)] or ["127.0.0.1"]


@functools.lru_cache(8)
def qr_modules(url: str) -> Modules:
    return tuple(tuple(map(bool, row)) for row in segno.make_qr(url, error="L").matrix)


@functools.lru_cache(8)
def qr_picture(url: str) -> str:
    """As a `data:` address, since a file of the server's could be read by anyone."""
    return segno.make_qr(url, error="L").svg_data_uri(light="#fff", omitsize=True)
