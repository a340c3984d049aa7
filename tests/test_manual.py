"""The manual's links lead somewhere, its commands exist, and its examples run."""

import re
import shlex
from pathlib import Path

import pytest

from p2p_hearts.cli.main import COMMANDS, build_parser
from tests.processes import run

ROOT = Path(__file__).parents[1]
PAGES = [
    ROOT / "README.md",
    *sorted(ROOT.glob("docs/*.md")),
    *sorted(ROOT.glob("protocol/**/*.md")),
]
REFERENCE = (ROOT / "docs" / "commands.md").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_scripts_exist_and_command_lines_parse(page):
    text = page.read_text("utf-8")
    links = re.findall(r"\]\((?!https?:)([^)#]+)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []
    assert [s for s in re.findall(r"scripts/\w+\.py", text) if not (ROOT / s).exists()] == []
    for line in re.findall(r"^(?:\$ )?p2p-hearts (.*)$", text, re.MULTILINE):
        words = shlex.split(line, comments=True)
        if words and words[0] in COMMANDS:
            assert build_parser(words).parse_args(words).run


def test_the_reference_has_every_command_table_option_and_event():
    assert [name for name in COMMANDS if not re.search(rf"`{name}\b", REFERENCE)] == []
    helps = "".join(run(name, "--help").stdout for name in ("host", "join"))
    options = set(re.findall(r"--[a-z]+", helps)) - {"--help"}
    assert options == set(re.findall(r"--[a-z]+", REFERENCE)) - {"--help"}
    source = (ROOT / "p2p_hearts" / "cli" / "json_lines.py").read_text("utf-8")
    listed = re.findall(r"^\| `([a-z]+)` \|", REFERENCE.split("## Events")[1].split("##")[0], re.M)
    assert set(re.findall(r'"event": "(\w+)"', source)) == set(listed) - {"event"}


def test_the_references_example_runs(tmp_path):
    lines = re.findall(r"^\$ p2p-hearts (.*)$", REFERENCE, re.MULTILINE)
    assert [run(*shlex.split(line), cwd=tmp_path).returncode for line in lines] == [0, 0, 0]
