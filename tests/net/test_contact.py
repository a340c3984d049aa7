"""Choosing links and addresses, on a fake clock."""

from p2p_hearts.net.limits import MAX_ADDRESSES
from p2p_hearts.net.mesh import REDIAL_S, Contact
from p2p_hearts.net.notice import Address

HOME, AWAY = Address("10.0.0.1", 1), Address("10.0.0.2", 1)


def linked():
    contact = Contact()
    contact.hint(HOME, 0)
    assert contact.next_dial(0) == HOME
    contact.heard_on_ours(0)
    return contact


def test_no_hint_displaces_a_live_link():
    contact = linked()
    for now in range(1, 60):
        contact.hint(AWAY, now)
        assert contact.next_dial(now) is None
        contact.heard_on_ours(now)


def test_a_silent_link_is_made_anew_again_and_again():
    contact = linked()
    dials = [now for now in range(1, 10) if contact.next_dial(now) == HOME]
    assert dials == [REDIAL_S, 2 * REDIAL_S, 3 * REDIAL_S]


def test_a_silent_machine_heard_elsewhere_is_dialled_there_without_waiting():
    contact = linked()
    assert contact.next_dial(30) == HOME
    contact.hint(AWAY, 30.8)
    assert contact.next_dial(30.8) == AWAY


def test_a_flood_of_hints_does_not_push_out_the_proven_address():
    contact = linked()
    for port in range(1000):
        contact.hint(Address("10.6.6.6", port), 1)
    dials = {contact.next_dial(10 + turn * REDIAL_S) for turn in range(50)}
    assert HOME in dials and len(dials) == MAX_ADDRESSES


def test_sending_follows_the_link_that_is_alive():
    contact = linked()
    assert not contact.prefers_route
    contact.heard_on_theirs(b"first", 0)
    assert contact.prefers_route
    contact.heard_on_ours(2)
    assert not contact.prefers_route


def test_a_straggler_from_an_old_connection_does_not_take_the_route_back():
    contact = linked()
    for route in (b"old", b"new", b"old"):
        contact.heard_on_theirs(route, 1)
    assert contact.route == b"new"
