"""A replay and a practice hand in plain lines, for a screen reader or a pipe."""

import sys
from collections.abc import Sequence

from p2p_hearts.advice import Coach, called
from p2p_hearts.console.look import Look
from p2p_hearts.console.plain.narrator import by_suit, spoken
from p2p_hearts.console.plain.table import read_cards
from p2p_hearts.console.stdio import KEYBOARD, write
from p2p_hearts.present.words import arranged
from p2p_hearts.review.coaching import Decision, choices_of, decisions, mark, points_lost
from p2p_hearts.review.practice import Exercise, Mode, Practice
from p2p_hearts.review.section import as_lines
from p2p_hearts.review.story import Bookmark, Story

_HELP = (
    "Enter: on. b: back. n, p or a number: another hand. "
    "h: everyone's cards. r: the report. a: all the rest. q: quit."
)
_COACH_HELP = (
    "About this trick or pass: costs; costs NAME; try CARD; take NAME, to play on in that seat. "
    "deal NAME plays the whole hand again."
)


class ReplayLines:
    """Tells a game a trick at a time, and answers questions about the last one told."""

    def __init__(self, story: Story, look: Look, coach: Coach | None) -> None:
        self._story = story
        self._look = look
        self._coach = coach
        self._place = Bookmark(story.chapters)
        self._help = [_HELP, _COACH_HELP] if coach else [_HELP]

    def run(self) -> None:
        """When the input ends, or nobody would see the question, it tells all the rest."""
        asking = sys.stdout.isatty() or not sys.stdin.isatty()
        self._say(f"Verdict: {self._story.verdict}. {self._story.reason}")
        if asking:
            self._say(*self._help)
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
            word, _, rest = order.partition(" ")
            if self._coach and word in ("costs", "try", "take", "deal"):
                try:
                    self._study(self._coach, word, rest.strip())
                except ValueError as error:
                    self._say(str(error))
            else:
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
            self._say(*answers.get(order, self._help))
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
            if place.step == 0:
                self._say(*self._coached())
            return
        trick = place.frames[place.step + 1 - len(chapter.names) : place.step + 1]
        said = [f"Trick {frame.trick_number}: " + " ".join(each.caption for each in trick)]
        said += self._coached()
        if place.step == len(place.frames) - 1:
            for label, points in (("Taken", frame.taken), ("Totals", frame.totals)):
                said.append(f"{label}: {', '.join(map('{} {}'.format, chapter.names, points))}.")
            said += self._points_lost()
        self._say(*said)

    def _coached(self) -> list[str]:
        """People's mistakes in the trick or pass on show."""
        chapter, trick, coach = self._place.chapter, self._place.frame.trick_number, self._coach
        here = [each for each in choices_of(chapter, chapter.people) if each.trick == trick]
        marks = [mark(each, coach) for each in here] if coach else []
        return [f"Coach: {each.text}" for each in marks if each.is_mistake]

    def _points_lost(self) -> list[str]:
        chapter = self._place.chapter
        if self._coach is None or not chapter.people:
            return []
        marks = [mark(each, self._coach) for each in choices_of(chapter, chapter.people)]
        lost = (f"{chapter.names[seat]} {points_lost(marks, seat):.1f}" for seat in chapter.people)
        return [f"Points lost: {', '.join(lost)}."]

    def _study(self, coach: Coach, word: str, rest: str) -> None:
        """Answer a typed question for the coach. Raises `ValueError` with a sentence."""
        chapter, trick = self._place.chapter, self._place.frame.trick_number
        here = [each for each in decisions(chapter) if word == "deal" or each.trick == trick]
        if not here:
            raise ValueError("There is no pass to look at. Press enter for the first trick.")
        if word == "costs":
            for decision in [_by_name(here, rest)] if rest else here:
                self._say(*_costs(decision, coach))
            return
        if word == "try":
            cards = read_cards(rest)
            if not cards:
                raise ValueError("Say which card, as in try QS.")
            holder = next((each for each in here if cards[0] in each.view.cards), None)
            if holder is None:
                raise ValueError(f"The {cards[0].pretty} had been played by then.")
            exercise = Exercise.at(holder, Mode.WATCH, cards)
        else:
            exercise = Exercise.at(_by_name(here, rest))
        practise_in_lines(Practice([exercise], coach), self._look)
        self._say("Back in the replay.")

    def _cards(self) -> list[str]:
        frame, lines = self._place.frame, []
        for name, cards in zip(self._place.chapter.names, frame.cards, strict=True):
            held = by_suit(cards) or "no cards"
            lit = " ".join(card.pretty for card in arranged(cards) if card in frame.lit)
            lines.append(f"  {name}: {held}" + (f"; marked {lit}" if lit else ""))
        return lines


def _by_name(here: Sequence[Decision], name: str) -> Decision:
    """The first decision of that player, or with no name of a person."""
    for each in here:
        if each.name.lower() == name or (not name and each.seat in each.chapter.people):
            return each
    raise ValueError(f"Name one of {', '.join(here[0].chapter.names)}.")


def _costs(decision: Decision, coach: Coach) -> list[str]:
    found = mark(decision, coach, hindsight=True)
    if len(found.analysis.choices) == 1:
        return [f"{decision.name} had no choice."]
    lines = [f"{decision.name}, {decision.when}:"]
    for choice, true_deal in zip(found.analysis.choices, found.hindsight, strict=True):
        chosen = ", chosen," if choice == found.chosen else ""
        lines.append(
            f"  {called(choice.cards)}{chosen} costs {choice.cost:.1f}, give or take "
            f"{choice.error:.1f}; in hindsight {true_deal.cost:.1f}. {choice.reason}"
        )
    return lines


def practise_in_lines(practice: Practice, look: Look) -> None:
    """Plays one exercise after another, until there is none or the player quits."""
    while _play_in_lines(practice, look) and practice.advance():
        if KEYBOARD.ask(look, "Press enter for the next, or type quit.") != "":
            return


def _play_in_lines(practice: Practice, look: Look) -> bool:
    """Whether the exercise was seen through."""
    write(look, "", f"{practice.exercise.title}.")
    told, heard = 0, list[str]()
    while True:
        while practice.waiting and not practice.answered:
            practice.step()
        tricks, said = practice.view.public.tricks, practice.remark.splitlines()
        lines = [f"Trick {n + 1}: {practice.tell(tricks[n])}" for n in range(told, len(tricks))]
        news = [line for line in said if line not in heard]
        opening = news[:1] if news[:1] == [practice.exercise.intro] else []
        write(look, *map(spoken, [*opening, *lines, *news[len(opening) :]]))
        told, heard = len(tricks), said
        if practice.answered:
            return True
        if not _ask_for_cards(practice, look):
            return False


def _ask_for_cards(practice: Practice, look: Look) -> bool:
    """Whether the player chose, and did not quit."""
    view, trick = practice.view, practice.view.public.trick
    if not practice.passing:
        table = f"On the table: {practice.tell(trick)}" if trick.plays else "You lead."
        write(look, spoken(table))
    write(look, f"You hold {by_suit(view.cards)}.")
    what = "three cards to pass, such as QS AH 9D" if practice.passing else "a card such as QS"
    question = f"Type {what}{', or hint, or why and a card' if practice.may_ask else ''}, or quit."
    while (line := KEYBOARD.ask(look, question)) is not None and line.lower() not in ("q", "quit"):
        word, _, rest = line.lower().partition(" ")
        try:
            if word not in ("hint", "why"):
                practice.choose(read_cards(line.lower()))
                return True
            if not practice.may_ask:
                raise ValueError("This one is for you alone.")
            if word == "hint":
                practice.hint()
            else:
                practice.why_not(read_cards(rest.removeprefix("not ")))
            write(look, spoken(practice.remark))
        except ValueError as error:
            write(look, spoken(str(error)))
    return False
