"""The manual's links lead somewhere, its commands exist, and its examples run."""

import os
import re
import shlex
from pathlib import Path

import pytest

from p2p_hearts.api.events import Event
from p2p_hearts.cli.main import COMMANDS, build_parser
from tests.processes import one_fair_game, run

ROOT = Path(__file__).parents[1]
PAGES = [
    ROOT / "README.md",
    *sorted(ROOT.glob("docs/*.md")),
    *sorted(ROOT.glob("protocol/**/*.md")),
]
REFERENCE = (ROOT / "docs" / "commands.md").read_text("utf-8")


def anchors(page):
    titles = re.findall(r"^#+ (.*)$", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def command_lines(text):
    """Those in code blocks, and those in backticks that have no placeholder."""
    blocks = "".join(re.findall(r"(?ms)^```.*?\n(.*?)^```", text))
    lines = re.findall(r"^(?:\$ )?p2p-hearts (.*)$", blocks, re.MULTILINE)
    lines += [line for line in re.findall(r"`p2p-hearts ([^`]+)`", text) if line.islower()]
    lines = [line.replace("python3", "python") if os.name == "nt" else line for line in lines]
    return [shlex.split(line, comments=True) for line in lines if "\\n" not in line]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_scripts_exist_and_command_lines_parse(page):
    text = page.read_text("utf-8")
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (file, anchor)
    assert [s for s in re.findall(r"scripts/[\w/]+\.py", text) if not (ROOT / s).exists()] == []
    for words in command_lines(text):
        if words not in (["--help"], ["--version"]):
            assert build_parser(words).parse_args(words).command in COMMANDS


def test_every_option_of_every_command_is_in_the_manual():
    parsers = build_parser(list(COMMANDS))._subparsers._group_actions[0].choices
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    for name, parser in parsers.items():
        options = set(re.findall(r"--[a-z-]+", parser.format_help())) - {"--help"}
        assert [option for option in options if option not in manual] == [], name


def test_the_party_of_the_readme_runs(start):
    party = (ROOT / "README.md").read_text("utf-8").split("## A party")[1].split("```\n\n")[0]
    opening, (join, _), (watch, _) = command_lines(party + "```")
    ada = start(*opening, "--players", 2, "--rounds", 1, "--rule", "hands=1", "--name", "Ada")
    screen = start(watch, code := ada.wait("party")["code"])
    bo = start(join, code, "--name", "Bo")
    one_fair_game([ada, bo])
    assert ada.wait("standings") == bo.wait("standings") == screen.wait("standings")
    assert screen.status() == 0


def test_the_reference_has_every_command_table_option_and_event():
    assert [name for name in COMMANDS if not re.search(rf"`{name}\b", REFERENCE)] == []
    helps = "".join(run(name, "--help").stdout for name in ("party", "host", "join"))
    options = set(re.findall(r"--[a-z]+", helps)) - {"--help"}
    assert options == set(re.findall(r"--[a-z]+", REFERENCE)) - {"--help"}
    listed = re.findall(r"^\| `([a-z_]+)` \|", REFERENCE.split("## Events")[1].split("##")[0], re.M)
    assert {each.kind for each in Event.__subclasses__()} == set(listed) - {"event"}


def test_the_references_example_runs(tmp_path):
    lines = re.findall(r"^\$ p2p-hearts (.*)$", REFERENCE, re.MULTILINE)
    assert [run(*shlex.split(line), cwd=tmp_path).returncode for line in lines] == [0, 0, 0]
