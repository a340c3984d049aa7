"""Whether to take up a fully signed charter that validly follows one of our logs."""

from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.room import SILENCE_S, Room
from p2p_hearts.table.charter import Charter
from p2p_hearts.table.log import Log
from p2p_hearts.table.succession import is_same_game, stayers


def should_follow(machine: Machine, room: Room, charter: Charter, place: int) -> bool:
    before, *rivals = machine.chain.logs[place - 1 :]
    if rivals:
        # Votes that crossed can complete two charters. All move to the same one, before any card.
        dealt = any(log.referee.checked.deals or _has_shared(machine, log) for log in rivals)
        if dealt or _rank(charter) <= _rank(rivals[0].charter):
            return False
    if machine.me in charter.people:
        return True
    staying = {before.charter.players[seat].machine for seat in stayers(before.charter, charter)}
    if _undoes_a_score(before, charter, is_same_game(before.charter, len(staying))):
        return False
    if 2 * len(staying) >= len(before.charter.people):
        return True
    # A few cannot take the game with them while anyone else is still playing it.
    if rivals and machine.seat is not None:
        return False
    games = [log.charter.game for log in (before, *rivals)]
    statuses = [room.status(other) for other in room.others if other not in staying]
    if any(status and status.game in games for status in statuses):
        return False
    return machine.seat is None or (bool(staying) and machine.now > SILENCE_S)


def _rank(charter: Charter) -> tuple[int, bytes]:
    """A later attempt leaves more people out, so the smaller table wins."""
    return -len(charter.people), charter.game


def _has_shared(machine: Machine, log: Log) -> bool:
    referee = log.referee
    sharing = referee.checked.shuffles == log.charter.rules.seats
    return sharing and any(seat in referee.entered for seat in log.charter.seats_of(machine.me))


def _undoes_a_score(log: Log, charter: Charter, majority: bool) -> bool:
    """A majority may have missed the last trick of a hand that we scored, but no more than that."""
    referee, previous = log.referee, charter.terms.previous
    end = previous.rounds + majority * charter.rules.seats if previous else 0
    return len(referee.scores_within(end)) < len(referee.scores_within(referee.round))
