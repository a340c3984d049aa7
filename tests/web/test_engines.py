"""A game, the television and a replay in the browsers that are not Chromium."""

import pytest

from p2p_hearts.peer.commands import Answer
from p2p_hearts.review.page import page
from p2p_hearts.review.report import tell
from tests.console.company import UNTIMED, Company
from tests.review.games import checked, gallery
from tests.web.engines import firefox, until, webkit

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


def test_the_nights_page_is_saved_in_firefox_when_the_laptop_has_gone(lan, start, tmp_path):
    network, options = lan(1), ("--players", 2, "--rounds", 1, "--seats", 3, "--think", 0)
    rules = ("--level", "easy", "--rule", "hands=1")
    ada = start("party", "--web", "--name", "Ada", *options, *rules, lan=network, host=1)
    with network.inside(1), firefox(tmp_path) as window:
        window.open(ada.wait("web")["url"])
        window.sees("Your name")
        window.run("document.getElementById('name').value = 'Cy'")
        for button in ("#knock .first", "#room .first"):
            window.click(button)
        window.until(PLAYABLE)
        for button in ("#open-menu", "[data-offer=away]"):
            window.click(button)
        assert (ada.status(), ada.error) == (0, "")
        window.click("#home[open] #save-night")

        def saved():
            pages = [path.read_text("utf-8") for path in tmp_path.rglob("hearts-night.html")]
            return [each for each in pages if each.rstrip().endswith("</html>")]

        assert "Cy" in until(saved, lambda: window.run("return errors"))[0]
