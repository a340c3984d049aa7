"""A whole evening through its presenter: a room that shows what it is told to, and real tables."""

from collections import deque
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from p2p_hearts.console.look import Look
from p2p_hearts.console.plain.room import PartyLines
from p2p_hearts.console.room.screen import PartyScreen
from p2p_hearts.console.services import RoomServices
from p2p_hearts.evening import commands
from p2p_hearts.evening.view import (
    ChatHeard,
    PartyUpdate,
    PartyView,
    PersonView,
    Seated,
    State,
    TableView,
)
from p2p_hearts.peer.commands import Answer, Say
from p2p_hearts.peer.machine import PlayMode
from p2p_hearts.present.room import PartyPresenter
from p2p_hearts.present.table import Manner
from p2p_hearts.present.talk import Talk
from p2p_hearts.review.columns import Standing
from p2p_hearts.web.party import PartyPlace
from p2p_hearts.web.views.party import own_room, titled_games
from p2p_hearts.web.views.table import heading
from tests.console import player
from tests.console.company import UNTIMED, Company
from tests.console.player import Player, prose

ADA = PersonView("Ada", b"a", State.IN, calls=True)
BO, CY = PersonView("Bo", b"b", State.UNDECIDED), PersonView("Cy", b"c", State.UNDECIDED)
ROOM = PartyView("7-maple-otter", ADA, (ADA, BO, CY), status="Waiting.")


class Party:
    folder, watching = Path(), False

    def __init__(self, view=ROOM, table=None):
        self.table, self.sent = table, []
        self.send = self.sent.append
        self._updates = deque([PartyUpdate(None, view)])

    def show(self, view, event=None):
        self._updates.append(PartyUpdate(event, view))

    def next_update(self, timeout_s=None):
        return self._updates.popleft() if self._updates else None

    def on_change(self, callback):
        pass


def screen_of(party, size=(80, 24)):
    evening = PartyPresenter(party, Manner(pace=0))
    return Player(PartyScreen(evening, Look(), lambda: None, RoomServices(None)), size)


def lines_of(party, pace=0):
    said, evening = [], PartyPresenter(party, Manner(pace))
    lines = PartyLines(evening, said.append, lambda: None, RoomServices(None), None)
    lines.tick(0)
    return lines, said


def test_a_player_who_is_seated_before_the_room_is_known_is_still_asked():
    """So it is after `resume`. Their empty view once made them a big screen, which has no keys."""
    party = Party(PartyView(), Company(*UNTIMED).ada)
    party.show(PartyView(), Seated(1, 1))
    ada = screen_of(party)
    (prompt,) = ada.screen.presenter.asking
    assert prompt.mine and prompt.question.passing
    ada.press(*"2d6dad", "enter")
    assert len(party.table.sent_of(Answer)) == 1


def test_quitting_before_the_room_is_known_keeps_the_way_back():
    party = Party(PartyView())
    screen_of(party).press("q")
    assert party.sent == [commands.Leave(for_good=False)]


def test_a_table_that_is_under_way_is_told_from_now():
    company = Company(*UNTIMED)
    ada = player.Seated(company.ada)
    ada.play_hand()
    ada.press("enter")
    ada.play_until(lambda: len(ada.game.public.tricks) == 3)
    eve = company.arrive("Eve", PlayMode(watching=True))
    company.run(3)
    view = replace(ROOM, round=1, tables=(TableView(2, ("Ada",) * 4, hand=2, trick=4),))
    party = Party(view, eve)
    party.show(view, Seated(1, 2, watching=True))
    lines, said = lines_of(party, pace=1)
    assert any(line.startswith("Hand 2. Points:") for line in said)
    for second in range(60):
        lines.tick(second)
    assert not any("the trick" in line or "is dealt" in line for line in said)
    assert lines.presenter.on_show.follower.game.public == ada.game.public


def test_chat_at_a_table_goes_through_the_room_and_is_told_once():
    party = Party(table=Company(*UNTIMED).ada)
    party.show(ROOM, Seated(1, 1))
    lines, said = lines_of(party)
    lines.hear("say hello")
    assert party.sent == [Say("hello")] and not party.table.sent_of(Say)
    party.show(ROOM, ChatHeard("Ada", "hello"))
    lines.tick(1)
    assert said.count("Ada says: hello") == 1


def test_the_question_about_starting_early_follows_the_answers_and_then_goes():
    party = Party()
    ada = screen_of(party)
    assert "without 2 players not yet in?" in ada.press("s")
    party.show(replace(ROOM, people=(ADA, replace(BO, state=State.IN), CY)))
    assert "without 1 player not yet in?" in ada.look()
    party.show(replace(ROOM, people=tuple(replace(p, state=State.IN) for p in ROOM.people)))
    assert "not yet in" not in ada.look()
    party.show(ROOM)
    assert "not yet in" not in ada.press("y")
    assert party.sent == []


def test_whoever_left_is_not_listed_and_the_count_is_of_those_who_are():
    ranked = tuple(Standing(name, name[0].lower().encode(), 1, 1, 50, 0) for name in ("Di", "Ada"))
    people = (ADA, BO, replace(CY, state=State.AWAY))
    text = screen_of(Party(replace(ROOM, round=1, people=people, standings=ranked))).look()
    assert "People · 3" in text and "Di" not in text and text.count("away") == 1


UNCOUNTED = (TableView(2, ("Bo", "Cy"), totals=(3, 23), over=True, round=1),)


@pytest.mark.parametrize(
    ("changes", "sentence"),
    [
        ({"partial": "These standings are partial."}, "These standings are partial."),
        ({"uncounted": UNCOUNTED}, "Not counted: round 1, table 2 (Bo 3, Cy 23)."),
        ({"earlier_totals": (("Ada", 7), ("Bo", 19))}, "an earlier game, from Ada 7, Bo 19."),
        ({"awaited": ("Bo", "Cy", "Di", "Eve")}, "Yet to answer: Bo, Cy, Di and Eve."),
    ],
)
def test_a_notice_is_on_the_screen_in_lines_and_on_the_page(changes, sentence):
    view = replace(ROOM, **changes)
    assert sentence in prose(screen_of(Party(view), (60, 16)).look())
    assert sentence in " ".join(lines_of(Party(view))[1])
    assert sentence in " ".join(own_room(view, [], [], lambda _: [])["lines"])


def test_the_page_titles_a_game_by_its_round_and_table_whatever_its_file_is_called():
    counted = TableView(3, ("Ada",), over=True, transcript="x.hearts", round=2)
    view = replace(
        ROOM, games=(counted,), uncounted=(replace(UNCOUNTED[0], transcript="y.hearts"),)
    )
    assert titled_games(view) == [
        ("Round 2, table 3", Path("x.hearts")),
        ("Round 1, table 2 (not counted)", Path("y.hearts")),
    ]


def test_a_phone_that_turned_to_the_room_is_shown_the_table_once_it_has_a_seat():
    game = Company().ada.last
    table = SimpleNamespace(latest=replace(game, game=replace(game.game, seat=None)), result=None)
    party = Party(table=table)
    party.view = ROOM
    place = PartyPlace(party, "Ada", Talk(), None, lambda: None)
    place.take_news(0)
    assert place.in_room
    table.latest = game
    place.take_news(0)
    assert not place.in_room


def test_only_whoever_may_count_games_or_remove_a_guest_is_offered_that():
    party = Party(replace(ROOM, uncounted=UNCOUNTED))
    ada = screen_of(party)
    ada.press("g", "y", "down", "x", "y")
    lines, said = lines_of(party := Party(replace(ROOM, uncounted=UNCOUNTED)))
    lines.hear("count")
    lines.hear("remove Bo")
    assert party.sent == ada.screen.presenter.room.party.sent == []
    assert "no games that you can count" in said[-2] and "Only whoever opened" in said[-1]

    view = replace(ROOM, uncounted=UNCOUNTED, can_count=True, can_remove=True)
    at_screen, in_lines = Party(view), Party(view)
    screen_of(at_screen).press("g", "y", "down", "x", "y")
    lines, said = lines_of(in_lines)
    assert "Type count to count those games." in said
    lines.hear("count")
    lines.hear("remove bo")
    assert at_screen.sent == in_lines.sent == [commands.CountGames(), commands.Remove(BO.key)]


@pytest.mark.parametrize(
    ("round", "table", "is_final"), [(3, 1, True), (3, 2, False), (2, 1, False)]
)
def test_every_screen_says_which_table_is_the_final(round, table, is_final):
    view = replace(ROOM, round=round, agenda=replace(ROOM.agenda, rounds=3, final=True))
    parties = [Party(view, Company(*UNTIMED).ada) for _ in range(2)]
    for party in parties:
        party.show(view, Seated(round, table))
    ada = screen_of(parties[0], size=(60, 16))
    assert ("The final · Hand 1" in ada.look().splitlines()[0]) == is_final
    wide = Player(ada.screen, (80, 24))
    wide.press(*"2d6dad", "enter")
    parties[0].table.company.run(3)
    assert "trick 1 " in wide.look().splitlines()[0]
    _, said = lines_of(parties[1])
    assert ("This is the final: its winner takes the night." in said) == is_final
    shown = ada.screen.presenter.table
    assert ("The final" in heading(shown, shown.follower.game, view.code)[1]) == is_final
