"""`phones/` as `play --web` left it in format 1, with a guest in mid-hand. Never remake it."""

import json
import shutil
from pathlib import Path

from p2p_hearts.rules import Rules
from p2p_hearts.runtime.home import Home
from p2p_hearts.web.alone import BotGames
from p2p_hearts.web.server import PhoneServer
from tests.web.client import Client

STORED = Path(__file__).parent / "phones-1"


def test_a_guest_against_bots_gets_the_same_cards_back_with_the_old_token(home):
    shutil.copytree(STORED / "phones", home / "phones")
    kept = json.loads((STORED / "phones" / "play.json").read_text())
    expected = json.loads((STORED / "expected.json").read_text())
    venue = BotGames("Bo", Home.find(), Rules(), "easy")
    with PhoneServer(venue, Home.find(), "127.0.0.1") as server:
        url = server.invitation().url
        assert url.endswith(kept["invitation"])
        phone = Client(url, kept["guests"][0]["token"])
        phone.asked()
        assert (phone.state["name"], phone.cards) == (expected["name"], expected["cards"])
