"""Lessons, puzzles, the deal of the day, and the logbook that remembers them."""

import json
import threading
from contextlib import ExitStack
from dataclasses import replace
from datetime import date

import pytest

from p2p_hearts.api import practice as api
from p2p_hearts.api.practice import Logbook
from p2p_hearts.bots import ExpertCoach
from p2p_hearts.console.look import Look
from p2p_hearts.console.replay.practice import PracticeScreen
from p2p_hearts.console.replay.run import run_practice
from p2p_hearts.console.stdio import KEYBOARD
from p2p_hearts.errors import FileTrouble
from p2p_hearts.present.words import duty
from p2p_hearts.review import habits
from p2p_hearts.review.exercises import LESSONS, fresh_puzzle, has_one_answer, own_puzzles
from p2p_hearts.review.practice import Practice, dealt
from p2p_hearts.review.section import as_lines
from p2p_hearts.rules import QUEEN_OF_SPADES
from tests.console.player import Player, prose
from tests.review.games import RankCoach, checked, gallery

DAY = date(2027, 1, 4)


@pytest.fixture
def quick(monkeypatch):
    """The logbook with a quick coach, and Ada's two hands as the user's own."""
    game = checked(gallery("fair-change-of-player"))
    hands = [h.judged(RankCoach()) for h in habits.own_hands([game], lambda p: p.name == "Ada")]
    monkeypatch.setattr(api, "KeptCoach", RankCoach)
    monkeypatch.setattr(api, "judged_hands", lambda *_: hands)
    return hands


@pytest.fixture
def puzzles(quick):
    """Opens Ada's puzzles."""
    with ExitStack() as stack:
        yield lambda: stack.enter_context(Logbook.load().puzzles("Ada", print))


def finish(practice, choose):
    said = []
    while not practice.over:
        said.append(practice.remark)
        practice.step() if practice.waiting else practice.choose(choose(practice))
    return " ".join([*said, practice.remark])


def lowest(practice):
    return practice.view.cards[:3] if practice.passing else practice.view.legal[:1]


def test_a_deal_depends_on_its_label_alone():
    """People compare their days across versions, so never take these cards again."""
    assert (
        " ".join(map(str, dealt("day 2027-01-04", 1).cards[0]))
        == "6C 8C TC AC 3D 7D TD JD AD 2H 6H TH 7S"
    )


@pytest.mark.parametrize(
    ("number", "works"),
    [
        pytest.param(0, lambda public, view: public.taken[0] == 0, marks=pytest.mark.slow),
        pytest.param(
            1,
            lambda public, view: QUEEN_OF_SPADES in view.passed and public.taken[0] <= 1,
            marks=pytest.mark.slow,
        ),
        pytest.param(2, lambda public, view: public.taken[0] <= 1, marks=pytest.mark.slow),
        (3, lambda public, view: public.shooter is None and public.taken[0] <= 5),
        pytest.param(4, lambda public, view: public.shooter == 0, marks=pytest.mark.slow),
    ],
)
def test_following_a_lessons_advice_works(number, works):
    practice = Logbook().lesson(number, "Ada")
    said = finish(practice, lambda practice: practice.advised)
    assert works(practice.view.public, practice.view)
    assert practice.view.public.shooter in (None, 0)
    assert LESSONS[number].moral in said and "saved" not in said
    assert [done for *_, done in Logbook.load().syllabus()] == [n == number for n in range(5)]


def test_the_first_lesson_explains_each_rule_once_as_it_comes_up():
    practice, told = Practice([LESSONS[0].exercise("Ada", RankCoach())], RankCoach()), []
    while not practice.over:
        before = practice.remark.splitlines()
        practice.step() if practice.waiting else practice.choose(practice.advised)
        told += [line for line in practice.remark.splitlines() if line not in before]
    for rule in ("must follow", "took that trick", "you may discard", "now broken", "13 points,"):
        assert sum(rule in line for line in told) == 1, rule


def test_a_puzzle_comes_from_ones_own_mistakes_and_returns_until_it_is_solved(puzzles):
    practice = puzzles()
    first, choices = practice.view, RankCoach().analyse(practice.view).choices
    assert "your own games" in practice.remark and not practice.may_ask
    practice.choose(choices[-1].cards)
    assert practice.remark.startswith("No. ") and practice.answered
    practice.restart()
    practice.choose(choices[0].cards)  # having seen the answer, which does not count
    assert practice.advance() and practice.view != first
    practice = puzzles()
    assert practice.view == first
    practice.choose(choices[0].cards)
    assert practice.remark.startswith("Right. ") and "1 solved" in practice.remark
    assert puzzles().view != first


@pytest.mark.slow
def test_a_fresh_puzzle_has_one_clearly_best_card():
    puzzle = next(filter(None, (fresh_puzzle(deal, "Ada", ExpertCoach()) for deal in range(40))))
    exercise = puzzle.exercise()
    assert exercise.names[exercise.seat] == "Ada"
    assert has_one_answer(ExpertCoach().analyse(exercise.hand.view(exercise.seat)))


def test_the_first_attempt_at_the_days_deal_stands_and_leaves_no_transcript(quick, home):
    practice = Logbook.load().deal_of(DAY, "Ada")
    assert not practice.may_ask
    said = finish(practice, lambda practice: RankCoach().choose(practice.view))
    ((own, expert),) = Logbook.load().days.values()
    assert own == expert and f"against {expert} for the expert" in said and "lost 0.0" in said
    again = finish(Logbook.load().deal_of(DAY, "Bo"), lowest)
    assert "first attempt stands" in again and "against the best, most by " in again
    record = "\n".join(as_lines(Logbook.load().record(quick, DAY)))
    assert "on 1 of 1 day, and have played 1 day in a row" in record and "Won 1 of 1" in record
    assert [path.name for path in home.iterdir()] == ["practice.json"]


@pytest.mark.parametrize(
    "stored",
    ["", "[]", {"format": 2}, {"days": {"x": 1}}, {"missed": [{"rules": ""}]}, {"next_deal": "x"}],
    ids=str,
)
def test_a_damaged_logbook_is_named_and_left_alone(stored, home):
    text = stored if isinstance(stored, str) else json.dumps({"format": 1, "missed": []} | stored)
    home.mkdir()
    (home / "practice.json").write_text(text)
    with pytest.raises(FileTrouble, match=r"practice\.json is damaged"):
        Logbook.load()
    assert (home / "practice.json").read_text() == text


def test_in_lines_a_puzzle_is_asked_judged_and_followed_by_the_next(puzzles, monkeypatch, capsys):
    practice = puzzles()
    best = RankCoach().choose(practice.view)[0]
    typed = iter(["hint", "2C 3C", best.words, "", "quit"])
    monkeypatch.setattr(KEYBOARD, "ask", lambda look, question: next(typed))
    run_practice(practice, Look(plain=True))
    printed = capsys.readouterr().out
    assert all(words in printed for words in ("you alone", "Play one card.", "Right. ", "Trick 1"))
    assert printed.count("One card is clearly best") == 2


def test_on_the_screen_a_puzzle_stops_at_its_answer_and_enter_brings_the_next(puzzles):
    practice = puzzles()
    player, first = Player(screen=PracticeScreen(practice, Look(pace="instant"))), practice.view
    assert "hint" not in player.look()
    assert "play it out" in player.press("enter")
    assert len(practice.view.public.plays) == len(first.public.plays) + 1
    player.wait(1)
    player.press("enter")
    assert "One card is clearly best" in player.look() and practice.view != first


def test_the_next_puzzle_is_sought_behind_the_screen_which_can_be_left_meanwhile(
    quick, puzzles, monkeypatch
):
    first, second = own_puzzles(each for hand in quick for each in hand.marks)[:2]
    is_sought, is_found = threading.Event(), threading.Event()

    def slow_after_the_first(deal, name, coach):
        if deal:
            is_sought.set()
            is_found.wait(30)
        return second if deal else first

    monkeypatch.setattr(api, "fresh_puzzle", slow_after_the_first)
    quick.clear()
    practice = puzzles()
    assert is_sought.wait(30), "before the first is answered"
    player = Player(screen=PracticeScreen(practice, Look(pace="instant")))
    player.press("enter")
    player.wait(1)
    waiting = player.press("enter")
    assert "One moment" in waiting and "quit" in waiting
    is_found.set()
    while "One moment" in player.look():
        assert player.wait_s is not None
    assert practice.view == second.exercise().hand.view(second.exercise().seat, second.totals)


def at_the_days_deal():
    practice = Logbook.load().deal_of(DAY, "Ada")
    return practice, Player(screen=PracticeScreen(practice, Look(pace="instant")))


def test_cards_are_typed_as_at_a_table_and_a_queen_does_not_quit(quick):
    practice, player = at_the_days_deal()
    assert "q_" in player.press("q") and not player.screen.done
    assert "Q♠" in player.press("s")  # which is not held
    player.press(*"acad7s", "enter")
    assert sorted(map(str, practice.view.passed)) == ["7S", "AC", "AD"]
    before, card = practice.view, practice.view.legal[-1]
    player.press("q", "enter", *"7s", "enter")
    assert practice.view == before, "half a name, or a card that has gone, plays nothing"
    player.press(*str(card), "enter")
    assert card not in practice.view.cards
    player.press("escape")
    assert player.screen.done


def test_an_enter_too_many_does_not_close_the_result(quick):
    practice, player = at_the_days_deal()
    player.press(*["enter", "right"] * 3)
    for _ in range(20):
        player.press("enter")
        player.wait(0.2)
    assert practice.over and "for the expert in your seat" in prose(player.wait(1))
    player.press("enter")
    assert player.screen.done


def test_a_position_says_what_is_asked_and_how_the_game_stands(puzzles):
    exercise = replace(puzzles().exercise, totals=(91, 40, 12, 65))
    text = Player(screen=PracticeScreen(Practice([exercise], RankCoach()), Look())).look()
    assert text.splitlines()[0].rstrip().endswith(duty(exercise.hand.view(exercise.seat)))
    assert all(f"total {total}" in text for total in exercise.totals)
