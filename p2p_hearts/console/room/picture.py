"""Drawing the room: the code, the people and their points, the tables, the talk, the podium."""

from collections.abc import Callable
from dataclasses import dataclass

from p2p_hearts.console.drawing.big import big, draw_big
from p2p_hearts.console.drawing.canvas import Box, Canvas, fit, width
from p2p_hearts.console.drawing.keys import Binding, code_spans, draw_header, draw_keys
from p2p_hearts.console.drawing.panels import (
    Form,
    LineEdit,
    Lines,
    Reader,
    draw_lines,
    paragraphs,
    talk_lines,
)
from p2p_hearts.console.room.big_screen import draw_big_screen, draw_podium
from p2p_hearts.console.services import AddedPanel
from p2p_hearts.evening.view import PartyView, PersonView, State
from p2p_hearts.present import room_words
from p2p_hearts.present.prompt import Action
from p2p_hearts.present.room import RoomPresenter

_WIDEST = 120
_NOTICE_ROWS = 3
_INKS = {State.IN: "good", State.UNDECIDED: "key", State.PLAYING: ""}


@dataclass(frozen=True)
class Typing:
    """A line being typed after `prompt`, and what enter does with it."""

    prompt: str
    line: LineEdit
    enter: Callable[[str], None]


@dataclass
class RoomScene:
    """All that the room's screen has on show, for its keys to change and its drawing to read."""

    room: RoomPresenter
    row: int = 0
    panel: Reader | Form | AddedPanel | None = None
    typing: Typing | None = None
    to_confirm: str = ""  # the id of an action whose warning is on show
    leaving: bool = False
    wants_replay: bool = False

    @property
    def view(self) -> PartyView:
        return self.room.view

    @property
    def chosen(self) -> PersonView | None:
        rows = self.room.rows
        return rows[self.row % len(rows)] if rows else None

    @property
    def confirming(self) -> Action | None:
        """The action to be confirmed, looked up afresh so that its warning is the present one."""
        warned = (action for action in self.room.actions if action.warning)
        return next((action for action in warned if action.id == self.to_confirm), None)

    def close(self) -> None:
        self.panel = self.typing = None
        self.to_confirm, self.leaving = "", False


def draw_room(canvas: Canvas, scene: RoomScene, keys: list[Binding]) -> None:
    window, view = canvas.box, scene.view
    draw_header(canvas, Box(0, 0, window.width, 1), room_words.heading(view), code_spans(view.code))
    is_big_screen = scene.room.party.watching
    key_rows, top = 1 if is_big_screen else 2, 1
    if cheats := room_words.cheats(view):
        strip, top = Box(0, 1, window.width, 1), 2
        canvas.fill(strip, "alarm")
        canvas.centre(strip, strip.y, cheats, "strong")
    notices = paragraphs(scene.room.prompt.details, window.width - 2, "alert")[:_NOTICE_ROWS]
    body = Box(0, top, window.width, window.height - 1 - top - key_rows - len(notices))
    draw_lines(canvas, Box(1, body.bottom, window.width - 2, len(notices)), notices)
    status = Box(0, body.bottom + len(notices), window.width, 1)
    if _shows_board(scene):
        draw_big_screen(canvas, body, view)
    elif view.over:
        draw_podium(canvas, body, view)
    elif view.me:
        _draw_body(canvas, body.centred(_WIDEST, body.height), scene)
    _draw_status(canvas, status, scene)
    draw_keys(canvas, Box(1, status.bottom, window.width - 2, key_rows), keys)
    if scene.panel:
        canvas.fill(body, "page")
        scene.panel.draw(canvas, body)


def _shows_board(scene: RoomScene) -> bool:
    """Whether this is a big screen that has found the party, whose people may since have gone."""
    return scene.room.party.watching and bool(scene.view.people or scene.view.standings)


def _draw_code(canvas: Canvas, box: Box, code: str) -> None:
    rows = draw_big(canvas, Box(box.x, box.y, box.width, box.height - 1), code, "title")
    invitation = f"p2p-hearts join {code}"
    x = box.middle - (width(invitation) + 13) // 2
    canvas.spans(x, box.y + rows, [("Friends run  ", "quiet"), (invitation, "strong")])


def _draw_body(canvas: Canvas, area: Box, scene: RoomScene) -> None:
    view, top = scene.view, area.y
    if not view.round:
        letters = big(view.code, canvas.ascii)
        spare = area.height - max(len(scene.room.rows), 9) - 2
        rows = len(letters) + 2 if spare > len(letters) and len(letters[0]) <= area.width else 1
        _draw_code(canvas, Box(area.x, top + (rows > 1), area.width, rows - (rows > 1)), view.code)
        top += rows
    left = Box(area.x, top, area.width // 2, area.bottom - top)
    right = Box(left.right, top, area.width - left.width, left.height)
    _draw_people(canvas, canvas.panel(left, f"People · {len(view.people)}"), scene)
    is_asked = view.must_agree or not view.tables
    room = right.width - 4
    lines = (
        paragraphs(room_words.terms(view.agenda), room) if is_asked else _table_lines(view, room)
    )
    chat_rows = max(4, right.height - len(lines) - 2) if view.chat or right.height > 14 else 0
    upper = Box(right.x, right.y, right.width, right.height - chat_rows)
    inside = canvas.panel(upper, "Rules" if is_asked else "Tables")
    if len(lines) > inside.height and not is_asked:
        lines = _table_lines(view, room, brief=True)
    draw_lines(canvas, inside, lines)
    if len(lines) > inside.height:
        canvas.right(inside.right, inside.bottom, " tab more ", "key")
    if chat_rows:
        inside = canvas.panel(Box(right.x, upper.bottom, right.width, chat_rows), "Chat")
        draw_lines(canvas, inside, talk_lines(scene.room.talk, inside.width + 1, inside.height))


def _table_lines(view: PartyView, room: int, brief: bool = False) -> Lines:
    lines: Lines = []
    for table in view.tables:
        doing = fit(room_words.progress(table, view), room - 3)
        lines.append([(f"{table.number:<2} ", "key"), (doing, "good" if table.over else "strong")])
        players = ", ".join(f"{name}\xa0{total}".strip() for name, total in room_words.seats(table))
        for ((text, ink),) in () if brief else paragraphs([players], room - 3, "quiet"):
            lines.append([("   " + text.replace("\xa0", " "), ink)])
    return lines


def _draw_people(canvas: Canvas, box: Box, scene: RoomScene) -> None:
    rows, view = scene.room.rows, scene.view
    chosen, bots = scene.row % max(1, len(rows)), view.agenda.bots
    top = max(0, min(chosen - box.height // 2, len(rows) - box.height))
    for row, person in list(enumerate(rows))[top : top + box.height]:
        line = Box(box.x, box.y + row - top, box.width, 1)
        if row == chosen and (scene.room.is_host or len(rows) > box.height):
            canvas.put(line.x - 1, line.y, "▶", "key")
        if person:
            _draw_person(canvas, line, person, view)
        else:
            is_bot = rows[row:].count(None) <= bots
            canvas.put(line.x + 1, line.y, "a bot" if is_bot else "empty", "quiet")
        canvas.button(line, f"row:{row}")
    if (below := len(rows) - top - box.height) > 0:
        canvas.right(box.right, box.bottom, f" ↓ {below} more ", "key")


def _draw_person(canvas: Canvas, line: Box, person: PersonView, view: PartyView) -> None:
    standing = next((each for each in view.standings if each.key == person.key), None)
    state, x, end = room_words.state(person), line.x + 1, line.right
    if view.standings:
        x = canvas.put(line.x, line.y, f"{standing.rank:>2} " if standing else "   ", "quiet")
        canvas.right(end, line.y, str(standing.points) if standing else "", "title")
        end -= 5
    canvas.right(end, line.y, state, "alert" if person.cheat else _INKS.get(person.state, "quiet"))
    end -= width(state) + 1
    x = canvas.put(x, line.y, fit(person.name, end - x), "strong") + 1
    if (role := room_words.role(person, view)) and end - x >= 3:
        canvas.put(x, line.y, fit(role, end - x), "quiet")


def _draw_status(canvas: Canvas, box: Box, scene: RoomScene) -> None:
    canvas.fill(box, "bar")
    remark, box = scene.room.talk.fresh, box.inset(1)
    if typing := scene.typing:
        x = canvas.put(box.x, box.y, typing.prompt, "key")
        typing.line.draw(canvas, Box(x, box.y, box.right - x, 1))
    elif scene.leaving:
        canvas.centre(box, box.y, "Leave? The others play on.", "alert")
    elif action := scene.confirming:
        canvas.centre(box, box.y, action.warning, "alert")
    elif scene.wants_replay:
        canvas.centre(box, box.y, "Reading the transcript…", "strong")
    elif remark and not remark.speaker:
        canvas.centre(box, box.y, remark.text, "title")
    elif remark and (scene.view.over or scene.view.me is None):
        canvas.centre(box, box.y, f"{remark.speaker}: {remark.text}")
    elif not _shows_board(scene):  # which has its status at the top
        canvas.centre(box, box.y, scene.room.prompt.text, "strong")
