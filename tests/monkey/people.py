"""Three people who know only what they are shown: on the full screen, in lines, in a browser.

Each has `glance`, which reads and answers without waiting, and can be killed and put to sleep.
"""

import re
import shutil
import signal
import time

from tests.console.emulator import Emulator
from tests.processes import PROGRAM
from tests.web.phone import Phone

CARD = r"(?:10|[2-9JQKA])[♣♦♥♠]"
VERDICT = r"(\w[\w, ]*? (?:wins?|share) the night|No game was finished)"
_AGAIN_S = 2.0  # after which an answer that changed nothing is given again
_TAP_MS = 3000


class Person:
    """`position` changes as the evening moves on, and `verdict` is what their podium says."""

    def __init__(self, name, host):
        self.name, self.host = name, host
        self.position, self.verdict = None, None
        self.cards_given = 0
        self.misses = []
        self.goes_on = False  # whether they accept an offer to go on without someone
        self._answered, self._answered_at = None, 0.0

    def _is_due(self, asked):
        """A person answers once, and then gives the screen a moment to follow."""
        now = time.monotonic()
        if asked == self._answered and now < self._answered_at + _AGAIN_S:
            return False
        self._answered, self._answered_at = asked, now
        return True


class AtTerminal(Person):
    options = ()

    def __init__(self, name, host, lan, home, pace):
        super().__init__(name, host)
        self._lan, self._home, self.terminal = lan, home, None
        home.mkdir(parents=True)
        (home / "settings.toml").write_text(f'name = "{name}"\npace = "{pace}"\n', "utf-8")

    def run(self, *arguments):
        (ip, *rest), _ = self._lan.command(self.host, PROGRAM)
        env = {"P2P_HEARTS_HOME": str(self._home), "P2P_HEARTS_BIND": None}
        program = [shutil.which(ip), *rest]
        self.terminal = Emulator(
            *arguments, *self.options, size=(100, 30), env=env, program=program
        )

    def find(self, pattern):
        """Waits until it is shown."""

        def found():
            return re.search(pattern, self.terminal.text)

        return self.terminal.until(found, repr(pattern))[0]

    def kill(self):
        if self.terminal:
            self.terminal.__exit__()
        self.terminal = None

    def revive(self):
        self.run("resume")

    def sleep(self):
        self.terminal.process.send_signal(signal.SIGSTOP)

    def wake(self):
        self.terminal.process.send_signal(signal.SIGCONT)

    def glance(self):
        self.terminal.read(0.01)
        status = self.terminal.process.poll()
        assert status is None, f"{self.name}'s program ended with status {status}"
        self._answer()

    def shown(self):
        return self.terminal.text if self.terminal else "(not running)"


class AtScreen(AtTerminal):
    KEYS = (
        ("esc close", ["escape"]),
        ("y rejoin them", ["y"]),
        ("any key take your seat back", ["space"]),
        ("enter (take a seat|next hand|back to the room|I'm in)", ["enter"]),
        ("enter (pick|pass)", ["escape", *["space", "right"] * 3, "enter"]),
        ("enter play", ["enter"]),
    )

    def _answer(self):
        rows = self.terminal.rows
        keys = " ".join(rows[-3:])
        self.position = rows[0], tuple(re.findall(CARD, "".join(rows[1:-4])))
        if "final standings" in rows[0] and (verdict := re.search(VERDICT, keys)):
            self.verdict = verdict[0]
        answers = [("g go on", ["g"]), *self.KEYS] if self.goes_on else self.KEYS
        for pattern, presses in answers:
            if re.search(pattern, keys):
                if self._is_due((pattern, self.position)):
                    self._press(presses, gives_cards="play" in pattern or "pick" in pattern)
                return

    def _press(self, presses, gives_cards):
        self.terminal.read(0.3)  # as long as a person takes; a key that comes sooner is ignored
        for key in presses:
            self.terminal.press(key)
            if key == "escape":
                self.terminal.read(0.2)  # or it would be read with the next key as one
        self.cards_given += gives_cards


class InLines(AtTerminal):
    """Answers each prompt once, and never asks to hear it again."""

    options = ("--plain",)
    WORDS = (
        ("Type in or out", "in"),
        ("Press enter for the next hand", ""),
        ("Type sit", "sit"),
        ("Type back", "back"),
        ("Type rejoin", "rejoin"),
    )

    def run(self, *arguments):
        super().run(*arguments)
        self._read_to, self._cards, self._is_offered = 0, [], False

    def find(self, pattern):
        def found():
            return re.search(pattern, self.terminal.raw.decode(errors="replace"))

        return self.terminal.until(found, repr(pattern))[0]

    def shown(self):
        raw = self.terminal.raw if self.terminal else b"(not running)"
        return "\n".join(raw.decode(errors="replace").splitlines()[-30:])

    def _answer(self):
        raw = self.terminal.raw
        start, self._read_to = self._read_to, raw.rfind(b"\n") + 1
        for line in raw[start : self._read_to].decode().replace("\a", "").splitlines():
            self._hear(line)
        if self._is_offered and self.goes_on:
            self._is_offered = False
            self._type("go")

    def _hear(self, line):
        if re.search(r" (leads?|plays?) the |^(Round|Hand) \d", line):
            self.position = self.name, time.monotonic()
        if verdict := re.match(VERDICT, line):
            self.verdict = verdict[0]
        if held := re.search(r"(?:Your cards|Playable): ([^.]*)\.", line):
            suits = (part.split() for part in held[1].split("; "))
            self._cards = [f"{rank} of {suit}" for suit, *ranks in suits for rank in ranks]
        if "Type three cards" in line or "Playable:" in line:
            self._type(", ".join(self._cards[: 1 if "Playable:" in line else 3]))
            self.cards_given += 1
        self._is_offered |= "Type go" in line or "has just changed" in line
        for cue, word in self.WORDS:
            if cue in line:
                self._type(word)

    def _type(self, line):
        self.terminal.press(line + "\n")


class InBrowser(Person):
    OFFERS = ("rejoin:", "back", "sit", "ready", "in:", "room")
    _SEEN = """() => {
        const all = (which) =>
            [...document.querySelectorAll(which)].filter((e) => e.checkVisibility());
        return {
            offers: all("[data-offer]").map((e) => e.dataset.offer),
            cards: all("#hand .card:not(.barred)").map((e) => e.dataset.card),
            asked: all("#confirm").length > 0 && all("#sheet").length === 0,
            prompt: document.getElementById("prompt").textContent,
            heading: document.getElementById("heading").textContent,
            room: all("#room").map((e) => e.innerText).join(),
        };
    }"""

    def __init__(self, name, host, browser):
        super().__init__(name, host)
        self.phone = Phone(browser)
        self._is_hurried = False

    def join(self, url):
        self._url = url
        self.phone.join(url, self.name)
        self.phone.context.set_default_timeout(_TAP_MS)

    def kill(self):
        self.phone.page.close()

    def revive(self):
        self.phone.page = self.phone.new_tab()
        self.phone.page.goto(self._url, timeout=60_000)

    def sleep(self):
        self._debugger = self.phone.context.new_cdp_session(self.phone.page)
        self._debugger.send("Debugger.enable")
        self._debugger.send("Debugger.pause")

    def wake(self):
        self._debugger.detach()

    def shown(self):
        return self.phone.page.inner_text("body")

    def glance(self):
        from playwright.sync_api import Error

        try:
            self._answer(self.phone.page.evaluate(self._SEEN))
        except Error as error:  # what was seen was gone or covered before the finger got there
            self.misses.append(" ".join(str(error).split())[:300])

    def _answer(self, seen):
        page = self.phone.page
        self.position = self.name, seen["heading"], seen["room"][:20], tuple(seen["cards"])
        if verdict := re.match(VERDICT, seen["room"]):
            self.verdict = verdict[0]
        for start in ("go-on:", *self.OFFERS) if self.goes_on else self.OFFERS:
            if offer := next((each for each in seen["offers"] if each.startswith(start)), None):
                if self._is_due((offer, self.position)):
                    page.locator(f"[data-offer='{offer}']:visible").first.tap()
                return
        if seen["asked"] and not self._is_hurried:
            self._hurry()
        elif seen["asked"] and self._is_due(self.position):
            page.keyboard.press("Escape")
            for card in seen["cards"][: 3 if seen["prompt"].startswith("Pass") else 1]:
                self.phone.touch(card)
            page.tap("#confirm")
            self.cards_given += 1

    def _hurry(self):
        self._is_hurried = True
        try:
            self.phone.choose("Faster cards")
        finally:
            self.phone.page.keyboard.press("Escape")
