"""Practice on a full screen: a hand to play with the coach, and the coach's reports."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from p2p_hearts.console.drawing.canvas import Box, Canvas
from p2p_hearts.console.drawing.cards import MEDIUM, SMALL, Face, draw_fan
from p2p_hearts.console.drawing.felt import Plate, draw_felt
from p2p_hearts.console.drawing.keys import Binding, dispatch, draw_header, draw_keys
from p2p_hearts.console.drawing.panels import Lines, Page, Reader, draw_lines, paragraphs
from p2p_hearts.console.drawing.sheet import trick_lines
from p2p_hearts.console.look import Look
from p2p_hearts.console.table.hand import Chooser
from p2p_hearts.present.paces import PACES
from p2p_hearts.present.words import arranged, duty
from p2p_hearts.review.practice import Mode, Practice
from p2p_hearts.review.section import Section
from p2p_hearts.rules import PASS_SIZE, Card, IllegalMove

_FELT_ROWS = 8
_LOOK_AGAIN_S = 0.05
_GLANCE_S = 0.4  # a result is on show for so long, with no enter, before enter goes on from it


class PracticeScreen:
    """The expert's cards arrive at the player's pace. `leaving` labels the key that ends it."""

    def __init__(self, practice: Practice, look: Look, leaving: str = "quit") -> None:
        self.look, self.done = look, False
        self._practice, self._leaving = practice, leaving
        self._reader: Reader | None = None
        self._chooser = Chooser()
        self._still_since: float | None = None  # no card and no enter has come since
        self._has_looked = False
        self._refusal = ""
        self._due: float | None = None  # when the expert's next card is
        self._paused = False
        self._notice = ""  # is drawn once before the wait for the next exercise
        self._is_going_on = False
        self._new_turn()

    def tick(self, now: float) -> float | None:
        practice = self._practice
        if self._still_since is None:
            self._still_since = now
        if self._is_going_on and not self._notice:
            self._notice = "One moment…"
            return 0.0
        if self._is_going_on and not practice.is_next_ready():
            return _LOOK_AGAIN_S
        if self._is_going_on:
            self._is_going_on, self._paused, self._notice = False, False, ""
            self.done = not practice.advance()
            self._new_turn()
        while practice.waiting and not (self._reader or self._paused):
            if self._due is None:
                self._due = now + PACES[self.look.pace] * practice.pause_s
            if now < self._due:
                return self._due - now
            practice.step()
            self._new_turn()
        return 0.0 if self._still_since is None else None

    def press(self, key: str, now: float) -> None:
        self._refusal, since = "", self._still_since
        self._has_looked = since is not None and now >= since + _GLANCE_S
        if key == "enter":
            self._still_since = None
        if dispatch(self._bindings(), key) or self._reader or not self._choosing:
            return
        if key.startswith("card:"):
            clicked = Card.parse(key.removeprefix("card:"))
            is_again = clicked == self._chooser.cursor and not self._practice.passing
            self._choose() if is_again else self._point_at(clicked)
        elif len(key) == 1 and (typed := self._chooser.type(key)):
            self._point_at(typed)

    @property
    def _choosing(self) -> bool:
        return not (self._practice.waiting or self._practice.over or self._paused)

    @property
    def _options(self) -> Sequence[Card]:
        view = self._practice.view
        return arranged(view.cards if self._practice.passing else view.legal)

    @property
    def _selection(self) -> tuple[Card, ...]:
        if self._practice.passing:
            return tuple(self._chooser.picks)
        return (self._chooser.cursor,) if self._chooser.cursor else ()

    def _bindings(self) -> list[Binding]:
        practice, keys = self._practice, []
        leave = [Binding("escape", self._leaving, self._quit), Binding("c-c", "", self._quit)]
        # While there are cards to choose, a q is the start of a queen.
        if practice.over or self._paused or practice.exercise.mode is Mode.WATCH:
            leave.append(Binding("q", "", self._quit))
        if self._is_going_on:
            return leave
        if self._reader:
            return [*self._reader.bindings(), Binding("tab", "", self._close), *leave[1:]]
        if self._choosing:
            keys += [Binding("left", "card", partial(self._move, -1))]
            keys += [Binding("right", "card", partial(self._move, 1))]
            keys += [Binding("backspace", "", partial(self._chooser.move, 0))]
            if not practice.passing:
                keys.append(Binding("enter", "play", self._choose))
            elif len(self._chooser.picks) < PASS_SIZE:
                keys += [Binding("enter", "pick", self._pick), Binding("space", "", self._pick)]
            else:
                keys.append(Binding("enter", "pass", self._choose))
                keys.append(Binding("space", "put back", self._pick))
        elif practice.answered and (practice.over or self._paused):
            keys.append(Binding("enter", "go on", self._advance))
        if self._paused:
            keys.append(Binding("p", "play it out", self._unpause))
        elif practice.exercise.mode is Mode.WATCH and not practice.over:
            keys.append(Binding("enter", "to the end", self._finish))
        if practice.may_ask and self._choosing:
            keys += [Binding("i", "hint", self._hint), Binding("y", "why not this", self._why_not)]
        keys += [*leave, Binding("tab", "tricks", self._open)]
        if practice.exercise.mode is not Mode.TEST or practice.over:
            keys.append(Binding("r", "again", self._restart))
        return keys

    def _new_turn(self) -> None:
        """Puts the cursor on what the coach advises, if anything."""
        practice, chooser = self._practice, self._chooser
        self._due = self._still_since = None
        chooser.hold(practice.view.cards)
        chooser.picks = list(practice.advised) if practice.passing else []
        chooser.cursor, chooser.typed = next(iter(practice.advised or self._options), None), ""

    def _restart(self) -> None:
        self._paused = False
        self._practice.restart()
        self._new_turn()

    def _advance(self) -> None:
        self._is_going_on = self._has_looked

    def _unpause(self) -> None:
        self._paused = False

    def _finish(self) -> None:
        while self._practice.waiting:
            self._practice.step()

    def _move(self, way: int) -> None:
        options, chooser = self._options, self._chooser
        place = options.index(chooser.cursor) if chooser.cursor in options else 0
        chooser.cursor, chooser.typed = options[(place + way) % len(options)], ""

    def _point_at(self, card: Card) -> None:
        """After a card that is not held, enter must not play the one that was under the cursor."""
        view, self._chooser.cursor = self._practice.view, None
        self._refusal = self._chooser.point_at(card)
        if self._practice.passing:
            self._refusal = self._refusal or self._chooser.toggle_pick()
        else:
            self._refusal = view.public.refusal(view.cards, card) or ""

    def _pick(self) -> None:
        self._chooser.typed, self._refusal = "", self._chooser.toggle_pick()

    def _hint(self) -> None:
        self._practice.hint()
        self._new_turn()

    def _why_not(self) -> None:
        self._unless_refused(self._practice.why_not)

    def _choose(self) -> None:
        practice, answered = self._practice, self._practice.answered
        if self._chooser.typed:
            self._chooser.typed, self._refusal = "", "Choose a card first, or type one such as qs."
        elif self._unless_refused(practice.choose):
            # A puzzle stops at its answer, so that the position stays to be looked at.
            self._paused = practice.answered and not (answered or practice.over)
            self._new_turn()

    def _unless_refused(self, act: Callable[[tuple[Card, ...]], None]) -> bool:
        try:
            act(self._selection)
        except IllegalMove as error:
            self._refusal = str(error)
        return not self._refusal

    def _open(self) -> None:
        names, public = self._practice.exercise.names, self._practice.view.public
        pages: dict[str, Page] = {
            "Tricks": lambda room: trick_lines(names, public.tricks, room, public.rules),
            "Coach": lambda room: paragraphs(self._practice.remark.splitlines(), room),
        }
        self._reader = Reader(pages, self._close)

    def _close(self) -> None:
        self._reader = None

    def _quit(self) -> None:
        self.done = True

    def draw(self, canvas: Canvas) -> None:
        window, practice = canvas.box, self._practice
        public, size = practice.view.public, MEDIUM if window.height >= 34 else SMALL
        when = f"trick {len(public.tricks) + (not public.over)}"
        if practice.passing:
            when = f"pass {practice.view.direction}"
        asked = [(self._asking, "title")]
        draw_header(canvas, Box(0, 0, window.width, 1), [practice.exercise.title, when], asked)
        said = paragraphs(filter(None, [self._refusal, self._notice]), window.width - 2, "alert")
        said += paragraphs(practice.remark.splitlines(), window.width - 2, "strong")
        most = max(2, window.height - 3 - size.height - _FELT_ROWS)
        if len(said) > most:
            said[most - 1 :] = [[("… Tab and then → show the rest.", "quiet")]]
        rows = min(most, max(5, len(said)))
        text = Box(1, window.bottom - 1 - rows, window.width - 2, rows)
        fan = Box(0, text.y - size.height - 1, window.width, size.height + 1)
        self._draw_table(canvas, Box(0, 1, window.width, fan.y - 1))
        canvas.fill(fan, "felt")
        draw_fan(canvas, fan, arranged(practice.view.cards), size, self._faces())
        draw_lines(canvas, text, said)
        if self._reader:
            page = Box(0, 1, window.width, window.height - 2)
            canvas.fill(page, "felt")
            self._reader.draw(canvas, page)
        draw_keys(canvas, Box(1, window.bottom - 1, window.width - 2, 1), self._bindings())

    @property
    def _asking(self) -> str:
        """The table alone does not tell, since a finished trick stays there for its taker."""
        if not self._choosing:
            return ""
        if self._chooser.typed:
            return f"{self._chooser.typed}_"
        return "Pass three cards." if self._practice.passing else duty(self._practice.view)

    def _draw_table(self, canvas: Canvas, box: Box) -> None:
        exercise, public = self._practice.exercise, self._practice.view.public
        plates = []
        for seat, name in enumerate(exercise.names):
            won = (card for trick in public.tricks if trick.winner == seat for card in trick.cards)
            loot = tuple(
                card for card in won if public.rules.cost(card) or public.rules.bonus(card)
            )
            # The best card can depend on whether this hand may end the game.
            total = f" total {exercise.totals[seat]}" if any(exercise.totals) else ""
            score = f"{public.taken[seat]:+}{total}"
            plates.append(Plate(name, score, on_turn=seat == public.turn, loot=loot))
        # A finished trick stays on the table until the next is led.
        trick = public.trick if public.trick.plays or not public.tricks else public.tricks[-1]
        draw_felt(canvas, box, plates, trick, exercise.seat)

    def _faces(self) -> dict[Card, Face]:
        if not self._choosing:
            return {}
        faces = {}
        for card in self._practice.view.cards:
            raised = card in self._selection
            ground = "lit" if raised else "card" if card in self._options else "dull"
            faces[card] = Face(ground, raised, cursor=card == self._chooser.cursor)
        return faces


def section_lines(sections: Sequence[Section], room: int) -> Lines:
    """A report's sections, one below the other."""
    lines: Lines = []
    for section in sections:
        lines += [[], *paragraphs([section.title], room, "title")]
        lines += [[(row, "")] for row in section.table(room)]
        lines += paragraphs(section.notes, room)
    return lines[1:]


class ReportScreen:
    """Sections to read. `offers` are labels by key, and `taken` is the key that ended it."""

    def __init__(
        self, title: str, sections: Sequence[Section], offers: Mapping[str, str], look: Look
    ) -> None:
        self.look, self.done = look, False
        self.taken: str | None = None
        self._title, self._offers = title, offers
        self._reader = Reader({title: partial(section_lines, sections)}, partial(self._take, None))

    def _take(self, key: str | None) -> None:
        self.taken, self.done = key, True

    def _bindings(self) -> list[Binding]:
        offers = [Binding(k, label, partial(self._take, k)) for k, label in self._offers.items()]
        leave = [Binding(key, "", partial(self._take, None)) for key in ("q", "c-c")]
        return [*self._reader.bindings(), *offers, *leave]

    def tick(self, now: float) -> float | None:
        return None

    def press(self, key: str, now: float) -> None:
        dispatch(self._bindings(), key)

    def draw(self, canvas: Canvas) -> None:
        window = canvas.box
        draw_header(canvas, Box(0, 0, window.width, 1), [self._title], [])
        page = Box(0, 1, window.width, window.height - 2)
        canvas.fill(page, "felt")
        self._reader.draw(canvas, page)
        draw_keys(canvas, Box(1, window.bottom - 1, window.width - 2, 1), self._bindings())
