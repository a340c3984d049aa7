"""A checked game as plain data."""

from p2p_hearts.review import known
from p2p_hearts.review.verdict import summary
from p2p_hearts.rules.hand import BySeat
from p2p_hearts.table.audit import Audit, CheckedHand, Part
from p2p_hearts.table.events import Picked


def export(found: Audit) -> dict[str, object]:
    hands = [_hand(part, hand) for part in found.parts for hand in part.hands]
    return summary(found) | {"hands": hands}


def by_seat(cards: BySeat | None) -> list[list[str]] | None:
    return None if cards is None else [list(map(str, each)) for each in cards]


def _hand(part: Part, hand: CheckedHand) -> dict[str, object]:
    public, match = hand.scored.public, hand.scored.match
    return {
        "number": public.number,
        "players": [player.name for player in part.charter.players],
        "opened": hand.opened is not None,
        "hands": by_seat(known.dealt(hand)),
        "pass": public.rules.direction(public.number),
        "passes": by_seat(hand.opened.passes if hand.opened else None),
        "held": by_seat(known.held(hand)),
        "plays": [{"seat": play.seat, "card": str(play.card)} for play in public.plays],
        "timeouts": [
            {"seat": event.seat, "card": None if isinstance(event, Picked) else str(event.card)}
            for event in hand.timeouts
        ],
        "taken": public.taken,
        "moon": match.moon.shooter if match.moon else None,
        "before": hand.scored.before,
        "totals": match.totals,
    }
