"""The guests' secrets on the lender's disk: damaged, old, and no longer needed."""

import json
import os
import queue
import time

import pytest

from p2p_hearts.runtime.home import Home
from p2p_hearts.web.register import KEPT_S, GuestRecord, Register, forget_old_guests, guest_home
from tests.web.client import DEADLINE_S, Client


def stored(venue, *names):
    register = Register(Home.find(), venue)
    register.port, register.records = 47480, [GuestRecord(name, name) for name in names]
    register.save()
    return register


@pytest.mark.parametrize(
    "field, damage",
    [
        ("secret", lambda old: "z" + old[1:]),
        ("secret", lambda old: "01"[old[0] == "0"] + old[1:]),
        ("secret", lambda old: old[2:]),
        ("token", lambda old: ""),
        ("name", lambda old: 7),
        ("games", lambda old: {"a": 1.5}),
    ],
)
def test_a_damaged_guest_is_named_and_kept_and_the_others_go_on(home, field, damage):
    before, path = stored("play", "Cy", "Di"), home / "phones" / "play.json"
    kept = json.loads(path.read_text())
    kept["guests"][0][field] = damage(kept["guests"][0][field])
    path.write_text(json.dumps(kept))
    after = Register(Home.find(), "play")
    assert [each.secret for each in after.records] == [before.records[1].secret]
    assert after.invitation == before.invitation
    assert f"Guest 1 in {path}" in after.troubles[0]
    after.save()
    assert kept["guests"][0] in json.loads(path.read_text())["guests"]


@pytest.mark.parametrize("text", ["{", "", "[]", '{"version": 3}', "[" * 100_000], ids=len)
def test_a_list_that_cannot_be_read_is_named_and_set_aside(lend, home, text):
    path, asked = home / "phones" / "play.json", queue.SimpleQueue()
    path.parent.mkdir(parents=True)
    path.write_text(text)
    with lend(ask=asked.put) as server:
        assert str(path) in asked.get(timeout=DEADLINE_S).text
        assert Client(server.invitation().url).until(lambda state: state["door"])
    assert path.with_suffix(".damaged").read_text() == text


def test_secrets_go_with_their_folders_when_the_evening_is_over(lend, home):
    with lend() as server:
        Client(server.invitation().url).join().asked()
        assert len(list((home / "phones").iterdir())) == 2
        server.close(forget=True)
    assert list((home / "phones").iterdir()) == []


def test_what_is_a_day_old_is_deleted_unless_it_is_being_resumed(home):
    (guest,) = stored("play", "Cy").records
    stored("party-1", "Di")
    folder = guest_home(Home.find(), guest.secret)
    folder.mkdir()
    (folder / "identity").write_text("secret")
    long_ago = time.time() - KEPT_S - 60
    for path in (home / "phones").rglob("*"):
        os.utime(path, (long_ago, long_ago))
    stored("party-2", "Eve")
    forget_old_guests(Home.find(), resumed="party-1")
    assert sorted(p.name for p in (home / "phones").iterdir()) == ["party-1.json", "party-2.json"]
