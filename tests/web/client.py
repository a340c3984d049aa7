"""What the page says to the lender, without a browser."""

import base64
import contextlib
import json
import queue
import secrets
import threading
from urllib.parse import urlsplit

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from p2p_hearts.web.invitation import psk_of
from p2p_hearts.web.noise import NoiseHandshake

DEADLINE_S = 120


def socket(url, **options):
    host = urlsplit(url).netloc
    options = {"origin": f"http://{host}", "proxy": None, "ping_interval": None, **options}
    return connect(f"ws://{host}/socket", open_timeout=DEADLINE_S, **options).__enter__()


class Client:
    """It answers the lender's beat by itself. `state` changes only when the test reads."""

    def __init__(
        self, url, token="", greeting="hello", page=None, keeps=True, over=None, **options
    ):
        self.url, self.socket = url, over or socket(url, **options)
        self.state, self.received = {}, []
        self.page = page or secrets.token_hex(16)
        self._keeps = keeps  # whether it says that it holds its keepsakes, which it never fetches
        self._sending = threading.Lock()
        self._unread, self._pieces = queue.SimpleQueue(), queue.SimpleQueue()
        handshake = NoiseHandshake(psk_of(urlsplit(url).fragment))
        self.socket.send(handshake.write())
        handshake.read(self.socket.recv(DEADLINE_S))
        self._to_lender, self._from_lender = handshake.split()
        self.send(greeting, token=token, page=self.page)
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self):
        text = b""
        with contextlib.suppress(ConnectionClosed):
            for frame in self.socket:
                plain = self._from_lender.decrypt(frame)
                text += plain[1:]
                if not plain[0]:
                    changes, text = json.loads(text), b""
                    if not changes:
                        self.send("here")
                    if changes.get("keepsakes") and self._keeps:
                        self.send("kept", edition=changes["keepsakes"]["edition"])
                    if "piece" in changes:
                        self._pieces.put(changes.pop("piece"))
                    self._unread.put(changes)
        self._unread.put(None)

    def send(self, kind, **fields):
        self.send_bytes(json.dumps({"type": kind, **fields}).encode())

    def send_bytes(self, plaintext):
        with self._sending:
            self.socket.send(self._to_lender.encrypt(plaintext))

    def read(self):
        """Raises `EOFError` once the socket has closed and all that came has been read."""
        changes = self._unread.get(timeout=DEADLINE_S)
        if changes is None:
            self._unread.put(None)
            raise EOFError(self.state)
        self.received.append(changes)
        self.state |= changes

    def read_to_the_end(self):
        with contextlib.suppress(EOFError):
            self.until(lambda state: False)
        return self.state

    def fetch(self, href):
        """The file's bytes. Raises `LookupError` with the lender's words."""
        whole = b""
        while True:
            self.send("fetch", name=href.removeprefix("games/"), start=len(whole))
            piece = self._pieces.get(timeout=DEADLINE_S)
            if "trouble" in piece:
                raise LookupError(piece["trouble"])
            whole += base64.b64decode(piece["data"])
            if len(whole) == piece["size"]:
                return whole

    def until(self, condition):
        """Returns what the condition did. It may fail on parts that have not come yet."""
        while True:
            try:
                if found := condition(self.state):
                    return found
            except (KeyError, TypeError, IndexError):
                pass
            assert self.received[-DEADLINE_S:].count({}) < DEADLINE_S, self.state
            self.read()

    def join(self, name="Ada"):
        self.send("join", name=name)
        self.until(lambda state: state["door"] is None)
        return self

    def press(self, label):
        def offer(part):
            if isinstance(part, dict) and part.get("label", "").startswith(label):
                return part["id"]
            inner = part.values() if isinstance(part, dict) else part
            return isinstance(part, dict | list) and next(filter(None, map(offer, inner)), None)

        self.send("press", id=self.until(offer))

    @property
    def cards(self):
        return [held["card"] for held in self.state["table"]["hand"]]

    def asked(self):
        return self.until(lambda state: state["table"]["ask"])

    def take_turn(self):
        ask = self.asked()
        legal = [held["card"] for held in self.state["table"]["hand"] if not held["refusal"]]
        self.send("answer", question=ask["number"], cards=legal[: ask["count"]])
        self.until(lambda state: state["table"]["ask"] != ask)

    def play_hand(self):
        while self.until(lambda s: s["table"]["ask"] or s["sheet"]["open"]) is not True:
            self.take_turn()

    def play_game(self):
        self.play_hand()
        while not self.state["sheet"]["won"]:
            self.press("Next hand")
            self.until(lambda state: not state["sheet"]["open"])
            self.play_hand()
