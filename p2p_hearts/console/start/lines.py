"""The start screen as questions and answers, for the line mode."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice

from p2p_hearts.console.start.menu import (
    HOSTING,
    MENU,
    NOTHING,
    Option,
    Preferences,
    Services,
    SettingsDraft,
    StartChoice,
)
from p2p_hearts.console.stdio import KEYBOARD, write
from p2p_hearts.errors import Error
from p2p_hearts.rules import HOUSE_RULES

_SURVEYS = 3


class StartLines:
    """Asks until the player chooses something to do, or quits."""

    def __init__(self, preferences: Preferences, services: Services) -> None:
        self.preferences = preferences
        self._services = services

    def run(self, notice: str) -> StartChoice | None:
        self._say(notice or f"p2p-hearts. You are {self.preferences.name}.")
        while option := self._pick(MENU, "quit"):
            try:
                if choice := self._follow(option.value):
                    return choice
            except (ValueError, Error) as error:
                self._say(str(error))
        return None

    def _say(self, *lines: str) -> None:
        write(self.preferences.look.fitted(), *lines)

    def _ask(self, question: str) -> str:
        return KEYBOARD.ask(self.preferences.look.fitted(), question) or ""

    def _pick(self, options: Sequence[Option], otherwise: str = "go back") -> Option | None:
        self._say(*(f"{n}. {o.label}: {o.detail}" for n, o in enumerate(options, start=1)))
        while answer := self._ask(f"Type a number, or press enter to {otherwise}.").lower():
            for number, option in enumerate(options, start=1):
                if answer in (str(number), option.key, option.label.lower(), _word(option)):
                    return option
            if answer in ("q", "quit", "exit"):
                break
        return None

    def _follow(self, action: str) -> StartChoice | None:
        if action == "join":
            return self._join()
        if action in ("rules", "settings"):
            self.preferences = self._rules() if action == "rules" else self._settings()
            self._services.save(self.preferences)
            return None
        if action not in ("host", "learn", *NOTHING):
            return StartChoice(action)
        services = self._services
        options = [*services.clubs(), *HOSTING] if action == "host" else services.games(action)
        if not options:
            raise ValueError(NOTHING[action])
        picked = self._pick(options)
        return StartChoice(action, picked.value, picked.name) if picked else None

    def _join(self) -> StartChoice | None:
        with closing(self._services.look_around()) as surveys:
            *_, survey = islice(surveys, _SURVEYS)
        found = [f"{table.label}: {table.detail}" for table in survey.tables]
        self._say(*found or ["No table is heard."], *filter(None, [survey.remark]))
        answer = self._ask("Type the code, or watch and the code, or press enter to go back.")
        code = answer.lower().removeprefix("watch ")
        action = "join" if code == answer.lower() else "watch"
        return StartChoice(action, self._services.check_code(code)) if answer else None

    def _rules(self) -> Preferences:
        rules = self.preferences.rules
        self._say(*(f"{rule.usage}: {rule.summary}" for rule in HOUSE_RULES))
        self._say(f"Yours: {' '.join(rules.words()) or 'the standard game'}.")
        words = self._ask("Type rules to change, such as to=50; NAME=off ends one.").split()
        return replace(self.preferences, rules=rules.amended(words))

    def _settings(self) -> Preferences:
        draft = SettingsDraft(self.preferences)
        while True:
            fields = {field.label: field for field in draft.fields()}
            rows = [Option(f.label, f.label, f"{f.value}. {f.about}") for f in fields.values()]
            if not (row := self._pick(rows, "keep these")):
                return draft.preferences
            field = fields[row.value]
            if field.type:
                field.type(self._ask(field.about))
            elif field.step:
                field.step(1)


def _word(option: Option) -> str:
    """The word that picks an option: its value, unless that looks like another row's number."""
    return "" if option.value.isdigit() else option.value.lower()
