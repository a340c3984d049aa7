"""Drawing a game in progress: the seats, and the trick between them."""

import math

from p2p_hearts.console.drawing.canvas import Box, Canvas
from p2p_hearts.console.drawing.felt import Plate, draw_felt
from p2p_hearts.peer.view import GameView, Stage
from p2p_hearts.present import words
from p2p_hearts.present.pacing import Follower, awaited, others_left_s
from p2p_hearts.rules import Card, Play, Trick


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


def totals_before(game: GameView) -> tuple[int, ...]:
    """Before the hand on show, even while its last trick is still on the table."""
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
        on_turn=seat in awaited(follower, game),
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
    player, waited = game.players[seat], seat in awaited(follower, game)
    left_s = others_left_s(follower, game)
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
