"""The work that must not hold up the loop: proofs, checks and bots, and then files and coaching."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from enum import Enum, auto
from typing import ClassVar, ParamSpec, TypeVar

from p2p_hearts.bots import LEVELS, Bot, choose_moon, make_bot
from p2p_hearts.errors import BotFailed
from p2p_hearts.peer.commands import Answer, ChooseMoon
from p2p_hearts.peer.effects import Ask
from p2p_hearts.peer.view import Question, QuestionKind
from p2p_hearts.rules import Card, IllegalMove

MAX_WORKERS = 2  # bots take at most one, so do checks, and so does all that is for no table

_log = logging.getLogger(__name__)

_Job = Callable[[], None]
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class Priority(Enum):
    """What a job is for. A free worker takes the first of these that has a job waiting."""

    TABLE = auto()  # dealing, a check of another table, a bot's thought
    FILES = auto()  # a club's nights, the night's page, a phone's files
    COACH = auto()


class _Worker(threading.Thread):
    """A thread of some `Workers`."""


def is_on_a_worker() -> bool:
    """Whether the caller is a job, and so should start no threads of its own."""
    return isinstance(threading.current_thread(), _Worker)


class Workers:
    """A pool that grows as it is needed. Only one job at a time is below `Priority.TABLE`.

    The standard library's has no priorities, and would keep the process alive for a user's bot
    that never returns.
    """

    _at_tables: ClassVar[set[threading.Thread]] = set()

    @classmethod
    def any_at_work(cls) -> bool:
        """Whether any pool of this process is in the middle of a table's job."""
        return bool(cls._at_tables)

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._waiting = {priority: deque[_Job]() for priority in Priority}
        self._threads: dict[threading.Thread, Priority | None] = {}  # with what each is doing
        self._retired: list[threading.Thread] = []
        self._is_stopped = False

    def run(self, job: _Job, priority: Priority = Priority.TABLE) -> None:
        """Queue a job. It should hand on its own faults, since one that escapes is only logged."""
        with self._changed:
            self._waiting[priority].append(job)
            self._rouse()

    def stop(self) -> None:
        """From now on a thread ends when it finds no job. A later job starts one again."""
        with self._changed:
            self._is_stopped = True
            self._changed.notify_all()

    def join(self, timeout_s: float) -> None:
        """After `stop`, waits for all jobs but the coach's, which a screen may go on giving."""

        def have_ended() -> bool:
            others = (job for thread, job in self._threads.items() if thread is not this)
            return all(job is Priority.COACH for job in others)

        this = threading.current_thread()
        with self._changed:
            self._changed.wait_for(have_ended, timeout_s)
            retired = list(self._retired)
        for thread in retired:
            thread.join()

    def _next(self) -> Priority | None:
        """The queue from which a job may start now."""
        is_room = all(job in (None, Priority.TABLE) for job in self._threads.values())
        allowed = Priority if is_room else [Priority.TABLE]
        return next((priority for priority in allowed if self._waiting[priority]), None)

    def _rouse(self) -> None:
        """Sees that a thread looks at the queues, if there is a job for it."""
        if self._next() is None:
            return
        if None not in self._threads.values() and len(self._threads) < MAX_WORKERS:
            self._retired = [thread for thread in self._retired if thread.is_alive()]
            thread = _Worker(target=self._work, name="worker", daemon=True)
            thread.start()
            self._threads[thread] = None
        self._changed.notify()

    def _work(self) -> None:
        this = threading.current_thread()
        while job := self._take(this):
            try:
                job()
            except BaseException:  # a worker that died would count as busy for ever
                _log.exception("A worker's job failed.")
            del job  # or an idle worker would keep all that the job refers to

    def _take(self, this: threading.Thread) -> _Job | None:
        """Waits for this thread's next job; None if it is to end."""
        with self._changed:
            self._threads[this] = None
            self._at_tables.discard(this)
            self._changed.wait_for(lambda: self._next() or self._is_stopped)
            if self._is_stopped:
                self._changed.notify_all()  # for `join`
            if (priority := self._next()) is None:
                del self._threads[this]
                self._retired.append(this)
                return None
            self._threads[this], job = priority, self._waiting[priority].popleft()
            if priority is Priority.TABLE:
                self._at_tables.add(this)
            self._rouse()
            return job


class Errands(Executor):
    """The workers at one priority, for those who want a `Future`. It holds what the job raises."""

    def __init__(self, workers: Workers, priority: Priority) -> None:
        self._workers, self._priority = workers, priority

    def submit(
        self,
        fn: Callable[_Arguments, _Result],
        /,
        *args: _Arguments.args,
        **kwargs: _Arguments.kwargs,
    ) -> Future[_Result]:
        future = Future[_Result]()

        def attempt() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    result = fn(*args, **kwargs)
                except BaseException as error:
                    future.set_exception(error)
                else:
                    future.set_result(result)

        self._workers.run(attempt, self._priority)
        return future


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
