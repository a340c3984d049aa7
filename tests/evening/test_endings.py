"""From a table's last card to the party's folder, when its players have crashed."""

import pytest

from p2p_hearts.evening.games import Verifier
from tests.evening.promises import games_in

pytestmark = pytest.mark.slow


def people(laptop):
    charter = laptop.seat.peer.machine.chain.head.charter
    return [each.name for each in charter.players if not each.bot]


def test_somebody_who_was_dropped_and_sits_down_again_can_finish_the_game_alone(world):
    world.stays_open = True
    ada, bo, cy = world.gather(3, players=3, rounds=1, rules=["hands=4"])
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
