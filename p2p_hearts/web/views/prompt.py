"""The line that says what the table waits for, and the buttons beside it."""

from functools import partial

from p2p_hearts.peer.commands import Nudge, Pause, StepAway, TakeSeat
from p2p_hearts.peer.view import GameView, Question, Stage
from p2p_hearts.present import words
from p2p_hearts.present.pacing import NUDGE_HINT_S, Follower, awaited
from p2p_hearts.rules import PASS_SIZE
from p2p_hearts.web.sitting import Sitting
from p2p_hearts.web.views.parts import Json, Offers

_SHORT_DUTY_CHARS = 18


def asked(sitting: Sitting) -> Question | None:
    """The question, unless something other than the guest is about to answer it."""
    game, room = sitting.follower.game, sitting.follower.room
    held_up = room.paused_by or room.fraud or sitting.playing_out
    return None if held_up or not game or game.seat in room.away else sitting.follower.question


def is_scattered(question: Question) -> bool:
    return len(set(question.view.receivers)) > 1


def prompt_for(sitting: Sitting, game: GameView, offers: Offers) -> tuple[str, list[Json]]:
    follower, send = sitting.follower, sitting.table.send
    room, question, buttons = follower.room, asked(sitting), []
    if room.paused_by:
        go_on = offers.add("unpause", "Go on", partial(send, Pause(False)), first=True)
        return f"Paused by {room.paused_by}.", [go_on] * (game.seat is not None)
    if room.wants_seat and game.seat is None:
        return "You take a bot's seat at the next deal.", []
    if room.can_sit:
        sit = offers.add("sit", "Take a seat", partial(send, TakeSeat()), first=True)
        return "You can take a bot's seat at the next deal.", [sit]
    if game.seat in room.away:
        back = offers.add("back", "I'm back", partial(send, StepAway(False)), first=True)
        return "A bot is minding your seat.", [back]
    if game.stage is Stage.PLAYING and game.public.settled and len(game.cards) > 1:
        label = "Stop" if sitting.playing_out else "Play the rest"
        buttons.append(offers.add(f"rest:{label}", label, sitting.toggle_playing_out))
    if not question:
        if room.can_nudge and follower.turn_s >= NUDGE_HINT_S:
            buttons.append(offers.add("nudge", "Nudge", partial(send, Nudge())))
        return _waiting(follower, game), buttons
    if sitting.hint and sitting.hint[0] == question.number:
        return f"Hint: {words.named(sitting.hint[1])}. {sitting.hint[2]}", buttons
    if sitting.is_alone and not buttons:
        buttons.append(offers.add("hint", "Hint", partial(sitting.ask_for_hint, question)))
    if not question.passing:
        duty = words.duty(game)  # a long one goes alone, so that it keeps to one line
        return duty if len(duty) > _SHORT_DUTY_CHARS else f"Your turn. {duty}", buttons
    cards = "" if is_scattered(question) else f"{PASS_SIZE} cards "
    return f"Pass {cards}{words.pass_way(game)}.", buttons


def _waiting(follower: Follower, game: GameView) -> str:
    if follower.resting:
        return words.takes(game, follower.resting)
    if missing := words.missing(game, follower.room, follower.room_age_s):
        return missing
    if game.public.awaits_moon_choice:
        others = [seat for seat in game.waiting_for if seat != game.seat]
        return f"{words.whom(game, others)} is deciding on the moon." if others else ""
    if game.stage is Stage.DEALING:
        return "Shuffling and dealing…"
    if game.stage is Stage.PLAYING and not game.public.plays:
        return f"Waiting for the {game.public.rules.opening_card.pretty}."
    others = [seat for seat in awaited(follower, game) if seat != game.seat]
    to_pass = " to pass" if game.stage is Stage.PASSING else ""
    return f"Waiting for {words.whom(game, others)}{to_pass}." if others else ""
