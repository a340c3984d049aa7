"""Going over a finished hand: each decision as its player saw it, and the points that it lost."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from p2p_hearts.advice import Analysis, ChoiceCost, Coach, Hindsight, called, in_points, only_card
from p2p_hearts.review.section import Section
from p2p_hearts.review.story import Chapter, Story
from p2p_hearts.rules import Card, Hand, SeatView
from p2p_hearts.table.events import Picked, Played

NO_COACH = "The coach does not know these rules."
Answerer = Callable[[SeatView, Sequence[str], Sequence[Card]], Analysis | None]
"""Like a coach's `analyse`, but it may have no answer."""


@dataclass(frozen=True, eq=False)
class Decision:
    """One seat's pass or play in a chapter. `hand` stands just before it, with all cards known."""

    chapter: Chapter
    hand: Hand
    seat: int
    cards: tuple[Card, ...]

    @property
    def play(self) -> int | None:
        """Which of the hand's plays it was; None for a pass."""
        return None if self.hand.passing else len(self.hand.public.plays)

    @property
    def key(self) -> tuple[int, int, int | None]:
        """What tells it from the other decisions of its game."""
        return self.chapter.number, self.seat, self.play

    @property
    def trick(self) -> int:
        """Counted from 1, and 0 for the pass."""
        return 0 if self.hand.passing else len(self.hand.public.tricks) + 1

    @property
    def when(self) -> str:
        return f"trick {self.trick}" if self.trick else "the pass"

    @property
    def name(self) -> str:
        return self.chapter.names[self.seat]

    @property
    def view(self) -> SeatView:
        return self.hand.view(self.seat, self.chapter.scored.before)

    @property
    def asked(self) -> tuple[Card, ...]:
        """What the coach must be told to include: every play is, but not every pass."""
        return self.cards if self.hand.passing else ()

    @property
    def counts(self) -> bool:
        """Whether the player had a choice that could matter, and made it before the timer did."""
        timeouts = self.chapter.timeouts
        if self.hand.passing:
            return not any(isinstance(each, Picked) and each.seat == self.seat for each in timeouts)
        late = any(isinstance(each, Played) and each.card in self.cards for each in timeouts)
        return len(self.view.legal) > 1 and not (late or self.hand.public.settled)


@dataclass(frozen=True)
class Mark:
    """A decision with its analysis."""

    decision: Decision
    analysis: Analysis
    hindsight: tuple[Hindsight, ...] = ()
    """If it was asked for, how each of the analysis's choices does on the true deal."""

    @property
    def chosen(self) -> ChoiceCost:
        return self.analysis.of(self.decision.cards)

    @property
    def is_mistake(self) -> bool:
        return self.decision.counts and self.chosen.is_mistake

    @property
    def text(self) -> str:
        """What the choice cost, and why."""
        chosen, name = self.chosen, self.decision.name
        if not chosen.is_clear:
            return self.analysis.verdict(chosen.cards)
        return (
            f"{name} lost about {in_points(chosen.cost)} by {_doing(self.decision.cards)}, "
            f"and {called(self.analysis.best.cards)} was best. {chosen.reason}"
        )


def _doing(cards: Sequence[Card]) -> str:
    return called(cards) if len(cards) > 1 else f"playing {called(cards)}"


def decisions(chapter: Chapter) -> list[Decision]:
    """Every pass that is known, by seat, and then every play."""
    done, found = chapter.hand, []
    hand = Hand.deal(done.dealt, chapter.number, done.rules)
    if done.passes and all(done.passes):
        found = [Decision(chapter, hand, seat, three) for seat, three in enumerate(done.passes)]
        hand = hand.pass_cards(done.passes)
    elif done.passes:
        hand = replace(hand, passes=done.passes)  # a hidden pass: `dealt` is what they held after
    for play in done.public.plays:
        found.append(Decision(chapter, hand, play.seat, (play.card,)))
        hand = hand.play(play.card)
    return found


def choices_of(chapter: Chapter, seats: Iterable[int]) -> list[Decision]:
    """The decisions that count towards these seats' points lost."""
    wanted = set(seats)
    return [each for each in decisions(chapter) if each.seat in wanted and each.counts]


def mark(decision: Decision, coach: Coach, hindsight: bool = False) -> Mark:
    """Has the coach judge one decision, by what its player could see."""
    if decision.play == 0:  # after a hidden pass, this view would be taken for one before it
        return Mark(decision, only_card(decision.cards[0]), (Hindsight(0.0),))
    found = coach.analyse(decision.view, decision.chapter.names, decision.asked)
    true_deal = coach.hindsight(decision.hand, decision.seat, found) if hindsight else ()
    return Mark(decision, found, true_deal)


def peoples_marks(
    story: Story, coach: Coach, show: Callable[[float], None] = lambda share: None
) -> dict[int, list[Mark]]:
    """By hand number, every person's choices with hindsight. `show` is told the share done."""
    marks: dict[int, list[Mark]] = {chapter.number: [] for chapter in story.chapters}
    found = [each for chapter in story.chapters for each in choices_of(chapter, chapter.people)]
    for done, decision in enumerate(found, start=1):
        marks[decision.chapter.number].append(mark(decision, coach, hindsight=True))
        show(done / len(found))
    return marks


def answered_marks(story: Story, answer: Answerer) -> dict[int, list[Mark]]:
    """As `peoples_marks`, without hindsight. A person's hand has all of its marks, or none."""
    marks: dict[int, list[Mark]] = {}
    for chapter in story.chapters:
        found, unanswered = [], set()
        for each in choices_of(chapter, chapter.people):
            if each.seat in unanswered:
                continue
            if analysis := answer(each.view, chapter.names, each.asked):
                found.append(Mark(each, analysis))
            else:
                unanswered.add(each.seat)
        marks[chapter.number] = [each for each in found if each.decision.seat not in unanswered]
    return marks


def points_lost(marks: Iterable[Mark], seat: int) -> float:
    """The sum of what a seat's choices cost."""
    return sum(each.chosen.cost for each in marks if each.decision.seat == seat)


def skill(story: Story, marks: Mapping[int, Sequence[Mark]]) -> Section:
    """Each person's points lost a hand, over those of their hands that have marks."""
    hands: dict[str, list[tuple[float, int]]] = {}
    for chapter in story.chapters:
        for seat in chapter.people:
            if own := [m for m in marks.get(chapter.number, ()) if m.decision.seat == seat]:
                tally = points_lost(own, seat), sum(each.is_mistake for each in own)
                hands.setdefault(chapter.names[seat], []).append(tally)
    rows = [
        (
            name,
            str(len(own)),
            f"{sum(lost for lost, _ in own) / len(own):.1f}",
            str(sum(mistakes for _, mistakes in own)),
        )
        for name, own in hands.items()
    ]
    note = (
        "What each person's passes and plays cost against the best, judged by what they could "
        "see. How the cards fell does not enter into it. A mistake costs a point or more."
    )
    heading = "", "hands", "lost a hand", "mistakes"
    return Section("Points lost a hand", [heading, *rows], "<>>>", [note])


def advice(story: Story, coach: Coach | None, name: str) -> Iterator[str]:
    """A line for each of this person's mistakes, as fast as the coach finds them, then the sum."""
    if coach is None:
        yield NO_COACH
        return
    lost = []
    for chapter in story.chapters:
        if name in chapter.names:
            lost.append(0.0)
            for decision in choices_of(chapter, [chapter.names.index(name)]):
                found = mark(decision, coach)
                lost[-1] += found.chosen.cost
                if found.is_mistake:
                    yield f"Hand {chapter.number}, {decision.when}: {found.text}"
    if lost:
        yield f"In all, {name} lost {sum(lost) / len(lost):.1f} points a hand against the best."
    else:
        yield f"{name} finished no hand of that game."
