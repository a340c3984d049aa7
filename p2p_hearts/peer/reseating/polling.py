"""From grounds to a signature: the terms on offer, our player's yes, and who is slow to answer."""

import functools
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from p2p_hearts.peer import timers
from p2p_hearts.peer.attendance import Attendance
from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.messages import Act
from p2p_hearts.peer.reseating.grounds import Ground
from p2p_hearts.peer.reseating.tallies import Tallies, as_proposal
from p2p_hearts.peer.view import Leaver, Poll
from p2p_hearts.table import seating
from p2p_hearts.table.charter import Charter, Departure
from p2p_hearts.table.events import Cause
from p2p_hearts.table.keyring import Person
from p2p_hearts.table.succession import has_quorum, leaver_name, stayers

# What a person says yes to: who goes, at what charge, and whether that can be forgiven.
_Price = tuple[tuple[int, int, bool], ...]
_SLOW = Ground(Cause.LOST, "has not agreed to go on")
# Nobody is asked about a change that puts nobody out, but all first read the score sheet.
_UNASKED_S = timers.NEXT_HAND_S + timers.MAX_SCREEN_LAG_S + timers.GRACE_S


class Situation(NamedTuple):
    """What a poll is worked out from. `ready`: our player has done with the score sheet."""

    end: int
    grounds: dict[bytes, Ground]
    invitation: Charter | None
    ready: bool
    unattended: bool


class OfferedTerms(NamedTuple):
    """A `charter` that we would sign, and the `other` one with or without the charges."""

    charter: Charter
    agreed: bool
    other: Charter | None = None


class Polling:
    """Turns grounds into terms on offer, and asks this machine's player about them."""

    def __init__(self, machine: Machine, attendance: Attendance, tallies: Tallies) -> None:
        self._machine, self._attendance, self._tallies = machine, attendance, tallies
        self._vote, self._log = tallies.vote, machine.chain.head
        # Each offer leaves out those who are slow to answer the one before.
        self.offers: list[OfferedTerms] = []
        self.poll: Poll | None = None
        self._forgives: dict[_Price, bool] = {}  # for each price that our player has said yes to
        self._asked: _Price = ()
        self._drawn_up = functools.lru_cache(maxsize=16)(self._draw_up)
        self._troubled_at: dict[bytes, float] = {}
        self._waited_s: dict[object, tuple[int, dict[bytes, float]]] = {}  # by terms; with attempt

    def go_on(self, forgive: bool, number: int | None) -> None:
        if self.poll and not self.poll.agreed and number in (None, self.poll.number):
            self._forgives[self._asked] = forgive

    def tick(self, seconds: float, now: Situation) -> None:
        """Work out the offers and the poll afresh. `seconds` is 0 while the game is paused."""
        grounds, people = dict(now.grounds), self._log.charter.players
        self.offers = []
        signed = next((self._tallies.charters[p] for p in self._vote.outstanding[::-1]), None)
        if signed:
            # A signature binds us until it is refused, even if its grounds have passed.
            gone = {people[each.seat].machine: each.cause for each in signed.previous.departures}
            grounds = {m: Ground(cause, "was too late") for m, cause in gone.items()} | grounds
            is_enough = grounds.keys() == gone.keys()
            offer = OfferedTerms(signed, True) if is_enough else self._offer(now, grounds, seconds)
        elif grounds:
            offer = self._offer(now, grounds, seconds)
        elif now.invitation:
            offer = OfferedTerms(now.invitation, now.ready)
        else:
            offer, self._forgives, self._waited_s = None, {}, {}
        while offer:
            self.offers.append(offer)
            if not (slow := self._slow(offer, seconds)):
                break
            grounds |= {each: _SLOW for each in self._attendance.others if each in slow}
            offer = self._offer(now, grounds, seconds)
        self._troubled_at = {m: at for m, at in self._troubled_at.items() if m in grounds}
        puts_out = self.offers and self.offers[-1].charter.previous.departures
        self.poll = self._ask(self.offers[-1], grounds) if puts_out else None

    def _offer(
        self, now: Situation, grounds: dict[bytes, Ground], seconds: float
    ) -> OfferedTerms | None:
        machine, others, faces = self._machine, self._attendance.others, self._attendance.faces
        staying = [each for each in others if each not in grounds]
        if not all(each in faces for each in staying):
            return None  # We have never heard one of them, so there will soon be a ground.
        people = (machine.keys.person, *(faces[m][0] for m in staying))
        gone = seating.departures(
            self._log, now.end, {others[m]: g.cause for m, g in grounds.items()}
        )
        charged, lenient = (self._draft(now.end, d, people) for d in (gone, seating.forgiven(gone)))
        if not gone:
            return OfferedTerms(charged, now.ready)
        self._asked = _price(gone)
        began = [self._troubled_at.setdefault(m, machine.now - g.age_s) for m, g in grounds.items()]
        if now.unattended and seconds and machine.now - max(began) >= machine.mode.patience_s:
            self._forgives[self._asked] = False
        forgives = self._forgives.get(self._asked)
        if lenient == charged:
            return OfferedTerms(charged, forgives is not None)
        if self._signers(charged) or charged.previous.attempt:  # Somebody insists on the charge.
            return OfferedTerms(charged, forgives is False)
        if forgives:
            return OfferedTerms(lenient, True, charged)
        return OfferedTerms(charged, forgives is False, lenient)

    def _draft(self, *facts: Hashable) -> Charter:
        """The attempt that is due."""
        return self._drawn_up(self._vote.attempt(self._drawn_up(0, *facts).game), *facts)

    def _draw_up(
        self, attempt: int, end: int, gone: tuple[Departure, ...], people: tuple[Person, ...]
    ) -> Charter:
        charter = seating.draw_up(
            seating.next_terms(self._machine.chain, end, gone, people), attempt
        )
        self._machine.chain.place_for(charter)
        return charter

    def _signers(self, charter: Charter) -> set[bytes]:
        return self._vote.who(Act.SIGN, as_proposal(charter))

    def _slow(self, offer: OfferedTerms, seconds: float) -> set[bytes]:
        """Those who have been too long about signing the offer.

        A refusal starts the wait afresh for all but the refuser, who gains nothing by it.
        """
        vote, proposal = self._vote, as_proposal(offer.charter)
        attempt, waited_s = self._waited_s.pop(proposal.terms, (proposal.attempt, {}))
        if attempt != proposal.attempt and (void := vote.last_void(proposal.terms)):
            waited_s = {m: s for m, s in waited_s.items() if m in vote.who(Act.REFUSE, void)}
        awaited = proposal.people - vote.who(Act.SIGN, proposal) - {self._machine.me}
        if offer.agreed or vote.who(Act.SIGN, proposal):
            waited_s |= {each: waited_s.get(each, 0) + seconds for each in awaited}
        if waited_s:
            self._waited_s[proposal.terms] = proposal.attempt, waited_s
        limit_s = timers.ANSWER_S if offer.charter.previous.departures else _UNASKED_S
        return {each for each in awaited if offer.agreed and waited_s.get(each, 0) > limit_s}

    def _ask(self, offer: OfferedTerms, grounds: dict[bytes, Ground]) -> Poll:
        earlier, gone = self._log.charter, offer.charter.previous.departures
        players, others, leavers = earlier.players, self._attendance.others, []
        for each in gone:
            name, why = leaver_name(earlier, each), grounds[players[each.seat].machine].why
            leavers.append(Leaver(each.seat, name, each.cause, each.charge, why))
        lenient = None if offer.agreed else offer.other
        awaited = offer.charter.people.keys() - self._signers(offer.charter)
        forgiving = self._signers(lenient) if lenient else set()
        asked = self.poll if self.poll and _price(self.poll.leavers) == _price(gone) else None
        return Poll(
            tuple(leavers),
            offer.agreed,
            tuple(players[seat].name for each, seat in others.items() if each in awaited),
            has_quorum(earlier, stayers(earlier, offer.charter)),
            asked.number if asked else self._machine.next_number(),
            lenient is not None,
            tuple(players[seat].name for each, seat in others.items() if each in forgiving),
        )


def _price(gone: Iterable[Departure | Leaver]) -> _Price:
    return tuple((each.seat, each.charge, each.cause is not Cause.CHEATED) for each in gone)
