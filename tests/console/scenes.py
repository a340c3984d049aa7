"""The main screens, each reached by playing up to it."""

import threading
from dataclasses import replace

from p2p_hearts.console.start.menu import Option, Preferences, Services, Survey
from p2p_hearts.console.start.screen import StartScreen
from p2p_hearts.net.code import TableCode
from p2p_hearts.peer import view
from p2p_hearts.rules import Rules
from p2p_hearts.table.events import Cause
from tests.console.fake import FakeTable, Player, lobby

TABLES = (Option("7-", "7  Ada", "2 seats free · to=50"), Option("12", "12  Bo", "open"))
SERVICES = Services(
    save=lambda _: None,
    games=lambda _: (),
    look_around=lambda: (survey for survey in [Survey(TABLES)]),
    check_code=lambda text: str(TableCode.parse(text)),
)


def start(size, look, **changes):
    woken = threading.Event()
    preferences = Preferences("Ada", "normal", Rules(), look)
    screen = StartScreen(preferences, replace(SERVICES, **changes), woken.set, "")
    player = Player(size=size, screen=screen)
    player.woken = woken
    return player


def nearby(size, look):
    player = start(size, look)
    player.press("j")
    assert player.woken.wait(60)
    player.look()
    return player


def lesson(size, look):
    player = Player(FakeTable(), size, look, teach=True)
    player.press("enter")
    return player


def in_lobby(size, look, **changes):
    table = FakeTable(deal=False)
    table.push(lobby=lobby(**changes))
    return Player(table, size, look)


def passing(size, look):
    player = Player(FakeTable(), size, look)
    player.press(*"ah", "left", "enter", "left", "left")
    return player


def playing(size, look, seats=4):
    player = Player(
        FakeTable(Rules(seats), seed=3, totals=(17, 27, 8, 0, 40, 5)[:seats]), size, look
    )
    hand = lambda: player.table.hand.public  # noqa: E731
    player.play_until(lambda: len(hand().tricks) >= 3 and len(hand().trick.plays) >= 2)
    player.table.push(view.Said(1, "Bo", "who has the queen?"))
    player.wait(4)
    return player


def scores(size, look):
    player = Player(FakeTable(), size, look)
    player.play_hand()
    player.press("enter")
    player.play_hand()
    player.wait(10)
    return player


def end(size, look):
    player = Player(FakeTable(Rules(hands=1, target=None), seed=2), size, look)
    player.play_hand()
    player.wait(10)
    return player


def watching(size, look):
    player = Player(FakeTable(seat=None), size, look)
    player.wait(7.2)
    return player


def poll(size, look):
    player = playing(size, look)
    offer = view.Poll((view.Leaver(1, "Bo", Cause.LOST, 26),), False, ("Ada", "Di"), True)
    player.table.push(absent=(view.Absence(1, 31),), poll=offer)
    player.look()
    return player


def after(scene, *keys):
    def reach(size, look):
        player = scene(size, look)
        player.press(*keys)
        return player

    return reach


SCENES = {
    "start": start,
    "nearby": nearby,
    "settings": after(start, "s", "down"),
    "lesson": lesson,
    "lobby": in_lobby,
    "rules": after(in_lobby, "r", "down"),
    "passing": passing,
    "playing": playing,
    "three": lambda size, look: playing(size, look, 3),
    "five": lambda size, look: playing(size, look, 5),
    "six": lambda size, look: playing(size, look, 6),
    "help": after(playing, "?"),
    "poll": poll,
    "scores": scores,
    "tricks": after(scores, "l"),
    "end": end,
    "watching": watching,
}
