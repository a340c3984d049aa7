"""Hints, "Why not this card?" and points lost, at a table."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor

from p2p_hearts.present.table import Manner, TablePresenter
from tests.console.company import Company
from tests.console.player import Listener, Seated, prose
from tests.review.games import RankCoach


class Watched(RankCoach):
    def __init__(self):
        self.calls = []

    def analyse(self, view, names=(), asked=()):
        self.calls.append((threading.current_thread(), tuple(names)))
        return super().analyse(view, names, asked)


def test_the_coach_is_given_the_names_and_only_against_bots_alone():
    coach = Watched()
    alone = TablePresenter(Company().ada, Manner(coach=coach))
    among_people = TablePresenter(Company(people=2).ada, Manner(coach=coach))
    for presenter in (alone, among_people):
        presenter.advance(0)
    assert (among_people.card_actions, among_people.may_ask) == ([], False)
    alone.card_actions[0].command()
    assert coach.calls[0][1][:2] == ("Ada", "Birch")


def test_a_hint_is_worked_out_behind_the_screen_and_picks_the_cards():
    coach = Watched()
    with ThreadPoolExecutor(1) as worker:
        player = Seated(Company().ada, coach=coach, worker=worker)
        player.press("i")
    assert coach.calls[0][0] is not threading.current_thread()
    best = RankCoach().choose(player.presenter.question.view)
    assert "Go <high>." in player.look()
    assert player.presenter.advice.cards == best and "Enter passes" in player.look()


def test_why_not_is_about_the_cards_under_the_cursor():
    player = Seated(Company().ada, coach=RankCoach())
    assert "Pass three cards, not 0." in player.press("y")
    text = prose(player.press(*["space", "right"] * 3, "y"))
    picked = " ".join(card.pretty for card in player.presenter.advice.cards)
    assert f"Passing {picked} costs about" in text


def test_why_not_in_lines():
    listener = Listener(Company().ada, coach=RankCoach())
    listener.hear(3)
    three = " ".join(map(str, listener.laptop.game.cards[:3]))
    assert "costs about" in listener.say(f"why not {three}?")
    assert "Pass three cards, not 0." in listener.say("why")
    assert "against bots alone" in Listener(Company().ada).say(f"why {three}")


def test_the_score_sheet_says_what_the_choices_lost():
    with ThreadPoolExecutor(1) as worker:
        player = Seated(Company(seed=2).ada, coach=RankCoach(), worker=worker)
        player.play_hand()
        while not player.presenter.points_lost:
            assert player.follower.on_sheet
            worker.submit(int).result()
            player.look()
        assert re.search(r"lost \d+\.0 points against the best, most by", prose(player.wait(4)))
