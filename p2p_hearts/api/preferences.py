"""The settings of whoever runs the program, and the name that they play under."""

import contextlib
from typing import Any

from p2p_hearts.errors import BadArgument, FileTrouble
from p2p_hearts.runtime.home import Home, login_name
from p2p_hearts.runtime.settings import Settings, load_settings, save_settings
from p2p_hearts.wire.text import MAX_NAME_CHARS, clean


def settings() -> Settings:
    """Read the settings, or give the defaults if there are none. Raises `FileTrouble`."""
    return load_settings(Home.find().settings)


def change_settings(**changes: Any) -> None:
    """Save these values and keep the rest. Raises a `FileTrouble` that is also a `ValueError`."""
    save_settings(Home.find().settings, **changes)


def usual_name() -> str:
    """The name last chosen; the first time, the login name."""
    return settings().name or login_name()


def checked_name(typed: str) -> str:
    """The name as a table will show it. Raises `BadArgument` if it is empty or too long."""
    name = clean(typed, MAX_NAME_CHARS + 1)
    if not 0 < len(name) <= MAX_NAME_CHARS:
        raise BadArgument(f"A name has 1 to {MAX_NAME_CHARS} visible characters.")
    return name


def choose_name(typed: str | None) -> str:
    """Remember this name, cut to size, and return it. With none, return the usual one."""
    name = clean(typed or "", MAX_NAME_CHARS)
    if not name:
        return usual_name()
    with contextlib.suppress(FileTrouble):  # not being remembered is no reason not to play
        change_settings(name=name)
    return name
