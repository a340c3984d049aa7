"""The game told in sentences, for the screen's announcements and for the line mode."""

from collections.abc import Iterable

from p2p_hearts.peer.view import (
    Fraud,
    GameView,
    Note,
    Poll,
    Reseated,
    RoomView,
    Started,
    Update,
)
from p2p_hearts.rules import JACK_OF_DIAMONDS, QUEEN_OF_SPADES, Card, Trick
from p2p_hearts.table.events import Cause, Passed, Picked, Played, Scored
from p2p_hearts.wire.phrases import counted, listed

_CAUSES = {Cause.LOST: "is not answering", Cause.LEFT: "has left", Cause.CHEATED: "cheated"}


def who(game: GameView, seat: int) -> str:
    return "You" if seat == game.seat else game.players[seat].name


def whom(game: GameView, seats: Iterable[int]) -> str:
    return listed(["you" if seat == game.seat else game.players[seat].name for seat in seats])


def does(game: GameView, seat: int, verb: str) -> str:
    """`You take`, or `Ada takes`."""
    return f"{who(game, seat)} {verb}{'' if seat == game.seat else 's'}"


def named(cards: Iterable[Card]) -> str:
    return " ".join(card.pretty for card in cards)


def neighbour(game: GameView, sign: int) -> str:
    """Who gets this seat's pass (1), or gives it theirs (-1)."""
    offset = sign * game.public.rules.pass_offset(game.public.number)
    return game.players[((game.seat or 0) + offset) % len(game.players)].name


def pass_way(game: GameView) -> str:
    """`left to Ada`; only the direction for a spectator."""
    direction = game.public.rules.direction(game.public.number).replace("-", " ")
    return direction if game.seat is None else f"{direction} to {neighbour(game, 1)}"


def takes(game: GameView, trick: Trick) -> str:
    points = f" and {counted(trick.points, 'point')}" if trick.points else ""
    return f"{does(game, trick.winner or 0, 'take')} the trick{points}."


def duty(game: GameView) -> str:
    """What the rules ask of the seat on turn."""
    public = game.public
    if not public.plays:
        return f"Lead the {public.rules.opening_card.pretty}."
    if not (led := public.trick.led):
        return "Lead a card."
    if any(card.suit is led for card in game.cards):
        return f"Follow {led.word}."
    return f"You have no {led.word}: discard."


def announcements(update: Update) -> list[str]:
    """What deserves to be said aloud about an update; for most, nothing."""
    game = update.game
    match update.event:
        case Note(text) | Reseated(text):
            return [text]
        case Started() if game:
            return list(game.warnings)
        case Fraud(accusation):
            return [accusation.text]
        case Picked(seat, timed_out=True) if game:
            return [f"{who(game, seat)} ran out of time and passed the three highest cards."]
        case Passed() if game and game.received:
            return [f"{neighbour(game, -1)} passed you {named(game.received)}."]
        case Played() as played if game:
            return _of_a_play(game, played)
        case Scored() as scored if game:
            return verdicts(game, scored)
    return []


def _of_a_play(game: GameView, played: Played) -> list[str]:
    public, card, said = game.public, played.card, []
    if played.timed_out:
        said.append(f"{who(game, played.seat)} ran out of time and played the {card.pretty}.")
    breakers = [
        play.card
        for play in public.plays
        if play.card.points == 1 or (play.card.points and public.rules.queen_breaks_hearts)
    ]
    if breakers == [card]:
        said.append("Hearts are broken.")
    if card == QUEEN_OF_SPADES and public.trick.plays:
        said.append(f"The queen falls! {does(game, played.seat, 'play')} the Q♠.")
    if not public.trick.plays:
        trick = public.tricks[-1]
        taker = does(game, trick.winner or 0, "take")
        if QUEEN_OF_SPADES in trick.cards:
            said.append(f"{taker} the queen: 13 points.")
        if JACK_OF_DIAMONDS in trick.cards and public.rules.jack_of_diamonds:
            said.append(f"{taker} the J♦: 10 points off.")
    return said


def verdicts(game: GameView, scored: Scored) -> list[str]:
    """A moon and why it scored as it did, a reset, a tie, and the winner."""
    match, said = scored.match, []
    if moon := match.moon:
        shot = f"{who(game, moon.shooter)} shot the moon!"
        shooter = whom(game, [moon.shooter])
        if not moon.flipped:
            said.append(f"{shot} Everyone else gets 26.")
        elif match.rules.moon == "subtract":
            said.append(f"{shot} By the house rule, 26 come off for {shooter}.")
        else:
            said.append(
                f"{shot} Giving the others 26 would end the game with {shooter} losing, "
                "so 26 come off instead."
            )
    said += [
        f"{who(game, seat)} landed exactly on {match.rules.target}, which halves the total."
        for seat in match.halved
    ]
    low = min(match.totals)
    if match.tied:
        tied = whom(game, [seat for seat, total in enumerate(match.totals) if total == low])
        said.append(f"Tie-break: {tied} share the lowest total, so the game goes on.")
    if match.winner is not None:
        said.append(f"{does(game, match.winner, 'win')} with {counted(low, 'point')}!")
    return said


def poll_lines(poll: Poll) -> list[str]:
    said = [
        f"{leaver.name} {_CAUSES[leaver.cause]}"
        + (f", and would be charged {leaver.charge}." if leaver.charge else ".")
        for leaver in poll.leavers
    ]
    seats = "that seat" if len(poll.leavers) == 1 else "those seats"
    said.append(f"You can go on with a bot in {seats}; an unfinished hand is dealt again.")
    if not poll.same_game:
        said.append("Too few remain, so it counts as a new game with starting scores.")
    if poll.agreed:
        said.append(f"You agreed. Waiting for {listed(poll.waiting_for) or 'the new deal'}.")
    return said


def missing(game: GameView, room: RoomView, age_s: float) -> str:
    """Who is not heard from, and for how long; empty when all are here."""
    if not room.absent:
        return ""
    seconds = int(max(absence.seconds for absence in room.absent) + age_s)
    span = f"{seconds} s" if seconds < 120 else f"{seconds // 60} min"
    return f"No word from {whom(game, [absence.seat for absence in room.absent])} for {span}."


def proved(game: GameView) -> str:
    checked = game.checked
    if not checked.deals:
        return f"{counted(checked.shuffles, 'shuffle')} proved"
    return f"{counted(checked.deals, 'deal')} and {counted(checked.plays, 'play')} proved"
