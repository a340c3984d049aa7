"""`p2p-hearts` alone: the start screen, which leads to the other commands."""

import argparse
from collections.abc import Generator
from dataclasses import asdict

from p2p_hearts.cli import preferences
from p2p_hearts.cli.status import Failure, Status
from p2p_hearts.console.start.menu import Choice, Option, Preferences, Services, Survey
from p2p_hearts.console.start.run import run_start

_LOOK_S = 0.2
_LOOKS_BEFORE_ADVICE = 15
_HOST_OPTIONS = {"code": [], "spectators": ["--spectators"], "open": ["--open"]}


def run(args: argparse.Namespace) -> Status:
    """After a lesson, a replay, or a table that was not reached, the start screen comes back."""
    stored = preferences.stored()
    current = Preferences(preferences.name(), stored.level, stored.rules, preferences.look(args))
    notice = ""

    def save(new: Preferences) -> None:
        """Only what was changed, so that a passing `--ascii` does not become a setting."""
        nonlocal current
        old, current = _flat(current), new
        preferences.store(**{key: value for key, value in _flat(new).items() if value != old[key]})

    while True:
        services = Services(save, _games, _look_around, _check_code)
        choice, current = run_start(current, services, notice)
        if choice is None:
            return Status.DONE
        try:
            status, notice = _follow(choice, current), ""
        except Failure as failure:
            notice = str(failure)
            continue
        if choice.action not in ("learn", "replay"):
            return status


def _flat(chosen: Preferences) -> dict[str, object]:
    return {"name": chosen.name, "level": chosen.level, "rules": chosen.rules} | asdict(chosen.look)


def _follow(choice: Choice, current: Preferences) -> Status:
    from p2p_hearts.cli import play
    from p2p_hearts.cli.main import build_parser

    words = ["play" if choice.action == "learn" else choice.action]
    words += ["--plain"] * current.look.plain + ["--ascii"] * current.look.ascii
    if choice.action == "host":
        words += _HOST_OPTIONS[choice.target]
    elif choice.target:
        words.append(choice.target)
    if choice.action == "resume":
        game, _, name = words.pop().partition(" ")
        words += [game, f"--name={name}"]
    args = build_parser(words).parse_args(words)
    return play.learn(args) if choice.action == "learn" else Status(args.run(args))


def _games(action: str) -> list[Option]:
    from p2p_hearts.cli.stored_games import played, unfinished

    return unfinished() if action == "resume" else played()


def _check_code(text: str) -> str:
    from p2p_hearts.net.code import TableCode

    return str(TableCode.parse(text))


def _look_around() -> Generator[Survey, None, None]:
    from itertools import count

    from p2p_hearts.cli.finding import NO_TABLE, facts
    from p2p_hearts.cli.options import bind_address
    from p2p_hearts.net.browse import Browser
    from p2p_hearts.net.events import NetworkError

    try:
        with Browser(bind_address()) as browser:
            for looks in count():
                tables = tuple(
                    Option(
                        f"{table.number}{'' if table.is_open else '-'}",
                        f"{table.number:>2}  {table.notice.host}'s table",
                        facts(table),
                    )
                    for table in browser.look(_LOOK_S)
                )
                lonely = looks >= _LOOKS_BEFORE_ADVICE and not tables
                yield Survey(tables, next(iter(browser.other_versions()), NO_TABLE * lonely))
    except NetworkError as error:
        yield Survey(remark=str(error))
