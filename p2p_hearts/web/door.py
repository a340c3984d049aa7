"""Who may sit down under which name: newcomers, guests who come back, and claims to be one.

A browser that holds a guest's token is that guest. One that does not can only ask, and the lender,
who can see the person, says yes or no.
"""

import asyncio
import contextlib
import hmac
import logging
import secrets
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import Executor
from dataclasses import dataclass

from p2p_hearts.errors import Error, FileTrouble
from p2p_hearts.web.guards import CLAIMS, MAX_GUESTS, NEW_GUESTS
from p2p_hearts.web.guest import PhoneGuest
from p2p_hearts.web.register import GuestRecord, Register, new_token
from p2p_hearts.web.tab import Tab
from p2p_hearts.web.venue import Venue
from p2p_hearts.web.views.questions import carried
from p2p_hearts.wire.allowance import Allowance
from p2p_hearts.wire.text import folded

_log = logging.getLogger(__name__)
CLAIM_LASTS_S = 180
_LEAVING_S = 3  # how long a guest who comes straight back waits for their old seat to close
_CLAIM_NUMBERS = range(10, 100)


@dataclass(frozen=True)
class SeatClaim:
    """A page's word that it is this guest's. The phone and the laptop both show `number`."""

    record: GuestRecord
    page: str
    number: int
    made_at: float


@dataclass
class _Caller:
    """A tab at the door."""

    refusal: str = ""
    tries: int = 0  # so that the same refusal is sent again
    wanted: GuestRecord | None = None  # the guest whose name it typed


class PhoneDoor:
    """Lives on the server's event loop. `start` runs a task; `report` tells of trouble."""

    def __init__(
        self,
        venue: Venue,
        register: Register,
        start: Callable[[Coroutine[None, None, None]], object],
        worker: Executor,
        report: Callable[[str], None],
    ) -> None:
        self.guests: list[PhoneGuest] = []
        """Those who have a place, or are just leaving it."""
        self.claims: list[SeatClaim] = []
        self._venue, self._register, self._report = venue, register, report
        self._start, self._worker = start, worker
        self._callers: dict[Tab, _Caller] = {}
        self._pages: dict[GuestRecord, str] = {}  # the page that each was last seen on
        self._may_join, self._may_claim = Allowance(NEW_GUESTS), Allowance(CLAIMS)
        for record in register.records:
            if not record.has_left:
                try:
                    self._admit(record)
                except Error as trouble:
                    report(f"{record.name}'s seat could not be opened. {trouble}")

    def arrive(self, tab: Tab) -> None:
        record = self.proved_by(tab)
        if record and (guest := self._seated(record)):
            self._show_in(tab, guest)
        else:
            self._turn_back(tab)

    def depart(self, tab: Tab) -> None:
        self._callers.pop(tab, None)
        if guest := self.guest_at(tab):
            guest.tab = None

    def guest_at(self, tab: Tab) -> PhoneGuest | None:
        return next((guest for guest in self.guests if guest.tab is tab), None)

    async def join(self, tab: Tab, name: str) -> None:
        if tab not in self._callers:
            return
        self._withdraw(tab.page)
        own, known = self.proved_by(tab), self._named(name)
        if not name:
            self._turn_back(tab, "Type a name that others can see.")
        elif own and folded(own.name) == folded(name):
            await self._seat(own, tab.page)
        elif known:
            taken = f"{known.name} has been here tonight. If that is not you, choose another name."
            self._turn_back(tab, taken, known)
        elif refusal := self._no_room():
            self._turn_back(tab, refusal)
        elif not self._may_join.take(time.monotonic()):
            self._turn_back(tab, "Too many have come and gone here. Wait ten minutes.")
        else:
            await self._seat(GuestRecord(name, name), tab.page)

    def claim(self, tab: Tab, name: str) -> None:
        """Ask the lender to give this page that guest's seat. With no name, stop asking."""
        if tab not in self._callers:
            return
        self._withdraw(tab.page)
        record, now = self._named(name), time.monotonic()
        if not record:
            self._turn_back(tab, f"Nobody here is called {name} now." if name else "")
        elif not self._may_claim.take(now):
            self._turn_back(tab, "The laptop has been asked too often. Wait a minute.")
        else:
            taken = {each.number for each in self.claims}
            number = secrets.choice([n for n in _CLAIM_NUMBERS if n not in taken])
            self.claims.append(SeatClaim(record, tab.page, number, now))
            self._turn_back(tab)

    def judge(self, claim: SeatClaim, is_true: bool) -> None:
        """The lender's answer. After a yes, the token that the old browser holds is worthless."""
        if claim not in self.claims:
            return
        self._withdraw(claim.page)
        record, lender = claim.record, self._venue.lender
        if not is_true:
            self._refuse(claim.page, f"{lender} did not confirm that you are {record.name}.")
            return
        record.token = new_token()
        self._pages[record] = claim.page
        if (guest := self._seated(record)) and (old := guest.tab):
            guest.tab = None
            self._turn_back(old, f"{lender} has moved {record.name} to another browser.", record)
        self._start(self._seat(record, claim.page))

    def is_in_use(self, record: GuestRecord) -> bool:
        guest = self._seated(record)
        return guest is not None and guest.is_present

    def refresh(self) -> None:
        for claim in [c for c in self.claims if time.monotonic() - c.made_at > CLAIM_LASTS_S]:
            self._withdraw(claim.page)
            self._refuse(claim.page, "Nobody answered at the laptop. Ask again.", claim.record)
        for tab in self._callers:
            self._show_door(tab)

    def proved_by(self, tab: Tab) -> GuestRecord | None:
        """By its token or, if the socket broke before the token arrived, by its page."""
        for record in self._register.records:
            if _is_same(self._pages.get(record, ""), tab.page):
                return record
        return next((r for r in self._register.records if _is_same(r.token, tab.token)), None)

    def save(self) -> None:
        try:
            self._register.save()
        except FileTrouble as trouble:
            self._report(str(trouble))

    def _named(self, name: str) -> GuestRecord | None:
        records = reversed(self._register.records)
        return next((each for each in records if folded(each.name) == folded(name)), None)

    def _seated(self, record: GuestRecord) -> PhoneGuest | None:
        found = (guest for guest in self.guests if guest.record is record)
        return None if record.has_left else next(found, None)

    def _no_room(self) -> str:
        staying = [g for g in self.guests if not (g.record.has_left or g.place.is_turned_away)]
        if len(staying) >= MAX_GUESTS:
            return f"This laptop carries {MAX_GUESTS} phones already. Ask for another's QR code."
        return ""

    async def _seat(self, record: GuestRecord, page: str) -> None:
        """Give that guest a place, unless they have one, and show it on that page."""
        for leaver in [g for g in self.guests if g.record is record and record.has_left]:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(leaver.has_gone.wait(), _LEAVING_S)
            if not leaver.has_gone.is_set():
                self._refuse(page, "Your seat is still being put away. Try again in a moment.")
                return
        guest = self._seated(record)
        if not guest and (refusal := self._no_room()):
            self._refuse(page, refusal)
            return
        try:
            if record not in self._register.records:
                self._register.add(record)
            guest = guest or self._admit(record)
        except Error as trouble:
            _log.warning("A phone could not be seated: %s", trouble)
            self._pages[record] = page
            self._refuse(page, f"The laptop could not seat you. {trouble}")
            return
        self._remember_page(record, page)
        self.save()
        for tab in [each for each in self._callers if each.page == page]:
            self._show_in(tab, guest)

    def _admit(self, record: GuestRecord) -> PhoneGuest:
        guest = PhoneGuest(record, self._venue, self._worker, self.save, self._see_out)
        record.has_left = False
        self.guests.append(guest)
        self._start(self._attend(guest))
        return guest

    async def _attend(self, guest: PhoneGuest) -> None:
        await guest.run()
        self.guests.remove(guest)

    def _see_out(self, guest: PhoneGuest) -> None:
        guest.record.has_left = True
        self.save()
        if tab := guest.tab:
            guest.tab = None
            self._turn_back(tab)

    def _show_in(self, tab: Tab, guest: PhoneGuest) -> None:
        self._callers.pop(tab, None)
        self._remember_page(guest.record, tab.page)
        guest.attach(tab)

    def _remember_page(self, record: GuestRecord, page: str) -> None:
        self._pages = {each: seen for each, seen in self._pages.items() if seen != page}
        self._pages[record] = page

    def _withdraw(self, page: str) -> None:
        self.claims = [claim for claim in self.claims if claim.page != page]

    def _refuse(self, page: str, refusal: str, wanted: GuestRecord | None = None) -> None:
        for tab in [each for each in self._callers if each.page == page]:
            self._turn_back(tab, refusal, wanted)

    def _turn_back(self, tab: Tab, refusal: str = "", wanted: GuestRecord | None = None) -> None:
        tries = self._callers.get(tab, _Caller()).tries + 1
        self._callers[tab] = _Caller(refusal, tries, wanted)
        self._show_door(tab)

    def _show_door(self, tab: Tab) -> None:
        caller, own = self._callers[tab], self.proved_by(tab)
        claim = next((each for each in self.claims if each.page == tab.page), None)
        others = [each for each in self._register.records if each is not own]
        gone = [each for each in others if not self.is_in_use(each)]
        door = {
            "carried": carried(self._venue.lender),
            "lender": self._venue.lender,
            "refusal": caller.refusal,
            "tries": caller.tries,
            "own": own.name if own else "",
            "names": [each.name for each in ([caller.wanted] if caller.wanted else gone)],
            "claim": {"name": claim.record.name, "number": claim.number} if claim else None,
        }
        tab.show({"door": door, "call": None})


def _is_same(known: str, given: str) -> bool:
    both = known.encode(errors="replace"), given.encode(errors="replace")
    return bool(known) and hmac.compare_digest(*both)
