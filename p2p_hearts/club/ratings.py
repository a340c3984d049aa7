"""How well each person plays, by Weng and Lin's Bayesian ranking, as openskill has it."""

from collections.abc import Mapping
from dataclasses import dataclass

from openskill.models import PlackettLuce

FIRST_RATING = 1500
FIRST_UNCERTAINTY = 200
PROVISIONAL_GAMES = 10
_LUCK = 200  # how far one game's showing strays from a player's strength
_DRIFT = 4  # how far that strength may change from one of their games to the next
_DECIMALS = 4  # systems differ in the last bits of `exp`, and that must not build up


@dataclass(frozen=True)
class Rating:
    value: float = FIRST_RATING
    uncertainty: float = FIRST_UNCERTAINTY  # one standard deviation
    games: int = 0

    @property
    def is_provisional(self) -> bool:
        return self.games < PROVISIONAL_GAMES


class Ratings:
    def __init__(self) -> None:
        self._model = PlackettLuce(
            FIRST_RATING, FIRST_UNCERTAINTY, _LUCK, tau=_DRIFT, gamma=_undamped
        )
        self._ratings: dict[bytes, Rating] = {}

    def __getitem__(self, person: bytes) -> Rating:
        return self._ratings.get(person, Rating())

    def rate(self, points: Mapping[bytes, int]) -> None:
        """Take one game, as the points that it gave each person. One person alone is not rated."""
        people = sorted(points)
        if len(people) < 2:
            return
        sides = [[self._model.rating(self[p].value, self[p].uncertainty)] for p in people]
        ranks = [float(sum(other > points[p] for other in points.values())) for p in people]
        for person, (new,) in zip(people, self._model.rate(sides, ranks), strict=True):
            value, uncertainty = round(new.mu, _DECIMALS), round(new.sigma, _DECIMALS)
            self._ratings[person] = Rating(value, uncertainty, self[person].games + 1)


def _undamped(*_: object) -> float:
    """By default the uncertainty is made to shrink slowly, and stays far above the spread of
    ratings between simulated seasons."""
    return 1.0
