"""Real seats playing under one referee, with no network. The same calls give the same bytes.

`Table("hands=1").finish().transcript()` is a whole proved game. Honest entries are remembered for
the life of the process, so tables that begin alike pay for their proofs once.
"""

import hashlib
import io
import itertools
import random
from dataclasses import replace

from p2p_hearts.crypto.signing import Signer
from p2p_hearts.rules import Hand, Rules, timer_moon, timer_pass, timer_play
from p2p_hearts.table.audit import audit
from p2p_hearts.table.chain import Chain
from p2p_hearts.table.charter import (
    SIGNATURE_LABEL,
    Charter,
    Departure,
    Player,
    SignedCharter,
    Terms,
    lend,
    write_terms,
)
from p2p_hearts.table.deal import Phase
from p2p_hearts.table.events import Cause
from p2p_hearts.table.referee import take_on_trust
from p2p_hearts.table.seat import Seat
from p2p_hearts.table.succession import carry_over
from p2p_hearts.table.transcript import Kind, Record, write_transcript
from p2p_hearts.wire.codec import encode

NAMES = ("Ada", "Bo", "Cy", "Di", "Eve", "Flo")
# The deals follow from the version, and many tests know them. Version 4 only adds a record.
USUAL_VERSION = 3
_made = {}


def secret(*words):
    return hashlib.sha256(repr(words).encode()).digest()


def stream(*words):
    """Repeatable bytes in place of the system's entropy."""
    counter = itertools.count()
    return lambda size: hashlib.shake_256(secret(*words, next(counter))).digest(size)


def signer(name):
    return Signer(secret("signer", name))


def person(name, salt=""):
    """One name has one key at every table."""
    return Player(name, signer(name).key, False, secret("machine", name, salt))


def bot(name, runner):
    return Player(name, signer(name).key, True, runner.machine)


def lent(name, lender, salt=""):
    """A person on a seat that `lender`, a name, lends."""
    guest = person(name, salt)
    return replace(guest, lender=lend(signer(lender), lender, guest.key, guest.machine))


def signed(terms):
    """The record of these terms, sound or not, with every player's signature."""
    body = write_terms(terms)
    signatures = tuple(signer(each.name).sign(SIGNATURE_LABEL, body) for each in terms.players)
    return Record(Kind.CHARTER, encode(SignedCharter(body, signatures)))


def write(records, version=USUAL_VERSION):
    return write_transcript(version, records)


def audited(data):
    return audit(io.BytesIO(data))


def timers_choice(view, passing):
    return timer_pass(view.cards) if passing else (timer_play(view),)


class Table:
    """`salt` makes another game. `choose(view, passing)` gives the cards of a pass or a play."""

    def __init__(self, *rules, salt="", players=None, choose=timers_choice, version=USUAL_VERSION):
        parsed = Rules.parse(rules)
        players = players or [person(name, salt) for name in NAMES[: parsed.seats]]
        self.chain, self.choose = Chain(), choose
        self.adopt(Terms(version, parsed.words(), "normal", False, tuple(players), None))

    @property
    def log(self):
        return self.chain.head

    @property
    def referee(self):
        return self.log.referee

    @property
    def deal(self):
        return self.referee.deal

    @property
    def terms(self):
        return self.log.charter.terms

    def adopt(self, terms):
        self.chain.adopt(Charter.draw_up(terms), signed(terms))
        self.seats = [self.seat(Seat, number) for number in range(len(terms.players))]
        return self

    def seat(self, kind, number):
        name = self.terms.players[number].name
        return kind(self.referee, number, signer(name), secret("seat", name), stream("seat", name))

    def entry(self, number, choice=None, timed_out=False):
        """What this seat signs in the open round. It is not entered. On a moon, True subtracts."""
        seat = self.seats[number]
        if self.deal.phase is Phase.CHOOSE:
            subtract = timer_moon(seat.view()) if choice is None else choice
            return seat.sign(seat.content((), timed_out, subtract))
        if choice is None and seat.must_choose():
            choice = self.choose(seat.view(), self.deal.phase is Phase.PICK)
        choice = tuple(choice or ())
        place = type(seat).__name__, self.referee.history, number, choice, timed_out
        if place not in _made:
            seat.entropy = stream(*place)
            _made[place] = seat.sign(seat.content(choice, timed_out))
        return _made[place]

    def step(self, choice=None, timed_out=False):
        """The first seat that is waited for makes its entry."""
        entry = self.entry(self.referee.waiting_for[0], choice, timed_out)
        assert self.log.offer(entry, take_on_trust) is not None, self.log.fouls
        return self

    def until(self, phase, seat=None):
        """Play on until that round is open and, if a seat is named, waits for it first."""
        while self.deal.phase is not phase or seat not in (None, *self.referee.waiting_for[:1]):
            self.step()
        return self

    def play_hand(self):
        self.until(Phase.REVEAL)
        while self.deal.phase is Phase.REVEAL:
            self.step()
        return self

    def finish(self):
        return self.until(Phase.DONE)

    def steer(self, wanted):
        """Play legal cards, chosen with all hands in sight, until `wanted(hand)` is true."""
        self.until(Phase.OPEN)
        start = Hand(self.deal.public, (), tuple(seat.view().cards for seat in self.seats), ((),))
        for card in _line_of_play(start, wanted):
            round = self.referee.round
            while self.referee.round == round:
                holds = card in self.seats[self.referee.waiting_for[0]].view().cards
                self.step([card] if holds else [])
        return self

    def next_terms(self, heirs, cause=Cause.LEFT, charge=26):
        """The terms that give the seats in `heirs` to other players, after the closed rounds."""
        old = self.terms.players
        departures = tuple(Departure(s, cause, charge) for s in sorted(heirs) if not old[s].bot)
        return replace(
            self.terms,
            players=tuple(heirs.get(seat, player) for seat, player in enumerate(old)),
            previous=carry_over(self.referee, self.referee.round, departures),
        )

    def change_players(self, heirs, cause=Cause.LEFT, charge=26):
        return self.adopt(self.next_terms(heirs, cause, charge))

    def transcript(self, *more):
        return write([*self.chain.records(), *more], self.chain.version)


def _line_of_play(start, wanted):
    for attempt in range(5000):
        chance, hand = random.Random(attempt), start
        while not wanted(hand) and not hand.over:
            legal = hand.legal_cards()
            hand = hand.play(legal[int(chance.random() * len(legal))])
        if wanted(hand):
            return [play.card for play in hand.public.plays]
    raise LookupError("this deal has no such line of play; try another salt")


def moon(hand):
    """For `steer`."""
    return hand.over and hand.public.shooter is not None
