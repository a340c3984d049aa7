"""A game, the television and a replay in the browsers that are not Chromium."""

import pytest

from p2p_hearts.peer.commands import Answer
from p2p_hearts.review.page import page
from p2p_hearts.review.telling import tell
from tests.console.company import UNTIMED, Company
from tests.review.games import checked, gallery
from tests.web.engines import firefox, webkit

pytestmark = pytest.mark.slow
PLAYABLE = """return !document.getElementById('confirm').hidden &&
    [...document.querySelectorAll('#hand .card:not(.barred)')].map(card => card.dataset.card)"""
SCRUB = """const slider = document.getElementById('step');
    for (let move = 0; move <= 120; move++) {
        slider.value = move % 50;
        slider.dispatchEvent(new Event('input'));
    }"""


def take_turn(window, count):
    cards = window.until(PLAYABLE)[:count]
    for card in cards:
        window.click(f"#hand [data-card='{card}']")
    window.click("#confirm:enabled")
    window.until("return !document.querySelector(`#hand [data-card='${arguments[0]}']`)", cards[0])
    return cards


@pytest.mark.parametrize("engine", [webkit, firefox], ids=["webkit", "firefox"])
def test_a_game_is_played_to_its_end(engine, lan, stage, tmp_path):
    """The host has no route, so the browser can reach nothing but the test."""
    replay = tmp_path / "replay.html"
    replay.write_text(page(tell(checked(gallery("fair-change-of-player"))), {}), encoding="utf-8")
    with lan(1).inside(1), engine(tmp_path) as window:
        show = stage(Company(*UNTIMED, "hands=1", seed=3))
        window.open(show.url)
        window.sees("Your name")
        window.run("document.getElementById('name').value = 'Ada'")
        window.click("#knock .first")
        chosen = [take_turn(window, count) for count in (3, *[1] * 13)]
        window.until("return document.getElementById('sheet').offsetWidth")
        assert [list(map(str, a.cards)) for a in show.company.ada.sent_of(Answer)] == chosen
        totals = "return [...document.querySelectorAll('#sheet tfoot td')].map(c => +c.innerText)"
        assert window.run(totals) == list(show.company.ada.game.totals)
        assert window.run("return errors") == []

        window.open(f"{show.url}/tv")
        window.sees("Against the bots")
        assert window.run("return document.querySelectorAll('.bot-mark').length") == 3

        window.open(replay.as_uri())
        window.run(SCRUB)
        window.click("#play")
        window.until("return document.getElementById('step').value > 21")
        assert window.run("return errors") == []
