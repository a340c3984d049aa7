"""Hints, "Why not this card?" and points lost, at a table."""

import re
import threading
from concurrent.futures import Executor, Future, ThreadPoolExecutor

from p2p_hearts.api.analysis import KeptCoach
from p2p_hearts.present.table import Manner, TablePresenter
from p2p_hearts.runtime.workers import Workers
from tests.console.company import Company
from tests.console.player import Listener, Seated, prose
from tests.review.games import RankCoach


class Watched(RankCoach):
    def __init__(self):
        self.calls, self.views, self.is_free = [], [], True

    def has_time(self):
        return self.is_free

    def analyse(self, view, names=(), asked=()):
        self.calls.append((threading.current_thread(), tuple(names)))
        self.views.append(view)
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


def test_advice_leaves_the_screen_with_the_turn_that_it_was_about():
    player = Seated(Company().ada, coach=RankCoach())
    assert "Hint: " in player.press("i")
    assert "Hint: " not in player.press("enter")
    assert not [each for each in player.presenter.talk.remarks if "Hint: " in each.text]


def test_why_not_in_lines():
    listener = Listener(Company().ada, coach=RankCoach())
    listener.hear(3)
    three = " ".join(map(str, listener.laptop.game.cards[:3]))
    assert "costs about" in listener.say(f"why not {three}?")
    assert "Pass three cards, not 0." in listener.say("why")
    assert "against bots alone" in Listener(Company().ada).say(f"why {three}")


def test_in_lines_each_question_that_is_typed_ahead_gets_its_answer():
    listener = Listener(Company().ada, coach=RankCoach())
    listener.hear(3)
    three = " ".join(map(str, listener.laptop.game.cards[:3]))
    for line in ("hint", f"why {three}", three):
        listener.talk.hear(line)
    assert re.search(r"(?s)Hint: .*costs about", listener.hear())


def test_the_score_sheet_says_what_the_choices_lost():
    with ThreadPoolExecutor(1) as worker:
        player = Seated(Company(seed=2).ada, coach=RankCoach(), worker=worker)
        player.play_hand()
        while not player.presenter.points_lost:
            assert player.follower.on_sheet
            worker.submit(int).result()
            player.look()
        assert re.search(r"lost \d+\.0 points against the best, most by", prose(player.wait(4)))


class AtOnce(Executor):
    def submit(self, job, *arguments):
        done = Future()
        done.set_result(job(*arguments))
        return done


def looked_at_long(player):
    """`AtOnce` wakes nobody, so the screen is drawn once for each choice of a hand."""
    return prose([player.look() for _ in range(15)][-1])


def test_among_people_a_hand_is_judged_only_after_it_and_only_while_the_tables_are_idle():
    coach = Watched()
    player = Seated(Company(people=2, seed=2).ada, coach=coach, worker=AtOnce())
    player.play_until(lambda: len(player.game.public.tricks) == 12)
    assert not coach.views
    coach.is_free = False
    player.play_hand()
    player.wait(4)
    assert player.follower.on_sheet and not coach.views and player.presenter.wait_s() <= 0.1
    coach.is_free = True
    assert "Your choices lost" in looked_at_long(player)
    assert {view.seat for view in coach.views} == {player.game.seat}


def test_the_coach_waits_for_the_next_shuffle():
    coach, company = Watched(), Company(people=2, seed=2)
    player = Seated(company.ada, coach=coach, worker=AtOnce())
    player.presenter.follower.pace = 0.0
    player.play_until(lambda: len(player.game.public.tricks) == 12)
    company.world.delay_s = 1.0
    while not player.follower.on_sheet:
        player.press("enter") if player.presenter.question else player.wait(0.5)
    assert player.game.is_shuffling
    assert "Your choices lost" not in looked_at_long(player) and not coach.views
    company.run(15, lambda: not player.game.is_shuffling)
    assert "Your choices lost" in looked_at_long(player)


def test_the_coach_has_no_time_while_a_worker_of_the_process_is_at_work():
    workers, has_begun, may_end = Workers(), threading.Event(), threading.Event()
    workers.run(lambda: (has_begun.set(), may_end.wait(30)))
    assert has_begun.wait(30) and not KeptCoach().has_time()
    may_end.set()
    workers.stop()
    workers.join(30)
    assert KeptCoach().has_time()
