"""Comparing two copies of a chain: a summary of ours, and the records that theirs lacks."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Annotated

from p2p_hearts.table.chain import Chain
from p2p_hearts.table.charter import MAX_SEATS, SeatNumber
from p2p_hearts.table.transcript import Record, write_evidence
from p2p_hearts.wire.codec import Bytes32, Count, Limit

MAX_BATCH_RECORDS = 256
BATCH_BYTES = 96 * 1024
RECENT_LOGS = 8
RECENT_ROUNDS = 16

Seats = Annotated[tuple[SeatNumber, ...], Limit(MAX_SEATS)]


@dataclass(frozen=True)
class Progress:
    game: Bytes32
    rounds: Count


@dataclass(frozen=True)
class Have:
    """What the sender holds. The last three fields describe the last of `logs`."""

    logs: Annotated[tuple[Progress, ...], Limit(RECENT_LOGS)]
    history: Bytes32 | None
    entered: Seats
    convicted: Seats


@dataclass(frozen=True)
class Records:
    records: Annotated[tuple[Record, ...], Limit(MAX_BATCH_RECORDS)]
    more: bool


def what_we_have(chain: Chain) -> Have:
    if not chain.logs:
        return Have((), None, (), ())
    logs = tuple(Progress(log.charter.game, log.referee.round) for log in chain.logs[-RECENT_LOGS:])
    referee = chain.head.referee
    return Have(logs, referee.history, tuple(referee.entered), tuple(chain.head.fouls))


def what_they_lack(chain: Chain, have: Have) -> Records:
    batch: list[Record] = []
    size = 0
    for record in _lacking(chain, have):
        if size >= BATCH_BYTES or len(batch) == MAX_BATCH_RECORDS:
            return Records(tuple(batch), more=True)
        batch.append(record)
        size += len(record.data)
    return Records(tuple(batch), more=False)


def _lacking(chain: Chain, have: Have) -> Iterator[Record]:
    if not have.logs:
        yield from (log.charter_record for log in chain.logs[:1])
        return
    for progress in reversed(have.logs):
        index = chain.index(progress.game)
        if index is None:
            continue
        if progress is not have.logs[-1]:
            # They went on under a charter that we lack. If ours did too, they may prefer it.
            if chain.end_of(index) is not None:
                yield from _rest(chain, index, progress.rounds, (), ())
        elif _has_forked(chain, index, have):
            # Someone signed twice. Our version of the last rounds will show them who.
            yield from _rest(chain, index, max(0, progress.rounds - RECENT_ROUNDS), (), ())
        else:
            yield from _rest(chain, index, progress.rounds, have.entered, have.convicted)
        return


def _has_forked(chain: Chain, index: int, have: Have) -> bool:
    rounds, theirs = chain.logs[index].referee.rounds, have.logs[-1].rounds
    return theirs < len(rounds) and rounds[theirs].history != have.history


def _rest(
    chain: Chain, index: int, start: int, entered: Collection[int], convicted: Collection[int]
) -> Iterator[Record]:
    log, end = chain.logs[index], chain.end_of(index)
    yield from (write_evidence(f.evidence) for s, f in log.fouls.items() if s not in convicted)
    for round in range(start, log.referee.round + 1 if end is None else end):
        for seat, record in log.entries(round).items():
            if round > start or seat not in entered:
                yield record
    if end is not None:
        yield chain.logs[index + 1].charter_record
