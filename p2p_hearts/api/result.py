"""How a game ended for one seat."""

from dataclasses import dataclass
from pathlib import Path

from p2p_hearts.errors import Error, NoGame
from p2p_hearts.peer.view import Ended, GameView, Outcome


@dataclass(frozen=True)
class Result:
    """`players` and `totals` go by seat, and are empty if no game began. `winner` is a seat."""

    outcome: Outcome
    reason: str
    players: tuple[str, ...] = ()
    seat: int | None = None
    totals: tuple[int, ...] = ()
    winner: int | None = None
    transcript: Path | None = None
    error: Error | None = None  # what `Table.wait` raises
    winners: tuple[int, ...] = ()  # `winner`, and any partner

    @property
    def finished(self) -> bool:
        return self.outcome is Outcome.FINISHED


def result_of(ended: Ended, game: GameView | None, failure: Error | None) -> Result:
    if game is None:
        refused = NoGame(ended.full_text) if ended.outcome is Outcome.STOPPED else None
        return Result(ended.outcome, ended.full_text, error=failure or refused)
    return Result(
        ended.outcome,
        ended.full_text,
        tuple(player.name for player in game.players),
        game.seat,
        game.totals,
        game.winner,
        Path(ended.transcript) if ended.transcript else None,
        failure,
        () if game.winner is None else game.public.rules.side(game.winner),
    )
