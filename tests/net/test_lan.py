"""The networks that parties really have, built from namespaces."""

import socket

import pytest

from p2p_hearts.net.events import Paired
from p2p_hearts.net.interfaces import DISCOVERY_PORT


def sits_down(room, host, guest, at=None):
    return room.seek(guest, host.offer(), at) == Paired(host.key) and room.talk(host, guest)


def test_a_switch_with_no_router(lan_room):
    room = lan_room(2)
    host, guest = room.machine(1), room.machine(2)
    assert sits_down(room, host, guest)
    assert [str(row.address) for row in room.browse(2)] == ["10.77.0.1:47447"]


@pytest.mark.parametrize("address", ["172.17.0.2/16", "172.17.0.2/32"])
@pytest.mark.parametrize("dropped", ["drop_broadcast", "drop_multicast"])
def test_a_vpn_owns_the_default_route_and_the_lan_drops_one_way_to_shout(
    lan_room, address, dropped
):
    room = lan_room(2)
    getattr(room.lan, dropped)()
    for host in (1, 2):
        room.lan.add_adapter(host, address, "route add default dev vpn0")
    assert sits_down(room, room.machine(1), room.machine(2))


def test_an_interface_is_down_or_refuses_to_send(lan_room):
    room = lan_room(2)
    room.lan.add_adapter(1, "172.17.0.2/16", "link set vpn0 down")
    for host in (1, 2):
        room.lan.drop(host, "oifname lo", hook="output")
    assert sits_down(room, room.machine(1), room.machine(2))


def test_the_network_comes_up_after_the_table(lan_room):
    room = lan_room(2)
    room.lan.drop_broadcast()
    room.lan.ip(1, "addr flush dev eth0")
    host, guest = room.machine(1), room.machine(2)
    code = host.offer()
    room.lan.move(1)
    assert room.seek(guest, code) == Paired(host.key)


@pytest.mark.parametrize("at", ["10.77.0.1", "10.77.0.1:47448"])
def test_with_no_broadcast_and_no_multicast_an_address_works(lan_room, at):
    room = lan_room(2)
    room.lan.drop_discovery()
    room.machine(1).offer()
    assert sits_down(room, room.machine(1), room.machine(2), at)


def test_an_address_may_be_a_host_name(lan_room):
    room = lan_room(1)
    host, guest = room.machine(1), room.machine(1)
    assert sits_down(room, host, guest, "localhost")
    assert "No machine is called" in room.seek(guest, host.offer(), "a..b").reason


def test_without_discovery_guests_learn_of_each_other_from_the_host(lan_room):
    room = lan_room(2)
    room.lan.drop_discovery()
    host, beside_host, guest = room.machine(1), room.machine(1), room.machine(2)
    room.lan.block(2)  # so the guest must dial a machine that the host sees on loopback
    assert sits_down(room, host, beside_host, "127.0.0.1:47447")
    assert sits_down(room, host, guest, "10.77.0.1")
    room.mesh(beside_host, guest)
    assert room.talk(beside_host, guest)


@pytest.mark.slow
def test_without_discovery_stored_addresses_bring_a_table_back(lan_room):
    room = lan_room(2)
    room.lan.drop_discovery()
    host, guest = room.machine(1), room.machine(2)
    assert sits_down(room, host, guest, "10.77.0.1")
    stored = guest.net.addresses()[host.key]
    room.stop(host)
    room.stop(guest)
    host, guest = room.machine(1, host.secret), room.machine(2, guest.secret)
    room.mesh(host, guest)
    for address in ("nonsense", "10.77.0.9:47447", stored):
        guest.net.suggest(host.key, address)
    assert room.talk(host, guest)


@pytest.mark.parametrize("behind_firewall", [1, 2])
def test_one_side_that_takes_no_connections_still_plays(lan_room, behind_firewall):
    room = lan_room(2)
    room.lan.block(behind_firewall)
    assert sits_down(room, room.machine(1), room.machine(2))


@pytest.mark.slow
@pytest.mark.parametrize("port", ["TCP", "UDP"])
def test_a_guest_is_told_of_the_hosts_firewall(lan_room, port):
    room = lan_room(2)
    if port == "UDP":
        room.lan.drop(1, "iifname eth0")
    room.lan.block(1)
    room.lan.block(2)
    reason = room.seek(room.machine(2), room.machine(1).offer()).reason
    assert f"{port} port 47447" in reason and "firewall" in reason and "someone else" in reason


@pytest.mark.parametrize("behind_firewall", [1, 2])
def test_a_laptop_wakes_with_a_new_address(lan_room, behind_firewall):
    room = lan_room(2)
    room.lan.block(behind_firewall)
    host, guest = room.machine(1), room.machine(2)
    assert sits_down(room, host, guest)
    room.lan.move(2)
    assert room.talk(host, guest)
    assert room.until(lambda: host.net.addresses() == {guest.key: "10.77.0.102:47447"})


@pytest.mark.slow
def test_a_long_cut_heals(lan_room):
    room = lan_room(2)
    host, guest = room.machine(1), room.machine(2)
    assert sits_down(room, host, guest)
    room.lan.cut(1, 2)
    room.run_for(30)
    assert not host.net.linked() and not guest.net.linked()
    room.lan.heal()
    assert room.talk(host, guest)


def test_six_tables_on_two_machines_do_not_clash(lan_room):
    room = lan_room(2)
    hosts = [room.machine(1 + n % 2) for n in range(6)]
    codes = []
    for host in hosts:
        codes.append(host.offer())
        room.turn()
    assert len(room.browse(1, until=lambda tables: len(tables) >= 6)) == 6
    assert len({code.number for code in codes}) == 6
    for host, code in zip(hosts, codes, strict=True):
        assert room.seek(room.machine(1), code) == Paired(host.key)


def test_another_program_holds_the_discovery_port(lan_room):
    room = lan_room(2)
    with room.here(2), socket.socket(type=socket.SOCK_DGRAM) as holder:
        holder.bind(("", DISCOVERY_PORT))
        assert sits_down(room, room.machine(1), room.machine(2))


def test_a_machine_bound_to_one_interface_plays_there(lan_room):
    room = lan_room(2)
    host, guest = room.machine(1, bind="10.77.0.1"), room.machine(2, bind="10.77.0.2")
    assert sits_down(room, host, guest)
    assert sits_down(room, host, room.machine(1))


def test_a_machine_bound_to_loopback_neither_speaks_nor_listens_on_the_lan(lan_room):
    room = lan_room(2)
    with room.here(2):
        wire = room.enter_context(socket.socket(socket.AF_PACKET, socket.SOCK_DGRAM))
        wire.bind(("eth0", 0x0800))
        wire.setblocking(False)
    bound, outsider = room.machine(1, bind="127.0.0.1"), room.machine(2)
    bound.offer()
    code = outsider.offer()
    room.mesh(bound, outsider)
    bound.net.suggest(outsider.key, "10.77.0.2:47447")
    assert "--bind" in room.seek(bound, code, "10.77.0.2").reason
    bound.net.seek(code)
    room.run_for(1.5)
    assert [row.machine for row in room.browse(1, bind="127.0.0.1")] == [bound.key]
    assert not bound.net.linked()
    assert "10.77.0.1" not in senders(wire)

    room.machine(1).offer()
    assert room.until(lambda: "10.77.0.1" in senders(wire))


def senders(wire):
    found = set()
    try:
        while True:
            found.add(socket.inet_ntoa(wire.recv(64)[12:16]))
    except BlockingIOError:
        return found
