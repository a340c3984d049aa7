"""What a typed line means in the line mode."""

from collections.abc import Callable

from p2p_hearts.console.forms import relaxed
from p2p_hearts.console.plain import narrator
from p2p_hearts.levels import LEVELS
from p2p_hearts.peer import commands
from p2p_hearts.peer.view import GameView, LobbyView, RoomView
from p2p_hearts.present import words
from p2p_hearts.present.help import GLOSSARY, STRATEGY, rule_sentences, rules_in_force
from p2p_hearts.present.offers import Offer
from p2p_hearts.present.pacing import Follower
from p2p_hearts.rules import PRESETS, Card, UnreadableCard
from p2p_hearts.wire.text import MAX_CHAT_CHARS, clean

_LONGEST_SPELLING = 4  # the queen of spades
_GAME_HELP = [
    "Type a card to play it: qs, 10h, queen of spades. Type three to pass them.",
    "To look: cards, table, last, scores, rules, glossary, strategy, hint.",
    "To act: rest (play out a hand with no points left), say TEXT, pause, unpause, away.",
    "When the table is stuck: nudge, go (on without someone), forgive, rejoin.",
    "To go: quit (you can resume), or leave (for good).",
]
_LOBBY_HELP = [
    "Anyone: agree, rules, quit.",
    "The host: bot, remove SEAT, swap SEAT SEAT, timers, rule NAME=VALUE, "
    f"game {'|'.join(preset.name for preset in PRESETS)}, "
    f"level {'|'.join(LEVELS)}.",
]
_SIMPLE: dict[str, commands.Command] = {
    "pause": commands.Pause(True),
    "unpause": commands.Pause(False),
    "away": commands.StepAway(True),
    "sit": commands.TakeSeat(),
}


def read_cards(text: str) -> tuple[Card, ...]:
    """Any number of cards, in any spellings, such as `qs, ace of hearts and 10 d`."""
    parts = [part for part in text.replace(",", " ").split() if part.lower() != "and"]
    cards = []
    while parts:
        for length in range(1, _LONGEST_SPELLING + 1):
            try:
                cards.append(Card.parse(" ".join(parts[:length])))
            except UnreadableCard:
                continue
            del parts[:length]
            break
        else:
            raise UnreadableCard(f"{parts[0][:32]!r} is no card or command. Type help for help.")
    return tuple(cards)


def obey(follower: Follower, offer: Offer, line: str) -> list[str] | None:
    """Carry out a line that needs no turn, and return the reply; None if it is no such line.

    A `ValueError` says what is wrong with it.
    """
    word, _, rest = line.replace("/", "say ", line.startswith("/")).partition(" ")
    word, game, lobby = word.lower(), follower.game, follower.lobby
    if word in _SIMPLE:
        follower.table.send(_SIMPLE[word])
    elif word in ("go", "forgive"):
        return list(filter(None, [offer.accept(forgive=word == "forgive")]))
    elif word in ("nudge", "rejoin"):
        follower.table.send(_room_command(follower.room, word))
    elif word == "table" and game and follower.code:
        return [*narrator.standing(game), f"{words.proved(game)}. The code is {follower.code}."]
    elif word == "say":
        follower.table.send(commands.Say(clean(rest, MAX_CHAT_CHARS)))
    elif word in ("help", "?"):
        return _GAME_HELP if game else _LOBBY_HELP
    elif word == "rules":
        return [*rule_sentences(follower.rules), *rules_in_force(follower.rules)]
    elif word in ("glossary", "strategy"):
        entries = GLOSSARY if word == "glossary" else STRATEGY
        return [f"{term}: {meaning}" for term, meaning in entries.items()]
    elif game:
        return _LOOKS[word](game) if word in _LOOKS else None
    elif lobby:
        follower.table.send(_lobby_command(lobby, word, rest.split()))
    return []


def _room_command(room: RoomView, word: str) -> commands.Command:
    if word == "nudge":
        if not room.can_nudge:
            raise ValueError("The table is not waiting for anyone who can be nudged.")
        return commands.Nudge()
    if not room.elsewhere:
        raise ValueError("There is no other game to rejoin.")
    return commands.Rejoin(room.elsewhere.game)


def _last(game: GameView) -> list[str]:
    public = game.public if game.public.tricks or not game.scores else game.scores[-1].public
    tricks = public.tricks if public.over else public.tricks[-1:]
    told = [f"{narrator.trick_told(game, trick)}. {words.takes(game, trick)}" for trick in tricks]
    return told or ["No trick has been played yet."]


def _scores(game: GameView) -> list[str]:
    return [
        *(
            f"After hand {scored.public.number}: {narrator.by_side(game, scored.match.totals)}."
            for scored in game.scores
        ),
        *narrator.standing(game)[:2],
    ]


_LOOKS: dict[str, Callable[[GameView], list[str]]] = {
    "cards": lambda game: [f"Your cards: {narrator.by_suit(game.cards)}."],
    "table": narrator.standing,
    "last": _last,
    "scores": _scores,
}


def _lobby_command(lobby: LobbyView, word: str, rest: list[str]) -> commands.Command:
    if word in ("agree", "yes", "y"):
        return commands.Agree(lobby.rules)
    if not lobby.hosting:
        raise ValueError("Only the host can change the table. Type help for help.")
    numbers = {str(seat + 1): seat for seat in range(len(lobby.seats))}
    match word, [numbers.get(part) for part in rest]:
        case "bot", []:
            return commands.AddBot()
        case "remove", [int(seat)]:
            return commands.Remove(seat)
        case "swap", [int(seat), int(other)]:
            return commands.Swap(seat, other)
        case "timers", []:
            return commands.SetRules(relaxed(lobby.rules))
        case "rule", [_, *_]:
            return commands.SetRules(lobby.rules.amended(rest))
        case "game", [_]:
            return commands.SetRules(lobby.rules.amended([f"preset={rest[0]}"]))
        case "level", [_] if rest[0] in LEVELS:
            return commands.SetLevel(rest[0])
    raise ValueError(_LOBBY_HELP[1])
