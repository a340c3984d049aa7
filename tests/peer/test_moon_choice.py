"""The shooter's decision under `moon=choose`. All times are simulated."""

from functools import partial

import pytest

from p2p_hearts.peer import commands
from p2p_hearts.peer.view import Announcement, Question, QuestionKind, Stage
from p2p_hearts.rules import timer_moon
from p2p_hearts.table.events import Scored
from tests.peer.party import until


def help_the_even_seats(node, question):
    """Seats 0 and 2 keep and play high cards, and the others low ones. Nobody decides on a moon."""
    if isinstance(question, Question):
        view = question.view
        cards = view.cards if question.passing else view.legal
        cards = sorted(cards, key=lambda card: card.rank, reverse=view.seat % 2 == question.passing)
        node.send(commands.Answer(question.number, tuple(cards[: 3 if question.passing else 1])))


@pytest.fixture
def at_a_moon(world):
    """The shooter's machine, its question, and another machine."""
    nodes = world.table(4, ["partners", "moon=choose", "passing=scatter", "to=1000"])
    for node in nodes:
        node._think = partial(help_the_even_seats, node)

    def asked():
        return [n for n in nodes if n.updates and is_asked_of_a_moon(n.last.game)]

    until(world, asked)
    (shooter,) = asked()
    return shooter, shooter.last.game.asked, nodes[nodes.index(shooter) - 1]


def is_asked_of_a_moon(game):
    return game and game.asked and game.asked.kind is QuestionKind.MOON


def next_moon(world, node):
    scored = len(node.events(Scored))
    until(world, lambda: len(node.events(Scored)) > scored, 20)
    return node.events(Scored)[scored].match.moon


def test_the_table_waits_for_the_shooter_who_may_restart_and_then_decides(world, at_a_moon):
    shooter, asked, other = at_a_moon
    shooter.send(commands.Answer(asked.number, ()))
    world.wait(5)
    assert shooter.events(Announcement)[-1].text == "That does not answer the question."
    assert shooter.last.game.question is None
    assert (other.last.game.stage, other.last.game.waiting_for) == (
        Stage.PLAYING,
        (asked.view.seat,),
    )
    shooter.kill()
    shooter.resume()
    world.wait(3)
    unusual = not timer_moon(asked.view)
    shooter.send(commands.ChooseMoon(shooter.last.game.asked.number, unusual))
    assert next_moon(world, other).flipped is unusual


def test_the_timer_decides_for_a_shooter_who_does_not(world, at_a_moon):
    _, asked, other = at_a_moon
    world.wait(13)
    assert other.last.game.public.awaits_moon_choice
    assert not other.last.room.poll
    assert next_moon(world, other).flipped is timer_moon(asked.view)
