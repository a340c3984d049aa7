"""What the bots can tell a player: a coach, replays, and an engine's answers."""

import contextlib
import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from p2p_hearts import __version__, bots
from p2p_hearts.advice import Analysis, ChoiceCost, Coach, Habit, Hindsight
from p2p_hearts.bots import dialogue
from p2p_hearts.levels import expert_knows
from p2p_hearts.rules import Card, Hand, SeatView
from p2p_hearts.runtime.home import Home
from p2p_hearts.runtime.workers import Workers

if TYPE_CHECKING:  # reviewing a game loads the cryptography, which bots alone do not need
    from p2p_hearts.api.party import Party
    from p2p_hearts.api.report import Report
    from p2p_hearts.review.story import Story
    from p2p_hearts.table.audit import Audit

ShowProgress = Callable[[float], None]
_MOST_KEPT = 8000


class KeptCoach(bots.ExpertCoach):
    """A `Coach` that keeps each answer in a file of the data folder, which may be deleted."""

    def __init__(self, home: Home | None = None) -> None:
        self._folder, self._tidied = (home or Home.find()).data / "analysis", False

    @property
    def edition(self) -> int:
        """A number that changes whenever an answer is added, by any process."""
        with contextlib.suppress(OSError):
            return self._folder.stat().st_mtime_ns
        return 0

    def recall(
        self, view: SeatView, names: Sequence[str] = (), asked: Sequence[Card] = ()
    ) -> Analysis | None:
        """What `analyse` would answer, if that is kept."""
        path = self._path(view, list(names), sorted(asked))
        with contextlib.suppress(OSError, ValueError, TypeError, KeyError):
            plan, (best, *others) = json.loads(path.read_bytes())
            return Analysis(tuple(_choice(*row) for row in (best, *others)), plan)
        return None

    def analyse(
        self, view: SeatView, names: Sequence[str] = (), asked: Sequence[Card] = ()
    ) -> Analysis:
        if kept := self.recall(view, names, asked):
            return kept
        found = super().analyse(view, names, asked)
        rows = [
            (_text(c.cards), c.cost, c.error, c.reason, c.habit.name if c.habit else None)
            for c in found.choices
        ]
        self._keep(self._path(view, list(names), sorted(asked)), [found.plan, rows])
        return found

    def hindsight(self, hand: Hand, seat: int, among: Analysis) -> tuple[Hindsight, ...]:
        path = self._path(
            hand.view(seat), hand.cards, hand.passes, [c.cards for c in among.choices]
        )
        with contextlib.suppress(OSError, ValueError, TypeError):
            rows = zip(json.loads(path.read_bytes()), among.choices, strict=True)
            return tuple(Hindsight(float(cost), _cards(line)) for (cost, line), _ in rows)
        found = super().hindsight(hand, seat, among)
        self._keep(path, [(each.cost, _text(each.line)) for each in found])
        return found

    def has_time(self) -> bool:
        return not Workers.any_at_work()

    def _path(self, view: SeatView, *more: object) -> Path:
        seen = view.seat, view.cards, view.passed, view.received, view.totals, view.public.number
        plays = [(play.seat, play.card) for play in view.public.plays]
        question = repr((__version__, view.rules.words(), seen, plays, more))
        return self._folder / f"{hashlib.sha256(question.encode()).hexdigest()[:32]}.json"

    def _keep(self, path: Path, answer: object) -> None:
        """An answer that is lost, or half written, is only worked out again."""
        with contextlib.suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self._tidied:
                self._tidied = True
                kept = sorted(self._folder.glob("*.json"), key=lambda each: each.stat().st_mtime)
                for old in kept[:-_MOST_KEPT]:
                    old.unlink()
            path.write_text(json.dumps(answer), encoding="ascii")


def _text(cards: Sequence[Card]) -> str:
    return " ".join(map(str, cards))


def _cards(text: object) -> tuple[Card, ...]:
    return tuple(map(Card.parse, str(text).split()))


def _choice(cards: str, cost: float, error: float, reason: str, habit: str | None) -> ChoiceCost:
    kind = Habit[habit] if habit else None
    return ChoiceCost(_cards(cards), float(cost), float(error), str(reason), kind)


def story_of(checked: "Report", with_coach: bool = True) -> "tuple[Story, Coach | None]":
    """A checked game for a replay to step through, and the coach if it knows these rules."""
    from p2p_hearts.review.report import tell

    return tell(checked.audit), _coach_for(checked.audit) if with_coach else None


def party_game(party: "Party", file: str) -> "tuple[Story, Coach | None]":
    """As `story_of`, for a game in a running party's folder, with its report."""
    from p2p_hearts.review.report import plain_report, tell

    found = party.audit(file)
    return replace(tell(found), report=plain_report(found)), _coach_for(found)


def _coach_for(found: "Audit") -> "Coach | None":
    return KeptCoach() if expert_knows(found.parts[0].charter.rules) else None


def write_page(out: Path, checked: "Report", with_coach: bool, show: ShowProgress) -> None:
    """Write a game as one web page. Raises `FileTrouble`, and replaces only another page."""
    from p2p_hearts.api.records import save_page
    from p2p_hearts.review.coaching import peoples_marks
    from p2p_hearts.review.page import page

    story, coach = story_of(checked, with_coach)
    save_page(out, page(story, {}).encode())  # first, so that a refusal comes before the wait
    if coach:
        save_page(out, page(story, peoples_marks(story, coach, show)).encode())


def engine_answers(level: str, think_s: float, requests: BinaryIO) -> Iterator[tuple[str, str]]:
    """Play as an outside engine: each line's answer, and why it was refused if it was.

    Every request gets one line in answer, so a bad one does not put the two ends out of step.
    """
    bot = bots.make_bot(level, think_s)
    for line in _lines(requests):
        try:
            yield dialogue.respond(bot, line), ""
        except dialogue.Nonsense as error:
            yield json.dumps({"error": str(error)}), str(error)


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Of a line that is too long, only enough is kept to show that it is."""
    while line := stream.readline(dialogue.MAX_LINE_BYTES + 1):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = stream.readline(dialogue.MAX_LINE_BYTES)
        if line.strip():
            yield line
