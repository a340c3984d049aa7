"""The ways to sit down. Each returns a `Table` or a `Party` that is already running.

Every game on a network is in a room. `host`, `join`, `watch` and `resume` are ways into one for a
program that wants a single game. What only a room needs is imported when it is needed.
"""

import contextlib
import io
import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from enum import Enum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, Unpack

from p2p_hearts.api.seat import (
    UNTIMED,
    GivenRules,
    SeatOptions,
    checked_level,
    rules_from,
    setup_for,
)
from p2p_hearts.api.table import Result, Table, WholeMachine
from p2p_hearts.errors import BadArgument, FileTrouble, NoGame, UnsoundTranscript
from p2p_hearts.evening.agenda import (
    MAX_BARRED,
    MAX_PEOPLE,
    MAX_ROUNDS,
    Agenda,
    Earlier,
    EarlierSeat,
    Fill,
    Order,
)
from p2p_hearts.net.code import TableCode
from p2p_hearts.runtime import lone_table
from p2p_hearts.runtime.node import Node, Participant, Surroundings
from p2p_hearts.runtime.places import stored_places
from p2p_hearts.runtime.setup import Setup
from p2p_hearts.runtime.store import AlreadyRunning
from p2p_hearts.system import cause_and_cure
from p2p_hearts.table.audit import Part, Verdict, audit
from p2p_hearts.table.transcript import MAX_TRANSCRIPT_BYTES, CutShort, Kind, Record, read_records
from p2p_hearts.wire.text import folded

if TYPE_CHECKING:
    from p2p_hearts.api.party import Party

FileName = str | os.PathLike[str]
_Choice = TypeVar("_Choice", bound=Enum)


def play(*, rules: GivenRules = (), level: str = "normal", **seat: Unpack[SeatOptions]) -> Result:
    """A whole game between `bot` and bots of `level`. With no `bot`, all seats have that level."""
    if seat.get("bot") is None and seat.get("engine") is None:
        seat["bot"] = "auto"
    seat["on_update"] = seat.get("on_update") or (lambda update: None)
    with solo(rules=rules, level=level, **seat) as table:
        return table.wait()


def solo(
    *,
    rules: GivenRules = (),
    level: str = "normal",
    usual_rules: Iterable[str] = (),
    **seat: Unpack[SeatOptions],
) -> Table:
    """A table of bots, with no socket, and with no timers unless the rules set them."""
    chosen, level = rules_from(rules, [*UNTIMED, *usual_rules]), checked_level(level)
    node = _node(setup_for(seat), partial(lone_table.against_bots, rules=chosen, level=level))
    return WholeMachine(node, seat, in_a_room=False)


def host(
    *,
    rules: GivenRules = (),
    bots: int | None = None,
    level: str | None = None,
    open: bool = False,
    spectators: bool = False,
    earlier: FileName | None = None,
    usual_rules: Iterable[str] = (),
    **seat: Unpack[SeatOptions],
) -> Table:
    """Open a table on the network. The game starts when every seat is taken.

    `earlier` is the transcript of an unfinished game, whose rules and scores go on.
    """
    from p2p_hearts.runtime.opening import opened

    single = Agenda(rounds=1, one_table=True, spectators=spectators)
    agenda, records = _with_rules(single, rules, usual_rules, bots, level, earlier)
    room = partial(opened, agenda=agenda, is_open=open, earlier=records, one_game=True)
    return WholeMachine(_node(setup_for(seat), room), seat, in_a_room=True)


def party(
    *,
    rounds: int | None = None,
    players: int | None = None,
    rules: GivenRules = (),
    bots: int | None = None,
    level: str | None = None,
    fill: str = "bots",
    order: str = "mix",
    one_table: bool = False,
    open: bool = False,
    spectators: bool = True,
    earlier: FileName | None = None,
    usual_rules: Iterable[str] = (),
    final: bool = False,
    club: str | None = None,
    new_season: bool = False,
    **seat: Unpack[SeatOptions],
) -> "Party":
    """Open a party on the network. It starts once `players` are in, or else on `CallRound`.

    With a `bot` in the opener's seat, or with `one_table`, `players` is a table's worth by default.
    `club` founds a club of that name, or opens its next night, by default with last time's rules.
    """
    from p2p_hearts.api.party import Party
    from p2p_hearts.runtime.opening import opened

    if rounds is not None and not 1 <= rounds <= MAX_ROUNDS:
        raise BadArgument(f"A party has 1 to {MAX_ROUNDS} rounds.")
    if players is not None and not 1 <= players <= MAX_PEOPLE:
        raise BadArgument(f"A party has 1 to {MAX_PEOPLE} players.")
    if earlier is not None and not one_table:
        raise BadArgument("A game is continued at one table; add one_table=True.")
    if final and (one_table or rounds == 1):
        raise BadArgument("A final needs a party with a round before it.")
    if earlier is not None and club is not None:
        raise BadArgument("A continued game cannot count for a club; finish it without --club.")
    if new_season and club is None:
        raise BadArgument("Only a club has seasons; name it with --club.")
    agenda = Agenda(rounds=rounds, players=players, one_table=one_table, spectators=spectators)
    agenda = replace(agenda, fill=_choice(Fill, fill), order=_choice(Order, order), final=final)
    setup = setup_for(seat)
    if club is not None:
        from p2p_hearts.api.club import next_night

        tag, known = next_night(setup.home, club, new_season)
        agenda, setup = replace(agenda, club=tag), _as_a_member(setup)
        usual_rules = known.rules if known else usual_rules
    agenda, records = _with_rules(agenda, rules, usual_rules, bots, level, earlier)
    if players is None and setup.mode.auto and not one_table:
        agenda = replace(agenda, players=agenda.people_a_table)
    room = partial(opened, agenda=agenda, is_open=open, earlier=records, one_game=False)
    return Party(_node(setup, room), seat)


def join(
    code: str | TableCode | None, *, at: str | None = None, **seat: Unpack[SeatOptions]
) -> Table:
    """Returns at once, and looks for the table meanwhile; if that fails, `wait` raises `NoGame`."""
    return WholeMachine(_visit(setup_for(seat), code, at, one_game=True), seat, in_a_room=True)


def watch(
    code: str | TableCode | None, *, at: str | None = None, **seat: Unpack[SeatOptions]
) -> Table:
    """Follow a table that allows spectators, checking every move and seeing no hidden card."""
    setup = setup_for(seat, watching=True)
    return WholeMachine(_visit(setup, code, at, one_game=True), seat, in_a_room=True)


def enter(
    code: str | TableCode,
    *,
    at: str | None = None,
    watching: bool = False,
    **seat: Unpack[SeatOptions],
) -> "Party":
    """Come into the room that has this code. Returns once it is found, or raises `NoGame`."""
    from p2p_hearts.api.party import Party

    with contextlib.ExitStack() as on_failure:
        node = _visit(setup_for(seat, watching=watching), code, at, one_game=False)
        entered = on_failure.enter_context(Party(node, seat))
        entered.wait_until_found()
        on_failure.pop_all()
    return entered


def resume(game: str | None = None, **seat: Unpack[SeatOptions]) -> Table:
    """Return to the latest unfinished game whose seat is not running.

    `game`, the start of an id, and `name` narrow the choice.
    """
    node, in_a_room = stored_node(setup_for(seat), game, seat.get("name"), one_game=True)
    return WholeMachine(node, seat, in_a_room)


def come_back(game: str | None = None, **seat: Unpack[SeatOptions]) -> "Party | Table":
    """Like `resume`, but a game that is in a room comes with its room, and a room needs no game."""
    node, in_a_room = stored_node(setup_for(seat), game, seat.get("name"), one_game=False)
    if not in_a_room:
        return WholeMachine(node, seat, in_a_room)
    from p2p_hearts.api.party import Party

    return Party(node, seat)


def rematch(finished: Table) -> Table:
    """Another game like that one against bots. People get theirs from a room: see `party`."""
    game = finished.latest.game
    assert game and game.seat is not None, "only a player is offered another game"
    # The extra copy of the transcript belongs to the game that it was asked for.
    seat = finished.options | {"name": game.players[game.seat].name, "transcript": None}
    return solo(rules=game.public.rules, level=game.level, **seat)


def stored_node(
    setup: Setup, game: str | None, name: str | None, one_game: bool
) -> tuple[Node, bool]:
    """The latest stored place that fits and can be taken up, and whether it is in a room."""
    prefix, troubles = (game or "").replace(" ", "").lower(), list[FileTrouble]()
    for place in stored_places(setup.platform.disk, setup.home, troubles):
        is_named = name is None or folded(setup.name) in map(folded, place.names)
        has_game = len(place.ids) > 1 or not (place.is_party and one_game)
        if is_named and has_game and any(each.startswith(prefix) for each in place.ids):
            try:
                if not place.is_party:
                    return _node(setup, partial(lone_table.from_journal, path=place.path)), False
                from p2p_hearts.runtime.opening import resumed

                return _node(setup, partial(resumed, path=place.path, one_game=one_game)), True
            except AlreadyRunning as trouble:
                troubles.insert(0, trouble)
            except FileTrouble as trouble:
                troubles.append(trouble)
    if troubles:
        raise troubles[0]
    which = "such " if prefix or name else ""
    raise NoGame(
        f"There is no {which}unfinished game here; start one with `p2p-hearts play` or `host`."
    )


def _node(setup: Setup, surroundings: Callable[[Node], Surroundings]) -> Node:
    return Node(Participant(setup), surroundings)


def _visit(setup: Setup, code: str | TableCode | None, at: str | None, one_game: bool) -> Node:
    """A `code` of None is what `Table.code` gives for a game without a network."""
    from p2p_hearts.runtime.opening import visited

    parsed = code if isinstance(code, TableCode) else TableCode.parse(str(code or ""))
    return _node(_as_a_member(setup), partial(visited, code=parsed, at=at, one_game=one_game))


def _as_a_member(setup: Setup) -> Setup:
    """Add to the setup the keys that this user has had at their clubs under other names."""
    if setup.mode.watching or not setup.home.has_clubs():
        return setup
    from p2p_hearts.api.club_files import club_key_names

    return replace(setup, club_key_names=club_key_names(setup.home, setup.name))


def _choice(kind: type[_Choice], word: str) -> _Choice:
    known = {each.name.lower(): each for each in kind}
    if word not in known:
        raise BadArgument(
            f"There is no {kind.__name__.lower()} {word!r}. Choose {' or '.join(known)}."
        )
    return known[word]


def _with_rules(
    agenda: Agenda,
    rules: GivenRules,
    usual: Iterable[str],
    bots: int | None,
    level: str | None,
    earlier: FileName | None,
) -> tuple[Agenda, list[Record]]:
    """The agenda with its rules and bots, and the records of the game that it continues."""
    records: list[Record] = []
    if earlier is None:
        rules = list(rules) if isinstance(rules, Iterable) and not isinstance(rules, str) else rules
        chosen = rules_from(rules, usual := list(usual))
        if agenda.one_table and bots == chosen.seats - 1:  # they keep nobody waiting
            chosen = rules_from(rules, [*UNTIMED, *usual])
        agenda = replace(agenda, rule_words=chosen.words())
    elif rules:
        raise BadArgument("A continued game keeps its rules; give none.")
    else:
        parts, records = read_earlier(Path(earlier))
        agenda = _continuing(agenda, parts)
    bots, seats = agenda.bots if bots is None else bots, agenda.rules.seats
    if not 0 <= bots < seats:
        raise BadArgument(f"With {seats} seats, one of them yours, bots are {seats - 1} at most.")
    return replace(agenda, bots=bots, level=checked_level(level or agenda.level)), records


def _continuing(agenda: Agenda, parts: list[Part]) -> Agenda:
    """The table as it last was, but for anybody who was caught cheating at it."""
    charter, match = parts[-1].charter, parts[-1].match
    seats = tuple(
        EarlierSeat(player.name, None if player.bot else player.key, total)
        for player, total in zip(charter.players, match.totals, strict=True)
    )
    cheats = {
        part.charter.players[part.charter.person_behind(accusation.seat)].key
        for part in parts
        for accusation in part.accusations
    }
    return replace(
        agenda,
        rule_words=charter.rules.words(),
        level=charter.terms.level,
        bots=len(charter.players) - len(charter.people),
        barred=tuple(sorted(cheats))[:MAX_BARRED],
        earlier=Earlier(charter.game, len(parts[-1].rounds) - 1, seats),
    )


def read_earlier(path: Path) -> tuple[list[Part], list[Record]]:
    """The game that `host --continue` goes on from, once every proof has been checked."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_TRANSCRIPT_BYTES + 1)
    except OSError as error:
        raise FileTrouble(f"Cannot read {path} {cause_and_cure(error, reading=True)}.") from error
    found = audit(io.BytesIO(data))
    parts = [*found.parts, *found.rest]
    if found.rest and (not found.ends_cleanly or parts[-1].match.winner is not None):
        parts = list(found.parts)  # what strangers added must not stop the players going on
    elif not parts or not found.ends_cleanly:
        kind = FileTrouble if found.verdict is Verdict.UNREADABLE else UnsoundTranscript
        raise kind(f"Cannot continue {path}. {found.reason}")
    if parts[-1].match.winner is not None:
        raise BadArgument(f"The game in {path} is over; leave out --continue to start a new one.")
    records, charters = [], 0
    with contextlib.suppress(CutShort):
        for record in read_records(io.BytesIO(data)):
            charters += record.kind is Kind.CHARTER
            if charters > len(parts):
                break
            records.append(record)  # what came before a torn end is kept
    return parts, records
