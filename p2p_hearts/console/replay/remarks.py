"""The coach's marks for a replay, worked out on one thread, for whatever is in view first."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from p2p_hearts.advice import Coach
from p2p_hearts.review.coaching import Decision, Mark, mark


class Remarks:
    """A screen asks again at each drawing, and is woken whenever one more mark is ready."""

    def __init__(self, coach: Coach | None, wake: Callable[[], None]) -> None:
        self.coach, self._wake = coach, wake
        self._marks: dict[tuple[int, int, int | None], Mark] = {}
        self._worker = ThreadPoolExecutor(1, "coach")
        self._job: Future[Mark] | None = None

    def __enter__(self) -> "Remarks":
        return self

    def __exit__(self, *_: object) -> None:
        self._worker.shutdown(wait=False)

    def on(self, decisions: Sequence[Decision], hindsight: bool = False) -> list[Mark] | None:
        """Their marks, or None while the coach is thinking. It starts on the first missing."""
        if self._job and self._job.done():
            found, self._job = self._job.result(), None  # a fault is raised here, on the screen
            self._marks[found.decision.key] = found
        marks = []
        for decision in decisions if self.coach else ():
            known = self._marks.get(decision.key)
            if known is None or (hindsight and not known.hindsight):
                if self._job is None and self.coach:
                    self._job = self._worker.submit(mark, decision, self.coach, hindsight)
                    self._job.add_done_callback(lambda _: self._wake())
                return None
            marks.append(known)
        return marks
