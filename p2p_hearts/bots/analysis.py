"""The cost of every choice: each is played out on the same guesses at the hidden cards.

The amount of work is fixed, and the guesses are seeded by the position. So a hint, the answer to
"Why not this card?" and a later replay all agree, however busy the machine is.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from p2p_hearts.advice import Analysis, ChoiceCost, Hindsight, is_passing, only_card, sentence
from p2p_hearts.bots import reasons
from p2p_hearts.bots.expert import bits
from p2p_hearts.bots.expert.batch import Batch
from p2p_hearts.bots.expert.network import PolicyNetwork
from p2p_hearts.bots.expert.player import ranked
from p2p_hearts.bots.expert.playouts import Fate, before_the_pass, pass_chances, play_out, true_deal
from p2p_hearts.bots.expert.search import likely_worlds, win_the_game, win_the_hand
from p2p_hearts.bots.expert.worlds import Worlds
from p2p_hearts.bots.reading import addressed, game_losers
from p2p_hearts.errors import BadArgument
from p2p_hearts.rules import Card, Hand, SeatView, check_pass

Cards = tuple[Card, ...]

_CARDS_PLAYED_OUT = 18_000
"""The work of one analysis: choices, times guesses, times the cards left to play."""
_FEWEST_GUESSES, _MOST_GUESSES = 32, 140
_PASSES_TRIED = 4
_HINDSIGHT_PLAYOUTS = 24
_FAITH = 0.65
"""In the network's beliefs. It learned them from strong play, and reads too much into weak play."""
_RARE_SWING = 10
"""In points. The next guess may show a swing that none has shown yet."""


@dataclass(frozen=True)
class Prior:
    """What to expect of a choice before its playouts, from the network's odds against it.

    Losses are shares of the choice's swing, the root mean square of its differences from the
    network's favourite. scripts/training/fit_analysis.py fits the numbers.
    """

    loss_a_dislike: float
    doubt: float
    doubt_a_dislike: float
    most_dislike: float
    sharp_odds: float
    """The odds that a position is sharp, and not quiet."""
    sharpness: float
    """How many times larger the losses and the doubts are in a sharp position."""


PLAY_PRIOR = Prior(
    loss_a_dislike=0.015,
    doubt=0.034,
    doubt_a_dislike=0.012,
    most_dislike=48,
    sharp_odds=0.6,
    sharpness=2.6,
)
PASS_PRIOR = Prior(
    loss_a_dislike=0.014,
    doubt=0.0079,
    doubt_a_dislike=0.0063,
    most_dislike=52,
    sharp_odds=0.062,
    sharpness=4.8,
)


@dataclass(frozen=True)
class Trial:
    """The playouts of one position. The network's favourite is first."""

    groups: list[list[Cards]]
    """Choices that are equivalent share a group, whose first member was played out."""
    dislikes: np.ndarray
    """The log of the network's odds against each group."""
    fates: list[Fate]
    for_the_game: bool

    @property
    def losses(self) -> np.ndarray:
        """A row for each group, and a column for each guess."""
        return np.array([fate.loss for fate in self.fates], np.float64)


@cache
def _network() -> PolicyNetwork:
    return PolicyNetwork.load()


def analyse(view: SeatView, names: Sequence[str] = (), asked: Sequence[Card] = ()) -> Analysis:
    """The analysis of a seat's pass or play. `names` are by seat; `asked` is a pass to include."""
    passing = is_passing(view)
    if not (passing or view.legal):
        raise BadArgument("That seat has nothing to choose now.")
    usual = _analyse(view, tuple(names), ())
    if not passing or not asked or any({*c.cards} == {*asked} for c in usual.choices):
        return usual
    check_pass(view.cards, asked)
    return _analyse(view, tuple(names), tuple(sorted(asked)))


@lru_cache(maxsize=64)
def _analyse(view: SeatView, names: tuple[str, ...], asked: Cards) -> Analysis:
    passing = is_passing(view)
    if not passing and view.public.tricks and (told := _without_playouts(view)):
        return told
    trial = try_out(view, asked)
    costs, errors = weigh(trial.losses, trial.dislikes, PASS_PRIOR if passing else PLAY_PRIOR)
    order = sorted(range(len(costs)), key=lambda group: costs[group])
    best, choices = trial.fates[order[0]], []
    for group in order:
        cost, error = round(float(costs[group]), 2), round(float(errors[group]), 2)
        for cards in trial.groups[group]:
            choice = ChoiceCost(addressed(view, cards) if passing else cards, cost, error, "")
            choices.append((choice, trial.fates[group]))
    explained = reasons.explain(view, names, choices, trial.for_the_game)
    return Analysis(explained, "" if view.public.tricks else reasons.plan(view, best))


def _without_playouts(view: SeatView) -> Analysis | None:
    """The analysis of a play in which it is all one which card is chosen."""
    if len(view.legal) == 1:
        return only_card(view.legal[0])
    if view.public.settled:
        reason = "The scores are settled, so all cards are equal."
    elif len(equivalent_cards(view)) == 1:
        reason = f"{sentence(reasons.all_of(view.legal))} are equal: no card between them is out."
    else:
        return None
    return Analysis(tuple(ChoiceCost((card,), 0.0, 0.0, reason) for card in view.legal))


def equivalent_cards(view: SeatView, cards: Sequence[Card] = ()) -> list[list[Card]]:
    """The legal cards, or these, in runs that are worth the same and have none out between them."""
    held = np.array([bits.mask(cards or view.legal)], np.int64)
    firsts = int(Batch.seen_from(view).distinct(held)[0])
    runs: list[list[Card]] = []
    for card in sorted(cards or view.legal):
        if bits.mask([card]) & firsts:
            runs.append([])
        runs[-1].append(card)
    return runs


def try_out(view: SeatView, asked: Cards = ()) -> Trial:
    """Plays out every distinct card, or the network's likeliest passes and the one asked."""
    passing = is_passing(view)
    groups, chances = _passes(view, asked) if passing else _plays(view)
    work = (_PASSES_TRIED + 2 if passing else len(groups)) * len(view.public.unplayed)
    guesses = int(np.clip(_CARDS_PLAYED_OUT // work, _FEWEST_GUESSES, _MOST_GUESSES))
    choices = tuple(group[0] for group in groups)
    usual = _PASSES_TRIED + 1 if passing else len(choices)
    fates = list(_fates(view, choices[:usual], guesses))
    if choices[usual:]:
        fates += _fates(view, choices[usual:], guesses)
    dislikes = np.log(chances[0] / np.maximum(chances, 1e-30))
    return Trial(groups, dislikes, fates, not passing and bool(game_losers(view)))


@lru_cache(maxsize=2)
def _fates(view: SeatView, choices: tuple[Cards, ...], guesses: int) -> list[Fate]:
    """The guesses do not depend on the choices, so a pass that is asked about can follow alone."""
    passing, network = is_passing(view), _network()
    worlds = Worlds(view) if passing else likely_worlds(network, view, _FAITH)
    if not worlds.exist:
        raise BadArgument("No deal fits that hand and those plays.")
    rng = np.random.default_rng([bits.mask(view.cards), len(view.public.plays)])
    deals = worlds.sample(guesses, rng)
    if passing:
        deals = before_the_pass(view, deals.held)
    goal = win_the_game(view) if not passing and game_losers(view) else win_the_hand(view)
    return play_out(network, deals, view.seat, choices, goal, rng)


def _plays(view: SeatView) -> tuple[list[list[Cards]], np.ndarray]:
    runs = {run[0]: run for run in equivalent_cards(view)}
    moves, chances = ranked(_network(), view, view.legal)
    groups: list[list[Cards]] = [[(card,) for card in runs[bits.card_of(m)]] for m in moves]
    return groups, chances.astype(np.float64)


def _passes(view: SeatView, asked: Cards) -> tuple[list[list[Cards]], np.ndarray]:
    run_of = {card: run[0] for run in equivalent_cards(view, view.cards) for card in run}
    chances = pass_chances(_network(), view)
    alike: dict[Cards, list[Cards]] = {}
    for three in sorted(chances, key=lambda three: -chances[three]):
        alike.setdefault(tuple(run_of[card] for card in three), []).append(three)
    ranking = sorted(alike.values(), key=lambda group: -sum(map(chances.__getitem__, group)))
    tried = ranking[:_PASSES_TRIED]
    # The likeliest passes are much alike. Why they are good shows against one with other cards.
    favourite = {run_of[card] for card in ranking[0][0]}
    others = ranking[_PASSES_TRIED:]
    unlike = [group for group in others if favourite.isdisjoint(map(run_of.get, group[0]))]
    tried += (unlike or others)[:1]
    tried += [group for group in others if asked in group and group not in tried]
    shown = [[three for three in group if three in (group[0], asked)] for group in tried]
    return shown, np.array([sum(map(chances.__getitem__, group)) for group in tried])


class Evidence(NamedTuple):
    """What is known of each group but the first, beside the first."""

    means: np.ndarray
    luck: np.ndarray
    """The covariance of the means, from the guesses having been these and not others."""
    swings: np.ndarray
    dislikes: np.ndarray

    @staticmethod
    def of(losses: np.ndarray, dislikes: np.ndarray) -> "Evidence":
        differences = losses[1:] - losses[0]
        count, guesses = differences.shape
        sampled = np.atleast_2d(np.cov(differences)) + np.eye(count) * _RARE_SWING**2 / guesses
        swings = np.sqrt((differences**2).mean(axis=1))
        return Evidence(differences.mean(axis=1), sampled / guesses, swings, dislikes[1:])


def posterior(found: Evidence, prior: Prior) -> tuple[np.ndarray, np.ndarray]:
    """The mean and covariance of what each group but the first loses beside the first.

    The best of several noisy means is flattered, so raw means would charge even perfect play.
    The arrays may have a first axis more, for many positions at once.
    """
    dislikes = np.minimum(found.dislikes, prior.most_dislike)
    expected = prior.loss_a_dislike * dislikes * found.swings
    own = (prior.doubt + prior.doubt_a_dislike * dislikes) * found.swings
    spread = _outer(prior.doubt * found.swings) + _outer(own) * np.eye(own.shape[-1])
    quiet, sharp = (
        _updated(found, size * expected, size**2 * spread) for size in (1, prior.sharpness)
    )
    log_odds = np.log(prior.sharp_odds) + sharp.log_fit - quiet.log_fit
    chance = (1 + np.tanh(log_odds[..., None] / 2)) / 2
    gap, share = sharp.means - quiet.means, chance[..., None]
    within = (1 - share) * quiet.covariance + share * sharp.covariance
    return quiet.means + chance * gap, within + share * (1 - share) * _outer(gap)


class _Normal(NamedTuple):
    means: np.ndarray
    covariance: np.ndarray
    log_fit: np.ndarray
    """The log of the chance that its prior gave to the evidence, less a constant."""


def _updated(found: Evidence, expected: np.ndarray, spread: np.ndarray) -> _Normal:
    """The posterior of a normal prior."""
    surprise, precision = found.means - expected, np.linalg.inv(spread + found.luck)
    pull = (precision @ surprise[..., None])[..., 0]
    return _Normal(
        expected + (spread @ pull[..., None])[..., 0],
        spread - spread @ precision @ spread,
        (np.linalg.slogdet(precision)[1] - (surprise * pull).sum(axis=-1)) / 2,
    )


def _outer(rows: np.ndarray) -> np.ndarray:
    return np.asarray(rows[..., :, None] * rows[..., None, :])


def weigh(losses: np.ndarray, dislikes: np.ndarray, prior: Prior) -> tuple[np.ndarray, np.ndarray]:
    """Each group's cost against the best, and its standard error."""
    count = len(losses)
    means, covariance = np.zeros(count), np.zeros((count, count))
    if count > 1:
        means[1:], covariance[1:, 1:] = posterior(Evidence.of(losses, dislikes), prior)
    # Choices that end alike in every guess are equal, whatever the network thinks of them.
    endings = [row.tobytes() for row in losses]
    twins = [endings.index(each) for each in endings]
    means, covariance = means[twins], covariance[np.ix_(twins, twins)]
    best = means.argmin()
    variances = covariance.diagonal() + covariance[best, best] - 2 * covariance[best]
    return means - means[best], np.sqrt(np.maximum(variances, 0))


def hindsight(hand: Hand, seat: int, among: Analysis) -> tuple[Hindsight, ...]:
    """How each choice does on the true deal."""
    view = hand.view(seat)
    cards = view.cards if hand.passing else view.legal
    run_of = {card: run[0] for run in equivalent_cards(view, cards) for card in run}
    kinds = [tuple(sorted(run_of[card] for card in choice.cards)) for choice in among.choices]
    tried = {kind: among.choices[kinds.index(kind)].cards for kind in kinds}
    deals, rng = true_deal(hand, seat, _HINDSIGHT_PLAYOUTS), np.random.default_rng(0)
    played = play_out(_network(), deals, seat, [*tried.values()], win_the_hand(view), rng)
    fates, least = dict(zip(tried, played, strict=True)), min(f.loss.mean() for f in played)
    return tuple(
        Hindsight(
            round(float(fates[kind].loss.mean() - least), 2),
            () if hand.passing else _typical_line(fates[kind], choice.card),
        )
        for kind, choice in zip(kinds, among.choices, strict=True)
    )


def _typical_line(fate: Fate, first: Card) -> Cards:
    """The playout nearest to the mean, begun with this card in place of its equivalent."""
    line = map(bits.card_of, fate.line[np.abs(fate.loss - fate.loss.mean()).argmin()])
    swapped = {fate.cards[0]: first, first: fate.cards[0]}
    return tuple(swapped.get(card, card) for card in line)
