"""The party's simulator: whole machines on a fake clock, network and disk.

Everything above `Platform` is real: the loop, the store, the room, the peers and the API's `Party`.
One seed replays one run.
"""

import errno
import fnmatch
import hashlib
import heapq
import itertools
import math
import random
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from pathlib import Path

from p2p_hearts.api.opening import stored_node
from p2p_hearts.api.party import Party
from p2p_hearts.evening.agenda import Agenda
from p2p_hearts.evening.view import Ranked
from p2p_hearts.net import events
from p2p_hearts.net.code import TableCode
from p2p_hearts.peer.machine import PlayMode
from p2p_hearts.peer.view import Announcement, Ended
from p2p_hearts.rules import Rules
from p2p_hearts.runtime import opening
from p2p_hearts.runtime.home import Home
from p2p_hearts.runtime.node import Node, Participant
from p2p_hearts.runtime.setup import Setup
from p2p_hearts.runtime.workers import BotChoice

CODE = TableCode(7, ())
SHORT = ("hands=1", "passing=none", "pass-timer=0", "play-timer=0")
LINK_DIES_AFTER_S = 3
REACTION_S = 0.004
STEP_S = 1 / 16


@dataclass(frozen=True)
class FakeHome(Home):
    secret: bytes = b""

    def identity(self):
        return self.secret


class FakeDisk:
    """One run's hold on a laptop's files. After a crash nothing that it writes arrives."""

    def __init__(self, laptop):
        self._laptop, self._files, self.is_dead = laptop, laptop.files, False
        self._locks = set()

    def read(self, path, most):
        if path not in self._files:
            raise FileNotFoundError(errno.ENOENT, "No such file or directory")
        return self._files[path][: most + 1]

    def size(self, path):
        return len(self._files[path]) if path in self._files else None

    def listing(self, folder, pattern):
        found = [p for p in self._files if fnmatch.fnmatch(str(p), str(folder / pattern))]
        return [(path, float(n)) for n, path in enumerate(found)][::-1]

    def replace(self, path, data, private):
        if self._may_change():
            self._files.pop(path, None)
            self._files[path] = data

    def write_from(self, path, offset, data, sync):
        old = self.read(path, offset)[:offset]
        if self._laptop.is_full and not self.is_dead:
            self._files[path] = old + data[: len(data) // 2]
        if self._may_change():
            self._files[path] = old + data

    def delete(self, path, wipe=False):
        if path in self._files and self._may_change(needs_room=False):
            self._laptop.world.on_delete(self._laptop, path)
            del self._files[path]

    def delete_folder(self, folder):
        for path in [path for path in self._files if folder in path.parents]:
            self.delete(path)

    def lock(self, path, wait_s=0):
        if path in self._locks:
            return None
        self._locks.add(path)
        return partial(self._locks.discard, path)

    def _may_change(self, needs_room=True):
        laptop = self._laptop
        if laptop.writes_until_crash is not None and not self.is_dead:
            laptop.writes_until_crash -= 1
            if laptop.writes_until_crash < 0:
                laptop.kill()
        if laptop.is_full and needs_room and not self.is_dead:
            raise OSError(errno.ENOSPC, "No space left on device")
        return not self.is_dead


class FakeNetwork:
    """Two machines are linked while each admits the other and a message could pass."""

    port = 1

    def __init__(self, laptop, secret):
        self.laptop, self.world = laptop, laptop.world
        self.machine = hashlib.sha256(secret).digest()
        self.admitted, self.events = set(), []
        self.is_offering = self.is_seeking = self.is_closed = False
        self._heard_at = {}
        self.world.networks[self.machine] = self

    def poll(self, timeout_s):
        if self.is_seeking:
            self._pair()
        found, self.events = self.events, []
        return found

    def _pair(self):
        hosts = [n for n in self.world.networks.values() if n.is_offering and self.reaches(n)]
        preferred = [n for n in hosts if n.laptop is self.laptop.contact]
        if hosts:
            host, self.is_seeking = self.world.random.choice(preferred or hosts), False
            for one, other in ((self, host), (host, self)):
                one.admitted.add(other.machine)
                one.arrive(events.Paired(other.machine))

    def reaches(self, other):
        is_on = not (self.is_closed or other.is_closed or other is self)
        return is_on and self.world.can_reach(self.laptop, other.laptop)

    def is_linked(self, machine):
        other = self.world.networks.get(machine)
        return bool(other and self.machine in other.admitted and self.reaches(other))

    def linked(self):
        """As with real sockets, a dead link is noticed only after a few seconds."""
        now = self.world.now
        self._heard_at |= {machine: now for machine in self.admitted if self.is_linked(machine)}
        return {m for m in self.admitted if now - self._heard_at.get(m, -9) < LINK_DIES_AFTER_S}

    def send(self, machine, data):
        world = self.world
        if machine in self.admitted and self.is_linked(machine):
            other = world.networks[machine]
            world.sent_bytes += len(data)
            arrive = partial(other.arrive, events.Received(self.machine, data))
            if not world.loss:
                world.later(REACTION_S, arrive)
            elif world.random.random() >= world.loss:
                is_late = world.random.random() < world.loss
                world.later(world.random.uniform(0, 2) if is_late else REACTION_S, arrive)

    def arrive(self, event):
        if not self.is_closed:
            self.events.append(event)
            self.wake()

    def wake(self):
        if not self.is_closed:
            self.laptop.step_in(REACTION_S)

    def admit(self, machine):
        self.admitted.add(machine)

    def expel(self, machine):
        self.admitted.discard(machine)

    def offer(self, code, notice, aloud):
        self.is_offering = True

    def seek(self, code, at):
        self.is_seeking = True

    def stop_seeking(self):
        self.is_seeking = False

    def free_code(self, is_open):
        return CODE

    def addresses(self):
        return {}

    def suggest(self, machine, address):
        pass

    def close(self):
        self.is_closed = True


class FakePlatform:
    """It is its own pool of workers: a job is done a moment later."""

    def __init__(self, laptop):
        self._laptop, self._world = laptop, laptop.world
        self.disk = FakeDisk(laptop)
        self.entropy = laptop.world.random.randbytes

    def clock(self):
        return self._world.now

    def cpu_clock(self):
        return self._laptop.cpu_s

    def today(self):
        return date(2030, 1, 2)

    def network(self, secret, bind, port):
        self._laptop.network = FakeNetwork(self._laptop, secret)
        return self._laptop.network

    def workers(self):
        return self

    def run(self, job, priority):
        self._world.later(REACTION_S, lambda: self.disk.is_dead or job())

    def stop(self):
        pass

    def join(self, timeout_s):
        pass

    def start(self, node):
        self._laptop.step_in(REACTION_S)


class Hasty:
    """A bot that costs nothing."""

    def __init__(self, chance):
        self._chance = chance

    def choose_pass(self, view):
        return view.cards[:3]

    def choose_play(self, view):
        return self._chance.choice(view.legal)


class Laptop:
    """One machine, with `--auto` unless it is given a person. Only `files` outlive a crash."""

    def __init__(self, world, name, identity=None, files=None, **mode):
        self.world, self.name = world, name
        self.home = FakeHome(Path("/home"), Path("/home"), identity or world.random.randbytes(32))
        self.mode = PlayMode(**{"auto": True, "paced": False, "patience_s": 5} | mode)
        self.files = {} if files is None else files
        self.events, self.games = [], []  # the room's events, and each table that it sat at
        self.contact = self.network = self.writes_until_crash = self.person = None
        self.is_up = self.is_asleep = self.is_full = self.is_altered = self.was_let_in = False
        self.has_just_woken, self.runs = False, 0
        self.after_step = lambda: None
        self._due = None
        world.laptops.append(self)

    def __repr__(self):
        return self.name

    def boot(self, make_node):
        self.platform, self.cpu_s = FakePlatform(self), 0.0
        bots = BotChoice(Hasty(self.world.random), think_s=0)
        setup = Setup(self.home, self.name, self.mode, bots, platform=self.platform)
        self.node, self.is_up, self._due = make_node(setup), True, None
        self.party, self.runs = Party(self.node, {}), self.runs + 1
        may_go = self.room._reason_to_go_home
        self.room._reason_to_go_home = lambda party: (
            None if self.world.stays_open else may_go(party)
        )
        told = self.node.members[0].on_room

        def listen(update):
            if not self.platform.disk.is_dead:
                told(update)
                self._note(update)

        self.node.members[0].on_room = listen
        if self.person:
            self.person.sit_at(self.party)
        return self

    def _note(self, update):
        self.events += filter(None, [update.event])
        self.was_let_in |= bool(self.state and any(e.key == self.key for e in self.state.line))
        if (table := self.party._latest_table) and table not in self.games:
            self.games.append(table)

    @property
    def room(self):
        return self.node.surroundings.room

    @property
    def state(self):
        return self.room.party

    @property
    def view(self):
        return self.party.view

    @property
    def key(self):
        return self.room.owner.signer.key

    @property
    def ended(self):
        return self.party.result

    @property
    def seat(self):
        return self.node.seat_of(0)

    @property
    def is_playing(self):
        game = self.is_up and self.seat and self.seat.latest.game
        return bool(game and game.seat is not None and game.public.plays and game.winner is None)

    @property
    def ranked(self):
        return next(reversed(self.told(Ranked)), Ranked(0, ()))

    @property
    def notes(self):
        return [note.text for note in self.told(Announcement)]

    @property
    def folder(self):
        """The party's folder, by file name."""
        return {p.name: data for p, data in self.files.items() if p.parent == self.party.folder}

    @property
    def can_resume(self):
        return any(path.name == "party" for path in self.files)

    def told(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def send(self, command):
        self.party.send(command)

    def lend(self, name):
        return self.party.lend(name, self.world.random.randbytes(32), {"bot": "easy"})

    def kill(self):
        self.is_up, self.writes_until_crash = False, None
        self.platform.disk.is_dead = self.network.is_closed = True

    def resume(self):
        self.events = [event for event in self.events if not isinstance(event, Ended)]
        return self.boot(lambda setup: stored_node(setup, None, None, one_game=False)[0])

    def sleep(self, seconds):
        self.is_asleep = True
        self.world.later(seconds, self._wake_up)

    def _wake_up(self):
        self.is_asleep, self.has_just_woken, self._due = False, True, None
        self.step_in(REACTION_S)

    def step_in(self, delay_s):
        # On a grid, so that what arrives together is read in one step, as it would be.
        due = math.ceil((self.world.now + delay_s) / STEP_S) * STEP_S
        if self._due is None or due < self._due:
            self._due = due
            self.world.later(due - self.world.now, partial(self._step, due))

    def _step(self, due):
        if due != self._due or not self.is_up or self.is_asleep:
            return
        self._due, node = None, self.node
        goes_on = node.step(0)
        if node.failure and isinstance(node.failure.__cause__, AssertionError):
            raise node.failure.__cause__  # from a check, which the loop has caught like any fault
        if node.failure and not (self.is_full or self.platform.disk.is_dead):
            raise node.failure
        if self.is_up:
            self.is_up = goes_on
            self.world.on_step(self)
            if self.person:
                self.person.look()
            self.has_just_woken = False
            self.after_step()
            self.step_in(max(node.wait_s(), REACTION_S))


class World:
    def __init__(self, seed=0, loss=0.0):
        self.random, self.loss = random.Random(seed), loss
        self.now, self.sent_bytes = 0.0, 0
        self.laptops, self.networks, self.cuts = [], {}, set()
        self.on_delete, self.on_step = lambda laptop, path: None, lambda laptop: None
        self.stays_open = False  # so that nobody goes home, as if there were people at every laptop
        self._agenda, self._order = [], itertools.count()

    def later(self, delay_s, action):
        heapq.heappush(self._agenda, (self.now + delay_s, next(self._order), action))

    def run(self, seconds):
        end = self.now + seconds
        while self._agenda and self._agenda[0][0] <= end:
            self.now, _, action = heapq.heappop(self._agenda)
            action()
        self.now = end

    def until(self, condition, limit_s=300):
        end = self.now + limit_s
        while not condition():
            assert self.now < end, "stuck: " + "; ".join(
                f"{each.name} in round {each.view.round}: {each.view.status}"
                for each in self.laptops
                if each.is_up
            )
            self.run(STEP_S)

    def open(self, laptop=None, rules=(), **agenda):
        laptop = laptop or Laptop(self, "Ada")
        words = Rules.parse(SHORT).amended(rules).words()
        agenda = replace(Agenda(words, "easy"), **agenda)
        room = partial(opening.opened, agenda=agenda, is_open=True, earlier=(), one_game=False)
        return laptop.boot(lambda setup: Node(Participant(setup), room))

    def join(self, laptop, contact=None, **mode):
        laptop = laptop if isinstance(laptop, Laptop) else Laptop(self, laptop, **mode)
        laptop.contact = contact
        room = partial(opening.visited, code=CODE, at=None, one_game=False)
        return laptop.boot(lambda setup: Node(Participant(setup), room))

    def gather(self, people, auto=True, **agenda):
        """An opener and guests, who come one after another."""
        laptops = [self.open(Laptop(self, "Ada", auto=auto), **agenda)]
        for number in range(1, people):
            self.until(lambda: len(laptops[0].view.people) == len(laptops))
            laptops.append(self.join(f"P{number}", laptops[0], auto=auto))
        self.until(lambda: all(len(each.view.people) == people for each in laptops))
        return laptops

    def cut(self, ones, others):
        self.cuts |= {frozenset((one, other)) for one in ones for other in others}

    def can_reach(self, one, other):
        is_awake = not (one.is_asleep or other.is_asleep)
        return is_awake and frozenset((one, other)) not in self.cuts
