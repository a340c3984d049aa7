"""A cheat told as a story: who, in which hand, with which card, and how we know."""

import contextlib

from p2p_hearts.rules import Card, IllegalMove, PublicHand
from p2p_hearts.table.audit import Part
from p2p_hearts.table.entry import CardPlay, Entry
from p2p_hearts.table.events import Accusation
from p2p_hearts.table.evidence import TwoAnswers
from p2p_hearts.wire.codec import Malformed


def how_we_know(part: Part, accusation: Accusation) -> str:
    charter, evidence = part.charter, part.evidence.get(accusation, ())
    name = charter.players[charter.person_behind(accusation.seat)].name
    if isinstance(evidence, TwoAnswers) or (
        len(evidence) == 2 and evidence[0].contradicts(evidence[1])
    ):
        return (
            f"Both versions are in this file, signed on {name}'s machine, which nobody else can "
            "fake. An honest program signs each move once, unless it is resumed from an old copy "
            "of its files."
        )
    said = _about_the_card(part, evidence[0], name) if len(evidence) == 1 else ""
    signed = f"The move was signed on {name}'s machine, which nobody else can fake"
    return f"{said}{signed}, and an honest program never makes it."


def _about_the_card(part: Part, entry: Entry, name: str) -> str:
    public = _as_it_stood(part, entry.round)
    with contextlib.suppress(Malformed, IllegalMove):
        content = entry.content()
        on_turn = entry.seat in part.rounds[entry.round].owed_by
        if public and on_turn and isinstance(content, CardPlay):
            return _what_had_to_be_shown(public, Card.from_index(content.card), name)
    return ""


def _as_it_stood(part: Part, round: int) -> PublicHand | None:
    """The hand just before the play of that round; None unless it is the log's last hand."""
    when, last = part.rounds[round], part.last_hand
    if last is None or when.trick is None or when.hand != last.number:
        return None
    played = sum(each.hand == when.hand and each.trick is not None for each in part.rounds[:round])
    public = PublicHand(last.rules, last.number)
    for play in last.plays[:played]:
        public = public.play(play.seat, play.card)
    return public


def _what_had_to_be_shown(public: PublicHand, card: Card, name: str) -> str:
    led, holding = public.trick.led, f"{name} had to prove holding the {card.pretty}"
    if not public.must_lack(card):
        task = holding
    elif led and card.suit is not led:
        task = f"{led.word.capitalize()} were led, so {holding} and no {led.word}"
    elif led:
        task = f"It was the first trick, so {holding} and nothing but points"
    else:
        task = f"Hearts were not broken, so {holding} and nothing else to lead"
    return f"{task}, without showing the hand. The proof is false. "
