"""This machine's seats under one charter: asking for choices, timing them, making entries."""

from collections.abc import Iterator
from dataclasses import dataclass

from p2p_hearts.peer import commands
from p2p_hearts.peer.effects import Ask
from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.timers import MAX_SCREEN_LAG_S, NEXT_HAND_S, NEXT_HAND_UNATTENDED_S
from p2p_hearts.peer.view import Announcement, Countdown, Question, QuestionKind
from p2p_hearts.rules import Card, IllegalMove, timer_moon, timer_pass, timer_play
from p2p_hearts.table.deal import Phase
from p2p_hearts.table.entry import Content, Entry
from p2p_hearts.table.seat import Seat

TIMEOUTS_BEFORE_AWAY = 2
_KINDS = {Phase.PICK: QuestionKind.PASS, Phase.CHOOSE: QuestionKind.MOON}


@dataclass
class Clock:
    """A time limit that starts once the screen shows what it times, or after `lag_s`."""

    total_s: float
    lag_s: float
    spent_s: float = 0

    @property
    def expired(self) -> bool:
        return 0 < self.total_s <= self.spent_s

    def run(self, seconds: float) -> None:
        if self.lag_s > 0:
            self.lag_s -= seconds
        else:
            self.spent_s += seconds

    def view(self, running: bool) -> Countdown | None:
        left_s = max(0, self.total_s - self.spent_s)
        return (
            Countdown(self.total_s, left_s, running and self.lag_s <= 0) if self.total_s else None
        )


@dataclass
class OpenChoice:
    """A question that a seat has been asked, with its clock, and the answer once there is one."""

    question: Question
    clock: Clock
    bot_asked: bool = False
    cards: tuple[Card, ...] = ()
    timed_out: bool = False
    subtract: bool | None = None

    @property
    def is_made(self) -> bool:
        return bool(self.cards) or self.subtract is not None

    def answer(self, answer: commands.Answer | commands.ChooseMoon) -> None:
        """Take the player's answer. Raises `IllegalMove` with the reason."""
        match answer:
            case commands.Answer(_, cards):
                self.question.check(cards)
                self.cards = cards
            case commands.ChooseMoon(_, subtract) if self.question.kind is QuestionKind.MOON:
                self.subtract = bool(subtract)
            case _:
                raise IllegalMove("That does not answer the question.")

    def time_out(self) -> None:
        question, self.timed_out = self.question, True
        if question.kind is QuestionKind.MOON:
            self.subtract = timer_moon(question.view)
        elif question.passing:
            self.cards = timer_pass(question.view.cards)
        else:
            self.cards = (timer_play(question.view),)


class Turns:
    """Makes the entries that this machine's seats owe, asking a person or a bot for choices."""

    def __init__(self, machine: Machine, away: bool) -> None:
        self._machine, self._log = machine, machine.chain.head
        keys, charter, referee = machine.keys, self._log.charter, self._log.referee
        self.seats = {
            seat: Seat(
                referee,
                seat,
                keys.signer_for(seat, charter.players[seat]),
                keys.sitting,
                machine.entropy,
            )
            for seat in charter.seats_of(machine.me)
        }
        self.away, self._timeouts = away, 0
        self._own = machine.seat
        self._history = referee.history  # the round that the choices and shares are for
        self._choices: dict[int, OpenChoice] = {}
        self._shares: dict[int, Content] = {}  # made while the player reads the score sheet
        self._next_hand: Clock | None = None

    @property
    def question(self) -> Question | None:
        choice = self._own_choice()
        return choice.question if choice else None

    @property
    def ready(self) -> bool:
        return self._next_hand is None

    @property
    def unattended(self) -> bool:
        return self._machine.mode.auto or self.away

    def timer(self, running: bool) -> Countdown | None:
        choice = self._own_choice()
        return choice.clock.view(running) if choice else None

    def next_hand(self, running: bool) -> Countdown | None:
        return self._next_hand.view(running) if self._next_hand else None

    def scored(self) -> None:
        charter = self._log.charter
        if self._machine.mode.paced and self.seats and self._log.referee.match.winner is None:
            untimed = len(charter.people) == 1 and not charter.rules.play_timer_s
            self._next_hand = Clock(0 if untimed else NEXT_HAND_S, MAX_SCREEN_LAG_S)

    def command(self, command: commands.Command) -> Iterator[Announcement]:
        asked = {
            choice.question.number: choice
            for choice in self._choices.values()
            if not choice.is_made
        }
        match command:
            case commands.Shown(number) if number in asked:
                asked[number].clock.lag_s = 0
            case commands.Answer(number) | commands.ChooseMoon(number) if number in asked:
                own = asked[number] is self._own_choice()
                try:
                    asked[number].answer(command)
                except IllegalMove as refusal:
                    yield Announcement(str(refusal))
                    return
                if own:
                    self._timeouts = 0
            case commands.ScoresShown() if self._next_hand:
                self._next_hand.lag_s = 0
            case commands.Ready():
                self._next_hand = None
            case commands.StepAway(away):
                self.away, self._timeouts = away, 0

    def tick(self, seconds: float) -> Iterator[Ask]:
        """Pose the questions that are due, and run their clocks. `seconds` is 0 while held."""
        self._forget_closed_round()
        self._pose_questions()
        for seat, choice in self._choices.items():
            if not choice.is_made:
                yield from self._await(seat, choice, seconds)
        if clock := self._next_hand:
            clock.run(seconds)
            if clock.expired or (self.unattended and clock.spent_s >= NEXT_HAND_UNATTENDED_S):
                self._next_hand = None

    def next_entry(self, may_share: bool) -> list[Entry]:
        """At most one entry that is owed and ready. Once returned it must go into the log."""
        sharing = self._log.referee.deal.phase is Phase.SHARE
        for number in self._owing():
            seat = self.seats[number]
            if sharing:
                if number not in self._shares:
                    self._shares[number] = seat.content()
                if may_share:
                    return [seat.sign(self._shares.pop(number))]
            elif not seat.must_choose():
                return [seat.sign(seat.content())]
            elif (choice := self._choices.get(number)) and choice.is_made:
                del self._choices[number]
                return [
                    seat.sign(seat.content(choice.cards, choice.timed_out, bool(choice.subtract)))
                ]
        return []

    def _owing(self) -> list[int]:
        return [seat for seat in self._log.referee.waiting_for if seat in self.seats]

    def _own_choice(self) -> OpenChoice | None:
        choice = None if self._own is None else self._choices.get(self._own)
        return choice if choice and not choice.is_made else None

    def _forget_closed_round(self) -> None:
        """Drop the choices of a closed round. It can close without them after a lost journal."""
        if (history := self._log.referee.history) != self._history:
            self._history, self._choices, self._shares = history, {}, {}

    def _pose_questions(self) -> None:
        machine, deal = self._machine, self._log.referee.deal
        for seat in self._owing():
            if seat not in self._choices and self.seats[seat].must_choose():
                kind = _KINDS.get(deal.phase, QuestionKind.PLAY)
                question = Question(machine.next_number(), kind, self.seats[seat].view())
                lag_s = MAX_SCREEN_LAG_S if machine.mode.paced and seat == self._own else 0
                limit_s = deal.rules.timer_s(question.passing)
                self._choices[seat] = OpenChoice(question, Clock(limit_s, lag_s))

    def _await(self, seat: int, choice: OpenChoice, seconds: float) -> Iterator[Ask]:
        question, own = choice.question, seat == self._own
        choice.clock.run(seconds)
        if choice.clock.expired:
            choice.time_out()
            if own:
                self._timeouts += 1
            self.away |= self._timeouts >= TIMEOUTS_BEFORE_AWAY and not self._machine.mode.auto
        elif (self.unattended or not own) and choice.clock.lag_s <= 0 and not choice.bot_asked:
            choice.bot_asked = True
            yield Ask(question, self._log.charter.terms.level, own)
