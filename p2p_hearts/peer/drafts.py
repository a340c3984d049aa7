"""Signing a charter, and gathering everyone else's signatures."""

from p2p_hearts.peer.effects import Signed
from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.messages import Signatures
from p2p_hearts.peer.view import Ended, Outcome
from p2p_hearts.table.charter import (
    SIGNATURE_LABEL,
    Charter,
    SignedCharter,
)
from p2p_hearts.table.transcript import Kind, Record
from p2p_hearts.wire.codec import encode

MAX_DRAFTS = 64
_KEPT_DRAFTS = 4


class Drafts:
    """The charters that this machine has signed, and that are not yet in force."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._lobby_drafts = 0
        self._drafts: dict[bytes, tuple[Charter, list[bytes | None]]] = {}

    @property
    def latest(self) -> Charter | None:
        return next((charter for charter, _ in reversed(self._drafts.values())), None)

    def sign(self, charter: Charter, host: bytes | None = None) -> None:
        """Does nothing unless the seats that the charter gives this machine have its own keys."""
        if charter.game in self._drafts:
            return
        self._lobby_drafts += host is not None
        if self._lobby_drafts > MAX_DRAFTS:
            text = "Someone keeps changing the table as it is about to start; open a new one."
            self._machine.ended = Ended(Outcome.STOPPED, text)
        elif self.recall(charter):
            memo = Signed(charter.body, self._machine.keys.name, host)
            self._machine.out.remember(memo, own=True)
            self._share(charter.game)

    def recall(self, charter: Charter) -> bool:
        keys = self._machine.keys
        signers = {
            seat: keys.signer_for(seat, charter.players[seat])
            for seat in charter.seats_of(keys.machine)
        }
        if not signers or not keys.fits(charter):
            return False
        signatures = [
            signers[seat].sign(SIGNATURE_LABEL, charter.body) if seat in signers else None
            for seat in range(len(charter.players))
        ]
        self._drafts[charter.game] = charter, signatures
        self._drafts = dict(list(self._drafts.items())[-_KEPT_DRAFTS:])
        self._machine.out.admit += self._others(charter)
        return True

    def merge(self, message: Signatures) -> None:
        if message.game not in self._drafts:
            return
        charter, held = self._drafts[message.game]
        news = {
            seat: signature
            for seat, signature in enumerate(message.by_seat[: len(held)])
            if signature and not held[seat] and charter.is_signed_by(seat, signature)
        }
        for seat, signature in news.items():
            held[seat] = signature
        if news:
            self._share(message.game)

    def beat(self) -> None:
        for game in self._drafts:
            self._share(game)

    def unsigned_by(self, charter: Charter) -> set[bytes]:
        _, held = self._drafts.get(charter.game, (charter, []))
        return {charter.players[seat].machine for seat, each in enumerate(held) if each is None}

    def take_completed(self) -> Record | None:
        for game, (charter, held) in self._drafts.items():
            signatures = tuple(filter(None, held))
            if len(signatures) == len(held):
                del self._drafts[game]
                return Record(Kind.CHARTER, encode(SignedCharter(charter.body, signatures)))
        return None

    def clear(self) -> None:
        self._drafts.clear()

    def _others(self, charter: Charter) -> list[bytes]:
        return [machine for machine in charter.people if machine != self._machine.me]

    def _share(self, game: bytes) -> None:
        charter, held = self._drafts[game]
        self._machine.out.send(self._others(charter), Signatures(game, tuple(held)))
