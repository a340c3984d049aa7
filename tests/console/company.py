"""A table of real peers in the simulator's world, one of which has the screen under test.

The deals and the bots' cards follow from a seed of their own. So a test can name its cards, and
they stay the same when the protocol changes.
"""

import random
from dataclasses import replace
from unittest import mock

from p2p_hearts.crypto import seed as seeds
from p2p_hearts.peer.commands import Answer, Say
from p2p_hearts.peer.machine import PlayMode
from p2p_hearts.peer.view import Said
from p2p_hearts.rules import Rules, timer_pass
from p2p_hearts.table.events import Dealt
from p2p_hearts.wire.text import MAX_CHAT_CHARS, clean
from tests.sim.world import AUTO, Node, World

NAMES = ("Ada", "Bo", "Cy", "Di", "Eve", "Flo")
UNTIMED = ("pass-timer=0", "play-timer=0")
PERSON = PlayMode()
CODE = "7-maple-otter"
INSTANT_S = 1e-5  # for a message to arrive, or for a bot to think
AT_ONCE_S = 0.01  # long enough for all that follows from one command


class Laptop(Node):
    """Has the methods of a table that a presenter uses, and notes what it is sent."""

    def __init__(self, company, name, mode):
        super().__init__(company.world, name, mode)
        self.company, self.sent, self._read = company, [], 0
        self.world.nodes.append(self)

    def send(self, command):
        self.sent.append(command)
        if isinstance(command, Say):  # which is the room's job
            said = Said(self.game.seat, self.name, clean(command.text, MAX_CHAT_CHARS))
            for laptop in self.world.nodes:
                laptop.updates.append(replace(laptop.last, event=said))
        super().send(command)

    def on_change(self, callback):
        """Whoever drives the presenter looks at `has_news` instead."""

    def next_update(self, timeout_s=None):
        if not self.has_news:
            return None
        self._read += 1
        return replace(self.updates[self._read - 1], code=self.company.code)

    def _think(self, question):
        answer = Answer(question.number, self.company.choose(question))
        self.world.later(self.world.think_s(), lambda: Node.send(self, answer))

    @property
    def has_news(self):
        return self._read < len(self.updates)

    @property
    def game(self):
        """As the peer has it, which may be ahead of the screen."""
        return self.last.game

    @property
    def is_dealt_to(self):
        return bool(self.events(Dealt))

    def sent_of(self, kind):
        return [command for command in self.sent if isinstance(command, kind)]

    def step_done(self):
        """As a session does, tell the screen last of all that the peer has ended."""
        if self.ended and self.last.event != self.ended:
            self.updates.append(replace(self.last, event=self.ended))


class Company:
    """Ada hosts. `people` have a laptop each; bots take the seats that are not left `empty`.

    Those named in `at_screens` do nothing unless told; the others play by themselves. `hands`
    fixes the first deal, seat by seat.
    """

    def __init__(
        self,
        *rules,
        people=1,
        empty=0,
        seed=1,
        at_screens=("Ada",),
        auto=AUTO,
        names=NAMES,
        hands=None,
    ):
        self.rules = Rules.parse(rules)
        self.world = World(seed)
        self.world.delay_s = self.world.reaction_s = INSTANT_S
        self.world.think_s = lambda: INSTANT_S
        self.code = CODE if people + empty > 1 else None
        self._chance, self._orders, self._hands = random.Random(seed), {}, hands
        self.laptops = [
            Laptop(self, name, PERSON if name in at_screens else auto) for name in names[:people]
        ]
        self.ada = self.laptops[0]
        self.world.fill(self.laptops, people + empty, self.rules, spectators=True)
        if not empty:
            self.run(5, lambda: all(laptop.is_dealt_to for laptop in self.laptops))
        self.run(AT_ONCE_S)

    def arrive(self, name, mode=PERSON, lender=None):
        self.code, laptop = CODE, Laptop(self, name, mode)
        if lender:
            laptop.keys = laptop.peer.machine.keys = lender.keys.lend(laptop.keys)
        self.world.pair(laptop, self.ada)
        self.run(AT_ONCE_S)
        return laptop

    def run(self, seconds, until=lambda: False):
        with mock.patch.object(seeds, "permutation", self._order):
            happened = self.world.run(until, seconds)
        for laptop in self.world.nodes:
            laptop.step_done()
        return happened

    def choose(self, question):
        view = question.view
        return timer_pass(view.cards) if question.passing else (self._chance.choice(view.legal),)

    def _order(self, seed, size):
        """The first seat's shuffle makes the deal, and the others leave it as it is."""
        seats = self.rules.seats
        if seed not in self._orders:
            order = list(range(size))
            if len(self._orders) % seats == 0:
                self._chance.shuffle(order)
                order = [place for seat in range(seats) for place in order[seat::seats]]
            if self._hands and not self._orders:
                order = [self.rules.deck.index(card) for hand in self._hands for card in hand]
            self._orders[seed] = tuple(order)
        return self._orders[seed]


class Moonlit(Company):
    """Ada holds every club, and so takes every trick. The others shed their points at once."""

    def __init__(self, *rules, **options):
        deck = Rules().deck
        hands = [deck[:13], *(deck[13 + seat :: 3] for seat in range(3))]
        super().__init__(*UNTIMED, "passing=none", *rules, hands=hands, **options)

    def choose(self, question):
        return (max(question.view.legal, key=lambda card: card.points),)


def updates_of(laptop):
    return list(iter(laptop.next_update, None))
