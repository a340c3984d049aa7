import csv
import io
import itertools
import json

import pytest

from p2p_hearts.review.ranking import checked_file, rank_files
from p2p_hearts.review.standings import standings
from p2p_hearts.rules import QUEEN_OF_SPADES
from p2p_hearts.table.deal import Phase
from tests.review.games import HOSTILE, checked, continued, cut, gallery, renamed, trio, true_game
from tests.table.driver import Table, bot, signer


def table(*files, solo=False):
    return ranked(*map(checked, files), solo=solo)


def ranked(*audits, solo=False):
    files = [checked_file(found, found.parts[-1].rounds[-1].history) for found in audits]
    return rank_files([(str(number), file) for number, file in enumerate(files)], solo)


def by_name(*files, solo=False):
    return {player.name: player for player in table(*files, solo=solo).players}


def test_games_add_up_by_key_and_rank_by_points_then_wins(run):
    files = true_game(), gallery("fair-six-seats"), gallery("fair-five-seats")
    result = run("standings", *files, "--json")
    told = json.loads(result.out)
    assert (result.status, told["games"], told["left_out"]) == (0, 3, [])
    for player in told["players"]:
        seat = ["Ada", "Bo", "Cy", "Di", "Eve", "Flo"].index(player["name"])
        games = [found for found in map(checked, files) if seat < len(found.match.totals)]
        tricks = [trick for game in games for trick in game.hands[0].scored.public.tricks]
        assert player["key"] == signer(player["name"]).key.hex()
        assert player["games"] == len(games)
        assert player["wins"] == sum(game.match.winner == seat for game in games)
        assert player["points_a_hand"] == sum(g.match.totals[seat] for g in games) / len(games)
        assert player["queens"] == sum(
            t.winner == seat for t in tricks if QUEEN_OF_SPADES in t.cards
        )
        assert player["moons"] == (checked(files[1]).match.moon.shooter == seat)
    order = [(-player["points"], -player["wins"]) for player in told["players"]]
    assert order == sorted(order)
    assert len(order) == 6


def test_two_people_of_one_name_stay_apart():
    others = renamed(checked(gallery("fair-five-seats")), "Ada", "Bo", "Cy", "Di", "Ada")
    players = ranked(others).players
    assert len({player.key for player in players if player.name == "Ada"}) == 2


def test_a_hand_counts_only_for_those_who_played_it():
    data = gallery("fair-change-of-player")
    players = by_name(data)
    assert sorted(players) == ["Ada", "Bo", "Cy", "Di"]
    assert [(players[name].hands, players[name].walked_out) for name in ("Ada", "Di")] == [
        (2, 0),
        (1, 1),
    ]
    assert players["Di"].points_a_hand == checked(data).hands[0].scored.match.totals[3]


def test_copies_whole_or_cut_change_nothing():
    data = gallery("fair-change-of-player")
    assert table(cut(data, 30), data, data).players == table(data).players
    assert table(cut(true_game(), -1), true_game()).games == 1
    assert table(cut(data, 30)).players == ()


@pytest.mark.parametrize("forgers", [("X", "Y", "Z"), ("Ada", "Y", "Z")])
def test_a_forged_continuation_changes_nothing_beside_the_true_file(forgers):
    for files in itertools.permutations([true_game(), continued(*forgers)]):
        assert table(*files, solo=True).players == table(true_game()).players
        assert len(table(*files).left_out) == 1


def test_a_continuation_that_one_player_could_have_forged_does_not_count_alone():
    assert by_name(continued("X", "Y", "Z"), solo=True) == {}
    assert by_name(continued("Ada", "Y", "Z")) == {}


def test_one_player_cannot_make_themselves_a_win_out_of_a_real_game():
    told = table(gallery("fair-minority"), gallery("fair-one-voice"))
    assert (told.players, told.games) == ((), 0)
    assert all("Only one of its first players" in each.reason for each in told.left_out)


def test_a_majority_can_neither_undo_a_players_game_nor_better_its_own():
    second_try = continued("Ada", "Bo", None)
    assert by_name(second_try)["Cy"].walked_out == 1
    for files in itertools.permutations([true_game(), second_try]):
        assert by_name(*files) == by_name(true_game())
        assert (table(*files).games, len(table(*files).left_out)) == (1, 1)


def test_a_game_with_two_endings_is_disputed_and_counts_once():
    told = table(continued("Ada", "Bo", None), continued(None, "Bo", "Cy"))
    assert (told.games, len(told.disputed)) == (1, 1)
    assert [(each.games, each.walked_out) for each in told.players] == [(1, 0)] * 3


def test_a_loser_cannot_void_a_game_by_signing_twice_afterwards(run):
    other = trio().until(Phase.PLAY).step(timed_out=True).transcript()
    assert json.loads(run("standings", other, true_game(), "--json").out)["games"] == 1


def test_a_game_against_bots_counts_only_when_asked_for():
    alone = continued("Ada", None, None)
    assert "--solo" in table(alone).left_out[0].reason
    assert (by_name(alone), by_name(alone, solo=True)["Ada"].games) == ({}, 1)


def test_files_that_do_not_verify_are_listed(run):
    result = run("standings", true_game(), gallery("cheating-revoke"), b"junk")
    assert result.status == 0
    assert "Standings after 1 game" in result.out
    assert "1.hearts: cheating." in result.out
    assert "2.hearts: unreadable." in result.out
    assert run("standings", "absent").status == 2


def test_csv_holds_only_the_table(run):
    result = run("standings", true_game(), b"junk", "--csv")
    assert result.out.startswith("\ufeffrank,name,key,")
    rows = list(csv.DictReader(io.StringIO(result.out[1:])))
    assert [(row["rank"], row["wins"]) for row in rows] == [("1", "1"), ("2", "0"), ("3", "0")]
    assert "1.hearts: unreadable." in result.err


def test_a_name_stays_text_and_in_its_column():
    hostile = ranked(renamed(checked(true_game()), *HOSTILE))
    written = hostile.as_csv().decode("utf-8-sig")
    names = {row["name"] for row in csv.DictReader(io.StringIO(written))}
    assert names == {HOSTILE[0], "'=1+1", HOSTILE[2]}
    rows = hostile.as_sections()[0].table()
    assert len({len(row.replace("王小明", "6 wide")) for row in rows}) == 1


def test_somebody_whom_the_room_has_not_named_does_not_look_like_somebody_whom_it_has():
    names = {signer("Bo").key: "Ada"}
    shown = {each.key: each.name for each in standings(table(true_game()).results, names)}
    assert (shown[signer("Bo").key], shown[signer("Ada").key]) == ("Ada", "Ada 2")


def at_the_moons_choice():
    """To add ends the game, and to subtract does not."""
    game = Table("seats=3", "to=26", "moon=choose", "passing=none")
    game.steer(lambda hand: hand.over and hand.public.shooter is not None)
    return game, game.deal.public.shooter


def test_a_shooter_who_played_on_cannot_end_the_game_by_the_other_choice():
    game, shooter = at_the_moons_choice()
    stayer = game.terms.players[(shooter + 1) % 3]
    game.step(True).play_hand().change_players({shooter: bot("Alder", stayer)}).finish()
    other = at_the_moons_choice()[0].step(False).transcript()
    alone, both = by_name(game.transcript()), by_name(game.transcript(), other)
    cheat = game.chain.logs[0].charter.players[shooter].name
    assert both.pop(cheat).wins == 0 and alone.pop(cheat).points == 0
    assert [(p.points, p.hands) for p in both.values()] == [
        (p.points, p.hands) for p in alone.values()
    ]


def test_a_game_that_a_moons_choice_ends_counts_for_all_though_nobody_revealed():
    game, shooter = at_the_moons_choice()
    rows = by_name(game.step(False).transcript(), solo=True)
    assert sorted(each.points for each in rows.values()) == [25, 25, 100]
    assert rows[game.terms.players[shooter].name].wins == 1


def test_a_shooter_cannot_displace_an_ending_that_the_others_slept_through():
    game, shooter = at_the_moons_choice()
    true, alone = game.step(False).transcript(), at_the_moons_choice()[0]
    heirs = {s: bot(f"Bot {s}", alone.terms.players[shooter]) for s in {0, 1, 2} - {shooter}}
    rows = by_name(true, alone.change_players(heirs).finish().transcript(), solo=True)
    assert [rows[game.terms.players[seat].name].points for seat in heirs] == [25, 25]
