"""`p2p-hearts standings`: the party's table, from checked transcripts."""

import argparse
import json
import sys
from contextlib import redirect_stdout
from pathlib import Path

from p2p_hearts.cli import options
from p2p_hearts.cli.status import Status


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", type=Path, metavar="FILE", help="or a folder; default: all your games")
    add("--solo", action="store_true", help="also count games of one person against bots")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="one line of JSON")
    form.add_argument("--csv", action="store_true", help="a table for a spreadsheet")
    options.add_report(parser)


def run(args: argparse.Namespace) -> Status:
    """Leaving files out is part of the job, so it fails only if none could be read."""
    from p2p_hearts.cli.printing import print_sections
    from p2p_hearts.cli.transcripts import audit_files, gather, skimmed, stored
    from p2p_hearts.review import skim, standings_output
    from p2p_hearts.review.ranking import checked_file, rank_files
    from p2p_hearts.review.results import ending_of

    paths = gather(args.files) or stored()
    files = []
    for path, found in audit_files(paths):
        ending = ending_of(skimmed(path, skim.records))
        files.append((str(path), checked_file(found, ending)))
    table = rank_files(files, args.solo)
    if args.json:
        print(json.dumps(table.as_json()))
    elif args.csv:
        sys.stdout.buffer.write(standings_output.as_csv(table))
        with redirect_stdout(sys.stderr):
            print_sections(standings_output.remarks(table), args.ascii)
    else:
        print_sections(standings_output.as_sections(table), args.ascii)
    unreadable = sum(each.verdict == "unreadable" for each in table.left_out)
    return Status.USAGE if unreadable == len(paths) else Status.DONE
