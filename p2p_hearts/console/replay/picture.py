"""Drawing one frame of a replay: the trick, every hand face up, and what just happened."""

from collections.abc import Mapping, Sequence

from p2p_hearts.console.drawing.canvas import Box, Canvas, Span
from p2p_hearts.console.drawing.cards import SMALL, Face, arranged, draw_fan
from p2p_hearts.console.drawing.felt import Plate, draw_felt
from p2p_hearts.console.drawing.header import draw_header
from p2p_hearts.console.drawing.reader import Lines, draw_lines, paragraphs
from p2p_hearts.console.drawing.text import counted, fit, width
from p2p_hearts.console.replay.place import Place
from p2p_hearts.review.story import Frame, Mark
from p2p_hearts.rules import Card

_FELT_ROWS = 8
_VERDICT_INKS = {"fair": "good", "cheating": "alert"}


def draw_place(
    canvas: Canvas, box: Box, place: Place, verdict: str, marks: Sequence[Mark] | None
) -> None:
    """`marks` is None while the coach thinks. A low window has the trick beside the hands."""
    frame, names = place.frame, place.chapter.names
    mark = next((mark for mark in marks or () if mark.play == frame.play), None)
    _draw_header(canvas, Box(0, 0, box.width, 1), place, verdict)

    said = _said(place, marks, mark, box.width - 2)
    text_rows = max(len(said), 4 if box.height >= 22 else 3)
    text = Box(1, box.bottom - text_rows, box.width - 2, text_rows)
    fans = box.height >= 19 + SMALL.height * len(names) and box.width >= 96
    hand_rows = len(names) * (SMALL.height if fans else 1) + 2 * (box.height >= 22)
    felt = Box(0, 1, box.width, text.y - hand_rows - 1)
    table = felt.height >= _FELT_ROWS
    hands = Box(0, felt.bottom, box.width, hand_rows) if table else Box(0, 1, box.width, text.y - 1)
    if table:
        draw_felt(canvas, felt, _plates(names, frame), frame.trick)
    faces = dict.fromkeys(frame.lit, Face("lit", mark="★"))
    faces |= {mark.better: Face("gold", mark="★")} if mark else {}
    canvas.fill(hands, "panel" if table else "felt")
    _draw_hands(canvas, hands, place, faces, SMALL.height if fans and table else 1, not table)
    draw_lines(canvas, text, said)


def _draw_header(canvas: Canvas, box: Box, place: Place, verdict: str) -> None:
    trick = place.frame.trick_number
    left = [f"Hand {place.chapter.number} of {place.chapters[-1].number}"]
    left += [f"trick {trick}"] * bool(trick) + [place.chapter.passing]
    draw_header(
        canvas, box, left, [("replay · ", "quiet"), (verdict, _VERDICT_INKS.get(verdict, ""))]
    )


def _said(place: Place, marks: Sequence[Mark] | None, mark: Mark | None, room: int) -> Lines:
    lines = paragraphs(place.chapter.news if place.step == 0 else (), room, "alert")[:4]
    lines += paragraphs([place.frame.caption], room, "strong")
    if mark:
        return lines + paragraphs([f"Coach: {mark.text}"], room, "title")
    if marks is None:
        return [*lines, [("The coach is looking at this hand…", "quiet")]]
    if marks:
        return [*lines, [(f"The coach has marked {counted(len(marks), 'play')}.", "quiet")]]
    return lines


def _plates(names: Sequence[str], frame: Frame) -> list[Plate]:
    mover = frame.trick.plays[-1].seat if frame.trick.plays else None
    return [
        Plate(name, f"{frame.taken[seat]:+} total {frame.totals[seat]}", on_turn=seat == mover)
        for seat, name in enumerate(names)
    ]


def _draw_hands(
    canvas: Canvas, box: Box, place: Place, faces: Mapping[Card, Face], rows: int, with_trick: bool
) -> None:
    frame, names = place.frame, place.chapter.names
    size = place.chapter.hand.rules.hand_size
    name_room = min(max(map(width, names)), 20 if box.width >= 96 else 10)
    full = 5 * size + 4 if rows > 1 else 4 * size + 6
    if with_trick:
        rows, full = 1 + (box.height >= 2 * len(names) + 1), box.width
    block = box.inset(1).centred(name_room + 2 + full, len(names) * rows)
    played = {play.seat: play for play in frame.trick.plays}
    for seat, name in enumerate(names):
        y, cards = block.y + seat * rows, arranged(frame.cards[seat])
        canvas.put(block.x, y + (rows - 1) // 2, fit(name, name_room), "strong")
        x = block.x + name_room + 1
        if with_trick:
            canvas.right(x + 3, y, f"{frame.taken[seat]:+}")
            if play := played.get(seat):
                high = play == frame.trick.high
                _draw_chips(canvas, x + 4, y, [play.card], {play.card: Face("lit")} if high else {})
            x += 9
        if rows == SMALL.height:
            draw_fan(canvas, Box(x, y, block.right - x, rows), cards, SMALL, faces)
        else:
            _draw_chips(canvas, x, y, cards, faces, tight=block.right - x < 3 * size + 9)


def _draw_chips(
    canvas: Canvas,
    x: int,
    y: int,
    cards: Sequence[Card],
    faces: Mapping[Card, Face],
    tight: bool = False,
) -> None:
    """A card in one row. One that stands out is starred, so that colour is never needed."""
    for index, card in enumerate(cards):
        face = faces.get(card)
        if index and card.suit is not cards[index - 1].suit and not tight:
            x += 1
        spans: list[Span] = [
            (card.pretty, card.suit.word),
            ("★" if face else " " * (not tight), ""),
        ]
        canvas.fill(Box(x, y, sum(width(text) for text, _ in spans), 1), (face or Face()).ground)
        x = canvas.spans(x, y, spans)
