"""The night's games: fetching every table's transcript, verifying it, and keeping what matters.

Each table is followed as it is played, so that little is left to do at its last card.
"""

import functools
import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from p2p_hearts.crypto.hashing import digest
from p2p_hearts.evening.effects import (
    Check,
    CheckDone,
    GameSoFar,
    OwnRecords,
    RoomEffects,
    StopChecking,
)
from p2p_hearts.evening.messages import (
    BATCH_BYTES,
    MAX_BATCH,
    MAX_OFFERS,
    Fetch,
    KeptGame,
    Offers,
    Piece,
)
from p2p_hearts.evening.statements import CalledTable
from p2p_hearts.evening.view import TableView
from p2p_hearts.review.results import (
    FIRST_MARK,
    GameResult,
    ending_of,
    next_mark,
    result_of,
    worth_keeping,
)
from p2p_hearts.table.audit import Audit, Auditor, Part, Verdict
from p2p_hearts.table.proven import Proven
from p2p_hearts.table.referee import Referee
from p2p_hearts.table.transcript import MAX_TRANSCRIPT_BYTES, Record
from p2p_hearts.wire.allowance import Allowance, Rate

MAX_ENDINGS_SEEN = 8 * MAX_OFFERS
MAX_MISSES = 3  # after which nobody waits for what a machine offers
FOLLOW_EVERY_S = 0.5
ANSWER_WITHIN_S = 2.0
SERVED_BYTES_PER_SECOND = 2 * 1024 * 1024
_ANYBODY_EVERY = 4  # turns
_LEAST_COST_BYTES = 16 * 1024  # of an answer, since it may mean reading a file


class GameFiles(Protocol):
    """The transcripts that `RoomEffects.keep` has stored."""

    def read_game(self, result: GameResult) -> list[Record] | None:
        """Read a kept game's records; None if the file has gone or changed."""

    def holds_game(self, result: GameResult) -> bool:
        """A quick look at whether the file is still whole."""


class TranscriptCopy:
    """A transcript in transit: its records, and a running digest by which two machines compare."""

    def __init__(self, records: Iterable[Record] = ()) -> None:
        self.records: list[Record] = []
        self.size = 0
        self._marks = [FIRST_MARK]
        self.extend(records)
        self.sound = len(self.records)  # so many have been checked, and no more are passed on

    @property
    def mark(self) -> bytes:
        """Of a finished transcript, this is its ending."""
        return self._marks[-1]

    def extend(self, records: Iterable[Record]) -> None:
        for record in records:
            self.records.append(record)
            self.size += len(record.data)
            self._marks.append(next_mark(self.mark, record))

    def answer(self, asked: Fetch) -> Piece:
        follows = asked.count <= self.sound and self._marks[asked.count] == asked.mark
        start, size = asked.count if follows else 0, 0
        end = start
        while end < min(self.sound, start + MAX_BATCH) and size < BATCH_BYTES:
            size += len(self.records[end].data)
            end += 1
        return Piece(asked, not follows, tuple(self.records[start:end]), end < self.sound)


class KeptResults:
    """The results that this machine has verified, and those that other machines offer it."""

    def __init__(self) -> None:
        self.by_table: dict[bytes, list[GameResult]] = {}
        self.offered: dict[bytes, tuple[KeptGame, ...]] = {}  # by machine
        self.offers = Offers(())
        self.digest = digest("party/games")
        self.lacking: set[bytes] = set()  # the endings of results whose file has been damaged
        self._seen: set[KeptGame] = set()
        self._openers: Collection[bytes] = ()  # the tables that the opener has called

    def __iter__(self) -> Iterator[GameResult]:
        return (result for results in self.by_table.values() for result in results)

    def add(self, result: GameResult) -> list[GameResult]:
        """Returns the results that decide nothing any more, which may include this very one."""
        if len(self._seen) < MAX_ENDINGS_SEEN:
            self._seen.add(KeptGame(result.table, result.ending))
        known = {each.ending: each for each in (*self.by_table.get(result.table, ()), result)}
        kept = self.by_table[result.table] = worth_keeping(known.values())
        useless = [each for each in known.values() if each not in kept]
        self.lacking -= {result.ending, *(each.ending for each in useless)}
        self._list_offers()
        return useless

    def put_first(self, openers: Collection[bytes]) -> None:
        if openers != self._openers:
            self._openers = openers
            self._list_offers()

    def lose_file(self, result: GameResult) -> None:
        """The result stands, and its transcript is fetched again."""
        self.lacking.add(result.ending)
        self._list_offers()

    def needs(self, game: KeptGame) -> bool:
        return game not in self._seen or game.ending in self.lacking

    def finished(self, table: bytes) -> list[GameResult]:
        return [each for each in self.by_table.get(table, ()) if each.stayed]

    def wanted(self, machines: Iterable[bytes]) -> dict[bytes, list[tuple[bytes, bytes]]]:
        """For each table, which of these machines offer an ending that we need, and which."""
        wanted: dict[bytes, list[tuple[bytes, bytes]]] = {}
        for machine in machines:
            for game in self.offered.get(machine, ()):
                if self.needs(game):
                    wanted.setdefault(game.table, []).append((machine, game.ending))
        return wanted

    def _list_offers(self) -> None:
        """In case they do not all fit, the best endings of the opener's tables come first."""
        games = sorted(
            (place > 0 or each.table not in self._openers, place, each.table, each.ending)
            for results in self.by_table.values()
            for place, each in enumerate(results)
            if each.ending not in self.lacking
        )
        self.offers = Offers(tuple(KeptGame(*game[2:]) for game in games[:MAX_OFFERS]))
        self.digest = digest("party/games", *sorted(ending for *_, ending in games))


@dataclass
class _Followed:
    """One table. At most one question or one check is under way, so a fault has one author."""

    table: CalledTable
    copy: TranscriptCopy = field(default_factory=TranscriptCopy)
    so_far: GameSoFar | None = None
    asked: tuple[bytes, Fetch] | None = None
    ask_at: float = 0
    turn: int = 0
    flowing: tuple[bytes, bytes | None] | None = None  # the source that is sending full pieces
    checking: bool = False
    is_filing: bool = False  # the check is of a finished game that this machine has
    source: bytes | None = None  # of the records being checked; None for our own
    is_false: bool = False  # a peer of ours has been shown some other game there
    own: list[OwnRecords] = field(default_factory=list)  # waiting for the check to end


class Games:
    def __init__(self, out: RoomEffects, files: GameFiles) -> None:
        self._out, self._files = out, files
        self.kept = KeptResults()
        self.to_reopen: list[tuple[CalledTable, bytes]] = []  # stored before a restart
        self.moved_at: dict[bytes, float] = {}  # when each table's transcript last grew
        self._shunned: set[bytes] = set()  # machines that sent a false transcript
        self._misses: Counter[bytes] = Counter()  # the times that each has not sent what it offers
        self._outdone: list[GameResult] = []  # once kept, and now to be deleted
        self._followed: dict[bytes, _Followed] = {}
        self._reopening: tuple[CalledTable, bytes] | None = None
        self._may_serve = Allowance(Rate(SERVED_BYTES_PER_SECOND, 1 / SERVED_BYTES_PER_SECOND))
        self._stored_copy = functools.lru_cache(maxsize=2)(self._read)

    @property
    def stored(self) -> list[KeptGame]:
        """Every game in the party's folder, whether or not it has been read since a restart."""
        waiting = [*self.to_reopen, *filter(None, [self._reopening])]
        return [*self.kept.offers.games, *(KeptGame(table.id, end) for table, end in waiting)]

    def undeleted(self) -> list[KeptGame]:
        """Endings that decide nothing any more, whose files a restart would have to tidy away."""
        self._outdone = list(filter(self._files.holds_game, self._outdone))
        return [KeptGame(each.table, each.ending) for each in self._outdone]

    @property
    def is_reopening(self) -> bool:
        return bool(self.to_reopen or self._reopening)

    @property
    def is_checking_own(self) -> bool:
        """Whether a game that this machine already has is yet to be among the results."""
        return self.is_reopening or any(map(self.is_filing, self._followed))

    def is_filing(self, table: bytes) -> bool:
        each = self._followed.get(table)
        return bool(each and (each.is_filing or any(own.final for own in each.own)))

    def is_false(self, table: bytes) -> bool:
        """Whether the game that we came to at that table is not the one that was called."""
        return table in self._followed and self._followed[table].is_false

    def so_far(self, table: bytes) -> GameSoFar | None:
        return self._followed[table].so_far if table in self._followed else None

    def wanted(self, linked: Iterable[bytes]) -> dict[bytes, list[tuple[bytes, bytes]]]:
        return self.kept.wanted(machine for machine in linked if machine not in self._shunned)

    def likeliest(self, linked: Iterable[bytes]) -> list[bytes]:
        """The tables that are `wanted`, first those of the machines that have let us down least."""
        wanted = self.wanted(linked)
        return sorted(wanted, key=lambda t: (min(self._misses[m] for m, _ in wanted[t]), t))

    def expected(self, linked: Iterable[bytes]) -> dict[bytes, list[tuple[bytes, bytes]]]:
        """What is `wanted` of the machines that are worth waiting for."""
        return self.wanted(machine for machine in linked if self._misses[machine] < MAX_MISSES)

    def take_offers(
        self, now: float, machine: bytes, games: tuple[KeptGame, ...], linked: Collection[bytes]
    ) -> None:
        """A game that has just ended is asked for at once."""
        offered = self.kept.offered
        for game in set(games) - set(offered.get(machine, ())):
            each = self._followed.get(game.table)
            if each and not each.asked and not self._misses[machine]:
                each.ask_at = now
        self.kept.offered = {m: offered[m] for m in linked if m in offered} | {machine: games}

    def look_over_files(self) -> None:
        for result in list(self.kept):
            if result.ending not in self.kept.lacking and not self._is_whole(result):
                self.kept.lose_file(result)

    def serve(self, now: float, machine: bytes, asked: Fetch) -> None:
        if not self._may_serve.take(now, machine, _LEAST_COST_BYTES):
            return
        copy = None
        if asked.ending is not None:
            results = self.kept.by_table.get(asked.table, ())
            result = next((each for each in results if each.ending == asked.ending), None)
            if result and result.ending not in self.kept.lacking:
                copy = self._stored_copy(result)
        elif each := self._followed.get(asked.table):
            copy = each.copy
        piece = copy.answer(asked) if copy else None
        if piece is None or (piece.afresh and asked.ending is None):
            piece = Piece(asked, False, (), False)
        if self._may_serve.take(now, machine, sum(len(record.data) for record in piece.records)):
            self._out.send([machine], piece)

    def receive(self, now: float, machine: bytes, piece: Piece) -> None:
        each, ending = self._followed.get(piece.asked.table), piece.asked.ending
        if each is None or each.asked != (machine, piece.asked):
            return
        size = sum(len(record.data) for record in piece.records)
        is_full = piece.more and (size >= BATCH_BYTES or len(piece.records) == MAX_BATCH)
        is_flowing = is_full and not (piece.afresh and each.flowing)
        each.asked, each.flowing = None, (machine, ending) if is_flowing else None
        each.ask_at = now + (0 if is_flowing else FOLLOW_EVERY_S)
        if ending is not None and not is_flowing:
            self._misses[machine] += 1  # unless this turns out to be the last piece
        if piece.afresh and (ending is None or not piece.records):
            return
        if piece.records or ending == each.copy.mark:
            self._check(each, machine, piece.afresh, piece.records, ending)

    def take_own(self, table: CalledTable, own: OwnRecords) -> None:
        each = self._followed.setdefault(table.id, _Followed(table))
        each.own = [*(waiting for waiting in each.own if waiting.final), own]
        self._check_own(each)

    def checked(self, now: float, report: CheckDone) -> bytes | None:
        """Returns the machine that is caught sending a false transcript, if one is."""
        each, found = self._followed[report.table], report.found
        each.checking = each.is_filing = False
        each.copy.sound = len(each.copy.records)
        each.is_false |= not (report.sound or each.source)
        if self._reopening and self._reopening[0].id == report.table:
            self._reopening = None
        if isinstance(found, GameResult):
            if each.source:
                self._misses[each.source] = max(0, self._misses[each.source] - 2)
            self._keep(found, each.copy.records)
            each.copy, each.flowing = TranscriptCopy(), None
        elif not report.sound or each.copy.size > MAX_TRANSCRIPT_BYTES:
            each.copy, each.flowing = TranscriptCopy(), None
        elif found != each.so_far:
            each.so_far, self.moved_at[report.table] = found, now
        liar = None if report.sound else each.source
        if liar:
            self._shunned.add(liar)
        self._check_own(each)
        return liar

    def fetch(
        self,
        now: float,
        tables: Mapping[bytes, CalledTable],
        seated: Mapping[bytes, Sequence[bytes]],
        linked: Collection[bytes],
        own: Collection[bytes],
    ) -> None:
        """Asks for what we lack of these tables.

        `seated` has the machines at each table in play; local peers tell us of `own` tables.
        """
        self._reopen_next()
        wanted = {} if self.is_reopening else self.wanted(linked)
        for table in sorted({*self._followed, *({*wanted, *seated} & tables.keys())}):
            each = self._followed.get(table) or _Followed(tables[table])
            offered, live = wanted.get(table, []), []
            if table in seated and table not in own:
                # Whoever follows a table can serve it, if we have no link to its players.
                direct = [machine for machine in seated[table] if machine in linked]
                live = [m for m in direct or sorted(linked) if m not in self._shunned]
            self._followed[table] = each
            if each.checking:
                continue
            if not (offered or table in seated or table in own):
                if self._followed.pop(table).copy.records:
                    self._out.checks.append(StopChecking(table))
            elif (offered or live) and now >= each.ask_at:
                machine, ending = self._next_source(each, offered, live)
                asked = Fetch(table, ending, len(each.copy.records), each.copy.mark)
                each.asked, each.ask_at = (machine, asked), now + ANSWER_WITHIN_S
                self._out.send([machine], asked)

    def _next_source(
        self, each: _Followed, offered: list[tuple[bytes, bytes]], live: list[bytes]
    ) -> tuple[bytes, bytes | None]:
        """The machine that has let us down the least, so that empty offers hold nothing up.

        Every few turns it is any that offers, so that none can keep us to itself.
        """
        if each.asked:
            machine, unanswered = each.asked
            self._misses[machine] += unanswered.ending is not None
            each.flowing = None
        if each.flowing:
            return each.flowing
        each.turn += 1
        fewest = min((self._misses[machine] for machine, _ in offered), default=MAX_MISSES)
        if live and (not offered or (fewest >= MAX_MISSES and each.turn % _ANYBODY_EVERY)):
            return live[each.turn % len(live)], None
        if each.turn % _ANYBODY_EVERY == 0:
            machines = sorted({machine for machine, _ in offered})
            chosen = machines[each.turn // _ANYBODY_EVERY % len(machines)]
            best = [source for source in offered if source[0] == chosen]
        else:
            best = [source for source in offered if self._misses[source[0]] == fewest]
        return best[each.turn % len(best)]

    def _is_whole(self, result: GameResult) -> bool:
        is_unwritten = any(kept == result for kept, _ in self._out.keep)
        return is_unwritten or self._files.holds_game(result)

    def _read(self, result: GameResult) -> TranscriptCopy | None:
        unwritten = next((records for kept, records in self._out.keep if kept == result), None)
        if records := unwritten or self._files.read_game(result):
            return TranscriptCopy(records)
        self.kept.lose_file(result)
        return None

    def _reopen_next(self) -> None:
        """One at a time, so that a long night is never all in memory."""
        while self.to_reopen and not self._reopening:
            table, ending = self.to_reopen[0]
            if self._followed.setdefault(table.id, _Followed(table)).checking:
                return
            del self.to_reopen[0]
            result = GameResult(table.id, table.call.round, table.number, ending)
            if records := self._files.read_game(result):
                self._reopening = table, ending
                self._check(self._followed[table.id], None, True, tuple(records), ending)

    def _check_own(self, each: _Followed) -> None:
        while each.own and not each.checking:
            own, held = each.own.pop(0), tuple(each.copy.records)
            ending = ending_of(own.records) if own.final else None
            is_news = own.records != held[: len(own.records)]
            if self.kept.needs(KeptGame(each.table.id, ending)) if ending else is_news:
                afresh = own.records[: len(held)] != held
                self._check(each, None, afresh, own.records[0 if afresh else len(held) :], ending)

    def _check(
        self,
        each: _Followed,
        source: bytes | None,
        afresh: bool,
        records: tuple[Record, ...],
        ending: bytes | None,
    ) -> None:
        afresh |= not each.copy.records
        if afresh:
            each.copy = TranscriptCopy()
        each.copy.extend(records)
        each.asked, each.checking, each.source = None, True, source
        ending = ending if ending == each.copy.mark else None
        each.is_filing = source is None and ending is not None
        self._out.checks.append(Check(each.table, afresh, records, ending, source is None))

    def _keep(self, result: GameResult, records: list[Record]) -> None:
        useless = self.kept.add(result)
        self._stored_copy.cache_clear()
        self._out.discard += useless
        self._outdone += [each for each in useless if each != result]
        if result not in useless:
            self._out.keep.append((result, records))


class Verifier:
    """Answers the room's checks. `between` is called before each record, and may raise."""

    def __init__(self, proven: Proven, between: Callable[[], None] = lambda: None) -> None:
        self._proven, self._between = proven, between
        self._auditors: dict[bytes, Auditor] = {}

    def check(self, check: Check) -> CheckDone:
        table = check.table
        auditor = self._auditors.pop(table.id, None)
        if check.afresh or auditor is None:
            auditor = Auditor(proven=self._proven)
        found = self._audit(auditor, check)
        if found is None or auditor.referee is None:
            return CheckDone(table.id, None, sound=False)
        place = table.place_among([part.charter for part in (*found.parts, *found.rest)])
        if check.ending is not None:
            where = table.id, table.call.round, table.number, check.ending
            result = None if place is None else result_of(found, *where, place)
            return CheckDone(table.id, result and table.own(result), sound=result is not None)
        self._auditors[table.id] = auditor
        if place is None:
            return CheckDone(table.id, None)
        return CheckDone(table.id, _so_far(auditor.referee, table, found.parts_from(place)))

    def forget(self, table: bytes) -> None:
        self._auditors.pop(table, None)

    def _audit(self, auditor: Auditor, check: Check) -> Audit | None:
        """Audit a table's records.

        None if the records are damaged, or begin as another table's game. So it is if a foul stands
        in the log and not as evidence: each piece of what we pass on must be sound by itself.
        """
        auditor.trusting, table = check.trusted, check.table
        for record in check.records:
            self._between()
            is_first = auditor.referee is None and not table.call.agenda.earlier
            auditor.take(record)
            referee = auditor.referee
            if referee is None or (is_first and table.place_among([referee.charter]) is None):
                return None
        found = auditor.found()
        is_sound = found.ends_cleanly and found.verdict not in (Verdict.ALTERED, Verdict.UNREADABLE)
        return found if is_sound else None


def _so_far(referee: Referee, table: CalledTable, parts: Sequence[Part]) -> GameSoFar:
    charter, public, match = referee.charter, referee.deal.public, referee.match
    players = charter.players
    trick = public.trick if public.trick.plays or not public.tricks else public.tricks[-1]
    view = TableView(
        table.number,
        tuple(player.name for player in players),
        tuple(seat for seat, player in enumerate(players) if player.bot),
        match.totals,
        public.number,
        len(public.tricks) + bool(public.trick.plays),
        tuple((play.seat, play.card) for play in trick.plays),
        taken=public.taken,
        queen=public.queen_taker,
        moon=match.moon.shooter if match.moon and (public.over or not public.tricks) else None,
        round=table.call.round,
        partners=match.rules.partners,
    )
    people = [player for player in players if not player.bot]
    is_last = match.winner is not None or public.number >= (match.rules.hands or math.inf)
    machines, keys = tuple(p.machine for p in people), tuple(p.key for p in people)
    played = (part for part in parts if len(part.rounds) > 1)  # a log's last round is open
    begun = {key for part in played for key in part.charter.people_keys}
    begun |= charter.people_keys if charter.terms.previous else set()
    seated = frozenset(each.key for each in table.people)
    return GameSoFar(view, machines, keys, not is_last, seated & begun)
