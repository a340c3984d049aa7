"""The loop that runs a party's room on its own thread, for every member on this machine."""

import contextlib
import itertools
import logging
import queue
import threading
import time
from dataclasses import replace
from functools import partial

from p2p_hearts.errors import Error, FileTrouble
from p2p_hearts.evening.commands import Command
from p2p_hearts.evening.effects import Effects, Report, Rose, Sit
from p2p_hearts.evening.room import BEAT_S, Room
from p2p_hearts.evening.view import PartyUpdate
from p2p_hearts.peer.commands import Leave
from p2p_hearts.peer.view import Ended, Note, Outcome
from p2p_hearts.runtime.evening.checker import Checker
from p2p_hearts.runtime.evening.files import PartyFiles, Saved
from p2p_hearts.runtime.evening.membership import Membership
from p2p_hearts.runtime.evening.reception import Reception
from p2p_hearts.runtime.evening.seat import Doorway, Outgoing
from p2p_hearts.runtime.evening.seats import Seats
from p2p_hearts.runtime.journal_format import Sitting
from p2p_hearts.runtime.session import as_failure

_log = logging.getLogger(__name__)
# With no game on this machine nothing is urgent, so what arrives is read in batches.
_IDLE_REST_S = 0.1

_Mail = tuple[int, Command | Membership] | Outgoing | Report | Exception


class PartySession:
    """Member 0 is the machine's own person. When they go, so does everybody on the machine."""

    def __init__(
        self,
        room: Room,
        reception: Reception,
        files: PartyFiles,
        sitting: Sitting,
        owner: Membership,
    ) -> None:
        self.room, self.files, self.owner = room, files, owner
        self.code, self.port = str(reception.code), reception.network.port
        self._reception, self._sitting = reception, sitting
        self._members, self._numbers = {0: owner}, itertools.count(1)
        self._seats = Seats(room, files, self._doorway)
        self._mail: queue.SimpleQueue[_Mail] = queue.SimpleQueue()
        self._checker = Checker(self._post)
        self._trouble = ""
        self._thread = threading.Thread(target=self._run, name="room", daemon=True)

    def start(self) -> None:
        self._checker.start()
        self._thread.start()

    def send(self, member: int, command: Command) -> None:
        """From any thread, or a signal handler."""
        self._post((member, command))

    def add(self, lent: Membership) -> int:
        number = next(self._numbers)
        self._members[number] = lent
        self._post((number, lent))
        if self.owner.ended and self._members.pop(number, None):
            lent.deliver(PartyUpdate(self.owner.ended, lent.view))
        return number

    def peer_addresses(self) -> list[str]:
        """The IP addresses of the other machines. From any thread."""
        return [address.partition(":")[0] for address in self._reception.last_seen.values()]

    def join(self) -> None:
        if self._thread is not threading.current_thread():
            self._thread.join()

    def _post(self, mail: _Mail) -> None:
        self._mail.put(mail)
        self._reception.network.wake()

    def _doorway(self, member: int) -> Doorway:
        leave = partial(self.send, member, Leave(for_good=False))
        return Doorway(self._reception.code, self.port, self._post, leave)

    def _run(self) -> None:
        last: PartyUpdate | None = None
        try:
            while not self.room.has_ended:
                last = self._step() or last
        except Exception as error:
            self.owner.failure = as_failure(error)
        self._seats.stop()
        self._checker.stop()
        self._reception.network.close()
        self._close(last.event if last and isinstance(last.event, Ended) else None)

    def _step(self) -> PartyUpdate | None:
        """Returns the owner's last update, which is held back until the files are in order."""
        network, commands, reports = self._reception.network, [], []
        inbox = self._reception.listen(BEAT_S)
        for mail in [self._mail.get() for _ in range(self._mail.qsize())]:
            match mail:
                case Outgoing(sender, sends):
                    for to, data in sends:
                        self.room.carry(sender, to, data)
                case (int(number), Membership() as lent):
                    self.room.household.add(number, lent.arrival)
                case (int(number), command):
                    commands.append((number, command))
                case Exception():
                    self.owner.failure = self.owner.failure or as_failure(mail)
                    commands.append((0, Leave(for_good=False)))
                case _:
                    reports.append(mail)
                    self._seats.running.pop(mail.seat if isinstance(mail, Rose) else b"", None)
        now = time.monotonic()
        effects = self.room.step(now, network.linked(), inbox, commands, reports)
        self._carry_out(effects)
        if effects.has_thought:
            self._reception.tend(now)
        last = self._show(effects)
        if not (inbox or commands or reports or self._seats.running):
            time.sleep(_IDLE_REST_S)
        return last

    def _carry_out(self, effects: Effects) -> None:
        network = self._reception.network
        self._write(effects)
        for machine in effects.admit:
            self._reception.admit(machine)
        for machine, data in effects.sends:
            network.send(machine, data)
        for machine in effects.expel:
            network.expel(machine)
        for order in effects.orders:
            if isinstance(order, Sit):
                self._seats.sit(order, self._members[order.member])
                network.wake()  # for the step that announces it
            else:
                self._seats.rise(order)
        for parcel in effects.deliveries:
            self._seats.deliver(*parcel)
        for work in effects.checks:
            self._checker.ask(work)

    def _write(self, effects: Effects) -> None:
        """A game has a journal of its own, so a file that cannot be written stops nothing."""
        try:
            for result, records in effects.keep:
                self.files.keep(result, records)
            for result in effects.discard:
                self.files.discard(result)
            if effects.save and not self.owner.arrival.watching:
                folder, places = self.files.folder.name, self._reception.addresses()
                people = self.room.party.floor.players if self.room.party else []
                names = self.room.household.owner.badge.name, *(each.badge.name for each in people)
                self.files.save(Saved(self._sitting, folder, names, places, self.room.snapshot()))
        except FileTrouble as trouble:
            if str(trouble) != self._trouble:
                self._trouble = str(trouble)
                self.room.household.tell(Note(f"{trouble} The party goes on."))

    def _show(self, effects: Effects) -> PartyUpdate | None:
        last = None
        for number, update in effects.updates:
            update = PartyUpdate(update.event, replace(update.view, code=self.code))
            if not isinstance(update.event, Ended):
                self._members[number].deliver(update)
            elif number:
                self._members.pop(number).deliver(update)
            else:
                last, self.owner.view = update, update.view
        return last

    def _close(self, ended: Ended | None) -> None:
        failure: Error | None = self.owner.failure
        if failure or ended is None:
            ended = Ended(Outcome.STOPPED, str(failure))
        can_resume = self.room.is_worth_resuming or (failure and self.room.household.owner.shown)
        self.files.close(forget=not can_resume)
        way_back = "p2p-hearts resume" if can_resume else ""
        folder = None
        with contextlib.suppress(OSError):
            folder = str(self.files.folder) if self.files.folder.exists() else None
        _log.info("The party ended: %s.", ended.outcome.name)
        for member in list(self._members.values()):
            last = Ended(ended.outcome, ended.text, folder, way_back)
            member.deliver(PartyUpdate(last, member.view))
