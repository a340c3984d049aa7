"""Going over games: points lost, habits, kept answers, and playing a position again."""

import subprocess

import pytest

from p2p_hearts.api.analysis import KeptCoach
from p2p_hearts.bots import ExpertCoach
from p2p_hearts.console.look import Look
from p2p_hearts.console.replay.practice import PracticeScreen
from p2p_hearts.review import coaching, habits
from p2p_hearts.review.practice import Exercise, Mode, Practice
from p2p_hearts.review.report import tell
from p2p_hearts.rules import IllegalMove
from tests.console.emulator import PROGRAM
from tests.console.player import Player, prose
from tests.review.games import RankCoach, checked, cut, gallery, true_game
from tests.table.gallery import FOLDER

GAME = "fair-change-of-player"


def hands_of(name, copies=1):
    return list(habits.own_hands([checked(gallery(GAME))] * copies, lambda p: p.name == name))


def first_hand():
    return tell(checked(gallery(GAME))).chapters[0]


def a_play():
    return next(each for each in coaching.choices_of(first_hand(), [0]) if each.trick >= 3)


def test_a_persons_hands_count_once_and_a_bots_not_at_all():
    assert [len(hands_of(name, copies=2)) for name in ("Ada", "Di", "Hazel")] == [2, 1, 0]


def test_the_pass_counts_and_what_the_timer_chose_does_not():
    assert coaching.choices_of(first_hand(), [0])[0].cards == first_hand().hand.passes[0]
    (chapter,) = tell(checked(gallery("fair-timeouts"))).chapters
    counted = coaching.choices_of(chapter, range(4))
    assert sum(each.play is None for each in counted) == 3
    late = {each.card for each in chapter.timeouts if hasattr(each, "card")}
    assert late and late.isdisjoint(each.cards[0] for each in counted if each.play is not None)


def test_a_hidden_pass_is_not_judged_and_the_hand_can_still_be_played_again():
    (chapter,) = tell(checked(cut(true_game(), -1))).chapters
    first, *rest = coaching.decisions(chapter)
    assert (first.play, len(rest)) == (0, 50)
    assert len(coaching.mark(first, ExpertCoach()).analysis.choices) == 1
    practice = Practice([Exercise.at(first)], ExpertCoach())
    practice.hint()
    assert practice.advised == first.cards


def test_points_lost_are_the_sum_of_the_costs_and_habits_rank_by_theirs():
    hands = [hand.judged(RankCoach()) for hand in hands_of("Ada")]
    costs = [[mark.chosen.cost for mark in hand.marks] for hand in hands]
    mean = f"{sum(map(sum, costs)) / 2:.1f}"
    assert habits.coaching(hands)[0].notes[0].startswith(f"{mean}, give or take")
    story = tell(checked(gallery(GAME)))
    rows = coaching.skill(story, coaching.peoples_marks(story, RankCoach())).rows
    assert [row[:2] for row in rows[1:]] == [("Ada", "2"), ("Bo", "2"), ("Cy", "2"), ("Di", "1")]
    assert rows[1][2] == mean and mean in list(coaching.advice(story, RankCoach(), "Ada"))[-1]
    found = habits.costliest(hands)
    assert len(found) == 2 and found[0].points >= found[1].points
    assert sum(each.points for each in found) == sum(map(sum, costs))
    trend = habits.record(hands)[1]
    assert [row[2] for row in trend.rows[1:]] == [f"{sum(each):.1f}" for each in costs[::-1]]


def test_an_answer_is_kept_and_a_damaged_one_is_worked_out_again(home, monkeypatch):
    decision = coaching.choices_of(first_hand(), [0])[-1]
    first = coaching.mark(decision, KeptCoach(), hindsight=True)
    with monkeypatch.context() as patch:
        patch.delattr(ExpertCoach, "analyse")
        patch.delattr(ExpertCoach, "hindsight")
        assert coaching.mark(decision, KeptCoach(), hindsight=True) == first
    for damage in ("", "[1, []]", '["", [["XX", 0, 0, "", null]]]', "{}"):
        for path in (home / "analysis").iterdir():
            path.write_text(damage)
        assert coaching.mark(decision, KeptCoach(), hindsight=True) == first


def play_out(practice):
    while not practice.over:
        practice.step() if practice.waiting else practice.choose(practice.view.legal[:1])


def test_a_position_is_played_again_and_the_ending_says_how_it_began():
    decision = a_play()
    practice = Practice([Exercise.at(decision)], RankCoach())
    start, best = practice.view, RankCoach().analyse(decision.view).best.cards
    assert start == decision.view
    with pytest.raises(IllegalMove):
        practice.choose((start.public.plays[0].card,))
    practice.choose(best)
    assert "is best" in practice.remark
    play_out(practice)
    assert f"against {first_hand().hand.taken[0]} at the table." in practice.remark
    assert f"{best[0].pretty}, which the coach approves" in practice.remark
    practice.restart()
    assert practice.view == start


def test_in_the_whole_deal_again_the_others_pass_as_they_did():
    decision = coaching.decisions(first_hand())[0]
    practice = Practice([Exercise.at(decision, Mode.WATCH, decision.view.cards[:3])], RankCoach())
    assert practice.view.passed == decision.view.cards[:3]
    assert practice.view.received == first_hand().hand.passes[3]


@pytest.mark.parametrize("size", [(60, 16), (80, 24)])
def test_the_screen_plays_a_deal_from_the_pass(size):
    practice = Practice([Exercise.at(coaching.decisions(first_hand())[0])], RankCoach())
    player = Player(screen=PracticeScreen(practice, Look(pace="instant")), size=size)
    assert "Pass three cards, not 1." in player.press("enter", "y")
    assert "costs about" in player.press("right", "space", "right", "space", "y")
    assert "Hint: " in player.press("i")
    player.press(*["enter"] * 14)
    assert "The hand cost you" in prose(player.press("tab", "right"))
    assert "pass left" in player.press("escape", "r")


def test_a_name_that_did_not_play_is_refused(run):
    result = run("coach", gallery(GAME), "--name", "Zed")
    assert (result.status, result.out) == (2, "")
    assert "no finished hand by 'Zed'" in result.err


@pytest.mark.slow
def test_the_command_names_a_habit_and_plays_it_in_lines():
    command = [*PROGRAM, "coach", str(FOLDER / f"{GAME}.hearts"), "--name", "di"]
    told = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert told.startswith("Points lost a hand") and "\n1. " in told and "in 1 hand" in told
    command += ["--again", "1", "--plain"]
    played = subprocess.run(command, input="zz\nhint\n", capture_output=True, text=True, check=True)
    assert all(words in played.stdout for words in ("You hold", "is no card or command", "Hint: "))
