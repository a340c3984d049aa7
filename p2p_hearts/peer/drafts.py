"""Drawing up a charter, signing it, and gathering everyone else's signatures."""

import itertools
from collections.abc import Collection, Mapping

from p2p_hearts.peer.effects import Signed
from p2p_hearts.peer.keyring import Person
from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.messages import Signatures
from p2p_hearts.peer.view import Ended, Outcome
from p2p_hearts.table.chain import Chain
from p2p_hearts.table.charter import (
    CHARGE,
    SIGNATURE_LABEL,
    Charter,
    Departure,
    Player,
    Previous,
    SignedCharter,
)
from p2p_hearts.table.events import Cause
from p2p_hearts.table.succession import carry_over
from p2p_hearts.table.transcript import Kind, Record
from p2p_hearts.wire.codec import encode
from p2p_hearts.wire.text import MAX_NAME_CHARS, clean

BOT_NAMES = ("Alder", "Birch", "Cedar", "Hazel", "Rowan", "Willow")
MAX_DRAFTS = 64
_KEPT_DRAFTS = 4


def distinct_name(name: str, taken: Collection[str]) -> str:
    """The name itself, or "Ada 2", "Ada 3"… where it is taken in any case of letters."""
    folded = {other.casefold() for other in taken}
    stem = clean(name, MAX_NAME_CHARS - 3)
    names = itertools.chain([name], (f"{stem} {n}" for n in itertools.count(2)))
    return next(each for each in names if each.casefold() not in folded)


def spread_bots(people: Collection[int], bots: Collection[int]) -> dict[int, int]:
    """For each bot's seat, the seat of the person who runs it: as few on a machine as can be."""
    return dict(zip(sorted(bots), itertools.cycle(sorted(people, reverse=True))))


def seat_players(people: Mapping[int, tuple[str, Person]], seats: int) -> tuple[Player, ...]:
    """The people under their names at this table, and a bot in every other seat."""
    names = [name for name, _ in people.values()]
    players = {seat: Player(name, p.key, False, p.machine) for seat, (name, p) in people.items()}
    for seat, runner in spread_bots(people, set(range(seats)) - set(people)).items():
        _, person = people[runner]
        name = distinct_name(BOT_NAMES[seat], names)
        players[seat] = Player(name, person.bot_key(seat), True, person.machine)
    return tuple(players[seat] for seat in range(seats))


def convicted_keys(chain: Chain) -> set[bytes]:
    return {log.charter.players[seat].key for log in chain.logs for seat in log.cheats()}


def continuation(chain: Chain, players: tuple[Player, ...]) -> Previous | None:
    """What a lobby's charter carries over. Missing it costs nothing, except for a cheat."""
    if not chain.logs:
        return None
    log = chain.head
    cheats = log.cheats()
    departures = tuple(
        Departure(seat, Cause.CHEATED, CHARGE) if seat in cheats else Departure(seat, Cause.LOST, 0)
        for seat in log.charter.people.values()
        if players[seat].key != log.charter.players[seat].key
    )
    return carry_over(log.referee, log.referee.round, departures)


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
