"""What can be typed in the room, in line mode."""

from collections.abc import Iterator
from dataclasses import replace

from p2p_hearts.console.evening.link import Party, Services
from p2p_hearts.console.evening.looking_back import advice
from p2p_hearts.console.forms import moved_down, with_bots, with_rules
from p2p_hearts.evening import commands
from p2p_hearts.evening.agenda import MAX_ROUNDS, Agenda, Fill, Order
from p2p_hearts.evening.view import PartyView
from p2p_hearts.levels import LEVELS
from p2p_hearts.present import room_words
from p2p_hearts.review.section import as_lines
from p2p_hearts.wire.text import MAX_NAME_CHARS, clean

HELP = (
    "Type in, out, say TEXT, name NAME, who, tables, standings, rules, watch TABLE, verdict, "
    "replay, coach, quit (for now), or leave (for good)."
)
HOST_HELP = (
    "As host also: start, end, bot, rule WORD, level LEVEL, rounds N, fill bots or uneven, "
    "order mix or leaders, move NAME, remove NAME."
)
_PLAIN_COMMANDS: dict[str, commands.Command] = {
    "out": commands.Play(False),
    "quit": commands.Leave(for_good=False),
    "exit": commands.Leave(for_good=False),
    "leave": commands.Leave(for_good=True),
}
_HOST_WORDS = ("start", "end", "bot", "rule", "level", "rounds", "fill", "order", "move", "remove")


def obey(party: Party, view: PartyView, services: Services, line: str) -> Iterator[str]:
    """`view` is the one that was last told. Raises `ValueError` with a sentence for the player."""
    word, _, rest = line.partition(" ")
    word, rest = word.lower(), rest.strip()
    if line.startswith("/"):
        word, rest = "say", line[1:]
    extra = next((each for each in services.extras.values() if each.label == line.lower()), None)
    if word in ("in", "agree", "rematch"):
        party.send(commands.Play(True, view.agenda.rules))
    elif word in _PLAIN_COMMANDS:
        party.send(_PLAIN_COMMANDS[word])
    elif word == "say":
        party.send(commands.Say(rest))
    elif word == "name" and (name := clean(rest, MAX_NAME_CHARS)):
        party.send(commands.Rename(name))
        services.remember_name(name)
    elif word == "watch":
        party.send(_watch(view, rest))
    elif word in ("verdict", "coach"):
        story, coach = services.open_game(last_game(view))
        name = view.name_in_last_game
        yield from as_lines(story.report) if word == "verdict" else advice(story, coach, name)
    elif word in _HOST_WORDS:
        if not (view.me and view.me.calls):
            raise ValueError("Only the host can do that.")
        party.send(_host_command(view, word, rest))
    else:
        yield from extra.lines() if extra else _answer(view, services, word)


def last_game(view: PartyView) -> str:
    if view.last_game is None:
        raise ValueError("You have not finished a game yet.")
    return view.last_game


def who(view: PartyView) -> str:
    notes = [
        (p.name, filter(None, [room_words.role(p, view), room_words.state(p)])) for p in view.people
    ]
    return "Here: " + "; ".join(f"{name} ({', '.join(said)})" for name, said in notes) + "."


def _answer(view: PartyView, services: Services, word: str) -> list[str]:
    tables = [room_words.table_line(table, view) for table in view.tables]
    answers = {
        "": [view.status],
        "who": [who(view), f"Friends run: p2p-hearts join {view.code}"],
        "tables": tables or ["No table has been seated yet."],
        "standings": [*as_lines([room_words.standings(view)]), *room_words.honours(view)],
        "rules": room_words.terms(view.agenda),
    }
    more = [f"Also: {each.label}." for each in services.extras.values()]
    return answers.get(word, [HELP, *more, *[HOST_HELP] * bool(view.me and view.me.calls)])


def _watch(view: PartyView, number: str) -> commands.Watch:
    for table in view.tables_in_play:
        if number in ("", str(table.number)):
            return commands.Watch(table.number)
    raise ValueError("No such table is playing. Type tables to see them.")


def _host_command(view: PartyView, word: str, rest: str) -> commands.Command:
    if word in ("start", "end"):
        return commands.CallRound() if word == "start" else commands.EndNight()
    if word not in ("move", "remove"):
        return commands.SetAgenda(_amended(view, word, rest.lower()))
    person = next((each for each in view.people if each.name.casefold() == rest.casefold()), None)
    if person is None:
        raise ValueError("Nobody here has that name. Type who to see them.")
    if word == "move":
        return commands.SetAgenda(moved_down(view, person.key))
    return commands.Remove(person.key)


def _amended(view: PartyView, word: str, value: str) -> Agenda:
    agenda, least = view.agenda, max(1, view.round)
    if word == "bot":
        return with_bots(agenda, 1)
    if word == "rule":
        return with_rules(agenda, agenda.rules.amended(value.split()))
    choices = {
        "level": {level: replace(agenda, level=level) for level in LEVELS},
        "fill": {each.name.lower(): replace(agenda, fill=each) for each in Fill},
        "order": {each.name.lower(): replace(agenda, order=each) for each in Order},
        "rounds": {str(n): replace(agenda, rounds=n) for n in range(least, MAX_ROUNDS + 1)},
    }[word]
    if value not in choices:
        known = f"{least} to {MAX_ROUNDS}" if word == "rounds" else " or ".join(choices)
        raise ValueError(f"After {word}, type {known}.")
    return choices[value]
