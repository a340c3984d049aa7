"""The tables nearby: the commands tables and doctor, and choosing the table to join."""

import argparse
import json
import shutil
import sys
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

import p2p_hearts as hearts
from p2p_hearts.cli import options
from p2p_hearts.cli.process import ExitStatus, Failure
from p2p_hearts.console.look import Look

if TYPE_CHECKING:
    from p2p_hearts.api.nearby import Nearby, TableCode

NO_TABLE = "No table was found nearby; ask the host, or run `p2p-hearts doctor`."
# Most tables answer within the first glance, and are shown at once; a busy one gets the second.
_GLANCES_S = (0.03, 0.25)
# Where questions are lost, a table is still heard to announce itself.
_ANNOUNCEMENT_S = 1.0
_LOOK_S = 0.3
_LONG_LOOK_S = 3.0
_MAX_COLUMNS = 100


def add_tables(parser: argparse.ArgumentParser) -> None:
    options.add_where(parser)
    parser.add_argument("--json", action="store_true", help="a line of JSON for each table")


def run_tables(args: argparse.Namespace) -> ExitStatus:
    shown: set[tuple[object, ...]] = set()
    with hearts.browse(at=args.at, bind=args.bind) as browser:
        for seconds in (*_GLANCES_S, _ANNOUNCEMENT_S):
            if shown and seconds == _ANNOUNCEMENT_S:
                break
            for table in browser.look(seconds):
                if table.table not in shown:
                    shown.add(table.table)
                    print(_as_json(table) if args.json else describe(table), flush=True)
        for warning in browser.other_versions():
            print(warning, file=sys.stderr)
    if not shown:
        print("No table was found; host one, or run `p2p-hearts doctor`.", file=sys.stderr)
    return ExitStatus.DONE


def _as_json(table: "Nearby") -> str:
    notice = table.notice
    fields = {
        "number": table.number,
        "host": notice.host,
        "free_seats": notice.free_seats,
        "rules": notice.rules,
        "open": table.is_open,
        "started": notice.started,
        "address": str(table.address),
    } | ({"people": notice.people} if notice.people else {})
    return json.dumps(fields, separators=(",", ":"))


def add_doctor(parser: argparse.ArgumentParser) -> None:
    options.add_where(parser)


def run_doctor(args: argparse.Namespace) -> ExitStatus:
    from p2p_hearts.api.nearby import diagnose

    found = diagnose(at=args.at, bind=args.bind)
    print(*found.facts, "", "What it means", sep="\n")
    wrapper = textwrap.TextWrapper(
        max(20, min(shutil.get_terminal_size().columns, _MAX_COLUMNS) - 1),
        initial_indent="  - ",
        subsequent_indent="    ",
        break_on_hyphens=False,
    )
    for finding in found.findings:
        print(wrapper.fill(finding) if sys.stdout.isatty() else f"  - {finding}")
    return ExitStatus.DONE


def choose_code(args: argparse.Namespace) -> "TableCode":
    """The code that was given; or else the table that the player picks from those nearby."""
    from p2p_hearts.api.nearby import TableCode

    if args.code:
        return TableCode.parse(" ".join(args.code))
    with hearts.browse(at=args.at, bind=args.bind) as browser:
        tables = browser.look(_LOOK_S) or browser.look(_LONG_LOOK_S, until=bool)
        if not tables:
            raise Failure(next(iter(browser.other_versions()), NO_TABLE), ExitStatus.UNFINISHED)
    open_tables = [table for table in tables if table.is_open]
    if args.auto or args.engine or args.json:
        if len(open_tables) != 1:
            raise Failure("Nothing is asked with --auto or --json; give the table's code.")
        return TableCode(open_tables[0].number)
    return _ask(tables, options.look(args).fitted())


def describe(table: "Nearby") -> str:
    return f"{table.number:>4}  {table.notice.host}'s table: {facts(table, table.notice.rules)}"


def facts(table: "Nearby", rules: Sequence[str]) -> str:
    """What a list of tables says of one, after its number and host."""
    notice = table.notice
    parts = ["playing"] if notice.started else []
    if notice.people:
        parts.append(f"{notice.people} in the room")
    else:
        seats = "seat" if notice.free_seats == 1 else "seats"
        parts.append(f"{notice.free_seats} {'bot' if notice.started else 'free'} {seats}")
    parts.append("no code needed" if table.is_open else "ask for the code")
    return ", ".join([*parts, *rules])


def _ask(tables: "list[Nearby]", look: Look) -> "TableCode":
    from p2p_hearts.api.nearby import TableCode
    from p2p_hearts.console.stdio import ask

    print("Tables nearby:", *map(describe, tables), sep="\n")
    only = tables[0] if len(tables) == 1 else None
    while True:
        typed = ask("Enter to go there:" if only and only.is_open else "Table code:", look)
        if typed is None:
            raise Failure("No table was chosen; run `p2p-hearts join CODE`.")
        if only and not typed[:1].isdecimal():
            typed = f"{only.number} {typed}"
        try:
            return TableCode.parse(typed)
        except hearts.BadArgument as error:
            print(error, file=sys.stderr)
