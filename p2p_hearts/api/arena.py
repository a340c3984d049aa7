"""Measuring bots against each other, on deals that need no proofs."""

import pickle
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import combinations

from p2p_hearts.api.seat import GivenRules, rules_from
from p2p_hearts.bots.arena import Contest, Duel, hold
from p2p_hearts.bots.entrants import Entry, check, name_of, seated
from p2p_hearts.errors import BadArgument


@dataclass(frozen=True)
class CrossTable:
    """What `arena` found. Entrants are known by their places in `names`."""

    names: tuple[str, ...]
    duels: Mapping[tuple[int, int], Duel]
    """For each pair of entrants, the earlier first."""
    games: int | None = None
    """Of each pair, if they played whole games."""

    def lead(self, one: int, other: int) -> float:
        """By how many points a hand the one is better than the other."""
        if one > other:
            return -self.lead(other, one)
        return self.duels[one, other].b - self.duels[one, other].a

    def mean_lead(self, one: int) -> float:
        others = [other for other in range(len(self.names)) if other != one]
        return sum(self.lead(one, other) for other in others) / len(others)

    @property
    def ranking(self) -> tuple[int, ...]:
        """The entrants by their mean lead, the best first."""
        return tuple(sorted(range(len(self.names)), key=lambda one: -self.mean_lead(one)))

    def as_json(self) -> dict[str, object]:
        """What `arena --json` prints. The figures of a lone pair are at the top too."""
        figures = {pair: self._figures(duel) for pair, duel in self.duels.items()}
        return (figures[0, 1] if len(figures) == 1 else {}) | {
            "entrants": self.names,
            "ranking": self.ranking,
            "pairs": [{"entrants": pair, **each} for pair, each in figures.items()],
        }

    def _figures(self, duel: Duel) -> dict[str, object]:
        if self.games:
            return {"games": self.games, **asdict(duel)}
        return {key: value for key, value in asdict(duel).items() if "wins" not in key}

    def __str__(self) -> str:
        return "\n".join(self._one_pair() if len(self.duels) == 1 else self._every_pair())

    def _one_pair(self) -> list[str]:
        duel, games, lead = self.duels[0, 1], self.games, self.lead(0, 1)
        lines = [f"   points a hand  moons{'   wins' if games else ''}"]
        for side, points in enumerate((duel.a, duel.b)):
            wins = f"{duel.wins[side]:7}" if games else ""
            lines.append(
                f"{'AB'[side]}  {points:13.2f}{duel.moons[side]:7}{wins}  {self.names[side]}"
            )
        error = "" if duel.stderr is None else f" (standard error {duel.stderr:.2f})"
        verdict = f"{'A' if lead > 0 else 'B'} is better by {abs(lead):.2f} points a hand"
        lines.append(f"Over {duel.hands:,} hands {verdict if lead else 'they are level'}{error}.")
        if games:
            error = "" if duel.wins_stderr is None else f" (standard error {duel.wins_stderr:.1%})"
            lines.append(f"A won {duel.wins[0] / games:.1%} of {games:,} games{error}.")
        return lines

    def _every_pair(self) -> list[str]:
        ranking = self.ranking
        places = "".join(f"{place:>13}" for place in range(1, len(ranking) + 1))
        lines = [f"    mean{places}{'   won' if self.games else ''}"]
        for place, one in enumerate(ranking, start=1):
            cells = "".join(f"{self._cell(one, other):>13}" for other in ranking)
            won = f"{self._share_won(one):6.0%}" if self.games else ""
            lines.append(f"{place:<2}{self.mean_lead(one):+6.2f}{cells}{won}  {self.names[one]}")
        length = f"{self.games:,} games" if self.games else f"{self.duels[0, 1].hands:,} hands"
        return [*lines, f"Each row's lead in points a hand (standard error), over {length} a pair."]

    def _cell(self, one: int, other: int) -> str:
        if one == other:
            return "-"
        error = self.duels[min(one, other), max(one, other)].stderr
        return f"{self.lead(one, other):+.2f}" + ("" if error is None else f" ({error:.2f})")

    def _share_won(self, one: int) -> float:
        wins = [duel.wins[pair.index(one)] for pair, duel in self.duels.items() if one in pair]
        return sum(wins) / (len(wins) * (self.games or 1))


def arena(
    *entrants: Entry | Sequence[Entry],
    hands: int = 1500,
    games: int | None = None,
    rules: GivenRules = (),
    seed: int = 0,
    think: float = 1.0,
    workers: int = 1,
    progress: Callable[[float], None] = lambda share: None,
) -> CrossTable:
    """Has each pair of entrants play `hands`, or whole `games`, on the same deals from each side.

    An entrant is a bot, a class of bots, or a name as `p2p-hearts arena` takes it. With more than
    one of `workers`, each is sent to other processes, so it must be picklable.
    """
    entries: list[Entry] = []
    for each in entrants:
        entries += each if isinstance(each, list | tuple) else [each]  # type: ignore[list-item]
    count = hands if games is None else games
    if len(entries) < 2:
        raise BadArgument("The arena needs at least two entrants.")
    if not all(type(number) is int and number >= 1 for number in (count, workers)):
        raise BadArgument("hands, games and workers are whole numbers from 1.")
    agreed = rules_from(rules)
    for entry in entries:
        check(entry)
    if workers > 1:
        _check_picklable(entries)
    openers = [partial(seated, entry, think) for entry in entries]
    pairs = list(combinations(range(len(entries)), 2))
    contests = [
        Contest((openers[a], openers[b]), count, bool(games), seed, agreed) for a, b in pairs
    ]
    duels = map(Duel.of, hold(contests, workers, progress))
    return CrossTable(tuple(map(name_of, entries)), dict(zip(pairs, duels, strict=True)), games)


def _check_picklable(entries: Sequence[Entry]) -> None:
    try:
        pickle.dumps(entries)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise BadArgument(
            f"An entrant cannot be sent to a worker ({error}); use workers=1."
        ) from error
