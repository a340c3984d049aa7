"""Opening the panels that lie over the table: help, the house rules and the scores."""

from functools import partial

from p2p_hearts.console.drawing.panels import Page, Reader
from p2p_hearts.console.drawing.sheet import dealt_lines, trick_lines
from p2p_hearts.console.forms import RulesDraft
from p2p_hearts.console.help import KEYS, LOBBY_KEYS, help_pages
from p2p_hearts.console.screen import scores
from p2p_hearts.console.screen.state import Scene
from p2p_hearts.peer.commands import SetRules
from p2p_hearts.peer.view import GameView
from p2p_hearts.present import words
from p2p_hearts.rules import Rules


def open_help(scene: Scene) -> None:
    first, keys = ("Keys", KEYS) if scene.follower.game else ("Rules", LOBBY_KEYS)
    scene.panel = Reader(help_pages(scene.follower.rules, first, keys), scene.close_panel)


def open_rules(scene: Scene, rules: Rules) -> None:
    send = scene.follower.table.send
    scene.panel = RulesDraft(rules).form(lambda kept: send(SetRules(kept)), scene.close_panel)


def open_scores(scene: Scene, game: GameView, at_tricks: bool) -> None:
    names, opened = words.names(game), game.last_opened
    pages: dict[str, Page] = {"Scores": partial(scores.sheet, game)}
    if game.scores:
        last = game.scores[-1].public
        tricks = {f"Hand {last.number}": partial(trick_lines, names, last.tricks, rules=last.rules)}
        pages = {**tricks, **pages} if at_tricks else {**pages, **tricks}
        if opened and opened.public.number == last.number:
            pages["As dealt"] = lambda _: dealt_lines(names, opened)
    pages["Talk"] = scene.talk.lines
    scene.panel = Reader(pages, scene.close_panel)
