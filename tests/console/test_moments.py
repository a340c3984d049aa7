"""The big moments: short, skippable, and only on a paced full screen."""

import pytest

from p2p_hearts.console.look import Look
from p2p_hearts.peer.commands import Answer, ScoresShown
from p2p_hearts.present.moments import MomentKind
from tests.console import scenes
from tests.console.company import Moonlit
from tests.console.player import Seated


def moments_seen(company, **look):
    """Each with the seconds for which it was on show."""
    player, seen = Seated(company.ada, look=Look(**look)), {}
    while not player.follower.on_sheet:
        if moment := player.follower.moment:
            seen.setdefault(moment, []).append(player.now)
        elif player.follower.question:
            player.pass_time(0.3)
            player.screen.press("enter", player.now)
        player.pass_time(0.25)
    return {moment: times[-1] - times[0] for moment, times in seen.items()}


@pytest.mark.parametrize(
    ("rules", "shot"), [((), MomentKind.MOON), (("shoot-the-sun",), MomentKind.SUN)]
)
def test_each_moment_comes_once_and_is_short(rules, shot):
    seen = moments_seen(Moonlit("hands=1", *rules))
    assert [moment.kind for moment in seen] == [
        MomentKind.BROKEN,
        MomentKind.QUEEN,
        shot,
        MomentKind.WIN,
    ]
    assert all(0.5 <= seconds < 4 for seconds in seen.values())


def test_there_is_none_at_the_instant_pace():
    assert not moments_seen(Moonlit("hands=1"), pace="instant")


def test_the_key_that_skips_a_moment_plays_no_card():
    player = scenes.until_moment(MomentKind.QUEEN)
    played = len(player.laptop.sent_of(Answer))
    assert "You take the queen!" in player.look()
    assert "Your turn" in player.press("enter", "enter")
    assert len(player.laptop.sent_of(Answer)) == played


def test_a_card_typed_during_a_moment_is_not_lost():
    player = scenes.until_moment(MomentKind.QUEEN)
    player.press(*"ac", "enter")
    assert str(player.laptop.sent_of(Answer)[-1].cards[0]) == "AC"


@pytest.mark.parametrize("key", ["q", "r", "enter"])
def test_the_key_that_skips_the_last_moments_leaves_the_scores_to_be_read(key):
    player = scenes.until_moment(MomentKind.MOON)
    assert not player.laptop.sent_of(ScoresShown)
    player.press(key)
    assert "Game over" in player.wait(0.1)
    assert not player.screen.done
