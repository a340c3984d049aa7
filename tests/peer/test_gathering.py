from dataclasses import replace

import pytest

from p2p_hearts.peer.effects import Signed
from p2p_hearts.peer.view import Outcome
from p2p_hearts.rules import Rules
from p2p_hearts.runtime.journal import read_pages
from p2p_hearts.table import events
from p2p_hearts.table.audit import Verdict
from p2p_hearts.table.charter import Occasion
from tests.peer.party import PERSON, WATCHER, finish, until, until_played
from tests.sim.world import planned


def test_two_people_run_one_bot_each(world):
    ada, bo = world.table(2, ["hands=1"])
    found = finish(world, [ada, bo])
    assert found.verdict is Verdict.FAIR
    assert [player.run_by for player in ada.last.game.players] == [None, None, "Bo", "Ada"]
    assert ada.last.game.warnings == ()


def test_the_table_says_when_one_machine_could_know_every_card(world):
    _, bo = world.table(2, ["seats=3"])
    until(world, lambda: bo.updates)
    (warning,) = bo.last.game.warnings
    assert "Bo's machine runs the bot" in warning


def test_a_full_table_says_so(world):
    nodes = world.table(4, ["to=50"])
    until(world, lambda: nodes[0].peer.game)
    late = world.pair(world.add(), nodes[0])
    until(world, lambda: late.ended)
    assert late.ended.outcome is Outcome.STOPPED and "no place" in late.ended.text


def test_a_planned_table_seats_exactly_its_keys(world):
    ada, bo, stranger = (world.add(mode=PERSON) for _ in range(3))
    occasion = Occasion(bytes(32), bytes(32), 1, 1)
    plan = planned(Rules.parse(["to=50"]), [None, bo, None, ada], occasion=occasion)
    ada.peer.gather(plan)
    stranger.peer.gather(planned(plan.rules, [None, stranger, None, ada], occasion=occasion))
    world.wait(3)
    assert not (ada.disk or stranger.disk)
    bo.peer.gather(plan)
    until(world, lambda: bo.peer.game and ada.peer.game, limit_s=3)
    charter = bo.chain.head.charter
    assert (charter.people, charter.terms.occasion) == ({bo.me: 1, ada.me: 3}, occasion)


@pytest.mark.parametrize(
    "change", [{"level": "easy"}, {"rules": Rules.parse(["to=50"])}, {"spectators": False}]
)
def test_machines_with_different_plans_begin_no_game(world, change):
    ada, bo = world.add(), world.add()
    plan = planned(Rules(), [ada, bo, None, None])
    ada.peer.gather(plan)
    bo.peer.gather(replace(plan, **change))
    world.wait(10)
    assert ada.disk and bo.disk and not (ada.peer.game or bo.peer.game)


def test_a_machine_signs_one_charter_whatever_keys_another_goes_on_to_show(world):
    ada, bo = world.table(2, [], PERSON)
    world.cut([ada], [bo], both_ways=False)
    until(world, lambda: ada.disk)
    bo.peer.machine.keys = replace(bo.keys, sitting=bytes(32))
    world.wait(5)
    pages, _ = read_pages(ada.disk)
    assert sum(isinstance(page, Signed) for page in pages) == 1


def test_a_machine_that_restarts_after_signing_completes_that_charter(world):
    ada, bo = world.table(2, ["hands=1"])
    heal = world.cut([ada], [bo], both_ways=False)
    until(world, lambda: ada.disk)
    ada.kill()
    ada.resume()
    heal()
    assert finish(world, [ada, bo]).verdict is Verdict.FAIR


def test_spectators_come_only_where_allowed_and_see_no_hidden_card(world):
    closed = world.table(2, ["hands=1"])
    refused = world.pair(world.add(mode=WATCHER), closed[0])
    nodes = world.table(2, ["hands=2"], spectators=True)
    early = world.pair(world.add(mode=WATCHER), nodes[0])
    until_played(world, nodes[0], 60)
    late = world.pair(world.add(mode=WATCHER), nodes[1])
    assert finish(world, [*nodes, early, late]).verdict is Verdict.FAIR
    assert "no spectators" in refused.ended.text
    for view in (update.game for update in [*early.updates, *late.updates] if update.game):
        assert view.seat is None and not (view.cards or view.passed or view.received)
        assert view.last_opened is None or view.last_opened.public.over


def test_an_early_spectator_sees_a_game_that_is_over_within_one_beat(world):
    ada, bo = world.table(2, ["hands=1"], spectators=True)
    heal = world.cut([ada], [bo])
    watcher = world.pair(world.add(mode=WATCHER), ada)
    world.think_s = lambda: 0.001
    world.wait(0.5)
    heal()
    assert finish(world, [ada, bo, watcher]).verdict is Verdict.FAIR


def test_a_stalled_spectator_holds_nobody_up(world):
    nodes = world.table(2, ["hands=1"], spectators=True)
    watcher = world.pair(world.add(mode=WATCHER), nodes[0])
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
