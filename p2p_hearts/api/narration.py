"""Turning the updates that a screen would draw into the events that a program reads."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from p2p_hearts.api import events
from p2p_hearts.peer import view
from p2p_hearts.peer.view import Ended, GameView, Outcome, Stage, Update
from p2p_hearts.table import events as announced


class Narrator:
    """Follows one table. A latecomer hears nothing of the play until it has a seat."""

    def __init__(self, watching: bool = False) -> None:
        self._watching, self._started = watching, False
        self._absent: tuple[int, ...] = ()
        self._elsewhere: view.Elsewhere | None = None

    def tell(self, update: Update) -> list[events.Event]:
        told: list[events.Event] = []
        game = update.game
        if game and not self._started and (self._watching or game.seat is not None):
            self._started = True
            told.append(events.Start(**_seating(game)))
            holds_cards = game.cards and game.stage is not Stage.DEALING
            if holds_cards and not isinstance(update.event, announced.Dealt):
                told.append(_deal(game))
        if self._started or not isinstance(update.event, announced.Event):
            told += _event(update)
        if game and not isinstance(update.event, Ended):
            told += self._changes(update.room)
        return told

    def _changes(self, room: view.TableStatus) -> Iterator[events.Event]:
        absent = tuple(each.seat for each in room.absent)
        if self._started and absent != self._absent:
            self._absent = absent
            yield events.Absent(absent)
        if room.elsewhere and room.elsewhere != self._elsewhere:
            yield events.Note(room.elsewhere.text)
        self._elsewhere = room.elsewhere


def _seating(game: GameView) -> dict[str, Any]:
    return {
        "game": game.game,
        "players": tuple(player.name for player in game.players),
        "seat": game.seat,
        "run_by": tuple(player.run_by for player in game.players),
        "totals": game.totals,
    }


def _deal(game: GameView) -> events.Deal:
    number = game.public.number
    return events.Deal(number, game.cards, game.public.rules.direction(number))


def _event(update: Update) -> Iterator[events.Event]:
    match update.event, update.game:
        case view.TableOpened(code, port), _:
            yield events.Hosting(code, port)
        case announced.Dealt(), GameView() as game:
            yield _deal(game)
        case announced.PassesArrived(hand), GameView(passed=gave, received=received):
            yield events.Passed(hand, gave, received)
        case announced.Played(hand, seat, card, timed_out), _:
            yield events.Play(hand, seat, card, timed_out)
        case announced.Scored(public, _, match), _:
            yield events.Score(public.number, public.taken, match.totals)
        case view.PlayersChanged(text), GameView() as game:
            yield events.Reseated(**_seating(game), text=text)
        case view.FraudProved(accused), _:
            yield events.Fraud(accused.seat, accused.hand, accused.trick, accused.text)
        case view.Said(seat, _, text), _:
            yield events.Chat(seat, text)
        case view.Announcement(text), _:
            yield events.Note(text)
        case Ended(Outcome.FINISHED, _, path), GameView(totals=totals, winner=winner) as game:
            winners = () if winner is None else game.public.rules.side(winner)
            yield events.End(totals, winner, Path(path) if path else None, winners)
        case Ended(transcript=path) as ended, GameView():
            yield events.Stopped(ended.full_text, Path(path) if path else None)
