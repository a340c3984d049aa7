"""The commands that check transcripts: verify, export and standings; and how files are read."""

import argparse
import contextlib
import functools
import json
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import p2p_hearts as hearts
from p2p_hearts.cli import options
from p2p_hearts.cli.process import Failure, Status

STATUSES = {
    "fair": Status.DONE,
    "cheating": Status.CHEATING,
    "altered": Status.CHEATING,
    "unreadable": Status.USAGE,
    "unfinished": Status.UNFINISHED,
}
_CELLS = 30


def add_verify(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", type=Path, metavar="FILE", help="or a folder; default: the latest game")
    add("--json", action="store_true", help="a line of JSON for each file")
    add("--details", action="store_true", help="also keys, and counts of what was checked")
    options.add_report(parser)


def run_verify(args: argparse.Namespace) -> Status:
    from p2p_hearts.api.records import Section, in_words, known_players
    from p2p_hearts.api.transcript_files import gather
    from p2p_hearts.console.printing import print_sections

    paths, look = gather(args.files) or stored()[:1], options.report_look(args)
    known, verdicts = functools.cache(known_players), []
    for checked in hearts.verify_all(paths, progress_bar):
        path = str(checked.path)
        verdicts.append((checked.verdict, path))
        if args.json:
            print(json.dumps(checked.as_json()), flush=True)
        elif checked.players:
            sections = in_words(checked, known(), args.details)
            if len(paths) > 1:
                sections.insert(0, Section(path))
            elif not args.files:
                sections.append(Section("Your latest game", notes=[path]))
            print_sections(sections, look)
            if len(paths) > 1:
                print()
        else:
            print(complaint(checked), file=sys.stderr)
    if len(paths) > 1 and not args.json:
        print_sections([Section("In all", [("verdict", "file"), *verdicts], "<<")], look)
    statuses = {STATUSES[verdict] for verdict, _ in verdicts}
    return min(statuses - {Status.DONE}, default=Status.DONE)


def add_export(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="default: the latest")
    parser.add_argument("--json", action="store_true", help="accepted; the output is always JSON")


def run_export(args: argparse.Namespace) -> Status:
    from p2p_hearts.api.records import exported

    checked = check_file(args.file or stored()[0])
    if checked.players:
        print(json.dumps(exported(checked)), flush=True)
    if checked.verdict != "fair":
        raise complaint(checked)
    return Status.DONE


def add_standings(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", type=Path, metavar="FILE", help="or a folder; default: all your games")
    add("--solo", action="store_true", help="also count games of one person against bots")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="one line of JSON")
    form.add_argument("--csv", action="store_true", help="a table for a spreadsheet")
    options.add_report(parser)


def run_standings(args: argparse.Namespace) -> Status:
    """Leaving files out is part of the job, so it fails only if none could be read."""
    from p2p_hearts.api.records import standings_of, standings_output
    from p2p_hearts.api.transcript_files import gather
    from p2p_hearts.console.printing import print_sections

    paths, look = gather(args.files) or stored(), options.report_look(args)
    table = standings_of(paths, args.solo, progress_bar)
    if args.json:
        print(json.dumps(table.as_json()))
    elif args.csv:
        sys.stdout.buffer.write(standings_output.as_csv(table))
        with contextlib.redirect_stdout(sys.stderr):
            print_sections(standings_output.remarks(table), look)
    else:
        print_sections(standings_output.as_sections(table), look)
    unreadable = sum(each.verdict == "unreadable" for each in table.left_out)
    return Status.USAGE if unreadable == len(paths) else Status.DONE


def stored() -> list[Path]:
    """This user's transcripts, the latest first."""
    paths = hearts.transcripts()
    if not paths:
        raise Failure("No game has been played here yet; name a transcript file.")
    return paths


def check_file(path: Path) -> "hearts.Report":
    """Check the one file that a command takes. A wildcard will do if it matches just one."""
    from p2p_hearts.api.transcript_files import audit_files, expanded

    matches = expanded(path)
    if len(matches) > 1:
        raise Failure(f"{path} matches {len(matches)} files; name one of them.")
    return hearts.Report(*next(audit_files(matches, progress_bar)))


def complaint(checked: "hearts.Report") -> Failure:
    """Why the file is not that of a fair and complete game."""
    sentence = f"{checked.path}: {checked.verdict}. {checked.reason}"
    printable = "".join(char if char.isprintable() else " " for char in sentence)
    return Failure(printable, STATUSES[checked.verdict])


@contextlib.contextmanager
def progress_bar(number: int, count: int) -> Iterator[Callable[[float], None]]:
    with Progress(f"Checking {number} of {count}" if count > 1 else "Checking") as bar:
        yield bar.show


class Progress:
    """A progress bar on standard error. It shows only on a terminal, and leaves no trace."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._visible = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._line = ""

    def __enter__(self) -> "Progress":
        self.show(0)
        return self

    def __exit__(self, *_: object) -> None:
        if self._line:
            print("", " " * len(self._line), "", sep="\r", end="", file=sys.stderr, flush=True)

    def show(self, fraction: float) -> None:
        if not self._visible:
            return
        fraction = min(1, fraction)
        line = f"{self._label} [{'#' * int(fraction * _CELLS):.<{_CELLS}}] {fraction:4.0%}"
        line = line[: shutil.get_terminal_size().columns - 1]
        if line != self._line:
            self._line = line
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
