"""What signatures alone establish in a transcript. No proof is checked here, so it is quick."""

import contextlib
from collections.abc import Iterator
from typing import BinaryIO

from p2p_hearts.table.charter import Charter, read_signed
from p2p_hearts.table.entry import Entry
from p2p_hearts.table.evidence import TwoAnswers, read_evidence
from p2p_hearts.table.transcript import CutShort, Kind, Record, Unreadable, read_records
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
