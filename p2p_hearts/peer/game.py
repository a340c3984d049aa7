"""A machine at a game in progress, seated or not: what it does, what it shows, and when it ends."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from p2p_hearts.peer import commands, timers
from p2p_hearts.peer.attendance import Attendance
from p2p_hearts.peer.effects import Consider, Effect, Enter, Entered, Memo, Send, StepAgain
from p2p_hearts.peer.machine import Machine
from p2p_hearts.peer.messages import (
    Goodbye,
    Hello,
    Message,
    Presence,
    Status,
    Tally,
    Topic,
    Welcome,
)
from p2p_hearts.peer.notices import Notices
from p2p_hearts.peer.reseating.reseating import Reseating
from p2p_hearts.peer.turns import Turns
from p2p_hearts.peer.view import (
    Absence,
    Countdown,
    Ended,
    Event,
    GameView,
    Outcome,
    PlayersChanged,
    PlayerView,
    Stage,
    Started,
    TableStatus,
    Update,
)
from p2p_hearts.rules import Hand, Rules, SeatView, sentences
from p2p_hearts.table import events
from p2p_hearts.table.charter import Charter, fingerprint
from p2p_hearts.table.deal import Phase
from p2p_hearts.table.events import Checked
from p2p_hearts.table.gaps import Have, Records, what_we_have
from p2p_hearts.table.keyring import Person
from p2p_hearts.table.seating import recent_histories
from p2p_hearts.table.succession import tell_change
from p2p_hearts.table.transcript import Kind, Record

_STAGES = {
    Phase.PICK: Stage.PASSING,
    Phase.GIVE: Stage.PASSING,
    **{phase: Stage.PLAYING for phase in Phase if phase.is_play or phase is Phase.SEAL},
}


class Game:
    """The stage of a peer that has a game: hands each event to the piece that deals with it."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self.attendance = Attendance(machine)
        self._ending = Ending(machine, self.attendance)
        self._wants_seat = False
        self._last_opened: Hand | None = None
        self._view: GameView | None = None
        self._shown = Update()
        self._has_news = False
        self._all_away_at = -math.inf  # when the table last waited for that reason
        self._take_up_charter(away=False)
        self._reseating = Reseating(machine, self.attendance, self._notices)

    @property
    def neighbours(self) -> list[bytes]:
        return self.attendance.neighbours

    def arrive(self) -> Iterator[Effect]:
        """Begin the game. A latecomer asks for a seat at once, unless there are house rules."""
        if self._machine.chain.head.charter.rules == Rules():
            yield from self.command(commands.TakeSeat())
        yield Started()

    def resume(self, memos: Iterable[Memo]) -> Iterator[Effect]:
        self._reseating.recall(memos)
        yield Started()

    def reseat(self) -> Iterator[Effect]:
        """Go on under the charter that has just come into force."""
        self._take_up_charter(self._turns.away)
        self._reseating.reseat(self._notices)
        yield PlayersChanged(tell_change(*(log.charter for log in self._machine.chain.logs[-2:])))

    def receive(self, sender: bytes, message: Message) -> Iterator[Effect]:
        attendance = self.attendance
        match message:
            case Hello(person) if person.machine == sender and self._machine.seat is not None:
                reason = attendance.greet(message)
                yield Send([sender], Goodbye(reason) if reason else Welcome())
            case _ if sender not in self.neighbours:
                pass
            case Presence(author):
                yield from attendance.receive(sender, message)
                if author in attendance.others and (status := attendance.status(author)):
                    self._notices.hear(status)
            case Person():
                attendance.compare(message)
            case Tally():
                yield from self._reseating.receive(sender, message)
            case Have():
                self._ending.note(sender, message)

    def consider(self, arrived: Consider) -> Iterator[Effect]:
        return self._reseating.consider(arrived)

    def command(self, command: commands.Command) -> Iterator[Effect]:
        seated = self._machine.seat is not None
        match command:
            case commands.Leave(for_good):
                self._wants_seat = False
                if for_good and seated:
                    self._notices.say_farewell()
                yield self._ending.on_leaving()
            case commands.TakeSeat():
                self._wants_seat = not (seated or self._machine.mode.watching)
            case commands.Pause(paused) if seated:
                self._notices.pause(paused)
            case commands.Nudge() if self._reseating.grounds.unnudged_s() is not None:
                self._notices.nudge()
            case commands.GoOn(forgive, poll):
                self._reseating.polling.go_on(forgive, poll)
            case commands.Rejoin(game):
                yield from self._reseating.rejoin(game)
            case _ if seated:
                yield from self._turns.command(command)

    def advance(self, entered: Entered) -> Iterator[Effect]:
        """Announce and relay the entry by which the log in force has grown."""
        self._view = None
        for event in entered.told:
            self._has_news |= isinstance(event, events.Dealt | events.PassesArrived | events.Scored)
            if isinstance(event, events.Redealt):
                self._last_opened = event.hand
            elif isinstance(event, events.Scored):
                self._turns.scored()
            yield event
        author = self._machine.chain.head.charter.players[entered.entry.seat].machine
        if author != self._machine.me:
            relay = self.attendance.cut_off_from(author, but=entered.sender)
            yield Send(relay, Records((Record(Kind.ENTRY, entered.entry.data),), more=False))

    def tick(self, seconds: float, beat: bool) -> Iterator[Effect]:
        """Run the clocks, and make the next entry of our own if one is due."""
        machine, reseating, absent = self._machine, self._reseating, self._absent()
        self._wait_while_all_are_away()
        mode, paused_by = machine.mode, [*self._notices.paused_by, *self._notices.all_away_by]
        if mode.auto and (reseating.grounds.unnudged_s() or 0) > mode.patience_s:
            self._notices.nudge()
        # A pause must not hold up the vote on whoever made it, if they are gone or have cheated.
        yield from reseating.tick(
            0 if set(paused_by) - absent.keys() - reseating.discredited else seconds,
            beat,
            ready=self._turns.ready,
            unattended=self._turns.unattended,
            wants_seat=self._wants_seat,
        )
        yield from self._ending.tick(seconds)
        log, turns = machine.chain.head, self._turns
        if machine.ended or log.fouls or reseating.is_holding:
            return
        yield from turns.tick(0 if absent or paused_by else seconds)
        if self._has_news:
            yield StepAgain()  # The news goes to the screen before the long proof that is due.
        elif not paused_by or log.referee.deal.phase is Phase.REVEAL:
            # Dealing to an absent person would make them liable for the charge.
            may_share = turns.ready and not (absent or reseating.is_pending)
            yield from map(Enter, turns.next_entry(may_share))

    def speak(self, beat: bool) -> Iterator[Effect]:
        """Tell the other machines, and the screen, how things stand."""
        machine, attendance, log = self._machine, self.attendance, self._machine.chain.head
        self._has_news = False
        status = Status(
            machine.keys.person,
            log.charter.game,
            attendance.heard_directly(),
            attendance.visitors(),
            self._turns.away,
            self._wants_seat,
            self._notices.all,
            self._notices.nudged,
            recent_histories(log),
            self._reseating.application.signatures,
        )
        yield from attendance.announce(status, beat)
        if beat or machine.ended or self._ending.has_news():
            listeners = list(attendance.others) if machine.seat is None else self.neighbours
            yield Send(listeners, what_we_have(machine.chain))
        shown, update = self._shown, self.update(None)
        if update.game is not shown.game or _coarse(update.room) != _coarse(shown.room):
            yield update

    def update(self, event: Event | None) -> Update:
        if self._view is None or self._view.asked != self._turns.question:
            self._view = self._game_view()
        self._shown = Update(event, game=self._view, room=self._room_view())
        return self._shown

    def _game_view(self) -> GameView:
        chain, seat, turns = self._machine.chain, self._machine.seat, self._turns
        charter, referee = chain.head.charter, chain.head.referee
        deal, match = referee.deal, referee.match
        own = SeatView(0, (), deal.public) if seat is None else turns.seats[seat].view()
        counts = zip(*(vars(log.referee.checked).values() for log in chain.logs), strict=True)
        return GameView(
            chain.logs[0].charter.game.hex(),
            fingerprint(chain.logs[0].charter.game),
            self._players,
            seat,
            _STAGES.get(deal.phase, Stage.DEALING) if match.winner is None else Stage.OVER,
            deal.public,
            own.cards,
            own.passed,
            own.received,
            turns.question,
            referee.waiting_for,
            match.totals,
            tuple(chain.scores()),
            self._last_opened,
            match.winner,
            Checked(*map(sum, counts)),
            self._warnings,
            charter.terms.level,
            match.winner is None and deal.phase not in (*_STAGES, Phase.SHARE),
        )

    def _room_view(self) -> TableStatus:
        machine, attendance, reseating = self._machine, self.attendance, self._reseating
        log, absent, paused_by = machine.chain.head, self._absent(), self._notices.paused_by
        all_away = bool(self._notices.all_away_by)
        running = not (absent or paused_by or all_away or log.fouls or reseating.is_holding)
        charter, others = log.charter, attendance.others
        is_visitor = machine.seat is None and not machine.mode.watching
        could_sit = is_visitor and reseating.application.is_possible
        return TableStatus(
            tuple(Absence(others[m], int(seconds)) for m, seconds in absent.items()),
            len(others) - len(absent),
            self._away_seats(),
            next((charter.players[charter.people[m]].name for m in paused_by), None),
            self._turns.timer(running),
            self._turns.next_hand(running),
            reseating.polling.poll,
            tuple(foul.accusation for foul in log.fouls.values()),
            could_sit and not self._wants_seat,
            could_sit and self._wants_seat,
            len(attendance.visiting()),
            reseating.grounds.unnudged_s() is not None,
            reseating.grounds.nudged(running),
            reseating.elsewhere,
            all_away,
        )

    def _away_seats(self) -> tuple[int, ...]:
        """The seats of the people for whom a bot is playing, as far as we hear."""
        attendance, own = self.attendance, self._machine.seat
        statuses = {seat: attendance.status(each) for each, seat in attendance.others.items()}
        away = [seat for seat, status in statuses.items() if status and status.away]
        if self._turns.away and own is not None:
            away.append(own)
        return tuple(sorted(away))

    def _wait_while_all_are_away(self) -> None:
        """Pause the game when no person is left at it, and lift that pause when ours is here.

        It is a pause like any other, so nobody is found late for keeping it. Once it is lifted we
        play for a beat, or an altered program could lift it for the others and still hold us.
        In a solo game nobody else's result is at stake, so there a bot may play all the rest.
        """
        machine, notices, charter = self._machine, self._notices, self._machine.chain.head.charter
        if machine.seat is None or (len(charter.people) == 1 and not charter.terms.occasion):
            return
        is_deserted = len(self._away_seats()) == len(charter.people)
        if not self._turns.away or machine.mode.auto:
            notices.pause(False, Topic.ALL_AWAY)
        elif notices.all_away_by:
            self._all_away_at = machine.now
        elif is_deserted and machine.now - self._all_away_at >= timers.BEAT_S:
            notices.pause(True, Topic.ALL_AWAY)
            self._all_away_at = machine.now

    def _take_up_charter(self, away: bool) -> None:
        machine = self._machine
        self.attendance.reseat()
        self._notices, self._turns, self._view = Notices(machine), Turns(machine, away), None
        self._players = _players(machine.chain.head.charter)
        self._warnings = _warnings(self._players)
        if machine.seat is not None or (machine.mode.auto and not machine.mode.watching):
            self._wants_seat = machine.seat is None

    def _absent(self) -> dict[bytes, float]:
        """The seated machines that are silent or have said farewell, and for how long."""
        left = self._notices.left()
        silences = self.attendance.silent_for(0 if left else timers.ABSENT_S)
        return {m: s for m, s in silences.items() if s >= timers.ABSENT_S or m in left}


class Ending:
    """Decides when a machine's part is over. After the last card it stays until all have it."""

    def __init__(self, machine: Machine, attendance: Attendance) -> None:
        self._machine, self._attendance = machine, attendance
        self._progress: dict[bytes, Have] = {}
        self._over_s = 0.0
        self._has_said_done = False

    def note(self, sender: bytes, have: Have) -> None:
        known = {m: each for m, each in self._progress.items() if m in self._attendance.neighbours}
        self._progress = {**known, sender: have}

    def has_news(self) -> bool:
        """Whether the log has just become whole, which the others are waiting to hear."""
        is_done = self._machine.chain.head.referee.deal.phase is Phase.DONE
        said, self._has_said_done = self._has_said_done, is_done
        return is_done and not said

    def on_leaving(self) -> Ended:
        log = self._machine.chain.head
        if log.referee.match.winner is not None:
            names = [player.name for player in log.charter.players]
            return Ended(Outcome.FINISHED, sentences.winner(log.referee.match, names, None))
        if log.fouls:
            story = " ".join(foul.accusation.text for foul in log.fouls.values())
            return Ended(Outcome.FRAUD, f"The game stopped: {story}")
        return Ended(Outcome.LEFT, "You left the game.")

    def tick(self, seconds: float) -> Iterator[Ended]:
        machine, attendance, log = self._machine, self._attendance, self._machine.chain.head
        is_over = log.referee.match.winner is not None
        self._over_s = self._over_s + seconds if is_over else 0
        if any(log.charter.players[seat].machine == machine.me for seat in log.fouls):
            yield self.on_leaving()
        elif is_over:
            done = log.referee.deal.phase is Phase.DONE or log.fouls
            if (done and not self._anyone_behind()) or self._over_s > timers.GIVE_UP_S:
                yield self.on_leaving()
        elif machine.seat is None:
            silent = attendance.silent_for(max(machine.mode.patience_s, timers.GIVE_UP_S))
            if silent.keys() == attendance.others.keys():
                yield Ended(Outcome.STOPPED, "The table has stopped answering.")

    def _anyone_behind(self) -> bool:
        """Whether a machine that may be listening may still need something that we hold."""
        attendance, ours = self._attendance, what_we_have(self._machine.chain)
        # Just after a restart nobody has been heard yet, and nobody counts as absent.
        unheard = [each for each in attendance.expected() if not attendance.status(each)]
        listeners = {*attendance.heard_directly(), *unheard}
        theirs = map(self._progress.get, listeners - attendance.silent_for(timers.ABSENT_S).keys())
        return self._machine.seat is not None and any(
            not have or have.history != ours.history or len(have.convicted) < len(ours.convicted)
            for have in theirs
        )


def _coarse(room: TableStatus) -> TableStatus:
    """Round the view's clocks to whole seconds, so that a running one makes an update a second."""

    def rounded(clock: Countdown) -> Countdown:
        return replace(clock, left_s=math.ceil(clock.left_s))

    if not (room.timer or room.next_hand or room.nudge):
        return room
    return replace(
        room,
        timer=room.timer and rounded(room.timer),
        next_hand=room.next_hand and rounded(room.next_hand),
        nudge=room.nudge and replace(room.nudge, clock=rounded(room.nudge.clock)),
    )


def _players(charter: Charter) -> tuple[PlayerView, ...]:
    players = charter.players
    return tuple(
        PlayerView(
            player.name,
            players[charter.person_behind(seat)].name if player.bot else None,
            player.lender.name if player.lender else None,
        )
        for seat, player in enumerate(players)
    )


def _warnings(seats: Sequence[PlayerView]) -> tuple[str, ...]:
    """Warn of a machine that runs every seat but one, and so knows the last hand too."""
    people = [player.name for player in seats if not player.run_by]
    bots = Counter(player.run_by for player in seats if player.run_by)
    if len(people) != 2:
        return ()
    return tuple(
        f"{runner}'s machine runs the bot, so it could work out the other person's cards."
        for runner, count in bots.items()
        if count + 1 == len(seats) - 1
    )
