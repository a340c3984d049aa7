"""The parts that the pages of a night and of a season share: podium, chart and tables.

They are plain HTML and SVG, since a chat program's preview of a file runs no script.
"""

import base64
import hashlib
import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from string import Template
from typing import Protocol
from urllib.parse import quote

_HEART = "♥\ufe0e"  # or a phone would draw an emoji
_COLOURS = 8
_MOST_ON_A_CARD = 3
_CHART_WIDTH = 340
_ROW_HEIGHT = 28
_FIRST_X = 22
_LAST_X = 226
_MOST_LABELLED_STEPS = 6
_MOST_NAME_CHARS = 11


@dataclass(frozen=True)
class Placing:
    """Where somebody stands. `key` tells them from a namesake."""

    key: bytes
    name: str
    rank: int
    points: float


class RankedPlayer(Protocol):
    """A row of a night's standings, or of a season's."""

    @property
    def key(self) -> bytes: ...

    @property
    def name(self) -> str: ...

    @property
    def rank(self) -> int: ...

    @property
    def points(self) -> float: ...

    @property
    def cheat(self) -> bool: ...


def placings_of(players: Iterable[RankedPlayer]) -> list[Placing]:
    """Those whom a podium or a chart shows: all but the cheats."""
    return [Placing(p.key, p.name, p.rank, p.points) for p in players if not p.cheat]


def document(
    title: str, heading: str, main: str, styles: Iterable[str] = (), scripts: Iterable[str] = ()
) -> str:
    """A page that asks for nothing. It runs only its own script and style, and those given here,
    which a frame in it may hold."""
    template, style, script = (
        files(__package__).joinpath(f"night.{kind}").read_text("utf-8")
        for kind in ("html", "css", "js")
    )
    return Template(template).substitute(
        title=escape(title),
        heading=heading,
        main=main,
        style=style,
        script=script,
        styles=_hashes([style, *styles]),
        scripts=_hashes([script, *scripts]),
    )


def hero(kicker: str, headline: str, facts: str, placings: Sequence[Placing]) -> str:
    """The head of a page. The first three places are the ace, two and three of hearts."""
    ranks = itertools.groupby((each for each in placings if each.rank <= 3), lambda p: p.rank)
    cards = "".join(_card(list(level)) for _, level in ranks)
    return (
        f'<p class="kicker">{escape(kicker)}</p><h1>{escape(headline)}</h1>'
        f'<ol class="podium">{cards}</ol><p class="facts">{escape(facts)}</p>'
    )


def section(title: str, *content: str) -> str:
    """A titled section of the page; nothing if there is no content."""
    return f"<section><h2>{escape(title)}</h2>{''.join(content)}</section>" if any(content) else ""


def note(text: str) -> str:
    return f'<p class="note">{escape(text)}</p>'


def link(path: str, text: str) -> str:
    """A link to a page in another file. `path` is relative, with `/` between its names."""
    return f'<a href="{quote(path, errors="surrogateescape")}">{escape(text)}</a>'


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], brief: int = 3) -> str:
    """A table of standings.

    Each row has a rank, a name and then figures. A narrow screen shows `brief` of those.
    """

    def cells(tag: str, texts: Sequence[str]) -> str:
        kinds = ["rank", "name", "lead", *["figure"] * (brief - 1), *["more"] * len(texts)]
        pairs = zip(kinds, texts, strict=False)
        return "".join(f'<{tag} class="{kind}">{escape(text)}</{tag}>' for kind, text in pairs)

    body = "".join(f'<tr class="rank-{escape(row[0])}">{cells("td", row)}</tr>' for row in rows)
    head = cells("th", ["", "", *headings])
    return f'<div class="panel"><table><thead><tr>{head}</tr></thead>{body}</table></div>'


def chart(steps: Sequence[tuple[str, Sequence[Placing]]], description: str) -> str:
    """Everybody's place after each step, as a line that ends at their name."""
    if len(steps) < 2 or not steps[-1][1]:
        return ""
    gap = (_LAST_X - _FIRST_X) / (len(steps) - 1)
    every = -(-len(steps) // _MOST_LABELLED_STEPS)
    paths: dict[bytes, list[tuple[int, int, float]]] = {}
    labels = []
    for index, (label, placings) in enumerate(steps):
        x = round(_FIRST_X + index * gap)
        if (len(steps) - 1 - index) % every == 0:
            labels.append(f'<text class="step" x="{x}" y="12">{escape(label)}</text>')
        for row, each in enumerate(placings):
            paths.setdefault(each.key, []).append((x, 36 + row * _ROW_HEIGHT, each.points))
    final = steps[-1][1]
    lines = [_line(each, row, paths[each.key], every == 1) for row, each in enumerate(final)]
    box = f"0 0 {_CHART_WIDTH} {24 + _ROW_HEIGHT * len(final)}"
    return (
        f'<div class="panel"><svg class="chart" viewBox="{box}" role="img" '
        f'aria-label="{escape(description)}">{"".join([*labels, *reversed(lines)])}</svg></div>'
    )


def _line(last: Placing, row: int, path: Sequence[tuple[int, int, float]], numbered: bool) -> str:
    curve = f"M{path[0][0]} {path[0][1]}"
    for (x0, y0, _), (x1, y1, _) in itertools.pairwise(path):
        middle = (x0 + x1) // 2
        curve += f"C{middle} {y0} {middle} {y1} {x1} {y1}"
    stops = "".join(
        f'<rect x="{x - 14}" y="{y - 8}" width="28" height="16" rx="8"/>'
        f'<text x="{x}" y="{y + 3.5}">{points}</text>'
        for x, y, points in (path if numbered else path[-1:])
    )
    name = last.name
    if len(name) > _MOST_NAME_CHARS + 1:
        name = f"{name[:_MOST_NAME_CHARS]}…"
    x, y, _ = path[-1]
    colour = f"colour-{row}" if row < _COLOURS else "plain"
    return (
        f'<g class="{colour}"><title>{escape(last.name)}</title><path d="{curve}"/>{stops}'
        f'<text class="who" x="{x + 20}" y="{y + 4.5}">{escape(name)}</text></g>'
    )


def _card(level: Sequence[Placing]) -> str:
    rank, names = level[0].rank, [each.name for each in level]
    if len(names) > _MOST_ON_A_CARD:
        names[_MOST_ON_A_CARD - 1 :] = [f"and {len(names) - _MOST_ON_A_CARD + 1} more"]
    index = f'<i aria-hidden="true">{"A" if rank == 1 else rank}<br>{_HEART}</i>'
    size = "long" if len(names) > 1 or len(names[0]) > 8 else "short"
    shown = "".join(f"<b>{escape(name)}</b>" for name in names)
    return (
        f'<li class="place-{rank} {size}" value="{rank}">{index}{shown}'
        f"<span>{level[0].points} points</span>{index}</li>"
    )


def _hashes(sources: Iterable[str]) -> str:
    digests = {base64.b64encode(hashlib.sha256(each.encode()).digest()) for each in sources}
    return " ".join(f"'sha256-{digest.decode()}'" for digest in sorted(digests))
