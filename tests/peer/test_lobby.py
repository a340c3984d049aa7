from dataclasses import replace

import pytest

from p2p_hearts.peer import commands
from p2p_hearts.peer.lobby import host
from p2p_hearts.peer.view import Note, Outcome
from p2p_hearts.rules import Rules
from p2p_hearts.table import events, seating
from p2p_hearts.table.audit import Verdict
from p2p_hearts.table.charter import Player, Terms
from tests.peer.party import PERSON, WATCHER, finish, until, until_played


def seated(node):
    return [seat and seat.name for seat in node.last.lobby.seats] if node.updates else []


def test_two_people_run_one_bot_each(world):
    ada, bo = world.table(2, ["hands=1"])
    found = finish(world, [ada, bo])
    assert found.verdict is Verdict.FAIR
    assert [player.run_by for player in ada.last.game.players] == [None, None, "Bo", "Ada"]
    assert ada.last.game.warnings == ()


def test_the_lobby_says_when_one_machine_could_know_every_card(world):
    (ada,) = world.table(1, ["seats=3"], bots=1)
    bo = world.pair(world.add(conduct=PERSON), ada)
    until(world, lambda: seated(bo) == ["Ada", "Bo", "Cedar"])
    (warning,) = bo.last.lobby.warnings
    assert "Bo's machine runs the bot" in warning


def test_one_name_in_one_home_and_in_another_are_all_told_apart(world):
    (ada,) = world.table(1, ["hands=1"], bots=0)
    twins = [world.pair(world.add("Ada", identity=ada.keys.identity), ada) for _ in range(2)]
    other = world.pair(world.add("ada"), ada)
    found = finish(world, [ada, *twins, other])
    names = {player.name.casefold() for player in found.parts[0].charter.players}
    assert len(names) == 4
    assert other.peer.machine.keys.name == "ada"


@pytest.mark.parametrize("playing", [False, True])
def test_a_full_table_says_so(world, playing):
    nodes = world.table(4, ["to=50"], **({} if playing else {"conduct": PERSON}))
    until(world, lambda: nodes[0].peer.game if playing else all(seated(nodes[0]) or [None]))
    late = world.pair(world.add(), nodes[0])
    until(world, lambda: late.ended)
    assert late.ended.outcome is Outcome.STOPPED
    assert "full" in late.ended.text


def test_house_rules_are_signed_only_once_the_guest_agrees_to_them(world):
    ada, bo = world.table(2, ["to=50"], PERSON)
    world.wait(30)
    assert bo.last.lobby.must_agree and ada.last.lobby.to_agree == ("Bo",) and not bo.disk
    ada.send(commands.SetRules(Rules.parse(["to=20"])))
    bo.send(commands.Agree(Rules.parse(["to=50"])))
    world.wait(5)
    assert not bo.disk
    bo.send(commands.Agree(bo.last.lobby.rules))
    until(world, lambda: bo.peer.game and ada.peer.game)
    assert bo.chain.head.charter.rules.target == 20


def test_the_host_arranges_the_seats(world):
    (ada,) = world.table(1, [], bots=0)
    bo, cy = world.pair(world.add(), ada), world.pair(world.add(), ada)
    until(world, lambda: {"Bo", "Cy"} <= set(seated(ada)))
    ada.send(commands.Remove(seated(ada).index("Cy")))
    ada.send(commands.Swap(seated(ada).index("Bo"), 3))
    ada.send(commands.AddBot())
    until(world, lambda: cy.ended and seated(bo) == ["Ada", None, "Cedar", "Bo"])
    assert ada.last.lobby.fingerprint == bo.last.lobby.fingerprint
    ada.send(commands.AddBot())
    until(world, lambda: bo.peer.game)


def test_seats_cannot_shrink_below_those_taken(world):
    (ada,) = world.table(1, ["seats=5"], bots=3)
    ada.send(commands.SetRules(Rules.parse(["seats=3"])))
    until(world, lambda: ada.events(Note))
    assert ada.last.lobby.rules.seats == 5


def test_a_guest_who_vanishes_frees_the_seat_and_a_closed_table_tells_the_rest(world):
    ada, bo, cy = world.table(3, bots=0)
    until(world, lambda: {"Bo", "Cy"} <= set(seated(ada)))
    bo.kill()
    until(world, lambda: "Bo" not in seated(cy) and "Cy" in seated(cy))
    ada.send(commands.Leave())
    until(world, lambda: cy.ended)
    assert "closed" in cy.ended.text


def test_a_guest_does_not_begin_a_new_game_in_an_old_version(world, monkeypatch):
    monkeypatch.setattr(host, "Terms", lambda version, *rest: Terms(1, *rest))
    ada, bo = world.table(2)
    world.wait(10)
    assert ada.disk and not bo.disk


def test_a_guest_does_not_sign_a_charter_that_puts_its_key_on_another_machine(world, monkeypatch):
    def tampered(people, seats, occasion):
        host, guest, *bots = seating.seat_players(people, seats)
        stolen = b"x" * 32
        return (
            host,
            replace(guest, machine=stolen),
            *(
                Player(b.name, b.key, True, stolen if b.machine == guest.machine else b.machine)
                for b in bots
            ),
        )

    monkeypatch.setattr("p2p_hearts.peer.lobby.host.seat_players", tampered)
    ada, bo = world.table(2)
    world.wait(10)
    assert ada.disk and not bo.disk


def test_spectators_come_only_where_allowed_and_see_no_hidden_card(world):
    closed = world.table(2, ["hands=1"])
    refused = world.pair(world.add(conduct=WATCHER), closed[0])
    nodes = world.table(2, ["hands=2"], spectators=True)
    early = world.pair(world.add(conduct=WATCHER), nodes[0])
    until_played(world, nodes[0], 60)
    late = world.pair(world.add(conduct=WATCHER), nodes[1])
    assert finish(world, [*nodes, early, late]).verdict is Verdict.FAIR
    assert "no spectators" in refused.ended.text
    for view in (update.game for update in [*early.updates, *late.updates] if update.game):
        assert view.seat is None and not (view.cards or view.passed or view.received)
        assert view.last_opened is None or view.last_opened.public.over


def test_a_spectator_in_the_lobby_sees_a_game_that_is_over_within_one_beat(world):
    (ada,) = world.table(1, ["hands=1"], bots=0, spectators=True)
    watcher = world.pair(world.add(conduct=WATCHER), ada)
    world.think_s = lambda: 0.001
    until(world, lambda: watcher.updates)
    for _ in range(3):
        ada.send(commands.AddBot())
    assert finish(world, [ada, watcher]).verdict is Verdict.FAIR


def test_a_stalled_spectator_holds_nobody_up(world):
    nodes = world.table(2, ["hands=1"], spectators=True)
    watcher = world.pair(world.add(conduct=WATCHER), nodes[0])
    until_played(world, watcher, 3)
    watcher.kill()
    until(world, lambda: nodes[0].events(events.Scored), limit_s=4)


def test_a_game_that_has_begun_on_the_screen_resumes_as_a_game(world):
    ada, bo = world.table(2)
    until(world, lambda: ada.peer.game)
    bo.kill()
    ada.kill()
    ada.resume()
    assert ada.peer.game
