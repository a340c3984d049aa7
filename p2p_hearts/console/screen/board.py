"""Drawing a game in progress: the header, the seats and the score sheet."""

import math

from p2p_hearts.console import words
from p2p_hearts.console.drawing.big import draw_big
from p2p_hearts.console.drawing.canvas import Box, Canvas, Span
from p2p_hearts.console.drawing.felt import Plate, draw_felt
from p2p_hearts.console.drawing.header import draw_header
from p2p_hearts.console.drawing.reader import Lines, draw_lines, paragraphs
from p2p_hearts.console.drawing.sheet import score_lines
from p2p_hearts.console.drawing.text import width
from p2p_hearts.console.follow import Follower
from p2p_hearts.console.screen.waiting import awaited, others_left_s
from p2p_hearts.peer.view import GameView, Stage
from p2p_hearts.rules import QUEEN_OF_SPADES, Play, Trick


def names(game: GameView) -> list[str]:
    return [words.who(game, seat) for seat in range(len(game.players))]


def draw_game_header(canvas: Canvas, box: Box, follower: Follower, game: GameView) -> None:
    public, rules = game.public, game.public.rules
    if follower.on_sheet:
        left = ["Game over" if follower.won else f"After hand {game.scores[-1].public.number}"]
        draw_header(
            canvas, box, left, [(f"game to {rules.target}" if rules.target else "", "quiet")]
        )
        return
    roomy = box.width >= 76
    left = [f"Hand {public.number}"]
    if rules.hands:
        left[0] += f"/{rules.hands}" if public.number <= rules.hands else " (tie-break)"
    right: list[Span] = []
    if game.stage is not Stage.PASSING and game.stage is not Stage.DEALING:
        left += [f"trick {len(public.tricks) + (not follower.resting)}"] * roomy
        broken, out = public.hearts_broken, QUEEN_OF_SPADES in public.unplayed
        hearts = "hearts" if roomy or canvas.ascii else "♥"
        right = [
            (f"{hearts} {'broken' if broken else 'unbroken'}", "alert" if broken else "quiet"),
            (" · ", "quiet"),
            ("Q♠ unseen" if out else "Q♠ fallen", "quiet" if out else "alert"),
        ]
    left.append(f"pass {words.pass_way(game)}" if rules.pass_offset(public.number) else "no pass")
    draw_header(canvas, box, left, right)


def _plate(follower: Follower, game: GameView, seat: int, with_total: bool) -> Plate:
    room, waited = follower.room, seat in awaited(follower, game)
    absence = next((absence for absence in room.absent if absence.seat == seat), None)
    left_s = others_left_s(follower, game)
    if absence:
        note = f"lost {int(absence.seconds + follower.room_age_s)} s"
    elif seat in room.away:
        note = "away"
    elif game.players[seat].run_by:
        note = "bot"
    elif waited and left_s is not None and seat != game.seat:
        note = f"{math.ceil(left_s)} s"
    else:
        note = "passed" if game.stage is Stage.PASSING and not waited else ""
    score = f"{game.public.taken[seat]:+}"
    if with_total:
        score += f" total {totals_before(game)[seat]}"
    return Plate(words.who(game, seat), score, note, waited, troubled=bool(absence))


def totals_before(game: GameView) -> tuple[int, ...]:
    """Before the hand on show, even while its last trick is still on the table."""
    scored = game.scores and game.scores[-1].public.number == game.public.number
    return game.scores[-1].before if scored else game.totals


def draw_table(
    canvas: Canvas, box: Box, follower: Follower, game: GameView, with_totals: bool, last: bool
) -> None:
    """The trick in play, or with `last` the one before."""
    trick = follower.resting or game.public.trick
    if follower.answer and game.stage is Stage.PLAYING and game.seat is not None:
        trick = Trick((*trick.plays, Play(game.seat, follower.answer.cards[0])))
    plates = [_plate(follower, game, seat, with_totals) for seat in range(len(game.players))]
    if last:
        draw_felt(canvas, box, plates, game.public.tricks[-1], game.seat or 0)
        canvas.fill(Box(box.x, box.y, 12, 1), "gold")
        canvas.put(box.x + 1, box.y, "Last trick", "strong")
    else:
        draw_felt(canvas, box, plates, trick, game.seat or 0, follower.sweep)


def draw_sheet(canvas: Canvas, area: Box, follower: Follower, game: GameView) -> None:
    canvas.fill(area, "felt")
    room = min(area.width - (4 if len(game.players) > 4 else 8), 76)
    said = paragraphs(words.verdicts(game, game.scores[-1]), room, "title")
    after: Lines = []
    if follower.ended and follower.ended.transcript:
        after = paragraphs([f"Transcript: {follower.ended.transcript}"], room, "quiet")
    rows = area.height - len(said) - len(after) - 2
    table = score_lines(names(game), game.scores, game.totals, room, rows)
    lines = [*said, *([[]] if said and len(table) < rows else []), *table, *after]
    wide = max(sum(width(text) for text, _ in line) for line in lines)
    crown = (6 if canvas.ascii else 4) if game.winner is not None else 0
    crown *= len(lines) + 2 + crown <= area.height
    box = area.centred(wide + 4, len(lines) + 2 + crown)
    if crown:
        cheer = "you win" if game.winner == game.seat else "game over"
        draw_big(canvas, Box(area.x, box.y, area.width, crown), cheer, "title")
    inside = canvas.panel(Box(box.x, box.y + crown, box.width, box.height - crown), "Scores")
    draw_lines(canvas, inside, lines)
