"""Giving a bot's seat to a visitor: the visitor's application, and the players' invitation.

The visitor signs the next charter first, so no player ever waits on a signature that may not come.
One player, the usher of the deal, picks among those who have signed, and the others follow.
"""

import contextlib
import functools
import itertools
from collections.abc import Iterator

from p2p_hearts.peer import timers
from p2p_hearts.peer.attendance import Attendance
from p2p_hearts.peer.effects import Effect, Remember, Signed
from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.messages import MAX_VISITORS, Act, Word
from p2p_hearts.peer.reseating.tallies import Tallies, is_signature
from p2p_hearts.peer.view import Announcement
from p2p_hearts.table.chain import Chain
from p2p_hearts.table.charter import MAX_SEATS, Charter
from p2p_hearts.table.deal import Phase
from p2p_hearts.table.keyring import Person
from p2p_hearts.table.seating import draw_up, next_terms, seat_for
from p2p_hearts.table.transcript import MAX_CHARTERS
from p2p_hearts.wire.codec import Malformed

# Each latecomer who does not stay makes the wait for the next one this many times as long.
BACK_OFF = 4
# The usher may read the score sheet this long. The others then stop waiting for its choice, well
# before anybody could find them late.
_USHER_S = timers.NEXT_HAND_S + timers.MAX_SCREEN_LAG_S + timers.ABSENT_S
_BEFORE_THE_DEAL = Phase.COMMIT, Phase.SHUFFLE, Phase.SHARE


class Application:
    """A visitor's side: signs for a seat before each deal, and says why it gets none."""

    def __init__(self, machine: Machine, attendance: Attendance) -> None:
        self._machine, self._attendance = machine, attendance
        self.signatures: tuple[bytes, ...] = ()  # for the visitor's status
        self._signed_at: bytes | None = None  # the history that they are for
        self._told: str | None = None

    @property
    def is_possible(self) -> bool:
        return obstacle(self._machine.chain, self._machine.keys.person) is None

    def withdraw(self) -> None:
        self.signatures, self._signed_at, self._told = (), None, None

    def tick(self) -> Iterator[Effect]:
        """Go on asking for a seat. Call this only while the machine wants a seat."""
        chain, keys = self._machine.chain, self._machine.keys
        why_not, referee = obstacle(chain, keys.person), chain.head.referee
        if why_not and why_not != self._told:
            yield Announcement(why_not)
        self._told = why_not
        if self._signed_at not in (None, referee.history):
            self.signatures, self._signed_at = (), None
            if not why_not and referee.deal.phase not in _BEFORE_THE_DEAL:
                yield Announcement("This hand was dealt without you. You are in line for the next.")
        if why_not or self._signed_at or not _is_open(chain):
            return
        if charter := _invitation_for(keys.person, self._machine, self._attendance):
            yield Remember(Signed(charter.body, keys.name, None), sync=True)
            self.signatures = tuple(keys.sign_charter(charter).values())
            self._signed_at = referee.history


class Inviting:
    """A player's side. After `tick`, it says what to sign, or that the deal should wait."""

    def __init__(self, machine: Machine, attendance: Attendance) -> None:
        self._machine, self._attendance = machine, attendance
        self.invitation: Charter | None = None
        self.newcomers_word: Word | None = None  # for the usher to pass on with its own
        self.is_undecided = False
        self._queue: list[bytes] = []  # those who ask, the earliest first
        self._history = b""
        self._open_s = 0.0  # for how long that round has been open
        self._patience_s: float = timers.APPLY_S
        self._waited_in_vain = False
        self._draft = functools.lru_cache(2 * MAX_VISITORS)(self._draw_up)
        self._is_signed = functools.lru_cache(2 * MAX_VISITORS)(is_signature)

    def tick(self, seconds: float, tallies: Tallies) -> None:
        """Let time pass for those who have asked for a seat.

        `seconds` is 0 while the game is paused.
        """
        machine, chain, asking = self._machine, self._machine.chain, self._attendance.asking()
        self._queue = [each for each in dict.fromkeys([*self._queue, *asking]) if each in asking]
        self.invitation, self.newcomers_word, self.is_undecided = None, None, False
        self._run_clock(seconds)
        if not _is_open(chain) or self._has_tried(tallies):
            return
        askers = [asking[each] for each in self._queue if not obstacle(chain, asking[each])]
        if _usher(chain) == machine.me:
            self._choose(askers)
        else:
            self.invitation = self._ushers_choice(tallies)
            self.is_undecided = bool(askers) and self._open_s < _USHER_S

    def _run_clock(self, seconds: float) -> None:
        """Time the open round. Each wait in vain halves the next, so idle askers cost little."""
        history = self._machine.chain.head.referee.history
        if history == self._history:
            self._open_s += seconds
            return
        if self._waited_in_vain:
            self._patience_s = max(self._patience_s / 2, timers.LEAST_APPLY_S)
        self._history, self._open_s, self._waited_in_vain = history, 0, False

    def _has_tried(self, tallies: Tallies) -> bool:
        round = self._machine.chain.head.referee.round
        signed = (tallies.charters[each].previous for each in tallies.vote.signed)
        return any(each.rounds == round and not each.departures for each in signed)

    def _choose(self, askers: list[Person]) -> None:
        """Take the earliest who has signed, once the earliest of all has had a moment to."""
        for person in askers:
            status = self._attendance.status(person.machine)
            if status and status.application and self._knows_the_players():
                word = Word(person.machine, Act.SIGN, status.application)
                charter = self._draft(self._history, person)
                if charter and self._is_signed(charter, word):
                    self.invitation, self.newcomers_word = charter, word
                    return
            if self._open_s < self._patience_s:
                self.is_undecided = True
                return
            self._waited_in_vain = True

    def _ushers_choice(self, tallies: Tallies) -> Charter | None:
        """What the usher and one newcomer have signed, if we would draw up just that for them.

        The newcomer's status plays no part, so it cannot make the players disagree.
        """
        chain, vote = self._machine.chain, tallies.vote
        for proposal, charter in tallies.charters.items():
            new = proposal.people - chain.head.charter.people.keys()
            is_now = charter.previous.history == self._history and not vote.is_void(proposal)
            if is_now and len(new) == 1 and {_usher(chain), *new} <= vote.who(Act.SIGN, proposal):
                person = _as_seated(charter, *new)
                is_welcome = self._knows_the_players() and not obstacle(chain, person)
                if is_welcome and self._draft(self._history, person) == charter:
                    return charter
        return None

    def _knows_the_players(self) -> bool:
        return self._attendance.others.keys() <= self._attendance.faces.keys()

    def _draw_up(self, history: bytes, person: Person) -> Charter | None:
        """The charter that seats this person. The history lets the cache tell deals apart."""
        return _invitation_for(person, self._machine, self._attendance)


def obstacle(chain: Chain, person: Person) -> str | None:
    """Why this visitor can have no seat at the next deal, as a sentence for them."""
    charters, referee = [log.charter for log in chain.logs], chain.head.referee
    hand, is_dealt = referee.deal.public.number, referee.deal.phase not in _BEFORE_THE_DEAL
    if referee.match.winner is not None:
        return "The game ended before you could be dealt in."
    if person.key in chain.convicted_keys():
        return "Someone who was caught cheating gets no seat in that game."
    if person.key in charters[-1].people_keys:
        return "Your old seat is still kept. You can have it once the others go on without it."
    if seat_for(person, charters) is None:
        return "No bot has a seat to give up. You get one if somebody leaves."
    # The last charters that a file can hold are kept for going on without someone.
    if len(charters) > MAX_CHARTERS - 2 * MAX_SEATS:
        return "This game has changed its players too often to take another."
    if is_dealt and charters[-1].rules.hands and hand >= charters[-1].rules.hands:
        return "The last hand has been dealt, so you can only watch this game."
    first_hand = _first_hand_for(person.key, charters)
    if first_hand > (hand + 1 if is_dealt else hand):
        return f"Latecomers have not stayed, so there is no seat for you before hand {first_hand}."
    return None


def _first_hand_for(key: bytes, charters: list[Charter]) -> int:
    """The first hand at which this key may sit down, given those who sat down late and went.

    Keys cost nothing, so all strangers share one count. Each person who began has their own.
    """
    began, late = charters[0].people_keys, set[bytes]()
    wait, first_hand = 1, 1
    for earlier, later in itertools.pairwise(charters):
        gone = late - later.people_keys
        late = (late - gone) | (later.people_keys - earlier.people_keys)
        if key in gone if key in began else gone - began:
            wait, first_hand = wait * BACK_OFF, later.previous.hands_played + 1 + wait
    return first_hand


def _is_open(chain: Chain) -> bool:
    """Whether a seat can be given now: before any share, so that no seen card is thrown in."""
    referee = chain.head.referee
    return referee.deal.phase is Phase.SHARE and not referee.entered and not chain.head.fouls


def _usher(chain: Chain) -> bytes:
    """The machine that picks the newcomer for this deal. The people take turns."""
    machines = list(chain.head.charter.people)
    return machines[chain.head.referee.deal.public.number % len(machines)]


def _invitation_for(newcomer: Person, machine: Machine, attendance: Attendance) -> Charter | None:
    """The charter that seats the newcomer now; None if it cannot be drawn up."""
    if not attendance.others.keys() <= attendance.faces.keys():
        return None
    people = [attendance.faces[each][0] for each in attendance.others]
    if machine.seat is not None:
        people.append(machine.keys.person)
    chain = machine.chain
    with contextlib.suppress(Malformed):  # Altered programs can make the terms unsound.
        charter = draw_up(next_terms(chain, chain.head.referee.round, (), [*people, newcomer]), 0)
        chain.place_for(charter)
        return charter
    return None


def _as_seated(charter: Charter, machine: bytes) -> Person:
    """As much of the person on this machine as the charter shows."""
    players = charter.written.players
    own = players[charter.people[machine]]
    return Person(own.name, machine, (own.key, *(each.key for each in players)), (), own.lender)
