"""The coach's advice to the people at the table, as marks for a replay."""

from p2p_hearts import bots
from p2p_hearts.review.story import Chapter, Mark

_MARKS_A_PERSON = 2


def coach(chapter: Chapter) -> list[Mark]:
    """In the order of play. Each play is judged by what its player could see at the time."""
    marks = [
        Mark(
            advice.play_index,
            advice.better,
            f"{chapter.names[seat]} would have saved about {advice.saved_points:.1f} points "
            f"with the {advice.better.pretty}, not the {advice.played.pretty}.",
        )
        for seat in chapter.people
        for advice in bots.coach(chapter.hand, chapter.scored.before, seat, _MARKS_A_PERSON)
    ]
    return sorted(marks, key=lambda mark: mark.play)
