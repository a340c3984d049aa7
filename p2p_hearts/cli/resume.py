"""`p2p-hearts resume`: return to an unfinished game."""

import argparse
from typing import TYPE_CHECKING

from p2p_hearts.cli import options
from p2p_hearts.cli.status import Failure, Status

if TYPE_CHECKING:
    from p2p_hearts.runtime.opening import Setup
    from p2p_hearts.runtime.session import Session


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "game",
        nargs="?",
        metavar="GAME",
        help="the start of its id; by default the latest whose seat is not running",
    )
    options.add_seat(parser)
    options.add_network(parser)


def run(args: argparse.Namespace) -> Status:
    from p2p_hearts.cli.sitting import sit

    # Here the name picks a seat; it is not a new name to remember.
    name, args.name = args.name, None
    game = (args.game or "").replace(" ", "").lower()
    return sit(args, lambda setup: _latest(setup, game, name))


def _latest(setup: "Setup", game: str, name: str | None) -> "Session":
    from p2p_hearts.runtime import opening
    from p2p_hearts.runtime.home import FileTrouble
    from p2p_hearts.runtime.journal import AlreadyRunning, journal_paths, read_journal

    troubles: list[FileTrouble] = []
    for path in journal_paths(setup.home):
        try:
            found = read_journal(path)
        except FileTrouble as trouble:
            troubles.append(trouble)
            continue
        named = name is None or name.casefold() == found.name.casefold()
        if named and any(each.startswith(game) for each in found.games):
            try:
                return opening.from_journal(setup, path)
            except AlreadyRunning as trouble:
                troubles.insert(0, trouble)
    if troubles:
        raise troubles[0]
    which = "such " if game or name else ""
    raise Failure(
        f"There is no {which}unfinished game here; start one with `p2p-hearts play` or `host`.",
        Status.UNFINISHED,
    )
