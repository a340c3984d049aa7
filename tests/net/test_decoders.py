"""Whatever arrives, a decoder returns a value or raises `Malformed`."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from p2p_hearts.net import datagrams, frames, limits
from p2p_hearts.net.datagrams import (
    Admission,
    Challenge,
    Foreign,
    Knock,
    Offer,
    Present,
    Proof,
    Query,
    Refusal,
    Why,
)
from p2p_hearts.net.notice import Address, TableNotice
from p2p_hearts.wire.codec import Malformed
from tests.net.room import LOBBY


def sized(length):
    return st.binary(min_size=length, max_size=length)


KEY, NONCE = sized(32), sized(16)
BODIES = st.one_of(
    st.just(Query()),
    st.builds(Offer, KEY, st.booleans(), st.just(LOBBY)),
    st.builds(Present, KEY, st.booleans()),
    st.builds(Knock, NONCE, KEY, KEY, sized(33)),
    st.builds(Challenge, NONCE, sized(33)),
    st.builds(Proof, NONCE, KEY),
    st.builds(Admission, NONCE, KEY),
    st.builds(Refusal, NONCE, st.sampled_from(Why)),
)


@st.composite
def damaged(draw, originals):
    data = draw(originals)
    start = draw(st.integers(0, len(data)))
    return data[:start] + draw(st.binary(max_size=4)) + data[start + draw(st.integers(0, 4)) :]


@given(st.integers(1, 999), BODIES)
def test_a_datagram_comes_back_as_it_was_sent(number, body):
    assert datagrams.unpack(datagrams.pack(number, body)) == (number, body)


@given(st.binary() | damaged(BODIES.map(lambda body: datagrams.pack(7, body))))
def test_a_damaged_datagram_is_refused_or_is_exactly_another_one(data):
    with contextlib.suppress(Malformed):
        number, body = datagrams.unpack(data)
        assert isinstance(body, Foreign | Offer) or datagrams.pack(number, body) == data


@given(BODIES, st.data())
def test_a_datagram_cut_short_is_refused(body, data):
    whole = datagrams.pack(7, body)
    with pytest.raises(Malformed):
        datagrams.unpack(whole[: data.draw(st.integers(0, len(whole) - 1))])


@given(st.binary() | damaged(st.just(frames.pulse(1, {bytes(32): Address("10.0.0.1", 2)}))))
def test_a_damaged_frame_is_refused_or_well_formed(data):
    with contextlib.suppress(Malformed):
        content = frames.read(data)
        assert content == data[1:] if data[0] else 0 < content.port < 2**16


@given(st.text(), st.integers(), st.lists(st.text()))
def test_any_notice_can_be_announced(host, seats, rules):
    offer = Offer(bytes(32), False, TableNotice(host, seats, tuple(rules), False).trimmed())
    assert datagrams.unpack(datagrams.pack(7, offer))[1].notice.host == offer.notice.host


def test_the_largest_answer_fits_and_is_under_three_times_its_question():
    notice = TableNotice("𝔸" * 99, 99, ("𝔸" * 99,) * 99, True).trimmed()
    answer = datagrams.pack(999, Offer(bytes(32), True, notice))
    assert len(answer) <= limits.MAX_DATAGRAM_BYTES < 3 * len(datagrams.pack(0, Query()))


def test_the_largest_pulse_fits():
    seen = {bytes([n]) * 32: Address("10.0.0.1", 65535) for n in range(limits.MAX_ADMITTED)}
    assert len(frames.read(frames.pulse(65535, seen)).seen) == limits.MAX_ADMITTED


def test_a_name_on_the_air_is_only_text():
    offer = Offer(bytes(32), False, TableNotice("\x1b[2JA\nda", 1, ("\u202eto=5",), False))
    assert datagrams.unpack(datagrams.pack(7, offer))[1].notice == TableNotice(
        "[2JA da", 1, ("to=5",), False
    )


def test_loopback_in_another_hosts_word_means_that_host():
    witness = Address("10.0.0.5", 1)
    assert frames.Whereabouts(bytes(32), bytes([127, 0, 0, 1]), 9).address(witness) == (
        "10.0.0.5",
        9,
    )
    assert frames.Whereabouts(bytes(32), bytes([10, 0, 0, 6]), 9).address(witness) == (
        "10.0.0.6",
        9,
    )
