"""The board in a terminal that the whole room looks at, with everything as large as it fits."""

from collections.abc import Sequence

from p2p_hearts.console.drawing.big import big, can_spell, draw_big
from p2p_hearts.console.drawing.canvas import Box, Canvas, Span, fit, width, wrap
from p2p_hearts.console.drawing.cards import LARGE, MEDIUM, SMALL, Face, Size, draw_card
from p2p_hearts.console.drawing.panels import draw_lines, paragraphs
from p2p_hearts.evening.view import PartyView
from p2p_hearts.present.board import (
    BoardRank,
    BoardScene,
    BoardSeat,
    BoardTable,
    PartyBoard,
    PodiumStep,
    party_board,
    podium,
)
from p2p_hearts.present.room_words import CHEAT
from p2p_hearts.wire.phrases import listed

_Row = tuple[str, str, str]  # a name, what stands on its right, and the ink of that
_LARGE_FROM_COLUMNS = 34
_LARGE_HEAD_FROM_ROWS = 26
_LEAST_LIST_COLUMNS = 15
_LEAST_TABLE_COLUMNS = 26
_SEAT_COLUMNS = 13  # for a name with its card under it
_LINE_COLUMNS = 30  # for a seat's figures, when a table is one line
_BAR_INKS = ("title", "blue", "red", "green")
_ROOMY_ROWS = 18


def draw_big_screen(canvas: Canvas, area: Box, view: PartyView) -> None:
    """Draws what a television's page shows, from the same `PartyBoard`."""
    board = party_board(view)
    body = _draw_head(canvas, area, board, view.code)
    if board.scene is BoardScene.PODIUM:
        left, right = _split(body, body.width * 3 // 5)
        draw_podium(canvas, left, view)
        right = _draw_season(canvas, right, board)
        _draw_chart(canvas, canvas.panel(right, "Points, round by round"), board)
        return
    if board.standings or board.season:
        body, side = _split(body, body.width - max(20, body.width // 4))
        side = _draw_season(canvas, side, board)
        if board.standings:
            _draw_list(canvas, canvas.panel(side, "Standings"), _ranks(board.standings))
    if board.people:
        people, body = _split(body, body.width // 2)
        _draw_list(canvas, canvas.panel(people, "Here"), _people(board))
    if board.tables:
        _draw_tables(canvas, body, board.tables)
    elif board.rules:
        inside = canvas.panel(body, "Rules")
        draw_lines(canvas, inside, paragraphs(board.rules, inside.width))


def _split(box: Box, wide: int) -> tuple[Box, Box]:
    left = Box(box.x, box.y, wide, box.height)
    return left, Box(left.right, box.y, box.width - wide, box.height)


def _draw_head(canvas: Canvas, area: Box, board: PartyBoard, code: str) -> Box:
    """Draws the code or the title, and what the room waits for. Returns the room below."""
    top = area.y
    is_gathering = board.scene is BoardScene.GATHERING
    if area.height >= _LARGE_HEAD_FROM_ROWS or (is_gathering and area.height >= 18):
        letters = code if is_gathering else board.title
        top += 1 + draw_big(canvas, Box(area.x, top + 1, area.width, 5), letters, "title")
    lines = [(f"p2p-hearts join {code}", "key")] if is_gathering else []
    lines += [(board.status, "strong"), *((each, "alert") for each in board.warnings)]
    for y, (text, ink) in enumerate(lines, start=top):
        canvas.centre(area, y, text, ink)
    return Box(area.x, top + len(lines), area.width, area.bottom - top - len(lines))


def _draw_season(canvas: Canvas, side: Box, board: PartyBoard) -> Box:
    """Draws a club's season at the foot of the box, and returns the room above."""
    if not board.season:
        return side
    rows = min(len(board.season) + 2, side.height // 2) if board.standings else side.height
    foot = Box(side.x, side.bottom - rows, side.width, rows)
    _draw_list(canvas, canvas.panel(foot, board.season_title), _ranks(board.season))
    return Box(side.x, side.y, side.width, side.height - rows)


def _ranks(ranks: tuple[BoardRank, ...]) -> list[_Row]:
    return [
        (f"{each.rank} {each.name}", each.points, "alert" if each.points == CHEAT else "title")
        for each in ranks
    ]


def _people(board: PartyBoard) -> list[_Row]:
    """Those whom the room awaits come first, so that a small window keeps them."""
    return [
        (each.name, each.state, "good" if each.is_in else "key" if each.awaited else "quiet")
        for each in sorted(board.people, key=lambda each: not each.awaited)
    ]


def _draw_list(canvas: Canvas, box: Box, rows: list[_Row]) -> None:
    """The first rows in large letters, for as long as all the rest still fit below them."""
    y, tall = box.y, len(big("a", canvas.ascii)) + canvas.ascii
    while rows and box.width >= _LARGE_FROM_COLUMNS:
        name, value, ink = rows[0]
        letters = big(name, canvas.ascii)
        if (
            not _spells_within(name, box.width - width(value))
            or y + tall + len(rows) - 1 > box.bottom
        ):
            break
        for line, text in enumerate(letters, start=y):
            canvas.put(box.x, line, text, "strong")
        canvas.right(box.right, y + len(letters) // 2, value, ink)
        y, rows = y + tall, rows[1:]
    high = max(1, box.bottom - y)
    columns = max(1, min(-(-len(rows) // high), box.width // _LEAST_LIST_COLUMNS))
    wide = (box.width + 2) // columns - 2
    for index, (name, value, ink) in enumerate(rows[: columns * high]):
        x, line = box.x + index // high * (wide + 2), y + index % high
        canvas.put(x, line, fit(name, wide - width(value) - 1), "strong")
        canvas.right(x + wide, line, value, ink)
    if len(rows) > columns * high:
        canvas.right(box.right, box.bottom, f" {len(rows) - columns * high} more ", "quiet")


def _draw_tables(canvas: Canvas, area: Box, tables: Sequence[BoardTable]) -> None:
    """Draw the tables in the grid that allows the largest cards, or else as a list."""
    seats = max(len(table.seats) for table in tables)
    grids = [
        boxes
        for columns in range(1, len(tables) + 1)
        if (boxes := _grid(area, len(tables), columns))[0].width >= _LEAST_TABLE_COLUMNS
        and boxes[0].height >= seats + 2
    ]
    if not grids:
        inside = canvas.panel(area, "Tables")
        lines = [_in_a_line(table) for table in tables]
        wrapped = paragraphs(lines, inside.width)
        cut = paragraphs([fit(line, inside.width) for line in lines], inside.width)
        draw_lines(canvas, inside, wrapped if len(wrapped) <= inside.height else cut)
        return
    boxes = max(grids, key=lambda grid: (_card_size(grid[0], seats) or Size(0, 0)).height)
    for box, table in zip(boxes, tables, strict=True):
        _draw_table(canvas, box, table)


def _grid(area: Box, count: int, columns: int) -> list[Box]:
    wide, high = area.width // columns, area.height // -(-count // columns)
    return [
        Box(area.x + index % columns * wide, area.y + index // columns * high, wide, high)
        for index in range(count)
    ]


def _card_size(box: Box, seats: int) -> Size | None:
    """The largest with which the seats stand side by side, each over its card; or None."""
    if box.width - 2 < seats * _SEAT_COLUMNS:
        return None
    return next((size for size in (LARGE, MEDIUM, SMALL) if size.height + 4 <= box.height), None)


def _in_a_line(table: BoardTable) -> str:
    seats = (" ".join([each.name, *(text for text, _ in _figures(each))]) for each in table.seats)
    return f"{table.number}, {table.news or table.progress}: {', '.join(seats)}."


def _figures(seat: BoardSeat, columns: int = _LINE_COLUMNS) -> list[Span]:
    """What stands beside a seat's name. A partner's name is cut to fit the `columns`."""
    marks = [("bot" if seat.bot else "", "quiet"), (seat.total, "title"), (seat.taken, "alert")]
    left = columns - sum(width(text) + 1 for text, _ in marks if text)
    if seat.partner and left > len("& …"):
        marks.insert(0, (fit(f"& {seat.partner}", left), "quiet"))
    return [(text, ink) for text, ink in marks if text]


def _draw_table(canvas: Canvas, box: Box, table: BoardTable) -> None:
    canvas.fill(box, "night" if table.moon else "panel" if table.over else "felt")
    canvas.frame(box, "quiet")
    title = fit(f"{table.title} · {table.progress}", box.width - 6)
    canvas.put(box.x + 2, box.y, f" {title} ", "title")
    if table.news:
        canvas.centre(box.inset(1), box.bottom - 1, f" {table.news} ", "alert")
    size = _card_size(box, len(table.seats))
    if size and not table.over:
        _draw_seats_abreast(canvas, box.inset(1, 1), table.seats, size)
        return
    inside = box.inset(2, 1)
    gap = 2 if inside.height >= 2 * len(table.seats) else 1
    top = inside.y + (inside.height - gap * (len(table.seats) - 1) - 1) // 2
    for index, seat in enumerate(table.seats):
        _draw_seat_in_a_row(canvas, Box(inside.x, top + index * gap, inside.width, 1), seat)


def _draw_seats_abreast(canvas: Canvas, box: Box, seats: Sequence[BoardSeat], size: Size) -> None:
    wide = box.width // len(seats)
    tall = len(big("a", canvas.ascii))
    is_large = box.height >= size.height + tall + 3 and any(
        _spells_within(seat.name, wide) for seat in seats
    )
    name_rows = tall + 1 if is_large else 1
    top = box.y + (box.height - size.height - name_rows - 1) // 2
    for index, seat in enumerate(seats):
        place = Box(box.x + index * wide, top, wide, name_rows)
        if is_large and _spells_within(seat.name, wide):
            draw_big(canvas, place, seat.name, "strong")
        else:
            canvas.centre(place, top + (name_rows - 1) // 2, fit(seat.name, wide - 1), "strong")
        figures = [(f"{text} ", ink) for text, ink in _figures(seat, wide - 1)]
        x = place.middle - sum(width(text) for text, _ in figures) // 2
        canvas.spans(x, place.bottom, figures)
        spot = Box(place.middle - size.width // 2, place.bottom + 1, size.width, size.height)
        if seat.card:
            face = Face("lit", mark="★") if seat.high else Face()
            draw_card(canvas, spot.x, spot.y, seat.card, size, face)
        else:
            canvas.frame(spot, "edge")


def _spells_within(text: str, columns: int) -> bool:
    return can_spell(text) and len(big(text)[0]) < columns


def _draw_seat_in_a_row(canvas: Canvas, line: Box, seat: BoardSeat) -> None:
    x = line.right
    if seat.card:
        face = Box(x - 3, line.y, 3, 1)
        canvas.fill(face, "lit" if seat.high else "card")
        canvas.right(face.right, line.y, seat.card.pretty, seat.card.suit.word)
    x -= 4
    for text, ink in reversed(_figures(seat, line.width // 2)):
        canvas.right(x, line.y, text, ink)
        x -= width(text) + 1
    canvas.put(line.x, line.y, fit(seat.name, x - line.x), "good" if seat.won else "strong")


def _draw_chart(canvas: Canvas, box: Box, board: PartyBoard) -> None:
    """A bar for each person, in which each round has a stretch of its own."""
    lines = board.chart
    if not lines or len(lines) > box.height or box.width < _LARGE_FROM_COLUMNS:
        _draw_list(canvas, box, _ranks(board.standings))
        return
    indent = min(box.width // 3, max(width(line.name) for line in lines)) + 1
    most = max(1, *(line.points[-1] for line in lines))
    room = box.width - indent - len(str(most)) - 1
    gap = min(2, box.height // len(lines))
    top = box.y + (box.height - gap * (len(lines) - 1) - 1) // 2
    for index, line in enumerate(lines):
        y, x = top + index * gap, box.x + indent
        canvas.put(box.x, y, fit(line.name, indent - 1), "strong")
        for round_index, points in enumerate(line.points):
            end = box.x + indent + room * min(points, line.points[-1]) // most
            block = ("#=" if canvas.ascii else "█▒")[round_index % 2]
            x = canvas.put(x, y, block * (end - x), _BAR_INKS[round_index % len(_BAR_INKS)])
        canvas.put(x + 1, y, str(line.points[-1]), "strong")


def draw_podium(canvas: Canvas, area: Box, view: PartyView) -> None:
    """The first three places on their steps, and the honours. Players see it too."""
    steps = podium(view)
    step_rows = 2 if area.height >= _ROOMY_ROWS + 6 else 1
    height = 3 * step_rows + 2 + (area.height >= _ROOMY_ROWS)
    honours = view.honours[: area.height - height - 1]
    winner = steps[0].names[0] if steps and len(steps[0].names) == 1 else ""
    banner = 6 if canvas.ascii else 4
    if not (winner and can_spell(winner)) or area.height <= height + len(honours) + banner:
        banner = 0
    block = area.centred(area.width, banner + height + 1 + len(honours))
    if banner:
        draw_big(canvas, block, winner, "title")
    floor, wide = block.y + banner + height, min(24, (area.width - 4) // 3)
    for step in steps:
        rows, column = height - 2 - (step.rank - 1) * step_rows, (1, 0, 2)[step.rank - 1]
        box = Box(area.middle - 3 * wide // 2 + column * wide, floor - rows, wide, rows)
        _draw_step(canvas, box, step, box.y - 1 - (block.y + banner if banner else area.y))
    indent = max((width(each.title) for each in honours), default=0) + 2
    texts = [fit(f"{listed(e.names)}: {e.text}", area.width - indent - 2) for e in honours]
    x = area.middle - (indent + max(map(width, texts), default=0)) // 2
    for y, (honour, text) in enumerate(zip(honours, texts, strict=True), start=floor + 1):
        canvas.spans(x, y, [(honour.title.ljust(indent), "key"), (text, "")])


def _draw_step(canvas: Canvas, box: Box, step: PodiumStep, rows_above: int) -> None:
    canvas.fill(box.inset(1), "gold" if step.rank == 1 else "dull")
    names = wrap(listed(step.names), box.width)
    if len(names) > rows_above:
        names = (step.names[0] if len(step.names) == 1 else f"{len(step.names)} people",)
    for y, line in enumerate(names, start=box.y - 1 - len(names)):
        canvas.centre(box, y, line, "title" if step.rank == 1 else "strong")
    canvas.put(box.x + 1, box.y - 1, "_" * (box.width - 2), "quiet")
    label = f"{step.place} · {step.points}"
    canvas.centre(box, box.y, label if len(label) < box.width else step.place, "strong")
