"""Staying with a running party or table until it ends: its screen or events, and its phones."""

import argparse
import contextlib
import json
import signal
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Self

import p2p_hearts as hearts
from p2p_hearts.api.nearby import chosen_bind
from p2p_hearts.api.opening import rematch
from p2p_hearts.api.seat import UNTIMED, rules_from
from p2p_hearts.api.stored import choose_name, home_at, settings, usual_name
from p2p_hearts.cli import logs, options, process
from p2p_hearts.cli.process import ExitStatus, Failure, running
from p2p_hearts.console.lending import Interruption
from p2p_hearts.console.look import Look
from p2p_hearts.console.stdio import KEYBOARD, ask, write
from p2p_hearts.errors import with_way_back
from p2p_hearts.system import LONGEST_WAIT_S

if TYPE_CHECKING:
    from p2p_hearts.console.drawing.canvas import Box, Canvas
    from p2p_hearts.console.services import AddedPanel
    from p2p_hearts.web.server import PhoneServer

_HAND_OVER_S = 60  # for phones that are open to fetch the night; it usually takes a second or two
_FOR_ABSENT_S = 180  # for the others, if somebody is at the keyboard to call them
# After each write to a socket, the phones' thread may wait this long for the loop. Usually 5 ms.
_LENDING_SWITCH_S = 0.001
_STATUSES = {hearts.Outcome.FINISHED: ExitStatus.DONE, hearts.Outcome.FRAUD: ExitStatus.CHEATING}


def first_name(look: Look) -> str | None:
    """Ask somebody at a terminal who has never given a name, and remember it. Else None."""
    if settings().name or not (sys.stdin.isatty() and sys.stdout.isatty()):
        return None
    login = usual_name()
    return choose_name(ask(f"What is your name? (enter for {login})", look.fitted()) or login)


def attend(
    place: "hearts.Table | hearts.Party",
    look: Look | None,
    *,
    web: bool = False,
    web_port: int | None = None,
) -> ExitStatus:
    """Show the party or table until it ends, or with no `look` print its events.

    With `web` or a `web_port`, seats are lent to phones from the start.
    """
    web = web or web_port is not None
    if not isinstance(place, hearts.Table):
        return _attend_party(place, look, web, web_port)
    if web:
        place.close()
        raise Failure("This game cannot move to a phone; start one with play --web or host --web.")
    return _attend_table(place, look)


def _attend_party(
    party: "hearts.Party", look: Look | None, web: bool, web_port: int | None
) -> ExitStatus:
    with (
        _guarding_the_output(lambda: party.result.full_text if party.result else ""),
        Lending(party, look, web_port) as lending,
        running(party),
    ):
        if look:
            _show_party(party, look, lending, web)
        else:
            if web:
                lending.announce()
            _print_events(party)
    return _report_party(party, look)


def _show_party(party: "hearts.Party", look: Look, lending: "Lending", web: bool) -> None:
    from p2p_hearts.api.analysis import KeptCoach, party_game
    from p2p_hearts.console.run import run_party
    from p2p_hearts.console.services import RoomServices

    if web:
        lending.serve()
    panels = {} if party.watching else {"w": lending.panel(at_once=web)}
    services = RoomServices(partial(party_game, party), choose_name, panels, lending.interruption)
    with _guarding_the_screen():
        run_party(
            party, look, services, party.coach_worker, auto=_is_auto(party), coach=KeptCoach()
        )


def _report_party(party: "hearts.Party", look: Look | None) -> ExitStatus:
    from p2p_hearts.console.stdio import print_sections
    from p2p_hearts.present import room_words

    ended, view = party.result, party.view
    assert ended, "the party has been closed"
    if type(party.error) is hearts.Error:
        process.complain(logs.where_the_traceback_is())
    if look and view.standings:
        print_sections([replace(room_words.standings(view), notes=())], look.fitted())
        if view.over:
            write(look.fitted(), room_words.champion(view))
    if look:
        write(look.fitted(), *room_words.season_in_brief(view))
    if look and ended.transcript:
        print(f"Transcripts: {ended.transcript}")
    if ended.outcome is hearts.Outcome.STOPPED:
        raise Failure(ended.full_text, ExitStatus.UNFINISHED)
    if ended.outcome is not hearts.Outcome.FINISHED:
        process.complain(ended.full_text)
    return _STATUSES.get(ended.outcome, ExitStatus.UNFINISHED)


def _attend_table(table: hearts.Table, look: Look | None) -> ExitStatus:
    with _guarding_the_output(lambda: table.result.reason if table.result else ""):
        while True:
            with running(table):
                if not look:
                    _print_events(table)
                if not (look and _show_table(table, look)):
                    break
            table = rematch(table)
    assert table.result, "the table has been closed"
    return _report_table(table.result, quietly=look is None)


def _show_table(table: hearts.Table, look: Look) -> bool:
    """Show one game, and return whether the player wants another."""
    from p2p_hearts.api.analysis import KeptCoach
    from p2p_hearts.console.run import run_table

    with _guarding_the_screen():
        return run_table(table, look, table.coach_worker, auto=_is_auto(table), coach=KeptCoach())


def _report_table(result: hearts.Result, quietly: bool) -> ExitStatus:
    status = _STATUSES.get(result.outcome, ExitStatus.UNFINISHED)
    if type(result.error) is hearts.Error:
        process.complain(logs.where_the_traceback_is())
    if result.outcome is hearts.Outcome.STOPPED and not result.transcript:
        raise Failure(result.reason, status)
    if status is not ExitStatus.DONE:
        process.complain(result.reason)
    elif not quietly:
        print(result.reason)
    if result.transcript and not quietly:
        print(f"Transcript: {result.transcript}")
    return status


def _is_auto(place: "hearts.Table | hearts.Party") -> bool:
    return bool(place.options.get("bot") or place.options.get("engine"))


def _print_events(source: "hearts.Table | hearts.Party") -> None:
    with contextlib.suppress(hearts.Error):  # which its result holds too
        for event in source:
            _print_json(event)


def _print_json(event: "hearts.events.Event") -> None:
    line = json.dumps(event.as_json(), separators=(",", ":")) + "\n"
    print(line, end="", flush=True)  # in one piece, since the phones' thread prints too


@contextlib.contextmanager
def _guarding_the_output(how_it_ended: Callable[[], str]) -> Iterator[None]:
    """End as an unfinished game if standard output cannot be written."""
    try:
        yield
    except OSError as error:
        process.give_up_output()
        if not process.is_reader_gone(error):
            process.complain(f"Standard output cannot be written ({error.strerror}).")
        raise Failure(how_it_ended(), ExitStatus.UNFINISHED) from error


@contextlib.contextmanager
def _guarding_the_screen() -> Iterator[None]:
    """Log a fault in the screen, and tell the player the way back."""
    try:
        yield
    except OSError:
        raise
    except Exception as error:
        text = with_way_back(logs.crashed(error, "The screen failed"))
        raise Failure(text, ExitStatus.UNFINISHED) from error


class Lending:
    """The phones of a running party. Nothing is served until the address is asked for."""

    def __init__(self, party: "hearts.Party", look: Look | None, port: int | None = None) -> None:
        self.interruption = Interruption()
        self._party, self._look, self._port = party, look, port
        self._server: PhoneServer | None = None

    def __enter__(self) -> Self:
        from p2p_hearts.web.register import forget_old_guests, party_venue

        forget_old_guests(home_at(None), resumed=party_venue(self._party.place_id))
        if not self._look or self._look.fitted().plain:
            _interrupt_in_lines(self.interruption, self._look)
        return self

    def __exit__(self, *error: object) -> None:
        if not self._server:
            return
        ended = self._party.result
        is_for_good = ended is not None and not ended.way_back
        try:
            with contextlib.suppress(KeyboardInterrupt):
                self._hand_over(self._server, is_for_good)
        finally:
            self._server.close(forget=is_for_good)

    def _hand_over(self, server: "PhoneServer", is_for_good: bool) -> None:
        """Stay until the phones have the night, and say whose have not."""
        from p2p_hearts.present.room_words import lack_the_night

        lacking = server.hand_over(_HAND_OVER_S)
        if lacking and is_for_good and self._look and sys.stdin.isatty():
            _interrupt_in_lines(self.interruption, self._look)
            write(
                self._look.fitted(),
                f"{lack_the_night(lacking)} Ask them to open the page.",
                f"Waiting for up to {_FOR_ABSENT_S // 60} minutes; Ctrl-C stops.",
            )
            lacking = server.hand_over(_FOR_ABSENT_S, for_absent=True)
        if lacking:
            process.complain(f"{lack_the_night(lacking)} Their games are in {self._party.folder}")

    @property
    def was_serving(self) -> bool:
        """Whether seats were being lent before the crash or stop that this run resumes from."""
        from p2p_hearts.web.register import party_venue, register_path

        return register_path(home_at(None), party_venue(self._party.place_id)).exists()

    def serve(self) -> "PhoneServer":
        """Start the server, unless it is running. Raises `hearts.Error`."""
        from p2p_hearts.web.party import PartyVenue
        from p2p_hearts.web.server import PhoneServer

        bind = chosen_bind(self._party.options.get("bind"))
        if not self._server:
            venue, ask = PartyVenue(self._party), self.interruption.ask
            self._server = PhoneServer(venue, home_at(None), bind, self._port, ask)
            self._server.while_asking = KEYBOARD.take_words
            sys.setswitchinterval(_LENDING_SWITCH_S)
        return self._server

    def announce(self) -> None:
        _announce(self.serve(), self._look)

    def panel(self, at_once: bool) -> "AddedPanel":
        """The invitation as a panel of the room's screen."""
        from p2p_hearts.console.lending import draw_invitation, draw_trouble
        from p2p_hearts.console.services import AddedPanel

        look = (self._look or Look()).fitted()

        def draw(canvas: "Canvas", box: "Box") -> None:
            try:
                draw_invitation(canvas, box, self.serve().invitation(), look)
            except hearts.Error as trouble:
                draw_trouble(canvas, box, str(trouble))

        def lines() -> list[str]:
            try:
                self.announce()  # which colours the code, as the room's own lines would not
            except hearts.Error as trouble:
                return [str(trouble)]
            return []

        return AddedPanel("phones", draw, lines, at_once)


def _interrupt_in_lines(interruption: Interruption, look: Look | None) -> None:
    if sys.platform != "win32":  # a job in the background must not stop because a guest asks
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)
    if look:
        interruption.tell_in_lines(partial(write, look.fitted()))
    else:
        interruption.tell_in_lines(lambda text: _print_json(hearts.events.Note(text)))


def _announce(server: "PhoneServer", look: Look | None) -> None:
    """Print the invitation, now and whenever it changes."""
    from p2p_hearts.console.lending import print_invitation

    server.on_new_invitation = partial(_announce, server, look)
    if look:
        print_invitation(server.invitation(), look.fitted())
    else:
        _print_json(hearts.events.Web(server.invitation().url))


def lend_bot_games(args: argparse.Namespace, look: Look | None) -> ExitStatus:
    """Serve games against bots to browsers, and show only the address here, until stopped."""
    from p2p_hearts.web.alone import BotGames
    from p2p_hearts.web.register import forget_old_guests
    from p2p_hearts.web.server import PhoneServer

    if args.engine is not None or args.transcript:
        raise Failure(
            "With --web the games are played in browsers; leave out --engine and --transcript."
        )

    def finished(result: hearts.Result) -> None:
        if look:
            print(f"A game has ended. Transcript: {result.transcript}", flush=True)
        else:
            end = hearts.events.End(result.totals, result.winner, result.transcript, result.winners)
            _print_json(end)

    stored, home = settings(), home_at(None)
    rules = rules_from(options.rule_words(args), [*UNTIMED, *stored.rule_words])
    level = args.level or stored.level
    venue = BotGames(choose_name(args.name), home, rules, level, args.think, finished)
    forget_old_guests(home)
    interruption = Interruption()
    _interrupt_in_lines(interruption, look)
    serving = _Serving(PhoneServer(venue, home, chosen_bind(None), args.web_port, interruption.ask))
    serving.server.while_asking = KEYBOARD.take_words
    with running(serving):
        if look:
            print("Each browser gets its own table of bots. Ctrl-C stops; run this again to go on.")
        _announce(serving.server, look)
        while not serving.asked_to_stop:
            time.sleep(LONGEST_WAIT_S)
    return ExitStatus.DONE


class _Serving:
    """A server as something that signals can stop."""

    result = None

    def __init__(self, server: "PhoneServer") -> None:
        self.server, self.close, self.asked_to_stop = server, server.close, False

    def leave(self) -> None:
        self.asked_to_stop = True
