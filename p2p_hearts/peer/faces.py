"""Catching a machine that shows different keys to different voters, to part their charters."""

from collections.abc import Collection, Iterable

from p2p_hearts.peer.keyring import Person
from p2p_hearts.peer.messages import Presence, Votes


class Faces:
    def __init__(self) -> None:
        self.proofs: dict[bytes, Votes] = {}  # by machine: two statuses that it signed
        self._first: dict[bytes, tuple[Person, Presence]] = {}

    def compare(self, shown: Iterable[tuple[Person, Presence]], known: Collection[bytes]) -> None:
        """Only the machines in `known` are remembered."""
        for person, presence in shown:
            first, earlier = self._first.setdefault(person.machine, (person, presence))
            if first != person:
                self.proofs.setdefault(person.machine, Votes((earlier, presence)))
        self._first = {machine: seen for machine, seen in self._first.items() if machine in known}
        self.proofs = {machine: each for machine, each in self.proofs.items() if machine in known}
