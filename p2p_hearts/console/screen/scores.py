"""The scores between hands and at the end of the game."""

from p2p_hearts.console.drawing.canvas import Box, Canvas, width
from p2p_hearts.console.drawing.fanfare import draw_headline
from p2p_hearts.console.drawing.panels import Lines, draw_lines, paragraphs
from p2p_hearts.console.drawing.sheet import race_lines, score_lines, trick_lines
from p2p_hearts.peer.view import GameView
from p2p_hearts.present import words
from p2p_hearts.present.moments import cheer
from p2p_hearts.present.pacing import Follower

_TRICK_COLUMNS_A_SEAT = 8


def side_names(game: GameView) -> list[str]:
    return [words.side_name(game, side[0]) for side in game.public.rules.sides]


def sheet(game: GameView, room: int, rows: int | None = None) -> Lines:
    """A column for each side."""
    return score_lines(side_names(game), game.scores, game.totals, room, rows)


def race(game: GameView, totals: tuple[int, ...], room: int) -> Lines:
    """Empty in a game that has no target."""
    target = game.public.rules.target
    return race_lines(side_names(game), totals, target, room) if target else []


def draw_sheet(canvas: Canvas, area: Box, follower: Follower, game: GameView) -> None:
    """A large window has room for the race to the target, and for the tricks of the last hand."""
    canvas.fill(area, "felt")
    last = game.scores[-1].public
    trick_room = 12 + _TRICK_COLUMNS_A_SEAT * len(game.players)
    tricks = trick_lines(words.names(game), last.tricks, trick_room, last.rules)
    if area.width < 2 * trick_room + 10 or area.height < len(tricks) + 2:
        tricks, trick_room = [], 0
    margin = 4 if len(game.players) > 4 else 8
    room = trick_room or min(area.width - margin, 76)
    lines = _lines(follower, game, room, area.height - 2)
    wide, high = _width(lines) + 4, max(len(lines), len(tricks)) + 2
    beside = _width(tricks) + 5 if tricks else 0
    crown = (6 if canvas.ascii else 4) if game.winner is not None else 0
    crown *= high + crown <= area.height
    box = area.centred(wide + beside, high + crown)
    if game.winner is not None and crown:
        draw_headline(canvas, Box(area.x, box.y, area.width, crown), cheer(game, game.winner))
    y, high = box.y + crown, box.height - crown
    draw_lines(canvas, canvas.panel(Box(box.x, y, wide, high), "Scores"), lines)
    if tricks:
        panel = canvas.panel(Box(box.x + wide + 1, y, beside - 1, high), f"Hand {last.number}")
        draw_lines(canvas, panel, tricks)


def _lines(follower: Follower, game: GameView, room: int, rows: int) -> Lines:
    said = paragraphs(words.verdicts(game, game.scores[-1]), room, "title")
    after: Lines = []
    if follower.ended and follower.ended.transcript:
        after = paragraphs(["The game is saved. `p2p-hearts verify` checks it."], room, "quiet")
    rows -= len(said) + len(after)
    table = sheet(game, room, rows)
    if said and len(table) < rows:
        table.insert(0, [])
    bars = race(game, game.totals, _width(table))
    if bars and len(table) + len(bars) + (1 if game.winner is None else 7) <= rows:
        table += [[], *bars]
    return [*said, *table, *after]


def _width(lines: Lines) -> int:
    return max(sum(width(text) for text, _ in line) for line in lines)
