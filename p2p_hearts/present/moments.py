"""The big moments of a game, for which a full screen stops briefly."""

from dataclasses import dataclass
from enum import Enum

from p2p_hearts.peer.view import GameView, Update
from p2p_hearts.present import words
from p2p_hearts.rules import QUEEN_OF_SPADES, sentences
from p2p_hearts.table.events import Played, Scored


class MomentKind(Enum):
    """What a moment celebrates."""

    BROKEN = "hearts are broken"
    QUEEN = "the queen is taken"
    MOON = "the moon is shot"
    SUN = "the sun is shot"
    WIN = "the game is won"


_SECONDS = {
    MomentKind.BROKEN: 1.0,
    MomentKind.QUEEN: 1.4,
    MomentKind.MOON: 3.5,
    MomentKind.SUN: 3.5,
    MomentKind.WIN: 3.0,
}


@dataclass(frozen=True)
class Moment:
    """Something for which the screen stops. `headline` is for large letters."""

    kind: MomentKind
    headline: str
    caption: str

    @property
    def seconds(self) -> float:
        """How long it lasts at the normal pace."""
        return _SECONDS[self.kind]

    @property
    def ends_a_hand(self) -> bool:
        return self.kind not in (MomentKind.BROKEN, MomentKind.QUEEN)


def moments_of(update: Update) -> list[Moment]:
    game = update.game
    if game and isinstance(update.event, Played):
        return _of_a_play(game)
    if game and isinstance(update.event, Scored):
        return _of_a_score(game, update.event)
    return []


def _of_a_play(game: GameView) -> list[Moment]:
    public, rules, last = game.public, game.public.rules, game.public.plays[-1]
    if not public.trick.plays and QUEEN_OF_SPADES in (trick := public.tricks[-1]).cards:
        caption = f"{words.does(game, trick.winner or 0, 'take')} the queen!"
        return [Moment(MomentKind.QUEEN, f"+{rules.points(trick.cards)}", caption)]
    if [play for play in public.plays if rules.breaks_hearts(play.card)] == [last]:
        return [
            Moment(MomentKind.BROKEN, "broken", f"{words.does(game, last.seat, 'break')} hearts.")
        ]
    return []


def _of_a_score(game: GameView, scored: Scored) -> list[Moment]:
    match, names, moments = scored.match, words.names(game), []
    if moon := match.moon:
        kind, headline = (MomentKind.SUN, "the sun") if moon.sun else (MomentKind.MOON, "the moon")
        moments.append(Moment(kind, headline, sentences.moon(match, names, game.seat)))
    if match.winner is not None:
        caption = sentences.winner(match, names, game.seat)
        moments.append(Moment(MomentKind.WIN, cheer(game, match.winner), caption))
    return moments


def cheer(game: GameView, winner: int) -> str:
    side = game.public.rules.side(winner)
    if game.seat in side:
        return "you win"
    return f"{words.side_name(game, winner)} {'wins' if len(side) == 1 else 'win'}"
