"""Cuts a link on which libzmq is piling up a message without end.

libzmq limits each part of a message, and the number of whole messages. It keeps any number of
parts, out of our sight, until the last one comes. Linux counts what each connection has received,
so a thread compares that with what was delivered whenever the process has grown. It is one thread
for all meshes, because two of them may dial the same address.
"""

import contextlib
import mmap
import os
import socket
import stat
import sys
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from p2p_hearts.net import limits
from p2p_hearts.net.notice import Address

_TCP_INFO = 11
_BYTES_RECEIVED = slice(128, 136)  # of `struct tcp_info`


@dataclass(frozen=True)
class _Connection:
    """One TCP connection of this process, with the bytes that Linux has received on it."""

    descriptor: int
    inode: int
    port: int
    peer: Address
    received: int


def resident_bytes(statm: BinaryIO) -> int:
    statm.seek(0)
    return int(statm.read(256).split()[1]) * mmap.PAGESIZE


def open_descriptors() -> list[int]:
    return [int(path.name) for path in Path("/proc/self/fd").iterdir()]


def connections(descriptors: list[int]) -> Iterator[tuple[_Connection, socket.socket]]:
    """Yield the descriptors that are TCP connections, each on a copy that libzmq cannot close."""
    for descriptor in descriptors:
        with contextlib.suppress(OSError):
            if not stat.S_ISSOCK(os.fstat(descriptor).st_mode):
                continue
            with socket.fromfd(descriptor, socket.AF_INET, socket.SOCK_STREAM) as copy:
                info = copy.getsockopt(socket.IPPROTO_TCP, _TCP_INFO, _BYTES_RECEIVED.stop)
                received = int.from_bytes(info[_BYTES_RECEIVED], sys.byteorder)
                inode, port = os.fstat(copy.fileno()).st_ino, copy.getsockname()[1]
                peer = Address(*copy.getpeername()[:2])
                yield _Connection(descriptor, inode, port, peer, received), copy


IS_WATCHED = sys.platform == "linux"
_LOOK_EVERY_S = 0.05
_GROWTH_BYTES = 4 * 1024 * 1024
# Memory freed by a cut can be filled again without the process growing.
_WARY_S = 60
_FRAME_OVERHEAD_BYTES = 42  # CURVE's, and the longest header


class Guard:
    """One mesh's place under the watch. `owns(our port, their address)` picks out its links."""

    def __init__(self, owns: Callable[[int, Address], bool]) -> None:
        self.owns = owns
        # For each link that was cut: the machine, if the link ever said who, and its IP address.
        self.cut: deque[tuple[bytes | None, str]] = deque(maxlen=limits.MAX_ADMITTED)
        self.failure: BaseException | None = None  # of the watch, for `check` to raise
        self._senders: dict[int, tuple[int, str, bytes]] = {}
        if IS_WATCHED:
            _WATCH.add(self)

    def close(self) -> None:
        _WATCH.remove(self)

    def check(self) -> None:
        """Raise, on the mesh's own thread, whatever has kept the watch from doing its work."""
        failure, self.failure = self.failure, None
        if failure:
            raise failure

    def delivered(self, descriptor: int, size: int, ip: str, machine: bytes) -> None:
        if descriptor < 0:
            self.close()  # this libzmq hides the link, so honest bytes would count as a backlog
        elif IS_WATCHED:
            _WATCH.credit(descriptor, size + _FRAME_OVERHEAD_BYTES)
            with contextlib.suppress(OSError):
                self._senders[descriptor] = os.fstat(descriptor).st_ino, ip, machine

    def blame(self, link: _Connection) -> None:
        """Note whose link was cut.

        Descriptors are used again, so a name needs the same socket and the same address.
        """
        inode, ip, machine = self._senders.get(link.descriptor, (0, "", b""))
        is_known = (inode, ip) == (link.inode, link.peer.ip)
        self.cut.append((machine if is_known else None, link.peer.ip))


class _Watch:
    """Compares bytes received and delivered, on a thread that runs while there is a guard."""

    def __init__(self) -> None:
        self._joining, self._counting = threading.Lock(), threading.Lock()
        self._stop, self._thread = threading.Event(), threading.Thread()
        self._guards: tuple[Guard, ...] = ()
        self._delivered: Counter[int] = Counter()  # by descriptor, since the last count
        self._counted: dict[int, tuple[int, int]] = {}  # by inode: received, and not delivered

    def add(self, guard: Guard) -> None:
        with self._joining:
            self._guards += (guard,)
            if not self._thread.is_alive():
                self._stop.clear()
                self._thread = threading.Thread(target=self._run, name="backlog", daemon=True)
                self._thread.start()

    def remove(self, guard: Guard) -> None:
        with self._joining:
            self._guards = tuple(each for each in self._guards if each is not guard)
            if not self._guards and self._thread.is_alive():
                self._stop.set()
                self._thread.join()

    def credit(self, descriptor: int, size: int) -> None:
        with self._counting:
            self._delivered[descriptor] += size

    def _run(self) -> None:
        least, wary_until, statm = 0, 0.0, None
        while not self._stop.wait(_LOOK_EVERY_S):
            try:
                # It is kept open, since opening it costs far more than reading it.
                statm = statm or Path("/proc/self/statm").open("rb", buffering=0)  # noqa: SIM115
                size = resident_bytes(statm)
                least = min(least, size)
                if size - least >= _GROWTH_BYTES or time.monotonic() < wary_until:
                    least = size
                    wary_until = time.monotonic() + _WARY_S if self._count() else wary_until
            except OSError:
                pass  # out of descriptors, or there is no /proc
            except BaseException as error:
                for guard in self._guards:
                    guard.failure = error
        if statm:
            statm.close()

    def _count(self) -> bool:
        """Bring each link's backlog up to date, cut those over the limit, and say if any was."""
        descriptors = open_descriptors()
        with self._counting:
            delivered, self._delivered = self._delivered, Counter()
        before, self._counted, total, has_cut = self._counted, {}, 0, False
        for link, connection in connections(descriptors):
            received, backlog = before.get(link.inode, (0, 0))
            backlog = max(0, backlog + link.received - received - delivered[link.descriptor])
            self._counted[link.inode] = link.received, backlog
            owners = [guard for guard in self._guards if guard.owns(link.port, link.peer)]
            if not owners or not backlog:
                continue
            total += backlog
            is_over = backlog > limits.MAX_BACKLOG_BYTES
            if is_over or total > limits.MAX_BACKLOGS_BYTES:
                has_cut = True
                with contextlib.suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)
            for guard in owners if is_over else ():
                guard.blame(link)
        return has_cut


_WATCH = _Watch()
