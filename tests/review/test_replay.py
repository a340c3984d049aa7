import contextlib
import os
import re
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from p2p_hearts.console.look import Look
from p2p_hearts.console.replay.lines import ReplayLines
from p2p_hearts.console.replay.remarks import Remarks
from p2p_hearts.console.replay.screen import ReplayScreen
from p2p_hearts.console.stdio import KEYBOARD
from p2p_hearts.review.coaching import choices_of, mark
from p2p_hearts.review.report import tell
from p2p_hearts.review.story import Bookmark, frames
from tests.console.emulator import PROGRAM, Emulator
from tests.console.player import Player, prose
from tests.review.games import RankCoach, checked, continued, cut, gallery, renamed, true_game
from tests.table.gallery import FOLDER


def story_of(name="fair-change-of-player"):
    return tell(checked(gallery(name)))


def viewer(story, size=(80, 24), remarks=None, ascii=False):
    screen = ReplayScreen(
        story, Look(ascii=ascii, pace="instant"), remarks or Remarks(None, None, lambda: None)
    )
    return Player(screen=screen, size=size)


def test_frames_show_the_pass_and_then_every_card():
    (chapter,) = story_of("fair-timeouts").chapters
    deal, passed, *plays = frames(chapter)
    assert deal.cards == chapter.hand.dealt
    assert deal.lit == passed.lit == {card for three in chapter.hand.passes for card in three}
    assert set(chapter.hand.passes[0]) <= set(passed.cards[1])
    assert [frame.trick.plays[-1] for frame in plays] == list(chapter.scored.public.plays)
    assert [sum(map(len, frame.cards)) for frame in plays] == list(range(51, -1, -1))
    assert sum("timer" in frame.caption for frame in (deal, *plays)) == 2
    assert (plays[-2].totals, plays[-1].totals) == ((0,) * 4, chapter.scored.match.totals)


def test_a_hand_without_its_seed_starts_after_the_pass():
    whole, hidden = (
        frames(*tell(checked(d)).chapters) for d in (true_game(), cut(true_game(), -1))
    )
    assert "stay hidden" in hidden[0].caption
    assert (hidden[0].cards, hidden[0].lit) == (whole[1].cards, frozenset())
    assert hidden[1:] == whole[2:]


@pytest.mark.parametrize(
    ("move", "places"), [(Bookmark.by_card, 2 * 54), (Bookmark.by_trick, 2 * 15)]
)
def test_going_back_undoes_going_on(move, places):
    place = Bookmark(story_of().chapters)
    seen = [place.frame]
    while move(place, 1):
        seen.append(place.frame)
    assert len(seen) == places
    while seen.pop() == place.frame and move(place, -1):
        pass
    assert (seen, place.hand, place.step) == ([], 0, 0)


@pytest.mark.parametrize("size", [(60, 16), (60, 24), (80, 18), (80, 24), (100, 33), (140, 40)])
@pytest.mark.parametrize("game", ["three", "fair-timeouts", "fair-five-seats", "fair-six-seats"])
def test_every_card_is_on_the_screen(game, size):
    found = checked(continued("Ada", "Y", "Z") if game == "three" else gallery(game))
    names = [f"{seat}王{'n' * 18}" for seat in range(found.match.rules.seats)]
    story = tell(renamed(found, *names))
    player, place = viewer(story, size), Bookmark(story.chapters)
    for _ in range(4):
        text, frame = player.look(), place.frame
        cards = [*(card for each in frame.cards for card in each), *frame.trick.cards]
        assert [card for card in cards if card.pretty not in text] == []
        assert text.count("★") >= len(frame.lit)
        assert all(name[:3] in text for name in names)
        assert "q quit" in text
        player.press("down")
        place.by_trick(1)


def test_the_keys_move_through_the_game():
    player = viewer(story_of())
    assert "Hand 1 of 2 · trick 1" in player.press("right", "right")
    assert "trick 2" in player.press("down", "down")
    assert "Di left and was charged 26" in player.press("]")
    assert "Hand 1 of 2 · trick 13" in player.press("left")
    assert "wins with" in player.press("end")
    assert "Verdict: fair" in player.press("tab")
    assert "Was I just unlucky?" in player.press("pagedown", "pagedown")
    assert "led the trick" in player.press("right")
    assert "Hand 1 of 2 · pass left" in player.press("escape", "home")
    assert not player.screen.done
    player.press("q")
    assert player.screen.done


def test_ascii_is_ascii():
    player = viewer(story_of(), ascii=True)
    assert (player.look() + player.press("down", "down") + player.press("tab")).isascii()


@contextlib.contextmanager
def coached(coach, size=(80, 24)):
    """A viewer, and a function that looks at it once the coach has nothing left to do."""
    woken = threading.Semaphore(0)
    with ThreadPoolExecutor(1) as worker:
        player = viewer(story_of(), size, Remarks(coach, worker, woken.release))

        def settled(*keys):
            player.press(*keys)
            while "The coach is " in (text := player.look()):
                assert woken.acquire(timeout=90)
            return text

        yield player, settled


def test_the_screen_answers_while_the_coach_thinks():
    may_answer = threading.Event()

    class Slow(RankCoach):
        def analyse(self, *question):
            assert may_answer.wait(90)
            return super().analyse(*question)

    with coached(Slow()) as (player, settled):
        assert "The coach is thinking" in player.press("right", "c")
        may_answer.set()
        assert "Points lost in this hand: Ada " in settled()
        chapter = story_of().chapters[0]
        marks = [mark(each, RankCoach()) for each in choices_of(chapter, chapter.people)]
        for mistake in [each for each in marks if each.is_mistake and each.decision.trick][:2]:
            assert mistake.text in prose(settled("c"))


@pytest.mark.parametrize("size", [(60, 16), (80, 24)])
def test_the_board_shows_both_costs_tries_a_card_and_gives_up_the_seat(size):
    with coached(RankCoach(), size) as (player, settled):
        text = settled("down", "down", "right", "a")
        assert "Di, trick 2" in text and "in hindsight" in text
        assert re.search(r"▶ 2♦ +12.0 +0.0 +24.0 +chosen", text)
        assert re.search(r"▶ 5♠ +9.0 +0.0 +18.0", text := settled("up"))
        assert "The 5♠ costs about 9 points more than the A" in prose(text)
        assert re.search(r"cost Di \d+ points?, against 16 at", prose(player.press("enter")))
        assert "You play as Di" in player.press("q", "t")
        assert "Hand 1 again · pass left" in player.press("escape", "d")
        assert "Ada, trick 2" in settled("escape", "right")
        assert re.search(r"(?s)Ada lost [\d.]+ points.*██.* P +1 +2", settled("escape", "g"))
        assert re.search(r"Di +1 ", settled("right"))


def test_the_board_in_lines(monkeypatch, capsys):
    typed = iter(["", "", "", "costs di", "try 5s", "take zed", "take di", "q", "q"])
    monkeypatch.setattr(KEYBOARD, "ask", lambda look, question: next(typed))
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    ReplayLines(story_of(), Look(plain=True), RankCoach()).run()
    printed = capsys.readouterr().out
    for words in ("Di, trick 2:", "in hindsight", "cost Di", "Name one of", "You play as Di"):
        assert words in printed


@pytest.mark.slow
def test_plain_lines_obey_and_tell_the_rest_when_the_input_ends():
    arguments = ["replay", str(FOLDER / "fair-timeouts.hearts"), "--plain"]
    orders = "b\n\n\n\nb\nh\nwhat\nr\n"
    done = subprocess.run([*PROGRAM, *arguments], input=orders, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert list(map(int, re.findall(r"Trick (\d+):", done.stdout))) == [1, 2, 1, *range(2, 14)]
    assert done.stdout.count("q: quit") == 2
    for words in ("no more that way", "; marked", "Was I just unlucky?", "Coach: ", "Totals: Ada"):
        assert words in done.stdout
    assert "leads the 2 of clubs" in done.stdout
    assert done.stdout.isascii()


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.slow
def test_the_program_replays_on_a_terminal():
    with Emulator("replay", str(FOLDER / "fair-five-seats.hearts")) as terminal:
        terminal.expect("There is no pass")
        terminal.press("right")
        terminal.expect("leads the 3♣")
        terminal.press("q")
        assert terminal.wait_for_exit() == 0


def test_a_game_with_no_finished_hand_says_so(run):
    result = run("replay", gallery("cheating-revoke"), "--html", "page.html")
    assert result.status == 1
    assert "No hand was finished" in result.err


def test_the_page_overwrites_only_a_page(run, tmp_path):
    for _ in range(2):
        assert run("replay", true_game(), "--html", "page", "--no-coach").status == 0
    assert run("replay", true_game(), "--html", "0.hearts").status == 2
    assert (tmp_path / "0.hearts").read_bytes() == true_game()
    assert (
        "Cannot write" in run("replay", true_game(), "--html", "absent/page.html", "--no-coach").err
    )
