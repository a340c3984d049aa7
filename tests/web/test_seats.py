"""Whose seat is whose, what a seat is sent, and what happens while its phone is gone."""

import json
import re

import pytest

from p2p_hearts.api.report import verify
from p2p_hearts.errors import FileTrouble
from p2p_hearts.peer.commands import Answer, StepAway
from p2p_hearts.present.pacing import PACES
from p2p_hearts.rules import Rules
from p2p_hearts.runtime.home import Home
from p2p_hearts.web import guest, reception
from p2p_hearts.web.alone import BotGames
from p2p_hearts.web.server import PhoneServer
from p2p_hearts.wire.allowance import Rate
from tests.console.company import UNTIMED, Company
from tests.web.client import Client


@pytest.fixture
def lend(monkeypatch):
    monkeypatch.setitem(PACES, "normal", 0.0)
    rules = Rules.parse([*UNTIMED, "hands=1", "seats=3"])
    return lambda: PhoneServer(BotGames("Bo", Home.find(), rules, "easy"), Home.find(), "127.0.0.1")


def cards_in(messages):
    """As data or in a sentence. The help, which names the queen, is the same for everyone."""
    text = json.dumps([{**each, "help": None, "qr": None} for each in messages], ensure_ascii=False)
    spelt = text.replace("10", "T").translate(str.maketrans("♣♦♥♠", "CDHS"))
    return set(re.findall(r"(?<![\w-])[2-9TJQKA][CDHS](?![\w-])", spelt))


def test_no_tab_is_sent_a_card_that_its_seat_may_not_see(stage):
    show = stage(Company(*UNTIMED, people=2, seed=3))
    others = [Client(show.url), Client(show.url, "guess"), Client(show.url, greeting="board")]
    ada = Client(show.url).join()
    ada.asked()
    dealt = set(ada.cards)
    assert cards_in(ada.received) == dealt
    for _ in range(3):
        ada.take_turn()
    ada.asked()
    game = show.company.ada.game
    seen = {*game.received, *(play.card for play in game.public.plays)}
    assert dealt < cards_in(ada.received) <= dealt | set(map(str, seen))
    for other in others:
        other.socket.close()
        other.read_to_the_end()
        assert cards_in(other.received) == set()


def test_only_a_legal_answer_from_the_tab_that_has_the_seat_reaches_it(stage):
    show = stage(Company(*UNTIMED, people=2))
    first = Client(show.url).join()
    number, cards = first.asked()["number"], first.cards
    second = Client(show.url, first.state["token"])
    first.until(lambda state: state["displaced"])
    for tab in (first, Client(show.url)):
        tab.send("answer", question=number, cards=cards[:3])
    second.send("press", id="go-on:0")
    second.send("answer", question=number, cards=cards[:2])
    second.until(lambda state: "three" in state["talk"][-1]["text"])
    second.send("answer", question=number, cards=cards[-3:])
    second.until(lambda state: state["table"]["ask"] is None)
    assert [list(map(str, each.cards)) for each in show.company.ada.sent_of(Answer)] == [cards[-3:]]


def test_a_bot_minds_the_seat_of_a_phone_that_falls_silent(stage, monkeypatch):
    show = stage(Company(*UNTIMED, people=2))
    ada = Client(show.url).join()
    ada.asked()
    with monkeypatch.context() as patch:
        patch.setattr(guest, "AWAY_S", 0.0)
        show.await_(lambda: show.company.ada.game.public.tricks)
    back = Client(show.url, ada.state["token"])
    back.asked()
    assert show.company.ada.sent_of(StepAway) == [StepAway(True), StepAway(False)]


def test_a_guest_comes_back_to_the_same_cards_after_the_lenders_restart(lend):
    with lend() as server:
        url = server.invitation().url
        ada = Client(url).join()
        ada.take_turn()
        ada.asked()
    with lend() as server:
        assert server.invitation().url == url
        back = Client(url, ada.state["token"])
        back.asked()
        assert back.cards == ada.cards
        back.play_game()
        replay, transcript = back.until(lambda state: state["sheet"]["links"])
        (kept,) = Home.find().stored_transcripts()
        assert back.fetch(transcript["href"]) == kept.read_bytes()
        assert b"Ada" in back.fetch(replay["href"])
    assert verify(kept).verdict == "fair"


def test_the_door_says_why_it_refuses_and_a_leaver_frees_a_place(lend, monkeypatch):
    monkeypatch.setattr(reception, "MAX_GUESTS", 2)
    with lend() as server:
        url = server.invitation().url
        ada, other = Client(url).join(), Client(url)
        other.send("join", name=" ADA ")
        other.until(lambda state: "here already" in state["door"]["refusal"])
        other.join("Cy")
        third = Client(url)
        third.send("join", name="Di")
        third.until(lambda state: "carries 2 phones" in state["door"]["refusal"])
        ada.send("press", id="leave")
        ada.until(lambda state: state["door"])
        assert Client(url, ada.state["token"]).until(lambda state: state["door"])
        third.join("Di")


def test_coming_and_going_again_and_again_is_refused(lend, monkeypatch):
    monkeypatch.setattr(reception, "NEW_GUESTS", Rate(1, 600))
    with lend() as server:
        ada = Client(server.invitation().url).join()
        ada.send("press", id="leave")
        ada.until(lambda state: state["door"])
        ada.send("join", name="Ada")
        ada.until(lambda state: "come and gone" in state["door"]["refusal"])


def test_a_damaged_list_of_phones_is_named_and_left_alone(lend, home):
    path = home / "phones" / "play.json"
    path.parent.mkdir(parents=True)
    path.write_text("{")
    with pytest.raises(FileTrouble, match=r"play\.json"):
        lend()
    assert path.read_text() == "{"
