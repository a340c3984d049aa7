"""Past each stated limit a peer refuses quickly and holds no more."""

import pytest

from p2p_hearts.peer import messages
from p2p_hearts.peer.catching_up import CATCH_UP_BYTES_PER_SECOND
from p2p_hearts.peer.messages import Have, Records, read_message, write_message
from p2p_hearts.peer.peer import MESSAGES_PER_SECOND
from p2p_hearts.table import gaps
from p2p_hearts.table.chain import MAX_ROUNDS_AHEAD
from p2p_hearts.table.entry import CardPlay, Commit, Entry, Give, Lack, Reveal, Seal, Share, Shuffle
from p2p_hearts.table.transcript import MAX_RECORD_BYTES, Kind, Record
from p2p_hearts.wire.codec import Malformed
from tests.peer.party import PERSON, WATCHER, question, until, with_person


def test_a_message_over_the_limit_is_refused():
    record = Record(Kind.ENTRY, bytes(MAX_RECORD_BYTES))
    assert read_message(write_message(Records((record,) * 3, more=False)))
    with pytest.raises(Malformed, match=str(messages.MAX_MESSAGE_BYTES)):
        read_message(write_message(Records((record,) * 5, more=False)))


def test_entries_for_future_rounds_are_held_only_so_far_and_once_each(world):
    ada, (bo, *_) = with_person(world)
    question(world, ada)
    log, keys = ada.chain.head, bo.peer.machine.keys
    seat, now = log.charter.people[bo.me], log.referee.round
    for ahead in range(1, 200):
        for content in (b"a", b"b"):
            log.offer(
                Entry.sign(keys.signer, log.charter.game, now + ahead, seat, bytes(32), content)
            )
    assert len(log._early) == MAX_ROUNDS_AHEAD


def test_a_flood_of_requests_gets_a_bounded_answer(world):
    ada, (bo, *_) = with_person(world)
    question(world, ada)
    world.wait(2)
    for have, most in [(Have((), None, (), ()), 2 * MESSAGES_PER_SECOND), (None, 100)]:
        game = ada.chain.head.charter.game
        have = have or Have((gaps.Progress(game, 0),), game, (), ())
        world.wait(3)
        effects = ada.peer.step(world.now, [(bo.me, write_message(have))] * 5000, [])
        answers = [data for _, data in effects.sends if isinstance(read_message(data), Records)]
        assert 0 < len(answers) <= most
        assert sum(map(len, answers)) < 1.01 * CATCH_UP_BYTES_PER_SECOND


def test_visitors_are_limited(world):
    (ada,) = world.table(1, [], mode=PERSON, spectators=True)
    question(world, ada)
    crowd = [world.add(f"W{i}", WATCHER) for i in range(messages.MAX_VISITORS + 2)]
    for watcher in crowd:
        world.pair(watcher, ada)
    until(world, lambda: all(watcher.peer.game or watcher.ended for watcher in crowd))
    assert sum(bool(watcher.ended) for watcher in crowd) == 2


def test_a_machine_says_beforehand_when_a_step_may_be_slow(world):
    ada, bo = world.table(2, ["seats=3", "hands=1"])
    quick, slow = [], []

    def step(*given, real=ada.peer.step):
        kinds = slow if ada.peer.machine.has_long_work else quick
        effects = real(*given)
        entries = [m for m in effects.memos if getattr(m, "kind", None) is Kind.ENTRY]
        kinds.extend(type(Entry.read(each.data).content()) for each in entries)
        assert kinds is slow or ada.chain.head.referee.checked.reveals == reveals[-1]
        reveals.append(ada.chain.head.referee.checked.reveals if ada.chain.logs else 0)
        return effects

    ada.peer.step, reveals = step, [0]
    assert world.run(lambda: ada.ended and bo.ended)
    assert set(quick) <= {CardPlay, Lack, Reveal} and quick.count(CardPlay) >= 50
    assert set(slow) >= {Commit, Shuffle, Share, Give, Seal}
