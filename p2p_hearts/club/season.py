"""A club's seasons, as a function of the nights that count."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from statistics import median_high

from p2p_hearts.club.nights import ClubNight
from p2p_hearts.club.people import ClubPeople
from p2p_hearts.club.ratings import Ratings
from p2p_hearts.review.results import GameResult
from p2p_hearts.review.standings import LOSS, MOST_POINTS, TIE, WIN, GameScore, Standing

EXTRA_GAMES = 5


@dataclass(frozen=True)
class HeadToHead:
    """How somebody has done against the person with this name and key."""

    name: str
    key: bytes
    won: int
    tied: int
    lost: int


@dataclass(frozen=True)
class SeasonPlayer:
    """One person's row. `key` is the first of their `keys`."""

    rank: int
    name: str
    key: bytes
    points: float
    nights: int
    nights_won: int
    games: int
    cheat: bool = False
    rating: int = 0
    uncertainty: int = 0
    trend: int = 0  # what their latest night did to their rating
    provisional: bool = True
    moved: int | None = None  # places gained on the season's latest night; None if new to it
    keys: tuple[bytes, ...] = ()
    head_to_head: tuple[HeadToHead, ...] = ()

    def as_json(self) -> dict[str, object]:
        return vars(self) | {
            "key": self.key.hex(),
            "keys": [key.hex() for key in self.keys],
            "head_to_head": [vars(each) | {"key": each.key.hex()} for each in self.head_to_head],
        }


@dataclass(frozen=True)
class SeasonNight:
    """One night: its own standings, and the season's ranks and points after it."""

    party: bytes
    date: date
    standings: tuple[Standing, ...]
    season: tuple[SeasonPlayer, ...] = field(repr=False)
    results: tuple[GameResult, ...] = field(repr=False, compare=False)

    @property
    def winners(self) -> list[str]:
        return [each.name for each in self.standings if each.rank == 1 and not each.cheat]


@dataclass(frozen=True)
class Season:
    """One season's table.

    `players` are in order, the best first. Ratings carry over from the seasons before.
    """

    club: bytes
    name: str
    number: int
    seasons: int  # how many the club has had
    players: tuple[SeasonPlayer, ...]
    nights: tuple[SeasonNight, ...]
    notes: tuple[str, ...] = ()  # on nights that do not count, and keys that wait to be joined

    def as_json(self) -> dict[str, object]:
        """The object of `club --json`."""
        nights = [
            {"party": night.party.hex(), "date": night.date.isoformat(), "winners": night.winners}
            for night in self.nights
        ]
        return {
            "club": self.name,
            "id": self.club.hex(),
            "season": self.number,
            "seasons": self.seasons,
            "players": [player.as_json() for player in self.players],
            "nights": nights,
            "notes": list(self.notes),
        }


def season_numbers(nights: Iterable[ClubNight]) -> Iterator[int]:
    """Each night's season: its opener's word, unless half its players have been in a later one.

    So an opener who missed the start of a season cannot undo it, and a night that starts one moves
    no other people's nights into it.
    """
    highest, latest = 0, dict[bytes, int]()
    for night in nights:
        keys = {key for result in night.results for key in result.seated}
        theirs = median_high([latest[key] for key in keys if key in latest] or [1])
        number = max(theirs, min(night.heading.season, highest + 1))
        highest = max(highest, number)
        latest |= {key: max(number, latest.get(key, 1)) for key in keys}
        yield number


def season_of(nights: Sequence[ClubNight], people: ClubPeople, number: int | None = None) -> Season:
    """By default the latest season. `nights` are all those that count, in order, and not none."""
    numbers, names = list(season_numbers(nights)), people.names()
    number = max(numbers) if number is None else number
    ratings, trends, tally = Ratings(), dict[bytes, int](), _SeasonTally(people, names)
    played = []
    for night, its_season in zip(nights, numbers, strict=True):
        if its_season > number:
            continue
        games = _by_person(night, people)
        before = {person: round(ratings[person].value) for person in games}
        for points in _tables(games):
            ratings.rate(points)
        trends |= {person: round(ratings[person].value) - was for person, was in before.items()}
        if its_season == number:
            tally.take(night, games)
            day = date.fromordinal(night.heading.day)
            party, rows = night.heading.party, tally.rows()
            played.append(SeasonNight(party, day, night.standings, rows, night.results))
    earlier = {row.key: row.rank for night in played[-2:-1] for row in night.season}
    rows = played[-1].season if played else ()
    players = tuple(
        replace(
            row,
            rating=round(ratings[row.key].value),
            uncertainty=round(ratings[row.key].uncertainty),
            trend=trends[row.key],
            provisional=ratings[row.key].is_provisional,
            moved=earlier[row.key] - row.rank if row.key in earlier else None,
            keys=tuple(people.keys_of(row.key)),
            head_to_head=tally.head_to_head(row.key, rows),
        )
        for row in rows
    )
    first = nights[0].heading
    return Season(first.club, first.name, number, max(numbers), players, tuple(played))


def _by_person(night: ClubNight, people: ClubPeople) -> dict[bytes, list[GameScore]]:
    """Somebody who played under two keys in one round has their laptop's game, or the worse."""
    rounds: dict[bytes, dict[int, GameScore]] = defaultdict(dict)
    for key, games in sorted(night.scores.items()):
        theirs = rounds[people[key]]
        for game in games:
            other = theirs.setdefault(game.result.round, game)
            theirs[game.result.round] = min(
                other, game, key=lambda each: (each.person.key in people.lent, each.points)
            )
    return {person: list(theirs.values()) for person, theirs in rounds.items()}


def _tables(games: Mapping[bytes, Sequence[GameScore]]) -> list[dict[bytes, int]]:
    """For each table in order, the points of the people whom it seated."""
    tables: dict[tuple[int, bytes], dict[bytes, int]] = defaultdict(dict)
    for person, theirs in games.items():
        for game in theirs:
            if game.person.key in game.result.seated:
                tables[game.result.round, game.result.table][person] = game.points
    return [points for _, points in sorted(tables.items())]


class _SeasonTally:
    def __init__(self, people: ClubPeople, names: Mapping[bytes, str]) -> None:
        self._people, self._names = people, names
        self._counts: dict[bytes, Counter[str]] = defaultdict(Counter)
        self._outcomes: dict[bytes, dict[bytes, Counter[int]]] = defaultdict(dict)
        self._cheats: set[bytes] = set()

    def take(self, night: ClubNight, games: Mapping[bytes, Sequence[GameScore]]) -> None:
        people = self._people
        winners = {people[row.key] for row in night.standings if row.rank == 1 and not row.cheat}
        self._cheats |= {people[key] for result in night.results for key in result.cheats}
        for person, theirs in games.items():
            points, won = sum(game.points for game in theirs), int(person in winners)
            self._counts[person].update(nights=1, won=won, games=len(theirs), points=points)
            for key, outcome in (each for game in theirs for each in game.against):
                self._outcomes[person].setdefault(people[key], Counter())[outcome] += 1

    def rows(self) -> tuple[SeasonPlayer, ...]:
        """By points and then by nights won; a proved cheat is last."""
        orders = {person: self._order(person) for person in self._counts}
        ranks: dict[object, int] = {}
        rows = []
        for place, person in enumerate(sorted(orders, key=lambda p: (orders[p], self._names[p]))):
            counts, (cheat, tenths, _) = self._counts[person], orders[person]
            rank = ranks.setdefault(orders[person], place + 1)
            figures = -tenths / 10, counts["nights"], counts["won"], counts["games"]
            rows.append(SeasonPlayer(rank, self._names[person], person, *figures, cheat))
        return tuple(rows)

    def head_to_head(self, person: bytes, rows: Iterable[SeasonPlayer]) -> tuple[HeadToHead, ...]:
        met = self._outcomes[person]
        return tuple(
            HeadToHead(row.name, row.key, *(met[row.key][each] for each in (WIN, TIE, LOSS)))
            for row in rows
            if row.key in met and row.key != person
        )

    def _order(self, person: bytes) -> tuple[bool, int, int]:
        """The average is in whole tenths, with a half rounded up."""
        counts = self._counts[person]
        points, games = (
            counts["points"] + EXTRA_GAMES * MOST_POINTS // 2,
            counts["games"] + EXTRA_GAMES,
        )
        return person in self._cheats, -((20 * points + games) // (2 * games)), -counts["won"]
