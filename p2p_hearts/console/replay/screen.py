"""The replay on a full screen: the trick, every hand face up, and what the coach says."""

from collections.abc import Mapping, Sequence
from functools import partial

from p2p_hearts.console.drawing.canvas import Box, Canvas, Span, fit, width
from p2p_hearts.console.drawing.cards import SMALL, Face, draw_fan
from p2p_hearts.console.drawing.felt import Plate, draw_felt
from p2p_hearts.console.drawing.keys import Binding, code_spans, dispatch, draw_header, draw_keys
from p2p_hearts.console.drawing.panels import Lines, Page, Reader, draw_lines, paragraphs
from p2p_hearts.console.drawing.sheet import trick_lines
from p2p_hearts.console.look import Look
from p2p_hearts.console.replay.board import THINKING, CostBoard, chart
from p2p_hearts.console.replay.practice import PracticeScreen, section_lines
from p2p_hearts.console.replay.remarks import Remarks
from p2p_hearts.present.words import arranged
from p2p_hearts.review.coaching import Decision, Mark, decisions, points_lost, skill
from p2p_hearts.review.practice import Exercise, Practice
from p2p_hearts.review.story import Bookmark, Chapter, Frame, Story
from p2p_hearts.rules import Card


class ReplayScreen:
    """Steps through a game. The board, a page or a practice hand may lie over it."""

    def __init__(self, story: Story, look: Look, remarks: Remarks, code: str = "") -> None:
        """`code` is that of a party, which stays in view."""
        self.look = look
        self._code = code
        self.done = False
        self._story = story
        self._remarks = remarks
        self._place = Bookmark(story.chapters)
        self._decisions: dict[int, list[Decision]] = {}
        self._counted: dict[int, list[Decision]] = {}
        self._panel: Reader | CostBoard | None = None
        self._practice: PracticeScreen | None = None

    def tick(self, now: float) -> float | None:
        return self._practice.tick(now) if self._practice else None

    def press(self, key: str, now: float) -> None:
        if self._practice:
            self._practice.press(key, now)
            if self._practice.done:
                self._practice = None
            return
        dispatch(self._bindings(), key)
        if isinstance(self._panel, CostBoard):
            self._place.to_play(self._panel.decision.play)

    def draw(self, canvas: Canvas) -> None:
        if self._practice:
            self._practice.draw(canvas)
            return
        window = canvas.box
        key_rows = 2 if window.width < 96 and window.height >= 20 else 1
        body = Box(0, 0, window.width, window.height - key_rows)
        bindings = self._bindings()  # first, since the board's question to the coach is the first
        mark = self._mark_here()
        better = mark.analysis.best.cards if mark and mark.is_mistake else ()
        said = self._coach_says(mark, window.width - 2)
        draw_place(canvas, body, self._place, self._story.verdict, said, better, self._code)
        if self._panel:
            page = Box(0, 1, body.width, body.height - 1)
            canvas.fill(page, "felt")
            self._panel.draw(canvas, page)
        draw_keys(canvas, Box(1, body.bottom, window.width - 2, key_rows), bindings)

    def _all_decisions(self, chapter: Chapter) -> list[Decision]:
        if chapter.number not in self._decisions:
            self._decisions[chapter.number] = found = decisions(chapter)
            self._counted[chapter.number] = [
                each for each in found if each.seat in chapter.people and each.counts
            ]
        return self._decisions[chapter.number]

    def _peoples_marks(self, chapter: Chapter) -> list[Mark] | None:
        self._all_decisions(chapter)
        return self._remarks.on(self._counted[chapter.number])

    def _mark_here(self) -> Mark | None:
        """That of the card which was just played, by a person or a bot."""
        play = self._place.frame.play
        here = [each for each in self._all_decisions(self._place.chapter) if each.play == play]
        marks = self._remarks.on(here) if play is not None and here[0].counts else None
        return marks[0] if marks else None

    def _coach_says(self, mark: Mark | None, room: int) -> Lines:
        place, marks = self._place, self._peoples_marks(self._place.chapter)
        if mark:
            remark = [f"Coach: {mark.text}"] if mark.is_mistake else []
            return [_costs(mark, room), *paragraphs(remark, room, "title")]
        if marks is None:
            return [[(THINKING, "quiet")]]
        passes = [m for m in marks if place.step == 0 and m.is_mistake and not m.decision.trick]
        if passes:
            worst = max(passes, key=lambda each: each.chosen.cost)
            return paragraphs([f"Coach: {worst.text}"], room, "title")
        names, people = place.chapter.names, place.chapter.people if marks else ()
        lost = ", ".join(f"{names[seat]} {points_lost(marks, seat):.1f}" for seat in people)
        return paragraphs([f"Points lost in this hand: {lost}."] if lost else [], room, "quiet")[:1]

    def _bindings(self) -> list[Binding]:
        place = self._place
        leave = [Binding("q", "quit", self._quit), Binding("c-c", "", self._quit)]
        if isinstance(self._panel, CostBoard):
            close = [Binding("escape", "close", self._close), Binding("a", "", self._close)]
            return [*close, *self._panel.bindings(), *leave]
        if self._panel:
            return [*self._panel.bindings(), Binding("tab", "", self._close), *leave]
        coach = []
        if self._remarks.coach:
            coach = [
                Binding("a", "analyse", self._open_board),
                Binding("c", "next mistake", self._next_mistake),
                Binding("g", "chart", partial(self._open, chart_first=True)),
            ]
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

    def _next_mistake(self) -> None:
        marks = self._peoples_marks(self._place.chapter) or ()
        plays = [each.decision.play for each in marks if each.is_mistake]
        now = -1 if self._place.frame.play is None else self._place.frame.play
        if plays:
            later = (play for play in plays if play is not None and play > now)
            self._place.to_play(next(later, plays[0]))

    def _open_board(self) -> None:
        """At the card just played; at the deal, at a person's pass."""
        chapter, play = self._place.chapter, self._place.frame.play
        found = self._all_decisions(chapter)
        here = [n for n, each in enumerate(found) if each.play == play] or [0]
        index = next((n for n in here if found[n].seat in chapter.people), here[0])
        self._panel = CostBoard(found, index, self._remarks, self._practise)

    def _practise(self, exercise: Exercise) -> None:
        if coach := self._remarks.coach:
            self._practice = PracticeScreen(Practice([exercise], coach), self.look, "back")

    def _open(self, chart_first: bool = False) -> None:
        chapter, tricks = self._place.chapter, self._place.chapter.scored.public.tricks
        pages: dict[str, Page] = {
            "Report": self._report,
            f"Tricks of hand {chapter.number}": partial(
                trick_lines, chapter.names, tricks, rules=chapter.hand.rules
            ),
        }
        if chart_first:
            pages = {
                f"Hand {chapter.number}": lambda room: chart(
                    chapter, self._peoples_marks(chapter), room
                ),
                "Whole game": self._skill,
            }
        self._panel = Reader(pages, self._close)

    def _report(self, room: int) -> Lines:
        *sections, verdict = self._story.report
        return section_lines([verdict, *sections], room)

    def _skill(self, room: int) -> Lines:
        marks = {}
        for chapter in self._story.chapters:
            if (found := self._peoples_marks(chapter)) is None:
                return [[(f"The coach is looking at hand {chapter.number}…", "quiet")]]
            marks[chapter.number] = found
        return section_lines([skill(self._story, marks)], room)

    def _close(self) -> None:
        self._panel = None

    def _quit(self) -> None:
        self.done = True


def _costs(mark: Mark, room: int) -> list[Span]:
    """As many choices as fit on a line, the best first, and always the one that was made."""
    choices = list(mark.analysis.choices)
    shown = choices[: (room - 6) // 10]
    if mark.chosen not in shown:
        shown[-1] = mark.chosen
    spans: list[Span] = [("Costs", "quiet")]
    for choice in shown:
        cost = f"{choice.cost:.0f}" if choice.cost >= 9.95 else f"{choice.cost:.1f}"
        own = choice == mark.chosen
        spans += [(f"  {choice.card.pretty}", choice.card.suit.word)]
        spans += [(f"[{cost}]", "strong") if own else (f" {cost}", "")]
    return spans


_FELT_ROWS = 8
_NAME_COLUMNS = 10
_PLAYED_COLUMNS = 9
_VERDICT_INKS = {"fair": "good", "cheating": "alert"}


def draw_place(
    canvas: Canvas,
    box: Box,
    place: Bookmark,
    verdict: str,
    remarks: Lines,
    better: Sequence[Card] = (),
    code: str = "",
) -> None:
    """Draw one moment of a replay.

    `remarks` and `better` are the coach's. A low window has the trick beside the hands.
    """
    frame, names = place.frame, place.chapter.names
    _draw_header(canvas, Box(0, 0, box.width, 1), place, verdict, code)

    roomy = box.height >= 22
    said = _said(place, box.width - 2, news_rows=4 if roomy else 2) + remarks
    text_rows = min(max(len(said), 5 if box.height >= 23 else 3), box.height - 1 - 2 * len(names))
    text = Box(1, box.bottom - text_rows, box.width - 2, text_rows)
    draw_lines(canvas, text, said)

    fans = box.height >= 19 + SMALL.height * len(names) and box.width >= 96
    rows = SMALL.height if fans else _rows_a_seat(place, box.width)
    felt = Box(0, 1, box.width, text.y - 1 - rows * len(names) - 2 * roomy)
    hands, beside = Box(0, felt.bottom, box.width, text.y - felt.bottom), 0
    if felt.height >= _FELT_ROWS:
        draw_felt(canvas, felt, _plates(names, frame), frame.trick)
    else:
        hands, beside = Box(0, 1, box.width, text.y - 1), _PLAYED_COLUMNS
        rows = _rows_a_seat(place, box.width - beside)
    faces = dict.fromkeys(frame.lit, Face("lit", mark="★"))
    faces |= dict.fromkeys(better, Face("gold", mark="★"))
    _draw_hands(canvas, hands, place, faces, rows, beside)


def _draw_header(canvas: Canvas, box: Box, place: Bookmark, verdict: str, code: str) -> None:
    trick = place.frame.trick_number
    left = [f"Hand {place.chapter.number} of {place.chapters[-1].number}"]
    left += [f"trick {trick}", place.chapter.passing] if trick else [place.chapter.passing]
    right = [("replay · ", "quiet"), (verdict, _VERDICT_INKS.get(verdict, ""))]
    draw_header(canvas, box, left, [*right, *code_spans(code, roomy=False)])


def _said(place: Bookmark, room: int, news_rows: int) -> Lines:
    lines = paragraphs(place.chapter.news if place.step == 0 else (), room, "alert")
    if len(lines) > news_rows:
        lines[news_rows - 1 :] = [[("… The report has the rest.", "quiet")]]
    return lines + paragraphs([place.frame.caption], room, "strong")


def _plates(names: Sequence[str], frame: Frame) -> list[Plate]:
    mover = frame.trick.plays[-1].seat if frame.trick.plays else None
    return [
        Plate(name, f"{frame.taken[seat]:+} total {frame.totals[seat]}", on_turn=seat == mover)
        for seat, name in enumerate(names)
    ]


def _rows_a_seat(place: Bookmark, room: int) -> int:
    """Two, if a whole hand does not fit beside a name."""
    return 1 if _NAME_COLUMNS + 3 + _row_width(place) <= room else 2


def _row_width(place: Bookmark) -> int:
    """Three columns a card, and one more for each ten and between suits."""
    return 3 * place.chapter.hand.rules.hand_size + 4 + 3


def _fan_width(cards: int, suits: int) -> int:
    """Just enough, so that every fan starts beside its name."""
    return (SMALL.width - 1) * cards + 2 * suits - 1


def _draw_hands(
    canvas: Canvas, box: Box, place: Bookmark, faces: Mapping[Card, Face], rows: int, beside: int
) -> None:
    """Draw every seat's cards.

    `beside` is the columns after each name for its points and its card in the trick.
    """
    frame, names, fans = place.frame, place.chapter.names, rows == SMALL.height
    name_room = min(max(map(width, names)), 2 * _NAME_COLUMNS if fans else _NAME_COLUMNS)
    label = name_room + 1 + beside
    cards_room = _fan_width(place.chapter.hand.rules.hand_size, 4) if fans else _row_width(place)
    canvas.fill(box, "panel")
    across = cards_room if rows == 2 else cards_room + label  # in two rows, the name is above
    block = box.inset(1).centred(across + 1, len(names) * rows)
    played = {play.seat: play for play in frame.trick.plays}
    for seat, name in enumerate(names):
        x, y, cards = block.x + label, block.y + seat * rows, arranged(frame.cards[seat])
        canvas.put(block.x, y + fans, fit(name, name_room), "strong")
        if beside:
            canvas.right(x - 6, y, f"{frame.taken[seat]:+}", "quiet")
        if beside and (play := played.get(seat)):
            face = Face("lit", mark="★") if play == frame.trick.high else Face()
            _draw_row(canvas, x - 5, y, [play.card], {play.card: face})
        if fans:
            wide = _fan_width(len(cards), len({card.suit for card in cards}))
            draw_fan(canvas, Box(x + 1, y, wide, rows), cards, SMALL, faces)
        else:
            _draw_row(canvas, block.x if rows == 2 else x, y + rows - 1, cards, faces)


def _draw_row(
    canvas: Canvas, x: int, y: int, cards: Sequence[Card], faces: Mapping[Card, Face]
) -> None:
    """Cards as text. Those with a face stand out, by their mark as well as by colour."""
    for index, card in enumerate(cards):
        x += bool(index) and card.suit is not cards[index - 1].suit
        face = faces.get(card)
        if face:
            canvas.fill(Box(x, y, len(card.pretty) + 1, 1), face.ground)
        canvas.put(canvas.put(x, y, card.pretty, card.suit.word), y, face.mark if face else "")
        x += len(card.pretty) + 1
