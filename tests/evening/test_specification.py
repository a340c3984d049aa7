"""protocol/party.md says what the code does."""

import re

from p2p_hearts.evening import messages, record, statements
from p2p_hearts.table.transcript import Record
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
