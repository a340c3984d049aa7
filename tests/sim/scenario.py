"""One seed, one faulty game: who plays, what goes wrong and when, and whether promises hold."""

from collections import Counter
from dataclasses import dataclass, replace

from p2p_hearts.peer.commands import Leave
from p2p_hearts.peer.machine import PlayMode
from p2p_hearts.peer.view import Outcome
from tests.sim import hostile, promises
from tests.sim.broken import require
from tests.sim.person import Person
from tests.sim.world import AUTO, World

HOSTILE_S = 90  # partitions, kills and hostile seats begin within this time
FAULTS_S = 240  # loss, duplication, delay and crashes at writes go on until then
SETTLING_S = 1500


@dataclass(frozen=True)
class Result:
    hands: int  # scored while the faults lasted
    tally: Counter
    transcripts: tuple


def simulate(seed, hands):
    """Raises `Broken`.

    A third of the seeds have only faults that must leave the table whole. A sixth have a good
    network, one altered program, and a player who goes, so that a vote is there to be spoiled.
    """
    world = World(seed)
    random, mild, one_liar = world.random, seed % 3 == 0, seed % 6 == 1
    promises.Wiretap(world)
    seats = random.choice([3, 4, 4, 4, 4, 4, 5, 6])
    people = random.choice([seats, seats, random.randint(2, seats)])
    mode = replace(AUTO, patience_s=600 if mild else random.choice([5, 10, 20]))
    variant = random.choice([[], [], ["moon=choose"], ["passing=scatter"] if seats > 3 else []])
    nodes = world.table(
        people, [f"seats={seats}", f"hands={hands}", *variant], mode, spectators=True
    )
    (world.loss,) = random.choices([0.01, 0.05, 0.25], weights=[7, 2, 1])
    world.duplication = random.choice([0, 0.2])
    world.is_prompt = one_liar
    world.loss = 0.01 if one_liar else world.loss
    world.delay_s = random.choice([0.005, 0.02, 0.06])
    world.reaction_s = world.delay_s * 2
    world.think_s = lambda: 20 if random.random() < 0.003 else random.uniform(0, 0.1)
    tally = Counter()
    require(world.run(lambda: all(node.disk for node in nodes), 300), "the lobby fills")
    faults = _Faults(world, nodes, tally)
    liars = random.sample(nodes, 1 if one_liar else random.randint(1, min(3, people - 1)))
    if one_liar:
        kind = random.choice([*hostile.VOTE_KINDS, random.choice(hostile.KINDS)])
        kind(liars[0], lambda entry: random.random() < 0.2)
        faults.plan(1, [faults.leave, faults.kill_for_good, faults.isolate, faults.latecomer])
    else:
        faults.plan_many(mild)
        for node in liars if not mild and random.random() < 0.7 else ():
            kind = random.choice(hostile.KINDS)
            kind(node, lambda entry: random.random() < (0.5 if entry.round > 40 else 0.04))
    for node in nodes:
        if not (mild or node.hostility) and random.random() < 0.3:
            Person(node)
            tally["person at the screen"] += 1

    def over():
        return all(_is_done(n) or n.hostility or n in faults.dead for n in world.nodes)

    hostile_s = FAULTS_S if one_liar else HOSTILE_S
    world.run(over, hostile_s)
    faults.pacify()
    world.run(over, FAULTS_S - hostile_s)
    faults.stop()
    faulty_hands = max(len(node.chain.scores()) for node in world.nodes if not node.hostility)
    world.run(over, SETTLING_S)
    honest = [node for node in world.nodes if not node.hostility]
    promises.check_logs(world)
    audits = promises.check_endings(world)
    if mild:
        whole = [node for node in nodes if len(node.chain.logs) == 1]
        require(whole == nodes, "nobody is replaced while the others are patient")
        totals = {node.last.game.totals for node in nodes}
        require(len(totals) == 1, "one table has one result")
    tally.update(type(n.hostility).__name__ for n in nodes if n.hostility and n.hostility.target)
    tally["new charters"] = max((len(found.parts) - 1 for found in audits), default=0)
    return Result(faulty_hands, tally, tuple(node.transcript() for node in honest))


def _is_done(node):
    """Whoever leaves comes back with `resume`."""
    return node.up and node.ended and node.ended.outcome is not Outcome.LEFT


class _Faults:
    def __init__(self, world, nodes, tally):
        self.world, self.nodes, self.tally = world, nodes, tally
        self.random, self.on, self.dead = world.random, True, set()

    def plan(self, count, kinds):
        for fault in self.random.choices(kinds, k=count):
            self.world.later(self.random.uniform(0, 30), lambda fault=fault: self._strike(fault))

    def plan_many(self, mild):
        kinds = [self.halves, self.one_way, self.one_link, self.isolate, self.kill, self.kill_all]
        kinds += [self.watcher] if mild else [self.latecomer, self.leave, self.kill_for_good]
        self.plan(self.random.randint(1, 6), kinds)
        for node in self.nodes:
            node.crash = self._crash_at_write
            node.after_crash = lambda node=node: self._revive(node, self.random.uniform(0, 4))

    def stop(self):
        self.on = False
        self.world.loss = self.world.duplication = 0

    def pacify(self):
        self.world.cuts.clear()
        for node in self.nodes:
            if node.hostility:
                node.hostility.stopped = True

    def _strike(self, fault):
        if any(node.running for node in self.nodes):
            self.tally[fault.__name__] += 1
            fault(self.random.choice(self.nodes))

    def _spell(self):
        return self.random.choice([2, 8, 30]) * self.random.uniform(0.5, 1)

    def _others(self, *some):
        return [node for node in self.world.nodes if node not in some]

    def _cut(self, some, others, both_ways=True):
        self.world.later(self._spell(), self.world.cut(some, others, both_ways))

    def halves(self, node):
        half = self.random.sample(self.nodes, len(self.nodes) // 2)
        self._cut(half, self._others(*half))

    def one_way(self, node):
        self._cut(*self.random.sample([[node], self._others(node)], 2), both_ways=False)

    def one_link(self, node):
        self._cut([node], [self.random.choice(self._others(node))])

    def isolate(self, node):
        self._cut([node], self._others(node))

    def kill(self, node):
        if node.running:
            node.kill()
            self._revive(node, self._spell())

    def kill_all(self, _):
        for node in self.nodes:
            self.kill(node)

    def kill_for_good(self, node):
        if node.running:
            node.kill()
            self.dead.add(node)

    def leave(self, node):
        if node.running and node.peer.game:
            node.send(Leave())
            self.world.later(
                0.5, lambda: node.up and (node.kill(), self._revive(node, self._spell()))
            )

    def latecomer(self, contact, mode=AUTO):
        if contact.running and contact.peer.game:
            late = self.world.pair(self.world.add(f"Late {len(self.world.nodes)}", mode), contact)
            if not mode.watching and self.random.random() < 0.2:
                hostile.Idler(late, None).target = "from the start"

    def watcher(self, contact):
        self.latecomer(contact, PlayMode(watching=True, paced=False))

    def _crash_at_write(self):
        if self.on and self.random.random() < 0.01:
            self.tally["crash at a write"] += 1
            return self.random.choice(["torn", "unsent"])
        return None

    def _revive(self, node, delay_s):
        self.world.later(delay_s, node.resume)
