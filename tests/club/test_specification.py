"""protocol/club.md and standings.md say what the code does."""

from p2p_hearts.club.exchange import ClubMessage
from p2p_hearts.review.results import MAX_LATE_CHEATS
from p2p_hearts.review.standings import MOST_POINTS
from tests.table.test_specification import numbers, records, rows


def test_the_records():
    assert rows("club", "Tag") == records(ClubMessage)


def test_the_limits_of_a_club():
    listed = {name: value for name, value, _ in rows("club", "Limit")}
    assert listed and listed.items() <= numbers("p2p_hearts/club").items()


def test_the_limits_of_the_standings():
    listed = {name: int(value) for name, value, _ in rows("standings", "Limit")}
    assert listed == {"MOST_POINTS": MOST_POINTS, "MAX_LATE_CHEATS": MAX_LATE_CHEATS}
