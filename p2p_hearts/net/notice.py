"""What a table says of itself, and where it was heard. Nothing here is authenticated."""

from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

from p2p_hearts.wire.codec import ADDED, Limit, Name
from p2p_hearts.wire.text import MAX_NAME_CHARS, clean

_MAX_SEATS = 16
_MAX_PEOPLE = 32
_MAX_RULES = 24
_MAX_RULE_BYTES = 40


class Address(NamedTuple):
    ip: str
    port: int

    def __str__(self) -> str:
        return f"{self.ip}:{self.port}"

    @property
    def is_loopback(self) -> bool:
        return self.ip.startswith("127.")


@dataclass(frozen=True)
class TableNotice:
    """What a table tells everybody nearby about itself."""

    host: Name
    free_seats: Annotated[int, Limit(_MAX_SEATS)]
    rules: Annotated[tuple[Annotated[str, Limit(_MAX_RULE_BYTES)], ...], Limit(_MAX_RULES)]
    started: bool
    people: Annotated[int, Limit(_MAX_PEOPLE)] = field(default=0, metadata=ADDED)
    """In the room, if the code opens a party and not just one game."""

    def trimmed(self) -> "TableNotice":
        """Cut down to what fits in one datagram."""
        rules = (rule.encode()[:_MAX_RULE_BYTES].decode(errors="ignore") for rule in self.rules)
        return TableNotice(
            clean(self.host, MAX_NAME_CHARS) or "?",
            max(0, min(self.free_seats, _MAX_SEATS)),
            tuple(rules)[:_MAX_RULES],
            self.started,
            min(self.people, _MAX_PEOPLE),
        )


@dataclass(frozen=True)
class Nearby:
    """A table as one machine offers it, and the address from which that was heard."""

    number: int
    is_open: bool
    notice: TableNotice
    machine: bytes
    address: Address

    @property
    def table(self) -> tuple[object, ...]:
        """A value that is equal for all the machines that offer one table."""
        if self.notice.people:
            return self.number, self.is_open, self.notice.host
        if self.notice.started:
            return self.number, self.is_open, self.notice.host, self.notice.rules
        return self.number, self.machine
