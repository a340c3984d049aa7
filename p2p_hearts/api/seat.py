"""The options that every way of sitting down shares, checked before anything is opened."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypedDict

from p2p_hearts.api.stored import Folder, checked_name, home_at
from p2p_hearts.bots import LEVELS, Bot, EngineFault, engine_arguments
from p2p_hearts.errors import BadArgument
from p2p_hearts.net.interfaces import chosen_bind
from p2p_hearts.peer.machine import PlayMode
from p2p_hearts.peer.view import Update
from p2p_hearts.rules import BadRule, Rules
from p2p_hearts.runtime.home import Home, login_name
from p2p_hearts.runtime.setup import Setup
from p2p_hearts.runtime.store import check_destination
from p2p_hearts.runtime.workers import BotChoice

GivenRules = Rules | Iterable[str] | str
UNTIMED = ("pass-timer=0", "play-timer=0")
_LONGEST_S = 86400


class SeatOptions(TypedDict, total=False):
    """The options of every call that sits down. docs/api.md has each one's meaning and default."""

    name: str | None
    home: Folder
    bot: Bot | str | None
    engine: str | None
    stand_in: str | None
    think_s: float
    patience_s: float
    transcript: str | os.PathLike[str] | None
    bind: str | None
    port: int | None
    paced: bool
    on_update: Callable[[Update], None] | None


def setup_for(options: SeatOptions, *, watching: bool = False) -> Setup:
    if unknown := sorted(options.keys() - SeatOptions.__optional_keys__):
        known = ", ".join(SeatOptions.__annotations__)
        raise TypeError(f"There is no option {unknown[0]!r}. A seat's options are {known}.")
    bot, engine = options.get("bot"), options.get("engine")
    _check_player(bot, engine)
    level = bot if isinstance(bot, str) and bot != "auto" else options.get("stand_in")
    home, transcript = home_at(options.get("home")), options.get("transcript")
    if transcript is not None:
        check_destination(Path(transcript).absolute())
    mode = PlayMode(
        auto=bot is not None or engine is not None,
        paced=options.get("paced", False),
        watching=watching,
        patience_s=_seconds("patience_s", options.get("patience_s", 60)),
    )
    return Setup(
        home,
        _name(options.get("name"), home),
        mode,
        BotChoice(
            None if isinstance(bot, str) else bot,
            None if level is None else checked_level(level),
            _seconds("think_s", options.get("think_s", 1)),
        ),
        None if transcript is None else Path(transcript).absolute(),
        chosen_bind(options.get("bind")),
        options.get("port"),
    )


def rules_from(rules: GivenRules, usual: Iterable[str] = ()) -> Rules:
    """Words amend the `usual` ones; a `Rules` is taken as it is."""
    if isinstance(rules, Rules):
        return rules
    try:
        return Rules.parse(usual).amended(rules.split() if isinstance(rules, str) else rules)
    except BadRule as error:
        raise BadArgument(str(error)) from error


def checked_level(level: str) -> str:
    if level not in LEVELS:
        raise BadArgument(f"There is no level {level!r}. Choose from {', '.join(LEVELS)}.")
    return level


def _check_player(bot: object, engine: str | None) -> None:
    if bot is not None and engine is not None:
        raise BadArgument("One seat has one player: give a bot or an engine, not both.")
    if isinstance(bot, type):
        raise BadArgument(f"A bot is an object, not its class: write bot={bot.__name__}().")
    is_bot = hasattr(bot, "choose_pass") and hasattr(bot, "choose_play")
    if not (is_bot or bot is None or isinstance(bot, str)):
        raise BadArgument("A bot is a level's name, or has methods choose_pass and choose_play.")
    if engine is not None:
        try:
            engine_arguments(engine)
        except EngineFault as fault:
            raise BadArgument(str(fault)) from fault


def _name(chosen: str | None, home: Home) -> str:
    if chosen is None:
        from p2p_hearts.runtime.settings import load_settings

        return load_settings(home.settings).name or login_name()
    return checked_name(chosen)


def _seconds(option: str, value: float) -> float:
    if not 0 <= value <= _LONGEST_S:
        raise BadArgument(f"{option} is a number of seconds from 0 to {_LONGEST_S}, not {value}.")
    return value
