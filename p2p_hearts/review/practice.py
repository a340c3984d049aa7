"""Playing from a position with the coach at your side. Nothing here is signed or proved."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum

from p2p_hearts.advice import Analysis, Coach, called, only_card, what_was_lost
from p2p_hearts.review.coaching import Decision
from p2p_hearts.review.teaching import explanations
from p2p_hearts.rules import (
    Card,
    Hand,
    IllegalMove,
    Match,
    Rules,
    SeatView,
    Trick,
    check_pass,
    timer_moon,
)
from p2p_hearts.rules.hand import BySeat
from p2p_hearts.wire.phrases import counted

Cards = tuple[Card, ...]
_CARD_S, _TRICK_S = 0.45, 1.2


class Mode(Enum):
    """How much the coach says and does."""

    WATCH = "watch"
    """The expert plays every seat, after a first choice that is given."""
    PLAY = "play"
    """The coach judges the first choice, and gives hints."""
    PUZZLE = "puzzle"
    """The first choice is right or wrong, and gets no hint."""
    TEST = "test"
    """The coach is silent until the hand is over."""
    LESSON = "lesson"
    """The coach advises on every choice, and judges it."""


@dataclass(frozen=True)
class Exercise:
    """A hand with every card known, to be played on from where it stands."""

    title: str
    mode: Mode
    hand: Hand
    seat: int
    names: tuple[str, ...]
    intro: str
    totals: tuple[int, ...] = ()
    passes: BySeat | None = None
    """What the others pass, if that is still to come and not left to the expert."""
    first: Cards = ()
    """A first choice that is made for the player."""
    original: Cards = ()
    """The first choice as it was made at the table."""
    benchmark: tuple[int, str] | None = None
    """Points to compare the result with, and whose they are."""
    teaches_rules: bool = False
    moral: str = ""

    @staticmethod
    def at(decision: Decision, mode: Mode = Mode.PLAY, first: Cards = ()) -> "Exercise":
        """A decision of a real game, to be made again."""
        chapter, seat = decision.chapter, decision.seat
        real = replace(chapter.hand, public=chapter.scored.public)
        intro = f"You play as {decision.name}, on the same cards, against the expert."
        if mode is Mode.WATCH:
            intro = f"{decision.name} tries {called(first)}, and the expert plays on for everyone."
        return Exercise(
            f"Hand {chapter.number} again",
            mode,
            decision.hand,
            seat,
            chapter.names,
            intro,
            chapter.scored.before,
            chapter.hand.passes,
            first,
            decision.cards,
            (hand_points(real, seat, chapter.scored.before), "at the table"),
        )


def dealt(label: str, number: int) -> Hand:
    """A standard deal that depends only on the label, on every machine and in every version."""
    deck = sorted(
        Rules().deck, key=lambda card: hashlib.sha256(f"{label} {card}".encode()).digest()
    )
    return Hand.deal([deck[seat::4] for seat in range(4)], number)


def expert_move(hand: Hand, coach: Coach, totals: Sequence[int] = ()) -> Hand:
    """The hand after the expert has made the whole pass, or the next play."""
    if hand.passing:
        seats = range(hand.rules.seats)
        return hand.pass_cards(coach.choose(hand.view(seat, totals)) for seat in seats)
    if len(legal := hand.legal_cards()) == 1:
        return hand.play(legal[0])
    return hand.play(coach.choose(hand.view(hand.turn or 0, totals))[0])


def hand_points(hand: Hand, seat: int, totals: Sequence[int] = ()) -> int:
    """What a finished hand costs the seat's side, with a moon decided as the timer would."""
    if hand.public.awaits_moon_choice:
        hand = hand.choose_moon(timer_moon(hand.view(hand.public.shooter or 0, totals)))
    before = Match(replace(hand.rules, exact_target_resets=False), tuple(totals))
    return before.after(hand).totals[seat] - before.totals[seat]


def _opening(cards: Cards, right: bool, original: Cards) -> str:
    """Says how the first choice differed from the table's, since one deal's result may not."""
    judged = "which the coach approves" if right else "which is not the coach's choice"
    if {*cards} == {*original}:
        return f"You began as at the table, with {called(cards)}, {judged}."
    return f"You began with {called(cards)}, {judged}; at the table it was {called(original)}."


@dataclass(frozen=True)
class Attempt:
    """How an exercise went: a puzzle at its first choice, and any other at its end."""

    exercise: Exercise
    right: bool = True
    points: int = 0


class Practice:
    """Goes through exercises, of which there must be one. A screen calls `step` while `waiting`.

    `report` hears of the first attempt at each, and what it returns is added to `remark`.
    `is_next_ready` says whether `advance` would return at once.
    """

    def __init__(
        self,
        exercises: Iterable[Exercise],
        coach: Coach,
        report: Callable[[Attempt], str] = lambda attempt: "",
        is_next_ready: Callable[[], bool] = lambda: True,
    ) -> None:
        self.is_next_ready = is_next_ready
        self._exercises, self._coach, self._report = iter(exercises), coach, report
        self._taught: set[str] = set()
        self.advance()

    def advance(self) -> bool:
        """Goes on to the next exercise, if there is one."""
        if (exercise := next(self._exercises, None)) is None:
            return False
        self.exercise, self._reported = exercise, False
        self.restart()
        return True

    def restart(self) -> None:
        self._hand, self._opening, self._hints = self.exercise.hand, "", 0
        self._own: list[tuple[SeatView, Cards]] = []
        self.remark = self.exercise.intro
        self.advised: Cards = ()
        """The cards that the coach last pointed at, in this turn."""
        if self.exercise.first:
            self._check(self.exercise.first)
            self._make(self.exercise.first)
        self._prompt()

    @property
    def view(self) -> SeatView:
        return self._hand.view(self.exercise.seat, self.exercise.totals)

    @property
    def over(self) -> bool:
        return self._hand.over

    @property
    def passing(self) -> bool:
        return self._hand.passing

    @property
    def waiting(self) -> bool:
        """Whether the next move is the expert's."""
        own = self.passing or self._hand.turn == self.exercise.seat
        return not self.over and (self.exercise.mode is Mode.WATCH or not own)

    @property
    def pause_s(self) -> float:
        """How long a screen leaves the table on show before the expert's next card."""
        return _CARD_S if self._hand.public.trick.plays else _TRICK_S

    @property
    def answered(self) -> bool:
        """Whether the exercise has had its due, so that the next may follow."""
        return self.over or (self.exercise.mode is Mode.PUZZLE and bool(self._own))

    @property
    def may_ask(self) -> bool:
        """Whether the coach would answer a question now."""
        secret = self.exercise.mode is Mode.PUZZLE and not self._own
        return not (secret or self.over or self.waiting or self.exercise.mode is Mode.TEST)

    def tell(self, trick: Trick) -> str:
        names = self.exercise.names
        said = ", ".join(f"{names[play.seat]} {play.card.pretty}" for play in trick.plays)
        finished = len(trick.plays) == len(names)
        return f"{said}. {names[trick.winner or 0]} took it." if finished else f"{said}."

    def step(self) -> None:
        """The expert plays one card."""
        self._hand = expert_move(self._hand, self._coach, self.exercise.totals)
        self._prompt()

    def hint(self) -> None:
        self._hints += 1
        self.remark = self._advice("Hint")

    def why_not(self, cards: Cards) -> None:
        """Have the coach say what is wrong with these cards. Raises `IllegalMove`."""
        self._check(cards)
        self._hints += 1
        self.remark = self._analysis(self.view, cards).verdict(cards)

    def choose(self, cards: Cards) -> None:
        """The player's pass or play. Raises `IllegalMove`, and then changes nothing."""
        self._check(cards)
        mode, first = self.exercise.mode, not self._own
        self._own.append((self.view, cards))
        if mode is Mode.LESSON or (first and mode is not Mode.TEST):
            self.remark = self._judgement(cards)
        else:
            self.remark = ""
        self._make(cards)
        self._prompt()

    def _check(self, cards: Cards) -> None:
        if self.passing:
            check_pass(self.view.cards, cards)
        elif len(cards) != 1:
            raise IllegalMove("Play one card.")
        elif why := self._hand.public.refusal(self.view.cards, cards[0]):
            raise IllegalMove(why)

    def _make(self, cards: Cards) -> None:
        exercise, hand, self.advised = self.exercise, self._hand, ()
        if not hand.passing:
            self._hand = hand.play(cards[0])
            return
        passes = list(exercise.passes or expert_move(hand, self._coach).passes or ())
        passes[exercise.seat] = cards
        self._hand = hand.pass_cards(passes)
        self._say(f"You receive {' '.join(card.pretty for card in self.view.received)}.")

    def _analysis(self, view: SeatView, asked: Cards = ()) -> Analysis:
        if self.exercise.hand.passes is not None and not (view.public.plays or view.passed):
            # After a hidden pass, this view would be taken for one before it.
            return only_card(view.legal[0])
        return self._coach.analyse(view, self.exercise.names, asked if len(asked) > 1 else ())

    def _advice(self, heading: str) -> str:
        found = self._analysis(self.view)
        self.advised = found.best.cards
        cards = " ".join(card.pretty for card in self.advised)
        plan = f" Plan: {found.plan}" if found.plan else ""
        return f"{heading}: {cards}. {found.best.reason}{plan}"

    def _judgement(self, cards: Cards) -> str:
        exercise, found = self.exercise, self._analysis(self.view, cards)
        right = not found.of(cards).is_clear
        if exercise.mode is Mode.LESSON:
            return "" if right else found.verdict(cards)
        if exercise.original:
            self._opening = _opening(cards, right, exercise.original)
        if exercise.mode is not Mode.PUZZLE:
            return found.verdict(cards)
        word = "Right." if right else "No."
        told = found.best.reason if right else found.verdict(cards)
        return f"{word} {told} {self._reporting(Attempt(exercise, right))}".strip()

    def _prompt(self) -> None:
        """Adds whatever the coach has to say about the position that has come up."""
        exercise, own_turn = self.exercise, not (self.waiting or self.over)
        if exercise.teaches_rules:
            for topic, text in explanations(self.view, exercise.names, own_turn):
                if topic not in self._taught:
                    self._taught.add(topic)
                    self._say(text)
        if self.over:
            self._say(self._outcome())
        elif own_turn and exercise.mode is Mode.LESSON:
            advice = self._advice("Advice")
            # Someone who is learning the rules gets the figures only by asking for a hint.
            self._say(f"Advice: {self.advised[0].pretty}." if exercise.teaches_rules else advice)

    def _say(self, text: str) -> None:
        self.remark = f"{self.remark}\n{text}".strip()

    def _reporting(self, attempt: Attempt) -> str:
        reported, self._reported = self._reported, True
        return "" if reported else self._report(attempt)

    def _outcome(self) -> str:
        exercise = self.exercise
        points = hand_points(self._hand, exercise.seat, exercise.totals)
        who = exercise.names[exercise.seat] if exercise.mode is Mode.WATCH else "you"
        said = [f"The hand cost {who} {counted(points, 'point')}."]
        if exercise.benchmark:
            said = [f"{said[0][:-1]}, against {exercise.benchmark[0]} {exercise.benchmark[1]}."]
        if (shooter := self._hand.public.shooter) is not None:
            is_own = shooter == exercise.seat and exercise.mode is not Mode.WATCH
            name = "You" if is_own else exercise.names[shooter]
            said.append(f"{name} shot the moon.")
        if exercise.mode is Mode.TEST:
            made = [(view, cards) for view, cards in self._own if len(cards) > 1 or view.legal[1:]]
            said.append(what_was_lost([(v, self._analysis(v, cs).of(cs)) for v, cs in made]))
        said += [self._opening, exercise.moral]
        if self._hints:
            said.append(f"You asked the coach {counted(self._hints, 'time')}.")
        said.append(self._reporting(Attempt(exercise, points=points)))
        return " ".join(filter(None, said))
