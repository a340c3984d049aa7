"""Cleaning names and chat, so that text from a user or a peer can only ever be text.

Invisible characters are dropped, except for the *shapers* that decide how their neighbours are
drawn: the joiners and selectors inside an emoji, and the joiners of Arabic and Indic writing.
"""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator

MAX_NAME_CHARS = 20
MAX_CHAT_CHARS = 160
_MAX_STACKED_MARKS = 2
# Controls, format characters (bidirectional and zero-width ones), surrogates, private use.
_HIDDEN_CATEGORIES = {"Cc", "Cf", "Cs", "Co"}
# Letters and marks by category, yet they draw nothing: fillers and variation selectors.
_BLANK = {0x034F, 0x115F, 0x1160, 0x2800, 0x3164, 0xFFA0, *range(0xFE00, 0xFE10)}

# Machines must clean a name alike, so `clean` goes by the one version of Unicode that every Python
# has, 3.2. These are the format characters and the blocks of marks that have come since.
_LATER_FORMATS = {
    *(0xAD, *range(0x600, 0x606), 0x61C, 0x890, 0x891, 0x8E2, 0x200B, *range(0x2064, 0x206A)),
    *(0x110BD, 0x110CD, *range(0x13430, 0x13440), *range(0x1BCA0, 0x1BCA4)),
}
_LATER_MARKS = {
    *(*range(0x350, 0x360), *range(0x1AB0, 0x1B00), *range(0x1DC0, 0x1E00)),
    *(*range(0x20EB, 0x2100), *range(0xFE24, 0xFE30), *range(0xE0100, 0xE01F0)),
}

_TAG = 0xE0000  # plus an ASCII code
_SHAPERS = dict.fromkeys([0x200C, 0x200D, 0xFE0E, 0xFE0F, *range(_TAG + 0x61, _TAG + 0x80)])
_SELECTORS = dict.fromkeys([0x17B4, 0x17B5, *range(0x180B, 0x1810), *range(0xE0100, 0xE01F0)])
_PICTURE = (
    "[\xa9\xae\u203c\u2049\u2122\u2139\u2190-\u2bff\u3030\u303d\u3297\u3299\U0001f000-\U0001faff]"
)
_JOINING_LETTER = "[\u0620-\u06d3\u0900-\u0dff]"
_FLAGS = [
    "\U0001f3f4" + "".join(chr(_TAG + ord(char)) for char in f"{nation}\x7f")
    for nation in ("gbeng", "gbsct", "gbwls")
]
_IN_PLACE = [
    *_FLAGS,
    f"(?<={_PICTURE})[\ufe0e\ufe0f]",
    "(?<=[0-9#*])\ufe0f(?=\u20e3)",  # a key cap
    f"(?:(?<={_PICTURE})|(?<={_PICTURE}\ufe0f))\u200d(?={_PICTURE})",
    f"(?<={_JOINING_LETTER})[\u200c\u200d](?={_JOINING_LETTER})",
]
# Left for `re` to compile at its first use, which ASCII text never comes to.
_ANY_SHAPER = f"({'|'.join(_IN_PLACE)})|[{''.join(map(chr, _SHAPERS))}]"


def clean(text: str, limit: int) -> str:
    """Make one safe line of at most `limit` code points. Cleaning twice changes nothing more."""
    kept: list[str] = []
    marks = _MAX_STACKED_MARKS
    for char in text[: limit * 8]:
        category = _category(char)
        if char.isspace():
            kept.append(" ")
            marks = _MAX_STACKED_MARKS
        elif ord(char) in _SHAPERS:
            kept.append(char)
        elif category in _HIDDEN_CATEGORIES or ord(char) in _BLANK:
            continue
        elif not category.startswith("M"):
            kept.append(char)
            marks = 0
        elif marks < _MAX_STACKED_MARKS:
            kept.append(char)
            marks += 1
    line = " ".join(_without_stray_shapers("".join(kept)).split())
    return _without_stray_shapers(line[:limit]).rstrip()  # the cut may have split an emoji


def printable(line: str) -> str:
    """The line with a space for each character that a terminal could take for a command."""
    return "".join(
        " " if _is_unprintable(char) and ord(char) not in _SHAPERS else char
        for char in _without_stray_shapers(line)
    )


def unshaped(name: str) -> str:
    """The name without its shapers. Keys follow from this, so "❤" and "❤️" are one person."""
    return name.translate(_SHAPERS)


def folded(name: str) -> str:
    """A form that is equal for names that differ only in case, spelling in Unicode or selectors."""
    return unicodedata.ucd_3_2_0.normalize("NFKC", unshaped(name).translate(_SELECTORS)).casefold()


def name_stem(name: str) -> str:
    """As much of a name as leaves room for a number."""
    return clean(name, MAX_NAME_CHARS - 3)


def numbered_names(stem: str) -> Iterator[str]:
    """Counts from "Ada 2" without end."""
    for number in itertools.count(2):
        yield f"{clean(stem, MAX_NAME_CHARS - len(str(number)) - 1)} {number}".lstrip()


def distinct_name(name: str, taken: Iterable[str]) -> str:
    """The name itself, or "Ada 2", "Ada 3"… where one that looks like it is taken."""
    used = set(map(folded, taken))
    names = itertools.chain([name], numbered_names(name_stem(name)))
    return next(each for each in names if folded(each) not in used)


def without_number(name: str) -> str:
    """Undo `distinct_name`: "Ada" for "Ada 2". A long name comes back as its `name_stem`.

    Somebody may have chosen a name that ends in a number, so this is only a candidate.
    """
    return re.sub(r" \d+$", "", name)


def _category(char: str) -> str:
    if ord(char) in _LATER_FORMATS:
        return "Cf"
    return "Mn" if ord(char) in _LATER_MARKS else unicodedata.ucd_3_2_0.category(char)


def _without_stray_shapers(text: str) -> str:
    return text if text.isascii() else re.sub(_ANY_SHAPER, r"\1", text)


def _is_unprintable(char: str) -> bool:
    """Whether a terminal could misread it. Unlike `str.isprintable`, new emoji pass."""
    return char.isspace() or unicodedata.category(char) in _HIDDEN_CATEGORIES
