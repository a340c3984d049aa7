"""What the room's screens ask of the program around them: finished games, and added panels."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field

from p2p_hearts.advice import Coach
from p2p_hearts.console.drawing.canvas import Box, Canvas
from p2p_hearts.console.lending import Interruption
from p2p_hearts.review.coaching import advice
from p2p_hearts.review.story import Story


@dataclass(frozen=True)
class AddedPanel:
    """One more key of the room, which shows a panel, or in line mode prints some lines."""

    label: str
    draw: Callable[[Canvas, Box], None]
    lines: Callable[[], list[str]]
    at_once: bool = False  # shown on arrival, without the key


@dataclass(frozen=True)
class RoomServices:
    """What the room's screens need from outside.

    `open_game` reads a file of the party's folder, and may raise `ValueError`.
    """

    open_game: Callable[[str], tuple[Story, Coach | None]]
    remember_name: Callable[[str], object] = lambda name: None
    panels: Mapping[str, AddedPanel] = field(default_factory=dict)  # by key
    interruption: Interruption = field(default_factory=Interruption)


class PastGame:
    """A finished game, read behind the screen for its verdict, its replay or the coach's advice.

    `story` is None until it is read, and for good if there is `trouble`. `worker` is given one job
    at a time: the reading, and then each line of advice.
    """

    def __init__(
        self, file: str, services: RoomServices, worker: Executor, wake: Callable[[], None]
    ) -> None:
        self.file, self._services, self._worker, self._wake = file, services, worker, wake
        self.story: Story | None = None
        self.coach: Coach | None = None
        self.trouble = ""
        self.advice: list[str] = []
        self.is_advised = False
        self._name_to_advise: str | None = None
        self._lines: Iterator[str] | None = None
        self._begin(self._open)

    def ask_coach(self, name: str) -> None:
        self._name_to_advise = name

    def tick(self) -> None:
        """Start the next piece of work. Raises, on the screen's thread, what the last one did."""
        if self._work.done():
            self._work.result()
            if self._name_to_advise is not None and not self.is_advised:
                self._begin(self._advise)

    def _begin(self, job: Callable[[], None]) -> None:
        self._work = self._worker.submit(job)
        self._work.add_done_callback(lambda _: self._wake())

    def _open(self) -> None:
        try:
            story, self.coach = self._services.open_game(self.file)
        except ValueError as error:
            self.trouble = str(error)
        else:
            self.story = story

    def _advise(self) -> None:
        if self.story and not self._lines:
            self._lines = advice(self.story, self.coach, self._name_to_advise or "")
        if self._lines and (line := next(self._lines, None)):
            self.advice.append(line)
        else:
            self.is_advised = True
