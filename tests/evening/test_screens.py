"""The room on a screen and in lines, driven by real rooms on the simulator."""

from dataclasses import replace
from pathlib import Path

import pytest

from p2p_hearts.console.look import Look
from p2p_hearts.console.plain.room import PartyLines
from p2p_hearts.console.room.screen import PartyScreen
from p2p_hearts.console.services import RoomServices
from p2p_hearts.evening import commands
from p2p_hearts.evening.agenda import Fill
from p2p_hearts.evening.view import PartyUpdate, State
from p2p_hearts.present.room import PartyPresenter
from p2p_hearts.present.table import Manner
from tests.console.player import Player
from tests.evening.playing import answer, play_a_round

CODE = "57-crocodile-fossil"
SIZES = [(60, 16), (80, 24), (200, 60)]


class Link:
    """A simulated machine's room without its tables, which any number of screens can show."""

    table, folder = None, Path()

    def __init__(self, node):
        self.node, self.send, self._read = node, node.send, 0
        self._shown = None

    @property
    def view(self):
        return replace(self.node.view, code=CODE)

    @property
    def watching(self):
        return self.view.me is None

    def on_change(self, callback):
        pass

    def next_update(self, timeout_s=None):
        events = self.node.events[self._read :][:1]
        self._read += len(events)
        if not events and self._shown == self.view:
            return None
        self._shown = self.view
        return PartyUpdate(next(iter(events), None), self.view)


class Guest(Player):
    def __init__(self, node, size=(80, 24)):
        self.node, self.remembered = node, []
        services = RoomServices(None, self.remembered.append)
        super().__init__(
            PartyScreen(PartyPresenter(Link(node), Manner()), Look(), None, services), size
        )

    @property
    def now(self):
        return self.node.world.now

    def do(self, *keys):
        self.press(*keys)
        self.node.world.run(1.5)
        return self.look()


def test_an_evening_by_its_keys(world):
    nodes = world.gather(3, auto=False, rules=["to=50"])
    ada, bo, cy = Guest(nodes[0]), Guest(nodes[1], (60, 16)), Guest(nodes[2])
    assert "Are you in, with these rules?" in bo.look() and "50" in bo.look()
    bo.do("n", *"Zoë", "enter", "/", "paste:<b>hi", "enter", "enter")
    assert "Zoë: <b>hi" in ada.look() and bo.remembered == ["Zoë"]
    assert "without 1 player not yet in?" in ada.do("s")
    assert "You sit the next round out." in cy.do("o")
    ada.do("escape", "s")
    assert "round 1" in cy.look() and "1 watch" in cy.look()
    world.until(lambda: answer(nodes) or nodes[2].ranked.round == 1)
    assert "Are you in for the next round?" in ada.look() and "v verdict" in ada.look()
    assert "the share of the other people" in cy.do("tab")
    ada.do("e", "y")
    assert "wins the night with 100 points." in bo.look() and "1st · 100 points" in bo.look()
    bo.do("q")
    assert bo.screen.done


def test_the_host_changes_the_options_and_the_seats_of_one_table(world):
    nodes = world.gather(2, auto=False, one_table=True)
    ada = Guest(nodes[0])
    assert ada.look().count("empty") == 2
    assert ada.do("b").count("empty") == 1 and "a bot" in Guest(nodes[1]).look()
    ada.do("down", "m")
    assert nodes[1].view.agenda.chairs == (nodes[0].key, None, nodes[1].key, None)
    nodes[1].send(commands.PlayNext())
    assert "game 1" in ada.do("b")


def test_the_host_changes_the_options_of_a_party(world):
    nodes = world.gather(2, auto=False)
    Guest(nodes[0]).do("p", "right", "down", "right", "enter")
    assert (nodes[1].view.agenda.rounds, nodes[1].view.agenda.fill) == (1, Fill.UNEVEN)
    assert "options" not in Guest(nodes[1]).look()


def crowded(view, **changes):
    """The same view with 24 long names, one of them a cheat's, and six tables."""
    names = [f"王小明 the {n:02}th of Hearts"[:20] for n in range(24)]
    rows = [{"name": name, "key": bytes([n]), "cheat": n == 1} for n, name in enumerate(names)]
    return replace(
        view,
        people=tuple(replace(view.people[0], **row) for row in rows),
        standings=tuple(replace(view.standings[0], **row) for row in rows),
        tables=tuple(replace(view.tables[0], number=n + 1, over=False) for n in range(6)),
        **changes,
    )


@pytest.mark.parametrize("ascii", [False, True])
def test_the_code_and_a_cheat_are_on_every_screen_at_every_size(world, ascii):
    nodes = world.gather(
        2,
        auto=False,
    )
    play_a_round(world, nodes)
    node, view = nodes[0], nodes[0].view
    for me in (view.me, None):
        for changes in ({}, {"over": True}, {"round": 0}):
            node.party.view = crowded(view, me=me, **changes)
            for keys in ([], ["tab"], ["?"], ["p"], ["/"]):
                guest = Guest(node)
                guest.press(*keys)
                for text in (guest.draw(size, ascii) for size in SIZES):
                    assert CODE in text.splitlines()[0]
                    assert keys in (["?"], ["p"]) or "cheated" in text.lower(), text
                    assert text.isascii() or not ascii
    node.party.view = replace(view, me=None, people=(), over=True)
    assert "Points, round by round" in Guest(node).draw(SIZES[-1], ascii)


class Typist:
    def __init__(self, node):
        self.world, self._lines = node.world, []
        evening = PartyPresenter(Link(node), Manner())
        self.lines = PartyLines(evening, self._lines.append, None, RoomServices(None), None)

    def hear(self):
        self.lines.tick(self.world.now)
        text = "\n".join(self._lines)
        self._lines.clear()
        return text

    def say(self, line):
        self.hear()
        self.lines.hear(line)
        self.world.run(1.5)
        return self.hear()


def test_an_evening_in_lines(world):
    nodes = world.gather(2, auto=False, rules=["to=50"], rounds=1)
    ada, guest = map(Typist, nodes)
    text = guest.hear()
    assert f"p2p-hearts join {CODE}" in text and "Ada (host, in); P1 (you, deciding)" in text
    assert text.endswith("Are you in, with these rules? Type in or out.")
    assert "Type in, out" in guest.say("what?")
    assert "Only the host" in guest.say("start")
    assert "bots or uneven" in ada.say("fill x")
    guest.say("IN")
    assert nodes[1].view.me.state is State.IN
    ada.say("name Zoë")
    ada.say("say Hi there")
    text = guest.hear()
    assert "Ada is now Zoë." in text and "Zoë says: Hi there" in text
    ada.say("start")
    world.until(lambda: answer(nodes) or nodes[1].view.over)
    text = guest.hear()
    assert "Round 1.\nTable 1: " in text and "Standings after round 1" in text


def test_partners_are_named_at_one_table_and_can_be_changed_for_a_rematch(world):
    ada, *_ = nodes = world.gather(4, auto=False, one_table=True, rules=["partners"])
    world.until(lambda: all(len(node.view.people) == 4 for node in nodes))
    first = ada.view.next_partner(ada.key)
    assert first == ada.view.people[2].name
    for node in nodes:
        node.send(commands.PlayNext())
    world.until(lambda: answer(nodes) or all(node.ranked.round == 1 for node in nodes))
    host = Guest(ada)
    assert f"with {first}" in str(host.look())
    host.do("m")
    assert nodes[1].view.next_partner(ada.key) not in (first, None)


def test_in_lines_as_on_the_screen_the_options_close_with_the_night(world):
    nodes = world.gather(2, auto=False, rounds=1)
    ada, guest = map(Typist, nodes)
    assert "not finished a game" in ada.say("verdict")
    assert "Only the host" in guest.say("rounds 2")
    guest.say("in")
    ada.say("start")
    world.until(lambda: answer(nodes) or nodes[0].view.over)
    assert "The night is over." in ada.say("rounds 2")
    assert nodes[0].view.agenda.rounds == 1
