"""The logs of one game as a peer keeps them, charter after charter."""

from p2p_hearts.table.charter import VERSION, Charter
from p2p_hearts.table.deal import Phase
from p2p_hearts.table.entry import Entry
from p2p_hearts.table.events import Event, Scored
from p2p_hearts.table.proven import Proven
from p2p_hearts.table.referee import Foul, Referee, Settle, Stray, settle_now
from p2p_hearts.table.succession import check_succession
from p2p_hearts.table.transcript import MAX_CHARTERS, Evidence, Kind, Record, write_evidence
from p2p_hearts.wire.codec import Malformed

MAX_ROUNDS_AHEAD = 16


class Log:
    """One charter's log. Entries may come twice, early, or from a fork."""

    def __init__(self, charter: Charter, record: Record, proven: Proven | None = None) -> None:
        self.charter = charter
        self.charter_record = record
        self.referee = Referee(charter, proven)
        self.fouls: dict[int, Foul] = {}  # by seat
        self._closed: list[Record] = []  # of the closed rounds, in the transcript's order
        self._starts = [0]  # by round: how many of those come before it
        self._open: dict[int, Record] = {}  # of the open round, by seat
        self._early: dict[tuple[int, int], Entry] = {}

    def offer(self, entry: Entry, settle: Settle = settle_now) -> list[Event] | None:
        """The events of an entry that extends the log, or None. A foul goes to `fouls`."""
        referee = self.referee
        if entry.round > referee.round:
            self._hold(entry)
            return None
        stored = self.entries(entry.round).get(entry.seat)
        if stored and stored.data == entry.data:
            return None
        foul = self.fouls.get(entry.seat)
        if foul and foul.evidence == (entry,):
            return None
        if stored or entry.round < referee.round:
            self.accuse((Entry.read(stored.data), entry) if stored else (entry,))
            return None
        try:
            told = referee.accept(entry, settle)
        except Stray:
            return None
        except Foul as new_foul:
            self.fouls.setdefault(new_foul.accusation.seat, new_foul)
            return None
        self._open[entry.seat] = Record(Kind.ENTRY, entry.data)
        if referee.round > entry.round:
            self._closed += self.entries(entry.round).values()
            self._starts.append(len(self._closed))
            self._open = {}
        if foul and len(foul.entries) == 1 and foul.entries[0].contradicts(entry):
            # The refused entry proves nothing once its round is closed; the pair always will.
            self.fouls[entry.seat] = referee.judge((*foul.entries, entry))
        return told

    def accuse(self, evidence: Evidence) -> None:
        """Keep what the evidence proves. A double signature displaces any other foul, since it
        alone holds wherever the log ends.
        """
        try:
            foul = self.referee.judge(evidence)
        except Stray:
            return
        known = self.fouls.get(foul.accusation.seat)
        if known is None or (foul.is_double and not known.is_double):
            self.fouls[foul.accusation.seat] = foul

    def next_early(self) -> Entry | None:
        """An entry that came before its round, and whose round has now opened."""
        due = [place for place in self._early if place[0] <= self.referee.round]
        return self._early.pop(min(due)) if due else None

    def entries(self, round: int) -> dict[int, Record]:
        """The entries of one round, in the order of their seats."""
        if round == len(self._starts) - 1:
            return dict(sorted(self._open.items()))
        records = self._closed[self._starts[round] : self._starts[round + 1]]
        return dict(zip(self.referee.rounds[round].owed_by, records, strict=True))

    def fouls_within(self, rounds: int) -> dict[int, Foul]:
        """The fouls that can still be proved if the log ends after so many rounds."""
        return {
            seat: foul
            for seat, foul in sorted(self.fouls.items())
            if foul.is_double or foul.entries[0].round <= rounds
        }

    def cheats(self, rounds: int | None = None) -> set[int]:
        """The seats of the people whose machines are convicted."""
        fouls = self.fouls if rounds is None else self.fouls_within(rounds)
        return {self.charter.person_behind(seat) for seat in fouls}

    def records(self, rounds: int | None = None) -> list[Record]:
        """This log's part of the transcript, cut after `rounds` if a later charter says so."""
        end = self.referee.round if rounds is None else rounds
        # Of the rounds left open, only a reveal is worth keeping: each seed in it is checked.
        revealing = rounds is None and self.referee.deal.phase is Phase.REVEAL
        return [
            self.charter_record,
            *self._closed[: self._starts[min(end, self.referee.round)]],
            *(self.entries(end).values() if revealing else ()),
            *(write_evidence(foul.evidence) for foul in self.fouls_within(end).values()),
        ]

    def _hold(self, entry: Entry) -> None:
        place = entry.round, entry.seat
        near = entry.round <= self.referee.round + MAX_ROUNDS_AHEAD
        if near and place not in self._early and self.referee.is_authentic(entry):
            self._early[place] = entry


class Chain:
    """Every log of one game, in order. For the players it is one game and one file."""

    def __init__(self, proven: Proven | None = None) -> None:
        self._proven = proven
        self.logs: list[Log] = []

    @property
    def head(self) -> Log:
        return self.logs[-1]

    @property
    def version(self) -> int:
        """The format's version. A game keeps the one that it began in."""
        return self.head.charter.terms.version if self.logs else VERSION

    def index(self, game: bytes) -> int | None:
        return next((i for i, log in enumerate(self.logs) if log.charter.game == game), None)

    def end_of(self, index: int) -> int | None:
        """How many of this log's rounds count, if a later charter has ended it."""
        previous = self.logs[index + 1].charter.terms.previous if self.logs[index + 1 :] else None
        return previous.rounds if previous else None

    def place_for(self, charter: Charter) -> int:
        """Where the charter would stand in the chain. Raises `Malformed` if nowhere."""
        if charter.terms.previous is None:
            if self.logs:
                raise Malformed("a charter of another game")
            return 0
        before = self.index(charter.terms.previous.game)
        if before is None or before + 1 >= MAX_CHARTERS:
            raise Malformed("a charter that follows an unknown game")
        log = self.logs[before]
        check_succession(log.referee, log.fouls_within(charter.terms.previous.rounds), charter)
        return before + 1

    def adopt(self, charter: Charter, record: Record) -> None:
        """Put the charter in its place, instead of any that stood there or after."""
        place = self.place_for(charter)
        if place:
            charter = charter.following(self.logs[place - 1].charter)
        self.logs[place:] = [Log(charter, record, self._proven)]

    def scores(self) -> list[Scored]:
        return [
            scored
            for i, log in enumerate(self.logs)
            for scored in log.referee.scores_within(self._rounds_of(i))
        ]

    def convicted_keys(self) -> set[bytes]:
        return {log.charter.players[seat].key for log in self.logs for seat in log.cheats()}

    def records(self) -> list[Record]:
        return [record for i, log in enumerate(self.logs) for record in log.records(self.end_of(i))]

    def _rounds_of(self, index: int) -> int:
        end = self.end_of(index)
        return self.logs[index].referee.round if end is None else end
