"""Short ways to say what happens at a simulated table."""

import io

from p2p_hearts.peer import commands
from p2p_hearts.peer.machine import PlayMode
from p2p_hearts.table import events
from p2p_hearts.table.audit import audit

PERSON = PlayMode()
WATCHER = PlayMode(watching=True, paced=False)


def until(world, condition, limit_s=600):
    assert world.run(condition, limit_s)


def until_played(world, node, cards):
    until(world, lambda: len(node.events(events.Played)) >= cards)


def finish(world, nodes):
    """The audit of the one transcript that all these machines end with."""
    until(world, lambda: all(node.ended for node in nodes), 3000)
    assert len({node.transcript() for node in nodes}) == 1
    return audit(io.BytesIO(nodes[0].transcript()))


def departures(found):
    return [each for part in found.parts[1:] for each in part.charter.terms.previous.departures]


def with_person(world, rules=("hands=2",), others=3):
    """Ada hosts at a screen, and nobody touches her keys. The others play by themselves."""
    (ada,) = world.table(1, rules, PERSON, bots=3 - others)
    return ada, [world.pair(world.add(), ada) for _ in range(others)]


def question(world, node):
    until(world, lambda: node.updates and node.last.game and node.last.game.question)
    return node.last.game.question


def answer(world, node):
    asked = question(world, node)
    cards = asked.view.cards[:3] if asked.passing else asked.view.legal[:1]
    node.send(commands.Answer(asked.number, cards))
    until(world, lambda: node.last.game.question != asked)
