"""What brings a player back: the coach's report, their record, puzzles, lessons, the day's deal."""

import itertools
import json
import random
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field
from datetime import date, timedelta
from typing import Any

from p2p_hearts.api.analysis import KeptCoach
from p2p_hearts.api.records import own_keys
from p2p_hearts.api.transcript_files import audit_file
from p2p_hearts.errors import BadArgument, FileTrouble
from p2p_hearts.review import habits
from p2p_hearts.review.exercises import LESSONS, Puzzle, daily, fresh_puzzle, own_puzzles
from p2p_hearts.review.habits import OwnHand
from p2p_hearts.review.practice import Attempt, Exercise, Practice
from p2p_hearts.review.section import Section
from p2p_hearts.runtime.disk import replace_privately
from p2p_hearts.runtime.home import Home
from p2p_hearts.system import cause_and_cure
from p2p_hearts.table.audit import Audit
from p2p_hearts.wire.phrases import counted
from p2p_hearts.wire.text import folded

MOST_HANDS = 60
_HANDS_FOR_PUZZLES = 12
_FORMAT = 1
_DAYS_SHOWN = 7
ShowProgress = Callable[[float], None]


def judged_hands(
    games: Iterable[Audit] | None,
    name: str | None,
    show: ShowProgress,
    most: int = MOST_HANDS,
) -> list[OwnHand]:
    """The latest hands of that player, or of this user, as the coach judges them.

    Without `games` they are taken from this user's transcripts.
    """
    if games is None:
        games = map(audit_file, Home.find().stored_transcripts())
    is_them = own_keys() if name is None else lambda p: folded(p.name) == folded(name)
    hands, coach = list(itertools.islice(habits.own_hands(games, is_them), most)), KeptCoach()
    for index, hand in enumerate(hands):
        hands[index] = hand.judged(coach)
        show((index + 1) / len(hands))
    return hands


def coaching(hands: Sequence[OwnHand], name: str | None = None) -> tuple[list[Section], int]:
    """The coach's report on these hands, and how many habits it names."""
    if not hands:
        whose = f"by {name!r}" if name else "by you"
        raise BadArgument(
            f"These games have no finished hand {whose} under rules that the coach knows; "
            "choose a player with --name, or other files."
        )
    return habits.coaching(hands), len(habits.costliest(hands))


def habit_practice(hands: Sequence[OwnHand], number: int) -> Practice:
    """The three worst cases of the habit that the report gives this number, in any order."""
    worst = habits.costliest(hands)[number - 1].marks[:3]
    shuffled = random.sample(worst, len(worst))
    return Practice((Exercise.at(each.decision) for each in shuffled), KeptCoach())


class _PuzzleSearch:
    """Looks for the next fresh puzzle on a thread, while the player thinks about this one.

    The coach keeps its answers, so the search that one sitting cuts short is quick in the next.
    """

    def __init__(self, first_deal: int, name: str) -> None:
        self._name, self._coach = name, KeptCoach()
        self._is_closed, self._worker = threading.Event(), ThreadPoolExecutor(1, "puzzles")
        self._next = self._worker.submit(self._search, first_deal)

    @property
    def is_ready(self) -> bool:
        return self._next.done()

    def take(self) -> tuple[int, Puzzle]:
        """Waits for the next puzzle, which comes with the number of its deal."""
        deal, puzzle = self._next.result()
        self._next = self._worker.submit(self._search, deal + 1)
        return deal, puzzle

    def close(self) -> None:
        self._is_closed.set()
        self._worker.shutdown(wait=False)

    def _search(self, deal: int) -> tuple[int, Puzzle]:
        while not self._is_closed.is_set():
            if puzzle := fresh_puzzle(deal, self._name, self._coach):
                return deal, puzzle
            deal += 1
        raise CancelledError


@dataclass
class Logbook:
    """What this user has practised. It is stored in the data folder, as `practice.json`."""

    lessons: list[str] = field(default_factory=list)
    """The titles of those that were finished."""
    days: dict[str, list[int]] = field(default_factory=dict)
    """By date, the points of the first attempt at its deal, and the expert's."""
    missed: list[Puzzle] = field(default_factory=list)
    solved: list[str] = field(default_factory=list)
    next_deal: int = 0
    """Where the search for fresh puzzles goes on."""

    @staticmethod
    def load() -> "Logbook":
        """Read this user's record of practice.

        Raises `FileTrouble`, and leaves a file that it cannot read as it is.
        """
        path = Home.find().data / "practice.json"
        try:
            return Logbook._parse(json.loads(path.read_bytes()))
        except FileNotFoundError:
            return Logbook()
        except OSError as error:
            cause = cause_and_cure(error, reading=True)
            raise FileTrouble(f"Cannot read {path} {cause}.") from error
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
            raise FileTrouble(
                f"{path} is damaged, or from a later version; move it away to start afresh."
            ) from error

    @staticmethod
    def _parse(stored: dict[str, Any]) -> "Logbook":
        if stored.pop("format") != _FORMAT:
            raise ValueError("an unknown format")
        book = Logbook(**stored)
        book.lessons, book.solved = list(map(str, book.lessons)), list(map(str, book.solved))
        book.days = {day: [int(own), int(best)] for day, (own, best) in book.days.items()}
        book.next_deal = int(book.next_deal)
        book.missed = [Puzzle(**each) for each in stored["missed"]]
        for puzzle in book.missed:
            puzzle.exercise()
        return book

    def _save(self) -> str:
        """A sentence if it could not be saved, for practice goes on regardless."""
        path = Home.find().data / "practice.json"
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            replace_privately(path, json.dumps({"format": _FORMAT, **asdict(self)}).encode())
        except OSError as error:
            return f"That could not be saved in {path} {cause_and_cure(error)}."
        return ""

    def syllabus(self) -> list[tuple[str, str, bool]]:
        """Each lesson's title, what it is about, and whether it was finished."""
        return [(each.title, each.about, each.title in self.lessons) for each in LESSONS]

    def lesson(self, first: int, name: str) -> Practice:
        """The lessons from this one on."""

        def report(attempt: Attempt) -> str:
            if attempt.exercise.title not in self.lessons:
                self.lessons.append(attempt.exercise.title)
            return self._save()

        coach = KeptCoach()
        return Practice((each.exercise(name, coach) for each in LESSONS[first:]), coach, report)

    def deal_of(self, day: date, name: str) -> Practice:
        """The deal of that day. Only the first attempt that is finished goes on the record."""

        def report(attempt: Attempt) -> str:
            if earlier := self.days.get(day.isoformat()):
                return f"Your first attempt stands, at {counted(earlier[0], 'point')}."
            expert, _ = attempt.exercise.benchmark or (0, "")
            self.days[day.isoformat()] = [attempt.points, expert]
            return self._save()

        coach = KeptCoach()
        return Practice([daily(day, name, coach)], coach, report)

    @contextmanager
    def puzzles(self, name: str, show: ShowProgress) -> Iterator[Practice]:
        """Those missed before, then the user's own latest mistakes, then fresh ones for ever."""
        hands, coach = judged_hands(None, None, show, _HANDS_FOR_PUZZLES), KeptCoach()
        met = {*self.solved, *(each.key for each in self.missed)}
        own = own_puzzles(each for hand in hands for each in hand.marks)
        queue = deque([*self.missed, *(each for each in own if each.key not in met)])

        def exercises() -> Iterator[Exercise]:
            while True:
                if not queue:
                    deal, puzzle = fresh.take()
                    self.next_deal = deal + 1
                    queue.append(puzzle)
                yield queue[0].exercise()

        def report(attempt: Attempt) -> str:
            puzzle = queue.popleft()
            self.missed = [each for each in self.missed if each.key != puzzle.key]
            if attempt.right:
                self.solved.append(puzzle.key)
                return self._save() or f"That makes {len(self.solved)} solved."
            self.missed.append(puzzle)
            return self._save() or "It will come back next time."

        with closing(_PuzzleSearch(self.next_deal, name)) as fresh:
            yield Practice(exercises(), coach, report, lambda: bool(queue) or fresh.is_ready)

    def record(self, hands: Sequence[OwnHand], today: date) -> list[Section]:
        """The user's trend, results and habits, and what they have practised."""
        none = [Section("No hand yet", notes=["Finish a hand, and the coach will go over it."])]
        notes = [
            f"{counted(len(self.solved), 'puzzle')} solved, and {len(self.missed)} to try again.",
            f"{len(self.lessons)} of {len(LESSONS)} lessons finished.",
        ]
        sections = [*(habits.record(hands) if hands else none), Section("Practice", notes=notes)]
        return [*sections, self._days(today)] if self.days else sections

    def _days(self, today: date) -> Section:
        latest = sorted(self.days)[-_DAYS_SHOWN:]
        rows = [("", "you", "expert"), *((day, *map(str, self.days[day])) for day in latest)]
        matched = sum(own <= expert for own, expert in self.days.values())
        last = today if today.isoformat() in self.days else today - timedelta(1)
        run = next(n for n in itertools.count() if str(last - timedelta(n)) not in self.days)
        note = (
            f"You matched or beat the expert on {matched} of {counted(len(self.days), 'day')}, "
            f"and have played {counted(run, 'day')} in a row."
        )
        return Section("Deal of the day", rows, "<>>", [note])
