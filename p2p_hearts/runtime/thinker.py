"""Bots think on a thread of their own, so that the peer keeps talking meanwhile."""

import queue
import threading
import time
from collections.abc import Callable

from p2p_hearts.bots import LEVELS, Bot, make_bot
from p2p_hearts.peer.commands import Answer
from p2p_hearts.peer.effects import Ask


class Thinker:
    """`own_bot`, if set, plays the person's seat. `level` overrides the table's for that seat."""

    def __init__(self, think_s: float, level: str | None, watched: bool) -> None:
        self.own_bot: Bot | None = None
        self._think_s, self._level, self._watched = think_s, level, watched
        self._bots: dict[str, Bot] = {}
        self._asks: queue.SimpleQueue[Ask | None] = queue.SimpleQueue()

    def start(self, reply: Callable[[Answer | Exception], None]) -> None:
        threading.Thread(target=self._work, args=(reply,), name="bots", daemon=True).start()

    def ask(self, ask: Ask) -> None:
        self._asks.put(ask)

    def stop(self) -> None:
        self._asks.put(None)

    def _work(self, reply: Callable[[Answer | Exception], None]) -> None:
        while ask := self._asks.get():
            try:
                reply(self._answer(ask))
            except Exception as error:
                reply(error)

    def _answer(self, ask: Ask) -> Answer:
        started, question = time.monotonic(), ask.question
        level = (self._level if ask.minding else None) or ask.level
        level = level if level in LEVELS else "normal"
        if ask.minding and self.own_bot:
            bot = self.own_bot
        else:
            bot = self._bots.get(level) or self._bots.setdefault(
                level, make_bot(level, self._think_s)
            )
        view = question.view
        cards = tuple(bot.choose_pass(view)) if question.passing else (bot.choose_play(view),)
        if self._watched and level == "expert" and bot is not self.own_bot:
            # The expert searches only when it has a choice; speed would show that it had none.
            time.sleep(max(0, started + self._think_s - time.monotonic()))
        return Answer(question.number, cards)
