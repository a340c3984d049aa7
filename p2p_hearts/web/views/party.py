"""A party's room, for a guest between games and for a television."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from p2p_hearts.evening.view import SEASON_RULE, PartyView, PersonView, State, TableView
from p2p_hearts.present import board, room_words
from p2p_hearts.present.help import rules_in_force
from p2p_hearts.review.columns import SCORING, headline
from p2p_hearts.web.views.parts import Json, block, game_links, room, row
from p2p_hearts.wire.phrases import listed

TitledGame = tuple[str, Path]  # what a list calls it, and its transcript


def own_room(
    view: PartyView,
    games: Sequence[TitledGame],
    buttons: list[Json],
    watch: Callable[[int], list[Json]],
) -> Json:
    """A guest's view of the room. `watch` gives the buttons for the table with that number."""
    rules = block("Rules", rules_in_force(view.agenda.rules))
    blocks = [
        *_results(view),
        *_season(view),
        *(
            _table(each, [] if each.over or not each.hand else watch(each.number))
            for each in view.tables
        ),
        _people(view),
        *finished_games(games),
    ]
    # Somebody who is asked to agree to the rules must not have to scroll for them.
    is_asked = view.me and view.me.state is State.UNDECIDED and not view.last_game
    blocks = [rules, *blocks] if is_asked else [*blocks, rules]
    shown = room(_title(view), [view.status, *room_words.notices(view)], blocks, buttons)
    return shown | _steps(view) if view.over else shown


def podium(view: PartyView, games: Sequence[TitledGame] = ()) -> Json:
    """The room once there is nothing left to wait for."""
    blocks = [*_results(view), *_season(view), *finished_games(games)]
    shown = room(_title(view), room_words.notices(view), blocks)
    return shown | _steps(view)


def television(shown: board.PartyBoard, games: Sequence[TitledGame] = ()) -> Json:
    """The television's view of the board. `games` are the transcripts that it links to."""
    return asdict(replace(shown, tables=())) | {
        "tables": [_board_table(table) for table in shown.tables],
        "games": finished_games(games),
    }


def _board_table(table: board.BoardTable) -> Json:
    seats = [vars(seat) | {"card": str(seat.card) if seat.card else ""} for seat in table.seats]
    return vars(table) | {"seats": seats}


def _steps(view: PartyView) -> Json:
    return {"podium": [asdict(step) for step in board.podium(view)]}


def _title(view: PartyView) -> str:
    if view.over and view.standings:
        return headline(view.standings)
    if not view.round:
        return f"Welcome, {view.me.name}" if view.me else "The room is open"
    return room_words.stage(view).capitalize()


def _results(view: PartyView) -> list[Json]:
    own = view.me.key if view.me else None
    rows = [
        row(
            f"{each.rank}. {each.name}",
            "proved a cheat" if each.cheat else room_words.figures(each),
            each.points,
            marked=each.key == own,
        )
        for each in view.standings
    ]
    honours = [row(f"{each.title}: {listed(each.names)}", each.text) for each in view.honours]
    return [
        *([block("Standings", [SCORING], rows)] if rows else []),
        *([block("Honours", rows=honours)] if honours and view.over else []),
    ]


def _season(view: PartyView) -> list[Json]:
    if not (club := view.club):
        return []
    rows = [
        row(
            f"{each.rank}. {each.name}",
            " · ".join(filter(None, [f"rating {room_words.rating(each)}", room_words.moved(each)])),
            f"{each.points:.1f}",
            marked=view.me is not None and view.me.key in each.keys,
        )
        for each in club.players
    ]
    return [block(room_words.season_title(club), [SEASON_RULE], rows)]


def _table(table: TableView, buttons: list[Json]) -> Json:
    stage = "finished" if table.over else f"hand {table.hand}" if table.hand else "sitting down"
    trick = [f"Trick {table.trick}"] if table.trick and not table.over else []
    laid = {seat: str(card) for seat, card in table.cards}
    rows = [
        row(
            name or "A bot",
            "won" if seat in table.winners else "bot" if name and seat in table.bots else "",
            table.totals[seat] if table.totals else "",
            marked=seat in table.winners,
            card=laid.get(seat, ""),
        )
        for seat, name in enumerate(table.names)
    ]
    return block(f"Table {table.number} · {stage}", trick, rows, buttons)


def _people(view: PartyView) -> Json:
    def about(person: PersonView) -> str:
        notes = [f"on a phone, through {person.lent_by}'s laptop"] if person.lent_by else []
        if person.calls:
            notes.append("calls the rounds")
        if person.cheat:
            notes.append("proved a cheat")
        if partner := view.next_partner(person.key):
            notes.append(f"partners {partner}")
        return " · ".join(notes)

    rows = [
        row(each.name, about(each), each.state.value, each.state is State.IN)
        for each in view.people
    ]
    return block(f"Here · {len(rows)}", rows=rows)


def titled_games(view: PartyView) -> list[TitledGame]:
    """The party's finished games, in order; those that do not count come last."""
    return [
        (f"Round {game.round}, table {game.number}{note}", Path(game.transcript))
        for games, note in ((view.games, ""), (view.uncounted, " (not counted)"))
        for game in games
        if game.transcript
    ]


def finished_games(games: Sequence[TitledGame]) -> list[Json]:
    rows = [row(title, links=game_links(path)) for title, path in reversed(games)]
    return [block("Finished games", rows=rows)] if rows else []
