"""What a table asks apart from cards: a decision, going on without someone, another game.

A new question needs only a `Prompt` here. Every screen draws it, and takes its answers.
"""

import math
from dataclasses import replace
from functools import partial

from p2p_hearts.peer import commands
from p2p_hearts.peer.view import Elsewhere, GameView, Poll, Question
from p2p_hearts.present import words
from p2p_hearts.present.pacing import Follower
from p2p_hearts.present.prompt import Action, Prompt
from p2p_hearts.rules import sentences, timer_moon

READING_S = 1.5  # a yes this soon after a poll's terms changed was meant for the old terms

# By an action's word, why it is not open. The conditions are in `Dialogs`.
_CLOSED = {
    "go": "There is no offer to go on.",
    "forgive": "There is no charge that you can forgive.",
    "rejoin": "There is no other game to rejoin.",
}


class Dialogs:
    """Makes the dialogs for what a follower has on show. With `auto`, no other game is offered."""

    def __init__(self, follower: Follower, auto: bool) -> None:
        self._follower, self._auto = follower, auto
        self._declined: set[Elsewhere] = set()
        self._poll_number: int | None = None  # of the latest poll, even if it is gone
        self._is_poll_open = False
        self._poll_seen_at = self._poll_changed_at = -math.inf

    def note_poll(self) -> bool:
        """Take in the poll that is about to be shown. True if it is a new question."""
        poll, now = self._follower.room.poll, self._follower.now
        was_open, self._is_poll_open = self._is_poll_open, poll is not None
        if was_open:
            self._poll_seen_at = now
        if not poll or (was_open and poll.number == self._poll_number):
            return False
        if poll.number != self._poll_number and now < self._poll_seen_at + READING_S:
            self._poll_changed_at = now
        self._poll_number = poll.number
        return not poll.agreed

    def open(self, game: GameView, question: Question | None) -> list[Prompt]:
        """Those that are open while the person is asked `question`. The last is most pressing."""
        room, dialogs = self._follower.room, []
        if question and not question.wants_cards:
            dialogs.append(self.decision(game, question))
        if room.poll:
            dialogs.append(self._poll(game, room.poll))
        elif room.fraud:
            details = (*(each.text for each in room.fraud), "The proof is in the saved game.")
            dialogs.append(Prompt("Cheating", topic="cheating", details=details))
        if room.elsewhere and room.elsewhere not in self._declined and not self._auto:
            dialogs.append(self._other_game(room.elsewhere))
        return dialogs

    def why_closed(self, word: str) -> str:
        """Why the answer with this word is not open; empty if no dialog's answer has the word."""
        return _CLOSED.get(word, "")

    @property
    def reopening(self) -> list[Action]:
        """The actions that bring back a dialog which the person has put aside."""
        if self._follower.room.elsewhere not in self._declined:
            return []
        return [Action("elsewhere", "the other game", "e", None, self._declined.clear)]

    def decision(self, game: GameView, question: Question) -> Prompt:
        """The prompt for a question that an action answers. So far only a moon's is one."""
        view, actions = question.view, []
        meanings = sentences.moon_choices(view, words.names(game))
        for word, meaning in zip(("add", "subtract"), meanings, strict=True):
            answer = commands.ChooseMoon(question.number, subtract=word == "subtract")
            send = partial(self._follower.send_decision, question, answer)
            is_usual = answer.subtract == timer_moon(view)
            id = f"moon:{question.number}:{word}"
            actions.append(
                Action(id, word, word[0], word, send, long_label=meaning, usual=is_usual)
            )
        return Prompt(
            f"You {sentences.feat(view.public.sun)}!",
            tuple(actions),
            "decision",
            question.number,
            mine=True,
            countdown=self._follower.room.timer,
            advice="How shall it count?",
            is_boxed=True,
        )

    def _poll(self, game: GameView, poll: Poll) -> Prompt:
        follower = self._follower
        details = (*(each.text for each in follower.room.fraud), *words.poll_terms(game, poll))
        prompt = Prompt(words.poll_title(poll), topic="poll", number=poll.number, details=details)
        if poll.agreed:
            return prompt
        go_on = partial(self._go_on, poll.number, False)
        actions = [Action(f"go-on:{poll.number}", "go on", "g", "go", go_on, usual=True)]
        if poll.may_forgive:
            forgive = partial(self._go_on, poll.number, True)
            action = Action(f"forgive:{poll.number}", "forgive and go on", "f", "forgive", forgive)
            actions.append(replace(action, purpose="to forgive the charge"))
        prompt = replace(prompt, actions=tuple(actions), mine=True)
        if not words.may_come_back(poll):
            return prompt
        silence = words.missing(game, follower.room, follower.room_age_s)
        return replace(prompt, advice="You can also wait.", running=silence)

    def _other_game(self, elsewhere: Elsewhere) -> Prompt:
        rejoin = partial(self._follower.table.send, commands.Rejoin(elsewhere.game))
        stay = partial(self._declined.add, elsewhere)
        actions = (
            Action(
                f"rejoin:{elsewhere.game}",
                "rejoin them",
                "y",
                "rejoin",
                rejoin,
                usual=elsewhere.is_real,
            ),
            Action("stay", "stay here", "escape", None, stay, purpose="to stay"),
        )
        details = tuple(words.elsewhere(elsewhere))
        return Prompt(
            "The others went on without you", actions, "elsewhere", mine=True, details=details
        )

    def _go_on(self, poll: int, forgive: bool) -> str | None:
        if self._follower.now < self._poll_changed_at + READING_S:
            return "The offer has just changed. Read it, and answer again."
        self._follower.table.send(commands.GoOn(forgive, poll))
        return None
