from p2p_hearts.present.pacing import pondering
from tests.rules.deals import position

HANDS = ["2C 2D", "AC AD 5S", "3C 3D 9S", "4C 4D"]


def test_a_bot_takes_longest_when_the_queen_may_fall():
    first, plain, lead, spades = (
        pondering(position(HANDS, plays).public)
        for plays in ("2C AC", "2C AC 3C 4C AD", "2C AC 3C 4C", "2C AC 3C 4C 5S 9S")
    )
    assert 1 == first == plain < lead < spades
