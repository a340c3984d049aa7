"""`settings.toml`: the player's name, look, pace and favourite house rules."""

import json
import os
import re
import tomllib
import unicodedata
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from p2p_hearts.rules import BadRule, Rules
from p2p_hearts.runtime.disk import replace_privately
from p2p_hearts.wire.text import MAX_NAME_CHARS, clean

MAX_BYTES = 64 * 1024
CHOICES = {
    "pace": ("slow", "normal", "fast", "instant"),
    "background": ("auto", "dark", "light"),
    "level": ("easy", "normal", "expert"),
}
_SWITCHES = ("four-colour", "bell", "ascii", "plain")
_KEYS = ("name", *CHOICES, *_SWITCHES, "rules")
_HEADING = "# Settings of p2p-hearts. The start screen changes them too."


class BadSettings(ValueError):
    """The message names the file, the line if there is one, and the cure."""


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
    """The defaults if there is no file."""
    return _parse(path, _read_lines(path))


def save_settings(path: Path, **changes: Any) -> None:
    """Rewrite only the lines of these fields. A file with a mistake in it is left as it is."""
    lines = _read_lines(path)
    old = _parse(path, lines)
    changes = {name: value for name, value in changes.items() if value != getattr(old, name)}
    if not changes:
        return
    lines = lines or [_HEADING]
    for name, value in changes.items():
        key = name.replace("_", "-")
        written = json.dumps(value.words() if key == "rules" else value or "", ensure_ascii=False)
        line = f"{key} = {str(value).lower() if key in _SWITCHES else written}"
        lines[_span(lines, key)] = [line]
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_privately(path, os.linesep.join([*lines, ""]).encode())
    except OSError as error:
        raise BadSettings(
            f"{path} cannot be saved ({error.strerror}). Check the disk and the folder."
        ) from error


def _read_lines(path: Path) -> list[str]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise BadSettings(
            f"{path} cannot be read ({error.strerror}). Mend or delete it."
        ) from error
    if len(data) > MAX_BYTES:
        raise BadSettings(f"{path} is over {MAX_BYTES // 1024} KB. Mend or delete it.")
    text = _decode(data).lstrip("\ufeff").rstrip("\x1a\r\n").replace("\xa0", " ")
    text = unicodedata.normalize("NFC", text)  # a name has one key, however its accents are saved
    return re.split(r"\r*\n|\r", text) if text else []


def _decode(data: bytes) -> str:
    """Notepad saves UTF-8, UTF-16 in either order, or the Windows code page."""
    if data[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return data.decode("utf-16", "replace")
    if 0 in data[:2]:
        return data.decode("utf-16-le" if data[0] else "utf-16-be", "replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def _parse(path: Path, lines: list[str]) -> Settings:
    try:
        table = tomllib.loads("\n".join([*lines, ""]))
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
            number = min(_span(lines, key).start + 1, len(lines))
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
            return clean(value, MAX_NAME_CHARS) or None
        raise BadSettings(f'name cannot be {shown}. Put it in quotes: name = "Ada".')
    if key == "rules":
        if isinstance(value, list) and all(isinstance(word, str) for word in value):
            return Rules.parse(value)
        raise BadSettings(f'rules cannot be {shown}. Write a list: rules = ["to=50"].')
    from difflib import get_close_matches

    close = get_close_matches(key, _KEYS, n=1)
    cure = f"Did you mean {close[0]}?" if close else f"The settings are {', '.join(_KEYS)}."
    raise BadSettings(f"there is no setting {clean(key, 40)}. {cure}")


def _span(lines: list[str], key: str) -> slice:
    """The lines that set this key; an empty span at the end if none do."""
    for start, line in enumerate(lines):
        found = re.match(r"""\s*\[*\s*["']?([^\s"'=.#\]]+)""", line)
        if found and _usual(found[1]) == key:
            ends = range(start + 1, len(lines) + 1)
            return slice(start, next((e for e in ends if _is_whole(lines[start:e])), start + 1))
    return slice(len(lines), len(lines))


def _is_whole(lines: list[str]) -> bool:
    try:
        tomllib.loads("\n".join(lines))
    except ValueError:
        return False
    return True
