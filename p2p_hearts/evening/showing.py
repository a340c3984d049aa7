"""Making a member's view of the party."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from p2p_hearts.evening.board import Member
from p2p_hearts.evening.calling import calls_to_count, may_urge
from p2p_hearts.evening.party import PartyState
from p2p_hearts.evening.statements import Call, CalledTable, Wish
from p2p_hearts.evening.view import PartyView, PersonView, RoundCalled, State, TableView
from p2p_hearts.review.results import GameResult
from p2p_hearts.wire.phrases import counted, listed

_MOST_NAMED = 3


def common_view(party: PartyState) -> PartyView:
    """What is the same for every member."""
    current, scores, earlier = party.current, party.scores, party.agenda.earlier
    # While the others are still verifying, their signatures are only a moment away.
    is_still = scores.settled == current.number and not current.in_play
    is_still &= scores.is_impatient or all(
        m.badge.result == party.night.digest for m in current.players
    )
    games = [r for r in party.games.kept if r.stayed and r.table in party.night.tables]
    awaited = current.undecided if current.number < party.agenda.last_round else ()
    return PartyView(
        people=_people(party),
        agenda=party.agenda,
        round=current.number,
        tables=tuple(filter(None, (_table(party, table) for table in current.tables))),
        standings=scores.standings,
        honours=scores.honours,
        chat=tuple(party.chat.lines),
        over=party.is_over,
        awaited=tuple(_name(party, member) for member in awaited),
        history=scores.history,
        partial=party.night.partial if is_still else "",
        games=tuple(map(_finished, sorted(games, key=lambda r: (r.round, r.number, r.ending)))),
        uncounted=tuple(map(_finished, party.uncounted)),
        earlier_totals=tuple((seat.name, seat.total) for seat in earlier.seats) if earlier else (),
    )


def own_view(common: PartyView, party: PartyState, me: Member) -> PartyView:
    plays, is_opener = me.badge.wish is not Wish.WATCH, me.key == party.board.opener.key
    games = [
        (result.round, me.key in result.stayed, result.file, person.name)
        for result in party.games.kept
        for person in result.people
        if person.key == me.key
    ]
    *_, file, name = max(games, default=(0, False, None, ""))
    return replace(
        common,
        me=_person(party, me) if plays else None,
        status=_status(party, me),
        last_game=file,
        name_in_last_game=name,
        must_agree=plays and me.badge.agreed != party.current.terms,
        can_count=is_opener and bool(common.uncounted and calls_to_count(party)),
        can_remove=is_opener,
        can_urge=may_urge(party, me),
    )


def round_called(call: Call, names: Mapping[bytes, str]) -> RoundCalled:
    seated = ([call.roll[index] for index in table if index is not None] for table in call.tables)
    people = tuple(tuple(names.get(e.key, e.name) for e in table) for table in seated)
    return RoundCalled(call.round, people, call.numbers[0])


def _name(party: PartyState, member: Member) -> str:
    return party.names.get(member.key, member.badge.name)


def _people(party: PartyState) -> tuple[PersonView, ...]:
    """Those who are here, in the order in which they came, and then those who have dropped out."""
    players, members = party.current.players, party.board.members
    seated = {each.key for table in party.history.tables.values() for each in table.people}
    absent = seated - {*(member.key for member in players), *party.agenda.barred}
    gone = [members[each.id] for each in party.line if each.key in absent and each.id in members]
    return (
        *(_person(party, member) for member in players),
        *(replace(_person(party, m), state=State.AWAY) for m in gone if not m.badge.left),
    )


def _person(party: PartyState, member: Member) -> PersonView:
    current, badge, key = party.current, member.badge, member.key
    table = party.board.tables.get(badge.seated_at or b"")
    if table:
        state = State.PLAYING
    elif badge.away:
        state = State.AWAY
    elif current.is_in(member):
        state = State.IN
    elif badge.wish is Wish.SIT_OUT or key in current.cheats:
        state = State.SITTING_OUT
    else:
        state = State.UNDECIDED
    lenders = (m for m in current.players if m.badge.machine == badge.machine and not m.badge.lent)
    return PersonView(
        _name(party, member),
        key,
        state,
        next((_name(party, each) for each in lenders), None) if badge.lent else None,
        calls=current.caller is not None and current.caller.key == key,
        cheat=key in current.cheats,
        table=table.number if table else None,
    )


def _status(party: PartyState, me: Member) -> str:
    """What happens next for this member."""
    current, agenda = party.current, party.agenda
    word = "game" if agenda.one_table else "round"
    table = party.board.tables.get(me.badge.seated_at or b"")
    game = party.games.so_far(table.id) if table else None
    if party.is_over:
        return "That was the last round."
    if me.key in current.cheats:
        return "A transcript proves that you cheated, so you are not seated again."
    if table and game and me.key not in game.keys:
        return f"You take a bot's seat at table {table.number} at its next deal."
    if table:
        return f"You are at table {table.number}."
    if current.number >= agenda.last_round:
        return f"The last {word} is being played."
    if me.badge.wish is Wish.SIT_OUT:
        return f"You sit the next {word} out."
    if me.badge.wish is not Wish.WATCH and not current.is_in(me):
        if me.badge.agreed != current.terms:
            return "Are you in, with these rules?"
        return f"Are you in for the next {word}?"
    if current.in_play and current.is_in(me) and not current.has_played(me):
        return f"You are in line for the next {word}."
    return _awaited(party, me)


def _awaited(party: PartyState, me: Member) -> str:
    current, agenda, caller = party.current, party.agenda, party.current.caller
    lacking = (agenda.quota or 0) - len(current.who_is_in)
    if current.in_play:
        return f"Waiting for {counted(len(current.in_play), 'table')} to finish."
    if current.urging and caller and caller.key == me.key:
        return f"Start, as {_some(party, current.urging)} asked, or the round will start by itself."
    if current.undecided:
        return f"Waiting for {_some(party, current.undecided)} to answer."
    if agenda.quota and (agenda.one_table or not current.number):
        return f"Waiting for {counted(lacking, 'more player')}." if lacking > 0 else "Starting…"
    if caller and caller.key == me.key:
        return f"Start when everybody is here; {len(current.who_is_in)} in so far."
    return f"Waiting for {_some(party, [caller])} to start." if caller else "Waiting for players."


def _some(party: PartyState, members: Iterable[Member]) -> str:
    called = [_name(party, member) for member in members]
    return listed(called) if len(called) <= _MOST_NAMED else f"{len(called)} people"


def _table(party: PartyState, table: CalledTable) -> TableView | None:
    """The view of one table; None for a table that never gathered."""
    current, results = party.current, party.games.kept.by_table.get(table.id)
    is_expected = table.id not in current.in_play and any(
        current.is_called(m) and current.due[m.key] is table for m in current.players
    )
    partners = table.call.agenda.rules.partners
    if not (table.id in current.in_play or (is_expected and not results)):
        return _finished(results[0], partners) if results else None
    if game := party.games.so_far(table.id):
        return game.view
    return TableView(
        table.number,
        tuple(party.names.get(each.key, each.name) if each else "" for each in table.seats),
        tuple(seat for seat, each in enumerate(table.seats) if each is None),
        round=table.call.round,
        partners=partners,
    )


def _finished(result: GameResult, partners: bool = False) -> TableView:
    places = result.places
    return TableView(
        result.number,
        tuple(place.name for place in places),
        tuple(seat for seat, place in enumerate(places) if place.bot),
        tuple(place.total for place in places),
        over=True,
        winners=tuple(seat for seat, place in enumerate(places) if place.won),
        transcript=result.file,
        round=result.round,
        partners=partners,
    )
