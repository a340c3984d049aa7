"""Real sockets on loopback, which other tables may be using too."""

import contextlib
import os
import socket
import threading

import pytest
import zmq

from p2p_hearts.errors import NetworkError
from p2p_hearts.net import datagrams, frames, limits, network
from p2p_hearts.net.browse import Browser
from p2p_hearts.net.code import TableCode
from p2p_hearts.net.datagrams import Present, Query
from p2p_hearts.net.events import OtherVersion, Paired, Received, WrongTry
from p2p_hearts.net.network import machine_key
from p2p_hearts.net.pairing import GuestPairing
from p2p_hearts.wire.codec import MAX_MESSAGE_BYTES
from tests.net.room import LOBBY, PLAYING


@pytest.fixture
def udp():
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        udp.setblocking(False)
        yield udp


@pytest.fixture
def dial():
    """A bare DEALER with a key of the test's choosing."""
    context, dealers = zmq.Context(), []

    def dial(machine, secret):
        dealer = context.socket(zmq.DEALER)
        dealer.curve_secretkey, dealer.curve_publickey = secret, machine_key(secret)
        dealer.curve_serverkey = machine.key
        dealer.connect(f"tcp://{machine.at}")
        dealers.append(dealer)
        return dealer

    yield dial
    context.destroy(linger=0)


@pytest.fixture
def pair(room):
    one, other = room.machine(), room.machine()
    room.mesh(one, other)
    room.talk(one, other)
    return one, other


def waiting(udp):
    found = []
    with contextlib.suppress(BlockingIOError):
        while True:
            found.append(datagrams.unpack(udp.recv(2000))[1])
    return found


def with_version(version, datagram):
    return datagram[:6] + bytes([version]) + datagram[7:]


@pytest.mark.parametrize("is_open", [False, True])
def test_a_guest_finds_the_table_pairs_and_is_heard_after_paired(room, is_open):
    host, guest = room.machine(), room.machine()
    code = TableCode(900 + os.getpid() % 100) if is_open else None
    assert room.seek(guest, host.offer(code=code)) == Paired(host.key)
    guest.net.send(host.key, b"hello")
    room.until(lambda: host.seen(Received))
    assert host.seen(Paired | Received) == [Paired(guest.key), Received(guest.key, b"hello")]


def test_a_wrong_code_is_shown_on_both_sides_and_gets_no_link(room):
    host, guest = room.machine(), room.machine()
    host.offer(code=TableCode(777, ("maple", "otter")))
    assert "Wrong code" in room.seek(guest, TableCode(777, ("otter", "maple")), host.at).reason
    assert host.events == [WrongTry("127.0.0.1", 4)]
    assert not host.net.addresses()


def test_a_browser_shows_a_table_once_follows_it_and_forgets_it(room):
    host, guest = room.machine(), room.machine()
    number = host.offer().number
    keys = (host.key, guest.key)

    def ours(tables):
        return [(row.number, row.notice) for row in tables if row.machine in keys]

    assert ours(room.browse(until=ours)) == [(number, LOBBY)]
    for machine in (host, guest):
        machine.offer(PLAYING, TableCode(number, ("maple", "otter")))
    with Browser("127.0.0.1") as browser:
        room.until(lambda: ours(browser.look(0)) == [(number, PLAYING)])
        host.net.close()
        guest.net.close()
        assert not ours(browser.look(60, until=lambda tables: not ours(tables)))


def test_a_key_that_was_not_admitted_gets_no_connection(room, dial):
    host, friend, stranger = room.machine(), os.urandom(32), os.urandom(32)
    host.net.admit(machine_key(friend))
    dealer = dial(host, stranger)
    monitor = dealer.get_monitor_socket(zmq.EVENT_HANDSHAKE_FAILED_AUTH)
    dealer.send(frames.MESSAGE + b"stranger")
    dial(host, friend).send(frames.MESSAGE + b"friend")
    room.until(lambda: monitor.poll(0) and host.events)
    assert host.events == [Received(machine_key(friend), b"friend")]


def test_bad_frames_are_dropped_and_the_link_goes_on(room, dial):
    host, secret = room.machine(), os.urandom(32)
    host.net.admit(machine_key(secret))
    dealer = dial(host, secret)
    for parts in ([b""], [b"\x07?"], [frames.PULSE + b"\xc1"], [b"\1a", b"\1b"], [b"\1fine"]):
        dealer.send_multipart(parts)
    assert [event.data for event in room.until(lambda: host.events)] == [b"fine"]


def test_an_oversize_frame_ends_its_connection(room, dial):
    host, secret = room.machine(), os.urandom(32)
    host.net.admit(machine_key(secret))
    dealer = dial(host, secret)
    monitor = dealer.get_monitor_socket(zmq.EVENT_DISCONNECTED)
    dealer.send(frames.MESSAGE + bytes(MAX_MESSAGE_BYTES + 1))
    room.until(lambda: monitor.poll(0))
    assert not host.events


def test_the_largest_message_arrives_and_a_larger_one_is_our_error(room, pair):
    one, other = pair
    largest = os.urandom(MAX_MESSAGE_BYTES)
    one.net.send(other.key, largest)
    room.until(lambda: largest in other.messages(one))
    with pytest.raises(ValueError, match="over"):
        one.net.send(other.key, largest + b"!")


def test_a_flooder_does_not_drown_another_sender(room, dial):
    host, loud, quiet = room.machine(), os.urandom(32), os.urandom(32)
    dealers = {}
    for secret in (loud, quiet):
        host.net.admit(machine_key(secret))
        dealers[secret] = dial(host, secret)
        dealers[secret].send(b"\1here")
    room.until(lambda: len(host.events) == 2)
    dealers[quiet].send(b"\1psst")
    heard = []
    while b"psst" not in heard:
        with contextlib.suppress(zmq.Again):
            for _ in range(500):
                dealers[loud].send(b"\1noise", zmq.NOBLOCK)
        heard = [event.data for event in host.net.poll(1)]
        assert len(heard) <= limits.MAX_FRAMES_A_POLL


def test_each_message_arrives_once(room, pair):
    one, other = pair
    words = [b"word %03d" % n for n in range(200)]
    for word in words:
        one.net.send(other.key, word)
    room.until(lambda: set(words) <= set(other.messages(one)))
    room.talk(one, other)
    assert sorted(each for each in other.messages(one) if each.startswith(b"word ")) == words


@pytest.mark.parametrize("leave", [lambda net, key: net.close(), lambda net, key: net.expel(key)])
def test_last_words_arrive(room, pair, leave):
    one, other = pair
    one.net.send(other.key, b"goodbye")
    room.machines.remove(one)
    leave(one.net, other.key)
    assert room.until(lambda: b"goodbye" in other.messages(one))


def test_an_expelled_machine_is_not_heard(room, pair):
    one, other = pair
    one.net.expel(other.key)
    other.net.send(one.key, b"still here")
    room.run_for(0.5)
    assert b"still here" not in one.messages(other)


@pytest.mark.parametrize("port", [None, 0])
def test_machines_that_restart_find_each_other_by_key(room, pair, port):
    machines = list(pair)
    for restarting in ([0], [0, 1]):
        for n in restarting:
            room.stop(machines[n])
        for n in restarting:
            machines[n] = room.machine(secret=machines[n].secret, port=port)
        room.mesh(*machines)
        room.talk(*machines)
    one, other = machines
    assert room.until(lambda: one.net.addresses() == {other.key: other.at})


def test_stray_and_forged_datagrams_disturb_nothing(room, pair, udp):
    one, other = pair
    one.offer()
    room.until(lambda: one.net.addresses() == {other.key: other.at})
    forged = datagrams.pack(0, Present(other.key, True))
    # Only a machine with no link is answered, and that answer shows that all the rest was read.
    one.net.admit(unlinked := network.machine_key(os.urandom(32)))
    last = datagrams.pack(0, Present(unlinked, True))
    for data in (b"", b"M-SEARCH * HTTP/1.1", os.urandom(9000), forged[:-1], forged, last):
        udp.sendto(data, ("127.0.0.1", one.net.port))
    assert room.until(lambda: waiting(udp)) == [Present(one.key, False)]
    room.talk(one, other)
    assert one.net.addresses() == {other.key: other.at}


def test_a_flood_of_questions_gets_a_rationed_number_of_answers(room, udp, monkeypatch):
    monkeypatch.setattr(limits, "DATAGRAMS_A_SENDER", limits.Rate(10, 600))
    host, answers = room.machine(), []
    host.offer()
    for _ in range(50):
        udp.sendto(datagrams.pack(0, Query()), ("127.0.0.1", host.net.port))
        room.turn()
        answers += waiting(udp)
    assert len(answers) == 10


def test_a_guest_of_another_version_is_answered_and_reported_once(room, udp):
    host = room.machine()
    question = with_version(datagrams.VERSION + 1, datagrams.pack(host.offer().number, Query()))
    for _ in range(2):
        udp.sendto(question, ("127.0.0.1", host.net.port))
        assert room.until(lambda: waiting(udp))[0].machine == host.key
    (event,) = host.seen(OtherVersion)
    assert "newer" in event.text and "You should upgrade" in event.text


def test_a_key_that_pairs_and_never_connects_loses_its_place(room, udp, monkeypatch):
    monkeypatch.setattr(network, "LINK_WITHIN_S", 0.5)
    monkeypatch.setattr(limits, "MAX_ADMITTED", 1)
    host, guest = room.machine(), room.machine()
    code = host.offer()
    caller = GuestPairing(code, host.key, bytes(32))  # not even a usable CURVE key
    for step in (caller.prove, caller.believes):
        udp.sendto(datagrams.pack(code.number, caller.message), ("127.0.0.1", host.net.port))
        assert step(room.until(lambda: waiting(udp))[0])
    monkeypatch.setattr(network, "LINK_WITHIN_S", 30)
    room.until(lambda: not host.net._mesh.contacts)
    assert room.seek(guest, code, host.at) == Paired(host.key)
    assert "is full" in room.seek(room.machine(), code, host.at).reason


def test_another_thread_can_end_a_poll(room):
    net = room.machine().net
    threading.Timer(0.05, net.wake).start()
    assert net.poll(3600) == []


@pytest.mark.parametrize("kind", [socket.SOCK_DGRAM, socket.SOCK_STREAM])
def test_a_busy_port_is_explained(room, kind):
    with socket.socket(type=kind) as holder:
        holder.bind(("127.0.0.1", 0))
        with pytest.raises(NetworkError, match=r"is busy.*--port"):
            room.machine(port=holder.getsockname()[1])


def test_a_bad_bind_or_port_or_library_is_explained(room, monkeypatch):
    with pytest.raises(NetworkError, match=r"not an IPv4 address of this machine.*127\.0\.0\.1"):
        network.Network(os.urandom(32), "kitchen", None)
    with pytest.raises(NetworkError, match="not a port"):
        room.machine(port=70000)
    monkeypatch.setattr(zmq, "has", lambda feature: False)
    with pytest.raises(NetworkError, match="without CURVE"):
        room.machine()


@pytest.mark.parametrize("at", ["", ":5", "localhost:x", "localhost:99999", "::1"])
def test_a_bad_address_is_explained(room, at):
    assert "is not an address" in room.seek(room.machine(), TableCode(7), at).reason
