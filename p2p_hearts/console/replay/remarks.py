"""The coach's marks for a replay, worked out one at a time, for whatever is in view first."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future

from p2p_hearts.advice import Coach
from p2p_hearts.review.coaching import Decision, Mark, mark


class Remarks:
    """A screen asks again at each drawing, and is woken whenever one more mark is ready."""

    def __init__(self, coach: Coach | None, worker: Executor, wake: Callable[[], None]) -> None:
        self.coach, self._worker, self._wake = coach, worker, wake
        self._marks: dict[tuple[int, int, int | None], Mark] = {}
        self._job: Future[Mark] | None = None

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
