"""What is drawn over the table when the player must read or decide something."""

from p2p_hearts.console.drawing.canvas import Box, Canvas
from p2p_hearts.console.drawing.panels import draw_dialog, draw_lines, paragraphs
from p2p_hearts.console.screen.layout import Layout
from p2p_hearts.peer.view import Elsewhere, GameView, Stage
from p2p_hearts.present import offers, words
from p2p_hearts.present.pacing import Follower
from p2p_hearts.rules import SeatView, sentences, timer_moon


def draw_offer(canvas: Canvas, layout: Layout, follower: Follower, game: GameView) -> None:
    """A proved cheat, and the poll on going on without whoever is gone."""
    room, poll = follower.room, follower.room.poll
    texts = [accusation.text for accusation in room.fraud]
    texts += ["The proof is in the saved game."] if room.fraud and not poll else []
    if poll:
        texts += offers.poll_lines(poll)
        if not poll.agreed:
            forgive = ", or f to forgive the charge" if poll.may_forgive else ""
            texts.append(f"Press g to go on{forgive}.")
        if (awaited := offers.worth_waiting_for(poll)) and not poll.agreed:
            silence = words.missing(game, room, follower.room_age_s)
            texts.append(f"{silence} You can also wait." if silence else f"Or wait for {awaited}.")
    if texts:
        title = offers.poll_title(poll) if poll else "Cheating"
        draw_dialog(canvas, _over_the_felt(layout), title, texts)


def draw_moon_choice(canvas: Canvas, layout: Layout, game: GameView, view: SeatView) -> None:
    add, subtract = sentences.moon_choices(view, words.names(game))
    texts = [f"a  {add}", f"s  {subtract}"]
    if view.rules.play_timer_s:
        texts += ["", f"If the time runs out, it is {'s' if timer_moon(view) else 'a'}."]
    draw_dialog(canvas, _over_the_felt(layout), f"You {sentences.feat(view.public.sun)}!", texts)


def draw_elsewhere(canvas: Canvas, layout: Layout, elsewhere: Elsewhere) -> None:
    texts = [*offers.elsewhere_lines(elsewhere), "Press y to rejoin them, or esc to stay."]
    draw_dialog(canvas, _over_the_felt(layout), "The others went on without you", texts)


def _over_the_felt(layout: Layout) -> Box:
    """Below the row where a nudge counts down."""
    return Box(0, layout.felt.y + 1, layout.felt.width, layout.felt.height - 1)


def draw_leaving(canvas: Canvas, layout: Layout, follower: Follower, is_lesson: bool) -> None:
    game, back = follower.game, "`p2p-hearts resume` brings you back to the same cards."
    if is_lesson:
        texts = ["You can begin it again from the start screen."]
    elif follower.is_solo:
        texts = [f"The game is kept, and {back}"]
    else:
        texts = [f"For now: your seat is kept, and {back}", "For good: a bot may take your seat."]
        if game and game.stage in (Stage.PASSING, Stage.PLAYING):
            charge = game.public.rules.worst_hand
            texts.append(
                f"If the others go on without you, this hand can cost you {charge} points."
            )
    draw_dialog(
        canvas, layout.body, "Leave the lesson?" if is_lesson else "Leave the table?", texts
    )


def draw_lesson(canvas: Canvas, layout: Layout, follower: Follower, lesson: str) -> None:
    """Below the table, or in a low window over whatever the lesson is not about."""
    window = canvas.box
    lines = paragraphs([lesson], min(window.width - 2, 100))
    rows = len(lines) + 1
    below = window.height - rows >= layout.body.bottom - 1 or not follower.question
    box = Box(0, window.height - rows if below else 0, window.width, rows)
    if below and box.y > layout.body.bottom:
        box = Box(0, layout.body.bottom, window.width, window.height - layout.body.bottom)
    canvas.fill(box, "lit")
    draw_lines(canvas, box.inset(1), lines)
    canvas.right(box.right - 1, box.bottom - 1, "Press enter to go on", "key")
    canvas.button(box, "enter")
