"""The commands that lead to a seat: party, host, play, join, watch and resume; and rules.

Each imports the screens and the network only once it runs, which keeps its `--help` quick.
"""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import p2p_hearts as hearts
from p2p_hearts.api.stored import choose_name, settings
from p2p_hearts.cli import options
from p2p_hearts.cli.process import ExitStatus, Failure
from p2p_hearts.console.look import Look

if TYPE_CHECKING:
    from p2p_hearts.api.seat import SeatOptions


def add_party(parser: argparse.ArgumentParser) -> None:
    add, number = parser.add_argument, options.whole_number
    add(
        "--rounds",
        type=number(1, 99),
        metavar="N",
        help="end after N rounds (default: when you say)",
    )
    add("--players", type=number(1, 24), metavar="N", help="start once N people are in, with you")
    add(
        "--fill",
        choices=("bots", "uneven"),
        default="bots",
        help="for odd numbers: bots (default), or tables of 3 and 5",
    )
    add(
        "--order",
        choices=("mix", "leaders"),
        default="mix",
        help="in later rounds: mix people (default), or leaders together",
    )
    add(
        "--bots",
        type=number(0, 99),
        default=0,
        metavar="N",
        help="keep N seats of each table for bots",
    )
    add("--final", action="store_true", help="end with a final: its winner takes the night")
    add("--club", metavar="NAME", help="found a club, or open its next night")
    add("--new-season", action="store_true", help="with --club: this night starts a new season")
    add("--open", action="store_true", help="let anyone nearby join, without a code")
    add("--spectators", action="store_true", help="changes nothing: a party can always be watched")
    options.add_rules(parser)
    options.add_seat(parser)
    options.add_network(parser)
    options.add_web(parser)


def run_party(args: argparse.Namespace) -> ExitStatus:
    from p2p_hearts.cli.attending import attend

    stored, look = settings(), _look(args)
    party = hearts.party(
        rounds=args.rounds,
        players=args.players,
        fill=args.fill,
        order=args.order,
        final=args.final,
        club=args.club,
        new_season=args.new_season,
        rules=options.rule_words(args),
        usual_rules=stored.rule_words,
        bots=args.bots,
        level=args.level or stored.level,
        open=args.open,
        **_seat_options(args),
    )
    return attend(party, look, web=args.web, web_port=args.web_port)


def add_host(parser: argparse.ArgumentParser) -> None:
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
    options.add_web(parser)


def run_host(args: argparse.Namespace) -> ExitStatus:
    from p2p_hearts.cli.attending import attend

    stored, look = settings(), _look(args)
    seat = _seat_options(args)
    unattended = args.auto or args.engine is not None
    room = hearts.party(
        one_table=True,
        rounds=1 if unattended else None,
        rules=options.rule_words(args),
        usual_rules=stored.rule_words,
        bots=args.bots,
        level=args.level or (None if args.earlier else stored.level),
        open=args.open,
        spectators=args.spectators,
        earlier=args.earlier,
        **seat,
    )
    return attend(room, look, web=args.web, web_port=args.web_port)


def add_play(parser: argparse.ArgumentParser) -> None:
    options.add_rules(parser)
    options.add_seat(parser)
    options.add_web(parser, "play in a browser or on a phone; this terminal shows the address")


def run_play(args: argparse.Namespace) -> ExitStatus:
    from p2p_hearts.cli.attending import attend, lend_bot_games

    stored, look = settings(), _look(args)
    if args.web or args.web_port:
        return lend_bot_games(args, look)
    table = hearts.solo(
        rules=options.rule_words(args),
        usual_rules=stored.rule_words,
        level=args.level or stored.level,
        **_seat_options(args, may_ask=False),
    )
    return attend(table, look)


def add_join(parser: argparse.ArgumentParser) -> None:
    options.add_finding(parser)
    options.add_seat(parser)
    options.add_web(parser)


def run_join(args: argparse.Namespace) -> ExitStatus:
    from p2p_hearts.cli.attending import attend
    from p2p_hearts.cli.nearby import choose_code

    seat, look = _seat_options(args), _look(args)
    code = choose_code(args)
    if look and sys.stdout.isatty():
        print(f"Looking for table {code.number}...", flush=True)
    entered = hearts.enter(code, at=args.at, watching=args.watching, **seat)
    if args.watching:
        return attend(entered, look)
    return attend(entered, look, web=args.web, web_port=args.web_port)


def add_watch(parser: argparse.ArgumentParser) -> None:
    options.add_finding(parser)
    options.add_table(parser)
    parser.set_defaults(watching=True)


run_watch = run_join


def add_resume(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "game",
        nargs="?",
        metavar="GAME",
        help="the start of its id; by default the latest whose seat is not running",
    )
    options.add_seat(parser)
    options.add_network(parser)
    options.add_web(parser, "let guests play on phones; not needed if they did before")


def run_resume(args: argparse.Namespace) -> ExitStatus:
    from p2p_hearts.cli.attending import Lending, attend

    # Here the name picks a seat; it is not a new name to remember.
    name, args.name = args.name, None
    seat, look = _seat_options(args, may_ask=False) | {"name": name}, _look(args)
    resumed = hearts.come_back(args.game, **seat)
    was_serving = isinstance(resumed, hearts.Party) and Lending(resumed, look).was_serving
    return attend(resumed, look, web=args.web or was_serving, web_port=args.web_port)


def add_rules(parser: argparse.ArgumentParser) -> None:
    options.add_ascii(parser)


def run_rules(args: argparse.Namespace) -> ExitStatus:
    from p2p_hearts.console.stdio import print_sections
    from p2p_hearts.present.help import rule_book

    print_sections(rule_book(), options.report_look(args))
    return ExitStatus.DONE


def _seat_options(args: argparse.Namespace, may_ask: bool = True) -> "SeatOptions":
    """The API's options for this seat. With `may_ask`, a first-time player is asked their name."""
    from p2p_hearts.cli.attending import first_name

    is_person = not (args.auto or args.engine is not None or args.watching)
    if args.json and is_person:
        raise Failure("With --json nobody can be asked for a card; add --auto or --engine.")
    name = args.name
    if may_ask and is_person and not name:
        name = first_name(options.look(args))
    return {
        "name": choose_name(name),
        "bot": "auto" if args.auto and args.engine is None else None,
        "engine": args.engine,
        "stand_in": args.level,
        "think_s": args.think,
        "patience_s": args.patience,
        "transcript": args.transcript,
        "bind": args.bind,
        "port": args.port,
        "paced": not args.json,
    }


def _look(args: argparse.Namespace) -> Look | None:
    """The look of the screen, or None with `--json`, which has no screen."""
    look = options.look(args)
    return None if args.json else look
