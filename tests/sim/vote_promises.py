"""The promises of protocol/reseating.md, checked at every step from outside the peer.

The first is checked by the wiretap, which sees every Share, and the fifth by `check_endings`.
"""

from collections import defaultdict

from p2p_hearts.peer import commands
from p2p_hearts.peer.effects import Signed
from p2p_hearts.peer.messages import Presence, read_message
from p2p_hearts.table.charter import Charter
from p2p_hearts.table.events import Cause
from p2p_hearts.wire.codec import Malformed
from tests.sim.broken import require

SILENT_S, OVERDUE_S, UNANSWERED_S = 10, 22, 42  # the least that the specification allows
_STEP_S = 0.1


class _Witness:
    """What one honest machine has been told and shown since it last started."""

    def __init__(self, node):
        self.peer, self.since = node.peer, node.world.now
        self.news = {}  # by author: the number of the newest status, and when it came
        self.logs, self.history, self.waiting_since = list(node.chain.logs), None, node.world.now
        self.polls, self.yeses, self.chosen = {}, set(), set()
        self.asked_at, self.was_away = None, False


def _price(leaver, forgive):
    return leaver.seat, 0 if forgive and leaver.cause is not Cause.CHEATED else leaver.charge


class VoteWatch:
    def __init__(self, world):
        self._world, self._witnesses = world, {}
        self._signed_out = defaultdict(set)  # by machine and log; a signature outlasts its grounds
        self._leavers = set()
        world.step_tap = self

    def __call__(self, node, inbox, given, effects):
        if any(isinstance(each, commands.Leave) for each in given):
            self._leavers.add(node)
        if node.hostility or not node.chain.logs:
            return
        seen = self._witnesses.get(node)
        if seen is None or seen.peer is not node.peer:
            seen = self._witnesses[node] = _Witness(node)
        self._note_news(seen, inbox)
        self._note_answers(seen, given, effects.updates)
        for memo in effects.memos:
            if isinstance(memo, Signed) and memo.gatherer is None:
                self._check_signature(node, seen, Charter.read(memo.charter))
        head = node.chain.head
        if head is not seen.logs[-1]:
            if node.me in seen.logs[-1].charter.people:
                self._check_move(node, seen)
            seen.logs, seen.asked_at = list(node.chain.logs), None
        if head.referee.history != seen.history:
            seen.history, seen.waiting_since = head.referee.history, node.world.now

    def _note_news(self, seen, inbox):
        honest = {node.me for node in self._world.nodes if not node.hostility}
        for sender, data in inbox:
            try:
                message = read_message(data) if sender in honest else None
            except Malformed:
                continue
            if isinstance(message, Presence):
                number, _ = seen.news.get(message.machine, (0, 0))
                if message.number > number:
                    seen.news[message.machine] = message.number, self._world.now

    def _note_answers(self, seen, given, updates):
        for command in given:
            if isinstance(command, commands.Rejoin):
                seen.chosen.add(command.game)
            elif isinstance(command, commands.GoOn) and seen.polls:
                poll = seen.polls[command.poll or max(seen.polls)]
                seen.yeses.add(tuple(_price(each, command.forgive) for each in poll.leavers))
        for update in updates:
            if poll := update.room.poll:
                seen.polls[poll.number] = poll
                seen.asked_at = seen.asked_at or self._world.now
            seen.was_away |= bool(update.game) and update.game.seat in update.room.away

    def _check_signature(self, node, seen, charter):
        previous, now = charter.terms.previous, self._world.now
        log = node.chain.logs[node.chain.index(previous.game)]
        price = tuple((each.seat, each.charge) for each in previous.departures)
        said_yes = node.mode.auto or seen.was_away or not price or price in seen.yeses
        require(said_yes, "a yes is to the exact terms on the screen")
        seen.asked_at = seen.asked_at or now
        signed_out = self._signed_out[node, previous.game]
        for each in previous.departures:
            machine = log.charter.players[each.seat].machine
            (leaver,) = (other for other in self._world.nodes if other.me == machine)
            if not leaver.hostility and leaver not in signed_out:
                own = self._has_grounds(node, seen, log, leaver, each.cause)
                require(own, "a departure is signed only on the machine's own grounds")
                liars = sum(bool(other.hostility) for other in self._world.nodes)
                faulty = node.had_outage or leaver.had_outage or not self._world.is_prompt
                in_time = not faulty and leaver.mode.auto and leaver not in self._leavers
                require(liars > 1 or not in_time, "one altered program gets nobody dropped")
            signed_out.add(leaver)

    def _has_grounds(self, node, seen, log, leaver, cause):
        if cause is not Cause.LOST:
            return cause is Cause.LEFT and leaver in self._leavers
        now = self._world.now + _STEP_S
        _, heard_at = seen.news.get(leaver.me, (0, seen.since))
        silent_s = min(SILENT_S, node.mode.patience_s) if node.mode.auto else SILENT_S
        owes = any(log.charter.players[s].machine == leaver.me for s in log.referee.waiting_for)
        return (
            now - heard_at >= silent_s
            or (owes and now - seen.waiting_since >= OVERDUE_S)
            or now - seen.asked_at >= UNANSWERED_S
        )

    def _check_move(self, node, seen):
        """The first charter that differs from the old chain is the one that moved the machine."""
        logs = node.chain.logs
        place = next(i for i, log in enumerate(logs) if log not in seen.logs)
        before, moved = logs[place - 1].charter, logs[place].charter
        if node.me not in moved.people and moved.game.hex() not in seen.chosen:
            staying = before.people.keys() & moved.people.keys()
            began = logs[0].charter.people_keys & before.people_keys
            is_quorum = 2 * len(staying) > len(before.people)
            is_quorum &= not began or 2 * len(began & moved.people_keys) > len(began)
            require(is_quorum, "only a quorum moves who did not sign")
