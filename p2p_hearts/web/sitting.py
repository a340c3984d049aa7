"""A guest at one game: its updates at a human pace, and a bot in the seat while they are gone."""

from collections.abc import Callable

from p2p_hearts import bots
from p2p_hearts.peer.commands import Answer, StepAway
from p2p_hearts.peer.view import Question, Said, Update
from p2p_hearts.present import words
from p2p_hearts.present.link import Table, listen
from p2p_hearts.present.offers import Offer
from p2p_hearts.present.pacing import CARD_S, Follower
from p2p_hearts.rules import Card, IllegalMove, timer_play
from p2p_hearts.table.events import Scored
from p2p_hearts.web.talk import Talk


class Sitting:
    """`wake` is called from another thread whenever `advance` has something new to take in."""

    def __init__(self, table: Table, talk: Talk, wake: Callable[[], None]) -> None:
        self.table = table
        self.follower = Follower(table, pace=1.0)
        self.hint: tuple[int, tuple[Card, ...], str] | None = None  # question, cards and reason
        self.playing_out = False
        self.declined = ""  # the game elsewhere that the guest has chosen not to rejoin
        self._talk, self._offer = talk, Offer(self.follower)
        self._minded_for_absence = False
        self._asked_at = 0.0

        def deliver(update: Update) -> None:
            self.follower.receive(update)
            wake()

        listen(table, deliver)

    @property
    def is_alone(self) -> bool:
        """With bots only. Nobody is then kept waiting, and a hint is unfair to nobody."""
        game = self.follower.game
        return game is not None and sum(not player.run_by for player in game.players) == 1

    def advance(self, now: float, present: bool) -> float | None:
        """Returns the seconds until there is more to do, if nothing arrives meanwhile."""
        follower = self.follower
        for update in follower.advance(now):
            if isinstance(update.event, Said):
                own = update.game is not None and update.event.seat == update.game.seat
                self._talk.add(update.event.text, update.event.name, own)
            elif not isinstance(update.event, Scored):  # which the score sheet tells
                self._talk.add(" ".join(words.announcements(update)))
        if follower.confirm():
            self._asked_at = now
        self._offer.tick()
        self._mind_seat(present)
        waits = (follower.wait_s(), self._play_out(now))
        return min((wait for wait in waits if wait is not None), default=None)

    def answer(self, answer: Answer) -> None:
        question = self.follower.question
        if question and question.number == answer.question:
            try:
                question.check(answer.cards)
            except IllegalMove as refusal:
                self._talk.add(str(refusal))
            else:
                self.follower.send_answer(question, answer.cards)

    def go_on(self, forgive: bool) -> None:
        self._talk.add(self._offer.accept(forgive))

    def decline(self, game: str) -> None:
        self.declined = game

    def ask_for_hint(self, question: Question) -> None:
        hint = bots.hint(question.view, question.passing)
        self.hint = question.number, hint.cards, hint.reason

    def toggle_playing_out(self) -> None:
        self.playing_out = not self.playing_out

    def _mind_seat(self, present: bool) -> None:
        """Coming back ends only the absence; a guest who chose to step away stays away."""
        game, away = self.follower.game, self.follower.room.away
        if not game or game.seat is None:
            return
        if present and self._minded_for_absence:
            self._minded_for_absence = False
            self.table.send(StepAway(False))
        elif not (present or self._minded_for_absence or self.is_alone or game.seat in away):
            self._minded_for_absence = True
            self.table.send(StepAway(True))

    def _play_out(self, now: float) -> float | None:
        follower = self.follower
        game, question = follower.game, follower.question
        self.playing_out &= game is not None and game.public.settled and not game.public.over
        if not (self.playing_out and question) or follower.room.paused_by:
            return None
        # The same pause for every card, so that the speed tells nothing of the hand.
        left_s = self._asked_at + CARD_S * follower.pace / 2 - now
        if left_s <= 0:
            follower.send_answer(question, (timer_play(question.view),))
        return max(0.0, left_s)
