"""What every command at a table does: show a running table, and say how it ended."""

import argparse
from collections.abc import Sequence

import p2p_hearts as hearts
from p2p_hearts import bots
from p2p_hearts.api.opening import rematch
from p2p_hearts.api.seat import SeatOptions
from p2p_hearts.cli import logs, preferences, streams
from p2p_hearts.cli.asking import first_name
from p2p_hearts.cli.displaying import guarding_the_screen, output_failed, print_events
from p2p_hearts.cli.running import running
from p2p_hearts.cli.status import Failure, Status
from p2p_hearts.console.look import Look
from p2p_hearts.peer.view import Outcome
from p2p_hearts.rules import Card, SeatView

_STATUSES = {Outcome.FINISHED: Status.DONE, Outcome.FRAUD: Status.CHEATING}


def seat_options(args: argparse.Namespace, may_ask: bool = True) -> SeatOptions:
    """With `may_ask`, somebody who has never given a name is asked for one."""
    if args.json and not (args.auto or args.engine is not None or args.watching):
        raise Failure("With --json nobody can be asked for a card; add --auto or --engine.")
    is_person = not (args.auto or args.engine is not None or args.watching)
    asked = may_ask and is_person and not args.name and first_name(preferences.look(args))
    return SeatOptions(
        name=asked or preferences.name(args.name),
        bot="auto" if args.auto and args.engine is None else None,
        engine=args.engine,
        stand_in=args.level,
        think_s=args.think,
        patience_s=args.patience,
        transcript=args.transcript,
        bind=args.bind,
        port=args.port,
        paced=not args.json,
    )


def chosen_look(args: argparse.Namespace) -> Look | None:
    """None with `--json`."""
    look = preferences.look(args)
    return None if args.json else look


def attend(
    table: "hearts.Table | hearts.Party",
    look: Look | None,
    *,
    teach: bool = False,
    web: bool = False,
) -> Status:
    """Show the table or party, or with no `look` print its events.

    With `web`, seats are lent to phones.
    """
    if not isinstance(table, hearts.Table):
        from p2p_hearts.cli.evening import attend_party

        return attend_party(table, look, web)
    if web:
        table.close()
        raise Failure("This game cannot move to a phone; start one with play --web or host --web.")
    while True:
        try:
            with running(table):
                again = _show(table, look, teach) if look else False
                if not look:
                    print_events(table)
        except OSError as error:
            output_failed(error)
            raise Failure(_ended(table).reason, Status.UNFINISHED) from error
        if teach and not _ended(table).error:
            return Status.DONE
        if not again:
            return _report(_ended(table), quietly=look is None)
        table = rematch(table)


def _ended(table: hearts.Table) -> hearts.Result:
    assert table.result, "the table has been closed"
    return table.result


def _show(table: hearts.Table, look: Look, teach: bool) -> bool:
    """Whether the player wants another game."""
    from p2p_hearts.console.table import run_table

    auto = bool(table.options.get("bot") or table.options.get("engine"))
    hint = _hint if table.code is None else None
    with guarding_the_screen():
        return run_table(table, look, auto=auto, hint=hint, teach=teach).rematch


def _hint(view: SeatView, passing: bool, names: Sequence[str]) -> tuple[tuple[Card, ...], str]:
    hint = bots.hint(view, passing, names)
    return hint.cards, hint.reason


def _report(result: hearts.Result, quietly: bool) -> Status:
    status = _STATUSES.get(result.outcome, Status.UNFINISHED)
    if type(result.error) is hearts.Error:
        streams.complain(logs.where_the_traceback_is())
    if result.outcome is Outcome.STOPPED and not result.transcript:
        raise Failure(result.reason, status)
    if status is not Status.DONE:
        streams.complain(result.reason)
    elif not quietly:
        print(result.reason)
    if result.transcript and not quietly:
        print(f"Transcript: {result.transcript}")
    return status
