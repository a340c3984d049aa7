"""One person's place at a party, running in this process: a room, and a table for each game."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Self

from p2p_hearts.api import events
from p2p_hearts.api.seat import SeatOptions, setup_for
from p2p_hearts.api.table import Table
from p2p_hearts.errors import BadArgument, Error, NoGame, UnsoundTranscript
from p2p_hearts.evening import view
from p2p_hearts.evening.commands import Command, Leave
from p2p_hearts.evening.local import Arrival
from p2p_hearts.evening.view import PartyUpdate, PartyView, Seated, Standing
from p2p_hearts.peer.view import Ended, Note, Outcome
from p2p_hearts.runtime.evening.membership import Membership
from p2p_hearts.runtime.evening.session import PartySession
from p2p_hearts.runtime.home import SECRET_BYTES
from p2p_hearts.runtime.session import Session
from p2p_hearts.table.audit import Audit, Auditor
from p2p_hearts.table.charter import VERSION

_LONGEST_WAIT_S = 0.5  # on Windows, Ctrl-C does not interrupt a wait


class Party:
    """Starts the session that it is given. Any thread may send; one should read.

    Iterating, `next_update` and `wait` all take from one queue, so use one of them.
    """

    def __init__(
        self, session: PartySession, options: SeatOptions, lent: Membership | None = None
    ) -> None:
        self.session, self.options = session, options
        self.table: Table | None = None
        """The one that the last `Seated` announced: their game, or one that they are watching."""
        self._member = lent or session.owner
        self._member.on_table = self._sit
        self._unannounced: dict[bytes, Table] = {}
        self._all_read = False
        self._number = session.add(lent) if lent else 0
        if not lent:
            session.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def code(self) -> str:
        return self.session.code

    @property
    def port(self) -> int:
        return self.session.port

    @property
    def view(self) -> PartyView:
        """The latest, whether read or not."""
        return self._member.view

    @property
    def folder(self) -> Path:
        """Where the verified transcripts of the whole party are kept."""
        return self.session.files.folder

    @property
    def result(self) -> Ended | None:
        return self._member.ended

    @property
    def error(self) -> Error | None:
        """What stopped this machine, if anything did."""
        return self.session.owner.failure

    @property
    def watching(self) -> bool:
        return self._member.arrival.watching

    @property
    def place_id(self) -> str:
        """Names this machine's place at the party. It is the same after `come_back`."""
        return self.session.files.private.name

    def peer_addresses(self) -> list[str]:
        """The IP addresses of the other machines."""
        return self.session.peer_addresses()

    def send(self, command: Command) -> None:
        """Never blocks. A command that does not apply just now is ignored."""
        self.session.send(self._number, command)

    def on_change(self, callback: Callable[[], None]) -> None:
        """Have this called, on the room's thread, when there is an update. It must not block."""
        self._member.on_update = callback

    def lend(self, name: str, secret: bytes, options: SeatOptions | None = None) -> "Party":
        """Another member, whose seats this machine runs. `secret` and `name` give their key."""
        if len(secret) != SECRET_BYTES:
            raise BadArgument(f"A lent member's secret has {SECRET_BYTES} bytes.")
        options = {**(options or {}), "name": name, "home": self._member.setup.home}
        setup = replace(setup_for(options), transcript=None)
        arrival = Arrival(setup.name, secret, setup.conduct.auto, lent=True)
        return Party(self.session, options, Membership(setup, arrival))

    def audit(self, file: str) -> Audit:
        """Of a game in `folder`. It is quick, since the proofs were checked as it was played."""
        copy = self.session.files.read_verified(file)
        if copy is None:
            raise UnsoundTranscript(f"{self.folder / file} is gone, or has been changed.")
        auditor = Auditor(VERSION, trusting=True)
        for record in copy.records:
            auditor.take(record)
        return auditor.found()

    def next_update(self, timeout_s: float | None = None) -> PartyUpdate | None:
        """None if nothing came in time, or the last update, whose event is `Ended`, was taken."""
        update = None if self._all_read else self._member.next_update(timeout_s)
        if update and isinstance(update.event, Seated):
            self.table = self._unannounced.pop(update.event.seat)
        self._all_read |= update is not None and isinstance(update.event, Ended)
        return update

    def __iter__(self) -> Iterator[events.Event]:
        """The room's events, and those of each game in its place. Then raises what `wait` does."""
        while not self._all_read:
            update = self.next_update(_LONGEST_WAIT_S)
            if update and isinstance(update.event, Seated) and self.table:
                yield from _events_of(self.table)
            elif update and (event := _told(update)):
                yield event
        self.wait()

    def wait(self, timeout_s: float | None = None) -> tuple[Standing, ...]:
        """The final standings. Raises `TimeoutError`, or the `Error` that stopped this member."""
        deadline = time.monotonic() + (float("inf") if timeout_s is None else timeout_s)
        while not self._all_read:
            if time.monotonic() >= deadline:
                raise TimeoutError(f"The party is still on after {timeout_s} s.")
            self.next_update(max(0, min(_LONGEST_WAIT_S, deadline - time.monotonic())))
        self.close()
        if failure := self.session.owner.failure:
            raise failure
        if self.result and self.result.outcome is Outcome.STOPPED:
            raise NoGame(self.result.full_text)
        return self.view.standings

    def leave(self, for_good: bool = False) -> None:
        """Only asks, so a signal handler may call it. Unless `for_good`, one can come back."""
        self.send(Leave(for_good))

    def close(self) -> None:
        """Leave, and end this member's threads and sockets. Harmless to repeat."""
        self.leave()
        self._member.has_gone.wait()
        if not self._number:
            self.session.join()
        for table in filter(None, [self.table, *self._unannounced.values()]):
            table.close()

    def _sit(self, session: Session) -> None:
        self._unannounced[session.peer.machine.me] = Table(session, self.options)


def _events_of(table: Table) -> Iterator[events.Event]:
    try:
        yield from () if table.options.get("on_update") else table
    except NoGame as error:  # the room goes on, and seats them again
        yield events.Note(str(error))


def _told(update: PartyUpdate) -> events.Event | None:
    is_party = not update.view.agenda.one_table
    match update.event:
        case view.Opened(code, port):
            return events.Party(code, port) if is_party else events.Hosting(code, port)
        case view.RoundCalled(number, tables) if is_party:
            return events.Round(number, tables)
        case view.Ranked(round, players) if is_party:
            return events.Standings(round, players)
        case view.Chat(name, text):
            return events.RoomChat(name, text)
        case Note(text):
            return events.Note(text)
    return None
