"""What the table asks besides cards, and what a guest can ask of it."""

from functools import partial

from p2p_hearts.peer.commands import Nudge, Pause, Rejoin, StepAway
from p2p_hearts.peer.view import GameView
from p2p_hearts.present import words
from p2p_hearts.present.offers import elsewhere_lines, nudge_text, poll_lines, poll_title
from p2p_hearts.rules import sentences, timer_moon
from p2p_hearts.web.sitting import Sitting
from p2p_hearts.web.views.parts import Json, Offers


def carried(lender: str) -> str:
    return (
        f"{lender}'s laptop holds your cards and checks every move for you. Its screen never "
        "shows them, but it could see them, and so could someone listening on this network."
    )


def question(sitting: Sitting, game: GameView, offers: Offers) -> Json | None:
    follower, send = sitting.follower, sitting.table.send
    room = follower.room
    if follower.ended:
        return None
    lines, buttons = [accusation.text for accusation in room.fraud], []
    if (moon := follower.moon_question) and not (room.paused_by or game.seat in room.away):
        lines.append(f"You {sentences.feat(moon.view.public.sun)}! How shall it count?")
        for subtract, text in enumerate(sentences.moon_choices(moon.view, words.names(game))):
            choose, usual = partial(follower.send_moon, bool(subtract)), timer_moon(moon.view)
            buttons.append(
                offers.add(f"moon:{moon.number}:{subtract}", text, choose, subtract == usual)
            )
    if (elsewhere := room.elsewhere) and elsewhere.game != sitting.declined:
        rejoin = partial(send, Rejoin(elsewhere.game))
        lines += elsewhere_lines(elsewhere)
        buttons.append(
            offers.add(f"rejoin:{elsewhere.game}", "Rejoin them", rejoin, elsewhere.is_real)
        )
        buttons.append(offers.add("stay", "Stay here", partial(sitting.decline, elsewhere.game)))
    if poll := room.poll:
        lines += [poll_title(poll), *poll_lines(poll)]
        go_on, forgive = partial(sitting.go_on, False), partial(sitting.go_on, True)
        if not poll.agreed:
            buttons.append(offers.add(f"go-on:{poll.number}", "Go on", go_on, first=True))
        if not poll.agreed and poll.may_forgive:
            buttons.append(offers.add(f"forgive:{poll.number}", "Forgive and go on", forgive))
    elif nudge := room.nudge:
        lines.append(nudge_text(game, nudge, follower.left_s(nudge.clock)))
    return {"lines": lines, "offers": buttons} if lines else None


def menu(sitting: Sitting, game: GameView, offers: Offers) -> list[Json]:
    follower = sitting.follower
    room, send, buttons = follower.room, follower.table.send, []
    if game.seat is None or follower.won or follower.ended:
        return []
    if room.elsewhere and room.elsewhere.game == sitting.declined:
        buttons.append(offers.add("elsewhere", "The other game", partial(sitting.decline, "")))
    if room.can_nudge:
        buttons.append(offers.add("nudge", "Nudge", partial(send, Nudge())))
    if not room.paused_by:
        buttons.append(offers.add("pause", "Pause the table", partial(send, Pause(True))))
    if game.seat not in room.away:
        buttons.append(offers.add("away", "Let a bot play", partial(send, StepAway(True))))
    return buttons
