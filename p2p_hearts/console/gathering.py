"""What the screen and the line mode both say and offer while a table fills."""

from dataclasses import replace

from p2p_hearts.console.drawing.form import cycled
from p2p_hearts.peer.view import LobbyView
from p2p_hearts.rules import Rules
from p2p_hearts.wire.phrases import counted, listed


def relaxed(rules: Rules) -> Rules:
    """The next timers in the round: usual, four times as long, off."""
    usual = (Rules().pass_timer_s, Rules().play_timer_s)
    stops = [usual, (4 * usual[0], 4 * usual[1]), (0, 0)]
    now = (rules.pass_timer_s, rules.play_timer_s)
    pass_s, play_s = cycled(stops, now, 1) if now in stops else stops[-1]
    return replace(rules, pass_timer_s=pass_s, play_timer_s=play_s)


def seat_note(lobby: LobbyView, seat: int) -> str:
    player = lobby.seats[seat]
    if player is None:
        return ""
    notes = [f"bot, run by {player.run_by}"] if player.run_by else []
    notes += ["you"] if seat == lobby.seat else []
    notes += ["to agree"] if player.name in lobby.to_agree else []
    notes += [f"starts on {lobby.totals[seat]}"] if lobby.totals else []
    return ", ".join(notes)


def awaited(lobby: LobbyView) -> str:
    if lobby.must_agree:
        return "Do you agree to these rules?"
    if empty := lobby.seats.count(None):
        return f"Waiting for {counted(empty, 'more player')}."
    return f"Waiting for {listed(lobby.to_agree)} to agree." if lobby.to_agree else "Starting…"
