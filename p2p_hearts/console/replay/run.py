"""The ways in to a replay, a practice hand and a report. Each `look` is already fitted."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from p2p_hearts.advice import Coach
from p2p_hearts.console.look import Look
from p2p_hearts.review.practice import Practice
from p2p_hearts.review.section import Section, as_lines
from p2p_hearts.review.story import Story


def run_replay(story: Story, look: Look, coach: Coach | None) -> None:
    """Shows a story, which has at least one hand."""
    if look.plain:
        from p2p_hearts.console.replay.lines import ReplayLines

        ReplayLines(story, look, coach).run()
        return

    from p2p_hearts.console.drawing.terminal import Terminal
    from p2p_hearts.console.replay.remarks import Remarks
    from p2p_hearts.console.replay.screen import ReplayScreen

    terminal = Terminal()
    with ThreadPoolExecutor(1, "coach") as worker:
        terminal.run(ReplayScreen(story, look, Remarks(coach, worker, terminal.wake)))


def run_practice(practice: Practice, look: Look) -> None:
    """Lets the player go through the exercises."""
    if look.plain:
        from p2p_hearts.console.replay.lines import practise_in_lines

        practise_in_lines(practice, look)
        return

    from p2p_hearts.console.drawing.terminal import Terminal
    from p2p_hearts.console.replay.practice import PracticeScreen

    Terminal().run(PracticeScreen(practice, look))


def run_report(
    title: str, sections: Sequence[Section], offers: Mapping[str, str], look: Look
) -> str | None:
    """Shows the sections. Returns the key of the offer that the player takes, if any."""
    if look.plain:
        from p2p_hearts.console.plain.narrator import spoken
        from p2p_hearts.console.stdio import KEYBOARD, write

        lines = (line.rstrip("█ ") for line in as_lines(sections))  # a bar cannot be read aloud
        write(look, f"{title}.", *map(spoken, lines))
        keys = {label: [key for key in offers if offers[key] == label] for label in offers.values()}
        ways = "".join(f"{' or '.join(keys[label])}: {label}. " for label in keys)
        answer = KEYBOARD.ask(look, f"{ways}Enter: go back.")
        return answer if answer in offers else None

    from p2p_hearts.console.drawing.terminal import Terminal
    from p2p_hearts.console.replay.practice import ReportScreen

    screen = ReportScreen(title, sections, offers, look)
    Terminal().run(screen)
    return screen.taken
