"""A whole party in plain lines: what is told in the room, and what can be typed there."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from p2p_hearts.advice import Coach
from p2p_hearts.console.plain import narrator
from p2p_hearts.console.plain.narrator import spoken
from p2p_hearts.console.plain.table import TableLines
from p2p_hearts.console.services import RoomServices
from p2p_hearts.evening.agenda import MAX_ROUNDS, Agenda, Fill, Order
from p2p_hearts.evening.view import (
    ChatHeard,
    PartyUpdate,
    PartyView,
    Ranked,
    RoundCalled,
    Seated,
    State,
)
from p2p_hearts.levels import LEVELS
from p2p_hearts.peer.view import Announcement, Ended, Outcome, Update
from p2p_hearts.present import room_words, words
from p2p_hearts.present.help import GLOSSARY, STRATEGY
from p2p_hearts.present.prompt import by_words, joined
from p2p_hearts.present.room import PartyPresenter, Review, with_bots, with_rules
from p2p_hearts.review.coaching import advice
from p2p_hearts.review.section import as_lines
from p2p_hearts.review.story import Story
from p2p_hearts.wire.phrases import listed
from p2p_hearts.wire.text import MAX_NAME_CHARS, clean, folded

_HELP = (
    "Type in, out, say TEXT, name NAME, who, tables, standings, rules, watch TABLE, verdict, "
    "replay, coach, quit (for now), or leave (for good)."
)
_HOST_HELP = (
    "As host also: start, end, bot, rule WORD, level LEVEL, rounds N, fill bots or uneven, "
    "order mix or leaders, move NAME, remove NAME."
)
_SYNONYMS = {"agree": "in", "rematch": "in", "exit": "quit"}
_OPTIONS = ("bot", "rule", "level", "rounds", "fill", "order")


class PartyLines:
    """The conversation with one presenter, with no I/O of its own.

    `ring` sounds the bell, and `replay` steps through a game until the person has seen enough.
    """

    def __init__(
        self,
        presenter: PartyPresenter,
        write: Callable[[str], None],
        ring: Callable[[], None],
        services: RoomServices,
        replay: Callable[[Story, Coach | None], None],
    ) -> None:
        self.presenter, self._room = presenter, presenter.room
        self._write, self._ring, self._services, self._replay = write, ring, services, replay
        self._view = PartyView()
        self._table: TableLines | None = None
        self._held: list[str] = []  # news of the room, until the person is back in it
        self._prompt: list[str] = []

    def tick(self, now: float) -> float | None:
        presenter = self.presenter
        for update in presenter.advance(now):
            if isinstance(update, PartyUpdate):
                self._tell_of_the_room(update)
            else:
                self._tell_of_the_table(update)
        if self._table:
            self._table.keep_up()
        if not presenter.table:
            self._table = None
            self._say_what_was_held()
            if self._prompt != (prompt := self._what_next()) and not self._room.ended:
                self._prompt = prompt
                self._say(*prompt)
        return presenter.wait_s()

    @property
    def is_listening(self) -> bool:
        """Whether a typed line can mean anything yet. Until then, lines wait."""
        is_somewhere = self.presenter.on_show or self._room.view.me
        return bool(is_somewhere) and not self.presenter.manner.auto

    def hear_no_more(self) -> None:
        """Leave for now, since the input has ended and the person can no longer answer."""
        self._room.leave(for_good=False)

    def hear(self, line: str) -> None:
        """Carry out a typed line, or say why not."""
        if self._table and self.presenter.on_show:
            self._table.hear(line)
            return
        try:
            self._obey(line)
        except ValueError as error:
            self._write(str(error))

    def _say(self, *lines: str) -> None:
        for line in lines:
            self._write(line)

    def _reply(self, lines: Iterable[str]) -> None:
        """Write each line as it comes, since the coach's come slowly."""
        for line in lines:
            self._write(spoken(line))

    def _say_what_was_held(self) -> None:
        self._say(*self._held)
        self._held.clear()

    def _tell_of_the_table(self, update: Update) -> None:
        self._say(*map(spoken, narrator.told(update)))
        if isinstance(update.event, Ended):
            if update.event.outcome in (Outcome.STOPPED, Outcome.FRAUD):
                self._write(update.event.text)
            self._say_what_was_held()

    def _tell_of_the_room(self, update: PartyUpdate) -> None:
        old, self._view = self._view, update.view
        self._held += _told(old, update)
        if isinstance(update.event, Seated) or not self._table:
            self._say_what_was_held()
        match update.event:
            case Seated() if self.presenter.table:
                self._table = TableLines(self.presenter.table, self._write, self._ring)
                self._prompt = []
                if self.presenter.table.is_final:
                    self._write(words.FINAL_IN_FULL)
            case ChatHeard(name, text):
                self._write(f"{name} says: {text}")
            case Announcement(text):
                self._write(text)

    def _what_next(self) -> list[str]:
        view, prompt = self._view, self._room.prompt
        if not view.people or (view.me and view.me.state is State.PLAYING and not view.over):
            return []
        said = [*prompt.details]
        said += (by_words([action]) for action in self._room.pointed_out)
        if not view.over:
            return [*said, joined(prompt.text, "Type in or out." if prompt.mine else "")]
        said += [prompt.text, *room_words.honours(view)]
        return [*said, "Type quit to finish."] if view.me else said

    def _obey(self, line: str) -> None:
        """Carry out a typed line. Raises `ValueError` with a sentence for the player."""
        room, view = self._room, self._room.view
        word, rest = narrator.split_line(line)
        word = _SYNONYMS.get(word, word)
        offered = [*room.actions, *room.looking_back(self._look_back)]
        actions = {folded(action.word): action for action in offered if action.word}
        if word == "watch" and not rest:
            rest = str(min(room.watching, default=""))
        if action := actions.get(folded(joined(word, rest))) or actions.get(word):
            action.command()
        elif word in ("quit", "leave"):
            room.leave(for_good=word == "leave")
        elif word == "say":
            room.say(rest)
        elif word == "name" and (name := clean(rest, MAX_NAME_CHARS)):
            room.rename(name)
            self._services.remember_name(name)
        elif word in _OPTIONS:
            if why_not := room.why_no_editing:
                raise ValueError(why_not)
            room.set_agenda(_amended(view, word, rest.lower()))
        elif why_not := room.why_closed(word):
            raise ValueError(why_not)
        else:
            self._reply(self._look_at(word))

    def _look_back(self, review: Review, file: str) -> None:
        story, coach = self._services.open_game(file)
        if review is Review.VERDICT:
            self._reply(as_lines(story.report))
        elif review is Review.COACH:
            self._reply(advice(story, coach, self._room.view.name_in_last_game))
        else:
            self._replay(story, coach)
            self._prompt = []

    def _look_at(self, word: str) -> list[str]:
        view, panels = self._room.view, self._services.panels.values()
        if panel := next((each for each in panels if each.label == word), None):
            return panel.lines()
        match word:
            case "":
                return self._what_next() or [view.status]
            case "who":
                return [_who(view), f"Friends run: p2p-hearts join {view.code}"]
            case "tables":
                return room_words.tables(view)
            case "standings":
                return [*as_lines([room_words.standings(view)]), *room_words.honours(view)]
            case "season" if view.club:
                return as_lines([room_words.season(view.club)])
            case "glossary" | "strategy":
                return narrator.defined(GLOSSARY if word == "glossary" else STRATEGY)
            case "rules":
                return room_words.terms(view.agenda)
        said = [_HELP, *(f"Also: {each.label}." for each in panels)]
        said += ["Also: season."] if view.club else []
        return [*said, _HOST_HELP] if self._room.is_host else said


def _told(old: PartyView, update: PartyUpdate) -> Iterator[str]:
    """The round, the standings, and whatever else has changed that a listener wants to know."""
    view = update.view
    if view.people and not old.people:
        yield f"The code is {view.code}."
        yield f"Friends run: p2p-hearts join {view.code}"
        yield _who(view)
        if view.me:
            yield _HELP
    if view.me and view.me.calls and not (old.me and old.me.calls):
        yield _HOST_HELP
    terms = room_words.terms(view.agenda)
    if view.people and (not old.people or terms != room_words.terms(old.agenda)):
        yield from map(spoken, terms)
    if old.people:
        yield from _comings_and_goings(old, view)
    match update.event:
        case RoundCalled(number, tables, first):
            yield f"{room_words.round_word(view.agenda).capitalize()} {number}."
            yield from (f"Table {n}: {listed(names)}." for n, names in enumerate(tables, first))
        case Ranked(round, players):
            section = room_words.standings(replace(view, standings=players))
            title = f"Standings after {room_words.round_word(view.agenda)} {round}"
            notes = section.notes[-1:] if round == 1 else ()
            yield from as_lines([replace(section, title=title, notes=notes)])
    finished = {table.transcript for table in old.tables}
    for table in view.tables:
        if table.over and table.transcript not in finished:
            yield room_words.table_line(table, view)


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


def _who(view: PartyView) -> str:
    notes = [
        (p.name, filter(None, [room_words.role(p, view), room_words.state(p)])) for p in view.people
    ]
    return "Here: " + "; ".join(f"{name} ({', '.join(said)})" for name, said in notes) + "."


def _amended(view: PartyView, word: str, value: str) -> Agenda:
    agenda, least = view.agenda, max(1, view.round)
    if word == "bot":
        return with_bots(agenda, 1)
    if word == "rule":
        return with_rules(agenda, agenda.rules.amended(value.split()))
    choices = {
        "level": {level: replace(agenda, level=level) for level in LEVELS},
        "fill": {each.name.lower(): replace(agenda, fill=each) for each in Fill},
        "order": {each.name.lower(): replace(agenda, order=each) for each in Order},
        "rounds": {str(n): replace(agenda, rounds=n) for n in range(least, MAX_ROUNDS + 1)},
    }[word]
    if value not in choices:
        known = f"{least} to {MAX_ROUNDS}" if word == "rounds" else " or ".join(choices)
        raise ValueError(f"After {word}, type {known}.")
    return choices[value]
