"""`p2p-hearts join`: sit down at a table."""

import argparse

from p2p_hearts.cli import options
from p2p_hearts.cli.status import Status


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_finding(parser)
    options.add_seat(parser)


def run(args: argparse.Namespace) -> Status:
    from p2p_hearts.cli.finding import choose_code
    from p2p_hearts.cli.sitting import sit
    from p2p_hearts.runtime import opening

    return sit(args, lambda setup: opening.as_guest(setup, choose_code(args), args.at))
