"""Everything that the screen shows, told line by line."""

import re

from p2p_hearts.peer.view import (
    GameView,
    Nudged,
    Question,
    Started,
    TableStatus,
    Update,
)
from p2p_hearts.present import words
from p2p_hearts.present.prompt import Prompt, by_words, joined
from p2p_hearts.present.words import arranged
from p2p_hearts.rules import Card, Trick
from p2p_hearts.table.events import Dealt, Played, Scored
from p2p_hearts.wire.phrases import listed

_NUDGE_MARKS_S = (30, 10, 0)
_CARD = re.compile(r"(?:10|[2-9JQKA])[♣♦♥♠]")


def spoken(text: str) -> str:
    """Cards in words, since a screen reader may skip a suit sign."""
    text = re.sub(f"({_CARD.pattern}) (?={_CARD.pattern})", r"\1, ", text)
    return _CARD.sub(lambda found: _in_words(Card.parse(found[0])), text)


def _in_words(card: Card) -> str:
    return f"{_rank_in_words(card)} of {card.suit.word}"


def _rank_in_words(card: Card) -> str:
    return card.rank_word if card.rank > 10 else card.face


def by_suit(cards: tuple[Card, ...]) -> str:
    """List cards by suit, as in `clubs 2 9 ace; hearts 4`."""
    suits: dict[str, list[str]] = {}
    for card in arranged(cards):
        suits.setdefault(card.suit.word, []).append(_rank_in_words(card))
    return "; ".join(f"{suit} {' '.join(ranks)}" for suit, ranks in suits.items()) or "none"


def split_line(line: str) -> tuple[str, str]:
    """A typed line's first word, in lower case, and the rest. `/hi` is short for `say hi`."""
    word, _, rest = (f"say {line[1:]}" if line.startswith("/") else line).partition(" ")
    return word.lower(), rest.strip()


def defined(terms: dict[str, str]) -> list[str]:
    return [f"{term}: {meaning}" for term, meaning in terms.items()]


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
        case Started() if game:
            players = listed([player.name for player in game.players])
            mark = f" Fingerprint {game.fingerprint}." if update.code else ""
            return [
                f"At the table: {players}.{mark} Type help for help.",
                *said,
                *(standing(game) if game.cards or game.scores or game.public.plays else []),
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


def asked(game: GameView, prompt: Prompt) -> list[str]:
    """A prompt in full, with the way to answer it."""
    time = f"You have {prompt.countdown.total_s:.0f} seconds." if prompt.countdown else ""
    if question := prompt.question:
        return [
            f"Your cards: {by_suit(game.cards)}.",
            joined(_for_cards(game, prompt.text, question), time),
        ]
    if prompt.is_a_list:
        first, *others = (f"{each.word}: {each.long_label}" for each in prompt.actions)
        ways = [f"Type {first}", *(f"Or type {other}" for other in others)]
        return [prompt.text, *prompt.details, *ways[:-1], joined(ways[-1], time)]
    ways = [joined(by_words(prompt.actions), prompt.advice)]
    if not prompt.details:
        return [joined(prompt.text, *ways)]
    return [prompt.text, *prompt.details, *filter(None, ways)]


def _for_cards(game: GameView, asked: str, question: Question) -> str:
    if not question.passing:
        return f"{asked} Playable: {by_suit(question.view.legal)}."
    order = " in that order" if words.is_scattered(game) else ""
    return f"Type three cards to pass {words.pass_way(game)}{order}, such as qs ah 10d."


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


def last_trick(game: GameView) -> list[str]:
    public = game.public if game.public.tricks or not game.scores else game.scores[-1].public
    tricks = public.tricks if public.over else public.tricks[-1:]
    told = [f"{trick_told(game, trick)}. {words.takes(game, trick)}" for trick in tricks]
    return told or ["No trick has been played yet."]


def scores(game: GameView) -> list[str]:
    return [
        *(
            f"After hand {scored.public.number}: {by_side(game, scored.match.totals)}."
            for scored in game.scores
        ),
        *standing(game)[:2],
    ]


def changes(game: GameView, old: TableStatus, room: TableStatus) -> list[str]:
    """What has changed around the table: absences, minded seats, a pause, a nudge."""
    said = []
    lost, was_lost = ({absence.seat for absence in view.absent} for view in (room, old))
    if lost - was_lost:
        said.append(words.missing(game, room, 0))
    people = {seat for seat, player in enumerate(game.players) if not player.run_by}
    said += [f"{words.who(game, seat)} is back." for seat in sorted(people & was_lost - lost)]
    for seat in sorted(({*room.away} ^ {*old.away}) & people - lost):
        if seat != game.seat:
            when = "now" if seat in room.away else "no longer"
            said.append(f"A bot {when} minds the seat of {words.who(game, seat)}.")
        elif seat not in room.away:
            said.append("A bot no longer minds your seat.")
    if old.paused_by and not room.paused_by:
        said.append("The pause is over.")
    if room.nudge and _is_nudge_due(game, old.nudge, room.nudge):
        said.append(words.nudged(game, room.nudge, room.nudge.clock.left_s))
    return said


def _is_nudge_due(game: GameView, was: Nudged | None, nudge: Nudged) -> bool:
    """Whether to tell a nudge: as it begins, and to whoever is nudged as the time runs out."""
    if not (was and was.seats == nudge.seats):
        return True
    is_at_a_mark = any(nudge.clock.left_s <= mark < was.clock.left_s for mark in _NUDGE_MARKS_S)
    return is_at_a_mark and game.seat in nudge.seats
