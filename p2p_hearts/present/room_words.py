"""The room told in sentences and rows, the same on every screen."""

from p2p_hearts.evening.agenda import Agenda, Fill, Order
from p2p_hearts.evening.view import SCORING, PartyView, PersonView, State, TableView
from p2p_hearts.present.help import bots_level, rules_in_force
from p2p_hearts.review.section import Section
from p2p_hearts.wire.phrases import counted, listed

CHEAT = "CHEATED"
FILLS = {Fill.BOTS: "bots fill the tables", Fill.UNEVEN: "tables of 3 and 5"}
ORDERS = {Order.MIX: "mix the people", Order.LEADERS: "leaders together"}


def round_word(agenda: Agenda) -> str:
    return "game" if agenda.one_table else "round"


def heading(view: PartyView) -> list[str]:
    agenda = view.agenda
    place = "Table" if agenda.one_table else "Party"
    if view.over:
        return [place, "final standings"]
    if not view.round:
        return [place, counted(agenda.rounds, round_word(agenda))] if agenda.rounds else [place]
    total = f" of {agenda.rounds}" if agenda.rounds else ""
    return [place, f"{round_word(agenda)} {view.round}{total}"]


def state(person: PersonView) -> str:
    if person.cheat:
        return CHEAT
    return f"table {person.table}" if person.state is State.PLAYING else person.state.value


def role(person: PersonView, view: PartyView) -> str:
    notes = ["you"] * (view.me is not None and person.key == view.me.key)
    notes += ["host"] * person.calls + [f"via {person.lent_by}"] * (person.lent_by is not None)
    partner = view.next_partner(person.key)
    return ", ".join([f"with {partner}"] * (partner is not None) + notes)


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


def terms(agenda: Agenda) -> list[str]:
    """Everything that somebody agrees to by being in."""
    said = rules_in_force(agenda.rules)
    if agenda.bots:
        said.append(
            f"{'The' if agenda.one_table else 'Each'} table has {counted(agenda.bots, 'bot')}."
        )
    if not agenda.one_table:
        said.append(f"Odd numbers: {FILLS[agenda.fill]}. Later rounds: {ORDERS[agenda.order]}.")
    return [*said, bots_level(agenda.level, agenda.rules)]


def standings(view: PartyView) -> Section:
    rows = [
        (
            str(each.rank),
            each.name,
            *map(str, (each.points, each.games, each.wins)),
            CHEAT * each.cheat,
        )
        for each in view.standings
    ]
    if not rows:
        return Section("Standings", notes=["No game has been finished yet.", SCORING])
    return Section(
        "Standings", [("", "", "points", "games", "wins", ""), *rows], "><>>><", [SCORING]
    )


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
    verb = "wins" if len(best) == 1 else "share"
    return f"{listed([each.name for each in best])} {verb} the night with {best[0].points} points."
