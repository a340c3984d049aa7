"""The keys of one sitting, all derived from two secrets."""

import functools
import itertools
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Annotated

from p2p_hearts.crypto.group import in_group
from p2p_hearts.crypto.signing import Signer, derive, is_signed
from p2p_hearts.table.charter import MAX_SEATS, SIGNATURE_LABEL, Charter, Lender, Player, lend
from p2p_hearts.wire.codec import Bytes32, Bytes64, Limit, Name
from p2p_hearts.wire.text import unshaped

_LABEL = "sign/machine"


@dataclass(frozen=True)
class Person:
    """Someone who might sit down: their lasting key, then a bot's key for each seat.

    Every key signs `machine` and all the keys, so nobody can spoil a charter by claiming another's
    key, and two different lists from one machine prove that it is altered.
    """

    name: Name
    machine: Bytes32
    keys: Annotated[tuple[Bytes32, ...], Limit(MAX_SEATS + 1, MAX_SEATS + 1)]
    signatures: Annotated[tuple[Bytes64, ...], Limit(MAX_SEATS + 1, MAX_SEATS + 1)]
    lender: Lender | None

    @property
    def key(self) -> bytes:
        return self.keys[0]

    def bot_key(self, seat: int) -> bytes:
        return self.keys[1 + seat]


@functools.lru_cache(maxsize=64)
def is_sound(person: Person) -> bool:
    if person.lender and not person.lender.has_lent(person.key, person.machine):
        return False
    return len(set(person.keys)) == len(person.keys) and all(
        in_group(key)
        and is_signed(key, signature, _LABEL, b"".join([person.machine, *person.keys]))
        for key, signature in zip(person.keys, person.signatures, strict=True)
    )


def sharing_keys(people: Iterable[Person]) -> set[bytes]:
    """The machines that offer a key which another offers too; no charter can seat them all."""
    return {
        person.machine
        for person, other in itertools.permutations(people, 2)
        if set(person.keys) & set(other.keys)
    }


def curve_secret(sitting: bytes) -> bytes:
    return derive(sitting, "curve")


def lasting_signer(identity: bytes, name: str) -> Signer:
    """The key that this user has under this name, at every table."""
    return Signer(derive(identity, "person", unshaped(name).encode()))


@dataclass(frozen=True)
class Keyring:
    """One machine's signing keys.

    `identity` lasts as long as the user's home folder; `sitting` is fresh for each table.
    The lasting key follows from `key_name`, or else from `name`.
    """

    name: str
    machine: bytes
    identity: bytes = field(repr=False)
    sitting: bytes = field(repr=False)
    lender: Lender | None = None
    key_name: str | None = None

    @functools.cached_property
    def signer(self) -> Signer:
        return lasting_signer(self.identity, self.key_name or self.name)

    @functools.cached_property
    def person(self) -> Person:
        signers = [self.signer, *map(self._bot_signer, range(MAX_SEATS))]
        keys = tuple(signer.key for signer in signers)
        signatures = tuple(each.sign(_LABEL, b"".join([self.machine, *keys])) for each in signers)
        return Person(self.name, self.machine, keys, signatures, self.lender)

    def lend(self, guest: "Keyring") -> "Keyring":
        """The guest's keys, with our word that this computer runs their seat."""
        return replace(guest, lender=lend(self.signer, self.name, guest.signer.key, guest.machine))

    def sign_charter(self, charter: Charter) -> dict[int, bytes]:
        """The signature of each seat of this machine, by seat."""
        return {
            seat: self.signer_for(seat, charter.players[seat]).sign(SIGNATURE_LABEL, charter.body)
            for seat in charter.seats_of(self.machine)
        }

    def fits(self, charter: Charter) -> bool:
        """Whether the seats that the charter gives this machine, if any, have its own keys."""
        seats = {seat: charter.players[seat] for seat in charter.seats_of(self.machine)}
        return all(self.signer_for(s, player).key == player.key for s, player in seats.items())

    def is_seated_truly(self, charter: Charter) -> bool:
        """Whether it seats this machine with its own keys, and with its own lender or none.

        Anybody can sign as a lender, and would then have the lent seat's voice in every vote.
        """
        seat, voice = charter.people.get(self.machine), (self.lender or self.signer).key
        return seat is not None and charter.players[seat].voice == voice and self.fits(charter)

    def signer_for(self, seat: int, player: Player) -> Signer:
        return self._bot_signer(seat) if player.bot else self.signer

    def _bot_signer(self, seat: int) -> Signer:
        return Signer(derive(self.sitting, "bot", bytes([seat])))
