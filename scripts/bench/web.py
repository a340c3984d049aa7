"""Measures phones on a real lender: bytes to the first card, delays, and the lender's memory.

    python scripts/bench/web.py

It needs Linux, Chromium and the dev dependencies, and uses loopback only.
"""

import os
import re
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from p2p_hearts.web.files import NIGHT_PAGE
from p2p_hearts.web.guards import MAX_GUESTS
from tests.processes import Player
from tests.web.client import Client
from tests.web.phone import Phone, chromium

RULES = ("--level", "easy", "--rule", "hands=1", "--rule", "pass-timer=0", "--rule", "play-timer=0")
TAPS = 24
THINK_S = 0.9  # longer than the pause that keeps two cards from falling at once
# Notes when this page was tapped, when each card reached its trick, and when its hand was drawn.
STOPWATCH = """
    times = {};
    addEventListener("click", () => times.tap = Date.now(), true);
    new MutationObserver(() => {
        for (const card of document.querySelectorAll("#trick .card")) {
            times[card.dataset.card] ??= Date.now();
        }
        if (document.querySelector("#hand .card")) times.hand ??= performance.now();
    }).observe(document, { childList: true, subtree: true });
"""
WAKE = """new Promise(done => {
    const Socket = WebSocket, began = performance.now();
    WebSocket = class extends Socket {
        constructor(url) {
            super(url);
            WebSocket = Socket;
            this.addEventListener("message", () => done(performance.now() - began));
        }
    };
    document.dispatchEvent(new Event("visibilitychange"));
})"""


@contextmanager
def lender(*args):
    with tempfile.TemporaryDirectory() as home:
        player = Player(*args, "--web", "--name", "Ada", *RULES, home=home)
        try:
            yield player, player.wait("web")["url"]
        finally:
            player.kill()


def count_bytes(phone):
    """A list that grows by the size of each response, headers included, and of each message."""
    sizes, tools = [], phone.context.new_cdp_session(phone.page)
    tools.send("Network.enable")
    tools.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    tools.on(
        "Network.webSocketFrameReceived",
        lambda event: sizes.append(len(event["response"]["payloadData"]) * 3 // 4),  # base 64
    )
    return sizes


def in_browsers():
    with lender("host") as (_, url), chromium() as browser:
        phones = [Phone(browser, reduced_motion="no-preference") for _ in range(3)]
        sizes = count_bytes(phones[0])
        for number, phone in enumerate(phones):
            phone.page.add_init_script(STOPWATCH)
            phone.join(url, f"Guest {number}").press("I'm in")
        phones[0].page.wait_for_selector("#hand .card")
        print(f"Sent to a phone by its first card: {sum(sizes) / 1000:.0f} KB")
        for phone in phones:
            phone.take_turn()
        delays = []
        while len(delays) < 2 * TAPS:
            for phone in filter(Phone.is_asked, phones):
                time.sleep(THINK_S)
                (card,) = phone.take_turn()
                tapped = phone.page.evaluate("times.tap")
                for other in (each for each in phones if each is not phone):
                    seen = other.page.wait_for_selector(f"#trick [data-card='{card}']")
                    delays.append(seen.evaluate("card => times[card.dataset.card]") - tapped)
        report("From a tap to the card on another phone", delays)
        report("From waking to the seat's view", [each.page.evaluate(WAKE) for each in phones * 4])
        reloads = []
        for phone in phones * 4:
            phone.page.reload()
            phone.page.wait_for_selector("#hand .card")
            reloads.append(phone.page.evaluate("times.hand"))
        report("From a reload to the hand", reloads)


def report(what, times_ms):
    slow = statistics.quantiles(times_ms, n=20, method="inclusive")[-1]
    median = statistics.median(times_ms)
    print(f"{what}: median {median:.0f} ms, 95th percentile {slow:.0f} ms, of {len(times_ms)}")


def play_a_game(url, name):
    client = Client(url).join(name)
    client.press("I'm in")
    client.until(lambda state: state["table"])
    client.send("press", id="pace")
    client.play_game()
    for file in client.until(lambda state: state["keepsakes"]["files"]):
        client.fetch(file["name"])
    return client


def full_lender():
    options = ("--players", MAX_GUESTS + 1, "--rounds", 2)
    with lender("party", *options) as (player, url), ThreadPoolExecutor(MAX_GUESTS) as pool:
        names = [f"Guest {number}" for number in range(MAX_GUESTS)]
        clients = list(pool.map(partial(play_a_game, url), names))
        player.wait("standings")
        list(pool.map(lambda client: client.fetch(NIGHT_PAGE), clients))
        status = Path(f"/proc/{player.process.pid}/status").read_text()
        peak_kb, threads = (
            int(re.search(rf"{field}:\s*(\d+)", status)[1]) for field in ("VmHWM", "Threads")
        )
        print(f"A round with {MAX_GUESTS} phones, which then fetch their games and the night:")
        print(f"  the lender's peak memory: {peak_kb * 1024 / 1e6:.0f} MB, in {threads} threads")


if __name__ == "__main__":
    os.environ["P2P_HEARTS_BIND"] = "127.0.0.1"
    in_browsers()
    full_lender()
    print(f"Load: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
