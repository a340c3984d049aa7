"""Files that someone cut and went on with, without a majority of those who were playing."""

from dataclasses import replace

from p2p_hearts.crypto.signing import Signer
from p2p_hearts.table.charter import SIGNATURE_LABEL, Charter, SignedCharter
from p2p_hearts.table.entry import Entry
from p2p_hearts.table.transcript import Kind, Record
from p2p_hearts.wire.codec import encode
from tests.table.driver import Table, bot, lent, person, secret, signer
from tests.table.forgeries import evidence, short


def strangers():
    return short().change_players({seat: person(name) for seat, name in enumerate("XYZ")})


def cy_and_puppets():
    return short().change_players({0: person("X"), 1: person("Y")})


def puppets_alone():
    """Cy brings in two keys of his own, which then have a majority to go on without him."""
    return cy_and_puppets().change_players({2: person("Z")})


def framing(keep=(), as_bot=False):
    """Every seat but those to `keep` has its old name and a new key. Seat 0 then signs junk."""
    table = short()
    old = table.terms.players
    signers = [
        signer(each.name) if seat in keep else Signer(secret("impostor", seat))
        for seat, each in enumerate(old)
    ]
    heirs = {s: replace(old[s], key=signers[s].key) for s in range(3) if s not in keep}
    if as_bot:
        heirs[0] = replace(bot("Ada", old[2]), key=signers[0].key)
    charter = Charter.draw_up(table.next_terms(heirs))
    signatures = tuple(each.sign(SIGNATURE_LABEL, charter.body) for each in signers)
    record = Record(Kind.CHARTER, encode(SignedCharter(charter.body, signatures)))
    junk = Entry.sign(signers[0], charter.game, 0, 0, charter.game, b"junk")
    return table.transcript(record, evidence(junk))


def renamed():
    """Cy's own key goes on under Ada's name, and signs junk."""
    table, cy = short(), signer("Cy")
    ada = replace(table.terms.players[2], name="Ada")
    heirs = {0: bot("Alder", ada), 1: bot("Birch", ada), 2: ada}
    charter = Charter.draw_up(table.next_terms(heirs))
    previous = replace(
        charter.previous, departures=charter.previous.departures[:2], totals=(26, 26, 0)
    )
    charter = Charter.draw_up(replace(charter.terms, previous=previous))
    signers = signer("Alder"), signer("Birch"), cy
    signatures = tuple(each.sign(SIGNATURE_LABEL, charter.body) for each in signers)
    record = Record(Kind.CHARTER, encode(SignedCharter(charter.body, signatures)))
    return table.transcript(
        record, evidence(Entry.sign(cy, charter.game, 0, 2, charter.game, b"junk"))
    )


def latecomer_as_a_second_voice():
    """Ada and Bo begin with a bot. X takes its seat, and then Ada's goes to a bot."""
    ada, bo = person("Ada"), person("Bo")
    table = Table("seats=3", "hands=1", players=[ada, bo, bot("Cedar", bo)])
    return table.change_players({2: person("X")}).change_players({0: bot("Alder", bo)})


def lender_and_guests():
    """Ada's computer runs two of three seats."""
    return [person("Ada"), lent("Bo", "Ada"), person("Cy")]
