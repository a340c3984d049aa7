"""`p2p-hearts export`: print a checked game as JSON."""

import argparse
import json
from pathlib import Path

from p2p_hearts.cli.status import Status


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="default: the latest")
    parser.add_argument("--json", action="store_true", help="accepted; the output is always JSON")


def run(args: argparse.Namespace) -> Status:
    from p2p_hearts.cli.transcripts import audit_file, complaint, stored
    from p2p_hearts.review.export import export
    from p2p_hearts.table.audit import Verdict

    path = args.file or stored()[0]
    found = audit_file(path)
    if found.parts:
        print(json.dumps(export(found)), flush=True)
    if found.verdict is not Verdict.FAIR:
        raise complaint(path, found)
    return Status.DONE
