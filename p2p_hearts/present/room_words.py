"""The room told in sentences and rows, the same on every screen."""

from dataclasses import dataclass

from p2p_hearts.evening.agenda import Agenda, Fill, Order
from p2p_hearts.evening.view import (
    SEASON_RULE,
    ClubView,
    PartyView,
    PersonView,
    SeasonRow,
    State,
    TableView,
)
from p2p_hearts.present.help import bots_level, rules_in_force
from p2p_hearts.review.columns import BRIEF_COLUMNS, SCORING, Standing, final_note
from p2p_hearts.review.section import Section
from p2p_hearts.wire.phrases import counted, listed

CHEAT = "CHEATED"
_NAMED_IN_STATUS = 3
FILLS = {Fill.BOTS: "bots fill the tables", Fill.UNEVEN: "tables of 3 and 5"}
ORDERS = {Order.MIX: "mix the people", Order.LEADERS: "leaders together"}

Modules = tuple[tuple[bool, ...], ...]  # by row; True is dark


def round_word(agenda: Agenda) -> str:
    return "game" if agenda.one_table else "round"


def heading(view: PartyView) -> list[str]:
    agenda = view.agenda
    place = "Table" if agenda.one_table else "Party"
    if view.club:
        place = view.club.name
    if view.over:
        return [place, "final standings"]
    if not view.round:
        return [place, counted(agenda.rounds, round_word(agenda))] if agenda.rounds else [place]
    return [place, stage(view)]


def stage(view: PartyView) -> str:
    """The round that has been called, as in `round 2 of 5`."""
    agenda = view.agenda
    total = f" of {agenda.rounds}" if agenda.rounds else ""
    return (
        "the final"
        if agenda.has_final_in(view.round)
        else f"{round_word(agenda)} {view.round}{total}"
    )


def state(person: PersonView) -> str:
    if person.cheat:
        return CHEAT
    return f"table {person.table}" if person.state is State.PLAYING else person.state.value


def role(person: PersonView, view: PartyView) -> str:
    """What stands after a person's name, as in `with Bo, you, host`."""
    notes = []
    if partner := view.next_partner(person.key):
        notes.append(f"with {partner}")
    if view.me and person.key == view.me.key:
        notes.append("you")
    if person.calls:
        notes.append("host")
    if person.lent_by:
        notes.append(f"via {person.lent_by}")
    return ", ".join(notes)


def notices(view: PartyView) -> list[str]:
    """What everybody should know about the next round and the standings, beyond the status."""
    said = []
    if view.earlier_totals:
        totals = ", ".join(f"{name} {total}" for name, total in view.earlier_totals)
        said.append(f"This continues an earlier game, from {totals}.")
    me = view.me
    others = [name for name in view.awaited if not (me and name == me.name)]
    # The status names them already, to somebody who is in and waits for only a few.
    if others and not (me and me.state is State.IN and len(others) <= _NAMED_IN_STATUS):
        said.append(f"Yet to answer: {listed(others)}.")
    if view.agenda.has_final_in(view.round + 1) and not view.tables_in_play:
        said.append("The next round is the final.")
    season = season_in_brief(view) if not view.tables_in_play else []
    return [*said, *caveats(view), *season, *(view.club.notes if view.club else ())]


def caveats(view: PartyView) -> list[str]:
    """Why the standings may not tell the whole night."""
    said = [view.partial] if view.partial else []
    for table in view.uncounted:
        players = ", ".join(f"{name} {total}".strip() for name, total in seats(table))
        said.append(f"Not counted: round {table.round}, table {table.number} ({players}).")
    return said


def progress(table: TableView, view: PartyView) -> str:
    rules = view.agenda.rules
    if table.over:
        winners = [table.names[seat] for seat in table.winners]
        return f"{listed(winners)} won" if winners else "stopped"
    if not table.hand:
        return "sitting down"
    hand = f"hand {table.hand}" + (f" of {rules.hands}" if table.hand <= (rules.hands or 0) else "")
    return f"{hand}, trick {table.trick}" if table.trick else hand


def seats(table: TableView) -> list[tuple[str, str]]:
    """Each seat's name and total."""
    totals = [str(total) for total in table.totals] or [""] * len(table.names)
    return [(name or "a bot", total) for name, total in zip(table.names, totals, strict=True)]


def table_line(table: TableView, view: PartyView) -> str:
    players = ", ".join(f"{name} {total}".strip() for name, total in seats(table))
    return f"Table {table.number}, {progress(table, view)}: {players}."


def tables(view: PartyView) -> list[str]:
    return [table_line(table, view) for table in view.tables] or ["No table has been seated yet."]


def terms(agenda: Agenda) -> list[str]:
    """Everything that somebody agrees to by being in."""
    said = rules_in_force(agenda.rules)
    if agenda.bots:
        said.append(
            f"{'The' if agenda.one_table else 'Each'} table has {counted(agenda.bots, 'bot')}."
        )
    if not agenda.one_table:
        said.append(f"Odd numbers: {FILLS[agenda.fill]}. Later rounds: {ORDERS[agenda.order]}.")
    if agenda.final:
        said.append("In the last round the leaders share table 1, and its winner takes the night.")
    if agenda.club:
        said.append(f"This is a night of the club {agenda.club.name}.")
    return [*said, bots_level(agenda.level, agenda.rules)]


def standings(view: PartyView) -> Section:
    notes = [*caveats(view), *final_note(view.standings), SCORING]
    if not view.standings:
        return Section("Standings", notes=["No game has been finished yet.", *notes])
    rows = [("", "", *(column.heading for column in BRIEF_COLUMNS), "")]
    for each in view.standings:
        figures = (column.text(each) for column in BRIEF_COLUMNS)
        rows.append((str(each.rank), each.name, *figures, CHEAT if each.cheat else ""))
    return Section("Standings", rows, f"><{'>' * len(BRIEF_COLUMNS)}<", notes)


def season_title(club: ClubView) -> str:
    return f"{club.name}, season {club.season}"


def season(club: ClubView) -> Section:
    rows = [
        (str(each.rank), each.name, f"{each.points:.1f}", rating(each), moved(each))
        for each in club.players
    ]
    if not rows:
        return Section(season_title(club), notes=[*club.notes, "No game counts yet.", SEASON_RULE])
    heading = ("", "", "points", "rating", "tonight")
    return Section(season_title(club), [heading, *rows], "><>><", [*club.notes, SEASON_RULE])


def rating(row: SeasonRow) -> str:
    return f"{row.rating}?" if row.provisional else str(row.rating)


def moved(row: SeasonRow) -> str:
    """`up 2`, `down 1` or `new`; nothing for somebody whom tonight has not moved."""
    if row.moved is None:
        return "new"
    return f"{'up' if row.moved > 0 else 'down'} {abs(row.moved)}" if row.moved else ""


def season_in_brief(view: PartyView) -> list[str]:
    """Who leads the season, and who has moved most tonight."""
    if not (view.club and view.club.players):
        return []
    first = [each.name for each in view.club.players if each.rank == 1]
    who = listed(first) if len(first) <= _NAMED_IN_STATUS else f"{len(first)} people"
    said = f"Season {view.club.season}: {who} {'leads' if len(first) == 1 else 'lead'}."
    movers = sorted(
        (each for each in view.club.players if each.moved), key=lambda e: -abs(e.moved or 0)
    )
    moves = ", ".join(f"{each.name} {moved(each)}" for each in movers[:_NAMED_IN_STATUS])
    return [f"{said} {moves}." if moves else said]


def figures(standing: Standing) -> str:
    """`3 games, 1 win`: the columns beside the points, for a list that has no headings."""
    others = (column for column in BRIEF_COLUMNS if column.field != "points")
    return ", ".join(column.phrase(standing) for column in others)


def honours(view: PartyView) -> list[str]:
    return [f"{each.title}: {listed(each.names)}, {each.text}." for each in view.honours]


def cheats(view: PartyView) -> str:
    names = {each.key: each.name for each in view.people if each.cheat}
    names |= {each.key: each.name for each in view.standings if each.cheat}
    return f"Proved to have cheated: {listed(list(names.values()))}" if names else ""


def champion(view: PartyView) -> str:
    best = [each for each in view.standings if each.rank == 1 and not each.cheat]
    if not best:
        return "No game was finished."
    if won_the_final := final_note(best):
        return won_the_final[0]
    verb = "wins" if len(best) == 1 else "share"
    return f"{listed([each.name for each in best])} {verb} the night with {best[0].points} points."


def lack_the_night(guests: list[str]) -> str:
    """The warning for a lender who quits before these guests' phones have their keepsakes."""
    has = "has" if len(guests) == 1 else "have"
    return f"{listed(guests)} {has} not had the results on their phone."


@dataclass(frozen=True)
class Invitation:
    """The address for phones, with its QR code.

    `others` are this machine's other addresses, should phones not reach `url`.
    """

    url: str
    modules: Modules
    others: tuple[str, ...] = ()

    @property
    def advice(self) -> list[str]:
        said = [
            "Phones on this Wi-Fi scan the code, or open the address.",
            "This machine holds their cards, and never shows them.",
        ]
        if self.others:
            said.append(f"If it does not open, try {' or '.join(self.others)} in the address.")
        return [
            *said,
            "For a television, add /tv to the address.",
            "On Android, turn mobile data off if it does not open.",
            "An iPhone's silent switch mutes it.",
        ]
