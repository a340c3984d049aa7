"""The score sheet: a row for each hand, what the last one came to, and how to go on."""

import math
from dataclasses import replace

from p2p_hearts.peer.view import GameView, Outcome
from p2p_hearts.present import words
from p2p_hearts.present.table import TablePresenter
from p2p_hearts.rules import Match, sentences
from p2p_hearts.table.events import Scored
from p2p_hearts.web.views.parts import Buttons, Json
from p2p_hearts.web.views.table import LastDrawn, laid

_HANDS_SO_FAR = LastDrawn[Json]()


def sheet(
    presenter: TablePresenter, game: GameView, offers: Buttons, after: list[Json], links: list[Json]
) -> Json:
    """The view of the score sheet.

    `after` are the buttons, and `links` the files, of a game that is over.
    """
    follower = presenter.follower
    last, ended = game.scores[-1] if game.scores else None, follower.ended
    title, said = _verdict(game, last) if last else ("", [])
    moon, buttons = last is not None and last.match.moon is not None, after
    if ended and not follower.won:
        title, said, moon = "The game has stopped", [why_ended(ended.outcome, ended.text)], False
    elif not follower.won:
        waiting, buttons = _next_hand(presenter, offers)
        said += waiting
    said += filter(None, [presenter.points_lost])
    drawn_from = last, game.public.rules, game.seat, game.totals, words.names(game)
    return {
        "open": follower.on_sheet or ended is not None,
        "title": title,
        "moon": moon,
        "won": follower.won,
        "cheer": follower.won and last is not None and game.seat in last.match.winners,
        "lines": said,
        **_HANDS_SO_FAR.get(presenter, drawn_from, lambda: _hands_so_far(game)),
        "offers": buttons,
        "links": links,
    }


def proved(presenter: TablePresenter, game: GameView) -> str:
    """The line under the scores. It changes with every card, so it is sent apart from them."""
    fingerprint = game.fingerprint.replace(" ", "\N{NO-BREAK SPACE}")
    return "" if presenter.follower.is_solo else f"{words.proved(game)} · {fingerprint}"


def why_ended(outcome: Outcome, text: str) -> str:
    """Tell a phone's guest why the game has stopped.

    The peer's own sentence on leaving is for someone at its keyboard, so that one is replaced.
    """
    if outcome is Outcome.LEFT:
        return "The laptop that holds your cards has left. If it comes back, so does this page."
    return text


def _verdict(game: GameView, scored: Scored) -> tuple[str, list[str]]:
    """A title, which is the moon or else the win, and the rest of what the hand came to."""
    title, said = sentences.headed_outcome(scored.match, words.names(game), game.seat)
    return title or f"Hand {scored.public.number}", said


def _next_hand(presenter: TablePresenter, offers: Buttons) -> tuple[list[str], list[Json]]:
    prompt, follower = presenter.prompt, presenter.follower
    if not follower.on_sheet:
        return [], []
    left = f" ({math.ceil(follower.left_s(prompt.countdown))})" if prompt.countdown else ""
    buttons = [offers.of(replace(each, long_label=each.button + left)) for each in prompt.actions]
    return [prompt.text] if prompt.text else [], buttons


def _hands_so_far(game: GameView) -> Json:
    """The grid of scores and the last hand's tricks, which change only once a hand."""
    tricks = game.scores[-1].public.tricks if game.scores else ()
    return {"grid": _grid(game), "tricks": [laid(game, trick) for trick in tricks]}


def _grid(game: GameView) -> Json:
    rows = []
    for label, points, scored in words.sheet_rows(game.scores, game.totals):
        rows.append([label, *map(str, points)])
        if scored and scored.match.moon:
            rows[-1][scored.match.moon.shooter + 1] += " ☾"
    leaders = Match(game.public.rules, game.totals).leaders if rows else ()
    names = words.names(game)
    partners = map(game.public.rules.partner, range(len(names)))
    return {
        "head": ["hand", *names],
        "notes": ["", *("" if seat is None else f"& {names[seat]}" for seat in partners)],
        "rows": rows,
        "foot": ["total", *map(str, game.totals)],
        "marked": [seat + 1 for seat in leaders],
    }
