"""protocol/deal.md: the rounds of one hand."""

from tests.table.second import proofs
from tests.table.second.encoding import (
    array,
    binary,
    boolean,
    h256,
    integer,
    record,
    require,
    unpack,
)
from tests.table.second.hearts import Tricks, pass_offsets
from tests.table.second.proofs import G, add, hp, hs, mul, pairs, points, sub, total

WORD, WORDS, CARD = binary(32, 32), binary(0, 16384), integer(0, 51)
KINDS = {
    "commit": record(WORD, WORD, WORDS),
    "shuffle": record(WORDS, WORDS),
    "share": record(WORDS, WORDS),
    "pick": record(array(0, 52, CARD), boolean),
    "give": record(WORDS, WORDS),
    "lack": record(WORDS),
    "play": record(CARD, boolean, WORDS),
    "reveal": record(WORD),
    "seal": record(WORDS, WORDS),
    "choose": record(boolean, boolean),
}


def read_content(data):
    tag, fields = record(integer(0, 9), lambda value: value)(unpack(data))
    kind = list(KINDS)[tag]
    return kind, *KINDS[kind](fields)


class Hand:
    def __init__(self, rules, number, version):
        self.tricks, self.offsets = Tricks(rules), pass_offsets(rules, number)
        self.seats, self.n = range(rules["seats"]), len(self.tricks.deck)
        self.size = self.n // len(self.seats)
        self.round, self.decks, self.picks = "commit", [], []
        self.seals, self.after_the_pass = [], "open" if version == 1 else "seal"

    def owed_by(self):
        if self.round == "choose":
            return [self.tricks.shooter()]
        one = {"shuffle": [len(self.decks) - 1], "play": [self.tricks.turn], "done": []}
        return one.get(self.round, list(self.seats))

    def others(self, seat):
        return [i for i in range(self.n) if i // self.size != seat]

    def check(self, context, seat, content):
        kind, first, *rest = content
        require(kind in ("lack", "play") if self.round == "open" else kind == self.round)
        if kind == "commit":
            proofs.key(context, *points(rest[0], 1), rest[1])
        elif kind == "shuffle":
            proofs.shuffle(context, self.K, self.decks[-1], pairs(first, self.n), *rest)
        elif kind == "share":
            A = [self.decks[-1][i][0] for i in self.others(seat)]
            proofs.share(context, self.X[seat], A, points(first, len(A)), *rest)
        elif kind == "pick":
            require(len(first) == len({*first}) == 3 and max(first) < self.size)
            require(self.tricks.rules["passing"] == "scatter" or first[0] < first[1] < first[2])
        elif kind == "give":
            old = [self.cards[seat][i] for i in self.picks[seat]]
            Y = [self.X[(seat + offset) % len(self.seats)] for offset in self.offsets]
            proofs.give(context, self.X[seat], Y, old, pairs(first, 3), *rest)
        elif kind == "seal":
            C = points(first, self.n)
            proofs.seal(context, self.X[seat], self.held(seat), self.tricks.deck, C, *rest)
        elif kind == "lack":
            self.holds(context, seat, None, {self.tricks.deck[0]}, first)
        elif kind == "play":
            self.holds(context, seat, first, self.tricks.must_lack(first), rest[1])
        elif kind == "reveal":
            require(h256("seed/commitment", first) == self.hashes[seat])
            require(mul(hs("seed/key", first), G) == self.X[seat])

    def holds(self, context, seat, card, barred, proof):
        if self.seals:
            C = dict(zip(self.tricks.deck, self.seals[seat], strict=True))
            proofs.unsealing(C.get(card), [C[each] for each in barred], proof)
        else:
            allowed = self.tricks.unplayed - barred - {card}
            proofs.holding(context, self.X[seat], self.held(seat), card, allowed, proof)

    def held(self, seat):
        played = total(hp("card", card) for by, card in self.tricks.plays if by == seat)
        A, B = (total(half) for half in zip(*self.cards[seat], strict=True))
        return A, sub(B, played)

    def close(self, contents):
        """`contents` is by seat, in seat order."""
        firsts = [content[1] for content in contents.values()]
        if self.round == "commit":
            self.hashes, self.X = firsts, [content[2] for content in contents.values()]
            self.K = total(self.X)
            self.decks.append([(G, add(hp("card", c), self.K)) for c in self.tricks.deck])
            self.round = "shuffle"
        elif self.round == "shuffle":
            self.decks.append(pairs(firsts[0], self.n))
            self.round = "share" if len(self.decks) > len(self.seats) else "shuffle"
        elif self.round == "share":
            deck = list(self.decks[-1])
            for seat, shares in enumerate(firsts):
                for i, S in zip(self.others(seat), points(shares, self.n - self.size), strict=True):
                    deck[i] = deck[i][0], sub(deck[i][1], S)
            self.cards = [deck[seat * self.size :][: self.size] for seat in self.seats]
            self.round = "pick" if self.offsets else self.after_the_pass
        elif self.round == "pick":
            self.picks, self.round = firsts, "give"
        elif self.round == "give":
            self.cards = self.passed(self.cards, [pairs(given, 3) for given in firsts])
            self.round = self.after_the_pass
        elif self.round == "seal":
            self.seals, self.round = [points(each, self.n) for each in firsts], "open"
        elif self.round == "choose":
            self.tricks.subtract, self.round = firsts[0], "reveal"
        else:
            ((seat, card),) = [(s, each[1]) for s, each in contents.items() if each[0] == "play"]
            self.tricks.play(seat, card)
            if self.tricks.unplayed:
                self.round = "play"
            elif self.tricks.rules["moon"] == "choose" and self.tricks.shooter() is not None:
                self.round = "choose"
            else:
                self.round = "reveal"

    def passed(self, hands, given):
        kept = [[c for i, c in enumerate(hands[s]) if i not in self.picks[s]] for s in self.seats]
        return [kept[s] + [given[s - o][i] for i, o in enumerate(self.offsets)] for s in self.seats]

    def at_fault(self, seeds):
        """The opening. Returns the seat that it shows to have cheated, or None."""
        cards, deck, strays = self.tricks.deck, self.decks[0], []
        for seat, seed in enumerate(seeds):
            order, deck = proofs.shuffled_by(seed, deck, self.K)
            cards = [cards[j] for j in order]
            if deck != self.decks[seat + 1]:
                strays.append(seat)
        if deck != self.decks[-1]:
            return strays[0]
        hands = [cards[seat * self.size :][: self.size] for seat in self.seats]
        if self.picks:
            hands = self.passed(hands, [[hands[s][i] for i in self.picks[s]] for s in self.seats])
        again = Tricks(self.tricks.rules)
        for seat, card in self.tricks.plays:
            if card not in hands[seat] or again.must_lack(card) & set(hands[seat]):
                return seat
            again.play(seat, card)
        return None
