"""A table with no room around it: a game against bots, or a stored game that began without one."""

import contextlib
import os
import queue
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from p2p_hearts.errors import RESUME_COMMAND, FileTrouble
from p2p_hearts.evening.view import PartyUpdate, PartyView
from p2p_hearts.peer import commands
from p2p_hearts.peer.gathering import Plan, PlannedSeat
from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.peer import Peer
from p2p_hearts.peer.view import Announcement, Ended, Outcome, Said
from p2p_hearts.rules import Rules
from p2p_hearts.runtime.home import SECRET_BYTES
from p2p_hearts.runtime.journal import Journal, Seen, Sitting, read_journal
from p2p_hearts.runtime.node import AnyCommand, Node
from p2p_hearts.runtime.places import extra_copy, forget_game, resumed_peer, same_network
from p2p_hearts.runtime.seat import RunningSeat, Stepped
from p2p_hearts.runtime.store import OwnTranscript, lock
from p2p_hearts.table.keyring import Keyring
from p2p_hearts.wire.text import MAX_CHAT_CHARS, clean

if TYPE_CHECKING:
    from p2p_hearts.net.network import Network


class LoneTable:
    """The `Surroundings` of one seat. With a `network`, it reaches the others whom it has met."""

    def __init__(self, node: Node, seat: RunningSeat, release: Callable[[], None]) -> None:
        self._node, self._seat, self._release = node, seat, release
        self.network: Network | None = None
        self.code: str | None = None
        self.addresses: dict[bytes, str] = {}
        self._bell: queue.SimpleQueue[None] = queue.SimpleQueue()
        self._last: Ended | None = None
        node.seats[seat.name] = seat

    @property
    def port(self) -> int | None:
        return self.network.port if self.network else None

    @property
    def has_ended(self) -> bool:
        return not self._node.seats

    def wake(self) -> None:
        if self.network:
            self.network.wake()
        else:
            self._bell.put(None)

    def listen(self, wait_s: float) -> None:
        if self.network is None:
            with contextlib.suppress(queue.Empty):
                self._bell.get(timeout=wait_s)
            return
        from p2p_hearts.net.events import Received

        for event in self.network.poll(wait_s):
            if isinstance(event, Received):
                self._seat.deliver(event.machine, event.data)

    def turn(self, now: float) -> None:
        pass

    def command(self, member: int, command: AnyCommand, seat: RunningSeat | None) -> None:
        game = self._seat.latest.game
        if isinstance(command, commands.Say):
            if self.network:
                self.tell(
                    Announcement("Not sent, as this game was begun by a version without rooms.")
                )
            elif game and game.seat is not None and (text := clean(command.text, MAX_CHAT_CHARS)):
                self._node.show(self._seat, Said(game.seat, game.players[game.seat].name, text))
        elif isinstance(command, commands.Command):
            self._seat.command(command)

    def stepped(self, seat: RunningSeat, stepped: Stepped) -> None:
        if network := self.network:
            for machine in seat.peer.neighbours:
                network.admit(machine)
                if address := self.addresses.pop(machine, None):
                    network.suggest(machine, address)
            for machine, data in stepped.effects.sends:
                network.send(machine, data)

    def seat_ended(self, seat: RunningSeat, ended: Ended) -> Ended:
        """Keep or delete the seat's journal, and return the end as the player is to be told it.

        A game with no transcript at all does not count as finished, so its journal is kept.
        """
        node, logs = self._node, seat.peer.machine.chain.logs
        if ended.outcome is Outcome.FINISHED and not ended.transcript:
            node.failure = node.failure or FileTrouble(ended.text)
            ended = replace(ended, outcome=Outcome.STOPPED)
        is_kept = seat.journal.exists and ended.outcome is not Outcome.FINISHED
        if is_kept:
            game = f" {logs[0].charter.game[:4].hex()}" if logs else ""
            ended = replace(ended, way_back=f"{RESUME_COMMAND}{game}")
        disk, path = node.platform.disk, seat.journal.path
        if not is_kept:
            disk.delete(path, wipe=True)
        self._release()
        if not is_kept:
            disk.delete(path.with_suffix(".lock"))
        if ended.outcome is Outcome.FINISHED:
            forget_game(node.members[0].setup, logs[0].charter.game)
        self._last = ended
        return ended

    def tell(self, note: Announcement) -> None:
        if not self._seat.ended:
            self._node.show(self._seat, note)

    def close(self) -> Ended:
        self._release()
        if self.network:
            self.network.close()
        return self._last or Ended(Outcome.STOPPED, str(self._node.failure))

    def tell_the_end(self, ended: Ended) -> None:
        self._node.members[0].on_room(PartyUpdate(ended, PartyView()))


def against_bots(node: Node, rules: Rules, level: str) -> LoneTable:
    setup, entropy = node.members[0].setup, node.platform.entropy
    keys = Keyring(setup.name, entropy(32), setup.home.identity(), entropy(SECRET_BYTES))
    peer = Peer(Machine(keys, setup.mode, entropy, node.proven))
    own = PlannedSeat(keys.name, keys.signer.key, keys.machine)
    peer.gather(Plan(rules, (own, *[None] * (rules.seats - 1)), level, spectators=False))
    journal = Journal(node.platform.disk, setup.home.journals / f"{keys.machine[:8].hex()}.journal")
    extra = os.fsencode(setup.transcript) if setup.transcript else None
    journal.note([Sitting(keys.sitting, keys.machine, None, None, None, extra)])
    transcript = OwnTranscript(node.store, setup.home.transcripts, setup.transcript, resumed=False)
    release = lock(node.platform.disk, journal.path.with_suffix(".lock"))
    return LoneTable(node, RunningSeat(0, peer, journal, transcript), release)


def from_journal(node: Node, path: Path) -> LoneTable:
    """Resume a table that has no room around it.

    Raises `AlreadyRunning` if another process has that seat.
    """
    setup, disk = node.members[0].setup, node.platform.disk
    with contextlib.ExitStack() as on_failure:
        release = on_failure.callback(lock(disk, path.with_suffix(".lock")))
        found = read_journal(disk, path)
        sitting = found.sitting
        keys = Keyring(found.name, sitting.machine, setup.home.identity(), sitting.secret)
        if all(keys.signer.key != player.key for player in found.signed.players):
            raise FileTrouble("That game was played under another identity file; restore it first.")
        peer = resumed_peer(Machine(keys, setup.mode, node.platform.entropy, node.proven), found)
        extra = extra_copy(setup, sitting)
        transcript = OwnTranscript(node.store, setup.home.transcripts, extra, resumed=True)
        seat = RunningSeat(0, peer, Journal(disk, path, found.sound_bytes), transcript)
        table = LoneTable(node, seat, release)
        if sitting.code:
            table.code, table.network = sitting.code, same_network(setup, sitting)
            table.addresses = {p.machine: p.address for p in found.pages if isinstance(p, Seen)}
        on_failure.pop_all()
    return table
