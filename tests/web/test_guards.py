"""What the lender refuses, and that it serves the others meanwhile."""

import contextlib
import http.client
import json
import logging
import re
import socket as sockets
import sys
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from p2p_hearts.rules import Rules
from p2p_hearts.runtime.home import Home
from p2p_hearts.web import files, guards, tab
from p2p_hearts.web.alone import BotGames
from p2p_hearts.web.register import MAX_RETIRED
from p2p_hearts.web.server import PhoneServer
from tests.web.client import DEADLINE_S, Client, socket


def lend():
    return PhoneServer(BotGames("Bo", Home.find(), Rules(), "easy"), Home.find(), "127.0.0.1")


@pytest.fixture
def url():
    with lend() as server:
        yield server.invitation().url


def get(url, path="/", method="GET", body=None, **headers):
    host = urlsplit(url).netloc
    with contextlib.closing(http.client.HTTPConnection(host, timeout=DEADLINE_S)) as link:
        link.request(method, path, body, headers)
        response = link.getresponse()
        response.body = response.read()
    return response


def assert_cut_off(client):
    """It goes on beating, so it is not silence that ends it."""
    with pytest.raises(EOFError):
        for _ in range(20):
            client.read()


def test_no_socket_opens_without_the_invitation(url):
    for wrong in (url[:-1], f"{url}A", url.partition("#")[0]):
        with pytest.raises(ConnectionClosed):
            Client(wrong)


def test_plain_http_tells_nothing_of_the_evening(url):
    letters = urlsplit(url).fragment
    for path in ("/", "/tv", "/here"):
        assert get(url, path).status == 200 and letters.encode() not in get(url, path).body
    for path in ("/qr.svg", "/games/x.hearts", "/main.js", "/%C3%A9/"):
        refused = get(url, path)
        assert refused.status == 404 and b"Scan the QR code" in refused.body
        assert b"width=device-width" in refused.body


def test_addresses_that_are_nearly_right_lead_on(url):
    letters = "K7M2XQ9PWD4HZT6A"
    for path in (f"/{letters}", f"/{letters}/", f"/%23{letters}", f"/{letters}/tv"):
        assert get(url, path).headers["Location"] == "/#" + path[1:].removeprefix("%23")
    assert get(url, "/tv/").headers["Location"] == get(url, "/TV").headers["Location"] == "/tv"


@pytest.mark.parametrize(
    "typed",
    [
        "/{}".format,
        "/%23{}/tv".format,
        "/tv/{}".format,
        "/?{}".format,
        lambda letters: f"/{letters.lower()}",
        lambda letters: f"/0{letters[1:8]}%20{letters[8:15]}",
    ],
)
def test_an_invitation_that_came_in_the_clear_lets_nobody_in(typed):
    with lend() as server:
        old = server.invitation().url
        ada = Client(old).join()
        get(old, typed(urlsplit(old).fragment))
        new = server.invitation().url
        assert new != old and ada.until(lambda state: state["url"] == new)
        for greeting in ("hello", "board"):
            recorder = Client(old, greeting=greeting)
            recorder.send("join", name="Eve")
            recorder.send("fetch", name=files.NIGHT_PAGE, start=0)
            recorder.until(lambda state, each=recorder: {} in each.received)
            assert recorder.state == {"dismissed": "retired"}
        assert Client(new).until(lambda state: state["door"])["names"] == []


def test_nor_does_it_on_a_socket_that_was_opened_before():
    with lend() as server:
        old = server.invitation().url
        waiting = socket(old)
        get(old, f"/{urlsplit(old).fragment}")
        recorder = Client(old, over=waiting)
        recorder.until(lambda state: state)
        assert recorder.state == {"dismissed": "retired"}


def test_a_seated_guest_keeps_a_retired_invitation_through_many_more_and_a_restart():
    with lend() as server:
        old = server.invitation().url
        token = Client(old).join().state["token"]
        for _ in range(MAX_RETIRED + 2):
            get(old, f"/{urlsplit(server.invitation().url).fragment}")
        new = server.invitation().url
        get(old, f"/{urlsplit(old).fragment}")
    with lend() as server:
        assert urlsplit(server.invitation().url).fragment == urlsplit(new).fragment
        again = server.invitation().url.replace(urlsplit(new).fragment, urlsplit(old).fragment)
        assert Client(again, token).until(lambda state: state["name"]) == "Ada"
        assert Client(again).until(lambda state: state["dismissed"]) == "retired"


def test_only_the_pages_own_files_are_served(url):
    folder = re.search(r'src="(\w+)/main.js"', get(url).body.decode())[1]
    script = get(url, f"/{folder}/main.js", **{"Accept-Encoding": "gzip"})
    assert "max-age" in script.headers["Cache-Control"]
    assert "javascript" in script.headers["Content-Type"]
    assert script.headers["Content-Encoding"] == "gzip"
    others = [f"{folder}/{name}" for name in ("../server.py", "..%2Fserver.py", "deno.json")]
    for path in (*others, "older/main.js", "program/x"):
        assert get(url, f"/{path}").status == 404
    assert get(url, method="POST", body="x").status == 413
    with pytest.raises(LookupError, match="No such game"):
        Client(url).fetch("../identity")


def test_a_ping_gets_a_pong(url):
    client = Client(url)
    assert client.socket.ping().wait(DEADLINE_S)
    assert client.join().state["name"] == "Ada"


def test_another_host_or_origin_is_refused(url):
    assert get(url, Host=f"hearts.example:{urlsplit(url).port}").status == 403
    assert get(url, Origin="http://hearts.example").status == 403
    for origin in ("http://hearts.example", "http://127.0.0.1:1", "null", None):
        with pytest.raises(InvalidStatus, match="403"):
            socket(url, origin=origin)


def test_every_answer_has_a_strict_policy_and_names_no_referrer(url):
    for response in (get(url), get(url, "/tv"), get(url, "/x")):
        policy = response.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy and " *" not in policy
        assert response.headers["Referrer-Policy"] == "no-referrer"


@pytest.mark.parametrize(
    "message",
    [
        "not json",
        "[" * 2000,
        "\x00",
        '{"type":"here","number":"1"}',
        '{"type":"join","name":7}',
        '{"type":"answer","question":1,"cards":["ZZ"]}',
        '{"type":"answer","question":1,"cards":[[]]}',
        json.dumps({"type": "say", "text": "x" * guards.MAX_MESSAGE_BYTES}),
    ],
    ids=lambda message: str(message)[:24],
)
def test_a_bad_message_ends_its_own_socket_only(url, message, caplog):
    other, link = Client(url), Client(url)
    link.send_bytes(message.encode())
    assert_cut_off(link)
    other.send("join", name="\u200b")
    assert "Type a name" in other.until(lambda state: state["door"]["refusal"])
    assert [each for each in caplog.records if each.levelno > logging.INFO] == []


def test_a_flood_of_messages_is_cut_off(url):
    link = Client(url)
    with contextlib.suppress(ConnectionClosed):
        for _ in range(50 * guards.MESSAGES_EACH.burst):
            link.send("here")
    assert_cut_off(link)
    assert Client(url).until(lambda state: state["door"])


def test_a_socket_that_falls_silent_is_ended(url, monkeypatch):
    monkeypatch.setattr(tab, "SILENCE_S", 0.1)
    with pytest.raises(ConnectionClosed):
        socket(url).recv(DEADLINE_S)


def test_a_flood_of_requests_is_refused(monkeypatch):
    monkeypatch.setattr(guards, "REQUESTS_EACH", guards.Rate(3, 3600))
    with lend() as server:
        url = server.invitation().url
        assert [get(url, "/here").status for _ in range(4)] == [200, 200, 200, 429]


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has no 127.0.0.2")
def test_connections_are_counted_and_silent_ones_ended(url, monkeypatch):
    address = ("127.0.0.1", urlsplit(url).port)
    monkeypatch.setattr(guards, "MAX_CONNECTIONS_EACH", 2)
    monkeypatch.setattr(guards, "IDLE_S", DEADLINE_S)
    with sockets.create_connection(address), sockets.create_connection(address):
        with pytest.raises(ConnectionError):
            get(url)
        monkeypatch.setattr(guards, "IDLE_S", 0.1)
        with sockets.create_connection(address, DEADLINE_S, ("127.0.0.2", 0)) as slow:
            slow.sendall(b"GET /")
            with contextlib.suppress(ConnectionResetError):
                assert slow.recv(1) == b""


def test_the_program_is_offered_where_there_is_one(tmp_path, monkeypatch):
    for name in ("hearts (1)", "p2p-hearts.exe", "p2p-hearts-diary"):
        (tmp_path / name).write_text(name)
    monkeypatch.setattr(
        files,
        "sys",
        SimpleNamespace(frozen=True, platform="linux", executable=tmp_path / "hearts (1)"),
    )
    with lend() as server:
        url = server.invitation().url
        _, *offers = Client(url).until(lambda state: state["links"])
        served = {o["label"].split()[-1]: get(url, f"/{o['href']}").body for o in offers}
        assert served == {"Windows": b"p2p-hearts.exe", "Linux": b"hearts (1)"}
