"""Forgeries of a change of players."""

from dataclasses import replace

from p2p_hearts.table.charter import (
    lend,
)
from p2p_hearts.table.deal import Phase
from p2p_hearts.table.events import Cause
from tests.table import cheats
from tests.table.cheats import three
from tests.table.driver import Table, signed, signer, write
from tests.table.forgeries.making import (
    NOT_CARRIED,
    OCCASION,
    commit,
    entered,
    evidence,
    forgery,
    latest,
    short,
    two_answers,
    without_cy,
)


def _carrying(**changes):
    table = short()
    terms = without_cy(table)
    return table.transcript(signed(replace(terms, previous=replace(terms.previous, **changes))))


@forgery("the game before its first charter is missing")
def first_log_missing():
    """The file begins with a later charter, whose scores nothing supports."""
    return write([signed(without_cy(short()))])


@forgery("a charter does not follow the log before it")
def two_first_charters():
    """Two games are joined into one file."""
    return short().transcript(signed(replace(three().terms, level="easy")))


@forgery("a charter does not follow the log before it")
def round_missing_before_a_charter():
    """A later charter names more rounds than the file has."""
    return three().transcript(signed(without_cy(short())))


@forgery("a log runs on past the end")
def round_too_many_before_a_charter():
    """A later charter names fewer rounds than the file has."""
    return short().transcript(signed(without_cy(three())))


@forgery("a log runs on past the end")
def open_round_before_a_charter():
    """Part of a round stands between a log's end and the next charter."""
    return three().transcript(entered(commit()), signed(without_cy(three())))


@forgery("a later charter changes the rules")
def rules_changed():
    """Those who stay make the game longer."""
    return short().transcript(signed(replace(without_cy(short()), rules=("seats=3", "hands=2"))))


@forgery("a later charter changes the version")
def version_changed():
    """Those who stay go back to version 1."""
    return short().transcript(signed(replace(without_cy(short()), version=1)))


@forgery("a later charter changes the occasion")
def occasion_changed():
    """Those who stay enter their game for a party."""
    return short().transcript(signed(replace(without_cy(short()), occasion=OCCASION)))


@forgery("a later charter changes who carries a player")
def lender_changed():
    """Bo stays, but on a seat that Ada lends."""
    terms = without_cy(short())
    ada, bo, cedar = terms.players
    bo = replace(bo, lender=lend(signer("Ada"), "Ada", bo.key, bo.machine))
    return short().transcript(signed(replace(terms, players=(ada, bo, cedar))))


@forgery("a charter follows a finished game")
def game_reopened():
    """The losers play on after the deciding card."""
    table = three().until(Phase.REVEAL)
    return table.transcript(signed(without_cy(table)))


@forgery("does not say who left")
def silent_departure():
    """Cy's seat goes to a bot, and the charter says nothing of it."""
    return _carrying(departures=(), totals=(0, 0, 0))


@forgery("calls someone a cheat without evidence")
def slander():
    """Cy is called a cheat, with no evidence in the log."""
    return short().transcript(signed(without_cy(short(), cause=Cause.CHEATED)))


@forgery("makes a wrong charge")
def wrong_charge():
    """Cy is charged 13."""
    return short().transcript(signed(without_cy(short(), charge=13)))


@forgery("makes a wrong charge")
def cheat_forgiven():
    """Cy is named as a cheat, and charged nothing."""
    attempt = cheats.rogue_key()
    terms = without_cy(attempt.table, cause=Cause.CHEATED, charge=0)
    return attempt.table.transcript(evidence(*attempt.evidence), signed(terms))


@forgery(NOT_CARRIED)
def totals_changed():
    """Ada's total is lowered on the way."""
    return _carrying(totals=(-5, 0, 26))


@forgery(NOT_CARRIED)
def history_changed():
    """A later charter names another history."""
    return _carrying(history=bytes(32))


@forgery("not both signed by that seat")
def taking_up_as_a_refusal():
    """Bo's word that he takes up a charter is passed off as his refusal of it."""
    return latest().transcript(two_answers(without_cy(latest()), act=2))


@forgery("not both signed by that seat")
def signature_of_another_beside_a_refusal():
    """Bo refused a charter, and Ada's signature on it is passed off as his."""
    return latest().transcript(two_answers(without_cy(latest()), signing="Ada"))


@forgery("not to a sequel of this log")
def two_answers_in_another_game():
    """Bo's two answers are moved here from another game."""
    return latest().transcript(two_answers(without_cy(Table("seats=3", salt="other", version=4))))


@forgery("not to a sequel of this log")
def two_answers_to_a_first_charter():
    """Bo's two answers are to a charter that follows nothing."""
    return latest().transcript(two_answers(latest().terms))


@forgery("not those of a person")
def two_answers_of_no_seat():
    """Two answers are laid to a seat that the game does not have."""
    return latest().transcript(two_answers(without_cy(latest()), seat=5))


@forgery("no evidence in the charter's version")
def two_answers_in_version_3():
    """A file of version 3 has a kind of evidence that came later."""
    return short().transcript(two_answers(without_cy(short())))
