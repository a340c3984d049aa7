"""The full screen for a whole night: the room, and a table or a replay over it."""

import contextlib
from collections.abc import Callable

from p2p_hearts.console.drawing.canvas import Canvas
from p2p_hearts.console.drawing.keys import PASTE, dispatch
from p2p_hearts.console.drawing.panels import Form
from p2p_hearts.console.evening import controls
from p2p_hearts.console.evening.link import Party, Services
from p2p_hearts.console.evening.picture import draw_room
from p2p_hearts.console.evening.state import RoomScene
from p2p_hearts.console.look import Look
from p2p_hearts.console.replay.remarks import Remarks
from p2p_hearts.console.replay.screen import ReplayScreen
from p2p_hearts.console.screen.seated import TableScreen
from p2p_hearts.console.screen.talk import Remark
from p2p_hearts.console.screen.turn import REACTION_S
from p2p_hearts.evening.view import Chat, Seated
from p2p_hearts.peer.view import Ended, Note, Outcome, Update
from p2p_hearts.present.link import Table, listen


class NightScreen:
    """`wake` asks for a drawing, from any thread; `ring` sounds the bell."""

    def __init__(
        self,
        party: Party,
        look: Look,
        wake: Callable[[], None],
        ring: Callable[[], None],
        services: Services,
        *,
        auto: bool = False,
    ) -> None:
        self._look, self._ring, self._auto = look, ring, auto
        self._scene = RoomScene(party, services, wake)
        self._scene.panel = next((each for each in services.extras.values() if each.at_once), None)
        self.ended: Ended | None = None
        self._table: TableScreen | None = None
        self._replay: ReplayScreen | None = None
        self._coaching = contextlib.ExitStack()
        self._back_at = -REACTION_S
        party.on_change(wake)

    @property
    def look(self) -> Look:
        return self._table.look if self._table else self._look

    @property
    def done(self) -> bool:
        return self.ended is not None

    def tick(self, now: float) -> float | None:
        scene = self._scene
        scene.now = now
        while update := scene.party.next_update(0):
            scene.view = update.view
            match update.event:
                case Seated() if table := scene.party.table:
                    self._sit(table)
                case Chat(name, text):
                    scene.talk.add(Remark(text, now, name))
                case Note(text):
                    scene.talk.add(Remark(text, now))
                case Ended() as ended:
                    self.ended = ended
                    self._close_replay()
        waits = [scene.talk.wait_s(now), self._table.tick(now) if self._table else None]
        if self._table and self._table.done:
            self._stand_up(self._table, now)
        if self._replay and self._replay.done:
            self._close_replay()
        if scene.wants_replay:
            self._open_replay(now)
        return min((wait for wait in waits if wait is not None), default=None)

    def draw(self, canvas: Canvas) -> None:
        if other := self._table_on_show or self._replay:
            other.draw(canvas)
        else:
            draw_room(canvas, self._scene, controls.bindings(self._scene))

    def press(self, key: str, now: float) -> None:
        scene = self._scene
        if other := self._table_on_show or self._replay:
            other.press(key, now)
        elif key == "enter" and now - self._back_at < REACTION_S:
            pass  # the second of two presses at game over must not answer for the next round
        elif not key.startswith(PASTE) and dispatch(controls.bindings(scene), key):
            pass
        elif scene.typing:
            scene.typing.line.press(key)
        elif isinstance(scene.panel, Form):
            scene.panel.type(key)

    @property
    def _table_on_show(self) -> TableScreen | None:
        """Until its game has begun, the room says where we are going."""
        return self._table if self._table and self._table.follower.game else None

    def _sit(self, table: Table) -> None:
        scene = self._scene
        self._close_replay()
        scene.close()
        if scene.past:
            scene.past.is_dropped = True
        scene.past, scene.wants_replay = None, False
        auto = self._auto or scene.view.me is None
        screen = self._table = TableScreen(
            table, self.look, scene.wake, self._ring, auto=auto, back_to="back to the room"
        )

        def deliver(update: Update) -> None:
            screen.follower.receive(update)
            scene.wake()

        listen(table, deliver)

    def _stand_up(self, table: TableScreen, now: float) -> None:
        self._look, self._table, self._back_at = table.look, None, now
        ended = table.follower.ended
        if ended and ended.outcome in (Outcome.STOPPED, Outcome.FRAUD):
            self._scene.talk.add(Remark(ended.text, now))

    def _open_replay(self, now: float) -> None:
        scene, game = self._scene, self._scene.past
        if game is None or not (game.story or game.trouble):
            return
        scene.wants_replay = False
        if game.story and game.story.chapters:
            remarks = self._coaching.enter_context(Remarks(game.coach, scene.wake))
            self._replay = ReplayScreen(game.story, self.look, remarks, scene.view.code)
        else:
            scene.talk.add(Remark(game.trouble or "No hand of that game was finished.", now))

    def _close_replay(self) -> None:
        self._replay = None
        self._coaching.close()
