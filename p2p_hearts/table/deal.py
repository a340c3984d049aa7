"""The public state of one hand: which round is open, and how each finished round changes it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import cast

from p2p_hearts.crypto import group, masking
from p2p_hearts.crypto.group import IDENTITY, Point
from p2p_hearts.crypto.masking import Deck, Masked, card_point
from p2p_hearts.crypto.proof import Claim, Context
from p2p_hearts.crypto.seals import seal_claim
from p2p_hearts.rules import PASS_SIZE, Card, PublicHand, Rules
from p2p_hearts.table.charter import VERSION
from p2p_hearts.table.entry import (
    CardPlay,
    Choose,
    Commit,
    Content,
    Give,
    Pick,
    Seal,
    Share,
    Shuffle,
)


class Phase(Enum):
    """The rounds of a hand, in order. PICK and GIVE need a pass, and CHOOSE a moon to decide on."""

    COMMIT = "commit"
    SHUFFLE = "shuffle"
    SHARE = "share"
    PICK = "pick"
    GIVE = "give"
    SEAL = "seal"
    OPEN = "open"
    PLAY = "play"
    CHOOSE = "choose"
    REVEAL = "reveal"
    DONE = "done"

    @property
    def is_play(self) -> bool:
        """Whether the round lies between a hand's first card and its score."""
        return self in (Phase.OPEN, Phase.PLAY, Phase.CHOOSE)

    @property
    def is_choice(self) -> bool:
        """Whether the round waits for a player to decide something."""
        return self.is_play or self is Phase.PICK


@dataclass(frozen=True)
class DealState:
    public: PublicHand
    phase: Phase = Phase.COMMIT
    seed_hashes: tuple[bytes, ...] = ()
    keys: tuple[Point, ...] = ()
    table_key: Point = IDENTITY
    decks: tuple[Deck, ...] = ()  # the first deck, then each seat's shuffle of the one before
    dealt: tuple[Deck, ...] = ()  # by seat, under that seat's key alone
    picks: tuple[tuple[int, ...], ...] = ()
    received: tuple[Deck, ...] = ()
    held: tuple[Masked, ...] = ()  # by seat, the sum of the cards that it begins play with
    seals: tuple[dict[Card, Point], ...] = ()  # by seat: whether each card is among those
    version: int = VERSION

    @property
    def rules(self) -> Rules:
        return self.public.rules

    @property
    def owed_by(self) -> tuple[int, ...]:
        if self.phase is Phase.SHUFFLE:
            return (len(self.decks) - 1,)
        if self.phase is Phase.PLAY:
            return (cast(int, self.public.turn),)
        if self.phase is Phase.CHOOSE:
            return (cast(int, self.public.shooter),)
        return () if self.phase is Phase.DONE else tuple(range(self.rules.seats))

    @property
    def card_points(self) -> list[Point]:
        return [card_point(card.index) for card in self.rules.deck]

    def positions(self, seat: int) -> range:
        """Where the seat's cards lie in the last deck."""
        return range(seat * self.rules.hand_size, (seat + 1) * self.rules.hand_size)

    def shared_positions(self, seat: int) -> list[int]:
        """The seat unmasks every card but its own."""
        own = self.positions(seat)
        return [i for i in range(len(self.rules.deck)) if i not in own]

    def receiver_keys(self, seat: int) -> list[Point]:
        return [self.keys[other] for other in self.rules.receivers(self.public.number, seat)]

    def picked(self, seat: int) -> Deck:
        return tuple(self.dealt[seat][i] for i in self.picks[seat])

    def barred_by(self, card: Card | None) -> frozenset[Card]:
        """What a seat must lack to play `card` or, for None, to leave the opening to another."""
        return frozenset([self.rules.opening_card]) if card is None else self.public.must_lack(card)

    def share_claim(self, context: Context, shares: Sequence[Point]) -> Claim:
        bases = [self.decks[-1][i].A for i in self.shared_positions(context.seat)]
        return masking.share_claim(context, self.keys[context.seat], bases, shares)

    def give_claim(self, seat: int, given: Deck) -> Claim:
        keys = self.receiver_keys(seat)
        return masking.scatter_claim(self.keys[seat], keys, self.picked(seat), given)

    def seal_claim(self, context: Context, sealed: Sequence[Point]) -> Claim:
        key, held = self.keys[context.seat], self.held[context.seat]
        return seal_claim(context, key, held, self.card_points, sealed)

    def after(self, contents: Sequence[Content]) -> "DealState":
        """The state once this round's checked contents, in seat order, are in."""
        match self.phase:
            case Phase.COMMIT:
                return self._keyed(cast(Sequence[Commit], contents))
            case Phase.SHUFFLE:
                return self._shuffled(cast(Shuffle, contents[0]))
            case Phase.SHARE:
                return self._unmasked(cast(Sequence[Share], contents))
            case Phase.PICK:
                picks = tuple(cast(Pick, pick).positions for pick in contents)
                return replace(self, phase=Phase.GIVE, picks=picks)
            case Phase.GIVE:
                return self._exchanged(cast(Sequence[Give], contents))
            case Phase.SEAL:
                return self._sealed(cast(Sequence[Seal], contents))
            case Phase.OPEN | Phase.PLAY:
                return self._played(contents)
            case Phase.CHOOSE:
                public = self.public.choose_moon(cast(Choose, contents[0]).subtract)
                return replace(self, phase=Phase.REVEAL, public=public)
        return replace(self, phase=Phase.DONE)

    def _keyed(self, commits: Sequence[Commit]) -> "DealState":
        keys = tuple(Point(commit.key) for commit in commits)
        table_key = group.total(keys)
        return replace(
            self,
            phase=Phase.SHUFFLE,
            seed_hashes=tuple(commit.seed_hash for commit in commits),
            keys=keys,
            table_key=table_key,
            decks=(masking.first_deck(self.card_points, table_key),),
        )

    def _shuffled(self, shuffle: Shuffle) -> "DealState":
        decks = (*self.decks, masking.read_deck(shuffle.deck, len(self.rules.deck)))
        phase = Phase.SHARE if len(decks) > self.rules.seats else Phase.SHUFFLE
        return replace(self, phase=phase, decks=decks)

    def _unmasked(self, shares: Sequence[Share]) -> "DealState":
        deck = list(self.decks[-1])
        for seat, share in enumerate(shares):
            positions = self.shared_positions(seat)
            points = group.read_points(share.shares, len(positions))
            for i, point in zip(positions, points, strict=True):
                deck[i] = Masked(deck[i].A, group.subtract(deck[i].B, point))
        dealt = tuple(tuple(deck[i] for i in self.positions(seat)) for seat in self.owed_by)
        if self.rules.has_pass(self.public.number):
            return replace(self, phase=Phase.PICK, dealt=dealt)
        return replace(self, dealt=dealt)._holding(dealt)

    def _exchanged(self, gives: Sequence[Give]) -> "DealState":
        given = [masking.read_deck(give.cards, PASS_SIZE) for give in gives]
        received = tuple(self.rules.delivered(self.public.number, given, s) for s in self.owed_by)
        return replace(self, received=received)._holding(
            [*(card for i, card in enumerate(cards) if i not in picks), *new]
            for cards, picks, new in zip(self.dealt, self.picks, received, strict=True)
        )

    def _holding(self, hands: Iterable[Sequence[Masked]]) -> "DealState":
        phase = Phase.OPEN if self.version == 1 else Phase.SEAL
        return replace(self, phase=phase, held=tuple(map(masking.bundle, hands)))

    def _sealed(self, contents: Sequence[Seal]) -> "DealState":
        deck = self.rules.deck
        by_seat = (group.read_points(content.seals, len(deck)) for content in contents)
        seals = tuple(dict(zip(deck, points, strict=True)) for points in by_seat)
        return replace(self, phase=Phase.OPEN, seals=seals)

    def _played(self, contents: Sequence[Content]) -> "DealState":
        plays = [
            (seat, content)
            for seat, content in zip(self.owed_by, contents, strict=True)
            if isinstance(content, CardPlay)
        ]
        if len(plays) != 1:
            raise group.Invalid("the opening card is held by no seat, or by two")
        ((seat, play),) = plays
        public = self.public.play(seat, Card.from_index(play.card))
        after_the_last = Phase.CHOOSE if public.awaits_moon_choice else Phase.REVEAL
        return replace(self, phase=after_the_last if public.over else Phase.PLAY, public=public)
