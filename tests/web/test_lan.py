"""Phones on another host of a private LAN, lent their seats by real processes."""

import http.server
import io
import threading
from urllib.parse import urlsplit

import pytest
import zxingcpp
from PIL import Image

from p2p_hearts.net.interfaces import PHONE_PORTS
from p2p_hearts.runtime.home import Home
from p2p_hearts.web.server import PhoneServer
from tests.console.company import UNTIMED, Company
from tests.processes import one_fair_game, run
from tests.web.conftest import FRIEND, LENDER, PHONES
from tests.web.phone import LAPTOP, Phone

pytestmark = pytest.mark.slow
RULES = ("--level", "easy", "--rule", "hands=1", "--rule", "pass-timer=0", "--rule", "play-timer=0")


def sit(browser, url, *names):
    phones = [Phone(browser).join(url, name) for name in names]
    for phone in phones:
        phone.press("I'm in")
    for phone in phones:
        phone.page.wait_for_selector("#table")
        phone.choose("Faster cards")
    return phones


def play(phones, until):
    while not until():
        for phone in phones:
            phone.act()


def test_two_phones_and_two_terminals_finish_through_a_reload_and_a_dropped_connection(room, start):
    lan, browser = room
    lan.add_adapter(LENDER, "10.8.0.2/24", "route add default dev vpn0")
    ada = start("host", "--web", "--name", "Ada", *RULES, lan=lan, host=LENDER)
    url = ada.wait("web")["url"]
    assert urlsplit(url).hostname == lan.address(LENDER)
    bo = start("join", ada.code, "--name", "Bo", lan=lan, host=FRIEND)
    television = Phone(browser, LAPTOP)
    television.page.goto(f"{url}/tv")
    television.sees(ada.code)
    (code,) = zxingcpp.read_barcodes(Image.open(io.BytesIO(television.page.screenshot())))
    assert code.text == url
    television.context.close()

    cy, di = phones = sit(browser, code.text, "Cy", "Di")
    assert cy.page.evaluate("[isSecureContext, 'subtle' in crypto]") == [False, False]
    cy.sees("via Ada")
    seats = {name: seat for seat, name in enumerate(bo.wait("start")["players"])}
    play(phones, until=lambda: len(bo.all("play")) >= 4 and cy.is_asked())
    cards = cy.cards()
    cy.page.reload()
    cy.await_turn()
    assert cy.cards() == cards

    played = len(bo.all("play", seat=seats["Cy"]))
    lan.cut(LENDER, PHONES)
    bo.wait("play", played + 1, seat=seats["Cy"])
    cy.sees("Reconnecting")
    lan.heal()
    cy.page.wait_for_selector("#reconnecting", state="hidden")
    play([di], until=cy.is_asked)
    play(phones, until=lambda: cy.is_done() and di.is_done())

    found = one_fair_game([ada, bo])
    totals = cy.page.locator("#sheet tfoot td").all_inner_texts()
    assert totals == list(map(str, found["totals"]))
    assert "Ada carried" in run("verify", ada.wait("end")["transcript"]).stdout
    assert [len(ada.all("deal", hand=1)), cy.errors, di.errors] == [1, [], []]


def test_a_phone_keeps_its_seat_through_the_lenders_crash_and_new_address(room, start, tmp_path):
    lan, browser = room
    place = {"lan": lan, "host": LENDER, "home": tmp_path / "lender"}
    options = ("--players", 2, "--rounds", 2, "--seats", 3, *RULES)
    ada = start("party", "--web", "--name", "Ada", *options, **place)
    (cy,) = sit(browser, ada.wait("web")["url"], "Cy")
    play([cy], until=lambda: len(ada.all("play")) >= 3 and cy.is_asked())
    cards = cy.cards()
    ada.kill()
    lan.move(LENDER)
    ada = start("resume", **place)
    url = urlsplit(ada.wait("web")["url"])
    cy.page.get_by_label("new address").fill(url.hostname)
    cy.press("Go")
    cy.page.wait_for_url(url.geturl())
    cy.page.wait_for_selector("#table")
    assert cy.page.inner_text(".seat .name") == "Cy"
    assert set(cy.cards()) <= set(cards)  # a bot has minded the seat meanwhile

    cy.choose("Faster cards")
    play([cy], until=cy.is_done)
    cy.press("To the room")
    cy.sees("Standings")
    cy.page.get_by_role("link", name="Replay").tap()
    cy.page.frame_locator("#viewer iframe").locator(".fan .card").first.wait_for()
    cy.page.locator("#viewer").get_by_text("The next round is waiting for you.").wait_for()
    cy.page.locator("#viewer").get_by_role("button", name="Play again").tap()
    cy.await_turn()
    assert {each["name"] for each in ada.wait("standings")["players"]} == {"Ada", "Cy"}
    assert cy.errors == []


class AnotherProgram(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(404)

    def log_message(self, *line):
        pass


def test_a_page_follows_its_lender_to_another_port_and_an_old_invitation_has_a_way_on(room, stage):
    """On a host of its own, since the page asks at each of the lender's usual ports."""
    lan, browser = room
    with lan.inside(PHONES):
        show = stage(Company(*UNTIMED, people=2))
        ada = Phone(browser).join(show.url)
        ada.await_turn()
        show.server.close()
        other = http.server.ThreadingHTTPServer(("127.0.0.1", show.server.port), AnotherProgram)
        threading.Thread(target=other.serve_forever).start()
    try:
        ada.sees("Another program has this address")
        with lan.inside(PHONES):
            show.has_ended, show.server = False, PhoneServer(show, Home.find(), "127.0.0.1")
        url = show.server.invitation().url
        ada.page.wait_for_url(url)
        ada.page.wait_for_selector("#bar")
        assert urlsplit(url).port == PHONE_PORTS[1]
    finally:
        other.shutdown()
        other.server_close()

    address, letters = url.split("#")
    late = Phone(browser)
    for start, words in ((f"{address}AAAAAAAAAAAAAAAA/", "not tonight's"), (address, "You need")):
        late.page.goto(start)
        late.sees(words)
        late.page.get_by_label("16 letters").fill(letters.lower())
        late.press("Go")
        late.page.wait_for_selector("#door")
        late.page.goto("about:blank")
