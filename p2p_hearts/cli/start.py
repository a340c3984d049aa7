"""`p2p-hearts` alone: the start screen, which leads to a table or a replay."""

import argparse
import contextlib
from collections.abc import Generator
from contextlib import ExitStack
from dataclasses import asdict, replace
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import p2p_hearts as hearts
from p2p_hearts.api.stored import change_settings, settings, usual_name
from p2p_hearts.cli import options
from p2p_hearts.cli.process import ExitStatus
from p2p_hearts.console.start.menu import (
    PRACTICE,
    NearbyTable,
    Option,
    Preferences,
    Services,
    StartChoice,
    Survey,
)
from p2p_hearts.console.start.run import run_start

if TYPE_CHECKING:
    from p2p_hearts.api.seat import SeatOptions

_LATEST = 20
_MOST_CLUBS = 9  # each has a digit
_WHEN = "%a %d %b %H:%M"
_LOOK_S = 0.2
_LOOKS_BEFORE_ADVICE = 15


def run(args: argparse.Namespace) -> ExitStatus:
    """Show the start screen, and again after practice, a replay, or a table not reached."""
    stored = settings()
    current = Preferences(usual_name(), stored.level, stored.rules, options.look(args))
    notice = ""

    def save(new: Preferences) -> None:
        """Save only what was changed, so that a passing `--ascii` does not become a setting."""
        nonlocal current
        old, current = _flat(current), new
        change_settings(**{key: value for key, value in _flat(new).items() if value != old[key]})

    while True:
        services = Services(save, _games, _look_around, _check_code, _clubs)
        choice, current = run_start(current, services, notice)
        if choice is None:
            return ExitStatus.DONE
        try:
            status, notice = _follow(choice, current), ""
        except hearts.Error as failure:
            notice = str(failure)
            continue
        if choice.action not in (*PRACTICE, "replay"):
            return status


def _flat(chosen: Preferences) -> dict[str, object]:
    return {"name": chosen.name, "level": chosen.level, "rules": chosen.rules} | asdict(chosen.look)


def _follow(choice: StartChoice, current: Preferences) -> ExitStatus:
    if choice.action in PRACTICE:
        _practise(choice, current)
        return ExitStatus.DONE
    if choice.action == "replay":
        from p2p_hearts.cli.analysis import replay

        return replay(Path(choice.target), current.look)
    from p2p_hearts.cli.attending import attend, first_name

    if choice.action in ("host", "join") and (name := first_name(current.look)):
        current = replace(current, name=name)
    return attend(_sit_down(choice, current), current.look)


def _practise(choice: StartChoice, current: Preferences) -> None:
    """A lesson, puzzles, the deal of the day, the coach or the record. None of them is a game."""
    from p2p_hearts.api import practice
    from p2p_hearts.cli.transcripts import progress
    from p2p_hearts.console.replay.run import run_practice, run_report

    look, name = current.look.fitted(), current.name
    if choice.action == "learn":
        run_practice(practice.Logbook.load().lesson(int(choice.target), name), look)
    elif choice.action == "daily":
        run_practice(practice.Logbook.load().deal_of(date.today(), name), look)
    elif choice.action == "puzzles":
        with ExitStack() as stack:
            with progress("Finding puzzles") as show:
                puzzles = stack.enter_context(practice.Logbook.load().puzzles(name, show))
            run_practice(puzzles, look)
    else:
        with progress("Coaching") as show:
            hands = practice.judged_hands(None, None, show)
        if choice.action == "record":
            run_report("Your record", practice.Logbook.load().record(hands, date.today()), {}, look)
            return
        if not hands:
            raise hearts.NoGame("Finish a hand first, and the coach will go over it.")
        sections, habits = practice.coaching(hands)
        offers = {str(n): "practise that habit" for n in range(1, habits + 1)}
        while number := run_report("Coach", sections, offers, look):
            run_practice(practice.habit_practice(hands, int(number)), look)


def _sit_down(choice: StartChoice, current: Preferences) -> "hearts.Table | hearts.Party":
    seat: SeatOptions = {"name": current.name, "paced": True}
    usual, level = settings().rule_words, current.level
    if current.rules != hearts.Rules.parse(usual):  # they were changed here, and could not be saved
        usual = current.rules.words()
    match choice:
        case StartChoice("host", "party"):
            return hearts.party(usual_rules=usual, level=level, **seat)
        case StartChoice("host", "club", club):
            return hearts.party(club=club, level=level, **seat)
        case StartChoice("host", way):
            is_open, watched = way == "open", way == "spectators"
            return hearts.party(
                one_table=True,
                usual_rules=usual,
                level=level,
                open=is_open,
                spectators=watched,
                **seat,
            )
        case StartChoice("join" | "watch", code):
            return hearts.enter(code, watching=choice.action == "watch", **seat)
        case StartChoice("resume", game, name):
            seat["name"] = name
            return hearts.come_back(game, **seat)
    return hearts.solo(usual_rules=usual, level=level, **seat)


def _games(action: str) -> list[Option]:
    return {"resume": _unfinished, "replay": _played, "learn": _lessons}[action]()


def _lessons() -> list[Option]:
    """A row for each lesson. Its value is its place among them."""
    from p2p_hearts.api.practice import Logbook

    return [
        Option(str(place), title, f"{about} ✓" if finished else about, str(place + 1))
        for place, (title, about, finished) in enumerate(Logbook.load().syllabus())
    ]


def _clubs() -> list[Option]:
    """A row for the next night of each club, which has the rules of its last."""
    from p2p_hearts.api.stored import home_at
    from p2p_hearts.present.help import rules_in_brief

    clubs = hearts.clubs()[:_MOST_CLUBS] if home_at(None).has_clubs() else []
    return [
        Option("club", club.label, ", ".join(rules_in_brief(club.rules)), str(n), name=club.label)
        for n, club in enumerate(clubs, start=1)
    ]


def _unfinished() -> list[Option]:
    """A row for each game to resume. Its value is the game's id, and its name the seat's."""
    rows = []
    for seat in hearts.unfinished()[:_LATEST]:
        others = ", ".join(name for name in seat.players if name != seat.name)
        when = seat.last_played.strftime(_WHEN)
        rows.append(Option(seat.game, when, f"{seat.name} with {others}", name=seat.name))
    return rows


def _played() -> list[Option]:
    """A row for each game to replay. Its value is the transcript's path."""
    from p2p_hearts.api.records import players_of

    rows = []
    for path in hearts.transcripts()[:_LATEST]:
        with contextlib.suppress(OSError):
            if names := players_of(path):
                when = datetime.fromtimestamp(path.stat().st_mtime).strftime(_WHEN)
                rows.append(Option(str(path), when, ", ".join(names)))
    return rows


def _check_code(text: str) -> str:
    from p2p_hearts.api.nearby import TableCode

    return str(TableCode.parse(text))


def _look_around() -> Generator[Survey, None, None]:
    from itertools import count

    from p2p_hearts.cli.nearby import NO_TABLE, facts
    from p2p_hearts.present.help import rules_in_brief

    try:
        with hearts.browse() as browser:
            for looks in count():
                tables = tuple(
                    NearbyTable(
                        str(table.number),
                        f"{table.number:>2}  {table.notice.host}'s table",
                        facts(table, rules_in_brief(table.notice.rules)),
                        is_open=table.is_open,
                    )
                    for table in browser.look(_LOOK_S)
                )
                lonely = looks >= _LOOKS_BEFORE_ADVICE and not tables
                advice = NO_TABLE if lonely else ""
                yield Survey(tables, next(iter(browser.other_versions()), advice))
    except hearts.NetworkError as error:
        yield Survey(remark=str(error))
