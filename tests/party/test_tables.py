"""Tables of every size, with unusual rules, and many tables at once."""

import json

import pytest

from p2p_hearts.rules import Rules
from tests.party.hosts import run_on
from tests.processes import one_fair_game, run


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seats", "rules"),
    [
        (3, ["jack-of-diamonds", "moon=subtract", "passing=no-hold"]),
        (5, ["queen-breaks-hearts", "first-trick-points", "no-tricks-bonus", "passing=left"]),
        (6, ["lead-hearts-anytime", "jack-of-diamonds", "moon=add", "passing=none"]),
    ],
)
def test_a_process_for_each_seat_plays_by_the_hosts_rules(lan, start, seats, rules):
    net, rules = lan(seats), [*rules, "hands=2"]
    options = [f"--rule={rule}" for rule in rules]
    host = start("host", "--seats", seats, *options, "--name", "P1", lan=net, host=1)
    guests = [start("join", host.code, "--name", f"P{n}", lan=net, host=n) for n in net.hosts[1:]]
    assert len(one_fair_game([host, *guests])["totals"]) == seats
    report = " ".join(run("verify", guests[-1].finish()).stdout.split())
    assert all(rule in report for rule in Rules.parse([*rules, f"seats={seats}"]).describe())
    dealt = [player.wait("deal")["cards"] for player in (host, *guests)]
    assert {len(cards) for cards in dealt} == {52 // seats}
    assert len(set().union(*dealt)) == 52 // seats * seats


@pytest.mark.slow
def test_six_tables_play_at_once_without_a_crossed_wire(lan, start):
    """Every machine has a seat at every table, so that ports and addresses are all shared."""
    net = lan(4)

    def seat(table, chair, *args):
        host = 1 + (table + chair) % 4
        return start(*args, "--name", f"T{table}C{chair}", lan=net, host=host)

    hosts = [seat(table, 0, "host", "--rule", "hands=1") for table in range(6)]
    codes = [host.code for host in hosts]
    listed = set()
    while len(listed) < 6 and all(host.process.poll() is None for host in hosts):
        rows = run_on(net, 1, "tables", "--json").stdout.splitlines()
        listed |= {json.loads(row)["host"] for row in rows}
    assert listed == {f"T{table}C0" for table in range(6)}

    tables = [
        [host, *(seat(table, chair, "join", codes[table]) for chair in (1, 2, 3))]
        for table, host in enumerate(hosts)
    ]
    for table, players in enumerate(tables):
        one_fair_game(players)
        assert sorted(players[0].wait("start")["players"]) == [f"T{table}C{n}" for n in range(4)]
    assert len({host.wait("start")["game"] for host in hosts}) == 6
