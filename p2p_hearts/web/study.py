"""The analysis board on a phone: a guest's own choices in a finished game, to try again."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from functools import partial

from p2p_hearts.advice import Coach, called, sentence
from p2p_hearts.errors import Error
from p2p_hearts.present.words import arranged, duty
from p2p_hearts.review.coaching import Decision, Mark, choices_of, decisions, mark, points_lost
from p2p_hearts.review.practice import Exercise, Mode, Practice
from p2p_hearts.review.story import Chapter, Story
from p2p_hearts.rules import PASS_SIZE, Card, IllegalMove, Trick
from p2p_hearts.web.views.parts import Buttons, Json, block, room, row

_FIRST_QUESTION = 1_000_000  # above the number of any question at a real table
Job = Callable[[], object]


class Study:
    """Goes from the game's hands to one hand, to one choice, to a table on which to practise.

    Every change is a job for `worker`, one at a time, and the page is drawn only between jobs.
    So the server's loop never waits for the coach, and never sees a change half made.
    """

    def __init__(
        self,
        read: Callable[[], Story],
        name: str,
        coach: Coach,
        worker: Executor,
        wake: Callable[[], None],
    ) -> None:
        self.is_closed = False
        self._name, self._coach, self._worker, self._wake = name, coach, worker, wake
        self._chapters: list[Chapter] | None = None
        self._trouble = ""
        self._chapter: Chapter | None = None
        self._marks: list[Mark] = []
        self._unjudged: list[Decision] = []
        self._mark: Mark | None = None
        self._practice: Practice | None = None
        self._question, self._stepped_at = _FIRST_QUESTION, 0.0
        self._running: Future[object] | None = None
        self._wanted: Job | None = partial(self._open, read)
        self._buttons: dict[str, Job] = {}
        self._drawn = self._draw()

    # On the server's loop

    def advance(self, now: float, pace: float) -> float | None:
        """Starts the next job. Returns the seconds until the expert's next card, if one is due."""
        if self._running:
            if not self._running.done():
                return None
            done, self._running, self._stepped_at = self._running, None, now
            done.result()
            self._drawn = self._draw()
        job, self._wanted, practice = self._wanted, None, self._practice
        if job is None and practice and practice.waiting:
            if (wait_s := self._stepped_at + pace * practice.pause_s - now) > 0:
                return wait_s
            job = practice.step
        elif job is None and self._unjudged and not practice:
            job = self._judge_the_next
        if job:
            self._running = self._worker.submit(job)
            self._running.add_done_callback(lambda _: self._wake())
        return None

    def view(self, offers: Buttons) -> Json:
        """The parts of a page's state that it fills."""
        for id, job in self._buttons.items():
            offers.add(id, "", partial(self._want, job))
        return self._drawn

    def answer(self, question: int, cards: Sequence[Card], only_asking: bool) -> None:
        """The guest's pass or play, or with `only_asking` their "Why not?"."""
        self._want(partial(self._choose, question, tuple(cards), only_asking))

    def _want(self, job: Job) -> None:
        self._wanted = job

    # On the worker

    def _open(self, read: Callable[[], Story]) -> None:
        try:
            self._chapters = [each for each in read().chapters if self._name in each.names]
        except Error as trouble:
            self._chapters, self._trouble = [], str(trouble)
        if len(self._chapters) == 1:
            self._turn_to(self._chapters[0])

    def _turn_to(self, chapter: Chapter | None) -> None:
        self._chapter, self._marks = chapter, []
        self._unjudged = choices_of(chapter, [chapter.names.index(self._name)]) if chapter else []

    def _judge_the_next(self) -> None:
        self._marks.append(mark(self._unjudged.pop(0), self._coach))

    def _look_at(self, decision: Decision | None) -> None:
        self._mark = mark(decision, self._coach, hindsight=True) if decision else None

    def _practise(self, exercise: Exercise | None) -> None:
        self._practice = Practice([exercise], self._coach) if exercise else None
        self._question += 1

    def _choose(self, question: int, cards: tuple[Card, ...], only_asking: bool) -> None:
        practice = self._practice
        if not (practice and question == self._question) or practice.waiting or practice.over:
            return
        try:
            if only_asking:
                practice.why_not(cards)
            else:
                practice.choose(cards)
                self._question += 1
        except IllegalMove as refusal:
            practice.remark = str(refusal)

    def _close(self) -> None:
        self.is_closed = True

    # Drawing, between jobs

    def _draw(self) -> Json:
        self._buttons = {}
        parts: Json = {"room": None, "table": None, "hint": None}
        if practice := self._practice:
            advised = [str(card) for card in practice.advised]
            hint = {"question": self._question, "cards": advised} if advised else None
            heading = [practice.exercise.title, "practice"]
            back = [self._button("board", "Back to the coach", partial(self._practise, None))]
            table = self._table(practice)
            return parts | {"table": table, "hint": hint, "heading": heading, "menu": back}
        parts["menu"] = [self._button("leave", "Close the coach", self._close)]
        if self._mark:
            shown = self._choices(self._mark)
        else:
            shown = self._hand(self._chapter) if self._chapter else self._game()
        return parts | {"room": shown, "heading": ["Coach", self._name]}

    def _button(self, id: str, label: str, job: Job, first: bool = False) -> Json:
        self._buttons[f"study:{id}"] = job
        return {"id": f"study:{id}", "label": label, "first": first, "warning": ""}

    def _game(self) -> Json:
        back = [self._button("close", "Back", self._close)]
        if not self._chapters:
            none = self._trouble or "You finished no hand of that game."
            return room(
                "Coach", ["Reading the game…" if self._chapters is None else none], (), back
            )
        hands = []
        for chapter in self._chapters:
            points = chapter.scored.points[chapter.names.index(self._name)]
            label = f"Hand {chapter.number} ({points:+})"
            hands.append(
                self._button(f"hand:{chapter.number}", label, partial(self._turn_to, chapter))
            )
        return room("Coach", [], [block("Go over a hand", offers=hands)], back)

    def _hand(self, chapter: Chapter) -> Json:
        seat = chapter.names.index(self._name)
        said = f"Your choices lost {points_lost(self._marks, seat):.1f} points against the best."
        turns = []
        for each in self._marks:
            decision, cards = each.decision, " ".join(c.pretty for c in each.decision.cards)
            look = self._button(
                f"{decision.trick}", "Other choices", partial(self._look_at, decision)
            )
            title = f"{sentence(decision.when)}: {cards}, cost {each.chosen.cost:.1f}"
            turns.append(block(title, [each.text] if each.is_mistake else [], offers=[look]))
        start = next(each for each in decisions(chapter) if each.seat == seat)
        only_hand = len(self._chapters or ()) == 1
        buttons = [
            self._button(
                "again", "Play the deal again", partial(self._practise, Exercise.at(start))
            ),
            self._button(
                "hands", "Back", self._close if only_hand else partial(self._turn_to, None)
            ),
        ]
        lines = ["The coach is thinking…" if self._unjudged else said]
        return room(f"Hand {chapter.number}", lines, turns, buttons)

    def _choices(self, found: Mark) -> Json:
        decision, view = found.decision, found.decision.view
        names, blocks = decision.chapter.names, list[Json]()
        for choice, true_deal in zip(found.analysis.choices, found.hindsight, strict=True):
            trial = partial(self._practise, Exercise.at(decision, Mode.WATCH, choice.cards))
            own, is_best = choice == found.chosen, choice is found.analysis.best
            note = "the best choice" if is_best else f"give or take {choice.error:.1f}"
            cost = row("Cost", note, f"{choice.cost:.1f}", own)
            blocks.append(
                block(
                    sentence(called(choice.cards)) + (", your choice" if own else ""),
                    [choice.reason],
                    [cost, row("In hindsight", value=f"{true_deal.cost:.1f}")],
                    [self._button(f"try:{len(blocks)}", "Try it", trial)],
                )
            )
        lines = [f"You held {' '.join(card.pretty for card in arranged(view.cards))}."]
        if played := ", ".join(f"{names[p.seat]} {p.card.pretty}" for p in view.public.trick.plays):
            lines.append(f"On the table: {played}.")
        elif decision.trick:
            lines.append("You were to lead.")
        buttons = [
            self._button("take", "Take the seat", partial(self._practise, Exercise.at(decision))),
            self._button("turns", "Back", partial(self._look_at, None)),
        ]
        return room(sentence(decision.when), lines, blocks, buttons)

    def _table(self, practice: Practice) -> Json:
        view, names = practice.view, practice.exercise.names
        public, is_asked = view.public, not (practice.waiting or practice.over)
        seats = [(view.seat + place) % len(names) for place in range(len(names))]
        resting = public.tricks[-1] if public.tricks and not public.trick.plays else None
        earlier = public.tricks[:-1] if resting else public.tricks
        playing = is_asked and not practice.passing

        def laid(trick: Trick) -> list[Json]:
            return [
                {"place": seats.index(play.seat), "name": names[play.seat], "card": str(play.card)}
                | {"high": play.seat == trick.winner}
                for play in trick.plays
            ]

        said = practice.remark.splitlines()
        if playing and practice.remark in ("", practice.exercise.intro):
            said.append(f"Your turn. {duty(view)}")
        buttons = [self._button("board", "Back", partial(self._practise, None))]
        if practice.may_ask:  # a narrow phone has room for one button, and the menu has the other
            buttons = [self._button("hint", "Hint", practice.hint)]
        elif practice.over:
            buttons.append(
                self._button("anew", "Again", partial(self._practise, practice.exercise))
            )
        return {
            "seats": [_seat(practice, seat) for seat in seats],
            "trick": laid(resting or public.trick),
            "taker": seats.index(resting.winner or 0) if resting else None,
            "last": laid(earlier[-1]) if earlier else [],
            "middle": f"Pass {view.direction}" if practice.passing else "",
            "hand": [
                {
                    "card": str(card),
                    "refusal": (playing and public.refusal(view.cards, card)) or "",
                    "received": card in view.received and not public.tricks,
                }
                for card in arranged(view.cards)
            ],
            "ask": self._ask(practice) if is_asked else None,
            "prompt": " ".join(said),
            "urgent": False,
            "offers": buttons,
        }

    def _ask(self, practice: Practice) -> Json:
        ask: Json = {"number": self._question, "coached": practice.may_ask, "targets": []}
        if not practice.passing:
            return ask | {"count": 1, "verb": "Play"}
        view, names = practice.view, practice.exercise.names
        targets = [names[seat] for seat in view.receivers] if view.direction == "scatter" else []
        return ask | {"count": PASS_SIZE, "verb": "Pass", "targets": targets}


def _seat(practice: Practice, seat: int) -> Json:
    view = practice.view
    public, rules = view.public, view.rules
    won = [card for trick in public.tricks if trick.winner == seat for card in trick.cards]
    return {
        "name": practice.exercise.names[seat],
        "note": "" if seat == view.seat else "the expert",
        "bot": seat != view.seat,
        "dim": False,
        "awaited": seat == public.turn,
        "total": view.totals[seat],
        "taken": public.taken[seat],
        "trophies": [str(card) for card in won if card in rules.costly_spades or rules.bonus(card)],
    }
