"""The peer: takes the time, messages and commands, and returns effects. Start at `Peer.step`."""

import contextlib
from collections.abc import Iterable

from p2p_hearts.peer import effects, timers
from p2p_hearts.peer.catching_up import CatchingUp
from p2p_hearts.peer.commands import Command
from p2p_hearts.peer.effects import Effect, Effects, Memo, Remember, Restarted, Send, Signed
from p2p_hearts.peer.game import Game
from p2p_hearts.peer.gathering import Gathering, Knocking, Plan
from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.messages import read_message, write_message
from p2p_hearts.peer.view import Ended, Update
from p2p_hearts.table.charter import Charter, read_signed
from p2p_hearts.table.gaps import Records, what_we_have
from p2p_hearts.table.referee import take_on_trust
from p2p_hearts.table.transcript import Kind, Record
from p2p_hearts.wire.allowance import Allowance, Rate
from p2p_hearts.wire.codec import Malformed

MESSAGES_PER_SECOND = 500


class Peer:
    """One machine's part in one game, with no I/O.

    Call one of `gather`, `visit` and `resume`, then `step` until the machine has `ended`.
    """

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._stage: Gathering | Knocking | Game | None = None
        self._catching_up = CatchingUp(machine)
        self._out = Effects()
        self._clock: float | None = None
        self._beat_at = 0.0
        self._may_send = Allowance(Rate(2 * MESSAGES_PER_SECOND, 1 / MESSAGES_PER_SECOND))

    @property
    def game(self) -> Game | None:
        return self._stage if isinstance(self._stage, Game) else None

    @property
    def neighbours(self) -> list[bytes]:
        """The machines that it listens and talks to."""
        return self._stage.neighbours if self._stage else []

    def gather(self, plan: Plan, earlier: Iterable[Record] = ()) -> None:
        """Sign exactly this table. `earlier` is the audited game to continue, if we have it."""
        for record in earlier:
            self._catching_up.replay(record)
            self._out.memos.append(record)
        self._stage = Gathering(self.machine, plan, [])

    def visit(self, contact: bytes) -> None:
        self._stage = Knocking(self.machine, contact)

    def resume(self, memos: Iterable[Memo]) -> None:
        machine, memos, drafts = self.machine, [*memos, Restarted()], []
        for memo in memos:
            if isinstance(memo, Record):
                self._catching_up.replay(memo)
            elif isinstance(memo, Restarted):
                machine.count_restart()
            elif isinstance(memo, Signed) and memo.gatherer:
                drafts.append(Charter.read(memo.charter))
        self._carry_out([Remember(Restarted(), sync=True)])
        if drafts and not any(machine.me in log.charter.people for log in machine.chain.logs):
            self._stage = Gathering(machine, None, drafts)
        else:
            self._stage = game = Game(machine)
            self._carry_out(game.resume(memos))

    def stop(self, ended: Ended) -> None:
        self.machine.ended = self.machine.ended or ended

    def step(
        self, now: float, inbox: Iterable[tuple[bytes, bytes]], commands: Iterable[Command]
    ) -> Effects:
        """Hear the others, obey the player, run the clocks, and say how things stand."""
        machine, (seconds, beat) = self.machine, self._advance_clock(now)
        for sender, data in inbox:
            if self._stage and self._may_send.take(machine.now, sender):
                with contextlib.suppress(Malformed):
                    message = read_message(data)
                    self._carry_out(self._stage.receive(sender, message))
                    if sender in self._stage.neighbours:
                        self._carry_out(self._catching_up.receive(sender, message))
        for command in commands:
            if self._stage and not machine.ended:
                self._carry_out(self._stage.command(command))
        if self._stage and not machine.ended:
            self._carry_out(self._stage.tick(seconds, beat))
        if self._stage:
            self._carry_out(self._stage.speak(beat))
        out, self._out = self._out, Effects()
        return out

    def _advance_clock(self, now: float) -> tuple[float, bool]:
        """The seconds that count, and whether it is time for a beat."""
        seconds = 0 if self._clock is None else min(max(now - self._clock, 0), timers.BEAT_S)
        self._clock = now
        self.machine.now += seconds
        if beat := self.machine.now >= self._beat_at:
            self._beat_at = self.machine.now + timers.BEAT_S
        return seconds, beat

    def _carry_out(self, asked: Iterable[Effect]) -> None:
        """Do these effects, finishing each before its piece goes on, so that it can rely on it."""
        machine, out = self.machine, self._out
        for effect in asked:
            match effect:
                case Send(to, message):
                    data = write_message(message) if to else b""
                    out.sends += [(each, data) for each in to]
                case Remember(memo, sync):
                    out.memos.append(memo)
                    out.must_sync |= sync
                case effects.Enter(entry):
                    machine.proven.add(entry)
                    self._carry_out(self._catching_up.enter(entry, machine.me, take_on_trust))
                    self._tell_all(Record(Kind.ENTRY, entry.data))
                    out.must_sync = out.busy = True
                case effects.Entered():
                    self._carry_out(self.game.advance(effect) if self.game else ())
                case effects.Consider():
                    self._carry_out(self._stage.consider(effect) if self._stage else ())
                case effects.Adopt(record):
                    self._adopt(record)
                case effects.Ask():
                    out.asks.append(effect)
                case Update():
                    out.updates.append(effect)
                case effects.StepAgain():
                    out.busy = True
                case Ended():
                    self.stop(effect)
                case Record():
                    self._tell_all(effect)
                case _:
                    self._carry_out([self._stage.update(effect)] if self._stage else ())

    def _adopt(self, record: Record) -> None:
        machine, stage = self.machine, self._stage
        machine.chain.adopt(read_signed(record.data), record)
        self._carry_out([Remember(record, sync=machine.seat is not None), effects.StepAgain()])
        if isinstance(stage, Game):
            self._carry_out(stage.reseat())
        elif machine.seat is not None or (isinstance(stage, Knocking) and stage.welcomed):
            self._stage = game = Game(machine)
            self._carry_out(game.arrive())
            for hello in stage.spectators.values() if isinstance(stage, Gathering) else ():
                self._carry_out(game.receive(hello.person.machine, hello))
        if machine.seat is not None:
            self._tell_all(record)
        self._carry_out([Send(self.neighbours, what_we_have(machine.chain))])

    def _tell_all(self, record: Record) -> None:
        self._carry_out([Send(self.neighbours, Records((record,), more=False))])
