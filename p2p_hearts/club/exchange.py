"""Passing on the nights that each machine lacks, one file at a time. Any message may be lost."""

import contextlib
import math
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Annotated, Protocol, cast

from p2p_hearts.club.nights import ClubHistory, NightHeading
from p2p_hearts.wire.allowance import Allowance, Rate
from p2p_hearts.wire.codec import Bytes32, Count, Limit, Malformed, decode_any, encode

MAX_NIGHTS_OFFERED = 1024
MAX_NIGHT_FILE_BYTES = 16 * 1024 * 1024
PIECE_BYTES = 64 * 1024
PIECES_PER_SECOND = 16  # to one machine
OFFER_EVERY_S = 5
ASK_AGAIN_S = 2
STILL_FETCHING_S = 120  # since a machine's last request; it checks each game before the next
MAX_UNANSWERED = 15  # requests for one file, before another machine is asked


@dataclass(frozen=True)
class NightsHeld:
    """The digests of the sender's nights, each after those that back it."""

    club: Bytes32
    nights: Annotated[tuple[Bytes32, ...], Limit(MAX_NIGHTS_OFFERED)]


@dataclass(frozen=True)
class NightFetch:
    night: Bytes32
    ending: Bytes32 | None  # None: the night's record
    offset: Count


@dataclass(frozen=True)
class NightPiece:
    """One that is not full is the file's last."""

    asked: NightFetch
    data: Annotated[bytes, Limit(PIECE_BYTES)]


ClubMessage = NightsHeld | NightFetch | NightPiece


class NightStore(Protocol):
    """Where a machine keeps one club's nights."""

    @property
    def history(self) -> ClubHistory: ...

    @property
    def is_busy(self) -> bool:
        """Whether it is still checking or writing what it was given, and so takes no more."""

    def read(self, night: bytes, ending: bytes | None, offset: int, size: int) -> bytes | None:
        """Part of the record or of a game of a night that is held; None if the file is gone."""

    def examine(self, record: bytes) -> NightHeading:
        """Check a night's record, and return its heading.

        Raises `Malformed` unless it is a true record of some club's night.
        """

    def lacks(self, record: bytes) -> list[bytes]:
        """The endings of the games of that night that are not held."""

    def add_game(self, record: bytes, ending: bytes, data: bytes) -> None:
        """Takes it, to check and keep. Raises `Malformed` unless it is that game of that night."""

    def add_night(self, record: bytes) -> None:
        """Keep a night's record, once all its games are held and checked."""


@dataclass
class _Download:
    source: bytes
    night: bytes
    record: bytes = b""
    endings: list[bytes] = field(default_factory=list)  # still to come, after the record
    data: bytearray = field(default_factory=bytearray)
    asked_at: float = -math.inf
    is_answered: bool = True
    unanswered: int = 0

    @property
    def is_complete(self) -> bool:
        return bool(self.record) and not self.endings

    @property
    def next(self) -> NightFetch:
        return NightFetch(self.night, self.endings[0] if self.record else None, len(self.data))


class NightExchange:
    """A night's record comes first, and its games only if the club backs it. So a stranger can
    make nobody store or verify a game."""

    def __init__(self, store: NightStore) -> None:
        self._store = store
        self._offers: dict[bytes, tuple[bytes, ...]] = {}  # by machine
        self._failures = Counter[bytes]()  # by machine
        self._liars: set[bytes] = set()
        self._unbacked: dict[bytes, dict[bytes, NightHeading]] = {}  # by machine, then night
        self._download: _Download | None = None
        self._offer_at = 0.0
        self._offered: tuple[frozenset[bytes], tuple[bytes, ...]] = frozenset(), ()
        self._asked_at: dict[bytes, float] = {}  # when each machine last fetched, or else came
        self._may_serve = Allowance(Rate(PIECES_PER_SECOND, 1 / PIECES_PER_SECOND))

    @property
    def awaited(self) -> int:
        """How many nights are on offer that this machine means to fetch."""
        return len({night for _, night in self._wanted()})

    def is_busy(self, now: float) -> bool:
        """Whether nights may yet come to this machine, or somebody may yet fetch some from it."""
        return bool(self.awaited) or any(
            machine not in self._offers or not set(self._offered[1]) <= set(self._offers[machine])
            for machine, asked_at in self._asked_at.items()
            if now - asked_at < STILL_FETCHING_S
        )

    def step(
        self,
        now: float,
        present: Collection[bytes],
        inbox: Iterable[tuple[bytes, bytes]],
        may_tell: bool,
    ) -> list[tuple[bytes, bytes]]:
        """The messages to send. `present` are the machines of the people at this night, and
        `may_tell` says that it is known to be the club's own."""
        sends: list[tuple[bytes, ClubMessage]] = []
        for sender, data in inbox:
            if sender in present and sender not in self._liars:
                with contextlib.suppress(Malformed):
                    message = cast(ClubMessage, decode_any(ClubMessage, data, 2 * PIECE_BYTES))
                    sends += self._receive(now, sender, message, may_tell)
        self._finish()
        self._offers = {
            machine: held for machine, held in self._offers.items() if machine in present
        }
        self._unbacked = {m: held for m, held in self._unbacked.items() if m in present}
        self._asked_at = {machine: self._asked_at.get(machine, now) for machine in present}
        history = self._store.history
        nights = tuple(history.backed)[-MAX_NIGHTS_OFFERED:] if may_tell else ()
        offer = frozenset(present), nights
        if now >= self._offer_at or offer != self._offered:
            self._offer_at, self._offered = now + OFFER_EVERY_S, offer
            sends += [(machine, NightsHeld(history.club, nights)) for machine in present]
        sends += self._ask(now)
        return [(machine, encode(message, among=ClubMessage)) for machine, message in sends]

    def _receive(
        self, now: float, sender: bytes, message: ClubMessage, may_tell: bool
    ) -> list[tuple[bytes, ClubMessage]]:
        download, history = self._download, self._store.history
        match message:
            case NightsHeld(history.club, nights):
                self._offers[sender] = nights
                held_back = self._unbacked.get(sender, {})
                self._unbacked[sender] = {n: held_back[n] for n in nights if n in held_back}
            case NightFetch(night, ending, offset) if may_tell and night in history.backed:
                if self._may_serve.take(now, sender):
                    self._asked_at[sender] = now
                    data = self._store.read(night, ending, offset, PIECE_BYTES)
                    return [] if data is None else [(sender, NightPiece(message, data))]
            case NightPiece(asked, data) if download and download.source == sender:
                if not (download.is_complete or self._store.is_busy) and asked == download.next:
                    self._take(download, data)
        return []

    def _take(self, download: _Download, data: bytes) -> None:
        download.data += data
        download.is_answered = True
        try:
            if len(download.data) > MAX_NIGHT_FILE_BYTES:
                raise Malformed("a night's file is too long")
            if len(data) < PIECE_BYTES:
                self._take_file(download, bytes(download.data))
                download.data, download.unanswered = bytearray(), 0
        except Malformed:
            self._liars.add(download.source)
            self._download = None

    def _take_file(self, download: _Download, data: bytes) -> None:
        store = self._store
        if download.record:
            store.add_game(download.record, download.endings.pop(0), data)
        else:
            heading = store.examine(data)
            if (heading.digest, heading.club) != (download.night, store.history.club):
                raise Malformed("it is not the night that was offered")
            if not store.history.backing.backs(heading):
                self._unbacked.setdefault(download.source, {})[download.night] = heading
                self._failures[download.source] += 1
                self._download = None
                return
            download.record, download.endings = data, store.lacks(data)

    def _finish(self) -> None:
        """Keeps the night that has come, once the store has dealt with its games."""
        download = self._download
        if download and download.is_complete and not self._store.is_busy:
            self._download = None
            try:
                self._store.add_night(download.record)
            except Malformed:
                self._liars.add(download.source)

    def _wanted(self) -> list[tuple[bytes, bytes]]:
        """Each source and night, beginning with the sources that have failed us least."""
        history, wanted = self._store.history, []
        for machine in sorted(self._offers.keys() - self._liars, key=self._trust):
            held_back = self._unbacked.get(machine, {})
            wanted += [
                (machine, night)
                for night in self._offers[machine]
                if night not in history.backed
                and (night not in held_back or history.backing.backs(held_back[night]))
            ]
        return wanted

    def _trust(self, machine: bytes) -> tuple[int, bytes]:
        return self._failures[machine], machine

    def _ask(self, now: float) -> list[tuple[bytes, ClubMessage]]:
        if self._store.is_busy:
            return []
        download = self._download
        if download and (
            download.unanswered > MAX_UNANSWERED or download.source not in self._offers
        ):
            self._failures[download.source] += 1
            download = None
        if download is None and (wanted := self._wanted()):
            download = _Download(*wanted[0])
        self._download = download
        if download is None:
            return []
        if now < download.asked_at + (
            1 / PIECES_PER_SECOND if download.is_answered else ASK_AGAIN_S
        ):
            return []
        if not download.is_answered:
            download.unanswered += 1
        download.asked_at, download.is_answered = now, False
        return [(download.source, download.next)]
