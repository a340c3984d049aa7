"""Records and games that a guest has made up, with an invented "Bo" who cheats."""

import shutil
from dataclasses import replace

import pytest

import p2p_hearts as hearts
from p2p_hearts.evening.agenda import Agenda, Earlier
from p2p_hearts.evening.board import Board
from p2p_hearts.evening.messages import KeptGame
from p2p_hearts.evening.record import RECORD_FILE, NightRecord, read_night, write_night
from p2p_hearts.evening.statements import (
    Badge,
    Call,
    CalledTable,
    Calling,
    Entrant,
    Listed,
    Objection,
    Opener,
    Statement,
)
from p2p_hearts.review.results import ending_of, file_name
from p2p_hearts.rules import Rules
from p2p_hearts.table.chain import Chain
from p2p_hearts.table.deal import Phase
from p2p_hearts.table.transcript import transcript_of, write_evidence
from tests.evening.test_verifying import TABLE
from tests.review.night_checker import FOLDER
from tests.table import driver

PEOPLE = [driver.person(name) for name in ("Bo", "Xi", "Yo")]
ROLL = tuple(Entrant(each.machine, each.key, each.name, True) for each in PEOPLE)
CALL = Call(1, (), TABLE.call.agenda, ROLL, ((0, 1, 2),))


@pytest.fixture
def night(run, tmp_path):
    return shutil.copytree(FOLDER, tmp_path / "night")


def at_the_shuffle(table):
    game = driver.Table(*table.rules.words(), players=PEOPLE)
    terms, game.chain = replace(game.terms, occasion=table.occasion), Chain()
    return game.adopt(terms).until(Phase.SHUFFLE, 0)


def two_shuffles(table):
    game = at_the_shuffle(table)
    seat = game.seats[0]
    shuffle = seat.content()
    both = seat.sign(shuffle), seat.sign(replace(shuffle, deck=shuffle.deck[::-1]))
    return [[*game.chain.records(), write_evidence(both)]]


def two_endings(table):
    """Each is clean by itself."""
    one, other = at_the_shuffle(table), at_the_shuffle(table)
    seat = other.seats[0]
    seat.entropy = driver.stream("another")
    other.log.offer(seat.sign(seat.content()))
    other.change_players({2: driver.bot("Alder", PEOPLE[0])})
    return [list(game.finish().chain.records()) for game in (one, other)]


def add(folder, board, games, make):
    board.pin(Statement.sign(board.party, driver.signer("Xi"), CALL))
    table = CalledTable(board.party, CALL, 1)
    for records in make(table):
        games = [*games, KeptGame(table.id, ending_of(records))]
        (folder / file_name(1, 1, ending_of(records))).write_bytes(transcript_of(records))
    (folder / RECORD_FILE).write_bytes(write_night(NightRecord.of(board, games)))


@pytest.mark.parametrize("make", [two_shuffles, two_endings])
def test_a_game_that_does_not_count_accuses_nobody_and_fails_no_night(run, night, make):
    record = read_night((night / RECORD_FILE).read_bytes())
    add(night, record.board(), record.games, make)
    result = run("verify", night, "--details")
    assert result.status == 0 and "not counted" in result.out and "cheat" not in result.out


@pytest.mark.parametrize("make", [two_shuffles, two_endings])
def test_an_accusation_in_a_record_that_the_opener_did_not_sign_is_said_to_be_that(tmp_path, make):
    opener = read_night((FOLDER / RECORD_FILE).read_bytes()).opener
    board = Board(replace(opener, key=driver.signer("Xi").key))
    add(tmp_path, board, [], make)
    found = hearts.verify_night(tmp_path)
    assert found.verdict == "cheating" and found.reason.startswith("Bo cheated.")
    assert found.reason.endswith("did not sign this; it is its signers' word.")


def test_a_listed_games_name_must_hold_that_game_though_a_copy_lies_beside_it(night):
    game = min(night.glob("*.hearts"))
    shutil.copy(game, night / "copy.hearts")
    game.write_bytes(b"junk")
    assert hearts.verify_night(night).verdict == "altered"


def test_a_continued_game_that_only_a_newcomer_finished_is_found(tmp_path):
    words = "seats=3", "hands=1", "passing=none"
    ada, bo, cy, di = map(driver.person, ("Ada", "Bo", "Cy", "Di"))
    game = driver.Table(*words, players=[ada, bo, cy])
    earlier = Earlier(game.log.charter.game, game.referee.round, ())
    game.change_players({1: di, 2: driver.bot("Alder", ada)})
    game.change_players({0: driver.bot("Birch", di), 2: driver.bot("Alder", di)}).finish()
    agenda = Agenda(Rules.parse(words).words(), rounds=1, one_table=True, earlier=earlier)
    roll = tuple(Entrant(each.machine, each.key, each.name, True) for each in (ada, di))
    board, call = Board(Opener(ada.machine, ada.key)), Call(1, (), agenda, roll, ((0, 1, None),))
    board.pin(Statement.sign(board.party, driver.signer("Ada"), call))
    kept = KeptGame(*board.tables, ending_of(game.chain.records()))
    (tmp_path / "any name.hearts").write_bytes(game.transcript())
    (tmp_path / RECORD_FILE).write_bytes(write_night(NightRecord.of(board, [kept])))
    assert [each.status.value for each in hearts.verify_night(tmp_path).games] == ["fair"]


def test_a_game_that_does_not_count_is_listed_with_who_disputes_it(tmp_path):
    bo, xi, _ = PEOPLE
    board = Board(Opener(bo.machine, driver.signer("Ada").key))
    line = Listed(bo.machine, board.opener.key, "Ada"), Listed(xi.machine, xi.key, "Xi")
    badge = Badge(bo.machine, 1, "Ada", calling=Calling(CALL.agenda, 0, line, 1))
    for content in (badge, Objection(1, 1, (CALL.id,))):
        board.pin(Statement.sign(board.party, driver.signer("Ada"), content))
    add(tmp_path, board, [], two_shuffles)
    assert hearts.verify_night(tmp_path).games[0].reason.endswith("disputed by Ada.")
