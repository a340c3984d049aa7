"""What signatures alone establish: a transcript's charters and entries, and forks between files.

No proof is checked here, so it is quick. Only two signed entries for one place of one log accuse
anybody. Files that end at different points, or go on under different charters, have no such pair.
"""

import contextlib
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import BinaryIO

from p2p_hearts.table.audit import Audit, Part, judge
from p2p_hearts.table.charter import Charter, read_signed
from p2p_hearts.table.entry import Entry
from p2p_hearts.table.events import Accusation
from p2p_hearts.table.transcript import (
    CutShort,
    Kind,
    Record,
    TwoAnswers,
    Unreadable,
    read_evidence,
    read_records,
)
from p2p_hearts.wire.codec import Malformed

_DAMAGE = (CutShort, Malformed, Unreadable)


def records(stream: BinaryIO) -> Iterator[Record]:
    """Yield a transcript's records, as far as the file can be read."""
    with contextlib.suppress(*_DAMAGE):
        yield from read_records(stream)


def charters(stream: BinaryIO) -> Iterator[Charter]:
    """Those that every seat signed, as far as the file can be read."""
    with contextlib.suppress(*_DAMAGE):
        for record in read_records(stream):
            if record.kind is Kind.CHARTER:
                yield read_signed(record.data)


def signed_entries(stream: BinaryIO) -> Iterator[Entry]:
    """Those that a seat signed under the charter before them, evidence included."""
    charter = None
    with contextlib.suppress(*_DAMAGE):
        for record in read_records(stream):
            if record.kind is Kind.CHARTER:
                charter = read_signed(record.data)
            elif charter:
                yield from (entry for entry in _entries(record) if _is_under(charter, entry))


def _entries(record: Record) -> tuple[Entry, ...]:
    if record.kind is Kind.ENTRY:
        return (Entry.read(record.data),)
    evidence = read_evidence(record)
    return () if isinstance(evidence, TwoAnswers) else evidence


def _is_under(charter: Charter, entry: Entry) -> bool:
    keys = [player.key for player in charter.players][entry.seat :]
    return entry.game == charter.game and bool(keys) and entry.is_signed_with(keys[0])


@dataclass(frozen=True)
class Fork:
    """The seat signed one thing for this round in one file, and another in `other`."""

    game: bytes
    round: int
    seat: int
    other: str


def find_forks(files: Iterable[tuple[str, Iterable[Entry]]]) -> dict[str, list[Fork]]:
    """The forks in each file. The entries must be authentic; only a hash of each is kept."""
    said: dict[tuple[bytes, int, int, bytes], dict[bytes, list[str]]] = defaultdict(dict)
    for name, entries in files:
        for entry in entries:
            versions = said[entry.game, entry.round, entry.seat, entry.history]
            versions.setdefault(hashlib.sha256(entry.body).digest(), []).append(name)
    forks: dict[str, list[Fork]] = defaultdict(list)
    for (game, round, seat, _), versions in said.items():
        for names in versions.values():
            others = [other for each in versions.values() if each is not names for other in each]
            for name in names:
                if other := next((other for other in others if other != name), None):
                    forks[name].append(Fork(game, round, seat, other))
    return forks


def with_forks(found: Audit, forks: Sequence[Fork]) -> Audit:
    """The audit, with an accusation against each seat that signed something else elsewhere."""
    parts = [*(_accuse(part, forks) for part in found.parts), *found.rest]
    accused = judge(parts, ends_cleanly=found.ends_cleanly)
    return accused if accused.accusation else found


def _accuse(part: Part, forks: Sequence[Fork]) -> Part:
    charter, accusations = part.charter, list(part.accusations)
    for fork in forks:
        if fork.game == charter.game and all(each.seat != fork.seat for each in accusations):
            name, when = charter.full_name(fork.seat), part.rounds[: fork.round + 1][-1]
            text = f"{name} signed two versions of one move: one here, the other in {fork.other}."
            accusations.append(Accusation(fork.seat, when.hand, when.trick, text))
    return replace(part, accusations=accusations)
