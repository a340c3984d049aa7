"""Tables in this process: programs' bots, driven seats, and what is left after closing."""

import contextlib
import gc
import json
import os
import re
import socket
import threading
from pathlib import Path

import pytest

import p2p_hearts as hearts
from p2p_hearts.api.narration import Narrator
from p2p_hearts.api.seat import SeatOptions
from p2p_hearts.peer.view import Elsewhere, TableStatus

ONE_HAND = ["hands=1"]


class Timid:
    def choose_pass(self, view):
        return view.cards[-3:]

    def choose_play(self, view):
        return view.legal[0]


def open_files():
    gc.collect()
    return len(os.listdir("/dev/fd")) if os.name == "posix" else 0  # noqa: PTH208


@pytest.mark.slow
def test_the_examples_in_the_manual_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).parents[2] / "docs" / "api.md").read_text("utf-8")
    exec("\n".join(re.findall(r"(?ms)^```python\n(.*?)^```", page)), {})


def test_the_manual_has_every_option_and_function():
    page = (Path(__file__).parents[2] / "docs" / "api.md").read_text("utf-8")
    names = [*SeatOptions.__annotations__, *filter(str.islower, hearts.__all__)]
    assert [name for name in names if not re.search(rf"(`|hearts\.){name}\b", page)] == []


def test_two_seats_finish_one_game_and_leave_no_thread_or_socket(quick):
    threads, files = set(threading.enumerate()), open_files()
    with (
        hearts.host(
            bot=Timid(), bots=2, name="Ada", rules=[*ONE_HAND, "queen-breaks-hearts"]
        ) as ada,
        hearts.join(ada.code, name="Bo") as bo,
    ):
        assert [table.notice.host for table in hearts.tables(at=f"127.0.0.1:{ada.port}")] == ["Ada"]
        for question in bo.questions():
            cards = question.view.cards[:3] if question.passing else question.view.legal[:1]
            with pytest.raises(hearts.IllegalMove):
                bo.answer(question, [*cards, *cards])
            bo.answer(question, [str(card) for card in cards])
        assert next(iter(ada)) == hearts.events.Hosting(ada.code, ada.port)
        events = list(ada)
    result = ada.wait()
    assert result.finished and bo.result.totals == result.totals
    assert events[0].kind == "start"
    assert sum(event.kind == "play" for event in events) == 52 * sum(
        e.kind == "score" for e in events
    )
    assert events[-1] == hearts.events.End(
        result.totals, result.winner, result.transcript, (result.winner,)
    )
    assert json.loads(json.dumps(events[-1].as_json()))["transcript"] == str(result.transcript)
    assert result.transcript.read_bytes() == bo.result.transcript.read_bytes()
    assert set(threading.enumerate()) <= threads and open_files() <= files


@pytest.mark.slow
def test_six_tables_run_in_one_process(quick):
    threads = set(threading.enumerate())
    with contextlib.ExitStack() as stack:
        pairs = []
        for number in range(6):
            host = hearts.host(bot="easy", bots=2, name=f"Host {number}", rules=ONE_HAND)
            guest = hearts.join(stack.enter_context(host).code, bot=Timid(), name=f"Guest {number}")
            pairs.append((host, stack.enter_context(guest)))
        for number, (host, guest) in enumerate(pairs):
            assert host.wait().totals == guest.wait().totals
            assert host.result.finished and f"Guest {number}" in host.result.players
    assert set(threading.enumerate()) <= threads


@pytest.mark.parametrize(
    ("choose", "told"),
    [
        (lambda view: 1 / 0, "Timid.choose_pass failed with ZeroDivisionError"),
        (lambda view: view.cards[:2], "Pass three cards"),
        (lambda view: ["QS", "KS", "AS"], "not a Card"),
    ],
)
def test_a_failing_bot_stops_its_seat_and_the_same_cards_can_be_resumed(quick, choose, told):
    bot, seen = Timid(), []
    bot.choose_pass = lambda view: seen.append(view.cards) or choose(view)
    with pytest.raises(hearts.BotFailed, match=told):
        hearts.play(bot=bot, name="Ada")
    assert [seat.name for seat in hearts.unfinished()] == ["Ada"]
    with hearts.resume() as table:
        assert [next(table.questions()).view.cards] == seen
        with pytest.raises(hearts.FileTrouble, match="already running"):
            hearts.resume()


def test_closing_twice_or_from_the_callback_is_harmless_and_waiting_can_time_out():
    table = hearts.host()
    with pytest.raises(TimeoutError):
        table.wait(0)
    table.close()
    table.close()
    table.leave()
    assert table.wait().outcome is hearts.Outcome.LEFT
    updates, opened = [], threading.Event()

    def on_update(update):
        opened.wait()
        updates.append(update)
        other.close()

    other = hearts.host(on_update=on_update)
    opened.set()
    assert other.wait().outcome is hearts.Outcome.LEFT
    assert (updates[0].event.code, updates[-1].event.outcome) == (other.code, hearts.Outcome.LEFT)


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ({"rules": ["moom=add"]}, "moon"),
        ({"bots": 4}, "3 at most"),
        ({"bots": -1}, "3 at most"),
        ({"bot": "best"}, "easy, normal, expert"),
        ({"level": "best"}, "easy, normal, expert"),
        ({"bot": Timid}, r"bot=Timid\(\)"),
        ({"bot": 7}, "choose_pass"),
        ({"engine": "no-such-program"}, "no program"),
        ({"name": "\u200b"}, "visible"),
        ({"think_s": float("nan")}, "seconds"),
    ],
)
def test_a_bad_argument_is_named_before_anything_is_opened(home, options, told):
    with pytest.raises(hearts.BadArgument, match=told):
        hearts.host(**options)
    assert not home.exists()


def test_the_other_errors():
    with pytest.raises(TypeError, match="no option 'nmae'"):
        hearts.solo(nmae="Ada")
    with pytest.raises(hearts.NoGame):
        hearts.resume()
    with pytest.raises(hearts.NoGame, match="not an address"):
        list(hearts.join("7", at=":"))
    with socket.create_server(("127.0.0.1", 0)) as busy, pytest.raises(hearts.NetworkError):
        hearts.host(port=busy.getsockname()[1])


def test_a_game_that_goes_on_elsewhere_is_noted_once(quick):
    with hearts.solo() as table:
        game = next(update.game for update in table.updates() if update.game)
    narrator, room = Narrator(), TableStatus(elsewhere=Elsewhere("ab", "They went on.", True))
    narrator.tell(hearts.Update(game=game))
    told = [narrator.tell(hearts.Update(game=game, room=room)) for _ in range(2)]
    assert told == [[hearts.events.Note("They went on.")], []]
