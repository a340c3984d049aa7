"""A session's lifetime in this process: its outside engine, and the signals that end it."""

import contextlib
import os
import signal
from collections.abc import Iterator

from p2p_hearts import bots
from p2p_hearts.cli.status import Status
from p2p_hearts.peer.commands import Leave
from p2p_hearts.peer.view import Note
from p2p_hearts.runtime.session import Session


@contextlib.contextmanager
def running(session: Session, engine: str | None) -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        if engine is not None:
            bot = bots.Engine(engine, lambda text: session.tell(Note(text)))
            stack.callback(bot.close)
            session.thinker.own_bot = bot
        for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
            number = getattr(signal, name, None)
            if number and not (name == "SIGHUP" and signal.getsignal(number) is signal.SIG_IGN):
                before = signal.signal(number, lambda *_, name=name: _signalled(session, name))
                stack.callback(signal.signal, number, before)
        session.start()
        stack.callback(session.stop)
        yield


def _signalled(session: Session, name: str) -> None:
    if name == "SIGHUP":
        # The terminal is gone: there is no screen to restore, and one could wait on it for ever.
        session.stop()
        os._exit(Status.UNFINISHED)
    if session.has_ended:  # only the last screen is left, waiting for a key
        raise KeyboardInterrupt
    session.send(Leave(for_good=False))
