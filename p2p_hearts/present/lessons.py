"""The lessons of the learner's hand: each rule is explained once, when it first comes up."""

from collections.abc import Iterator
from dataclasses import replace

from p2p_hearts.peer.view import GameView, Question, Update
from p2p_hearts.present.pacing import Follower
from p2p_hearts.present.words import receivers, takes
from p2p_hearts.rules import QUEEN_OF_SPADES, Suit, Trick
from p2p_hearts.table.events import Scored


class LessonFollower(Follower):
    """A lesson is one hand, so a tie at its end is not shown as the start of a tie-break."""

    def receive(self, update: Update) -> None:
        game, event = update.game, update.event
        if game and game.scores and (last := game.scores[-1]).match.tied:
            last = replace(last, match=replace(last.match, tied=False))
            event = last if isinstance(event, Scored) else event
            update = replace(update, event=event, game=replace(game, scores=(last,)))
        super().receive(update)


class Teacher:
    def __init__(self) -> None:
        self._taught: set[str] = set()

    def lesson(self, follower: Follower) -> str:
        """The next thing to explain about what is on show; empty if there is none."""
        for topic, text in _lessons(follower):
            if topic not in self._taught:
                self._taught.add(topic)
                return text
        return ""


def _lessons(follower: Follower) -> Iterator[tuple[str, str]]:
    game = follower.game
    if game and game.cards:
        yield (
            "goal",
            "In Hearts you want few points. Every heart that you take costs 1, and the queen of "
            "spades costs 13. Aces are high. Nothing is timed here.",
        )
    if game and game.public.tricks:
        yield from _of_a_trick(game, game.public.tricks[-1])
    if game and follower.question:
        yield from _of_a_choice(game, follower.question)
    if follower.on_sheet:
        yield (
            "end",
            "That was a hand. A real game goes on until someone has 100, and the lowest total "
            "wins. Take all 26 points in one hand and you shoot the moon: the others get them.",
        )


def _of_a_choice(game: GameView, question: Question) -> Iterator[tuple[str, str]]:
    public, led = game.public, game.public.trick.led
    if question.passing:
        yield (
            "pass",
            f"First, everyone passes three cards; yours go to {receivers(game)[0]}. High spades "
            "and high hearts are good ones to lose. If in doubt, ask for a hint.",
        )
    elif not public.plays:
        yield (
            "open",
            f"You hold the {public.rules.opening_card.pretty}, which always opens the hand. Then "
            "each player adds a card, clockwise. Those cards make a trick.",
        )
    elif not led:
        yield "lead", "You took the last trick, so you lead the next. A low card is usually safe."
        if any(c.suit is Suit.HEARTS and c not in question.view.legal for c in game.cards):
            yield (
                "unbroken",
                "You may not lead a heart yet. First hearts must be broken, which happens when "
                "someone discards one.",
            )
    elif any(card.suit is led for card in game.cards):
        yield (
            "follow",
            f"Each player adds one card to the trick. It began with {led.word}, and you must "
            "follow that suit if you can. The highest card of the suit takes the trick.",
        )
    else:
        yield (
            "void",
            f"You have no {led.word}, so you may discard another suit. A discard never takes the "
            "trick: this is your chance to lose a dangerous card.",
        )
    if led and not public.tricks:
        yield (
            "first",
            "No heart and no Q♠ may be played to the first trick, so it is a safe place for a "
            "high card.",
        )


def _of_a_trick(game: GameView, trick: Trick) -> Iterator[tuple[str, str]]:
    yield (
        "trick",
        f"{takes(game, trick)} It goes to the highest card of the suit that was led, and whoever "
        "takes a trick leads the next. A trick without points costs nothing.",
    )
    if any(card.suit is Suit.HEARTS for card in trick.cards):
        yield (
            "broken",
            "A heart has fallen, and costs whoever takes this trick 1 point. Hearts are now "
            "broken: from here on they may be led.",
        )
    if QUEEN_OF_SPADES in trick.cards:
        yield (
            "queen",
            "There goes the queen of spades: 13 points, as much as all the hearts together. "
            "Now the ace and king of spades are much less dangerous.",
        )
