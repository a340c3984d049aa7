import pytest
from hypothesis import given
from hypothesis import strategies as st

from p2p_hearts.wire.text import clean


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("<3", "<3"),
        ("王小明", "王小明"),
        ("\x1b[2J\x9b", "[2J"),
        (" a\r\n\u2028b ", "a b"),
        ("\u202eA\u200bd\ufeffa\u3164", "Ada"),
        ("e" + "\u0301" * 9, "e\u0301\u0301"),
    ],
)
def test_text_stays_text(text, cleaned):
    assert clean(text, 20) == cleaned


@given(st.text())
def test_cleaning_twice_changes_nothing_more(text):
    once = clean(text, 20)
    assert clean(once, 20) == once and len(once) <= 20
