"""Printing a report on a terminal or into a pipe."""

import shutil
import sys
import textwrap
from collections.abc import Iterable
from dataclasses import replace

from p2p_hearts.console.look import Look
from p2p_hearts.console.plain.stdio import write
from p2p_hearts.review.section import Section, as_lines


def print_sections(sections: Iterable[Section], look: Look) -> None:
    """Print them, with sentences wrapped for a terminal; in a pipe each stays on its line."""
    if sys.stdout.isatty():
        wrapper = textwrap.TextWrapper(
            max(20, shutil.get_terminal_size().columns - 3),
            subsequent_indent="  ",
            break_long_words=False,
            break_on_hyphens=False,
        )
        sections = [
            replace(section, notes=[line for note in section.notes for line in wrapper.wrap(note)])
            for section in sections
        ]
    write(look, *as_lines(sections))
