"""What the whole room looks at, on a television or on a terminal's big screen."""

from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import groupby

from p2p_hearts.evening.view import ClubView, PartyView, PersonView, State, TableView
from p2p_hearts.peer.view import GameView
from p2p_hearts.present import room_words
from p2p_hearts.rules import QUEEN_OF_SPADES, Card, PlayedCard, Trick
from p2p_hearts.wire.phrases import counted, listed

_MOST_NAMED = 4
_SEASON_TOP = 5
_SEASON_MOVERS = 2
_PLACES = {1: "1st", 2: "2nd", 3: "3rd"}


class BoardScene(StrEnum):
    GATHERING = "gathering"  # before the first round
    SEATING = "seating"  # a round is called, and no card of it has been played
    PLAYING = "playing"
    BETWEEN = "between"
    PODIUM = "podium"


@dataclass(frozen=True)
class BoardSeat:
    name: str
    bot: bool
    total: str  # empty until a card has been played
    taken: str  # in the hand in play, with its sign; empty for none
    card: Card | None
    high: bool  # their card takes the trick, so far
    queen: bool
    won: bool
    partner: str = ""


@dataclass(frozen=True)
class BoardTable:
    title: str
    progress: str
    news: str  # the moon or the queen of this hand
    moon: bool
    over: bool
    seats: tuple[BoardSeat, ...]
    number: int = 0  # at a party


@dataclass(frozen=True)
class BoardPerson:
    name: str
    state: str
    is_in: bool
    awaited: bool


@dataclass(frozen=True)
class BoardRank:
    rank: int
    name: str
    points: str


@dataclass(frozen=True)
class PodiumStep:
    rank: int
    place: str
    names: tuple[str, ...]
    points: str


@dataclass(frozen=True)
class ChartLine:
    name: str
    points: tuple[int, ...]  # in all, after each round


@dataclass(frozen=True)
class PartyBoard:
    """A part that the scene does not show is empty."""

    scene: BoardScene
    title: str
    status: str
    warnings: tuple[str, ...] = ()
    tables: tuple[BoardTable, ...] = ()
    people: tuple[BoardPerson, ...] = ()
    rules: tuple[str, ...] = ()
    standings: tuple[BoardRank, ...] = ()
    podium: tuple[PodiumStep, ...] = ()
    honours: tuple[tuple[str, str, str], ...] = ()  # the title, who has it, and what for
    chart: tuple[ChartLine, ...] = ()  # best first
    season_title: str = ""
    season: tuple[BoardRank, ...] = ()  # a club's, while no table is playing


def party_board(view: PartyView) -> PartyBoard:
    """The same for every member of the party, whoever `view.me` is."""
    scene = _scene(view)
    board = PartyBoard(
        scene,
        _title(view, scene),
        _status(view, scene),
        _warnings(view),
        standings=tuple(
            BoardRank(each.rank, each.name, room_words.CHEAT if each.cheat else str(each.points))
            for each in view.standings
        ),
    )
    if view.club and not view.tables_in_play:
        board = replace(board, season_title=f"Season {view.club.season}", season=_season(view.club))
    if scene is BoardScene.PODIUM:
        honours = tuple((each.title, listed(each.names), each.text) for each in view.honours)
        return replace(board, podium=podium(view), honours=honours, chart=_chart(view))
    board = replace(board, tables=tuple(_table(table, view) for table in view.tables))
    if view.tables_in_play:
        return board
    people = tuple(_person(person, view) for person in view.people)
    rules = room_words.terms(view.agenda) if scene is BoardScene.GATHERING else ()
    return replace(board, people=people, rules=tuple(rules))


def solo_board(games: list[GameView]) -> PartyBoard:
    """For people who each have a table of bots to themselves."""
    tables = tuple(
        _table(_public_part(number, game), PartyView()) for number, game in enumerate(games, 1)
    )
    if not tables:
        return PartyBoard(BoardScene.GATHERING, "Against the bots", "Nobody is playing yet.")
    return PartyBoard(BoardScene.PLAYING, "Against the bots", "", tables=tables)


def podium(view: PartyView) -> tuple[PodiumStep, ...]:
    """The first three places, best first. Those who are level share a step."""
    placed = (each for each in view.standings if each.rank in _PLACES and not each.cheat)
    return tuple(
        PodiumStep(rank, _PLACES[rank], tuple(e.name for e in level), counted(points, "point"))
        for (rank, points), level in groupby(placed, lambda each: (each.rank, each.points))
    )


def _season(club: ClubView) -> tuple[BoardRank, ...]:
    """The first few, and then the others whom tonight has moved most."""
    others = sorted(club.players[_SEASON_TOP:], key=lambda each: -abs(each.moved or 0))
    shown = [*club.players[:_SEASON_TOP], *(each for each in others[:_SEASON_MOVERS] if each.moved)]
    return tuple(
        BoardRank(each.rank, each.name + _arrow(each.moved or 0), f"{each.points:.1f}")
        for each in club.players
        if each in shown
    )


def _arrow(moved: int) -> str:
    return f" {'↑' if moved > 0 else '↓'}{abs(moved)}" if moved else ""


def _chart(view: PartyView) -> tuple[ChartLine, ...]:
    rounds = [{each.key: each.points for each in after} for after in view.history]
    return tuple(
        ChartLine(each.name, tuple(points.get(each.key, 0) for points in rounds))
        for each in view.standings
        if rounds and not each.cheat
    )


def _scene(view: PartyView) -> BoardScene:
    if view.over:
        return BoardScene.PODIUM
    if not view.tables_in_play:
        return BoardScene.BETWEEN if view.round else BoardScene.GATHERING
    return BoardScene.PLAYING if any(map(_has_begun, view.tables)) else BoardScene.SEATING


def _has_begun(table: TableView) -> bool:
    return table.over or table.hand > 1 or table.trick > 0


def _title(view: PartyView, scene: BoardScene) -> str:
    if scene is BoardScene.GATHERING:
        return view.club.name if view.club else "The room is open"
    if scene is BoardScene.PODIUM:
        return "Final standings"
    if view.agenda.has_final_in(view.round) and scene is not BoardScene.BETWEEN:
        return "The final"
    of = f" of {view.agenda.rounds}" if view.agenda.rounds else ""
    name = f"{room_words.round_word(view.agenda)} {view.round}{of}"
    return f"After {name}" if scene is BoardScene.BETWEEN else name.capitalize()


def _status(view: PartyView, scene: BoardScene) -> str:
    ready = [each.name for each in view.people if each.state is State.IN]
    if scene is BoardScene.PODIUM:
        return room_words.champion(view)
    if scene is BoardScene.SEATING:
        return "Find your table." if len(view.tables) > 1 else "Take your seats."
    if scene is BoardScene.PLAYING:
        playing = len(view.tables_in_play)
        if playing < len(view.tables):
            return f"Waiting for {counted(playing, 'table')} to finish."
        return f"In line for the next: {_some(ready)}." if ready else ""
    lacking = (view.agenda.quota or 0) - len(ready)
    caller = next((each.name for each in view.people if each.calls), None)
    if view.awaited:
        awaited = _some(list(view.awaited))
    elif lacking > 0 and (view.agenda.one_table or not view.round):
        awaited = counted(lacking, "more player")
    else:
        awaited = f"{caller} to start" if caller else "players"
    return f"{len(ready)} in. Waiting for {awaited}."


def _some(names: list[str]) -> str:
    return listed(names) if len(names) <= _MOST_NAMED else f"{len(names)} people"


def _warnings(view: PartyView) -> tuple[str, ...]:
    said = [room_words.cheats(view), view.partial]
    if view.uncounted:
        said.append(f"Not counted: {counted(len(view.uncounted), 'finished game')}.")
    return tuple(filter(None, said))


def _person(person: PersonView, view: PartyView) -> BoardPerson:
    is_in = person.state is State.IN and not person.cheat
    return BoardPerson(person.name, room_words.state(person), is_in, person.name in view.awaited)


def _table(table: TableView, view: PartyView) -> BoardTable:
    news = ""
    if table.moon is not None:
        news = f"{table.names[table.moon]} shot the moon!"
    elif table.queen is not None and not table.over:
        news = f"{table.names[table.queen]} took the queen"
    seats = tuple(_seat(table, seat) for seat in range(len(table.names)))
    progress = room_words.progress(table, view)
    return BoardTable(
        f"Table {table.number}",
        progress,
        news,
        table.moon is not None,
        table.over,
        seats,
        table.number,
    )


def _seat(table: TableView, seat: int) -> BoardSeat:
    cards = () if table.over else table.cards
    taken = table.taken[seat] if table.taken and not table.over else 0
    facing = table.names[(seat + 2) % len(table.names)] or "A bot"
    return BoardSeat(
        name=table.names[seat] or "A bot",
        bot=seat in table.bots,
        total=str(table.totals[seat]) if table.totals and _has_begun(table) else "",
        taken=f"{taken:+}" if taken else "",
        card=dict(cards).get(seat),
        high=seat == Trick(tuple(PlayedCard(*each) for each in cards)).winner,
        queen=seat == table.queen and not table.over,
        won=seat in table.winners,
        partner=facing if table.partners else "",
    )


def _public_part(number: int, game: GameView) -> TableView:
    public, last = game.public, game.scores[-1].match if game.scores else None
    trick = public.trick if public.trick.plays or not public.tricks else public.tricks[-1]
    is_between = public.over or not public.plays
    return TableView(
        number,
        tuple(player.name for player in game.players),
        bots=tuple(seat for seat, player in enumerate(game.players) if player.run_by),
        totals=game.totals,
        hand=public.number,
        trick=len(public.tricks) + bool(public.trick.plays),
        cards=tuple((play.seat, play.card) for play in trick.plays),
        over=game.winner is not None,
        winners=tuple(last.winners) if last else (),
        taken=() if is_between else tuple(public.taken),
        queen=next((t.winner for t in public.tricks if QUEEN_OF_SPADES in t.cards), None),
        moon=last.moon.shooter if last and last.moon and is_between else None,
        partners=public.rules.partners,
    )
