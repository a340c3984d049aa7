"""Measures phones on a real lender: bytes to the first card, delays, and the lender's memory.

    python scripts/bench/web.py [browsers] [full]       both by default

`browsers` is three phones in Chromium. `full` is 23 that speak the page's protocol, encrypted,
without a browser. It needs Linux and the dev dependencies, and uses loopback only.
"""

import os
import re
import statistics
import sys
import tempfile
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from p2p_hearts.web.files import NIGHT_PAGE
from p2p_hearts.web.guards import MAX_GUESTS
from tests.processes import DEADLINE_S, Player
from tests.web.client import Client
from tests.web.phone import Phone, chromium

RULES = ("--level", "easy", "--rule", "pass-timer=0", "--rule", "play-timer=0")
LENDER, TABLES = "Ada", 6
TAPS = 12
HANDS = 3  # on a full lender, where taps are timed during every deal but the first
BETWEEN_TAPS_S = 0.1
BETWEEN_WAKINGS_S = 0.5  # of any two phones, so that each has been idle for a beat
# The program, without the pauses that let each card be seen, which would hide the delay.
UNPAUSED = """from p2p_hearts.present.paces import PACES; PACES["normal"] = 0.0
import runpy; runpy.run_module("p2p_hearts", run_name="__main__")"""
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
            // The first message ends the handshake. The second is the view, and the page has
            // drawn it by the time that this later listener hears of it.
            let messages = 0;
            const heard = () => ++messages === 2 && done(performance.now() - began);
            queueMicrotask(() => this.addEventListener("message", heard));
        }
    };
    document.dispatchEvent(new Event("visibilitychange"));
})"""


@contextmanager
def lender(*args, **options):
    with tempfile.TemporaryDirectory() as home:
        player = Player(*args, "--web", "--name", LENDER, *RULES, home=home, **options)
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
    with lender("host", "--rule", "hands=1") as (_, url), chromium() as browser:
        phones = [Phone(browser, reduced_motion="no-preference") for _ in range(3)]
        sizes = count_bytes(phones[0])
        for number, phone in enumerate(phones):
            phone.page.add_init_script(STOPWATCH)
            phone.join(url, f"Guest {number}").press("I'm in")
        phones[0].page.wait_for_selector("#hand .card")
        print(f"Sent to a phone by its first card: {sum(sizes) / 1000:.0f} KB")
        delays = []
        while len(delays) < 2 * TAPS:
            for phone in filter(Phone.is_asked, phones):
                time.sleep(THINK_S)
                card, *passed_too = phone.take_turn()
                if passed_too:
                    continue
                tapped = phone.page.evaluate("times.tap")
                for other in (each for each in phones if each is not phone):
                    seen = other.page.wait_for_selector(f"#trick [data-card='{card}']")
                    delays.append(seen.evaluate("card => times[card.dataset.card]") - tapped)
        report("From a tap to the card on another phone", delays)
        wakings = []
        for phone in phones * 4:
            time.sleep(BETWEEN_WAKINGS_S)
            wakings.append(phone.page.evaluate(WAKE))
        report("From waking to the seat's view", wakings)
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


class Crowd:
    """A lender's phones. One table's taps are timed, while all the other tables deal at once."""

    def __init__(self, url):
        self._url, self._changed = url, threading.Condition()
        self._timed = set()  # the names at that table
        self._last_tricks = defaultdict(set)  # by hand, the other tables that have come to it
        self._dealt = defaultdict(set)  # by hand, the other tables' guests who have their cards
        self._scored = 0  # the latest hand that one of the other tables has finished
        self._taps, self._seen = {}, {}  # by hand and card: who, and when; and when, by who saw

    def delays_ms(self):
        return [
            1000 * (at - tapped_at)
            for card, (tapper, tapped_at) in self._taps.items()
            for name, at in self._seen[card].items()
            if name != tapper
        ]

    def play(self, name):
        client, answered = Client(self._url).join(name), None
        client.press("I'm in")
        names = {seat["name"] for seat in client.until(lambda state: state["table"]["seats"])}
        with self._changed:
            if not self._timed and LENDER not in names:
                self._timed = names
        while not (client.state["sheet"]["won"] and client.state["keepsakes"]):
            table, hand = client.state["table"], int(client.state["heading"][0].split()[1])
            self._note(name, hand, client.state)
            offers = [offer["id"] for offer in client.state["sheet"]["offers"]]
            asked = table["ask"] or "ready" in offers
            if asked != answered and table["ask"]:
                tap = partial(self._tap, client, name, hand, table)
                threading.Thread(target=tap, daemon=True).start()
            elif asked != answered and asked:
                client.send("press", id="ready")
            answered = asked
            client.read()
        for file in client.state["keepsakes"]["files"]:
            client.fetch(file["name"])
        return client

    def _note(self, name, hand, state):
        now = time.perf_counter()
        with self._changed:
            if name in self._timed:
                for laid in state["table"]["trick"] + state["table"]["last"]:
                    self._seen.setdefault((hand, laid["card"]), {}).setdefault(name, now)
            elif state["sheet"]["open"] and hand > self._scored:
                self._scored = hand
                self._changed.notify_all()
            elif state["table"]["hand"] and name not in self._dealt[hand]:
                self._dealt[hand].add(name)

    def _tap(self, client, name, hand, table):
        ask = table["ask"]
        cards = [held["card"] for held in table["hand"] if not held["refusal"]][: ask["count"]]
        if name in self._timed and ask["count"] == 1:
            self._await(lambda: self._is_dealing() or self._scored >= HANDS - 1)
            if self._is_dealing():
                time.sleep(BETWEEN_TAPS_S)
                self._taps[hand, cards[0]] = name, time.perf_counter()
        elif name not in self._timed and len(table["hand"]) == 1 and hand <= HANDS:
            # After that, only a table with a tie plays on.
            self._last_tricks[hand].add(frozenset(seat["name"] for seat in table["seats"]))
            self._await(lambda: len(self._last_tricks[hand]) == TABLES - 1)
        client.send("answer", question=ask["number"], cards=cards)

    def _is_dealing(self):
        others = MAX_GUESTS - len(self._timed)
        return 0 < self._scored < HANDS and len(self._dealt[self._scored + 1]) < others

    def _await(self, condition):
        with self._changed:
            self._changed.notify_all()
            self._changed.wait_for(condition)


def full_lender():
    options = ("--players", MAX_GUESTS + 1, "--rounds", 2, "--rule", f"hands={HANDS}", "--think", 0)
    with (
        ThreadPoolExecutor(MAX_GUESTS) as pool,  # whose threads end when the lender does
        lender("party", *options, program=[sys.executable, "-c", UNPAUSED]) as (player, url),
    ):
        crowd = Crowd(url)
        playing = [pool.submit(crowd.play, f"Guest {number}") for number in range(MAX_GUESTS)]
        clients = [each.result() for each in as_completed(playing, DEADLINE_S)]
        player.wait("standings")
        list(pool.map(lambda client: client.fetch(NIGHT_PAGE), clients))
        status = Path(f"/proc/{player.process.pid}/status").read_text()
        peak_kb, threads = (
            int(re.search(rf"{field}:\s*(\d+)", status)[1]) for field in ("VmHWM", "Threads")
        )
        print(
            f"{HANDS} hands with {MAX_GUESTS} phones, which then fetch their games and the night:"
        )
        report("  from a tap to the other phones, while other tables deal", crowd.delays_ms())
        print(f"  the lender's peak memory: {peak_kb * 1024 / 1e6:.0f} MB, in {threads} threads")


if __name__ == "__main__":
    os.environ["P2P_HEARTS_BIND"] = "127.0.0.1"
    for part in sys.argv[1:] or ("browsers", "full"):
        {"browsers": in_browsers, "full": full_lender}[part]()
    print(f"Load: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
