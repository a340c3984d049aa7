"""The night as one web page that asks for nothing else, with every game's replay packed inside."""

import base64
import itertools
import json
import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape

from p2p_hearts.review.coaching import Answerer, answered_marks
from p2p_hearts.review.columns import (
    BRIEF_COLUMNS,
    REPORT_COLUMNS,
    SCORING,
    Standing,
    final_note,
    headline,
)
from p2p_hearts.review.highlights import Highlight, best_of, highlights
from p2p_hearts.review.night_page import layout
from p2p_hearts.review.night_page.layout import placings_of
from p2p_hearts.review.page import page as replay_page
from p2p_hearts.review.ranking import Ranking
from p2p_hearts.review.report import tell
from p2p_hearts.review.results import GameResult, endings
from p2p_hearts.review.standings import by_table, standings
from p2p_hearts.table.audit import Audit
from p2p_hearts.wire.phrases import counted, listed

# A replay's script and style. They are the same in every game, so the page holds them once.
_SHARED = re.compile(r"(<script>.*?</script>|<style>.*?</style>)", re.DOTALL)
# Opens a framed replay at the place that its frame is named after.
_START = 'if (name) location.replace("about:srcdoc#" + name)'


@dataclass(frozen=True)
class ToldGame:
    """What the page shows of one game, beyond its result."""

    replay: str
    highlights: tuple[Highlight, ...]


def tell_game(found: Audit, answer: Answerer = lambda *_: None) -> ToldGame:
    """Sum up a game for the page.

    The audit must have a winner. The replay has the costs that `answer` gives.
    """
    story = tell(found)
    replay = replay_page(story, answered_marks(story, answer))
    return ToldGame(replay, tuple(highlights(story.chapters)))


def games_of(ranking: Ranking) -> list[GameResult]:
    """The endings that the page shows, in order."""
    games = [result for told in by_table(ranking.results) for result in endings(told)]
    return sorted(games, key=lambda game: (game.round, game.number, game.ending))


def page(ranking: Ranking, told: Mapping[bytes, ToldGame], top: str = "") -> str:
    """Write the night's page. `told` has each of `games_of(ranking)`, by its ending.

    `top` is HTML that goes above the standings.
    """
    games = games_of(ranking)
    is_night = len({game.party for game in games}) == 1
    labels = [
        f"Round {game.round}, table {game.number}" if is_night else f"Game {index}"
        for index, game in enumerate(games, start=1)
    ]
    main = [
        top,
        _warning(ranking),
        layout.section(
            "Standings",
            standings_table(ranking.players),
            *map(layout.note, [*final_note(ranking.players), SCORING]),
        ),
        layout.section("Round by round", _chart(ranking, games) if is_night else ""),
        layout.section("Honours", _honours(ranking)),
        layout.section("Best moments", _moments([told[game.ending] for game in games], labels)),
        layout.section("The games", _games(games, labels)),
        layout.section("Not counted", *(_left_out(e.file, e.reason) for e in ranking.left_out)),
    ]
    packed, styles, scripts = _packed([told[game.ending].replay for game in games])
    title = headline(ranking.players, "the night" if is_night else "")
    kicker = " · ".join(filter(None, ["Hearts night" if is_night else "Hearts", ranking.date]))
    heading = layout.hero(kicker, title, _facts(ranking, games), placings_of(ranking.players))
    return layout.document(f"{title} · {kicker}", heading, "".join(main) + packed, styles, scripts)


def standings_table(players: Sequence[Standing]) -> str:
    rows = [
        (
            str(player.rank),
            f"{player.name} (cheated)" if player.cheat else player.name,
            *(column.text(player) for column in REPORT_COLUMNS),
        )
        for player in players
    ]
    return layout.table([column.heading for column in REPORT_COLUMNS], rows, len(BRIEF_COLUMNS))


def _facts(ranking: Ranking, games: Sequence[GameResult]) -> str:
    hands = sum(max(person.hands for person in game.people) for game in games)
    counts = (len(ranking.players), "player"), (ranking.games, "game"), (hands, "hand")
    return " · ".join(counted(*each) for each in counts)


def _warning(ranking: Ranking) -> str:
    return f'<p class="warning">{escape(ranking.warning)}</p>' if ranking.warning else ""


def _left_out(file: str, reason: str) -> str:
    """A note on a file that does not count.

    Only the file's name is shown: its folder is nobody else's business.
    """
    name = re.split(r"[/\\]", file)[-1]
    return layout.note(f"{name}: {reason}")


def _chart(ranking: Ranking, games: Sequence[GameResult]) -> str:
    names = {player.key: player.name for player in ranking.players}
    cheats = {player.key for player in ranking.players if player.cheat}
    steps = []
    for round in sorted({game.round for game in games}):
        so_far = standings((game for game in games if game.round <= round), names)
        steps.append((f"R{round}", placings_of([p for p in so_far if p.key not in cheats])))
    return layout.chart(steps, "Each player's place and points after each round")


def _honours(ranking: Ranking) -> str:
    tiles = "".join(
        f"<li><small>{escape(each.title)}</small><b>{escape(listed(each.names))}</b>"
        f"<span>{escape(each.text)}</span></li>"
        for each in ranking.honours
    )
    return f'<ul class="honours">{tiles}</ul>' if tiles else ""


def _moments(games: Sequence[ToldGame], labels: Sequence[str]) -> str:
    found = ((index, each) for index, game in enumerate(games) for each in game.highlights)
    tiles = "".join(
        f"<li><small>{escape(each.title)}</small><b>{escape(each.text)}</b>"
        f"<span>{labels[index]}, hand {each.hand}</span>"
        f"{_button('Watch', index, labels[index], f'{each.hand}.{each.step}')}</li>"
        for index, each in best_of(found)
    )
    return f'<ul class="moments">{tiles}</ul>' if tiles else ""


def _games(games: Sequence[GameResult], labels: Sequence[str]) -> str:
    tiles = []
    for index, game in enumerate(games):
        seats = "".join(
            f'<li class="{"won" if seat.won else "lost"}"><b>{escape(seat.name)}'
            f"{' <small>bot</small>' if seat.bot else ''}</b>{seat.total}</li>"
            for seat in sorted(game.places, key=lambda seat: seat.total)
        )
        button = _button("Replay", index, labels[index])
        tiles.append(f"<li><small>{labels[index]}</small><ol>{seats}</ol>{button}</li>")
    return f'<ul class="games">{"".join(tiles)}</ul>' if tiles else ""


def _button(text: str, game: int, label: str, place: str = "") -> str:
    return (
        f'<button data-game="{game}" data-label="{label}" data-place="{place}" '
        f'aria-label="{text}: {label}">{text}</button>'
    )


def _packed(replays: Sequence[str]) -> tuple[str, list[str], list[str]]:
    """The element that holds the replays, and the styles and scripts that they need to run.

    Each distinct piece is compressed once, and a game is a list of its pieces' numbers.
    """
    start = f'<base href="about:srcdoc"><script>{_START}</script>'
    games = [_SHARED.split(each.replace("<head>", f"<head>{start}", 1)) for each in replays]
    numbers = {piece: n for n, piece in enumerate(dict.fromkeys(itertools.chain(*games)))}
    data = {
        "pieces": [compressed(piece) for piece in numbers],
        "games": [[numbers[piece] for piece in game] for game in games],
    }
    shared = {piece for game in games for piece in game[1::2]}
    styles, scripts = (
        [p[len(tag) : -len(tag) - 1] for p in shared if p.startswith(tag)]
        for tag in ("<style>", "<script>")
    )
    element = f'<script id="replays" type="application/json">{json.dumps(data)}</script>'
    return element, styles, scripts


def compressed(text: str) -> str:
    """Compress text as `unpack` in night.js reads it."""
    deflate = zlib.compressobj(9, wbits=-zlib.MAX_WBITS, strategy=zlib.Z_FIXED)
    return base64.b64encode(deflate.compress(text.encode()) + deflate.flush()).decode()
