"""The replay in plain lines, a trick at a time, for a screen reader or a pipe."""

import sys
from collections.abc import Sequence

from p2p_hearts.console.look import Look
from p2p_hearts.console.plain.narrator import by_suit, spoken
from p2p_hearts.console.plain.stdio import KEYBOARD, write
from p2p_hearts.console.replay.place import Place
from p2p_hearts.present.words import arranged
from p2p_hearts.review.section import as_lines
from p2p_hearts.review.story import Coach, Mark, Story

_HELP = (
    "Enter: on. b: back. n, p or a number: another hand. "
    "h: everyone's cards. r: the report. a: all the rest. q: quit."
)


class ReplayLines:
    def __init__(self, story: Story, look: Look, coach: Coach | None) -> None:
        self._story = story
        self._look = look
        self._coach = coach
        self._place = Place(story.chapters)
        self._marks: dict[int, Sequence[Mark]] = {}

    def run(self) -> None:
        """When the input ends, or nobody would see the question, it tells all the rest."""
        asking = sys.stdout.isatty() or not sys.stdin.isatty()
        self._say(f"Verdict: {self._story.verdict}. {self._story.reason}")
        self._say(*[_HELP] * asking)
        self._tell()
        while True:
            line = KEYBOARD.ask(self._look, ">") if asking else None
            order = "a" if line is None else line.lower()
            if order in ("q", "quit"):
                return
            if order == "a":
                while self._place.by_trick(1):
                    self._tell()
                return
            self._obey(order)

    def _say(self, *lines: str) -> None:
        write(self._look, *map(spoken, lines))

    def _obey(self, order: str) -> None:
        place = self._place
        numbers = [str(chapter.number) for chapter in place.chapters]
        before = place.hand, place.step
        if order in ("", "b"):
            place.by_trick(-1 if order else 1)
        elif order in ("n", "p"):
            place.go(place.hand + (1 if order == "n" else -1))
        elif order in numbers:
            place.go(numbers.index(order))
        else:
            *sections, verdict = self._story.report
            answers = {"h": self._cards(), "r": as_lines([verdict, *sections])}
            self._say(*answers.get(order, [_HELP]))
            return
        if before != (place.hand, place.step) or order in numbers:
            self._tell()
        else:
            self._say("There is no more that way. Type q to quit.")

    def _tell(self) -> None:
        place = self._place
        chapter, frame = place.chapter, place.frame
        if not frame.trick_number:
            title = f"Hand {chapter.number} of {place.chapters[-1].number}, {chapter.passing}."
            opening = ["", *chapter.news, title] if place.step == 0 else []
            self._say(*opening, frame.caption, *self._cards())
            return
        trick = place.frames[place.step + 1 - len(chapter.names) : place.step + 1]
        said = [f"Trick {frame.trick_number}: " + " ".join(each.caption for each in trick)]
        plays = [each.play for each in trick]
        said += [f"Coach: {mark.text}" for mark in self._coached() if mark.play in plays]
        if place.step == len(place.frames) - 1:
            for label, points in (("Taken", frame.taken), ("Totals", frame.totals)):
                said.append(f"{label}: {', '.join(map('{} {}'.format, chapter.names, points))}.")
        self._say(*said)

    def _coached(self) -> Sequence[Mark]:
        chapter = self._place.chapter
        if chapter.number not in self._marks:
            self._marks[chapter.number] = self._coach(chapter) if self._coach else ()
        return self._marks[chapter.number]

    def _cards(self) -> list[str]:
        frame, lines = self._place.frame, []
        for name, cards in zip(self._place.chapter.names, frame.cards, strict=True):
            held = by_suit(cards) or "no cards"
            lit = " ".join(card.pretty for card in arranged(cards) if card in frame.lit)
            lines.append(f"  {name}: {held}" + (f"; marked {lit}" if lit else ""))
        return lines
