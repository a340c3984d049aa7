"""A replay as one web page that asks for nothing else."""

import base64
import hashlib
import json
from collections.abc import Mapping, Sequence
from html import escape
from importlib.resources import files
from string import Template

from p2p_hearts.review.coaching import Mark, skill
from p2p_hearts.review.section import Section
from p2p_hearts.review.story import Chapter, Frame, Story, frames
from p2p_hearts.review.verdict import by_seat


def page(story: Story, marks: Mapping[int, Sequence[Mark]]) -> str:
    """The page, whose policy lets only its own script run. `marks` are by hand.

    Marks without hindsight are told briefly, so that a night of them fits in one page.
    """
    template, style, script = (
        files(__name__).joinpath(f"replay.{kind}").read_text("utf-8")
        for kind in ("html", "css", "js")
    )
    hands = [_hand(chapter, marks.get(chapter.number, ())) for chapter in story.chapters]
    *sections, verdict = story.report
    if any(marks.values()):
        sections.insert(0, skill(story, marks))
    return Template(template).substitute(
        style=style,
        style_hash=_hash(style),
        script=script,
        script_hash=_hash(script),
        players=escape(", ".join(story.chapters[-1].names)),
        verdict=escape(story.verdict),
        reason=escape(" ".join(verdict.notes)),
        report="\n".join(map(_section, sections)),
        # With no `<` in it, no name can end the element that holds it.
        hands=json.dumps(hands, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _hash(source: str) -> str:
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()


def _hand(chapter: Chapter, marks: Sequence[Mark]) -> dict[str, object]:
    shown, rules = frames(chapter), chapter.hand.rules
    steps = {frame.play: step for step, frame in reversed(list(enumerate(shown)))}
    values = {str(card): rules.cost(card) + rules.bonus(card) for card in rules.deck}
    return {
        "number": chapter.number,
        "names": chapter.names,
        "passing": chapter.passing,
        "news": " ".join(chapter.news),
        "frames": [_frame(frame) for frame in shown],
        "marks": [_mark(mark, steps[mark.decision.play]) for mark in marks],
        "values": {card: value for card, value in values.items() if value},
    }


def _frame(frame: Frame) -> dict[str, object]:
    return {
        "caption": frame.caption,
        "cards": [" ".join(cards) for cards in by_seat(frame.cards) or ()],
        "lit": sorted(map(str, frame.lit)),
        "trick": [[play.seat, str(play.card)] for play in frame.trick.plays],
        "number": frame.trick_number,
        "high": frame.trick.winner,
        "rest": frame.at_rest,
        "taken": frame.taken,
        "totals": frame.totals,
    }


def _mark(mark: Mark, step: int) -> list[object]:
    """The fields in the order in which `readMark` in replay.js takes them."""
    analysis = mark.analysis
    choices: list[list[object]] = [
        [" ".join(map(str, choice.cards)), choice.cost] for choice in analysis.choices
    ]
    for row, choice, true_deal in zip(choices, analysis.choices, mark.hindsight, strict=False):
        line = " ".join(map(str, true_deal.line))
        row += [choice.error, analysis.verdict(choice.cards), true_deal.cost, line]
    chosen, mistake = analysis.choices.index(mark.chosen), mark.text if mark.is_mistake else ""
    plan = analysis.plan if mark.hindsight else ""
    return [step, mark.decision.seat, chosen, choices, mistake, plan]


def _section(section: Section) -> str:
    rows = []
    for row in section.rows:
        tag = "th" if row[0] == section.rows[0][0] else "td"
        cells = (
            f'<{tag} class="{"left" if side == "<" else "right"}">{escape(text)}</{tag}>'
            for text, side in zip(row, section.align, strict=True)
        )
        rows.append(f"<tr>{''.join(cells)}</tr>")
    table = f'<div class="scroll"><table>{"".join(rows)}</table></div>' if rows else ""
    notes = "".join(f"<p>{escape(note)}</p>" for note in section.notes)
    name = escape(section.title.split()[0].lower())
    return f'<section class="panel {name}"><h2>{escape(section.title)}</h2>{table}{notes}</section>'
