"""What the standings need of a verified transcript, and which of a table's transcripts matter.

Anyone who holds a transcript can cut it and finish it with keys of their own. So a result says who
was seated, who signed its ending, and how things stood when any two of the seated parted.
"""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from p2p_hearts.crypto.hashing import digest
from p2p_hearts.table.audit import Audit, Part
from p2p_hearts.table.charter import Charter
from p2p_hearts.table.transcript import SUFFIX, Record

FIRST_MARK = bytes(32)
MAX_LATE_CHEATS = 16  # of one table, since whoever holds a table can invent them without end


@dataclass(frozen=True)
class FinalSeat:
    """A seat as the transcript leaves it."""

    name: str
    bot: bool
    total: int
    won: bool


@dataclass(frozen=True)
class Performance:
    """One person's game. `total` is None if they did not stay to its end."""

    key: bytes
    name: str
    total: int | None
    won: bool = False
    partners: tuple[bytes, ...] = ()
    lender: bytes | None = None  # whose machine held their key, if they played on a phone
    hands: int = 0
    taken: int = 0  # the points of those hands, without charges
    moons: int = 0
    queens: int = 0


@dataclass(frozen=True)
class Parting:
    """Where one seated person who stayed last sat with one who did not."""

    stayer: bytes
    dropped: bytes
    rounds: int  # closed since the game was seated
    ahead: bytes | None  # whichever of the two had fewer points then


@dataclass(frozen=True)
class GameResult:
    """One transcript of one table. A table can have several, if it split or somebody cheated."""

    table: bytes
    round: int
    number: int  # of the table, in its round
    ending: bytes  # the running digest of all its records
    places: tuple[FinalSeat, ...] = ()
    people: tuple[Performance, ...] = ()  # empty unless it was played to its end
    seated: frozenset[bytes] = frozenset()
    stayed: frozenset[bytes] = frozenset()
    cheats: tuple[bytes, ...] = ()
    has_majority: bool = True  # the seated who stayed have more than half of the seated voices
    partings: tuple[Parting, ...] = ()
    opened: int = 0  # hands
    party: bytes = b""  # whose round it is; a game outside any party is a party of its own
    is_final: bool = False  # the leaders' table in a last round, whose winner takes the night
    is_by_stand_in: bool = False  # the party's opener has not signed the call that seated it
    unaware: frozenset[bytes] = frozenset()
    """Those who stayed, but are not shown to have seen the choice on a moon that ended it."""

    @property
    def file(self) -> str:
        return file_name(self.round, self.number, self.ending)

    @property
    def finishers(self) -> frozenset[bytes]:
        """Those for whom the game is known to have ended here."""
        return self.stayed - self.unaware

    @property
    def signers(self) -> frozenset[bytes]:
        """The seated people who signed this ending. Only they have a voice in a table's result."""
        return self.seated & self.finishers

    @property
    def played(self) -> frozenset[bytes]:
        """Those who stayed, and those who were dropped after the game had begun for them."""
        return self.stayed | {each.dropped for each in self.partings if each.rounds}


def file_name(round: int, table: int, ending: bytes) -> str:
    """The name of a game in a party's folder. Nobody can make two games with one name."""
    return f"round-{round:02}-table-{table}-{ending[:16].hex()}{SUFFIX}"


def next_mark(mark: bytes, record: Record) -> bytes:
    """The running digest of a transcript, one record further on."""
    return digest("party/copy", mark, bytes([record.kind.value]), record.data)


def ending_of(records: Iterable[Record]) -> bytes:
    """The digest that names a whole transcript."""
    mark = FIRST_MARK
    for record in records:
        mark = next_mark(mark, record)
    return mark


def result_of(
    found: Audit, table: bytes, round: int, number: int, ending: bytes, first_part: int = 0
) -> GameResult | None:
    """Sum up a game for the standings.

    None unless the transcript has a winner or a cheat. `first_part` is the charter at which a
    continued game was seated; what came before it gives only the totals.
    """
    parts = found.parts_from(first_part)
    if not parts:
        return None
    first, last, match = parts[0].charter, parts[-1].charter, parts[-1].match
    cheats = {
        part.charter.players[part.charter.person_behind(accusation.seat)].key
        for part in parts
        for accusation in part.accusations
    }
    if match.winner is None and not cheats:
        return None
    stayed = frozenset() if match.winner is None else last.people_keys
    voices = {p.key: p.voice for p in first.players if not p.bot}
    unaware = _unaware(parts[-1]) & stayed
    staying_voices = {voice for key, voice in voices.items() if key in stayed - unaware}
    return GameResult(
        table,
        round,
        number,
        ending,
        places=tuple(
            FinalSeat(player.name, player.bot, match.totals[seat], seat in match.winners)
            for seat, player in enumerate(last.players)
        ),
        people=tuple(_performances(parts)) if stayed else (),
        seated=first.people_keys,
        stayed=stayed,
        cheats=tuple(sorted(cheats)),
        has_majority=2 * len(staying_voices) > len(set(voices.values())),
        partings=tuple(_partings(parts, stayed)),
        opened=sum(hand.opened is not None for part in parts for hand in part.hands),
        party=first.terms.occasion.party if first.terms.occasion else table,
        unaware=unaware,
    )


def _unaware(last: Part) -> frozenset[bytes]:
    """A last card has one value. But a shooter can make the other choice later."""
    charter, moon = last.charter, last.match.moon
    if moon is None or charter.rules.moon != "choose":
        return frozenset()
    silent = {*charter.people.values()} & {*last.unrevealed} - {charter.person_behind(moon.shooter)}
    return frozenset(charter.players[seat].key for seat in silent)


def worth_keeping(results: Iterable[GameResult]) -> list[GameResult]:
    """Of one table's results, those that decide anything, the best first.

    They are its `endings`, and one proof against each cheat. The order of arrival does not matter,
    nor does it matter if the others are thrown away as they come.
    """
    ranked = sorted(set(results), key=_best_first)
    proofs: dict[bytes, GameResult] = {}
    for result in ranked:
        for cheat in result.cheats:
            proofs.setdefault(cheat, result)
    late = sorted(cheat for cheat, proof in proofs.items() if cheat not in proof.seated)
    for cheat in late[MAX_LATE_CHEATS:]:
        del proofs[cheat]
    kept = {*endings(ranked), *proofs.values()}
    return [result for result in ranked if result in kept]


def endings(results: Iterable[GameResult]) -> list[GameResult]:
    """Of one table's results, those by which people are scored, the best first.

    An ending gives way to a better one that has all its signers, and drops nobody whom it keeps.
    """
    best: list[GameResult] = []
    for result in sorted(results, key=_best_first):
        kept = result.seated & result.stayed
        is_overruled = any(result.signers <= b.signers and kept <= b.stayed for b in best)
        if result.signers and not is_overruled:
            best.append(result)
    return best


def _best_first(result: GameResult) -> tuple[bool, int, int, int, bytes]:
    """The order of a table's results, in which an ending precedes those that it overrules."""
    signers, kept = len(result.signers), len(result.seated & result.stayed)
    return not result.has_majority, -signers, -kept, -result.opened, result.ending


def _seat_of(key: bytes, charter: Charter) -> int | None:
    seats = (seat for seat in charter.people.values() if charter.players[seat].key == key)
    return next(seats, None)


def _performances(parts: Sequence[Part]) -> Iterator[Performance]:
    """Those of the seated people, and of the latecomers who stayed to the end."""
    first, last, match = parts[0].charter, parts[-1].charter, parts[-1].match
    chairs: dict[bytes, tuple[Charter, int]] = {}
    for charter in (first, last):
        for chair in charter.people.values():
            chairs.setdefault(charter.players[chair].key, (charter, chair))
    for key, (charter, chair) in chairs.items():
        side = (charter.players[each] for each in charter.rules.side(chair) if each != chair)
        seat, lender = _seat_of(key, last), charter.players[chair].lender
        yield Performance(
            key,
            charter.players[chair].name,
            total=None if seat is None else match.totals[seat],
            won=seat in match.winners,
            partners=tuple(player.key for player in side if not player.bot),
            lender=lender.key if lender else None,
            **_counts(key, parts),
        )


def _counts(key: bytes, parts: Iterable[Part]) -> dict[str, int]:
    counts = dict.fromkeys(("hands", "taken", "moons", "queens"), 0)
    for part in parts:
        if (seat := _seat_of(key, part.charter)) is None:
            continue
        for hand in part.hands:
            public = hand.scored.public
            counts["hands"] += 1
            counts["taken"] += hand.scored.points[seat]
            counts["moons"] += public.shooter in public.rules.side(seat)
            counts["queens"] += public.queen_taker == seat
    return counts


def _partings(parts: Sequence[Part], stayed: frozenset[bytes]) -> Iterator[Parting]:
    seated = parts[0].charter.people_keys
    ends = list(_ends_of_logs(parts))
    for pair in itertools.product(sorted(seated & stayed), sorted(seated - stayed)):
        rounds, points = next(end for end in reversed(ends) if set(pair) <= end[1].keys())
        is_level = points[pair[0]] == points[pair[1]]
        yield Parting(*pair, rounds, None if is_level else min(pair, key=points.__getitem__))


def _ends_of_logs(parts: Sequence[Part]) -> Iterator[tuple[int, dict[bytes, int]]]:
    """For each log, the rounds closed by its end, and the points that each person then had.

    The points include those of an unfinished hand, and leave out charges for leaving.
    """
    rules, rounds = parts[0].charter.rules, 0
    charges = [0] * rules.seats
    for index, part in enumerate(parts):
        for departure in part.charter.previous.departures if index else ():
            charges[departure.seat] += departure.charge
        rounds += len(part.rounds) - 1
        taken: Sequence[int] = [0] * rules.seats
        if part.last_hand and part.last_hand.number > part.match.hands_played:
            taken = part.last_hand.taken_by_side
        charged = rules.by_side(charges)
        points = {
            part.charter.players[seat].key: part.match.totals[seat] + taken[seat] - charged[seat]
            for seat in part.charter.people.values()
        }
        yield rounds, points
