"""A sound transcript's audit, told section by section."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict

from p2p_hearts.review import verdict
from p2p_hearts.review.circle import Circle
from p2p_hearts.review.luck import luck
from p2p_hearts.review.section import Row, Section
from p2p_hearts.table.audit import Audit, CheckedHand, Part
from p2p_hearts.table.charter import Charter, fingerprint
from p2p_hearts.table.events import Picked
from p2p_hearts.wire.phrases import counted, listed


def report(found: Audit, circle: Circle | None = None) -> list[Section]:
    """Without a `circle` it says nothing that depends on the machine that made it."""
    return [
        _players(found, circle),
        _rules(found.parts[0].charter),
        _scores(found),
        luck(found),
        _checked(found),
        Section(
            f"Verdict: {found.verdict.value}",
            notes=[*filter(None, [verdict.reason(found), verdict.result(found)])],
        ),
    ]


def _players(found: Audit, circle: Circle | None) -> Section:
    game = found.parts[0].charter.game
    rows: list[Row] = []
    for seat in range(len(found.parts[0].charter.players)):
        for part in found.parts:
            charter, player = part.charter, part.charter.players[seat]
            if player.bot:
                runner = charter.players[charter.person_behind(seat)]
                who = f"bot on {runner.name}'s machine"
            else:
                who = circle.describe(player, game) if circle else "person"
            rows.append((str(seat), player.name, fingerprint(player.key), who))
    notes = [f"Before hand {hand}: {text}" for hand, text in verdict.changes(found)]
    notes += _all_seeing(found.parts)
    table = [("seat", "name", "key", ""), *dict.fromkeys(rows)]
    return Section(f"Players of game {fingerprint(game)}", table, "><<<", notes)


def _all_seeing(parts: tuple[Part, ...]) -> Iterator[str]:
    """A machine that holds every hand but one knows the last by elimination."""
    hands: dict[str, list[CheckedHand]] = defaultdict(list)
    for part in parts:
        charter = part.charter
        for machine, seat in charter.people.items():
            if len(charter.seats_of(machine)) >= len(charter.players) - 1:
                hands[charter.players[seat].name] += part.hands
    for name, seen in hands.items():
        when = f" in {_which(seen)}" if seen and len(parts) > 1 else ""
        yield f"Warning: with its bots, {name}'s machine could know everyone's cards{when}."


def _rules(charter: Charter) -> Section:
    rules = charter.rules
    notes = list(rules.describe()) or [f"The standard game, to {rules.target}."]
    return Section("Rules", notes=notes)


def _scores(found: Audit) -> Section:
    rows: list[Row] = []
    names: Row = ()
    totals = found.parts[0].charter.opening_match().totals
    for part in found.parts:
        opening = part.charter.opening_match().totals
        if opening != totals:
            charges = (f"+{b - a}" if a != b else "" for a, b in zip(totals, opening, strict=True))
            rows.append(("charge", *charges, ""))
        if names != (names := tuple(player.name for player in part.charter.players)):
            rows.append(("hand", *names, ""))
        rows += [_score_row(hand, names) for hand in part.hands]
        totals = part.hands[-1].scored.match.totals if part.hands else opening
    rows.append(("total", *map(str, totals), ""))
    return Section("Scores", rows, "<" + ">" * len(names) + "<")


def _score_row(hand: CheckedHand, names: Row) -> Row:
    scored, match = hand.scored, hand.scored.match
    remarks = [f"{names[match.moon.shooter]} shot the moon"] if match.moon else []
    remarks += [f"{names[seat]}'s total was halved" for seat in match.halved]
    remarks += ["tied, so play goes on"] * match.tied
    points = (str(new - old) for old, new in zip(scored.before, match.totals, strict=True))
    return str(scored.public.number), *points, "; ".join(remarks)


def _checked(found: Audit) -> Section:
    counts: Counter[str] = Counter()
    for part in found.parts:
        counts.update(asdict(part.checked), signatures=len(part.charter.players))
    nouns = {"shuffles": "shuffle", "deals": "deal", "passes": "pass", "plays": "play"}
    nouns |= {"reveals": "reveal", "signatures": "signature"}
    notes = [listed([counted(counts[field], noun) for field, noun in nouns.items()]) + "."]
    if opened := sum(hand.opened is not None for hand in found.hands):
        notes.append(f"{counted(opened, 'hand')} dealt again from the seeds, and played face up.")
    if unopened := [hand for hand in found.hands if not hand.opened]:
        notes.append(
            f"Proved but not opened, for want of a seed: {_which(unopened)}. The scores stand."
        )
    return Section("Checked", notes=[*notes, *_timeouts(found.parts)])


def _timeouts(parts: tuple[Part, ...]) -> Iterator[str]:
    late: dict[str, list[tuple[str, CheckedHand]]] = defaultdict(list)
    for part in parts:
        for hand in part.hands:
            for event in hand.timeouts:
                noun = "pass" if isinstance(event, Picked) else "play"
                late[part.charter.players[event.seat].name].append((noun, hand))
    for name, choices in late.items():
        counts = Counter(noun for noun, _ in choices)
        what = listed([counted(count, noun) for noun, count in sorted(counts.items())])
        yield f"{name} ran out of time: the timer chose {what} in {_which(h for _, h in choices)}."


def _which(hands: Iterable[CheckedHand]) -> str:
    """`hand 3`, or `hands 1, 2 and 4 to 9`."""
    numbers = sorted({hand.scored.public.number for hand in hands})
    runs: list[list[int]] = []
    for number in numbers:
        if not runs or runs[-1][-1] != number - 1:
            runs.append([])
        runs[-1].append(number)
    words = []
    for run in runs:
        words += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else list(map(str, run))
    return f"hand{'s' * (len(numbers) > 1)} {listed(words)}"
