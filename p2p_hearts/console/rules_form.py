"""The form in which the house rules are edited."""

from collections.abc import Callable
from functools import partial

from p2p_hearts.console.drawing.panels import Field, Form, cycled
from p2p_hearts.present.help import CHOICES, LABELS, game_name
from p2p_hearts.rules import HOUSE_RULES, PRESETS, HouseRule, Rules, preset_of

_ROUND_NUMBERS = (*range(7), 8, 10, 15, 20, 30, 45, 50, 60, 75, 90, 100, 120, 150, 200, 300, 500)


def next_preset(rules: Rules, step: int = 1) -> Rules:
    """The next named game that can be played with these seats."""
    preset = preset_of(rules)
    suitable = [each for each in PRESETS if each.suits(rules)]
    return (cycled(suitable, preset, step) if preset else suitable[0]).applied(rules)


class RulesDraft:
    """House rules being edited. There is a field for whatever `HOUSE_RULES` lists."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    def form(self, keep: Callable[[Rules], None], close: Callable[[], None]) -> Form:
        return Form("House rules", self.fields, lambda: keep(self.rules), close)

    def fields(self) -> list[Field]:
        preset = preset_of(self.rules)
        about = preset.summary if preset else "Your own mix of the rules below."
        game = Field("Game", game_name(self.rules), about, self._step_preset)
        return [game, *map(self._field, HOUSE_RULES)]

    def _step_preset(self, step: int) -> None:
        self.rules = next_preset(self.rules, step)

    def _field(self, rule: HouseRule) -> Field:
        value = self.rules.as_dict()[rule.name]
        shown = self.rules.passing_in_effect if rule.name == "passing" else value
        text = "-" if shown is None else "on" if shown is True else str(shown or "off")
        about = rule.summary + (" You can type a number." if rule.numbers else "")
        if rule.choices and value != rule.choices[0]:
            about = rule.describe(value)
        typed = partial(self._set, rule) if rule.numbers else None
        step = partial(self._step, rule)
        return Field(LABELS[rule.name], CHOICES.get(text, text), about, step, typed)

    def _set(self, rule: HouseRule, text: str) -> None:
        self.rules = self.rules.amended([f"{rule.name}={text}"])

    def _step(self, rule: HouseRule, step: int) -> None:
        value = self.rules.as_dict()[rule.name]
        if rule.choices:
            text = cycled(rule.choices, str(value), step)
        elif not rule.numbers:
            text = "off" if value else "on"
        elif isinstance(value, int):
            stops = sorted({value, *(n for n in _ROUND_NUMBERS if n in rule.numbers)})
            text = str(stops[max(0, min(len(stops) - 1, stops.index(value) + step))])
        else:
            text = str(Rules().as_dict()[rule.name] or rule.numbers[0])
        self._set(rule, text)
