"""One person across their games: their trend, their results and their costliest habits."""

import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from p2p_hearts.advice import Coach, Habit
from p2p_hearts.levels import expert_knows
from p2p_hearts.review.coaching import Mark, choices_of, mark
from p2p_hearts.review.report import chapter_of
from p2p_hearts.review.section import Section
from p2p_hearts.review.story import Chapter
from p2p_hearts.table.audit import Audit
from p2p_hearts.table.charter import Player
from p2p_hearts.wire.phrases import counted

MOST_HABITS = 3
_HANDS_A_ROW = 10
_LONGEST_BAR = 20


@dataclass(frozen=True)
class OwnHand:
    """One seat's part in one finished hand. `marks` is empty until the coach has seen it."""

    chapter: Chapter
    seat: int
    marks: tuple[Mark, ...] = ()

    def judged(self, coach: Coach) -> "OwnHand":
        marks = tuple(mark(each, coach) for each in choices_of(self.chapter, [self.seat]))
        return OwnHand(self.chapter, self.seat, marks)

    @property
    def points(self) -> int:
        return self.chapter.scored.points[self.seat]

    @property
    def lost(self) -> float:
        return sum(each.chosen.cost for each in self.marks)


@dataclass(frozen=True)
class CostlyHabit:
    """A kind of mistake, and each time that it was made, the costliest first."""

    habit: Habit
    marks: tuple[Mark, ...]

    @property
    def points(self) -> float:
        return sum(each.chosen.cost for each in self.marks)


def own_hands(games: Iterable[Audit], is_them: Callable[[Player], bool]) -> Iterator[OwnHand]:
    """The hands that the coach can judge, each once, and within each game the latest first."""
    seen = set()
    for part in (part for found in games for part in reversed(found.parts)):
        charter = part.charter
        seats = [seat for seat in charter.people.values() if is_them(charter.players[seat])]
        for hand in reversed(part.hands) if seats and expert_knows(charter.rules) else ():
            if (place := (charter.game, hand.scored.public.number)) not in seen:
                seen.add(place)
                yield OwnHand(chapter_of(charter, hand), seats[0])


def costliest(hands: Iterable[OwnHand]) -> list[CostlyHabit]:
    """The kinds of mistake that cost most in all."""
    mistakes = [each for hand in hands for each in hand.marks if each.is_mistake]
    by_habit = defaultdict(list)
    for each in sorted(mistakes, key=lambda each: -each.chosen.cost):
        if each.chosen.habit:
            by_habit[each.chosen.habit].append(each)
    habits = [CostlyHabit(habit, tuple(marks)) for habit, marks in by_habit.items()]
    return sorted(habits, key=lambda habit: -habit.points)[:MOST_HABITS]


def coaching(hands: Sequence[OwnHand]) -> list[Section]:
    """Points lost a hand, and each of the costliest habits with its worst case."""
    sections = [
        Section(
            f"{number}. {each.habit.value.capitalize()}",
            notes=[_toll(each, len(hands)), f"The worst: {each.marks[0].text}"],
        )
        for number, each in enumerate(costliest(hands), start=1)
    ]
    return [_skill(hands), *(sections or [Section("The coach found no costly habit.")])]


def _toll(habit: CostlyHabit, hands: int) -> str:
    times, points = counted(len(habit.marks), "time"), counted(round(habit.points), "point")
    return f"{times} in {counted(hands, 'hand')}, for about {points} in all."


def _skill(hands: Sequence[OwnHand]) -> Section:
    lost = [hand.lost for hand in hands]
    figure = f"{statistics.fmean(lost):.1f}"
    if len(lost) > 1:
        figure += f", give or take {statistics.stdev(lost) / len(lost) ** 0.5:.1f},"
    note = (
        f"{figure} over {counted(len(lost), 'hand')}. That is what the passes and plays cost "
        "against the best, judged by what could be seen at the time."
    )
    return Section("Points lost a hand", notes=[note])


def record(hands: Sequence[OwnHand]) -> list[Section]:
    """The trend, the results and the habits. `hands` come with the latest first."""
    habits = [
        f"{each.habit.value.capitalize()}: {_toll(each, len(hands))}" for each in costliest(hands)
    ]
    return [
        _skill(hands),
        _trend(hands),
        _results(hands),
        Section("Costliest habits", notes=habits or ["The coach found none."]),
    ]


def _trend(hands: Sequence[OwnHand]) -> Section:
    """A row for each ten hands, or for each hand while they are few."""
    size = _HANDS_A_ROW if len(hands) > _HANDS_A_ROW else 1
    blocks = [(start, hands[start : start + size]) for start in range(0, len(hands), size)]
    means = [statistics.fmean(hand.lost for hand in block) for _, block in blocks]
    scale = _LONGEST_BAR / max(*means, 1.0)
    rows = [
        (
            f"{start + 1}" if len(block) == 1 else f"{start + len(block)} to {start + 1}",
            f"{statistics.fmean(hand.points for hand in block):.1f}",
            f"{lost:.1f}",
            "█" * round(lost * scale),
        )
        for (start, block), lost in zip(blocks, means, strict=True)
    ]
    return Section("Trend", [("hands ago", "scored", "lost", ""), *reversed(rows)], "<>><")


def _results(hands: Sequence[OwnHand]) -> Section:
    endings = [hand for hand in hands if hand.chapter.scored.match.winners]
    wins = sum(hand.seat in hand.chapter.scored.match.winners for hand in endings)
    moons = sum(hand.chapter.scored.public.shooter == hand.seat for hand in hands)
    queens = sum(hand.chapter.scored.public.queen_taker == hand.seat for hand in hands) - moons
    games = f"Won {wins} of {counted(len(endings), 'finished game')}"
    notes = [
        f"{games if endings else 'Finished no game yet'}, and scored "
        f"{statistics.fmean(hand.points for hand in hands):.1f} points a hand.",
        f"Took the queen {counted(queens, 'time')}, and shot {counted(moons, 'moon')}.",
    ]
    return Section("Results", notes=notes)
