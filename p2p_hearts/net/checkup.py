"""The check-up of `doctor`: trying the network out, and saying what the results mean."""

import contextlib
import enum
import errno
import socket
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from p2p_hearts.net import advice
from p2p_hearts.net.browse import Directory
from p2p_hearts.net.datagrams import ANY_TABLE, Foreign, Heard, Offer, Query
from p2p_hearts.net.interfaces import (
    DEFAULT_PORTS,
    DISCOVERY_PORT,
    PHONE_PORTS,
    Interface,
    bound_interface,
    resolve,
)
from p2p_hearts.net.limits import MAX_NEARBY
from p2p_hearts.net.notice import Address, Nearby
from p2p_hearts.net.radio import Radio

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
    """A table that was heard, whether it answers questions, and whether TCP reaches it."""

    table: Nearby
    answers: bool
    reach: Reach


@dataclass(frozen=True)
class Checkup:
    """Everything that `check_up` found, for `describe` and `diagnose` to put into words."""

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
    """Try each interface, port and table.

    Takes a few seconds. Raises `NetworkError` for a bad `bind` or `at`.
    """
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
    """Ask for tables a few times, and then ask directly those that only announce themselves."""
    directory, heard = Directory(), set[Heard]()
    for _ in range(_ROUNDS):
        now = time.monotonic()
        radio.shout(ANY_TABLE, Query(), now)
        for address in {*targets, *(table.address for table in directory.tables(now))}:
            radio.tell(address, ANY_TABLE, Query())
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


_UDP = f"{DISCOVERY_PORT}:{DEFAULT_PORTS[-1]}"
_TCP = f"{DEFAULT_PORTS[0]}:{PHONE_PORTS[-1]}"
_FIREWALL_CURES = {
    "win32": (
        "In Settings, Network & internet, mark this network Private. Then tick {program} in "
        "Windows Security, Firewall & network protection, Allow an app through firewall. If "
        "Windows' first question was cancelled, also delete the Block rules for {program} in "
        "wf.msc. This needs an administrator; without one, let someone else host."
    ),
    "darwin": "Allow {program} in System Settings, Network, Firewall, Options.",
}
_FIREWALL_CURE = (
    f"Allow UDP ports {_UDP} and TCP ports {_TCP} "
    f"(with ufw: sudo ufw allow {_UDP}/udp && sudo ufw allow {_TCP}/tcp)."
)
_MACOS_PERMISSION = (
    "macOS keeps any terminal but Apple's own off the network until it has the Local Network "
    "permission. Turn it on in System Settings, Privacy & Security, Local Network, then restart "
    "the terminal."
)
_ISOLATION = (
    "Guest, hotel and campus Wi-Fi often keeps its clients apart (client isolation). Put everyone "
    "on a phone's hotspot."
)


def diagnose(found: Checkup, platform: str) -> list[str]:
    """The findings, the surest first. `platform` is `sys.platform`."""
    findings = list(_of_this_machine(found, platform))
    findings += [_of_table(found, sighting) for sighting in found.sightings]
    findings += [advice.other_version(f"Table {n}", v) for n, v in found.other_versions.items()]
    if found.target is not None:
        address, reach = found.target
        if all(each.table.address.ip != address.ip for each in found.sightings):
            findings.append(_of_target(found, address, reach))
    own = {wire.interface.ip for wire in found.wires if not wire.interface.address.is_loopback}
    if any(each.table.address.ip in own for each in found.sightings) and platform != "linux":
        # These firewalls are often on, and let a machine reach itself, so no check here shows it.
        findings.append(f"If others cannot reach this machine's table: {_firewall_cure(platform)}")
    return findings or list(_of_silence(found, platform))


def _firewall_cure(platform: str) -> str:
    """A firewall lists the file that runs, which is Python unless this is the one-file build."""
    program = "p2p-hearts" if getattr(sys, "frozen", False) else "Python"
    return _FIREWALL_CURES.get(platform, _FIREWALL_CURE).format(program=program)


def _of_this_machine(found: Checkup, platform: str) -> Iterator[str]:
    outward = [wire for wire in found.wires if not wire.interface.address.is_loopback]
    working = [wire for wire in outward if not wire.is_dead]
    errors = {error.errno for wire in outward for error in wire.errors.values()}
    if not outward and found.is_bound:
        yield (
            "Only tables on this machine can be found, because of --bind or P2P_HEARTS_BIND. "
            "Leave both out to play with others."
        )
    elif platform == "darwin" and not working and errno.EHOSTUNREACH in errors:
        yield _MACOS_PERMISSION
    elif not working and errors & {errno.EPERM, errno.EACCES}:
        yield (
            "A firewall or VPN on this machine forbids sending to the local network. Turn on the "
            "VPN's setting that allows the LAN, or turn the VPN off."
        )
    elif not working:
        yield "This machine is on no network. Join the host's Wi-Fi, or plug in the cable."
    elif not found.hears_announcements:
        yield (
            f"Another program holds UDP port {DISCOVERY_PORT}. You can join tables, but guests "
            "will be slower to find yours. Close that program if you can."
        )
    elif not any(wire.echoes for wire in working):
        yield (
            "This machine does not hear its own questions: its firewall is probably dropping "
            f"them. {_firewall_cure(platform)} Or join with --at and the "
            "host's address."
        )


def _of_table(found: Checkup, sighting: Sighting) -> str:
    table, ip = sighting.table, sighting.table.address.ip
    if not sighting.answers:
        return advice.deaf(table) if _is_local(found, ip) else _another_subnet(found, ip)
    if sighting.reach is not Reach.OPEN:
        return (
            f"Table {table.number} answers, but the firewall at {ip} blocks TCP port "
            f"{table.address.port}. You can still play if your own machine accepts connections; "
            "otherwise allow p2p-hearts there, or let someone else host."
        )
    words = "" if table.is_open else "-WORD-WORD"
    join = f"p2p-hearts join {table.number}{words}"
    if ip in found.neighbours or any(wire.interface.ip == ip for wire in found.wires):
        return f"Table {table.number} can be reached. To sit down: {join}"
    why = "broadcasts do not get here" if _is_local(found, ip) else "it is on another subnet"
    return f"Table {table.number} can be reached, but {why}. To sit down: {join} --at {ip}"


def _of_target(found: Checkup, address: Address, reach: Reach) -> str:
    if reach is Reach.REFUSED:
        return (
            f"{address.ip} can be reached, but no table is open there. Ask the host to run "
            "`p2p-hearts host`; if they gave --port, add it: --at ADDRESS:PORT."
        )
    if reach is Reach.OPEN:
        return (
            f"Something listens at {address}, but no table answers there. If it is the host, its "
            f"firewall is blocking UDP port {address.port}: allow p2p-hearts there."
        )
    if not _is_local(found, address.ip):
        return _another_subnet(found, address.ip)
    if reach is Reach.SILENT:
        return (
            f"{address.ip} does not reply. If a table is open there, its firewall is the likely "
            f"cause: allow p2p-hearts there, or let someone else host. Failing that: {_ISOLATION}"
        )
    return f"No machine answers for {address.ip}. Check that it is awake. If so: {_ISOLATION}"


def _of_silence(found: Checkup, platform: str) -> Iterator[str]:
    if found.neighbours:
        yield "Other players' machines are heard, but none has a table open. Someone must host."
        return
    yield "No table answered. Perhaps none is open: one player runs `p2p-hearts host` first."
    if platform == "darwin":
        yield _MACOS_PERMISSION
    yield (
        f"The host may be on another subnet; you are on {_subnets(found)}. Join the same Wi-Fi, "
        "and turn off any VPN."
    )
    yield _ISOLATION
    yield f"This machine's firewall may be dropping the answers. {_firewall_cure(platform)}"
    yield (
        "The host's firewall may be in the way. To tell these apart, run `p2p-hearts doctor` "
        "there for its address, and `p2p-hearts doctor --at ADDRESS` here."
    )


def _another_subnet(found: Checkup, ip: str) -> str:
    return (
        f"{ip} is on another subnet, which does not answer; you are on {_subnets(found)}. Join "
        "the same Wi-Fi as the host, or put everyone on a phone's hotspot."
    )


def _is_local(found: Checkup, ip: str) -> bool:
    return any(wire.interface.holds(ip) for wire in found.wires)


def _subnets(found: Checkup) -> str:
    addresses = [wire.interface.address for wire in found.wires if not wire.is_dead]
    return " and ".join(str(each.network) for each in addresses if not each.is_loopback) or "none"


def describe(found: Checkup) -> Iterator[str]:
    """The lines that show what was found: interfaces, ports and tables."""
    yield "Interfaces"
    width = max((len(wire.interface.name) for wire in found.wires), default=0)
    for wire in found.wires:
        yield f"  {wire.interface.name:<{width}}  {wire.interface.address!s:<18}  {_state(wire)}"
    yield "\nPorts"
    shared = "listening" if found.hears_announcements else "held by another program"
    yield f"  UDP {DISCOVERY_PORT}, for finding tables: {shared}"
    busy = f"in use: {', '.join(map(str, found.busy_ports))}" if found.busy_ports else "all free"
    yield f"  UDP and TCP {DEFAULT_PORTS[0]}-{DEFAULT_PORTS[-1]}, for playing: {busy}"
    yield "\nTables" if found.sightings or found.target else "\nTables\n  no question was answered"
    for each in found.sightings:
        table = each.table
        answers = "answers questions" if each.answers else "is heard, but does not answer"
        place = f"{table.number} ({table.notice.host}) at {table.address}"
        yield f"  {place}: {answers}; TCP {each.reach.value}"
    if found.target and all(s.table.address.ip != found.target[0].ip for s in found.sightings):
        yield f"  {found.target[0]}: no answer to questions; TCP {found.target[1].value}"


def _state(wire: Wire) -> str:
    if wire.is_dead:
        return f"cannot send ({next(iter(wire.errors.values())).strerror})"
    lacking = "".join(f", no {way}" for way in wire.errors)
    return f"sends{lacking}, {'hears itself' if wire.echoes else 'does not hear itself'}"
