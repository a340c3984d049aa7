"""Checking transcripts, and reading a checked one hand by hand."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from p2p_hearts.api.transcript_files import (
    Source,
    Watcher,
    audit_file,
    audit_source,
    forks_among,
    gather,
    unwatched,
    work_on,
)
from p2p_hearts.review import verdict
from p2p_hearts.review.skim import Fork, with_forks
from p2p_hearts.rules import Trick
from p2p_hearts.rules.hand import BySeat
from p2p_hearts.table.audit import Audit

FileName = str | os.PathLike[str]
Places = FileName | Iterable[FileName]


@dataclass(frozen=True)
class PlayedHand:
    """One finished hand, face up. Tuples go by seat, and `taken` is before any moon.

    `passes` is None if there was no pass. If a seat withheld its seed, the pass stays hidden and
    `dealt` is None too; `held` is always known, being the cards after the pass.
    """

    number: int
    players: tuple[str, ...]
    dealt: BySeat | None
    passes: BySeat | None
    held: BySeat
    tricks: tuple[Trick, ...]
    taken: tuple[int, ...]
    totals: tuple[int, ...]


@dataclass(frozen=True)
class Report:
    """What a transcript proves. A file that is altered or unreadable has no players or totals."""

    path: Path
    alone: Audit = field(repr=False)  # what the file shows by itself
    forks: Sequence[Fork] = field(default=(), repr=False)  # and beside other copies of its game

    @cached_property
    def audit(self) -> Audit:
        return with_forks(self.alone, self.forks) if self.forks else self.alone

    @property
    def verdict(self) -> str:
        """One of fair, unfinished, cheating, altered and unreadable."""
        return self.audit.verdict.value

    @property
    def reason(self) -> str:
        return verdict.reason(self.audit)

    @property
    def players(self) -> tuple[str, ...]:
        parts = self.audit.parts
        return tuple(player.name for player in parts[-1].charter.players) if parts else ()

    @property
    def totals(self) -> tuple[int, ...]:
        return match.totals if (match := self.audit.match) else ()

    @property
    def winner(self) -> int | None:
        return match.winner if (match := self.audit.match) else None

    @property
    def winners(self) -> tuple[int, ...]:
        """`winner`, and any partner."""
        return match.winners if (match := self.audit.match) else ()

    @property
    def culprit(self) -> int | None:
        """The seat that cheated. `reason` names whoever sat there at the time."""
        return accused.seat if (accused := self.audit.accusation) else None

    @property
    def culprit_key(self) -> bytes | None:
        """The key of the person who answers for that seat. Unlike a name, it cannot be borrowed."""
        return self.audit.culprit_key

    @property
    def signed_by(self) -> tuple[int, ...]:
        """The seats of the people who signed the ending; none, if nobody has won."""
        return self.audit.signed_by

    @property
    def confirmed_by(self) -> tuple[int, ...]:
        """Those of `signed_by` who made an entry after the deciding card, and so saw it fall."""
        return self.audit.confirmed_by

    @property
    def hands(self) -> list[PlayedHand]:
        return [
            PlayedHand(
                hand.scored.public.number,
                tuple(player.name for player in part.charter.players),
                hand.dealt,
                hand.opened.passes if hand.opened else None,
                hand.held,
                hand.scored.public.tricks,
                hand.scored.public.taken,
                hand.scored.match.totals,
            )
            for part in self.audit.parts
            for hand in part.hands
        ]

    def as_json(self) -> dict[str, object]:
        """The line of `verify --json`."""
        return {"file": str(self.path), **verdict.summary(self.audit)}


def verify(transcript: FileName) -> Report:
    """Check every signature and proof. A bad or missing file is a verdict, not an exception."""
    return Report(Path(transcript), audit_file(Path(transcript)))


def verify_all(
    places: Places, progress: Watcher = unwatched, *, processes: int = 1
) -> Iterator[Report]:
    """Check files, folders and wildcards together, always afresh.

    Only this catches a player who signed one move in one copy of a game and another in a second.
    """
    sources = [Source.at(path) for path in gather(paths_of(places))]
    forks, audits = forks_among(sources), work_on(sources, audit_source, progress, processes)
    for source in sources:
        yield Report(source.path, audits[source], forks.get(source, ()))


def paths_of(places: Places) -> list[Path]:
    return [
        Path(place) for place in ([places] if isinstance(places, str | os.PathLike) else places)
    ]
