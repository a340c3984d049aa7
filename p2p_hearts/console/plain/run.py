"""Runs the line mode on standard input and output."""

import sys
import threading
import time
from functools import partial

from p2p_hearts.console.look import Look
from p2p_hearts.console.plain.lines import LineTable
from p2p_hearts.console.plain.stdio import KEYBOARD, LONGEST_WAIT_S, write
from p2p_hearts.peer.view import Outcome, Update
from p2p_hearts.present.link import Hinter, Parting, Table, listen
from p2p_hearts.present.pacing import PACES


def run_lines(table: Table, look: Look, *, auto: bool, hint: Hinter | None, teach: bool) -> Parting:
    watched = sys.stdout.isatty()  # a pipe wants neither pauses nor bells

    def ring() -> None:
        print("\a" * (watched and look.bell), end="", flush=True)

    pace = PACES[look.pace] if watched else 0.0
    talk = LineTable(table, pace, partial(write, look), ring, auto=auto, hint=hint, teach=teach)
    follower, stirred = talk.follower, threading.Event()

    def deliver(update: Update) -> None:
        follower.receive(update)
        stirred.set()

    listen(table, deliver)
    if not auto:
        KEYBOARD.start().wake = stirred.set
    while not follower.ended:
        try:
            stirred.clear()
            # Lines come first, so that one typed before the turn is never taken as its answer.
            heard = not auto and _hear(talk)
            wait_s = talk.tick(time.monotonic())
            if not (follower.ended or heard):
                stirred.wait(LONGEST_WAIT_S if wait_s is None else min(wait_s, LONGEST_WAIT_S))
        except KeyboardInterrupt:
            if talk.leaving:
                raise
            talk.leave(for_good=False)
    rematch = False
    if (
        follower.ended.outcome is Outcome.FINISHED
        and follower.is_solo
        and not (auto or teach or talk.leaving)
    ):
        rematch = sys.stdin.isatty() and _wants_rematch(look)
    return Parting(follower.ended, rematch)


def _hear(talk: LineTable) -> bool:
    """Take all typed lines. At the end of the input, a player who can no longer answer leaves."""
    if KEYBOARD.lines.empty() or not (talk.follower.game or talk.follower.lobby):
        return False
    while not KEYBOARD.lines.empty():
        if (line := KEYBOARD.lines.get()) is not None:
            talk.hear(line)
        elif not (talk.follower.game and talk.follower.game.seat is None):
            talk.leave(for_good=False)
    return True


def _wants_rematch(look: Look) -> bool:
    try:
        answer = KEYBOARD.ask(look, "Type r for a rematch, or press enter to finish.")
    except KeyboardInterrupt:
        return False
    return (answer or "").lower() in ("r", "rematch")
