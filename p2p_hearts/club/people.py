"""Which keys are one person's, week after week."""

from collections import defaultdict
from collections.abc import Sequence

from p2p_hearts.club.nights import ClubNight
from p2p_hearts.wire.text import distinct_name, folded

KeyPair = tuple[bytes, bytes]  # a newer key, and the older one that it is said to belong with


class ClubPeople:
    """A person is known by their first key. Two people become one when one of the `speakers`
    of each has said so, on the same night or on different ones."""

    def __init__(self, nights: Sequence[ClubNight]) -> None:
        self.pending: dict[KeyPair, set[bytes]] = {}  # who has said so, of those not yet joined
        self._said: dict[KeyPair, set[bytes]] = {}  # the same, even of keys that have yet to come
        self._person: dict[bytes, bytes] = {}  # by key, in the order of their first coming
        self._keys: dict[bytes, list[bytes]] = {}  # by person
        self._names: dict[bytes, str] = {}  # by key, the latest to play last
        self._roll_names: dict[bytes, str] = {}  # by key, for those who have yet to play
        self._lenders: dict[bytes, set[bytes]] = defaultdict(set)
        # Of all the nights, since a lender could play a key unlent before or after it is joined.
        played = [each for night in nights for result in night.results for each in result.people]
        self.lent = {each.key for each in played if each.lender}
        self.laptop_keys = {each.key for each in played} - self.lent
        for night in nights:
            self._take(night)

    def __getitem__(self, key: bytes) -> bytes:
        return self._person.get(key, key)

    def keys_of(self, key: bytes) -> list[bytes]:
        return self._keys.get(self[key], [key])

    def speakers(self, key: bytes) -> set[bytes]:
        """The keys that can join this person to another: those on their own machines. Somebody who
        has only used a phone has no such key, so the lenders who held their keys speak too."""
        keys = self.keys_of(key)
        if own := self.laptop_keys.intersection(keys):
            return own
        lenders = {lender for key in keys for lender in self._lenders[key]}
        their_keys = {each for lender in lenders for each in self.keys_of(lender)}
        return {*keys, *lenders, *(their_keys & self.laptop_keys)}

    def key_to_name(self, person: bytes) -> bytes:
        """The key by which a claim should name this person."""
        return next((key for key in self.keys_of(person) if key in self.laptop_keys), person)

    def latest_names(self) -> dict[bytes, str]:
        """By person. Two may have the same one."""
        latest = {self[key]: name for key, name in self._names.items()}
        return {person: latest.get(person) or self._roll_names[person] for person in self._keys}

    def names(self) -> dict[bytes, str]:
        """By person. Of two with the same name, the later to come gets a number."""
        names: dict[bytes, str] = {}
        taken: set[str] = set()
        for person, name in self.latest_names().items():
            names[person] = distinct_name(name, taken) if folded(name) in taken else name
            taken.add(folded(names[person]))
        return names

    def _take(self, night: ClubNight) -> None:
        """Only what a key has signed is taken, since a roll can list anybody under any name."""
        results = sorted(night.results, key=lambda result: (result.round, result.ending))
        played = [person for result in results for person in result.people]
        claimants = {claim.by for claim in night.heading.claims}
        self._roll_names |= {e.key: e.name for e in night.heading.attendees if e.key in claimants}
        came = {each.key for each in played} | (claimants & self._roll_names.keys())
        for key in sorted(came - self._person.keys()):
            self._person[key], self._keys[key] = key, [key]
        for person in played:
            self._names.pop(person.key, None)
            self._names[person.key] = person.name
            if person.lender:
                self._lenders[person.key].add(person.lender)
        for claim in night.heading.claims:
            self._said.setdefault((claim.new, claim.old), set()).add(claim.by)
        known = sorted(pair for pair in self._said if all(key in self._person for key in pair))
        for pair in known:
            said = self._said[pair]
            if all(self.speakers(key) & said for key in pair) and not self.is_by_phone(pair):
                self._join(*pair)
        self._said = {p: said for p, said in self._said.items() if self[p[0]] != self[p[1]]}
        self.pending = {pair: self._said[pair] for pair in known if pair in self._said}

    def is_by_phone(self, pair: KeyPair) -> bool:
        """Whether it would join two people with laptops through a key that a lender holds."""
        have_laptops = all(self.laptop_keys.intersection(self.keys_of(key)) for key in pair)
        return have_laptops and not self.laptop_keys.issuperset(pair)

    def _join(self, one: bytes, other: bytes) -> None:
        first, *later = (person for person in self._keys if person in (self[one], self[other]))
        for person in later:
            self._keys[first] += self._keys.pop(person)
        self._person.update(dict.fromkeys(self._keys[first], first))
