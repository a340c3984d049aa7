"""A change of players: when one charter may follow another, and how the change is told."""

from collections.abc import Collection, Iterable

from p2p_hearts.table.charter import Charter, Departure, Previous
from p2p_hearts.table.events import Cause
from p2p_hearts.table.referee import Referee
from p2p_hearts.wire.codec import Malformed
from p2p_hearts.wire.phrases import listed

_HOW = {Cause.LOST: "dropped out", Cause.LEFT: "left", Cause.CHEATED: "was caught cheating"}


def carry_over(
    referee: Referee, rounds: int, departures: tuple[Departure, ...], attempt: int = 0
) -> Previous:
    """What the next charter must say of this log, if the log ends after `rounds` rounds."""
    match = referee.match_after(rounds)
    charges = {departure.seat: departure.charge for departure in departures}
    totals = match.charged(charges).totals
    game, history = referee.charter.game, referee.rounds[rounds].history
    return Previous(game, rounds, history, match.hands_played, totals, departures, attempt)


def stayers(earlier: Charter, later: Charter) -> list[int]:
    """The seats whose person signed both charters."""
    return [
        seat
        for seat, (old, new) in enumerate(zip(earlier.players, later.players, strict=True))
        if not old.bot and not new.bot and old.key == new.key
    ]


def has_majority(earlier: Charter, seats: Iterable[int]) -> bool:
    """Whether the people in these seats have more than half of the charter's voices.

    A lender and its lent seats are one voice, which any of those seats gives. Bots have none.
    """
    return 2 * len(earlier.voices(seats)) > len(earlier.voices(earlier.people.values()))


def has_quorum(earlier: Charter, seats: Collection[int]) -> bool:
    """Whether they are a majority, and also one among those who began the game and are still in.

    A player can invent latecomers, so these never outvote the people who were first seated.
    """
    first = earlier.first
    began = first.voices(first.people.values()) & earlier.voices(earlier.people.values())
    outvoted = bool(began) and 2 * len(began & earlier.voices(seats)) <= len(began)
    return has_majority(earlier, seats) and not outvoted


def check_succession(referee: Referee, convicted: Collection[int], later: Charter) -> Previous:
    """Raise `Malformed` unless `later` may follow the referee's log, or some start of it."""
    earlier, previous = referee.charter, later.terms.previous
    if previous is None or previous.rounds > referee.round:
        raise Malformed("a charter does not follow the log before it")
    if later.rules != earlier.rules:
        raise Malformed("a later charter changes the rules")
    if later.terms.version != earlier.terms.version:
        raise Malformed("a later charter changes the version")
    if later.terms.occasion != earlier.terms.occasion:
        raise Malformed("a later charter changes the occasion")
    if any(earlier.players[s].voice != later.players[s].voice for s in stayers(earlier, later)):
        raise Malformed("a later charter changes who carries a player")
    if referee.match_after(previous.rounds).winner is not None:
        raise Malformed("a charter follows a finished game")
    gone = sorted(set(earlier.people.values()) - set(stayers(earlier, later)))
    if [departure.seat for departure in previous.departures] != gone:
        raise Malformed("a later charter does not say who left")
    cheats = {earlier.person_behind(seat) for seat in convicted}
    charge = earlier.rules.worst_hand
    for departure in previous.departures:
        cheated = departure.cause is Cause.CHEATED
        if cheated and departure.seat not in cheats:
            raise Malformed("a later charter calls someone a cheat without evidence")
        if departure.charge not in ((charge,) if cheated else (0, charge)):
            raise Malformed("a later charter makes a wrong charge")
    if previous != carry_over(referee, previous.rounds, previous.departures, previous.attempt):
        raise Malformed("a later charter does not carry over the log and the scores before it")
    return previous


def tell_change(earlier: Charter, later: Charter) -> str:
    """Who left and at what charge, who came, and who agreed to go on, in sentences."""
    later, staying = later.following(earlier), stayers(earlier, later)
    same_game = has_quorum(earlier, staying)
    departures = later.terms.previous.departures if later.terms.previous else ()
    sentences = [_departure(earlier, later, each, same_game) for each in departures]
    for seat in later.people.values():
        if seat not in staying:
            name, before = later.players[seat].name, earlier.players[seat].name
            sentences.append(f"{name} takes the seat of {before}.")
    names = listed([earlier.players[seat].name for seat in staying])
    if has_majority(earlier, staying) and not same_game:
        sentences.append(
            f"{names} stayed, but too few of those who began did for it to be the same game: "
            "it is a new one, with starting scores."
        )
    elif not same_game:
        sentences.append(
            f"{f'Only {names}' if staying else 'Nobody'} stayed, too few for it to be the "
            "same game: it is a new one, with starting scores."
        )
    elif departures:
        sentences.append(f"{names} agreed to go on.")
    return " ".join(sentences) or "The same players go on with a fresh deal."


def leaver_name(earlier: Charter, departure: Departure) -> str:
    """What to call whoever goes. A cheat is named as in an accusation."""
    if departure.cause is Cause.CHEATED:
        return earlier.full_name(departure.seat)
    return earlier.players[departure.seat].name


def _departure(earlier: Charter, later: Charter, departure: Departure, same_game: bool) -> str:
    """One departure in words. Without a quorum a charge merely sets a seat's starting score."""
    said = f"{leaver_name(earlier, departure)} {_HOW[departure.cause]}"
    if departure.charge and same_game:
        said += f" and was charged {departure.charge}"
    elif departure.charge:
        said += f", and the seat starts with {departure.charge} more"
    heir = later.players[departure.seat]
    return said + (f"; the bot {heir.name} has the seat." if heir.bot else ".")
