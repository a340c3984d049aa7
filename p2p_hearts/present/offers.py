"""When the table cannot go on as it is: the offer to go on, a nudge, and a game elsewhere."""

import math

from p2p_hearts.peer.commands import GoOn
from p2p_hearts.peer.view import Elsewhere, GameView, Leaver, Nudged, Poll
from p2p_hearts.present import words
from p2p_hearts.present.pacing import Follower
from p2p_hearts.table.events import Cause
from p2p_hearts.wire.phrases import counted, listed

# An answer this soon after the terms changed was meant for the old terms.
READING_S = 1.5
CHANGED = "The offer has just changed. Read it, and answer again."
_CAUSES = {Cause.LOST: "is not answering", Cause.LEFT: "has left", Cause.CHEATED: "cheated"}


class Offer:
    """The poll that is on show. A yes goes to exactly that poll, and only once it could be read."""

    def __init__(self, follower: Follower) -> None:
        self._follower = follower
        self._number: int | None = None  # of the latest poll, even if it is gone
        self._is_open = False
        self._seen_at = self._changed_at = -math.inf

    def tick(self) -> bool:
        """Call before each showing. True if there is a new question to ask."""
        poll, now = self._follower.room.poll, self._follower.now
        was_open, self._is_open = self._is_open, poll is not None
        if was_open:
            self._seen_at = now
        if not poll or (was_open and poll.number == self._number):
            return False
        if poll.number != self._number and now < self._seen_at + READING_S:
            self._changed_at = now
        self._number = poll.number
        return not poll.agreed

    def accept(self, forgive: bool) -> str:
        """Returns why not, or an empty string."""
        poll = self._follower.room.poll
        if not poll:
            return "There is no offer to go on."
        if self._follower.now < self._changed_at + READING_S:
            return CHANGED
        if forgive and not poll.may_forgive:
            return "There is no charge that you can forgive."
        self._follower.table.send(GoOn(forgive, poll.number))
        return ""


def poll_title(poll: Poll) -> str:
    names = listed([leaver.name for leaver in poll.leavers])
    return f"Go on without {names}?" if names else "Go on?"


def poll_lines(poll: Poll) -> list[str]:
    """The exact terms: who goes, why, at what charge, and whose yes is still needed."""
    said = list(map(_fate, poll.leavers))
    seats = "A bot takes the seat" if len(poll.leavers) == 1 else "Bots take the seats"
    said.append(f"{seats}; an unfinished hand is dealt again.")
    if not poll.same_game:
        said.append("Too few stay: it counts as a new game, from these scores.")
    if poll.forgiven_by and not poll.agreed:
        said.append(f"{listed(poll.forgiven_by)} would forgive the charge.")
    if not poll.agreed:
        said.append(f"All who stay must agree. Not yet: {listed(['you', *poll.waiting_for])}.")
    elif poll.waiting_for:
        said.append(f"You agreed. All who stay must. Not yet: {listed(poll.waiting_for)}.")
    else:
        said.append("All have agreed. Starting again…")
    return said


def _fate(leaver: Leaver) -> str:
    charge = counted(leaver.charge, "point") if leaver.charge else "nothing"
    return f"{leaver.name} {leaver.why or _CAUSES[leaver.cause]}, and would be charged {charge}."


def worth_waiting_for(poll: Poll) -> str:
    """The leavers who may yet come back, if all of them may; else empty."""
    if any(leaver.cause is not Cause.LOST for leaver in poll.leavers):
        return ""
    return listed([leaver.name for leaver in poll.leavers])


def nudge_text(game: GameView, nudge: Nudged, left_s: float) -> str:
    seconds = math.ceil(left_s)
    if game.seat in nudge.seats:
        if not seconds:
            return "Wake up! The others may now go on without you."
        return f"Wake up! Choose in {seconds} s, or they may go on without you."
    nudged = words.whom(game, nudge.seats)
    if not seconds:
        return f"The time is up for {nudged}."
    return f"Nudged: {nudged} must choose within {seconds} s."


def elsewhere_lines(elsewhere: Elsewhere) -> list[str]:
    if elsewhere.is_real:
        weight = "Most of the people are there, so that is the real game, and this one is not."
    else:
        weight = "That game has no better claim than this one."
    return [elsewhere.text, weight, "If you rejoin them, you give up the game here."]
