"""Making the snapshots of peer/view.py from a machine's state."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.play.turns import Turns
from p2p_hearts.peer.view import Countdown, GameView, PlayerView, RoomView, Stage
from p2p_hearts.rules import Hand, SeatView
from p2p_hearts.table.charter import Charter, fingerprint
from p2p_hearts.table.deal import Phase
from p2p_hearts.table.events import Checked

_STAGES = {
    Phase.PICK: Stage.PASSING,
    Phase.GIVE: Stage.PASSING,
    Phase.SEAL: Stage.PLAYING,
    Phase.OPEN: Stage.PLAYING,
    Phase.PLAY: Stage.PLAYING,
    Phase.CHOOSE: Stage.PLAYING,
}


def game_view(machine: Machine, turns: Turns, last_opened: Hand | None) -> GameView:
    chain, seat = machine.chain, machine.seat
    charter, referee = chain.head.charter, chain.head.referee
    deal, match = referee.deal, referee.match
    own = SeatView(0, (), deal.public) if seat is None else turns.seats[seat].view()
    players = _players(charter)
    counts = zip(*(vars(log.referee.checked).values() for log in chain.logs), strict=True)
    return GameView(
        chain.logs[0].charter.game.hex(),
        fingerprint(chain.logs[0].charter.game),
        players,
        seat,
        _STAGES.get(deal.phase, Stage.DEALING) if match.winner is None else Stage.OVER,
        deal.public,
        own.cards,
        own.passed,
        own.received,
        turns.question,
        referee.waiting_for,
        match.totals,
        tuple(chain.scores()),
        last_opened,
        match.winner,
        Checked(*map(sum, counts)),
        _warnings(players),
        charter.terms.level,
        match.winner is None and deal.phase not in (*_STAGES, Phase.SHARE),
    )


def coarse(room: RoomView) -> RoomView:
    """Round the view's clocks to whole seconds, so that a running one makes an update a second."""

    def rounded(clock: Countdown) -> Countdown:
        return replace(clock, left_s=math.ceil(clock.left_s))

    if not (room.timer or room.next_hand or room.nudge):
        return room
    return replace(
        room,
        timer=room.timer and rounded(room.timer),
        next_hand=room.next_hand and rounded(room.next_hand),
        nudge=room.nudge and replace(room.nudge, clock=rounded(room.nudge.clock)),
    )


def _players(charter: Charter) -> tuple[PlayerView, ...]:
    players = charter.players
    return tuple(
        PlayerView(
            player.name,
            players[charter.person_behind(seat)].name if player.bot else None,
            player.lender.name if player.lender else None,
        )
        for seat, player in enumerate(players)
    )


def _warnings(seats: Sequence[PlayerView]) -> tuple[str, ...]:
    """A machine that runs every seat but one knows the last hand by elimination."""
    people = [player.name for player in seats if not player.run_by]
    bots = Counter(player.run_by for player in seats if player.run_by)
    if len(people) != 2:
        return ()
    return tuple(
        f"{runner}'s machine runs the bot, so it could work out the other person's cards."
        for runner, count in bots.items()
        if count + 1 == len(seats) - 1
    )
