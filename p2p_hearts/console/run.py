"""The ways in: show a table or a party, on a full screen or in lines, until the person is done.

Each imports only what it shows, so that line mode, and a game against bots, start sooner.
"""

import contextlib
import sys
import time
from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from typing import TYPE_CHECKING

from p2p_hearts.console.lending import InterruptedScreen
from p2p_hearts.console.look import Look
from p2p_hearts.console.plain.table import TableLines
from p2p_hearts.console.stdio import KEYBOARD, write
from p2p_hearts.present.paces import PACES
from p2p_hearts.present.pacing import RunningTable
from p2p_hearts.present.table import Manner, TablePresenter
from p2p_hearts.system import LONGEST_WAIT_S

if TYPE_CHECKING:
    from p2p_hearts.advice import Coach
    from p2p_hearts.console.plain.room import PartyLines
    from p2p_hearts.console.services import RoomServices
    from p2p_hearts.present.room import RunningParty
    from p2p_hearts.review.story import Story


def run_table(
    table: RunningTable,
    look: Look,
    worker: Executor,
    *,
    auto: bool = False,
    coach: "Coach | None" = None,
) -> bool:
    """Returns whether the player wants a rematch. With `auto` nothing is asked."""
    look = look.fitted()
    if look.plain:
        return _table_in_lines(table, look, _manner_of_lines(look, auto, coach, worker))

    from p2p_hearts.console.drawing.terminal import Terminal
    from p2p_hearts.console.table.screen import TableScreen

    terminal = Terminal()
    manner = Manner(PACES[look.pace], auto, True, coach, worker, wake=terminal.wake)
    presenter = TablePresenter(table, manner)
    try:
        terminal.run(TableScreen(presenter, look, terminal.ring))
    except KeyboardInterrupt:
        if not presenter.follower.ended:
            raise
    return presenter.wants_rematch


def run_party(
    party: "RunningParty",
    look: Look,
    services: "RoomServices",
    worker: Executor,
    *,
    auto: bool = False,
    coach: "Coach | None" = None,
) -> None:
    """Returns when the person has left, or the room has closed. With `auto` nothing is asked."""
    look = look.fitted()
    if look.plain:
        _party_in_lines(party, look, services, _manner_of_lines(look, auto, coach, worker))
        return

    from p2p_hearts.console.drawing.terminal import Terminal
    from p2p_hearts.console.room.screen import PartyScreen
    from p2p_hearts.present.room import PartyPresenter

    terminal = Terminal()
    manner = Manner(PACES[look.pace], auto, True, coach, worker, wake=terminal.wake)
    screen = PartyScreen(PartyPresenter(party, manner), look, terminal.ring, services)
    services.interruption.on_change = terminal.wake
    terminal.run(InterruptedScreen(screen, services.interruption))


def _table_in_lines(table: RunningTable, look: Look, manner: Manner) -> bool:
    presenter = TablePresenter(table, manner)
    lines, follower = TableLines(presenter, partial(write, look), _bell(look)), presenter.follower
    while not follower.ended:
        try:
            _converse(lines, lambda: follower.ended)
        except KeyboardInterrupt:
            if presenter.leaving:
                raise
            presenter.leave(for_good=False)
    if sys.stdin.isatty():
        with contextlib.suppress(KeyboardInterrupt):
            lines.ask_how_to_go_on(partial(KEYBOARD.ask, look))
    return presenter.wants_rematch


def _party_in_lines(
    party: "RunningParty", look: Look, services: "RoomServices", manner: Manner
) -> None:
    from p2p_hearts.console.plain.room import PartyLines
    from p2p_hearts.present.room import PartyPresenter

    presenter = PartyPresenter(party, manner)

    def replay(story: "Story", coach: "Coach | None") -> None:
        from p2p_hearts.console.replay.lines import ReplayLines

        ReplayLines(story, look, coach).run()

    lines = PartyLines(presenter, partial(write, look), _bell(look), services, replay)
    for panel in services.panels.values():
        if panel.at_once:
            write(look, *panel.lines())
    _converse(lines, lambda: presenter.room.ended)


def _converse(lines: "TableLines | PartyLines", is_done: Callable[[], object]) -> None:
    """Take what is typed and tell what is new, waiting for either, until it is done.

    Typed lines come first, so that one typed before the turn is never taken as its answer.
    """
    while True:
        was_listening = lines.is_listening
        if was_listening and KEYBOARD.lines.empty():
            KEYBOARD.start()
        while was_listening and KEYBOARD.has_line():
            if (line := KEYBOARD.lines.get()) is None:
                lines.hear_no_more()
            else:
                lines.hear(line)
        wait_s = lines.tick(time.monotonic())
        if is_done():
            return
        if lines.is_listening == was_listening:
            KEYBOARD.wait(LONGEST_WAIT_S if wait_s is None else min(wait_s, LONGEST_WAIT_S))


def _manner_of_lines(look: Look, auto: bool, coach: "Coach | None", worker: Executor) -> Manner:
    pace = PACES[look.pace] if sys.stdout.isatty() else 0.0  # a pipe wants no pauses
    return Manner(pace, auto, False, coach, worker, waits_for_hints=True, wake=KEYBOARD.wake)


def _bell(look: Look) -> Callable[[], None]:
    def ring() -> None:
        if look.bell and sys.stdout.isatty():
            print("\a", end="", flush=True)

    return ring
