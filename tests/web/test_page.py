"""The page in a real browser, at a table whose deal is fixed."""

import pytest

from p2p_hearts.peer.commands import Answer, GoOn, Leave, Pause, Say
from p2p_hearts.present.paces import PACES
from p2p_hearts.web.views.party import podium
from tests.console.company import UNTIMED, Company, Moonlit
from tests.web.boards import scenes
from tests.web.phone import LAPTOP, ON_ITS_SIDE, UPRIGHT

pytestmark = pytest.mark.slow
HOSTILE = ("Ada", "<img src=x>", "W" * 20, "王小明", "Eve", "Flo")
HIDDEN_CORNERS = """all => all.filter(card => {
    const box = card.querySelector('text').getBoundingClientRect();
    return !card.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
}).map(card => card.dataset.card)"""
OFF_SCREEN = """all => all.filter(each => {
    const { left, top, right, bottom } = each.getBoundingClientRect();
    return left < 0 || top < 0 || right > innerWidth || bottom > innerHeight;
}).map(each => each.textContent)"""
NARROWEST_PX = """all => {
    const xs = all.map(card => parseFloat(card.style.getPropertyValue('--x')));
    return Math.min(...xs.slice(1).map((x, index) => x - xs[index]).filter(step => step > 0));
}"""
SMALL, SMALL_ON_ITS_SIDE = {"width": 320, "height": 568}, {"width": 568, "height": 320}
# Calls a function of one of the page's own modules.


def answers(show):
    return [list(map(str, each.cards)) for each in show.company.ada.sent_of(Answer)]


def to_a_hard_choice(ada):
    """Plays until some cards may go and others may not."""
    ada.take_turn()
    ada.await_turn()
    while not (ada.cards(".barred") and ada.page.locator("#trick .card").count()):
        ada.take_turn()
        ada.await_turn()


def test_a_dimmed_card_says_why_and_no_slip_plays_a_card(stage, phone):
    show, ada = stage(Company(*UNTIMED, seed=3)), phone()
    ada.page.add_init_script("let time = 0; performance.now = () => time; wait = n => time += n")
    to_a_hard_choice(ada.join(show.url))
    legal = [str(card) for card in show.company.ada.game.question.view.legal]
    assert sorted(ada.cards(":not(.barred)")) == sorted(legal)
    before = answers(show)
    ada.touch(ada.cards(".barred")[0])
    ada.sees("You must follow")
    ada.page.evaluate("wait(5000)")
    ada.touch(legal[0])
    ada.touch(legal[0])
    ada.say("still mine")
    assert answers(show) == before and legal[0] in ada.cards("[aria-pressed=true]")
    ada.page.evaluate("wait(500)")
    ada.touch(legal[0])
    show.await_(lambda: answers(show) == [*before, legal[:1]])


@pytest.mark.parametrize("seats", [3, 4, 6])
def test_names_stay_text_and_everything_fits(stage, phone, seats):
    show = stage(Company(*UNTIMED, f"seats={seats}", people=3, names=HOSTILE))
    ada = phone().join(show.url)
    ada.await_turn()
    show.send(Say("<script>alert(1)</script>"), seat=1)
    ada.sees("<script>alert(1)</script>")
    assert set(HOSTILE[:3]) <= set(ada.page.locator(".seat .name").all_inner_texts())
    assert ada.page.locator("body img, body script").count() == 0
    for size in (SMALL, UPRIGHT, SMALL_ON_ITS_SIDE, ON_ITS_SIDE, LAPTOP):
        ada.resize(size)
        assert ada.page.eval_on_selector_all("#hand .card", HIDDEN_CORNERS) == []
        assert ada.page.eval_on_selector_all(".seat, #dock, .tool", OFF_SCREEN) == []
        assert ada.page.eval_on_selector_all("#hand .card", NARROWEST_PX) >= 27


def test_a_hint_and_its_buttons_fit_beside_the_table(stage, phone):
    ada = phone().join(stage(Company(*UNTIMED, seed=3)).url)
    ada.await_turn()
    ada.press("Hint")
    ada.sees("Plan:")
    for size in (SMALL, UPRIGHT, SMALL_ON_ITS_SIDE, ON_ITS_SIDE, LAPTOP):
        ada.resize(size)
        assert ada.page.eval_on_selector_all(".seat, #prompt, #dock .button", OFF_SCREEN) == []
        bar, prompt = (ada.page.locator(id).bounding_box() for id in ("#bar", "#prompt"))
        assert bar["y"] + bar["height"] <= prompt["y"], size


def test_a_hand_is_played_by_keyboard_and_told_to_a_screen_reader(stage, phone):
    show = stage(Company(*UNTIMED, seed=3))
    ada = phone(LAPTOP, has_touch=True).join(show.url)
    ada.await_turn()
    first = ada.cards()[:3]
    for key in ["ArrowRight", "Enter"] * 3 + ["p"]:
        ada.page.keyboard.press(key)
    ada.sees("Your turn")
    assert answers(show) == [first]
    told = ada.page.locator("#table").aria_snapshot()
    assert 'toolbar "Your cards"' in told and "passed to you" in told and "total 0" in told
    assert "of clubs" in ada.page.inner_text("#spoken")
    ada.page.keyboard.press("i")
    ada.sees("Hint:")
    (hinted,) = ada.cards("[aria-pressed=true]")
    ada.press("Why not?")
    ada.sees(" is best.")
    ada.page.keyboard.press("p")
    show.await_(lambda: answers(show) == [first, [hinted]])


def test_cards_travel_unless_motion_is_reduced_and_a_turn_buzzes(stage, phone, monkeypatch):
    monkeypatch.setitem(PACES, "normal", 0.3)
    spy = """moved = []; buzzes = 0; navigator.vibrate = () => buzzes++;
        const animate = Element.prototype.animate;
        Element.prototype.animate = function (...how) {
            moved.push(this.parentElement?.id); return animate.apply(this, how);
        }"""
    for motion, travels in (("no-preference", 8), ("reduce", 0)):
        ada = phone(reduced_motion=motion)
        ada.page.add_init_script(spy)
        ada.join(stage(Moonlit()).url).take_turn()
        ada.await_turn()
        assert ada.page.evaluate("moved").count("trick") == travels
        assert ada.page.evaluate("buzzes") == 2
        ada.press("Last trick")
        ada.sees("Taken by Ada.")


def test_the_moon_rises_over_the_score_sheet(stage, phone):
    ada = phone().join(stage(Moonlit()).url)
    ada.play_hand()
    ada.sees("You shot the moon!")
    assert ada.page.is_visible("#sheet .moon")
    assert ada.page.locator("#sheet tfoot td").all_inner_texts() == ["0", "26", "26", "26"]
    ada.press("Last trick")
    ada.sees("Taken by Ada.")
    ada.press("Close")
    ada.press("Next hand")
    ada.page.wait_for_selector("#sheet", state="hidden")
    assert len(ada.cards()) == 13


def test_the_offer_to_go_on_is_answered_with_its_number(stage, phone):
    show = stage(Company(*UNTIMED, people=3))
    ada = phone().join(show.url)
    ada.await_turn()
    show.send(Leave(), seat=1)
    ada.sees("Go on without Bo?")
    number = show.company.ada.last.room.poll.number
    ada.press("Forgive and go on")
    show.await_(lambda: show.company.ada.sent_of(GoOn) == [GoOn(True, number)])


def test_a_reload_and_the_back_button_keep_the_seat_and_a_second_tab_takes_it(stage, phone):
    show = stage(Company(*UNTIMED, people=2))
    ada = phone().join(show.url)
    ada.await_turn()
    cards, first = ada.cards(), ada.page
    for come_back in (
        first.reload,
        lambda: (first.goto(show.url.replace("#", "tv#")), first.go_back()),
    ):
        come_back()
        ada.await_turn()
        assert ada.cards() == cards
    second = ada.new_tab()
    second.goto(show.url)
    ada.sees("Open in another tab")
    second.wait_for_selector("#confirm")
    ada.press("Play here")
    second.get_by_text("Open in another tab").wait_for()
    assert ada.take_turn() == cards[:3]


def test_a_scattered_pass_goes_in_the_order_picked(stage, phone):
    show = stage(Company(*UNTIMED, "passing=scatter", people=4))
    ada = phone().join(show.url)
    ada.await_turn()
    picks = [ada.cards()[index] for index in (9, 0, 4)]
    for card, name in zip(picks, ("Bo", "Cy", "Di"), strict=True):
        ada.sees(f"Pick for {name}")
        ada.touch(card)
        assert ada.cards(f"[data-target={name}]") == [card]
    ada.touch(picks[0])
    ada.sees("Pick for Bo")
    assert [ada.cards(f"[data-target={name}]") for name in ("Cy", "Di")] == [picks[1:2], picks[2:]]
    picks[0] = ada.cards()[2]
    ada.touch(picks[0])
    ada.page.tap("#confirm")
    show.await_(lambda: list(map(str, show.company.ada.game.passed)) == picks)


def test_the_shooter_chooses_how_the_moon_counts(stage, phone):
    ada = phone().join(stage(Moonlit("moon=choose")).url)
    ada.play_hand()
    ada.press("Take 26 off")
    ada.sees("You chose to take 26 off")
    assert ada.page.locator("#sheet tfoot td").all_inner_texts() == ["-26", "0", "0", "0"]


def test_picks_outlast_a_pause_and_go_when_the_timer_passes(stage, phone):
    show = stage(Company("pass-timer=300", "play-timer=0", "partners=on", people=2))
    ada = phone().join(show.url)
    ada.await_turn()
    picks = ada.cards()[:2]
    for card in picks:
        ada.touch(card)
    show.send(Pause(True), seat=1)
    ada.sees("Paused by Bo")
    ada.press("Go on")
    ada.sees("Pick 1 more")
    assert ada.cards("[aria-pressed=true]") == picks
    show.skip(400, lambda: show.company.ada.game.received)
    ada.sees("Pick a card")
    assert set(picks) <= set(ada.cards()) and ada.cards("[aria-pressed=true]") == []
    ada.take_turn()
    ada.press("Scores")
    heads = ada.page.locator("#panel thead th").all_inner_texts()
    assert heads[1].split()[:2] == ["You", "&"] and heads[3].split()[1:] == ["&", "You"]


def test_a_long_sheet_is_legible_and_keeps_its_place_while_it_counts_down(
    stage, phone, monkeypatch
):
    ada = phone(SMALL).join(stage(Company(*UNTIMED)).url)
    ada.await_turn()
    rows = [[str(hand), "-26 ☾", *["26"] * 5] for hand in range(1, 30)]
    head, foot = ["hand", *HOSTILE], ["total", *["140"] * 6]
    grid = {"head": head, "notes": [], "rows": rows, "foot": foot, "marked": [1]}

    def count(left):
        offer = {"id": "ready", "label": f"Next hand ({left})"}
        sheet = {"open": True, "title": "Hand 29", "lines": [], "links": [], "offers": [offer]}
        monkeypatch.setattr("p2p_hearts.web.guest.sheet", lambda *_: sheet | {"grid": grid})
        ada.sees(offer["label"])

    count(9)
    button = ada.page.query_selector("[data-offer=ready]")
    ada.page.eval_on_selector("#sheet .scroll", "list => list.scrollTop = 200")
    count(8)
    assert ada.page.eval_on_selector("#sheet .scroll", "list => list.scrollTop") == 200
    assert button.inner_text() == "Next hand (8)"
    cut = "all => all.filter(cell => cell.scrollWidth > cell.clientWidth).length"
    assert ada.page.eval_on_selector_all("#sheet td", cut) == 0


def test_nothing_in_the_open_menu_moves_and_leaving_is_asked_in_the_page(stage, phone):
    show = stage(Company(*UNTIMED, people=2))
    ada = phone().join(show.url)
    ada.await_turn()
    ada.press("Menu")
    leave = ada.page.locator("[data-offer=leave]")
    place = leave.bounding_box()
    show.send(Pause(True), seat=1)
    ada.page.wait_for_selector("#panel [data-offer=pause]:disabled")
    assert leave.bounding_box() == place
    leave.tap()
    ada.press("Cancel")
    ada.say("still here")
    ada.choose("Leave")
    assert ada.page.inner_text("#sure-text").startswith("Leave")
    ada.page.tap("#sure-yes")
    ada.page.wait_for_selector("#door")


def test_the_seat_is_remembered_where_storage_cannot_be_written(stage, phone):
    ada = phone()
    ada.page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full') }")
    ada.join(stage(Company(*UNTIMED)).url).await_turn()
    ada.page.evaluate("dispatchEvent(new Event('online'))")
    ada.say("the same seat")
    assert ada.page.is_hidden("#door")


def test_the_night_ends_on_a_podium_that_fits(stage, phone):
    show, view = stage(Company(*UNTIMED)), scenes(6, names=HOSTILE)["podium"]
    show.in_room, show.room = True, lambda offers: podium(view)
    ada = phone(SMALL).join(show.url)
    ada.sees("1st")
    placed = [each.name for each in view.standings if each.rank <= 3]
    assert ada.page.locator(".steps b").all_inner_texts() == placed
    assert ada.page.eval_on_selector_all(".steps b, .step", OFF_SCREEN) == []
