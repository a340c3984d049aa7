"""One peer at one table, with its journal and its transcript."""

import contextlib
import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace

from p2p_hearts.errors import FileTrouble
from p2p_hearts.peer.commands import Command, Leave
from p2p_hearts.peer.effects import Effects
from p2p_hearts.peer.peer import Peer
from p2p_hearts.peer.view import Ended, Update
from p2p_hearts.runtime.journal import Journal
from p2p_hearts.runtime.store import RETRY_EVERY_S, OwnTranscript
from p2p_hearts.table.chain import Chain
from p2p_hearts.table.events import Played
from p2p_hearts.table.transcript import Record

TICK_S = 0.5
SHARE_EVERY_S = 0.25
JOURNAL_PATIENCE_S = 5  # for a disk that is full for a moment

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Stepped:
    """What one step of a peer gave. Its journal is on the disk, so all of it may be acted on."""

    effects: Effects
    records: list[Record] | None = None  # the transcript, if it has grown
    settled: int = 0  # how many of those no later entry can change
    places: dict[bytes, int] | None = None  # with `records`: each person's seat, by key
    ended: Ended | None = None


class RunningSeat:
    """A peer with its journal and its mail.

    While `is_stepping`, the peer and its journal belong to a worker; all else is the loop's.
    """

    def __init__(
        self, member: int, peer: Peer, journal: Journal, transcript: OwnTranscript
    ) -> None:
        self.member, self.peer, self.journal, self.transcript = member, peer, journal, transcript
        self.name = peer.machine.me
        self.latest = Update()
        self.places: dict[bytes, int] = {}
        self.due_at = 0.0
        self.is_stepping = self.had_seat = self.is_paused = False
        self.ended: Ended | None = None  # it is told once its transcript has had time to be written
        self.ended_at = 0.0
        self._inbox: list[tuple[bytes, bytes]] = []
        self._commands: list[Command] = []
        self._unsynced: tuple[Effects, float] | None = None
        self._shared: tuple[object, ...] = ()
        self._share_at = 0.0
        self._state = ""

    @property
    def file_names(self) -> tuple[str, ...]:
        """For its transcript: the player's usual name for this game, and one for this sitting."""
        machine = self.peer.machine
        game = machine.chain.logs[0].charter.game[:6].hex()
        own = f"{game}-{self.name[-4:].hex()}"
        return (
            (own,)
            if machine.mode.watching
            else (f"{game}-{machine.keys.signer.key[:2].hex()}", own)
        )

    def deliver(self, sender: bytes, data: bytes) -> None:
        self._inbox.append((sender, data))

    def command(self, command: Command) -> None:
        _log.debug("%s command %s", self.name[:4].hex(), type(command).__name__)
        if isinstance(command, Leave):
            self.is_paused = not command.for_good
        self._commands.append(command)

    def wait_s(self, now: float) -> float:
        """The time until it needs another step."""
        if self.is_stepping or self.ended:
            return TICK_S
        has_mail = (self._inbox or self._commands) and not self._unsynced
        return 0 if has_mail else max(0, self.due_at - now)

    def take_mail(self) -> tuple[list[tuple[bytes, bytes]], list[Command]]:
        if self._unsynced:
            return [], []
        mail = self._inbox, self._commands
        self._inbox, self._commands = [], []
        return mail

    def step(
        self, now: float, inbox: Iterable[tuple[bytes, bytes]], commands: Iterable[Command]
    ) -> Stepped:
        """Step the peer, and journal what it signed.

        Raises `FileTrouble` once the journal has failed for too long.
        """
        machine = self.peer.machine
        effects, since = self._unsynced or (self.peer.step(now, inbox, commands), now)
        if not (self._unsynced or machine.mode.watching):
            self.journal.note(effects.memos)
        try:
            if effects.must_sync:
                self.journal.sync()
        except FileTrouble:
            if now - since >= JOURNAL_PATIENCE_S:
                raise
            self._unsynced, self.due_at = (effects, since), now + RETRY_EVERY_S
            return Stepped(Effects())
        self._unsynced, self.due_at = None, now + (0 if effects.busy else TICK_S)
        self.had_seat |= machine.seat is not None
        if machine.ended and self.journal.exists:
            with contextlib.suppress(FileTrouble):  # all that we signed is there already
                self.journal.sync()
        return replace(self._progress(now, effects), ended=machine.ended)

    def show(self, update: Update) -> Update:
        """An event that comes without a snapshot is given the latest one."""
        self.latest = update if update.game else replace(self.latest, event=update.event)
        if _log.isEnabledFor(logging.INFO):
            self._trace(self.latest)
        return self.latest

    def _progress(self, now: float, effects: Effects) -> Stepped:
        machine = self.peer.machine
        if not (self.peer.game and (now >= self._share_at or machine.ended)):
            return Stepped(effects)
        head = machine.chain.head
        stands = head.charter.game, head.referee.round, len(head.fouls)
        if stands == self._shared and not machine.ended:
            return Stepped(effects)
        self._shared, self._share_at = stands, now + SHARE_EVERY_S
        records = machine.chain.records()
        places = {head.charter.players[seat].key: seat for seat in head.charter.people.values()}
        return Stepped(effects, records, len(records) - _unsettled(machine.chain), places)

    def _trace(self, update: Update) -> None:
        """A log goes into bug reports, so it has kinds and counts, and never a card or a text."""
        who, game, room = self.name[:4].hex(), update.game, update.room
        if game:
            leavers = [leaver.seat for leaver in room.poll.leavers] if room.poll else []
            state = (
                f"game {game.game[:8]} seat {game.seat} hand {game.public.number} "
                f"{game.stage.name}: connected {room.connected}, "
                f"absent {[each.seat for each in room.absent]}, away {list(room.away)}, "
                f"poll on {leavers}, paused {room.paused_by is not None}, "
                f"rules {game.public.rules.words()}"
            )
            if state != self._state:
                self._state = state
                _log.info("%s %s", who, state)
        match update.event:
            case Ended(outcome):
                _log.info("%s ended: %s", who, outcome.name)
            case Played(seat=seat, timed_out=timed_out):
                _log.debug("%s Played by seat %d%s", who, seat, ", late" if timed_out else "")
            case event if event:
                _log.info("%s %s", who, type(event).__name__)


def _unsettled(chain: Chain) -> int:
    """The records of the open round and the latest evidence, which may yet be reordered."""
    head = chain.head
    open_round = len(head.records()) - len(head.records(head.referee.round))
    return open_round + len(head.fouls_within(head.referee.round))
