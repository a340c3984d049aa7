"""The room's side of the network: finding it, answering for its code, and finding it again."""

import logging
import threading

from p2p_hearts.evening.effects import RoomEffects
from p2p_hearts.evening.room import Room
from p2p_hearts.net import events
from p2p_hearts.net.code import TableCode
from p2p_hearts.net.network import Network
from p2p_hearts.net.notice import TableNotice
from p2p_hearts.peer.view import Announcement, Ended, Outcome
from p2p_hearts.runtime.journal import Seen

_log = logging.getLogger(__name__)
# A machine that has been gone for a while is no longer admitted, and must show the code again.
_SEEK_AFTER_S = 2
_SEEK_EVERY_S = 15
_MOST_ADDRESSES = 32


class RoomNetwork:
    def __init__(self, room: Room, network: Network, code: TableCode) -> None:
        self._room, self.network, self.code = room, network, code
        self.is_found = threading.Event()
        self.to_redial: dict[bytes, str] = {}
        self.last_seen: dict[bytes, str] = {}  # replaced, never changed: other threads read it
        self._is_searching = False
        self._offered: tuple[TableNotice, bool] | None = None
        self._seek_at: float | None = None
        self._seeks = 0

    def search(self, at: str | None) -> None:
        self._is_searching = True
        self.network.seek(self.code, at)

    def listen(self, wait_s: float) -> list[tuple[bytes, bytes]]:
        inbox = []
        for event in self.network.poll(wait_s):
            if isinstance(event, events.Received):
                inbox.append((event.machine, event.data))
            else:
                _log.info("network: %s", type(event).__name__)
                self._hear(event)
        return inbox

    def carry_out(self, effects: RoomEffects) -> None:
        network = self.network
        for machine in effects.admit:
            network.admit(machine)
            if address := self.to_redial.pop(machine, None):
                self.last_seen = self.last_seen | {machine: address}
                network.suggest(machine, address)
        for machine, data in effects.sends:
            network.send(machine, data)
        for machine in effects.expel:
            network.expel(machine)

    def addresses(self) -> tuple[Seen, ...]:
        known = self.to_redial | self.last_seen | self.network.addresses()
        self.last_seen = dict(list(known.items())[-_MOST_ADDRESSES:])
        return tuple(Seen(*pair) for pair in self.last_seen.items())

    def tend(self, now: float) -> None:
        """Keeps the room's notice true, and looks for the others while none is heard."""
        party, owner = self._room.party, self._room.owner
        if party is None or owner.shown is None:
            return
        current, opener = party.current, party.board.opener.key
        free = max(0, party.agenda.people_a_table - len(current.players))
        if party.agenda.one_table and current.in_play:
            games = filter(None, map(party.games.so_far, current.in_play))
            free = sum(len(game.view.bots) for game in games)
        host = party.names.get(opener, owner.badge.name)
        people = 0 if party.agenda.is_single_game else max(1, len(current.players))
        notice = TableNotice(host, free, party.agenda.rule_words, bool(current.in_play), people)
        aloud = current.caller is None or current.caller.id == owner.member.id
        if (notice, aloud) != self._offered:
            self._offered = notice, aloud
            self.network.offer(self.code, notice, aloud)
        left = {m.badge.machine for m in party.board.members.values() if m.badge.left}
        is_missing = any(each.machine not in {party.me, *left} for each in party.line)
        if party.presence.linked or not is_missing or self._seek_at is None:
            self._seek_at = now + _SEEK_AFTER_S
            self.network.stop_seeking()
        elif now >= self._seek_at:
            # Every other time by address, for networks on which discovery does not work.
            places = [None, *self.last_seen.values()]
            at = places[self._seeks // 2 % len(places)] if self._seeks % 2 else None
            self._seek_at, self._seeks = now + _SEEK_EVERY_S, self._seeks + 1
            self.network.seek(self.code, at)

    def _hear(self, event: events.Event) -> None:
        room = self._room
        match event:
            case events.Paired(contact) if self._is_searching:
                self._is_searching = False
                room.visit(contact)
                self.is_found.set()
            case events.Paired(machine):
                room.paired(machine)
            case events.SeekFailed(reason) if self._is_searching:
                room.stop(Ended(Outcome.STOPPED, reason))
            case events.WrongTry(address, tries_left):
                tries = "1 try" if tries_left == 1 else f"{tries_left} tries"
                room.tell(Announcement(f"Someone at {address} gave a wrong code ({tries} left)."))
            case events.CutOff(machine):
                name = room.party.name_at(machine) if room.party and machine else None
                room.tell(Announcement(event.text(name)))
            case events.OtherVersion(text):
                room.tell(Announcement(text))
