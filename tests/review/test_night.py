"""A party's folder, checked against its record: the one in protocol/night, whole and damaged."""

import json
import shutil
from dataclasses import replace

import pytest

import p2p_hearts as hearts
from p2p_hearts.evening.record import RECORD_FILE, read_night, write_night
from tests.review import night_checker
from tests.review.games import cut, true_game
from tests.review.night_checker import FOLDER
from tests.table.second.encoding import Bad

EXPECTED = json.loads((FOLDER / "expected.json").read_bytes())
GAMES = sorted(path.name for path in FOLDER.glob("*.hearts"))


@pytest.fixture
def night(run, tmp_path):
    return shutil.copytree(FOLDER, tmp_path / "night")


def record_line(result):
    return json.loads(result.out.splitlines()[0])


def statuses(line):
    return {game["file"]: game["status"] for game in line["games"] if game["status"] != "fair"}


def by_key(rows):
    return {row["key"]: [row[field] for field in ("rank", "points", "wins")] for row in rows}


def test_verify_leads_with_the_verdict_and_the_podium_that_standings_gives(run, night):
    told, lines = run("verify", night), run("verify", night, "--json").out.splitlines()
    line, table = json.loads(lines[0]), json.loads(run("standings", night, "--json").out)
    assert (told.status, len(lines), statuses(line)) == (0, 1 + len(GAMES), {})
    assert all(
        line[field] == EXPECTED[field] for field in ("verdict", "night", "result", "signers")
    )
    assert by_key(line["standings"]) == by_key(EXPECTED["standings"])
    assert table["players"] == line["standings"]
    assert told.out.splitlines()[0].endswith(": fair")
    assert told.out.index("won the final") < told.out.index("Round 1, table 1: fair.")
    report = hearts.verify_night(night)
    assert (report.as_json(), report.standings.players) == (line, hearts.standings(night).players)


@pytest.mark.slow
def test_a_checker_written_from_the_specification_agrees(night):
    found = night_checker.check(night)
    assert found | {"standings": by_key(found["standings"])} == EXPECTED | {
        "standings": by_key(EXPECTED["standings"])
    }
    record = read_night((night / RECORD_FILE).read_bytes())
    false = replace(record.batches[0][0], signature=bytes(64))
    (night / RECORD_FILE).write_bytes(write_night(replace(record, batches=((false,),))))
    with pytest.raises(Bad):
        night_checker.check(night)


def test_missing_games_are_named_and_no_winner_is_declared(run, night):
    for name in GAMES[:2]:
        (night / name).unlink()
    result = run("verify", night, "--json")
    assert (result.status, statuses(record_line(result))) == (
        3,
        dict.fromkeys(GAMES[:2], "missing"),
    )
    assert "wins the night" not in run("verify", night).out
    assert all(text in run("standings", night).out for text in ("2 games are missing.", GAMES[0]))
    assert b"2 games are missing." in hearts.night_page(night)


def test_a_game_cannot_be_taken_out_of_the_record_too(run, night):
    record = read_night((night / RECORD_FILE).read_bytes())
    (night / RECORD_FILE).write_bytes(write_night(replace(record, games=record.games[1:])))
    result = run("verify", night, "--json")
    assert (result.status, record_line(result)["signers"]) == (3, [])
    assert list(statuses(record_line(result)).values()) == ["not counted"]


@pytest.mark.parametrize(
    "change",
    [
        lambda data: data[:-1] + bytes([data[-1] ^ 1]),
        lambda data: cut(data, 9),
        lambda _: true_game(),
    ],
    ids=["a bit", "cut short", "another game"],
)
def test_a_changed_game_is_named(run, night, change):
    (night / GAMES[0]).write_bytes(change((night / GAMES[0]).read_bytes()))
    result = run("verify", night, "--json")
    assert (result.status, statuses(record_line(result))) == (1, {GAMES[0]: "altered"})


def test_other_files_change_nothing(run, night):
    before = hearts.standings(night).players
    (night / "other.hearts").write_bytes(true_game())
    shutil.copy(night / GAMES[0], night / "a copy.hearts")
    (night / GAMES[1]).rename(night / "renamed.hearts")
    result = run("verify", night, "--json")
    assert (result.status, statuses(record_line(result))) == (
        0,
        {"other.hearts": "not of this night"},
    )
    assert hearts.standings(night).players == before


def test_everybodys_folders_together_are_one_night(run, night, tmp_path):
    (shutil.copytree(night, tmp_path / "short") / GAMES[0]).unlink()
    shutil.copy(night / GAMES[0], tmp_path / "own.hearts")
    together, alone = hearts.standings(tmp_path), hearts.standings(night / RECORD_FILE)
    assert (together.players, together.warning) == (alone.players, "")


@pytest.mark.parametrize(
    ("change", "verdict", "status"),
    [
        (lambda data: data[:300] + bytes([data[300] ^ 1]) + data[301:], "altered", 1),
        (lambda data: data[:-5], "altered", 1),
        (lambda data: b"", "altered", 1),
        (lambda data: data.replace(b"night\n\0\1", b"night\n\0\2", 1), "unreadable", 2),
    ],
    ids=["a bit", "cut short", "empty", "newer"],
)
def test_a_bad_record_is_said_and_its_games_are_still_ranked(run, night, change, verdict, status):
    (night / RECORD_FILE).write_bytes(change((night / RECORD_FILE).read_bytes()))
    result, table = run("verify", night, "--json"), hearts.standings(night)
    assert (result.status, record_line(result)["verdict"]) == (status, verdict)
    assert (table.games, table.warning) == (len(GAMES), record_line(result)["reason"])


def test_a_missing_record_is_noticed(run, night):
    (night / RECORD_FILE).unlink()
    result = run("verify", night)
    assert result.status == 3
    assert "record is missing" in result.out


def test_a_club_is_taken_from_a_folder_only_whole(run, night, home):
    assert "no club yet" in run("club").err
    (night / GAMES[0]).rename(night / "elsewhere")
    assert "not added. A game of it is missing" in run("club", "--add", night).err
    (night / "elsewhere").rename(night / GAMES[0])
    season = json.loads(run("club", "--add", night, "--json").out)
    assert (season["id"], season["club"], len(season["players"])) == (
        EXPECTED["club"],
        "Fridays",
        5,
    )
    assert "already" in run("club", "fridays", "--add", night).err
    assert run("club", "--csv").out.startswith("\ufeffrank,name,key,points,nights,")
    assert run("club", "--html", "season.html").status == 0
    assert [run("club", *words).status for words in (["Mondays"], ["--season", "2"])] == [2, 2]
    assert [(each.name, each.nights) for each in hearts.clubs()] == [("Fridays", 1)]


def test_a_folder_dropped_among_the_transcripts_is_a_night_of_the_club(run, night, home):
    (folder := shutil.copytree(night, home / "transcripts" / "from a stick")).joinpath(
        GAMES[0]
    ).unlink()
    assert "missing or altered" in hearts.season().notes[0]
    shutil.copy(night / GAMES[0], folder)
    assert (len(hearts.season().players), hearts.season().notes) == (5, ())
