"""A checked game as plain data."""

from collections.abc import Iterable

from p2p_hearts.rules import Card
from p2p_hearts.table.audit import Audit, CheckedHand


def export(found: Audit) -> dict[str, object]:
    charter, match = found.parts[-1].charter, found.match
    return {
        "players": [player.name for player in charter.players],
        "rules": charter.rules.as_dict(),
        "hands": [_hand(hand) for hand in found.hands],
        "totals": match.totals if match else [],
        "winner": match.winner if match else None,
    }


def _by_seat(cards: Iterable[Iterable[Card]]) -> list[list[str]]:
    return [[str(card) for card in sorted(each)] for each in cards]


def _hand(hand: CheckedHand) -> dict[str, object]:
    public, opened = hand.scored.public, hand.opened
    return {
        "hands": _by_seat(opened.dealt) if opened else None,
        "pass": public.rules.direction(public.number),
        "passes": _by_seat(opened.passes) if opened and opened.passes else None,
        "plays": [{"seat": play.seat, "card": str(play.card)} for play in public.plays],
        "taken": public.taken,
        "totals": hand.scored.match.totals,
    }
