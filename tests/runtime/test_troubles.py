"""Files that cannot be written, faults, and logs: each is told with its real cause."""

import errno
import re
import threading
from pathlib import Path

import pytest
from filelock import FileLock

import p2p_hearts as hearts
from p2p_hearts.bots import Engine
from p2p_hearts.cli.main import main
from p2p_hearts.evening.games import Verifier
from p2p_hearts.evening.room import Room
from p2p_hearts.evening.view import Seated
from p2p_hearts.net import backlog
from p2p_hearts.peer.peer import Peer
from p2p_hearts.runtime import disk, node
from p2p_hearts.runtime import home as home_module
from p2p_hearts.runtime.home import Home
from p2p_hearts.runtime.party_files import PartyFiles
from tests.api.conftest import quick  # noqa: F401
from tests.bots.test_engines import example_engine
from tests.processes import DEADLINE_S

pytestmark = pytest.mark.usefixtures("quick")
ONE_HAND = ["hands=1", "seats=3"]


@pytest.fixture
def full(monkeypatch):
    """A set of folders in which a transcript gets half written, as on a full disk."""
    folders, write = set(), disk._write

    def write_or_fail(file, data, sync):
        is_full = Path(file.name).parent in folders
        write(file, data[: len(data) // 2] if is_full else data, sync)
        if is_full:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(disk, "_write", write_or_fail)
    monkeypatch.setattr(node, "LAST_TRIES_S", 0)
    return folders


def test_a_copy_that_fails_for_a_while_stops_nothing_and_ends_whole(full, tmp_path):
    full.add(tmp_path)
    with hearts.solo(rules=ONE_HAND, transcript=tmp_path / "copy") as table:
        note = next(event for event in table if event.kind == "note")
        assert f"{tmp_path / 'copy'} (No space left on device); make room" in note.text
        full.clear()
        table.send(hearts.commands.StepAway(True))
        result = table.wait()
    assert result.finished and result.transcript == tmp_path / "copy"
    assert result.transcript.read_bytes() == hearts.transcripts()[0].read_bytes()


def test_a_clubs_record_and_the_nights_page_are_tried_again(monkeypatch):
    refused, replace = {"club.record", "night.html"}, disk.Disk.replace

    def replace_or_fail(self, path, data, private):
        if path.name in refused:
            raise OSError(errno.ENOSPC, "No space left on device")
        replace(self, path, data, private)

    def note(words):
        while words not in getattr(party.next_update().event, "text", ""):
            assert not party.result

    monkeypatch.setattr(disk.Disk, "replace", replace_or_fail)
    night = {"club": "Thursdays", "rounds": 1, "players": 1, "level": "easy", "rules": ONE_HAND}
    with hearts.party(bot="easy", **night) as party:
        party.wait()
    assert "club.record (No space left on device)" in party.result.text
    with hearts.party(**night | {"club": "Fridays"}) as party:
        while not party.view.over:
            if isinstance(party.next_update().event, Seated):
                for question in party.table.questions():
                    view = question.view
                    party.table.answer(
                        question, view.cards[:3] if question.passing else view.legal[0]
                    )
        page = party.save_night_page()
        note("night.html (No space left on device)")
        refused.clear()
        note("The night's page is ready to send.")
        assert page.read_bytes() == party.night_page()
    assert (party.folder / "club.record").exists()


def test_a_game_with_no_transcript_keeps_its_journal_and_one_copy_is_enough(full, tmp_path, home):
    full |= {tmp_path, home / "transcripts"}
    with pytest.raises(hearts.FileTrouble, match="make room"):
        hearts.play(rules=ONE_HAND, transcript=tmp_path / "copy")
    full.remove(home / "transcripts")
    result = hearts.resume(bot="auto").wait()
    assert result.finished and result.transcript.parent == home / "transcripts"
    assert str(tmp_path / "copy") in result.reason and hearts.unfinished() == []


def test_a_journal_that_cannot_be_deleted_is_not_offered_again(monkeypatch, home):
    def held_open(path, missing_ok=False):
        raise PermissionError(errno.EACCES, "Access is denied")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "unlink", held_open)
        assert hearts.play(rules=ONE_HAND).finished
        assert [path.stat().st_size for path in home.glob("journals/*.journal")] == [0]
        with pytest.raises(hearts.NoGame):
            hearts.resume()
    assert hearts.unfinished() == [] and not list(home.glob("journals/*.journal"))


def test_a_held_lock_and_a_lack_of_descriptors_are_not_blamed_on_the_folder(monkeypatch, home):
    def too_many(*args):
        raise OSError(errno.EMFILE, "Too many open files")

    home.mkdir()
    monkeypatch.setattr(home_module, "_LOCK_WAIT_S", 0)
    with FileLock(home / "identity.lock"), pytest.raises(hearts.FileTrouble, match="has held"):
        Home.find().identity()
    monkeypatch.setattr(home_module, "replace_privately", too_many)
    with pytest.raises(hearts.FileTrouble, match=r"open files\); (raise the limit|close some)"):
        Home.find().identity()


@pytest.mark.parametrize(
    ("command", "broken", "status"),
    [("play --auto --json", (Peer, "step"), 3), ("rules", (hearts.Rules, "as_dict"), 70)],
)
def test_a_crash_says_where_its_traceback_is(monkeypatch, capsys, home, command, broken, status):
    secret = "7-maple-otter"

    def faulty(*args):
        raise KeyError(secret)

    monkeypatch.setattr(*broken, faulty)
    assert main(command.split()) == status
    assert f"The traceback is in {home / 'crash.log'}" in capsys.readouterr().err
    log = (home / "crash.log").read_text("utf-8")
    assert "in faulty" in log and "KeyError" in log and secret not in log


@pytest.mark.parametrize("fault", [SystemExit, KeyboardInterrupt, RuntimeError])
@pytest.mark.parametrize(
    "broken",
    [
        (Peer, "step"),
        (Room, "step"),
        (Verifier, "check"),
        (PartyFiles, "close"),
        (node.Node, "wait_s"),
    ],
)
def test_nothing_ends_a_thread_unnoticed_and_closing_always_returns(monkeypatch, broken, fault):
    def faulty(*args, **options):
        raise fault

    threads = set(threading.enumerate())
    monkeypatch.setattr(*broken, faulty)
    with (
        hearts.host(bot="easy", bots=2, rules=[*ONE_HAND, "passing=none"]) as table,
        pytest.raises(hearts.Error, match=fault.__name__),
    ):
        table.wait()
    assert set(threading.enumerate()) <= threads


@pytest.mark.skipif(not backlog.IS_WATCHED, reason="only Linux has the watchdog")
@pytest.mark.parametrize("fault", [SystemExit, MemoryError])
def test_nobody_plays_on_when_the_watchdog_fails(monkeypatch, fault):
    def faulty(statm):
        raise fault

    threads = set(threading.enumerate())
    with hearts.host(bot="easy") as table:
        monkeypatch.setattr(backlog, "resident_bytes", faulty)
        with pytest.raises(hearts.Error, match=fault.__name__):
            table.wait(DEADLINE_S)
    assert set(threading.enumerate()) <= threads


def test_the_end_is_told_though_the_engine_cannot_be_closed(monkeypatch, caplog):
    def faulty(engine):
        raise RuntimeError

    monkeypatch.setattr(Engine, "close", faulty)
    with hearts.party(engine=example_engine(), name="Ada") as party:
        party.leave(for_good=True)
        reader = threading.Thread(target=list, args=(party,), daemon=True)
        reader.start()
        reader.join(DEADLINE_S)
        assert not reader.is_alive()
    assert "The engine could not be closed." in caplog.text


def test_a_damaged_journal_beside_a_party_does_not_keep_anybody_from_it(home):
    with hearts.party(bot="easy", players=1, rules=["seats=3"], name="Ada") as party:
        next(event for event in party if event.kind == "deal")
    (home / "journals").mkdir()
    (home / "journals" / "junk.journal").write_bytes(b"junk")
    with hearts.come_back(bot="easy") as again:
        assert again.code == party.code


def test_a_log_tells_the_game_without_a_code_a_card_or_a_key(tmp_path, capsys, home):
    log = tmp_path / "log"
    words = ["host", "--bots", "3", "--rule", "hands=1", "--auto", "--json", "--log", str(log)]
    assert main(words) == 0
    code = re.search(r'"code":"\d+-(.*?)"', capsys.readouterr().out)[1]
    text = log.read_text("utf-8")
    assert "hand 1 PLAYING" in text and "ended: FINISHED" in text
    assert code not in text and not re.search(r"\b[2-9TJQKA][CDHS]\b|[♣♦♥♠]|[0-9a-f]{9}|\\x", text)
    assert not (home / "crash.log").exists()


def test_a_log_is_added_only_to_a_log(tmp_path, capsys):
    (tmp_path / "essay").write_text("My essay")
    assert [
        main(["--log", str(tmp_path / name), "rules"]) for name in ("a", "a", "essay", "b/c")
    ] == [0, 0, 2, 2]
    assert (tmp_path / "essay").read_text() == "My essay"
