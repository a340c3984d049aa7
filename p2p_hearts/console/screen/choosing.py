"""The player's choice in the making: the cursor, the cards picked, and a half-typed name."""

from p2p_hearts.console.drawing.cards import Face
from p2p_hearts.peer.view import GameView, Question
from p2p_hearts.present.words import arranged
from p2p_hearts.rules import ALL_CARDS, PASS_SIZE, Card, UnreadableCard
from p2p_hearts.rules.public import not_held

_SHORT_SPELLINGS = {
    (first + second).lower()
    for card in ALL_CARDS
    for rank in (card.face, str(card)[0])
    for suit in (card.suit.letter, card.suit.symbol)
    for first, second in ((rank, suit), (suit, rank))
}


class Chooser:
    """Methods that can refuse return the reason, and an empty string otherwise."""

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
        """Raised are the cards picked for the pass, or those that may be played now."""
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
