"""What the bots can tell a player: hints, coached replays, habits, and contests between bots."""

import contextlib
import itertools
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from p2p_hearts import bots
from p2p_hearts.bots import dialogue
from p2p_hearts.bots.arena import Contest, hold
from p2p_hearts.bots.tally import Tally
from p2p_hearts.errors import BadArgument
from p2p_hearts.levels import ENTRANTS, expert_knows
from p2p_hearts.rules import BadRule, Card, Rules, SeatView

if TYPE_CHECKING:  # reviewing a game loads the cryptography, which bots alone do not need
    from p2p_hearts.api.party import Party
    from p2p_hearts.api.report import Report
    from p2p_hearts.review.habits import CostlyHabit
    from p2p_hearts.review.section import Section
    from p2p_hearts.review.story import Coach, Story
    from p2p_hearts.table.audit import Audit
    from p2p_hearts.table.charter import Player

MOST_HANDS = 60
_ENGINE = "engine:"
ShowProgress = Callable[[float], None]


def hint_for(view: SeatView, passing: bool, names: Sequence[str]) -> tuple[tuple[Card, ...], str]:
    """The cards that the expert would choose here, and why."""
    hint = bots.hint(view, passing, names)
    return hint.cards, hint.reason


def story_of(checked: "Report", with_coach: bool = True) -> "tuple[Story, Coach | None]":
    """A checked game for a replay to step through, and the coach if it knows these rules."""
    from p2p_hearts.review.telling import tell

    return tell(checked.audit), _coach_for(checked.audit) if with_coach else None


def party_game(party: "Party", file: str) -> "tuple[Story, Coach | None]":
    """As `story_of`, for a game in a running party's folder, with its report."""
    from p2p_hearts.review.report import plain_report
    from p2p_hearts.review.telling import tell

    found = party.audit(file)
    return replace(tell(found), report=plain_report(found)), _coach_for(found)


def _coach_for(found: "Audit") -> "Coach | None":
    from p2p_hearts.review.coaching import coach

    return coach if expert_knows(found.parts[0].charter.rules) else None


def write_page(out: Path, checked: "Report", with_coach: bool, show: ShowProgress) -> None:
    """Write a game as one web page. Raises `FileTrouble`, and replaces only another page."""
    from p2p_hearts.api.records import save_page
    from p2p_hearts.review.page import page

    story, coach = story_of(checked, with_coach)
    marks = {}
    for done, chapter in enumerate(story.chapters, start=1):
        marks[chapter.number] = coach(chapter) if coach else ()
        show(done / len(story.chapters))
    save_page(out, page(story, marks).encode())


def costly_habits(
    games: "Iterable[Report]",
    name: str | None,
    watch: Callable[[], contextlib.AbstractContextManager[ShowProgress]],
) -> "tuple[list[CostlyHabit], list[Section]]":
    """The costliest habits of that player, or of this user, and a report on them."""
    from p2p_hearts.review import habits
    from p2p_hearts.review.section import Section

    audits = (game.audit for game in games)
    hands = list(itertools.islice(habits.sittings(audits, _who(name)), MOST_HANDS))
    if not hands:
        whose = f"by {name!r}" if name else "by you"
        raise BadArgument(
            f"These games have no finished hand {whose} under rules that the coach knows; "
            "choose a player with --name, or other files."
        )
    slips = []
    with watch() as show:
        for done, sitting in enumerate(hands, start=1):
            slips += habits.slips(sitting)
            show(done / len(hands))
    found = habits.costliest(slips)
    sections = habits.as_sections(found, len(hands))
    if found:
        which = " or ".join(f"--again {number + 1}" for number in range(len(found)))
        sections.append(Section(f"To play such a position against the bots, add {which}."))
    return found, sections


def _who(name: str | None) -> "Callable[[Player], bool]":
    from p2p_hearts.api.records import own_keys

    if name is None:
        return own_keys()
    return lambda player: player.name.casefold() == name.casefold()


def _check_entrant(name: str) -> None:
    """Raise `BadArgument` unless this names one of our bots, or is `engine:COMMAND`."""
    if name.startswith(_ENGINE):
        try:
            bots.engine_arguments(name.removeprefix(_ENGINE))
        except bots.EngineFault as error:
            raise BadArgument(str(error)) from error
    elif name not in ENTRANTS:
        raise BadArgument(f"{name!r} is not {', '.join(ENTRANTS)} or engine:COMMAND.")


def arena(
    names: tuple[str, str],
    rule_words: Iterable[str],
    *,
    count: int,
    whole_games: bool,
    seed: int,
    think_s: float,
    workers: int,
    show: ShowProgress,
) -> Tally:
    """Have two bots play `count` hands, or whole games, with each deal from every side."""
    for name in names:
        _check_entrant(name)
    try:
        rules = Rules.parse(rule_words)
    except BadRule as error:
        raise BadArgument(str(error)) from error
    entrants = partial(_seated, names[0], think_s), partial(_seated, names[1], think_s)
    return Tally.of(hold(Contest(entrants, count, whole_games, seed, rules), workers, show))


def arena_report(tally: Tally, names: tuple[str, str], games: int | None) -> str:
    """The result of a contest as a small table, and who is better."""
    lines = [f"   points a hand  moons{'   wins' if games else ''}"]
    for side, points in enumerate((tally.a, tally.b)):
        wins = f"{tally.wins[side]:7}" if games else ""
        lines.append(f"{'AB'[side]}  {points:13.2f}{tally.moons[side]:7}{wins}  {names[side]}")
    lead = tally.b - tally.a
    error = "" if tally.stderr is None else f" (standard error {tally.stderr:.2f})"
    verdict = f"{'A' if lead > 0 else 'B'} is better by {abs(lead):.2f} points a hand"
    lines.append(f"Over {tally.hands:,} hands {verdict if lead else 'they are level'}{error}.")
    if games:
        error = "" if tally.wins_stderr is None else f" (standard error {tally.wins_stderr:.1%})"
        lines.append(f"A won {tally.wins[0] / games:.1%} of {games:,} games{error}.")
    return "\n".join(lines)


@contextlib.contextmanager
def _seated(name: str, think_s: float) -> Iterator[bots.Bot]:
    if not name.startswith(_ENGINE):
        yield bots.make_bot(name, think_s)
        return
    complain = partial(print, f"{name}:", file=sys.stderr)
    with contextlib.closing(bots.Engine(name.removeprefix(_ENGINE), complain)) as engine:
        yield engine


def engine_answers(level: str, think_s: float, requests: BinaryIO) -> Iterator[tuple[str, str]]:
    """Play as an outside engine: each line's answer, and why it was refused if it was.

    Every request gets one line in answer, so a bad one does not put the two ends out of step.
    """
    bot = bots.make_bot(level, think_s)
    for line in _lines(requests):
        try:
            yield dialogue.respond(bot, line), ""
        except dialogue.Nonsense as error:
            yield json.dumps({"error": str(error)}), str(error)


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Of a line that is too long, only enough is kept to show that it is."""
    while line := stream.readline(dialogue.MAX_LINE_BYTES + 1):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = stream.readline(dialogue.MAX_LINE_BYTES)
        if line.strip():
            yield line
