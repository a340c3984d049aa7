"""Calling the rounds: the part of a machine's own person. Lent members never call."""

from dataclasses import replace
from itertools import takewhile

from p2p_hearts.crypto.group import Entropy
from p2p_hearts.evening import commands
from p2p_hearts.evening.agenda import MAX_BARRED, Agenda
from p2p_hearts.evening.board import Member
from p2p_hearts.evening.links import AWAY_AFTER_S
from p2p_hearts.evening.members import LocalMember
from p2p_hearts.evening.party import PATIENCE_S, PartyState
from p2p_hearts.evening.rounds import IDLE_S, make_call
from p2p_hearts.evening.statements import MAX_STATEMENT_BYTES, Call, Calling, Stay, terms_of
from p2p_hearts.peer.view import Announcement
from p2p_hearts.table.charter import read_rules
from p2p_hearts.wire.codec import Malformed, decode, encode

PASS_OVER_AFTER_S = 2 * PATIENCE_S
STAGGER_S = 3


class Caller:
    def __init__(self, owner: LocalMember, entropy: Entropy) -> None:
        self._owner, self._entropy = owner, entropy
        self._is_asked = False
        self._waited_s: dict[tuple[int, bytes], float] = {}  # after each round, for each caller
        self._watched_at: float | None = None
        self._ready_at = 0.0  # the last moment at which no call could be made
        self._alone_since: float | None = None
        self._came_at: float | None = None

    def is_calling(self, party: PartyState) -> bool:
        caller = party.current.caller
        return caller is not None and caller.id == self._owner.member.id

    def is_opener(self, party: PartyState) -> bool:
        return self._owner.signer.key == party.board.opener.key

    def command(self, command: commands.Command, party: PartyState) -> None:
        agenda = party.agenda
        match command:
            case commands.CallRound() if may_urge(party, self._owner.member):
                self._owner.set(urges=party.current.number + 1)
                self._tell(f"The round starts in {PATIENCE_S} s, for those who are in.")
            case _ if not self.is_calling(party):
                pass
            case commands.CallRound():
                self._is_asked = True
            case commands.SetAgenda(wanted):
                wanted = replace(wanted, barred=agenda.barred, earlier=agenda.earlier)
                self._change(party, replace(wanted, club=agenda.club))
            case commands.EndNight():
                self._change(party, agenda.ended_after(party.current.number))
            case commands.Remove() | commands.CountGames() if not self.is_opener(party):
                self._tell("Only whoever opened the party can do that.")
            case commands.Remove(key) if key != self._owner.signer.key:
                self._change(party, replace(agenda, barred=(*agenda.barred, key)[-MAX_BARRED:]))
            case commands.CountGames():
                for call in calls_to_count(party):
                    self._owner.publish(party, call)

    def stand_by(self, party: PartyState) -> None:
        """Puts the agenda, and the opener's line, on the owner's badge while they call."""
        # An opener who has come back without her files must first be shown her own last word.
        is_lost = self.is_opener(party) and party.me != party.board.opener.machine
        if self.is_calling(party) and not (is_lost and party.board.opener_says is None):
            self._say(party, party.agenda)
        elif not self.is_opener(party):
            self._owner.set(calling=None)

    def act(self, party: PartyState) -> None:
        """Makes the call that is due, or passes over a caller who does not."""
        current, now = party.current, party.current.now
        is_asked, self._is_asked = self._is_asked, False
        self._came_at = now if self._came_at is None else self._came_at
        again = self._must_seat_again(party)
        if self._is_tired_of_waiting(party) and may_urge(party, self._owner.member):
            self._owner.set(urges=current.number + 1)
        is_due = self._is_our_moment(party, again or self._is_round_due(party))
        if not self.is_calling(party) or party.witness.is_judging(current.caller):
            return
        # A newcomer has not heard everybody yet, and so cannot know that nobody is ahead of them.
        # And only the opener has the file of a game that is to be continued.
        is_sure = now - self._came_at > AWAY_AFTER_S and not party.agenda.earlier
        is_sure |= self.is_opener(party)
        if is_sure and (is_due or (is_asked and self._may_start(party))):
            self._call(party, again)

    def _is_our_moment(self, party: PartyState, is_due: bool) -> bool:
        """Whether to call without being told to, if we are the caller.

        Nobody may be at a stand-in's keyboard, so an urged round starts by itself. And since two
        machines may each take themselves for the caller, the one further down the line is slower.
        """
        current, now = party.current, party.current.now
        waited_s = self._watch_the_caller(party, is_due or bool(current.urging))
        keys = {each.key for each in current.who_is_in}
        is_wanted = len(keys) > 1 or not keys.isdisjoint(party.enrolled)
        has_answers = party.has_waited_for_answers or not current.undecided
        if not (is_due or (current.urging and is_wanted and has_answers and waited_s > PATIENCE_S)):
            self._ready_at = now
            return False
        ahead = takewhile(lambda each: each.key != self._owner.signer.key, current.players)
        passed = sum(party.passed_over[party.scores.furthest, each.key] > 0 for each in ahead)
        return now - self._ready_at >= min(passed * STAGGER_S, PATIENCE_S / 2)

    def _call(self, party: PartyState, again: bool) -> None:
        nonce = None if self.is_opener(party) else self._entropy(32)
        if call := make_call(party.current, again, party.names, party.scores.standings, nonce):
            self._owner.publish(party, call)

    def _watch_the_caller(self, party: PartyState, is_awaited: bool) -> float:
        """Returns for how long a stand-in has kept the room waiting.

        Each machine keeps its own clock. They may differ, so each round begins afresh.
        """
        caller, now = party.current.caller, party.current.now
        since, self._watched_at = self._watched_at or now, now
        if not (is_awaited and caller) or caller.key == party.board.opener.key:
            return 0
        turn = party.scores.furthest, caller.key
        self._waited_s[turn] = self._waited_s.get(turn, 0) + now - since
        if self._waited_s[turn] > PASS_OVER_AFTER_S:
            del self._waited_s[turn]
            party.passed_over[turn] += 1
        return self._waited_s.get(turn, 0)

    def _must_seat_again(self, party: PartyState) -> bool:
        current = party.current
        # Witnesses accept no further round while one of them is stranded.
        is_watched = not (self.is_opener(party) or party.is_over)
        is_open = party.scores.settled < current.number or is_watched
        is_open &= self.is_opener(party) or not any(t.call.agenda.earlier for t in current.tables)
        is_open &= party.board.has_room(self._owner.signer.key, current.number)
        stranded = current.to_seat_again if is_open else []
        if not stranded or (party.is_fetching and not party.scores.is_impatient):
            return False
        return not any(current.is_gathering(current.due[member.key]) for member in stranded)

    def _may_start(self, party: PartyState) -> bool:
        current = party.current
        if current.number >= party.agenda.last_round or (
            party.agenda.one_table and current.in_play
        ):
            return False
        if party.agenda.earlier and current.number:
            self._tell("The next game can start once the continued one has been settled.")
            return False
        is_early = current.in_play or (current.undecided and not party.has_waited_for_answers)
        if is_early and not self.is_opener(party):
            self._tell(
                "In the host's place you can start once every table has finished, and everybody "
                f"has answered or had {PATIENCE_S} s to."
            )
            return False
        if not current.who_is_in:
            self._tell("Nobody is in yet.")
        return bool(current.who_is_in)

    def _is_round_due(self, party: PartyState) -> bool:
        """Whether the next round starts without the caller's word."""
        current, agenda, scores = party.current, party.agenda, party.scores
        count, may_play_alone = len(current.who_is_in), self._may_play_alone(party)
        if current.number >= agenda.last_round:
            return False
        if not current.number:
            return agenda.quota is not None and count >= agenda.quota
        if scores.settled < current.number or current.in_play:
            return False
        if current.undecided and not (self.is_calling(party) and self._is_tired_of_waiting(party)):
            return False
        is_behind = any(
            m.badge.settled < current.number or m.badge.seated_at for m in current.players
        )
        least = agenda.people_a_table if agenda.one_table else 1 if may_play_alone else 2
        return count >= least and (scores.is_impatient or not is_behind)

    def _is_tired_of_waiting(self, party: PartyState) -> bool:
        """Nobody is at an unattended keyboard to start without those who never answer."""
        is_idle = party.scores.quiet_s > IDLE_S and party.has_waited_for_answers
        return self._owner.arrival.auto and is_idle and bool(party.current.undecided)

    def _may_play_alone(self, party: PartyState) -> bool:
        """Somebody whose network has dropped for a moment must not be dealt in against bots."""
        now, members = party.current.now, party.board.members.values()
        is_alone = all(each.badge.machine == party.me for each in party.current.players)
        self._alone_since = (self._alone_since or now) if is_alone else None
        if not (self._owner.arrival.auto and self._alone_since):
            return self._owner.arrival.auto and party.scores.quiet_s > IDLE_S
        all_left = all(each.badge.left or each.badge.machine == party.me for each in members)
        return all_left or now - self._alone_since > PATIENCE_S

    def _change(self, party: PartyState, new: Agenda) -> None:
        """Whoever chooses the rules has agreed to them."""
        old, says = party.agenda, party.board.opener_says
        try:
            read_rules(decode(Agenda, encode(new), MAX_STATEMENT_BYTES).rule_words)
        except (Malformed, OverflowError, AttributeError) as error:  # two come from `encode`
            self._tell(f"The options stay as they were: {error}.")
            return
        is_reshaped = says and (new.last_round > says.agenda.last_round or new.final != old.final)
        if old.earlier and (new.rule_words, new.chairs) != (old.rule_words, old.chairs):
            self._tell("A continued game keeps its seats and its rules.")
        elif is_reshaped and not self.is_opener(party):
            self._tell("Only whoever opened the party can add rounds, or change the final.")
        else:
            if new.rule_words != old.rule_words:
                self._owner.set(agreed=terms_of(new))
            self._say(party, new)
            self._owner.sign(party)
            party.agenda = new

    def _say(self, party: PartyState, agenda: Agenda) -> None:
        line = party.list_players() if self.is_opener(party) else ()
        self._owner.set(calling=Calling(agenda, party.current.number, line, party.day))

    def _tell(self, text: str) -> None:
        self._owner.events.append(Announcement(text))


def may_urge(party: PartyState, member: Member) -> bool:
    """Whether they can ask somebody who stands in for the opener to start the next round."""
    current, caller = party.current, party.current.caller
    if caller is None or caller.key in (member.key, party.board.opener.key) or member.badge.lent:
        return False
    has_place = any(each.id == member.id for each in current.players)
    return current.could_start and has_place and member.badge.urges != current.number + 1


def calls_to_count(party: PartyState) -> list[Call]:
    """The calls that do not count, have a finished game, and would give nobody a second one."""
    current, tables, calls = party.current, party.board.tables, []
    taken = {(r.round, key) for r in party.night.counting(party.games.kept) for key in r.played}
    for member in current.players:
        has_sat = member.badge.stay is not Stay.GAVE_UP
        table = party.night.tables.get(member.badge.table or b"") if has_sat else None
        if table:
            taken.add((table.call.round, member.key))
        if current.is_called(member):
            taken.add((current.number, member.key))
    for call in dict.fromkeys(tables[result.table].call for result in party.uncounted):
        people = (each for table in party.board.tables_of(call) for each in table.people)
        seated = {(call.round, each.key) for each in people}
        if call.round <= party.agenda.last_round and taken.isdisjoint(seated):
            calls.append(call)
            taken |= seated
    return calls
