"""`p2p-hearts watch`: follow a table, checking everything and seeing no hidden card."""

import argparse

from p2p_hearts.cli import join, options
from p2p_hearts.cli.status import Status


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_finding(parser)
    options.add_table(parser)
    parser.set_defaults(watching=True)


def run(args: argparse.Namespace) -> Status:
    return join.run(args)
