"""Real processes that are killed, cut off, or run out of disk."""

import json
import signal
import stat
import sys
import time

import pytest

from tests.processes import one_fair_game, run, verdict

NAMES = ("Ada", "Bo", "Cy", "Di")
slow = pytest.mark.slow


@pytest.fixture
def table(start, tmp_path):
    """Seats people, each with a home of their own and, given a LAN, a host of their own."""

    class Table(list):
        net = None

        def sit(self, i, *args):
            place = {"lan": self.net, "host": i + 1, "home": tmp_path / NAMES[i]}
            return start(*args, "--name", NAMES[i], **place)

        def open(self, people, hands, *options):
            self.append(
                self.sit(0, "host", "--bots", 4 - people, "--rule", f"hands={hands}", *options)
            )
            self.extend(self.sit(i, "join", self[0].code, *options) for i in range(1, people))

    return Table()


def changes(path):
    return run("verify", path).stdout


@slow
def test_each_peer_is_killed_in_turn_and_then_all_at_once_at_new_addresses(table, lan):
    table.net = lan(4)
    table.open(4, 6, "--patience", 600)
    deals = []
    for i in range(4):
        table[i].wait("play", 5, hand=i + 1)
        table[i].kill()
        deals.append((table[i].wait("start")["seat"], table[i].wait("deal", hand=i + 1)["cards"]))
        table[i] = table.sit(i, "resume", "--patience", 600)
    table[0].wait("play", 5, hand=5)
    for player in table:
        player.process.kill()
    for i in range(4):
        table[i].status()
        table.net.move(i + 1)
        table[i] = table.sit(i, "resume", "--patience", 600)
    one_fair_game(table)
    assert not any(player.all("reseated") for player in table)
    hands = json.loads(run("export", table[0].finish()).stdout)["hands"]
    assert all(hands[i]["hands"][seat] == cards for i, (seat, cards) in enumerate(deals))


@slow
def test_a_cut_of_thirty_seconds_heals(table, lan):
    table.net = lan(4)
    table.open(4, 2, "--patience", 600)
    table[2].wait("play", 5)
    table.net.isolate(3)
    table[0].wait("absent", seats=[table[2].wait("start")["seat"]])
    time.sleep(30)  # the length of the fault, not a wait for anything
    assert not table[0].all("end")
    table.net.heal()
    one_fair_game(table)
    assert not any(p.all("reseated") or p.all("play", timed_out=True) for p in table)


@slow
@pytest.mark.parametrize("people", [4, 3])
def test_the_others_finish_without_a_machine_that_is_gone_for_good(table, people):
    """With four people the host is lost; with three, the machine that also ran the bot."""
    table.open(people, 2, "--patience", 15)
    runner = next(filter(None, table[0].wait("start")["run_by"]), "Ada")
    lost = table.pop(NAMES.index(runner))
    lost.wait("play", 5)
    lost.kill()
    one_fair_game(table)
    assert f"{runner} dropped out and was charged 26" in changes(table[0].finish())


@slow
def test_a_latecomer_takes_the_bots_seat_and_a_new_table_continues_the_game(table, tmp_path):
    table.open(3, 4)
    table[0].wait("deal")
    table.append(table.sit(3, "join", table[0].code))
    table[3].wait("deal")
    for player in table:
        player.process.send_signal(signal.SIGTERM)
    assert [player.status() for player in table] == [3] * 4
    path = table[1].wait("stopped")["transcript"]
    before = verdict(path)
    assert before["verdict"] == "unfinished"
    host = table.sit(1, "host", "--continue", path)
    one_fair_game([host, *(table.sit(i, "join", host.code) for i in (0, 2, 3))])
    assert host.wait("start")["totals"] == before["totals"]
    assert str(host.finish()) == path
    assert len(list((tmp_path / "Bo" / "transcripts").iterdir())) == 1
    assert not list((tmp_path / "Bo" / "parties").iterdir())
    assert "Di takes the seat" in changes(host.finish())


def test_a_seat_runs_once_and_survives_a_kill_and_a_torn_journal(start, home):
    host = start("host", "--bots", 2, "--rule", "hands=2", "--name", "Ada")
    guest = start("join", host.code, "--name", "Bo")
    guest.wait("play", 5)
    guest.kill()
    twice = run("resume", "--name", "Ada", "--auto", "--json")
    assert twice.returncode == 2 and "already running" in twice.stderr
    journals = list(home.glob("parties/*/*.journal"))
    if sys.platform != "win32":
        assert [stat.S_IMODE(path.stat().st_mode) for path in journals] == [0o600] * 2
    host.kill()
    for path in journals:
        path.write_bytes(path.read_bytes() + b"\xf0page\0\0\1")
    game = host.wait("start")["game"]
    one_fair_game([start("resume", game[:6], "--name", name) for name in ("Ada", "Bo")])
    assert not list((home / "parties").iterdir())


@pytest.mark.slow
def test_a_full_disk_stops_the_seat_before_it_sends_anything_unrecorded(start, tmp_path):
    resource = pytest.importorskip("resource", reason="file size limits are POSIX")

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (75_000, 75_000))

    host = start("host", "--bots", 2, "--rule", "hands=1", "--patience", 600)
    guest = start("join", host.code, home=tmp_path / "small", preexec_fn=small_disk)
    assert guest.status() == 3
    assert "limit on the size of files" in guest.error and "p2p-hearts resume" in guest.error
    one_fair_game([host, start("resume", home=tmp_path / "small")])
