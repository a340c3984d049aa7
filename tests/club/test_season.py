"""A season is a function of the nights that two members have signed."""

import csv
import io
import itertools
import random
from dataclasses import replace

import pytest

from p2p_hearts.club import output
from p2p_hearts.club.nights import Attendee, ClubHistory
from p2p_hearts.club.people import ClubPeople
from p2p_hearts.review.section import as_lines
from tests.club.nights import CLUB, night, random_night, rows, season
from tests.review.games import HOSTILE
from tests.review.test_results import game, key

FIRST = night(1, {"A": 1, "B": 2, "C": 3}, {"A": 2, "B": 1, "C": 3})


def counted(*nights):
    return [each.heading.second for each in ClubHistory(CLUB, nights).nights]


def test_points_are_an_average_that_one_lucky_game_does_not_top():
    regular = [night(n, {"A": 1, "B": 2}, {"A": 1, "B": 2}, {"A": 2, "B": 1}) for n in (1, 2, 3)]
    players = season(*regular, night(4, {"N": 1, "A": 2, "B": 3})).players
    assert [(p.name, p.points, p.nights, p.nights_won) for p in players] == [
        ("A", 60.0, 4, 3),
        ("N", 58.3, 1, 1),
        ("B", 36.7, 4, 0),
    ]
    assert [(p.provisional, p.moved) for p in players] == [(False, 0), (True, None), (False, -1)]
    assert [(each.name, each.won, each.lost) for each in players[0].head_to_head] == [
        ("N", 0, 1),
        ("B", 7, 3),
    ]


def test_turning_up_earns_nothing():
    level = [night(n, {"A": 1, "B": 2}, {"A": 2, "B": 1}) for n in range(1, 9)]
    assert {p.points for p in season(*level, night(9, {"A": 1, "B": 1, "N": 1})).players} == {50}


def test_the_order_of_arrival_does_not_matter():
    second = night(2, {"A": 1, "B": 2, "D": 3, "E": 4})
    cut_short = night(1, {"A": 1, "B": 2, "C": 3})
    nights = [FIRST, cut_short, second, night(3, {"D": 5, "E": 1}), night(4, {"X": 1, "Y": 2})]
    seasons = {season(*order) for order in itertools.permutations(nights)}
    assert seasons == {season(FIRST, second, nights[3])}
    assert len(seasons.pop().nights) == 3


def test_a_night_counts_even_if_its_date_is_before_the_one_that_backs_it():
    assert counted(FIRST, night(2, {"D": 1, "E": 2}), night(3, dict.fromkeys("ABDE", 1))) == [
        1,
        2,
        3,
    ]


@pytest.mark.parametrize(
    "forged",
    [
        night(2, {"X": 1, "Y": 2}),
        night(2, {"C": 1, "X": 2, "Y": 3}),
        night(2, {"C": 1, "A": 2, "X": 3}, signers="CX"),
        night(2, {"A": 1, "B": 2}, club=bytes(32)),
    ],
    ids=["strangers", "one member", "unsigned by the second", "a club of the same name"],
)
def test_nobody_adds_a_night_alone(forged):
    assert season(FIRST, forged) == season(FIRST)


def test_a_lender_cannot_sign_for_the_club_with_the_phones_that_they_carried():
    first = night(1, {"A": 1, "M": 2, "P": 3, "Q": 4}, lent={"P": "M", "Q": "M"})
    assert counted(first, night(2, {"M": 1, "P": 2, "Q": 3})) == [1]
    assert counted(first, night(2, {"A": 1, "M": 2})) == [1, 2]


def test_a_founder_cannot_retell_the_first_night_with_invented_guests():
    retold = night(1, *[{"A": 1, "X": 2, "Y": 3}] * 5)
    retold = replace(retold, heading=replace(retold.heading, founders=FIRST.heading.founders))
    assert season(FIRST, retold) == season(FIRST)


def own_rows(*nights, number=None):
    """All of each row that the promise covers: not the rank, nor the nights won."""
    players = season(*nights, number=number).players
    return [(p.name, p.key, p.points, p.nights, p.games, p.rating) for p in players if p.name < "M"]


def altered(night, **changes):
    return replace(night, heading=replace(night.heading, **changes))


PLANTED = night(1, {"A": 1, "B": 2, "M": 3, "X": 4})  # X is Mallory's invention
SECOND, THIRD = (night(n, {"A": 1, "B": 2, "M": 3}) for n in (3, 5))


def test_a_longer_record_of_a_night_takes_no_game_away():
    retold = night(3, *[{"M": 1, "X": 2}] * 5)
    retold = replace(retold, results=tuple(replace(r, table=r.ending) for r in retold.results[1:]))
    assert own_rows(PLANTED, SECOND, retold) == own_rows(PLANTED, SECOND)
    assert rows(PLANTED, SECOND, retold)["M"].games == 6


def test_a_roll_renames_nobody():
    private = night(4, {"M": 1, "X": 2})
    roll = (*private.heading.attendees, Attendee(key("A"), "Fool", 7))
    assert own_rows(PLANTED, altered(private, attendees=roll)) == own_rows(PLANTED)


def test_a_backdated_new_season_moves_no_other_peoples_night():
    private = night(2, {"M": 1, "X": 2}, season=9)
    assert own_rows(PLANTED, private, SECOND, THIRD, number=1) == own_rows(PLANTED, SECOND, THIRD)


def test_a_club_that_began_on_one_laptop_can_meet_on_it():
    nights = [night(n, {"A": 1, "P": 2}, lent={"P": "A"}) for n in (1, 2)]
    assert counted(*nights, night(3, {"X": 1, "Y": 2})) == [1, 2]


def test_a_rating_moves_only_by_games_that_one_sat_in():
    before, after = rows(FIRST), rows(FIRST, night(2, {"A": 1, "B": 2}, {"C": 7}))
    assert (before["C"].rating, before["C"].uncertainty) == (
        after["C"].rating,
        after["C"].uncertainty,
    )
    assert after["A"].rating - before["A"].rating == after["A"].trend > 0


def test_ratings_are_the_same_on_every_system():
    chance = random.Random(1)
    nights = [random_night(n, list("ABCDEFGH"), 3, chance) for n in range(1, 11)]
    assert [(p.name, p.rating, p.uncertainty) for p in season(*nights).players[:3]] == [
        ("C", 1656, 110),
        ("D", 1606, 108),
        ("H", 1550, 113),
    ]


def test_a_new_season_keeps_the_old_one_and_the_ratings():
    nights = FIRST, night(2, {"B": 1, "C": 2}, season=2), night(3, {"B": 1, "C": 2}, season=1)
    latest, first = season(*nights), season(*nights, number=1)
    assert (latest.number, len(latest.nights), [p.name for p in latest.players]) == (
        2,
        2,
        ["B", "C"],
    )
    assert (first.seasons, first.players) == (2, season(FIRST).players)
    assert latest.players[0].uncertainty < rows(FIRST)["B"].uncertainty


def test_a_cheat_is_last_for_the_season():
    caught = night(2, game(1, cheats="A", A=1, B=2, C=3))
    assert [(p.name, p.cheat) for p in season(FIRST, caught).players][-1] == ("A", True)


def back(*claims, lent=()):
    """C comes back with the key N."""
    return night(2, {"A": 2, "B": 3, "N": 1}, claims=claims, lent=lent)


def test_two_keys_are_joined_when_both_have_said_so():
    joined = rows(FIRST, back("NNC", "CNC"))
    assert sorted(joined) == ["A", "B", "N"]
    assert (joined["N"].key, joined["N"].keys, joined["N"].nights) == (
        key("C"),
        (key("C"), key("N")),
        2,
    )


@pytest.mark.parametrize("claims", [["NNC"], ["CNC"], ["NNC", "ANC", "BNC"]])
def test_nobody_is_joined_behind_their_back(claims):
    assert sorted(rows(FIRST, back(*claims))) == ["A", "B", "C", "N"]


def test_a_laptop_can_own_to_last_weeks_phone():
    third = night(3, {"A": 1, "C": 2}, claims=["CNC"])
    assert rows(FIRST, back("NNC", lent={"N": "A"}), third)["C"].nights == 3


def test_the_lender_speaks_for_somebody_who_has_only_had_a_phone():
    first = night(1, {"A": 1, "B": 2, "C": 3}, lent={"C": "A"})
    assert "C" in rows(first, back("NNC", "BNC"))
    joined = first, back("NNC", "ANC")
    assert "C" not in rows(*joined)
    # Now that C has a laptop, the lender of the old phone has no more say.
    hijack = night(3, {"A": 1, "B": 2, "X": 3}, claims=["XXC", "AXC", "CXC"])
    assert rows(*joined, hijack)["N"].nights == 2


def test_names_stay_text_everywhere():
    told = season(
        night(1, dict(zip(HOSTILE, range(3), strict=True))), night(2, dict.fromkeys(HOSTILE, 1))
    )
    written = csv.DictReader(io.StringIO(output.as_csv(told).decode("utf-8-sig")))
    assert [row["name"] for row in written] == [HOSTILE[0], "'=1+1", HOSTILE[2]]
    assert HOSTILE[0] not in output.page(told, ["1.html", "2.html"])
    assert HOSTILE[0] in "".join(as_lines(output.as_sections(told)))


def test_a_former_lender_cannot_join_somebodys_laptop_to_another_person():
    by_phone = night(1, {"L": 1, "B": 2, "P": 3, "M": 4}, lent={"P": "L"})
    honest = [("V", "V", "P"), ("L", "V", "P")]
    by_laptop = {"L": 1, "B": 2, "V": 3, "M": 4}
    unlent = night(3, {"L": 1, "B": 2, "P": 3, "M": 4}, claims=[("P", "M", "P"), ("M", "M", "P")])
    later = ClubPeople([by_phone, night(2, by_laptop, claims=honest), unlent])
    assert later[key("V")] == later[key("P")] != later[key("M")]
    at_once = ClubPeople([by_phone, night(2, by_laptop, claims=[*honest, ("L", "L", "P")])])
    assert at_once[key("V")] != at_once[key("L")]


def test_a_backdated_night_does_not_make_a_phones_key_its_lenders_own():
    by_phone = night(5, {"A": 1, "B": 2, "P": 3}, lent={"P": "B"})
    by_laptop = night(6, {"A": 1, "B": 2, "V": 3}, claims=["VVP", "BVP"])
    unlent = night(2, {"A": 1, "B": 2, "P": 3})
    people = ClubPeople([FIRST, unlent, by_phone, by_laptop])
    assert people[key("V")] == people[key("P")]
    assert people.speakers(key("P")) == {key("V")}


def test_a_claim_waits_for_a_key_that_has_yet_to_come():
    early = night(2, {"A": 1, "C": 2}, claims=["CNC"])
    assert ClubPeople([FIRST, early]).pending == {}
    assert rows(FIRST, early, night(3, {"A": 1, "B": 2, "N": 3}, claims=["NNC"]))["N"].nights == 3


def test_a_new_laptop_signs_in_the_place_of_the_old():
    first, later = night(1, {"A": 1, "B": 2}), night(3, {"A": 1, "N": 2})
    newer = night(4, {"A": 1, "O": 2}, claims=["OOB", "NOB!"])
    assert counted(first, back_with("NNB", "BNB!"), later, newer) == [1, 2, 3, 4]
    for claims in ["NNB", "BNB"], ["NNB!"], ["NNB", "ANB!"]:
        assert counted(first, back_with(*claims), later) == [1]


def back_with(*claims):
    return night(2, {"A": 1, "N": 2}, claims=claims)


def test_an_old_laptop_and_its_new_one_are_one_machine():
    handed = night(2, {"A": 1, "B": 2}, claims=["NNC", "CNC!"])
    assert counted(FIRST, handed, night(3, {"C": 1, "N": 2})) == [1, 2]
    assert counted(FIRST, handed, night(3, {"B": 1, "N": 2})) == [1, 2, 3]
    both_played = night(2, {"A": 1, "C": 2, "N": 3}, claims=["NNC", "CNC!"])
    assert counted(FIRST, both_played, night(3, {"N": 1, "X": 2})) == [1, 2]


def test_a_sole_founder_hands_over_to_a_new_laptop():
    first = night(1, {"A": 1, "P": 2}, lent={"P": "A"})
    second = night(2, {"N": 1, "R": 2}, lent={"R": "N"}, claims=["NNA", "ANA!"])
    assert counted(first, second, night(3, {"N": 1, "R": 2}, lent={"R": "N"})) == [1, 2, 3]


def test_a_key_that_was_seated_and_never_scored_backs_nothing():
    dropped = night(2, game(1, rounds=0, A=1, B=2, X=None))
    assert counted(FIRST, dropped, night(3, {"B": 1, "X": 2})) == [1, 2]


def test_records_with_two_names_for_the_club_are_not_of_one_night():
    assert altered(SECOND, name="Fridays").heading.order != SECOND.heading.order
