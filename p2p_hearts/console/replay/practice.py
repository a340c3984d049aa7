"""Playing a position again, on a full screen."""

from p2p_hearts.console.drawing.canvas import Box, Canvas
from p2p_hearts.console.drawing.cards import SMALL, Face, draw_fan
from p2p_hearts.console.drawing.felt import Plate, draw_felt
from p2p_hearts.console.drawing.keys import Binding, dispatch, draw_header, draw_keys
from p2p_hearts.console.drawing.panels import Page, Reader, draw_lines, paragraphs
from p2p_hearts.console.drawing.sheet import trick_lines
from p2p_hearts.console.look import Look
from p2p_hearts.present.words import arranged
from p2p_hearts.review.practice import Practice
from p2p_hearts.rules import Card, IllegalMove

_FELT_ROWS = 8


class PracticeScreen:
    def __init__(self, practice: Practice, look: Look) -> None:
        self.look, self.done = look, False
        self._practice = practice
        self._reader: Reader | None = None
        self._aim: Card | None = None
        self._restart()

    def tick(self, now: float) -> float | None:
        return None

    def press(self, key: str, now: float) -> None:
        if key.startswith("card:") and not self._reader and not self._practice.over:
            clicked = Card.parse(key.removeprefix("card:"))
            if clicked == self._aim:
                self._play()
            else:
                self._aim = clicked
        else:
            dispatch(self._bindings(), key)

    def draw(self, canvas: Canvas) -> None:
        window, practice = canvas.box, self._practice
        view, public = practice.view, practice.view.public
        place = f"trick {len(public.tricks) + (not public.over)}"
        draw_header(canvas, Box(0, 0, window.width, 1), ["Practice", place], [])
        said = paragraphs(
            [*filter(None, [self._said, self._last_trick()])], window.width - 2, "strong"
        )
        rows = max(1, min(max(4, len(said)), window.height - 3 - SMALL.height - _FELT_ROWS))
        text = Box(1, window.bottom - 1 - rows, window.width - 2, rows)
        fan = Box(0, text.y - SMALL.height - 1, window.width, SMALL.height + 1)
        plates = [
            Plate(name, f"{public.taken[seat]:+}", on_turn=seat == public.turn)
            for seat, name in enumerate(practice.names)
        ]
        trick = public.tricks[-1] if public.over else public.trick
        draw_felt(canvas, Box(0, 1, window.width, fan.y - 1), plates, trick, practice.seat)
        faces = {card: Face("dull") for card in view.cards if card not in view.legal}
        faces |= {self._aim: Face("lit", raised=True, cursor=True)} if self._aim else {}
        canvas.fill(fan, "felt")
        draw_fan(canvas, fan, arranged(view.cards), SMALL, faces)
        draw_lines(canvas, text, said)
        if self._reader:
            page = Box(0, 1, window.width, window.height - 2)
            canvas.fill(page, "felt")
            self._reader.draw(canvas, page)
        draw_keys(canvas, Box(1, window.bottom - 1, window.width - 2, 1), self._bindings())

    def _last_trick(self) -> str:
        last = self._practice.view.public.tricks[-1:]
        return "".join(f"Last trick: {self._practice.tell(trick)}" for trick in last)

    def _bindings(self) -> list[Binding]:
        leave = [Binding(key, label, self._quit) for key, label in (("q", "quit"), ("c-c", ""))]
        if self._reader:
            return [*self._reader.bindings(), Binding("tab", "", self._close), *leave]
        playing = [
            Binding("left", "card", lambda: self._move(-1)),
            Binding("right", "card", lambda: self._move(1)),
            Binding("enter", "play", self._play),
            Binding("i", "hint", self._hint),
        ]
        always = [
            *leave,
            Binding("tab", "tricks", self._open),
            Binding("r", "again", self._restart),
        ]
        return always if self._practice.over else playing + always

    def _restart(self) -> None:
        self._practice.restart()
        self._new_turn()

    def _new_turn(self) -> None:
        self._said = self._practice.remark
        self._aim = next(iter(arranged(self._practice.view.legal)), None)

    def _move(self, way: int) -> None:
        legal = arranged(self._practice.view.legal)
        place = legal.index(self._aim) if self._aim in legal else 0
        self._aim = legal[(place + way) % len(legal)]

    def _hint(self) -> None:
        self._aim, self._said = self._practice.hint()

    def _play(self) -> None:
        try:
            if self._aim:
                self._practice.play(self._aim)
            self._new_turn()
        except IllegalMove as error:
            self._said = str(error)

    def _open(self) -> None:
        names, public = self._practice.names, self._practice.view.public
        pages: dict[str, Page] = {
            "Tricks": lambda room: trick_lines(names, public.tricks, room, public.rules)
        }
        self._reader = Reader(pages, self._close)

    def _close(self) -> None:
        self._reader = None

    def _quit(self) -> None:
        self.done = True
