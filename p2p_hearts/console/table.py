"""The way in: show a running table, on a full screen or in lines, until the player is done."""

from p2p_hearts.console.look import Look
from p2p_hearts.peer.view import Update
from p2p_hearts.present.link import Hinter, Parting, Table, listen


def run_table(
    table: Table, look: Look, *, auto: bool = False, hint: Hinter | None = None, teach: bool = False
) -> Parting:
    """With `auto` nothing is asked. With `teach` each rule is explained as it comes up."""
    look = look.fitted()
    if look.plain:
        from p2p_hearts.console.plain.run import run_lines

        return run_lines(table, look, auto=auto, hint=hint, teach=teach)

    from p2p_hearts.console.drawing.terminal import Terminal
    from p2p_hearts.console.screen.seated import TableScreen

    terminal = Terminal()
    screen = TableScreen(
        table, look, terminal.wake, terminal.ring, auto=auto, hint=hint, teach=teach
    )

    def deliver(update: Update) -> None:
        screen.follower.receive(update)
        terminal.wake()

    listen(table, deliver)
    try:
        terminal.run(screen)
    except KeyboardInterrupt:
        if not screen.follower.ended:
            raise
    assert screen.follower.ended, "the screen is done only after the last update"
    return Parting(screen.follower.ended, screen.rematch)
