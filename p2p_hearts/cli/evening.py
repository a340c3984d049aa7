"""What every command at a party does: show the running room, and say how the night ended."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import p2p_hearts as hearts
from p2p_hearts.cli import logs, preferences, streams
from p2p_hearts.cli.displaying import guarding_the_screen, output_failed, print_events
from p2p_hearts.cli.lending import Lending
from p2p_hearts.cli.running import running
from p2p_hearts.cli.status import Failure, Status
from p2p_hearts.console.look import Look
from p2p_hearts.levels import expert_knows
from p2p_hearts.peer.view import Outcome

if TYPE_CHECKING:
    from p2p_hearts.review.story import Coach, Story


def attend_party(party: hearts.Party, look: Look | None, web: bool = False) -> Status:
    """Show the party or, with no `look`, print its events. `web` lends seats from the start."""
    try:
        with Lending(party, look) as lending, running(party):
            if web:
                lending.serve()
            if look:
                _show(party, look, lending, web)
            else:
                if web:
                    lending.announce()
                print_events(party)
    except OSError as error:
        output_failed(error)
        raise Failure(party.result.full_text if party.result else "", Status.UNFINISHED) from error
    return _report(party, look)


def _show(party: hearts.Party, look: Look, lending: Lending, web: bool) -> None:
    from p2p_hearts.console.evening.link import Services
    from p2p_hearts.console.evening.run import run_party

    auto = bool(party.options.get("bot") or party.options.get("engine"))
    extras = {} if party.session.owner.arrival.watching else {"w": lending.panel(at_once=web)}
    services = Services(partial(_open_game, party), preferences.name, extras)
    with guarding_the_screen():
        run_party(party, look, services, auto=auto)


def _open_game(party: hearts.Party, file: str) -> "tuple[Story, Coach | None]":
    from p2p_hearts.review.coaching import coach
    from p2p_hearts.review.report import plain_report
    from p2p_hearts.review.telling import tell

    found = party.audit(file)
    story = replace(tell(found), report=plain_report(found))
    return story, coach if expert_knows(found.parts[0].charter.rules) else None


def _report(party: hearts.Party, look: Look | None) -> Status:
    from p2p_hearts.console.plain.stdio import write
    from p2p_hearts.present import room_words
    from p2p_hearts.review.section import as_lines

    ended, view = party.result, party.view
    assert ended, "the party has been closed"
    if type(party.session.owner.failure) is hearts.Error:
        streams.complain(logs.where_the_traceback_is())
    if look and view.standings:
        table = as_lines([room_words.standings(view)])[:-1]
        write(look.fitted(), *table, *[room_words.champion(view)] * view.over)
    if look and ended.transcript:
        print(f"Transcripts: {ended.transcript}")
    if ended.outcome is Outcome.STOPPED:
        raise Failure(ended.full_text, Status.UNFINISHED)
    if ended.outcome is Outcome.FINISHED:
        return Status.DONE
    streams.complain(ended.full_text)
    return Status.UNFINISHED
