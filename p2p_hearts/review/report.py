"""An audit in words, and in brief for programs."""

from p2p_hearts.table.audit import Audit
from p2p_hearts.table.charter import fingerprint


def summary(found: Audit) -> dict[str, object]:
    return {
        "verdict": found.verdict.value,
        "reason": found.reason,
        "culprit": found.accusation.seat if found.accusation else None,
        "totals": found.match.totals if found.match else [],
        "winner": found.match.winner if found.match else None,
    }


def report(found: Audit) -> str:
    lines = [f"{found.verdict.value}. {found.reason}"]
    if match := found.match:
        charter = found.parts[-1].charter
        for seat, player in enumerate(charter.players):
            runner = charter.players[charter.person_behind(seat)].name
            bot = f" (bot on {runner}'s machine)" if player.bot else ""
            lines.append(f"{match.totals[seat]:>5}  {fingerprint(player.key)}  {player.name}{bot}")
    return "\n".join(lines)
