"""A club's nights between real processes."""

import json
import shutil
import time

import pytest

import p2p_hearts as hearts
from p2p_hearts.evening.commands import SamePerson
from tests.processes import DEADLINE_S, run

pytestmark = pytest.mark.slow
SHORT = "--rule", "hands=1", "--rule", "passing=none", "--level", "easy"


def until(condition):
    deadline = time.monotonic() + DEADLINE_S
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def say_yes(party):
    def offers():
        view = party.view
        return view.club and view.me and [o for o in view.club.offers if o.asked == view.me.key]

    (offer,) = until(offers)
    party.send(SamePerson(offer.new, offer.old))


def test_three_nights_end_with_one_season(start, tmp_path, monkeypatch):
    """Cy misses the second night, and opens the third. Pat has a phone, and so a new key each time.
    Ada changes her name, Di is new, and Eve gets it all from a stick."""

    def guest(name, *args, home=None):
        return start(*args, "--name", name, home=tmp_path / (home or name))

    def finish(*players):
        assert [(player.status(), player.error) for player in players] == [(0, "")] * len(players)

    bo = {"name": "Bo", "home": tmp_path / "Bo", "bot": "easy"}
    ada = guest("Ada", "party", "--club", "Thursdays", "--rounds", 1, "--players", 4, *SHORT)
    code = ada.wait("party")["code"]
    with hearts.enter(code, **bo) as lender:
        lender.lend("Pat", bytes(32), {"bot": "easy"})
        finish(ada, guest("Cy", "join", code))
        lender.wait()

    with hearts.party(
        club="thursdays", rounds=2, players=2, final=True, level="easy", **bo
    ) as host:
        finish(guest("Adie", "join", host.code, home="Ada"))
        assert host.wait()[0].points >= 100
    assert host.view.agenda.rules.hands == 1

    cy = guest("Cy", "party", "--club", "Thursdays", "--rounds", 1, "--players", 5, *SHORT[-2:])
    code = cy.wait("party")["code"]
    with hearts.enter(code, **bo) as lender:
        phone = lender.lend("Pat", bytes([1] * 32), {"bot": "easy"})
        say_yes(phone)
        say_yes(lender)
        until(
            lambda: any("Pat" in note and "Welcome back" in note for note in phone.view.club.notes)
        )
        finish(cy, guest("Di", "join", code), guest("Adie", "join", code, home="Ada"))
        lender.wait()

    shutil.copytree(tmp_path / "Di" / "transcripts", tmp_path / "stick")
    monkeypatch.setenv("P2P_HEARTS_HOME", str(tmp_path / "Eve"))
    copied = run("club", "--add", tmp_path / "stick", "--json")
    assert copied.stderr.count(": added.") == 3
    season = json.loads(copied.stdout)
    for home in ("Ada", "Bo", "Cy", "Di"):
        assert hearts.season(home=tmp_path / home).as_json() == season
    nights = {player["name"]: player["nights"] for player in season["players"]}
    assert (nights, season["notes"]) == ({"Adie": 3, "Bo": 3, "Cy": 2, "Pat": 2, "Di": 1}, [])
    shown = [(each.name, each.points, each.rating) for each in phone.view.club.players]
    assert shown == [(each["name"], each["points"], each["rating"]) for each in season["players"]]
    assert run("verify", tmp_path / "Eve" / "transcripts").returncode == 0
