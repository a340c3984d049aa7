"""The presenter's prompt, dialogs and menu, as the page draws them."""

from p2p_hearts.peer.view import GameView
from p2p_hearts.present import words
from p2p_hearts.present.table import TablePresenter
from p2p_hearts.web.views.parts import Buttons, Json

_ONE_LINE_CHARS = 29


def carried(lender: str) -> str:
    return (
        f"{lender}'s laptop holds your cards and checks every move for you. Its screen never "
        "shows them, but it could see them. Nobody who listens on this network can."
    )


def prompt_line(
    presenter: TablePresenter, game: GameView, offers: Buttons
) -> tuple[str, list[Json]]:
    """What the table waits for, and the buttons beside it. The score sheet has its own."""
    prompt = presenter.prompt
    text = prompt.text
    actions = [] if prompt.is_boxed else [*prompt.actions, *presenter.card_actions]
    if presenter.is_thinking:
        text = "Thinking…"
    elif advice := presenter.advice:
        text = advice.text
    elif prompt.question and not prompt.question.passing and len(text) > _ONE_LINE_CHARS:
        text = words.duty(game)
    return text, [offers.of(action) for action in actions]


def question(presenter: TablePresenter, offers: Buttons) -> Json | None:
    """All the presenter's dialogs in one box."""
    lines: list[str] = []
    buttons = []
    for dialog in presenter.dialogs:
        lines += filter(None, [dialog.text, *dialog.details, dialog.advice])
        buttons += [offers.of(action) for action in dialog.actions]
    if presenter.nudge and not (presenter.follower.room.poll or presenter.follower.ended):
        lines.append(presenter.nudge)
    return {"lines": lines, "offers": buttons} if lines else None


def menu(presenter: TablePresenter, offers: Buttons) -> list[Json]:
    return [offers.of(action) for action in (*presenter.remedies, *presenter.menu)]
