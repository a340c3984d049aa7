"""The game in play, as one seat sees it."""

from collections.abc import Callable, Collection, Iterator
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

from p2p_hearts.peer.view import GameView, Question, Stage
from p2p_hearts.present import words
from p2p_hearts.present.pacing import Follower
from p2p_hearts.present.table import TablePresenter
from p2p_hearts.rules import PASS_SIZE, Card, Trick
from p2p_hearts.web.views.parts import Buttons, Json
from p2p_hearts.web.views.questions import prompt_line

_Made = TypeVar("_Made")


class LastDrawn(Generic[_Made]):
    """Part of a view that seldom changes, kept for each presenter with what it was drawn from."""

    def __init__(self) -> None:
        self._kept = WeakKeyDictionary[TablePresenter, tuple[object, _Made]]()

    def get(self, presenter: TablePresenter, source: object, draw: Callable[[], _Made]) -> _Made:
        kept = self._kept.get(presenter)
        if kept is None or kept[0] != source:
            kept = self._kept[presenter] = source, draw()
        return kept[1]


_Won = tuple[list[tuple[int | None, str]], Collection[int]]
_WON = LastDrawn[_Won]()


def table(presenter: TablePresenter, game: GameView, offers: Buttons, ways_out: list[Json]) -> Json:
    follower, public = presenter.follower, game.public
    resting, question = follower.resting, presenter.prompt.question
    earlier = public.tricks[:-1] if resting else public.tricks
    prompt, buttons = prompt_line(presenter, game, offers)
    own = game.seat or 0
    seats = [(own + place) % len(game.players) for place in range(len(game.players))]
    held = words.arranged(set(game.cards).difference(game.passed))  # a pass goes once it is picked
    return {
        "seats": _seats(presenter, game, seats),
        "trick": laid(game, resting or public.trick),
        "taker": seats.index(resting.winner or 0) if resting else None,
        "last": laid(game, earlier[-1]) if earlier else [],
        "middle": _middle(game),
        "hand": [_held(game, question, card) for card in held],
        "ask": _ask(game, question) | {"coached": presenter.may_ask} if question else None,
        "prompt": prompt,
        "urgent": question is not None,
        "offers": buttons + ways_out,
    }


def laid(game: GameView, trick: Trick) -> list[Json]:
    winner = trick.winner
    return [
        {
            "place": (play.seat - (game.seat or 0)) % len(game.players),
            "name": game.players[play.seat].name,
            "card": str(play.card),
            "high": play.seat == winner,
        }
        for play in trick.plays
    ]


def heading(presenter: TablePresenter, game: GameView, code: str) -> list[str]:
    follower = presenter.follower
    public, rules = game.scores[-1].public if follower.on_sheet else game.public, game.public.rules
    length = f" of {rules.hands}" if rules.hands and public.number <= rules.hands else ""
    goal = f"to {rules.target}" if rules.target else ""
    is_broken = public.hearts_broken and not public.over
    notes = ["♥︎ broken", goal] if is_broken else [code or goal]  # a phone has no room for all
    if presenter.is_final:
        notes = [words.FINAL, notes[0] if is_broken else goal]
    return [f"Hand {public.number}{length}", " · ".join(filter(None, notes))]


def clock(follower: Follower) -> Json | None:
    countdown = follower.room.timer if follower.question else None
    if not countdown:
        return None
    left_s = round(follower.left_s(countdown), 1)
    return {"total": countdown.total_s, "left": left_s, "running": countdown.running}


def hint(presenter: TablePresenter) -> Json | None:
    if not (advice := presenter.advice):
        return None
    return {"question": advice.question, "cards": [str(card) for card in advice.cards]}


def _seats(presenter: TablePresenter, game: GameView, seats: list[int]) -> list[Json]:
    follower = presenter.follower
    public, room = game.public, follower.room
    absent = {each.seat for each in room.absent}
    trophies, shooting = _WON.get(presenter, (public.tricks, public.rules), lambda: _won(game))
    awaited = follower.awaited
    return [
        {
            "name": game.players[seat].name,
            "note": " · ".join(
                _notes(game, seat, seat in absent, seat in room.away, seat in shooting)
            ),
            "bot": game.players[seat].run_by is not None,
            "dim": seat in absent or seat in room.away,
            "awaited": seat in awaited,
            "total": game.totals[seat],
            "taken": 0 if follower.on_sheet else public.taken[seat],
            "trophies": [card for taker, card in trophies if taker == seat],
        }
        for seat in seats
    ]


def _won(game: GameView) -> _Won:
    """The cards of note that have been taken, each with its taker; and who has every point."""
    public, rules = game.public, game.public.rules
    trophies = [
        (trick.winner, str(card))
        for trick in public.tricks
        for card in trick.cards
        if card in rules.costly_spades or rules.bonus(card)
    ]
    threat = words.moon_threat(public, public.tricks)
    return trophies, () if threat is None else rules.side(threat)


def _notes(
    game: GameView, seat: int, is_absent: bool, is_away: bool, is_shooting: bool
) -> Iterator[str]:
    player, rules = game.players[seat], game.public.rules
    if game.seat is not None and rules.partner(game.seat) == seat:
        yield "partner"
    if is_absent or is_away:
        yield "no word" if is_absent else "away"
    if is_shooting:
        yield "☾ every point"
    if player.lent_by:
        yield f"via {player.lent_by}"
    if player.run_by:
        yield f"bot of {player.run_by}"


def _held(game: GameView, question: Question | None, card: Card) -> Json:
    playing = question and not question.passing
    return {
        "card": str(card),
        "refusal": (playing and game.public.refusal(game.cards, card)) or "",
        "received": card in game.received and not game.public.tricks,
    }


def _ask(game: GameView, question: Question) -> Json:
    if not question.passing:
        return {"number": question.number, "count": 1, "verb": "Play", "targets": []}
    targets = words.receivers(game) if words.is_scattered(game) else []
    return {"number": question.number, "count": PASS_SIZE, "verb": "Pass", "targets": targets}


def _middle(game: GameView) -> str:
    direction = game.public.rules.direction(game.public.number)
    arrow = "←" if "left" in direction else "→" if "right" in direction else "↑"
    if game.stage is Stage.PASSING:
        return "← ↑ →\nScatter" if direction == "scatter" else f"{arrow}\nPass {direction}"
    return "Shuffling…" if game.stage is Stage.DEALING else ""
