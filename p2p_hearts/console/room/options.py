"""The form in which a party's options are edited."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from p2p_hearts.console.drawing.panels import Field, Form, cycled
from p2p_hearts.console.rules_form import next_preset
from p2p_hearts.evening.agenda import MAX_ROUNDS, Agenda, Fill, Order
from p2p_hearts.levels import LEVELS
from p2p_hearts.present.help import game_name
from p2p_hearts.present.room import with_bots, with_rules
from p2p_hearts.present.room_words import FILLS, ORDERS
from p2p_hearts.rules import Rules


class AgendaDraft:
    """A party's options being edited. It cannot be made shorter than the rounds `played`."""

    def __init__(self, agenda: Agenda, played: int) -> None:
        self.agenda, self._played = agenda, played

    def form(self, keep: Callable[[Agenda], None], close: Callable[[], None]) -> Form:
        return Form("Options", self.fields, lambda: keep(self.agenda), close)

    def fields(self) -> list[Field]:
        agenda, rules = self.agenda, self.agenda.rules
        lengths = [None, *range(max(1, self._played), MAX_ROUNDS + 1)]
        timers = f"{rules.pass_timer_s} s and {rules.play_timer_s} s"
        fields = [
            Field(
                "Game", game_name(rules), "The house rules have a form of their own.", self._game
            ),
            Field(
                "Timers",
                timers if rules.pass_timer_s or rules.play_timer_s else "off",
                "The time for a pass, and for a play.",
                lambda _: self._rules(relaxed(rules)),
            ),
            Field("Bots", str(agenda.bots), "Seats at a table that are kept for bots.", self._bots),
            Field("Bot level", agenda.level, "How well they play.", self._cycle("level", LEVELS)),
        ]
        if agenda.one_table:
            return fields
        return [
            Field(
                "Rounds",
                str(agenda.rounds or "until you end it"),
                "The podium comes after the last.",
                self._cycle("rounds", lengths),
            ),
            Field(
                "Odd numbers",
                FILLS[agenda.fill],
                "What is done when the people do not divide into whole tables.",
                self._cycle("fill", list(Fill)),
            ),
            Field(
                "Later rounds",
                ORDERS[agenda.order],
                "Mix people so that few pairs meet again, or seat them by the standings.",
                self._cycle("order", list(Order)),
            ),
            *fields,
        ]

    def _cycle(self, name: str, choices: Sequence[Any]) -> Callable[[int], None]:
        def step(by: int) -> None:
            now = getattr(self.agenda, name)
            change: dict[str, Any] = {
                name: cycled(choices, now, by) if now in choices else choices[0]
            }
            self.agenda = replace(self.agenda, **change)

        return step

    def _rules(self, rules: Rules) -> None:
        self.agenda = with_rules(self.agenda, rules)

    def _game(self, step: int) -> None:
        self._rules(next_preset(self.agenda.rules, step))

    def _bots(self, step: int) -> None:
        self.agenda = with_bots(self.agenda, step)


def relaxed(rules: Rules) -> Rules:
    """The next timers in the round: usual, four times as long, off."""
    usual = (Rules().pass_timer_s, Rules().play_timer_s)
    stops = [usual, (4 * usual[0], 4 * usual[1]), (0, 0)]
    now = (rules.pass_timer_s, rules.play_timer_s)
    pass_s, play_s = cycled(stops, now, 1) if now in stops else stops[-1]
    return replace(rules, pass_timer_s=pass_s, play_timer_s=play_s)
