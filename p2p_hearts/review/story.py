"""A game as a replay shows it: hand by hand, and frame by frame, with every card face up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from p2p_hearts.review.section import Section
from p2p_hearts.rules import Card, Hand, PublicHand, Trick, sentences
from p2p_hearts.rules.hand import BySeat
from p2p_hearts.table.events import Picked, Played, Scored
from p2p_hearts.wire.phrases import counted


@dataclass(frozen=True)
class Chapter:
    """One finished hand. A pass that a missing seed hides is a pass of no cards."""

    names: tuple[str, ...]
    people: tuple[int, ...]
    """The seats that are not bots'."""
    hand: Hand
    scored: Scored
    timeouts: tuple[Picked | Played, ...] = ()
    news: tuple[str, ...] = ()
    """What happened at the table since the hand before."""

    @property
    def number(self) -> int:
        return self.scored.public.number

    @property
    def passing(self) -> str:
        direction = self.hand.rules.direction(self.number)
        unusual = {"hold": "no pass", "scatter": "pass one each way"}
        return unusual.get(direction, f"pass {direction.replace('-', ' ')}")


@dataclass(frozen=True)
class Story:
    """A checked game, ready to be replayed."""

    verdict: str
    reason: str
    chapters: Sequence[Chapter]
    report: Sequence[Section]


@dataclass(frozen=True)
class Frame:
    """The table at one moment of a hand."""

    caption: str
    cards: BySeat
    taken: tuple[int, ...]
    totals: tuple[int, ...]
    lit: frozenset[Card] = frozenset()
    """The cards that are about to be passed, or have just been."""
    trick: Trick = Trick()  # noqa: RUF009 (a Trick is frozen)
    trick_number: int = 0
    play: int | None = None
    """Which of the hand's plays was just made."""

    @property
    def at_rest(self) -> bool:
        """Whether no trick is half played."""
        return len(self.trick.plays) in (0, len(self.cards))


def frames(chapter: Chapter) -> list[Frame]:
    """The deal, the pass if it is known, and the table after each card."""
    shown = list(_before_play(chapter))
    return [*shown, *_plays(chapter, shown[-1].cards)]


def _before_play(chapter: Chapter) -> Iterator[Frame]:
    hand = chapter.hand
    deal = Frame("", hand.dealt, (0,) * hand.rules.seats, chapter.scored.before)
    if hand.passes is None:
        yield replace(deal, caption="The deal. There is no pass.")
    elif not any(hand.passes):
        hidden = "A seed is missing, so the deal and the pass stay hidden."
        yield replace(deal, caption=f"The cards after the pass. {hidden}")
    else:
        lit = frozenset(card for three in hand.passes for card in three)
        late = [chapter.names[each.seat] for each in chapter.timeouts if isinstance(each, Picked)]
        said = [f"The deal. The marked cards are about to {chapter.passing}."]
        said += [f"The timer chose for {name}." for name in late]
        yield replace(deal, caption=" ".join(said), lit=lit)
        held = Hand.deal(hand.dealt, chapter.number, hand.rules).pass_cards(hand.passes).cards
        caption = "After the pass. The marked cards were received."
        yield replace(deal, caption=caption, cards=held, lit=lit)


def _plays(chapter: Chapter, cards: BySeat) -> Iterator[Frame]:
    scored, names = chapter.scored, chapter.names
    public = PublicHand(scored.public.rules, chapter.number)
    late = {each.card for each in chapter.timeouts if isinstance(each, Played)}
    for index, play in enumerate(scored.public.plays):
        led, number = public.trick.led, len(public.tricks) + 1
        verb = "leads" if not led else "plays" if play.card.suit is led else "discards"
        timer = ", chosen by the timer" if play.card in late else ""
        said = [f"{names[play.seat]} {verb} the {play.card.pretty}{timer}."]
        public = public.play(play.seat, play.card)
        trick = public.trick if public.trick.plays else public.tricks[-1]
        if not public.trick.plays:
            cost = public.rules.points(trick.cards)
            points = f" and {counted(cost, 'point')}" if cost else ""
            said.append(f"{names[trick.winner or 0]} takes the trick{points}.")
        said += sentences.outcome(scored.match, names) if public.over else ()
        cards = tuple(tuple(card for card in each if card != play.card) for each in cards)
        totals = scored.match.totals if public.over else scored.before
        yield Frame(" ".join(said), cards, public.taken, totals, frozenset(), trick, number, index)


class Bookmark:
    """Where a replay stands. `way` is 1 for forward and -1 for back; at an end nothing moves."""

    def __init__(self, chapters: Sequence[Chapter]) -> None:
        self.chapters = chapters
        self.hand = self.step = 0
        self.frames = frames(chapters[0])

    @property
    def chapter(self) -> Chapter:
        return self.chapters[self.hand]

    @property
    def frame(self) -> Frame:
        return self.frames[self.step]

    def go(self, hand: int, step: int = 0) -> None:
        """Go to that step of that hand. A negative step counts from its end."""
        if hand in range(len(self.chapters)):
            if hand != self.hand:
                self.hand, self.frames = hand, frames(self.chapters[hand])
            self.step = step % len(self.frames)

    def by_card(self, way: int) -> bool:
        """Move by one card, and return whether it moved."""
        before = self.hand, self.step
        if self.step + way in range(len(self.frames)):
            self.step += way
        else:
            self.go(self.hand + way, min(0, way))
        return before != (self.hand, self.step)

    def by_trick(self, way: int) -> bool:
        moved = self.by_card(way)
        while not self.frame.at_rest:
            self.by_card(way)
        return moved

    def by_hand(self, way: int) -> None:
        """Move by one hand. Back goes to the start of this hand first."""
        self.go(self.hand if way < 0 and self.step else self.hand + way)

    def to_play(self, play: int | None) -> None:
        """Goes to where that play has just been made, or with None to the deal."""
        self.step = next(step for step, frame in enumerate(self.frames) if frame.play == play)
