"""The moments of a game that people will talk about, and the best of a night's."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from p2p_hearts.review.story import Chapter, frames
from p2p_hearts.rules import QUEEN_OF_SPADES
from p2p_hearts.wire.phrases import counted, listed

T = TypeVar("T")
MOST_HIGHLIGHTS = 6
MOST_OF_A_KIND = 2
_CLOSE_FINISH = 3  # points
_COMEBACK = 13  # points
_LOW_RANK = 7
_CLEAN_RUN = 3  # hands


@dataclass(frozen=True)
class Highlight:
    """The greater its `weight`, the better the story. A replay shows it at `hand` and `step`."""

    title: str
    text: str
    weight: int
    hand: int
    step: int


def highlights(chapters: Sequence[Chapter]) -> list[Highlight]:
    """Those of one game that are about people, and not only about bots."""
    found = [each for chapter in chapters for each in (*_moon(chapter), *_low_queen(chapter))]
    if chapters and chapters[-1].scored.match.winner is not None:
        found += [*_finish(chapters[-1]), *_comeback(chapters), *_clean_runs(chapters)]
    return found


def best_of(found: Iterable[tuple[T, Highlight]]) -> list[tuple[T, Highlight]]:
    """The best few, with some variety. Each comes with its game."""
    chosen, kinds = [], Counter[str]()
    for game, highlight in sorted(found, key=lambda each: -each[1].weight):
        kinds[highlight.title] += 1
        if kinds[highlight.title] <= MOST_OF_A_KIND:
            chosen.append((kinds[highlight.title], game, highlight))
    chosen.sort(key=lambda each: each[0])
    return [(game, highlight) for _, game, highlight in chosen[:MOST_HIGHLIGHTS]]


def _step(chapter: Chapter, play: int) -> int:
    return next(step for step, frame in enumerate(frames(chapter)) if frame.play == play)


def _moon(chapter: Chapter) -> Iterator[Highlight]:
    public, moon = chapter.scored.public, chapter.scored.match.moon
    if moon and moon.shooter in chapter.people:
        text = f"{chapter.names[moon.shooter]} shot the {'sun' if moon.sun else 'moon'}."
        yield Highlight("To the moon", text, 120 if moon.sun else 100, chapter.number, 0)
    for seat in () if moon else chapter.people:
        taken = public.penalties[seat]
        if (short := public.rules.moon_points - taken) in (1, 2):
            text = f"{chapter.names[seat]} took {taken} points, {short} short of the moon."
            yield Highlight("So near", text, 70 - 5 * short, chapter.number, 0)


def _low_queen(chapter: Chapter) -> Iterator[Highlight]:
    public = chapter.scored.public
    for number, trick in enumerate(public.tricks, start=1):
        high = trick.high
        if public.shooter is not None or not high or QUEEN_OF_SPADES not in trick.cards:
            continue
        if high.seat in chapter.people and high.card.rank <= _LOW_RANK:
            giver = next(play.seat for play in trick.plays if play.card == QUEEN_OF_SPADES)
            text = (
                f"{chapter.names[high.seat]} won a trick with the {high.card.pretty}, "
                f"and {chapter.names[giver]} dropped the queen on it."
            )
            step = _step(chapter, number * public.rules.seats - 1)
            yield Highlight("Ouch", text, 55 - 4 * high.card.rank, chapter.number, step)


def _winners(last: Chapter) -> str:
    winners = last.scored.match.winners
    is_people = any(seat in last.people for seat in winners)
    return listed([last.names[seat] for seat in winners]) if is_people else ""


def _finish(last: Chapter) -> Iterator[Highlight]:
    match = last.scored.match
    others = (seat for seat in range(match.rules.seats) if seat not in match.winners)
    second = min(others, key=match.totals.__getitem__)
    margin = match.totals[second] - min(match.totals)
    if margin <= _CLOSE_FINISH and _winners(last):
        text = f"{_winners(last)} beat {last.names[second]} by {counted(margin, 'point')}."
        yield Highlight("Photo finish", text, 80 - 8 * margin, last.number, 0)


def _comeback(chapters: Sequence[Chapter]) -> Iterator[Highlight]:
    last = chapters[-1]
    seat = last.scored.match.winners[0]

    def behind(chapter: Chapter) -> int:
        return chapter.scored.before[seat] - min(chapter.scored.before)

    worst = max((each for each in chapters if each.names[seat] == last.names[seat]), key=behind)
    if behind(worst) >= _COMEBACK and _winners(last):
        text = f"{_winners(last)} won from {behind(worst)} points behind."
        yield Highlight("The comeback", text, 40 + behind(worst), worst.number, 0)


def _clean_runs(chapters: Sequence[Chapter]) -> Iterator[Highlight]:
    for seat in chapters[-1].people:
        name = chapters[-1].names[seat]
        clean = [
            each.names[seat] == name and each.scored.match.totals[seat] == each.scored.before[seat]
            for each in chapters
        ]
        start = 0
        for is_clean, run in itertools.groupby(clean):
            length = len(list(run))
            if is_clean and length >= _CLEAN_RUN:
                text = f"{name} went {length} hands in a row without a point."
                yield Highlight("Untouchable", text, 12 * length, chapters[start].number, 0)
            start += length
