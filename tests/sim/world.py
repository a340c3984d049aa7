"""Real peers on a fake clock, wire and disk. Everything that happens follows from one seed."""

import heapq
import itertools
import random

from p2p_hearts.peer.commands import Answer, ChooseMoon
from p2p_hearts.peer.effects import Signed
from p2p_hearts.peer.gathering import Continued, Plan, PlannedSeat
from p2p_hearts.peer.machine import Machine, PlayMode
from p2p_hearts.peer.peer import Peer
from p2p_hearts.peer.view import QuestionKind
from p2p_hearts.rules import Rules
from p2p_hearts.runtime import journal
from p2p_hearts.table import transcript
from p2p_hearts.table.keyring import Keyring

TICK_S = 0.5
AUTO = PlayMode(auto=True, paced=False)
NAMES = ("Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal")


class Node:
    """One machine. Only `disk` outlives a crash."""

    def __init__(self, world, name, mode, identity=None):
        self.world, self.name, self.mode = world, name, mode
        fresh = world.random.randbytes
        self.keys = Keyring(name, fresh(32), identity or fresh(32), fresh(32))
        self.me = self.keys.machine
        self.disk = b""
        self.updates = []
        self.hostility = None
        self.crash = lambda: None  # called at each journal write: "torn", "unsent" or None
        self.after_crash = lambda: None
        self.person = lambda updates: None  # whoever is at the screen
        self.up = self.had_outage = False
        self._boot()

    def _boot(self):
        self.peer = Peer(Machine(self.keys, self.mode, self.world.random.randbytes))
        self._unwritten, self._inbox, self._commands = [], [], []
        self.up, self._due = True, None
        self.wake()

    def __repr__(self):
        return self.name

    @property
    def chain(self):
        return self.peer.machine.chain

    @property
    def ended(self):
        return self.peer.machine.ended

    @property
    def running(self):
        return self.up and not self.ended

    @property
    def last(self):
        return self.updates[-1]

    def events(self, kind):
        return [update.event for update in self.updates if isinstance(update.event, kind)]

    def transcript(self):
        return transcript.write_transcript(self.chain.version, self.chain.records())

    def send(self, command):
        self._commands.append(command)
        self.wake()

    def deliver(self, sender, data):
        if self.running:
            self._inbox.append((sender, data))
            self.wake()

    def kill(self):
        self.up, self.had_outage = False, True

    def resume(self):
        pages, end = journal.read_pages(self.disk)
        self.disk = self.disk[:end]
        name = next(page.name for page in reversed(pages) if isinstance(page, Signed))
        self.keys = Keyring(name, self.me, self.keys.identity, self.keys.sitting)
        self._boot()
        self.peer.resume(pages)

    def wake(self, delay_s=None):
        delay_s = delay_s or self.world.reaction_s
        due = self.world.now + delay_s
        if self._due is None or due < self._due:
            self._due = due
            self.world.later(delay_s, lambda: self._due == due and self._step())

    def _step(self):
        self._due = None
        if not self.running:
            return
        world, inbox, commands = self.world, self._inbox, self._commands
        self._inbox, self._commands = [], []
        effects = self.peer.step(world.now, inbox, commands)
        world.step_tap(self, inbox, commands, effects)
        self._unwritten += effects.memos
        if effects.must_sync and not self._sync():
            self.kill()
            self.after_crash()
            return
        for machine, data in effects.sends:
            world.transmit(self, machine, data)
        for ask in effects.asks:
            self._think(ask.question)
        self.updates += effects.updates
        self.person(effects.updates)
        self.wake(None if effects.busy else TICK_S)

    def _sync(self):
        memos, self._unwritten = self._unwritten, []
        data, crash = b"".join(map(journal.write_page, memos)), self.crash()
        if crash == "torn":
            # A journal's first write is a rename, so it is whole or absent.
            if self.disk and data:
                self.disk += data[: self.world.random.randrange(len(data))]
        else:
            self.disk = (self.disk or journal.HEADER) + data
            for memo in memos:
                self.world.journal_tap(self, memo)
        return crash is None

    def _think(self, question):
        random, view, peer = self.world.random, question.view, self.peer
        if question.kind is QuestionKind.MOON:
            answer = ChooseMoon(question.number, random.random() < 0.5)
        elif question.passing:
            answer = Answer(question.number, tuple(random.sample(view.cards, 3)))
        else:
            answer = Answer(question.number, (random.choice(view.legal),))
        self.world.later(self.world.think_s(), lambda: self.peer is peer and self.send(answer))


def planned(rules, nodes, **terms):
    """The plan that a room would make for these nodes, by seat, with None for a bot."""
    seats = (n and PlannedSeat(n.keys.name, n.keys.signer.key, n.me) for n in nodes)
    return Plan(rules, tuple(seats), **terms)


class World:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.now = 0.0
        self.nodes, self._filling = [], []
        self.loss = self.duplication = 0.0
        self.delay_s = self.reaction_s = 0.002
        self.cuts = []  # (from, to) pairs of nodes
        self.think_s = lambda: 0.05
        self.tap = self.journal_tap = lambda node, what: None
        self.step_tap = lambda node, inbox, commands, effects: None
        self._agenda, self._order = [], itertools.count()
        self.is_prompt = True  # messages arrive in time, but for the outages of single machines

    def later(self, delay_s, action):
        heapq.heappush(self._agenda, (self.now + delay_s, next(self._order), action))

    def run(self, until, limit_s=3600):
        """Whether `until()` came true within the limit, in simulated time."""
        deadline = self.now + limit_s
        while not until():
            if not self._agenda or self._agenda[0][0] > deadline:
                self.now = deadline
                return False
            self.now, _, action = heapq.heappop(self._agenda)
            action()
        return True

    def wait(self, seconds):
        self.run(lambda: False, seconds)

    def add(self, name=None, mode=AUTO, identity=None):
        self.nodes.append(Node(self, name or NAMES[len(self.nodes)], mode, identity))
        return self.nodes[-1]

    def pair(self, guest, contact):
        """The guest takes a free seat of a table that is filling, or else visits its game."""
        filling = next((each for each in self._filling if contact in each[0]), None)
        if filling and not guest.mode.watching:
            filling[0].append(guest)
            self._seat_if_full(*filling)
        else:
            guest.peer.visit(contact.me)
        return guest

    def table(self, people=4, rules=(), mode=AUTO, bots=None, spectators=False):
        """People at a new table. With fewer `bots` than free seats, it waits for more to `pair`."""
        rules = Rules.parse(rules)
        nodes = [self.add(mode=mode) for _ in range(people)]
        wanted = people if bots is None else rules.seats - bots
        self.fill(nodes, wanted, rules, spectators)
        return nodes

    def fill(self, nodes, wanted, rules, spectators):
        """The table begins once it has the `wanted` number of people."""
        self._filling.append(([*nodes], wanted, rules, spectators))
        self._seat_if_full(*self._filling[-1])

    def _seat_if_full(self, nodes, wanted, rules, spectators):
        if len(nodes) == wanted:
            self._filling.remove((nodes, wanted, rules, spectators))
            plan = planned(rules, [*nodes, *[None] * (rules.seats - wanted)], spectators=spectators)
            for node in nodes:
                node.peer.gather(plan)

    def carry_on(self, chain, seats, holder):
        """A new table, with these nodes by seat, continues a game whose file `holder` has."""
        referee = chain.head.referee
        earlier = Continued(referee.charter.game, referee.round, referee.match.totals)
        plan = planned(referee.charter.rules, seats, continued=earlier)
        for node in filter(None, seats):
            node.peer.gather(plan, chain.records() if node is holder else ())

    def cut(self, some, others, both_ways=True):
        pairs = list(itertools.product(some, others))
        pairs += [(b, a) for a, b in pairs] if both_ways else []
        self.cuts += pairs
        lone = [side for side in (some, others) if len(side) == 1]
        for node in itertools.chain(*(lone or (some, others))):
            node.had_outage = True
        return lambda: [self.cuts.remove(pair) for pair in pairs if pair in self.cuts]

    def transmit(self, sender, machine, data):
        receiver = next((node for node in self.nodes if node.me == machine), None)
        for packet in sender.hostility(receiver, data) if sender.hostility else [data]:
            self.tap(sender, packet)
            if receiver is None or (sender, receiver) in self.cuts:
                continue
            for _ in range(1 + (self.random.random() < self.duplication)):
                if self.random.random() >= self.loss:
                    delay_s = self.random.expovariate(1 / self.delay_s)
                    self.later(delay_s, lambda packet=packet: receiver.deliver(sender.me, packet))
