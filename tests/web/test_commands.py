"""`--web` on each command, as real processes on loopback."""

import json
import signal
import subprocess
import sys

import pytest

import p2p_hearts as hearts
from p2p_hearts.runtime.home import Home
from p2p_hearts.web import party as lending
from p2p_hearts.web.server import PhoneServer
from tests.processes import PROGRAM, one_fair_game, run
from tests.web.client import DEADLINE_S, Client

RULES = (
    "--level",
    "easy",
    "--seats",
    3,
    "--rule",
    "hands=1",
    "--rule",
    "pass-timer=0",
    "--rule",
    "play-timer=0",
)


def play_fast(client):
    client.until(lambda state: state["table"])
    client.press("Faster cards")
    client.play_game()
    return [int(total) for total in client.state["sheet"]["grid"]["foot"][1:]]


def test_no_server_is_imported_until_a_seat_is_lent():
    imports = "import p2p_hearts.cli.attending, p2p_hearts.web.party, sys"
    check = "sys.exit('aiohttp' in sys.modules or 'segno' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", f"{imports}; {check}"]).returncode == 0


def test_a_guest_in_the_room_is_named_as_carried_and_can_talk_rename_and_sit_out():
    with (
        hearts.party(name="Ada", rules="to=50") as party,
        PhoneServer(lending.PartyVenue(party), Home.find(), "127.0.0.1") as server,
    ):
        url = server.invitation().url
        cy, di, board = (
            Client(url).join("Cy"),
            Client(url).join("Di"),
            Client(url, greeting="board"),
        )
        asked = ["Are you in, with these rules?", "Yet to answer: Di."]
        cy.until(lambda state: state["room"]["lines"] == asked)
        assert "The game is to 50." in cy.state["room"]["blocks"][0]["lines"]
        cy.press("I'm in")
        cy.send("rename", name="<Cyd>")
        cy.until(lambda state: state["name"] == "<Cyd>")
        cy.send("say", text="hello")
        di.press("Sit out")
        di.until(lambda state: state["talk"][-1]["name"] == "<Cyd>")

        def people(state):
            return {each["name"]: each["state"] for each in state["board"]["people"]}

        board.until(
            lambda state: people(state) == {"Ada": "in", "<Cyd>": "in", "Di": "sitting out"}
        )
        assert "through Ada's laptop" in str(cy.state["room"])


@pytest.mark.slow
def test_a_guest_of_the_host_lends_a_seat(start):
    ada = start("host", "--web", "--name", "Ada", *RULES)
    bo = start("join", ada.code, "--web", "--name", "Bo")
    cy = Client(bo.wait("web")["url"]).join("Cy")
    cy.press("I'm in")
    totals = play_fast(cy)
    assert totals == one_fair_game([ada, bo])["totals"]
    assert "Bo carried Cy" in run("verify", ada.wait("end")["transcript"]).stdout


@pytest.mark.slow
def test_play_serves_games_against_bots_until_it_is_stopped(start):
    lender = start("play", "--web", *RULES)
    totals = play_fast(Client(lender.wait("web")["url"]).join())
    assert lender.wait("end")["totals"] == totals
    lender.process.send_signal(signal.SIGTERM)
    assert (lender.status(), lender.error) == (0, "")
    assert run("verify").returncode == 0


@pytest.mark.slow
def test_one_typed_word_confirms_a_guest_and_a_host_who_quits_is_told_who_lacks_the_night():
    argv = [*PROGRAM, "host", "--web", "--json", "--auto", "--name", "Ada", *map(str, RULES)]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*argv, "--bots", "1", "--think", "0"], text=True, **pipes) as lender:
        try:
            events = map(json.loads, lender.stdout)
            url = next(each["url"] for each in events if each["event"] == "web")
            Client(url).join("Cy").socket.close()
            cy = Client(url, keeps=False)
            cy.send("claim", name="Cy")
            yes = "admit " + str(cy.until(lambda state: state["door"]["claim"]["number"]))
            assert f"Type {yes}, or refuse." in next(e["text"] for e in events if "text" in e)
            print(yes, file=lender.stdin, flush=True)
            cy.press("I'm in")
            play_fast(cy)
            cy.socket.close()
            assert "Cy has not had the results" in lender.communicate(timeout=DEADLINE_S)[1]
        finally:
            lender.kill()
