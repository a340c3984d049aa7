"""The rules and their outcomes in words, so that every screen and report says the same.

`names` are by seat. `you` is the reader's own seat, or None.
"""

from collections.abc import Sequence

from p2p_hearts.rules.cards import QUEEN_OF_SPADES, Card
from p2p_hearts.rules.hand import SeatView, match_after_moon
from p2p_hearts.rules.match import Match
from p2p_hearts.rules.public import PublicHand
from p2p_hearts.rules.ruleset import Rules
from p2p_hearts.wire.phrases import listed

Names = Sequence[str]


def costs(rules: Rules) -> str:
    heart = "its rank, from 2 up to 14 for the ace" if rules.spot_hearts else "1 point"
    spades = listed([f"the {card.pretty} costs {rules.cost(card)}" for card in rules.costly_spades])
    joint = ", and" if len(rules.costly_spades) == 1 else ";"
    return f"Each heart that you take costs {heart}{joint} {spades}."


def moon_rule(rules: Rules) -> str:
    points = rules.moon_points
    adds = f"The other side gets {points}" if rules.partners else f"The others get {points} each"
    effect = {
        "auto": f"{adds}; if that would lose you the game, you drop {points} instead.",
        "add": f"{adds}.",
        "subtract": f"You drop {points}.",
        "choose": f"{adds}, or you drop {points}: you choose.",
    }["add" if rules.moon == "auto" and rules.target is None else rules.moon]
    between = " between you" if rules.partners else ""
    if rules.shoot_the_sun:
        effect += " Take every trick and you shoot the sun, which counts double."
    return f"Take all {points} points{between} and you shoot the moon. {effect}"


def sides(rules: Rules, names: Names, you: int | None = None) -> str:
    """Who plays against whom; empty without partners."""
    if not rules.partners:
        return ""
    ours, theirs = sorted(rules.sides, key=lambda side: you not in side)
    return f"{_does(ours, 'play', names, you)} against {_whom(theirs, names, you)}."


def passing(rules: Rules, number: int, names: Names, seat: int | None) -> str:
    """Where the seat's pass goes, as in `left to Bo`. With no seat, only the direction."""
    direction = rules.direction(number).replace("-", " ")
    if seat is None or not rules.has_pass(number):
        return direction
    receivers = [names[receiver] for receiver in rules.receivers(number, seat)]
    if direction == "scatter":
        return f"one each to {listed(receivers)}"
    return f"{direction} to {receivers[0]}"


def passed(view: SeatView, names: Names) -> str:
    gifts = [f"{cards} to {names[seat]}" for seat, cards in _by_seat(view.receivers, view.passed)]
    return f"You passed {listed(gifts)}."


def received(view: SeatView, names: Names) -> str:
    (giver, cards), *rest = _by_seat(view.givers, view.received)
    others = [f"{names[seat]} {card}" for seat, card in rest]
    return f"{listed([f'{names[giver]} passed you {cards}', *others])}."


def play(public: PublicHand, names: Names, you: int | None = None) -> list[str]:
    """What is worth saying of the card just played; for most, nothing."""
    rules, last, said = public.rules, public.plays[-1], []
    if [each for each in public.plays if rules.breaks_hearts(each.card)] == [last]:
        said.append("Hearts are broken.")
    if public.trick.plays:
        if last.card == QUEEN_OF_SPADES:
            said.append(f"The queen falls! {_does([last.seat], 'play', names, you)} the Q♠.")
        return said
    trick = public.tricks[-1]
    takes = _does([trick.winner or 0], "take", names, you)
    if spades := [card for card in rules.costly_spades if card in trick.cards]:
        what = listed(["the " + ("queen" if c == QUEEN_OF_SPADES else c.pretty) for c in spades])
        said.append(f"{takes} {what}: {rules.points(spades)} points.")
    bonuses = [card for card in trick.cards if rules.bonus(card)]
    return said + [f"{takes} the {c.pretty}: {-rules.bonus(c)} points off." for c in bonuses]


def feat(sun: bool) -> str:
    return f"shot the {'sun' if sun else 'moon'}"


def moon(match: Match, names: Names, you: int | None = None) -> str:
    """Who shot the moon in the hand just scored, and why it scored as it did; else empty."""
    return f"{moon_cheer(match, names, you)} {moon_effect(match, names, you)}".strip()


def moon_cheer(match: Match, names: Names, you: int | None = None) -> str:
    """Who shot the moon in the hand just scored; else empty."""
    if not (shot := match.moon):
        return ""
    return f"{_who(match.rules.side(shot.shooter), names, you)} {feat(shot.sun)}!"


def moon_effect(match: Match, names: Names, you: int | None = None) -> str:
    """Why the moon of the hand just scored counted as it did; else empty."""
    if not (shot := match.moon):
        return ""
    rules, points = match.rules, shot.points
    side = rules.side(shot.shooter)
    shooters = _whom(side, names, you)
    if rules.moon == "choose":
        choice = f"take {points} off" if shot.flipped else f"give {_others(rules)} {points}"
        effect = f"{_who([shot.shooter], names, you)} chose to {choice}."
    elif not shot.flipped:
        effect = f"{_others(rules).capitalize()} gets {points}."
    elif rules.moon == "subtract":
        effect = f"By the house rule, {points} come off for {shooters}."
    else:
        effect = (
            f"Giving the others {points} would end the game with {shooters} losing, "
            f"so {points} come off instead."
        )
    return effect


def moon_choices(view: SeatView, names: Names) -> tuple[str, str]:
    """Adding and subtracting, as they are offered to the shooter, each with what would follow."""

    def result(subtract: bool) -> str:
        match = match_after_moon(view, subtract)
        return winner(match, names, view.seat) or "The game goes on."

    points = view.rules.moon_worth(view.public.sun)
    return (
        f"Give {_others(view.rules)} {points}. {result(False)}",
        f"Take {points} off your total. {result(True)}",
    )


def winner(match: Match, names: Names, you: int | None = None, past: bool = False) -> str:
    """Who has won, and with what total; empty until the game is won."""
    title = win_title(match, names, you, past)
    return title and f"{title}."


def win_title(match: Match, names: Names, you: int | None = None, past: bool = False) -> str:
    """The same as a heading."""
    if match.winner is None:
        return ""
    total = match.totals[match.winner]
    points = f"{total} point{'' if total == 1 else 's'}"
    if past:
        return f"{_who(match.winners, names, you)} won with {points}"
    return f"{_does(match.winners, 'win', names, you)} with {points}"


def outcome(match: Match, names: Names, you: int | None = None) -> list[str]:
    """All that there is to say of the hand just scored: a moon, resets, a tie, the winner."""
    said = moon(match, names, you), *_resets_and_tie(match, names, you), winner(match, names, you)
    return [sentence for sentence in said if sentence]


def headed_outcome(match: Match, names: Names, you: int | None = None) -> tuple[str, list[str]]:
    """The same as a heading and the rest. The heading is the moon, or else the win, or empty."""
    rest = _resets_and_tie(match, names, you)
    if not match.moon:
        return win_title(match, names, you), rest
    said = moon_effect(match, names, you), *rest, winner(match, names, you)
    return moon_cheer(match, names, you), [sentence for sentence in said if sentence]


def _resets_and_tie(match: Match, names: Names, you: int | None) -> list[str]:
    rules = match.rules
    said = [
        f"{_who(side, names, you)} landed exactly on {rules.target}, which halves the total."
        for side in rules.sides
        if side[0] in match.halved
    ]
    if match.tied:
        tied = "both sides" if rules.partners else _whom(match.leaders, names, you)
        said.append(f"Tie-break: {tied} share the lowest total, so the game goes on.")
    return said


def _others(rules: Rules) -> str:
    return "the other side" if rules.partners else "everyone else"


def _by_seat(seats: Sequence[int], cards: Sequence[Card]) -> list[tuple[int, str]]:
    pairs = list(zip(seats, cards, strict=True))
    return [
        (seat, " ".join(card.pretty for other, card in pairs if other == seat))
        for seat in dict.fromkeys(seats)
    ]


def _whom(seats: Sequence[int], names: Names, you: int | None, word: str = "you") -> str:
    others = [names[seat] for seat in seats if seat != you]
    return listed([word, *others] if you in seats else others)


def _who(seats: Sequence[int], names: Names, you: int | None) -> str:
    return _whom(seats, names, you, "You")


def _does(seats: Sequence[int], verb: str, names: Names, you: int | None) -> str:
    return f"{_who(seats, names, you)} {verb}{'' if len(seats) > 1 or you in seats else 's'}"
