"""What changes around the table, told line by line: absences, pauses, polls and nudges."""

from p2p_hearts.peer.view import GameView, Poll, RoomView
from p2p_hearts.present import offers, words

_NUDGE_REMINDERS_S = (30, 10)


def room_told(game: GameView, old: RoomView, room: RoomView) -> list[str]:
    """What has changed in the room."""
    said = []
    lost, was_lost = ({absence.seat for absence in view.absent} for view in (room, old))
    if lost - was_lost:
        said.append(words.missing(game, room, 0))
    people = {seat for seat, player in enumerate(game.players) if not player.run_by}
    said += [f"{words.who(game, seat)} is back." for seat in sorted(people & was_lost - lost)]
    for seat in sorted(({*room.away} ^ {*old.away}) & people - lost):
        whose = "your seat" if seat == game.seat else f"the seat of {words.who(game, seat)}"
        said.append(f"A bot {'now' if seat in room.away else 'no longer'} minds {whose}.")
    if room.paused_by and not old.paused_by:
        said.append(f"Paused by {room.paused_by}. Type unpause to go on.")
    if old.paused_by and not room.paused_by:
        said.append("The pause is over.")
    said += _poll_told(old.poll, room.poll) + _nudge_told(game, old, room)
    if room.elsewhere and room.elsewhere != old.elsewhere:
        said += [*offers.elsewhere_lines(room.elsewhere), "Type rejoin to do so."]
    if room.can_sit and not old.can_sit:
        said.append("Type sit to take a bot's seat at the next deal.")
    return said


def _poll_told(old: Poll | None, poll: Poll | None) -> list[str]:
    """New terms are told in full. While they stand, only what has changed is."""
    if poll is None or poll == old:
        return []
    lines = offers.poll_lines(poll)
    if old and old.number == poll.number:
        return [line for line in lines if line not in offers.poll_lines(old)]
    lines.insert(0, "The offer has changed." if old else offers.poll_title(poll))
    if poll.agreed:
        return lines
    forgive = ", or forgive to do so without the charge" if poll.may_forgive else ""
    wait = " You can also wait." if offers.worth_waiting_for(poll) else ""
    return [*lines, f"Type go to go on{forgive}.{wait}"]


def _nudge_told(game: GameView, old: RoomView, room: RoomView) -> list[str]:
    nudge, was = room.nudge, old.nudge
    if not nudge:
        return []
    marks = (*_NUDGE_REMINDERS_S, 0) if game.seat in nudge.seats else ()
    if was and was.seats == nudge.seats:
        is_due = any(nudge.clock.left_s <= mark < was.clock.left_s for mark in marks)
        return [offers.nudge_text(game, nudge, nudge.clock.left_s)] * is_due
    return [offers.nudge_text(game, nudge, nudge.clock.left_s)]
