"""The commands that check transcripts: verify, export, standings and club."""

import argparse
import contextlib
import functools
import json
import os
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

import p2p_hearts as hearts
from p2p_hearts.cli import options
from p2p_hearts.cli.process import ExitStatus, Failure

STATUSES = {
    "fair": ExitStatus.DONE,
    "cheating": ExitStatus.CHEATING,
    "altered": ExitStatus.CHEATING,
    "unreadable": ExitStatus.USAGE,
    "unfinished": ExitStatus.UNFINISHED,
}
_BAR = "{desc} [{bar:30}] {percentage:3.0f}%"


def add_verify(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", type=Path, metavar="FILE", help="or a folder; default: the latest game")
    add("--json", action="store_true", help="a line of JSON for each file")
    add("--details", action="store_true", help="also keys, and counts of what was checked")
    options.add_report(parser)


def run_verify(args: argparse.Namespace) -> ExitStatus:
    """Check the files, and tell a party's folder as a night and any other file on its own."""
    from p2p_hearts.api.nights import night_report, sort_out
    from p2p_hearts.console.stdio import print_sections

    folders, loose = sort_out(args.files or stored()[:1])
    paths = [path for each in (*folders.values(), loose) for path in each]
    with progress("Checking") as show:
        reports = {each.path: each for each in hearts.verify_all(paths, show, processes=cores())}
    nights = [night_report(folder, [reports[p] for p in its]) for folder, its in folders.items()]
    sections = [section for night in nights for section in night.found.as_sections()]
    told = {each.path for night in nights if night.games for each in night.reports}
    if args.details:  # but a game that does not count can give anybody's name to anybody
        listed = [(night.path.parent, game) for night in nights for game in night.games]
        told = {at / game.file for at, game in listed if game.round and game.is_uncounted}
    untold = [reports[path] for path in paths if args.json or path not in told]
    if args.json:
        for night in nights:
            print(json.dumps(night.as_json()))
    elif nights:
        print_sections(sections, options.report_look(args))
        if untold:
            print()
    _report_files(untold, args)
    # A night's verdict speaks for the games that its record lists, of which some may not count.
    covered = {n.path.parent / game.file for n in nights for game in n.games if game.round}
    verdicts = [night.verdict for night in nights]
    verdicts += [each.verdict for path, each in reports.items() if path not in covered]
    return min(
        {STATUSES[verdict] for verdict in verdicts} - {ExitStatus.DONE}, default=ExitStatus.DONE
    )


def _report_files(reports: "list[hearts.Report]", args: argparse.Namespace) -> None:
    from p2p_hearts.api.records import Section, in_words, known_players
    from p2p_hearts.console.stdio import print_sections

    known, look = functools.cache(known_players), options.report_look(args)
    for checked in reports:
        if args.json:
            print(json.dumps(checked.as_json()))
        elif checked.players:
            sections = in_words(checked, known(), args.details)
            if len(reports) > 1:
                sections.insert(0, Section(str(checked.path)))
            elif not args.files:
                sections.append(Section("Your latest game", notes=[str(checked.path)]))
            print_sections(sections, look)
            if len(reports) > 1:
                print()
        else:
            print(complaint(checked), file=sys.stderr)
    if len(reports) > 1 and not args.json:
        verdicts = [(each.verdict, str(each.path)) for each in reports]
        print_sections([Section("In all", [("verdict", "file"), *verdicts], "<<")], look)


def add_export(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="default: the latest")
    parser.add_argument("--json", action="store_true", help="accepted; the output is always JSON")


def run_export(args: argparse.Namespace) -> ExitStatus:
    from p2p_hearts.api.records import exported

    checked = check_file(args.file or stored()[0])
    if checked.players:
        print(json.dumps(exported(checked)), flush=True)
    if checked.verdict != "fair":
        raise complaint(checked)
    return ExitStatus.DONE


def add_standings(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", type=Path, metavar="FILE", help="or a folder; default: all your games")
    add("--solo", action="store_true", help="also count games of one person against bots")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="one line of JSON")
    form.add_argument("--csv", action="store_true", help="a table for a spreadsheet")
    form.add_argument("--html", type=Path, metavar="OUT", help="the night's page, with replays")
    add("--no-coach", action="store_true", help="the page has only the costs already worked out")
    options.add_report(parser)


def run_standings(args: argparse.Namespace) -> ExitStatus:
    """Print the standings. Files may be left out; it fails only if none could be read."""
    from p2p_hearts.api.transcript_files import gather
    from p2p_hearts.console.stdio import print_sections

    places, look = args.files or stored(), options.report_look(args)
    with progress("Checking") as show:
        table = hearts.standings(places, solo=args.solo, progress=show, processes=cores())
    if args.json:
        print(json.dumps(table.as_json()))
    elif args.csv:
        sys.stdout.buffer.write(table.as_csv())
        with contextlib.redirect_stdout(sys.stderr):
            print_sections(table.remarks(), look)
    else:
        print_sections(table.as_sections(), look)
    if sum(each.verdict == "unreadable" for each in table.left_out) == len(gather(places)):
        return ExitStatus.USAGE
    if args.html:
        _write_night_page(args, places, "Making the page", coach=False)
        print(f"\nWrote {args.html}.", flush=True)
    if args.html and not args.no_coach:
        print("The coach is adding what each card cost; Ctrl-C leaves the page as it is.")
        _write_night_page(args, places, "Coaching", coach=True)
        print("The page now has every person's costs.")
    return ExitStatus.DONE


def _write_night_page(
    args: argparse.Namespace, places: list[Path], label: str, coach: bool
) -> None:
    from p2p_hearts.api.records import save_page

    with progress(label) as show:
        page = hearts.night_page(
            places, solo=args.solo, coach=coach, progress=show, processes=cores()
        )
    save_page(args.html, page)


def add_club(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("name", nargs="?", metavar="NAME", help="default: the club that met last")
    add("--season", type=options.whole_number(1, 9999), metavar="N", help="default: the latest")
    add("--add", type=Path, metavar="FOLDER", help="first check and copy the nights in this folder")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="one line of JSON")
    form.add_argument("--csv", action="store_true", help="a table for a spreadsheet")
    form.add_argument(
        "--html", type=Path, metavar="OUT", help="the season as a web page, with its nights"
    )
    options.add_report(parser)


def run_club(args: argparse.Namespace) -> ExitStatus:
    from p2p_hearts.api.club import output
    from p2p_hearts.api.records import Section
    from p2p_hearts.console.stdio import print_sections

    if args.add:
        with progress("Checking") as show:
            added = hearts.add_nights(args.add, progress=show, processes=cores())
        print("\n".join(added) or "You have those nights already.", file=sys.stderr)
    with progress("Checking") as show:
        season = hearts.season(args.name, number=args.season, progress=show, processes=cores())
    if args.json:
        print(json.dumps(season.as_json()))
    elif args.csv:
        sys.stdout.buffer.write(output.as_csv(season))
    else:
        sections = output.as_sections(season)
        if not args.name and (others := [c.label for c in hearts.clubs() if c.id != season.club]):
            sections.append(Section("Your other clubs", notes=others))
        print_sections(sections, options.report_look(args))
    if args.html:
        with progress("Writing") as show:
            folder = hearts.save_season_page(
                args.html, args.name, number=args.season, progress=show, processes=cores()
            )
        print(f"\nWrote {args.html}, and each night's page in {folder}.")
    return ExitStatus.DONE


def stored() -> list[Path]:
    """This user's transcripts, the latest first."""
    paths = hearts.transcripts()
    if not paths:
        raise Failure("No game has been played here yet; name a transcript file.")
    return paths


def check_file(path: Path) -> "hearts.Report":
    """Check the one file that a command takes. A wildcard will do if it matches just one."""
    from p2p_hearts.api.transcript_files import audit_file, expanded

    matches = expanded(path)
    if len(matches) > 1:
        raise Failure(f"{path} matches {len(matches)} files; name one of them.")
    with progress("Checking") as show:
        return hearts.Report(matches[0], audit_file(matches[0], show))


def complaint(checked: "hearts.Report") -> Failure:
    """Why the file is not that of a fair and complete game."""
    from p2p_hearts.api.records import in_a_line

    return Failure(in_a_line(checked), STATUSES[checked.verdict])


def cores() -> int:
    return os.cpu_count() or 1


@contextlib.contextmanager
def progress(label: str) -> Iterator[Callable[[float], None]]:
    """A bar that is told the fraction done. It shows only on a terminal, and leaves no trace."""
    from tqdm import tqdm

    is_hidden = not sys.stderr.isatty() or os.environ.get("TERM") == "dumb"
    tqdm.set_lock(threading.RLock())  # its own lock is a semaphore, which needs another process
    with tqdm(
        desc=label,
        total=1,
        bar_format=_BAR,
        ascii=".#",
        leave=False,
        mininterval=0,
        miniters=0.01,
        disable=is_hidden,
    ) as bar:

        def show(fraction: float) -> None:
            bar.update(min(1, fraction) - bar.n)

        yield show
