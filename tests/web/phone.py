"""A phone's browser, which does only what a thumb could."""

import contextlib
import re
import shutil

import pytest

from tests.review.test_page import FLAGS

UPRIGHT, ON_ITS_SIDE = {"width": 360, "height": 640}, {"width": 640, "height": 360}
LAPTOP = {"width": 1280, "height": 720}
DEADLINE_MS = 120_000
_GLANCE_MS = 100
# Addresses given as numbers need no look-up; every name still fails.
_FLAGS = [f"{f}, EXCLUDE 127.0.0.1, EXCLUDE 10.77.*" if "resolver" in f else f for f in FLAGS]


@contextlib.contextmanager
def chromium():
    playwright = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=program, args=[*_FLAGS, "--no-proxy-server"]
        )
        yield browser
        browser.close()


class Phone:
    def __init__(self, browser, size=UPRIGHT, **options):
        options = {"reduced_motion": "reduce", "has_touch": True, **options}
        self.context = browser.new_context(viewport=size, **options)
        self.context.set_default_timeout(DEADLINE_MS)
        self.errors, self.requests = [], []
        self.page = self.new_tab()

    def new_tab(self):
        page = self.context.new_page()
        page.on("pageerror", self.errors.append)
        page.on("console", lambda line: "net::" in line.text or self.errors.append(line.text))
        page.on("request", lambda request: self.requests.append(request.url))
        return page

    def join(self, url, name="Ada"):
        self.page.goto(url)
        self.page.get_by_label("Your name").fill(name)
        self.press("Join")
        self.page.wait_for_selector("#bar")
        return self

    def press(self, label):
        self.page.get_by_role("button", name=label).first.tap()

    def choose(self, label):
        self.press("Menu")
        self.press(label)

    def say(self, text):
        """Returns once the lender has heard it, and so all that was sent before."""
        self.press("Chat")
        self.page.fill("#words", text)
        self.press("Send")
        self.sees(text)
        self.press("Close")

    def resize(self, size):
        self.page.set_viewport_size(size)
        frames = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
        self.page.evaluate(frames)

    def sees(self, text):
        self.page.get_by_text(text).locator("visible=true").first.wait_for()

    def cards(self, which=""):
        found = self.page.locator(f"#hand .card{which}")
        return found.evaluate_all("all => all.map(card => card.dataset.card)")

    def touch(self, card):
        """On its corner, which is all that shows of a card in a fan."""
        self.page.tap(f"#hand [data-card='{card}']", position={"x": 16, "y": 26})

    def is_asked(self):
        return self.page.is_visible("#confirm") and not self.page.is_visible("#sheet")

    def await_turn(self):
        self.page.wait_for_selector("#confirm")

    def take_turn(self):
        self.await_turn()
        count = 3 if self.page.inner_text("#prompt").startswith("Pass") else 1
        cards = self.cards(":not(.barred)")[:count]
        for card in cards:
            self.touch(card)
        self.page.tap("#confirm")
        self.page.wait_for_selector(f"#hand [data-card='{cards[0]}']", state="detached")
        return cards

    def act(self):
        """Answers what is asked just now, or else lets a moment pass."""
        if self.is_asked():
            self.take_turn()
        elif self.page.is_visible("[data-offer=ready]"):
            self.page.keyboard.press("n")
        self.page.wait_for_timeout(_GLANCE_MS)

    def is_done(self):
        return self.page.locator("#sheet").get_by_text(re.compile(r"wins? with")).is_visible()

    def play_hand(self):
        while (
            self.page.wait_for_selector("#confirm:visible, #sheet:visible, #question:visible")
            and self.is_asked()
        ):
            self.take_turn()

    def play_game(self):
        """To its winner, which takes another hand after each tie."""
        self.play_hand()
        while not self.is_done():
            self.press("Next hand")
            self.page.wait_for_selector("#sheet", state="hidden")
            self.play_hand()
