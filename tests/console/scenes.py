"""The main screens, each reached by playing up to it."""

import threading
from dataclasses import replace
from functools import cache, partial

from p2p_hearts.console.look import Look
from p2p_hearts.console.start.menu import NearbyTable, Preferences, Services, Survey
from p2p_hearts.console.start.screen import StartScreen
from p2p_hearts.net.code import TableCode
from p2p_hearts.peer.commands import Leave, Say
from p2p_hearts.peer.machine import PlayMode
from p2p_hearts.present.moments import MomentKind
from p2p_hearts.rules import Rules
from tests.console.company import NAMES, UNTIMED, Company, Moonlit
from tests.console.player import Player, Seated

TABLES = (
    NearbyTable("7", "7  Ada", "2 free seats, to 50"),
    NearbyTable("12", "12  Bo", "open", is_open=True),
)
SERVICES = Services(
    save=lambda _: None,
    games=lambda _: (),
    look_around=lambda: (survey for survey in [Survey(TABLES)]),
    check_code=lambda text: str(TableCode.parse(text)),
)


def start(size=(80, 24), **changes):
    woken = threading.Event()
    preferences = Preferences("Ada", "normal", Rules(), Look())
    screen = StartScreen(preferences, replace(SERVICES, **changes), woken.set, "")
    player = Player(screen, size)
    player.woken = woken
    return player


def nearby(size=(80, 24)):
    player = start(size)
    player.press("j")
    assert player.woken.wait(60)
    player.look()
    return player


def passing():
    player = Seated(Company(people=2, at_screens=NAMES).ada)
    player.press(*"ah", "left", "enter", "left", "left")
    return player


def playing(*rules, people=1):
    player = Seated(Company(*rules, people=people, seed=3).ada)
    hand = lambda: player.game.public  # noqa: E731
    player.play_until(lambda: len(hand().tricks) >= 4 and hand().trick.plays)
    return player


def with_friends():
    player = playing(people=3)
    player.company.laptops[1].send(Say("who has the queen?"))
    player.wait(4.25)
    return player


def scores():
    player = Seated(Company(*UNTIMED).ada)
    player.play_hand()
    player.press("enter")
    player.play_hand()
    player.wait(10)
    return player


def until_moment(kind, company=lambda: Moonlit("hands=1")):
    """Halfway through it."""
    player = Seated(company().ada)
    while not (player.follower.moment and player.follower.moment.kind is kind):
        if player.follower.question:
            player.pass_time(0.3)
            player.screen.press("enter", player.now)
        player.pass_time(0.3)
    player.pass_time(player.follower.moment.seconds * (0.5 - player.follower.moment_progress))
    return player


def moon_threat():
    player = Seated(Moonlit("partners").ada)
    player.play_until(lambda: len(player.game.public.tricks) == 4)
    player.wait(10)
    return player


def end():
    player = Seated(Company("hands=1", seed=2).ada)
    player.play_hand()
    player.wait(10)
    return player


def watching():
    ada = playing(*UNTIMED)
    player = Seated(ada.company.arrive("Eve", PlayMode(watching=True)))
    player.wait(3)
    ada.take_turn()
    player.settle()
    return player


def poll():
    player = playing(*UNTIMED, people=3)
    player.company.laptops[1].send(Leave())
    player.wait_for("Go on without Bo?")
    return player


def after(scene, *keys):
    def reach():
        player = scene()
        player.press(*keys)
        return player

    return reach


SCENES = {
    "start": start,
    "nearby": nearby,
    "settings": after(start, "s", "down"),
    "rules": after(start, "u", "down"),
    "passing": passing,
    "playing": with_friends,
    "three": partial(playing, "seats=3"),
    "five": partial(playing, "seats=5"),
    "six": partial(playing, "seats=6"),
    "help": after(playing, "?"),
    "poll": poll,
    "scores": scores,
    "tricks": after(scores, "l"),
    "threat": moon_threat,
    "broken": partial(until_moment, MomentKind.BROKEN, lambda: Company(*UNTIMED, "passing=none")),
    "queen": partial(until_moment, MomentKind.QUEEN),
    "moon": partial(until_moment, MomentKind.MOON),
    "win": partial(until_moment, MomentKind.WIN),
    "end": end,
    "watching": watching,
}


@cache
def reached():
    """Every scene, played once and kept, so that it can be drawn at any size."""
    return {name: scene() for name, scene in SCENES.items()}
