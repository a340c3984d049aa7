"""The cards in the player's hand: the cursor, picking them, and typing their names."""

from functools import partial

from p2p_hearts.console.drawing.cards import Face
from p2p_hearts.console.drawing.keys import Binding
from p2p_hearts.peer.view import GameView, Question, Stage
from p2p_hearts.present import words
from p2p_hearts.present.coaching import GivenHint
from p2p_hearts.present.table import TablePresenter
from p2p_hearts.present.talk import About
from p2p_hearts.present.words import arranged
from p2p_hearts.rules import ALL_CARDS, PASS_SIZE, Card, IllegalMove, UnreadableCard
from p2p_hearts.rules.public import not_held

_SHORT_SPELLINGS = {
    (first + second).lower()
    for card in ALL_CARDS
    for rank in (card.face, str(card)[0])
    for suit in (card.suit.letter, card.suit.symbol)
    for first, second in ((rank, suit), (suit, rank))
}
# Nobody reacts faster, so an enter or a click this soon was meant for the time before the turn.
REACTION_S = 0.25


class Chooser:
    """The choice in the making. A method that can refuse returns why, or an empty string."""

    def __init__(self) -> None:
        self.cards: list[Card] = []
        self.cursor: Card | None = None
        self.picks: list[Card] = []
        self.ahead: Card | None = None
        self.typed = ""

    def hold(self, cards: tuple[Card, ...]) -> None:
        """Follow the hand as cards come and go; the cursor keeps its place."""
        if arranged(cards) == self.cards:
            return
        place = self.cards.index(self.cursor) if self.cursor in self.cards else 0
        self.cards = arranged(cards)
        self.picks = [card for card in self.picks if card in cards]
        if self.ahead not in cards:
            self.ahead = None
        if self.cursor not in cards:
            self.cursor = self.cards[min(place, len(cards) - 1)] if cards else None

    def ask(self, question: Question) -> str:
        """Put the cursor on the card chosen ahead, or else on the nearest that may be played."""
        if question.passing:
            return ""
        ahead, self.ahead = self.ahead, None
        legal = question.view.legal
        wanted = ahead or self.cursor
        place = self.cards.index(wanted) if wanted in self.cards else 0
        self.cursor = min(legal, key=lambda card: abs(self.cards.index(card) - place))
        return (ahead and question.view.public.refusal(self.cards, ahead)) or ""

    def move(self, step: int) -> None:
        self.typed = ""
        if self.cursor:
            self.cursor = self.cards[(self.cards.index(self.cursor) + step) % len(self.cards)]
        elif self.cards:
            self.cursor = self.cards[0]

    def point_at(self, card: Card) -> str:
        if card not in self.cards:
            return not_held(card)
        self.cursor = card
        return ""

    def toggle_pick(self) -> str:
        if self.cursor in self.picks:
            self.picks.remove(self.cursor)
        elif len(self.picks) == PASS_SIZE:
            return "Three are picked. Put one back first."
        elif self.cursor:
            self.picks.append(self.cursor)
        return ""

    def type(self, char: str) -> Card | None:
        """One more character of a card's name. Returns the card once it is complete."""
        for text in (self.typed + char.lower(), char.lower(), ""):
            if any(spelling.startswith(text) for spelling in _SHORT_SPELLINGS):
                self.typed = text
                break
        try:
            card = Card.parse(self.typed)
        except UnreadableCard:
            return None
        self.typed = ""
        return card

    def faces(self, game: GameView, question: Question | None, active: bool) -> dict[Card, Face]:
        """How to show each card. Those picked for the pass, or playable now, are raised."""
        legal = question.view.legal if question and not question.passing else None
        faces, scatter = {}, game.public.rules.passing == "scatter"
        for card in self.cards:
            chosen = card in self.picks or card == self.ahead
            tick = str(self.picks.index(card) + 1) if scatter and card in self.picks else "✓"
            cursor = active and card == self.cursor
            barred = legal is not None and card not in legal
            faces[card] = Face(
                "dull" if barred else "lit" if cursor else "card",
                raised=chosen or (legal is not None and not barred),
                mark=tick if chosen else "★" if card in game.received else "",
                cursor=cursor,
            )
        return faces


class HandKeys:
    """What the keys and the mouse do to the cards. `refusal` says why the last one did nothing."""

    def __init__(self, presenter: TablePresenter) -> None:
        self.chooser = Chooser()
        self.refusal = ""
        self._presenter = presenter
        self._aimed = False  # a card was chosen since the question came
        self._followed: GivenHint | None = None

    @property
    def _question(self) -> Question | None:
        return self._presenter.prompt.question

    def tick(self, game: GameView) -> None:
        """Keep up with the game on show."""
        presenter = self._presenter
        self.chooser.hold(game.cards)
        if game.stage is not Stage.PASSING:
            self.chooser.picks = []
        question = presenter.follower.question
        if presenter.is_newly_asked and question and question.wants_cards:
            self._aimed = False
            self.refusal = self.chooser.ask(question)
        if self._followed and not (question and question.number == self._followed.question):
            self._followed = None
            presenter.talk.forget(About.TURN)
        if question and (advice := presenter.advice) and advice is not self._followed:
            self._follow(question, advice)

    def asking(self, game: GameView, question: Question) -> str:
        """The prompt's sentence, as far as the choice has got."""
        picks = self.chooser.picks
        if not question.passing:
            return f"Your turn. {self.refusal}" if self.refusal else self._presenter.prompt.text
        if self.refusal:
            return self.refusal
        if len(picks) == PASS_SIZE:
            return f"Enter passes {words.gifts(game, picks)}."
        if words.is_scattered(game):
            return f"Pass one card to each. Pick one for {words.receivers(game)[len(picks)]}."
        more = f"{PASS_SIZE - len(picks)} more" if picks else "three cards"
        return f"Pick {more} to pass {words.pass_way(game)}."

    def bindings(self, game: GameView) -> list[Binding]:
        question, chooser = self._question, self.chooser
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
        return keys + [Binding(key, "", self._mark) for key in ("space", "up", "down")]

    def coach_bindings(self) -> list[Binding]:
        return [Binding("y", "why not this", self._why_not)] if self._presenter.may_ask else []

    def _why_not(self) -> None:
        question, chooser = self._question, self.chooser
        pointed = [chooser.cursor] if chooser.cursor else []
        try:
            self._presenter.why_not(chooser.picks if question and question.passing else pointed)
        except IllegalMove as refusal:
            self.refusal = str(refusal)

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
        question, card = self._question, self.chooser.cursor
        if question and card and not question.passing:
            self.refusal = question.view.public.refusal(question.view.cards, card) or ""

    def _clear(self) -> None:
        self.chooser.picks, self.chooser.ahead, self.chooser.typed = [], None, ""

    def _mark(self) -> None:
        question, chooser = self._question, self.chooser
        if not question:
            chooser.ahead = None if chooser.ahead == chooser.cursor else chooser.cursor
        elif question.passing:
            self.refusal = chooser.toggle_pick()
        else:
            self._explain()

    def _click(self, card: Card) -> None:
        self.chooser.point_at(card)
        question = self._question
        if question and not question.passing:
            self._play()
        else:
            self._mark()

    def _pass(self) -> None:
        self._presenter.answer(self.chooser.picks)

    def _play(self) -> None:
        presenter, card = self._presenter, self.chooser.cursor
        self._explain()
        if self.chooser.typed or not card:
            self.chooser.typed, self.refusal = "", "Choose a card first, or type one such as qs."
        meant = self._aimed or presenter.follower.now >= presenter.asked_at + REACTION_S
        if card and meant and not self.refusal:
            presenter.answer([card])

    def _follow(self, question: Question, advice: GivenHint) -> None:
        self.chooser.point_at(advice.cards[0])
        self._followed, self._aimed = advice, True
        if question.passing:
            self.chooser.picks = list(advice.cards)
        self._presenter.talk.forget(About.TURN)
        self._presenter.talk.add(advice.text, about=About.TURN)
