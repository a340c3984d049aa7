"""Bots think on a thread of their own, so that the peer keeps talking meanwhile."""

import queue
import threading
import time
from collections.abc import Callable

from p2p_hearts.bots import LEVELS, Bot, choose_moon, make_bot
from p2p_hearts.errors import BotFailed
from p2p_hearts.peer.commands import Answer, ChooseMoon
from p2p_hearts.peer.effects import Ask
from p2p_hearts.peer.view import Question, QuestionKind
from p2p_hearts.rules import Card, IllegalMove


class BotThread:
    """Answers for every bot of one machine.

    The person's own seat is played by `own_bot` if that is set, else by a bot of `level` if that
    is, else by one of the table's level. `watched` says that other machines can time the answers.
    """

    def __init__(self, think_s: float, level: str | None, watched: bool) -> None:
        self.own_bot: Bot | None = None
        self._think_s, self._level, self._watched = think_s, level, watched
        self._bots: dict[str, Bot] = {}
        self._asks: queue.SimpleQueue[Ask | None] = queue.SimpleQueue()
        self._stopped = threading.Event()
        self._thread: threading.Thread | None = None

    def start(self, reply: Callable[[Answer | ChooseMoon | Exception], None]) -> None:
        self._thread = threading.Thread(target=self._work, args=(reply,), name="bots", daemon=True)
        self._thread.start()

    def ask(self, ask: Ask) -> None:
        self._asks.put(ask)

    def stop(self) -> None:
        self._stopped.set()
        self._asks.put(None)

    def join(self, timeout_s: float) -> None:
        """After `stop`, wait for a bot that is in the middle of a move."""
        if self._thread and self._thread is not threading.current_thread():
            self._thread.join(timeout_s)

    def _work(self, reply: Callable[[Answer | ChooseMoon | Exception], None]) -> None:
        while (ask := self._asks.get()) and not self._stopped.is_set():
            try:
                reply(self._answer(ask))
            except Exception as error:
                reply(error)

    def _answer(self, ask: Ask) -> Answer | ChooseMoon:
        if ask.minding and self.own_bot:
            return _checked_answer(self.own_bot, ask.question)
        started = time.monotonic()
        level = (self._level if ask.minding else None) or ask.level
        level = level if level in LEVELS else "normal"
        if level not in self._bots:
            self._bots[level] = make_bot(level, self._think_s)
        answer = _put_to(self._bots[level], ask.question)
        if self._watched and level == "expert":
            # The expert searches only when it has a choice; speed would show that it had none.
            self._stopped.wait(started + self._think_s - time.monotonic())
        return answer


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
