"""The page in a real browser, which can resolve no host."""

import shutil

import pytest

from p2p_hearts.review.coaching import answered_marks, peoples_marks
from p2p_hearts.review.page import page
from p2p_hearts.review.report import tell
from p2p_hearts.review.story import frames
from tests.review.games import HOSTILE, RankCoach, checked, continued, gallery, renamed

FLAGS = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
    "--no-first-run",
]
LAPTOP, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def tab():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=FLAGS)
        tab = browser.new_page(reduced_motion="reduce", has_touch=True)
        tab.set_default_timeout(120_000)
        yield tab
        browser.close()


@pytest.fixture
def show(tab, tmp_path):
    """Opens a story. The page must ask for nothing but itself, and log no error."""
    path, heard = tmp_path / "game.html", []

    def hear(event):
        heard.append(getattr(event, "url", event))

    def show(story, marks=None, size=LAPTOP):
        path.write_text(page(story, marks or {}), encoding="utf-8")
        tab.set_viewport_size(size)
        tab.goto(path.as_uri())
        return tab

    for event in ("request", "console", "pageerror"):
        tab.on(event, hear)
    yield show
    for event in ("request", "console", "pageerror"):
        tab.remove_listener(event, hear)
    assert set(heard) == {path.as_uri()}


def mistakes(story, number):
    """Those among that hand's plays."""
    marks = peoples_marks(story, RankCoach())[number]
    return [mark for mark in marks if mark.is_mistake and mark.decision.trick]


def shown(tab, selector):
    return set(tab.eval_on_selector_all(selector, "all => all.map(card => card.dataset.card)"))


def assert_shows(tab, frame):
    assert tab.inner_text("#caption").endswith(frame.caption)
    assert shown(tab, "#trick .card") == set(map(str, frame.trick.cards))
    for seat, cards in enumerate(frame.cards, start=1):
        assert shown(tab, f".seat:nth-child({seat}) .card") == set(map(str, cards))


def test_buttons_keys_chart_and_address_move_through_the_game(show):
    story = tell(checked(gallery("fair-change-of-player")))
    first, second = map(frames, story.chapters)
    mistake = mistakes(story, 1)[0]
    tab = show(story, {1: [mistake]})
    assert_shows(tab, first[0])
    assert shown(tab, ".fan .lit") == set(map(str, first[0].lit))
    assert tab.is_disabled("#card-back")
    for button, step in [("card-on", 1), ("trick-on", 5), ("card-back", 4), ("trick-back", 1)]:
        tab.click(f"#{button}")
        assert_shows(tab, first[step])
    tab.click("#mark-list button")
    assert tab.inner_text("#coach") == f"Coach: {mistake.text}"
    assert shown(tab, ".fan .lit") == {str(mistake.analysis.best.card)}
    tab.click("#chart rect >> nth=1")
    assert_shows(tab, second[0])
    assert "Di left" in tab.inner_text("#news")
    tab.keyboard.press("ArrowLeft")
    tab.wait_for_url(f"**#1.{len(first) - 1}")
    tab.reload()
    assert_shows(tab, first[-1])
    assert tab.locator("#chart polyline").count() == 4
    assert tab.locator("#legend b").all_inner_texts() == list(map(str, second[-1].totals))
    assert "Was I just unlucky?" in tab.inner_text("#report")


def test_a_finger_steps_and_the_coachs_marks_are_a_press_away(show):
    story = tell(checked(gallery("fair-change-of-player")))
    first, second = map(frames, story.chapters)
    slight = min(mistakes(story, 1)[3:], key=lambda mark: mark.chosen.cost)
    grave = max(mistakes(story, 2), key=lambda mark: mark.chosen.cost)
    tab = show(story, {1: [slight], 2: [grave]}, PHONE)
    for x, step in [(300, 1), (300, 2), (30, 1)]:
        tab.tap("#felt", position={"x": x, "y": 100})
        assert_shows(tab, first[step])
    felt = "#felt"
    tab.drag_and_drop(
        felt, felt, source_position={"x": 250, "y": 9}, target_position={"x": 9, "y": 9}
    )
    assert_shows(tab, first[5])
    one, other = first[slight.decision.play + 2], second[grave.decision.play + 2]
    for frame in (one, other, one):
        tab.tap("#mark-on")
        assert_shows(tab, frame)
    tab.tap("#costliest button >> nth=0")
    assert tab.inner_text("#coach") == f"Coach: {grave.text}"


def test_another_card_is_played_out_by_the_rules_and_the_real_game_comes_back(show):
    story = tell(checked(gallery("fair-change-of-player")))
    marks, mistake = peoples_marks(story, RankCoach()), mistakes(story, 1)[5]
    tab, decision = show(story, marks, PHONE), mistake.decision
    assert "lost a hand" in tab.inner_text("#report")
    assert tab.locator("#losses .bars").count() == 4
    tab.tap(f"#losses .bars >> nth={decision.seat} >> button >> nth={decision.trick}")
    cost = mistake.chosen.cost
    assert f"{cost:.1f} · {2 * cost:.1f}" in tab.inner_text("#costs .chosen")
    tab.tap("#costs button >> nth=0")
    assert "is best" in tab.inner_text("#coach")
    tab.fill("#step", "53")
    tried = decision.hand
    for card in mistake.hindsight[0].line:
        tried = tried.play(card)
    assert tab.locator(".plate .points").all_inner_texts() == [f"+{each}" for each in tried.taken]
    assert shown(tab, "#trick .card") == set(map(str, tried.public.tricks[-1].cards))
    tab.tap("#real")
    assert_shows(tab, frames(story.chapters[0])[decision.play + 2])


def test_the_card_that_was_played_stays_in_view_among_many_costs(show):
    story = tell(checked(gallery("fair-change-of-player")))
    worst = max(mistakes(story, 1), key=lambda each: each.analysis.choices.index(each.chosen))
    tab, decision = show(story, peoples_marks(story, RankCoach()), PHONE), worst.decision
    tab.tap(f"#losses .bars >> nth={decision.seat} >> button >> nth={decision.trick}")
    strip, chosen = (tab.locator(each).bounding_box() for each in ("#costs", "#costs .chosen"))
    assert chosen["x"] + chosen["width"] <= strip["x"] + strip["width"] + 1


def test_a_brief_mark_has_each_cards_cost_and_the_reason_for_a_mistake(show):
    story = tell(checked(gallery("fair-change-of-player")))
    mistake = mistakes(story, 1)[5]
    tab = show(story, answered_marks(story, RankCoach().analyse), PHONE)
    tab.tap(
        f"#losses .bars >> nth={mistake.decision.seat} >> button >> nth={mistake.decision.trick}"
    )
    costs = [f"{choice.cost:.1f}" for choice in mistake.analysis.choices]
    assert tab.locator("#costs small").all_inner_texts() == costs
    assert tab.inner_text("#coach") == f"Coach: {mistake.text}"
    assert "hindsight" not in tab.inner_text("#marks")


def test_scrubbing_rewrites_the_address_once(show):
    tab = show(tell(checked(gallery("fair-change-of-player"))))
    before = tab.evaluate("""() => {
        window.rewrites = 0;
        const rewrite = history.replaceState.bind(history);
        const slider = document.getElementById('step');
        history.replaceState = (...how) => { rewrites += 1; rewrite(...how); };
        for (let move = 0; move <= 120; move++) {
            slider.value = move % 50;
            slider.dispatchEvent(new Event('input'));
        }
        return rewrites;
    }""")
    tab.wait_for_url("**#1.20")
    assert (before, tab.evaluate("rewrites")) == (0, 1)


@pytest.mark.parametrize("size", [(360, 640), (320, 568), (640, 360)], ids=str)
def test_a_small_phone_shows_the_trick_and_the_controls_together(show, size):
    story = tell(checked(gallery("fair-change-of-player")))
    tab = show(story, size={"width": size[0], "height": size[1]})
    tab.keyboard.press("ArrowRight")
    tab.keyboard.press("Shift+ArrowRight")
    seen = """all => all.filter(each => {
        const box = each.getBoundingClientRect();
        return each.contains(document.elementFromPoint(box.x + 9, box.bottom - 12));
    }).length"""
    assert tab.eval_on_selector_all("#trick .card, #card-on, #play", seen) == 6


@pytest.mark.slow
def test_the_page_plays_itself_until_it_is_touched(show, tab):
    story = tell(checked(gallery("fair-standard")))
    tab.emulate_media(reduced_motion="no-preference")
    show(story).wait_for_url("**#1.*")
    tab.emulate_media(reduced_motion="reduce")
    assert tab.inner_text("#play") == "Pause"
    tab.fill("#step", "51")
    assert tab.inner_text("#play") == "Play"
    tab.click("#play")
    tab.wait_for_url("**#1.53")
    assert tab.inner_text("#play") == "Play"


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_names_stay_text_and_the_page_fits(show, size):
    story = tell(renamed(checked(continued("Ada", "Y", "Z")), *HOSTILE))
    tab = show(story, size=size)
    assert tab.locator(".plate b").all_inner_texts() == list(HOSTILE)
    assert all(name in tab.inner_text(".players") for name in HOSTILE)
    assert tab.locator("#x").count() == 0
    assert tab.evaluate("document.documentElement.scrollWidth") == size["width"]
    corners = """all => all.filter(card => {
        const box = card.children[1].getBoundingClientRect();
        return card.contains(document.elementFromPoint(box.x + box.width / 2, box.y + 5));
    }).length"""
    tab.evaluate("document.getElementById('replay').scrollIntoView()")
    assert tab.eval_on_selector_all(".fan .card", corners) == 51
