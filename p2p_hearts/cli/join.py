"""`p2p-hearts join`: come to a party, or sit down at a table."""

import argparse
import sys

import p2p_hearts as hearts
from p2p_hearts.cli import options
from p2p_hearts.cli.status import Status


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_finding(parser)
    options.add_seat(parser)
    options.add_web(parser)


def run(args: argparse.Namespace) -> Status:
    from p2p_hearts.cli.finding import choose_code
    from p2p_hearts.cli.sitting import attend, chosen_look, seat_options

    seat, look = seat_options(args), chosen_look(args)
    code = choose_code(args)
    if look and sys.stdout.isatty():
        print(f"Looking for table {code.number}...", flush=True)
    entered = hearts.enter(code, at=args.at, watching=args.watching, **seat)
    return attend(entered, look, web=not args.watching and args.web)
