"""The one line that says what the table is waiting for, with its countdown."""

import math
from dataclasses import dataclass

from p2p_hearts.console.drawing.canvas import Box, Canvas, fit, width
from p2p_hearts.console.screen.turn import Turn
from p2p_hearts.peer.view import Countdown, GameView, Question, Stage
from p2p_hearts.present import words
from p2p_hearts.present.pacing import NUDGE_HINT_S, Follower, awaited
from p2p_hearts.rules import PASS_SIZE

_URGENT_S = 5
_BAR_COLUMNS = 10


@dataclass(frozen=True)
class Prompt:
    text: str
    mine: bool = False  # the table waits for this player
    countdown: Countdown | None = None
    key: str = ""  # pressed by a click on the line


def prompt_for(follower: Follower, game: GameView, turn: Turn, auto: bool) -> Prompt:
    room, question = follower.room, follower.question
    if room.paused_by:
        cure = "" if game.seat is None else " Press p to go on."
        return Prompt(f"Paused by {room.paused_by}.{cure}", key="p")
    if room.wants_seat and game.seat is None:
        return Prompt("You have asked for a bot's seat at the next deal.")
    if room.can_sit:
        return Prompt("Press enter to take a bot's seat at the next deal.", True, key="enter")
    if game.seat in room.away and not auto:
        return Prompt("A bot is minding your seat. Press any key to take it back.", True, key="b")
    if follower.on_sheet and game.seat is not None and not (follower.ready or auto):
        return Prompt("Press enter for the next hand.", True, room.next_hand, "enter")
    if follower.moon_question and not auto:
        return Prompt("Press a to add, or s to subtract.", True, room.timer)
    if question and not auto and not turn.playing_out:
        return _asking(game, question, turn, room.timer)
    if turn.refusal:
        return Prompt(turn.refusal)
    if follower.moment:
        return Prompt("")
    if follower.resting:
        return Prompt(words.takes(game, follower.resting))
    text = words.missing(game, room, follower.room_age_s) or _waiting(follower, game)
    if room.can_nudge and not (room.nudge or auto) and follower.turn_s >= NUDGE_HINT_S:
        text += " Press n to nudge."
    if turn.chooser.typed:
        text += f"  {turn.chooser.typed}_"
    elif turn.chooser.ahead:
        text += f" Your next card: {turn.chooser.ahead.pretty}."
    return Prompt(text)


def _asking(game: GameView, question: Question, turn: Turn, timer: Countdown | None) -> Prompt:
    picks, key = turn.chooser.picks, ""
    if not question.passing:
        text = f"Your turn. {turn.refusal or words.duty(game)}"
    elif turn.refusal:
        text = turn.refusal
    elif len(picks) == PASS_SIZE:
        text, key = f"Enter passes {words.gifts(game, picks)}.", "enter"
    elif game.public.rules.passing == "scatter":
        text = f"Pass one card to each. Pick one for {words.receivers(game)[len(picks)]}."
    else:
        more = f"{PASS_SIZE - len(picks)} more" if picks else "three cards"
        text = f"Pick {more} to pass {words.pass_way(game)}."
    typed = f"  {turn.chooser.typed}_" if turn.chooser.typed else ""
    return Prompt(text + typed, True, timer, key)


def _waiting(follower: Follower, game: GameView) -> str:
    if follower.on_sheet or game.stage is Stage.DEALING:
        slow = [seat for seat in game.waiting_for if not game.players[seat].run_by]
        slow = [seat for seat in slow if seat != game.seat and follower.on_sheet]
        return f"Waiting for {words.whom(game, slow)}." if slow else "Shuffling and dealing…"
    if deciding := words.deciding(game):
        return deciding
    seats = awaited(follower, game)
    if game.stage is Stage.PASSING:
        return f"Waiting for {words.whom(game, seats)} to pass." if seats else "Passing…"
    if not game.public.plays:
        return f"Waiting for the {game.public.rules.opening_card.pretty}."
    return f"Waiting for {words.whom(game, seats)}." if seats else ""


def draw_prompt(canvas: Canvas, box: Box, prompt: Prompt, follower: Follower) -> None:
    clock, ink = "", ""
    if prompt.countdown and prompt.countdown.total_s:
        seconds = math.ceil(follower.left_s(prompt.countdown))
        full = min(_BAR_COLUMNS, math.ceil(_BAR_COLUMNS * seconds / prompt.countdown.total_s))
        bar = "━" * full + "·" * (_BAR_COLUMNS - full) + " "
        roomy = width(prompt.text) + _BAR_COLUMNS + 10 <= box.width
        clock = f"  {bar * roomy}{seconds:2} s"
        ink = "alert" if seconds <= _URGENT_S else ""
    text = fit(prompt.text, box.width - width(clock) - 2)
    strip = box.centred(width(text + clock) + 2, 1)
    if prompt.mine:
        canvas.fill(strip, "gold")
    canvas.spans(strip.x + 1, box.y, [(text, "strong" if prompt.mine else ""), (clock, ink)])
    canvas.button(strip, prompt.key)
