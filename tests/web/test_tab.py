"""A tab that does not read is not waited for, and the length of a view tells no card."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

from aiohttp import WSMessage, WSMsgType

from p2p_hearts.web.noise import NoiseHandshake
from p2p_hearts.web.tab import SECRET_BLOCK_BYTES, Tab, padded
from tests.console.company import UNTIMED, Company
from tests.web.client import DEADLINE_S, Client

PSK = bytes(32)


class StalledSocket:
    def __init__(self):
        self.sent, self.may_send = asyncio.Queue(), asyncio.Event()
        self._handshake, self._cipher = NoiseHandshake(PSK), None
        self._unread = asyncio.Queue()
        self._unread.put_nowait(self._handshake.write())

    async def send_bytes(self, frame):
        if not self._cipher:
            self._handshake.read(frame)
            to_lender, self._cipher = self._handshake.split()
            self._unread.put_nowait(to_lender.encrypt(b'{"type":"board"}'))
            return
        if changes := json.loads(self._cipher.decrypt(frame)[1:]):
            self.sent.put_nowait(changes)
        await self.may_send.wait()

    async def receive(self):
        return WSMessage(WSMsgType.BINARY, await self._unread.get(), None)


def test_a_slow_tab_skips_to_the_newest_view_and_gets_only_what_changed():
    async def stall():
        socket = StalledSocket()
        tab = Tab(socket, PSK)
        tab.show({"table": 0, "help": "same"})
        running = asyncio.create_task(tab.run(lambda *message: asyncio.sleep(0)))
        first = await asyncio.wait_for(socket.sent.get(), DEADLINE_S)
        for number in range(1, 1001):
            tab.show({"table": number, "help": "same"})
            await asyncio.sleep(0)
        socket.may_send.set()
        second = await socket.sent.get()
        running.cancel()
        return first, second

    with ThreadPoolExecutor() as pool:  # a browser of another test may have a loop on this thread
        sent = pool.submit(asyncio.run, stall()).result()
    assert sent == ({"table": 0, "help": "same"}, {"table": 1000})


def test_a_view_has_one_length_whatever_the_cards(stage):
    names = [letter * 20 for letter in "𝔸𝔹𝔻𝔼𝔽𝔾"]
    show = stage(Company(*UNTIMED, "seats=6", names=names, at_screens=names[:1]))
    ada = Client(show.url).join()
    ada.play_hand()
    tables = [each["table"] for each in ada.received if each.get("table")]
    sizes = {len(json.dumps(each, ensure_ascii=False).encode()) for each in tables}
    assert len(sizes) > 10 and max(sizes) < SECRET_BLOCK_BYTES * 0.75
    assert len({len(padded({"table": each, "clock": None})) for each in tables}) == 1


def test_a_remark_has_one_length_whatever_cards_it_names():
    for filler in range(130):
        sizes = {len(padded({"talk": "x" * filler + each})) for each in ("2♣ Q♠", "10♣ 10♥")}
        assert len(sizes) == 1
