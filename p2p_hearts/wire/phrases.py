"""Counts and lists, as they stand in a sentence."""

from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    """Put a number before a noun, as in `1 pass` or `2 passes`."""
    plural = "" if number == 1 else "es" if noun.endswith("s") else "s"
    return f"{number} {noun}{plural}"


def listed(names: Sequence[str]) -> str:
    """Join names as in `Ada`, `Ada and Bo`, or `Ada, Bo and Cy`."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
