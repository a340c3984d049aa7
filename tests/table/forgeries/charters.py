"""Forgeries of the start of a file: its framing and its first charter."""

from dataclasses import replace

import msgpack

from p2p_hearts.crypto.group import IDENTITY
from p2p_hearts.table.charter import (
    SIGNATURE_LABEL,
    Lender,
    SignedCharter,
    lend,
)
from p2p_hearts.table.transcript import HEADER, Kind, Record
from p2p_hearts.wire.codec import decode, encode
from tests.table.cheats import three
from tests.table.driver import USUAL_VERSION, bot, lent, person, signed, signer, write
from tests.table.forgeries.making import (
    OCCASION,
    forgery,
    short,
    without_cy,
)


def _charter(file=USUAL_VERSION, **changes):
    return write([signed(replace(three().terms, **changes))], file)


def _with_players(*players):
    return _charter(players=players)


def _with_signatures(change):
    charter = decode(SignedCharter, three().log.charter_record.data, 8192)
    changed = replace(charter, signatures=change(charter.signatures))
    return write([Record(Kind.CHARTER, encode(changed))])


@forgery("the start of a record is damaged")
def damaged_length():
    """One copy of a record's length is changed."""
    data = bytearray(short().transcript())
    data[len(HEADER) + 7] ^= 1
    return bytes(data)


@forgery("does not begin with a charter")
def no_charter():
    """The charter is cut out."""
    return write(short().chain.records()[1:])


@forgery("the charter is of version")
def charter_of_another_version():
    """The file says version 3, and its charter 5."""
    return _charter(version=5)


@forgery("the file and its charter differ in version")
def file_of_an_earlier_version():
    """The file says version 1, and its charter 3."""
    return write(short().chain.records(), version=1)


@forgery("cannot be played in the charter's version")
def unknown_rule():
    """A charter of version 2 has a house rule that version 2 lacks."""
    return _charter(version=2, rules=("seats=3", "jokers"), file=2)


@forgery("jokers is unknown")
def later_rule_in_an_earlier_file():
    """The file says version 2, and its charter of version 3 has an unknown rule."""
    return _charter(rules=("seats=3", "jokers"), file=2)


@forgery("a signature on the charter is false")
def rule_damaged():
    """A letter of a rule word is changed. It is unknown, but nobody signed it."""
    return short().transcript().replace(b"hands=1", b"hanes=1")


@forgery("a house rule is not a rule word")
def rule_with_a_hidden_mark():
    """A rule word begins with U+0897, which only newer Unicode tables would clean away."""
    return _charter(rules=("\u0897seats=3",))


@forgery("the house rules cannot be played")
def rules_at_odds():
    """The game is both to a total and for a number of hands."""
    return _charter(rules=("seats=3", "to=50", "hands=2"))


@forgery("the house rules cannot be played")
def unknown_rule_in_a_sequel():
    """A later charter brings in a rule that nobody knows."""
    return short().transcript(signed(replace(without_cy(short()), rules=("seats=3", "jokers"))))


@forgery("a field that its version lacks")
def occasion_in_version_2():
    """A charter of version 2 names a party."""
    return _charter(version=2, occasion=OCCASION, file=2)


@forgery("a field that should be left out")
def default_written_out():
    """The terms end with a nil occasion, which makes a second way to write them."""
    body = msgpack.packb([*msgpack.unpackb(three().log.charter.body), None])
    signatures = tuple(signer(name).sign(SIGNATURE_LABEL, body) for name in ("Ada", "Bo", "Cy"))
    return write([Record(Kind.CHARTER, encode(SignedCharter(body, signatures)))])


@forgery("a lender did not sign for the seat")
def lender_claimed():
    """Cy says that Ada carries him, to make their two voices one. She lent to someone else."""
    ada, bo, cy = three().terms.players
    return _with_players(ada, bo, replace(cy, lender=lent("Di", "Ada").lender))


@forgery("a lender did not sign for the seat")
def weak_lender_key():
    """A lender's key is the identity, under which anyone can sign."""
    ada, bo, cy = three().terms.players
    return _with_players(ada, bo, replace(cy, lender=Lender("Di", IDENTITY, IDENTITY + bytes(32))))


@forgery("a lender is a bot or a lent seat")
def lent_seat_lends():
    """Ada carries Bo, who carries Cy, so that one computer would have two voices."""
    return _with_players(person("Ada"), lent("Bo", "Ada"), lent("Cy", "Bo"))


@forgery("a bot has a lender")
def lent_bot():
    """A bot has a lender, where only its person may."""
    ada, bo, _ = three().terms.players
    cedar = bot("Cedar", ada)
    word = lend(signer("Di"), "Di", cedar.key, cedar.machine)
    return _with_players(ada, bo, replace(cedar, lender=word))


@forgery("not written in their one shortest way")
def rule_given_twice():
    """The charter names two targets, so that readers might differ."""
    return _charter(rules=("seats=3", "to=50", "to=5"))


@forgery("the players do not fill the seats")
def empty_seat():
    """Three players, and rules for four."""
    return _charter(rules=())


@forgery("a signing key is weak")
def weak_signing_key():
    """A key is the identity, under which anyone can sign."""
    ada, bo, cy = three().terms.players
    return _with_players(ada, bo, replace(cy, key=IDENTITY))


@forgery("two seats have one key")
def one_key_twice():
    """Ada's key has two seats."""
    ada, bo, cy = three().terms.players
    return _with_players(ada, bo, replace(cy, key=ada.key))


@forgery("two seats have one name")
def one_name_twice():
    """Two seats are called Ada."""
    ada, bo, cy = three().terms.players
    return _with_players(ada, bo, replace(cy, name="Ada"))


@forgery("a machine does not have exactly one person")
def bot_without_a_person():
    """Nobody answers for a bot."""
    ada, bo, cy = three().terms.players
    return _with_players(ada, bo, replace(cy, bot=True))


@forgery("the bots are not spread evenly")
def hoarded_bots():
    """Ada runs both bots, and so would know Bo's hand."""
    ada, bo, _ = three().terms.players
    return _charter(rules=(), players=(ada, bo, bot("Cedar", ada), bot("Hazel", ada)))


@forgery("the charter lacks a signature")
def missing_signature():
    """Cy never signed the charter."""
    return _with_signatures(lambda signatures: signatures[:2])


@forgery("a signature on the charter is false")
def false_signature():
    """Ada signed the charter in Cy's place."""
    return _with_signatures(lambda signatures: (*signatures[:2], signatures[0]))


@forgery("one shortest way")
def switch_written_with_a_value():
    """A switch is written `=on`. The word is known, so the file is not from a newer version."""
    return write([signed(replace(three().terms, rules=("seats=3", "hands=1", "spot-hearts=on")))])


@forgery("one shortest way")
def number_with_a_leading_zero():
    """The target is written `to=050`."""
    return write([signed(replace(three().terms, rules=("seats=3", "to=050")))])
