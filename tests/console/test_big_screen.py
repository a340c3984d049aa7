"""The board that a television and a terminal's big screen both draw."""

from dataclasses import replace

import pytest

from p2p_hearts.console.drawing.canvas import Canvas
from p2p_hearts.console.room.big_screen import draw_big_screen
from p2p_hearts.evening.agenda import MAX_PEOPLE, MAX_SEATS
from p2p_hearts.present.board import party_board, solo_board
from p2p_hearts.present.room_words import figures
from p2p_hearts.table.charter import Occasion
from p2p_hearts.table.seating import bot_name
from tests.console.company import Moonlit
from tests.web.boards import scenes


def drawn(view, size=(160, 45), ascii=False):
    canvas = Canvas(*size, ascii)
    draw_big_screen(canvas, canvas.box, view)
    return str(canvas)


def test_each_scene_says_what_the_room_waits_for():
    boards = {name: party_board(view) for name, view in scenes(7).items()}
    assert [(each.scene, each.title, each.status) for each in boards.values()][:3] == [
        ("gathering", "The room is open", "5 in. Waiting for Cy."),
        ("seating", "Round 1 of 4", "Find your table."),
        ("playing", "Round 3 of 4", ""),
    ]
    assert boards["between"].status == "5 in. Waiting for Cy."
    assert [each.name for each in boards["between"].people if each.awaited] == ["Cy"]
    agreed = replace(scenes(2)["between"], partial="The others have gone.")
    assert party_board(agreed).status == "2 in. Waiting for Ada to start."
    assert party_board(agreed).warnings == ("The others have gone.",)


def test_a_table_has_its_trick_points_queen_moon_and_bots():
    first, second = party_board(scenes(7)["playing"]).tables
    assert first.news == "Bo took the queen"
    assert [str(seat.card) for seat in first.seats] == ["7S", "KS", "QS", "TH"]
    assert [(s.name, s.taken) for s in first.seats if s.high and s.queen] == [("Bo", "+14")]
    assert [seat.bot for seat in second.seats] == [False, False, False, True]
    assert party_board(scenes(7)["moon"]).tables[0].news == "Bo shot the moon!"


def test_partners_are_marked_on_both_screens():
    view = scenes(7)["playing"]
    first, second = party_board(view).tables
    assert [seat.partner for seat in first.seats] == ["", "", "", ""]
    assert [seat.partner for seat in second.seats] == ["Gus", "Juniper", "Eve", "Flo"]
    for size in ((160, 45), (100, 30), (80, 24)):
        assert "& Gus" in drawn(view, size), size


def test_a_standing_counts_in_words():
    standing = scenes(4)["podium"].standings[0]
    assert figures(standing) == "4 games, 1 win"
    assert figures(replace(standing, games=1, wins=0)) == "1 game, 0 wins"


def test_those_who_are_level_share_a_step_and_a_cheat_has_none():
    view = scenes(4)["podium"]
    steps = [(each.place, each.names, each.points) for each in party_board(view).podium]
    assert steps == [("1st", ("Cy",), "234 points"), ("2nd", ("Bo", "Annabelle"), "200 points")]
    assert "Bo and Annabelle" in drawn(view)
    assert party_board(view).chart[0].points == (0, 67, 167, 234)
    caught = party_board(replace(view, standings=(replace(view.standings[0], cheat=True),)))
    assert (caught.podium, caught.chart) == ((), ())
    assert caught.warnings == ("Proved to have cheated: Cy",)


def test_a_game_against_bots_shows_its_moon():
    company = Moonlit("hands=1", at_screens=())
    company.run(60, lambda: company.ada.game.scores)
    (table,) = solo_board([company.ada.game]).tables
    assert (table.news, table.progress) == ("Ada shot the moon!", "Ada won")
    assert [seat.bot for seat in table.seats] == [False, True, True, True]


def test_no_two_bots_of_a_round_share_a_name():
    tables = [Occasion(bytes(32), bytes(32), 1, number + 1) for number in range(MAX_PEOPLE)]
    names = [bot_name(seat, table) for table in tables for seat in range(MAX_SEATS)]
    assert len(set(names)) == len(names)


@pytest.mark.parametrize("ascii", [False, True])
def test_the_terminal_says_all_that_the_board_does(ascii):
    for view in scenes(
        23, names=[f"Ada_{letter}" for letter in "abcdefghijklmnopqrstuvw"]
    ).values():
        board, text = party_board(view), drawn(view, ascii=ascii)
        said = [board.status, *(each.name for each in (*board.people, *board.standings))]
        for table in board.tables:
            said += [table.title, table.news]
            said += [part for seat in table.seats for part in (seat.name, seat.total, seat.taken)]
            said += [seat.card.pretty for seat in table.seats if seat.card and not ascii]
            said += ["bot" for seat in table.seats if seat.bot]
        assert [each for each in said if each not in text] == [], text
        assert text.isascii() or not ascii
