"""protocol/party.md says what the code does."""

import random
import re

import pytest

from p2p_hearts.evening import messages, record, statements
from p2p_hearts.evening.agenda import Agenda, Fill, Order
from p2p_hearts.evening.seating import seat
from p2p_hearts.table.transcript import Record
from tests.evening.second_seating import seating
from tests.table.test_specification import ROOT, numbers, page, records, rows


def test_the_records():
    shared = [statements.Statement, statements.Opener]
    written = records(statements.Content, *shared)
    written += records(None, record.NightRecord, described=shared)
    written += records(messages.RoomMessage, described=[*shared, Record, messages.KeptGame])
    assert rows("party", "Tag") == written


def test_the_limits():
    listed = {name: value for name, value, _ in rows("party", "Limit")}
    assert listed and listed.items() <= numbers("p2p_hearts/evening").items()


def test_every_label_that_is_signed_or_compared_between_machines():
    source = "".join(path.read_text("utf-8") for path in ROOT.glob("p2p_hearts/evening/*.py"))
    labels = set(re.findall(r'"((?:party|sign)/\w+)"', source))
    assert labels == set(re.findall(r'["`]((?:party|sign)/\w+)["`]', page("party")))


@pytest.mark.parametrize("seed", range(16))
def test_the_seating(seed):
    chance, party, calls = random.Random(seed), bytes([seed]) * 32, []
    agenda = Agenda(
        bots=chance.choice([0, 0, 1, 2]),
        rounds=3,
        fill=chance.choice(list(Fill)),
        order=chance.choice(list(Order)),
        final=chance.random() < 0.5,
    )
    people = range(chance.randint(2, 10))
    machines = [bytes([chance.choice([n, n, 0])]) * 32 for n in people]
    for round in (1, 2, 2, 2, 3):
        roll = tuple(
            statements.Entrant(machines[n], bytes([n]) * 32, "?", not n or chance.random() < 0.9)
            for n in chance.sample(people, len(people))
        )
        tables = seat(party, round, agenda, roll, calls)
        assert seating(party, round, agenda, roll, calls) == tables
        calls.append(statements.Call(round, (), agenda, roll, tables))
