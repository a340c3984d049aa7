"""What there is to practise: lessons, puzzles and the deal of the day."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from p2p_hearts.advice import Analysis, Coach
from p2p_hearts.bots import make_bot
from p2p_hearts.review.coaching import Mark
from p2p_hearts.review.practice import Exercise, Mode, dealt, expert_move, hand_points
from p2p_hearts.rules import Card, Hand, Rules

_CLEAR_POINTS, _CLEAR_ERRORS = 1.5, 2.5
_FIRST_PUZZLE_TRICK = 6
_OPPONENTS = ("Alder", "Birch", "Cedar", "Hazel")


@dataclass(frozen=True)
class Lesson:
    """A chosen deal. The expert has played its first `plays` cards, for every seat."""

    title: str
    about: str
    deal: str
    number: int
    plays: int
    intro: str
    moral: str

    def exercise(self, name: str, coach: Coach) -> Exercise:
        hand = dealt(self.deal, self.number)
        while len(hand.public.plays) < self.plays:
            hand = expert_move(hand, coach)
        return Exercise(
            self.title,
            Mode.LESSON,
            hand,
            0,
            _seated(name),
            self.intro,
            teaches_rules=self is LESSONS[0],
            moral=self.moral,
        )


LESSONS = (
    Lesson(
        "Tricks and points",
        "the rules, in one hand",
        "lesson rules 66",
        4,
        0,
        "In Hearts you want few points. Every heart that you take costs 1, and the queen of "
        "spades costs 13. Aces are high.",
        "A real game goes on until someone has 100, and the lowest total wins.",
    ),
    Lesson(
        "The pass",
        "give away what would hurt you",
        "lesson pass 166",
        1,
        0,
        "Most hands begin with everyone passing three cards. Your queen has only one other spade "
        "beside her, so two spade leads would force her out.",
        "Pass the queen, ace or king of spades when you hold few low spades.",
    ),
    Lesson(
        "The queen",
        "guard her, then discard her",
        "lesson queen 103",
        4,
        0,
        "This hand has no pass, and you hold the queen. Your other spades guard her while you run "
        "out of another suit.",
        "A guarded queen is a weapon: you choose where she falls.",
    ),
    Lesson(
        "Stopping a moon",
        "take a few points to save 26",
        "lesson stop 422",
        1,
        38,
        "Whoever takes all 26 points shoots the moon, and everyone else gets them instead. One "
        "player has every point so far.",
        "When one player has every point, a few hearts are a cheap price for stopping them.",
    ),
    Lesson(
        "Shooting the moon",
        "take every point",
        "lesson shoot 204",
        1,
        16,
        "Your cards are too high to duck with. Take every point, and the others get 26 each.",
        "Go for the moon when no heart of yours can be beaten, and you can keep the lead.",
    ),
)


def _seated(name: str, seat: int = 0) -> tuple[str, ...]:
    """The names at a table of one person and three bots."""
    bots = [bot for bot in _OPPONENTS if bot != name][:3]
    return (*bots[:seat], name, *bots[seat:])


def daily(day: date, name: str, coach: Coach) -> Exercise:
    """The deal of that date, with what the expert scores from the same seat."""
    start = hand = dealt(f"day {day.isoformat()}", 1 + day.toordinal() % 4)
    while not hand.over:
        hand = expert_move(hand, coach)
    return Exercise(
        f"Deal of the day, {day.isoformat()}",
        Mode.TEST,
        start,
        0,
        _seated(name),
        "Everyone has these cards today, against three experts. There are no hints.",
        benchmark=(hand_points(hand, 0), "for the expert in your seat"),
    )


@dataclass(frozen=True)
class Puzzle:
    """A position with one clearly best card, as text that can be stored."""

    rules: str
    number: int
    dealt: Sequence[str]
    passes: Sequence[str]
    plays: str
    totals: Sequence[int]
    names: Sequence[str]
    own: bool
    """It is the player's own mistake."""

    @staticmethod
    def of(hand: Hand, totals: tuple[int, ...], names: tuple[str, ...], own: bool) -> "Puzzle":
        return Puzzle(
            " ".join(hand.rules.words()),
            hand.public.number,
            tuple(map(_text, hand.dealt)),
            tuple(map(_text, hand.passes or ())),
            _text(play.card for play in hand.public.plays),
            totals,
            names,
            own,
        )

    @property
    def key(self) -> str:
        return f"{self.dealt[0]}/{self.plays}"

    def exercise(self) -> Exercise:
        """Set the position up. Raises `ValueError` if the text is no position."""
        hand = Hand.deal(map(_cards, self.dealt), self.number, Rules.parse(self.rules.split()))
        if self.passes:
            hand = hand.pass_cards(map(_cards, self.passes))
        for card in _cards(self.plays):
            hand = hand.play(card)
        names, totals = tuple(map(str, self.names)), tuple(map(int, self.totals))
        if hand.turn is None or not len(names) == len(totals) == hand.rules.seats:
            raise ValueError("a puzzle does not fit its table")
        intro = "One card is clearly best. Which?"
        if self.own:
            intro = f"From one of your own games. {intro}"
        if hand.passes:
            intro += f" You passed {' '.join(card.pretty for card in hand.passes[hand.turn])}."
        if hand.rules.variants:
            intro += f" {' '.join(hand.rules.describe())}"
        return Exercise("Puzzle", Mode.PUZZLE, hand, hand.turn, names, intro, totals)


def _text(cards: Iterable[Card]) -> str:
    return " ".join(map(str, cards))


def _cards(text: str) -> list[Card]:
    return [Card.parse(word) for word in text.split()]


def has_one_answer(found: Analysis) -> bool:
    """Whether every card that is not equal to the best is clearly worse."""
    worse = [choice for choice in found.choices if choice.cost or choice.error]
    return bool(worse) and all(
        choice.cost >= max(_CLEAR_POINTS, _CLEAR_ERRORS * choice.error) for choice in worse
    )


def own_puzzles(marks: Iterable[Mark]) -> list[Puzzle]:
    """Those of a player's mistakes that make puzzles, the costliest first."""
    puzzles = []
    for each in sorted(marks, key=lambda each: -each.chosen.cost):
        hand, chapter = each.decision.hand, each.decision.chapter
        is_known = hand.passes is None or all(hand.passes)
        if each.is_mistake and is_known and not hand.passing and has_one_answer(each.analysis):
            puzzles.append(Puzzle.of(hand, chapter.scored.before, chapter.names, own=True))
    return puzzles


def fresh_puzzle(deal: int, name: str, coach: Coach) -> Puzzle | None:
    """The first puzzle that `normal` gets wrong in the deal of this number, if there is one."""
    normal, hand = make_bot("normal"), dealt(f"puzzle {deal}", 1 + deal % 4)
    while not hand.public.settled:
        before, hand = hand, expert_move(hand, coach)
        if len(before.public.tricks) + 1 < _FIRST_PUZZLE_TRICK or before.turn is None:
            continue
        view, names = before.view(before.turn), _seated(name, before.turn)
        if (usual := normal.choose_play(view)) != hand.public.plays[-1].card:
            found = coach.analyse(view, names)
            if has_one_answer(found) and found.of([usual]).is_clear:
                return Puzzle.of(before, view.totals, names, own=False)
    return None
