""" "Was I just unlucky?": the dangerous cards that each player was dealt, beside chance."""

import math
from collections import defaultdict
from collections.abc import Sequence

from p2p_hearts.review import known
from p2p_hearts.review.section import Row, Section
from p2p_hearts.rules import Card, Rules
from p2p_hearts.table.audit import Audit
from p2p_hearts.wire.phrases import counted

TITLE = "Was I just unlucky?"
DANGERS = {
    heading: frozenset(map(Card.parse, cards.split()))
    for heading, cards in {"Q♠": "QS", "K♠ A♠": "KS AS", "J♥ to A♥": "JH QH KH AH"}.items()
}
_DANGER_CARDS = sum(map(len, DANGERS.values()))


def luck(found: Audit) -> Section:
    deals: dict[tuple[int, str], list[Sequence[Card]]] = defaultdict(list)
    for part in found.parts:
        for dealt in filter(None, map(known.dealt, part.hands)):
            for seat, player in enumerate(part.charter.players):
                deals[seat, player.name].append(dealt[seat])
    notes = []
    if hidden := sum(known.dealt(hand) is None for hand in found.hands):
        notes.append(f"This leaves out {counted(hidden, 'hand')} whose deal was not opened.")
    if not deals:
        return Section(TITLE, notes=notes or ["No hand was finished."])
    rules = found.parts[0].charter.rules
    rows = [
        _row(name, hands, rules)
        for (_, name), hands in sorted(deals.items(), key=lambda item: item[0][0])
    ]
    key = "Cards dealt, before the pass; in brackets, what chance predicts."
    return Section(TITLE, [("", "deals", *DANGERS, "luck"), *rows], "<>>>><", [key, *notes])


def surprise(dangers: int, deals: int, rules: Rules) -> float:
    """How many standard deviations above chance it is to be dealt so many dangerous cards."""
    share, deck = 1 / rules.seats, len(rules.deck)
    mean = _DANGER_CARDS * share
    variance = mean * (1 - share) * (deck - _DANGER_CARDS) / (deck - 1)  # hypergeometric
    return (dangers - deals * mean) / math.sqrt(deals * variance)


def _row(name: str, hands: list[Sequence[Card]], rules: Rules) -> Row:
    counts = [sum(len(cards.intersection(hand)) for hand in hands) for cards in DANGERS.values()]
    cells = [
        f"{count} ({round(len(hands) * len(cards) / rules.seats, 2):g})"
        for count, cards in zip(counts, DANGERS.values(), strict=True)
    ]
    return name, str(len(hands)), *cells, _in_words(surprise(sum(counts), len(hands), rules))


def _in_words(deviations: float) -> str:
    if abs(deviations) < 1:
        return "ordinary"
    return ("a bit " if abs(deviations) < 2 else "") + ("unlucky" if deviations > 0 else "lucky")
