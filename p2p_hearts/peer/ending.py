"""When a machine's part in a game is over: it left, it won or lost, or the table fell silent."""

from p2p_hearts.peer.catchup import what_we_have
from p2p_hearts.peer.lookout import OVERRUN_S
from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.manners import Manners
from p2p_hearts.peer.messages import Have
from p2p_hearts.peer.room import Room
from p2p_hearts.peer.view import Ended, Outcome
from p2p_hearts.table.deal import Phase

FAREWELL_S = 20


class Ending:
    """After the deciding card a machine stays until the others have all that it has."""

    def __init__(self, machine: Machine, room: Room, manners: Manners) -> None:
        self._machine, self._room, self._manners = machine, room, manners
        self._progress: dict[bytes, Have] = {}
        self._over_s = 0.0

    def note(self, sender: bytes, have: Have) -> None:
        known = {m: each for m, each in self._progress.items() if m in self._room.neighbours}
        self._progress = {**known, sender: have}

    def leave(self, for_good: bool) -> None:
        machine = self._machine
        log = machine.chain.head
        if log.referee.match.winner is not None:
            self._finish()
            return
        self._manners.set(leaving=for_good)
        if log.fouls:
            story = " ".join(foul.accusation.text for foul in log.fouls.values())
            machine.ended = Ended(Outcome.FRAUD, f"The game stopped: {story}")
        else:
            machine.ended = Ended(Outcome.LEFT, "You left the game.")

    def tick(self, seconds: float) -> None:
        machine, others = self._machine, self._room.others
        log = machine.chain.head
        if any(seat in log.fouls for seat in log.charter.seats_of(machine.me)):
            self.leave(for_good=True)
        elif log.referee.match.winner is not None:
            self._over_s += seconds
            done = log.referee.deal.phase is Phase.DONE or log.fouls
            if (done and not self._anyone_behind()) or self._over_s > FAREWELL_S:
                self._finish()
        elif machine.seat is None:
            silence_s = min(self._room.absent().get(other, 0) for other in others)
            if silence_s > max(machine.conduct.patience_s, OVERRUN_S):
                machine.ended = Ended(Outcome.STOPPED, "The table has stopped answering.")

    def _anyone_behind(self) -> bool:
        """Whether a machine that may be listening may still need something that we hold."""
        if self._machine.seat is None:
            return False
        ours = what_we_have(self._machine.chain)
        # Just after a restart nobody has been heard yet, and nobody counts as absent.
        unheard = [m for m in self._room.others if not self._room.status(m)]
        listeners = {*self._room.heard_directly(), *unheard} - self._room.absent().keys()
        theirs = [self._progress.get(machine) for machine in listeners]
        return any(
            not have or have.history != ours.history or len(have.convicted) < len(ours.convicted)
            for have in theirs
        )

    def _finish(self) -> None:
        log = self._machine.chain.head
        match = log.referee.match
        winner = match.winner or 0
        text = f"{log.charter.players[winner].name} wins with {match.totals[winner]}."
        self._machine.ended = Ended(Outcome.FINISHED, text)
