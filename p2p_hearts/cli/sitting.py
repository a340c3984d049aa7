"""What every command at a table does: open a session, show it, and offer a rematch."""

import argparse
import sys
from collections.abc import Callable
from dataclasses import replace

from p2p_hearts import bots
from p2p_hearts.cli import preferences
from p2p_hearts.cli.options import bind_address
from p2p_hearts.cli.running import running
from p2p_hearts.cli.status import Failure, Status
from p2p_hearts.net.code import TableCode
from p2p_hearts.net.events import NetworkError
from p2p_hearts.peer.hosting import Plan
from p2p_hearts.peer.machine import Conduct
from p2p_hearts.peer.view import Ended, Outcome
from p2p_hearts.rules import Card, SeatView
from p2p_hearts.runtime import opening
from p2p_hearts.runtime.home import FileTrouble, Home
from p2p_hearts.runtime.opening import Setup
from p2p_hearts.runtime.session import Session

Opener = Callable[[Setup], Session]

_STATUSES = {Outcome.FINISHED: Status.DONE, Outcome.FRAUD: Status.CHEATING}


def sit(args: argparse.Namespace, opener: Opener, *, teach: bool = False) -> Status:
    setup = _setup(args)
    try:
        session = opener(setup)
        while True:
            ended, again = _attend(session, args, teach)
            if not again:
                break
            # The extra copy belongs to the game that it was asked for.
            session = _rematch(replace(setup, transcript=None), session, args)
    except (FileTrouble, NetworkError) as error:
        raise Failure(str(error)) from error
    status = _STATUSES.get(ended.outcome, Status.UNFINISHED)
    if ended.outcome is Outcome.STOPPED and not ended.transcript:
        raise Failure(ended.text, status)
    if status is not Status.DONE:
        print(ended.text, file=sys.stderr)
    elif not args.json:
        print(ended.text)
    if ended.transcript and not args.json:
        print(f"Transcript: {ended.transcript}")
    return status


def _setup(args: argparse.Namespace) -> Setup:
    auto = args.auto or args.engine is not None
    if args.json and not (auto or args.watching):
        raise Failure("With --json nobody can be asked for a card; add --auto or --engine.")
    if args.engine is not None:
        try:
            bots.engine_arguments(args.engine)
        except bots.EngineFault as fault:
            raise Failure(str(fault)) from fault
    home = Home.find()
    return Setup(
        home,
        preferences.name(args.name),
        Conduct(auto, not args.json, args.watching, args.patience),
        args.level,
        args.think,
        args.transcript.absolute() if args.transcript else None,
        bind_address(args.bind),
        args.port,
    )


def _attend(session: Session, args: argparse.Namespace, teach: bool) -> tuple[Ended, bool]:
    """How the game ended, and whether the player wants another."""
    look = preferences.look(args)
    with running(session, args.engine):
        if args.json:
            from p2p_hearts.cli.json_lines import print_events

            return print_events(session), False
        from p2p_hearts.console.table import run_table

        auto = session.peer.machine.conduct.auto
        hint = _hint if session.code is None else None
        try:
            parting = run_table(session, look, auto=auto, hint=hint, teach=teach)
        except BrokenPipeError:
            raise
        except Exception as error:
            text = f"The screen failed ({error!r}). To go back: p2p-hearts resume"
            raise Failure(text, Status.UNFINISHED) from error
        return parting.ended, parting.rematch


def _hint(view: SeatView, passing: bool) -> tuple[tuple[Card, ...], str]:
    hint = bots.hint(view, passing)
    return hint.cards, hint.reason


def _rematch(setup: Setup, finished: Session, args: argparse.Namespace) -> Session:
    """The first person in seat order opens the lobby again, under the same code."""
    machine = finished.peer.machine
    charter = machine.chain.head.charter
    bots = len(charter.players) - len(charter.people)
    plan = Plan(charter.rules, bots, charter.terms.level, charter.terms.spectators)
    setup = replace(setup, name=machine.keys.name)
    if finished.code is None:
        return opening.alone(setup, plan)
    code = TableCode.parse(finished.code)
    if machine.seat == min(charter.people.values()):
        return opening.as_host(setup, plan, code=code)
    return opening.as_guest(setup, code, getattr(args, "at", None), rematch=True)
