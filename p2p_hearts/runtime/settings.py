"""`settings.toml`: the player's name, look, pace and favourite house rules."""

import json
import os
import re
import tomllib
import unicodedata
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from p2p_hearts.errors import FileTrouble
from p2p_hearts.levels import LEVELS
from p2p_hearts.present.paces import PACES
from p2p_hearts.rules import BadRule, Rules
from p2p_hearts.runtime.disk import replace_privately
from p2p_hearts.system import cause_and_cure
from p2p_hearts.wire.text import MAX_NAME_CHARS, clean

MAX_CHARS = 64 * 1024
CHOICES = {
    "pace": tuple(PACES),
    "background": ("auto", "dark", "light"),
    "level": LEVELS,
}
_SWITCHES = ("four-colour", "bell", "ascii", "plain")
_KEYS = ("name", *CHOICES, *_SWITCHES, "rules")
_NOT_UTF_8 = (
    "is not saved as UTF-8 text. Open it in your editor, choose Save As, and pick the encoding "
    "UTF-8; or delete it, to start from the defaults."
)
_HEADING = "# Settings of p2p-hearts. The start screen changes them too."


class BadSettings(FileTrouble, ValueError):
    """Settings that cannot be used. The message names the file, any line, and the cure."""


@dataclass(frozen=True)
class Settings:
    name: str | None = None
    pace: str = "normal"
    background: str = "auto"
    level: str = "normal"
    four_colour: bool = False
    bell: bool = True
    ascii: bool = False
    plain: bool = False
    rules: Rules = Rules()  # noqa: RUF009 (Rules are frozen)
    rule_words: tuple[str, ...] = field(default=(), compare=False)  # with any standard values


def load_settings(path: Path) -> Settings:
    """Read the file, or give the defaults if there is none. Raises `BadSettings`."""
    return _parse(path, _read_text(path))


def save_settings(path: Path, **changes: Any) -> None:
    """Change only these values, keeping comments and order. A file with a mistake is left alone."""
    text = _read_text(path)
    old = _parse(path, text)
    changes = {name: value for name, value in changes.items() if value != getattr(old, name)}
    if not changes:
        return
    import tomlkit  # slow to import, and only saving needs it

    document = tomlkit.parse(f"{text or _HEADING}\n")
    as_written = {_usual(key): key for key in document}
    for name, value in changes.items():
        key = _usual(name)
        value = list(value.words()) if key == "rules" else "" if value is None else value
        document[as_written.get(key, key)] = value
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _write(path.resolve(), tomlkit.dumps(document).replace("\n", os.linesep).encode())
    except OSError as error:
        raise BadSettings(f"{path} cannot be saved {cause_and_cure(error)}.") from error


def _write(path: Path, data: bytes) -> None:
    try:
        replace_privately(path, data)
    except PermissionError:  # Windows lets a file that is being read be written, but not replaced
        path.write_bytes(data)


def _read_text(path: Path) -> str:
    """The file as text, with or without Notepad's mark and line ends. Empty if there is none."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_CHARS + 1)
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError as error:
        cause = cause_and_cure(error, reading=True)
        raise BadSettings(f"{path} cannot be read {cause}.") from error
    except UnicodeError as error:
        raise BadSettings(f"{path} {_NOT_UTF_8}") from error
    if "\0" in text:
        raise BadSettings(f"{path} {_NOT_UTF_8}")
    if len(text) > MAX_CHARS:
        raise BadSettings(f"{path} is over {MAX_CHARS // 1024} KB. Mend or delete it.")
    # TOML has no place for these, which pasting from a web page and joining files leave behind.
    return text.replace("\xa0", " ").strip("\ufeff\x1a").rstrip("\n")


def _parse(path: Path, text: str) -> Settings:
    """Read the settings in `text`, or raise `BadSettings` with the line of the first mistake."""
    lines = text.split("\n")
    try:
        table = tomllib.loads(f"{text}\n")
    except (ValueError, RecursionError) as error:
        found = re.search(r"line (\d+)", str(error))
        number = min(int(found[1]) if found else len(lines), len(lines))
        raise BadSettings(
            f"{path}, line {number}: cannot read `{clean(lines[number - 1], 60)}`. "
            'Give each setting once, with words in straight quotes: pace = "fast".'
        ) from error
    settings = Settings()
    for written, value in table.items():
        key = _usual(written)
        try:
            settings = replace(settings, **{key.replace("-", "_"): _checked(key, value)})
        except (BadSettings, BadRule) as error:
            starts = (line.lstrip(" \t[\"'").startswith(written) for line in lines)
            number = next((n for n, found in enumerate(starts, start=1) if found), len(lines))
            raise BadSettings(f"{path}, line {number}: {error}") from error
        if key == "rules":
            settings = replace(settings, rule_words=tuple(value))
    return settings


def _usual(key: str) -> str:
    return key.lower().replace("_", "-").replace("color", "colour")


def _checked(key: str, value: object) -> Any:
    shown = clean(json.dumps(value, default=str, ensure_ascii=False), 40)
    if key in CHOICES:
        if isinstance(value, str) and value.strip().lower() in CHOICES[key]:
            return value.strip().lower()
        raise BadSettings(f"{key} cannot be {shown}. Use one of {', '.join(CHOICES[key])}.")
    if key in _SWITCHES:
        if isinstance(value, bool):
            return value
        raise BadSettings(f"{key} cannot be {shown}. Write true or false, without quotes.")
    if key == "name":
        if isinstance(value, str):
            # A name has one key, however its accents are saved.
            return clean(unicodedata.normalize("NFC", value), MAX_NAME_CHARS) or None
        raise BadSettings(f'name cannot be {shown}. Put it in quotes: name = "Ada".')
    if key == "rules":
        if isinstance(value, list) and all(isinstance(word, str) for word in value):
            return Rules.parse(value)
        raise BadSettings(f'rules cannot be {shown}. Write a list: rules = ["to=50"].')
    from difflib import get_close_matches

    close = get_close_matches(key, _KEYS, n=1)
    cure = f"Did you mean {close[0]}?" if close else f"The settings are {', '.join(_KEYS)}."
    raise BadSettings(f"there is no setting {clean(key, 40)}. {cure}")
