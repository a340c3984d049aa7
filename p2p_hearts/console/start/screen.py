"""The start screen on a full screen: its menu, its lists, and the tables nearby."""

import logging
import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Generic, TypeVar

from p2p_hearts.console.drawing.big import draw_big
from p2p_hearts.console.drawing.canvas import Box, Canvas, fit, width
from p2p_hearts.console.drawing.cards import LARGE, MEDIUM, Face, draw_card
from p2p_hearts.console.drawing.keys import Binding, dispatch, draw_header, draw_keys
from p2p_hearts.console.drawing.panels import Form, LineEdit, Reader, draw_lines, paragraphs
from p2p_hearts.console.help import help_pages
from p2p_hearts.console.rules_form import RulesDraft
from p2p_hearts.console.start.menu import (
    HOSTING,
    MENU,
    NOTHING,
    NearbyTable,
    Option,
    Preferences,
    Services,
    SettingsDraft,
    StartChoice,
    Survey,
)
from p2p_hearts.errors import Error
from p2p_hearts.rules import QUEEN_OF_SPADES, Card, Rules

_log = logging.getLogger(__name__)
_Row = TypeVar("_Row", bound=Option)


class Picker(Generic[_Row]):
    """A list of options to choose from."""

    def __init__(self, title: str, options: Sequence[_Row], pick: Callable[[_Row], None]) -> None:
        self.title = title
        self.options = options
        self._pick = pick
        self._row = 0

    @property
    def current(self) -> _Row | None:
        return self.options[min(self._row, len(self.options) - 1)] if self.options else None

    def bindings(self) -> list[Binding]:
        if not (current := self.current):
            return []
        rows = [(f"option:{row}", row) for row in range(len(self.options))]
        rows += [(option.key, row) for row, option in enumerate(self.options) if option.key]
        return [
            Binding("up", "choose", partial(self._move, -1)),
            Binding("down", "choose", partial(self._move, 1)),
            Binding("wheel-up", "", partial(self._move, -1)),
            Binding("wheel-down", "", partial(self._move, 1)),
            Binding("enter", "go", partial(self._pick, current)),
            *(Binding(key, "", partial(self._jump, row)) for key, row in rows),
        ]

    def _jump(self, row: int) -> None:
        self._row = row
        if current := self.current:
            self._pick(current)

    def _move(self, step: int) -> None:
        self._row = (self._row + step) % len(self.options)

    def draw(self, canvas: Canvas, area: Box) -> None:
        labels = max(width(option.label) for option in self.options)
        details = max(width(option.detail) for option in self.options)
        box = area.centred(labels + details + 13, len(self.options) + 2)
        self.draw_rows(canvas, canvas.panel(box, self.title))

    def draw_rows(self, canvas: Canvas, box: Box) -> None:
        top = max(0, min(self._row - box.height // 2, len(self.options) - box.height))
        labels = min(box.width // 2, max((width(o.label) for o in self.options), default=0))
        for row, option in enumerate(self.options[top : top + box.height], start=top):
            line = Box(box.x, box.y + row - top, box.width, 1)
            if option is self.current:
                canvas.fill(line, "gold")
                canvas.put(line.x, line.y, "▶")
            x = canvas.put(line.x + 2, line.y, f"{option.key}  " if option.key else "", "key")
            canvas.put(x, line.y, fit(option.label, labels), "strong")
            x += labels + 3
            canvas.put(x, line.y, fit(option.detail, line.right - x), "quiet")
            canvas.button(line, f"option:{row}")


_MAX_CODE_CHARS = 60
_FIELD_COLUMNS = 43
_COMMAND = "p2p-hearts join"  # stands before the code on the host's screen, so it may be pasted
_DEAF = "Listening for tables failed. Go back and try again, or type the whole code."


class Joining:
    """Listens for tables for as long as it is open, and takes a code."""

    def __init__(
        self, services: Services, choose: Callable[[StartChoice], None], wake: Callable[[], None]
    ) -> None:
        self._services = services
        self._choose = choose
        self._wake = wake
        self._survey = Survey()
        self._tables = Picker[NearbyTable]("", (), self._pick)
        self._code = LineEdit(_MAX_CODE_CHARS)
        self._picked = self._error = ""
        self._watching = False
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._listen, name="nearby", daemon=True)
        self._thread.start()

    def _listen(self) -> None:
        try:
            with closing(self._services.look_around()) as surveys:
                for survey in surveys:
                    if self._closed.is_set():
                        return
                    self._show(survey)
        except BaseException:
            _log.exception("Listening for tables failed.")
            self._show(Survey(remark=_DEAF))

    def _show(self, survey: Survey) -> None:
        if survey != self._survey:
            self._survey = survey
            self._wake()

    def close(self) -> None:
        self._closed.set()

    def bindings(self) -> list[Binding]:
        verb, other = ("watch", "play instead") if self._watching else ("join", "only watch")
        enter = [Binding("enter", verb, self._submit)] if self._code.text else []
        rest = [b for b in self._tables.bindings() if not (enter and b.key == "enter")]
        return [*enter, *rest, Binding("tab", other, self._toggle_watching)]

    def type(self, key: str) -> None:
        self._code.press(key)
        self._error = ""

    def _toggle_watching(self) -> None:
        self._watching = not self._watching

    def _pick(self, table: NearbyTable) -> None:
        self._picked, self._error = table.value, ""
        if table.is_open:
            self._join(table.value)

    def _how(self) -> str:
        table = self._tables.current
        if table and table.value == self._picked:
            return f"Now type the code on the host's screen: {table.value} and two words."
        return "Type the code on the host's screen, such as 7 maple otter."

    def _submit(self) -> None:
        typed = self._code.text.rpartition(_COMMAND)[2].strip()
        table = self._tables.current
        # Words alone are for the table under the cursor.
        self._join(f"{table.value}-{typed}" if table and typed[:1].isalpha() else typed)

    def _join(self, typed: str) -> None:
        try:
            code = self._services.check_code(typed)
        except ValueError as error:
            self._error = str(error)
        else:
            self._choose(StartChoice("watch" if self._watching else "join", code))

    def draw(self, canvas: Canvas, area: Box) -> None:
        self._tables.options = self._survey.tables
        title = "Tables to watch" if self._watching else "Tables nearby"
        box = canvas.panel(area.centred(76, max(5, len(self._tables.options)) + 8), title)
        self._tables.draw_rows(canvas, Box(box.x, box.y, box.width, box.height - 6))
        if not self._tables.options:
            canvas.put(box.x, box.y, "Listening…", "quiet")
        field = Box(box.x + 6, box.bottom - 5, min(box.width - 6, _FIELD_COLUMNS), 1)
        canvas.put(box.x, field.y, "Code", "strong")
        canvas.fill(field, "lit")
        self._code.draw(canvas, field.inset(1))
        told = self._error or self._survey.remark or self._how()
        lines = paragraphs([told], box.width, "alert" if self._error else "quiet")
        draw_lines(canvas, Box(box.x, box.bottom - 3, box.width, 3), lines)


_EMBLEM = [Card.parse("AH"), QUEEN_OF_SPADES]
_MOTTO = "No server, no account, nobody to trust."


class StartScreen:
    """The menu and its panels. When it is done, `choice` is what is wanted, or None to quit."""

    def __init__(
        self, preferences: Preferences, services: Services, wake: Callable[[], None], notice: str
    ) -> None:
        self.preferences = preferences
        self.look = preferences.look.fitted()
        self.choice: StartChoice | None = None
        self.done = False
        self._services = services
        self._wake = wake
        self._notice = notice
        self._menu = Picker("", MENU, lambda option: self._open(option.value))
        self._panel: Picker[Option] | Joining | Form | Reader | None = None
        self._draft: SettingsDraft | None = None

    def tick(self, now: float) -> float | None:
        """A look that is being edited shows at once."""
        self.look = (self._draft or self).preferences.look.fitted()
        return None

    def press(self, key: str, now: float) -> None:
        self._notice = ""
        if not dispatch(self._bindings(), key) and isinstance(self._panel, Form | Joining):
            self._panel.type(key)

    def _bindings(self) -> list[Binding]:
        quitting = Binding("c-c", "", lambda: self._choose(None))
        if isinstance(self._panel, Form | Reader):
            return [*self._panel.bindings(), quitting]
        if self._panel:
            return [*self._panel.bindings(), Binding("escape", "back", self._close), quitting]
        helping = Binding("?", "how to play", self._help)
        return [*self._menu.bindings(), helping, replace(quitting, key="q", label="quit"), quitting]

    def _open(self, action: str) -> None:
        def choose(option: Option) -> None:
            self._choose(StartChoice(action, option.value, option.name))

        if action == "host":
            self._panel = Picker("Host a table", [*self._services.clubs(), *HOSTING], choose)
        elif action == "join":
            self._panel = Joining(self._services, self._choose, self._wake)
        elif action in ("learn", *NOTHING):
            self._offer(action, choose)
        elif action == "rules":
            self._panel = RulesDraft(self.preferences.rules).form(
                lambda rules: self._keep(replace(self.preferences, rules=rules)), self._close
            )
        elif action == "settings":
            draft = self._draft = SettingsDraft(self.preferences)
            self._panel = Form(
                "Settings", draft.fields, lambda: self._keep(draft.preferences), self._close
            )
        else:
            self._choose(StartChoice(action))

    def _offer(self, action: str, choose: Callable[[Option], None]) -> None:
        try:
            options = self._services.games(action)
        except Error as error:
            self._notice = str(error)
            return
        if options:
            self._panel = Picker(action.title(), options, choose)
        else:
            self._notice = NOTHING[action]

    def _help(self) -> None:
        self._panel = Reader(help_pages(self.preferences.rules, first="Rules"), self._close)

    def _close(self) -> None:
        if isinstance(self._panel, Joining):
            self._panel.close()
        self._panel = self._draft = None

    def _keep(self, preferences: Preferences) -> None:
        self.preferences = preferences
        try:
            self._services.save(preferences)
        except ValueError as error:
            self._notice = str(error)

    def _choose(self, choice: StartChoice | None) -> None:
        self._close()
        self.choice, self.done = choice, True

    def draw(self, canvas: Canvas) -> None:
        window, mine = canvas.box, self.preferences
        notice = paragraphs([self._notice] if self._notice else [], window.width - 2, "alert")[:4]
        body = Box(0, 1, window.width, window.height - 2 - len(notice))
        rules = "standard rules" if mine.rules == Rules() else "your house rules"
        draw_header(
            canvas, Box(0, 0, window.width, 1), [mine.name, f"{mine.level} bots", rules], []
        )
        canvas.fill(body, "felt")
        if self._panel:
            self._panel.draw(canvas, body)
        else:
            self._draw_front(canvas, body)
        draw_lines(canvas, Box(1, body.bottom, window.width - 2, len(notice)), notice)
        draw_keys(canvas, Box(1, window.bottom - 1, window.width - 2, 1), self._bindings())

    def _draw_front(self, canvas: Canvas, body: Box) -> None:
        menu_rows = min(len(MENU) + 2, body.height)
        size = LARGE if body.height >= 30 and body.width >= 110 else MEDIUM
        title_rows = min(body.height - menu_rows, size.height + 4)
        block = body.centred(body.width, title_rows + menu_rows)
        self._menu.draw(canvas, Box(0, block.y + title_rows, body.width, menu_rows))
        if title_rows < 2:
            return
        if title_rows < size.height + 3 or body.width < 72:
            title = Box(0, block.y + 1, body.width, title_rows - 1)
            title = title.centred(body.width, 5 if canvas.ascii else 3)
            if not draw_big(canvas, title, "p2p hearts", "title"):
                canvas.centre(title, title.y + title.height // 2, "p2p-hearts", "title")
            return
        fan = Box(body.middle - 24 - size.width, block.y + 1, 2 * size.width + 3, size.height + 1)
        for place, card in enumerate(_EMBLEM):
            x = fan.right - (2 - place) * (size.width + 1)
            draw_card(canvas, x, fan.y + 1 - place, card, size, Face())
        title = Box(fan.right + 2, fan.y + (0 if canvas.ascii else size.height // 2 - 1), 41, 5)
        rows = draw_big(canvas, title, "p2p hearts", "title")
        canvas.centre(title, title.y + rows + 1, _MOTTO, "quiet")
