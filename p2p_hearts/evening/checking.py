"""A night's record held against the transcripts beside it: a verdict, and the podium."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date
from enum import Enum

from p2p_hearts.evening.board import counted_calls
from p2p_hearts.evening.record import has_ended, has_rounds_left, night_result, read_night
from p2p_hearts.evening.statements import CalledTable
from p2p_hearts.review.columns import final_note, headline
from p2p_hearts.review.ranking import CheckedFile, LeftOut, Ranking, rank
from p2p_hearts.review.results import GameResult, file_name
from p2p_hearts.review.section import Section
from p2p_hearts.wire.phrases import counted, listed, long_date

_PODIUM = 3


class GameStatus(Enum):
    FAIR = "fair"
    CHEATING = "cheating"
    MISSING = "missing"
    ALTERED = "altered"
    NOT_COUNTED = "not counted"
    FOREIGN = "not of this night"


@dataclass(frozen=True)
class NightGame:
    """A game that the record lists, or a file that it does not. It has a result if it counts."""

    file: str
    status: GameStatus
    reason: str
    round: int | None = None
    table: int | None = None
    result: GameResult | None = None

    @property
    def is_uncounted(self) -> bool:
        return self.status is GameStatus.NOT_COUNTED

    def as_json(self) -> dict[str, object]:
        where = {"file": self.file, "round": self.round, "table": self.table}
        return where | {"status": self.status.value, "reason": self.reason}


@dataclass(frozen=True)
class NightVerdict:
    """What a night's record and folder prove together.

    `verdict` is one of a transcript's five words. `signed_by` are names.
    """

    verdict: str
    reason: str
    standings: Ranking
    games: tuple[NightGame, ...] = ()
    signed_by: tuple[str, ...] = ()
    party: bytes = b""
    digest: bytes = b""

    def as_json(self) -> dict[str, object]:
        """The night's line of `verify --json`.

        It has the fields that every line of `verify --json` has, though they are empty.
        """
        return {
            "verdict": self.verdict,
            "reason": self.reason,
            **dict.fromkeys(("culprit", "culprit_key", "winner")),
            "totals": [],
            "signed_by": [],
            "night": self.party.hex(),
            "result": self.digest.hex(),
            "signers": list(self.signed_by),
            "standings": [player.as_json() for player in self.standings.players],
            "games": [game.as_json() for game in self.games],
        }

    def as_sections(self) -> list[Section]:
        signed = [f"{listed(self.signed_by)} signed the result."] if self.signed_by else []
        night = f"The night of {self.standings.date}" if self.standings.date else "The night"
        sections = [Section(f"{night}: {self.verdict}", notes=[self.reason, *signed])]
        players = self.standings.players
        if best := [each for each in players if each.rank <= _PODIUM and not each.cheat]:
            title = "Of the games here" if self.standings.warning else headline(players)
            rows = [(str(each.rank), each.name, str(each.points)) for each in best]
            sections.append(
                Section(title, [("", "name", "points"), *rows], "><>", final_note(players))
            )
        if self.games:
            sections.append(Section("Games", notes=[_line(game) for game in self.games]))
        return sections


class RecordedNight:
    """A record whose statements are all true. Raises `Malformed` for any other."""

    def __init__(self, data: bytes) -> None:
        self.record = read_night(data)
        self.board = self.record.board()
        self.result = night_result(self.board, self.record.games)
        says = self.board.opener_says
        self.day = date.fromordinal(says.day) if says and says.day else None

    def file_of(self, table: bytes, ending: bytes) -> str:
        called = self.board.tables[table]
        return file_name(called.call.round, called.number, ending)

    def check(
        self,
        files: Mapping[str, CheckedFile],
        result_at: Callable[[str, CalledTable], GameResult | None],
        forked: Mapping[str, Collection[bytes]],
    ) -> NightVerdict:
        """Check the record against its transcripts.

        `files` are those of its folder, by name. `result_at` gives a file's result as the game of a
        table, or None if that table's call did not seat it. `forked` are the keys that signed one
        move in two ways, by file.
        """
        games = list(self._listed_games(files, result_at))
        known = {game.ending for game in self.record.games}
        named = {game.file for game in games}
        for name, file in files.items():
            if name not in named and file.ending not in known:
                games.append(self._unlisted(name, file))
        results = self.result.counting(game.result for game in games if game.result)
        left_out = [LeftOut(g.file, g.status.value, g.reason) for g in games if not g.result]
        ranking = rank(results, self.result.names, left_out)
        cheats = {key for result in results for key in result.cheats}
        cheats.update(*(forked.get(game.file, ()) for game in games if game.result))
        faults = self._faults(games, ranking, cheats)
        said = [sentence for _, sentence in faults] or [self._all_is_fair(ranking)]
        name = self.result.names.get(self.board.opener.key, "The opener")
        if self.board.opener.key not in self.result.signers:
            said.append(f"{name} opened the party and did not sign this; it is its signers' word.")
        elif not faults and has_rounds_left(self.board, self.result):
            said.append(f"{name} left with rounds to come; it cannot show that none was played.")
        verdict, reason = faults[0][0] if faults else "fair", " ".join(said)
        is_whole = all(word == "cheating" for word, _ in faults)
        day = long_date(self.day) if self.day else ""
        return NightVerdict(
            verdict,
            reason,
            replace(ranking, date=day, warning="" if is_whole else reason),
            tuple(games),
            tuple(
                sorted(self.result.names[k] for k in self.result.signers if k in self.result.names)
            ),
            self.board.party,
            self.result.digest,
        )

    def _listed_games(
        self,
        files: Mapping[str, CheckedFile],
        result_at: Callable[[str, CalledTable], GameResult | None],
    ) -> Iterator[NightGame]:
        by_ending = {file.ending: name for name, file in reversed([*files.items()])}
        tables = self.board.tables
        games = {
            (self.file_of(g.table, g.ending), g) for g in self.record.games if g.table in tables
        }
        for usual, kept in sorted(games, key=lambda each: (each[0], each[1].table, each[1].ending)):
            table = tables[kept.table]
            name = usual if usual in files else by_ending.get(kept.ending, usual)
            is_there = name in files and files[name].ending == kept.ending
            result = result_at(name, table) if is_there else None
            status, reason = self._status(table, files.get(name), result)
            counts = status in (GameStatus.FAIR, GameStatus.CHEATING)
            yield NightGame(
                name, status, reason, table.call.round, table.number, result if counts else None
            )

    def _status(
        self, table: CalledTable, file: CheckedFile | None, result: GameResult | None
    ) -> tuple[GameStatus, str]:
        if file is None:
            return GameStatus.MISSING, "Any machine that was at the party has a copy."
        if result is None:
            return GameStatus.ALTERED, "It is not the game that the record names."
        if table.id not in self.result.tables:
            return GameStatus.NOT_COUNTED, self._why_uncounted(table)
        if result.cheats:
            proof = "Verify that file for the proof."
            return GameStatus.CHEATING, f"{self._cheated(result.cheats)} {proof}"
        seats = sorted(result.places, key=lambda seat: seat.total)
        return GameStatus.FAIR, ", ".join(f"{seat.name} {seat.total}" for seat in seats) + "."

    def _why_uncounted(self, table: CalledTable) -> str:
        held = counted_calls(self.board, {game.table for game in self.record.games})
        keys, names = held.objectors.get(table.call.id, ()), self.result.names
        if objectors := sorted({names.get(key, "somebody who has left") for key in keys}):
            return f"The opener did not sign its call, which is disputed by {listed(objectors)}."
        return "The opener did not sign its call, and no call that counts leads to it."

    def _unlisted(self, name: str, file: CheckedFile) -> NightGame:
        if file.party == self.board.party:
            why = "It names this party, but is no ending that the room kept."
            return NightGame(name, GameStatus.NOT_COUNTED, why)
        why = f"The record does not list it. On its own it is {file.verdict}."
        return NightGame(name, GameStatus.FOREIGN, why)

    def _cheated(self, keys: Collection[bytes]) -> str:
        names = sorted(self.result.names.get(key, "A latecomer") for key in keys)
        return f"{listed(names)} cheated."

    def _faults(
        self, games: list[NightGame], ranking: Ranking, cheats: Collection[bytes]
    ) -> list[tuple[str, str]]:
        """All that is wrong, the gravest first, each as a verdict and a sentence."""
        statuses, faults = [game.status for game in games], []
        if count := statuses.count(GameStatus.ALTERED):
            faults.append(("altered", f"{_games_are(count)} changed or damaged."))
        if cheats:
            faults.append(("cheating", self._cheated(cheats)))
        if count := statuses.count(GameStatus.MISSING):
            faults.append(("unfinished", f"{_games_are(count)} missing."))
        if self.result.partial or not ranking.games:
            faults.append(("unfinished", self.result.partial or "No game counts."))
        elif not has_ended(self.board, self.result):
            faults.append(("unfinished", "The night had not ended when this record was written."))
        return faults

    def _all_is_fair(self, ranking: Ranking) -> str:
        rounds = counted(max(call.round for call in self.result.calls.values()), "round")
        says = self.board.opener_says
        if says and (planned := says.agenda.rounds) and counted(planned, "round") != rounds:
            rounds += f" of the {planned} planned"
        played = f"{counted(ranking.games, 'game')} in {rounds}"
        return f"{played}. None is missing, and every deal and every play was proved."


def _games_are(count: int) -> str:
    return f"{counted(count, 'game')} {'is' if count == 1 else 'are'}"


def _line(game: NightGame) -> str:
    if game.status is GameStatus.FAIR:
        return f"Round {game.round}, table {game.table}: fair. {game.reason}"
    return f"{game.file}: {game.status.value}. {game.reason}"
