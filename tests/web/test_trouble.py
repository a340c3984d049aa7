"""What the page says and does when its link is in trouble, in a real browser."""

import pytest

from p2p_hearts.peer.commands import Answer, Say
from tests.console.company import UNTIMED, Company
from tests.web.phone import Phone

pytestmark = pytest.mark.slow
# Sockets then go to a path that is refused, while plain HTTP still works.
BLOCKABLE = """const Socket = WebSocket;
    WebSocket = class extends Socket {
        constructor(url) { super(window.blocked ? url + "/blocked" : url); window.latest = this; }
    };"""


def test_what_is_sent_while_the_socket_is_blocked_arrives_once_and_the_cause_is_named(
    stage, browser
):
    show, ada = stage(Company(*UNTIMED, people=2)), Phone(browser)
    ada.page.add_init_script(BLOCKABLE)
    ada.join(show.url).await_turn()
    ada.press("Chat")
    ada.page.fill("#words", "wait for me")
    ada.page.evaluate("blocked = true; latest.close()")
    ada.page.keyboard.press("Enter")
    ada.sees("cannot open a live connection")
    ada.page.evaluate("blocked = false")
    ada.page.wait_for_selector("#cut", state="hidden")
    ada.sees("wait for me")
    ada.press("Close")
    ada.page.evaluate("latest.close()")
    ada.take_turn()
    assert show.company.ada.sent_of(Say) == [Say("wait for me")]
    assert len(show.company.ada.sent_of(Answer)) == 1
    ada.context.close()


def test_no_two_sockets_begin_with_the_same_key(stage, phone):
    show, ada, sockets = stage(Company(*UNTIMED, people=2)), phone(), []

    def record(socket):
        sockets.append(sent := [])
        socket.on("framesent", lambda frame: sent.append(frame))

    def wake_after(frames):
        while not sockets or len(sockets[-1]) < frames:
            ada.page.wait_for_timeout(20)
        with ada.page.expect_websocket():
            ada.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    ada.page.on("websocket", record)
    ada.join(show.url).await_turn()
    for frames in (1, 3, 1, 3, 1):  # the third answers a beat, at which a spare key is made
        wake_after(frames)
    ada.take_turn()
    keys = [sent[0][:32] for sent in sockets]
    assert len(set(keys)) == len(keys) >= 6


def test_an_address_without_its_mark_is_replaced_and_those_who_had_come_stay(stage, phone):
    show = stage(Company(*UNTIMED, people=2))
    ada, late, screen = phone().join(show.url), phone(), phone()
    screen.page.goto(f"{show.url}/tv")
    screen.sees(show.url)
    late.page.goto(show.url.replace("#", ""))
    late.sees("This invitation has been replaced")
    new = show.server.invitation().url
    late.page.fill("#letters", new.partition("#")[2])
    late.press("Go")
    late.sees("Your name")
    screen.page.wait_for_url(new.replace("#", "tv#"))
    screen.sees(new)
    ada.page.reload()
    ada.await_turn()
    with ada.page.expect_event("load"):
        ada.page.goto(new)
    ada.take_turn()


def test_the_notice_of_another_tab_stays_and_a_lender_who_quits_is_said_to(stage, phone):
    show = stage(Company(*UNTIMED, people=2))
    ada = phone().join(show.url)
    second = ada.new_tab()
    second.goto(show.url)
    for _ in range(3):
        ada.sees("Open in another tab")
        ada.page.keyboard.press("Escape")
    ada.press("Play here")
    ada.page.wait_for_selector("#cut", state="hidden")
    show.server.close()
    ada.sees("Bo's laptop has left.")
    ada.press("Scores")
    ada.page.wait_for_selector("#panel table")
    ada.errors.clear()  # of sockets that were refused
