"""Reports, replays and standings score as the house rules do."""

import functools

import pytest

from p2p_hearts.review import verdict
from p2p_hearts.review.ranking import checked_file, rank_files
from p2p_hearts.review.report import plain_report, tell
from p2p_hearts.review.section import as_lines
from p2p_hearts.review.story import frames
from p2p_hearts.table.audit import Auditor
from tests.table.driver import NAMES, Table, moon


@functools.cache
def played(*rules, steer=None):
    table, auditor = Table("hands=1", *rules), Auditor(trusting=True)
    for record in (table.steer(steer) if steer else table).finish().chain.records():
        auditor.take(record)
    return auditor.found()


def test_partners_share_a_moon_and_a_win():
    found = played("partners", steer=moon)
    winners = [NAMES[seat] for seat in found.match.winners]
    assert verdict.result(found) == "{} and {} won with 0 points.".format(*winners)
    assert "{} and {} shot the moon".format(*winners) in "\n".join(as_lines(plain_report(found)))
    players = rank_files([("file", checked_file(found, b""))]).players
    assert [(p.name, p.wins, p.moons, p.points) for p in players[:2]] == [
        (name, 1, 1, 100) for name in sorted(winners)
    ]
    assert [(p.rank, p.points, p.points_a_hand) for p in players[2:]] == [(3, 0, 26)] * 2


@pytest.mark.slow
def test_a_replay_and_par_count_each_card_at_its_cost():
    found = played("spot-hearts", "black-maria")
    captions = " ".join(frame.caption for frame in frames(tell(found).chapters[0]))
    told = [int(words.split()[0]) for words in captions.split("takes the trick and ")[1:]]
    assert sum(told) == found.match.rules.moon_points == 146
