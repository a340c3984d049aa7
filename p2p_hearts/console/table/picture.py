"""Drawing the table's screen: its layout, its bars, the prompt and the dialogs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from p2p_hearts.console.drawing.canvas import Box, Canvas, Span, fit, width
from p2p_hearts.console.drawing.cards import LARGE, MEDIUM, SMALL, Size, draw_fan
from p2p_hearts.console.drawing.fanfare import draw_moment
from p2p_hearts.console.drawing.keys import Binding, code_spans, draw_header, draw_keys
from p2p_hearts.console.drawing.panels import LineEdit, Reader, draw_dialog, draw_lines, paragraphs
from p2p_hearts.console.table import board
from p2p_hearts.console.table.hand import HandKeys
from p2p_hearts.peer.view import GameView, Stage
from p2p_hearts.present import words
from p2p_hearts.present.pacing import Follower
from p2p_hearts.present.prompt import Prompt, by_keys, joined
from p2p_hearts.present.table import TablePresenter
from p2p_hearts.rules import PASS_SIZE, QUEEN_OF_SPADES

_SIDE_FROM_COLUMNS = 78
_DOT: Span = (" · ", "quiet")
_ROOMY_COLUMNS, _ROOMY_COLUMNS_IN_A_FINAL = 76, 90
_URGENT_S = 5
_BAR_COLUMNS = 10


@dataclass
class TableScene:
    """All that the table's screen has on show, for its keys to change and its drawing to read."""

    presenter: TablePresenter
    hand: HandKeys
    panel: Reader | None = None
    draft: LineEdit | None = None  # the chat line being typed
    last_trick: bool = False
    leaving: bool = False


@dataclass(frozen=True)
class Layout:
    """Where each part of the table's screen goes.

    In a low window, `news` and `status` are the same line.
    """

    header: Box
    body: Box  # holds the next four
    felt: Box
    side: Box | None
    prompt: Box
    hand: Box
    cards: Size
    news: Box
    keys: Box
    status: Box


def lay_out(window: Box, holding: bool = True) -> Layout:
    """Divide the window among the parts.

    `holding` is false where there is no hand to show, so that the felt gets its rows.
    """
    wide, high = window.width, window.height
    key_rows = 1 if high < 18 or wide >= 130 else 2
    status = Box(1, high - 1, wide - 2, 1)
    keys = Box(1, status.y - key_rows, wide - 2, key_rows)
    news = status if high < 19 else Box(1, keys.y - 1, wide - 2, 1)
    body = Box(0, 1, wide, min(news.y, keys.y) - 1)
    side_columns = max(23, min(40, wide // 4)) if wide >= _SIDE_FROM_COLUMNS else 0
    tall_side = not holding or wide - side_columns >= 96
    across = wide - side_columns if tall_side else wide
    cards = LARGE if body.height >= 27 and across >= 96 else MEDIUM if body.height >= 17 else SMALL
    margin = int(body.height >= 28)
    hand_rows = cards.height + 1 if holding else 0
    hand = Box(1, body.bottom - hand_rows - margin, across - 2, hand_rows)
    prompt = Box(0, hand.y - 1 - (margin if holding else 0), across, 1)
    felt = Box(0, body.y, wide - side_columns, prompt.y - body.y)
    side = Box(felt.right, body.y, side_columns, body.height if tall_side else felt.height)
    header = Box(0, 0, wide, 1)
    return Layout(
        header, body, felt, side if side_columns else None, prompt, hand, cards, news, keys, status
    )


def draw_scene(canvas: Canvas, scene: TableScene, bindings: Sequence[Binding]) -> None:
    presenter, follower = scene.presenter, scene.presenter.follower
    game, prompt = follower.game, presenter.prompt
    layout = lay_out(canvas.box, bool(game and game.seat is not None and not follower.on_sheet))
    if game:
        _draw_game(canvas, layout, scene, game)
    else:
        draw_header(canvas, layout.header, ["Hearts"], code_spans(follower.code))
        canvas.fill(layout.body, "felt")
        canvas.centre(layout.body, layout.body.bottom // 2, prompt.text, "strong")
    is_fanfare = follower.moment and follower.moment.ends_a_hand
    if scene.draft or not is_fanfare:
        _draw_news(canvas, layout, scene)
    if scene.panel:
        scene.panel.draw(canvas, layout.body)
    if game and not (is_fanfare or presenter.is_over):
        if not scene.panel:
            _draw_prompt(canvas, layout.prompt, scene, game)
        elif prompt.mine:
            canvas.fill(layout.news, "page")
            _draw_prompt(canvas, layout.news, scene, game)
    for dialog in presenter.dialogs:
        if not (scene.panel and dialog.topic == prompt.topic):
            _draw_dialog(canvas, layout, dialog)
    _draw_nudge(canvas, layout, presenter)
    draw_keys(canvas, layout.keys, bindings)
    if scene.leaving:
        draw_dialog(canvas, layout.body, "Leave the table?", presenter.terms_of_leaving)


def _draw_game(canvas: Canvas, layout: Layout, scene: TableScene, game: GameView) -> None:
    presenter, follower = scene.presenter, scene.presenter.follower
    moment = follower.moment
    _draw_game_header(canvas, layout.header, presenter, game)
    _draw_status(canvas, layout.status, follower, game)
    if moment and moment.ends_a_hand:
        draw_moment(canvas, layout.body, moment, follower.moment_progress)
        canvas.button(layout.body, "escape")
        return
    canvas.fill(layout.body, "felt")
    if follower.on_sheet:
        saved = "The game is saved. `p2p-hearts verify` checks it." if presenter.is_saved else ""
        notes = [note for note in (presenter.points_lost, saved) if note]
        board.draw_sheet(canvas, layout.felt, game, notes)
    else:
        board.draw_table(canvas, layout.felt, follower, game, not layout.side, scene.last_trick)
        _draw_hand(canvas, layout, scene, game)
    if moment:
        draw_moment(canvas, layout.felt, moment, follower.moment_progress)
        canvas.button(layout.felt, "escape")
    if layout.side:
        board.draw_side(canvas, layout.side, follower, game, presenter.talk)


def _draw_hand(canvas: Canvas, layout: Layout, scene: TableScene, game: GameView) -> None:
    presenter, chooser = scene.presenter, scene.hand.chooser
    question, playing = presenter.prompt.question, game.stage is Stage.PLAYING
    has_cursor = question is not None or (
        playing and not (presenter.manner.auto or presenter.is_minded)
    )
    gone = presenter.follower.sent_cards if playing else ()
    cards = [card for card in chooser.cards if card not in gone]
    draw_fan(canvas, layout.hand, cards, layout.cards, chooser.faces(game, question, has_cursor))


def _prompt_line(scene: TableScene, game: GameView, prompt: Prompt) -> tuple[str, str]:
    """The prompt with the choice in the making, and the key that a click on it presses."""
    hand, chooser, follower = scene.hand, scene.hand.chooser, scene.presenter.follower
    typed = f"  {chooser.typed}_" if chooser.typed else ""
    if prompt.question:
        is_ready = len(chooser.picks) == PASS_SIZE and not hand.refusal
        return hand.asking(game, prompt.question) + typed, "enter" if is_ready else ""
    text = joined(prompt.text, by_keys(prompt.actions))
    if prompt.mine or follower.room.paused_by:
        return text, prompt.actions[0].key if len(prompt.actions) == 1 else ""
    if hand.refusal:
        return hand.refusal, ""
    if follower.moment or follower.resting:
        return text, ""
    if chooser.ahead and not typed:
        return joined(text, f"Your next card: {chooser.ahead.pretty}."), ""
    return text + typed, ""


def _draw_prompt(canvas: Canvas, box: Box, scene: TableScene, game: GameView) -> None:
    prompt, clock, ink = scene.presenter.prompt, "", ""
    text, key = _prompt_line(scene, game, prompt)
    if not text:
        return
    if prompt.countdown and prompt.countdown.total_s:
        seconds = math.ceil(scene.presenter.follower.left_s(prompt.countdown))
        full = min(_BAR_COLUMNS, math.ceil(_BAR_COLUMNS * seconds / prompt.countdown.total_s))
        bar = "━" * full + "·" * (_BAR_COLUMNS - full) + " "
        is_roomy = width(text) + _BAR_COLUMNS + 10 <= box.width
        clock = f"  {bar if is_roomy else ''}{seconds:2} s"
        ink = "alert" if seconds <= _URGENT_S else ""
    text = fit(text, box.width - width(clock) - 2)
    strip = box.centred(width(text + clock) + 2, 1)
    if prompt.mine:
        canvas.fill(strip, "gold")
    canvas.spans(strip.x + 1, box.y, [(text, "strong" if prompt.mine else ""), (clock, ink)])
    canvas.button(strip, key)


def _draw_dialog(canvas: Canvas, layout: Layout, dialog: Prompt) -> None:
    texts = list(dialog.details)
    if dialog.is_a_list:
        texts += [f"{action.key}  {action.long_label}" for action in dialog.actions]
    else:
        texts += filter(None, [by_keys(dialog.actions), joined(dialog.running, dialog.advice)])
    if dialog.countdown and (usual := [action.key for action in dialog.actions if action.usual]):
        texts += ["", f"If the time runs out, it is {usual[0]}."]
    below_the_nudge = Box(0, layout.felt.y + 1, layout.felt.width, layout.felt.height - 1)
    draw_dialog(canvas, below_the_nudge, dialog.text, texts)


def _draw_nudge(canvas: Canvas, layout: Layout, presenter: TablePresenter) -> None:
    game, nudge = presenter.follower.game, presenter.follower.room.nudge
    if game and nudge:
        strip = Box(0, layout.body.y, layout.body.width, 1)
        canvas.fill(strip, "alarm" if game.seat in nudge.seats else "bar")
        canvas.centre(strip, strip.y, presenter.nudge, "strong")


def _draw_game_header(canvas: Canvas, box: Box, presenter: TablePresenter, game: GameView) -> None:
    follower = presenter.follower
    public, rules = game.public, game.public.rules
    roomy = box.width >= (_ROOMY_COLUMNS_IN_A_FINAL if presenter.is_final else _ROOMY_COLUMNS)
    left, right = [f"Hand {public.number}"], list[Span]()
    if rules.hands:
        left[0] += f"/{rules.hands}" if public.number <= rules.hands else " (tie-break)"
    if follower.on_sheet:
        left = ["Game over" if follower.won else f"After hand {game.scores[-1].public.number}"]
        right = [(f"game to {rules.target}", "quiet")] if rules.target else []
    elif game.stage is Stage.PASSING:
        left.append(f"pass {words.pass_way(game)}")
    elif game.stage is Stage.PLAYING and (follower.resting or not public.over):
        if not (public.tricks or rules.has_pass(public.number)):
            left.append("no pass")
        elif box.width >= _ROOMY_COLUMNS or not follower.code:
            left.append(f"trick {len(public.tricks) + (not follower.resting)}")
        right = _dangers(game, "hearts" if roomy or canvas.ascii else "♥", 24 if roomy else 11)
    if presenter.is_final:
        left.insert(0, words.FINAL)
    draw_header(canvas, box, left, [*right, *code_spans(follower.code, roomy)])


def _dangers(game: GameView, hearts: str, room: int) -> list[Span]:
    broken, queen = game.public.hearts_broken, words.queen(game)
    return [
        (f"{hearts} {'broken' if broken else 'unbroken'}", "alert" if broken else "quiet"),
        _DOT,
        (f"Q♠ {fit(queen, room)}", "alert" if QUEEN_OF_SPADES in game.cards else "quiet"),
    ]


def _draw_status(canvas: Canvas, box: Box, follower: Follower, game: GameView) -> None:
    """Draw the status line.

    Empty against bots alone, where there is nobody to check or to compare with.
    """
    if follower.is_solo:
        return
    room, watching = follower.room, ["you are watching"] if game.seat is None else []
    fair = not room.fraud
    parts = [words.proved(game) if fair else "Cheating was proved"]
    parts += watching or ([f"{room.spectators} watching"] if room.spectators else [])
    mark = f"fingerprint {game.fingerprint}"
    if width(" · ".join([*parts, mark])) + 2 > box.width:
        mark = game.fingerprint
    if fair and game.checked.deals and width(" · ".join([*parts, mark])) + 2 > box.width:
        parts[0] = "Fair so far"
    tick = "✓ " if fair and game.checked.deals and not canvas.ascii else ""
    text = fit(" · ".join(parts), box.width - width(mark) - 3)
    canvas.spans(box.x, box.y, [(tick, "good"), (text, "quiet" if fair else "alert")])
    canvas.right(box.right, box.y, mark, "quiet")


def _draw_news(canvas: Canvas, layout: Layout, scene: TableScene) -> None:
    """The chat line being typed, or else the latest remark, or else a warning of a moon."""
    follower = scene.presenter.follower
    box, remark, game = layout.news, scene.presenter.talk.fresh, follower.game
    if scene.draft is not None:
        canvas.fill(box, "bar")
        x = canvas.put(box.x, box.y, "Say: ", "key")
        scene.draft.draw(canvas, Box(x, box.y, box.right - x, 1))
    elif remark and remark.speaker:
        canvas.fill(box, "page")
        x = canvas.put(box.x, box.y, f"{remark.speaker}: ", "key")
        canvas.put(x, box.y, fit(remark.text, box.right - x))
    elif remark and width(remark.text) <= box.width:
        canvas.fill(box, "page")
        canvas.centre(box, box.y, remark.text, "title")
    elif remark and not follower.on_sheet:  # which has the long verdicts in full
        lines = paragraphs([remark.text], box.width, "title")
        strip = Box(0, layout.body.y, canvas.box.width, len(lines))
        canvas.fill(strip, "bar")
        draw_lines(canvas, strip.inset(1), lines)
    elif game and not follower.on_sheet and (seat := board.moon_threat(follower, game)) is not None:
        canvas.fill(box, "page")
        canvas.centre(box, box.y, words.moon_warning(game, seat), "alert")
