"""`p2p-hearts rules`: the game in brief, and every house rule."""

import argparse

from p2p_hearts.cli import options
from p2p_hearts.cli.printing import print_sections
from p2p_hearts.cli.status import Status
from p2p_hearts.present.help import rule_sentences
from p2p_hearts.review.section import Section
from p2p_hearts.rules import HOUSE_RULES, PRESETS, Rules


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_ascii(parser)


def run(args: argparse.Namespace) -> Status:
    standard = Rules()
    cycle = ", ".join(standard.direction(number + 1) for number in range(standard.seats))
    game = [
        *rule_sentences(standard),
        f"The passes go {cycle}. The game ends when somebody reaches {standard.target}; "
        "if the lowest total is shared, play on.",
    ]
    defaults, house = standard.as_dict(), []
    for rule in HOUSE_RULES:
        default = f" Default: {defaults[rule.name]}." if defaults[rule.name] else ""
        house += [rule.usage, f"  {rule.summary}{default}"]
    title = "House rules, for host and play: --rule NAME or --rule NAME=VALUE"
    presets = [f"{preset.name}: {preset.summary}" for preset in PRESETS]
    sections = [
        Section("Hearts", notes=game),
        Section(title, notes=house),
        Section("Presets: --rule preset=NAME", notes=presets),
    ]
    print_sections(sections, args.ascii)
    return Status.DONE
