"""One short party of real processes on a private LAN, under mishaps that follow from a seed.

The timers are off, so that nothing plays for a person whose screen fails to ask them.
"""

import contextlib
import random
import time
from dataclasses import dataclass

from tests.lan import Lan
from tests.monkey.people import AtScreen, InBrowser, InLines
from tests.web.phone import chromium

STALL_S = 90  # with nothing wrong, and nothing new on any screen
LULL_S = 25  # after which the screens go into the story, since a long wait may be a fault too
PATIENCE_S = 30  # after which even a patient person accepts an offer to go on
_SCREEN, _LINES, _PHONE = 1, 2, 3
_RULES = ("hands=1", "pass-timer=0", "play-timer=0")
_CARDS_A_ROUND = 3 * 14
_LENGTHS_S = (0, 1, 4, 13)  # unnoticed; noticed after 3 s; an offer to go on after 10 s


class Stalled(AssertionError):
    pass


@dataclass(frozen=True)
class Mishap:
    """It begins once the people have answered with cards `after` times in all."""

    after: int
    victim: int
    kind: str
    seconds: int


def mishaps_of(chance, rounds, count):
    moments = sorted(chance.sample(range(1, rounds * _CARDS_A_ROUND - 3), count))
    return [
        Mishap(
            after,
            chance.choice((_SCREEN, _LINES, _PHONE)),
            chance.choice(("killed", "killed", "asleep", "cut off")),
            chance.choice(_LENGTHS_S),
        )
        for after in moments
    ]


def play_evening(seed, folder, rounds=2, mishaps=4):
    """Returns what happened, in lines. Raises `AssertionError`, with every screen, if it fails."""
    chance = random.Random(seed)
    with contextlib.ExitStack() as stack:
        lan = stack.enter_context(Lan(3))
        with lan.inside(_PHONE):
            browser = stack.enter_context(chromium())
        pace = chance.choice(("instant", "instant", "fast"))
        ada = AtScreen("Ada", _SCREEN, lan, folder / "ada", pace)
        bo = InLines("Bo", _LINES, lan, folder / "bo", pace)
        stack.callback(ada.kill)
        stack.callback(bo.kill)
        evening = Evening(lan, [ada, bo, InBrowser("Cy", _PHONE, browser)], chance)
        try:
            evening.gather(rounds)
            evening.play(mishaps_of(chance, rounds, mishaps))
        except AssertionError as failure:
            told = [str(failure), *evening.story, evening.screens()]
            raise type(failure)("\n".join(told)) from None
        return evening.story


class Evening:
    def __init__(self, lan, people, chance):
        self._lan, self._people, self._chance = lan, people, chance
        self._are_patient = chance.random() < 0.6
        self._began_at = self._news_at = time.monotonic()
        self._positions = set()
        self._out_of_action = self._lull_noted = None
        self.story = []

    def gather(self, rounds):
        *terminals, phone = self._people
        opener, guest = self._chance.sample(terminals, 2)
        lender = self._chance.choice(terminals)
        patience = "wait for" if self._are_patient else "go on without"
        self._note(f"{opener.name} opens, {lender.name} lends; they {patience} the missing")
        terms = ["--rounds", str(rounds), "--players", "3", "--level", "easy"]
        terms += [f"--rule={rule}" for rule in _RULES]
        opener.run("party", *terms, *(["--web"] if lender is opener else []))
        code = opener.find(r"\d+-[a-z]+-[a-z]+(?=\W)")
        guest.run("join", code, *(["--web"] if lender is guest else []))
        phone.join(lender.find(r"(?i)http://\S+(?=\s)"))
        self._news_at = time.monotonic()

    def play(self, mishaps):
        def is_due():
            given = sum(person.cards_given for person in self._people)
            is_over = any(person.verdict for person in self._people)
            return mishaps and given >= mishaps[0].after and not is_over

        while not all(person.verdict for person in self._people):
            if is_due():
                self._suffer(mishaps.pop(0))
            self._glance(is_due)
            quiet_s = time.monotonic() - self._news_at
            if quiet_s > LULL_S and self._lull_noted != self._news_at:
                self._lull_noted = self._news_at
                self._note(f"nothing new for {LULL_S} s\n{self.screens()}")
            if quiet_s > STALL_S:
                raise Stalled(f"nothing has moved for {STALL_S} s")
        self._note("; ".join(f"{person.name} reads: {person.verdict}" for person in self._people))

    def screens(self):
        return "\n".join(f"--- {person.name}\n{person.shown()}" for person in self._people)

    def _glance(self, is_enough=lambda: False):
        """Everybody who can looks once, so a mishap can follow an answer at once."""
        for person in self._people:
            if person is not self._out_of_action:
                has_waited = time.monotonic() > self._news_at + PATIENCE_S
                person.goes_on = has_waited or not self._are_patient
                person.glance()
                while person.misses:
                    self._note(f"{person.name} missed: {person.misses.pop()}")
            if person.position not in self._positions:
                self._positions.add(person.position)
                if (quiet_s := time.monotonic() - self._news_at) > LULL_S:
                    self._note(f"it moves again after {quiet_s:.0f} s")
                self._news_at = time.monotonic()
            if is_enough():
                return
        time.sleep(0.1)

    def _suffer(self, mishap):
        victim = self._people[mishap.victim - 1]
        self._note(
            f"{victim.name} is {mishap.kind} for {mishap.seconds} s after {mishap.after} answers"
        )
        begin, end = {
            "killed": (victim.kill, victim.revive),
            "asleep": (victim.sleep, victim.wake),
            "cut off": (lambda: self._lan.isolate(victim.host), self._lan.heal),
        }[mishap.kind]
        begin()
        self._out_of_action = None if mishap.kind == "cut off" else victim
        ends_at = time.monotonic() + mishap.seconds
        try:
            while time.monotonic() < ends_at:
                self._glance()
        finally:
            end()
            self._out_of_action, self._news_at = None, time.monotonic()

    def _note(self, text):
        self.story.append(f"{time.monotonic() - self._began_at:4.0f} s  {text}")
