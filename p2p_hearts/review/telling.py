"""From an audit to the story that a replay shows."""

from p2p_hearts.review import known, verdict
from p2p_hearts.review.report import report
from p2p_hearts.review.story import Chapter, Story
from p2p_hearts.table.audit import Audit


def tell(found: Audit) -> Story:
    changes = verdict.changes(found)
    chapters = [
        Chapter(
            tuple(player.name for player in part.charter.players),
            tuple(part.charter.people.values()),
            known.face_up(hand),
            hand.scored,
            hand.timeouts,
            tuple(text for number, text in changes if number == hand.scored.public.number),
        )
        for part in found.parts
        for hand in part.hands
    ]
    return Story(found.verdict.value, verdict.reason(found), chapters, report(found))
