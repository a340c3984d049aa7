"""What the network tells the layer above."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Received:
    """A message from an admitted machine."""

    machine: bytes
    data: bytes


@dataclass(frozen=True)
class Paired:
    """`machine` knows the code, is admitted and has a link. Comes before anything it sends."""

    machine: bytes


@dataclass(frozen=True)
class WrongTry:
    """Somebody at that address gave the wrong words."""

    address: str
    tries_left: int


@dataclass(frozen=True)
class SeekFailed:
    """The search for a table has ended. `reason` gives the cause and the next step."""

    reason: str


@dataclass(frozen=True)
class OtherVersion:
    """A guest with another version of the program asked for this table."""

    text: str


@dataclass(frozen=True)
class CutOff:
    """A link sent a message far over the limit. `machine`, if it is known, is not let in again."""

    machine: bytes | None
    ip: str

    def text(self, name: str | None = None) -> str:
        who = f"{name}'s machine" if name else "A machine"
        return f"{who} at {self.ip} sent a message far over the limit, and was cut off."


Event = Received | Paired | WrongTry | SeekFailed | OtherVersion | CutOff
