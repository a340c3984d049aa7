"""The commands that put the bots to work on games: replay, coach, arena and engine."""

import argparse
import json
import os
import sys
from pathlib import Path

from p2p_hearts.cli import options
from p2p_hearts.cli.process import ExitStatus, Failure
from p2p_hearts.cli.transcripts import check_file, complaint, progress, stored
from p2p_hearts.console.look import Look
from p2p_hearts.levels import ENTRANTS, LEVELS

_MOST_WORKERS = 61  # the most that Windows allows


def add_replay(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="default: the latest game")
    add("--html", type=Path, metavar="OUT", help="write one self-contained page instead")
    add("--no-coach", action="store_true", help="leave out the analysis")
    options.add_look(parser)


def run_replay(args: argparse.Namespace) -> ExitStatus:
    return replay(args.file or stored()[0], args.html or options.look(args), not args.no_coach)


def replay(path: Path, where: Look | Path, with_coach: bool = True) -> ExitStatus:
    """Show a game on the terminal with that look, or write it as a web page at that path."""
    from p2p_hearts.api.analysis import story_of, write_page
    from p2p_hearts.console.replay import run as screen

    checked = check_file(path)
    has_hands = bool(checked.audit.hands)
    if has_hands and isinstance(where, Path):
        with progress("Coaching") as show:
            write_page(where, checked, with_coach, show)
        print(f"Wrote {where}; open it in any browser.")
    elif has_hands and isinstance(where, Look):
        story, coach = story_of(checked, with_coach)
        screen.run_replay(story, where.fitted(), coach)
    if checked.verdict == "fair":
        return ExitStatus.DONE
    failure = complaint(checked)
    if checked.players and not has_hands:
        raise Failure(f"{failure} No hand was finished, so none can be shown.", failure.status)
    raise failure


def add_coach(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", type=Path, metavar="FILE", help="or a folder; default: your games")
    add("--name", help="coach the player of this name; default: you")
    add("--again", type=int, choices=(1, 2, 3), help="play that habit's worst positions again")
    options.add_look(parser)


def run_coach(args: argparse.Namespace) -> ExitStatus:
    from p2p_hearts.api import practice
    from p2p_hearts.api.transcript_files import gather
    from p2p_hearts.console.replay.run import run_practice
    from p2p_hearts.console.stdio import print_sections

    games = (check_file(path).audit for path in gather(args.files) or stored())
    with progress("Coaching") as show:
        hands = practice.judged_hands(games, args.name, show)
    sections, habits = practice.coaching(hands, args.name)
    if args.again and args.again <= habits:
        run_practice(practice.habit_practice(hands, args.again), options.look(args).fitted())
        return ExitStatus.DONE
    print_sections(sections, options.report_look(args))
    if habits:
        which = " or ".join(f"--again {number + 1}" for number in range(habits))
        print(f"\nTo play such positions against the bots, add {which}.")
    return ExitStatus.DONE


def add_arena(parser: argparse.ArgumentParser) -> None:
    add, count = parser.add_argument, options.whole_number(1, 1_000_000)
    kinds = f"{', '.join(ENTRANTS)}, FILE.py:Class, module:Class or engine:COMMAND"
    add("a", metavar="A", help=kinds)
    add("others", nargs="+", metavar="B", help="the same; with several, every pair plays")
    length = parser.add_mutually_exclusive_group().add_argument
    length("--hands", type=count, default=1500, metavar="N", help="hands a pair (default 1500)")
    length("--games", type=count, metavar="N", help="whole games, counting wins")
    add("--seed", type=int, default=0, metavar="S", help="chooses the deals (default 0)")
    options.add_think(parser)
    add(
        "--workers",
        type=options.whole_number(1, _MOST_WORKERS),
        default=min(os.cpu_count() or 1, _MOST_WORKERS),
        metavar="N",
        help="processes (default one a core)",
    )
    add("--json", action="store_true", help="the result as one line of JSON")
    options.add_rules(parser)


def run_arena(args: argparse.Namespace) -> ExitStatus:
    from p2p_hearts.api.arena import arena

    with progress("Playing") as show:
        table = arena(
            args.a,
            *args.others,
            hands=args.hands,
            games=args.games,
            rules=options.rule_words(args),
            seed=args.seed,
            think=args.think,
            workers=args.workers,
            progress=show,
        )
    print(json.dumps(table.as_json()) if args.json else table)
    return ExitStatus.DONE


def add_engine(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--level", choices=LEVELS, default="normal", help="how well it plays (default normal)")
    options.add_think(parser)


def run_engine(args: argparse.Namespace) -> ExitStatus:
    from p2p_hearts.api.analysis import engine_answers

    status = ExitStatus.DONE
    for answer, refusal in engine_answers(args.level, args.think, sys.stdin.buffer):
        if refusal:
            print(f"A request was refused: {refusal}", file=sys.stderr)
            status = ExitStatus.USAGE
        print(answer, flush=True)
    return status
