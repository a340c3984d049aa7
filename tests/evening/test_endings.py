"""From a table's last card to the party's folder, when its players have crashed."""

from dataclasses import replace
from unittest import mock

import pytest

from p2p_hearts.evening import commands
from p2p_hearts.evening.games import Verifier
from p2p_hearts.evening.members import OWN_SEAT_AGAIN
from tests.evening.nights import cut_at_the_last_card
from tests.evening.promises import games_in
from tests.evening.world import Laptop

pytestmark = pytest.mark.slow


def people(laptop):
    logs = laptop.seat.peer.machine.chain.logs if laptop.seat else []
    return sorted(each.name for log in logs[-1:] for each in log.charter.players if not each.bot)


def test_somebody_who_was_dropped_and_sits_down_again_can_finish_the_game_alone(world):
    world.stays_open = True
    ada, bo, cy = world.gather(3, players=3, rounds=1, rules=["hands=16"])
    world.until(lambda: cy.is_playing)
    cy.kill()
    world.until(lambda: people(ada) == ["Ada", "P1"])
    bo.kill()
    world.until(lambda: people(ada) == ["Ada"])
    cy.resume()
    world.until(lambda: people(ada) == ["Ada", "P2"] and cy.is_playing)
    ada.kill()
    world.until(lambda: cy.view.over)
    assert games_in(cy) and cy.view.standings[0].name == "P2"


def test_somebody_who_crashed_after_their_last_card_does_not_play_the_game_out_again(world):
    world.stays_open = True
    laptops, down = world.gather(3, players=3, rounds=1, rules=["seats=3"]), []

    def crash_the_leader_of_the_last_trick():
        for each in laptops if not down else ():
            public = each.is_playing and each.seat.latest.game.public
            if public and len(public.plays) == len(public.rules.deck) - 1:
                seat = public.plays[-2].seat
                down.append(next(e for e in laptops if e.seat.latest.game.seat == seat))
                down[0].kill()
                return

    for each in laptops:
        each.after_step = crash_the_leader_of_the_last_trick
    world.until(lambda: down and all(each.view.over for each in laptops if each not in down))
    back = down[0].resume()
    world.until(lambda: back.view.over)
    world.until(lambda: not back.seat, 3)
    assert len(back.view.standings) == 3


def test_a_journal_outlives_a_check_of_its_game_that_fails(world, monkeypatch):
    check = Verifier.check

    def fail_at_the_end(self, asked):
        if asked.ending:
            raise MemoryError
        return check(self, asked)

    monkeypatch.setattr(Verifier, "check", fail_at_the_end)
    ada = world.open(players=1, rounds=2)
    with pytest.raises(Exception, match="MemoryError"):
        world.run(60)
    while ada.node.step(0):
        world.now += 1
    assert any(path.suffix == ".journal" for path in ada.files) and not games_in(ada)


def test_somebody_who_comes_back_to_a_table_of_latecomers_can_finish_the_game(world):
    world.stays_open = True
    ada, bo = world.gather(2, players=2, rounds=1, rules=["hands=16"])
    world.until(lambda: bo.is_playing)
    bo.kill()
    world.until(lambda: people(ada) == ["Ada"])
    di = world.join("Di", ada)
    world.until(lambda: di.is_playing)
    bo = world.join(Laptop(world, "P1", bo.home.secret), di)
    bo.after_step = lambda: ada.is_up and "Di" in people(bo) and ada.kill()
    world.until(lambda: people(di) == ["Di"])
    world.until(lambda: bo.view.over and not bo.seat)
    assert "P1" in {row.name for row in bo.view.standings if row.points}


@pytest.mark.parametrize("crashes", [False, True])
def test_a_game_stands_though_the_others_miss_its_last_card_and_deal_again(world, crashes):
    world.stays_open = True
    laptops = world.gather(3, players=3, rounds=1, rules=["seats=3"])
    cut_off = cut_at_the_last_card(laptops, lambda: None)
    world.until(lambda: cut_off)
    (last,) = cut_off
    totals = last.seat.peer.machine.chain.head.referee.match.totals
    if crashes:
        last.kill()
    world.until(lambda: any(len(people(each)) == 2 for each in laptops if each is not last))
    world.cuts.clear()
    if crashes:
        last.resume()
    offers = []
    last.after_step = lambda: offers.append(last.seat and last.seat.latest.room.elsewhere)
    world.until(lambda: all(each.view.over and not each.seat for each in laptops))
    assert not any(offers)
    for each in laptops:
        assert [tuple(p.total for p in r.places) for r in each.state.games.kept] == [totals]


def test_an_ending_that_is_outdone_just_before_a_crash_is_deleted_after_it(world):
    world.stays_open = True
    laptops = world.gather(3, players=3, rounds=1, rules=["seats=3"])
    cut_off = cut_at_the_last_card(laptops, lambda: None)
    world.until(lambda: cut_off)
    other = next(each for each in laptops if each not in cut_off)
    world.until(lambda: games_in(other))
    other.node.store.delete = lambda path, once: None
    world.cuts.clear()
    world.until(lambda: len(games_in(other)) == 2)
    other.kill()
    other.resume()
    world.until(lambda: games_in(other) == games_in(cut_off[0]), 30)


def test_somebody_who_is_lent_a_seat_again_goes_on_from_their_journal(world):
    world.stays_open = True
    ada, _ = world.gather(2, players=3, rounds=1, rules=["seats=3", "hands=9"])
    di = ada.party.lend("Di", b"d" * 32, {"bot": "easy"})
    world.until(lambda: ada.is_playing)
    di.send(commands.Leave(for_good=False))
    world.until(lambda: len(ada.room.members) == 1)
    ada.party.lend("Di", b"d" * 32, {"bot": "easy"})
    world.until(lambda: sum(bool(each.sitting) for each in ada.room.members.values()) == 2)
    assert [each.sitting.resuming for each in ada.room.members.values()] == [False, True]


def test_somebody_who_joins_again_in_the_last_game_is_not_told_that_the_night_is_over(world):
    world.stays_open = True
    ada = world.open(Laptop(world, "Ada", auto=False), ["hands=22"], rounds=1, players=2)
    ada.send(commands.PlayNext(False))
    bo, cy = world.join("Bo", ada), world.join("Cy", ada)
    world.until(lambda: bo.is_playing)
    bo.kill()
    world.until(lambda: people(cy) == ["Cy"] and cy.is_playing)
    bo = world.join(Laptop(world, "Bo", bo.home.secret), ada)
    world.until(lambda: bo.view.over or bo.is_playing)
    assert not bo.view.over and OWN_SEAT_AGAIN in bo.notes


def test_a_single_game_that_gains_rounds_keeps_its_folder(world):
    world.stays_open = True
    ada, _ = laptops = world.gather(
        2, players=2, rounds=1, one_table=True, bots=1, rules=["seats=3"]
    )
    world.until(lambda: all(each.view.over for each in laptops))
    ada.send(commands.SetAgenda(replace(ada.state.agenda, rounds=2)))
    world.until(lambda: all(each.view.over and each.view.round == 2 for each in laptops))
    world.stays_open = False
    world.until(lambda: ada.ended)
    kept = sorted(path.name[:8] for path in ada.files if path.parent.name.startswith("party-"))
    assert kept == ["night.re", "round-01", "round-02"]


def test_a_false_game_at_the_one_table_turns_away_nobody_who_was_called_to_it(world):
    world.stays_open = True
    laptops = world.gather(3, rules=["seats=3"], one_table=True, rounds=1)
    world.until(lambda: all(each.is_playing for each in laptops))
    for each in laptops:
        (table,) = each.state.current.tables
        games, strangers = each.state.games, tuple(bytes([n]) * 32 for n in range(3))
        world.until(lambda games=games, table=table: games.so_far(table.id))
        false = replace(games.so_far(table.id), keys=strangers)
        with mock.patch.object(games, "so_far", lambda table, false=false: false):
            assert each.room.owner._refusal(each.state) is None


def test_somebody_who_sits_a_single_game_out_may_stay_when_its_seats_fill(world):
    world.stays_open = True
    ada, bo = world.gather(2, rules=["seats=3", "hands=9"], one_table=True, rounds=1)
    bo.send(commands.PlayNext(False))
    world.run(1)
    ada.send(commands.CallRound())
    world.until(lambda: ada.is_playing)
    world.join("Cy", ada), world.join("Di", ada)
    world.until(lambda: len(people(ada)) == 3)
    world.run(3)
    assert not bo.ended
