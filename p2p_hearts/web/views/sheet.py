"""The score sheet: a row for each hand, what the last one came to, and how to go on."""

import math
from collections.abc import Sequence

from p2p_hearts.peer.view import GameView, Outcome
from p2p_hearts.present import words
from p2p_hearts.present.pacing import Follower
from p2p_hearts.rules import Match
from p2p_hearts.web.views.parts import Json, Offers
from p2p_hearts.web.views.table import laid


def sheet(
    follower: Follower, game: GameView, offers: Offers, after: list[Json], links: list[Json]
) -> Json:
    """`after` are the buttons, and `links` the files, of a game that is over."""
    last, ended = game.scores[-1] if game.scores else None, follower.ended
    said = words.verdicts(game, last) if last else []
    title, buttons = f"Hand {last.public.number}" if last else "", after
    moon = last is not None and last.match.moon is not None
    if follower.won and not moon:
        title = said.pop().removesuffix(".")
    elif ended and not follower.won:
        title, said, moon = "The game has stopped", [why_ended(ended.outcome, ended.text)], False
    elif moon:
        cheer, _, effect = said[0].rpartition("! ")
        title, said = f"{cheer}!", [effect, *said[1:]]
    if not (follower.won or ended):
        waiting, buttons = _next_hand(follower, game, offers)
        said += waiting
    fingerprint = game.fingerprint.replace(" ", "\N{NO-BREAK SPACE}")
    return {
        "open": follower.on_sheet or ended is not None,
        "title": title,
        "moon": moon,
        "won": follower.won,
        "cheer": follower.won and last is not None and game.seat in last.match.winners,
        "lines": said,
        "grid": _grid(game),
        "tricks": [laid(game, trick) for trick in last.public.tricks] if last else [],
        "proved": "" if follower.is_solo else f"{words.proved(game)} · {fingerprint}",
        "offers": buttons,
        "links": links,
    }


def why_ended(outcome: Outcome, text: str) -> str:
    """The peer's own sentence is for someone at its keyboard, who could have left or can resume."""
    if outcome is Outcome.LEFT:
        return "The laptop that holds your cards has left. If it comes back, so does this page."
    return text


def _next_hand(follower: Follower, game: GameView, offers: Offers) -> tuple[list[str], list[Json]]:
    if not follower.on_sheet:
        return [], []
    if game.seat is not None and not follower.ready:
        countdown = follower.room.next_hand
        left = f" ({math.ceil(follower.left_s(countdown))})" if countdown else ""
        return [], [offers.add("ready", f"Next hand{left}", follower.send_ready, first=True)]
    slow = [s for s in game.waiting_for if s != game.seat and not game.players[s].run_by]
    return [f"Waiting for {words.whom(game, slow)}." if slow else "Shuffling and dealing…"], []


def _grid(game: GameView) -> Json:
    """Points from outside any hand, such as a leaver's charge, get a row of their own."""

    def change(label: str, old: Sequence[int], new: Sequence[int]) -> list[list[str]]:
        return [[label, *(str(after - before) for before, after in zip(old, new, strict=True))]]

    rows, carried = [], (0,) * len(game.players)
    for scored in game.scores:
        rows += change("other", carried, scored.before) * (scored.before != carried)
        rows += change(str(scored.public.number), scored.before, scored.match.totals)
        carried = scored.match.totals
        if scored.match.moon:
            rows[-1][scored.match.moon.shooter + 1] += " ☾"
    rows += change("other", carried, game.totals) * (game.totals != carried)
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
