"""A tab that does not read is not waited for, and the length of a view tells no card."""

import asyncio
import itertools
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from aiohttp import WSMessage, WSMsgType

from p2p_hearts.api.analysis import KeptCoach
from p2p_hearts.present.table import Manner, TablePresenter
from p2p_hearts.web.noise import NoiseHandshake
from p2p_hearts.web.tab import Tab, padded
from p2p_hearts.web.views.parts import Buttons
from p2p_hearts.web.views.table import heading, hint, table
from tests.console.company import AT_ONCE_S, CODE, UNTIMED, Company
from tests.web.client import DEADLINE_S

PSK = bytes(32)
LONGEST_NAMES = [letter * 20 for letter in "𝔸𝔹𝔻𝔼𝔽𝔾"]
LONGEST_NOTE = f"partner · no word · ☾ every point · bot of {LONGEST_NAMES[0]}"
LONGEST_HINT_BYTES = 700  # two causes, sixteen cards that are as good, and a plan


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
        tab = Tab(socket, [PSK], "127.0.0.1:1")
        tab.show({"talk": 0, "help": "same"})
        running = asyncio.create_task(tab.run(lambda *message: asyncio.sleep(0)))
        first = await asyncio.wait_for(socket.sent.get(), DEADLINE_S)
        for number in range(1, 1001):
            tab.show({"talk": number, "help": "same"})
            await asyncio.sleep(0)
        socket.may_send.set()
        second = await socket.sent.get()
        running.cancel()
        return first, second

    with ThreadPoolExecutor() as pool:  # a browser of another test may have a loop on this thread
        sent = pool.submit(asyncio.run, stall()).result()
    assert sent == ({"talk": 0, "help": "same"}, {"talk": 1000})


def views_of_a_hand(company):
    """The secret parts of each view that Ada is shown, card by card. She asks for one hint."""
    presenter = TablePresenter(company.ada, Manner(coach=KeptCoach()))
    for now in itertools.count():
        presenter.advance(now)
        follower, question = presenter.follower, presenter.prompt.question
        if follower.on_sheet:
            return
        if question and len(follower.game.public.tricks) == 1:
            next(each for each in presenter.card_actions if each.id == "hint").command()
            assert size_of(presenter.advice.text) < LONGEST_HINT_BYTES / 2
        yield {
            "table": table(presenter, follower.game, Buttons(), []),
            "heading": heading(presenter, follower.game, CODE),
            "hint": hint(presenter),
        }
        if question:
            presenter.answer(company.choose(question))
        company.run(AT_ONCE_S)


def size_of(value):
    return len(json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode())


def renamed(views, names):
    text = json.dumps(views)
    for seat, name in zip(views[0]["table"]["seats"], names, strict=False):
        text = text.replace(seat["name"], name)
    return json.loads(text)


def longer_than_any(views):
    """Every field at its longest at once, and then the longest notes, refusals and hint."""

    def longest(each):
        return {key: max((one[key] for one in each), key=size_of) for key in each[0]}

    felt = longest([view["table"] for view in views])
    seat = {"note": LONGEST_NOTE, "total": -1000, "taken": -100, "trophies": ["QS", "KS", "AS"]}
    felt["seats"] = [each | seat for each in felt["seats"]]
    felt["hand"] = [each | {"refusal": "No points on the first trick."} for each in felt["hand"]]
    felt["prompt"] += "x" * LONGEST_HINT_BYTES
    return longest(views) | {"table": felt}


@pytest.mark.parametrize("seats", [3, 4, 5, 6])
def test_a_view_has_one_length_whatever_the_cards(seats):
    passing = ["passing=scatter"] if seats > 3 else []  # which names three receivers
    played = list(views_of_a_hand(Company(*UNTIMED, f"seats={seats}", *passing)))
    assert len(set(map(size_of, played))) > 20
    for names in ("αβγδεζ", LONGEST_NAMES):
        views = renamed(played, names)
        views += [longer_than_any(views), {"table": views[0]["table"]}]
        assert len({len(padded(each)) for each in views}) == 1


def test_a_remark_has_one_length_whatever_cards_it_names():
    for filler in range(130):
        sizes = {len(padded({"talk": "x" * filler + each})) for each in ("2♣ Q♠", "10♣ 10♥")}
        assert len(sizes) == 1
