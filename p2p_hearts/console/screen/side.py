"""The side panel: the standing, the last trick, and the talk."""

from p2p_hearts.console.drawing.canvas import Box, Canvas, fit, width
from p2p_hearts.console.drawing.cards import card_spans
from p2p_hearts.console.drawing.panels import Lines, draw_lines
from p2p_hearts.console.screen import scores
from p2p_hearts.console.screen.board import swept_tricks, totals_before
from p2p_hearts.console.screen.talk import Talk
from p2p_hearts.peer.view import GameView
from p2p_hearts.present import words
from p2p_hearts.present.pacing import Follower
from p2p_hearts.rules import Trick

_TALL_ROWS = 28
_TALK_ROWS = 6


def draw_side(canvas: Canvas, box: Box, follower: Follower, game: GameView, talk: Talk) -> None:
    canvas.fill(box, "panel")
    inside, room = box.inset(1), box.width - 2
    rule: Lines = [[("─" * room, "quiet")]]
    lines: Lines = []
    if not follower.on_sheet:
        lines += _standing(follower, game, room) + rule
        if inside.height >= _TALL_ROWS and game.public.rules.target:
            sums = zip(totals_before(game), game.public.taken_by_side, strict=True)
            lines.append([(fit(f"With this hand, of {game.public.rules.target}", room), "quiet")])
            lines += scores.race(game, tuple(map(sum, sums)), room) + rule
        if tricks := swept_tricks(follower, game):
            canvas.button(Box(box.x, box.y + len(lines), box.width, 2), "l")
            lines += _tricks(game, tricks, room, inside.height - len(lines) - _TALK_ROWS) + rule
        if game.scores and (rows := inside.height - len(lines) - _TALK_ROWS) >= 6:
            lines += scores.sheet(game, room, min(rows, 9))[:-2] + rule
    if (rows := inside.height - len(lines)) > 0:
        lines += talk.lines(room + 1, rows)
    draw_lines(canvas, inside, lines)


def _standing(follower: Follower, game: GameView, room: int) -> Lines:
    """Partners stand together, with their side's total once."""
    lines: Lines = [[("hand total".rjust(room), "quiet")]]
    lost, totals = {absence.seat for absence in follower.room.absent}, totals_before(game)
    for side in game.public.rules.sides:
        for seat in side:
            name, taken = fit(words.who(game, seat), room - 12), game.public.taken[seat]
            total = f"{totals[seat]:6}" if seat == side[0] else ""
            mark = "○" if seat in lost else "●" if seat == side[0] else "&"
            lines.append(
                [
                    (f"{mark} ", "alert" if seat in lost else "good"),
                    (name + " " * (room - 12 - width(name)), "strong" if seat == game.seat else ""),
                    (f"{taken:4}", "alert" if taken > 0 else "quiet"),
                    (total, "strong"),
                ]
            )
    return lines


def _tricks(game: GameView, tricks: tuple[Trick, ...], room: int, rows: int) -> Lines:
    """A player may look back at one trick, as at a real table. A spectator sees what fits."""
    across = 4 * len(game.players)
    if game.seat is not None or rows < 4 or room < across + 10:
        title = f"Last trick to {words.whom(game, [tricks[-1].winner or 0])}"
        cards = card_spans(tricks[-1].cards)
        if sum(width(text) for text, _ in cards) > room + 2:
            cards = [(text.strip(), ink) for text, ink in cards]
        return [[(fit(title, room), "quiet")], cards]
    return [
        [
            *((text.rjust(4), ink) for text, ink in card_spans(trick.cards)),
            (fit(f" to {words.who(game, trick.winner or 0)}", room - across), "quiet"),
        ]
        for trick in tricks[-rows:]
    ]
