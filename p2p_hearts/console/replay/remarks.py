"""The coach's marks, worked out on a thread of their own as each hand comes into view."""

import threading
from collections.abc import Callable, Sequence
from queue import SimpleQueue

from p2p_hearts.review.story import Chapter, Coach, Mark


class Remarks:
    def __init__(self, coach: Coach | None, wake: Callable[[], None]) -> None:
        self.coached = coach is not None
        self._wake = wake
        self._marks: dict[int, Sequence[Mark]] = {}
        self._wanted: Chapter | None = None
        self._calls: SimpleQueue[bool] = SimpleQueue()  # False ends the thread
        self._error: Exception | None = None
        if coach:
            threading.Thread(target=self._work, args=[coach], name="coach", daemon=True).start()

    def __enter__(self) -> "Remarks":
        return self

    def __exit__(self, *_: object) -> None:
        self._wanted = None
        self._calls.put(False)

    def on(self, chapter: Chapter) -> Sequence[Mark] | None:
        """None while the coach is still thinking. A hand that is leafed past is not waited for."""
        if self._error:
            raise self._error
        if not self.coached:
            return ()
        if chapter is not self._wanted:
            self._wanted = chapter
            self._calls.put(True)
        return self._marks.get(chapter.number)

    def _work(self, coach: Coach) -> None:
        while self._calls.get():
            chapter = self._wanted
            if chapter and chapter.number not in self._marks:
                try:
                    self._marks[chapter.number] = coach(chapter)
                except Exception as error:  # raised on the screen's thread, which restores it
                    self._error = error
                self._wake()
