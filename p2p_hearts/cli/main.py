"""The entry point: it finds the command, runs it, and turns any error into a sentence."""

import argparse
import contextlib
import importlib
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from p2p_hearts import __version__
from p2p_hearts.cli import process
from p2p_hearts.cli.process import ExitStatus, Failure, status_of
from p2p_hearts.errors import Error
from p2p_hearts.system import cause_and_cure

# For each, the module here that has `add_NAME(parser)` and `run_NAME(args)`, and a summary.
COMMANDS = {
    "party": ("playing", "open a room for the whole evening and show its code"),
    "play": ("playing", "play against bots"),
    "host": ("playing", "open a table and show its code"),
    "join": ("playing", "come to a party or a table"),
    "watch": ("playing", "follow a table, or show a party on a big screen"),
    "resume": ("playing", "return to a party or an unfinished game"),
    "tables": ("nearby", "list the tables nearby"),
    "doctor": ("nearby", "explain why no table is found"),
    "verify": ("transcripts", "check from its transcript that a game was fair"),
    "replay": ("analysis", "step through a game, or write it as a web page"),
    "coach": ("analysis", "name your costliest habits, and play such a position again"),
    "export": ("transcripts", "print a game as JSON"),
    "standings": ("transcripts", "rank the players of checked games"),
    "club": ("transcripts", "show a club's season: points, ratings, head to head"),
    "rules": ("playing", "show the rules, and every house rule"),
    "arena": ("analysis", "measure one bot against another"),
    "engine": ("analysis", "offer a bot as an outside engine"),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Failure(f"{message[0].upper()}{message[1:]}; see `{self.prog} --help`.")


def build_parser(wanted: Sequence[str]) -> argparse.ArgumentParser:
    """Make the parser. Only the commands named in `wanted` are imported, for a quick start."""
    parser = _Parser(
        prog="p2p-hearts",
        description="Hearts for people in one room: no server, no account, and nobody to trust.",
    )
    parser.add_argument("--version", action="version", version=f"p2p-hearts {__version__}")
    _add_log(parser, default=None)
    if not COMMANDS.keys() & set(wanted):
        parser.epilog = "With no command, it shows the start screen."
        parser.add_argument("--plain", action="store_true", help="the start screen in lines")
        parser.add_argument("--ascii", action="store_true", help="the start screen in ASCII")
    commands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND")
    for name, (home, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        if name in wanted:
            module = importlib.import_module(f"p2p_hearts.cli.{home}")
            getattr(module, f"add_{name}")(command)
            _add_log(command, default=argparse.SUPPRESS)
            command.set_defaults(run=getattr(module, f"run_{name}"))
    return parser


def _add_log(parser: argparse.ArgumentParser, default: object) -> None:
    about = "add what a bug report needs to this file (no secrets or cards)"
    parser.add_argument("--log", type=Path, default=default, metavar="FILE", help=about)


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    process.prepare_streams()
    with contextlib.ExitStack() as stack:
        try:
            args = build_parser(arguments).parse_args(arguments)
            from p2p_hearts.cli import logs  # not before, so that `--help` stays quick

            stack.enter_context(logs.logging_to(args.log, args.command or "none"))
            run = args.run if args.command else importlib.import_module("p2p_hearts.cli.start").run
            status = int(run(args))
            sys.stdout.flush()
            return status
        except (Exception, KeyboardInterrupt) as error:
            return _explain(error)
        finally:
            process.give_up_output()


def _explain(error: BaseException) -> ExitStatus:
    """Say what went wrong. A bare traceback's status, 1, would say that somebody cheated."""
    if process.is_reader_gone(error):
        return ExitStatus.READER_GONE
    match error:
        case Error():
            text, status = str(error), status_of(error)
        case KeyboardInterrupt():
            text, status = "Interrupted.", ExitStatus.UNFINISHED
        case OSError(filename=name):
            text = f"Stopped{f' at {name}' if name else ''} {cause_and_cure(error)}."
            status = ExitStatus.USAGE
        case _:
            from p2p_hearts.cli import logs

            text, status = logs.crashed(error), ExitStatus.FAULT
    process.complain(text)
    return status
