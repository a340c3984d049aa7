"""The one ranking: points, places and honours, as a function of verified games and nothing else.

protocol/standings.md gives the rule and its reasons. In short, a person is scored only by an ending
that they signed, and only against the people who were seated with them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from p2p_hearts.review.columns import Honour
from p2p_hearts.review.columns import Standing as Standing
from p2p_hearts.review.results import GameResult, Performance, endings, worth_keeping
from p2p_hearts.wire.phrases import counted
from p2p_hearts.wire.text import distinct_name, without_number

MOST_POINTS = 100
LOSS = 0  # in halves
TIE = 1
WIN = 2


@dataclass(frozen=True)
class GameScore:
    """What one ending earns one person."""

    result: GameResult
    person: Performance
    points: int
    against: tuple[tuple[bytes, int], ...] = ()  # each opponent, with `LOSS`, `TIE` or `WIN`
    is_contested: bool = False  # a minority's ending, and somebody it dropped finished elsewhere

    @property
    def won(self) -> bool:
        """Whether it is a win. Whoever splits off could play bots until they get one."""
        return self.person.won and not self.is_contested


def standings(results: Iterable[GameResult], names: Mapping[bytes, str]) -> tuple[Standing, ...]:
    """Rank the people of these games.

    By points, then wins; the winner of a final is first, and a proved cheat last. `names` override
    those at the tables.
    """
    results = list(results)
    return ranked(results, scores(results), names)


def ranked(
    results: Sequence[GameResult],
    counting: Mapping[bytes, list[GameScore]],
    names: Mapping[bytes, str],
) -> tuple[Standing, ...]:
    """`standings`, for a caller who has the `scores` of these results already."""
    cheats, champions = cheats_of(results), _champions(results, counting)
    shown = _shown_names(counting, names)
    rows = [
        _row(key, shown[key], games, key in cheats, key in champions)
        for key, games in counting.items()
    ]
    rows.sort(key=lambda row: (_order(row), row.name, row.key))
    ranks: dict[object, int] = {}
    return tuple(
        replace(row, rank=ranks.setdefault(_order(row), place))
        for place, row in enumerate(rows, start=1)
    )


def scores(results: Iterable[GameResult]) -> dict[bytes, list[GameScore]]:
    """For each person, the one game that counts in each round that they played, in order."""
    rounds: dict[tuple[int, bytes], list[list[GameResult]]] = defaultdict(list)
    for told in by_table(results):
        rounds[told[0].round, told[0].party].append(endings(told))
    counting: dict[bytes, list[GameScore]] = defaultdict(list)
    for _, tables in sorted(rounds.items()):
        finished = frozenset(key for table in tables for each in table for key in each.finishers)
        theirs: dict[bytes, list[GameScore]] = defaultdict(list)
        for table in tables:
            for score in _table_scores(table, finished):
                theirs[score.person.key].append(score)
        for key, games in theirs.items():
            counting[key].append(min(games, key=_binding_first))
    return dict(counting)


def cheats_of(results: Iterable[GameResult]) -> set[bytes]:
    proofs = by_table(result for result in results if result.cheats)
    return {key for told in proofs for result in worth_keeping(told) for key in result.cheats}


def honours(results: Iterable[GameResult], names: Mapping[bytes, str]) -> tuple[Honour, ...]:
    """Award the night's honours. A cheat gets none, and a contested ending earns none."""
    results = list(results)
    cheats = cheats_of(results)
    counting = scores(results)
    games = {key: theirs for key, theirs in counting.items() if key not in cheats}
    shown, awarded = _shown_names(counting, names), []
    for title, measure, text in _HONOURS:
        marks = {
            key: measure([game.person for game in theirs if not game.is_contested])
            for key, theirs in games.items()
        }
        if (best := max(marks.values(), default=0)) > 0:
            keys = [key for key, mark in marks.items() if mark == best]
            winners = sorted(map(shown.__getitem__, keys))
            awarded.append(Honour(title, tuple(winners), text(best)))
    return tuple(awarded)


def by_table(results: Iterable[GameResult]) -> list[list[GameResult]]:
    tables: dict[bytes, list[GameResult]] = defaultdict(list)
    for result in results:
        tables[result.table].append(result)
    return list(tables.values())


def _champions(
    results: Sequence[GameResult], counting: Mapping[bytes, list[GameScore]]
) -> set[bytes]:
    """Those whom no other person beat in the final, if it ends the one night that these are of."""
    last = max((result.round for result in results), default=0)
    if len({result.party for result in results}) > 1:
        return set()
    return {
        key
        for key, (*_, game) in counting.items()
        if game.result.is_final and game.result.round == last and key in game.result.signers
        if game.against and not game.is_contested and all(each != LOSS for _, each in game.against)
    }


def _table_scores(table: Sequence[GameResult], finished: frozenset[bytes]) -> Iterator[GameScore]:
    """Score each person at one table.

    `table` is a table's endings, and `finished` everyone who signed one in that round.
    """
    began = {p.dropped for result in table for p in result.partings if p.rounds}
    absent = began.difference(*(result.stayed for result in table))
    saw_an_ending = {key for result in table for key in result.finishers}
    for result in table:
        partings = (parting for each in table for parting in each.partings)
        went_on = result.unaware & {p.stayer for p in partings if p.dropped in result.signers}
        dropped = result.seated - result.stayed | went_on
        is_contested = not result.has_majority and not finished.isdisjoint(dropped)
        for person in result.people:
            if person.key in result.unaware & saw_an_ending:
                continue
            if person.key in result.stayed:
                against = tuple(_outcomes(person, result, table, finished))
                points = _share([halves for _, halves in against])
                if is_contested and person.key not in result.seated:
                    points = min(points, MOST_POINTS // 2)  # its few signers may have made them up
                yield GameScore(result, person, points, against, is_contested)
            elif person.key in absent:
                winners = sorted(result.signers.difference(person.partners))
                yield GameScore(result, person, 0, tuple((key, LOSS) for key in winners))


def _outcomes(
    person: Performance, result: GameResult, table: Sequence[GameResult], finished: frozenset[bytes]
) -> Iterator[tuple[bytes, int]]:
    """How somebody who signed this ending did against each person who counts for them."""
    opponents = result.seated if person.key in result.seated else result.stayed
    for other in result.people:
        if other.key not in opponents or other.key in (person.key, *person.partners):
            continue
        partings = ((p.stayer, p.dropped) for each in table for p in each.partings)
        went_on = other.key in result.unaware and (other.key, person.key) in partings
        if person.total is not None and other.total is not None and not went_on:
            yield other.key, (person.total < other.total) + (person.total <= other.total)
            continue
        rounds, ahead = _last_together(person.key, other.key, result, table)
        if not rounds:
            continue
        if result.has_majority or other.key not in finished:
            yield other.key, WIN
        else:
            yield other.key, LOSS if ahead == other.key else TIE


def _last_together(
    stayer: bytes, dropped: bytes, result: GameResult, table: Sequence[GameResult]
) -> tuple[int, bytes | None]:
    """How long the two played together, and who was then ahead.

    Either can cut the log where it suits them, but cannot lengthen it. So of this ending and those
    that the other signed, the one with the longest common log tells.
    """
    partings = [p for p in result.partings if (p.stayer, p.dropped) == (stayer, dropped)]
    partings += [p for r in table for p in r.partings if (p.stayer, p.dropped) == (dropped, stayer)]
    longest = max(partings, key=lambda parting: parting.rounds)
    return longest.rounds, longest.ahead


def _share(halves: Sequence[int]) -> int:
    return round(MOST_POINTS * sum(halves) / (WIN * len(halves))) if halves else MOST_POINTS // 2


def _binding_first(score: GameScore) -> tuple[object, ...]:
    """The order of one person's games in a round, of which the first counts.

    A game that seated them comes first, then one that the opener called, and then the worst. So a
    second try never pays, even after walking out of the first.
    """
    person, result = score.person, score.result
    is_late = person.key not in result.seated
    return is_late, result.is_by_stand_in, score.points, score.won, -person.hands, result.ending


def _row(
    key: bytes, name: str, games: Sequence[GameScore], cheat: bool, won_final: bool
) -> Standing:
    people = [game.person for game in games]
    hands = sum(person.hands for person in people)
    return Standing(
        name,
        key,
        rank=0,
        games=len(games),
        points=sum(game.points for game in games),
        wins=sum(game.won for game in games),
        cheat=cheat,
        points_a_hand=sum(person.taken for person in people) / hands if hands else None,
        hands=hands,
        moons=sum(person.moons for person in people),
        queens=sum(person.queens for person in people),
        walked_out=sum(person.total is None for person in people),
        won_final=won_final,
    )


def _order(row: Standing) -> tuple[bool, bool, int, int]:
    return row.cheat, not row.won_final, -row.points, -row.wins


def _shown_names(
    counting: Mapping[bytes, list[GameScore]], names: Mapping[bytes, str]
) -> dict[bytes, str]:
    """The name to show for each key. An unnamed latecomer cannot look like somebody named."""
    shown = dict(names)
    for key in sorted(counting.keys() - names.keys()):
        name = _name(counting[key])
        shown[key] = distinct_name(name, shown.values()) if names else name
    return shown


def _name(games: Sequence[GameScore]) -> str:
    """Their latest name, without the number that a table adds to tell two people apart."""
    latest = games[-1].person.name
    plain = without_number(latest)
    return plain if any(game.person.name == plain for game in games) else latest


_HONOURS: tuple[tuple[str, Callable[[list[Performance]], int], Callable[[int], str]], ...] = (
    ("Moon shooter", lambda games: sum(g.moons for g in games), lambda n: counted(n, "moon")),
    (
        "Queen collector",
        lambda games: sum(g.queens for g in games),
        lambda queens: f"took the queen {'once' if queens == 1 else f'{queens} times'}",
    ),
)
