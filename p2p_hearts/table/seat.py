"""A seat: holds the secrets of one player, reads its own cards, and makes its entries."""

from collections.abc import Iterable, Sequence

from p2p_hearts.crypto import group, masking, seals, seed
from p2p_hearts.crypto.group import Entropy, G, Scalar
from p2p_hearts.crypto.hashing import number
from p2p_hearts.crypto.masking import Masked, card_point
from p2p_hearts.crypto.proof import Context
from p2p_hearts.crypto.shuffle import prove_shuffle
from p2p_hearts.crypto.signing import Signer, derive
from p2p_hearts.rules import Card, SeatView
from p2p_hearts.table import entry, version_1
from p2p_hearts.table.deal import DealState, Phase
from p2p_hearts.table.entry import Content, Entry
from p2p_hearts.table.referee import Referee


class Seat:
    def __init__(
        self, referee: Referee, seat: int, signer: Signer, secret: bytes, entropy: Entropy
    ) -> None:
        self.referee = referee
        self.seat = seat
        self.signer = signer
        self.entropy = entropy
        self._secret = secret
        self._hand = 0
        self._seed = b""
        self._read: dict[Masked, Card] = {}
        self._viewed: tuple[object, SeatView] | None = None

    @property
    def deal(self) -> DealState:
        return self.referee.deal

    @property
    def context(self) -> Context:
        return Context(self.referee.history, self.seat)

    @property
    def seed(self) -> bytes:
        """The hand's secret seed: new for every game, seat and hand, yet kept by a restart."""
        hand = self.deal.public.number
        if hand != self._hand:
            place = self.referee.charter.game, number(self.seat), number(hand)
            self._hand, self._seed, self._read = hand, derive(self._secret, "seed", *place), {}
        return self._seed

    @property
    def x(self) -> Scalar:
        return seed.secret_key(self.seed)

    def view(self) -> SeatView:
        """What this seat sees. Picked cards stay in the hand until the exchange is complete."""
        moment = self.referee.history, self._picks()
        if self._viewed is None or self._viewed[0] != moment:
            self._viewed = moment, self._look()
        return self._viewed[1]

    def must_choose(self) -> bool:
        """Whether the open round's entry takes a decision by the player."""
        if self.deal.phase is Phase.OPEN:
            return self.deal.rules.opening_card in self.view().cards
        return self.deal.phase.is_choice

    def content(
        self, choice: Sequence[Card] = (), timed_out: bool = False, subtract: bool = False
    ) -> Content:
        """Make what this seat owes in the current round.

        `choice` is the cards of a pass or a play, and `subtract` the decision on a moon.
        """
        match self.deal.phase:
            case Phase.COMMIT:
                return self._commit()
            case Phase.SHUFFLE:
                return self._shuffle()
            case Phase.SHARE:
                return self._share()
            case Phase.PICK:
                dealt = self._cards(self.deal.dealt[self.seat])
                return entry.Pick(self.deal.rules.arranged(map(dealt.index, choice)), timed_out)
            case Phase.GIVE:
                return self._give()
            case Phase.SEAL:
                return self._seal()
            case Phase.OPEN | Phase.PLAY if choice:
                return entry.CardPlay(choice[0].index, timed_out, self.prove_holding(choice[0]))
            case Phase.OPEN:
                return entry.Lack(self.prove_holding(None))
            case Phase.CHOOSE:
                return entry.Choose(subtract, timed_out)
            case Phase.REVEAL:
                return entry.Reveal(self.seed)
        raise ValueError(f"nothing to enter in the {self.deal.phase.value} round")

    def sign(self, content: Content) -> Entry:
        referee = self.referee
        place = referee.charter.game, referee.round, self.seat, referee.history
        return Entry.sign(self.signer, *place, entry.write_content(content))

    def prove_holding(self, card: Card | None) -> bytes:
        deal = self.deal
        if deal.version == 1:
            held = set(self.view().cards)
            return version_1.prove(deal, self.context, card, self.x, held, self.entropy)
        yes = None if card is None else self._seal_key(card)
        return seals.unseal(yes, map(self._seal_key, deal.barred_by(card)))

    def _look(self) -> SeatView:
        deal = self.deal
        dealt = self._cards(deal.dealt[self.seat]) if deal.dealt else []
        received = self._cards(deal.received[self.seat]) if deal.received else []
        passed = [dealt[i] for i in self._picks()]
        held = {*dealt, *received}.difference(passed if received else ()) & deal.public.unplayed
        return SeatView(
            self.seat,
            tuple(sorted(held)),
            deal.public,
            deal.rules.arranged(passed),
            deal.rules.arranged(received),
            self.referee.match.totals,
        )

    def _picks(self) -> tuple[int, ...]:
        if self.deal.picks:
            return self.deal.picks[self.seat]
        _, content = self.referee.entered.get(self.seat, (None, None))
        return content.positions if isinstance(content, entry.Pick) else ()

    def _cards(self, masked: Iterable[Masked]) -> list[Card]:
        cards = list(masked)
        if unread := [card for card in cards if card not in self._read]:
            x = self.x
            by_point = dict(zip(self.deal.card_points, self.deal.rules.deck, strict=True))
            self._read |= {card: by_point[card.opened(x)] for card in unread}
        return [self._read[card] for card in cards]

    def _commit(self) -> entry.Commit:
        X = group.times(self.x, G)
        proof = masking.key_claim(X).prove(self.context, [self.x], self.entropy)
        return entry.Commit(seed.commitment(self.seed), X, proof)

    def _shuffle(self) -> entry.Shuffle:
        K, before = self.deal.table_key, self.deal.decks[-1]
        mix = seed.mix(self.seed, len(before))
        after = mix.apply(before, K)
        proof = prove_shuffle(self.context, K, before, after, mix, self.entropy)
        return entry.Shuffle(masking.write_deck(after), proof)

    def _share(self) -> entry.Share:
        x, deck = self.x, self.deal.decks[-1]
        shares = [group.times(x, deck[i].A) for i in self.deal.shared_positions(self.seat)]
        proof = self.deal.share_claim(self.context, shares).prove(self.context, [x], self.entropy)
        return entry.Share(b"".join(shares), proof)

    def _give(self) -> entry.Give:
        keys = self.deal.receiver_keys(self.seat)
        cards = self._cards(self.deal.picked(self.seat))
        t = [group.random_scalar(self.entropy) for _ in cards]
        given = tuple(
            masking.mask(card_point(card.index), t_i, Y)
            for card, t_i, Y in zip(cards, t, keys, strict=True)
        )
        claim = self.deal.give_claim(self.seat, given)
        proof = claim.prove(self.context, [self.x, *t], self.entropy)
        return entry.Give(masking.write_deck(given), proof)

    def _seal(self) -> entry.Seal:
        deal, cards = self.deal, set(self.view().cards)
        s = [self._seal_key(card) for card in deal.rules.deck]
        held = [card in cards for card in deal.rules.deck]
        sealed, proof = seals.prove_seals(
            self.context, self.x, deal.held[self.seat], deal.card_points, s, held, self.entropy
        )
        return entry.Seal(b"".join(sealed), proof)

    def _seal_key(self, card: Card) -> Scalar:
        return seed.seal_key(self.seed, card.index)
