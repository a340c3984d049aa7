"""The loop that runs one peer on its own thread. A screen sends commands and reads updates."""

import contextlib
import logging
import queue
import threading
import time
from collections.abc import Callable
from dataclasses import replace

from p2p_hearts.errors import BotFailed, Error, FileTrouble
from p2p_hearts.peer.commands import Command, Leave
from p2p_hearts.peer.effects import Effects
from p2p_hearts.peer.peer import Peer
from p2p_hearts.peer.view import Ended, Event, Note, Outcome, Update
from p2p_hearts.runtime.archive import Archive
from p2p_hearts.runtime.bot_thread import BotThread
from p2p_hearts.runtime.journal import Journal, forget_game
from p2p_hearts.runtime.link import Link
from p2p_hearts.runtime.trace import Trace

_log = logging.getLogger(__name__)
_TICK_S = 0.5
_ARCHIVE_EVERY_S = 1.0


class Session:
    """`failure` is set, before the last update, if the seat was stopped by an exception."""

    def __init__(
        self,
        peer: Peer,
        journal: Journal,
        archive: Archive,
        thinker: BotThread,
        switchboard: Link | None,
    ) -> None:
        self.peer, self.bots, self.link = peer, thinker, switchboard
        self.failure: Error | None = None
        self._journal, self._archive = journal, archive
        # Unlike a lock or an Event, a SimpleQueue can be used by a signal handler that
        # interrupts another use of it.
        self._commands: queue.SimpleQueue[Command | Exception] = queue.SimpleQueue()
        self._updates: queue.SimpleQueue[Update] = queue.SimpleQueue()
        self._deliver: Callable[[Update], None] = self._updates.put
        self._latest = Update(code=str(switchboard.code) if switchboard else None)
        self._archived_at = 0.0
        self._trace = Trace(peer.machine.me)
        self._thread = threading.Thread(target=self._run, name="peer", daemon=True)

    @property
    def thinker(self) -> BotThread:
        """The name under which `bots` was first released."""
        return self.bots

    @property
    def code(self) -> str | None:
        return self._latest.code

    @property
    def has_ended(self) -> bool:
        return self._thread.ident is not None and not self._thread.is_alive()

    def start(self, deliver: Callable[[Update], None] | None = None) -> None:
        """With `deliver`, updates go there, from the session's thread, and not to `next_update`."""
        if deliver:
            self._deliver = deliver
        self.bots.start(self.send)
        self._thread.start()

    def stop(self) -> None:
        """Leave, if the game is still on, and wait until the files are in order.

        Stopping again is harmless. A signal handler must not wait, so it only sends `Leave`.
        """
        self.send(Leave(for_good=False))
        if self._thread is not threading.current_thread():
            self._thread.join()

    def send(self, command: Command | Exception) -> None:
        """From any thread, or a signal handler. An exception stops the seat."""
        self._commands.put(command)
        if self.link:
            self.link.wake()

    def next_update(self, timeout_s: float | None = None) -> Update | None:
        try:
            return self._updates.get(timeout=timeout_s)
        except queue.Empty:
            return None

    def tell(self, event: Event) -> None:
        """From any thread: an event that changes no state."""
        self._deliver(replace(self._latest, event=event))

    def _run(self) -> None:
        try:
            ended = self._play()
        except Exception as error:
            self.failure = as_failure(error)
            ended = Ended(Outcome.STOPPED, str(self.failure))
        self._close(ended)

    def _play(self) -> Ended:
        while self._deliver != self._updates.put and (told_early := self.next_update(0)):
            self._deliver(told_early)
        machine, wait_s = self.peer.machine, 0.0
        while not machine.ended:
            wait_s = 0 if self._step(wait_s).busy else _TICK_S
        if self._journal.exists:
            self._journal.sync()
        return self._with_transcript(machine.ended) if self.peer.game else machine.ended

    def _step(self, wait_s: float) -> Effects:
        link, machine = self.link, self.peer.machine
        inbox = link.listen(wait_s) if link else []
        commands = self._take_commands(0 if link else wait_s)
        if link and link.searching and any(isinstance(c, Leave) for c in commands):
            self.peer.stop(Ended(Outcome.LEFT, "You stopped looking for the table."))
        now = time.monotonic()
        effects = self.peer.step(now, inbox, commands)
        if not machine.conduct.watching:
            self._journal.note(effects.memos)
        if effects.must_sync:
            self._journal.note(link.new_addresses() if link else ())
            self._journal.sync()
        if link:
            link.carry(effects)
        for ask in effects.asks:
            self.bots.ask(ask)
        for update in effects.updates:
            self._show(update)
        if self.peer.game and now - self._archived_at > _ARCHIVE_EVERY_S:
            self._archived_at = now
            self._keep_transcript()
        return effects

    def _take_commands(self, wait_s: float) -> list[Command]:
        commands: list[Command] = []
        with contextlib.suppress(queue.Empty):
            while True:
                command = self._commands.get(timeout=0 if commands else wait_s)
                if isinstance(command, Exception):
                    raise command
                self._trace.command(command)
                commands.append(command)
        return commands

    def _show(self, update: Update) -> None:
        self._trace.update(update)
        if update.event and not (update.lobby or update.game):
            self.tell(update.event)
            return
        if self.link:
            self.link.advertise(update)
        self._latest = replace(update, code=self.code)
        self._deliver(self._latest)

    def _keep_transcript(self) -> None:
        before = self._archive.trouble
        self._archive.write(self.peer.machine)
        if self._archive.trouble and not before:
            self.tell(Note(f"{self._archive.trouble} The game goes on."))

    def _with_transcript(self, ended: Ended) -> Ended:
        """A game with no transcript at all does not count as finished, so its journal is kept."""
        self._archive.write(self.peer.machine, final=True)
        trouble = self._archive.trouble
        if trouble and not self._archive.path and ended.outcome is Outcome.FINISHED:
            raise FileTrouble(f"{ended.text} {trouble}")
        if trouble:
            self.tell(Note(trouble))
            return replace(ended, text=f"{ended.text} {trouble}")
        return ended

    def _close(self, ended: Ended) -> None:
        chain, concluded = self.peer.machine.chain, ended.outcome is Outcome.FINISHED
        if self._journal.exists and not concluded:
            game = f" {chain.logs[0].charter.game[:4].hex()}" if chain.logs else ""
            ended = replace(ended, way_back=f"p2p-hearts resume{game}")
        self.bots.stop()
        with contextlib.suppress(OSError):
            self._journal.close(delete=concluded)
            if concluded:
                forget_game(self._journal.path.parent, chain.logs[0].charter.game)
        if self.link:
            self.link.close()
        path = self._archive.path
        ended = replace(ended, transcript=str(path) if path else ended.transcript)
        self._trace.update(Update(ended))
        self.tell(ended)


def as_failure(error: Exception) -> Error:
    if isinstance(error, BotFailed | FileTrouble):
        _log.info("The seat stopped.", exc_info=error)
        return error
    _log.error("The seat stopped.", exc_info=error)
    failure = Error(f"Stopped by a fault in p2p-hearts itself ({type(error).__name__}).")
    failure.__cause__ = error
    return failure
