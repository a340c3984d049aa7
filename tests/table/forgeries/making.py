"""The list of forgeries, and the pieces that they are made from."""

from p2p_hearts.crypto.hashing import digest
from p2p_hearts.table.charter import SIGNATURE_LABEL, VERSION, Occasion, write_terms
from p2p_hearts.table.deal import Phase
from p2p_hearts.table.entry import Entry, write_content
from p2p_hearts.table.transcript import VOTE_LABEL, Kind, Record, TwoAnswers, write_evidence
from tests.table.cheats import three
from tests.table.driver import Table, bot, signer

UNSIGNED = "an entry is not signed by a seat of this game"
MISPLACED = "an entry is out of its place"
NO_FOUL = "the evidence shows no foul"
NOT_CARRIED = "does not carry over the log and the scores"
OCCASION = Occasion(b"p" * 32, b"c" * 32, 2, 1)
FORGERIES = []


def forgery(reason):
    def register(make):
        FORGERIES.append((make.__name__.replace("_", "-"), make.__doc__, reason, make))
        return make

    return register


def entered(entry):
    return Record(Kind.ENTRY, entry.data)


def evidence(*entries):
    return write_evidence(entries)


def two_answers(terms, seat=1, signing="Bo", refusing="Bo", act=1):
    """Evidence that the seat signed and refused these terms, made with the keys of these names."""
    body = write_terms(terms)
    signature = signer(signing).sign(SIGNATURE_LABEL, body)
    refusal = signer(refusing).sign(VOTE_LABEL, digest("game", body) + bytes([act]))
    return write_evidence(TwoAnswers(seat, body, signature, refusal))


def short():
    """A charter and one round."""
    return three().until(Phase.SHUFFLE)


def latest():
    """A charter of the current version, and one round."""
    return Table("seats=3", "hands=1", version=VERSION).until(Phase.SHUFFLE)


def commit(by="Ada", **changes):
    """Ada's first entry, with a changed header or signer."""
    true = three().entry(0)
    header = {"game": true.game, "round": 0, "seat": 0, "history": true.history} | changes
    return Entry.sign(signer(by), **header, content=write_content(true.content()))


def without_cy(table, **how):
    return table.next_terms({2: bot("Cedar", table.terms.players[0])}, **how)
