import difflib
import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from p2p_hearts.net.code import WORDS, BadCode, TableCode


@pytest.mark.parametrize(
    "text", ["7-maple-otter", " 7 Maple  OTTER\n", "7–maple–otter", "07maple_otter."]
)
def test_a_code_is_read_however_it_is_typed(text):
    assert TableCode.parse(text) == TableCode(7, ("maple", "otter"))


def test_a_bare_number_is_an_open_table():
    assert TableCode.parse("7").is_open
    assert str(TableCode.fresh(is_open=True)).isdecimal()


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("7-mapel-otter", 'Did you mean "maple"'),
        ("7-qqqqq-otter", "spell it"),
        ("7-maple", "a number and two words"),
        ("maple-otter", "a number and two words"),
        ("", "a number and two words"),
        ("0-maple-otter", "from 1 to 999"),
        ("9" * 5000, "from 1 to 999"),
    ],
)
def test_a_bad_code_is_explained(text, advice):
    with pytest.raises(BadCode, match=advice):
        TableCode.parse(text)


@given(st.text() | st.text("7-maple\x1b otter²"))
def test_any_text_is_a_code_or_a_printable_refusal(text):
    try:
        code = TableCode.parse(text)
    except BadCode as error:
        assert "\x1b" not in str(error) and "\n" not in str(error)
    else:
        assert TableCode.parse(str(code)) == code


def test_a_fresh_code_avoids_numbers_in_use_and_stays_short_while_it_can():
    assert TableCode.fresh(taken=set(range(1, 100)) - {42}).number == 42
    assert TableCode.fresh(taken=range(1, 100)).number > 99
    assert TableCode.fresh(taken=range(1000)).number in range(1, 1000)


def test_the_words_stay_out_of_a_repr():
    assert "maple" not in repr(TableCode(7, ("maple", "otter")))


def test_no_slip_of_one_letter_turns_a_word_into_another():
    assert len(set(WORDS)) == len(WORDS) >= 256
    for one, other in itertools.combinations(WORDS, 2):
        if len(one) == len(other):
            assert sum(a != b for a, b in zip(one, other, strict=True)) > 1, (one, other)
        elif abs(len(one) - len(other)) == 1 and len(set(one) ^ set(other)) < 2:
            assert sum(line[0] != " " for line in difflib.ndiff(one, other)) > 1, (one, other)
