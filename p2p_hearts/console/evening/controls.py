"""The room's keys, as they stand at this moment."""

from collections.abc import Callable
from functools import partial

from p2p_hearts.console.drawing.keys import Binding
from p2p_hearts.console.drawing.panels import Form, LineEdit, Reader
from p2p_hearts.console.evening import pages
from p2p_hearts.console.evening.host_keys import host_keys
from p2p_hearts.console.evening.link import Extra
from p2p_hearts.console.evening.state import RoomScene, Typing
from p2p_hearts.evening import commands
from p2p_hearts.evening.view import State
from p2p_hearts.wire.text import MAX_CHAT_CHARS, MAX_NAME_CHARS, clean


def bindings(scene: RoomScene) -> list[Binding]:
    cancel = [Binding("escape", "cancel", scene.close), Binding("c-c", "", scene.close)]
    if typing := scene.typing:
        return [Binding("enter", "done", partial(_finish, scene, typing)), *cancel]
    if confirming := scene.confirming:
        answers = confirming.answers.items()
        return [
            *(Binding(k, said, partial(_answer, scene, do)) for k, (said, do) in answers),
            *cancel,
        ]
    if isinstance(scene.panel, Reader | Form):
        again = ("?", "tab", "c-c") if isinstance(scene.panel, Reader) else ("c-c",)
        return [*scene.panel.bindings(), *(Binding(key, "", scene.close) for key in again)]
    if scene.panel:
        others = ("enter", "c-c", *scene.services.extras)
        return [
            Binding("escape", "close", scene.close),
            *(Binding(k, "", scene.close) for k in others),
        ]
    leave = [
        Binding("q", "quit", partial(_leave, scene)),
        Binding("c-c", "", partial(_leave, scene)),
    ]
    if scene.view.me is None:
        return leave
    first, later = host_keys(scene) if scene.is_host else ([], [])
    own = _own_keys(scene)
    return [
        *([*first, *own] if scene.view.me.state is State.IN else [*own, *first]),
        *_game_keys(scene),
        Binding(
            "tab", "standings" if scene.view.round else "", partial(pages.open_standings, scene)
        ),
        Binding("/", "chat", partial(_type, scene, "Say: ", MAX_CHAT_CHARS, _say)),
        *leave,
        *(
            Binding(key, e.label, partial(_show, scene, e))
            for key, e in scene.services.extras.items()
        ),
        Binding("n", "name", partial(_type, scene, "Your name: ", MAX_NAME_CHARS, _rename)),
        *later,
        *_row_keys(scene),
        Binding("?", "help", partial(pages.open_help, scene)),
    ]


def _own_keys(scene: RoomScene) -> list[Binding]:
    view, send = scene.view, scene.party.send
    is_last = view.round >= view.agenda.last_round
    if (
        view.me is None
        or view.me.cheat
        or (is_last and (view.last_game or not view.tables_in_play))
    ):
        return []
    come = Binding("enter", "I'm in", partial(send, commands.Play(True, view.agenda.rules)))
    rest = Binding("o", "sit out", partial(send, commands.Play(False)))
    keys = {State.IN: [rest], State.UNDECIDED: [come, rest], State.SITTING_OUT: [come]}
    return keys.get(view.me.state, [])


def _game_keys(scene: RoomScene) -> list[Binding]:
    view, keys = scene.view, []
    if file := view.last_game:
        keys += [
            Binding("v", "verdict", partial(pages.open_verdict, scene, file)),
            Binding("r", "replay", partial(pages.open_replay, scene, file)),
            Binding("c", "coach", partial(pages.open_coach, scene, file)),
        ]
    for table in reversed(view.tables):
        if table.transcript:
            keys.append(
                Binding(str(table.number), "", partial(pages.open_replay, scene, table.transcript))
            )
    for table in view.tables_in_play:
        watch = partial(scene.party.send, commands.Watch(table.number))
        keys.insert(
            0, Binding(str(table.number), "watch" * (table is view.tables_in_play[0]), watch)
        )
    return keys


def _row_keys(scene: RoomScene) -> list[Binding]:
    def go(row: int) -> None:
        scene.row = row % max(1, len(scene.rows))

    steps = {"up": -1, "down": 1, "wheel-up": -1, "wheel-down": 1}
    return [
        *(Binding(key, "", partial(go, scene.row + step)) for key, step in steps.items()),
        *(Binding(f"row:{row}", "", partial(go, row)) for row in range(len(scene.rows))),
    ]


def _leave(scene: RoomScene) -> None:
    view, send = scene.view, scene.party.send
    if view.over or view.me is None or len(view.people) < 2:
        send(commands.Leave(for_good=True))
        return
    for_now = "leave for now", partial(send, commands.Leave(for_good=False))
    for_good = "leave for good", partial(send, commands.Leave(for_good=True))
    scene.ask("Leave? The others play on.", {"q": for_now, "c-c": ("", for_now[1]), "x": for_good})


def _answer(scene: RoomScene, action: Callable[[], None]) -> None:
    scene.close()
    action()


def _show(scene: RoomScene, extra: Extra) -> None:
    scene.panel = extra


def _type(
    scene: RoomScene, prompt: str, limit: int, enter: Callable[[RoomScene, str], None]
) -> None:
    scene.typing = Typing(prompt, LineEdit(limit), partial(enter, scene))


def _finish(scene: RoomScene, typing: Typing) -> None:
    scene.close()
    typing.enter(typing.line.text)


def _say(scene: RoomScene, text: str) -> None:
    scene.party.send(commands.Say(text))


def _rename(scene: RoomScene, text: str) -> None:
    if name := clean(text, MAX_NAME_CHARS):
        scene.party.send(commands.Rename(name))
        scene.services.remember_name(name)
