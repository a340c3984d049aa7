"""Which keys work at the table just now, and what each does. `Turn` has those for the cards."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from p2p_hearts.console.drawing.keys import Binding
from p2p_hearts.console.drawing.panels import LineEdit, Reader
from p2p_hearts.console.screen import leaving, panels
from p2p_hearts.console.screen.lobby import Lobby
from p2p_hearts.console.screen.state import Scene
from p2p_hearts.console.screen.turn import REACTION_S
from p2p_hearts.peer import commands
from p2p_hearts.peer.view import GameView
from p2p_hearts.present.pacing import PACES
from p2p_hearts.wire.text import MAX_CHAT_CHARS, clean


def bindings(scene: Scene, lobby: Lobby) -> list[Binding]:
    """Whatever lies on top has the keys."""
    follower, game = scene.follower, scene.follower.game
    if scene.leaving:
        return leaving.dialog_keys(scene)
    if scene.talk.draft is not None:
        return _chat_keys(scene, scene.talk.draft)
    leave, offer = leaving.leave_key(scene), _offer_keys(scene)
    if elsewhere := scene.elsewhere:
        return [
            Binding("y", "rejoin them", _sender(scene, commands.Rejoin(elsewhere.game))),
            Binding("escape", "stay here", partial(scene.declined.add, elsewhere)),
            leave,
        ]
    if scene.minded:
        return [*offer, Binding("any key", "take your seat back", lambda: None), leave]
    if scene.panel:
        again = ("?", "tab", "l") if isinstance(scene.panel, Reader) else ()
        closing = [Binding(key, "", scene.close_panel) for key in again]
        return [*offer, *scene.panel.bindings(), *closing, leave]
    if scene.lesson:
        return [Binding("enter", "go on", partial(_end_lesson, scene)), leave]
    if follower.moment and follower.moment.ends_a_hand:
        return [*offer, Binding("any key", "go on", lambda: None), leave]
    helping = Binding("?", "help", partial(panels.open_help, scene))
    if game:
        return [*offer, *_game_keys(scene, game), *_room_keys(scene, game), helping, leave]
    return [*lobby.bindings(follower.lobby), helping, leave] if follower.lobby else [leave]


def _sender(scene: Scene, command: commands.Command) -> Callable[[], None]:
    return partial(scene.follower.table.send, command)


def _offer_keys(scene: Scene) -> list[Binding]:
    def accept(forgive: bool) -> None:
        if refusal := scene.offer.accept(forgive):
            scene.talk.flash(refusal, scene.follower.now)

    room, keys = scene.follower.room, []
    if room.poll and not room.poll.agreed:
        keys.append(Binding("g", "go on", partial(accept, False)))
        if room.poll.may_forgive:
            keys.append(Binding("f", "forgive and go on", partial(accept, True)))
    if room.elsewhere and not scene.auto:
        keys.append(Binding("e", "the other game", scene.declined.clear))
    return keys


def _game_keys(scene: Scene, game: GameView) -> list[Binding]:
    follower, room = scene.follower, scene.follower.room
    if scene.is_over:
        return leaving.last_keys(scene, game)
    if room.can_sit and not room.wants_seat:
        return [Binding("enter", "take a seat", _sender(scene, commands.TakeSeat()))]
    if scene.auto or game.seat is None or room.paused_by or room.fraud:
        return []
    nudge = [Binding("n", "nudge", _sender(scene, commands.Nudge()))]
    keys = nudge if room.can_nudge and not room.nudge else []
    if scene.last_trick:
        return [Binding("escape", "back", partial(_toggle_last, scene))]
    if follower.moon_question:
        return [
            Binding("a", "add", partial(_score_moon, scene, False)),
            Binding("s", "subtract", partial(_score_moon, scene, True)),
        ]
    if not follower.on_sheet:
        return [*scene.turn.bindings(game), *keys]
    return keys if follower.ready else [Binding("enter", "next hand", partial(_ready, scene))]


def _room_keys(scene: Scene, game: GameView) -> list[Binding]:
    follower, room = scene.follower, scene.follower.room
    keys = []
    if follower.on_sheet:
        keys.append(Binding("l", "last hand", partial(panels.open_scores, scene, game, True)))
    elif game.public.tricks:
        keys.append(Binding("l", "last trick", partial(_toggle_last, scene)))
    keys.append(Binding("tab", "scores", partial(panels.open_scores, scene, game, False)))
    if game.seat is not None and not follower.ended:
        keys.append(Binding("/", "" if follower.is_solo else "chat", partial(_start_chat, scene)))
    if game.seat is not None and not scene.is_over:
        label = "unpause" if room.paused_by else "pause"
        keys.append(Binding("p", label, _sender(scene, commands.Pause(not room.paused_by))))
        if not (scene.auto or scene.is_lesson):
            keys.append(Binding("b", "step away", _sender(scene, commands.StepAway(True))))
    steps = {"+": 1, "=": 1, "-": -1}
    return keys + [Binding(key, "", partial(_hurry, scene, step)) for key, step in steps.items()]


def _chat_keys(scene: Scene, draft: LineEdit) -> list[Binding]:
    def close(send: bool) -> None:
        if send and (text := clean(draft.text, MAX_CHAT_CHARS)):
            scene.follower.table.send(commands.Say(text))
        scene.talk.draft = None

    return [
        Binding("enter", "send", partial(close, True)),
        Binding("escape", "cancel", partial(close, False)),
        Binding("c-c", "", partial(close, False)),
    ]


def _start_chat(scene: Scene) -> None:
    scene.talk.draft = LineEdit(MAX_CHAT_CHARS)


def _ready(scene: Scene) -> None:
    # An enter that was meant for the last trick must not sweep the scores away unread.
    if scene.follower.beat_age_s >= REACTION_S * scene.follower.pace:
        scene.follower.send_ready()


def _score_moon(scene: Scene, subtract: bool) -> None:
    # Both letters are also typed for cards, and one typed so soon was meant for the last trick.
    if scene.follower.beat_age_s >= REACTION_S:
        scene.follower.send_moon(subtract)


def _hurry(scene: Scene, step: int) -> None:
    paces = list(PACES)
    pace = paces[max(0, min(len(paces) - 1, paces.index(scene.look.pace) + step))]
    scene.look, scene.follower.pace = replace(scene.look, pace=pace), PACES[pace]
    scene.talk.flash(f"Pace: {pace}.", scene.follower.now)


def _toggle_last(scene: Scene) -> None:
    scene.last_trick = not scene.last_trick


def _end_lesson(scene: Scene) -> None:
    scene.lesson = ""
    scene.follower.thaw()
