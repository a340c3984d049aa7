"""protocol/README.md: hashes, signatures, msgpack and text."""

import hashlib
import re
import unicodedata

import msgpack
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey


class Bad(Exception):
    """A requirement is not met. Whose fault that is depends on where it is caught."""


def require(condition):
    if not condition:
        raise Bad


def u32(n):
    return n.to_bytes(4, "big")


def frame(label, *parts):
    return b"".join(u32(len(part)) + part for part in (b"p2p-hearts/1/" + label.encode(), *parts))


def h256(label, *parts):
    return hashlib.sha256(frame(label, *parts)).digest()


def h512(label, *parts):
    return hashlib.sha512(frame(label, *parts)).digest()


def signs(key, signature, label, message):
    try:
        Ed25519PublicKey.from_public_bytes(key).verify(signature, frame(label, message))
    except InvalidSignature:
        return False
    return True


def unpack(data):
    try:
        value = msgpack.unpackb(data)
        require(msgpack.packb(value) == data)
    except (ValueError, msgpack.UnpackException) as error:
        raise Bad from error
    return value


def integer(least, most):
    return lambda value: require(type(value) is int and least <= value <= most) or value


def binary(least, most):
    return lambda value: require(type(value) is bytes and least <= len(value) <= most) or value


def boolean(value):
    return require(type(value) is bool) or value


def array(least, most, item):
    def read(value):
        require(type(value) is list and least <= len(value) <= most)
        return [item(each) for each in value]

    return read


def record(*fields):
    def read(value):
        require(type(value) is list and len(value) == len(fields))
        return [field(each) for field, each in zip(fields, value, strict=True)]

    return read


def grown(fields, added, default):
    """A record whose last field is left out while it has its default."""

    def read(value):
        if type(value) is list and len(value) == len(fields):
            return [*record(*fields)(value), default]
        items = record(*fields, added)(value)
        require(items[-1] != default)
        return items

    return read


def optional(item):
    return lambda value: None if value is None else item(value)


def text(most):
    return lambda value: require(type(value) is str and 1 <= len(value) <= most) or value


SHAPERS = {0x200C, 0x200D, 0xFE0E, 0xFE0F, *range(0xE0061, 0xE0080)}
PICTURES = {0xA9, 0xAE, 0x203C, 0x2049, 0x2122, 0x2139, 0x3030, 0x303D, 0x3297, 0x3299}
PICTURES |= {*range(0x2190, 0x2C00), *range(0x1F000, 0x1FB00)}
JOINING = {*range(0x620, 0x6D4), *range(0x900, 0xE00)}
LATER = {
    "Cf": "\xad\u0600-\u0605\u061c\u0890\u0891\u08e2\u200b\u2064-\u2069\U000110bd\U000110cd"
    "\U00013430-\U0001343f\U0001bca0-\U0001bca3",
    "M": "\u0350-\u035f\u1ab0-\u1aff\u1dc0-\u1dff\u20eb-\u20ff\ufe24-\ufe2f\U000e0100-\U000e01ef",
}


def cleaned(value):
    """For showing only: no verdict depends on it."""
    blanks = {0x034F, 0x115F, 0x1160, 0x2800, 0x3164, 0xFFA0, *range(0xFE00, 0xFE10)}
    words = []
    for word in value.split():
        kept, room = "", 0
        for char in word:
            later = (kind for kind, ranges in LATER.items() if re.match(f"[{ranges}]", char))
            category = next(later, unicodedata.ucd_3_2_0.category(char))
            if ord(char) in SHAPERS:
                kept += char
            elif category not in ("Cc", "Cf", "Cs", "Co") and ord(char) not in blanks:
                room = room - 1 if category[0] == "M" else 2
                kept += char if room >= 0 else ""
        words.append("".join(char for at, char in enumerate(kept) if in_place(kept, at)))
    return " ".join(filter(None, words))


def in_place(word, at):
    earlier, before, code, after = map(ord, f"  {word} "[at : at + 4])
    if code in (0xFE0E, 0xFE0F):
        is_key_cap = chr(before) in "0123456789#*" and (code, after) == (0xFE0F, 0x20E3)
        return before in PICTURES or is_key_cap
    if code in (0x200C, 0x200D):
        follows_picture = before in PICTURES or (before == 0xFE0F and earlier in PICTURES)
        joins_pictures = code == 0x200D and follows_picture and after in PICTURES
        return joins_pictures or {before, after} <= JOINING
    if code in SHAPERS:
        spelt = "".join(
            chr(ord(c) - 0xE0000).upper()
            if ord(c) in SHAPERS and ord(c) > 0xE0000
            else c
            if c == "🏴"
            else "."
            for c in word
        )
        flags = re.finditer("🏴GB(ENG|SCT|WLS)\x7f", spelt)
        return any(flag.start() < at < flag.end() for flag in flags)
    return True
