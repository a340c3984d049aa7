"""The options that several commands share, and how they combine with the settings."""

import argparse
import math
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from p2p_hearts.api.stored import checked_name, settings
from p2p_hearts.console.look import Look
from p2p_hearts.errors import BadArgument, FileTrouble
from p2p_hearts.levels import LEVELS


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.isascii() and text.isdecimal() and len(text) < 20):
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
        if not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"{text} is not from {least} to {most}")
        return int(text)

    return read


def seconds(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 <= value <= 86400:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds from 0 to 86400")
    return value


def player_name(text: str) -> str:
    try:
        return checked_name(text)
    except BadArgument as error:
        raise argparse.ArgumentTypeError(str(error).lower().removesuffix(".")) from error


def add_look(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--plain", action="store_true", help="lines instead of a full screen")
    add_ascii(parser)


def add_ascii(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--ascii", action="store_true", help="no character beyond ASCII")


def add_report(parser: argparse.ArgumentParser) -> None:
    """Add the options of a report. It is in lines anyway, so `--plain` changes nothing."""
    parser.add_argument("--plain", action="store_true", help=argparse.SUPPRESS)
    add_ascii(parser)


def add_think(parser: argparse.ArgumentParser) -> None:
    about = "the expert bot's time for a move (default 1)"
    parser.add_argument("--think", type=seconds, default=1.0, metavar="SECONDS", help=about)


def add_where(parser: argparse.ArgumentParser) -> None:
    """Add the options of the commands that only look for tables."""
    parser.add_argument("--at", metavar="ADDRESS[:PORT]", help="ask at that address or host name")
    _add_bind(parser)


def _add_bind(parser: argparse.ArgumentParser) -> None:
    about = "use only that interface (or set P2P_HEARTS_BIND)"
    parser.add_argument("--bind", metavar="ADDRESS", help=about)


def add_table(parser: argparse.ArgumentParser) -> None:
    """Add the options of every command that follows a game."""
    add = parser.add_argument
    add("--name", type=player_name, help="your name (remembered; at first your login name)")
    add("--json", action="store_true", help="no screen: events as JSON, one a line")
    add("--transcript", type=Path, metavar="FILE", help="also write the transcript here")
    add_look(parser)
    parser.set_defaults(auto=False, engine=None, level=None, think=1.0, patience=60.0)
    parser.set_defaults(bind=None, port=None, watching=False)


def add_seat(parser: argparse.ArgumentParser) -> None:
    add_table(parser)
    add = parser.add_argument
    add("--auto", action="store_true", help="a bot plays your seat, and nothing is ever asked")
    add("--engine", metavar="COMMAND", help="that program plays your seat")
    add("--level", choices=LEVELS, help="how well the bots play (default normal)")
    add_think(parser)


def add_web(
    parser: argparse.ArgumentParser, about: str = "let guests play on phones, through this machine"
) -> None:
    parser.add_argument("--web", action="store_true", help=about)
    port = whole_number(1, 65535)
    parser.add_argument("--web-port", type=port, metavar="N", help="as --web, on that port")


def add_network(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    _add_bind(parser)
    add("--port", type=whole_number(1, 65535), metavar="N", help="use that port or fail")
    add(
        "--patience",
        type=seconds,
        default=60.0,
        metavar="SECONDS",
        help="with --auto, how long to wait before going on without a seat (default 60)",
    )


def add_finding(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("code", nargs="*", metavar="CODE", help="such as 7-maple-otter; left out, you are asked")
    add("--at", metavar="ADDRESS[:PORT]", help="where the table is, if it cannot be found")
    add_network(parser)


def add_rules(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--to", metavar="POINTS", help="the total that ends the game (default 100)")
    add("--seats", metavar="N", help="3 to 6 players (default 4)")
    add(
        "--rule",
        action="append",
        default=[],
        metavar="NAME[=VALUE]",
        help="a house rule; may be repeated (see `p2p-hearts rules`)",
    )


def rule_words(args: argparse.Namespace) -> list[str]:
    named = {"to": args.to, "seats": args.seats}
    return [*args.rule, *(f"{name}={value}" for name, value in named.items() if value is not None)]


def look(args: argparse.Namespace) -> Look:
    """The look in the player's settings, with this run's `--plain` and `--ascii` laid over it."""
    kept = {key: value for key, value in asdict(settings()).items() if hasattr(Look, key)}
    kept.update((flag, True) for flag in ("plain", "ascii") if getattr(args, flag))
    return Look(**kept)


def report_look(args: argparse.Namespace) -> Look:
    """The look of a report. Damaged settings are no reason to hold back a verdict."""
    try:
        return Look(ascii=args.ascii or settings().ascii).fitted()
    except FileTrouble:
        return Look(ascii=args.ascii).fitted()
