"""The lobby: the table's code, the seats filling, and the rules to agree to."""

from collections.abc import Callable
from functools import partial

from p2p_hearts.console.drawing.big import draw_big
from p2p_hearts.console.drawing.canvas import Box, Canvas, fit, width
from p2p_hearts.console.drawing.keys import Binding
from p2p_hearts.console.drawing.panels import cycled, draw_lines, paragraphs
from p2p_hearts.console.forms import next_preset, relaxed
from p2p_hearts.levels import LEVELS
from p2p_hearts.peer.commands import AddBot, Agree, Remove, SetLevel, SetRules, Swap
from p2p_hearts.peer.view import LobbyView
from p2p_hearts.present.gathering import seat_note
from p2p_hearts.present.help import bots_level, game_name, rules_in_force
from p2p_hearts.present.link import Table
from p2p_hearts.rules import Rules


class Lobby:
    def __init__(self, table: Table, edit_rules: Callable[[Rules], None]) -> None:
        self._send = table.send
        self._edit_rules = edit_rules
        self._row = 0

    def bindings(self, lobby: LobbyView) -> list[Binding]:
        send, seats = self._send, len(lobby.seats)
        keys = [Binding("enter", "agree", lambda: send(Agree(lobby.rules)))] * lobby.must_agree
        if not lobby.hosting:
            return keys
        row = self._row = self._row % seats
        if None in lobby.seats:
            keys.append(Binding("b", "add a bot", lambda: send(AddBot())))
        keys += [
            Binding("r", "rules", lambda: self._edit_rules(lobby.rules)),
            Binding("g", "game", lambda: send(SetRules(next_preset(lobby.rules)))),
            Binding("t", "timers", lambda: send(SetRules(relaxed(lobby.rules)))),
            Binding("l", "bot level", lambda: send(SetLevel(cycled(LEVELS, lobby.level, 1)))),
            Binding("up", "seat", partial(self._go, row - 1)),
            Binding("down", "seat", partial(self._go, row + 1)),
            *(Binding(f"seat:{seat}", "", partial(self._go, seat)) for seat in range(seats)),
        ]
        if lobby.seats[row]:
            keys.append(Binding("m", "move down", partial(self._move, (row + 1) % seats)))
            if row != lobby.seat:
                keys.append(Binding("x", "remove", lambda: send(Remove(row))))
        return keys

    def _go(self, row: int) -> None:
        self._row = row

    def _move(self, other: int) -> None:
        self._send(Swap(self._row, other))
        self._row = other

    def draw(self, canvas: Canvas, area: Box, lobby: LobbyView, code: str) -> None:
        wide = min(area.width - 4 * (area.width >= 76), 100)
        warnings = paragraphs([f"! {text}" for text in lobby.warnings], wide - 2, "alert")
        split = wide // 2
        rules = paragraphs(
            [*rules_in_force(lobby.rules), bots_level(lobby.level, lobby.rules)], wide - split - 4
        )
        least = len(lobby.seats) + 2
        spare = area.height - len(warnings) - max(least, len(rules) + 2)
        banner = max(1, min(spare, 9 if canvas.ascii else 7))
        top = area.y + max(0, spare - banner) // 2
        self._draw_code(canvas, Box(area.x, top, area.width, banner), code)
        rows = min(area.height - banner - len(warnings), max(least, len(rules) + 2))
        top += banner
        left = area.x + (area.width - wide) // 2
        self._draw_seats(canvas, canvas.panel(Box(left, top, split, rows), "Seats"), lobby)
        inside = canvas.panel(Box(left + split, top, wide - split, rows), game_name(lobby.rules))
        draw_lines(canvas, inside, rules)
        if len(rules) > inside.height:
            canvas.right(inside.right, inside.bottom, " ? more ", "key")
        draw_lines(canvas, Box(left + 1, top + rows, wide, len(warnings)), warnings)

    def _draw_code(self, canvas: Canvas, box: Box, code: str) -> None:
        rows = 5 if canvas.ascii else 3
        margin = int(box.height > rows + 1)
        block = Box(box.x, box.y + margin, box.width, box.height - margin).centred(
            box.width, rows + 2
        )
        invitation = f"p2p-hearts join {code}"
        y = box.y + (box.height - 1) // 2
        if box.height > rows and draw_big(canvas, block, code, "title"):
            y = block.bottom - 1
        x = box.middle - (width(invitation) + 13) // 2
        canvas.spans(x, y, [("Friends run  ", "quiet"), (invitation, "strong")])

    def _draw_seats(self, canvas: Canvas, box: Box, lobby: LobbyView) -> None:
        for seat, player in enumerate(lobby.seats[: box.height]):
            line = Box(box.x, box.y + seat, box.width, 1)
            chosen = lobby.hosting and seat == self._row % len(lobby.seats)
            x = canvas.put(line.x - 1, line.y, f"{'▶' if chosen else ' '}{seat + 1} ", "key")
            name = fit(player.name, line.right - x) if player else "empty"
            x = canvas.put(x, line.y, name, "strong" if player else "quiet") + 2
            canvas.put(x, line.y, fit(seat_note(lobby, seat), line.right - x + 1), "quiet")
            canvas.button(line, f"seat:{seat}")
