"""The rules in force, the game in brief, and how to use the page."""

import functools

from p2p_hearts.present.help import GLOSSARY, STRATEGY, rule_sentences, rules_in_force
from p2p_hearts.rules import Rules
from p2p_hearts.web.views.parts import Json, block, row

_CONTROLS = {
    "Touch": "Touch a card to lift it, and again to play it. A dimmed card says why it cannot go. "
    "You can lift a card before your turn.",
    "Keyboard": "← → move along your cards, and enter lifts or plays one. p passes or plays what "
    "is lifted, and escape puts it back. n next hand, i hint, y why not, "
    "l last trick, s scores, / chat, "
    "m menu.",
    "Putting the phone away": "A bot minds your seat until you look at this page again.",
}


def _defined(title: str, terms: dict[str, str]) -> Json:
    return block(title, rows=[row(term, text) for term, text in terms.items()])


HELP_BLOCKS = [
    _defined("This page", _CONTROLS),
    _defined("Strategy", STRATEGY),
    _defined("Words", GLOSSARY),
]


@functools.lru_cache(8)
def rule_blocks(rules: Rules) -> list[Json]:
    return [block("The game", rule_sentences(rules)), block("At this table", rules_in_force(rules))]
