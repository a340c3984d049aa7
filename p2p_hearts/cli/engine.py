"""`p2p-hearts engine`: one of our bots as an outside engine, on standard input and output."""

import argparse
import json
import sys
from collections.abc import Iterator

from p2p_hearts.bots import LEVELS, make_bot
from p2p_hearts.bots.dialogue import MAX_LINE_BYTES, Nonsense, respond
from p2p_hearts.cli import options
from p2p_hearts.cli.status import Status


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--level", choices=LEVELS, default="normal", help="how well it plays (default normal)")
    options.add_think(parser)


def run(args: argparse.Namespace) -> Status:
    """Every request gets one line in answer, so a bad one does not put the two ends out of step."""
    bot, status = make_bot(args.level, args.think), Status.DONE
    for line in _requests():
        try:
            answer = respond(bot, line)
        except Nonsense as error:
            print(f"A request was refused: {error}", file=sys.stderr)
            answer, status = json.dumps({"error": str(error)}), Status.USAGE
        print(answer, flush=True)
    return status


def _requests() -> Iterator[bytes]:
    """Of a line that is too long, only enough is kept to show that it is."""
    while line := sys.stdin.buffer.readline(MAX_LINE_BYTES + 1):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = sys.stdin.buffer.readline(MAX_LINE_BYTES)
        if line.strip():
            yield line
