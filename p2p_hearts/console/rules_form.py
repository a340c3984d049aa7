"""The form in which house rules are edited, on the start screen and in the lobby."""

from collections.abc import Callable
from functools import partial

from p2p_hearts.console.drawing.form import Field, Form, cycled
from p2p_hearts.rules import HOUSE_RULES, HouseRule, Rules

_ROUND_NUMBERS = (*range(7), 8, 10, 15, 20, 30, 45, 50, 60, 75, 90, 100, 120, 150, 200, 300, 500)


class RulesDraft:
    """House rules being edited. There is a field for whatever `HOUSE_RULES` lists."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    def form(self, keep: Callable[[Rules], None], close: Callable[[], None]) -> Form:
        def finish(kept: bool) -> None:
            close()
            if kept:
                keep(self.rules)

        return Form("House rules", lambda: list(map(self._field, HOUSE_RULES)), finish)

    def _field(self, rule: HouseRule) -> Field:
        value = self.rules.as_dict()[rule.name]
        text = "-" if value is None else "on" if value is True else str(value or "off")
        about = rule.summary + (" You can type a number." if rule.numbers else "")
        typed = partial(self._set, rule) if rule.numbers else None
        return Field(rule.name, text, about, partial(self._step, rule), typed)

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
