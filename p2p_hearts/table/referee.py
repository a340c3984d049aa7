"""The referee: reads one charter's entries in order. It holds no secret and does no I/O."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import cast

from p2p_hearts.crypto.hashing import digest
from p2p_hearts.crypto.proof import Context, Sum, vanish
from p2p_hearts.rules import Hand, Match, PublicHand
from p2p_hearts.table import checks, events
from p2p_hearts.table.charter import Charter, read_terms
from p2p_hearts.table.checks import Obligation, Refused
from p2p_hearts.table.deal import DealState, Phase
from p2p_hearts.table.entry import CardPlay, Content, Entry, Pick, Reveal
from p2p_hearts.table.events import Accusation, Checked, Event, Scored
from p2p_hearts.table.proven import Proven
from p2p_hearts.table.transcript import Evidence, TwoAnswers
from p2p_hearts.wire.codec import Malformed


class Stray(Exception):
    """Not a seat's signed word at this place of this log. It blames nobody."""


class Foul(Exception):
    """A seat broke the rules, and `evidence` proves it to anyone who has the log."""

    def __init__(self, accusation: Accusation, evidence: Evidence) -> None:
        super().__init__(accusation.text)
        self.accusation = accusation
        self.evidence = evidence

    @property
    def entries(self) -> tuple[Entry, ...]:
        return () if isinstance(self.evidence, TwoAnswers) else self.evidence

    @property
    def is_double(self) -> bool:
        """Whether the seat contradicted itself, which stays proved wherever the log ends."""
        return not self.entries or self.entries[0].contradicts(self.entries[-1])


Settle = Callable[[list[Sum], Foul], None]


def settle_now(sums: list[Sum], otherwise: Foul) -> None:
    if not vanish(sums):
        raise otherwise


def take_on_trust(sums: list[Sum], otherwise: Foul) -> None:
    """Check nothing: this machine made the entry, or checked it before writing its journal."""


@dataclass(frozen=True, slots=True)
class LogRound:
    """A round as it opened. `history` is the hash of all the rounds before it."""

    history: bytes
    owed_by: tuple[int, ...]
    hand: int
    trick: int | None


class Referee:
    """Checks each entry of one log, and keeps the deal and the scores that follow from them."""

    def __init__(self, charter: Charter, proven: Proven | None = None) -> None:
        self.charter = charter
        self._proven = proven or Proven()
        self.match = charter.opening_match()
        self.deal = self._next_deal()
        self.rounds: list[LogRound] = []  # the last one is open
        self.entered: dict[int, tuple[Entry, Content]] = {}
        self.checked = Checked()
        self._scores: list[tuple[int, Scored]] = []
        self._open_round(charter.game)

    @property
    def round(self) -> int:
        return len(self.rounds) - 1

    @property
    def history(self) -> bytes:
        return self.rounds[-1].history

    @property
    def waiting_for(self) -> tuple[int, ...]:
        return tuple(seat for seat in self.rounds[-1].owed_by if seat not in self.entered)

    def scores_within(self, rounds: int) -> list[Scored]:
        return [scored for last_round, scored in self._scores if last_round < rounds]

    def match_after(self, rounds: int) -> Match:
        scores = self.scores_within(rounds)
        return scores[-1].match if scores else self.charter.opening_match()

    def is_authentic(self, entry: Entry) -> bool:
        players = self.charter.players
        return (
            entry.game == self.charter.game
            and entry.seat < len(players)
            and entry.is_signed_with(players[entry.seat].key)
        )

    def builds_on_log(self, entry: Entry) -> bool:
        return entry.round <= self.round and entry.history == self.rounds[entry.round].history

    def accept(self, entry: Entry, settle: Settle = settle_now) -> list[Event]:
        """Take an entry of the open round, or raise `Stray` or `Foul` and change nothing."""
        if entry.round != self.round or entry.seat in self.entered:
            raise Stray("an entry is out of its place")
        if not self.builds_on_log(entry):
            self._require_authentic(entry)  # It raises, with the reason.
        if settle is settle_now:
            self._proven.check(entry, lambda: self._verify(entry, settle))
        elif settle is not take_on_trust and entry not in self._proven:
            self._verify(entry, settle)
        content = entry.content()
        entered = {**self.entered, entry.seat: (entry, content)}
        told: list[Event] = []
        if isinstance(content, Pick):
            told.append(events.Picked(entry.seat, content.timed_out))
        if len(entered) < len(self.rounds[-1].owed_by):
            self.entered = entered
        else:
            told += self._close_round([entered[seat] for seat in sorted(entered)])
        self._count("signatures")
        return told

    def judge(self, evidence: Evidence) -> Foul:
        """Work out afresh what the evidence proves. Raises `Stray` if it proves nothing."""
        if isinstance(evidence, TwoAnswers):
            return self._judge_answers(evidence)
        if len(evidence) == 2 and evidence[0].contradicts(evidence[1]):
            if not all(map(self.is_authentic, evidence)):
                raise Stray("the evidence is not signed by a seat of this game")
            deed = "signed two different entries for one round"
            return self._foul(evidence[0].seat, deed, evidence)
        self._require_authentic(*evidence)
        try:
            self._retry(evidence)
        except Foul as foul:
            if foul.evidence == evidence:
                return foul
        raise Stray("the evidence shows no foul")

    def _judge_answers(self, answers: TwoAnswers) -> Foul:
        charter = self.charter
        if charter.terms.version < 4:
            raise Stray("two answers are no evidence in the charter's version")
        try:
            previous = read_terms(answers.charter).previous
        except Malformed:
            previous = None
        if previous is None or previous.game != charter.game:
            raise Stray("the answers are not to a sequel of this log")
        if answers.seat not in charter.people.values():
            raise Stray("the answers are not those of a person")
        if not answers.are_signed_with(charter.players[answers.seat].key):
            raise Stray("the answers are not both signed by that seat")
        deed = "both signed and refused one change of players"
        return self._accuse(answers.seat, deed, previous.rounds, answers)

    def _retry(self, evidence: tuple[Entry, ...]) -> None:
        self._require_turn(evidence[0])
        if any(entry.round != self.round for entry in evidence):
            return
        entered = [(entry, self._check(entry, settle_now)) for entry in evidence]
        seats = tuple(entry.seat for entry in evidence)
        if self.deal.phase is Phase.REVEAL and seats == self.rounds[-1].owed_by:
            self._open_hand(entered)

    def _verify(self, entry: Entry, settle: Settle) -> None:
        self._require_authentic(entry)
        self._check(entry, settle)

    def _require_authentic(self, *entries: Entry) -> None:
        if not all(map(self.is_authentic, entries)):
            raise Stray("an entry is not signed by a seat of this game")
        if not all(map(self.builds_on_log, entries)):
            raise Stray("an entry builds on another history")

    def _require_turn(self, entry: Entry) -> None:
        if entry.seat not in self.rounds[entry.round].owed_by:
            raise self._foul(entry.seat, "acted out of turn", (entry,))

    def _check(self, entry: Entry, settle: Settle) -> Content:
        self._require_turn(entry)
        try:
            content = entry.content()
            owed: Obligation = checks.check(self.deal, Context(self.history, entry.seat), content)
        except Malformed as error:
            raise self._foul(entry.seat, "signed an entry that cannot be read", (entry,)) from error
        except Refused as refusal:
            raise self._foul(entry.seat, refusal.deed, (entry,)) from refusal
        settle(owed.sums, self._foul(entry.seat, owed.deed, (entry,)))
        return content

    def _foul(self, seat: int, deed: str, evidence: tuple[Entry, ...]) -> Foul:
        return self._accuse(seat, deed, evidence[0].round, evidence)

    def _accuse(self, seat: int, deed: str, round: int, evidence: Evidence) -> Foul:
        name, when = self.charter.full_name(seat), self.rounds[min(round, self.round)]
        return Foul(Accusation(seat, when.hand, when.trick, f"{name} {deed}."), evidence)

    def _open_hand(self, entered: Sequence[tuple[Entry, Content]]) -> Hand:
        try:
            return checks.open_hand(self.deal, [cast(Reveal, c).seed for _, c in entered])
        except Refused as refusal:
            evidence = tuple(entry for entry, _ in entered)
            raise self._foul(refusal.seat, refusal.deed, evidence) from refusal

    def _close_round(self, entered: Sequence[tuple[Entry, Content]]) -> list[Event]:
        phase, number = self.deal.phase, self.deal.public.number
        contents = [content for _, content in entered]
        history = digest("history", self.history, *(entry.body for entry, _ in entered))

        def outcome() -> tuple[DealState, Hand | None]:
            opened = self._open_hand(entered) if phase is Phase.REVEAL else None
            return self.deal.after(contents), opened

        self.deal, opened = self._proven.outcome(history, outcome)
        told: list[Event] = [events.Redealt(opened)] if opened else []
        match phase:
            case Phase.SHUFFLE:
                self._count("shuffles")
            case Phase.SHARE:
                self._count("deals")
                told.append(events.Dealt(number))
            case Phase.GIVE:
                self._count("passes", len(entered))
                told.append(events.PassesArrived(number))
            case Phase.OPEN | Phase.PLAY:
                self._count("plays")
                told.append(self._announce_play(contents))
            case Phase.REVEAL:
                self._count("reveals", len(entered))
                if self.match.winner is None:
                    self.deal = self._next_deal()
        if self.deal.phase is Phase.REVEAL:
            told.append(self._score())
        self._open_round(history)
        return told

    def _announce_play(self, contents: Sequence[Content]) -> Event:
        public = self.deal.public
        timed_out = any(isinstance(content, CardPlay) and content.timed_out for content in contents)
        last = public.plays[-1]
        return events.Played(public.number, last.seat, last.card, timed_out)

    def _score(self) -> Scored:
        public = self.deal.public
        scored = Scored(public, self.match.totals, self.match.after(public))
        self.match = scored.match
        self._scores.append((self.round, scored))
        return scored

    def _next_deal(self) -> DealState:
        public = PublicHand(self.charter.rules, self.match.hands_played + 1)
        return DealState(public, version=self.charter.terms.version)

    def _open_round(self, history: bytes) -> None:
        public = self.deal.public
        playing = self.deal.phase in (Phase.OPEN, Phase.PLAY)
        trick = len(public.plays) // public.rules.seats + 1 if playing else None
        self.rounds.append(LogRound(history, self.deal.owed_by, public.number, trick))
        self.entered = {}

    def _count(self, what: str, more: int = 1) -> None:
        self.checked = replace(self.checked, **{what: getattr(self.checked, what) + more})
