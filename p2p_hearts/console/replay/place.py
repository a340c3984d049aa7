"""Where a replay stands, and the ways of moving from there."""

from collections.abc import Sequence

from p2p_hearts.review.story import Chapter, Frame, frames


class Place:
    """`way` is 1 for forward and -1 for back. At either end of the game a move does nothing."""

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
        """A negative step counts from the end of the hand."""
        if hand in range(len(self.chapters)):
            if hand != self.hand:
                self.hand, self.frames = hand, frames(self.chapters[hand])
            self.step = step % len(self.frames)

    def by_card(self, way: int) -> bool:
        """Whether it moved."""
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
        """Back goes to the start of this hand first."""
        self.go(self.hand if way < 0 and self.step else self.hand + way)

    def to_play(self, play: int) -> None:
        self.step = next(step for step, frame in enumerate(self.frames) if frame.play == play)
