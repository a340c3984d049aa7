"""The game told in sentences, the same on every screen."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from p2p_hearts.peer.view import (
    Announcement,
    Elsewhere,
    FraudProved,
    GameView,
    Leaver,
    Nudged,
    PlayersChanged,
    Poll,
    Started,
    TableStatus,
    Update,
)
from p2p_hearts.rules import QUEEN_OF_SPADES, Card, PublicHand, SeatView, Suit, Trick, sentences
from p2p_hearts.table.events import Cause, PassesArrived, Picked, Played, Scored
from p2p_hearts.wire.phrases import counted, listed

FINAL = "The final"
FINAL_IN_FULL = "This is the final: its winner takes the night."

# Black and red suits alternate in a hand.
_SUIT_ORDER = (Suit.CLUBS, Suit.DIAMONDS, Suit.SPADES, Suit.HEARTS)


def who(game: GameView, seat: int) -> str:
    return "You" if seat == game.seat else game.players[seat].name


def whom(game: GameView, seats: Iterable[int]) -> str:
    return listed(["you" if seat == game.seat else game.players[seat].name for seat in seats])


def does(game: GameView, seat: int, verb: str) -> str:
    """A seat and its verb, as in `You take` or `Ada takes`."""
    return f"{who(game, seat)} {verb}{'' if seat == game.seat else 's'}"


def names(game: GameView) -> list[str]:
    """The names by seat, with `You` for the reader."""
    return [who(game, seat) for seat in range(len(game.players))]


def side_name(game: GameView, seat: int) -> str:
    """The name of a seat's side: `Ada`, or with partners `You and Ada`."""
    side = sorted(game.public.rules.side(seat), key=lambda each: each != game.seat)
    return listed([who(game, each) for each in side])


def named(cards: Iterable[Card]) -> str:
    return " ".join(card.pretty for card in cards)


def pass_way(game: GameView) -> str:
    """Where this hand's pass goes, as in `left to Ada`; only the direction for a spectator."""
    return sentences.passing(game.public.rules, game.public.number, names(game), game.seat)


def receivers(game: GameView) -> list[str]:
    """Who gets each card of this seat's pass."""
    public = game.public
    return [who(game, seat) for seat in public.rules.receivers(public.number, game.seat or 0)]


def is_scattered(game: GameView) -> bool:
    """Whether each card of this hand's pass goes to someone else."""
    return len(set(receivers(game))) > 1


def gifts(game: GameView, cards: Sequence[Card]) -> str:
    """Who gets the cards of a pass: `Q♠ 4♥ 9♥ to Ada`, or `Q♠ to Ada, 4♥ to Bo, 9♥ to Cy`."""
    to = receivers(game)
    if len(set(to)) == 1:
        return f"{named(cards)} to {to[0]}"
    return ", ".join(f"{card.pretty} to {name}" for card, name in zip(cards, to, strict=False))


def takes(game: GameView, trick: Trick) -> str:
    cost = game.public.rules.points(trick.cards)
    points = f" and {counted(cost, 'point')}" if cost else ""
    return f"{does(game, trick.winner or 0, 'take')} the trick{points}."


def duty(game: GameView | SeatView) -> str:
    """What the rules ask of the seat on turn."""
    public = game.public
    if not public.plays:
        return f"Lead the {public.rules.opening_card.pretty}."
    if not (led := public.trick.led):
        return "Lead a card."
    if any(card.suit is led for card in game.cards):
        return f"Follow {led.word}."
    return f"You have no {led.word}: discard."


def queen(game: GameView) -> str:
    """Where the Q♠ is, as far as this seat knows: `yours`, `with Ada`, `played` or `unseen`."""
    if QUEEN_OF_SPADES not in game.public.unplayed:
        return "played"
    if QUEEN_OF_SPADES in game.cards:
        return "yours"
    if QUEEN_OF_SPADES in game.passed:
        return f"with {receivers(game)[game.passed.index(QUEEN_OF_SPADES)]}"
    return "unseen"


def moon_threat(public: PublicHand, tricks: Sequence[Trick]) -> int | None:
    """A seat of the side that has every point in these tricks, with more still to fall.

    Whoever takes a hand's first heart has every point, so it takes the queen or a second trick.
    """
    rules = public.rules
    costly = [trick for trick in tricks if rules.points(trick.cards)]
    cards = [card for trick in costly for card in trick.cards]
    one_side = len({rules.side(trick.winner or 0) for trick in costly}) == 1
    telling = len(costly) > 1 or QUEEN_OF_SPADES in cards
    is_open = rules.points(cards) < rules.moon_points
    return costly[0].winner if one_side and telling and is_open else None


def moon_warning(game: GameView, seat: int) -> str:
    side = game.public.rules.side(seat)
    if game.seat in side:
        return f"{side_name(game, seat)} have every point so far. The moon is on."
    verb = "has" if len(side) == 1 else "have"
    return f"{side_name(game, seat)} {verb} every point so far. Beware the moon!"


def deciding(game: GameView) -> str:
    """Who has yet to choose how their moon is scored; else empty."""
    shooter = game.public.shooter
    if shooter is None or not game.public.awaits_moon_choice:
        return ""
    feat = sentences.feat(game.public.sun)
    return f"{who(game, shooter)} {feat}, and must choose how it is scored."


def announcements(update: Update) -> list[str]:
    """What deserves to be said aloud about an update; for most, nothing."""
    game = update.game
    match update.event:
        case Announcement(text) | PlayersChanged(text):
            return [text]
        case Started() if game:
            sides = sentences.sides(game.public.rules, names(game), game.seat)
            return [*filter(None, [sides]), *lenders(game), *game.warnings]
        case FraudProved(accusation):
            return [accusation.text]
        case Picked(seat, timed_out=True) if game:
            return [f"{who(game, seat)} ran out of time and passed the three highest cards."]
        case PassesArrived() if game and game.received and game.seat is not None:
            view = SeatView(game.seat, game.cards, game.public, game.passed, game.received)
            return [sentences.received(view, names(game))]
        case Played(_, seat, card, timed_out) if game:
            said = sentences.play(game.public, names(game), game.seat)
            if timed_out:
                return [f"{who(game, seat)} ran out of time and played the {card.pretty}.", *said]
            return said
        case Scored() as scored if game:
            return verdicts(game, scored)
    return []


def lenders(game: GameView) -> list[str]:
    return [
        f"{does(game, seat, 'play')} on a phone, through {player.lent_by}'s laptop."
        for seat, player in enumerate(game.players)
        if player.lent_by
    ]


def verdicts(game: GameView, scored: Scored) -> list[str]:
    """A moon and why it scored as it did, a reset, a tie, and the winner."""
    return sentences.outcome(scored.match, names(game), game.seat)


class SheetRow(NamedTuple):
    """A row of the score sheet, by seat: a hand, or points from outside any hand.

    Those are a leaver's charge, or the scores of an earlier table, and have no `scored`.
    """

    label: str
    points: tuple[int, ...]
    scored: Scored | None = None


def sheet_rows(scores: Sequence[Scored], totals: Sequence[int]) -> Iterator[SheetRow]:
    """The rows that add up to these totals."""
    carried = (0,) * len(totals)
    for scored in scores:
        if scored.before != carried:
            yield SheetRow("extra", _gains(carried, scored.before))
        carried = scored.match.totals
        yield SheetRow(str(scored.public.number), _gains(scored.before, carried), scored)
    if tuple(totals) != carried:
        yield SheetRow("extra", _gains(carried, totals))


def _gains(before: Sequence[int], after: Sequence[int]) -> tuple[int, ...]:
    return tuple(new - old for old, new in zip(before, after, strict=True))


def missing(game: GameView, room: TableStatus, age_s: float) -> str:
    """Who is not heard from, and for how long; empty when all are here."""
    if not room.absent:
        return ""
    seconds = int(max(absence.seconds for absence in room.absent) + age_s)
    span = f"{seconds} s" if seconds < 120 else f"{seconds // 60} min"
    return f"No word from {whom(game, [absence.seat for absence in room.absent])} for {span}."


def proved(game: GameView) -> str:
    """What this machine has checked for itself."""
    checked = game.checked
    if not checked.deals:
        return "Checking the shuffles"
    cards = f" and {counted(checked.plays, 'card')}" if checked.plays else ""
    return f"Fair so far: {counted(checked.deals, 'deal')}{cards} checked"


def arranged(cards: Iterable[Card]) -> list[Card]:
    return sorted(cards, key=lambda card: (_SUIT_ORDER.index(card.suit), card.rank))


def poll_title(poll: Poll) -> str:
    names = listed([leaver.name for leaver in poll.leavers])
    return f"Go on without {names}?" if names else "Go on?"


def poll_terms(game: GameView, poll: Poll) -> list[str]:
    """The exact terms: who goes, why, at what charge, and whose yes is still needed."""
    said = list(map(_fate, poll.leavers))
    seats = "A bot takes the seat" if len(poll.leavers) == 1 else "Bots take the seats"
    said.append(f"{seats}; an unfinished hand is dealt again.")
    if not poll.same_game:
        said.append(f"{_too_few(game, poll)}: it is a new game, from these scores.")
    if poll.forgiven_by and not poll.agreed:
        said.append(f"{listed(poll.forgiven_by)} would forgive the charge.")
    if not poll.agreed:
        said.append(f"All who stay must agree. Not yet: {listed(['you', *poll.waiting_for])}.")
    elif poll.waiting_for:
        said.append(f"You agreed. All who stay must. Not yet: {listed(poll.waiting_for)}.")
    else:
        said.append("All have agreed. Starting again…")
    return said


def _fate(leaver: Leaver) -> str:
    charge = counted(leaver.charge, "point") if leaver.charge else "nothing"
    return f"{leaver.name} {leaver.why}, and would be charged {charge}."


def _too_few(game: GameView, poll: Poll) -> str:
    """Why those who stay cannot go on with the same game."""
    gone = {leaver.seat for leaver in poll.leavers}
    staying = [seat for seat, p in enumerate(game.players) if not p.run_by and seat not in gone]
    for lender in filter(None, (game.players[seat].lent_by for seat in staying)):
        seats = [s for s in staying if lender in (game.players[s].name, game.players[s].lent_by)]
        if len(seats) > 1:
            return f"Too few stay, as {whom(game, seats)} share a laptop and count as one"
    return "Too few stay, as it takes over half the laptops"


def may_come_back(poll: Poll) -> bool:
    """Whether all the leavers are only out of touch, and so worth waiting for."""
    return bool(poll.leavers) and all(leaver.cause is Cause.LOST for leaver in poll.leavers)


def nudged(game: GameView, nudge: Nudged, left_s: float) -> str:
    seconds = math.ceil(left_s)
    if game.seat in nudge.seats:
        if not seconds:
            return "Wake up! The others may now go on without you."
        return f"Wake up! Choose in {seconds} s, or they may go on without you."
    slow = whom(game, nudge.seats)
    if not seconds:
        return f"The time is up for {slow}."
    return f"Nudged: {slow} must choose within {seconds} s."


def elsewhere(elsewhere: Elsewhere) -> list[str]:
    if elsewhere.is_real:
        weight = "Most of the people are there, so that is the real game, and this one is not."
    else:
        weight = "That game has no better claim than this one."
    return [elsewhere.text, weight, "If you rejoin them, you give up the game here."]
