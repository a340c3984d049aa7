"""The full screen at a table: which keys work just now, and what each does."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from p2p_hearts.console.drawing.canvas import Canvas
from p2p_hearts.console.drawing.keys import PASTE, Binding, dispatch
from p2p_hearts.console.drawing.panels import LineEdit, Page, Reader, talk_lines
from p2p_hearts.console.drawing.sheet import dealt_lines, trick_lines
from p2p_hearts.console.help import help_pages
from p2p_hearts.console.look import Look
from p2p_hearts.console.table import board
from p2p_hearts.console.table.hand import REACTION_S, HandKeys
from p2p_hearts.console.table.picture import TableScene, draw_scene
from p2p_hearts.peer.view import GameView
from p2p_hearts.present import words
from p2p_hearts.present.paces import PACES
from p2p_hearts.present.prompt import Action
from p2p_hearts.present.table import TablePresenter
from p2p_hearts.wire.text import MAX_CHAT_CHARS, clean

_ONLY_SKIPS = ("enter", "escape", "space")
_PACE_STEPS = {"+": 1, "=": 1, "-": -1}


class TableScreen:
    """Draws a presenter, and turns keys into its actions. `ring` sounds the bell."""

    def __init__(self, presenter: TablePresenter, look: Look, ring: Callable[[], None]) -> None:
        self.presenter, self.look = presenter, look
        self._follower, self._ring = presenter.follower, ring
        self._scene = TableScene(presenter, HandKeys(presenter))

    @property
    def done(self) -> bool:
        return self.presenter.is_done

    def tick(self, now: float) -> float | None:
        shown = self.presenter.advance(now)
        self.keep_up(has_news=any(update.event for update in shown))
        return self.presenter.wait_s()

    def keep_up(self, has_news: bool) -> None:
        """Follow the presenter, which has just advanced."""
        presenter, follower, scene = self.presenter, self._follower, self._scene
        if has_news and not follower.question:
            scene.hand.refusal = ""
        if game := follower.game:
            scene.hand.tick(game)
            if presenter.is_newly_asked or follower.on_sheet or not game.public.tricks:
                scene.last_trick = False
        if presenter.rings and self.look.bell:
            self._ring()

    def draw(self, canvas: Canvas) -> None:
        draw_scene(canvas, self._scene, self._bindings())

    def press(self, key: str, now: float) -> None:
        scene, follower = self._scene, self._follower
        follower.catch_clock(now)
        self.presenter.talk.now = now
        keys, draft = self._bindings(), scene.draft
        if key.startswith(PASTE) and not draft:
            return
        scene.hand.refusal = ""
        if follower.moment and not (draft or scene.panel or scene.leaving):
            follower.skip_moments()
            if key in _ONLY_SKIPS:
                return
        if self.presenter.is_minded:
            self.presenter.take_seat_back()
        if dispatch(keys, key):
            return
        if draft:
            draft.press(key)
        elif len(key) == 1 and any(binding.key == "left" for binding in keys) and not scene.panel:
            scene.hand.type(key)

    def _bindings(self) -> list[Binding]:
        """The keys that work now, which are those of whatever lies on top."""
        presenter, scene, game = self.presenter, self._scene, self._follower.game
        if scene.leaving:
            return self._leaving_keys()
        if scene.draft is not None:
            return self._chat_keys(scene.draft)
        leave = Binding("c-c", "" if presenter.is_over else "leave", self._ask_to_leave)
        topic = presenter.prompt.topic
        answers = self._bound(
            action
            for dialog in reversed(presenter.dialogs)
            if dialog.topic != topic
            for action in dialog.actions
        )
        if presenter.is_minded:
            return [*answers, Binding("any key", "take your seat back", lambda: None), leave]
        if scene.panel:
            closing = [Binding(key, "", self._close_panel) for key in ("?", "tab", "l")]
            return [*answers, *scene.panel.bindings(), *closing, leave]
        if self._follower.moment and self._follower.moment.ends_a_hand:
            return [*answers, Binding("any key", "go on", lambda: None), leave]
        if game is None:
            return [leave]
        helping = Binding("?", "help", self._open_help)
        return [*answers, *self._game_keys(game), *self._other_keys(game), helping, leave]

    def _game_keys(self, game: GameView) -> list[Binding]:
        presenter, prompt, room = self.presenter, self.presenter.prompt, self._follower.room
        if self._scene.last_trick:
            return [Binding("escape", "back", self._toggle_last_trick)]
        keys = [
            Binding(each.key, each.label, partial(self._answer, each)) for each in prompt.actions
        ]
        if presenter.is_over:
            return keys + [Binding(key, "", presenter.dismiss) for key in ("escape", "q")]
        is_held_up = room.paused_by or room.fraud or presenter.manner.auto
        if not (is_held_up or self._follower.on_sheet or (prompt.mine and prompt.actions)):
            keys = [*self._scene.hand.bindings(game), *self._bound(presenter.card_actions), *keys]
            keys += self._scene.hand.coach_bindings()
        offered = {action.id for action in prompt.actions}
        return keys + self._bound(each for each in presenter.remedies if each.id not in offered)

    def _other_keys(self, game: GameView) -> list[Binding]:
        follower, keys = self._follower, []
        if follower.on_sheet:
            keys.append(Binding("l", "last hand", partial(self._open_scores, game, True)))
        elif game.public.tricks:
            keys.append(Binding("l", "last trick", self._toggle_last_trick))
        keys.append(Binding("tab", "scores", partial(self._open_scores, game, False)))
        if self.presenter.can_chat:
            keys.append(Binding("/", "" if follower.is_solo else "chat", self._start_chat))
        keys += self._bound(self.presenter.menu)
        return keys + [Binding(k, "", partial(self._hurry, by)) for k, by in _PACE_STEPS.items()]

    def _bound(self, actions: Iterable[Action]) -> list[Binding]:
        return [Binding(each.key, each.label, partial(self._do, each)) for each in actions]

    def _do(self, action: Action) -> None:
        if refusal := action.command():
            self.presenter.talk.flash(refusal)

    def _answer(self, action: Action) -> None:
        """Do the action, unless its key came so soon that it was meant for the last trick."""
        follower = self._follower
        if self.presenter.question or (self.presenter.is_over and action.key == "enter"):
            least_s = REACTION_S
        elif follower.on_sheet and action.key == "enter":
            least_s = REACTION_S * follower.pace
        else:
            least_s = 0
        if follower.beat_age_s >= least_s:
            self._do(action)

    def _ask_to_leave(self) -> None:
        """Leave, asking first if the player has cards to lose."""
        presenter, game = self.presenter, self._follower.game
        if presenter.is_over and not presenter.dismissed:
            presenter.dismiss()
        elif game and game.seat is not None and not (presenter.manner.auto or presenter.is_over):
            self._scene.leaving = True
        else:
            presenter.leave(for_good=False)

    def _leaving_keys(self) -> list[Binding]:
        def stay() -> None:
            self._scene.leaving = False

        def leave(for_good: bool) -> None:
            stay()
            self.presenter.leave(for_good)

        keys = [Binding("escape", "stay", stay), Binding("n", "", stay)]
        if self._follower.is_solo:
            return [*keys, Binding("c-c", "leave", partial(leave, False))]
        return [
            *keys,
            Binding("c-c", "leave for now", partial(leave, False)),
            Binding("x", "leave for good", partial(leave, True)),
        ]

    def _chat_keys(self, draft: LineEdit) -> list[Binding]:
        def close(send: bool) -> None:
            if send and (text := clean(draft.text, MAX_CHAT_CHARS)):
                self.presenter.say(text)
            self._scene.draft = None

        return [
            Binding("enter", "send", partial(close, True)),
            Binding("escape", "cancel", partial(close, False)),
            Binding("c-c", "", partial(close, False)),
        ]

    def _start_chat(self) -> None:
        self._scene.draft = LineEdit(MAX_CHAT_CHARS)

    def _toggle_last_trick(self) -> None:
        self._scene.last_trick = not self._scene.last_trick

    def _hurry(self, step: int) -> None:
        paces = list(PACES)
        pace = paces[max(0, min(len(paces) - 1, paces.index(self.look.pace) + step))]
        self.look, self._follower.pace = replace(self.look, pace=pace), PACES[pace]
        self.presenter.talk.flash(f"Pace: {pace}.")

    def _open_help(self) -> None:
        self._scene.panel = Reader(help_pages(self._follower.rules), self._close_panel)

    def _open_scores(self, game: GameView, at_tricks: bool) -> None:
        names, opened = words.names(game), game.last_opened
        pages: dict[str, Page] = {"Scores": partial(board.sheet, game)}
        if game.scores:
            last = game.scores[-1].public
            page = partial(trick_lines, names, last.tricks, rules=last.rules)
            tricks = {f"Hand {last.number}": page}
            pages = {**tricks, **pages} if at_tricks else {**pages, **tricks}
            if opened and opened.public.number == last.number:
                pages["As dealt"] = lambda _: dealt_lines(names, opened)
        pages["Talk"] = partial(talk_lines, self.presenter.talk)
        self._scene.panel = Reader(pages, self._close_panel)

    def _close_panel(self) -> None:
        self._scene.panel = None
