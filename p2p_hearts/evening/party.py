"""What one machine knows of one party, and the conclusions that it draws from it."""

from collections import Counter, deque
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from p2p_hearts.crypto.hashing import digest
from p2p_hearts.evening.agenda import MAX_PEOPLE, Agenda, ClubTag
from p2p_hearts.evening.board import Board, Member, line_of
from p2p_hearts.evening.effects import RoomEffects
from p2p_hearts.evening.games import GameFiles, Games
from p2p_hearts.evening.links import AWAY_AFTER_S, Gossip, OwnMembers, Post, RoomPresence
from p2p_hearts.evening.messages import (
    HEARD_BYTES,
    ClubPost,
    Fetch,
    Index,
    KeptGame,
    News,
    Offers,
    Parcel,
    Piece,
    RoomMessage,
    Statements,
    Summary,
)
from p2p_hearts.evening.record import NightRecord, NightResult, night_result
from p2p_hearts.evening.rounds import CallHistory, CurrentRound
from p2p_hearts.evening.statements import (
    MAX_LINE,
    RECENT_LINES,
    CalledTable,
    Calling,
    Listed,
    Opener,
    Stay,
    Wish,
    member_id,
)
from p2p_hearts.evening.view import ChatHeard, Ranked
from p2p_hearts.evening.witness import Witness
from p2p_hearts.review.columns import Honour, Standing
from p2p_hearts.review.results import GameResult
from p2p_hearts.review.standings import honours, standings
from p2p_hearts.wire.allowance import Allowance, Rate

PATIENCE_S = 30
MAX_UNCOUNTED_GAMES = 64
KEPT_LINES = 100
CHAT_LINES_PER_SECOND = 1
_LOOK_OVER_EVERY_S = 5
_OPENERS_OPTIONS = "one_table", "spectators", "earlier", "final", "club"


class PartyState:
    """`survey` brings `night`, `agenda`, `line` and `current` up to date with the board."""

    def __init__(
        self, opener: Opener, me: bytes, own: OwnMembers, out: RoomEffects, files: GameFiles
    ) -> None:
        self.id, self.me, self._own, self._out = opener.party, me, own, out
        self.board = Board(opener)
        self.presence = RoomPresence(self.board, me, own, out)
        self.gossip = Gossip(self.board, self.presence, out)
        self.post = Post(self.board, self.presence, me, out)
        self.games = Games(out, files)
        self.history, self.witness = CallHistory(self.board), Witness(self.board)
        self.night: NightResult = night_result(self.board, ())
        self.scores, self.chat = Scoreboard(), ChatLog()
        self.agenda = Agenda()
        self.day = 0
        self.is_overfull = False
        self.has_met_opener = False  # on another machine, since this one started
        self.stored_line: tuple[Listed, ...] = ()  # of format 1, until the opener has signed one
        self.line: list[Listed] = []
        self.enrolled: set[bytes] = set()  # the keys on it
        self.rightful: set[bytes] = set()  # the members that keep a key which two machines have
        self.placed: set[bytes] = set()  # the keys that have a place in the room
        self.played_at: list[bytes] = []  # our members' seats at the games that they have left
        self.passed_over: Counter[tuple[int, bytes]] = Counter()  # by `furthest`, and caller
        self.current = CurrentRound(0, self.agenda, [], None, self.history, self.games, (), ())
        self._night_of: tuple[object, ...] = ()
        self._offered = self.games.kept.digest
        self._looked_at = self._asked_at = 0.0
        self._level_at = 0.0  # the last moment at which we were not behind

    @property
    def names(self) -> dict[bytes, str]:
        return self.night.names

    @property
    def club(self) -> ClubTag | None:
        """The first call fixes it."""
        return (call.agenda if (call := self.night.first_call) else self.agenda).club

    @property
    def is_over(self) -> bool:
        return self.scores.settled >= max(self.agenda.last_round, self.history.round)

    @property
    def holdings(self) -> bytes:
        return digest("party/holdings", self.board.digest(), self.games.kept.digest)

    @property
    def is_caught_up(self) -> bool:
        """Whether we have heard all that somebody knows since we were last out of touch.

        Those who do not answer are waited for only so long.
        """
        is_waiting = self._is_behind and self.current.now - self._level_at <= PATIENCE_S
        return self.gossip.caught_up_at is not None and not is_waiting

    @property
    def _is_behind(self) -> bool:
        at, presence = self.gossip.caught_up_at, self.presence
        return bool(presence.linked) and (at is None or at < presence.returned_at)

    @property
    def is_fetching(self) -> bool:
        """Whether some machine offers a game of ours that we have yet to verify."""
        wanted = self.games.expected(self.presence.linked)
        return self.games.is_checking_own or not self.history.tables.keys().isdisjoint(wanted)

    @property
    def asked_for_s(self) -> float:
        """For how long people have had the present question before them, with no game on."""
        asked_s = self.current.now - self._asked_at
        return min(asked_s, self.scores.quiet_s) if self.current.number else asked_s

    @property
    def has_waited_for_answers(self) -> bool:
        return self.asked_for_s > PATIENCE_S

    @property
    def _openers_line(self) -> tuple[Listed, ...]:
        return says.line if (says := self.board.opener_says) else self.stored_line

    @property
    def uncounted(self) -> list[GameResult]:
        """The finished games of calls that do not count."""
        tables, counted = self.board.tables, self.night.tables
        results = (r for r in self.games.kept if r.table in tables and r.table not in counted)
        return sorted((r for r in results if r.stayed), key=lambda r: (r.round, r.number, r.ending))

    def name_at(self, machine: bytes) -> str | None:
        """The room's name for whoever runs that machine, which their badge alone does not give."""
        there = (member for member in self.presence.here if member.badge.machine == machine)
        runs_it = next((member for member in there if not member.badge.lent), None)
        return self.names.get(runs_it.key, "A big screen") if runs_it else None

    def record(self, more: Iterable[KeptGame] = ()) -> NightRecord:
        """Calls that are still being judged are left out: a stored call counts as judged."""
        return NightRecord.of(self.board, [*self.games.stored, *more], but=self.witness.unjudged())

    def restore(self, record: NightRecord) -> None:
        for batch in record.batches:
            for statement in batch:
                self.board.pin(statement)
        tables = self.board.tables
        self.games.to_reopen = [
            (tables[g.table], g.ending) for g in record.games if g.table in tables
        ]

    def receive(self, now: float, sender: bytes, message: RoomMessage) -> None:
        match message:
            case Parcel():
                self.post.receive(sender, message)
            case Summary() if message.opener == self.board.opener:
                self.presence.summaries[sender] = message
                self.gossip.compare(now, sender, message, self.holdings)
            case Index():
                offers = self.games.kept.offers
                self.gossip.answer(now, sender, message, lambda: self._out.send([sender], offers))
            case News() | Statements():
                self.gossip.receive(now, sender, message)
            case Offers(games):
                self.games.take_offers(now, sender, games, self.presence.linked)
            case ClubPost(data):
                self._out.club_post.append((sender, data))
            case Fetch():
                self.games.serve(now, sender, message)
            case Piece():
                self.games.receive(now, sender, message)

    def survey(self, now: float, linked: Collection[bytes], own_tables: Collection[bytes]) -> None:
        board, presence = self.board, self.presence
        self._count()
        presence.take(now, linked, self._openers_line, self.line)
        if presence.is_alone(now) and self._could_be_missed():
            presence.returned_at = now
        if not self._is_behind:
            self._level_at = now
        self.witness.note_arrivals(now, self.night.voiced, self.current.caller)
        says = board.opener_says
        barred = says.agenda.barred if says else ()
        counted = (result for result in self.games.kept if result.table in self.night.tables)
        cheats = {key for result in counted for key in result.cheats}
        here = [m for m in presence.here if m.badge.wish is not Wish.WATCH and m.key not in barred]
        self.has_met_opener |= any(
            m.key == board.opener.key and m.badge.machine in linked for m in presence.here
        )
        in_line = self._in_line(here)
        caller, opener_set = self._caller(in_line, cheats), says.agenda if says else self.agenda
        self._follow(caller, here)
        self._take_up(caller, says)
        self._amend(barred=opener_set.barred)
        players = self._with_places(now, in_line)
        self.is_overfull = len({member.key for member in here}) > MAX_PEOPLE
        own = filter(None, map(board.members.get, self._own()))
        need = dict.fromkeys(self.enrolled, 1) | {member.key: 2 for member in players}
        board.need = need | {member.key: 3 for member in own}
        before, self.current = (
            self.current,
            CurrentRound(
                now, self.agenda, players, caller, self.history, self.games, cheats, own_tables
            ),
        )
        if self.current.question != before.question:
            self._asked_at = now

    def list_players(self) -> tuple[Listed, ...]:
        """The line as the opener publishes it: it gains those who have come.

        When it is too long, it loses the latest comers among those who are away.
        """
        players = {member.key: member for member in self.current.players}
        line = {e.key: replace(e, name=self.names.get(e.key, e.name)) for e in self._openers_line}
        for key, member in players.items():
            line[key] = Listed(member.badge.machine, key, self.names.get(key, member.badge.name))
        away = [key for key in reversed(line) if key not in players]
        for key in away[: max(0, len(line) - MAX_LINE)]:
            del line[key]
        return tuple(line.values())

    def speak(self, now: float) -> None:
        """Offers go before badges, so that whoever sees a table empty knows of its transcript."""
        linked, kept, current = self.presence.linked, self.games.kept, self.current
        if now - self._looked_at > _LOOK_OVER_EVERY_S:
            self._looked_at = now
            self.games.look_over_files()
        if kept.digest != self._offered:
            self._offered = kept.digest
            self._out.send(linked, kept.offers)
        hears = tuple(machine[:HEARD_BYTES] for machine in linked)
        self.gossip.speak(now, Summary(self.board.opener, tuple(self._own()), hears, self.holdings))
        tables = self.history.tables | self._other_tables_to_fetch()
        seated = {t: [m.badge.machine for m in at] for t, at in current.in_play.items()}
        self.games.fetch(now, tables, seated, linked, current.own_tables)

    def _other_tables_to_fetch(self) -> dict[bytes, CalledTable]:
        """Of calls that could count and that we do not follow, as many as there is room for."""
        calls, tables = self.night.voiced - self.witness.pending.keys(), self.board.tables
        wanted = self.games.likeliest(self.presence.linked)
        known = (id for id in wanted if id in tables and id not in self.history.tables)
        others = [id for id in known if tables[id].call.id in calls]
        room = MAX_UNCOUNTED_GAMES - len(self.games.kept.by_table.keys() - self.night.tables.keys())
        return {id: tables[id] for id in others[: max(room, 0)]}

    def _could_be_missed(self) -> bool:
        """Whether there is a room that could have played on while we heard nobody.

        One guest is no such room for the opener: they could be silent on purpose.
        """
        if member_id(self.me, self.board.opener.key) in self._own():
            roll = (
                each for call in self.history.calls_of(self.history.round) for each in call.roll
            )
            return len({each.machine for each in roll} - {self.me}) > 1
        return True

    def _count(self) -> None:
        unjudged, kept = self.witness.unjudged(), self.games.kept
        state = self.board.changes, kept.digest, len(kept.lacking), unjudged
        if state != self._night_of:
            self._night_of = state
            games = [KeptGame(result.table, result.ending) for result in self.games.kept]
            self.night = night = night_result(self.board, games, but=unjudged)
            kept.put_first({id for id, t in night.tables.items() if t.call.id not in night.voiced})
            opener, self.line = self.board.opener, line_of(self._openers_line, night.calls.values())
            self.enrolled = {each.key for each in self.line}
            self.rightful = {each.id for each in self.line if each.key != opener.key}
            self.rightful.add(member_id(opener.machine, opener.key))

    def _in_line(self, here: Iterable[Member]) -> list[Member]:
        """One member for each key: first those on the line, then the rest as we heard them come."""
        places = {each.key: place for place, each in enumerate(self.line)}
        rightful, is_heard = self.rightful, self.presence.is_heard
        chosen: dict[bytes, Member] = {}
        for member in here:
            if (twin := chosen.setdefault(member.key, member)) is not member:
                chosen[member.key] = min(
                    (member, twin),
                    key=lambda m: (not is_heard(m.badge.machine), m.id not in rightful, m.id),
                )
        opener, last = self.board.opener.key, len(places)
        return sorted(chosen.values(), key=lambda m: (m.key != opener, places.get(m.key, last)))

    def _with_places(self, now: float, here: list[Member]) -> list[Member]:
        """In a full room those who have a place keep it, and whoever comes back must wait.

        A returning machine has not heard everybody yet, and so takes nobody's place away.
        """
        placed = self.placed & self.enrolled | {self.board.opener.key}
        kept = {m.key for m in sorted(here, key=lambda m: m.key not in placed)[:MAX_PEOPLE]}
        if not self.presence.is_returning(now):
            self.placed = kept
        return [member for member in here if member.key in kept]

    def _caller(self, players: list[Member], cheats: Collection[bytes]) -> Member | None:
        """The opener, or else the first in line of those passed over least often this round.

        Others call only if none of those can, since anybody can bring in new keys without end.
        """
        able = [m for m in players if not m.badge.lent and m.key not in cheats]
        listed = {self.board.opener.key, *self.enrolled}
        queue = [m for m in able if m.key in listed] or sorted(able, key=lambda m: m.key)
        return min(queue, key=lambda m: self.passed_over[self.scores.furthest, m.key], default=None)

    def _follow(self, caller: Member | None, here: Iterable[Member]) -> None:
        """Choose the calls that the room goes by.

        Without the opener it also goes by calls that do not count, if its caller is on their roll:
        those that it saw made, and those that its caller and somebody else have signed.
        """
        board, witness, followed = self.board, self.witness, dict(self.night.calls)
        if caller and caller.key != board.opener.key:
            machine = caller.badge.machine
            has_company = any(each.badge.machine != machine for each in here)
            for id in board.calls.keys() - witness.unjudged():
                call, signers = board.calls[id], board.callers[id]
                is_ours = id in witness.witnessed or signers > {caller.key}
                is_ours = is_ours and any(each.key == caller.key for each in call.roll)
                was_alone = has_company and all(each.machine == machine for each in call.roll)
                if is_ours and not was_alone and call.round <= self.agenda.last_round:
                    followed[id] = call
        before = self.history.round
        self.history.follow(followed, self.night.calls.keys())
        if self.history.round > before:
            self.agenda = self.history.calls_of(self.history.round)[-1].agenda

    def _take_up(self, caller: Member | None, says: Calling | None) -> None:
        """The caller's agenda, unless others have called a round since it was signed.

        Whoever calls for the opener cannot reshape the night.
        """
        calling = caller and caller.badge.calling
        if says and not self.day and self.history.round <= says.round:  # the first that we hear
            self.agenda = says.agenda
        if calling and calling.round >= self.history.round:
            self.agenda = calling.agenda
        if says:
            self.day, hers = says.day, says.agenda
            rounds = hers.rounds if self.agenda.last_round > hers.last_round else self.agenda.rounds
            self._amend(rounds=rounds, **{name: getattr(hers, name) for name in _OPENERS_OPTIONS})
        if self.scores.settled:
            self._amend(earlier=None)

    def _amend(self, **changes: Any) -> None:
        if any(getattr(self.agenda, name) != value for name, value in changes.items()):
            self.agenda = replace(self.agenda, **changes)


class Scoreboard:
    """When a round is settled on this machine, and what the standings then are."""

    def __init__(self) -> None:
        self.settled = 0
        self.furthest = 0  # the most that `settled` has been
        self.settled_before = 0  # before a restart; only the last of those rounds is told again
        self.standings: tuple[Standing, ...] = ()
        self.honours: tuple[Honour, ...] = ()
        self.history: tuple[tuple[Standing, ...], ...] = ()
        self.quiet_s = 0.0  # for how long no game has been on, and no round has been called
        self._ranked_from: tuple[frozenset[GameResult], dict[bytes, str]] = frozenset(), {}
        self._told: frozenset[GameResult] = frozenset()
        self._busy_at, self._round = 0.0, 0

    @property
    def is_impatient(self) -> bool:
        """No game has been on for a good while, so whoever is still awaited is not coming."""
        return self.quiet_s > PATIENCE_S

    def update(self, party: PartyState) -> list[Ranked]:
        """Each round that is newly settled, or the last one again if its games have changed."""
        current, names = party.current, party.names
        is_new_round, self._round = current.number > self._round, current.number
        if current.in_play or is_new_round or not current.number or party.games.is_checking_own:
            self._busy_at = current.now
        self.quiet_s = current.now - self._busy_at
        if party.games.is_reopening:
            return []
        followed = (result for result in party.games.kept if result.table in party.history.tables)
        results = frozenset(party.night.counting(followed))
        before = self.settled = min(self.settled, current.number)
        while self.settled < current.number and self._is_settled(party, self.settled + 1):
            self.settled += 1
        self.furthest = max(self.furthest, self.settled)
        if (results, names) != self._ranked_from or len(self.history) != self.settled:
            self._rank(results, names)
        settled = frozenset(result for result in results if result.round <= self.settled)
        first = max(before, min(self.settled_before, self.settled) - 1)
        told = [Ranked(n + 1, self.history[n]) for n in range(first, self.settled)]
        if not told and self.settled and _scoring(settled) != _scoring(self._told):
            told = [Ranked(self.settled, self.history[-1])]
        self._told = settled
        return told

    def _rank(self, results: frozenset[GameResult], names: dict[bytes, str]) -> None:
        """Bring the standings up to date.

        Only the rounds from the first that has changed are ranked again.
        """
        old, old_names = self._ranked_from
        self._ranked_from = results, names
        changed = min((result.round for result in results ^ old), default=len(self.history) + 1)
        same = min(changed - 1, self.settled) if names == old_names else 0
        self.history = self.history[:same] + tuple(
            standings([result for result in results if result.round <= round], names)
            for round in range(min(same, len(self.history)) + 1, self.settled + 1)
        )
        self.standings, self.honours = standings(results, names), honours(results, names)

    def _is_settled(self, party: PartyState, round: int) -> bool:
        current, games = party.current, party.games
        tables = {table.id for table in party.history.tables_of(round)}
        if not tables.isdisjoint(current.in_play) or games.is_checking_own:
            return False
        if self.is_impatient or round < self.settled_before:
            return True
        if round == current.number and current.is_awaiting_players:
            return False
        # An offer may have been lost, so a table where somebody has finished must have a result.
        played = {m.badge.table for m in current.players if m.badge.stay is Stay.FINISHED}
        if current.now - party.presence.returned_at < AWAY_AFTER_S:  # not everybody is heard yet
            played |= {m.badge.seated_at for m in party.board.members.values()}
        offered = games.expected(party.presence.linked)
        return not any(
            not games.kept.finished(table) and (table in offered or table in played)
            for table in tables
        )


def _scoring(results: Iterable[GameResult]) -> set[tuple[object, ...]]:
    """What the standings take from these results; two copies of one game may differ in bytes."""
    return {(result.table, result.places, result.stayed, result.cheats) for result in results}


class ChatLog:
    """The lines that the members have said, each shown once."""

    def __init__(self) -> None:
        self.lines: deque[tuple[str, str]] = deque(maxlen=KEPT_LINES)  # name and text
        self._last: dict[bytes, int] = {}  # by member
        self._may_hear = Allowance(Rate(2 * RECENT_LINES, 1 / CHAT_LINES_PER_SECOND))

    def hear(self, party: PartyState) -> list[ChatHeard]:
        said, now = [], party.current.now
        for member in party.current.players:
            chat, name = party.board.chat.get(member.id), party.names.get(member.key)
            for line in chat.lines if chat and name else ():
                is_new = line.number > self._last.get(member.id, 0)
                if name and is_new and self._may_hear.take(now, member.id):
                    self._last[member.id] = line.number
                    said.append(ChatHeard(name, line.text, member.key))
        self.lines += [(each.name, each.text) for each in said]
        return said
