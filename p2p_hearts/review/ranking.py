"""Standings from files that anyone may have cut short, copied or continued."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from p2p_hearts.review.columns import COLUMNS, REPORT_COLUMNS, SCORING, Honour, Standing, final_note
from p2p_hearts.review.results import GameResult, endings, result_of
from p2p_hearts.review.section import Section, spreadsheet
from p2p_hearts.review.standings import by_table, honours, standings
from p2p_hearts.review.verdict import reason
from p2p_hearts.table.audit import Audit
from p2p_hearts.table.charter import fingerprint
from p2p_hearts.wire.phrases import counted, listed


@dataclass(frozen=True)
class LeftOut:
    """A file that plays no part in the standings."""

    file: str
    verdict: str
    reason: str


@dataclass(frozen=True)
class CheckedFile:
    """All that a ranking needs to know of a transcript, which is worth remembering."""

    verdict: str
    reason: str
    result: GameResult | None = None  # as a game on its own, whatever record may name it
    solo: str = ""  # why it counts only among games against bots, if it does
    ending: bytes = b""
    party: bytes | None = None  # the one that its first charter names


@dataclass(frozen=True)
class Ranking:
    """The standings of some games, the best first, and what did not count."""

    players: tuple[Standing, ...]
    honours: tuple[Honour, ...]
    games: int
    left_out: tuple[LeftOut, ...]
    disputed: tuple[bytes, ...]  # the games that count with more than one ending
    results: tuple[GameResult, ...] = field(repr=False)
    date: str = ""  # of the night, if a record gives it
    warning: str = ""  # why these may not be the night's true standings

    def as_json(self) -> dict[str, object]:
        """The object of `standings --json`."""
        return {
            "games": self.games,
            "players": [player.as_json() for player in self.players],
            "honours": [
                {"title": each.title, "names": list(each.names), "text": each.text}
                for each in self.honours
            ],
            "left_out": [dict(vars(each)) for each in self.left_out],
            "warning": self.warning,
            "disputed": [game.hex() for game in self.disputed],
        }

    def as_sections(self) -> list[Section]:
        """What `standings` prints."""
        title = f"Standings after {counted(self.games, 'game')}"
        if not self.players:
            return [Section(title, notes=["No game counts yet."]), *self.remarks()]
        heading = ("", "name", "key", *(column.heading for column in REPORT_COLUMNS))
        rows = [heading, *map(_row, self.players)]
        notes = [f"{each.name} was proved to have cheated." for each in self.players if each.cheat]
        sections = [
            Section(
                title,
                rows,
                "><<".ljust(len(heading), ">"),
                [*final_note(self.players), *notes, SCORING],
            )
        ]
        if honours := [f"{h.title}: {listed(h.names)} ({h.text})" for h in self.honours]:
            sections.append(Section("Honours", notes=honours))
        return [*sections, *self.remarks()]

    def remarks(self) -> list[Section]:
        """What did not count, and what is in doubt."""
        left_out = [f"{each.file}: {each.verdict}. {each.reason}" for each in self.left_out]
        disputed = [
            f"Game {fingerprint(game)} has more than one ending. Each player counts once, with the "
            "worst ending that they signed; `p2p-hearts verify` on the files says more."
            for game in self.disputed
        ]
        sections = [
            Section("Warning", notes=[self.warning] if self.warning else []),
            Section("Left out", notes=left_out),
            Section("Disputed", notes=disputed),
        ]
        return [section for section in sections if section.notes]

    def as_csv(self) -> bytes:
        """The file of `standings --csv`."""
        fields = ("rank", "name", "key", *(column.field for column in COLUMNS))
        return spreadsheet(fields, (player.as_json() for player in self.players))


def _row(player: Standing) -> tuple[str, ...]:
    figures = (column.text(player) for column in REPORT_COLUMNS)
    return str(player.rank), player.name, fingerprint(player.key)[:9], *figures


def checked_file(found: Audit, ending: bytes, first_part: int = 0) -> CheckedFile:
    """Sum up an audit. A table goes by its first charter, since anyone can name a party."""
    if not found.parts:
        return CheckedFile(found.verdict.value, reason(found), ending=ending)
    first = found.parts[0].charter
    occasion = first.terms.occasion
    round, number = (occasion.round, occasion.table) if occasion else (1, 1)
    result = result_of(found, first.game, round, number, ending, first_part)
    solo = ""
    if result and result.signers and not occasion:
        seats = [s for s in first.people.values() if first.players[s].key in result.signers]
        if len({person.key for person in result.people}) == 1:
            solo = "It is one person against bots"
        elif not result.has_majority and len(first.voices(seats)) == 1:
            solo = "Only one of its first players went on with it"
    party = occasion.party if occasion else None
    return CheckedFile(found.verdict.value, reason(found), result, solo, ending, party)


def rank_files(files: Iterable[tuple[str, CheckedFile]], solo: bool = False) -> Ranking:
    """The ranking of games that no record names. With `solo`, those against bots count too."""
    counting, left_out = [], []
    for name, file in files:
        if file.result is None:
            left_out.append(LeftOut(name, file.verdict, file.reason))
        elif file.solo and not solo and not file.result.cheats:
            why = f"{file.solo}; add --solo to count such games."
            left_out.append(LeftOut(name, file.verdict, why))
        else:
            counting.append((name, file, file.result))
    results = [result for *_, result in counting]
    signers = {(r.table, r.signers) for told in by_table(results) for r in endings(told)}
    for name, file, result in counting:
        if not result.people:
            left_out.append(LeftOut(name, file.verdict, file.reason))
        elif (result.table, result.signers) not in signers:
            why = "It branches off a game that more of its players finished in another file."
            left_out.append(LeftOut(name, file.verdict, why))
    return rank(results, {}, left_out)


def rank(
    results: Sequence[GameResult], names: Mapping[bytes, str], left_out: Iterable[LeftOut] = ()
) -> Ranking:
    told = Counter(result.table for table in by_table(results) for result in endings(table))
    return Ranking(
        standings(results, names),
        honours(results, names),
        games=len(told),
        left_out=tuple(left_out),
        disputed=tuple(sorted(table for table, count in told.items() if count > 1)),
        results=tuple(results),
    )
