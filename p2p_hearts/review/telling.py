"""From an audit to the story that a replay shows."""

from p2p_hearts.review import known, verdict
from p2p_hearts.review.report import report
from p2p_hearts.review.story import Chapter, Story
from p2p_hearts.table.audit import Audit, CheckedHand
from p2p_hearts.table.charter import Charter


def chapter_of(charter: Charter, hand: CheckedHand, news: tuple[str, ...] = ()) -> Chapter:
    """One hand that was played under this charter, with its cards face up."""
    names, people = tuple(player.name for player in charter.players), tuple(charter.people.values())
    return Chapter(names, people, known.face_up(hand), hand.scored, hand.timeouts, news)


def tell(found: Audit) -> Story:
    """Every finished hand of the game, and its report."""
    changes = verdict.changes(found)
    chapters = [
        chapter_of(
            part.charter,
            hand,
            tuple(text for number, text in changes if number == hand.scored.public.number),
        )
        for part in found.parts
        for hand in part.hands
    ]
    return Story(found.verdict.value, verdict.reason(found), chapters, report(found))
