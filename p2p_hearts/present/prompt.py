"""What a person is asked, and what they can do about it, apart from how a screen shows either."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from p2p_hearts.peer.view import Countdown, Question

_KEY_NAMES = {"escape": "esc"}


@dataclass(frozen=True)
class Action:
    """One thing that can be done just now: by its `key`, by typing its `word`, or by a button.

    `id` holds the terms on which it was offered, such as a poll's number, so a press that crosses
    a change of terms finds nothing to act on. `command` does it, and returns why not if it cannot.
    An empty `word` is the enter key alone; with None, the action cannot be typed.
    """

    id: str
    label: str
    key: str
    word: str | None
    command: Callable[[], str | None]
    purpose: str = ""
    """Ends a sentence such as "Press p …", if "to" and the label do not."""
    long_label: str = ""
    """For where there is more room than beside a key."""
    usual: bool = False
    """What most people choose, and what a timer would."""
    warning: str = ""
    """A question to put first, since a key or a button is easily pressed by mistake."""

    @property
    def button(self) -> str:
        return self.long_label or self.label[:1].upper() + self.label[1:]


@dataclass(frozen=True)
class Prompt:
    """A sentence on what is awaited, and the actions that answer it.

    While `topic` and `number` stay the same it is the same prompt, so line mode tells it once.
    """

    text: str = ""
    actions: tuple[Action, ...] = ()
    topic: str = ""
    number: int = 0
    mine: bool = False
    """The others cannot go on, or this person cannot, until they answer."""
    question: Question | None = None
    """Set if cards are the answer."""
    countdown: Countdown | None = None
    details: tuple[str, ...] = ()
    advice: str = ""
    """Follows the actions."""
    running: str = ""
    """A sentence with a count of seconds in it, which is therefore not read aloud."""
    is_boxed: bool = False
    """The score sheet or a dialog stands for it, so a screen with buttons puts them there."""

    @property
    def is_answerable(self) -> bool:
        return bool(self.question or self.actions)

    @property
    def is_a_list(self) -> bool:
        """Whether the answers are alternatives that each take a sentence to explain."""
        return len(self.actions) > 1 and all(action.long_label for action in self.actions)


def by_keys(actions: Iterable[Action]) -> str:
    """Tell the actions' keys, as in `Press g to go on, or f to forgive the charge.`"""
    ways = [f"{_KEY_NAMES.get(each.key, each.key)} {_purpose(each)}" for each in actions]
    return f"Press {', or '.join(ways)}." if ways else ""


def by_words(actions: Iterable[Action]) -> str:
    """Tell the actions' words, as in `Type unpause to go on.`"""
    ways: list[str] = []
    for action in actions:
        if action.word == "" and not ways:
            return f"Press enter {_purpose(action)}."
        if action.word == "":
            ways.append(f"press enter {_purpose(action)}")
        elif action.word and _purpose(action) == f"to {action.word}":
            ways.append(action.word)
        elif action.word:
            ways.append(f"{action.word} {_purpose(action)}")
    return f"Type {', or '.join(ways)}." if ways else ""


def joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def _purpose(action: Action) -> str:
    return action.purpose or f"to {action.label}"
