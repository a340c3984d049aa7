"""`p2p-hearts verify`: check transcripts offline."""

import argparse
import json
import sys
from pathlib import Path

from p2p_hearts.cli.status import Status


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="default: the latest")
    parser.add_argument("--json", action="store_true", help="a line of JSON for each file")


def run(args: argparse.Namespace) -> Status:
    from p2p_hearts.cli.transcripts import STATUSES, audit_file, latest
    from p2p_hearts.review.report import report, summary

    statuses = set()
    for path in args.files or [latest()]:
        found = audit_file(path)
        statuses.add(STATUSES[found.verdict])
        if args.json:
            print(json.dumps({"file": str(path), **summary(found)}), flush=True)
        else:
            print(f"{path}: {report(found)}", file=sys.stdout if found.parts else sys.stderr)
    return min(statuses - {Status.DONE}, default=Status.DONE)
