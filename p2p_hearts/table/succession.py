"""When one charter may follow another."""

from collections.abc import Collection

from p2p_hearts.table.charter import CHARGE, Charter, Departure, Previous
from p2p_hearts.table.events import Cause
from p2p_hearts.table.referee import Referee
from p2p_hearts.wire.codec import Malformed


def carry_over(referee: Referee, rounds: int, departures: tuple[Departure, ...]) -> Previous:
    """What the next charter must say of this log, if the log ends after `rounds` rounds."""
    match = referee.match_after(rounds)
    charges = {departure.seat: departure.charge for departure in departures}
    totals = tuple(total + charges.get(seat, 0) for seat, total in enumerate(match.totals))
    history = referee.rounds[rounds].history
    return Previous(referee.charter.game, rounds, history, match.hands_played, totals, departures)


def stayers(earlier: Charter, later: Charter) -> list[int]:
    """The seats whose person signed both charters."""
    return [
        seat
        for seat, (old, new) in enumerate(zip(earlier.players, later.players, strict=True))
        if not old.bot and not new.bot and old.key == new.key
    ]


def is_same_game(earlier: Charter, staying: int) -> bool:
    """Otherwise it is a new game with starting scores."""
    return 2 * staying > len(earlier.people)


def check_succession(referee: Referee, convicted: Collection[int], later: Charter) -> Previous:
    """Raises `Malformed` unless `later` may follow the referee's log, or some start of it."""
    earlier, previous = referee.charter, later.terms.previous
    if previous is None or previous.rounds > referee.round:
        raise Malformed("a charter does not follow the log before it")
    if later.rules != earlier.rules:
        raise Malformed("a later charter changes the rules")
    if later.terms.version != earlier.terms.version:
        raise Malformed("a later charter changes the version")
    if referee.match_after(previous.rounds).winner is not None:
        raise Malformed("a charter follows a finished game")
    gone = sorted(set(earlier.people.values()) - set(stayers(earlier, later)))
    if [departure.seat for departure in previous.departures] != gone:
        raise Malformed("a later charter does not say who left")
    cheats = {earlier.person_behind(seat) for seat in convicted}
    for departure in previous.departures:
        cheated = departure.cause is Cause.CHEATED
        if cheated and departure.seat not in cheats:
            raise Malformed("a later charter calls someone a cheat without evidence")
        if departure.charge not in ((CHARGE,) if cheated else (0, CHARGE)):
            raise Malformed("a later charter makes a wrong charge")
    if previous != carry_over(referee, previous.rounds, previous.departures):
        raise Malformed("a later charter does not carry over the log and the scores before it")
    return previous
