"""The middle of the table's screen: the seats and the trick, the score sheet, the side panel."""

import math

from p2p_hearts.console.drawing.canvas import Box, Canvas, fit, width
from p2p_hearts.console.drawing.cards import card_spans
from p2p_hearts.console.drawing.fanfare import draw_headline
from p2p_hearts.console.drawing.felt import Plate, draw_felt
from p2p_hearts.console.drawing.panels import Lines, draw_lines, paragraphs, talk_lines
from p2p_hearts.console.drawing.sheet import race_lines, score_lines, trick_lines
from p2p_hearts.peer.view import GameView, Stage
from p2p_hearts.present import words
from p2p_hearts.present.moments import cheer
from p2p_hearts.present.pacing import Follower
from p2p_hearts.present.talk import Talk
from p2p_hearts.rules import Card, PlayedCard, Trick

_TRICK_COLUMNS_A_SEAT = 8
_TALL_ROWS = 28
_TALK_ROWS = 6


def draw_table(
    canvas: Canvas, box: Box, follower: Follower, game: GameView, with_totals: bool, last: bool
) -> None:
    """The trick in play, or with `last` the one before."""
    trick = follower.resting or game.public.trick
    if follower.sent_cards and game.stage is Stage.PLAYING and game.seat is not None:
        trick = Trick((*trick.plays, PlayedCard(game.seat, follower.sent_cards[0])))
    plates = [_plate(follower, game, seat, with_totals) for seat in range(len(game.players))]
    if last:
        draw_felt(canvas, box, plates, game.public.tricks[-1], game.seat or 0)
        canvas.fill(Box(box.x, box.y, 12, 1), "gold")
        canvas.put(box.x + 1, box.y, "Last trick", "strong")
    else:
        draw_felt(canvas, box, plates, trick, game.seat or 0, follower.sweep)


def totals_before(game: GameView) -> tuple[int, ...]:
    """The totals before the hand on show, even while its last trick is still on the table."""
    scored = game.scores and game.scores[-1].public.number == game.public.number
    return game.scores[-1].before if scored else game.totals


def swept_tricks(follower: Follower, game: GameView) -> tuple[Trick, ...]:
    """The finished tricks that no longer lie on the table."""
    return game.public.tricks[: -1 if follower.resting else None]


def moon_threat(follower: Follower, game: GameView) -> int | None:
    return words.moon_threat(game.public, swept_tricks(follower, game))


def _plate(follower: Follower, game: GameView, seat: int, with_total: bool) -> Plate:
    public, total = game.public, totals_before(game)[seat]
    score = f"{public.taken[seat]:+}"
    if with_total:
        score += f" total {total}"
    played = sum(play.seat == seat for play in public.plays)
    in_hand = game.stage is not Stage.DEALING and seat != game.seat
    warning = _warning(follower, game, seat)
    return Plate(
        words.who(game, seat),
        score,
        warning or _note(follower, game, seat),
        on_turn=seat in follower.awaited,
        troubled=bool(warning),
        held=public.rules.hand_size - played if in_hand else 0,
        loot=_loot(follower, game, seat),
        total=str(total + public.taken_by_side[seat]) if game.seat is None else "",
    )


def _loot(follower: Follower, game: GameView, seat: int) -> tuple[Card, ...]:
    rules = game.public.rules
    won = (trick for trick in swept_tricks(follower, game) if trick.winner == seat)
    return tuple(c for trick in won for c in trick.cards if rules.cost(c) or rules.bonus(c))


def _warning(follower: Follower, game: GameView, seat: int) -> str:
    for absence in follower.room.absent:
        if absence.seat == seat:
            return f"silent {int(absence.seconds + follower.room_age_s)} s"
    threat = moon_threat(follower, game)
    return "moon?" if threat is not None and seat in game.public.rules.side(threat) else ""


def _note(follower: Follower, game: GameView, seat: int) -> str:
    """The one thing most worth knowing about the seat just now."""
    player, waited = game.players[seat], seat in follower.awaited
    left_s = follower.others_left_s
    if seat in follower.room.away:
        return "away"
    if not player.run_by and seat != game.seat and waited and left_s is not None:
        return f"{math.ceil(left_s)} s"
    if not player.run_by and game.stage is Stage.PASSING and not waited:
        return "passed"
    if game.seat is not None and game.public.rules.partner(game.seat) == seat:
        return "partner"
    if player.lent_by:
        return f"via {player.lent_by}"
    return "bot" if player.run_by else ""


def side_names(game: GameView) -> list[str]:
    return [words.side_name(game, side[0]) for side in game.public.rules.sides]


def sheet(game: GameView, room: int, rows: int | None = None) -> Lines:
    """A column for each side."""
    return score_lines(side_names(game), game.scores, game.totals, room, rows)


def race(game: GameView, totals: tuple[int, ...], room: int) -> Lines:
    """A bar for each total on its way to the target; none in a game that has no target."""
    target = game.public.rules.target
    return race_lines(side_names(game), totals, target, room) if target else []


def draw_sheet(canvas: Canvas, area: Box, game: GameView, notes: list[str]) -> None:
    """Draw the score sheet and, in a large window, the race and the last hand's tricks."""
    canvas.fill(area, "felt")
    last = game.scores[-1].public
    trick_room = 12 + _TRICK_COLUMNS_A_SEAT * len(game.players)
    tricks = trick_lines(words.names(game), last.tricks, trick_room, last.rules)
    if area.width < 2 * trick_room + 10 or area.height < len(tricks) + 2:
        tricks, trick_room = [], 0
    margin = 4 if len(game.players) > 4 else 8
    room = trick_room or min(area.width - margin, 76)
    lines = _sheet_lines(game, notes, room, area.height - 2)
    wide, high = _width(lines) + 4, max(len(lines), len(tricks)) + 2
    beside = _width(tricks) + 5 if tricks else 0
    crown = (6 if canvas.ascii else 4) if game.winner is not None else 0
    if high + crown > area.height:
        crown = 0
    box = area.centred(wide + beside, high + crown)
    if game.winner is not None and crown:
        draw_headline(canvas, Box(area.x, box.y, area.width, crown), cheer(game, game.winner))
    y, high = box.y + crown, box.height - crown
    draw_lines(canvas, canvas.panel(Box(box.x, y, wide, high), "Scores"), lines)
    if tricks:
        panel = canvas.panel(Box(box.x + wide + 1, y, beside - 1, high), f"Hand {last.number}")
        draw_lines(canvas, panel, tricks)


def _sheet_lines(game: GameView, notes: list[str], room: int, rows: int) -> Lines:
    said = paragraphs(words.verdicts(game, game.scores[-1]), room, "title")
    after = paragraphs(notes, room, "quiet")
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
            lines += race(game, tuple(map(sum, sums)), room) + rule
        if tricks := swept_tricks(follower, game):
            canvas.button(Box(box.x, box.y + len(lines), box.width, 2), "l")
            lines += _tricks(game, tricks, room, inside.height - len(lines) - _TALK_ROWS) + rule
        if game.scores and (rows := inside.height - len(lines) - _TALK_ROWS) >= 6:
            lines += sheet(game, room, min(rows, 9))[:-2] + rule
    if (rows := inside.height - len(lines)) > 0:
        lines += talk_lines(talk, room + 1, rows)
    draw_lines(canvas, inside, lines)


def _standing(follower: Follower, game: GameView, room: int) -> Lines:
    """A line of points for each seat. Partners stand together, with their side's total once."""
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
    """The last trick for a player, as at a real table; for a spectator, all that fit."""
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
