"""What a machine serves, and what it does with a source that lies or stalls."""

from unittest.mock import MagicMock

import pytest

from p2p_hearts.club import exchange
from p2p_hearts.club.exchange import ClubMessage, NightExchange, NightFetch, NightPiece, NightsHeld
from p2p_hearts.club.nights import ClubHistory
from p2p_hearts.wire.codec import Malformed, decode_any, encode
from tests.club.nights import CLUB, night

FIRST, SECOND = (night(n, {"A": 1, "B": 2}) for n in (1, 2))
BOTH = b"a", b"b"
OFFER = NightsHeld(CLUB, (SECOND.heading.digest,))
RECORD = NightFetch(SECOND.heading.digest, None, 0)


@pytest.fixture
def store():
    store = MagicMock(history=ClubHistory(CLUB, [FIRST]), is_busy=False)
    store.read.return_value, store.examine.return_value = b"record", SECOND.heading
    store.lacks.return_value = list(SECOND.heading.endings)
    return store


def step(machine, now, *inbox, kind=NightFetch):
    post = [(sender, encode(message, among=ClubMessage)) for sender, message in inbox]
    sends = machine.step(now, BOTH, post, True)
    read = [(to, decode_any(ClubMessage, data, len(data))) for to, data in sends]
    return [(to, message) for to, message in read if isinstance(message, kind)]


def test_only_those_who_are_present_are_served(store):
    ask = NightFetch(FIRST.heading.digest, None, 0)
    sent = step(NightExchange(store), 0, (b"a", ask), (b"removed", ask), kind=NightPiece)
    assert sent == [(b"a", NightPiece(ask, b"record"))]


def test_a_game_comes_whole_though_its_pieces_are_repeated(store):
    machine, full = NightExchange(store), bytes(exchange.PIECE_BYTES)
    step(machine, 0, (b"a", OFFER))
    for now, data in enumerate([b"record", full, b"end"], start=1):
        ((_, asked),) = step(machine, 10 * now)
        step(machine, 10 * now, *[(b"a", NightPiece(asked, data))] * 2)
    store.add_game.assert_called_once_with(b"record", SECOND.heading.endings[0], full + b"end")
    store.add_night.assert_called_once_with(b"record")


def test_a_night_is_kept_only_once_its_games_are_checked_and_written(store):
    machine = NightExchange(store)
    store.add_game.side_effect = lambda *_: setattr(store, "is_busy", True)
    step(machine, 0, (b"a", OFFER))
    ((_, asked),) = step(machine, 1, (b"a", NightPiece(RECORD, b"record")))
    assert step(machine, 2, *[(b"a", NightPiece(asked, b"game"))] * 2) == []
    assert step(machine, 100) == [] and machine.is_busy(1000)
    store.add_night.assert_not_called()
    store.is_busy = False
    step(machine, 101, (b"a", NightPiece(asked, b"game")))
    store.add_game.assert_called_once()
    store.add_night.assert_called_once_with(b"record")


def test_another_machine_is_asked_after_a_lie(store):
    machine, store.examine.side_effect = NightExchange(store), Malformed
    assert step(machine, 0, (b"a", OFFER), (b"b", OFFER)) == [(b"a", RECORD)]
    assert step(machine, 1, (b"a", NightPiece(RECORD, b"junk"))) == [(b"b", RECORD)]


def test_another_machine_is_asked_after_a_stall(store):
    machine = NightExchange(store)
    asked = step(machine, 0, (b"a", OFFER), (b"b", OFFER))
    for turn in range(1, exchange.MAX_UNANSWERED + 3):
        asked += step(machine, turn * exchange.ASK_AGAIN_S)
    assert [to for to, _ in asked] == [b"a"] * (exchange.MAX_UNANSWERED + 2) + [b"b"]
