"""A whole night in plain lines, for a screen reader or a pipe."""

import threading
from collections.abc import Iterator
from dataclasses import replace

from p2p_hearts.console.evening import orders
from p2p_hearts.console.evening.link import Party, Services
from p2p_hearts.console.look import Look
from p2p_hearts.console.plain.narrator import spoken
from p2p_hearts.console.plain.run import run_lines
from p2p_hearts.console.plain.stdio import KEYBOARD, LONGEST_WAIT_S, write
from p2p_hearts.console.replay.lines import ReplayLines
from p2p_hearts.evening.commands import Leave
from p2p_hearts.evening.view import Chat, PartyUpdate, PartyView, Ranked, RoundCalled, Seated, State
from p2p_hearts.peer.view import Ended, Note, Outcome
from p2p_hearts.present import room_words
from p2p_hearts.review.section import as_lines
from p2p_hearts.wire.phrases import listed


def told(old: PartyView, update: PartyUpdate) -> Iterator[str]:
    """The event, and whatever else has changed that a listener would want to know."""
    view = update.view
    if view.people and not old.people:
        yield f"The code is {view.code}."
        yield f"Friends run: p2p-hearts join {view.code}"
        yield orders.who(view)
        yield from [orders.HELP] * (view.me is not None)
    if view.me and view.me.calls and not (old.me and old.me.calls):
        yield orders.HOST_HELP
    if view.people and (
        not old.people or room_words.terms(view.agenda) != room_words.terms(old.agenda)
    ):
        yield from map(spoken, room_words.terms(view.agenda))
    yield from _comings_and_goings(old, view) if old.people else ()
    match update.event:
        case RoundCalled(number, tables, first):
            yield f"{room_words.round_word(view.agenda).capitalize()} {number}."
            yield from (f"Table {n}: {listed(names)}." for n, names in enumerate(tables, first))
        case Ranked(round, players):
            section = room_words.standings(replace(view, standings=players))
            title = f"Standings after {room_words.round_word(view.agenda)} {round}"
            yield from as_lines([replace(section, title=title, notes=section.notes[: round == 1])])
        case Chat(name, text):
            yield f"{name} says: {text}"
        case Note(text):
            yield text
    finished = {table.transcript for table in old.tables}
    yield from (
        room_words.table_line(t, view)
        for t in view.tables
        if t.over and t.transcript not in finished
    )


def _comings_and_goings(old: PartyView, view: PartyView) -> Iterator[str]:
    before = {person.key: person for person in old.people}
    for person in view.people:
        was = before.pop(person.key, None)
        if was is None:
            yield f"{person.name} is here" + (f", via {person.lent_by}." if person.lent_by else ".")
        elif was.name != person.name:
            yield f"{was.name} is now {person.name}."
        elif person.cheat and not was.cheat:
            yield f"A transcript proves that {person.name} cheated."
        elif person.state is not was.state and person.state not in (State.PLAYING, State.UNDECIDED):
            yield f"{person.name} is {person.state.value}."
        if person.calls and was and not was.calls:
            yield f"{person.name} is now the host."
    yield from (f"{person.name} has left." for person in before.values() if not view.over)


def _what_next(view: PartyView) -> list[str]:
    if view.over:
        return [
            room_words.champion(view),
            *room_words.honours(view),
            *["Type quit to finish."] * bool(view.me),
        ]
    if view.me and view.me.state is State.PLAYING:
        return []
    is_asked = view.me and view.me.state is State.UNDECIDED and view.status.endswith("?")
    return [view.status + " Type in or out." * bool(is_asked)] if view.people else []


class NightLines:
    def __init__(self, party: Party, look: Look, services: Services, auto: bool) -> None:
        self._party, self._look, self._services, self._auto = party, look, services, auto
        self._view, self._prompt = PartyView(), list[str]()
        self._stirred = threading.Event()

    def run(self) -> Ended:
        party = self._party
        party.on_change(self._stirred.set)
        for extra in self._services.extras.values():
            write(self._look, *(extra.lines() if extra.at_once else ()))
        while True:
            self._stirred.clear()
            while update := party.next_update(0):
                if isinstance(update.event, Ended):
                    return update.event
                write(self._look, *told(self._view, update))
                self._view = update.view
                if isinstance(update.event, Seated):
                    self._play()
            if self._prompt != (prompt := _what_next(self._view)):
                self._prompt = prompt
                write(self._look, *prompt)
            if not (self._view.people and self._hear()):
                self._stirred.wait(LONGEST_WAIT_S)

    def _play(self) -> None:
        if table := self._party.table:
            auto = self._auto or self._view.me is None
            ended = run_lines(table, self._look, auto=auto, hint=None, teach=False).ended
            write(self._look, *[ended.text] * (ended.outcome in (Outcome.STOPPED, Outcome.FRAUD)))
            self._prompt = []

    def _hear(self) -> bool:
        """Takes one typed line. At the end of the input, a player who cannot answer leaves."""
        if self._auto or self._view.me is None:
            return False
        KEYBOARD.wake = self._stirred.set
        if KEYBOARD.lines.empty():
            KEYBOARD.start()
            return False
        line, view = KEYBOARD.lines.get(), self._view
        try:
            if line is None:
                self._party.send(Leave(for_good=False))
            elif line.lower() == "replay":
                story, coach = self._services.open_game(orders.last_game(view))
                ReplayLines(story, self._look, coach).run()
                self._prompt = []
            else:
                for reply in orders.obey(self._party, view, self._services, line):
                    write(self._look, spoken(reply))
        except ValueError as error:
            write(self._look, str(error))
        return True
