from dataclasses import dataclass
from enum import Enum
from typing import Annotated

import msgpack
import pytest

from p2p_hearts.wire.codec import Limit, Malformed, Name, decode, encode


class Colour(Enum):
    RED = 1


@dataclass(frozen=True)
class Sample:
    count: Annotated[int, Limit(9)]
    flag: bool
    colour: Colour
    name: Name | None
    blobs: Annotated[tuple[Annotated[bytes, Limit(2)], ...], Limit(2)]


GOOD = [3, True, 1, "Zoë", [b"ab"]]


def test_a_value_comes_back_as_it_went():
    value = Sample(3, True, Colour.RED, "Zoë", (b"ab",))
    assert encode(value) == msgpack.packb(GOOD)
    assert decode(Sample, encode(value), 99) == value


@pytest.mark.parametrize(
    ("field", "wrong"),
    [
        *((0, wrong) for wrong in (True, 10, -1, 3.0, "3", None, {}, msgpack.ExtType(1, b""))),
        (0, msgpack.Timestamp(1)),
        (1, 1),
        *((2, wrong) for wrong in (2, True)),
        *((3, wrong) for wrong in ("", "\u200b", "x" * 21, b"Ada")),
        *((4, wrong) for wrong in ([b"abc"], [b""] * 3, ["ab"], b"ab")),
    ],
)
def test_a_field_of_the_wrong_shape_or_size_is_refused(field, wrong):
    with pytest.raises(Malformed):
        decode(Sample, msgpack.packb([*GOOD[:field], wrong, *GOOD[field + 1 :]]), 99)


@pytest.mark.parametrize(
    "data",
    [
        msgpack.packb(GOOD[:-1]),
        msgpack.packb([*GOOD, 0]),
        msgpack.packb(GOOD) + b"\0",
        b"\x95\xcc" + msgpack.packb(GOOD)[1:],
        b"\xdd\xff\xff\xff\xff",
        b"\x91" * 5000,
        b"\x91" * 600 + b"\0",
    ],
)
def test_other_spellings_and_bombs_are_refused(data):
    with pytest.raises(Malformed):
        decode(Sample, data, 9999)


def test_a_format_without_a_limit_cannot_be_declared():
    with pytest.raises(TypeError, match="limit"):
        decode(bytes, encode(b""), 9)
