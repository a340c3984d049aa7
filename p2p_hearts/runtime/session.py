"""The loop that runs one peer on its own thread. A screen sends commands and reads updates."""

import contextlib
import errno
import queue
import threading
import time
from dataclasses import replace
from typing import TYPE_CHECKING

from p2p_hearts.peer.commands import Command, Leave
from p2p_hearts.peer.effects import Effects
from p2p_hearts.peer.peer import Peer
from p2p_hearts.peer.view import Ended, Event, Outcome, Update
from p2p_hearts.runtime.archive import Archive
from p2p_hearts.runtime.journal import Journal, forget_game
from p2p_hearts.runtime.thinker import Thinker

if TYPE_CHECKING:  # a game against bots never loads ZeroMQ
    from p2p_hearts.runtime.switchboard import Switchboard

_TICK_S = 0.5
_ARCHIVE_EVERY_S = 1.0


class Session:
    def __init__(
        self,
        peer: Peer,
        journal: Journal,
        archive: Archive,
        thinker: Thinker,
        switchboard: "Switchboard | None",
    ) -> None:
        self.peer, self.thinker, self._switchboard = peer, thinker, switchboard
        self._journal, self._archive = journal, archive
        self._commands: queue.SimpleQueue[Command | Exception] = queue.SimpleQueue()
        self._updates: queue.SimpleQueue[Update] = queue.SimpleQueue()
        self._bell = threading.Event()
        self._latest = Update(code=str(switchboard.code) if switchboard else None)
        self._archived_at = 0.0
        self._thread = threading.Thread(target=self._run, name="peer", daemon=True)

    @property
    def code(self) -> str | None:
        return self._latest.code

    @property
    def has_ended(self) -> bool:
        return self._thread.ident is not None and not self._thread.is_alive()

    def start(self) -> None:
        self.thinker.start(self.send)
        self._thread.start()

    def stop(self) -> None:
        """Leave, if the game is still on, and wait until the files are in order."""
        self.send(Leave(for_good=False))
        self._thread.join()

    def send(self, command: Command | Exception) -> None:
        """From any thread. An exception stops the seat."""
        self._commands.put(command)
        if self._switchboard:
            self._switchboard.network.wake()
        else:
            self._bell.set()

    def next_update(self, timeout_s: float | None = None) -> Update | None:
        try:
            return self._updates.get(timeout=timeout_s)
        except queue.Empty:
            return None

    def tell(self, event: Event) -> None:
        """From any thread: an event that changes no state."""
        self._updates.put(replace(self._latest, event=event))

    def _run(self) -> None:
        machine, concluded = self.peer.machine, False
        try:
            wait_s = 0.0
            while not machine.ended:
                wait_s = 0 if self._step(wait_s).busy else _TICK_S
            ended = machine.ended
            if self.peer.game:
                self._archive.write(machine, final=True)
            if self._journal.exists:
                self._journal.sync()
            concluded = ended.outcome is Outcome.FINISHED
        except OSError as error:
            where = error.filename or "your data folder"
            full = error.errno in (errno.ENOSPC, errno.EFBIG)
            cure = "make room on the disk" if full else "make that place writable"
            text = f"Stopped, as {where} cannot be written ({error.strerror}); {cure}."
            ended = Ended(Outcome.STOPPED, text)
        except Exception as error:
            ended = Ended(Outcome.STOPPED, f"Stopped by a fault in p2p-hearts itself ({error!r}).")
        self._close(ended, concluded)

    def _step(self, wait_s: float) -> Effects:
        board, machine = self._switchboard, self.peer.machine
        inbox = board.listen(wait_s) if board else []
        if not board:
            self._bell.wait(wait_s)
            self._bell.clear()
        commands = self._take_commands()
        if board and board.searching and any(isinstance(each, Leave) for each in commands):
            machine.ended = Ended(Outcome.LEFT, "You stopped looking for the table.")
        now = time.monotonic()
        effects = self.peer.step(now, inbox, commands)
        if not machine.conduct.watching:
            self._journal.note(effects.memos)
        if effects.must_sync:
            self._journal.note(board.new_addresses() if board else ())
            self._journal.sync()
        if board:
            board.carry(effects)
        for ask in effects.asks:
            self.thinker.ask(ask)
        for update in effects.updates:
            self._show(update)
        if self.peer.game and now - self._archived_at > _ARCHIVE_EVERY_S:
            self._archived_at = now
            self._archive.write(machine)
        return effects

    def _take_commands(self) -> list[Command]:
        commands = []
        while not self._commands.empty():
            command = self._commands.get()
            if isinstance(command, Exception):
                raise RuntimeError(f"a bot failed: {command!r}") from command
            commands.append(command)
        return commands

    def _show(self, update: Update) -> None:
        if update.event and not (update.lobby or update.game):
            self.tell(update.event)
            return
        if self._switchboard:
            self._switchboard.advertise(update)
        self._latest = replace(update, code=self.code)
        self._updates.put(self._latest)

    def _close(self, ended: Ended, concluded: bool) -> None:
        if self._journal.exists and not concluded:
            chain = self.peer.machine.chain
            game = f" {chain.logs[0].charter.game[:4].hex()}" if chain.logs else ""
            ended = replace(ended, text=f"{ended.text} To go back: p2p-hearts resume{game}")
        self.thinker.stop()
        with contextlib.suppress(OSError):
            self._journal.close(delete=concluded)
            if concluded:
                forget_game(self._journal.path.parent, self.peer.machine.chain.logs[0].charter.game)
        if self._switchboard:
            self._switchboard.network.close()
        path = self._archive.path
        self.tell(replace(ended, transcript=str(path) if path else None))
