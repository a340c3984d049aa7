"""A sound transcript's audit, told in sections with the verdict first, or as a replay's story."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict

from p2p_hearts.review import verdict
from p2p_hearts.review.section import Row, Section
from p2p_hearts.review.story import Chapter, Story
from p2p_hearts.rules import Card, Rules, sentences
from p2p_hearts.table.audit import Audit, CheckedHand, Part, before_the_break
from p2p_hearts.table.charter import Charter, Player, fingerprint
from p2p_hearts.table.events import Picked
from p2p_hearts.wire.phrases import counted, listed

_LUCK_TITLE = "Was I just unlucky?"
DANGERS = {
    heading: frozenset(map(Card.parse, cards.split()))
    for heading, cards in {"Q♠": "QS", "K♠ A♠": "KS AS", "J♥ to A♥": "JH QH KH AH"}.items()
}
_DANGER_CARDS = sum(map(len, DANGERS.values()))

NEW_KEY = "new key for a known name"


class KnownPlayers:
    """The people with whom this user has played.

    Only a charter that one of our own keys signed counts: any other could be invented.
    """

    def __init__(
        self, transcripts: Iterable[Sequence[Charter]], is_own: Callable[[Player], bool]
    ) -> None:
        self._is_own = is_own
        self._games: dict[Player, set[bytes]] = defaultdict(set)
        for charters in transcripts:
            for charter in charters:
                people = [player for player in charter.players if not player.bot]
                for player in people if any(map(is_own, people)) else ():
                    self._games[player].add(charters[0].game)

    def describe(self, player: Player, game: bytes) -> str:
        """How we know this person, apart from `game`, which cannot vouch for itself."""
        if self._is_own(player):
            return "you"
        met = {other: games - {game} for other, games in self._games.items() if games != {game}}
        if games := {each for other in met if other.key == player.key for each in met[other]}:
            return f"known from {counted(len(games), 'other game')}"
        if any(other.name == player.name for other in met):
            return NEW_KEY
        return "new to this machine"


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
        sections += [_players(found, known), luck(found), _checked(found)]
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


def caveats(found: Audit, known: KnownPlayers | None) -> list[str]:
    """What a reader should know beside the verdict: who could see what, and what timers chose."""
    said = [*_carried(found.parts), *_all_seeing(found.parts), *_timeouts(found.parts)]
    if unopened := [hand for hand in found.hands if not hand.opened]:
        said.append(
            f"Proved but not opened, for want of a seed: {_which(unopened)}. The scores stand."
        )
    game = found.parts[0].charter.game
    said += [
        f"Warning: you have played with a {player.name} before, but this one has another key."
        for part in found.parts
        for player in part.charter.players
        if known and not player.bot and known.describe(player, game) == NEW_KEY
    ]
    return list(dict.fromkeys(said))


def _carried(parts: tuple[Part, ...]) -> Iterator[str]:
    """Say who carried whom. A guest writes its lender's name, so a seated one goes by key."""
    names = {player.key: player.name for part in parts for player in part.charter.players}
    guests: dict[bytes, dict[bytes, str]] = defaultdict(dict)
    for player in (player for part in parts for player in part.charter.players):
        if lender := player.lender:
            names.setdefault(lender.key, f"{lender.name} (not at this table)")
            guests[lender.key][player.key] = player.name
    for key, carried in guests.items():
        who = listed(list(carried.values()))
        yield f"{names[key]} carried {who}: that computer held their cards and signed for them."


def _all_seeing(parts: tuple[Part, ...]) -> Iterator[str]:
    """Warn of a computer that holds every hand but one, and so knows the last too."""
    hands: dict[tuple[str, str], list[CheckedHand]] = defaultdict(list)
    for part in parts:
        charter, seats = part.charter, range(len(part.charter.players))
        runners = [charter.players[charter.person_behind(seat)] for seat in seats]
        for voice, count in Counter(each.voice for each in runners).items():
            if count >= len(seats) - 1:
                theirs = [each for each in runners if each.voice == voice]
                first = min(theirs, key=lambda each: each.lender is not None)
                name = first.lender.name if first.lender else first.name
                helped = "lent seats" if any(each.lender for each in theirs) else "bots"
                hands[name, helped] += part.hands
    for (name, helped), seen in hands.items():
        when = f" in {_which(seen)}" if seen and len(parts) > 1 else ""
        yield f"Warning: with its {helped}, {name}'s machine could know everyone's cards{when}."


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
    """Name these hands, as in `hand 3`, or `hands 1, 2 and 4 to 9`."""
    numbers = sorted({hand.scored.public.number for hand in hands})
    runs: list[list[int]] = []
    for number in numbers:
        if not runs or runs[-1][-1] != number - 1:
            runs.append([])
        runs[-1].append(number)
    words = []
    for run in runs:
        words += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else list(map(str, run))
    return f"{'hands' if len(numbers) > 1 else 'hand'} {listed(words)}"


def _players(found: Audit, known: KnownPlayers | None) -> Section:
    game = found.parts[0].charter.game
    rows: list[Row] = []
    for seat in range(len(found.parts[0].charter.players)):
        for part in found.parts:
            player = part.charter.players[seat]
            who = _who(part.charter, seat, known, game)
            rows.append((str(seat + 1), player.name, fingerprint(player.key), who))
    table = [("seat", "name", "key", ""), *dict.fromkeys(rows)]
    return Section(f"Players of game {fingerprint(game)}", table, "><<<")


def _who(charter: Charter, seat: int, known: KnownPlayers | None, game: bytes) -> str:
    player = charter.players[seat]
    if player.bot:
        return f"bot on {charter.players[charter.person_behind(seat)].name}'s machine"
    who = known.describe(player, game) if known else "person"
    if lender := player.lender:
        who += f"; carried by {lender.name}, {fingerprint(lender.key)}"
    return who


def _checked(found: Audit) -> Section:
    counts: Counter[str] = Counter()
    for part in found.parts:
        counts.update(asdict(part.checked), signatures=len(part.charter.players))
    nouns = {"shuffles": "shuffle", "deals": "deal", "passes": "pass", "plays": "play"}
    nouns |= {"reveals": "reveal", "signatures": "signature"}
    notes = [listed([counted(counts[field], noun) for field, noun in nouns.items()]) + "."]
    if opened := sum(hand.opened is not None for hand in found.hands):
        notes.append(f"{counted(opened, 'hand')} dealt again from the seeds, and played face up.")
    return Section("Checked", notes=notes)


def luck(found: Audit) -> Section:
    """The dangerous cards that each player was dealt, beside what chance predicts."""
    deals: dict[tuple[int, str], list[Sequence[Card]]] = defaultdict(list)
    for part in found.parts:
        for dealt in filter(None, (hand.dealt for hand in part.hands)):
            for seat, player in enumerate(part.charter.players):
                deals[seat, player.name].append(dealt[seat])
    notes = []
    if hidden := sum(hand.dealt is None for hand in found.hands):
        notes.append(f"This leaves out {counted(hidden, 'hand')} whose deal was not opened.")
    if not deals:
        return Section(_LUCK_TITLE, notes=notes or ["No hand was finished."])
    rules = found.parts[0].charter.rules
    rows = [
        _luck_row(name, hands, rules)
        for (_, name), hands in sorted(deals.items(), key=lambda item: item[0][0])
    ]
    key = "Cards dealt, before the pass; in brackets, what chance predicts."
    return Section(_LUCK_TITLE, [("", "deals", *DANGERS, "luck"), *rows], "<>>>><", [key, *notes])


def surprise(dangers: int, deals: int, rules: Rules) -> float:
    """How many standard deviations above chance it is to be dealt so many dangerous cards."""
    share, deck = 1 / rules.seats, len(rules.deck)
    mean = _DANGER_CARDS * share
    variance = mean * (1 - share) * (deck - _DANGER_CARDS) / (deck - 1)  # hypergeometric
    return (dangers - deals * mean) / math.sqrt(deals * variance)


def _luck_row(name: str, hands: list[Sequence[Card]], rules: Rules) -> Row:
    counts = [sum(len(cards.intersection(hand)) for hand in hands) for cards in DANGERS.values()]
    cells = [
        f"{count} ({round(len(hands) * len(cards) / rules.seats, 2):g})"
        for count, cards in zip(counts, DANGERS.values(), strict=True)
    ]
    return name, str(len(hands)), *cells, _luck_in_words(surprise(sum(counts), len(hands), rules))


def _luck_in_words(deviations: float) -> str:
    if abs(deviations) < 1:
        return "ordinary"
    return ("a bit " if abs(deviations) < 2 else "") + ("unlucky" if deviations > 0 else "lucky")


def chapter_of(charter: Charter, hand: CheckedHand, news: tuple[str, ...] = ()) -> Chapter:
    """One hand that was played under this charter, with its cards face up."""
    names, people = tuple(player.name for player in charter.players), tuple(charter.people.values())
    return Chapter(names, people, hand.face_up, hand.scored, hand.timeouts, news)


def tell(found: Audit) -> Story:
    """Every finished hand of the game, and its report."""
    changes = verdict.changes(found)
    chapters = [
        chapter_of(
            part.charter,
            hand,
            tuple(text for number, text in changes if number == hand.scored.public.number),
        )
        for part in found.parts
        for hand in part.hands
    ]
    return Story(found.verdict.value, verdict.reason(found), chapters, report(found))
