"""`p2p-hearts resume`: return to a party or an unfinished game."""

import argparse

import p2p_hearts as hearts
from p2p_hearts.cli import options
from p2p_hearts.cli.status import Status


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "game",
        nargs="?",
        metavar="GAME",
        help="the start of its id; by default the latest whose seat is not running",
    )
    options.add_seat(parser)
    options.add_network(parser)
    options.add_web(parser, "let guests play on phones; not needed if they did before")


def run(args: argparse.Namespace) -> Status:
    from p2p_hearts.cli.lending import Lending
    from p2p_hearts.cli.sitting import attend, chosen_look, seat_options

    # Here the name picks a seat; it is not a new name to remember.
    name, args.name = args.name, None
    seat, look = seat_options(args, may_ask=False) | {"name": name}, chosen_look(args)
    resumed = hearts.come_back(args.game, **seat)
    was_serving = isinstance(resumed, hearts.Party) and Lending(resumed, look).was_serving
    return attend(resumed, look, web=args.web or was_serving)
