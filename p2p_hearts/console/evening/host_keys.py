"""The keys of whoever calls the rounds."""

from dataclasses import replace
from functools import partial

from p2p_hearts.console.drawing.keys import Binding
from p2p_hearts.console.evening.state import RoomScene
from p2p_hearts.console.forms import AgendaDraft, RulesDraft, moved_down, with_bots, with_rules
from p2p_hearts.evening import commands
from p2p_hearts.evening.agenda import MAX_ROUNDS, Agenda
from p2p_hearts.evening.view import State
from p2p_hearts.present import room_words
from p2p_hearts.wire.phrases import counted


def host_keys(scene: RoomScene) -> tuple[list[Binding], list[Binding]]:
    """Those that matter most, and the rest."""
    view, agenda, send, chosen = scene.view, scene.view.agenda, scene.party.send, scene.chosen

    def change(wanted: Agenda) -> None:
        send(commands.SetAgenda(wanted))

    def edit_options() -> None:
        scene.panel = AgendaDraft(agenda, view.round).form(change, scene.close)

    def edit_rules() -> None:
        draft = RulesDraft(agenda.rules)
        scene.panel = draft.form(lambda rules: change(with_rules(agenda, rules)), scene.close)

    if view.over:
        more = partial(change, replace(agenda, rounds=view.round + 1))
        return [], [Binding("s", "one more round", more)] * (view.round < MAX_ROUNDS)
    can_start = view.round < agenda.last_round and not (agenda.one_table and view.tables_in_play)
    first = [Binding("s", "start", partial(_start, scene))] * can_start
    first += [Binding("b", "add a bot", partial(change, with_bots(agenda, 1)))] * (
        None in scene.rows
    )
    later = [Binding("p", "options", edit_options), Binding("u", "rules", edit_rules)]
    if view.round:
        end = {"y": ("yes", partial(send, commands.EndNight()))}
        later.insert(
            0, Binding("e", "end the night", partial(scene.ask, "End the night here?", end))
        )
    if chosen and agenda.one_table and not view.round:
        later.append(Binding("m", "move down", partial(_move, scene, chosen.key)))
    elif chosen and agenda.rules.partners and view.next_seats and not view.tables_in_play:
        later.append(Binding("m", "new partner", partial(change, moved_down(view, chosen.key))))
    if chosen and not chosen.calls:
        out = {"y": ("yes", partial(send, commands.Remove(chosen.key)))}
        later.append(Binding("x", "remove", partial(scene.ask, f"Remove {chosen.name}?", out)))
    return first, later


def _start(scene: RoomScene) -> None:
    view, start = scene.view, partial(scene.party.send, commands.CallRound())
    left_out = sum(person.state in (State.UNDECIDED, State.PLAYING) for person in view.people)
    if left_out:
        word, who = room_words.round_word(view.agenda), counted(left_out, "player")
        scene.ask(f"Start the {word} without {who} not yet in?", {"y": ("yes", start)})
    else:
        start()


def _move(scene: RoomScene, key: bytes) -> None:
    scene.party.send(commands.SetAgenda(moved_down(scene.view, key)))
    scene.row = (scene.row + 1) % scene.view.agenda.rules.seats
