"""A machine at a game in progress, with a seat or without: what it does, and what it shows."""

from p2p_hearts.peer import commands, showing
from p2p_hearts.peer.ballot import Ballot
from p2p_hearts.peer.catchup import what_we_have
from p2p_hearts.peer.drafts import Drafts
from p2p_hearts.peer.ending import Ending
from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.manners import Manners
from p2p_hearts.peer.messages import Goodbye, Have, Hello, Message, Presence, Votes, Welcome
from p2p_hearts.peer.newcomers import Queue
from p2p_hearts.peer.room import Room
from p2p_hearts.peer.turns import TIMEOUTS_BEFORE_AWAY, Turns
from p2p_hearts.peer.view import (
    Event,
    GameView,
    Note,
    Reseated,
    Started,
    Update,
)
from p2p_hearts.rules import Hand, IllegalMove, Rules
from p2p_hearts.table import events
from p2p_hearts.table.changes import tell_change
from p2p_hearts.table.deal import Phase
from p2p_hearts.table.entry import Entry
from p2p_hearts.table.succession import stayers


class Game:
    def __init__(self, machine: Machine, drafts: Drafts, *, just_arrived: bool) -> None:
        self._machine, self._drafts = machine, drafts
        self.room, self._manners = Room(machine), Manners(machine)
        self._queue = Queue(machine, self.room)
        self._last_opened: Hand | None = None
        self._ending = Ending(machine, self.room, self._manners)
        self._shown = Update()
        self._view: GameView | None = None
        self._has_news = False
        self._take_up_charter()
        standard = machine.chain.head.charter.rules == Rules()
        if just_arrived and standard and machine.seat is None and not machine.conduct.watching:
            self._manners.set(wants_seat=True)
        self.tell(Started())

    @property
    def neighbours(self) -> list[bytes]:
        return self.room.neighbours

    @property
    def is_quiet(self) -> bool:
        """Every link is up, and the game neither changes players nor ends."""
        linked = self.room.others.keys() <= set(self.room.heard_directly())
        over = self._machine.chain.head.referee.match.winner is not None
        return linked and not (self.room.missed() or self._ballot.holding or over)

    def reseat(self) -> None:
        """A new charter is in force."""
        earlier, later = (log.charter for log in self._machine.chain.logs[-2:])
        self._take_up_charter()
        pauser = self._manners.pauser
        if pauser is not None and pauser not in stayers(earlier, later):
            self._manners.pause(pauser, False)
        self.tell(Reseated(tell_change(earlier, later)))

    def receive(self, sender: bytes, message: Message) -> None:
        match message:
            case Presence() if sender in self.neighbours:
                status, seat = self.room.receive(sender, message), self.room.others
                if status and message.machine in seat:
                    author = message.machine
                    for said in self._manners.hear(author, seat[author], status.manner):
                        self.tell(said)
            case Hello(person) if person.machine == sender and self._machine.seat is not None:
                reason = self.room.greet(message)
                self._machine.out.send([sender], Goodbye(reason) if reason else Welcome())
            case Votes() if sender in self.neighbours:
                self._ballot.receive(message)
            case Have() if sender in self.neighbours:
                self._ending.note(sender, message)

    def command(self, command: commands.Command) -> None:
        seat = self._machine.seat
        match command:
            case commands.Leave(for_good):
                self._ending.leave(for_good)
            case commands.TakeSeat() if seat is None and not self._machine.conduct.watching:
                self._manners.set(wants_seat=True)
            case _ if seat is None:
                pass
            case commands.Shown(question):
                self._turns.shown(question)
            case commands.Answer(question, cards):
                try:
                    self._turns.answer(question, cards)
                except IllegalMove as refusal:
                    self.tell(Note(str(refusal)))
            case commands.ScoresShown():
                self._turns.scores_shown()
            case commands.Ready():
                self._turns.get_ready()
            case commands.StepAway(away):
                self._manners.set(away=away)
                self._turns.timeouts = 0
            case commands.Pause(paused) if seat is not None:
                self._manners.pause(seat, paused)
            case commands.Say(text) if seat is not None:
                for event in self._manners.say(seat, text):
                    self.tell(event)
            case commands.GoOn(forgive):
                self._ballot.go_on(forgive)

    def act(self, seconds: float) -> Entry | None:
        """Run the clocks, and return the next entry of our own if one is due."""
        machine, turns, absent = self._machine, self._turns, self.room.absent()
        if turns.timeouts >= TIMEOUTS_BEFORE_AWAY and not machine.conduct.auto:
            self._manners.set(away=True)
        unattended = machine.conduct.auto or self._manners.own.away
        pauser = self._manners.pauser
        # Whoever paused may never come back, and a table of bots must not wait for ever.
        paused_here = pauser is not None and all(self.room.others[m] != pauser for m in absent)
        self._ballot.tick(0 if paused_here else seconds, unattended, turns.ready)
        running_s = seconds if self._clocks_run() else 0
        self._ballot.lookout.tick(running_s)
        self._ending.tick(seconds)
        if machine.chain.head.fouls or self._ballot.holding:
            return None
        turns.tick(running_s, unattended)
        if pauser is not None and machine.chain.head.referee.deal.phase is not Phase.REVEAL:
            return None
        if self._has_news:  # which must not wait for the long proof that comes next
            self._has_news, machine.out.busy = False, True
            return None
        # Dealing to an absent person would make them liable for the charge.
        return turns.next_entry(may_share=turns.ready and not absent)

    def speak(self, beat: bool) -> None:
        """Tell the other machines, and the screen, how things stand."""
        machine = self._machine
        self.room.announce(self._manners.own, self._ballot.stance, beat)
        if beat:
            self._ballot.beat()
        if beat or machine.ended:
            seated = machine.seat is not None
            listeners = self.neighbours if seated else list(self.room.others)
            machine.out.send(listeners, what_we_have(machine.chain))
        update = self._update(None)
        alike = showing.coarse(update.room) == showing.coarse(self._shown.room)
        if update.game is not self._shown.game or not alike:
            self._show(update)

    def advance(self, told: list[events.Event]) -> None:
        """The log in force has grown by one entry."""
        self._view = None
        for event in told:
            self._has_news |= isinstance(event, events.Dealt | events.Passed | events.Scored)
            if isinstance(event, events.Opened):
                self._last_opened = event.hand
            elif isinstance(event, events.Scored):
                self._turns.scored()
            self.tell(event)

    def tell(self, event: Event) -> None:
        self._show(self._update(event))

    def _take_up_charter(self) -> None:
        machine = self._machine
        self.room.reseat()
        self._turns = Turns(machine)
        self._ballot = Ballot(machine, self.room, self._drafts, self._queue)
        self._view = None
        if machine.seat is not None or (machine.conduct.auto and not machine.conduct.watching):
            self._manners.set(wants_seat=machine.seat is None)

    def _clocks_run(self) -> bool:
        held = self._machine.chain.head.fouls or self._ballot.holding
        return not (held or self._manners.pauser is not None or self.room.absent())

    def _update(self, event: Event | None) -> Update:
        if self._view is None or self._view.question != self._turns.question:
            self._view = showing.game_view(self._machine, self._turns, self._last_opened)
        parts = self._machine, self.room, self._manners, self._turns
        room = showing.room_view(*parts, self._ballot.poll(), self._clocks_run())
        return Update(event, game=self._view, room=room)

    def _show(self, update: Update) -> None:
        self._shown = update
        self._machine.out.updates.append(update)
