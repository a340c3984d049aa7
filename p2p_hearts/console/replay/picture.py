"""Drawing one frame of a replay: the trick, every hand face up, and what just happened."""

from collections.abc import Mapping, Sequence

from p2p_hearts.console.drawing.canvas import Box, Canvas, fit, width
from p2p_hearts.console.drawing.cards import SMALL, Face, draw_fan
from p2p_hearts.console.drawing.felt import Plate, draw_felt
from p2p_hearts.console.drawing.keys import code_spans, draw_header
from p2p_hearts.console.drawing.panels import Lines, draw_lines, paragraphs
from p2p_hearts.console.replay.place import Place
from p2p_hearts.present.words import arranged
from p2p_hearts.review.story import Frame, Mark
from p2p_hearts.rules import Card
from p2p_hearts.wire.phrases import counted

_FELT_ROWS = 8
_NAME_COLUMNS = 10
_PLAYED_COLUMNS = 9
_VERDICT_INKS = {"fair": "good", "cheating": "alert"}


def draw_place(
    canvas: Canvas,
    box: Box,
    place: Place,
    verdict: str,
    marks: Sequence[Mark] | None,
    code: str = "",
) -> None:
    """`marks` is None while the coach thinks. A low window has the trick beside the hands."""
    frame, names = place.frame, place.chapter.names
    mark = next((mark for mark in marks or () if mark.play == frame.play), None)
    _draw_header(canvas, Box(0, 0, box.width, 1), place, verdict, code)

    roomy = box.height >= 22
    said = _said(place, marks, mark, box.width - 2, news_rows=4 if roomy else 2)
    text_rows = max(len(said), 4 if roomy else 3)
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
    faces |= {mark.better: Face("gold", mark="★")} if mark else {}
    _draw_hands(canvas, hands, place, faces, rows, beside)


def _draw_header(canvas: Canvas, box: Box, place: Place, verdict: str, code: str) -> None:
    trick = place.frame.trick_number
    left = [f"Hand {place.chapter.number} of {place.chapters[-1].number}"]
    left += [f"trick {trick}"] * bool(trick) + [place.chapter.passing]
    right = [("replay · ", "quiet"), (verdict, _VERDICT_INKS.get(verdict, ""))]
    draw_header(canvas, box, left, [*right, *code_spans(code, roomy=False)])


def _said(
    place: Place, marks: Sequence[Mark] | None, mark: Mark | None, room: int, news_rows: int
) -> Lines:
    lines = paragraphs(place.chapter.news if place.step == 0 else (), room, "alert")
    if len(lines) > news_rows:
        lines[news_rows - 1 :] = [[("… The report has the rest.", "quiet")]]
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


def _rows_a_seat(place: Place, room: int) -> int:
    """Two, if a whole hand does not fit beside a name."""
    return 1 if _NAME_COLUMNS + 3 + _row_width(place) <= room else 2


def _row_width(place: Place) -> int:
    """Three columns a card, and one more for each ten and between suits."""
    return 3 * place.chapter.hand.rules.hand_size + 4 + 3


def _fan_width(cards: int, suits: int) -> int:
    """Just enough, so that every fan starts beside its name."""
    return (SMALL.width - 1) * cards + 2 * suits - 1


def _draw_hands(
    canvas: Canvas, box: Box, place: Place, faces: Mapping[Card, Face], rows: int, beside: int
) -> None:
    """`beside` is the columns after each name for its points and its card in the trick."""
    frame, names, fans = place.frame, place.chapter.names, rows == SMALL.height
    name_room = min(max(map(width, names)), _NAME_COLUMNS * (1 + fans))
    label = name_room + 1 + beside
    cards_room = _fan_width(place.chapter.hand.rules.hand_size, 4) if fans else _row_width(place)
    canvas.fill(box, "panel")
    block = box.inset(1).centred(cards_room + label * (rows != 2) + 1, len(names) * rows)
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
