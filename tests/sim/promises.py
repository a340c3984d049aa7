"""What must hold in every run, whatever the faults."""

import io
import itertools
from collections import defaultdict

from p2p_hearts.peer.messages import Records, read_message
from p2p_hearts.peer.view import Outcome
from p2p_hearts.table.audit import Verdict, audit
from p2p_hearts.table.entry import CardPlay, Commit, Entry, Give, Pick, Reveal, Share, Shuffle
from p2p_hearts.table.transcript import Kind, Record
from p2p_hearts.wire.codec import Malformed
from tests.sim.broken import require
from tests.sim.vote_promises import VoteWatch


class Wiretap:
    """Reads every entry on the wire, with no referee, and checks those of honest seats."""

    def __init__(self, world):
        self._bodies = {}
        self._kinds = defaultdict(lambda: defaultdict(dict))  # by game, round and seat
        self._seen = set()
        self._shared_under = {}  # by machine and earlier log
        world.tap, world.journal_tap = self, self._journalled
        VoteWatch(world)

    def _journalled(self, node, memo):
        """An entry on the disk is as good as said, even if a crash kept it off the wire."""
        if isinstance(memo, Record) and memo.kind is Kind.ENTRY:
            self._note(node, Entry.read(memo.data))

    def __call__(self, node, data):
        if (node, data) in self._seen:
            return
        try:
            message = read_message(data)
            records = message.records if isinstance(message, Records) else ()
            for record in (each for each in records if each.kind is Kind.ENTRY):
                self._note(node, Entry.read(record.data))
                self._seen.add((node, data))
        except Malformed:
            require(node.hostility, "an honest peer sends only well-formed messages")

    def _note(self, node, entry):
        index = node.chain.index(entry.game)
        charter = None if index is None else node.chain.logs[index].charter
        if charter is None or entry.seat not in charter.seats_of(node.me):
            return
        if node.hostility and not entry.is_signed_with(charter.players[entry.seat].key):
            return  # a damaged copy, which must not replace our note of the true one
        kind = type(entry.content())
        self._kinds[entry.game][entry.round][entry.seat] = kind
        if node.hostility:
            return
        body = self._bodies.setdefault((entry.game, entry.round, entry.seat), entry.body)
        require(body == entry.body, "an honest seat never signs a round twice")
        if kind is Share and (previous := charter.terms.previous):
            sequel = self._shared_under.setdefault((node, previous.game), entry.game)
            require(sequel == entry.game, "no deal is shared under two sequels of one log")
        rules = charter.rules
        needs = {Share: (Shuffle, rules.seats), Give: (Pick, rules.seats)}
        needed, count = (
            (CardPlay, len(rules.deck)) if kind is Reveal else needs.get(kind, (None, 0))
        )
        require(self._this_hand(entry).count(needed) >= count, "no card is shown early")

    def _this_hand(self, entry):
        kinds = []
        for round in reversed(range(entry.round)):
            kinds += self._kinds[entry.game][round].values()
            if Commit in kinds:
                break
        return kinds


def check_logs(world):
    honest = [node for node in world.nodes if not node.hostility]
    machines = {node.me for node in honest}
    logs = [log for node in honest for log in node.chain.logs]
    for log in logs:
        accused = {log.charter.players[seat].machine for seat in log.fouls}
        require(not accused & machines, "no honest seat is accused")
    # A machine that died for good had no chance to compare notes.
    logs = [log for node in honest if node.up for log in node.chain.logs]
    for one, other in itertools.combinations(logs, 2):
        common = min(one.referee.round, other.referee.round)
        same = one.referee.rounds[common] == other.referee.rounds[common]
        if one.charter.game == other.charter.game and not same:
            require(one.fouls or other.fouls, "honest logs never differ without evidence")


def _only_strangers_went_on(charters):
    """Whether, after a change without a quorum, a charter has none of the people from before it."""
    people = [{each.key for each in charter.players if not each.bot} for charter in charters]
    for i, (known, later) in enumerate(itertools.pairwise(people)):
        if 2 * len(known & later) <= len(known):
            return any(not known & each for each in people[i + 1 :])
    return False


def check_endings(world):
    """Every honest machine that is alive ends with a transcript that says what its screen said."""
    hostile = {node.me for node in world.nodes if node.hostility}
    audits = {}
    for node in (node for node in world.nodes if node.up and not node.hostility):
        require(node.ended, "the game ends once the faults stop")
        seated = node.peer.machine.seat is not None
        require(node.ended.outcome is Outcome.FINISHED or not seated, "a seat sees the game out")
        if not node.chain.logs:
            continue
        data = node.transcript()
        found = audits[data] = audits.get(data) or audit(io.BytesIO(data))
        require(found.parts, f"the transcript is sound: {found.reason}")
        for part in found.parts:
            culprits = {part.charter.players[each.seat].machine for each in part.accusations}
            require(culprits <= hostile, "no honest seat is accused")
        if _only_strangers_went_on([log.charter for log in node.chain.logs]):
            require(found.verdict is not Verdict.FAIR, "a strangers' ending is not the game's")
        elif node.ended.outcome is Outcome.FINISHED:
            require(found.verdict in (Verdict.FAIR, Verdict.CHEATING), "a finished game verifies")
            require(found.match.totals == node.last.game.totals, "the transcript has the scores")
    return list(audits.values())
