"""A sound transcript's audit, told section by section, with the verdict first."""

from p2p_hearts.review import details as detailed
from p2p_hearts.review import verdict
from p2p_hearts.review.caveats import caveats
from p2p_hearts.review.known_players import KnownPlayers
from p2p_hearts.review.luck import luck
from p2p_hearts.review.section import Row, Section
from p2p_hearts.rules import sentences
from p2p_hearts.table.audit import Audit, CheckedHand, before_the_break
from p2p_hearts.table.charter import fingerprint
from p2p_hearts.wire.phrases import listed


def report(found: Audit) -> list[Section]:
    """Everything, for a screen that lays the sections out itself. The verdict is the last."""
    first, *rest = plain_report(found, details=True)
    return [*rest, first]


def plain_report(
    found: Audit, known: KnownPlayers | None = None, details: bool = False
) -> list[Section]:
    """The sections of a report, in reading order.

    Without `known` it says nothing that depends on this machine.
    """
    sections = [Section(f"Verdict: {found.verdict.value}", notes=verdict.told(found))]
    sections += [_scores(found), _meaning(found, known)]
    if details:
        sections += [detailed.players(found, known), luck(found), detailed.checked(found)]
    return sections


def _meaning(found: Audit, known: KnownPlayers | None) -> Section:
    first, *later = (fingerprint(part.charter.game) for part in (*found.parts, *found.rest))
    then = f"; a table that continued it may have shown {listed(later)}" if later else ""
    cards = "Each card that counts" if found.accusation else "Each card"
    notes = [
        "Every seat shuffles each deal, so nobody can choose or foresee it.",
        f"{cards} came with proof that its player held "
        "it and could play it, and every move is signed.",
        "A transcript cannot show who was at the keyboard, or that nobody peeked or helped a "
        "friend.",
        f"If this is your game, your screen showed the fingerprint {first}{then}.",
    ]
    return Section("What was checked", notes=[*notes, *caveats(found, known)])


def _scores(found: Audit) -> Section:
    rows: list[Row] = []
    names: Row = ()
    totals = found.parts[0].charter.opening_match().totals
    for index, part in enumerate(found.parts):
        opening = part.charter.opening_match().totals
        new_game = before_the_break(found.parts[max(0, index - 1) : index + 1]) is not None
        if opening != totals and not new_game:
            charges = (f"+{b - a}" if a != b else "" for a, b in zip(totals, opening, strict=True))
            rows.append(("charge", *charges, ""))
        if names != (names := tuple(player.name for player in part.charter.players)):
            rows[-1:] = [*(row for row in rows[-1:] if row[0] != "hand"), ("hand", *names, "")]
        if new_game:
            rows.append(("start", *map(str, opening), "a new game"))
        rows += [_score_row(hand, names) for hand in part.hands]
        totals = part.hands[-1].scored.match.totals if part.hands else opening
    rows.append(("total", *map(str, totals), ""))
    rules = found.parts[0].charter.rules
    notes = [" ".join(rules.describe()) or f"The standard game, to {rules.target}."]
    notes += [f"Before hand {hand}: {text}" for hand, text in verdict.changes(found)]
    return Section("Scores", rows, "<" + ">" * len(names) + "<", notes)


def _score_row(hand: CheckedHand, names: Row) -> Row:
    scored, match = hand.scored, hand.scored.match
    remarks = []
    if moon := match.moon:
        shooters = listed([names[seat] for seat in match.rules.side(moon.shooter)])
        remarks.append(f"{shooters} {sentences.feat(moon.sun)}")
    remarks += [f"{names[seat]}'s total was halved" for seat in match.halved]
    if match.tied:
        remarks.append("tied, so play goes on")
    points = (str(new - old) for old, new in zip(scored.before, match.totals, strict=True))
    return str(scored.public.number), *points, "; ".join(remarks)
