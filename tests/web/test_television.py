"""The television's page in a real browser, in every scene."""

import pytest

from p2p_hearts.present.board import party_board
from p2p_hearts.web.views.party import television
from tests.console.company import UNTIMED, Company
from tests.web.boards import NAMES, scenes

pytestmark = pytest.mark.slow
FULL_HD = {"width": 1920, "height": 1080}
# What reaches beyond the screen, or beyond the part of it that should hold it.
SPILT = """all => all.filter(each => {
    const own = each.getBoundingClientRect();
    const holder = each.parentElement.closest('.table, .tiles, .fitted, #finale, body');
    const room = holder.getBoundingClientRect();
    const across = Math.max(room.left - own.left, own.right - room.right);
    return own.width && Math.max(across, room.top - own.top, own.bottom - room.bottom) > 1;
}).map(each => each.textContent)"""
PARTS = ".tiles > *, .fitted > *, .plate, .figures > *, .spot, .result li, #podium li, #qr, h1"
SMALLEST_PX = "all => Math.min(...all.map(each => parseFloat(getComputedStyle(each).fontSize)))"


def test_every_scene_fits_the_screen_and_can_be_read_across_a_room(stage, phone):
    show, screen = stage(Company(*UNTIMED)), phone(FULL_HD)
    page = screen.page
    page.goto(f"{show.url}/tv")
    screen.sees("Against the bots")
    for people, seats in ((4, 4), (7, 4), (23, 4), (24, 6)):
        for name, view in scenes(people, seats, ["<img src=x>", *NAMES[1:]]).items():
            board, title = party_board(view), f"{people} {name}"
            show.board = (television(board) | {"title": title}).copy
            screen.sees(title)
            assert page.eval_on_selector_all(PARTS, SPILT) == [], title
            assert page.eval_on_selector_all("main b, #standings b", SMALLEST_PX) >= 20, title
            players = [seat for table in board.tables for seat in table.seats]
            cards = page.eval_on_selector_all(".spot .card", "all => all.map(c => c.dataset.card)")
            assert sorted(cards) == sorted(str(seat.card) for seat in players if seat.card)
            assert page.locator(".bot-mark").count() == sum(seat.bot for seat in players)
            partners = sorted(page.locator(".partner").all_text_contents())
            assert partners == sorted(f"& {seat.partner}" for seat in players if seat.partner)
            assert page.locator("#chart polyline").count() == len(board.chart)
            assert page.locator("main img").count() == 0
            assert "<img src=x>" in page.inner_text("body")
