"""The panels that the room's keys open."""

from collections.abc import Iterable
from functools import partial

from p2p_hearts.console.drawing.panels import Lines, Page, Reader, definitions, paragraphs
from p2p_hearts.console.evening.looking_back import PastGame
from p2p_hearts.console.evening.state import RoomScene
from p2p_hearts.console.help import help_pages
from p2p_hearts.present import room_words
from p2p_hearts.review.section import Section

KEYS = {
    "enter": "Be in for the next round, with the rules shown.",
    "o": "Sit it out. You stay in the room.",
    "/": "Chat with the whole room.",
    "n": "Change your name. You keep your points.",
    "tab": "The standings, the tables, the rules and the chat, in full.",
    "1 to 9": "Watch that table or, once it has finished, replay it.",
    "v r c": "The verdict, the replay, and the coach, for your last game.",
    "q": "Leave. `p2p-hearts resume` brings you back.",
    "s": "Host: start the round with those who are in.",
    "p u": "Host: the options, and the house rules.",
    "b m x": "Host: add a bot; move, or remove, the person chosen with the arrows.",
    "e": "Host: end the night, and show the podium.",
}


def section_lines(sections: Iterable[Section], room: int) -> Lines:
    lines: Lines = []
    for section in sections:
        lines += [[], [(section.title, "title")]]
        lines += [
            [(row, "alert" if row.endswith(room_words.CHEAT) else "")]
            for row in section.table(room)
        ]
        lines += paragraphs(section.notes, room)
    return lines[1:]


def open_help(scene: RoomScene) -> None:
    pages = dict(help_pages(scene.view.agenda.rules, "Keys", {}))
    pages["Keys"] = partial(definitions, KEYS)
    scene.panel = Reader(pages, scene.close)


def open_standings(scene: RoomScene) -> None:
    def standings(room: int) -> Lines:
        table = section_lines([room_words.standings(scene.view)], room)[1:]
        return [*table, [], *paragraphs(room_words.honours(scene.view), room)]

    def tables(room: int) -> Lines:
        lines = [room_words.table_line(table, scene.view) for table in scene.view.tables]
        return paragraphs(lines or ["No table has been seated yet."], room)

    pages: dict[str, Page] = {
        "Standings": standings,
        "Tables": tables,
        "Rules": lambda room: paragraphs(room_words.terms(scene.view.agenda), room),
        "Chat": scene.talk.lines,
    }
    scene.panel = Reader(pages, scene.close)


def open_verdict(scene: RoomScene, file: str) -> None:
    game = past_game(scene, file)

    def verdict(room: int) -> Lines:
        if game.story is None:
            return paragraphs([game.trouble or "Reading the transcript…"], room)
        return [
            *section_lines(game.story.report, room),
            [],
            *paragraphs([str(game.path)], room, "quiet"),
        ]

    scene.panel = Reader({"Your last game": verdict}, scene.close)


def open_coach(scene: RoomScene, file: str) -> None:
    game = past_game(scene, file)
    game.ask_coach(scene.view.name_in_last_game)

    def advice(room: int) -> Lines:
        rest = [game.trouble] if game.is_advised else ["The coach is thinking…"]
        return paragraphs(game.advice, room) + paragraphs(filter(None, rest), room, "quiet")

    scene.panel = Reader({"Coach": advice}, scene.close)


def open_replay(scene: RoomScene, file: str) -> None:
    past_game(scene, file)
    scene.wants_replay = True


def past_game(scene: RoomScene, file: str) -> PastGame:
    """Only one is held at a time, so that a long night does not fill the memory."""
    path = scene.party.folder / file
    if scene.past is None or scene.past.path != path:
        if scene.past:
            scene.past.is_dropped = True
        scene.past = PastGame(path, scene.services, scene.wake)
    return scene.past
