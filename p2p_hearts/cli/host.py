"""`p2p-hearts host`: open a table and show its code."""

import argparse
from pathlib import Path

from p2p_hearts.cli import options, preferences
from p2p_hearts.cli.status import Failure, Status


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--bots", type=options.whole_number(0, 99), metavar="N", help="fill N seats with bots")
    add("--open", action="store_true", help="let anyone nearby join, without a code")
    add("--spectators", action="store_true", help="allow `p2p-hearts watch`")
    add(
        "--continue",
        dest="earlier",
        type=Path,
        metavar="FILE",
        help="go on with the rules and scores of an unfinished game's transcript",
    )
    options.add_rules(parser)
    options.add_seat(parser)
    options.add_network(parser)


def run(args: argparse.Namespace) -> Status:
    from p2p_hearts.cli.continuing import read_earlier
    from p2p_hearts.cli.sitting import sit
    from p2p_hearts.peer.hosting import Plan
    from p2p_hearts.runtime import opening
    from p2p_hearts.table.transcript import Record

    rules, bots, level = options.read_rules(args), 0, preferences.stored().level
    earlier: list[Record] = []
    if args.earlier:
        if options.rule_words(args):
            raise Failure("A continued game keeps its rules; leave out --to, --seats and --rule.")
        charter, earlier = read_earlier(args.earlier)
        rules, level = charter.rules, charter.terms.level
        bots = len(charter.players) - len(charter.people)
    elif args.bots == rules.seats - 1:
        rules = options.read_rules(args, options.UNTIMED)
    bots = bots if args.bots is None else args.bots
    if bots >= rules.seats:
        raise Failure(
            f"With {rules.seats} seats, one of them yours, --bots is {rules.seats - 1} at most."
        )
    plan = Plan(rules, bots, args.level or level, args.spectators)
    return sit(args, lambda setup: opening.as_host(setup, plan, is_open=args.open, earlier=earlier))
