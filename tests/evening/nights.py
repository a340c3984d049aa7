"""A seeded night of faults. `python -m tests.evening.nights FIRST LAST` runs many.

Each has three or four honest laptops, one of them with a person at its screen, and usually an
altered guest. All five promises are checked, and that a waiting table's screen is asking.
"""

import contextlib
import gc
import sys
from collections import Counter
from functools import partial
from unittest import mock

from p2p_hearts.evening.agenda import Fill, Order
from p2p_hearts.rules import ALL_CARDS, Rules
from tests.evening import altered
from tests.evening.player import Player
from tests.evening.promises import Observer, games_in, require
from tests.evening.world import Laptop, World
from tests.sim.no_proofs import no_proofs
from tests.sim.shortcuts import shortcuts

ROUNDS = 2
DECK = tuple(card for card in ALL_CARDS if card.rank in (2, 12, 14))
FAULTS = (
    *("kill", "crash", "kill at the end", "lose", "lose the opener", "sleep"),
    *("cut", "link", "disk", "disk at the end", "latecomer", "cut at the last card"),
)
SETTLE_WITHIN_S = 1500
_ANY = object()


@contextlib.contextmanager
def stand_ins():
    """For the proofs, the signatures and the length of a hand, which have tests of their own."""
    with no_proofs(), shortcuts(), mock.patch.object(Rules, "deck", property(lambda _: DECK)):
        yield


class Night:
    def __init__(self, seed, kind=_ANY, faults=None):
        self.world = world = World(seed)
        self.chance = chance = world.random
        world.stays_open = True
        self.observer = Observer(world)
        self.kind = chance.choice([*altered.KINDS, None, None]) if kind is _ANY else kind
        self.faults = chance.choices(FAULTS, k=chance.randint(1, 3)) if faults is None else faults
        if self.kind is altered.FalseStandIn and faults is None:
            self.faults[0] = "lose the opener"
        self._calm_at = 0.0

    @property
    def honest(self):
        return [each for each in self.world.laptops if not each.is_altered]

    def run(self):
        world, chance = self.world, self.chance
        villain = self._gather()
        world.loss = chance.choice([0, 0, 0.05])
        if villain:
            self.observer.secret_calls = villain.secret_calls
            self._at(chance.uniform(0, 4), villain.strike)
        for fault in self.faults:
            self._at(chance.uniform(0, 5), lambda fault=fault: self._strike(fault))
        world.until(lambda: world.now > self._calm_at, SETTLE_WITHIN_S)
        world.loss = 0
        present = self._settle()
        self.observer.check(present)
        world.stays_open = False
        with contextlib.suppress(AssertionError):
            world.until(lambda: all(each.ended for each in present if not each.person), 60)
        require(all(each.ended or each.person for each in present), 4, "--auto never goes home")
        return self

    def _gather(self):
        """All but the last come first; the night starts when that one does."""
        world, chance = self.world, self.chance
        laptops = [
            Laptop(world, name) for name in ("Ada", "Bo", "Cy", "Di")[: chance.randint(3, 4)]
        ]
        person = chance.choice(laptops)
        person.mode = type(person.mode)(auto=False, paced=True)
        Player(person, pace=chance.choice([0, 0, 0.1]))
        villain = self.kind and self.kind(Laptop(world, "Mallory"))
        if villain:
            laptops.insert(chance.randint(1, len(laptops)), villain.laptop)
        choices = {"fill": chance.choice(list(Fill)), "order": chance.choice(list(Order))}
        opener, *guests, last = laptops
        world.open(opener, ["seats=3"], rounds=ROUNDS, players=len(laptops), **choices)
        for count, guest in enumerate(guests, start=2):
            world.run(0.1)
            world.join(guest, opener)
            world.until(lambda count=count: len(opener.view.people) == count)
        world.run(chance.choice([0, 0, 36]))
        world.join(last, chance.choice([opener, *guests]))
        world.until(lambda: all(len(each.view.people) == len(laptops) for each in laptops))
        return villain

    def _at(self, delay_s, action):
        self._calm_at = max(self._calm_at, self.world.now + delay_s)
        self.world.later(delay_s, action)

    def _strike(self, fault):
        world, chance = self.world, self.chance
        up = [each for each in self.honest if each.is_up and not each.is_asleep and each.was_let_in]
        if len(up) < 2:
            return
        victim, lasts_s = chance.choice([up[0], *up]), chance.choice([1, 4, 14, 30])
        others = [each for each in world.laptops if each is not victim]
        match fault:
            case "kill":
                victim.kill()
                self._at(lasts_s, lambda: self._come_back(victim))
            case "crash":
                victim.writes_until_crash = chance.randrange(30)
                self._at(lasts_s + 2, lambda: self._come_back(victim))
            case "kill at the end":
                for each in up:
                    each.after_step = lambda each=each: _has_just_finished(each) and each.kill()
                    self._at(lasts_s + 4, lambda each=each: self._come_back(each))
            case "lose":
                victim.kill()
            case "lose the opener":
                up[0].kill()
            case "disk at the end":
                victim.after_step = lambda: _has_just_finished(victim) and self._fill_disk(victim)
            case "sleep":
                victim.sleep(lasts_s)
                self._at(lasts_s, lambda: None)
            case "cut" | "link":
                side = chance.sample(others, chance.randrange(len(others) - 1))
                rest = [each for each in others if each not in side]
                world.cut([victim, *side] if fault == "cut" else [victim], rest[fault == "link" :])
                self._at(lasts_s, world.cuts.clear)
            case "cut at the last card":
                cut_at_the_last_card(up, lambda: self._at(min(lasts_s, 14), world.cuts.clear))
                self._at(10, lambda: None)
            case "disk":
                self._fill_disk(victim)
            case "latecomer":
                world.join(f"Late {len(world.laptops)}", victim)

    def _fill_disk(self, laptop):
        laptop.is_full, laptop.after_step = True, lambda: None
        self._at(3, lambda: setattr(laptop, "is_full", False))

    def _come_back(self, laptop):
        laptop.after_step, laptop.writes_until_crash = lambda: None, None
        if not laptop.is_up and not laptop.ended and laptop.can_resume:
            laptop.resume()

    def _settle(self):
        """The honest laptops that are up, once they agree or have had far too long to."""

        def present():
            return [each for each in self.honest if each.is_up and each.was_let_in]

        def is_calm():
            laptops = present()
            states = {(each.state.night.digest, each.view.standings) for each in laptops}
            return len(states) == 1 and all(
                each.view.over
                and not (each.seat or each.state.witness.pending or each.node.store.unwritten())
                and games_in(each) == games_in(laptops[0])
                for each in laptops
            )

        with contextlib.suppress(TimeoutError):
            deadline = self.world.now + SETTLE_WITHIN_S
            while not (is_calm() and (self.world.run(3) or is_calm())):
                if self.world.now > deadline:
                    raise TimeoutError
                self.world.run(1)
        return present()


def cut_at_the_last_card(laptops, then):
    """Cuts off the first to see a game won, before it can tell anybody. The list gets that one."""
    cut_off = []

    def watch(laptop, stepped, seat, effects):
        logs, world = seat.peer.machine.chain.logs, laptop.world
        if not cut_off and logs and logs[-1].referee.match.winner is not None:
            cut_off.append(laptop)
            world.cut([laptop], [each for each in world.laptops if each is not laptop])
            then()
        stepped(seat, effects)

    for each in laptops:
        running = each.node.surroundings
        running.stepped = partial(watch, each, running.stepped)
    return cut_off


def _has_just_finished(laptop):
    return laptop.games and laptop.games[-1].result and laptop.games[-1].result.finished


def main(first, last):
    failed, met = [], Counter()
    gc.set_threshold(100_000)  # which saves a sixth of the time
    for seed in range(first, last + 1):
        night = Night(seed)
        kind = night.kind.__name__ if night.kind else "nobody altered"
        met.update({kind, *night.faults})
        try:
            with stand_ins():
                night.run()
        except Exception as error:
            failed.append(seed)
            print(f"seed {seed} ({kind}; {', '.join(night.faults)}): {error!r}"[:500], flush=True)
    print(", ".join(f"{what}: {count}" for what, count in sorted(met.items())))
    print(f"{last - first + 1} nights, {len(failed)} failed")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
