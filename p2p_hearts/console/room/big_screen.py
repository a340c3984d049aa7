"""The party on a television: the code, the live tables and the standings, as large as they fit."""

from p2p_hearts.console.drawing.big import big, can_spell, draw_big
from p2p_hearts.console.drawing.canvas import Box, Canvas, fit, width
from p2p_hearts.console.drawing.panels import draw_lines, paragraphs
from p2p_hearts.evening.view import PartyView, State, TableView
from p2p_hearts.present import room_words

_TABLE_COLUMNS = 28
_LARGE_FROM_COLUMNS = 34


def draw_big_screen(canvas: Canvas, area: Box, view: PartyView) -> None:
    top = area.y + (area.height >= 20)
    if area.height >= 18:
        top += draw_big(canvas, Box(area.x, top, area.width, 5), view.code, "title")
    canvas.centre(area, top, f"p2p-hearts join {view.code}", "strong")
    left = Box(area.x, top + 1, area.width // 2, area.bottom - top - 1)
    right = Box(left.right, left.y, area.width - left.width, left.height)
    if view.standings:
        rows = [
            (f"{each.rank} {each.name}", room_words.CHEAT if each.cheat else str(each.points))
            for each in view.standings
        ]
    else:
        rows = [(each.name, "") for each in view.people if each.state is not State.AWAY]
    _draw_list(canvas, canvas.panel(left, "Standings" if view.standings else "Here"), rows)
    if view.tables:
        _draw_tables(canvas, right, view)
    else:
        inside = canvas.panel(right, "Rules")
        draw_lines(canvas, inside, paragraphs(room_words.terms(view.agenda), inside.width))


def _draw_list(canvas: Canvas, box: Box, rows: list[tuple[str, str]]) -> None:
    """The first rows in large letters, for as long as all the rest still fit below them."""
    y, tall = box.y, len(big("a", canvas.ascii)) + canvas.ascii
    while rows and box.width >= _LARGE_FROM_COLUMNS:
        (name, points), rest = rows[0], len(rows) - 1
        fits = len(big(f"{name} {points}")[0]) <= box.width and can_spell(name + points)
        if not fits or y + tall + -(-rest // 2) > box.bottom:
            break
        _draw_large(canvas, Box(box.x, y, box.width, tall), name, points)
        y, rows = y + tall, rows[1:]
    high = max(1, box.bottom - y)
    columns = 1 if len(rows) <= high or box.width < 32 else 2
    wide = (box.width + 2) // columns - 2
    for index, (name, points) in enumerate(rows[: columns * high]):
        x, line = box.x + index // high * (wide + 2), y + index % high
        canvas.put(x, line, fit(name, wide - width(points) - 1), "strong")
        canvas.right(x + wide, line, points, "alert" if points == room_words.CHEAT else "title")


def _draw_tables(canvas: Canvas, area: Box, view: PartyView) -> None:
    high = max(len(table.names) for table in view.tables) + 2
    columns = -(-len(view.tables) // max(1, area.height // high))
    if area.width // columns < _TABLE_COLUMNS:
        inside = canvas.panel(area, "Tables")
        lines = [room_words.table_line(table, view).removeprefix("Table ") for table in view.tables]
        wrapped = paragraphs(lines, inside.width)
        cut = paragraphs([fit(line, inside.width) for line in lines], inside.width)
        draw_lines(canvas, inside, wrapped if len(wrapped) <= inside.height else cut)
        return
    wide, high = area.width // columns, area.height // -(-len(view.tables) // columns)
    for index, table in enumerate(view.tables):
        box = Box(area.x + index % columns * wide, area.y + index // columns * high, wide, high)
        title = f"{table.number} · {room_words.progress(table, view)}"
        _draw_table(canvas, canvas.panel(box, title), table)


def _draw_table(canvas: Canvas, box: Box, table: TableView) -> None:
    seats, cards, tall = room_words.seats(table), dict(table.cards), len(big("a", canvas.ascii))
    columns = [max(len(big(seat[n] or " ")[0]) for seat in seats) for n in (0, 1)]
    is_large = box.height >= (tall + canvas.ascii) * len(seats) and sum(columns) + 9 <= box.width
    is_large &= all(can_spell(name) for name, _ in seats)
    gap = tall + canvas.ascii if is_large else 1 + (box.height >= 2 * len(seats))
    top, totals = box.y + (box.height - gap * len(seats)) // 2, columns[1] if is_large else 4
    for seat, (name, total) in enumerate(seats):
        y = top + seat * gap
        ink = "good" if seat in table.winners else "quiet" if seat in table.bots else "strong"
        if is_large:
            _draw_large(canvas, Box(box.x, y, box.width, tall), name, total, ink)
        else:
            canvas.put(box.x, y, fit(name, box.width - 11), ink)
            canvas.right(box.right, y, total, "title")
        if card := cards.get(seat):
            face = Box(box.right - totals - 7, y, 5, 3 if is_large else 1)
            canvas.fill(face, "card")
            canvas.centre(face, y + is_large, card.pretty, card.suit.name.lower())


def _draw_large(canvas: Canvas, box: Box, name: str, points: str, ink: str = "strong") -> None:
    left, right = big(name, canvas.ascii), big(points or " ", canvas.ascii)
    for y, (before, after) in enumerate(zip(left, right, strict=True), start=box.y):
        canvas.put(box.x, y, before, ink)
        canvas.right(box.right, y, after, "alert" if points == room_words.CHEAT else "title")
