"""Putting the table's screen together from its parts."""

from collections.abc import Sequence

from p2p_hearts.console.drawing.canvas import Box, Canvas
from p2p_hearts.console.drawing.cards import draw_fan
from p2p_hearts.console.drawing.fanfare import draw_moment
from p2p_hearts.console.drawing.keys import Binding, code_spans, draw_header, draw_keys
from p2p_hearts.console.screen import bars, board, dialogs
from p2p_hearts.console.screen.layout import Layout, lay_out
from p2p_hearts.console.screen.lobby import Lobby
from p2p_hearts.console.screen.prompt import Prompt, draw_prompt, prompt_for
from p2p_hearts.console.screen.scores import draw_sheet
from p2p_hearts.console.screen.side import draw_side
from p2p_hearts.console.screen.state import Scene
from p2p_hearts.peer.view import GameView, LobbyView, Stage
from p2p_hearts.present import gathering


def draw_scene(canvas: Canvas, scene: Scene, lobby: Lobby, bindings: Sequence[Binding]) -> None:
    follower = scene.follower
    game = follower.game
    layout = lay_out(canvas.box, bool(game and game.seat is not None and not follower.on_sheet))
    prompt = Prompt("")
    if game:
        prompt = _draw_game(canvas, layout, scene, game)
    elif follower.lobby and follower.code:
        _draw_lobby(canvas, layout, scene, lobby, follower.lobby)
    else:
        draw_header(canvas, layout.header, ["Hearts"], code_spans(follower.code))
        canvas.fill(layout.body, "felt")
        canvas.centre(layout.body, layout.body.bottom // 2, "Waiting for the table…", "strong")
    if not (follower.moment and follower.moment.ends_a_hand) or scene.talk.draft:
        bars.draw_news(canvas, layout, follower, scene.talk)
    if scene.panel:
        scene.panel.draw(canvas, layout.body)
        if prompt.mine:
            canvas.fill(layout.news, "page")
            draw_prompt(canvas, layout.news, Prompt(prompt.text, True, prompt.countdown), follower)
    if game:
        dialogs.draw_offer(canvas, layout, follower, game)
        bars.draw_nudge(canvas, layout, follower, game)
    draw_keys(canvas, layout.keys, bindings)
    if scene.leaving:
        dialogs.draw_leaving(canvas, layout, follower, scene.is_lesson)
    elif scene.elsewhere:
        dialogs.draw_elsewhere(canvas, layout, scene.elsewhere)
    elif scene.lesson:
        dialogs.draw_lesson(canvas, layout, follower, scene.lesson)


def _draw_lobby(
    canvas: Canvas, layout: Layout, scene: Scene, lobby: Lobby, view: LobbyView
) -> None:
    follower, body = scene.follower, layout.body
    draw_header(canvas, layout.header, ["Hearts", "lobby"], code_spans(follower.code))
    canvas.fill(body, "felt")
    lobby.draw(canvas, Box(body.x, body.y, body.width, body.height - 1), view, follower.code or "")
    prompt = Prompt(gathering.awaited(view))
    if view.must_agree:
        prompt = Prompt("Press enter to agree to these rules.", True, key="enter")
    draw_prompt(canvas, Box(body.x, body.bottom - 1, body.width, 1), prompt, follower)
    if view.fingerprint:
        canvas.right(
            layout.status.right, layout.status.y, f"fingerprint {view.fingerprint}", "quiet"
        )


def _draw_game(canvas: Canvas, layout: Layout, scene: Scene, game: GameView) -> Prompt:
    follower, moment = scene.follower, scene.follower.moment
    bars.draw_game_header(canvas, layout.header, follower, game)
    bars.draw_status(canvas, layout.status, follower, game)
    if moment and moment.ends_a_hand:
        draw_moment(canvas, layout.body, moment, follower.moment_progress)
        canvas.button(layout.body, "escape")
        return Prompt("")
    canvas.fill(layout.body, "felt")
    if follower.on_sheet:
        draw_sheet(canvas, layout.felt, follower, game)
    else:
        board.draw_table(canvas, layout.felt, follower, game, not layout.side, scene.last_trick)
        _draw_hand(canvas, layout, scene, game)
    if follower.moon_question and not (scene.auto or scene.minded):
        dialogs.draw_moon_choice(canvas, layout, game, follower.moon_question.view)
    if moment:
        draw_moment(canvas, layout.felt, moment, follower.moment_progress)
        canvas.button(layout.felt, "escape")
    if layout.side:
        draw_side(canvas, layout.side, follower, game, scene.talk)
    prompt = Prompt("") if scene.is_over else prompt_for(follower, game, scene.turn, scene.auto)
    if scene.lesson and not follower.resting:
        prompt = Prompt("")
    if not scene.panel:
        draw_prompt(canvas, layout.prompt, prompt, follower)
    return prompt


def _draw_hand(canvas: Canvas, layout: Layout, scene: Scene, game: GameView) -> None:
    follower, chooser = scene.follower, scene.turn.chooser
    question = None if scene.auto else follower.question
    playing = game.stage is Stage.PLAYING
    active = not (scene.auto or scene.minded) and (playing or question is not None)
    gone = follower.answer.cards if follower.answer and playing else ()
    cards = [card for card in chooser.cards if card not in gone]
    draw_fan(canvas, layout.hand, cards, layout.cards, chooser.faces(game, question, active))
