"""protocol/network.md says what the code does."""

import dataclasses
import enum
import hmac
import re
import typing
from pathlib import Path

import spake2

from p2p_hearts.net import datagrams, frames, interfaces, limits
from p2p_hearts.net.code import WORDS, TableCode
from p2p_hearts.net.notice import Address, TableNotice
from p2p_hearts.net.pairing import TablePairing
from p2p_hearts.wire import allowance, codec
from tests.net.room import LOBBY

PAGE = (Path(__file__).parents[2] / "protocol/network.md").read_text(encoding="utf-8")


def written(value):
    if isinstance(value, limits.Rate):
        return f"{value.burst}, then 1 in {value.every_s} s"
    if isinstance(value, range):
        return f"{value[0]}-{value[-1]}"
    return value.decode() if isinstance(value, bytes) else str(value)


def shape(hint):
    if isinstance(hint, enum.EnumType):
        return " / ".join(f"{m.value} {m.name.lower().replace('_', ' ')}" for m in hint)
    if typing.get_origin(hint) is not typing.Annotated:
        return hint.__name__
    kind, limit = typing.get_args(hint)
    if typing.get_origin(kind) is tuple:
        return f"≤{limit.most} of {shape(typing.get_args(kind)[0])}"
    if kind is bytes and limit.least == limit.most:
        return f"bin {limit.most}"
    return f"{kind.__name__} ≤{limit.most}"


def fields(record):
    hints = typing.get_type_hints(record, include_extras=True)
    return ", ".join(f"{f.name}: {shape(hints[f.name])}" for f in dataclasses.fields(record))


def test_the_constants_and_limits():
    code = {name: value for name, value in vars(limits).items() if name.isupper()}
    code |= {"MAX_SENDERS": allowance.MAX_SENDERS, "MAX_MESSAGE_BYTES": codec.MAX_MESSAGE_BYTES}
    code |= {name: getattr(datagrams, name) for name in ("MAGIC", "VERSION")}
    code |= {
        name: getattr(interfaces, name) for name in ("DISCOVERY_PORT", "DEFAULT_PORTS", "GROUP")
    }
    page = dict(re.findall(r"^\| `([A-Z_]+)` \| `(.*?)` \|", PAGE, re.MULTILINE))
    assert page == {name: written(value) for name, value in code.items()}


def test_the_records():
    records = [(str(kind), record) for kind, record in enumerate(typing.get_args(datagrams.Body))]
    records += [("", record) for record in (TableNotice, frames.Pulse, frames.Whereabouts)]
    page = re.findall(r"^\| (\d?) ?\| `(\w+)` \| (.*) \|$", PAGE, re.MULTILINE)
    assert page == [(kind, record.__name__, fields(record)) for kind, record in records]


def test_the_example_datagram():
    example = bytes.fromhex(re.search(r"```\n([0-9a-f\s]+)```", PAGE)[1])
    assert example == datagrams.pack(7, datagrams.Offer(b"\xaa" * 32, False, LOBBY))


def test_the_chance_of_guessing():
    tries = limits.TRIES.burst + 3 * 3600 // limits.TRIES.every_s
    prose = " ".join(PAGE.split())
    assert f"from the {len(WORDS)} in" in prose
    assert f"{tries} wrong tries, which find the words with a chance of " in prose
    assert f"a chance of {tries / len(WORDS) ** 2:.1%}" in prose


def test_a_guest_written_from_the_page_can_pair():
    table, guest, nonce, source = b"T" * 32, b"G" * 32, b"N" * 16, Address("10.0.0.2", 1)
    door = TablePairing(TableCode(7, ("maple", "otter")), table)
    spake = spake2.SPAKE2_A(b"maple-otter", idA=guest, idB=table)
    challenge = door.challenge(datagrams.Knock(nonce, table, guest, spake.start()), source, 0)
    key, context = spake.finish(challenge.share), b"p2phrt\4\0\7" + nonce + table + guest
    proof = datagrams.Proof(nonce, hmac.digest(key, b"guest" + context, "sha256"))
    welcome, _ = door.judge(proof, source, 0, True)
    assert welcome == datagrams.Admission(nonce, hmac.digest(key, b"table" + context, "sha256"))
