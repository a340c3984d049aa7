"""What a club's room shows, and asks of those who come back on another device."""

import os
from dataclasses import replace
from types import SimpleNamespace

from p2p_hearts.club.nights import Attendee, ClubHistory, KeyClaim
from p2p_hearts.club.tonight import Tonight, club_view
from p2p_hearts.evening.agenda import Agenda, ClubTag
from p2p_hearts.evening.commands import SamePerson
from p2p_hearts.evening.members import Arrival
from p2p_hearts.evening.messages import ClubPost, write_message
from p2p_hearts.evening.room import Room
from p2p_hearts.evening.view import PartyView, PersonView, State
from p2p_hearts.present import room_words
from p2p_hearts.present.board import party_board
from p2p_hearts.present.room import RoomPresenter
from p2p_hearts.present.talk import Talk
from tests.club.nights import CLUB, FIRST_DAY, night
from tests.review.test_results import key

HISTORY = ClubHistory(CLUB, [night(1, {"A": 1, "B": 2, "P": 3, "Q": 4}, lent={"P": "A", "Q": "A"})])
LACKS = "Tonight will not count for the club without "


def tonight(*here, played=None, claims=(), opener="A"):
    """`A` is that member. `P2` is a new key under the name P."""
    people = tuple(Attendee(key(each), each[0], machine) for machine, each in enumerate(here))
    said = tuple(KeyClaim(*map(key, claim.split())) for claim in claims)
    tag = ClubTag("Thursdays", CLUB, 1, FIRST_DAY + 14, 0)
    return Tonight(tag, b"party", key(opener), False, played, people, said, frozenset(), b"")


def presenter(name, club):
    sent = []
    room = RoomPresenter(SimpleNamespace(send=sent.append), Talk())
    room.view = PartyView(me=PersonView(name, key(name), State.IN), club=club)
    return room, sent


def test_the_season_has_tonight_in_it_and_says_who_moved():
    played = night(2, {"B": 1, "N": 2, "A": 3}, {"B": 1, "N": 2, "A": 3})
    view = PartyView(club=club_view(tonight("A", "B", "N", played=played), HISTORY, 0))
    moves = {each.name: room_words.moved(each) for each in view.club.players}
    assert moves == {"B": "up 1", "N": "new", "P": "", "A": "down 3", "Q": "down 1"}
    assert room_words.season_in_brief(view) == ["Season 1: B leads. A down 3, B up 1, Q down 1."]
    assert party_board(view).season[0].name == "B ↑1"


def test_a_night_that_will_not_count_says_so_and_moves_nobody():
    club = club_view(tonight("A", "N", played=night(2, {"N": 1, "A": 2})), HISTORY, 0)
    assert club.notes == (LACKS + "B's laptop from an earlier night.",)
    assert [(each.name, each.moved) for each in club.players] == [(name, 0) for name in "ABPQ"]


def test_the_room_is_told_before_play_what_would_make_the_night_count():
    two = "two laptops that have played at one of its nights."
    assert club_view(tonight("M", "N"), HISTORY, 0).notes == (LACKS + two,)
    assert "A's laptop" in club_view(tonight("B", "N"), HISTORY, 0).notes[0]
    assert club_view(tonight("A", "B", "N"), HISTORY, 0).notes == ()


def test_the_room_is_told_when_the_second_member_leaves_before_the_end():
    played = night(2, {"A": 1, "B": 2, "N": 3})
    now = tonight("A", "N", played=played)
    assert club_view(now, HISTORY, 0).notes == (
        "The rest of tonight will not count for the club unless B comes back before the end.",
    )
    assert club_view(replace(now, is_over=True), HISTORY, 0).notes == ()
    assert club_view(tonight("A", "B", played=played), HISTORY, 0).notes == ()


def test_a_laptops_owner_is_asked_again_after_a_join_through_a_phone():
    """B has played on a laptop and on the phone P. N is B's new laptop, which named the phone."""
    claims = ["PPB", "BPB"]
    second = night(2, {"A": 1, "B": 2, "P": 3, "N": 4}, lent={"P": "A"}, claims=claims)
    history = ClubHistory(CLUB, [*HISTORY.nights, second])

    def offers(*claims):
        view = club_view(tonight("A", "B", "N", claims=claims), history, 0)
        return [(each.asked, each.new, each.old) for each in view.offers]

    assert offers() == []
    assert offers("N N P") == offers("N N P", "B N P") == [(key("N"), key("N"), key("B"))]
    assert offers("N N P", "N N B") == [(key("B"), key("N"), key("B"))]
    assert offers("N N P", "N N B", "B N B") == []


def test_an_old_laptop_hands_over_to_a_new_one_and_never_to_a_phone():
    now = tonight("A", "B", "B2", claims=["B2 B2 B"])
    for phones, hands_over in ((), True), ([key("B2")], False):
        room, sent = presenter("B", club_view(replace(now, phones=frozenset(phones)), HISTORY, 0))
        assert ("a new laptop" in room.knowing[0].warning) == hands_over
        room.knowing[0].command()
        assert sent == [SamePerson(key("B2"), key("B"), hands_over)]
    gone = tonight("A", "B2", claims=["B2 B2 B"])
    gone = replace(gone, claims=(*gone.claims, KeyClaim(key("B"), key("B2"), key("B"), True)))
    assert club_view(gone, HISTORY, 0).notes == ("Welcome back on another device, B.",)


def test_the_room_shows_the_season_that_tonight_counts_in():
    history = ClubHistory(
        CLUB, [night(1, dict.fromkeys("ABCD", 1)), night(2, {"C": 1, "D": 2}, season=2)]
    )

    def shown(*here):
        played = night(3, dict.fromkeys(here, 1))
        now = replace(tonight(*here, played=played), party=played.heading.party)
        return club_view(now, history, 0).season

    assert (shown("A", "B"), shown("A", "C")) == (1, 2)


def test_the_history_stays_back_at_a_strangers_party():
    assert tonight("A", "B").may_tell(HISTORY)
    assert not tonight("A", "B", "X", opener="X").may_tell(HISTORY)


def test_phones_come_back_and_their_lender_answers_for_them_all():
    here = "A", "B", "P2", "Q2"
    room, sent = presenter("P2", club_view(tonight(*here), HISTORY, 0))
    assert room.prompt.details[0] == "Are you the P of earlier nights?"
    room.knowing[0].command()
    assert sent == [SamePerson(key("P2"), key("P"))]

    claims = ["P2 P2 P", "Q2 Q2 Q"]
    club = club_view(tonight(*here, claims=claims), HISTORY, 0)
    assert club.notes[0] == "P says they played here before; A's laptop must agree."
    assert presenter("B", club)[0].knowing == presenter("P2", club)[0].knowing == []
    room, sent = presenter("A", club)
    room.knowing[0].command()
    assert sent == [SamePerson(key("P2"), key("P")), SamePerson(key("Q2"), key("Q"))]

    club = club_view(tonight(*here, claims=[*claims, "A P2 P", "A Q2 Q"]), HISTORY, 0)
    assert (club.notes, club.offers) == (("Welcome back on another device, P and Q.",), ())


def test_somebody_who_only_looked_in_cannot_back_a_night():
    first = night(1, {"A": 1, "M": 2})
    ghost = Attendee(key("X"), "X", 9, seated=False)
    first = replace(
        first, heading=replace(first.heading, attendees=(*first.heading.attendees, ghost))
    )
    assert len(ClubHistory(CLUB, [first, night(2, {"M": 1, "X": 2})]).nights) == 1


def test_the_room_hands_on_what_is_for_the_club():
    room = Room(key("here"), Arrival("A", bytes(32)), os.urandom, files=None)
    room.open(Agenda(), FIRST_DAY)
    effects = room.step(0, 0, [key("there")], [(key("there"), write_message(ClubPost(b"nights")))])
    assert effects.club_post == [(key("there"), b"nights")]
