"""`--json` at a table: updates become one JSON object a line."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict

from p2p_hearts.peer import view
from p2p_hearts.peer.view import Ended, GameView, Outcome, Stage, Update
from p2p_hearts.rules import Card
from p2p_hearts.runtime.session import Session
from p2p_hearts.table import events

Json = dict[str, object]
_POLL_S = 0.5  # a blocking read would hold back Ctrl-C on Windows


def print_events(session: Session) -> Ended:
    started, absent = False, list[int]()
    watching = session.peer.machine.conduct.watching
    while True:
        update = session.next_update(_POLL_S) or Update()
        lines: list[Json] = []
        if (game := update.game) and not started and (watching or game.seat is not None):
            started = True
            lines += _start(game, fresh=not isinstance(update.event, events.Dealt))
        if started or not isinstance(update.event, events.Event):
            lines += _lines(update)
        if game and started and absent != (absent := [each.seat for each in update.room.absent]):
            lines.append({"event": "absent", "seats": absent})
        for line in lines:
            print(json.dumps(line, separators=(",", ":")), flush=True)
        if isinstance(update.event, Ended):
            return update.event


def _names(cards: Iterable[Card]) -> list[str]:
    return [str(card) for card in cards]


def _seating(game: GameView) -> Json:
    return {
        "game": game.game,
        "players": [player.name for player in game.players],
        "seat": game.seat,
        "run_by": [player.run_by for player in game.players],
        "totals": game.totals,
    }


def _start(game: GameView, fresh: bool) -> Iterator[Json]:
    yield {"event": "start", **_seating(game)}
    if fresh and game.cards and game.stage is not Stage.DEALING:
        yield _deal(game)


def _deal(game: GameView) -> Json:
    """After a resume in mid-hand, the cards are those still held."""
    number = game.public.number
    direction = game.public.rules.direction(number)
    return {"event": "deal", "hand": number, "cards": _names(game.cards), "direction": direction}


def _lines(update: Update) -> Iterator[Json]:
    match update.event, update.game:
        case view.Hosting(code, port), _:
            yield {"event": "table", "code": code, "port": port}
        case events.Dealt(), GameView() as game:
            yield _deal(game)
        case events.Passed(hand), GameView(passed=gave, received=received):
            yield {
                "event": "passed",
                "hand": hand,
                "gave": _names(gave),
                "received": _names(received),
            }
        case events.Played(hand, seat, card, timed_out), _:
            late = {"timed_out": True} if timed_out else {}
            yield {"event": "play", "hand": hand, "seat": seat, "card": str(card), **late}
        case events.Scored(public, _, match), _:
            yield {
                "event": "score",
                "hand": public.number,
                "taken": public.taken,
                "totals": match.totals,
            }
        case view.Reseated(text), GameView() as game:
            yield {"event": "reseated", **_seating(game), "text": text}
        case view.Fraud(accusation), _:
            yield {"event": "fraud", **asdict(accusation)}
        case view.Said(seat, _, text), _:
            yield {"event": "chat", "seat": seat, "text": text}
        case view.Note(text), _:
            yield {"event": "note", "text": text}
        case Ended(Outcome.FINISHED, _, path), GameView(totals=totals, winner=winner):
            yield {"event": "end", "totals": totals, "winner": winner, "transcript": path}
        case Ended(_, text, path), GameView():
            yield {"event": "stopped", "reason": text, "transcript": path}
