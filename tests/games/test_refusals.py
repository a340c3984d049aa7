"""Bad input gets one clear sentence and the right exit status."""

import os
import socket

import pytest

from p2p_hearts.net.code import WORDS, TableCode
from tests.processes import one_fair_game, run


def refused(result, status, words):
    assert result.returncode == status, result.stderr
    assert words in result.stderr and len(result.stderr.splitlines()) == 1, result.stderr


@pytest.mark.parametrize(
    ("args", "status", "words"),
    [
        ("play --json", 2, "--auto"),
        ("play --to 0", 2, "from 1 to 10000"),
        ("play --rule moom=add", 2, "moon"),
        ("play --name \u200b", 2, "name"),
        ("play --transcript no/such/place", 2, "Cannot write"),
        ("host --bots 4", 2, "3 at most"),
        ("host --port 70000", 2, "65535"),
        ("host --continue missing.hearts", 2, "Cannot read"),
        ("join maple", 2, "not a table code"),
        ("verify missing.hearts", 2, "missing.hearts"),
        ("export", 2, "No game"),
        ("resume", 3, "no unfinished game"),
        ("dance", 2, "--help"),
    ],
)
def test_bad_usage(args, status, words):
    refused(run(*args.split()), status, words)


def test_a_busy_port():
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        refused(run("host", "--auto", "--json", "--port", port), 2, str(port))


@pytest.mark.slow
def test_no_table():
    with socket.socket(type=socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        at = f"127.0.0.1:{silent.getsockname()[1]}"
        code = TableCode(998, tuple(WORDS[:2]))
        refused(run("join", code, "--at", at, "--auto", "--json"), 3, "doctor")


@pytest.mark.slow
def test_a_wrong_code_and_stray_bytes_get_nowhere_and_the_game_goes_on(start):
    host = start("host", "--bots", 2, "--rule", "hands=1")
    code, address = TableCode.parse(host.code), ("127.0.0.1", host.wait("table")["port"])
    wrong = TableCode(code.number, (code.words[0], next(w for w in WORDS if w != code.words[1])))
    at = "{}:{}".format(*address)
    refused(run("join", wrong, "--at", at, "--auto", "--json"), 3, "Wrong code")
    assert "wrong code" in host.wait("note")["text"]
    guest = start("join", code)
    guest.wait("start")
    with socket.socket(type=socket.SOCK_DGRAM) as udp, socket.create_connection(address) as tcp:
        tcp.send(os.urandom(500))
        for size in range(0, 1500, 50):
            udp.sendto(os.urandom(size), address)
    one_fair_game([host, guest])


@pytest.mark.slow
def test_a_full_table(start):
    host = start("host", "--seats", 3, "--to", 1000)
    for guest in [start("join", host.code) for _ in range(2)]:
        guest.wait("start")
    refused(run("join", host.code, "--auto", "--json", "--name", "Late"), 3, "full")
