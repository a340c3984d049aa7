import tomllib
from dataclasses import fields
from pathlib import Path

import pytest

from p2p_hearts.console import look
from p2p_hearts.rules import Rules
from p2p_hearts.runtime.settings import (
    CHOICES,
    MAX_CHARS,
    BadSettings,
    Settings,
    load_settings,
    save_settings,
)

TEXT = """# mine
name = "Zoë"
pace = "fast"
rules = [
  "to=50",
  "jack-of-diamonds",
]
four-colour = true
"""
MEANT = Settings("Zoë", "fast", four_colour=True, rules=Rules(target=50, jack_of_diamonds=True))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "settings.toml"


def test_no_file_means_the_defaults(path):
    assert load_settings(path) == Settings()


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_byte_order_mark_and_line_ends_change_nothing(path, encoding, newline):
    path.write_text(TEXT, encoding=encoding, newline=newline)
    assert load_settings(path) == MEANT
    save_settings(path, pace="slow")
    assert path.read_text(encoding="utf-8") == TEXT.replace("fast", "slow")


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Ada", "utf-16"),
        ("Ada", "utf-16-le"),
        ("Ada", "utf-16-be"),
        ("Zoë", "cp1252"),
        ("Аня", "cp1251"),
        ("Łódź", "cp1250"),
        ("Νίκη", "cp1253"),
        ("王小明", "gbk"),
        ("あや", "cp932"),
    ],
)
def test_a_file_in_another_encoding_is_refused_and_never_rewritten(path, name, encoding):
    path.write_text(f'name = "{name}"', encoding=encoding)
    with pytest.raises(BadSettings, match=r"not saved as UTF-8.*Save As"):
        save_settings(path, pace="slow")
    assert list(path.parent.iterdir()) == [path]
    assert path.read_text(encoding=encoding) == f'name = "{name}"'


def test_saving_keeps_comments_and_the_spelling_of_keys(path):
    path.write_text('PACE = "fast"  # for the kids\n\n# the end\n')
    save_settings(path, pace="slow")
    assert path.read_text() == 'PACE = "slow"  # for the kids\n\n# the end\n'


def test_text_pasted_from_a_page_or_a_mac_is_read(path):
    path.write_text('name\xa0= "Zoe\u0308"', encoding="utf-8")
    assert load_settings(path).name == "Zoë"


def test_keys_and_values_may_be_spelt_loosely(path):
    path.write_text('Four_Color = true\nPACE = " Slow"')
    assert load_settings(path) == Settings(pace="slow", four_colour=True)


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ('pase = "fast"', "no setting pase. Did you mean pace?"),
        ('pace = "quick"', 'cannot be "quick". Use one of slow, normal, fast, instant'),
        ("pace = fast", "cannot read `pace = fast`"),
        ("name = “Ada”", "straight quotes"),
        ('bell = "no"', "true or false"),
        ("name = 7", "in quotes"),
        ('rules = "to=50"', "Write a list"),
        ('rules = ["jack-of-diamond"]', "Did you mean jack-of-diamonds?"),
        ("[look]", "no setting look"),
        ("ascii = false", "once"),
    ],
)
def test_a_mistake_is_named_with_its_line_and_the_file_is_kept(path, line, told):
    text = f"# mine\nascii = true\n{line}\nplain = true\n"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(BadSettings, match=r"settings\.toml, line 3") as refusal:
        load_settings(path)
    assert told in str(refusal.value)
    with pytest.raises(BadSettings):
        save_settings(path, name="Bo")
    assert path.read_text(encoding="utf-8") == text


@pytest.mark.parametrize("data", [b"#" * (MAX_CHARS + 1), b"a = " + b"[" * 9000, bytes(range(256))])
def test_what_is_no_settings_file_is_refused(path, data):
    path.write_bytes(data)
    with pytest.raises(BadSettings):
        load_settings(path)


def test_saving_changes_only_the_lines_concerned(path):
    path.write_text(TEXT, encoding="utf-8")
    save_settings(path, rules=Rules(seats=5), bell=False, pace="fast")
    assert path.read_text(encoding="utf-8").splitlines() == [
        "# mine",
        'name = "Zoë"',
        'pace = "fast"',
        'rules = ["seats=5"]',
        "four-colour = true",
        "bell = false",
    ]


@pytest.mark.parametrize("name", ['a "b" \\c', "王小明", "🂽", "# = [x]", None])
def test_any_name_comes_back_as_it_was_saved(path, name):
    save_settings(path, name="first")
    save_settings(path, name=name)
    assert load_settings(path).name == name


def test_a_folder_that_cannot_be_made_is_reported(path):
    path.write_text("")
    with pytest.raises(BadSettings, match="cannot be saved"):
        save_settings(path / "settings.toml", name="Bo")


def test_the_choices_are_those_of_the_console():
    assert CHOICES["background"] == look.BACKGROUNDS


def test_the_example_in_the_manual_is_read_and_has_every_setting(path):
    manual = Path(__file__).parents[2] / "docs" / "playing.md"
    example = manual.read_text(encoding="utf-8").split("```toml")[1].split("```")[0]
    path.write_text(example, encoding="utf-8")
    assert load_settings(path).rules == MEANT.rules
    keys = {key.replace("-", "_") for key in tomllib.loads(example)}
    assert keys == {field.name for field in fields(Settings)} - {"rule_words"}
