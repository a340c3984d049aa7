"""Everything that the screen shows, told line by line."""

import re

from p2p_hearts.console import gathering, words
from p2p_hearts.console.drawing.cards import arranged
from p2p_hearts.console.help import rules_in_force
from p2p_hearts.peer.view import (
    GameView,
    LobbyView,
    Question,
    RoomView,
    Said,
    Started,
    Update,
)
from p2p_hearts.rules import QUEEN_OF_SPADES, Card, Trick
from p2p_hearts.table.events import Dealt, Played, Scored
from p2p_hearts.wire.phrases import listed

_CARD = re.compile(r"(?:10|[2-9JQKA])[♣♦♥♠]")


def spoken(text: str) -> str:
    """Cards in words, since a screen reader may skip a suit sign."""
    text = re.sub(f"({_CARD.pattern}) (?={_CARD.pattern})", r"\1, ", text)
    return _CARD.sub(lambda found: _in_words(Card.parse(found[0])), text)


def _in_words(card: Card) -> str:
    return card.words if card.rank > 10 else f"{card.face} of {card.suit.word}"


def by_suit(cards: tuple[Card, ...]) -> str:
    """`clubs 2 9 ace; hearts 4`."""
    suits: dict[str, list[str]] = {}
    for card in arranged(cards):
        suits.setdefault(card.suit.word, []).append(_in_words(card).split()[0])
    return "; ".join(f"{suit} {' '.join(ranks)}" for suit, ranks in suits.items()) or "none"


def by_player(game: GameView, numbers: tuple[int, ...]) -> str:
    return ", ".join(f"{words.who(game, seat)} {number}" for seat, number in enumerate(numbers))


def trick_told(game: GameView, trick: Trick) -> str:
    return ", ".join(f"{words.who(game, play.seat)} {play.card.pretty}" for play in trick.plays)


def told(update: Update) -> list[str]:
    """The lines for an update's event."""
    game, said = update.game, words.announcements(update)
    match update.event:
        case Said(_, name, text):
            return [f"{name} says: {text}"]
        case Started() if game:
            players = listed([player.name for player in game.players])
            return [
                f"At the table: {players}. Fingerprint {game.fingerprint}. Type help for help.",
                *said,
                *(standing(game) if game.cards or game.scores else []),
            ]
        case Dealt(number) if game:
            no_pass = "" if game.public.rules.pass_offset(number) else " There is no pass."
            return [f"Hand {number} is dealt, and the shuffles are proved.{no_pass}"]
        case Played(_, seat, card) if game:
            public = game.public
            verb = "lead" if len(public.trick.plays) == 1 else "play"
            taken = [] if public.trick.plays else [words.takes(game, public.tricks[-1])]
            return [f"{words.does(game, seat, verb)} the {card.pretty}.", *taken, *said]
        case Scored(public, _, match) if game:
            return [
                f"Hand {public.number} is over. Points: {by_player(game, public.taken)}.",
                f"Totals: {by_player(game, match.totals)}.",
                *said,
            ]
    return said


def asked(game: GameView, question: Question) -> list[str]:
    limit_s = game.public.rules.timer_s(question.passing)
    time = f" You have {limit_s} seconds." if limit_s else ""
    cards = f"Your cards: {by_suit(game.cards)}."
    if question.passing:
        return [cards, f"Type three cards to pass {words.pass_way(game)}, such as qs ah 10d.{time}"]
    return [cards, f"Your turn. {words.duty(game)} Playable: {by_suit(question.view.legal)}.{time}"]


def standing(game: GameView) -> list[str]:
    public = game.public
    queen = "is unseen" if QUEEN_OF_SPADES in public.unplayed else "has fallen"
    return [
        f"Hand {public.number}. Points: {by_player(game, public.taken)}.",
        f"Totals: {by_player(game, game.totals)}.",
        f"Hearts are {'' if public.hearts_broken else 'not '}broken. The queen {queen}.",
        f"On the table: {trick_told(game, public.trick) or 'nothing'}.",
        f"So far {words.proved(game)}.",
    ]


def lobby_told(lobby: LobbyView, code: str) -> list[str]:
    seats = [
        f"{seat + 1} {player.name if player else 'empty'}"
        + (f" ({note})" if (note := gathering.seat_note(lobby, seat)) else "")
        for seat, player in enumerate(lobby.seats)
    ]
    return [
        *([f"Friends join with: p2p-hearts join {code}"] if lobby.hosting else []),
        " ".join([*rules_in_force(lobby.rules), f"Bots play at level {lobby.level}."]),
        f"Seats: {', '.join(seats)}.",
        *lobby.warnings,
        *(["Type bot to add a bot, or help for more."] if lobby.hosting else []),
        "Type agree to accept these rules." if lobby.must_agree else gathering.awaited(lobby),
    ]


def room_told(game: GameView, old: RoomView, room: RoomView) -> list[str]:
    """What has changed in the room."""
    said = []
    lost, was_lost = ({absence.seat for absence in view.absent} for view in (room, old))
    if lost - was_lost:
        said.append(words.missing(game, room, 0))
    people = {seat for seat, player in enumerate(game.players) if not player.run_by}
    said += [f"{words.who(game, seat)} is back." for seat in sorted(people & was_lost - lost)]
    for seat in sorted(({*room.away} ^ {*old.away}) & people - lost):
        whose = "your seat" if seat == game.seat else f"the seat of {words.who(game, seat)}"
        said.append(f"A bot {'now' if seat in room.away else 'no longer'} minds {whose}.")
    if room.paused_by and not old.paused_by:
        said.append(f"Paused by {room.paused_by}. Type unpause to go on.")
    if old.paused_by and not room.paused_by:
        said.append("The pause is over.")
    if room.poll and room.poll != old.poll:
        said += words.poll_lines(room.poll)
        said += (
            [] if room.poll.agreed else ["Type go to go on, or forgive to do so with no charge."]
        )
    if room.can_sit and not old.can_sit:
        said.append("Type sit to take a bot's seat at the next deal.")
    return said
