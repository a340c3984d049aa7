"""A seeded season in the party's simulator. `python -m tests.club.seasons FIRST LAST` runs many.

Every night is a real room with faults, and must keep the party's promises. Between the club's
nights Mallory, a member, plays one with invented guests, and a stranger opens one in its name.
The club's own code reads real folders, so each laptop's fake disk is copied to one as it changes.
"""

import contextlib
import random
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from unittest import mock

import p2p_hearts as hearts
from p2p_hearts.api import club_link
from p2p_hearts.api.club import next_night
from p2p_hearts.api.club_files import ClubFiles
from p2p_hearts.club.nights import Backing
from p2p_hearts.evening.agenda import ClubTag
from tests.club.nights import FIRST_DAY
from tests.evening.nights import SETTLE_WITHIN_S, Night, stand_ins
from tests.evening.promises import games_in, require
from tests.evening.world import FakeHome, Laptop

NAME = "Thursdays"
FAULTS = ("kill", "crash", "kill at the end", "lose the opener", "sleep", "cut", "link", "disk")


class Visitor:
    """Somebody's identity and folder, from night to night. A liar's program takes any night for
    the club's, and damages or withholds some of what it serves."""

    def __init__(self, name, root, chance, lies=False):
        self.name, self.lies = name, lies
        self.home = FakeHome(root / name, root / name, chance.randbytes(32))

    def holds(self, games):
        return games & {path.name for path in self.home.transcripts.glob("party-*/*.hearts")}


class ClubLaptop(Laptop):
    def __init__(self, world, visitor):
        super().__init__(world, visitor.name)
        self.visitor, self.home, self._copied = visitor, visitor.home, {}

    def copy_files(self):
        kept = {p: data for p, data in self.files.items() if self.home.transcripts in p.parents}
        for path in self._copied.keys() - kept.keys():
            path.unlink()
        for path, data in kept.items() - self._copied.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        self._copied = kept


class SteppedLink(club_link.ClubLink):
    """It reads its laptop's folder, and lies if its laptop does."""

    def __init__(self, node, room, home):
        super().__init__(node, room, home)
        self._laptop = node.platform._laptop

    def step(self, post):
        with self._on_its_laptop():
            return super().step(post)

    def close(self):
        with self._on_its_laptop():
            super().close()

    @contextlib.contextmanager
    def _on_its_laptop(self):
        chance, read = self._laptop.world.random, ClubFiles.read

        def read_badly(files, *asked):
            data = read(files, *asked)
            return data and chance.choice([data] * 14 + [None, b"x" + data[1:]])

        self._laptop.copy_files()
        with contextlib.ExitStack() as stack:
            if self._laptop.visitor.lies:
                stack.enter_context(mock.patch.object(Backing, "backs", lambda *_: True))
                stack.enter_context(mock.patch.object(ClubFiles, "read", read_badly))
            yield


class ClubEvening(Night):
    """One night. Afterwards `stayed` are the laptops that saw its end."""

    def __init__(self, chance, tag, visitors, faults=()):
        super().__init__(chance.getrandbits(32), None, faults)
        self.tag, self.stayed = tag, []
        self.laptops = [ClubLaptop(self.world, each) for each in visitors]

    def run(self):
        world, (opener, *guests) = self.world, self.laptops
        world.open(opener, ["seats=3"], rounds=2, players=len(self.laptops), club=self.tag)
        for count, guest in enumerate(guests, start=2):
            world.join(guest, opener)
            world.until(lambda count=count: len(opener.view.people) == count)
        world.loss = self.chance.choice([0, 0.05]) if self.faults else 0
        for fault in self.faults:
            self._at(self.chance.uniform(0.5, 5), lambda fault=fault: self._strike(fault))
        world.until(lambda: world.now > self._calm_at, SETTLE_WITHIN_S)
        world.loss = 0
        self.stayed = self._settle()
        self.observer.check(self.stayed)
        self.games = set(games_in(self.stayed[0]))
        world.stays_open = False
        world.until(lambda: all(each.ended for each in self.stayed), SETTLE_WITHIN_S)
        for each in self.laptops:
            each.copy_files()
        return self


class SimulatedSeason:
    """Three of the club's nights. With `planted`, an invented guest of Mallory's plays at the first
    on a laptop of its own, so that her private night counts."""

    def __init__(self, seed, root, planted=None, faults=None):
        self.chance = chance = random.Random(seed)
        self.planted = chance.random() < 0.3 if planted is None else planted
        self.faults = faults or [chance.sample(FAULTS, chance.randint(0, 2)) for _ in range(3)]
        self.honest = [Visitor(name, root, chance) for name in ("Ada", "Bo", "Cy", "Di")]
        self.mallory, self.invented, self.stranger = (
            Visitor(name, root, chance, lies=True) for name in ("Mallory", "Xan", "Sly")
        )
        self.nights = []

    def run(self):
        *founders, newcomer = self.honest
        chance, mallory = self.chance, self.mallory
        guests = [*founders[1:], mallory, *([self.invented] if self.planted else [])]
        first = self._meet(founders[0], guests)
        members = [each.visitor for each in first.stayed if each.visitor in founders]
        opener, absentee = chance.sample(members, 2)
        tag = replace(self._tag(opener), day=FIRST_DAY + 1)
        private = ClubEvening(chance, tag, [mallory, self.invented]).run()
        lure = ClubEvening(chance, tag, [self.stranger, absentee]).run()
        self._meet(
            opener, [newcomer, mallory, *(m for m in founders if m not in (opener, absentee))]
        )
        last = self._meet(absentee, [mallory, *(m for m in self.honest if m is not absentee)])
        self._check([each for each in last.stayed if not each.visitor.lies], private, lure)

    def _tag(self, opener):
        tag = (
            next_night(opener.home, NAME, False)[0] if self.nights else ClubTag(NAME, None, 1, 1, 0)
        )
        return replace(tag, day=FIRST_DAY + 7 * len(self.nights), second=0)

    def _meet(self, opener, guests):
        faults = self.faults[len(self.nights)]
        self.nights.append(ClubEvening(self.chance, self._tag(opener), [opener, *guests], faults))
        return self.nights[-1].run()

    def _check(self, laptops, private, lure):
        """The promises of protocol/club.md, on the honest laptops that saw the last night's end."""
        seasons = [hearts.season(NAME, home=each.home) for each in laptops]
        season, real = seasons[0], {game for night in self.nights for game in night.games}
        for laptop, theirs in zip(laptops, seasons, strict=True):
            require(replace(theirs, notes=season.notes) == season, 1, f"{laptop}'s season differs")
            shown = [(row.name, row.points, row.rating) for row in laptop.view.club.players]
            rows = [(row.name, row.points, row.rating) for row in season.players]
            require(shown == rows, 1, f"{laptop}'s room showed another season")
        parties = {night.party for night in season.nights}
        for night in self.nights:
            require(night.stayed[0].state.id in parties, 1, "a night of the club does not count")
        require(lure.stayed[0].state.id not in parties, 2, "a stranger added a night")
        if not self.planted:
            require(private.stayed[0].state.id not in parties, 2, "one member added a night")
            stored = [each for each in self.honest if each.holds(private.games)]
            require(not stored, 2, "a night that does not count was stored")
        self._check_rows(season)
        require(not self.stranger.holds(real), 5, "the history went to a stranger")

    def _check_rows(self, season):
        """An honest row has just the games of the podiums that its player stood on."""
        games, nights = Counter(), Counter()
        for row in (row for night in self.nights for row in night.stayed[0].view.standings):
            games[row.name] += row.games
            nights[row.name] += 1
        rows = {row.name: (row.games, row.nights) for row in season.players}
        for name in games.keys() & {each.name for each in self.honest}:
            require(rows.get(name) == (games[name], nights[name]), 3, f"{name}'s row is wrong")


def run_season(seed, **choices):
    with (
        tempfile.TemporaryDirectory() as root,
        stand_ins(),
        mock.patch.object(club_link, "ClubLink", SteppedLink),
        mock.patch("os.fsync"),
    ):
        SimulatedSeason(seed, Path(root), **choices).run()


def main(first, last):
    failed = 0
    for seed in range(first, last + 1):
        try:
            run_season(seed)
        except Exception as error:
            failed += 1
            print(f"seed {seed}: {error!r}"[:500], flush=True)
    print(f"{last - first + 1} seasons, {failed} failed")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
