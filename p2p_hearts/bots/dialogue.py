"""The lines of JSON that pass between a table and an outside engine, for both ends."""

import json
from collections.abc import Iterable
from typing import Any

from p2p_hearts.advice import is_passing, only_card
from p2p_hearts.bots.bot import Bot, choose_moon
from p2p_hearts.bots.coach import analyse
from p2p_hearts.rules import PASS_SIZE, Card, IllegalMove, PublicHand, Rules, SeatView, check_pass

MAX_LINE_BYTES = 16_384
_LARGEST_NUMBER = 1_000_000


class Nonsense(ValueError):
    """A line is not a proper request or a legal answer."""


def write_request(view: SeatView, passing: bool) -> str:
    request: dict[str, object] = {
        "ask": "pass" if passing else "moon" if view.public.awaits_moon_choice else "play",
        "seat": view.seat,
        "hand": _names(view.cards),
        "direction": view.direction,
        "receivers": view.receivers,
    }
    if not passing:
        request |= {
            "passed": _names(view.passed),
            "received": _names(view.received),
            "plays": [[play.seat, str(play.card)] for play in view.public.plays],
            "legal": _names(view.legal),
        }
    totals = view.totals or (0,) * view.rules.seats
    request |= {"number": view.public.number, "rules": view.rules.as_dict(), "totals": totals}
    return json.dumps(request)


def read_answer(line: bytes, view: SeatView, passing: bool) -> tuple[Card, ...]:
    answer = _object(line)
    try:
        if passing:
            cards = _cards(_field(answer, "cards", list))
            check_pass(view.cards, cards)
            return cards
        card = Card.parse(_field(answer, "card", str))
        if why := view.public.refusal(view.cards, card):
            raise IllegalMove(why)
    except ValueError as error:
        raise Nonsense(str(error)) from error
    return (card,)


def read_moon(line: bytes) -> bool:
    """Whether the answer subtracts."""
    answer = _object(line).get("moon")
    if answer not in ("add", "subtract"):
        raise Nonsense('"moon" must be "add" or "subtract".')
    return bool(answer == "subtract")


def respond(bot: Bot, line: bytes) -> str:
    """The bot's answer to one request."""
    try:
        view, ask = read_request(line)
        if ask == "analyse":
            return json.dumps(_analysis(view, _object(line)))
    except ValueError as error:
        raise Nonsense(str(error)) from error
    if ask == "pass":
        return json.dumps({"cards": _names(bot.choose_pass(view))})
    if view.public.awaits_moon_choice:
        return json.dumps({"moon": "subtract" if choose_moon(bot, view) else "add"})
    return json.dumps({"card": str(bot.choose_play(view))})


def _analysis(view: SeatView, request: dict[str, Any]) -> dict[str, object]:
    """A request with `plays` is about a play, even if it does not say what was passed."""
    passing = is_passing(view) and request.get("plays") is None
    if is_passing(view) and not passing and view.legal:
        found = only_card(view.legal[0])
    else:
        found = analyse(view, asked=_cards(_field(request, "cards", list, [])))
    choices = [
        ({"cards": _names(choice.cards)} if passing else {"card": str(choice.card)})
        | {"cost": choice.cost, "error": choice.error, "reason": choice.reason}
        for choice in found.choices
    ]
    return {"passes" if passing else "cards": choices, "plan": found.plan}


def read_request(line: bytes) -> tuple[SeatView, str]:
    """The view, and what is asked."""
    request = _object(line)
    if (ask := request.get("ask")) not in ("pass", "play", "moon", "analyse"):
        raise Nonsense('"ask" must be "pass", "play", "moon" or "analyse".')
    passing = ask == "pass"
    rules = Rules.from_dict(_field(request, "rules", dict, {}))
    seat = _field(request, "seat", int)
    totals = tuple(_field(request, "totals", list, [0] * rules.seats))
    if seat not in range(rules.seats) or len(totals) != rules.seats or not all(map(_whole, totals)):
        raise Nonsense(f'"seat" and "totals" must fit a table of {rules.seats}.')
    public = PublicHand(rules, _hand_number(request, rules))
    for play in [] if passing else _field(request, "plays", list, []):
        if not (isinstance(play, list) and len(play) == 2 and _whole(play[0])):
            raise Nonsense("A play is [seat, card].")
        public = public.play(play[0], *_cards(play[1:]))
    hand = tuple(sorted(set(_cards(_field(request, "hand", list)))))
    if len(hand) > rules.hand_size or not public.unplayed.issuperset(hand):
        raise Nonsense('"hand" has too many cards, or one that is not in play.')
    passed, received = (_cards(_field(request, name, list, [])) for name in ("passed", "received"))
    view = SeatView(seat, hand, public, passed, received, totals)
    if passing and (len(hand) < PASS_SIZE or view.direction == "hold"):
        raise Nonsense("There is no pass to make.")
    if ask == "moon" and not (public.awaits_moon_choice and public.shooter == seat):
        raise Nonsense("That seat has no moon to decide on.")
    if ask == "play" and not view.legal:
        raise Nonsense("That seat has no card to play now.")
    return view, ask


def _hand_number(request: dict[str, Any], rules: Rules) -> int:
    number = _field(request, "number", int, 1)
    if not _whole(number) or number < 1:
        raise Nonsense('"number" counts hands from 1.')
    direction = _field(request, "direction", str, rules.direction(number))
    for later in range(number, number + rules.seats):
        if rules.direction(later) == direction:
            return int(later)
    raise Nonsense('"direction" is not one that these rules have.')


def _object(line: bytes) -> dict[str, Any]:
    if len(line) > MAX_LINE_BYTES:
        raise Nonsense(f"A line has at most {MAX_LINE_BYTES} bytes.")
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise Nonsense(f"{line.decode(errors='replace').strip()[:40]!r} is not a JSON object.")
    return value


def _field(message: dict[str, Any], name: str, kind: type, default: object = None) -> Any:
    value = default if message.get(name) is None else message[name]
    if type(value) is not kind:
        noun = {list: "a list", dict: "an object", str: "a string", int: "a whole number"}[kind]
        raise Nonsense(f'"{name}" must be {noun}.')
    return value


def _whole(value: object) -> bool:
    return type(value) is int and abs(value) <= _LARGEST_NUMBER


def _cards(names: list[object]) -> tuple[Card, ...]:
    return tuple(Card.parse(str(name)) for name in names)


def _names(cards: Iterable[Card]) -> list[str]:
    return [str(card) for card in cards]
