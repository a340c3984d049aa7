"""Drawing a game in progress: the header, the seats, the side panel and the score sheet."""

import math

from p2p_hearts.console import words
from p2p_hearts.console.drawing.big import draw_big
from p2p_hearts.console.drawing.canvas import Box, Canvas, Span
from p2p_hearts.console.drawing.cards import card_spans
from p2p_hearts.console.drawing.felt import Plate, draw_felt
from p2p_hearts.console.drawing.header import draw_header
from p2p_hearts.console.drawing.reader import Lines, draw_lines, paragraphs
from p2p_hearts.console.drawing.sheet import score_lines
from p2p_hearts.console.drawing.text import fit, width
from p2p_hearts.console.follow import Follower
from p2p_hearts.console.screen.talk import Talk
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


def awaited(follower: Follower, game: GameView) -> tuple[int, ...]:
    """The seats that the table is seen to wait for."""
    if follower.resting or game.stage not in (Stage.PASSING, Stage.PLAYING):
        return ()
    if game.stage is Stage.PASSING:
        return tuple(s for s in game.waiting_for if not (s == game.seat and follower.answer))
    turn = game.seat if follower.question else game.public.turn
    return () if turn is None or follower.answer else (turn,)


def others_left_s(follower: Follower, game: GameView) -> float | None:
    """Our own count of the time that another person has; theirs is the one that decides."""
    limit_s = game.public.rules.timer_s(game.stage is Stage.PASSING)
    people = [s for s in awaited(follower, game) if s != game.seat and not game.players[s].run_by]
    return max(0.0, limit_s - follower.turn_s) if limit_s and people else None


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
        score += f" total {_totals(game)[seat]}"
    return Plate(words.who(game, seat), score, note, waited, troubled=bool(absence))


def _totals(game: GameView) -> tuple[int, ...]:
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
    lost, totals = {absence.seat for absence in follower.room.absent}, _totals(game)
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


def draw_dialog(canvas: Canvas, area: Box, title: str, texts: list[str]) -> None:
    room = min(area.width - 4, 64)
    lines = paragraphs(texts, room)
    wide = max(len(title) + 4, *(width(line[0][0]) for line in lines))
    box = area.centred(wide + 4, len(lines) + 2)
    box = Box(box.x, box.y, box.width, len(lines) + 2)  # it may overhang: no line is to be cut
    draw_lines(canvas, canvas.panel(box, title), lines)
