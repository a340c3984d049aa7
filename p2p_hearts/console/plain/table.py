"""A table in plain lines: what is told as it happens, and what a typed line means."""

from collections.abc import Callable

from p2p_hearts.console.plain import narrator
from p2p_hearts.peer.view import GameView, Said, TableStatus, Update
from p2p_hearts.present import words
from p2p_hearts.present.coaching import GivenHint
from p2p_hearts.present.help import GLOSSARY, STRATEGY, rule_sentences, rules_in_force
from p2p_hearts.present.prompt import Prompt, by_words
from p2p_hearts.present.table import TablePresenter
from p2p_hearts.rules import Card, IllegalMove, UnreadableCard
from p2p_hearts.wire.text import MAX_CHAT_CHARS, clean

_WARNING_S = 5
_LONGEST_SPELLING = 4  # the queen of spades
_HELP = [
    "Type a card to play it: qs, 10h, queen of spades. Type three to pass them.",
    "To look: cards, table, last, scores, rules, glossary, strategy, hint, why CARD.",
    "To act: rest (play out a hand with no points left), say TEXT, pause, unpause, away.",
    "When the table is stuck: nudge, go (on without someone), forgive, rejoin.",
    "To go: quit (you can resume), or leave (for good).",
]


class TableLines:
    """The conversation with one presenter, with no I/O of its own. `ring` sounds the bell."""

    def __init__(
        self, presenter: TablePresenter, write: Callable[[str], None], ring: Callable[[], None]
    ) -> None:
        self.presenter = presenter
        self._follower, self._write, self._ring = presenter.follower, write, ring
        self._room = TableStatus()
        self._told: dict[str, Prompt] = {}  # by topic, those that are still open
        self._advice: GivenHint | None = None
        self._points_lost = ""
        self._warned = False

    def tick(self, now: float) -> float | None:
        for update in self.presenter.advance(now):
            self._tell(update)
        self.keep_up()
        return self.presenter.wait_s()

    def _tell(self, update: Update) -> None:
        if isinstance(update.event, Said):
            self._write(f"{update.event.name} says: {update.event.text}")
        else:
            self._say(*narrator.told(update))

    def keep_up(self) -> None:
        """Say what has changed in the presenter, which has just advanced."""
        presenter, game = self.presenter, self._follower.game
        if presenter.points_lost != self._points_lost:
            self._points_lost = presenter.points_lost
            self._say(*filter(None, [self._points_lost]))
        if presenter.is_over and len(presenter.prompt.actions) == 1:
            presenter.dismiss()  # there is no choice, and lines stay readable without a wait
        if game is None or self._follower.ended:
            return
        self._say(*narrator.changes(game, self._room, self._follower.room))
        self._room = self._follower.room
        told, self._told = self._told, self._open_prompts()
        for topic, prompt in self._told.items():
            self._ask(game, prompt, told.get(topic))
        self._warn_of_the_timer()
        if presenter.rings:
            self._ring()

    def ask_how_to_go_on(self, ask: Callable[[str], str | None]) -> None:
        """Once the table has closed, put the choice that is left, if one is. It is asked once."""
        actions = self.presenter.prompt.actions if self.presenter.is_over else ()
        if actions:
            answer = (ask(by_words(actions)) or "").lower()
            chosen = (each.command for each in actions if answer in (each.word, each.key))
            next(chosen, self.presenter.dismiss)()

    @property
    def is_listening(self) -> bool:
        """Whether a typed line can mean anything yet. Until then, lines wait."""
        return self._follower.game is not None and not self.presenter.manner.auto

    def hear_no_more(self) -> None:
        """Leave for now, since the input has ended and a player can no longer answer."""
        if self._follower.game and self._follower.game.seat is not None:
            self.presenter.leave(for_good=False)

    def hear(self, line: str) -> None:
        """Carry out a typed line, or say why not."""
        presenter, game = self.presenter, self._follower.game
        actions = {action.word: action for action in presenter.actions}
        word, rest = narrator.split_line(line)
        if presenter.is_minded and word != "back":
            presenter.take_seat_back()
        if word in ("quit", "exit", "leave") and not rest:
            presenter.leave(for_good=word == "leave")
        elif word in actions:
            self._say(*filter(None, [actions[word].command()]))
        elif word == "say":
            presenter.say(clean(rest, MAX_CHAT_CHARS))
        elif word == "why":
            try:
                presenter.why_not(read_cards(rest.lower().removeprefix("not ").rstrip("?")))
            except (IllegalMove, UnreadableCard) as refusal:
                self._say(str(refusal))
        elif why_not := presenter.why_closed(word):
            self._say(why_not)
        elif game is None:
            self._say(presenter.prompt.text)
        elif not line:
            self._told.clear()  # so that whatever is open is asked again
        else:
            self._say(*(self._look_at(game, word) or self._choose(game, line)))
        # Now, since the next line that was typed ahead may close the question.
        if (advice := presenter.advice) and advice is not self._advice:
            self._advice = advice
            self._say(advice.text)

    def _say(self, *lines: str) -> None:
        for line in lines:
            self._write(narrator.spoken(line))

    def _open_prompts(self) -> dict[str, Prompt]:
        """The prompts to tell, by topic.

        Who is awaited is left out, since each card tells that, and so is the choice after the game,
        which is for `ask_how_to_go_on`.
        """
        prompts = {dialog.topic: dialog for dialog in self.presenter.dialogs}
        prompt = self.presenter.prompt
        if (prompt.is_answerable or self._follower.room.paused_by) and not self.presenter.is_over:
            prompts.setdefault(prompt.topic, prompt)
        return prompts

    def _ask(self, game: GameView, prompt: Prompt, before: Prompt | None) -> None:
        """Tell a new prompt in full, or else only what has changed in it."""
        if before and before.number == prompt.number:
            self._say(*(line for line in prompt.details if line not in before.details))
            return
        if before and prompt.details:
            self._say("The offer has changed.")
        if prompt.countdown:
            self._warned = False
        self._say(*narrator.asked(game, prompt))

    def _warn_of_the_timer(self) -> None:
        timer = self._follower.room.timer
        if timer and self.presenter.question and not self._warned:
            left_s = self._follower.left_s(timer)
            if left_s <= _WARNING_S:
                self._warned = True
                self._say(f"{round(left_s)} seconds left.")

    def _look_at(self, game: GameView, word: str) -> list[str]:
        """The lines that a word asks to see; none if it names nothing to look at."""
        rules, code = game.public.rules, self._follower.code
        match word:
            case "help" | "?":
                return _HELP
            case "rules":
                return [*rule_sentences(rules), *rules_in_force(rules)]
            case "glossary" | "strategy":
                return narrator.defined(GLOSSARY if word == "glossary" else STRATEGY)
            case "cards":
                return [f"Your cards: {narrator.by_suit(game.cards)}."]
            case "table" if code:
                return [*narrator.standing(game), f"{words.proved(game)}. The code is {code}."]
            case "table":
                return narrator.standing(game)
            case "last":
                return narrator.last_trick(game)
            case "scores":
                return narrator.scores(game)
        return []

    def _choose(self, game: GameView, line: str) -> list[str]:
        """Take the line as cards. Returns why that does not do, if it does not."""
        prompt = self.presenter.prompt
        if self.presenter.question and prompt.actions:
            return [by_words(prompt.actions)]
        try:
            cards = read_cards(line)
            if self._follower.room.paused_by:
                return narrator.asked(game, prompt)
            self.presenter.answer(cards)
        except (IllegalMove, UnreadableCard) as refusal:
            return [str(refusal)]
        return []


def read_cards(text: str) -> tuple[Card, ...]:
    """Any number of cards, in any spellings, such as `qs, ace of hearts and 10 d`."""
    parts = [part for part in text.replace(",", " ").split() if part.lower() != "and"]
    cards = []
    while parts:
        for length in range(1, _LONGEST_SPELLING + 1):
            try:
                cards.append(Card.parse(" ".join(parts[:length])))
            except UnreadableCard:
                continue
            del parts[:length]
            break
        else:
            raise UnreadableCard(f"{parts[0][:32]!r} is no card or command. Type help for help.")
    return tuple(cards)
