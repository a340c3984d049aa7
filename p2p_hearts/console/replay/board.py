"""The analysis board: every choice at one decision with its cost, and the chart of a hand."""

from collections.abc import Callable, Sequence
from functools import partial

from p2p_hearts.console.drawing.canvas import Box, Canvas, Span, fit
from p2p_hearts.console.drawing.cards import card_spans
from p2p_hearts.console.drawing.keys import Binding
from p2p_hearts.console.drawing.panels import Lines, draw_lines, paragraphs
from p2p_hearts.console.replay.remarks import Remarks
from p2p_hearts.review.coaching import Decision, Mark, points_lost
from p2p_hearts.review.practice import Exercise, Mode
from p2p_hearts.review.story import Chapter
from p2p_hearts.rules import Card

THINKING = "The coach is thinking…"
_REASON_ROWS = 4
_CHART_ROWS = 4


class CostBoard:
    """Stands at one of a hand's decisions. `practise` is given what the player wants to try."""

    def __init__(
        self,
        decisions: Sequence[Decision],
        index: int,
        remarks: Remarks,
        practise: Callable[[Exercise], None],
    ) -> None:
        self._decisions, self._index = decisions, index
        self._remarks, self._practise = remarks, practise
        self._row: int | None = None  # None is the choice that was made

    @property
    def decision(self) -> Decision:
        return self._decisions[self._index]

    @property
    def _mark(self) -> Mark | None:
        marks = self._remarks.on([self.decision], hindsight=True)
        return marks[0] if marks else None

    def _selected(self, mark: Mark) -> int:
        return mark.analysis.choices.index(mark.chosen) if self._row is None else self._row

    def bindings(self) -> list[Binding]:
        keys = []
        if mark := self._mark:
            row, choices = self._selected(mark), mark.analysis.choices
            keys = [
                Binding("up", "choose", partial(self._select, (row - 1) % len(choices))),
                Binding("down", "choose", partial(self._select, (row + 1) % len(choices))),
                Binding("enter", "try it", partial(self._try, choices[row].cards)),
                *(Binding(f"row:{n}", "", partial(self._select, n)) for n in range(len(choices))),
            ]
        own = next(each for each in self._decisions if each.seat == self.decision.seat)
        return [
            *keys,
            Binding("t", "take the seat", partial(self._take, self.decision)),
            Binding("d", "deal again", partial(self._take, own)),
            Binding("left", "turn", partial(self._move, -1)),
            Binding("right", "turn", partial(self._move, 1)),
        ]

    def _select(self, row: int) -> None:
        self._row = row

    def _move(self, way: int) -> None:
        self._index, self._row = min(max(self._index + way, 0), len(self._decisions) - 1), None

    def _try(self, cards: tuple[Card, ...]) -> None:
        self._practise(Exercise.at(self.decision, Mode.WATCH, cards))

    def _take(self, decision: Decision) -> None:
        self._practise(Exercise.at(decision))

    def draw(self, canvas: Canvas, area: Box) -> None:
        decision, mark = self.decision, self._mark
        room = min(area.width, 84) - 4
        head = _position(decision, room)
        rows = len(mark.analysis.choices) if mark else 1
        box = area.centred(room + 4, len(head) + rows + _REASON_ROWS + 4)
        inside = canvas.panel(box, fit(f"{decision.name}, {decision.when}", room - 4))
        draw_lines(canvas, inside, head)
        top = inside.y + len(head)
        if mark is None:
            canvas.put(inside.x, top + 1, THINKING, "quiet")
            return
        choice = mark.analysis.choices[self._selected(mark)]
        plan = [f"Plan: {mark.analysis.plan}"] if mark.analysis.plan else []
        said = paragraphs([mark.analysis.verdict(choice.cards)], room, "title")
        said += paragraphs(plan if choice is mark.analysis.best else [], room)
        height = max(3, min(rows + 1, inside.bottom - top - len(said)))
        self._draw_choices(canvas, Box(inside.x, top, room, height), mark)
        below = min(top + height + 1, max(top + height, inside.bottom - len(said)))
        draw_lines(canvas, Box(inside.x, below, room, inside.bottom - below), said)

    def _draw_choices(self, canvas: Canvas, box: Box, mark: Mark) -> None:
        choices, selected, rows = mark.analysis.choices, self._selected(mark), box.height - 1
        canvas.put(box.x + 15, box.y, f"{'cost':>5}{'error':>7}{'in hindsight':>14}", "quiet")
        first = max(0, min(selected - rows // 2, len(choices) - rows))
        if first + rows < len(choices):
            canvas.right(box.right, box.y, "↓ more", "key")
        for y, row in enumerate(range(first, min(first + rows, len(choices))), start=box.y + 1):
            choice, line = choices[row], Box(box.x, y, box.width, 1)
            if row == selected:
                canvas.fill(line, "gold")
                canvas.put(box.x, y, "▶")
            canvas.spans(box.x + 2, y, card_spans(choice.cards))
            figures = f"{choice.cost:5.1f}{choice.error:7.1f}{mark.hindsight[row].cost:14.1f}"
            x = canvas.put(box.x + 15, y, figures)
            canvas.put(x + 3, y, "chosen" if choice == mark.chosen else "", "strong")
            canvas.button(line, f"row:{row}")


def _position(decision: Decision, room: int) -> Lines:
    """The player's cards and the trick so far."""
    view, names = decision.view, decision.chapter.names
    lines: Lines = [[("Held ", "quiet"), *card_spans(view.cards)]]
    said = ", ".join(f"{names[play.seat]} {play.card.pretty}" for play in view.public.trick.plays)
    if decision.trick:
        lines += paragraphs([f"On the table: {said}" if said else "To lead"], room, "quiet")
    return lines


def chart(chapter: Chapter, marks: Sequence[Mark] | None, room: int) -> Lines:
    """For each person, a bar for the points lost in the pass and in each trick."""
    if marks is None:
        return [[(THINKING, "quiet")]]
    tricks = range(chapter.hand.rules.hand_size + 1)
    step = min(5, room // len(tricks))
    worst = max([_CHART_ROWS, *(each.chosen.cost for each in marks)])
    lines: Lines = []
    for seat in chapter.people:
        costs = {m.decision.trick: m.chosen.cost for m in marks if m.decision.seat == seat}
        heights = {trick: round(_CHART_ROWS * cost / worst) for trick, cost in costs.items()}
        lost = f"lost {points_lost(marks, seat):.1f} points"
        lines += [[], [(f"{fit(chapter.names[seat], room - 20)} {lost}", "title")]]
        for level in range(max(heights.values(), default=0), 0, -1):
            bars = ("██" if heights.get(trick, 0) >= level else "" for trick in tricks)
            lines.append([(bar.rjust(step), "alert") for bar in bars])
        figures: list[Span] = [(_figure(costs.get(n), step).rjust(step), "") for n in tricks]
        lines += [figures, [(str(n or "P").rjust(step), "quiet") for n in tricks]]
    key = "P is the pass, and the rest are tricks. A dot is a turn with no choice to make."
    return [*lines[1:], [], *paragraphs([key], room, "quiet")]


def _figure(cost: float | None, room: int) -> str:
    if cost is None:
        return "·"
    return f"{cost:.1f}" if 0.05 <= cost < 9.95 and room > 3 else f"{cost:.0f}"
