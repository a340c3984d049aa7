"""Why one choice is better than another, and a plan for the hand, in a player's words.

Every figure is counted in the playouts. A reason names the result that explains most of the
difference in cost, after its cause if one shows. Only differences that favour the better choice,
by more than luck would, are mentioned.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from p2p_hearts.advice import ChoiceCost, Habit, called, in_points, is_passing, sentence
from p2p_hearts.bots.expert import bits
from p2p_hearts.bots.expert.bits import values_of
from p2p_hearts.bots.expert.playouts import Fate
from p2p_hearts.rules import QUEEN_OF_SPADES, Card, SeatView, Suit

_STANDARD_ERRORS = 1.5
_SHARE_OF_THE_COST = 0.4
"""A cause that is measured in points must account for this much of the cost."""
_OFTEN, _RARELY = 0.2, 0.1
_MORE_DISCARDS = 0.3
_MOON_WORTH_A_TRY = 0.25
_HIGH_RANK = 9


@dataclass(frozen=True)
class _Finding:
    text: str
    habit: Habit | None
    points: float = 0.0


def explain(
    view: SeatView,
    names: Sequence[str],
    choices: Sequence[tuple[ChoiceCost, Fate]],
    for_the_game: bool,
) -> tuple[ChoiceCost, ...]:
    """The choices, which come with the best first, each with its reason and habit."""
    (best, best_fate), *rest = choices
    others, equals, rivals = [], [], []
    for choice, fate in rest:
        both = f"{sentence(called(choice.cards))} and {called(best.cards)}"
        comparison = _Comparison(
            view, names, replace(best_fate, cards=best.cards), replace(fate, cards=choice.cards)
        )
        if fate is best_fate:
            found = _Finding(f"{both} are equal: no card between them is out.", None)
        elif np.array_equal(fate.loss, best_fate.loss):
            found = _Finding(f"{both} are equal: they score the same in every deal tried.", None)
        elif not choice.is_clear:
            found = _Finding(f"{both} are too close to call.", None)
        elif for_the_game:
            found = comparison.reason_about_the_game(choice.cost)
        else:
            found = comparison.reason(choice.cost)
        if np.array_equal(fate.loss, best_fate.loss):
            equals.append(choice.card)
        elif choice.is_clear and found.points:
            rivals.append((not choice.is_mistake, choice.cost, found.text))
        others.append(replace(choice, reason=found.text, habit=found.habit))
    rival = min(rivals)[2] if rivals else ""
    reason = _reason_for_the_best(view, best, others, equals, rival)
    return (replace(best, reason=reason), *others)


def _reason_for_the_best(
    view: SeatView,
    best: ChoiceCost,
    others: Sequence[ChoiceCost],
    equals: Sequence[Card],
    rival: str,
) -> str:
    """Say why the best choice is the best.

    `rival` is the reason against the cheapest mistake, or else the cheapest worse choice.
    """
    if not others:
        return "It is the only legal card."
    if is_passing(view):
        return rival or "It is the expert's pass, and a few like it are about as good."
    close = [choice.card for choice in others if not choice.is_clear]
    if not close:
        return rival or others[0].reason
    how = f"{'equal to' if len(close) == len(equals) else 'about as good as'} {called(best.cards)}"
    if len(close) == len(others) > 1:
        return f"The other cards are {how}."
    verb = "is" if len(close) == 1 else "are"
    return f"{rival} {sentence(all_of(close))} {verb} {how}.".strip()


def all_of(cards: Sequence[Card]) -> str:
    """Such as "the Q♦, K♦ and A♦"."""
    *first, last = (card.pretty for card in sorted(cards))
    return f"the {', '.join(first)} and {last}" if first else f"the {last}"


def _exceeds(more: np.ndarray, less: np.ndarray, by: float = 0.0) -> float:
    """By how much the first mean is the greater, if by this much and beyond luck; else 0."""
    gaps = more.astype(np.float64) - less
    doubt = _STANDARD_ERRORS * gaps.std() / np.sqrt(len(gaps))
    return float(gaps.mean()) if gaps.mean() > max(doubt, by, 0.01) else 0.0


def _share(flags: np.ndarray) -> str:
    return f"{flags.mean():.0%}"


def _taken_by(cards: Sequence[Card], fate: Fate) -> np.ndarray:
    """In each deal, the points of the later tricks that these cards took."""
    return np.asarray(fate.later_points[:, [bits.place(card) for card in cards]].sum(axis=1))


class _Comparison:
    """What happens differently after a better choice and a worse one."""

    def __init__(self, view: SeatView, names: Sequence[str], better: Fate, worse: Fate) -> None:
        self._view, self._names, self._better, self._worse = view, names, better, worse
        self._passing = is_passing(view)
        self._spent = [card for card in better.cards if card not in worse.cards]
        self._kept = [card for card in worse.cards if card not in better.cards]
        self._you = "your side takes" if view.rules.partners else "you take"
        # Two passes are told apart by the cards in which they differ.
        self._first, self._second = called(self._spent), called(self._kept)
        if self._passing:
            self._first = f"passing {' '.join(card.pretty for card in self._spent)}"
            self._second = f"passing {' '.join(card.pretty for card in self._kept)}"

    def reason(self, cost: float) -> _Finding:
        """The strongest reason that the playouts give.

        Its `points` are 0 if the playouts show no difference worth telling.
        """
        result = max(self._results(), key=lambda found: found.points)
        if not result.points:
            text = (
                f"The expert prefers {self._first} to {self._second}, "
                "though the deals tried show no one clear difference."
            )
            return _Finding(text, Habit.PASSING if self._passing else None)
        cause = next(self._causes(result.habit, cost), _Finding("", None))
        habit = Habit.PASSING if self._passing else cause.habit or result.habit
        return _Finding(f"{cause.text} {result.text}".strip(), habit, result.points)

    def reason_about_the_game(self, cost: float) -> _Finding:
        """For playouts that were scored by the chance of winning, where a lost game counts 0."""
        better, worse = self._better.loss == 0, self._worse.loss == 0
        if not _exceeds(worse, better):
            return self.reason(cost)
        text = self._in_shares("this hand loses you the game", better, worse)
        return _Finding(text, Habit.ENDING_THE_GAME, cost)

    def _in_shares(
        self, event: str, better: np.ndarray, worse: np.ndarray, after: str = "After"
    ) -> str:
        return (
            f"{after} {self._first} {event} in {_share(better)} of deals, "
            f"after {self._second} in {_share(worse)}."
        )

    def _results(self) -> Iterator[_Finding]:
        """The ways in which a hand can go, each with the points of the difference that it makes."""
        better, worse, rules = self._better, self._worse, self._view.rules
        # Where either choice leads to the side's own moon, its points are the moon's to explain.
        shot = better.moon | worse.moon
        yield _Finding(
            self._in_shares("you shoot the moon", better.moon, worse.moon),
            Habit.MISSING_A_MOON,
            _exceeds(better.moon, worse.moon) and _exceeds(worse.loss * shot, better.loss * shot),
        )
        if not shot.all():
            yield from self._points_taken(~shot)
        # Against the table's mean, another's moon is worth about half of its points.
        allowed = better.shooter >= 0, worse.shooter >= 0
        yield _Finding(
            self._in_shares(f"{self._shooter()} shoots the moon", *allowed),
            Habit.ALLOWING_A_MOON,
            rules.moon_points / 2 * _exceeds(allowed[1], allowed[0]),
        )
        earned = better.bonus < 0, worse.bonus < 0
        if _exceeds(*earned):
            text = self._in_shares("you earn a bonus", *earned)
            yield _Finding(text, Habit.MISSING_A_BONUS, _exceeds(worse.bonus, better.bonus))

    def _points_taken(self, deals: np.ndarray) -> Iterator[_Finding]:
        """The queen and the other points, counted in these deals."""
        better, worse, rules = self._better, self._worse, self._view.rules
        share = float(deals.mean())
        after = "After" if share > 1 - _RARELY else "Moons aside, after"
        queens = better.queen[deals], worse.queen[deals]
        yield _Finding(
            self._in_shares(f"{self._you} the queen", *queens, after),
            Habit.RISKING_THE_QUEEN,
            share * rules.cost(QUEEN_OF_SPADES) * _exceeds(queens[1], queens[0]),
        )
        what = "other points" if rules.black_maria or rules.spot_hearts else "hearts"
        fewer, more = better.others[deals], worse.others[deals]
        yield _Finding(
            f"{after} {self._first} {self._you} {fewer.mean():.1f} {what} on average, "
            f"against {more.mean():.1f} after {self._second}.",
            None,
            share * _exceeds(more, fewer, by=0.1),
        )

    def _shooter(self) -> str:
        seats = {*self._better.shooter.tolist(), *self._worse.shooter.tolist()} - {-1}
        if self._view.rules.partners:
            return "the other side"
        return self._names[seats.pop()] if self._names and len(seats) == 1 else "someone else"

    def _causes(self, result: Habit | None, cost: float) -> Iterator[_Finding]:
        """What leads to the result, the most direct first."""
        better, worse = self._better, self._worse
        if result in (Habit.MISSING_A_MOON, Habit.ALLOWING_A_MOON, Habit.MISSING_A_BONUS):
            if _exceeds(better.trick != 0, worse.trick != 0, by=_OFTEN):
                yield _Finding(self._takes_the_trick(), None)
            return
        yield from self._points_on_this_trick(result, cost)
        yield from self._cards_kept(cost)
        if result is Habit.RISKING_THE_QUEEN:
            yield from self._guards(cost)
        if _exceeds(worse.trick != 0, better.trick != 0, by=_OFTEN):
            leading = not self._view.public.trick.plays
            habit = Habit.LEADING_HIGH if leading else Habit.TAKING_THE_LEAD
            yield _Finding(self._takes_the_trick(), habit)
        yield from self._way_out()
        if _exceeds(better.trick != 0, worse.trick != 0, by=_OFTEN):
            yield _Finding(self._takes_the_trick(), Habit.DUCKING_TOO_SOON)
        other_suits = {card.suit for card in self._spent} != {card.suit for card in self._kept}
        if other_suits and (more := _exceeds(better.discards, worse.discards, by=_MORE_DISCARDS)):
            text = f"{sentence(self._first)} brings {more:.1f} more chances to discard."
            yield _Finding(text, Habit.MISSING_VOIDS)

    def _takes_the_trick(self) -> str:
        better, worse = self._better.trick != 0, self._worse.trick != 0
        if worse.all() and not better.any():
            return f"{sentence(self._first)} loses this trick, and {self._second} takes it."
        if better.all() and not worse.any():
            return f"{sentence(self._first)} takes this trick, and {self._second} does not."
        return (
            f"{sentence(self._first)} takes this trick in {_share(better)} of deals, "
            f"{self._second} in {_share(worse)}."
        )

    def _points_on_this_trick(self, result: Habit | None, cost: float) -> Iterator[_Finding]:
        points = values_of(self._view.rules).points
        better, worse = self._better.trick, self._worse.trick
        if not _exceeds(points(worse), points(better), by=_SHARE_OF_THE_COST * cost):
            return
        if result is Habit.RISKING_THE_QUEEN:
            queens = better & bits.QUEEN != 0, worse & bits.QUEEN != 0
            if _exceeds(queens[1], queens[0]):
                what = "come back to you" if QUEEN_OF_SPADES in self._kept else "catch the queen"
                how = "will" if queens[1].all() else "can"
                yield _Finding(f"{sentence(self._second)} {how} {what} in this trick.", result)
        elif _exceeds(worse != 0, better != 0):
            leading = not self._view.public.trick.plays
            habit = Habit.LEADING_HIGH if leading else Habit.TAKING_POINTS
            yield _Finding(self._takes_the_trick(), habit)

    def _cards_kept(self, cost: float) -> Iterator[_Finding]:
        """The cards that the better choice is rid of do harm if they stay in the hand."""
        harm, less = _taken_by(self._spent, self._worse), _taken_by(self._kept, self._better)
        if _exceeds(harm, less, by=_SHARE_OF_THE_COST * cost):
            takes = "takes" if len(self._spent) == 1 else "take"
            text = (
                f"If kept, {all_of(self._spent)} later {takes} {harm.mean():.1f} points on "
                f"average, against {less.mean():.1f} for {all_of(self._kept)}."
            )
            queen = QUEEN_OF_SPADES in self._spent
            yield _Finding(text, Habit.KEEPING_THE_QUEEN if queen else Habit.KEEPING_HIGH_CARDS)

    def _guards(self, cost: float) -> Iterator[_Finding]:
        """The worse choice gives up a low spade, and the high ones then take more."""
        guards = [c for c in self._kept if c.suit is Suit.SPADES and c < QUEEN_OF_SPADES]
        chosen = *self._better.cards, *self._worse.cards
        high = [c for c in self._view.cards if c >= QUEEN_OF_SPADES and c not in chosen]
        bare, guarded = _taken_by(high, self._worse), _taken_by(high, self._better)
        if guards and _exceeds(bare, guarded, by=_SHARE_OF_THE_COST * cost):
            text = f"{sentence(self._first)} keeps {all_of(guards)} to guard {all_of(high)}."
            yield _Finding(text, Habit.RISKING_THE_QUEEN)

    def _way_out(self) -> Iterator[_Finding]:
        better, worse = self._better, self._worse
        kept = better.exits & bits.mask(self._kept) != 0
        spent = worse.exits & bits.mask(self._spent) != 0
        if _exceeds(kept, spent, by=_OFTEN) and _exceeds(worse.stuck, better.stuck):
            yield _Finding(
                f"{sentence(self._first)} keeps {all_of(self._kept)}, which later gets you out "
                f"of the lead in {_share(kept)} of deals.",
                Habit.SPENDING_EXITS,
            )


def plan(view: SeatView, fate: Fate) -> str:
    """A sentence on how the hand goes when it is played well, from the best choice's playouts."""
    if fate.moon.mean() >= _MOON_WORTH_A_TRY:
        return f"Try for the moon, which comes off in {_share(fate.moon)} of deals."
    kept = [card for card in view.cards if card not in fate.cards]
    points = view.rules.cost(QUEEN_OF_SPADES) * fate.queen + fate.others
    moonless = max(1, np.count_nonzero(~fate.moon & (fate.shooter < 0)))
    expected = round(points.sum() / moonless)
    outlook = f"expect about {in_points(expected)}" if expected else "expect hardly a point"
    if QUEEN_OF_SPADES in kept:
        outlook = f"the queen stays with you in {_share(fate.queen)} of deals, so {outlook}"
    thrown = {card: np.mean(fate.thrown & bits.mask([card]) != 0) for card in kept}
    likeliest = sorted(kept, key=lambda card: (card != QUEEN_OF_SPADES, -thrown[card]))
    burdens = [card for card in likeliest if thrown[card] >= _OFTEN and card.rank >= _HIGH_RANK][:2]
    suit = max(Suit, key=lambda suit: np.mean(fate.void == suit.value))
    burdens = [card for card in burdens if card.suit is not suit]
    if not burdens:
        return f"Duck where you can, and spend your high cards on clean tricks; {outlook}."
    if any(card.suit is suit for card in kept):
        return f"Run out of {suit.word}, then discard {all_of(burdens)}; {outlook}."
    return f"When {suit.word} are led, discard {all_of(burdens)}; {outlook}."
