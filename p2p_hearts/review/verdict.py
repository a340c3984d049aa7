"""The outcome of an audit: in a few sentences for a person, and as plain data for a program."""

import contextlib
from itertools import pairwise

from p2p_hearts.rules import Card, IllegalMove, PublicHand, sentences
from p2p_hearts.rules.hand import BySeat
from p2p_hearts.table.audit import NOT_THEIR_GAME, Audit, CheckedHand, Part, before_the_break
from p2p_hearts.table.charter import Charter, fingerprint
from p2p_hearts.table.entry import CardPlay, Entry
from p2p_hearts.table.events import Accusation, Picked
from p2p_hearts.table.succession import tell_change
from p2p_hearts.table.transcript import TwoAnswers
from p2p_hearts.wire.codec import Malformed
from p2p_hearts.wire.phrases import listed


def reason(found: Audit) -> str:
    return " ".join(_accusations(found, explained=False)) or found.reason


def told(found: Audit) -> list[str]:
    """The verdict for a person: what happened, who won, and who signed that."""
    said = _accusations(found, explained=True) or [found.reason]
    if found.accusation and found.rest:
        said.append(NOT_THEIR_GAME)
    return [*said, *filter(None, [result(found), _signers(found), _unconfirmed(found)])]


def _accusations(found: Audit, explained: bool) -> list[str]:
    said = []
    for part in found.parts:
        for each in part.accusations:
            trick = f", trick {each.trick}" if each.trick else ""
            said.append(f"In hand {each.hand}{trick}, {each.text}")
            said += _latecomer(found, part.charter, each.seat)
            said += [_how_we_know(part, each)] if explained else []
    return said


def result(found: Audit) -> str:
    """Who won; empty if nobody has."""
    match = found.match
    if match is None or match.winner is None:
        return ""
    charter = found.parts[-1].charter
    won = sentences.winner(match, [player.name for player in charter.players], past=True)
    said = [won if found.is_one_game else f"In the new game, {won}"]
    said += [each for seat in match.winners for each in _latecomer(found, charter, seat)]
    return " ".join(said)


def _signers(found: Audit) -> str:
    if not found.signed_by:
        return ""
    last = found.parts[-1].charter
    names = listed([last.players[seat].name for seat in found.signed_by])
    if agreed := before_the_break(found.parts):
        missing = [p.name for p in agreed.players if not p.bot and p.key not in last.people_keys]
        if missing:
            return (
                f"Of those who were playing, only {names} signed this ending. "
                f"It is no result for {listed(missing)}."
            )
    return f"{names} signed this ending."


def _unconfirmed(found: Audit) -> str:
    seats = [seat for seat in found.signed_by if seat not in found.confirmed_by]
    if not seats:
        return ""
    names = listed([found.parts[-1].charter.players[seat].name for seat in seats])
    return f"Nothing in it shows that {names} saw the game end so; compare it with their copy."


def _latecomer(found: Audit, charter: Charter, seat: int) -> list[str]:
    """Mark a person who did not begin the game, and so may have borrowed a player's name."""
    person = charter.players[charter.person_behind(seat)]
    if any(player.key == person.key for player in found.parts[0].charter.players):
        return []
    return [f"This {person.name} (key {fingerprint(person.key)}) is not one of those who began."]


def _accused(charter: Charter, seat: int) -> str:
    """The seat's name. A later bot could be named to look like a player, so its person is."""
    return charter.players[charter.person_behind(seat) if charter.terms.previous else seat].name


def changes(found: Audit) -> list[tuple[int, str]]:
    """Each change of players: the first hand after it, and what happened."""
    return [
        (later.charter.opening_match().hands_played + 1, tell_change(old.charter, later.charter))
        for old, later in pairwise(found.parts)
    ]


def summary(found: Audit) -> dict[str, object]:
    accusation, match = found.accusation, found.match
    brief: dict[str, object] = {
        "verdict": found.verdict.value,
        "reason": reason(found),
        "culprit": accusation.seat if accusation else None,
        "culprit_key": found.culprit_key.hex() if found.culprit_key else None,
        "totals": match.totals if match else [],
        "winner": match.winner if match else None,
        "signed_by": found.signed_by,
        "confirmed_by": found.confirmed_by,
    }
    if not found.parts:
        return brief
    charter = found.parts[-1].charter
    return brief | {
        "game": found.parts[0].charter.game.hex(),
        "players": [player.name for player in charter.players],
        "keys": [player.key.hex() for player in charter.players],
        "run_by": [
            charter.person_behind(seat) if player.bot else None
            for seat, player in enumerate(charter.players)
        ],
        "lent_by": [
            player.lender.key.hex() if player.lender else None for player in charter.players
        ],
        "winners": match.winners if match else (),
        "fingerprints": [fingerprint(part.charter.game) for part in (*found.parts, *found.rest)],
        "rules": charter.rules.as_dict(),
        "new_game": not found.is_one_game,
        "changes": [{"hand": hand, "text": text} for hand, text in changes(found)],
        "unopened": [hand.scored.public.number for hand in found.hands if not hand.opened],
        "accusations": [
            {
                "seat": each.seat,
                "name": _accused(part.charter, each.seat),
                "key": part.charter.players[part.charter.person_behind(each.seat)].key.hex(),
                "hand": each.hand,
                "trick": each.trick,
                "text": each.text,
            }
            for part in found.parts
            for each in part.accusations
        ],
    }


def _how_we_know(part: Part, accusation: Accusation) -> str:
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


def export(found: Audit) -> dict[str, object]:
    hands = [_hand(part, hand) for part in found.parts for hand in part.hands]
    return summary(found) | {"hands": hands}


def by_seat(cards: BySeat | None) -> list[list[str]] | None:
    return None if cards is None else [list(map(str, each)) for each in cards]


def _hand(part: Part, hand: CheckedHand) -> dict[str, object]:
    public, match = hand.scored.public, hand.scored.match
    return {
        "number": public.number,
        "players": [player.name for player in part.charter.players],
        "opened": hand.opened is not None,
        "hands": by_seat(hand.dealt),
        "pass": public.rules.direction(public.number),
        "passes": by_seat(hand.opened.passes if hand.opened else None),
        "held": by_seat(hand.held),
        "plays": [{"seat": play.seat, "card": str(play.card)} for play in public.plays],
        "timeouts": [
            {"seat": event.seat, "card": None if isinstance(event, Picked) else str(event.card)}
            for event in hand.timeouts
        ],
        "taken": public.taken,
        "moon": match.moon.shooter if match.moon else None,
        "before": hand.scored.before,
        "totals": match.totals,
    }
