"""Pauses, farewells and nudges under one charter.

Every seated machine repeats all that it has heard of these. So whatever an altered program tells
one machine, all are soon told, and none is left alone to hold up the game or to blame another.
"""

from dataclasses import replace

from p2p_hearts.crypto.signing import is_signed
from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.messages import Notice, Status, Topic

_LABEL = "sign/notice"


class Notices:
    """The latest notice of each topic from each seated machine, and any nudge."""

    def __init__(self, machine: Machine) -> None:
        self._machine, self._log = machine, machine.chain.head
        self._held: dict[tuple[Topic, bytes], Notice] = {}
        self._nudged: bytes | None = None

    @property
    def all(self) -> tuple[Notice, ...]:
        return tuple(self._held.values())

    @property
    def pauses(self) -> list[Notice]:
        """The latest pause of each kind by each machine, lifted or not."""
        return [each for each in self.all if each.topic is not Topic.FAREWELL]

    @property
    def paused_by(self) -> list[bytes]:
        """The machines whose players have paused the game."""
        return sorted(each.machine for each in self._standing(Topic.PAUSE))

    @property
    def all_away_by(self) -> list[bytes]:
        """The machines that have paused it on finding every person away."""
        return [each.machine for each in self._standing(Topic.ALL_AWAY)]

    @property
    def nudged(self) -> bytes | None:
        """The history of the open round, if somebody has nudged in it."""
        return self._nudged if self._nudged == self._log.referee.history else None

    def left(self) -> list[bytes]:
        """Those who have said farewell, and made no entry since."""
        log, people = self._log, self._log.charter.people
        return [
            each.machine
            for each in self.all
            if each.topic is Topic.FAREWELL
            and not any(
                people[each.machine] in log.entries(round)
                for round in range(each.number, log.referee.round + 1)
            )
        ]

    def pause(self, paused: bool, topic: Topic = Topic.PAUSE) -> None:
        """Post a pause of this kind unless one stands, or lift all that do."""
        standing = self._standing(topic)
        if not paused:
            self._held |= {(topic, each.machine): replace(each, lifted=True) for each in standing}
        elif not standing:
            self._post(topic, self._machine.next_number())

    def say_farewell(self) -> None:
        referee = self._log.referee
        self._post(Topic.FAREWELL, referee.round + (self._machine.seat in referee.entered))

    def nudge(self) -> None:
        self._nudged = self._log.referee.history

    def hear(self, status: Status) -> None:
        """Take in the nudge and the newer notices from a seated machine's status."""
        charter = self._log.charter
        if status.nudged == self._log.referee.history:
            self.nudge()
        for notice in status.notices if status.game == charter.game else ():
            held = self._held.get((notice.topic, notice.machine))
            is_news = not held or (notice.number, notice.lifted) > (held.number, held.lifted)
            if is_news and notice.machine in charter.people:
                key = charter.players[charter.people[notice.machine]].key
                signed = self._signed_bytes(notice.topic, notice.number)
                if is_signed(key, notice.signature, _LABEL, signed):
                    self._held[notice.topic, notice.machine] = notice

    def _standing(self, topic: Topic) -> list[Notice]:
        return [each for each in self.all if each.topic is topic and not each.lifted]

    def _post(self, topic: Topic, number: int) -> None:
        keys = self._machine.keys
        signature = keys.signer.sign(_LABEL, self._signed_bytes(topic, number))
        self._held[topic, keys.machine] = Notice(topic, keys.machine, number, signature, False)

    def _signed_bytes(self, topic: Topic, number: int) -> bytes:
        return self._log.charter.game + bytes([topic.value]) + number.to_bytes(8, "big")
