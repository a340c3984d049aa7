"""What the keys do to a seat's cards: picking, playing, hints, and playing out the rest."""

import threading
from collections.abc import Callable
from functools import partial

from p2p_hearts.console.drawing.keys import Binding
from p2p_hearts.console.screen.choosing import Chooser
from p2p_hearts.console.screen.talk import Remark, Talk
from p2p_hearts.peer.view import GameView, Question, Stage
from p2p_hearts.present.link import Hint, Hinter
from p2p_hearts.present.pacing import CARD_S, Follower
from p2p_hearts.present.words import named, names
from p2p_hearts.rules import PASS_SIZE, Card, timer_play

# Nobody reacts faster, so an enter or a click this soon was meant for the time before the turn.
REACTION_S = 0.25


class Turn:
    def __init__(
        self,
        follower: Follower,
        hint: Hinter | None,
        talk: Talk,
        wake: Callable[[], None],
    ) -> None:
        self.chooser = Chooser()
        self.refusal = ""
        self.playing_out = False
        self._follower = follower
        self._hint = hint
        self._talk = talk
        self._wake = wake
        self._asked_at = 0.0
        self._aimed = False  # a card was chosen since the question came
        self._thinking = False
        self._advice: tuple[Question, Hint] | None = None

    def tick(self, game: GameView, asked: bool) -> float | None:
        """Keep up with the game on show. Returns the seconds until there is more to do."""
        follower, question = self._follower, self._follower.question
        self.chooser.hold(game.cards)
        if game.stage is not Stage.PASSING:
            self.chooser.picks = []
        self.playing_out &= game.public.settled and not game.public.over
        if not question:
            return None
        if asked:
            self._asked_at, self._aimed = follower.now, False
            self.refusal = self.chooser.ask(question)
        if self._advice:
            (about, advice), self._advice = self._advice, None
            if about == question:
                self._follow(question, advice)
        if not self.playing_out or follower.room.paused_by:
            return None
        # The same pause for every card, so that the speed tells nothing of the hand.
        left_s = self._asked_at + CARD_S * follower.pace / 2 - follower.now
        if left_s <= 0:
            follower.send_answer(question, (timer_play(question.view),))
        return max(0.0, left_s)

    def bindings(self, game: GameView) -> list[Binding]:
        question, chooser = self._follower.question, self.chooser
        if not chooser.cards or (game.stage is not Stage.PLAYING and not question):
            return []
        keys = [
            Binding("left", "choose", partial(self._move, -1)),
            Binding("right", "choose", partial(self._move, 1)),
            Binding("escape", "", self._clear),
            Binding("backspace", "", partial(chooser.move, 0)),
            *(Binding(f"card:{c}".lower(), "", partial(self._click, c)) for c in chooser.cards),
        ]
        if not question:
            keys += [Binding("enter", "choose ahead", self._mark)]
        elif not question.passing:
            keys += [Binding("enter", "play", self._play)]
        elif len(chooser.picks) == PASS_SIZE:
            keys += [Binding("enter", "pass", self._pass), Binding("space", "put back", self._mark)]
        else:
            keys += [Binding("enter", "pick", self._mark)]
        keys += [Binding(key, "", self._mark) for key in ("space", "up", "down")]
        if game.stage is Stage.PLAYING and game.public.settled:
            label = "stop" if self.playing_out else "play the rest"
            keys.append(Binding("r", label, self._toggle_playing_out))
        if question and self._hint:
            keys.append(Binding("i", "hint", partial(self._ask_advice, self._hint, question, game)))
        return keys

    def type(self, char: str) -> None:
        if card := self.chooser.type(char):
            self.refusal = self.chooser.point_at(card)
            # After a card that is not held, enter must not play the one under the cursor.
            self._aimed = not self.refusal
            if self.refusal:
                self.chooser.cursor = None
            else:
                self._mark()

    def _move(self, step: int) -> None:
        self.chooser.move(step)
        self._aimed = True
        self._explain()

    def _explain(self) -> None:
        question, card = self._follower.question, self.chooser.cursor
        if question and card and not question.passing:
            self.refusal = question.view.public.refusal(question.view.cards, card) or ""

    def _clear(self) -> None:
        self.chooser.picks, self.chooser.ahead, self.chooser.typed = [], None, ""

    def _mark(self) -> None:
        question, chooser = self._follower.question, self.chooser
        if not question:
            chooser.ahead = None if chooser.ahead == chooser.cursor else chooser.cursor
        elif question.passing:
            self.refusal = chooser.toggle_pick()
        else:
            self._explain()

    def _click(self, card: Card) -> None:
        self.chooser.point_at(card)
        question = self._follower.question
        if question and not question.passing:
            self._play()
        else:
            self._mark()

    def _pass(self) -> None:
        if question := self._follower.question:
            self._follower.send_answer(question, question.view.rules.arranged(self.chooser.picks))

    def _play(self) -> None:
        question, card = self._follower.question, self.chooser.cursor
        self._explain()
        if self.chooser.typed or not card:
            self.chooser.typed, self.refusal = "", "Choose a card first, or type one such as qs."
        meant = self._aimed or self._follower.now >= self._asked_at + REACTION_S
        if question and card and meant and not self.refusal:
            self._follower.send_answer(question, (card,))

    def _toggle_playing_out(self) -> None:
        self.playing_out = not self.playing_out

    def _ask_advice(self, hint: Hinter, question: Question, game: GameView) -> None:
        def think() -> None:
            try:
                self._advice = question, hint(question.view, question.passing, names(game))
            finally:
                self._thinking = False
                self._wake()

        if not self._thinking:
            self._thinking = True
            self._talk.flash("Thinking…", self._follower.now)
            threading.Thread(target=think, name="hint", daemon=True).start()

    def _follow(self, question: Question, advice: Hint) -> None:
        cards, reason = advice
        self.chooser.point_at(cards[0])
        self._aimed = True
        if question.passing:
            self.chooser.picks = list(cards)
        hint = f"Hint: {named(cards)}. {reason}"
        self._talk.add(Remark(hint, self._follower.now, of_the_hand=True))
