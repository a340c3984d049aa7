"""Where everything goes in a window of a given size."""

from dataclasses import dataclass

from p2p_hearts.console.drawing.canvas import Box
from p2p_hearts.console.drawing.cards import LARGE, MEDIUM, SMALL, Size

_SIDE_FROM_COLUMNS = 78


@dataclass(frozen=True)
class Layout:
    """In a low window, `news` and `status` are the same line."""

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
    """`holding` is false where there is no hand to show, so that the felt gets its rows."""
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
