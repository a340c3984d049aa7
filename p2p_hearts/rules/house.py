"""House rules: the table of them, the named games, and the set that a table has chosen."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeVar

Value = bool | int | str | None


class BadRule(ValueError):
    """A house rule is unknown, has a bad value, or contradicts another."""


@dataclass(frozen=True)
class HouseRule:
    """One rule that a table may change. It is a switch, unless it has `numbers` or `choices`."""

    name: str
    attribute: str
    """The field of `Rules` that it sets."""
    summary: str
    sentence: str = ""
    """Describes a number in force, which stands for `{}`."""
    numbers: range | None = None
    choices: tuple[str, ...] = ()
    special: Mapping[Value, str] = field(default_factory=dict, hash=False)
    """Values that have a sentence of their own."""

    @property
    def usage(self) -> str:
        if self.numbers:
            return f"{self.name}={self.numbers[0]}..{self.numbers[-1]}"
        return f"{self.name}={'|'.join(self.choices)}" if self.choices else self.name

    def read(self, text: str | None) -> Value:
        """The value meant by the text after `=`, which is None where there was no `=`."""
        if self.numbers:
            if text and text.isascii() and text.isdigit() and int(text) in self.numbers:
                return int(text)
            raise BadRule(
                f"The rule {self.name} takes a whole number from {self.numbers[0]} "
                f"to {self.numbers[-1]}: write {self.name}=NUMBER."
            )
        if self.choices:
            if text in self.choices:
                return text
            raise BadRule(f"Write {self.usage}.{suggestion(text or '', self.choices)}")
        if text in (None, "on", "off"):
            return text != "off"
        raise BadRule(f"The rule {self.name} is a switch: write {self.name} or {self.name}=off.")

    def word(self, value: Value) -> str:
        return self.name if value is True else f"{self.name}={value}"

    def describe(self, value: Value) -> str:
        return self.special.get(value) or self.sentence.format(value) or self.summary


def _switch(name: str, summary: str) -> HouseRule:
    return HouseRule(name, name.replace("-", "_"), summary)


HOUSE_RULES = (
    HouseRule(
        "seats",
        "seats",
        "The number of players. A few low cards are left out so that the deal is even.",
        "There are {} players.",
        range(3, 7),
    ),
    HouseRule(
        "to", "target", "The total that ends the game.", "The game is to {}.", range(1, 10_001)
    ),
    HouseRule(
        "hands",
        "hands",
        "Play this many hands instead of playing to a total. Ties still play on.",
        "The game lasts {} hands.",
        range(1, 1001),
        special={1: "The game lasts one hand."},
    ),
    HouseRule(
        "pass-timer",
        "pass_timer_s",
        "Seconds to pass, or your three highest cards go. 0 is off.",
        "You have {} s to pass.",
        range(3601),
        special={0: "Passing is not timed."},
    ),
    HouseRule(
        "play-timer",
        "play_timer_s",
        "Seconds to play, or your lowest legal card goes. 0 is off.",
        "You have {} s to play.",
        range(3601),
        special={0: "Playing is not timed."},
    ),
    HouseRule(
        "passing",
        "passing",
        "The whole cycle, the cycle without its hold hand, always left, never, "
        "or one card to each of three players.",
        choices=("cycle", "no-hold", "left", "none", "scatter"),
        special={
            "no-hold": "Every hand has a pass.",
            "left": "Cards are always passed to the left.",
            "none": "No cards are passed.",
            "scatter": "Every pass is one card to each of three players.",
        },
    ),
    HouseRule(
        "moon",
        "moon",
        "A moon adds its points to the others or takes them off the shooter. "
        "Auto adds, unless that would end the game with the shooter losing. Choose asks.",
        choices=("auto", "add", "subtract", "choose"),
        special={
            "add": "A moon always adds its points to the others.",
            "subtract": "A moon always takes its points off the shooter.",
            "choose": "The shooter chooses whether a moon adds or subtracts.",
        },
    ),
    _switch("queen-breaks-hearts", "The Q♠ breaks hearts too."),
    _switch("first-trick-points", "Points may fall on the first trick."),
    _switch("lead-hearts-anytime", "Hearts may be led before they are broken."),
    _switch("hearts-before-queen", "Holding only hearts and the Q♠, you may lead a heart."),
    _switch("jack-of-diamonds", "The J♦ takes 10 off its taker, and is not needed for a moon."),
    _switch("no-tricks-bonus", "Taking no trick takes 5 off, unless someone shot the moon."),
    _switch("exact-target-resets", "Landing exactly on the target halves your total."),
    _switch("partners", "Two against two: facing players share one score."),
    _switch(
        "spot-hearts", "A heart costs its rank (ace 14) and the Q♠ 25; the usual game is to 500."
    ),
    _switch(
        "black-maria", "The K♠ costs 10 and the A♠ 7, and passes go right unless a rule says not."
    ),
    _switch("shoot-the-sun", "Taking every trick doubles the moon."),
)
_BY_NAME = {rule.name: rule for rule in HOUSE_RULES}
_LONGEST_WORD = 64


def split_word(word: str) -> tuple[str, str | None]:
    """The name in `NAME` or `NAME=VALUE`, and the value if there is one."""
    if len(word) > _LONGEST_WORD:
        raise BadRule(f"A house rule has at most {_LONGEST_WORD} characters.")
    name, equals, text = (part.strip() for part in word.lower().partition("="))
    return name, text if equals else None


def read_word(word: str) -> tuple[HouseRule, Value]:
    name, text = split_word(word)
    if name not in _BY_NAME:
        raise BadRule(
            f"There is no house rule {name!r}.{suggestion(name, _BY_NAME)} "
            "`p2p-hearts rules` lists them all."
        )
    rule = _BY_NAME[name]
    return rule, rule.read(text)


def suggestion(text: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    names = list(known)
    close = get_close_matches(text, names, n=1) or [n for n in names if text and text in n]
    return f" Did you mean {close[0]}?" if close else ""


_Chosen = TypeVar("_Chosen", bound="ChosenRules")
# These say how many play and for how long, which suits any game, so a preset leaves them alone.
_KEPT = ("seats", "to", "hands", "pass-timer", "play-timer")


@dataclass(frozen=True)
class Preset:
    """A set of house rules that people know by one name."""

    name: str
    summary: str
    words: tuple[str, ...]

    @property
    def settings(self) -> tuple[str, ...]:
        """Its words, after words that put every other rule of the game back to the standard."""
        standard = (
            f"{rule.name}={rule.choices[0] if rule.choices else 'off'}"
            for rule in HOUSE_RULES
            if rule.name not in _KEPT
        )
        return *standard, *self.words

    def applied(self, rules: _Chosen) -> _Chosen:
        """This game, with the seats, length and timers of `rules`."""
        return rules.amended(self.settings)

    def suits(self, rules: ChosenRules) -> bool:
        """Whether it can be played with that number of seats."""
        try:
            self.applied(rules)
        except BadRule:
            return False
        return True


PRESETS = (
    Preset("classic", "The standard game.", ()),
    Preset(
        "omnibus",
        "The J♦ takes 10 off, and taking no trick takes 5 off.",
        ("jack-of-diamonds", "no-tricks-bonus"),
    ),
    Preset("partners", "Two against two, with one score a side.", ("partners",)),
    Preset(
        "british",
        "Black Maria: three spades cost, passes go right, and any card may be led or thrown.",
        ("first-trick-points", "lead-hearts-anytime", "black-maria"),
    ),
    Preset("spot", "A heart costs its rank, and the game is to 500.", ("spot-hearts",)),
    Preset(
        "wild",
        "Passes scatter, the J♦ pays, the shooter chooses, and every trick doubles the moon.",
        ("passing=scatter", "moon=choose", "jack-of-diamonds", "shoot-the-sun"),
    ),
)


def preset_named(name: str) -> Preset:
    by_name = {preset.name: preset for preset in PRESETS}
    if name not in by_name:
        raise BadRule(f"Write preset={'|'.join(by_name)}.{suggestion(name, by_name)}")
    return by_name[name]


def preset_of(rules: ChosenRules) -> Preset | None:
    """The preset that these rules are, whatever their seats, length and timers."""
    words = {word for word in rules.words() if word.partition("=")[0] not in _KEPT}
    return next((preset for preset in PRESETS if set(preset.words) == words), None)


_VARIANTS = (
    *("passing=scatter", "moon=choose"),
    *("partners", "spot-hearts", "black-maria", "shoot-the-sun"),
)


@dataclass(frozen=True)
class ChosenRules:
    """A value for each of `HOUSE_RULES`, read and written as words. By default, the standard."""

    seats: int = 4
    target: int | None = 100
    hands: int | None = None
    pass_timer_s: int = 30
    play_timer_s: int = 15
    passing: str = "cycle"
    moon: str = "auto"
    queen_breaks_hearts: bool = False
    first_trick_points: bool = False
    lead_hearts_anytime: bool = False
    hearts_before_queen: bool = False
    jack_of_diamonds: bool = False
    no_tricks_bonus: bool = False
    exact_target_resets: bool = False
    partners: bool = False
    spot_hearts: bool = False
    black_maria: bool = False
    shoot_the_sun: bool = False

    def __post_init__(self) -> None:
        if self.partners and self.seats != 4:
            raise BadRule(f"The rule partners needs four seats, not {self.seats}.")
        if self.passing == "scatter" and self.seats < 4:
            raise BadRule("The rule passing=scatter needs at least four seats.")

    @classmethod
    def parse(cls, words: Iterable[str]) -> Self:
        """Reads words such as `to=50`. Of two words for one rule, the later wins."""
        return cls().amended(words)

    def amended(self, words: Iterable[str]) -> Self:
        """These rules with some changed. A new `to` replaces `hands`, and the other way round.

        The last `preset=NAME` goes first wherever it stands, so that the other words adjust it.
        """
        preset, changes = None, dict[str, Any]()
        for word in words:
            name, text = split_word(word)
            if name == "preset":
                preset = preset_named(text or "")
            else:
                rule, value = read_word(word)
                changes[rule.attribute] = value
        if preset:
            changes = {rule.attribute: v for rule, v in map(read_word, preset.settings)} | changes
        if "target" in changes and "hands" in changes:
            raise BadRule("A game ends at a total (to) or after some hands (hands): choose one.")
        if "target" in changes:
            changes["hands"] = None
        elif "hands" in changes:
            changes["target"] = None
        elif self.target == _usual_target(self.spot_hearts):
            changes["target"] = _usual_target(changes.get("spot_hearts", self.spot_hearts))
        return replace(self, **changes)

    def words(self) -> tuple[str, ...]:
        """The one shortest list of words that `parse` reads as these rules."""
        return tuple(rule.word(value) for rule, value in self._unusual)

    def describe(self) -> tuple[str, ...]:
        """A sentence for each rule that differs from the standard game."""
        return tuple(rule.describe(value) for rule, value in self._unusual)

    @property
    def variants(self) -> tuple[str, ...]:
        """Those of its words that only a game of format 3 or later may have."""
        return tuple(word for word in self.words() if word in _VARIANTS)

    def as_dict(self) -> dict[str, Value]:
        return {rule.name: getattr(self, rule.attribute) for rule in HOUSE_RULES}

    @classmethod
    def from_dict(cls, values: Mapping[str, object]) -> Self:
        """Reads all or part of what `as_dict` gives."""
        return cls.parse(
            f"{name}={('on' if value else 'off') if isinstance(value, bool) else value}"
            for name, value in values.items()
            if value is not None
        )

    @cached_property
    def _unusual(self) -> list[tuple[HouseRule, Value]]:
        mine, usual = self.as_dict(), ChosenRules(target=_usual_target(self.spot_hearts)).as_dict()
        return [
            (rule, value)
            for rule in HOUSE_RULES
            if (value := mine[rule.name]) is not None and value != usual[rule.name]
        ]


def _usual_target(spot_hearts: bool) -> int:
    """The total that ends a game. A hand of spot hearts has five times the points."""
    return 500 if spot_hearts else 100
