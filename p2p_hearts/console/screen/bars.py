"""The lines above and below the table: the header, a nudge, the news and the status."""

from p2p_hearts.console.drawing.canvas import Box, Canvas, Span, fit, width
from p2p_hearts.console.drawing.keys import code_spans, draw_header
from p2p_hearts.console.drawing.panels import draw_lines, paragraphs
from p2p_hearts.console.screen.board import moon_threat
from p2p_hearts.console.screen.layout import Layout
from p2p_hearts.console.screen.talk import Talk
from p2p_hearts.peer.view import GameView, Stage
from p2p_hearts.present import offers, words
from p2p_hearts.present.pacing import Follower

_DOT: Span = (" · ", "quiet")
_ROOMY_COLUMNS = 76


def draw_game_header(canvas: Canvas, box: Box, follower: Follower, game: GameView) -> None:
    public, rules, roomy = game.public, game.public.rules, box.width >= _ROOMY_COLUMNS
    left, right = [f"Hand {public.number}"], list[Span]()
    if rules.hands:
        left[0] += f"/{rules.hands}" if public.number <= rules.hands else " (tie-break)"
    if follower.on_sheet:
        left = ["Game over" if follower.won else f"After hand {game.scores[-1].public.number}"]
        right = [(f"game to {rules.target}", "quiet")] if rules.target else []
    elif game.stage is Stage.PASSING:
        left.append(f"pass {words.pass_way(game)}")
    elif game.stage is Stage.PLAYING and (follower.resting or not public.over):
        if not (public.tricks or rules.has_pass(public.number)):
            left.append("no pass")
        elif roomy or not follower.code:
            left.append(f"trick {len(public.tricks) + (not follower.resting)}")
        right = _dangers(game, "hearts" if roomy or canvas.ascii else "♥", 24 if roomy else 11)
    draw_header(canvas, box, left, [*right, *code_spans(follower.code, roomy)])


def _dangers(game: GameView, hearts: str, room: int) -> list[Span]:
    broken, queen = game.public.hearts_broken, words.queen(game)
    return [
        (f"{hearts} {'broken' if broken else 'unbroken'}", "alert" if broken else "quiet"),
        _DOT,
        (f"Q♠ {fit(queen, room)}", "alert" if queen == "yours" else "quiet"),
    ]


def draw_nudge(canvas: Canvas, layout: Layout, follower: Follower, game: GameView) -> None:
    if nudge := follower.room.nudge:
        strip = Box(0, layout.body.y, layout.body.width, 1)
        canvas.fill(strip, "alarm" if game.seat in nudge.seats else "bar")
        text = offers.nudge_text(game, nudge, follower.left_s(nudge.clock))
        canvas.centre(strip, strip.y, text, "strong")


def draw_status(canvas: Canvas, box: Box, follower: Follower, game: GameView) -> None:
    """Empty against bots alone, where there is nobody to check or to compare with."""
    if follower.is_solo:
        return
    room, watching = follower.room, ["you are watching"] if game.seat is None else []
    fair = not room.fraud
    parts = [words.proved(game) if fair else "Cheating was proved"]
    parts += watching or ([f"{room.spectators} watching"] if room.spectators else [])
    mark = f"fingerprint {game.fingerprint}"
    if width(" · ".join([*parts, mark])) + 2 > box.width:
        mark = game.fingerprint
    if fair and game.checked.deals and width(" · ".join([*parts, mark])) + 2 > box.width:
        parts[0] = "Fair so far"
    tick = "✓ " if fair and game.checked.deals and not canvas.ascii else ""
    text = fit(" · ".join(parts), box.width - width(mark) - 3)
    canvas.spans(box.x, box.y, [(tick, "good"), (text, "quiet" if fair else "alert")])
    canvas.right(box.right, box.y, mark, "quiet")


def draw_news(canvas: Canvas, layout: Layout, follower: Follower, talk: Talk) -> None:
    """The chat line being typed, or else the latest remark, or else a warning of a moon."""
    box, remark, game = layout.news, talk.fresh(follower.now), follower.game
    if talk.draft is not None:
        canvas.fill(box, "bar")
        x = canvas.put(box.x, box.y, "Say: ", "key")
        talk.draft.draw(canvas, Box(x, box.y, box.right - x, 1))
    elif remark and remark.speaker:
        canvas.fill(box, "page")
        x = canvas.put(box.x, box.y, f"{remark.speaker}: ", "key")
        canvas.put(x, box.y, fit(remark.text, box.right - x))
    elif remark and width(remark.text) <= box.width:
        canvas.fill(box, "page")
        canvas.centre(box, box.y, remark.text, "title")
    elif remark and not follower.on_sheet:  # which has the long verdicts in full
        lines = paragraphs([remark.text], box.width, "title")
        strip = Box(0, layout.body.y, canvas.box.width, len(lines))
        canvas.fill(strip, "bar")
        draw_lines(canvas, strip.inset(1), lines)
    elif game and not follower.on_sheet and (seat := moon_threat(follower, game)) is not None:
        canvas.fill(box, "page")
        canvas.centre(box, box.y, words.moon_warning(game, seat), "alert")
