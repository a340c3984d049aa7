"""What the screen and the line mode both say and offer while a table fills."""

from p2p_hearts.peer.view import LobbyView
from p2p_hearts.wire.phrases import counted, listed


def seat_note(lobby: LobbyView, seat: int) -> str:
    player = lobby.seats[seat]
    if player is None:
        return ""
    notes = [f"bot, run by {player.run_by}"] if player.run_by else []
    notes += [f"via {player.lent_by}"] if player.lent_by else []
    notes += ["partner"] if seat == lobby.rules.partner(lobby.seat) else []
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
