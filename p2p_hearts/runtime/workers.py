"""The work that must not hold up the loop: proofs, checks of other tables, and bots' thinking."""

import queue
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from p2p_hearts.bots import LEVELS, Bot, choose_moon, make_bot
from p2p_hearts.errors import BotFailed
from p2p_hearts.peer.commands import Answer, ChooseMoon
from p2p_hearts.peer.effects import Ask
from p2p_hearts.peer.view import Question, QuestionKind
from p2p_hearts.rules import Card, IllegalMove

MAX_WORKERS = 2  # bots take at most one, and so do checks


class Workers:
    """A pool that grows as it is needed.

    The standard library's would keep the process alive for a user's bot that never returns.
    """

    _working: ClassVar[set[threading.Thread]] = set()

    @classmethod
    def any_at_work(cls) -> bool:
        """Whether any pool of this process is in the middle of a job."""
        return bool(cls._working)

    def __init__(self) -> None:
        self._jobs: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._idle = threading.Semaphore(0)

    def run(self, job: Callable[[], None]) -> None:
        """The job must raise nothing."""
        self._jobs.put(job)
        if not self._idle.acquire(blocking=False) and len(self._threads) < MAX_WORKERS:
            thread = threading.Thread(target=self._work, name="worker", daemon=True)
            thread.start()
            self._threads.append(thread)

    def stop(self) -> None:
        for _ in self._threads:
            self._jobs.put(None)

    def join(self, timeout_s: float) -> None:
        """After `stop`, waits for the jobs that were under way."""
        deadline = time.monotonic() + timeout_s
        for thread in self._threads:
            if thread is not threading.current_thread():
                thread.join(max(0, deadline - time.monotonic()))

    def _work(self) -> None:
        while job := self._jobs.get():
            self._working.add(threading.current_thread())
            job()
            self._working.discard(threading.current_thread())
            self._idle.release()


@dataclass(frozen=True)
class BotChoice:
    """Who plays a person's own seat: their `own` bot, else one of `level`, else the table's."""

    own: Bot | None = None
    level: str | None = None
    think_s: float = 1.0


class Bots:
    """Answers for every bot of one machine, one question at a time."""

    def __init__(self) -> None:
        self._made: dict[tuple[str, float], Bot] = {}

    def answer(self, ask: Ask, choice: BotChoice) -> tuple[Answer | ChooseMoon, float]:
        """The answer, and the time that it should seem to take to those who can time it."""
        if ask.minding and choice.own:
            return _checked_answer(choice.own, ask.question), 0
        level = (choice.level if ask.minding else None) or ask.level
        kind = level if level in LEVELS else "normal", choice.think_s
        if kind not in self._made:
            self._made[kind] = make_bot(*kind)
        # The expert searches only when it has a choice; speed would show that it had none.
        return _put_to(self._made[kind], ask.question), choice.think_s if level == "expert" else 0


def _put_to(bot: Bot, question: Question) -> Answer | ChooseMoon:
    view = question.view
    if question.kind is QuestionKind.MOON:
        return ChooseMoon(question.number, choose_moon(bot, view))
    cards = tuple(bot.choose_pass(view)) if question.passing else (bot.choose_play(view),)
    return Answer(question.number, cards)


def _checked_answer(bot: Bot, question: Question) -> Answer | ChooseMoon:
    """A bot is asked once, so a refused answer would leave an untimed game waiting for ever."""
    method = f"{type(bot).__name__}.choose_{question.kind.value}"
    try:
        answer = _put_to(bot, question)
    except (Exception, SystemExit) as error:
        raise BotFailed(f"{method} failed with {error!r}.") from error
    if isinstance(answer, Answer):
        _check(method, question, answer.cards)
    return answer


def _check(method: str, question: Question, cards: tuple[Card, ...]) -> None:
    if strays := [card for card in cards if not isinstance(card, Card)]:
        raise BotFailed(f"{method} gave {strays[0]!r}, which is not a Card from the view.")
    try:
        question.check(cards)
    except IllegalMove as refusal:
        raise BotFailed(f"{method} chose illegally: {refusal}") from None
