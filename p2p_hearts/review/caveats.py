"""What a reader should know of one game, beside its verdict: who could see what, and timers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from p2p_hearts.review.known_players import NEW_KEY, KnownPlayers
from p2p_hearts.table.audit import Audit, CheckedHand, Part
from p2p_hearts.table.events import Picked
from p2p_hearts.wire.phrases import counted, listed


def caveats(found: Audit, known: KnownPlayers | None) -> list[str]:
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
    """A guest writes its lender's name, so a lender at the table is named by key instead."""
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
    """A computer that holds every hand but one knows the last by elimination."""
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
