"""Whose seat is whose, what a seat is sent, and what happens while its phone is gone."""

import json
import queue
import re

from p2p_hearts.api.report import verify
from p2p_hearts.peer.commands import Answer, StepAway
from p2p_hearts.runtime.home import Home
from p2p_hearts.web import guest
from p2p_hearts.web.alone import SoloPlace
from tests.console.company import UNTIMED, Company
from tests.web.client import DEADLINE_S, Client


def cards_in(messages):
    """As data or in a sentence. The help, which names the queen, is the same for everyone."""
    text = json.dumps(
        [{**each, "rules": None, "help": None, "qr": None} for each in messages], ensure_ascii=False
    )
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
    *at_the_door, television = (cards_in(other.received) for other in others)
    assert at_the_door == [set(), set()]
    assert television <= {str(play.card) for play in game.public.plays}


def test_only_a_legal_answer_from_the_tab_that_has_the_seat_reaches_it(stage):
    show = stage(Company(*UNTIMED, people=2))
    first = Client(show.url).join()
    number, cards = first.asked()["number"], first.cards
    second = Client(show.url, first.state["token"])
    first.until(lambda state: state["dismissed"] == "displaced")
    for tab in (first, Client(show.url)):
        tab.send("answer", question=number, cards=cards[:3])
    second.send("press", id="go-on:0")
    second.send("answer", question=number, cards=cards[:2])
    second.until(lambda state: "three" in state["talk"][-1]["text"])
    second.send("answer", question=number, cards=cards[-3:])
    second.until(lambda state: cards[-1] not in second.cards)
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
        offered = back.until(lambda state: state["keepsakes"]["files"])
        assert [f"games/{each['name']}" for each in offered] == [replay["href"], transcript["href"]]
        assert server.hand_over(DEADLINE_S) == []
        Client(url, ada.state["token"], keeps=False).until(lambda state: state["keepsakes"])
        assert server.hand_over(0) == ["Ada"]
    assert verify(kept).verdict == "fair"


def test_a_message_that_is_sent_again_is_acted_on_once(lend):
    with lend() as server:
        ada = Client(server.invitation().url).join()
        ada.send("say", text="once", number=1)
        ada.until(lambda state: state["heard"] == 1)
        again = Client(ada.url, ada.state["token"], page=ada.page)
        again.send("say", text="once", number=1)
        again.send("say", text="twice", number=2)
        again.until(lambda state: "twice" in said(state))
        assert said(again.state) == ["once", "twice"]


def said(state):
    return [each["text"] for each in state["talk"] if each["own"]]


def test_a_tap_that_comes_too_late_is_said_to_but_a_double_tap_is_not(stage):
    def notes(state):
        return [each for each in state["talk"] if "too late" in each["text"]]

    ada = Client(stage(Company(*UNTIMED, people=2)).url).join()
    number, cards = ada.asked()["number"], ada.cards[:3]
    for _ in range(2):
        ada.send("answer", question=number, cards=cards)
    ada.send("say", text="sent")
    ada.until(lambda state: "sent" in said(state))
    assert notes(ada.state) == []
    ada.until(lambda state: state["table"]["ask"]["number"] != number)
    ada.send("press", id="go-on:7")
    ada.send("answer", question=number, cards=cards[::-1])
    ada.until(lambda state: len(notes(state)) == 2)


def test_a_television_whose_view_fails_once_goes_on(stage, caplog):
    show = stage(Company(*UNTIMED))
    television = Client(show.url, greeting="board")
    television.until(lambda state: state["board"])
    boards = iter([None])
    show.board = lambda: {"title": next(boards, "mended").upper()}
    television.until(lambda state: state["board"] == {"title": "MENDED"})
    assert "television's view failed" in caplog.text


def test_a_task_that_fails_is_logged_and_told_and_closing_returns(lend, monkeypatch, caplog):
    monkeypatch.setattr(SoloPlace, "has_ended", property(lambda place: 1 / 0))
    asked = queue.SimpleQueue()
    with lend(ask=asked.put) as server:
        Client(server.invitation().url).join().send("press", id="leave")
        assert "has failed" in asked.get(timeout=DEADLINE_S).text
        assert server.hand_over(DEADLINE_S) == []
    assert "ZeroDivisionError" in caplog.text
