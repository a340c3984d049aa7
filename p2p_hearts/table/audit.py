"""The referee run over a stored transcript, from its first byte to a verdict.

Anyone who holds a file can cut it and add a charter with keys of their own, under any names. So a
log counts only as far as the signatures of the people before it reach.
"""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from itertools import pairwise
from typing import BinaryIO

from p2p_hearts.crypto.group import Invalid
from p2p_hearts.crypto.proof import Spread, Sum, vanish
from p2p_hearts.rules import Hand, Match, PublicHand
from p2p_hearts.rules.hand import BySeat
from p2p_hearts.table import events
from p2p_hearts.table.charter import Charter, LaterRule, read_signed
from p2p_hearts.table.deal import Phase
from p2p_hearts.table.entry import Entry
from p2p_hearts.table.events import Accusation, Checked, Event, Scored
from p2p_hearts.table.proven import Proven
from p2p_hearts.table.referee import Foul, LogRound, Referee, Stray, take_on_trust
from p2p_hearts.table.succession import check_succession, has_majority, has_quorum, stayers
from p2p_hearts.table.transcript import (
    MAX_CHARTERS,
    CutShort,
    Evidence,
    Kind,
    Record,
    Unreadable,
    read_body,
    read_evidence,
    read_header,
)
from p2p_hearts.wire.codec import Malformed


class Verdict(Enum):
    FAIR = "fair"
    UNFINISHED = "unfinished"
    CHEATING = "cheating"
    ALTERED = "altered"
    UNREADABLE = "unreadable"


@dataclass
class CheckedHand:
    """A scored hand. `opened` is None if a seed was withheld; a timer made the `timeouts`."""

    scored: Scored
    timeouts: tuple[events.Picked | events.Played, ...]
    opened: Hand | None = None

    @property
    def held(self) -> BySeat:
        """Each seat's cards after the pass: it went on to play exactly those."""
        public = self.scored.public
        return tuple(
            tuple(sorted(play.card for play in public.plays if play.seat == seat))
            for seat in range(public.rules.seats)
        )

    @property
    def dealt(self) -> BySeat | None:
        """The cards as they were dealt; None if a missing seed keeps the pass hidden."""
        if self.opened:
            return self.opened.dealt
        public = self.scored.public
        return None if public.rules.has_pass(public.number) else self.held

    @property
    def face_up(self) -> Hand:
        """The finished hand. A hidden pass appears as a pass of no cards."""
        if self.opened:
            return self.opened
        public = self.scored.public
        nothing: BySeat = ((),) * public.rules.seats
        return Hand(public, self.held, nothing, None if self.dealt else nothing)


@dataclass
class Part:
    """What was played under one charter."""

    charter: Charter
    rounds: list[LogRound]
    hands: list[CheckedHand] = field(default_factory=list)
    accusations: list[Accusation] = field(default_factory=list)
    checked: Checked = field(default_factory=Checked)
    evidence: dict[Accusation, Evidence] = field(default_factory=dict)
    last_hand: PublicHand | None = None  # as it stood where this log ends
    unrevealed: tuple[int, ...] = ()  # the seats whose entry is missing from the last round

    @property
    def match(self) -> Match:
        return self.hands[-1].scored.match if self.hands else self.charter.opening_match()


def before_the_break(parts: Sequence[Part]) -> Charter | None:
    """The first charter that was followed without a quorum of its people, if any was."""
    pairs = pairwise(part.charter for part in parts)
    return next((old for old, new in pairs if not has_quorum(old, stayers(old, new))), None)


@dataclass(frozen=True)
class Audit:
    """What a transcript shows: a verdict, and what was played under each charter.

    `parts` is empty unless the file is sound: a damaged file says nothing about anybody.
    Anyone can add to a file. What is not the players' own game is set apart in `rest`, and plays
    no part in the verdict, the totals or the accusations.
    """

    verdict: Verdict
    reason: str
    parts: tuple[Part, ...] = ()
    ends_cleanly: bool = True  # else a refused entry stands in the log itself, and reading stopped
    rest: tuple[Part, ...] = ()

    @property
    def accusation(self) -> Accusation | None:
        return next((each for part in self.parts for each in part.accusations), None)

    @property
    def culprit_keys(self) -> list[bytes]:
        """The key of the person who answers for each seat accused."""
        return [
            part.charter.players[part.charter.person_behind(each.seat)].key
            for part in self.parts
            for each in part.accusations
        ]

    @property
    def culprit_key(self) -> bytes | None:
        return next(iter(self.culprit_keys), None)

    @property
    def is_one_game(self) -> bool:
        """Whether enough people stayed at every change of players. If not, a new game began."""
        return before_the_break(self.parts) is None

    @property
    def signed_by(self) -> tuple[int, ...]:
        """The seats of the people who signed the ending; none, if nobody has won.

        In a new game they are only those who were there before it: they can invent the others.
        """
        if self.match is None or self.match.winner is None:
            return ()
        last = self.parts[-1].charter
        known = (before_the_break(self.parts) or last).people_keys
        return tuple(seat for seat in last.people.values() if last.players[seat].key in known)

    @property
    def confirmed_by(self) -> tuple[int, ...]:
        """Those of `signed_by` who revealed their seed after the deciding card, and so saw it.

        The others signed every card of their own, but the file does not show that the game ended
        for them here: whoever owed its last move can have made that move afterwards.
        """
        return tuple(seat for seat in self.signed_by if seat not in self.parts[-1].unrevealed)

    def parts_from(self, place: int) -> tuple[Part, ...]:
        """Those that count for a game that was seated at the charter in that place."""
        return _their_game([*self.parts, *self.rest][place:])[0]

    @property
    def hands(self) -> list[CheckedHand]:
        return [hand for part in self.parts for hand in part.hands]

    @property
    def match(self) -> Match | None:
        return self.parts[-1].match if self.parts else None


_FAULTS = Foul, Unreadable, Malformed, Stray, Invalid


def audit(stream: BinaryIO, spread: Spread = map) -> Audit:
    """Check a whole transcript. `spread` may map the arithmetic across threads."""
    try:
        auditor = Auditor(read_header(stream), spread=spread)
    except Unreadable as error:
        return Audit(Verdict.UNREADABLE, str(error))
    auditor.read(stream)
    return auditor.found()


class Auditor:
    """Takes a transcript's records one by one. The first bad one fixes the verdict.

    It settles a whole hand's proofs together, and believes nothing of the hand until then.
    `trusting` skips the entries' proofs and signatures, for a log that this machine has checked.
    `version` is that of a file's header; records that come without one have their first charter's.
    """

    def __init__(
        self,
        version: int | None = None,
        trusting: bool = False,
        spread: Spread = map,
        proven: Proven | None = None,
    ) -> None:
        self._proven = proven or Proven()
        self.referee: Referee | None = None
        self._version, self.trusting, self._spread = version, trusting, spread
        self._parts: list[Part] = []
        self._final: Audit | None = None
        self._cut = False
        self._owed: list[tuple[list[Sum], Foul]] = []
        self._timeouts: list[events.Picked | events.Played] = []

    def take(self, record: Record) -> None:
        if self._final is None:
            with self._stopping_at_a_fault():
                self._take(record)

    def read(self, stream: BinaryIO) -> None:
        """Take the records that follow a file's header."""
        with self._stopping_at_a_fault():
            try:
                for record in read_body(stream):
                    self._take(record)
            except CutShort:
                if self.referee and self.referee.deal.phase is Phase.DONE:
                    raise Malformed("something follows the end of the game") from None
                self._cut = True

    def settle(self) -> None:
        """Check now the proofs that were put off."""
        if self._final is None:
            with self._stopping_at_a_fault():
                self._settle()

    def found(self) -> Audit:
        """The audit of a file that ends here. Its parts grow if more records are taken."""
        self.settle()
        return self._final or judge(self._parts, cut=self._cut)

    @contextlib.contextmanager
    def _stopping_at_a_fault(self) -> Iterator[None]:
        try:
            try:
                yield
            except _FAULTS:
                self._settle()  # a false proof comes before whatever it led to
                raise
        except Foul as foul:
            self._convict(foul)
            self._final = judge(self._parts, ends_cleanly=False)
        except Unreadable as error:
            self._final = Audit(Verdict.UNREADABLE, str(error))
        except _FAULTS as error:
            self._final = Audit(Verdict.ALTERED, f"The file was changed or damaged: {error}.")

    def _take(self, record: Record) -> None:
        if record.kind is Kind.CHARTER:
            self._begin(self._read_charter(record.data))
        elif self.referee is None:
            raise Malformed("it does not begin with a charter")
        elif record.kind is Kind.ENTRY:
            self._enter(self.referee, Entry.read(record.data))
        else:
            self._settle()
            foul = self.referee.judge(read_evidence(record))
            if any(foul.accusation.seat <= each.seat for each in self._parts[-1].accusations):
                raise Malformed("the evidence is repeated or out of order")
            self._convict(foul)

    def _convict(self, foul: Foul) -> None:
        self._parts[-1].accusations.append(foul.accusation)
        self._parts[-1].evidence[foul.accusation] = foul.evidence

    def _read_charter(self, data: bytes) -> Charter:
        try:
            return read_signed(data)
        except LaterRule as error:
            if self._parts or self._version not in (None, error.version):
                raise
            raise Unreadable(
                f"It has the house rule {error.word}, from a newer version of p2p-hearts; "
                "upgrade to read it."
            ) from error

    def _begin(self, charter: Charter) -> None:
        if len(self._parts) == MAX_CHARTERS:
            raise Unreadable(f"It has more than {MAX_CHARTERS} charters.")
        if referee := self.referee:
            self._settle()
            convicted = [accusation.seat for accusation in self._parts[-1].accusations]
            previous = check_succession(referee, convicted, charter)
            if previous.rounds != referee.round or referee.entered:
                raise Malformed("a log runs on past the end that the next charter names")
            charter = charter.following(referee.charter)
        elif self._version not in (None, charter.terms.version):
            raise Malformed("the file and its charter differ in version")
        elif charter.terms.previous:
            raise Malformed("the game before its first charter is missing")
        self.referee, self._timeouts = Referee(charter, self._proven), []
        self._parts.append(Part(charter, self.referee.rounds))

    def _enter(self, referee: Referee, entry: Entry) -> None:
        if self._parts[-1].accusations:
            raise Malformed("an entry follows the evidence")
        if any(seat > entry.seat for seat in referee.entered):
            raise Malformed("a round is not in seat order")
        for event in referee.accept(entry, take_on_trust if self.trusting else self._defer):
            self._note(event)

    def _defer(self, sums: list[Sum], otherwise: Foul) -> None:
        self._owed.append((sums, otherwise))

    def _note(self, event: Event) -> None:
        hands = self._parts[-1].hands
        match event:
            case events.Picked(timed_out=True) | events.Played(timed_out=True):
                self._timeouts.append(event)
            case Scored():
                self._settle()
                hands.append(CheckedHand(event, tuple(self._timeouts)))
                self._timeouts = []
            case events.Redealt(hand):
                hands[-1].opened = hand

    def _settle(self) -> None:
        if self.referee is None:
            return
        self._parts[-1].last_hand = self.referee.deal.public
        self._parts[-1].unrevealed = self.referee.waiting_for
        if not vanish((each for sums, _ in self._owed for each in sums), self._spread):
            raise next(foul for sums, foul in self._owed if not vanish(sums))
        for _, foul in self._owed:
            self._proven.add(foul.entries[0])
        self._owed = []
        self._parts[-1].checked = self.referee.checked


def judge(parts: Sequence[Part], cut: bool = False, ends_cleanly: bool = True) -> Audit:
    """The verdict on a sound file. `cut` says that it ends inside a record."""
    theirs, has_planted = _their_game(parts)
    found = Audit(Verdict.UNFINISHED, "", theirs, ends_cleanly, tuple(parts[len(theirs) :]))
    is_won = found.match is not None and found.match.winner is not None
    if found.accusation:
        verdict, said = Verdict.CHEATING, [found.accusation.text]
    elif cut and not found.rest:
        verdict, said = Verdict.UNFINISHED, ["The file stops in the middle of a record."]
    elif found.rest or not is_won:
        verdict, said = Verdict.UNFINISHED, ["The game stops before its deciding card."]
    else:
        verdict, said = Verdict.FAIR, ["Every deal and every play was proved."]
        if not found.is_one_game:
            said.append("But too few of those who began played on: the winner won a new game.")
    if has_planted:
        said.append(_PLANTED)
    if found.rest:
        said.append(NOT_THEIR_GAME)
    return replace(found, verdict=verdict, reason=" ".join(said))


def _their_game(parts: Sequence[Part]) -> tuple[tuple[Part, ...], bool]:
    """The parts that count, and whether they have a foul by somebody who may be invented."""
    theirs = list(parts[:1])
    known, is_minoritys = set[bytes](), False  # all who sat before the first change by a minority
    for earlier, part in pairwise(parts):
        charter, staying = part.charter, stayers(earlier.charter, part.charter)
        if not is_minoritys:
            known |= earlier.charter.people_keys
            is_minoritys = not has_majority(earlier.charter, staying)
        if is_minoritys:
            if not staying:
                break
            accused = [_at_person(charter, each) for each in part.accusations]
            standing = [each for each in accused if charter.players[each.seat].key in known]
            part = replace(part, accusations=standing)
        theirs.append(part)
    while is_minoritys and not known & theirs[-1].charter.people_keys:
        theirs.pop()
    pairs = zip(theirs, parts, strict=False)
    return tuple(theirs), any(len(new.accusations) < len(old.accusations) for new, old in pairs)


def _at_person(charter: Charter, accusation: Accusation) -> Accusation:
    """The accusation, moved from a bot to its person: a minority's bot can have anybody's seat."""
    return replace(accusation, seat=charter.person_behind(accusation.seat))


NOT_THEIR_GAME = (
    "The rest of the file is not their game: none of its players signed what was added."
)
_PLANTED = (
    "A part that no majority signed has a false move by a newcomer, whom its few signers could "
    "have invented; that accuses nobody."
)
