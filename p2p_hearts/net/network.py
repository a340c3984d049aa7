"""One machine on the network: discovery, pairing and the mesh behind a single `poll`."""

import contextlib
import math
import socket
import time
from typing import Self

import zmq
from zmq.utils import z85

from p2p_hearts.errors import NetworkError
from p2p_hearts.net import advice, limits
from p2p_hearts.net.browse import Directory
from p2p_hearts.net.code import TableCode
from p2p_hearts.net.datagrams import ANY_TABLE, Body, Heard, Offer, Present, Query
from p2p_hearts.net.events import Event, Paired, Received, SeekFailed
from p2p_hearts.net.interfaces import DEFAULT_PORTS, Interface, bound_interface, resolve
from p2p_hearts.net.mesh import Mesh
from p2p_hearts.net.notice import Address, Nearby, TableNotice
from p2p_hearts.net.pairing import Greeter
from p2p_hearts.net.radio import Radio
from p2p_hearts.net.seeker import Seeker
from p2p_hearts.wire.allowance import Allowance
from p2p_hearts.wire.codec import MAX_MESSAGE_BYTES

ANNOUNCE_EVERY_S = 1.0
LINK_WITHIN_S = 12.0
_MENDING_TICK_S = 0.25
_SEEKING_TICK_S = 0.05
_SURVEY_S = 0.08
_ANY_PORT_TRIES = 8


def machine_key(secret: bytes) -> bytes:
    if not zmq.has("curve"):
        raise NetworkError(
            "This copy of pyzmq was built without CURVE encryption. Install its wheel: "
            "pip install --force-reinstall --only-binary pyzmq pyzmq"
        )
    return bytes(z85.decode(zmq.curve_public(z85.encode(secret))))


class Network:
    """This machine on the network: it offers or seeks a table, and carries messages.

    Everything but `wake` belongs to the thread that calls `poll`.
    """

    def __init__(self, secret: bytes, bind: str | None = None, port: int | None = None) -> None:
        self.machine = machine_key(secret)
        only = bound_interface(bind)
        self._poller = zmq.Poller()
        self._mesh = Mesh(secret, self.machine, only, self._poller)
        try:
            self._radio = _take_port(self._mesh, only, port)
        except NetworkError:
            self._mesh.close()
            raise
        self.port = self._radio.port
        self._bell, self._bell_rope = socket.socketpair()
        for each in (self._bell, self._bell_rope):
            each.setblocking(False)
        for each in (self._bell, *self._radio.sockets):
            self._poller.register(each.fileno(), zmq.POLLIN)
        self._events: list[Event] = []
        self._directory = Directory()
        self._greeter: Greeter | None = None
        self._seeker: Seeker | None = None
        # Paired but not yet linked: until when to wait, and the table if we are the guest.
        self._awaited: dict[bytes, tuple[float, Nearby | None]] = {}
        self._on_trial: set[bytes] = set()
        self._answers = Allowance(limits.ANSWERS)
        self._tick_at = self._announce_at = 0.0
        self._is_closed = self._is_aloud = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Close every socket, after giving queued frames a moment to leave."""
        if not self._is_closed:
            self._is_closed = True
            self._mesh.close()
            for each in (self._radio, self._bell, self._bell_rope):
                each.close()

    def wake(self) -> None:
        """Ends the current or the next `poll` early. Safe from any thread."""
        with contextlib.suppress(OSError):
            self._bell_rope.send(b"!")

    def poll(self, timeout_s: float) -> list[Event]:
        """Waits for events, a `wake` or the timeout, whichever is first."""
        deadline = time.monotonic() + timeout_s
        while not (self._turn(deadline) or self._events or time.monotonic() >= deadline):
            pass
        events, self._events = self._events, []
        return events

    def free_code(self, is_open: bool = False) -> TableCode:
        """A fresh code whose number no table nearby uses. Blocks while it asks."""
        now = time.monotonic()
        self._radio.shout(ANY_TABLE, Query(), now)
        while time.monotonic() < now + _SURVEY_S:
            self._turn(now + _SURVEY_S)
        taken = {table.number for table in self._directory.machines(now)}
        return TableCode.fresh(is_open, taken | set(self._directory.other_versions(now)))

    def offer(self, code: TableCode, notice: TableNotice, aloud: bool = True) -> None:
        """From now on answer for the table, and pair with those who know its code.

        Of a party's many machines, only one need announce it `aloud`, unasked.
        """
        self._is_aloud = aloud
        offer = Offer(self.machine, code.is_open, notice.trimmed())
        if self._greeter is None or self._greeter.code != code:
            self._greeter = Greeter(code, offer)
        elif self._greeter.offer == offer:
            return
        self._greeter.offer = offer
        self._tick_at = self._announce_at = 0.0

    def seek(self, code: TableCode, at: str | None = None) -> None:
        """Start looking for the table with this code.

        Ends in one `Paired` or one `SeekFailed`. Blocks only to look up a host name.
        """
        self._seeker = None
        try:
            targets = () if at is None else tuple(resolve(at, self._radio.only))
        except NetworkError as error:
            self._events.append(SeekFailed(str(error)))
            return
        self._seeker = Seeker(code, self.machine, time.monotonic(), at, targets)
        self._tick_at = 0.0

    def stop_seeking(self) -> None:
        self._seeker = None

    def admit(self, machine: bytes) -> None:
        """Lets that machine connect, and looks for it. At most `MAX_ADMITTED` are kept."""
        self._on_trial.discard(machine)
        if machine not in self._mesh.contacts and self._mesh.admit(machine):
            self._tick_at = self._announce_at = 0.0

    def expel(self, machine: bytes) -> None:
        """Drop that machine and refuse its calls.

        What was just sent to it still gets a moment to leave.
        """
        self._awaited.pop(machine, None)
        self._on_trial.discard(machine)
        self._mesh.expel(machine)

    def send(self, machine: bytes, data: bytes) -> None:
        """Send to an admitted machine, without waiting.

        Best effort: a message may be lost, or overtaken when the link changes.
        """
        if len(data) > MAX_MESSAGE_BYTES:
            raise ValueError(f"a message of {len(data)} bytes is over {MAX_MESSAGE_BYTES}")
        self._mesh.send(machine, data)

    def linked(self) -> set[bytes]:
        """The machines heard from just now."""
        now = time.monotonic()
        return {key for key, contact in self._mesh.contacts.items() if contact.is_alive(now)}

    def addresses(self) -> dict[bytes, str]:
        """Where each admitted machine last proved to be."""
        return {machine: str(address) for machine, address in self._mesh.addresses().items()}

    def suggest(self, machine: bytes, address: str) -> None:
        """Tries an admitted machine at one of `addresses`; anything else is ignored."""
        ip, _, port = address.partition(":")
        if port.isdecimal() and len(port) <= 5 and 0 < int(port) < 2**16:
            self._mesh.hint(machine, Address(ip, int(port)), time.monotonic())

    def _turn(self, deadline: float) -> bool:
        """Waits once, reads, and only then judges silences. True if woken."""
        wait_s = 0.0 if self._events else min(deadline, self._tick_at) - time.monotonic()
        ready = dict(self._poller.poll(max(0, math.ceil(wait_s * 1000))))
        now = time.monotonic()
        for udp in self._radio.sockets:
            if udp.fileno() in ready:
                for heard in self._radio.hear(udp, now):
                    self._hear(heard, now)
        self._pursue(now)
        for machine, data in self._mesh.receive(ready, now):
            if self._awaited.pop(machine, None):
                self._on_trial.discard(machine)
                self._events.append(Paired(machine))
            if data is not None:
                self._events.append(Received(machine, data))
        self._events += self._mesh.cut_off()
        if now >= self._tick_at:
            self._tick(now)
        if self._bell.fileno() not in ready:
            return False
        with contextlib.suppress(OSError):
            self._bell.recv(4096)
        return True

    def _tick(self, now: float) -> None:
        is_missing_someone = len(self.linked()) < len(self._mesh.contacts)
        rest_s = _MENDING_TICK_S if is_missing_someone else ANNOUNCE_EVERY_S
        self._tick_at = now + (_SEEKING_TICK_S if self._seeker else rest_s)
        self._mesh.tick(now)
        for machine, (deadline, table) in list(self._awaited.items()):
            if now >= deadline:
                del self._awaited[machine]
                if machine in self._on_trial:
                    self.expel(machine)
                if table is not None:
                    self._events.append(SeekFailed(advice.unreachable(table)))
        if now >= self._announce_at:
            self._announce_at = now + 0.9 * ANNOUNCE_EVERY_S
            if self._greeter is not None and self._is_aloud:
                self._radio.shout(self._greeter.code.number, self._greeter.offer, now)
            if is_missing_someone or (self._mesh.contacts and self._greeter is None):
                self._radio.shout(ANY_TABLE, Present(self.machine, is_missing_someone), now)

    def _pursue(self, now: float) -> None:
        if (seeker := self._seeker) is None:
            return
        for address, body in seeker.tick(now):
            if address is None:
                self._radio.shout(seeker.code.number, body, now)
            else:
                self._radio.tell(address, seeker.code.number, body)
        if isinstance(seeker.outcome, SeekFailed):
            self._seeker = None
            self._events.append(seeker.outcome)
        elif (table := seeker.outcome) is not None:
            self._seeker = None
            self._await_link(table.machine, table)
            self._mesh.hint(table.machine, table.address, time.monotonic())

    def _await_link(self, machine: bytes, table: Nearby | None) -> None:
        """Admit a machine that has paired, on trial until it connects.

        A key that pairs and then never connects must not use up a place for good.
        """
        if machine not in self._mesh.contacts:
            self._on_trial.add(machine)
            self._mesh.admit(machine)
        self._awaited[machine] = time.monotonic() + LINK_WITHIN_S, table
        self._tick_at, self._announce_at = time.monotonic() + _SEEKING_TICK_S, 0.0

    def _hear(self, heard: Heard, now: float) -> None:
        number, body, source, is_direct = heard
        self._directory.note(number, body, source, now)
        if isinstance(body, Offer | Present) and body.machine in self._mesh.contacts:
            is_linked = self._mesh.contacts[body.machine].is_alive(now)
            self._mesh.hint(body.machine, source, now)
            if isinstance(body, Present) and body.wants_answer and not is_linked:
                self._answer(source, ANY_TABLE, Present(self.machine, False), now)
        if self._seeker is not None and number == self._seeker.code.number:
            self._seeker.hear(body, source, is_direct, now)
        if self._greeter is not None:
            self._greet(self._greeter, heard, now)

    def _greet(self, greeter: Greeter, heard: Heard, now: float) -> None:
        answer, news = greeter.hear(heard, now, len(self._mesh.contacts) < limits.MAX_ADMITTED)
        if isinstance(news, Paired):
            self._await_link(news.machine, None)
            # Dialled at the next tick: the guest lets us in only once it has our welcome.
            if contact := self._mesh.contacts.get(news.machine):
                contact.hint(heard.source, now)
        elif news is not None:
            self._events.append(news)
        if answer is not None:
            self._answer(heard.source, greeter.code.number, answer, now)

    def _answer(self, address: Address, number: int, body: Body, now: float) -> None:
        if self._answers.take(now):
            self._radio.tell(address, number, body)


def _take_port(mesh: Mesh, only: Interface | None, port: int | None) -> Radio:
    """Open the given port, or the first free one.

    UDP and TCP get the same number, so that a datagram's source says where to dial.
    """
    if port is not None and not 0 <= port < 2**16:
        raise NetworkError(f"{port} is not a port. Give --port a number from 1024 to 65535.")
    any_port = [0] * _ANY_PORT_TRIES
    reason = None
    for choice in [*DEFAULT_PORTS, *any_port] if port is None else [port] if port else any_port:
        radio = None
        try:
            radio = Radio(only, choice)
            mesh.listen(radio.port)
        except OSError as error:
            reason = error.strerror
            if radio is not None:
                radio.close()
        else:
            return radio
    if port:
        raise NetworkError(
            f"Port {port} is busy or not allowed ({reason}). Choose another with --port, or "
            "leave --port out to take a free one."
        )
    raise NetworkError(f"No port could be opened ({reason}). Run `p2p-hearts doctor`.")
