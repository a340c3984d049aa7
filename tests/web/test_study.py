"""The analysis board on a phone."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from p2p_hearts.api.analysis import KeptCoach
from p2p_hearts.bots import ExpertCoach
from p2p_hearts.review.report import tell
from p2p_hearts.rules import Card
from p2p_hearts.web import alone, guest
from p2p_hearts.web.study import Study
from p2p_hearts.web.views.parts import Buttons
from tests.review.games import RankCoach, checked, gallery
from tests.web.client import Client


class Reader:
    """Presses a study's buttons, and looks once it has nothing left to do."""

    def __init__(self, worker, name):
        story = tell(checked(gallery("fair-change-of-player")))
        self.study, self._worker = Study(lambda: story, name, RankCoach(), worker, int), worker

    def look(self):
        for _ in range(120):
            self.study.advance(0, pace=0)
            self._worker.submit(int).result()
        self._offers = Buttons()
        return self.study.view(self._offers)

    def press(self, id):
        self.look()
        assert f"study:{id}" in self._offers
        self._offers.press(f"study:{id}")
        return self.look()


@pytest.fixture
def worker():
    with ThreadPoolExecutor(1) as worker:
        yield worker


def test_a_guest_goes_from_a_hand_to_a_choice_and_tries_another(worker):
    ada = Reader(worker, "Ada")
    hands = ada.look()["room"]["blocks"][0]["offers"]
    assert [each["label"] for each in hands] == ["Hand 1 (+3)", "Hand 2 (+1)"]
    hand = ada.press("hand:1")["room"]
    costs = [float(each["title"].split()[-1]) for each in hand["blocks"]]
    assert hand["lines"] == [f"Your choices lost {sum(costs):.1f} points against the best."]
    choices = ada.press("1")["room"]["blocks"]
    assert [each["title"] for each in choices][::3] == ["The A♣", "The 4♣, your choice"]
    assert [each["value"] for each in choices[3]["rows"]] == ["10.0", "20.0"]
    assert choices[0]["rows"][0]["note"] == "the best choice"
    table = ada.press("try:0")["table"]
    assert re.search(r"cost Ada \d+ points?, against 3 at the table", table["prompt"])
    assert ada.press("board")["room"]["blocks"] == choices


def test_the_seat_is_taken_and_a_stale_or_illegal_card_changes_nothing(worker):
    di = Reader(worker, "Di")
    di.press("1")
    table = di.press("take")["table"]
    assert table["prompt"].endswith("Your turn. Follow clubs.")
    number, barred = table["ask"]["number"], next(h for h in table["hand"] if h["refusal"])
    best = Card.parse(di.press("hint")["hint"]["cards"][0])
    for question, card, asking in [(0, best, False), (number, Card.parse(barred["card"]), False)]:
        di.study.answer(question, [card], asking)
        assert di.look()["table"]["hand"] == table["hand"]
    di.study.answer(number, [best], only_asking=False)
    assert len(di.look()["table"]["hand"]) == len(table["hand"]) - 1
    di.press("board"), di.press("turns"), di.press("hands")
    assert di.study.is_closed


def test_someone_who_did_not_play_is_told_so(worker):
    assert Reader(worker, "Zed").look()["room"]["lines"] == ["You finished no hand of that game."]


def test_a_phone_fetches_its_replay_again_with_the_costs_of_the_last_hand(lend, monkeypatch):
    monkeypatch.setattr(ExpertCoach, "analyse", RankCoach.analyse)
    has_time = threading.Event()
    monkeypatch.setattr(KeptCoach, "has_time", lambda _: has_time.is_set())
    with lend() as server:
        ada = Client(server.invitation().url).join()
        ada.play_game()
        replay, _ = ada.until(lambda state: state["keepsakes"] and state["keepsakes"]["files"])
        assert b"lost a hand" not in ada.fetch(f"games/{replay['name']}")
        has_time.set()
        ada.until(lambda state: state["keepsakes"]["files"][0]["stamp"] != replay["stamp"])
        assert b"lost a hand" in ada.fetch(f"games/{replay['name']}")


def open_the_first_hand(phone):
    """Plays a game and opens its coach. Returns the number of hands, which a tie adds to."""
    phone.play_game()
    hands = phone.page.locator("#sheet tbody tr").count()
    phone.press("Coach")
    if hands > 1:
        phone.press("Hand 1")
    phone.sees("Your choices lost")
    return hands


@pytest.mark.slow
def test_a_phone_plays_its_deal_again_after_the_game(lend, phone, monkeypatch, request):
    monkeypatch.setattr(guest, "KeptCoach", RankCoach)
    server = lend()
    request.addfinalizer(server.close)
    ada = phone().join(server.invitation().url)
    hands = open_the_first_hand(ada)
    ada.press("Play the deal again")
    ada.press("Hint")
    ada.sees("Go <high>.")
    ada.page.click("#confirm")
    ada.sees("You receive")
    ada.choose("Back to the coach")
    ada.sees("The pass: ")
    ada.press("Back")
    if hands > 1:
        ada.sees("Go over a hand")
        ada.press("Back")
    ada.sees("Play again")


@pytest.mark.slow
def test_the_rooms_call_covers_nothing_of_the_board(lend, phone, monkeypatch, request):
    monkeypatch.setattr(guest, "KeptCoach", RankCoach)
    server = lend()
    request.addfinalizer(server.close)
    ada = phone().join(server.invitation().url)
    open_the_first_hand(ada)

    def call(place, offers):
        return {"text": "The next round is waiting.", "offers": [offers.add("in", "Go", str)]}

    monkeypatch.setattr(alone.SoloPlace, "call", call)
    ada.press("Play the deal again")
    ada.sees("The next round is waiting.")
    ada.await_turn()
    table, line = (ada.page.locator(each).bounding_box() for each in ("#table", "#question"))
    assert table["y"] + table["height"] <= line["y"] + 1
