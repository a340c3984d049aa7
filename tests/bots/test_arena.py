import json
import runpy
import statistics
import sys
from collections import Counter

import pytest

import p2p_hearts as hearts
from p2p_hearts.bots import make_bot
from p2p_hearts.bots.arena import Bout, Contest, Duel, play_bout, seatings, seatings_under
from p2p_hearts.rules import Rules
from tests.processes import run


def arena(*args):
    done = run("arena", *args, "--json")
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def tally(a, b, hands, rules=()):
    contest, pair = Contest((), hands, rules=Rules.parse(rules)), [make_bot(a, 0), make_bot(b, 0)]
    return Duel.of([play_bout(contest, pair, index) for index in range(hands)])


@pytest.mark.parametrize(("seats", "count"), [(3, 6), (4, 6), (5, 20), (6, 20)])
def test_each_bot_has_each_seat_equally_often(seats, count):
    assert len(set(seatings(seats))) == count
    for sides in zip(*seatings(seats), strict=True):
        assert Counter(sides) == {0: count // 2, 1: count // 2}


def test_partners_are_never_split():
    assert sorted(seatings_under(Rules(partners=True))) == [(0, 1, 0, 1), (1, 0, 1, 0)]


def test_the_released_network_chooses_as_it_did_in_the_first_release():
    """The figures were taken from that release's expert. Never take them again."""
    found = tally("released", "yardstick", 24)
    assert (48 * found.a, 48 * found.b, found.moons) == (450, 434, (4, 1))


def test_the_luck_of_the_deal_cancels():
    found = tally("easy", "easy", 18)
    assert (found.a - found.b, found.stderr) == (0, 0)


def test_the_standard_error_is_by_deal():
    leads = [4.0, -2.0, 7.0]
    bouts = [
        Bout(deal, 1, (lead + noise, 0), (0, 0), (0, 0))
        for deal, lead in enumerate(leads)
        for noise in (-9, 9)
    ]
    assert Duel.of(bouts).stderr == pytest.approx(statistics.stdev(leads) / 3**0.5)
    assert Duel.of(bouts[:2]).stderr is None


def test_the_result_depends_on_the_seed_and_not_on_the_workers():
    options = ("normal", "easy", "--hands=14")
    found = arena(*options, "--workers=1")
    assert found["hands"] == 14
    assert found == arena(*options, "--workers=2") != arena(*options, "--seed=1", "--workers=1")


def test_whole_games_report_wins():
    found = arena("normal", "easy", "--games=8", "--to=30", "--seats=3", "--workers=1")
    assert sum(found["wins"]) == found["games"] == 8 < found["hands"]


@pytest.mark.parametrize("bad", ["wizard easy", "easy easy --hands=0", "easy easy --rule=mon=add"])
def test_bad_usage_gets_one_sentence(bad):
    done = run("arena", *bad.split())
    assert (done.returncode, done.stderr.count("\n"), done.stdout) == (2, 1, "")


@pytest.mark.slow
@pytest.mark.parametrize(("better", "worse"), [("normal", "easy"), ("expert", "normal")])
def test_each_level_beats_the_one_below(better, worse):
    found = tally(better, worse, 360)
    assert found.b - found.a > 2 * found.stderr


MINE = """
print("loaded")


class Timid:
    def choose_pass(self, view):
        self.seat = view.seat
        return sorted(view.cards, key=lambda card: card.rank)[-3:]

    def choose_play(self, view):
        assert getattr(self, "seat", view.seat) == view.seat, "each seat has its own object"
        return min(view.legal, key=lambda card: card.rank)


class Revoker(Timid):
    def choose_play(self, view):
        return view.cards[-1]


class Crasher(Timid):
    def choose_play(self, view):
        return 1 / 0


class Idler:
    pass
"""


@pytest.fixture
def mine(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(MINE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    return tmp_path / "mine.py"


def test_a_class_enters_by_its_file_or_its_module_and_every_pair_plays(mine):
    names = [f"{mine}:Timid", "normal", "mine:Timid"]
    done = run("arena", *names, "--hands=12", "--workers=2", "--json", cwd=mine.parent)
    found = json.loads(done.stdout)
    assert (found["entrants"], found["ranking"][0]) == (names, 1)
    first, twins, last = found["pairs"]
    assert twins["entrants"] == [0, 2] and twins["a"] == twins["b"]
    assert (first["a"], first["b"]) == (last["b"], last["a"])


def test_a_program_enters_classes_and_objects_and_prints_a_cross_table(mine):
    timid = runpy.run_path(str(mine))["Timid"]
    table = hearts.arena(timid, make_bot("easy"), "normal", hands=12, rules=["seats=3"])
    assert table.names == ("Timid", "EasyBot", "normal")
    assert table.lead(2, 0) == -table.lead(0, 2) == table.duels[0, 2].a - table.duels[0, 2].b
    rows = str(table).splitlines()[1:4]
    assert [row.split()[-1] for row in rows] == [table.names[one] for one in table.ranking]
    assert f"{table.lead(*table.ranking[:2]):+.2f} (" in rows[0]


@pytest.mark.parametrize(
    ("entrant", "error", "words"),
    [
        ("absent.py:Timid", hearts.BadArgument, "There is no file absent.py"),
        ("absent:Timid", hearts.BadArgument, "No module named 'absent'"),
        ("{}:Bold", hearts.BadArgument, "has no class 'Bold'"),
        ("{}:Idler", hearts.BadArgument, "needs the methods"),
        ("{}:Revoker", hearts.BotFailed, "Revoker played .* which is not one of"),
        ("{}:Crasher", hearts.BotFailed, "at line 22 of mine.py: ZeroDivisionError"),
    ],
)
def test_an_entrant_that_cannot_play_is_named_with_the_cause(mine, entrant, error, words):
    with pytest.raises(error, match=words):
        hearts.arena(entrant.format(mine), "easy", hands=6)
