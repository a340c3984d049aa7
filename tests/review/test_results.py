"""The standings are a function of the results, and no ending that one player adds pays them."""

import itertools
from dataclasses import replace

import pytest

from p2p_hearts.review.results import (
    MAX_LATE_CHEATS,
    GameResult,
    Parting,
    Performance,
    ending_of,
    result_of,
    worth_keeping,
)
from p2p_hearts.review.standings import honours, standings
from p2p_hearts.table.audit import Auditor
from p2p_hearts.table.deal import Phase
from tests.review.games import SALT, trio
from tests.table.driver import Table, bot, lent, person


def key(name):
    return name.encode().ljust(32)


def game(round=1, table="t", cheats=(), late="", ahead="", rounds=9, **totals):
    """A result in which a total of None was dropped, after `rounds`, with `ahead` in the lead."""
    best = min(total for total in totals.values() if total is not None)
    people = tuple(Performance(key(name), name, t, t == best) for name, t in totals.items())
    seated = frozenset(key(name) for name in totals if name not in late)
    stayed = frozenset(each.key for each in people if each.total is not None)
    partings = tuple(
        Parting(*pair, rounds, key(ahead) if key(ahead) in pair else None)
        for pair in itertools.product(sorted(seated & stayed), sorted(seated - stayed))
    )
    ending, cheats = repr((round, table, totals, cheats)).encode(), tuple(map(key, cheats))
    majority = 2 * len(seated & stayed) > len(seated)
    where = key(table), round, 1, ending
    return GameResult(*where, (), people, seated, stayed, cheats, majority, partings)


def points(*results):
    return {player.name: player.points for player in standings(results, {})}


def played(table, first_part=0):
    auditor, records = Auditor(trusting=True), table.finish().chain.records()
    for record in records:
        auditor.take(record)
    return result_of(auditor.found(), key("t"), 1, 1, ending_of(records), first_part)


@pytest.mark.parametrize(
    ("totals", "earned"),
    [
        ([7], [50]),
        ([1, 2], [100, 0]),
        ([1, 2, 3], [100, 50, 0]),
        ([1, 2, 3, 4], [100, 67, 33, 0]),
        ([1, 2, 2, 4], [100, 50, 50, 0]),
        ([1, 2, 3, 4, 5], [100, 75, 50, 25, 0]),
        ([1, 1, 3, 4, 4], [88, 88, 50, 12, 12]),
        ([1, 200, None], [100, 50, 0]),
        ([200, None], [100, 0]),
    ],
)
def test_every_table_averages_fifty(totals, earned):
    result = game(**dict(zip("ABCDE", totals, strict=False)))
    assert points(result) == dict(zip("ABCDE", earned, strict=False))
    assert sum(earned) == 50 * len(earned)


def test_equals_share_a_rank_and_a_new_name_keeps_its_record():
    results = game(A=1, B=2), game(table="u", C=1, D=2)
    ranked = [(p.name, p.rank) for p in standings(results, {key("A"): "Zoe"})]
    assert ranked == [("C", 1), ("Zoe", 1), ("B", 3), ("D", 3)]


def test_one_game_a_round_counts():
    lost, won = game(A=9, B=1), game(table="u", A=1, C=9)
    assert points(lost, won)["A"] == 0
    assert {p.name: p.games for p in standings([lost, won], {})}["A"] == 1
    assert points(won, game(late="A", A=9, B=1))["A"] == 100
    assert points(won, game(A=None, B=1))["A"] == 0


def test_an_ending_that_drops_somebody_never_outranks_one_that_they_signed():
    real, forged = game(A=1, M=9), game(A=None, M=1, X=5, Y=6, Z=7, late="XYZ")
    assert worth_keeping([forged, real]) == [real]
    assert points(forged, real) == {"A": 100, "M": 0}


def test_nothing_that_a_leaver_signs_lowers_a_majority():
    real = game(A=1, B=2, M=None, ahead="M")
    alone = game(A=None, B=None, M=0, ahead="M")
    assert points(real) == {"A": 100, "B": 50, "M": 0}
    assert points(real, alone) == {"A": 100, "B": 50, "M": 50}
    assert [each.name for each in standings([real, alone], {}) if each.wins] == ["A"]


@pytest.mark.parametrize(("rounds", "ahead"), [(0, ""), (3, "M"), (9, "A")])
def test_a_loser_gains_nothing_by_cutting_the_log_where_it_suits_them(rounds, ahead):
    real = game(A=40, M=None, ahead="A")
    assert points(real, game(A=None, M=0, rounds=rounds, ahead=ahead)) == {"A": 50, "M": 0}


def test_whoever_never_began_is_not_counted():
    assert points(game(A=1, B=2, C=None, rounds=0)) == {"A": 100, "B": 0}


def test_a_latecomer_is_scored_but_changes_nobody_else():
    assert points(game(A=5, B=9, L=1, late="L")) == {"A": 100, "B": 0, "L": 100}
    split = game(A=1, M=None), game(A=None, M=9, X=1, late="X")
    assert points(*split) == {"A": 50, "M": 50, "X": 50}


def test_a_cheat_is_marked_ranks_last_and_gets_no_honour():
    shot = game(A=0)
    shot = replace(shot, people=(replace(shot.people[0], moons=1),))
    assert [(each.title, each.names) for each in honours([shot], {})] == [("Moon shooter", ("A",))]
    results = shot, game(2, "u", cheats="A", B=1, C=2, A=None)
    ranked = [(p.name, p.points, p.cheat) for p in standings(results, {})]
    assert ranked == [("B", 100, False), ("C", 50, False), ("A", 50, True)]
    assert not honours(results, {})


def test_what_is_kept_does_not_depend_on_the_order_of_arrival():
    nobody = dict.fromkeys("ABCD")
    results = [
        game(**nobody | {"A": 1, "B": 2}),
        game(**nobody | {"B": 1}),
        game(**nobody | {"C": 1}),
        replace(game(**nobody | {"C": 2}), opened=1),
        game(cheats="D", **nobody | {"A": 3}),
        game(late="X", **nobody | {"X": 3}),
    ]
    kept = set()
    for order in itertools.permutations(results):
        shelf = []
        for result in order:
            shelf = worth_keeping([*shelf, result])
        kept.add(tuple(shelf))
    assert kept == {(results[0], results[3], results[4])}


def test_invented_cheats_cannot_fill_the_disk():
    proofs = [replace(game(cheats=[f"X{n}"], M=1), stayed=frozenset()) for n in range(99)]
    assert len(worth_keeping(proofs)) == MAX_LATE_CHEATS


def test_a_partner_is_neither_beaten_nor_tied_with():
    result = game(A=10, B=50, C=10)
    a, b, c = result.people
    people = replace(a, partners=(c.key,)), b, replace(c, partners=(a.key,))
    assert points(replace(result, people=people)) == {"A": 100, "B": 0, "C": 100}


def test_a_loser_cannot_drop_the_winner_by_way_of_a_visitor():
    """Ada signed a charter for a visitor who never came. Completed later, it outvotes her."""

    def seated():
        ada, mallory = person("Ada", SALT), person("Mallory", SALT)
        return Table("seats=3", "hands=1", players=[ada, mallory, bot("Hazel", ada)])

    real = played(seated())
    table = seated().change_players({2: person("Visitor")})
    forged = played(table.change_players({0: person("Puppet")}))
    assert (len(forged.stayed), forged.has_majority) == (3, False)
    assert worth_keeping([forged, real]) == [real]
    assert standings([forged, real], {}) == standings([real], {})


def test_a_parting_counts_the_unfinished_hand_and_no_charge():
    table = trio().steer(lambda hand: any(hand.public.taken) and not hand.over)
    taken, rounds = table.deal.public.taken, table.referee.round
    loser = taken.index(max(taken))
    names = [player.name for player in table.terms.players]
    runner = table.terms.players[loser - 1]
    table.change_players({loser: bot("Hazel", runner)})
    result = played(table)
    assert result.has_majority
    assert [(p.rounds, p.ahead == p.stayer) for p in result.partings] == [(rounds, True)] * 2
    assert points(result)[names[loser]] == 0


def test_a_laptop_and_its_phones_are_one_voice():
    players = [person("Ada"), lent("Bo", "Ada"), person("Cy")]
    table = Table("seats=3", "hands=1", players=players).until(Phase.SHUFFLE)
    assert not played(table.change_players({2: bot("Hazel", players[0])})).has_majority


def test_a_continued_game_is_seated_at_its_own_charter():
    table = trio().until(Phase.SHUFFLE)
    table.change_players({2: bot("Hazel", table.terms.players[0])})
    assert sorted(points(played(table))) == ["Ada", "Bo", "Cy"]
    assert sorted(points(played(table, first_part=1))) == ["Ada", "Bo"]
