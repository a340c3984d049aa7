"""One browser tab's encrypted socket. Nothing queues for it: a slow tab skips to the newest view.

protocol/phones.md specifies the frames and their padding.
"""

import asyncio
import contextlib
import json
import re
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from aiohttp import WSMsgType, web

from p2p_hearts.web import messages
from p2p_hearts.web.guards import MESSAGES_EACH
from p2p_hearts.web.noise import MAX_PLAINTEXT_BYTES, CipherState, NoiseHandshake
from p2p_hearts.web.views.parts import Json
from p2p_hearts.wire.allowance import Allowance
from p2p_hearts.wire.codec import Malformed

BEAT_S = 1.0  # an empty message goes out this often, and a running page answers it
SILENCE_S = 4.0  # a locked phone often sends no close, so this is how it is missed
SECRET_PARTS = ("table", "hint", "heading")  # their length would tell, say, how many cards may go
_SECRET_BYTES = 4096  # more than those parts ever take, but for the players' names
_MENTIONS = 5  # of one name: at its seat, in two tricks, in the prompt, and as a pass's receiver
_BLOCK_BYTES = 128
_SHORT_CARD = re.compile("[2-9JQKA](?:♣|♦|♥|♠)".encode())
_MORE, _LAST = b"\x01", b"\x00"


class Tab:
    """A guest's tab gives its `token`, and the random name of its `page`, in its first message.

    `psks` are the invitation's key and then those of retired ones. `host` is for its QR code.
    """

    def __init__(self, socket: web.WebSocketResponse, psks: Sequence[bytes], host: str) -> None:
        self.host, self.psk = host, b""  # the key with which its handshake was made
        self.heard_at = time.monotonic()
        self.token = self.page = ""
        self._socket, self._psks = socket, psks
        self._allowance = Allowance(MESSAGES_EACH)
        self._newest: Json = {}
        self._unsent: Json = {}
        self._changed = asyncio.Event()

    def show(self, parts: Json) -> None:
        """The page is sent those parts that differ from what it was last shown."""
        newest = self._newest
        if changes := {k: v for k, v in parts.items() if k not in newest or newest[k] != v}:
            newest.update(changes)
            self.reply(changes)

    def reply(self, parts: Json) -> None:
        """The page is sent these parts once, whatever it was sent before."""
        self._unsent |= parts
        self._changed.set()

    async def run(
        self, receive: Callable[["Tab", int, messages.PageMessage], Awaitable[None]]
    ) -> None:
        """Returns when the tab has closed, fallen silent or broken a limit."""
        try:
            handshake = self._handshake_for(await self._next_frame())
            await self._socket.send_bytes(handshake.write())
            from_page, to_page = handshake.split()
            # A recorded handshake can be sent again, but nothing after it. So that is heard first.
            text = from_page.decrypt(await self._next_frame())
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._write(to_page))
                while True:
                    self.heard_at = time.monotonic()
                    await receive(self, *messages.read(text))
                    text = from_page.decrypt(await self._next_frame())
        except* (TimeoutError, Malformed, ConnectionError):
            pass

    def _handshake_for(self, first: bytes) -> NoiseHandshake:
        for psk in self._psks:
            with contextlib.suppress(Malformed):
                handshake = NoiseHandshake(psk)
                handshake.read(first)
                self.psk = psk
                return handshake
        raise Malformed("not made with any of our invitations")

    async def _next_frame(self) -> bytes:
        """Pings are answered here, and not by aiohttp, so that they count against the limit."""
        async with asyncio.timeout(SILENCE_S):
            while self._allowance.take(time.monotonic()):
                frame = await self._socket.receive()
                if frame.type is WSMsgType.BINARY:
                    return bytes(frame.data)
                if frame.type is WSMsgType.PING:
                    await self._socket.pong(frame.data)
                elif frame.type is not WSMsgType.PONG:
                    break
        raise ConnectionAbortedError

    async def _write(self, cipher: CipherState) -> None:
        beat_at = time.monotonic() + BEAT_S
        while True:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(beat_at - time.monotonic()):
                    await self._changed.wait()
            self._changed.clear()
            changes, self._unsent = self._unsent, {}
            if changes:
                await self._send(cipher, changes)
            if time.monotonic() >= beat_at:
                beat_at = time.monotonic() + BEAT_S
                await self._send(cipher, {})

    async def _send(self, cipher: CipherState, changes: Json) -> None:
        text, step = padded(changes), MAX_PLAINTEXT_BYTES - len(_MORE)
        for at in range(0, len(text), step):
            flag = _MORE if at + step < len(text) else _LAST
            await self._socket.send_bytes(cipher.encrypt(flag + text[at : at + step]))


def padded(changes: Json) -> bytes:
    """As JSON, with so many spaces after it that its length does not depend on any card."""
    hidden = SECRET_PARTS if changes.get("table") or changes.get("hint") else ()
    secret = [_member(key, changes[key]) for key in changes if key in hidden]
    public = [_member(key, changes[key]) for key in changes if key not in hidden]
    size = _rounded_up(sum(len(each) + 1 for each in secret), secret_block(changes.get("table")))
    # A remark names the cards that were passed, so every card is counted as long as a ten.
    said = b",".join(public)
    size += _rounded_up(len(said) + len(_SHORT_CARD.findall(said)) + 3, _BLOCK_BYTES)
    return (b"{" + b",".join(secret + public) + b"}").ljust(size)


def secret_block(table: Any) -> int:
    """The bytes that the secret parts are padded to. It depends only on who sits at the table."""
    names = [seat["name"] for seat in table["seats"]] if table else []
    return _SECRET_BYTES + _MENTIONS * len(_encoded(names))


def _member(key: str, value: object) -> bytes:
    return _encoded({key: value})[1:-1]


def _encoded(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode(errors="replace")


def _rounded_up(size: int, block: int) -> int:
    return size + -size % block
