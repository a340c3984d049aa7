import contextlib
from urllib.parse import urlsplit

import pytest

from p2p_hearts.present import pacing
from p2p_hearts.present.paces import PACES
from p2p_hearts.rules import Rules
from p2p_hearts.runtime.home import Home
from p2p_hearts.web import guest, tab
from p2p_hearts.web.alone import BotGames
from p2p_hearts.web.server import PhoneServer
from tests.console.company import UNTIMED
from tests.web.client import DEADLINE_S
from tests.web.phone import Phone, chromium
from tests.web.stage import Stage

LENDER, FRIEND, PHONES = 1, 2, 3  # the hosts of `room`


@pytest.fixture
def patience(monkeypatch):
    """No pauses, and no timer that a slow test could run into."""
    monkeypatch.setattr(guest, "AWAY_S", DEADLINE_S)
    monkeypatch.setattr(tab, "SILENCE_S", DEADLINE_S)
    monkeypatch.setattr(pacing, "_ANSWER_S", DEADLINE_S)
    monkeypatch.setitem(PACES, "normal", 0.0)


@pytest.fixture
def stage(patience):
    """`stage(company)` lends Ada's seat."""
    with contextlib.ExitStack() as stack:

        def start(company):
            stage = Stage(company, Home.find())
            stack.callback(stage.stop)
            return stage

        yield start


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def phone(browser):
    """`phone()` is a new one. None may log an error, or ask another address for anything."""
    phones = []
    yield lambda *size, **options: phones.append(Phone(browser, *size, **options)) or phones[-1]
    for each in phones:
        each.context.close()
    assert [error for each in phones for error in each.errors] == []
    for each in phones:
        assert len({urlsplit(url).hostname for url in each.requests} - {None}) <= 1


@pytest.fixture
def room(lan):
    """A private LAN, and a browser on its third host."""
    network = lan(3)
    with contextlib.ExitStack() as stack:
        with network.inside(PHONES):
            browser = stack.enter_context(chromium())
        yield network, browser


@pytest.fixture
def lend(patience):
    """`lend()` serves games of one hand against two bots."""
    rules = Rules.parse([*UNTIMED, "hands=1", "seats=3"])

    def start(**options):
        venue = BotGames("Bo", Home.find(), rules, "easy")
        return PhoneServer(venue, Home.find(), "127.0.0.1", **options)

    return start
