import hashlib
import random

import pytest

from p2p_hearts.bots.arena import play_hand
from p2p_hearts.bots.normal import YardstickBot
from p2p_hearts.rules import Match, Rules

GAMES = ("", "seats=3 first-trick-points", "seats=5 jack-of-diamonds", "seats=6", "moon=add to=30")


def choices_digest(bot, hands):
    digest = hashlib.sha256()
    for number in range(hands):
        rules = Rules.parse(GAMES[number % len(GAMES)].split())
        match = Match(rules, tuple(range(0, 5 * rules.seats, 5)), number // len(GAMES))
        hand = play_hand([bot] * rules.seats, match, random.Random(number))
        digest.update(repr((hand.passes, [play.card for play in hand.public.plays])).encode())
    return digest.hexdigest()[:16]


@pytest.mark.parametrize(
    ("hands", "released"),
    [(30, "187a5d927592ad08"), pytest.param(1000, "17e386b3a157268a", marks=pytest.mark.slow)],
)
def test_it_chooses_as_the_first_release_did(hands, released):
    """The digests were taken from that release's `normal`. Never take them again."""
    assert choices_digest(YardstickBot(), hands) == released
