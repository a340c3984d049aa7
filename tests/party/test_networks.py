"""Whole games between real processes, on the networks that parties have."""

import json
import signal
import socket

import pytest

from p2p_hearts.net.interfaces import DISCOVERY_PORT
from tests import processes
from tests.party.hosts import join, open_table, run_on
from tests.processes import one_fair_game


def vpn_owns_the_default_route(net):
    for host in net.hosts:
        net.add_adapter(host, f"172.17.0.{host + 1}/16", "route add default dev vpn0")


def one_interface_is_down_and_one_refuses(net):
    for host in net.hosts:
        net.add_adapter(host, "172.17.0.2/16", "link set vpn0 down")
        net.drop(host, "oifname lo udp dport 47446", hook="output")


TROUBLES = {
    "a VPN owns the default route": vpn_owns_the_default_route,
    "an interface is down or refuses": one_interface_is_down_and_one_refuses,
    "no broadcast": lambda net: net.drop_broadcast(),
    "no multicast": lambda net: net.drop_multicast(),
    "the guest takes no connections": lambda net: net.block(2),
    "the host takes no connections": lambda net: net.block(1),
}


@pytest.mark.slow
@pytest.mark.parametrize("trouble", TROUBLES)
def test_a_game_is_found_and_played_in_spite_of(lan, start, trouble):
    net = lan(2)
    TROUBLES[trouble](net)
    host = open_table(start, net)
    one_fair_game([host, join(start, net, host.code)])


def test_an_open_table_on_a_bare_switch_is_listed_and_needs_no_code(lan, start):
    net = lan(2)
    host = open_table(start, net, "--open", "--rule", "jack-of-diamonds")
    (row,) = map(json.loads, run_on(net, 2, "tables", "--json").stdout.splitlines())
    assert set(row.pop("rules")) == {"seats=3", "hands=1", "jack-of-diamonds"}
    assert row == {
        "number": int(host.code),
        "host": "Ada",
        "free_seats": 1,
        "open": True,
        "started": False,
        "address": "10.77.0.1:47447",
    }
    (line,) = run_on(net, 2, "tables").stdout.splitlines()
    assert all(fact in line for fact in (host.code, "Ada", "1 free seat", "jack-of-diamonds"))
    one_fair_game([host, join(start, net)])


@pytest.mark.slow
def test_with_discovery_blocked_join_points_to_doctor_and_a_host_name_works(
    lan, start, tmp_path, monkeypatch
):
    net = lan(2)
    net.drop_discovery()
    host = open_table(start, net)
    lost = join(start, net, host.code)
    assert lost.status() == 3
    assert "p2p-hearts doctor" in lost.error and "--at" in lost.error

    names = tmp_path / "hosts"
    names.write_text("10.77.0.1 adas-laptop\n")
    with_names = ["unshare", "--mount", "sh", "-c", 'mount --bind "$0" /etc/hosts && exec "$@"']
    with monkeypatch.context() as patch:
        patch.setattr(processes, "PROGRAM", [*with_names, names, *processes.PROGRAM])
        guest = join(start, net, host.code, "--at", "adas-laptop")
    one_fair_game([host, guest])


@pytest.mark.slow
def test_two_guests_behind_firewalls_play_through_the_host(lan, start):
    net = lan(3)
    net.block(2)
    net.block(3)
    host = open_table(start, net, "--bots", 0)
    one_fair_game([host, *(join(start, net, host.code, host=each) for each in (2, 3))])


@pytest.mark.slow
def test_a_guest_is_told_of_the_hosts_firewall(lan, start):
    net = lan(2)
    net.drop(1, "iifname eth0")
    guest = join(start, net, open_table(start, net).code)
    assert guest.status() == 3
    assert "firewall" in guest.error and "let someone else host" in guest.error


@pytest.mark.slow
def test_a_laptop_sleeps_in_mid_hand_and_wakes_with_a_new_address(lan, start):
    net = lan(2)
    host = open_table(start, net, "--rule", "hands=2")
    guest = join(start, net, host.code)
    guest.wait("play")
    guest.process.send_signal(signal.SIGSTOP)
    net.move(2)
    host.wait("absent", seats=[guest.wait("start")["seat"]])
    guest.process.send_signal(signal.SIGCONT)
    one_fair_game([host, guest])
    assert not host.all("reseated")


@pytest.mark.slow
def test_another_programs_datagrams_are_ignored(lan, start):
    net = lan(2)
    host = open_table(start, net)
    guest = join(start, net, host.code)
    with net.inside(2), socket.socket(type=socket.SOCK_DGRAM) as other:
        for event in ("start", "deal", "play"):
            for port in (DISCOVERY_PORT, host.wait("table")["port"]):
                for data in (b"", b"M-SEARCH * HTTP/1.1\r\n", b"p2phrt\1" * 9, bytes(9000)):
                    other.sendto(data, (net.address(1), port))
            guest.wait(event)
    one_fair_game([host, guest])


@pytest.mark.slow
def test_both_sides_are_told_who_should_upgrade(lan, start, monkeypatch):
    net = lan(2)
    host = open_table(start, net)
    newer = "from p2p_hearts.net import datagrams; datagrams.VERSION += 1; import runpy; "
    newer += "runpy.run_module('p2p_hearts', run_name='__main__')"
    monkeypatch.setattr(processes, "PROGRAM", [processes.PROGRAM[0], "-c", newer])
    guest = join(start, net, host.code)
    assert guest.status() == 3
    assert "older version" in guest.error and "They should upgrade" in guest.error
    assert "You should upgrade" in host.wait("note")["text"]
