"""Counts, lists and dates, as they stand in a sentence."""

from collections.abc import Sequence
from datetime import date

_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)


def counted(number: int, noun: str) -> str:
    """Put a number before a noun, as in `1 pass` or `2 passes`."""
    plural = "" if number == 1 else "es" if noun.endswith("s") else "s"
    return f"{number} {noun}{plural}"


def listed(names: Sequence[str]) -> str:
    """Join names as in `Ada`, `Ada and Bo`, or `Ada, Bo and Cy`."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def long_date(day: date) -> str:
    """Write a day as `3 January 2027`, whatever the system's language."""
    return f"{day.day} {_MONTHS[day.month - 1]} {day.year}"
