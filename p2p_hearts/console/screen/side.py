"""The side panel: the standing, the last trick, and the talk."""

from p2p_hearts.console import words
from p2p_hearts.console.drawing.canvas import Box, Canvas
from p2p_hearts.console.drawing.cards import card_spans
from p2p_hearts.console.drawing.reader import Lines, draw_lines
from p2p_hearts.console.drawing.sheet import score_lines
from p2p_hearts.console.drawing.text import fit, width
from p2p_hearts.console.follow import Follower
from p2p_hearts.console.screen.board import names, totals_before
from p2p_hearts.console.screen.talk import Talk
from p2p_hearts.peer.view import GameView


def draw_side(canvas: Canvas, box: Box, follower: Follower, game: GameView, talk: Talk) -> None:
    canvas.fill(box, "panel")
    inside = box.inset(1)
    lines = [] if follower.on_sheet else _standing(follower, game, inside.width)
    tricks = game.public.tricks[: -1 if follower.resting else None]
    if tricks and not follower.on_sheet:
        title = f"Last trick to {words.whom(game, [tricks[-1].winner or 0])}"
        cards = card_spans(tricks[-1].cards)
        if sum(width(text) for text, _ in cards) > box.width:
            cards = [(text.strip(), ink) for text, ink in cards]
        canvas.button(Box(box.x, box.y + len(lines), box.width, 2), "l")
        lines += [[(fit(title, inside.width), "quiet")], cards, [("─" * inside.width, "quiet")]]
    if game.scores and inside.height >= 28 and not follower.on_sheet:
        sheet = score_lines(names(game), game.scores, game.totals, inside.width, rows=9)
        lines += [*sheet[:-2], [("─" * inside.width, "quiet")]]
    if (rows := inside.height - len(lines)) > 0:
        lines += talk.lines(inside.width + 1, rows)
    draw_lines(canvas, inside, lines)


def _standing(follower: Follower, game: GameView, room: int) -> Lines:
    lines: Lines = [[("hand total".rjust(room), "quiet")]]
    lost, totals = {absence.seat for absence in follower.room.absent}, totals_before(game)
    for seat, name in enumerate(names(game)):
        name, taken = fit(name, room - 12), game.public.taken[seat]
        lines.append(
            [
                ("○ ", "alert") if seat in lost else ("● ", "good"),
                (name + " " * (room - 12 - width(name)), "strong" if seat == game.seat else ""),
                (f"{taken:4}", "alert" if taken > 0 else "quiet"),
                (f"{totals[seat]:6}", "strong"),
            ]
        )
    return [*lines, [("─" * room, "quiet")]]
