"""What a page may send. Anything else ends its connection."""

import json
from dataclasses import dataclass
from typing import Any

from p2p_hearts.peer.commands import Answer, Say
from p2p_hearts.rules import PASS_SIZE, Card
from p2p_hearts.wire.codec import Malformed
from p2p_hearts.wire.text import MAX_CHAT_CHARS, MAX_NAME_CHARS, clean

_MAX_PAGE_CHARS = 64


@dataclass(frozen=True)
class GuestHello:
    """The first message of a guest's page. The token is empty before the guest has joined."""

    token: str
    page: str


@dataclass(frozen=True)
class BoardHello:
    """The first message of a television."""


@dataclass(frozen=True)
class JoinAs:
    """From the door: sit down under this name."""

    name: str


@dataclass(frozen=True)
class ClaimName:
    """From the door: ask the lender for this guest's seat. With no name, stop asking."""

    name: str


@dataclass(frozen=True)
class ChangeName:
    name: str


@dataclass(frozen=True)
class Press:
    """A button that the last view offered."""

    id: str


@dataclass(frozen=True)
class WhyNot:
    """Asks the coach about these cards, as an answer to that question."""

    question: int
    cards: tuple[Card, ...]


@dataclass(frozen=True)
class FetchPiece:
    """Asks for the piece of a file that begins at byte `start`."""

    name: str
    start: int


@dataclass(frozen=True)
class Kept:
    """The browser holds all the files of this edition of its keepsakes."""

    edition: int


@dataclass(frozen=True)
class StillHere:
    """The page is still running."""


PageMessage = (
    GuestHello
    | BoardHello
    | JoinAs
    | ClaimName
    | Kept
    | ChangeName
    | Press
    | Answer
    | WhyNot
    | Say
    | FetchPiece
    | StillHere
)


def read(text: bytes) -> tuple[int, PageMessage]:
    """The message and its number, or 0 if the page will not send it again. Raises `Malformed`."""
    try:
        plain = json.loads(text.decode())
        message, number = _message(plain), plain.get("number", 0)
    except (ValueError, RecursionError) as error:
        raise Malformed("not a message of this page") from error
    if not isinstance(number, int):
        raise Malformed("not a message's number")
    return number, message


def _message(plain: Any) -> PageMessage:
    match plain:
        case {"type": "hello", "token": str(token), "page": str(page)}:
            if 0 < len(page) <= _MAX_PAGE_CHARS:
                return GuestHello(token, page)
        case {"type": "board"}:
            return BoardHello()
        case {"type": "join", "name": str(name)}:
            return JoinAs(clean(name, MAX_NAME_CHARS))
        case {"type": "claim", "name": str(name)}:
            return ClaimName(clean(name, MAX_NAME_CHARS))
        case {"type": "kept", "edition": int(edition)}:
            return Kept(edition)
        case {"type": "rename", "name": str(name)}:
            return ChangeName(clean(name, MAX_NAME_CHARS))
        case {"type": "press", "id": str(offer)}:
            return Press(offer)
        case {"type": "answer" | "why" as kind, "question": int(number), "cards": list(cards)}:
            if len(cards) <= PASS_SIZE and all(isinstance(card, str) for card in cards):
                chosen = tuple(map(Card.parse, cards))
                return Answer(number, chosen) if kind == "answer" else WhyNot(number, chosen)
        case {"type": "say", "text": str(text)}:
            return Say(clean(text, MAX_CHAT_CHARS))
        case {"type": "fetch", "name": str(name), "start": int(start)} if start >= 0:
            return FetchPiece(name, start)
        case {"type": "here"}:
            return StillHere()
    raise ValueError
