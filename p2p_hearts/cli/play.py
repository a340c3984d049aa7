"""`p2p-hearts play`: you and bots. No socket, but the same protocol and the same transcript."""

import argparse

from p2p_hearts.cli import options, preferences
from p2p_hearts.cli.status import Status
from p2p_hearts.rules import Rules


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_rules(parser)
    options.add_seat(parser)


def run(args: argparse.Namespace) -> Status:
    rules = options.read_rules(args, options.UNTIMED)
    return _sit_alone(args, rules, args.level or preferences.stored().level, teach=False)


def learn(args: argparse.Namespace) -> Status:
    """One untimed hand of the standard game, explained."""
    return _sit_alone(args, Rules.parse([*options.UNTIMED, "hands=1"]), "easy", teach=True)


def _sit_alone(args: argparse.Namespace, rules: Rules, level: str, teach: bool) -> Status:
    from p2p_hearts.cli.sitting import sit
    from p2p_hearts.peer.hosting import Plan
    from p2p_hearts.runtime import opening

    plan = Plan(rules, rules.seats - 1, level)
    return sit(args, lambda setup: opening.alone(setup, plan), teach=teach)
