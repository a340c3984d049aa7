"""The night's record: the file from which anyone can check who won, beside the transcripts."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import Annotated

from p2p_hearts.crypto.hashing import digest
from p2p_hearts.evening.board import Board, counted_calls, names
from p2p_hearts.evening.messages import MAX_BATCH, MAX_OFFERS, MAX_STATEMENTS, KeptGame
from p2p_hearts.evening.statements import (
    MAX_STATEMENT_BYTES,
    Call,
    CalledTable,
    Opener,
    Statement,
    Wish,
)
from p2p_hearts.review.results import GameResult
from p2p_hearts.wire.codec import Limit, Malformed, decode, encode, is_newer_format
from p2p_hearts.wire.phrases import listed

RECORD_FILE = "night.record"
MAGIC = b"p2p-hearts night\n"
HEADER = MAGIC + (1).to_bytes(2, "big")
MAX_NIGHT_BYTES = MAX_STATEMENTS * (MAX_STATEMENT_BYTES + 256)
_MOST_NAMED = 4

_Batch = Annotated[tuple[Statement, ...], Limit(MAX_BATCH)]
_Claim = tuple[bytes, bytes, bytes, bool]  # a key, and the fields of a `KeyPair` in its badge


@dataclass(frozen=True)
class NightRecord:
    """Every statement but chat, and the games that the folder should hold."""

    opener: Opener
    batches: Annotated[tuple[_Batch, ...], Limit(MAX_STATEMENTS // MAX_BATCH)]
    games: Annotated[tuple[KeptGame, ...], Limit(MAX_OFFERS)]

    @classmethod
    def of(
        cls, board: Board, games: Iterable[KeptGame], but: Collection[bytes] = ()
    ) -> "NightRecord":
        statements = sorted(board.lasting(but), key=lambda each: each.tag)
        starts = range(0, len(statements), MAX_BATCH)
        batches = tuple(tuple(statements[n : n + MAX_BATCH]) for n in starts)
        kept = sorted([*dict.fromkeys(games)][:MAX_OFFERS], key=lambda g: (g.table, g.ending))
        return cls(board.opener, batches, tuple(kept))

    def board(self) -> Board:
        """Put the record's statements on a board. Raises `Malformed` if a statement is false."""
        board = Board(self.opener)
        for batch in self.batches:
            for statement in batch:
                board.pin(statement)
        return board


def folder_name(day: date, party: bytes) -> str:
    """That of a party's folder, which is the same on every machine."""
    return f"party-{day}-{party[:3].hex()}"


def write_night(record: NightRecord) -> bytes:
    return HEADER + encode(record)


def read_night(data: bytes) -> NightRecord:
    """Read a night's record from its bytes. Raises `Malformed`."""
    if not data.startswith(HEADER):
        is_newer = is_newer_format(data, HEADER)
        raise Malformed("it is from a newer version" if is_newer else "it is not a night's record")
    return decode(NightRecord, data[len(HEADER) :], MAX_NIGHT_BYTES)


@dataclass(frozen=True)
class NightResult:
    """What a set of statements and games says of the night. It needs no transcript to be read."""

    calls: dict[bytes, Call]  # those that count, in order
    tables: dict[bytes, CalledTable]  # of those calls
    games: tuple[KeptGame, ...]  # at those tables
    names: dict[bytes, str]
    digest: bytes
    signers: tuple[bytes, ...]  # the keys whose badges sign that digest
    partial: str  # why these may not be the whole night's games; empty if nothing says so
    claims: tuple[_Claim, ...]
    voiced: set[bytes]  # the stand-ins' calls that could count

    def counting(self, results: Iterable[GameResult]) -> list[GameResult]:
        """Those of these games that count, each marked by whose word it does."""
        return [
            replace(result, is_by_stand_in=table.call.id in self.voiced)
            for result in results
            if (table := self.tables.get(result.table))
        ]

    @property
    def first_call(self) -> Call | None:
        return min(
            self.calls.values(), key=lambda c: (c.round, c.numbers_taken, c.id), default=None
        )


def night_result(
    board: Board, games: Collection[KeptGame], but: Collection[bytes] = ()
) -> NightResult:
    """Work out which calls and games count.

    `but` are calls that this machine has yet to judge, which play no part.
    """
    held = counted_calls(board, {game.table for game in games}, but)
    calls = held.counted
    tables = {id: table for id, table in board.tables.items() if table.call.id in calls}
    counted = sorted({(game.table, game.ending) for game in games if game.table in tables})
    claims = _claims(board, calls.values())
    parts = [*sorted(calls.keys() & held.voiced), *(ending for _, ending in counted)]
    parts += [by + new + old + bytes([hands_over]) for by, new, old, hands_over in claims]
    result = digest("party/result", b"".join(sorted(calls)), *parts)
    shown = names(board, calls.values())
    signers = sorted(
        {
            member.key
            for member in board.members.values()
            if member.badge.result == result and member.badge.wish is not Wish.WATCH
        }
    )
    partial = _why_partial(tables.values(), {table for table, _ in counted}, signers, shown)
    kept = tuple(KeptGame(*game) for game in counted)
    return NightResult(
        calls, tables, kept, shown, result, tuple(signers), partial, claims, held.voiced
    )


def has_rounds_left(board: Board, result: NightResult) -> bool:
    """Whether the opener says that there are more rounds than this result has."""
    return board.opener_says is not None and _last(result) < board.opener_says.agenda.last_round


def has_ended(board: Board, result: NightResult) -> bool:
    """False if the opener signed this result, and stayed for more rounds or had seen one called.

    Every round's result is signed, so that is all that tells a whole record from an early one.
    """
    signed = (m for m in board.members.values() if m.badge.result == result.digest)
    badges = [member.badge for member in signed if member.key == board.opener.key]
    if not (badges and board.opener_says and has_rounds_left(board, result)):
        return True
    return board.opener_says.round <= _last(result) and any(badge.left for badge in badges)


def _last(result: NightResult) -> int:
    return max((call.round for call in result.calls.values()), default=0)


def _claims(board: Board, calls: Iterable[Call]) -> tuple[_Claim, ...]:
    """Those by or about people on the rolls. They are in the result, so its signers have seen them.

    An old laptop may agree and go home before the first call.
    """
    keys = {entrant.key for call in calls if call.agenda.club for entrant in call.roll}
    pairs = ((m.key, pair) for m in board.members.values() for pair in m.badge.same)
    said = {(by, p.new, p.old, p.hands_over) for by, p in pairs if by in keys or p.new in keys}
    return tuple(sorted(said))


def _why_partial(
    tables: Collection[CalledTable],
    finished: Collection[bytes],
    signers: Collection[bytes],
    shown: Mapping[bytes, str],
) -> str:
    """A table has no result, or no more than half of the last round's machines have signed."""
    latest: dict[tuple[int, bytes], CalledTable] = {}
    for table in sorted(tables, key=lambda t: (t.id in finished, t.call.numbers_taken, t.id)):
        latest |= {(table.call.round, each.key): table for each in table.people}
    for table in sorted(tables, key=lambda each: (each.call.round, each.number, each.id)):
        is_replaced = any(latest[table.call.round, each.key] != table for each in table.people)
        if table.id not in finished and not is_replaced:
            return (
                f"These standings are partial: table {table.number} of round {table.call.round} "
                "has no result."
            )
    last = max((table.call.round for table in tables), default=0)
    seated = [each for table in tables if table.call.round == last for each in table.people]
    signed = {each.machine for each in seated if each.key in signers}
    if not seated or 2 * len(signed) > len({each.machine for each in seated}):
        return ""
    people = sorted(shown[key] for key in signers if key in shown)
    who = listed(people) if len(people) <= _MOST_NAMED else f"{len(people)} people"
    signed_by = f"they are signed only by {who}" if people else "nobody has signed them"
    return f"These standings are partial: {signed_by}, and the others may have played on."
