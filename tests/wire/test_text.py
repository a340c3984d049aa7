import pytest
from hypothesis import given
from hypothesis import strategies as st

from p2p_hearts.table.keyring import lasting_signer
from p2p_hearts.wire.text import clean, distinct_name, printable
from tests.table.second.encoding import cleaned as as_specified

SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
SHAPED = ["❤️", "🤷\u200d♀️", "👩\u200d🎨", "1️⃣", "🏳️\u200d🌈", "👩🏽\u200d💻", SCOTLAND, "می\u200cرود"]
PIECES = st.sampled_from([*SHAPED, *"".join(SHAPED), *"a \u0301\u200b\ufe0e"])


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("<3", "<3"),
        ("王小明", "王小明"),
        ("\x1b[2J\x9b", "[2J"),
        (" a\r\n\u2028b ", "a b"),
        ("\u202eA\u200bd\ufeffa\u3164", "Ada"),
        ("A\u200dd\ufe0fa\U000e0061", "Ada"),
        ("\u200d👩\u200d \ufe0f 🎨", "👩 🎨"),
        ("❤\ufe0f\ufe0f\ufe0f", "❤\ufe0f"),
        ("🏴\U000e0068\U000e0069\U000e007f", "🏴"),
        ("x" * 18 + "👩\u200d🎨", "x" * 18 + "👩"),
        ("e" + "\u0301" * 9, "e\u0301\u0301"),
    ],
)
def test_text_stays_text(text, cleaned):
    assert clean(text, 20) == cleaned


@given(st.text() | st.lists(PIECES).map("".join))
def test_cleaning_twice_changes_nothing_more(text):
    once = clean(text, 20)
    assert clean(once, 20) == once and len(once) <= 20


@pytest.mark.parametrize("sign", SHAPED)
def test_emoji_and_joined_writing_stay_as_typed(sign):
    assert clean(f"Ada {sign}", 20) == printable(f"Ada {sign}") == f"Ada {sign}"


@given(st.lists(PIECES, max_size=12).map("".join))
def test_cleaning_is_as_the_specification_says(text):
    assert clean(text, 160) == as_specified(text)


def test_a_name_that_was_stored_without_its_joiners_is_the_same_person():
    stored, typed = "Ada ❤👩🎨", "Ada ❤️👩\u200d🎨"
    key = "2d1763ae9bb3535e"  # as 0.1.0 derived it
    assert lasting_signer(bytes(32), typed).key.hex().startswith(key)
    assert lasting_signer(bytes(32), stored).key.hex().startswith(key)
    assert distinct_name(typed, [stored]) == f"{typed} 2"


def test_a_numbered_name_fits_however_many_share_it():
    taken = []
    for _ in range(120):
        taken.append(distinct_name("Seventeen letters", taken))
    assert taken[-1] == "Seventeen letter 120" and len(set(taken)) == 120


@pytest.mark.parametrize("twin", ["Jose\u0301", "José\U000e0100", "Jo\u180bsé", "\uff2aosé"])
def test_a_name_that_is_only_spelt_another_way_in_unicode_is_taken(twin):
    assert distinct_name(twin, ["José"]) == f"{twin} 2"
