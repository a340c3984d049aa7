"""A club's nights between real processes, and a phone."""

import contextlib
import json
import re
import shutil
import time
from urllib.parse import unquote, urlsplit

import pytest

import p2p_hearts as hearts
from p2p_hearts.evening.commands import CallRound, SamePerson
from p2p_hearts.evening.view import State
from p2p_hearts.present.paces import PACES
from p2p_hearts.runtime.home import Home
from p2p_hearts.web.party import PartyVenue
from p2p_hearts.web.server import PhoneServer
from tests.console.company import UNTIMED
from tests.processes import DEADLINE_S, run
from tests.web.client import Client

pytestmark = pytest.mark.slow
SHORT = [word for rule in ("hands=1", "passing=none", *UNTIMED) for word in ("--rule", rule)]
EASY = "--level", "easy"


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
    party.send(SamePerson(offer.new, offer.old, offer.hands_over))


@contextlib.contextmanager
def phone_at(lender, home, name):
    """A new browser, which speaks to the lender's web server as the page does."""
    with PhoneServer(PartyVenue(lender), Home(home, home), "127.0.0.1") as server:
        yield Client(server.invitation().url).join(name)


def play(phone):
    phone.press("I'm in")
    phone.until(lambda state: state["table"])
    phone.play_game()


def season_on(phone_state):
    blocks = phone_state["room"]["blocks"]
    return [row["name"] for each in blocks if "season" in each["title"] for row in each["rows"]]


def links_in(page):
    links = re.findall(r'<a href="(.*?)"', page.read_text("utf-8"))
    return [unquote(urlsplit(each).path) for each in links]


def welcomes_back(party, name):
    return f"Welcome back on another device, {name}." in party.view.club.notes


def test_three_nights_end_with_one_season(start, tmp_path, monkeypatch):
    """Pat has a phone for two weeks, with a new key each time, and then a laptop. Cy misses the
    second night, and opens the third. Ada changes her name, Di is new, and Eve has a stick."""

    def guest(name, *args, home=None):
        return start(*args, "--name", name, home=tmp_path / (home or name))

    def finish(*players):
        assert [(player.status(), player.error) for player in players] == [(0, "")] * len(players)

    monkeypatch.setitem(PACES, "normal", 0.0)
    bo, pat = ({"name": name, "home": tmp_path / name, "bot": "easy"} for name in ("Bo", "Pat"))
    ada = guest("Ada", "party", "--club", "Thursdays", "--rounds", 1, "--players", 4, *SHORT, *EASY)
    code = ada.wait("party")["code"]
    with hearts.enter(code, **bo) as lender, phone_at(lender, bo["home"], "Pat") as phone:
        cy = guest("Cy", "join", code)
        play(phone)
        finish(ada, cy)
        lender.wait()

    with (
        hearts.party(club="thursdays", rounds=1, players=3, level="easy", **bo) as host,
        phone_at(host, bo["home"], "Pat") as phone,
    ):
        phone.press("I played here before")
        say_yes(host)
        until(lambda: welcomes_back(host, "Pat"))
        ada = guest("Adie", "join", host.code, home="Ada")
        play(phone)
        finish(ada)
        host.wait()
        phone.press("The podium")
        on_paper = [f"{p.rank}. {p.name}" for p in hearts.season(home=bo["home"]).players]
        phone.until(lambda state: season_on(state) == on_paper)
    assert host.view.agenda.rules.hands == 1

    final = "--rounds", 2, "--final", "--players", 5
    cy = guest("Cy", "party", "--club", "Thursdays", *final, *EASY)
    code = cy.wait("party")["code"]
    with hearts.enter(code, **bo) as lender, hearts.enter(code, **pat) as laptop:
        say_yes(laptop)
        say_yes(lender)
        until(lambda: welcomes_back(laptop, "Pat"))
        finish(cy, guest("Di", "join", code), guest("Adie", "join", code, home="Ada"))
        lender.wait()
        laptop.wait()

    shutil.copytree(tmp_path / "Di" / "transcripts", tmp_path / "stick")
    monkeypatch.setenv("P2P_HEARTS_HOME", str(tmp_path / "Eve"))
    copied = run("club", "--add", tmp_path / "stick", "--json")
    assert copied.stderr.count(": added.") == 3
    season = json.loads(copied.stdout)
    for home in ("Ada", "Bo", "Cy", "Di", "Pat"):
        assert hearts.season(home=tmp_path / home).as_json() == season
    nights = {player["name"]: player["nights"] for player in season["players"]}
    assert (nights, season["notes"]) == ({"Adie": 3, "Bo": 3, "Cy": 2, "Pat": 3, "Di": 1}, [])
    assert [len(each["keys"]) for each in season["players"] if each["name"] == "Pat"] == [3]
    shown = [(each.name, each.points, each.rating) for each in laptop.view.club.players]
    assert shown == [(each["name"], each["points"], each["rating"]) for each in season["players"]]
    assert run("verify", tmp_path / "Eve" / "transcripts").returncode == 0

    assert run("club", "--html", tmp_path / "our #1.html").returncode == 0
    pages = [tmp_path / each for each in links_in(tmp_path / "our #1.html")]
    assert [page.read_text("utf-8").count(">Replay</button>") for page in pages] == [4, 1, 1]
    assert {tuple(links_in(page)) for page in pages} == {("../our #1.html",)}


def test_the_club_goes_on_when_one_of_its_two_laptops_is_replaced(tmp_path, monkeypatch):
    monkeypatch.setitem(PACES, "normal", 0.0)
    ada, old, new = (
        {"name": name, "home": tmp_path / home, "bot": "easy"}
        for name, home in (("Ada", "Ada"), ("Bo", "old"), ("Bo", "new"))
    )
    night = {"club": "Thursdays", "rounds": 1, "level": "easy", **ada}
    rules = "hands=1", "passing=none", "seats=3", *UNTIMED
    with (
        hearts.party(players=2, rules=rules, **night) as host,
        hearts.enter(host.code, **old) as bo,
    ):
        host.wait()
        bo.wait()

    def is_warned():
        return any("will not count for the club without Bo's" in n for n in host.view.club.notes)

    with hearts.party(players=9, **night) as host, hearts.enter(host.code, **new) as bo:
        until(lambda: host.view.club and is_warned())
        say_yes(bo)
        with hearts.enter(host.code, **old) as going:
            say_yes(going)
            until(lambda: any("Welcome back" in note for note in host.view.club.notes))
        until(lambda: sum(each.state is State.IN for each in host.view.people) == 2)
        assert not is_warned()
        host.send(CallRound())
        host.wait()
        bo.wait()
    for each in (ada, new):
        season = hearts.season(home=each["home"])
        assert ([player.nights for player in season.players], season.notes) == ([2, 2], ())
