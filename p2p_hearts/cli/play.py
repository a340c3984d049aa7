"""`p2p-hearts play`: you and bots. No socket, but the same protocol and the same transcript."""

import argparse

from p2p_hearts.cli import options
from p2p_hearts.cli.status import Status


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_rules(parser)
    options.add_seat(parser)


def run(args: argparse.Namespace) -> Status:
    from p2p_hearts.cli.sitting import sit
    from p2p_hearts.peer.hosting import Plan
    from p2p_hearts.runtime import opening

    rules = options.read_rules(args, options.UNTIMED)
    plan = Plan(rules, rules.seats - 1, args.level or "normal")
    return sit(args, lambda setup: opening.alone(setup, plan))
