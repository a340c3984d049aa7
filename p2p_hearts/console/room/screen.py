"""The full screen for a whole party: the room's keys, and a table or a replay over the room."""

from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

from p2p_hearts.console.drawing.canvas import Canvas
from p2p_hearts.console.drawing.keys import PASTE, Binding, dispatch
from p2p_hearts.console.drawing.panels import (
    Form,
    LineEdit,
    Lines,
    Page,
    Reader,
    paragraphs,
    talk_lines,
)
from p2p_hearts.console.help import ROOM_KEYS, help_pages
from p2p_hearts.console.look import Look
from p2p_hearts.console.replay.remarks import Remarks
from p2p_hearts.console.replay.screen import ReplayScreen
from p2p_hearts.console.room.options import AgendaDraft
from p2p_hearts.console.room.picture import RoomScene, Typing, draw_room
from p2p_hearts.console.rules_form import RulesDraft
from p2p_hearts.console.services import AddedPanel, PastGame, RoomServices
from p2p_hearts.console.table.hand import REACTION_S
from p2p_hearts.console.table.screen import TableScreen
from p2p_hearts.evening.view import State
from p2p_hearts.present import room_words
from p2p_hearts.present.paces import PACES
from p2p_hearts.present.prompt import Action
from p2p_hearts.present.room import PartyPresenter, Review, with_rules
from p2p_hearts.review.section import Section
from p2p_hearts.wire.text import MAX_CHAT_CHARS, MAX_NAME_CHARS, clean

_ROW_STEPS = {"up": -1, "down": 1, "wheel-up": -1, "wheel-down": 1}


class PartyScreen:
    """Draws a presenter, and turns keys into its actions. `ring` sounds the bell."""

    def __init__(
        self,
        presenter: PartyPresenter,
        look: Look,
        ring: Callable[[], None],
        services: RoomServices,
    ) -> None:
        self.presenter, self.look = presenter, look
        self._room, self._ring, self._services = presenter.room, ring, services
        self._scene = RoomScene(presenter.room)
        self._scene.panel = next((each for each in services.panels.values() if each.at_once), None)
        self._table: TableScreen | None = None
        self._past: PastGame | None = None
        self._replay: ReplayScreen | None = None
        self._back_at = -REACTION_S

    @property
    def done(self) -> bool:
        return self._room.ended is not None

    def tick(self, now: float) -> float | None:
        presenter, scene = self.presenter, self._scene
        shown = presenter.advance(now)
        if presenter.table is not (self._table and self._table.presenter):
            self._change_table(now)
        if self._table:
            self._table.keep_up(has_news=any(update.event for update in shown))
        if not scene.confirming:
            scene.to_confirm = ""
        if self.done:
            self._put_the_past_away()
        elif self._replay and self._replay.done:
            self._close_replay()
        if self._past:
            self._past.tick()
            if scene.wants_replay:
                self._open_replay(self._past)
        return presenter.wait_s()

    def draw(self, canvas: Canvas) -> None:
        if other := self._on_top:
            other.draw(canvas)
        else:
            draw_room(canvas, self._scene, self._bindings())

    def press(self, key: str, now: float) -> None:
        scene = self._scene
        if other := self._on_top:
            other.press(key, now)
            if other is self._table:
                self.look = other.look
                self.presenter.manner = replace(self.presenter.manner, pace=PACES[self.look.pace])
        elif key == "enter" and now - self._back_at < REACTION_S:
            pass  # the second of two presses at game over must not answer for the next round
        elif not key.startswith(PASTE) and dispatch(self._bindings(), key):
            pass
        elif scene.typing:
            scene.typing.line.press(key)
        elif isinstance(scene.panel, Form):
            scene.panel.type(key)

    @property
    def _on_top(self) -> TableScreen | ReplayScreen | None:
        return self._table if self.presenter.on_show else self._replay

    def _change_table(self, now: float) -> None:
        if presenter := self.presenter.table:
            self._table = TableScreen(presenter, self.look, self._ring)
            self._scene.close()
            self._put_the_past_away()
        else:
            self._table, self._back_at = None, now

    # The room's keys

    def _bindings(self) -> list[Binding]:
        """The keys that work now, which are those of whatever lies on top."""
        scene, close = self._scene, self._scene.close
        cancel = [Binding("escape", "cancel", close), Binding("c-c", "", close)]
        if typing := scene.typing:
            done = partial(self._close_and, lambda: typing.enter(typing.line.text))
            return [Binding("enter", "done", done), *cancel]
        if scene.leaving:
            for_now = partial(self._close_and, partial(self._room.leave, for_good=False))
            for_good = partial(self._close_and, partial(self._room.leave, for_good=True))
            keys = [Binding("q", "leave for now", for_now), Binding("c-c", "", for_now)]
            return [*keys, Binding("x", "leave for good", for_good), *cancel]
        if action := scene.confirming:
            return [Binding("y", "yes", partial(self._close_and, action.command)), *cancel]
        if isinstance(scene.panel, Reader | Form):
            again = ("?", "tab", "c-c") if isinstance(scene.panel, Reader) else ("c-c",)
            return [*scene.panel.bindings(), *(Binding(key, "", close) for key in again)]
        if scene.panel:
            others = ("enter", "c-c", *self._services.panels)
            return [Binding("escape", "close", close), *(Binding(k, "", close) for k in others)]
        leave = [Binding("q", "quit", self._leave), Binding("c-c", "", self._leave)]
        return self._member_keys(leave) if scene.view.me else leave

    def _member_keys(self, leave: list[Binding]) -> list[Binding]:
        """Those that matter most come first, since the last give way in a small window."""
        room, view = self._room, self._room.view
        own, starting = self._bound(room.prompt.actions), self._bound(room.starting)
        is_in = view.me is not None and view.me.state is State.IN
        panels = self._services.panels.items()
        return [
            *([*starting, *own] if is_in else [*own, *starting]),
            *self._bound([*room.knowing, *room.keeping]),
            *self._game_keys(),
            Binding(
                "tab",
                "standings" if view.round else "season" if view.club else "",
                self._open_standings,
            ),
            Binding("/", "chat", partial(self._type, "Say: ", MAX_CHAT_CHARS, room.say)),
            *leave,
            *(Binding(key, panel.label, partial(self._show, panel)) for key, panel in panels),
            Binding("n", "name", partial(self._type, "Your name: ", MAX_NAME_CHARS, self._rename)),
            *self._bound(room.ending),
            *self._bound(room.editing(self._edit_options, self._edit_rules)),
            *self._person_keys(),
            *self._row_keys(),
            Binding("?", "help", self._open_help),
        ]

    def _game_keys(self) -> list[Binding]:
        keys = self._bound(self._room.watching.values())
        keys[1:] = [replace(key, label="") for key in keys[1:]]
        return keys + self._bound(self._room.looking_back(self._look_back))

    def _person_keys(self) -> list[Binding]:
        """The keys that act on the person under the cursor."""
        room, chosen = self._room, self._scene.chosen
        if chosen is None:
            return []
        moves = [replace(each, command=partial(self._move, each)) for each in room.moving(chosen)]
        return self._bound([*moves, *room.removing(chosen)])

    def _row_keys(self) -> list[Binding]:
        scene, rows = self._scene, len(self._room.rows)

        def go(row: int) -> None:
            scene.row = row % max(1, rows)

        return [
            *(Binding(key, "", partial(go, scene.row + step)) for key, step in _ROW_STEPS.items()),
            *(Binding(f"row:{row}", "", partial(go, row)) for row in range(rows)),
        ]

    def _bound(self, actions: Iterable[Action]) -> list[Binding]:
        return [Binding(each.key, each.label, partial(self._do, each)) for each in actions]

    def _do(self, action: Action) -> None:
        if action.warning:
            self._scene.to_confirm = action.id
        else:
            action.command()

    def _move(self, move: Action) -> None:
        """While the rows are seats, the cursor goes with whoever is moved."""
        scene, view = self._scene, self._room.view
        move.command()
        if not view.round:
            scene.row = (scene.row + 1) % view.agenda.rules.seats

    def _close_and(self, act: Callable[[], object]) -> None:
        self._scene.close()
        act()

    def _leave(self) -> None:
        if self._room.may_just_leave:
            self._room.leave(for_good=True)
        elif self._room.view.me:
            self._scene.leaving = True
        else:
            self._room.leave(for_good=False)

    def _show(self, panel: AddedPanel) -> None:
        self._scene.panel = panel

    def _type(self, prompt: str, limit: int, enter: Callable[[str], None]) -> None:
        self._scene.typing = Typing(prompt, LineEdit(limit), enter)

    def _rename(self, text: str) -> None:
        if name := clean(text, MAX_NAME_CHARS):
            self._room.rename(name)
            self._services.remember_name(name)

    # The panels that they open

    def _read(self, pages: dict[str, Page]) -> None:
        self._scene.panel = Reader(pages, self._scene.close)

    def _open_help(self) -> None:
        self._read(help_pages(self._room.view.agenda.rules, keys=ROOM_KEYS))

    def _open_standings(self) -> None:
        room = self._room

        def standings(columns: int) -> Lines:
            table = _section_lines([room_words.standings(room.view)], columns)[1:]
            return [*table, [], *paragraphs(room_words.honours(room.view), columns)]

        def season(columns: int) -> Lines:
            club = room.view.club
            return _section_lines([room_words.season(club)], columns) if club else []

        first: dict[str, Page] = {"Standings": standings}
        if room.view.club:
            first = first | {"Season": season} if room.view.round else {"Season": season}
        self._read(
            {
                **first,
                "Tables": lambda columns: paragraphs(room_words.tables(room.view), columns),
                "Rules": lambda columns: paragraphs(room_words.terms(room.view.agenda), columns),
                "Chat": partial(talk_lines, room.talk),
            }
        )

    def _edit_options(self) -> None:
        room, scene = self._room, self._scene
        draft = AgendaDraft(room.view.agenda, room.view.round)
        scene.panel = draft.form(room.set_agenda, scene.close)

    def _edit_rules(self) -> None:
        room, scene, agenda = self._room, self._scene, self._room.view.agenda
        scene.panel = RulesDraft(agenda.rules).form(
            lambda rules: room.set_agenda(with_rules(agenda, rules)), scene.close
        )

    def _look_back(self, review: Review, file: str) -> None:
        match review:
            case Review.VERDICT:
                self._open_verdict(file)
            case Review.REPLAY:
                self._ask_for_replay(file)
            case Review.COACH:
                self._open_coach(file)

    def _open_verdict(self, file: str) -> None:
        game = self._past_game(file)

        def verdict(columns: int) -> Lines:
            if game.story is None:
                return paragraphs([game.trouble or "Reading the transcript…"], columns)
            path = paragraphs([str(self._room.party.folder / file)], columns, "quiet")
            return [*_section_lines(game.story.report, columns), [], *path]

        self._read({"Your last game": verdict})

    def _open_coach(self, file: str) -> None:
        game = self._past_game(file)
        game.ask_coach(self._room.view.name_in_last_game)

        def advice(columns: int) -> Lines:
            rest = [game.trouble] if game.is_advised else ["The coach is thinking…"]
            return paragraphs(game.advice, columns) + paragraphs(
                filter(None, rest), columns, "quiet"
            )

        self._read({"Coach": advice})

    def _ask_for_replay(self, file: str) -> None:
        self._past_game(file)
        self._scene.wants_replay = True

    def _open_replay(self, game: PastGame) -> None:
        if not (game.story or game.trouble):
            return
        self._scene.wants_replay = False
        if game.story and game.story.chapters:
            remarks = Remarks(game.coach, self._worker, self.presenter.manner.wake)
            self._replay = ReplayScreen(game.story, self.look, remarks, self._room.view.code)
        else:
            self._room.talk.add(game.trouble or "No hand of that game was finished.")

    def _close_replay(self) -> None:
        self._replay = None

    @property
    def _worker(self) -> Executor:
        assert self.presenter.manner.worker, "a screen that opens finished games is given a worker"
        return self.presenter.manner.worker

    def _past_game(self, file: str) -> PastGame:
        """Open a finished game.

        Only one is held at a time, so that a long night does not fill the memory.
        """
        if self._past is None or self._past.file != file:
            self._put_the_past_away()
            self._past = PastGame(file, self._services, self._worker, self.presenter.manner.wake)
        return self._past

    def _put_the_past_away(self) -> None:
        self._close_replay()
        self._past, self._scene.wants_replay = None, False


def _section_lines(sections: Iterable[Section], columns: int) -> Lines:
    lines: Lines = []
    for section in sections:
        lines += [[], [(section.title, "title")]]
        for cells, text in zip(section.rows, section.table(columns), strict=True):
            lines.append([(text, "alert" if cells[-1] == room_words.CHEAT else "")])
        lines += paragraphs(section.notes, columns)
    return lines[1:]
