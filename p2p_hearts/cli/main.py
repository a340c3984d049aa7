"""The entry point. A command is a module here with `add_arguments(parser)` and `run(args)`."""

import argparse
import errno
import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from p2p_hearts import __version__
from p2p_hearts.cli.status import Failure, Status

COMMANDS = {
    "play": "play against bots",
    "host": "open a table and show its code",
    "join": "sit down at a table",
    "watch": "follow a table, checking everything",
    "resume": "return to an unfinished game",
    "tables": "list the tables nearby",
    "doctor": "explain why no table is found",
    "verify": "check from its transcript that a game was fair",
    "replay": "step through a game, or write it as a web page",
    "export": "print a game as JSON",
    "standings": "rank the players of checked games",
    "rules": "show the rules, and every house rule",
    "arena": "measure one bot against another",
    "engine": "offer a bot as an outside engine",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Failure(f"{message[0].upper()}{message[1:]}; see `{self.prog} --help`.")


def build_parser(wanted: Sequence[str]) -> argparse.ArgumentParser:
    """Only the commands named in `wanted` are imported, which keeps start-up quick."""
    parser = _Parser(
        prog="p2p-hearts",
        description="Hearts for people in one room: no server, no account, and nobody to trust.",
    )
    parser.add_argument("--version", action="version", version=f"p2p-hearts {__version__}")
    if not COMMANDS.keys() & set(wanted):
        parser.epilog = "With no command, it shows the start screen."
        parser.add_argument("--plain", action="store_true", help="the start screen in lines")
        parser.add_argument("--ascii", action="store_true", help="the start screen in ASCII")
    commands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        if name in wanted:
            module = importlib.import_module(f"p2p_hearts.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        parser = build_parser(arguments)
        args = parser.parse_args(arguments)
        if args.command is None:
            args.run = importlib.import_module("p2p_hearts.cli.start").run
        status = int(args.run(args))
        sys.stdout.flush()
    except Failure as failure:
        print(failure, file=sys.stderr)
        return failure.status
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return Status.UNFINISHED
    except OSError as error:
        # Windows reports a closed pipe as EINVAL. Nobody is left to tell about that.
        if error.errno not in (errno.EPIPE, errno.EINVAL) or error.filename:
            print(f"Stopped: {error}; check the disk and try again.", file=sys.stderr)
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Status.UNFINISHED
    return status
