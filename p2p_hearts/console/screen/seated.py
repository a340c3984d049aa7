"""The full screen at a table, from the lobby to the last score: what happens as time passes."""

from collections.abc import Callable
from functools import partial

from p2p_hearts.console.drawing.canvas import Canvas
from p2p_hearts.console.drawing.keys import PASTE, dispatch
from p2p_hearts.console.drawing.panels import Form
from p2p_hearts.console.look import Look
from p2p_hearts.console.screen import controls, panels
from p2p_hearts.console.screen.lobby import Lobby
from p2p_hearts.console.screen.scene import draw_scene
from p2p_hearts.console.screen.state import Scene
from p2p_hearts.console.screen.talk import Remark, Talk
from p2p_hearts.console.screen.turn import Turn
from p2p_hearts.peer.commands import StepAway
from p2p_hearts.peer.view import Fraud, GameView, Outcome, Reseated, Said, Started, Update
from p2p_hearts.present import words
from p2p_hearts.present.lessons import LessonFollower, Teacher
from p2p_hearts.present.link import Hinter, Table
from p2p_hearts.present.moments import moments_of
from p2p_hearts.present.offers import Offer
from p2p_hearts.present.pacing import PACES, Follower, next_second_s
from p2p_hearts.table import events

_ONLY_SKIPS = ("enter", "escape", "space")


class TableScreen:
    """`wake` asks for a drawing, from any thread; `ring` sounds the bell.

    With `back_to`, such as "back to the room", the end offers that in place of a rematch.
    """

    def __init__(
        self,
        table: Table,
        look: Look,
        wake: Callable[[], None],
        ring: Callable[[], None],
        *,
        auto: bool = False,
        hint: Hinter | None = None,
        teach: bool = False,
        back_to: str | None = None,
    ) -> None:
        kind = LessonFollower if teach else Follower
        self.follower = follower = kind(table, PACES[look.pace], moments_of)
        self._ring = ring
        self._teacher = Teacher() if teach else None
        talk, back_to = Talk(), "back to the start" if teach else back_to
        turn = Turn(follower, hint, talk, wake)
        self._scene = Scene(look, follower, turn, Offer(follower), talk, auto, teach, back_to)
        self._scene.finished = auto
        self._lobby = Lobby(table, partial(panels.open_rules, self._scene))
        self._was_nudged = False

    @property
    def look(self) -> Look:
        return self._scene.look

    @property
    def rematch(self) -> bool:
        return self._scene.rematch

    @property
    def done(self) -> bool:
        ended, finished = self.follower.ended, self._scene.finished
        if ended is None:
            return False
        return finished or ended.outcome is not Outcome.FINISHED or not self.follower.won

    def tick(self, now: float) -> float | None:
        follower, scene = self.follower, self._scene
        for update in follower.advance(now):
            self._announce(update)
        if self._teacher and not (scene.lesson or follower.moment):
            scene.lesson = self._teacher.lesson(follower)
            follower.frozen = bool(scene.lesson)
        asked, game = follower.confirm(), follower.game
        waits = [follower.wait_s(), scene.talk.wait_s(now)]
        if game:
            waits += [scene.turn.tick(game, asked), next_second_s(follower, game)]
            scene.last_trick &= bool(game.public.tricks) and not (asked or follower.on_sheet)
            self._call_the_player(game, asked)
            if isinstance(scene.panel, Form):
                scene.close_panel()
        return min((wait for wait in waits if wait is not None), default=None)

    def _announce(self, update: Update) -> None:
        scene, event, now = self._scene, update.event, self.follower.now
        if isinstance(event, Said):
            scene.talk.add(Remark(event.text, now, event.name))
        elif isinstance(event, events.Dealt):
            scene.talk.forget_hand()
        elif said := words.announcements(update):
            lasting = isinstance(event, Started | Reseated | Fraud)
            scene.talk.queue(Remark(" ".join(said), now, of_the_hand=not lasting))
        if event and not self.follower.question:
            scene.turn.refusal = ""

    def _call_the_player(self, game: GameView, asked: bool) -> None:
        """Ring for a turn, for an offer to go on, and for a nudge."""
        scene, room = self._scene, self.follower.room
        nudged = room.nudge is not None and game.seat in room.nudge.seats
        my_turn = asked and not (game.seat in room.away or scene.turn.playing_out)
        calls = [scene.offer.tick(), my_turn, nudged and not self._was_nudged]
        self._was_nudged = nudged
        if any(calls) and self.look.bell and not scene.auto:
            self._ring()

    def draw(self, canvas: Canvas) -> None:
        draw_scene(canvas, self._scene, self._lobby, controls.bindings(self._scene, self._lobby))

    def press(self, key: str, now: float) -> None:
        scene, follower = self._scene, self.follower
        follower.catch_clock(now)
        keys, typing = controls.bindings(scene, self._lobby), scene.talk.draft
        if key.startswith(PASTE) and not (typing or isinstance(scene.panel, Form)):
            return
        scene.turn.refusal = ""
        if follower.moment and not (typing or scene.panel or scene.leaving):
            follower.skip_moments()
            if key in _ONLY_SKIPS:
                return
        if scene.minded:
            follower.table.send(StepAway(False))
        if dispatch(keys, key):
            return
        if typing:
            typing.press(key)
        elif isinstance(scene.panel, Form):
            scene.panel.type(key)
        elif len(key) == 1 and any(binding.label == "choose" for binding in keys):
            scene.turn.type(key)
