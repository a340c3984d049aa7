"""`p2p-hearts export`: print a checked game as JSON."""

import argparse
import json
from pathlib import Path

from p2p_hearts.cli.status import Failure, Status


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="default: the latest")
    parser.add_argument("--json", action="store_true", help="accepted; the output is always JSON")


def run(args: argparse.Namespace) -> Status:
    from p2p_hearts.cli.transcripts import STATUSES, audit_file, latest
    from p2p_hearts.review.export import export

    path = args.file or latest()
    found = audit_file(path)
    if found.parts:
        print(json.dumps(export(found)))
    if STATUSES[found.verdict] is not Status.DONE:
        raise Failure(f"{path}: {found.reason}", STATUSES[found.verdict])
    return Status.DONE
