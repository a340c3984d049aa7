"""Terms in every version, voices, and text that no Unicode table can judge."""

import unicodedata
from dataclasses import replace

import msgpack
import pytest

from p2p_hearts.table.chain import Chain
from p2p_hearts.table.charter import Charter, Departure
from p2p_hearts.table.events import Cause
from p2p_hearts.table.keyring import Keyring
from p2p_hearts.table.seating import bot_name, next_terms, seat_players
from p2p_hearts.table.succession import has_quorum
from p2p_hearts.wire.codec import Malformed, encode
from tests.table.driver import Table, audited, bot, lent, person, secret, signed, write
from tests.table.forgeries import OCCASION


def sequel(version, attempt, level="normal"):
    table = Table("seats=3", version=version)
    terms = table.next_terms({2: bot("Cedar", table.terms.players[0])})
    return table, replace(terms, level=level, previous=replace(terms.previous, attempt=attempt))


@pytest.mark.parametrize("version", [1, 2, 3])
@pytest.mark.parametrize("level", ["normal", "normal 1"])
def test_each_attempt_is_another_charter_that_reads_back(version, level):
    games = set()
    for attempt in (0, 1, 2, 1000):
        table, terms = sequel(version, attempt, level)
        assert Charter.draw_up(terms).terms == terms
        assert len(audited(table.adopt(terms).transcript()).parts) == 2
        games.add(table.log.charter.game)
    assert len(games) == 4


def test_only_a_sequel_follows_a_log():
    table, terms = sequel(3, 0)
    assert Charter.draw_up(terms).previous == terms.previous
    with pytest.raises(Malformed, match="follows no log"):
        _ = table.log.charter.previous


def test_an_attempt_leaves_an_old_version_its_shape():
    _, _, level, _, players, previous = msgpack.unpackb(Charter.draw_up(sequel(2, 3)[1]).body)
    assert (level, len(players[0]), len(previous)) == ("normal 3", 4, 6)


@pytest.mark.parametrize("lender", [True, False])
def test_an_old_version_has_no_lender_and_no_attempt_field(lender):
    _, terms = sequel(2, 0 if lender else 1)
    players = (terms.players[0], lent("Bo", "Zed") if lender else person("Bo"), terms.players[2])
    with pytest.raises(Malformed, match="its version lacks"):
        Charter.read(encode(replace(terms, players=players)))


def test_lenders_and_the_occasion_read_back():
    table = Table("seats=3", players=[person("Ada"), lent("Bo", "Ada"), lent("Cy", "Zed")])
    terms = replace(table.terms, occasion=OCCASION)
    assert audited(write([signed(terms)])).parts[0].charter.terms == terms


@pytest.mark.parametrize(
    ("lenders", "seats", "enough"),
    [
        ("----", (0, 1), False),
        ("----", (0, 1, 3), True),
        ("-AA-", (0, 1, 2), False),
        ("-AA-", (1, 3), True),
        ("-ZZ-", (0, 3), True),
        ("-ZZ-", (1, 2), False),
    ],
)
def test_a_lender_and_its_seats_are_one_voice(lenders, seats, enough):
    pairs = zip("ABCD", lenders, strict=True)
    players = [person(name) if by == "-" else lent(name, by) for name, by in pairs]
    assert has_quorum(Table(players=players).log.charter, seats) is enough


def test_bots_have_no_voice():
    ada, bo = person("Ada"), person("Bo")
    charter = Table(players=[ada, bo, bot("C", ada), bot("D", bo)]).log.charter
    assert not has_quorum(charter, (0, 2, 3))


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize("category", ["Cn", "Mn"])
def test_the_age_of_unicodes_tables_changes_nothing(monkeypatch, version, category):
    known = unicodedata.category
    monkeypatch.setattr(unicodedata, "category", lambda c: category if c == "\u0897" else known(c))
    names = ["\u0897Ada", "\u0301\u0897Ada", "\u0301"]
    terms = replace(Table("seats=3").terms, version=version, players=tuple(map(person, names)))
    (part,) = audited(write([signed(replace(terms, level="\u0301"))], version)).parts
    assert [player.name for player in part.charter.players] == ["\u0897Ada", "\u0897Ada 2", "?"]
    assert [player.name for player in part.charter.written.players] == names


def test_a_bot_that_takes_over_a_seat_is_named_for_its_table():
    people = [Keyring(name, *[secret(name)] * 3).person for name in ("Ada", "Bo", "Cy")]
    occasion = replace(OCCASION, table=2)
    players = seat_players({seat: (p.name, p) for seat, p in enumerate(people)}, 3, occasion)
    chain, terms = Chain(), replace(Table("seats=3").terms, players=players, occasion=occasion)
    chain.adopt(Charter.draw_up(terms), signed(terms))
    sequel = next_terms(chain, 0, (Departure(2, Cause.LEFT, 0),), people[:2])
    assert sequel.players[2].name == bot_name(2, occasion) != bot_name(2, None)
