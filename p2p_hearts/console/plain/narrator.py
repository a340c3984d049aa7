"""Everything that the screen shows, told line by line."""

import re

from p2p_hearts.peer.view import (
    GameView,
    LobbyView,
    Question,
    Said,
    Started,
    Update,
)
from p2p_hearts.present import gathering, words
from p2p_hearts.present.help import bots_level, rules_in_force
from p2p_hearts.present.words import arranged
from p2p_hearts.rules import Card, SeatView, Trick, sentences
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


def by_side(game: GameView, totals: tuple[int, ...]) -> str:
    firsts = [side[0] for side in game.public.rules.sides]
    return ", ".join(f"{words.side_name(game, seat)} {totals[seat]}" for seat in firsts)


def _moon_warning(game: GameView) -> list[str]:
    seat = words.moon_threat(game.public, game.public.tricks)
    return [] if seat is None else [words.moon_warning(game, seat)]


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
            mark = f" Fingerprint {game.fingerprint}." if update.code else ""
            return [
                f"At the table: {players}.{mark} Type help for help.",
                *said,
                *(standing(game) if game.cards or game.scores else []),
            ]
        case Dealt(number) if game:
            no_pass = "" if game.public.rules.has_pass(number) else " There is no pass."
            fair = ", and the shuffles were fair" if update.code else ""
            return [f"Hand {number} is dealt{fair}.{no_pass}"]
        case Played(_, seat, card) if game:
            public = game.public
            verb = "lead" if len(public.trick.plays) == 1 else "play"
            taken = [] if public.trick.plays else [words.takes(game, public.tricks[-1])]
            deciding = filter(None, [words.deciding(game)])
            is_new = taken and words.moon_threat(public, public.tricks[:-1]) is None
            warned = _moon_warning(game) if is_new else []
            return [
                f"{words.does(game, seat, verb)} the {card.pretty}.",
                *taken,
                *said,
                *warned,
                *deciding,
            ]
        case Scored(public, _, match) if game:
            return [
                f"Hand {public.number} is over. Points: {by_player(game, public.taken)}.",
                f"Totals: {by_side(game, match.totals)}.",
                *said,
            ]
    return said


def asked(game: GameView, question: Question) -> list[str]:
    time = _time(game.public.rules.timer_s(question.passing))
    cards = f"Your cards: {by_suit(game.cards)}."
    if question.passing:
        way = words.pass_way(game) + " in that order" * (game.public.rules.passing == "scatter")
        return [cards, f"Type three cards to pass {way}, such as qs ah 10d.{time}"]
    return [cards, f"Your turn. {words.duty(game)} Playable: {by_suit(question.view.legal)}.{time}"]


def asked_of_the_moon(game: GameView, view: SeatView) -> list[str]:
    add, subtract = sentences.moon_choices(view, words.names(game))
    return [f"Type add: {add}", f"Or type subtract: {subtract}{_time(view.rules.play_timer_s)}"]


def _time(limit_s: int) -> str:
    return f" You have {limit_s} seconds." if limit_s else ""


def standing(game: GameView) -> list[str]:
    public = game.public
    broken = "broken" if public.hearts_broken else "not broken"
    return [
        f"Hand {public.number}. Points: {by_player(game, public.taken)}.",
        f"Totals: {by_side(game, game.totals)}.",
        f"Hearts are {broken}. The queen is {words.queen(game)}.",
        *_moon_warning(game),
        f"On the table: {trick_told(game, public.trick) or 'nothing'}.",
    ]


def lobby_told(lobby: LobbyView, code: str) -> list[str]:
    seats = [
        f"{seat + 1} {player.name if player else 'empty'}"
        + (f" ({note})" if (note := gathering.seat_note(lobby, seat)) else "")
        for seat, player in enumerate(lobby.seats)
    ]
    return [
        *([f"Friends join with: p2p-hearts join {code}"] if lobby.hosting else []),
        " ".join([*rules_in_force(lobby.rules), bots_level(lobby.level, lobby.rules)]),
        f"Seats: {', '.join(seats)}.",
        *lobby.warnings,
        *(["Type bot to add a bot, or help for more."] if lobby.hosting else []),
        "Type agree to accept these rules." if lobby.must_agree else gathering.awaited(lobby),
    ]
