"""The pages behind `?`: keys, rules, words and strategy."""

from functools import partial

from p2p_hearts.console.drawing.panels import Lines, Page, definitions, paragraphs
from p2p_hearts.present.help import GLOSSARY, STRATEGY, rule_sentences, rules_in_force
from p2p_hearts.rules import Rules

KEYS = {
    "← →": "Move along your cards. Or type a card: qs, SQ, 10h, th.",
    "enter": "Play the card, or pass the three. A click does the same.",
    "space": "Pick a card for the pass, or choose one ahead of your turn.",
    "esc": "Put back what you picked, or close a panel.",
    "tab": "The score sheet.",
    "l": "The last trick; on the score sheet, the whole last hand.",
    "r": "Play the rest, once no points are left.",
    "i y": "A hint, and why not this card, against bots alone.",
    "/": "Chat.",
    "p": "Pause the table, or go on.",
    "b": "A bot minds your seat until you press a key.",
    "g f": "Go on without someone who is gone; f also forgives their charge.",
    "n": "With timers off, nudge someone whom the table is waiting for.",
    "+ -": "Faster or slower cards, for this game.",
    "^C": "Leave.",
    "★ ✓": "On a card: it was passed to you; you picked it.",
}
ROOM_KEYS = {
    "enter": "Be in for the next round, with the rules shown.",
    "o": "Sit it out. You stay in the room.",
    "/": "Chat with the whole room.",
    "a": "At a club: say that a new laptop or phone is somebody of earlier nights.",
    "k": "At the end: keep the night's page, to send to everybody.",
    "n": "Change your name. You keep your points.",
    "tab": "The standings, the tables, the rules and the chat, in full.",
    "1 to 9": "Watch that table or, once it has finished, replay it.",
    "v r c": "The verdict, the replay, and the coach, for your last game.",
    "q": "Leave. `p2p-hearts resume` brings you back.",
    "s": "Host: start the round with those who are in.",
    "p u": "Host: the options, and the house rules.",
    "b m x": "Host: add a bot; move, or remove, the person chosen with the arrows.",
    "g": "Host: count games that were played out of the room's sight.",
    "e": "Host: end the night, and show the podium.",
}


def _rules_page(rules: Rules, room: int) -> Lines:
    return [
        [("At this table", "title")],
        *paragraphs([" ".join(rules_in_force(rules))], room),
        [],
        [("The game", "title")],
        *paragraphs(rule_sentences(rules), room),
    ]


def help_pages(rules: Rules, first: str = "Keys", keys: dict[str, str] = KEYS) -> dict[str, Page]:
    pages: dict[str, Page] = {
        "Keys": partial(definitions, keys),
        "Rules": partial(_rules_page, rules),
        "Glossary": partial(definitions, GLOSSARY),
        "Strategy": partial(definitions, STRATEGY),
    }
    return {first: pages[first]} | pages
