"""The night's page, and the memory of checked files that makes it quick."""

import base64
import json
import random
import re
import zlib

import pytest

import p2p_hearts as hearts
from p2p_hearts.advice import Analysis, ChoiceCost
from p2p_hearts.api import transcript_files
from p2p_hearts.api.analysis import KeptCoach
from p2p_hearts.bots import ExpertCoach
from p2p_hearts.review import night_page
from p2p_hearts.review.coaching import choices_of, mark
from p2p_hearts.review.highlights import highlights
from p2p_hearts.review.ranking import checked_file, rank
from p2p_hearts.review.report import tell
from p2p_hearts.review.story import frames
from tests.review.games import HOSTILE, RankCoach, checked, cut, gallery, renamed, true_game
from tests.review.nights import invented_night
from tests.review.test_page import PHONE, tab  # noqa: F401
from tests.table.gallery import FOLDER


def page_of(games, answer=lambda *_: None):
    told = {result.ending: night_page.tell_game(found, answer) for result, found in games}
    return night_page.page(rank([result for result, _ in games], {}), told)


def judged_seats(page):
    """For each hand in a night's page, the seats whose costs it has."""
    pieces = json.loads(re.search(r'<script id="replays"[^>]*>(.*?)</script>', page)[1])["pieces"]
    text = "".join(zlib.decompress(base64.b64decode(each), -15).decode() for each in pieces)
    hands = json.loads(re.search(r'<script id="hands"[^>]*>(.*?)</script>', text)[1])
    return [{seat for _, seat, *_ in hand["marks"]} for hand in hands]


def wordy_answer(view, names, asked, chance=random.Random(0)):  # noqa: B008
    """As hard to compress as the coach's answers, with a mistake in every other choice."""
    options = [asked, *(chance.sample(view.cards, 3) for _ in range(5))] if asked else None
    choices = []
    for cards in options or [[card] for card in view.legal]:
        one, other, kept = (card.pretty for card in chance.sample(view.rules.deck, 3))
        low, high = chance.sample(range(100), 2)
        reason = (
            f"The {one} keeps the {kept}, for {low / 10} points. After the {one} you take the "
            f"queen in {low}% of deals, after the {other} in {high}%."
        )
        choices.append(ChoiceCost(tuple(cards), round(2 * chance.random(), 2), 0.1, reason))
    return Analysis(tuple(sorted(choices, key=lambda choice: choice.cost)))


@pytest.fixture
def proofs(run, monkeypatch):
    """The files whose proofs have been checked."""
    seen, audit = [], transcript_files.audit

    def counting(file, spread):
        seen.append(file.name)
        return audit(file, spread)

    monkeypatch.setattr(transcript_files, "audit", counting)
    return seen


def test_a_file_is_proved_once_but_verify_always_proves(run, proofs, tmp_path):
    first = run("standings", true_game(), true_game(), "--json").out
    assert len(proofs) == 1
    assert run("standings", ".", "--json").out == first
    assert run("standings", ".", "--html", "night.html", "--no-coach").status == 0
    assert (tmp_path / "night.html").read_bytes() == hearts.night_page(".")
    assert hearts.standings(".").as_json() == json.loads(first)
    assert len(proofs) == 1
    run("verify", ".")
    assert len(proofs) == 2


def test_the_page_has_the_costs_that_are_kept_and_the_command_works_out_the_rest(
    run, tmp_path, monkeypatch
):
    monkeypatch.setattr(ExpertCoach, "analyse", RankCoach.analyse)

    def written(*options):
        assert run("standings", true_game(), "--html", "night.html", *options).status == 0
        return judged_seats((tmp_path / "night.html").read_text("utf-8"))

    (chapter,) = tell(checked(true_game())).chapters
    first, second, *_ = chapter.people
    assert written("--no-coach") == [set()]
    for decision in choices_of(chapter, [first]) + choices_of(chapter, [second])[:-1]:
        mark(decision, KeptCoach())
    assert written("--no-coach") == [{first}]
    assert written() == [set(chapter.people)]
    assert judged_seats(hearts.night_page(".").decode()) == [set(chapter.people)]


def test_a_changed_file_is_proved_again(run):
    assert json.loads(run("standings", true_game(), "--json").out)["games"] == 1
    altered = true_game()[:-1] + bytes([true_game()[-1] ^ 1])
    assert json.loads(run("standings", altered, "--json").out)["games"] == 0


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-9], lambda _: b"[]"])
def test_a_damaged_memory_is_as_good_as_none(run, home, damage):
    first = run("standings", true_game(), "--json").out
    entries = list((home / "checked").iterdir())
    for entry in entries:
        entry.write_bytes(damage(entry.read_bytes()))
    assert entries
    assert run("standings", true_game(), "--json").out == first


def test_the_page_never_replaces_a_transcript(run, tmp_path):
    result = run("standings", true_game(), "--html", "0.hearts")
    assert (result.status, (tmp_path / "0.hearts").read_bytes()) == (2, true_game())


def test_a_file_that_does_not_count_is_named_without_its_folder(run, tmp_path):
    run("standings", true_game(), cut(true_game(), 4))
    page = hearts.night_page(tmp_path).decode()
    assert "1.hearts: The game stops" in page
    assert tmp_path.name not in page


def test_a_moment_leads_to_the_frame_that_shows_it():
    told = [
        (each, chapters[each.hand - 1])
        for chapters in (tell(found).chapters for _, found in invented_night(8, 2))
        for each in highlights(chapters)
        if each.title == "Ouch"
    ]
    assert told
    for highlight, chapter in told:
        trick = frames(chapter)[highlight.step].trick
        assert "QS" in map(str, trick.cards)
        assert highlight.text.startswith(chapter.names[trick.winner])


def test_a_moon_is_a_moment():
    (moon,) = [h for h in highlights(tell(checked(gallery("fair-moon"))).chapters) if h.weight > 99]
    assert moon.text.endswith(" shot the moon.")


@pytest.mark.slow
def test_several_processes_find_what_one_does(tmp_path, monkeypatch):
    monkeypatch.setattr(transcript_files, "_POOL_BYTES", 0)
    files = [FOLDER / f"{name}.hearts" for name in ("fair-minority", "cheating-revoke", "absent")]
    shown = []
    reports = hearts.verify_all(files, shown.append, processes=2)
    assert [each.as_json() for each in reports] == [hearts.verify(f).as_json() for f in files]
    assert shown == sorted(shown)
    assert shown[-1] == 1
    ranked = hearts.standings(files, solo=True, home=tmp_path / "a", processes=2)
    assert ranked == hearts.standings(files, solo=True, home=tmp_path / "b")


@pytest.mark.slow
def test_the_largest_night_fits_a_phone_and_its_replays_play(tab, tmp_path):  # noqa: F811
    games, heard = invented_night(24, 5), []
    (path := tmp_path / "night.html").write_text(page_of(games, wordy_answer), encoding="utf-8")
    assert path.stat().st_size < 2_000_000
    for event in ("request", "console"):
        tab.on(event, lambda each: heard.append(getattr(each, "url", each)))
    tab.set_viewport_size(PHONE)
    tab.goto(path.as_uri())
    assert tab.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert (tab.locator(".chart g").count(), tab.locator(".games button").count()) == (24, 30)
    moment = tab.locator(".moments li", has_text="dropped the queen").first
    name = moment.locator("b").inner_text().split()[0]
    moment.locator("button").click()
    replay = tab.frame_locator("iframe")
    replay.locator("#felt .card").first.wait_for()
    assert f"{name} takes the trick" in replay.locator("body").inner_text()
    tab.click("#back")
    tab.locator("iframe").wait_for(state="detached")
    assert heard == [path.as_uri()]


@pytest.mark.slow
def test_names_stay_text_and_any_text_unpacks(tab, tmp_path):  # noqa: F811
    found = renamed(checked(true_game()), *HOSTILE)
    result = checked_file(found, bytes(32)).result
    (path := tmp_path / "night.html").write_text(page_of([(result, found)]), encoding="utf-8")
    tab.goto(path.as_uri())
    assert sorted(tab.locator("td.name").all_inner_texts()) == sorted(HOSTILE)
    assert tab.locator("#x").count() == 0
    noise = "".join(chr(code) for code in random.Random(1).choices(range(0x80, 0xD000), k=40_000))
    for text in ("", "a" * 100_000, noise, noise[:9000] * 3):
        assert tab.evaluate("(piece) => unpack(piece)", night_page.compressed(text)) == text
