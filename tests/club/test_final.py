"""In the last round the leaders share a table, and its winner takes the night."""

from dataclasses import replace

import pytest

from p2p_hearts.evening.agenda import Agenda, Order
from p2p_hearts.evening.seating import seat
from p2p_hearts.evening.statements import Entrant
from p2p_hearts.review.standings import standings
from tests.review.test_results import game, key

HEATS = [game(n, f"t{n}", A=1, B=2, C=3) for n in (1, 2)]


def order(*results):
    return "".join(player.name for player in standings(results, {}))


def final(**totals):
    return replace(game(3, "final", **totals), is_final=True)


@pytest.mark.parametrize("mixing", Order)
def test_the_leaders_share_table_one_even_if_they_share_a_laptop(mixing):
    roll = [Entrant(key(str(n // 2)), key(str(n)), "P", n != 1) for n in range(11)]
    tables = seat(bytes(32), 3, Agenda(rounds=3, order=mixing, final=True), roll, ())
    assert sorted(tables[0]) == [0, 2, 3, 4]
    assert sorted(n for table in tables[1:] for n in table if n is not None) == [*range(5, 11)]


def test_its_winner_takes_the_night_whatever_the_points():
    assert order(*HEATS, final(A=5, B=9, C=1)) == "CAB"
    assert order(*HEATS, final(A=9, B=1, C=1)) == "BCA"


def test_walking_out_does_not_win_it():
    stayed, alone = final(A=5, B=1, C=None), replace(final(A=None, B=None, C=0), ending=b"")
    assert order(*HEATS, stayed, alone)[0] == "B"
    assert not any(p.won_final for p in standings([final(A=1, C=None), final(A=None, C=1)], {}))


def test_it_decides_nothing_once_the_night_has_gone_on():
    assert order(*HEATS, final(A=5, B=9, C=1), game(4, "t4", A=1, B=2, C=3))[0] == "A"


def test_ending_the_night_leaves_room_for_the_final():
    ended = Agenda(final=True).ended_after(2)
    assert (ended.has_final_in(3), ended.ended_after(2).rounds, ended.ended_after(3).rounds) == (
        True,
        2,
        3,
    )
    assert Agenda().ended_after(2).rounds == 2
