"""A season as text, as CSV, and as a web page that leads to each night's."""

from collections.abc import Sequence
from datetime import date
from html import escape

from p2p_hearts.club.ratings import PROVISIONAL_GAMES
from p2p_hearts.club.season import HeadToHead, Season, SeasonNight, SeasonPlayer
from p2p_hearts.evening.view import SEASON_RULE
from p2p_hearts.review.night_page import layout
from p2p_hearts.review.section import Section, spreadsheet
from p2p_hearts.wire.phrases import counted, listed, long_date

_CSV_FIELDS = (
    *("rank", "name", "key", "points", "nights", "nights_won", "games"),
    *("rating", "uncertainty", "trend", "provisional", "cheat"),
)
_HEADINGS = ("points", "nights", "rating", "±", "trend", "nights won", "games")
_RATINGS = (
    "A rating starts at 1500, and ± is its uncertainty. It has a ? until "
    f"{PROVISIONAL_GAMES} games. The trend is its change on that player's latest night."
)
_MOST_IN_THE_GRID = 10


def as_sections(season: Season) -> list[Section]:
    title = f"{season.name}, season {season.number}, after {counted(len(season.nights), 'night')}"
    rows = [("", "name", *_HEADINGS), *map(_row, season.players)]
    nights = [
        (night.date.isoformat(), str(len(night.standings)), listed(night.winners))
        for night in season.nights
    ]
    sections = [Section(title, notes=["No night counts yet."])]
    if season.players:
        sections = [
            Section(title, rows, "><".ljust(len(rows[0]), ">"), [SEASON_RULE, _RATINGS]),
            _grid(season.players),
            Section("Nights", [("date", "players", "won by"), *nights], "<><"),
        ]
    return [*sections, Section("Notes", notes=season.notes)] if season.notes else sections


def as_csv(season: Season) -> bytes:
    return spreadsheet(_CSV_FIELDS, (player.as_json() for player in season.players))


def page(season: Season, night_pages: Sequence[str]) -> str:
    """The podium, the table, a chart of the season, the nights, and head to head.

    `night_pages` has the relative path of each night's own page.
    """
    players = season.players
    steps = [(_short(night.date), layout.placings_of(night.season)) for night in season.nights]
    nights = [_night(*each) for each in zip(season.nights, night_pages, strict=True)]
    main = [
        layout.section(
            "The season",
            layout.table(_HEADINGS, map(_row, players)),
            *map(layout.note, (SEASON_RULE, _RATINGS)),
        ),
        layout.section("Night by night", layout.chart(steps, "Each player's place and points")),
        layout.section(
            "The nights", f'<ul class="nights">{"".join(reversed(nights))}</ul>' if nights else ""
        ),
        layout.section("Head to head", *map(_rivals, players)),
        layout.section("Notes", *map(layout.note, season.notes)),
    ]
    kicker = f"{season.name} · season {season.number}"
    facts = f"{counted(len(players), 'player')} · {counted(len(season.nights), 'night')}"
    heading = layout.hero(kicker, _headline(season), facts, layout.placings_of(players))
    return layout.document(kicker, heading, "".join(main))


def way_back(season: Season, path: str) -> str:
    """The link from a night's page to the season's."""
    link = layout.link(path, f"‹ {season.name}, season {season.number}")
    return f'<p class="way-back">{link}</p>'


def _headline(season: Season) -> str:
    first = [player.name for player in season.players if player.rank == 1 and not player.cheat]
    if not first:
        return "No night counts yet"
    who = listed(first) if len(first) <= 3 else f"{len(first)} players"
    if season.number < season.seasons:
        return f"{who} won the season"
    return f"{who} {'leads' if len(first) == 1 else 'lead'} the season"


def _row(player: SeasonPlayer) -> tuple[str, ...]:
    return (
        str(player.rank),
        f"{player.name} (cheated)" if player.cheat else player.name,
        f"{player.points:.1f}",
        str(player.nights),
        f"{player.rating}?" if player.provisional else str(player.rating),
        str(player.uncertainty),
        f"{player.trend:+}",
        str(player.nights_won),
        str(player.games),
    )


def _grid(players: Sequence[SeasonPlayer]) -> Section:
    """Everybody against the first few, whose columns are numbered as their rows are."""
    columns = players[:_MOST_IN_THE_GRID]
    rows = [("", "", *(str(place) for place in range(1, len(columns) + 1)))]
    for place, player in enumerate(players, start=1):
        met = {each.key: f"{each.won}-{each.lost}" for each in player.head_to_head}
        rows.append((str(place), player.name, *(met.get(each.key, ".") for each in columns)))
    note = "Games in which the row finished above and below the column."
    return Section("Head to head", rows, "><".ljust(len(rows[0]), ">"), [note])


def _short(day: date) -> str:
    return f"{day.day} {long_date(day).split()[1][:3]}"


def _night(night: SeasonNight, path: str) -> str:
    facts = [f"Won by {listed(night.winners)}"] if night.winners else []
    facts.append(counted(len(night.standings), "player"))
    link = layout.link(path, long_date(night.date))
    return f"<li>{link}<span>{escape(' · '.join(facts))}</span></li>"


def _rivals(player: SeasonPlayer) -> str:
    def row(met: HeadToHead) -> tuple[str, ...]:
        return "", met.name, str(met.won), str(met.tied), str(met.lost)

    if not (met := player.head_to_head):
        return ""
    record = f"{sum(each.won for each in met)} above, {sum(each.lost for each in met)} below"
    return (
        f"<details><summary><b>{escape(player.name)}</b> <span>{record}</span></summary>"
        f"{layout.table(('above', 'level', 'below'), map(row, met))}</details>"
    )
