"""The board as a television's page is sent it."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from p2p_hearts.present.board import BoardTable, PartyBoard
from p2p_hearts.web.views.parts import Json
from p2p_hearts.web.views.party import TitledGame, finished_games


def television(board: PartyBoard, games: Sequence[TitledGame] = ()) -> Json:
    """The television's view of the board. `games` are the transcripts that it links to."""
    return asdict(replace(board, tables=())) | {
        "tables": [_table(table) for table in board.tables],
        "games": finished_games(games),
    }


def _table(table: BoardTable) -> Json:
    seats = [vars(seat) | {"card": str(seat.card) if seat.card else ""} for seat in table.seats]
    return vars(table) | {"seats": seats}
