"""The five promises of protocol/party.md, checked from outside the machines."""

from p2p_hearts.evening.record import RECORD_FILE
from p2p_hearts.peer.view import Outcome


def agree_at_the_end(world, laptops, rounds):
    """Each person's number of games, once all have ended with the same standings and files."""
    world.until(lambda: all(each.ended for each in laptops))
    assert {each.ended.outcome for each in laptops} == {Outcome.FINISHED}
    assert len({each.ranked.players for each in laptops}) == 1
    games = [{n: data for n, data in each.folder.items() if n != RECORD_FILE} for each in laptops]
    assert games == games[:1] * len(games)
    assert laptops[0].ranked.round == rounds
    return {player.name: player.games for player in laptops[0].ranked.players}
