"""One person's place at a party, running in this process: a room, and a table for each game."""

import itertools
import queue
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from p2p_hearts.api import events
from p2p_hearts.api.running import Running
from p2p_hearts.api.seat import SeatOptions, setup_for
from p2p_hearts.api.table import Table
from p2p_hearts.errors import BadArgument, NoGame, UnsoundTranscript
from p2p_hearts.evening import view
from p2p_hearts.evening.members import Arrival
from p2p_hearts.evening.view import PartyUpdate, PartyView, Seated
from p2p_hearts.peer.view import Announcement, Ended, Outcome, Update
from p2p_hearts.review.columns import Standing
from p2p_hearts.runtime.home import SECRET_BYTES
from p2p_hearts.runtime.node import Node, Participant
from p2p_hearts.runtime.running_room import ClubSide, RunningRoom
from p2p_hearts.system import LONGEST_WAIT_S
from p2p_hearts.table.audit import Audit, Auditor

MAX_UNREAD = 4096
NIGHT_PAGE = "night.html"

_lent_numbers = itertools.count(1)


class Party(Running):
    """One person's place in a running room.

    Iterating and `next_update` take from one queue, so use one of them. It starts the node that it
    is given, unless it is for a `lent` member of a running one.
    """

    def __init__(
        self, node: Node, options: SeatOptions, lent: tuple[Participant, Arrival] | None = None
    ) -> None:
        super().__init__(node, options, next(_lent_numbers) if lent else 0, None)
        assert isinstance(node.surroundings, RunningRoom)
        self._room, self._person = node.surroundings, lent[0] if lent else node.members[0]
        self.code, self.port = self._room.code, self._room.port
        self.watching = self._person.setup.mode.watching
        self.view = PartyView(code=self.code)
        """The latest, whether read or not."""
        self.latest_event: view.Event | None = None
        """What came with that view, if anything did."""
        self.table: Table | None = None
        """The one that the last `Seated` announced: their game, or one that they are watching."""
        self.result: Ended | None = None
        self._unread: queue.SimpleQueue[tuple[view.Event | None, Table | None]] = (
            queue.SimpleQueue()
        )
        self._all_read = False
        self._latest_table: Table | None = None
        self._person.on_room, self._person.on_table = self._room_changed, self._table_changed
        if lent:
            self._room.lend(self._member, *lent, then=partial(self._seat_engine, node))
        else:
            self._room.open_club = self._open_club
            self._seat_engine(node)
            node.start()

    @property
    def folder(self) -> Path:
        """Where the verified transcripts of the whole party are kept."""
        return self._room.files.folder

    @property
    def place_id(self) -> str:
        """Names this machine's place at the party. It is the same after `come_back`."""
        return self._room.files.private.name

    def peer_addresses(self) -> list[str]:
        """The IP addresses of the other machines."""
        return [address.partition(":")[0] for address in self._room.link.last_seen.values()]

    def lend(self, name: str, secret: bytes, options: SeatOptions | None = None) -> "Party":
        """Another member, whose seats this machine runs. `secret` and `name` give their key."""
        if len(secret) != SECRET_BYTES:
            raise BadArgument(f"A lent member's secret has {SECRET_BYTES} bytes.")
        options = {**(options or {}), "name": name, "home": self._person.setup.home}
        setup = replace(setup_for(options), transcript=None, platform=self._node.platform)
        arrival = Arrival(setup.name, secret, setup.mode.auto, lent=True)
        return Party(self._node, options, (Participant(setup), arrival))

    def audit(self, file: str) -> Audit:
        """Read a game in `folder`. It is quick, since the proofs were checked as it was played."""
        records = self._room.files.read_verified(file)
        if records is None:
            raise UnsoundTranscript(f"{self.folder / file} is gone, or has been changed.")
        auditor = Auditor(trusting=True)
        for record in records:
            auditor.take(record)
        return auditor.found()

    def night_page(self) -> bytes:
        """The page of the night so far. It is quick, since the games were proved as they went."""
        from p2p_hearts.api.checked import CheckedFiles
        from p2p_hearts.api.standings import night_page

        home = self._person.setup.home
        for digest in self._room.files.fair:
            CheckedFiles(home).remember_fair(digest)
        return night_page(self.folder, home=home)

    def save_night_page(self) -> Path:
        """Starts to write `night_page` into `folder`, and returns its path. The room is told."""
        path = self.folder / NIGHT_PAGE
        self._node.post(partial(self._node.make_file, path, self.night_page, "The night's page"))
        return path

    def wait_until_found(self) -> None:
        """Wait until the room is found. Raises `NoGame` if the code leads nowhere."""
        while not self._room.link.is_found.wait(0.02):
            if self._ended.is_set():
                self.wait()
                return

    def next_update(self, timeout_s: float | None = None) -> PartyUpdate | None:
        """Each event comes with the latest view, whenever it is read.

        None if nothing came in time, or the last update, whose event is `Ended`, was taken.
        """
        try:
            event, table = self._unread.get(not self._all_read, timeout_s)
        except queue.Empty:
            return None
        self.table = table or self.table
        self._all_read |= isinstance(event, Ended)
        return PartyUpdate(event, self.view)

    def __iter__(self) -> Iterator[events.Event]:
        """The room's events, and those of each game in its place. Then raises what `wait` does."""
        while not self._all_read:
            update = self.next_update(LONGEST_WAIT_S)
            if update and isinstance(update.event, Seated) and self.table:
                yield from _events_of(self.table)
            elif update and (event := _told(update)):
                yield event
        self.wait()

    def wait(self, timeout_s: float | None = None) -> tuple[Standing, ...]:
        """The final standings. Raises `TimeoutError`, or the `Error` that stopped this member."""
        self._wait_for_the_end(timeout_s, "party")
        if self.error:
            raise self.error
        if self.result and self.result.outcome is Outcome.STOPPED:
            raise NoGame(self.result.full_text)
        return self.view.standings

    def _open_club(self) -> ClubSide:
        from p2p_hearts.api.club_link import ClubLink

        return ClubLink(self._node, self._room, self._person.setup.home)

    def _room_changed(self, update: PartyUpdate) -> None:
        """Mere changes of the view do not pile up for a reader who is busy at a table."""
        event, table, self.view = update.event, None, update.view
        self.latest_event = event
        if isinstance(event, Seated):
            table = Table(self._node, self.options, self._member, event.seat, event.watching)
            self._latest_table = table
        elif isinstance(event, Ended):
            self.result = event
        most = 1 if event is None else MAX_UNREAD

        def put() -> None:
            if isinstance(event, Ended | Seated) or self._unread.qsize() < most:
                self._unread.put((event, table))

        self._tell_reader(put, is_last=isinstance(event, Ended))

    def _table_changed(self, seat: bytes, update: Update) -> None:
        assert self._latest_table, "`Seated` comes before a table's updates"
        self._latest_table.receive(update)


def _events_of(table: Table) -> Iterator[events.Event]:
    try:
        yield from () if table.options.get("on_update") else table
    except NoGame as error:  # the room goes on, and seats them again
        yield events.Note(str(error))


def _told(update: PartyUpdate) -> events.Event | None:
    is_party = not update.view.agenda.one_table
    match update.event:
        case view.Opened(code, port):
            return events.PartyOpened(code, port) if is_party else events.Hosting(code, port)
        case view.RoundCalled(number, tables) if is_party:
            return events.Round(number, tables)
        case view.Ranked(round, players) if is_party:
            return events.Standings(round, players)
        case view.ChatHeard(name, text, said_at_table=False):
            return events.RoomChat(name, text)
        case Announcement(text):
            return events.Note(text)
    return None
