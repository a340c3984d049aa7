"""The ZeroMQ mesh: one CURVE ROUTER that admits known keys, and a DEALER to each other machine."""

import contextlib
import random
from collections import deque
from collections.abc import Container, Iterable, Iterator

import zmq

from p2p_hearts.net import frames, limits
from p2p_hearts.net.backlog import Guard
from p2p_hearts.net.events import CutOff
from p2p_hearts.net.interfaces import Interface, parsed
from p2p_hearts.net.limits import MAX_ADDRESSES
from p2p_hearts.net.notice import Address
from p2p_hearts.wire.codec import MAX_MESSAGE_BYTES, Malformed

PULSE_EVERY_S = 1.0
REDIAL_S = 3.0
_ALIVE_S = 2.0
_HANDSHAKE_S = 0.7
_NEVER = float("-inf")


class Contact:
    """What is known of one admitted machine: which link is alive, and where to dial next.

    There are up to two links: ours, which we dial, and theirs, a route on our ROUTER.
    """

    def __init__(self) -> None:
        self.dialled: Address | None = None
        self.proven: Address | None = None
        self.route: bytes | None = None
        self._dialled_at = self._ours_heard = self._theirs_heard = _NEVER
        self._old_routes: deque[bytes] = deque(maxlen=8)
        self._hinted_at: dict[Address, float] = {}

    def is_alive(self, now: float) -> bool:
        return now - max(self._ours_heard, self._theirs_heard) < _ALIVE_S

    @property
    def has_answered(self) -> bool:
        return self._ours_heard > _NEVER

    @property
    def prefers_route(self) -> bool:
        """Whether to send on their link rather than ours.

        Their link is renewed the moment they restart; keeping to one link keeps the order.
        """
        lag = self._ours_heard - self._theirs_heard
        return self.route is not None and lag < 1.5 * PULSE_EVERY_S

    def heard_on_ours(self, now: float) -> None:
        self._ours_heard, self.proven = now, self.dialled

    def heard_on_theirs(self, route: bytes, now: float) -> bool:
        """Whether the route is new. Stragglers from a replaced connection don't bring it back."""
        if route in self._old_routes:
            return False
        is_new = route != self.route
        if is_new and self.route is not None:
            self._old_routes.append(self.route)
        self.route, self._theirs_heard = route, now
        return is_new

    def hint(self, address: Address, now: float) -> None:
        """Note an address at which the machine may be.

        Anyone can forge a hint, so it is only ever tried while our link is silent.
        """
        self._hinted_at[address] = now
        if len(self._hinted_at) > MAX_ADDRESSES:
            spare = (each for each in self._hinted_at if each not in (self.proven, self.dialled))
            del self._hinted_at[min(spare, key=self._hinted_at.__getitem__)]

    def next_dial(self, now: float) -> Address | None:
        """Where to make a new link now, if anywhere. The caller must then make it."""
        fresh = [each for each, at in self._hinted_at.items() if now - at < _ALIVE_S]
        if now - self._ours_heard < _ALIVE_S:
            self._hinted_at = {
                each: at
                for each, at in self._hinted_at.items()
                if each in fresh or each == self.dialled
            }
            return None
        silence = now - max(self._ours_heard, self._dialled_at)
        has_moved = bool(fresh) and self.dialled not in fresh
        if not self._hinted_at or silence < (_HANDSHAKE_S if has_moved else REDIAL_S):
            return None
        address = fresh[0] if has_moved else next(iter(self._hinted_at))
        self._hinted_at[address] = self._hinted_at.pop(address)  # to the back of the queue
        self.dialled, self._dialled_at, self._ours_heard = address, now, _NEVER
        return address


_Socket = zmq.Socket[bytes]
# None stands for a pulse: the machine is there, with nothing to say.
Arrival = tuple[bytes, bytes | None]

_CURVE_OVERHEAD_BYTES = 33
_FAREWELL_MS = 500
# Left to itself TCP backs off for many seconds, and misses the end of a cut.
_CONNECT_TIMEOUT_MS = 600
_RECONNECT_MS = 100
_HANDSHAKE_MS = 5000
# With the queue, this keeps an honest sender well under the limit on a backlog.
_KERNEL_BUFFER_BYTES = 1024 * 1024


class Mesh:
    """The encrypted links to every admitted machine, which it dials and mends by itself."""

    def __init__(self, secret: bytes, machine: bytes, only: Interface | None, poller: zmq.Poller):
        self.contacts: dict[bytes, Contact] = {}
        self._secret, self._machine, self._only, self._poller = secret, machine, only, poller
        self._port = 0
        self._pulse_at = 0.0
        self._dealers: dict[bytes, _Socket] = {}
        self._context: zmq.Context[_Socket] = zmq.Context()
        self._gate = self._socket(zmq.REP)
        self._gate.bind("inproc://zeromq.zap.01")
        self._router = self._socket(zmq.ROUTER)
        self._router.curve_server = True
        self._router.curve_secretkey = secret
        self._router.zap_domain = b"table"
        self._router.router_mandatory = True
        self._guard = Guard(self._owns)
        self._barred: deque[bytes] = deque(maxlen=limits.MAX_ADMITTED)

    def listen(self, port: int) -> None:
        """Take that TCP port. Raises OSError when the port is busy."""
        try:
            self._router.bind(f"tcp://{self._only.ip if self._only else '*'}:{port}")
        except zmq.ZMQError as error:
            raise OSError(error.errno, error.strerror) from error
        self._port = port

    def admit(self, machine: bytes) -> bool:
        is_welcome = machine != self._machine and machine not in self._barred
        if is_welcome and len(self.contacts) < limits.MAX_ADMITTED:
            self.contacts.setdefault(machine, Contact())
        return machine in self.contacts

    def expel(self, machine: bytes) -> None:
        if contact := self.contacts.pop(machine, None):
            self._hang_up(machine, _FAREWELL_MS if contact.has_answered else 0)

    def hint(self, machine: bytes, address: Address, now: float) -> None:
        contact = self.contacts.get(machine)
        if contact is not None and self._reaches(address.ip):
            contact.hint(address, now)
            self._dial_if_due(machine, now)

    def send(self, machine: bytes, data: bytes) -> None:
        self._send_frame(machine, frames.MESSAGE + data)

    def addresses(self) -> dict[bytes, Address]:
        return {machine: each.proven for machine, each in self.contacts.items() if each.proven}

    def tick(self, now: float) -> None:
        for machine in self.contacts:
            self._dial_if_due(machine, now)
        if now >= self._pulse_at and self.contacts:
            self._pulse_at = now + 0.9 * PULSE_EVERY_S
            # Addresses are sent only when asked for, or a room of 24 would be full of them.
            missed = [key for key, each in self.contacts.items() if not each.is_alive(now)]
            asked = random.sample(missed, min(len(missed), limits.MAX_MISSED))
            pulse = frames.pulse(self._port, {}, asked)
            for machine, contact in self.contacts.items():
                self._send_on_theirs(contact, pulse)
                if contact.has_answered:
                    self._send_on_ours(machine, pulse)

    def receive(self, ready: Container[object], now: float) -> list[Arrival]:
        """Take a bounded batch of what has arrived.

        ZeroMQ takes from the ROUTER's connections in turn, and each DEALER has its share.
        """
        if self._gate in ready:
            self._answer_gate()
        arrivals: list[Arrival] = []
        if self._router in ready:
            for route, *parts in waiting(self._router, limits.MAX_FRAMES_A_POLL):
                machine = bytes.fromhex(property_of(parts[0], "User-Id"))
                if self._is_one_frame(machine, parts):
                    arrivals += self._take_on_theirs(machine, route.bytes, parts[0], now)
        for machine, dealer in [each for each in self._dealers.items() if each[1] in ready]:
            contact = self.contacts[machine]
            share = limits.MAX_FRAMES_A_POLL // len(self._dealers)
            for parts in waiting(dealer, share):
                if self._is_one_frame(machine, parts):
                    contact.heard_on_ours(now)
                    arrivals += self._take(machine, parts[0], now)
        return arrivals

    def cut_off(self) -> list[CutOff]:
        """Expels for good whoever sent a message far over the limit, and says who.

        Raises whatever the watch for such messages has raised, so that nobody plays on unguarded.
        """
        self._guard.check()
        cuts = dict.fromkeys(self._guard.cut.popleft() for _ in range(len(self._guard.cut)))
        news = [CutOff(machine, ip) for machine, ip in cuts if machine not in self._barred]
        for machine in filter(None, (cut.machine for cut in news)):
            self._barred.append(machine)
            self.expel(machine)
        return news

    def close(self) -> None:
        for machine in list(self.contacts):
            self.expel(machine)
        self._router.close(_FAREWELL_MS)
        self._gate.close()
        self._context.term()
        self._guard.close()

    def _owns(self, port: int, peer: Address) -> bool:
        return port == self._port or any(c.dialled == peer for c in list(self.contacts.values()))

    def _is_one_frame(self, machine: bytes, parts: list[zmq.Frame]) -> bool:
        ip, size = property_of(parts[0], "Peer-Address"), sum(map(len, parts))
        self._guard.delivered(descriptor_of(parts[0]), size, ip, machine)
        if len(parts) >= limits.MAX_PARTS:
            self._guard.cut.append((machine, ip))
        return len(parts) == 1

    def _socket(self, kind: int) -> _Socket:
        socket = self._context.socket(kind)
        socket.linger = 0
        socket.maxmsgsize = len(frames.MESSAGE) + MAX_MESSAGE_BYTES + _CURVE_OVERHEAD_BYTES
        socket.sndhwm, socket.rcvhwm = limits.MAX_QUEUED_OUT, limits.MAX_QUEUED_IN
        socket.rcvbuf = _KERNEL_BUFFER_BYTES
        socket.handshake_ivl = _HANDSHAKE_MS
        self._poller.register(socket, zmq.POLLIN)
        return socket

    def _reaches(self, ip: str) -> bool:
        try:
            address = parsed(ip)
        except ValueError:
            return False
        if address.is_multicast or address.is_unspecified:
            return False
        return self._only is None or self._only.holds(ip)

    def _answer_gate(self) -> None:
        """ZAP: CURVE has proved which key is calling, and we say whether it may come in."""
        for request in waiting(self._gate, limits.MAX_FRAMES_A_POLL):
            version, ticket, _, ip, _, mechanism, *keys = (part.bytes for part in request)
            key = keys[0] if mechanism == b"CURVE" else b""
            status = b"200" if key in self.contacts and self._reaches(ip.decode()) else b"400"
            self._gate.send_multipart([version, ticket, status, b"", key.hex().encode(), b""])

    def _take_on_theirs(
        self, machine: bytes, route: bytes, frame: zmq.Frame, now: float
    ) -> list[Arrival]:
        contact = self.contacts.get(machine)
        if contact is None:
            return []
        if contact.heard_on_theirs(route, now):
            self._send_on_theirs(contact, self._pulse(now))
        return self._take(machine, frame, now)

    def _take(self, machine: bytes, frame: zmq.Frame, now: float) -> list[Arrival]:
        try:
            content = frames.read(frame.bytes)
        except Malformed:
            return []
        if isinstance(content, bytes):
            return [(machine, content)]
        witness = Address(property_of(frame, "Peer-Address"), content.port)
        if self._reaches(witness.ip):
            contact = self.contacts[machine]
            contact.hint(witness, now)
            if not contact.has_answered:
                contact.proven = witness
            for seen in content.seen:
                other = self.contacts.get(seen.machine)
                if other is not None and not other.is_alive(now):
                    self.hint(seen.machine, seen.address(witness), now)
        if known := self._alive(content.missed, now):
            self._send_frame(machine, frames.pulse(self._port, known))
        return [(machine, None)]

    def _pulse(self, now: float) -> bytes:
        return frames.pulse(self._port, self._alive(self.contacts, now))

    def _alive(self, machines: Iterable[bytes], now: float) -> dict[bytes, Address]:
        contacts = {key: self.contacts[key] for key in machines if key in self.contacts}
        return {key: c.proven for key, c in contacts.items() if c.proven and c.is_alive(now)}

    def _send_frame(self, machine: bytes, frame: bytes) -> None:
        contact = self.contacts.get(machine)
        if contact and not (contact.prefers_route and self._send_on_theirs(contact, frame)):
            self._send_on_ours(machine, frame)

    def _dial_if_due(self, machine: bytes, now: float) -> None:
        address = self.contacts[machine].next_dial(now)
        if address is None:
            return
        self._hang_up(machine, 0)
        dealer = self._dealers[machine] = self._socket(zmq.DEALER)
        dealer.curve_secretkey, dealer.curve_publickey = self._secret, self._machine
        dealer.curve_serverkey = machine
        dealer.connect_timeout, dealer.reconnect_ivl = _CONNECT_TIMEOUT_MS, _RECONNECT_MS
        source = f"{self._only.ip}:0;" if self._only and not address.is_loopback else ""
        dealer.connect(f"tcp://{source}{address}")
        self._send_on_ours(machine, self._pulse(now))

    def _hang_up(self, machine: bytes, linger_ms: int) -> None:
        if (dealer := self._dealers.pop(machine, None)) is not None:
            self._poller.unregister(dealer)
            dealer.close(linger_ms)

    def _send_on_ours(self, machine: bytes, frame: bytes) -> None:
        if (dealer := self._dealers.get(machine)) is not None:
            with contextlib.suppress(zmq.Again):
                dealer.send(frame, zmq.NOBLOCK)

    def _send_on_theirs(self, contact: Contact, frame: bytes) -> bool:
        """Send on their link, and return False if it is gone. A full queue drops the frame."""
        if contact.route is not None:
            try:
                self._router.send_multipart([contact.route, frame], zmq.NOBLOCK)
            except zmq.Again:
                pass
            except zmq.ZMQError:
                contact.route = None
        return contact.route is not None


def waiting(socket: zmq.Socket[bytes], most: int) -> Iterator[list[zmq.Frame]]:
    """Up to `most` messages, each cut short a part after the limit."""
    for _ in range(most):
        if socket.closed:
            return
        try:
            message = [part := socket.recv(zmq.NOBLOCK, copy=False)]
        except zmq.Again:
            return
        while part.more:
            part = socket.recv(copy=False)
            if len(message) <= limits.MAX_PARTS:
                message.append(part)
        yield message


def descriptor_of(frame: zmq.Frame) -> int:
    try:
        return int(frame.get(zmq.SRCFD))
    except zmq.ZMQError:
        return -1


def property_of(frame: zmq.Frame, name: str) -> str:
    try:
        return str(frame.get(name))
    except (zmq.ZMQError, UnicodeError):
        return ""
