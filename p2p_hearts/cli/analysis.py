"""The commands that put the bots to work on games: replay, coach, arena and engine."""

import argparse
import json
import os
import random
import sys
from dataclasses import asdict
from functools import partial
from pathlib import Path

from p2p_hearts.cli import options
from p2p_hearts.cli.process import Failure, Status
from p2p_hearts.cli.transcripts import check_file, complaint, progress, stored
from p2p_hearts.console.look import Look
from p2p_hearts.levels import ENTRANTS, LEVELS

_MOST_WORKERS = 61  # the most that Windows allows


def add_replay(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="default: the latest game")
    add("--html", type=Path, metavar="OUT", help="write one self-contained page instead")
    add("--no-coach", action="store_true", help="do not mark the plays that cost most")
    options.add_look(parser)


def run_replay(args: argparse.Namespace) -> Status:
    return replay(args.file or stored()[0], args.html or options.look(args), not args.no_coach)


def replay(path: Path, where: Look | Path, with_coach: bool = True) -> Status:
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
        return Status.DONE
    failure = complaint(checked)
    if checked.players and not has_hands:
        raise Failure(f"{failure} No hand was finished, so none can be shown.", failure.status)
    raise failure


def add_coach(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", type=Path, metavar="FILE", help="or a folder; default: your games")
    add("--name", help="coach the player of this name; default: you")
    add("--again", type=int, choices=(1, 2), help="play a position of that habit against bots")
    options.add_look(parser)


def run_coach(args: argparse.Namespace) -> Status:
    from p2p_hearts.api.analysis import costly_habits
    from p2p_hearts.api.transcript_files import gather
    from p2p_hearts.console.printing import print_sections
    from p2p_hearts.console.replay.run import run_practice

    games = map(check_file, gather(args.files) or stored())
    habits, sections = costly_habits(games, args.name, partial(progress, "Coaching"))
    if args.again and args.again <= len(habits):
        slip = random.choice(habits[args.again - 1].slips[:3])
        run_practice(slip.practice(), options.look(args).fitted())
    else:
        print_sections(sections, options.report_look(args))
    return Status.DONE


def add_arena(parser: argparse.ArgumentParser) -> None:
    add, count = parser.add_argument, options.whole_number(1, 1_000_000)
    add("a", metavar="A", help=f"{', '.join(ENTRANTS)} or engine:COMMAND")
    add("b", metavar="B", help="the same")
    length = parser.add_mutually_exclusive_group().add_argument
    length("--hands", type=count, default=1500, metavar="N", help="single hands (default 1500)")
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


def run_arena(args: argparse.Namespace) -> Status:
    from p2p_hearts.api.analysis import arena, arena_report

    with progress("Playing") as show:
        tally = arena(
            (args.a, args.b),
            options.rule_words(args),
            count=args.games or args.hands,
            whole_games=bool(args.games),
            seed=args.seed,
            think_s=args.think,
            workers=args.workers,
            show=show,
        )
    if not args.json:
        print(arena_report(tally, (args.a, args.b), args.games))
    elif args.games:
        print(json.dumps({"games": args.games, **asdict(tally)}))
    else:
        print(json.dumps({key: v for key, v in asdict(tally).items() if "wins" not in key}))
    return Status.DONE


def add_engine(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--level", choices=LEVELS, default="normal", help="how well it plays (default normal)")
    options.add_think(parser)


def run_engine(args: argparse.Namespace) -> Status:
    from p2p_hearts.api.analysis import engine_answers

    status = Status.DONE
    for answer, refusal in engine_answers(args.level, args.think, sys.stdin.buffer):
        if refusal:
            print(f"A request was refused: {refusal}", file=sys.stderr)
            status = Status.USAGE
        print(answer, flush=True)
    return status
