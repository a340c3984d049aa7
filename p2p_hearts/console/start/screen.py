"""The start screen's state, keys and picture."""

from collections.abc import Callable
from dataclasses import replace

from p2p_hearts.console.drawing.big import draw_big
from p2p_hearts.console.drawing.canvas import Box, Canvas
from p2p_hearts.console.drawing.cards import LARGE, MEDIUM, Face, draw_card
from p2p_hearts.console.drawing.keys import Binding, dispatch, draw_header, draw_keys
from p2p_hearts.console.drawing.panels import Form, Reader, draw_lines, paragraphs
from p2p_hearts.console.forms import RulesDraft
from p2p_hearts.console.help import help_pages
from p2p_hearts.console.start.joining import Joining
from p2p_hearts.console.start.menu import (
    HOSTING,
    MENU,
    NOTHING,
    Choice,
    Preferences,
    Services,
    SettingsDraft,
)
from p2p_hearts.console.start.picker import Picker
from p2p_hearts.rules import QUEEN_OF_SPADES, Card, Rules

_EMBLEM = [Card.parse("AH"), QUEEN_OF_SPADES]
_MOTTO = "No server, no account, nobody to trust."


class StartScreen:
    """When it is done, `choice` is what the player wants, or None to quit."""

    def __init__(
        self, preferences: Preferences, services: Services, wake: Callable[[], None], notice: str
    ) -> None:
        self.preferences = preferences
        self.look = preferences.look.fitted()
        self.choice: Choice | None = None
        self.done = False
        self._services = services
        self._wake = wake
        self._notice = notice
        self._menu = Picker("", MENU, self._open)
        self._panel: Picker | Joining | Form | Reader | None = None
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
        def choose(target: str) -> None:
            self._choose(Choice(action, target))

        if action == "host":
            self._panel = Picker("Host a table", HOSTING, choose)
        elif action == "join":
            self._panel = Joining(self._services, self._choose, self._wake)
        elif action in NOTHING and (games := self._services.games(action)):
            self._panel = Picker(action.title(), games, choose)
        elif action in NOTHING:
            self._notice = NOTHING[action]
        elif action == "rules":
            self._panel = RulesDraft(self.preferences.rules).form(
                lambda rules: self._keep(replace(self.preferences, rules=rules)), self._close
            )
        elif action == "settings":
            self._draft = SettingsDraft(self.preferences)
            self._panel = Form("Settings", self._draft.fields, self._close_settings)
        else:
            choose("")

    def _help(self) -> None:
        self._panel = Reader(help_pages(self.preferences.rules, first="Rules"), self._close)

    def _close(self) -> None:
        if isinstance(self._panel, Joining):
            self._panel.close()
        self._panel = self._draft = None

    def _close_settings(self, kept: bool) -> None:
        if kept and self._draft:
            self._keep(self._draft.preferences)
        self._close()

    def _keep(self, preferences: Preferences) -> None:
        self.preferences = preferences
        try:
            self._services.save(preferences)
        except ValueError as error:
            self._notice = str(error)

    def _choose(self, choice: Choice | None) -> None:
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
        menu_rows = len(MENU) + 2
        size = LARGE if body.height >= 30 and body.width >= 110 else MEDIUM
        title_rows = min(body.height - menu_rows, size.height + 4)
        block = body.centred(body.width, title_rows + menu_rows)
        self._menu.draw(canvas, Box(0, block.y + title_rows, body.width, menu_rows))
        if title_rows < size.height + 4 or body.width < 72:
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
