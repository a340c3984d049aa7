"""Everything that a phone, a television and their lender send in a real game, searched."""

import base64
import contextlib
import re
import socket as sockets
import struct
import threading
from collections import defaultdict
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed

from tests.processes import verdict
from tests.web.client import DEADLINE_S, socket
from tests.web.conftest import LENDER, PHONES
from tests.web.phone import LAPTOP, Phone
from tests.web.test_lan import RULES, play, sit

pytestmark = pytest.mark.slow
_EVERY_PROTOCOL, _IPV4, _TCP, _SYN = 3, b"\x08\x00", 6, 2
_SO_RCVBUFFORCE = 33
NAME, CHAT = "Cyprian", "the swordfish is in the piano"


@contextlib.contextmanager
def recording(lan):
    """Gives a list that holds every frame on the phones' cable, once the block has ended."""
    frames, done = [], threading.Event()
    with lan.inside(PHONES):
        tap = sockets.socket(sockets.AF_PACKET, sockets.SOCK_RAW, sockets.htons(_EVERY_PROTOCOL))
        tap.bind(("eth0", 0))
    tap.setsockopt(sockets.SOL_SOCKET, _SO_RCVBUFFORCE, 64 << 20)
    tap.settimeout(0.1)

    def record():
        while True:
            try:
                frames.append(tap.recv(1 << 17))
            except TimeoutError:
                if done.is_set():
                    return

    recorder = threading.Thread(target=record)
    recorder.start()
    try:
        yield frames
    finally:
        done.set()
        recorder.join()
        tap.close()


def streams_of(frames):
    """What was sent in each direction of each TCP connection, put in order."""
    starts, streams = {}, defaultdict(bytearray)
    for frame in frames:
        if frame[12:14] == _IPV4 and frame[23] == _TCP:
            segment = frame[34:]
            *ports, number, _, offset, flags = struct.unpack_from("!HHIIBB", segment)
            way, data = tuple(ports), segment[offset // 16 * 4 :]
            if flags & _SYN:
                starts[way] = number + 1
            elif data:
                at = (number - starts[way]) % 2**32
                assert at <= len(streams[way]), "the recorder missed a packet"
                streams[way][at : at + len(data)] = data
    return [bytes(each) for each in streams.values()]


def messages_of(stream):
    """The contents of a WebSocket's frames. A browser masks its own, which hides nothing."""
    rest = stream.partition(b"\r\n\r\n")[2]
    while rest:
        size, is_masked, at = rest[1] & 127, rest[1] & 128, 2
        if size >= 126:
            at += 2 if size == 126 else 8
            size = int.from_bytes(rest[2:at], "big")
        mask, at = (rest[at : at + 4], at + 4) if is_masked else (bytes(4), at)
        yield bytes(byte ^ mask[n % 4] for n, byte in enumerate(rest[at : at + size]))
        rest = rest[at + size :]


def is_socket(stream):
    return b"upgrade: websocket" in stream[:1000].lower()


def assert_cannot_be_replayed(url, streams):
    from_pages = [[*messages_of(e)] for e in streams if is_socket(e) and e.startswith(b"GET")]
    greeted = [each for each in from_pages if len(each) > 1]
    assert len(greeted) >= 3
    for handshake, greeting, *_ in greeted:
        with socket(url) as again:
            again.send(handshake)
            again.recv(DEADLINE_S)
            again.send(greeting)
            with pytest.raises(ConnectionClosed):
                again.recv(DEADLINE_S)


def taken_home(phone, url):
    """The saved transcript, from a page that is opened again after the laptop has gone."""
    phone.page.wait_for_selector("#home")
    phone.page.close()
    phone.page = phone.new_tab()
    phone.page.goto(url)
    phone.sees("the night")
    phone.page.wait_for_selector("#home-podium >> text=" + NAME)
    phone.press("Open: The night's page")
    phone.page.frame_locator("#viewer iframe").get_by_text(NAME).first.wait_for()
    phone.page.locator("#viewer").get_by_role("button", name="Back").tap()
    with phone.page.expect_download() as download:
        phone.press("Save: Your game 1: transcript")
    return download.value.path()


def test_a_recording_holds_no_secret_and_lets_nobody_in_and_the_night_goes_home(room, start, home):
    lan, browser = room
    options = ("--players", 2, "--rounds", 1, "--seats", 3, *RULES)
    ada = start("party", "--web", "--name", "Ada", *options, lan=lan, host=LENDER)
    url, code = ada.wait("web")["url"], ada.wait("party")["code"]
    with recording(lan) as frames:
        television = Phone(browser, LAPTOP)
        television.page.goto(f"{url}/tv")
        television.sees(code)
        (cy,) = sit(browser, url, NAME)
        cy.say(CHAT)
        cy.page.reload()
        cy.await_turn()
        token = cy.page.evaluate(f"localStorage['seat at /{urlsplit(url).fragment}/']")
        with lan.inside(PHONES):
            assert_cannot_be_replayed(url, streams_of(list(frames)))
        play([cy], until=lambda: cy.is_done() or ada.process.poll() is not None)
        assert (ada.status(), ada.error) == (0, "")
    assert list((home / "phones").iterdir()) == []
    transcript = taken_home(cy, url)
    assert verdict(transcript)["verdict"] == "fair"
    transcript = transcript.read_bytes()

    streams = streams_of(frames)
    said = [list(messages_of(each)) for each in streams if is_socket(each)]
    assert sum(len(m) for each in said for m in each) > len(transcript) > 10_000
    heard = b"\n".join([*frames, *streams, *(m for each in said for m in each)])
    secrets = [NAME, CHAT, code, token, urlsplit(url).fragment, '"card"', '"cards"']
    for secret in (*map(str.encode, secrets), transcript[:48], base64.b64encode(transcript[:48])):
        assert secret not in heard

    # Bodies are compressed, which would hide a secret from that search. So see what was asked for.
    paths = {path.decode() for each in streams for path in re.findall(rb"GET (\S+) HTTP", each)}
    parts = {
        path for path in paths if re.fullmatch(r"/[0-9a-f]{12}/[\w-]+\.(js|css|svg|html)", path)
    }
    assert parts and {"/", "/tv", "/socket"} <= paths - parts <= {"/", "/tv", "/socket", "/here"}
    assert b"cookie:" not in heard.lower()
