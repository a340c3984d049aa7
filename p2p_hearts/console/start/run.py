"""The way in to the start screen, on a full screen or in lines."""

from p2p_hearts.console.start.menu import Preferences, Services, StartChoice


def run_start(
    preferences: Preferences, services: Services, notice: str = ""
) -> tuple[StartChoice | None, Preferences]:
    """What the player wants to do, if anything, and their preferences as they now stand."""
    if preferences.look.fitted().plain:
        from p2p_hearts.console.start.lines import StartLines

        lines = StartLines(preferences, services)
        return lines.run(notice), lines.preferences

    from p2p_hearts.console.drawing.terminal import Terminal
    from p2p_hearts.console.start.screen import StartScreen

    terminal = Terminal()
    screen = StartScreen(preferences, services, terminal.wake, notice)
    terminal.run(screen)
    return screen.choice, screen.preferences
