"""The replay's full screen: its state and its keys."""

from functools import partial

from p2p_hearts.console.drawing.canvas import Box, Canvas
from p2p_hearts.console.drawing.keys import Binding, dispatch, draw_keys
from p2p_hearts.console.drawing.panels import Lines, Page, Reader, paragraphs
from p2p_hearts.console.drawing.sheet import trick_lines
from p2p_hearts.console.look import Look
from p2p_hearts.console.replay.picture import draw_place
from p2p_hearts.console.replay.place import Place
from p2p_hearts.console.replay.remarks import Remarks
from p2p_hearts.review.story import Story


class ReplayScreen:
    def __init__(self, story: Story, look: Look, remarks: Remarks, code: str = "") -> None:
        """`code` is that of a party, which stays in view."""
        self.look = look
        self._code = code
        self.done = False
        self._story = story
        self._remarks = remarks
        self._place = Place(story.chapters)
        self._reader: Reader | None = None

    def tick(self, now: float) -> float | None:
        return None

    def press(self, key: str, now: float) -> None:
        dispatch(self._bindings(), key)

    def draw(self, canvas: Canvas) -> None:
        window = canvas.box
        key_rows = 2 if window.width < 78 and window.height >= 20 else 1
        body = Box(0, 0, window.width, window.height - key_rows)
        marks = self._remarks.on(self._place.chapter)
        draw_place(canvas, body, self._place, self._story.verdict, marks, self._code)
        if self._reader:
            page = Box(0, 1, body.width, body.height - 1)
            canvas.fill(page, "felt")
            self._reader.draw(canvas, page)
        draw_keys(canvas, Box(1, body.bottom, window.width - 2, key_rows), self._bindings())

    def _bindings(self) -> list[Binding]:
        place = self._place
        leave = [Binding("q", "quit", self._quit), Binding("c-c", "", self._quit)]
        if self._reader:
            return [*self._reader.bindings(), Binding("tab", "", self._close), *leave]
        coach = [Binding("c", "coach", self._next_mark)] if self._remarks.on(place.chapter) else []
        return [
            Binding("left", "card", partial(place.by_card, -1)),
            Binding("right", "card", partial(place.by_card, 1)),
            Binding("up", "trick", partial(place.by_trick, -1)),
            Binding("down", "trick", partial(place.by_trick, 1)),
            Binding("[", "hand", partial(place.by_hand, -1)),
            Binding("]", "hand", partial(place.by_hand, 1)),
            *leave,
            Binding("tab", "report", self._open),
            *coach,
            Binding("home", "", partial(place.go, 0)),
            Binding("end", "last card", partial(place.go, len(place.chapters) - 1, -1)),
            Binding("space", "", partial(place.by_card, 1)),
            Binding("enter", "", partial(place.by_trick, 1)),
            Binding("wheel-up", "", partial(place.by_card, -1)),
            Binding("wheel-down", "", partial(place.by_card, 1)),
            Binding("pageup", "", partial(place.by_hand, -1)),
            Binding("pagedown", "", partial(place.by_hand, 1)),
            Binding("escape", "", self._quit),
        ]

    def _next_mark(self) -> None:
        plays = sorted(mark.play for mark in self._remarks.on(self._place.chapter) or ())
        now = self._place.frame.play
        self._place.to_play(next((play for play in plays if now is None or play > now), plays[0]))

    def _open(self) -> None:
        chapter = self._place.chapter
        pages: dict[str, Page] = {
            "Report": self._report,
            f"Tricks of hand {chapter.number}": partial(
                trick_lines, chapter.names, chapter.scored.public.tricks, rules=chapter.hand.rules
            ),
        }
        self._reader = Reader(pages, self._close)

    def _report(self, room: int) -> Lines:
        lines: Lines = []
        *sections, verdict = self._story.report
        for section in (verdict, *sections):
            lines += [[], [(section.title, "title")]]
            lines += [[(row, "")] for row in section.table(room)]
            lines += paragraphs(section.notes, room)
        return lines[1:]

    def _close(self) -> None:
        self._reader = None

    def _quit(self) -> None:
        self.done = True
