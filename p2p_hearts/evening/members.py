"""A member who is on this machine: letting them in, their badge, and their way to a table."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from p2p_hearts.crypto.group import Entropy
from p2p_hearts.crypto.signing import Signer
from p2p_hearts.evening.agenda import MAX_PEOPLE, MAX_WATCHERS, ClubTag
from p2p_hearts.evening.board import Member
from p2p_hearts.evening.effects import DropJournal, LeaveSeat, SeatEnded, Sit
from p2p_hearts.evening.links import AWAY_AFTER_S, RENEW_EVERY_S, RETURNING_S
from p2p_hearts.evening.party import CHAT_LINES_PER_SECOND, PartyState
from p2p_hearts.evening.statements import (
    ID_BYTES,
    MAX_KEY_PAIRS,
    RECENT_LINES,
    Badge,
    Call,
    CalledTable,
    ChatLine,
    ChatLines,
    Content,
    KeyPair,
    Statement,
    Stay,
    Wish,
    seat_name,
    terms_of,
)
from p2p_hearts.evening.view import Event
from p2p_hearts.peer.view import Announcement, Ended
from p2p_hearts.table.charter import Charter
from p2p_hearts.table.keyring import lasting_signer
from p2p_hearts.wire.allowance import Allowance, Rate
from p2p_hearts.wire.text import MAX_CHAT_CHARS, MAX_NAME_CHARS, clean, distinct_name, folded

GATHER_S = 30
CHAT_BURST = RECENT_LINES - 4  # so that a line is repeated for some seconds before it is dropped
MAX_VISITS = 3  # to one table

FULL = f"The party is full: it holds {MAX_PEOPLE} people. Join when somebody has left."
TABLE_FULL = (
    "The table is full. If you were playing at it, run `p2p-hearts resume`; "
    "otherwise join another, or open one with `p2p-hearts host`."
)
NO_MORE_SCREENS = f"The party has its {MAX_WATCHERS} big screens already; close one first."
REMOVED = "The host did not give you a seat; ask them, or join another table."
REMOVED_AT_TABLE = (
    "The host has removed you. You can finish this game, and it counts, but it is your last here."
)
OWN_SEAT_AGAIN = "You take your own seat again at the next deal."
A_BOTS_SEAT = (
    "You take a bot's seat at the next deal. It counts only if somebody who began the game "
    "finishes it with you."
)
MAY_NOT_COUNT = (
    "It may not count: if its call is disputed, or no earlier guest vouches for it, its games are "
    "only kept and shown."
)
NO_SPECTATORS = (
    "This table allows no spectators; its host can open one that does "
    "with `p2p-hearts host --spectators`."
)


@dataclass(frozen=True)
class Arrival:
    """Somebody who comes in at this machine.

    With `auto` they are in for every round. With `one_game` they leave after their first game.
    """

    name: str
    identity: bytes = field(repr=False)
    auto: bool = False
    watching: bool = False
    lent: bool = False
    one_game: bool = False
    club_key_names: Mapping[bytes, str] = field(default_factory=dict)
    """By club, the name under which they had their key there, if it was another."""


@dataclass(frozen=True)
class HeldSeat:
    """A seat that has a journal, and no peer just now."""

    seat: bytes
    charters: tuple[Charter, ...]


class LocalMember:
    def __init__(self, number: int, arrival: Arrival, machine: bytes, entropy: Entropy) -> None:
        self.number, self.arrival, self._entropy = number, arrival, entropy
        self.key_name = arrival.name
        self.signer: Signer = lasting_signer(arrival.identity, arrival.name)
        wish = Wish.WATCH if arrival.watching else Wish.PLAY
        self.badge = Badge(machine, 0, arrival.name, lent=arrival.lent, wish=wish)
        self.shown: Badge | None = None  # the last one signed; None until they are let in
        self.sitting: Sit | None = None
        self.has_begun = self.for_good = False
        self.last_game: bytes | None = None  # the table of the last that they played or watched
        self.leaving: Ended | None = None
        self.events: list[Event] = []
        self.orders: list[Sit | LeaveSeat | DropJournal] = []
        self._filing: tuple[Sit, Stay] | None = None  # a seat that has ended, until it is kept
        self._is_admitted = self._is_rising = False
        self._came_at = self._sat_at = self._signed_at = 0.0
        self._told: set[object] = set()
        self._visits: list[bytes] = []
        self._key_names_tried: list[str] = []
        self._may_say = Allowance(Rate(CHAT_BURST, 1 / CHAT_LINES_PER_SECOND))

    @property
    def member(self) -> Member:
        return Member(self.signer.key, self.badge)

    @property
    def is_at_table(self) -> bool:
        return bool(self.sitting or self._filing)

    def set(self, **changes: Any) -> None:
        if any(getattr(self.badge, name) != value for name, value in changes.items()):
            self.badge = replace(self.badge, **changes)

    def publish(self, party: PartyState, content: Content) -> None:
        """But not a call that would push an earlier one of theirs off the board."""
        if not isinstance(content, Call) or party.board.has_room(self.signer.key, content.round):
            party.gossip.publish(Statement.sign(party.id, self.signer, content))

    def sign(self, party: PartyState, is_relayed: bool = False) -> None:
        """Publishes their badge if it has changed, or is due to show that they are still here."""
        now = party.current.now
        is_stale = is_relayed and now - self._signed_at > RENEW_EVERY_S
        if is_stale or party.board.members.get(self.member.id) != self.member or not self.shown:
            # Above those of this key's earlier runs, some of which may only now have reached us.
            key = self.signer.key
            numbers = [m.badge.number for m in party.board.members.values() if m.key == key]
            self.set(number=min(max([self.badge.number, *numbers]) + 1, 2**63))
            self.shown, self._signed_at = self.badge, now
            self.publish(party, self.badge)

    def take_key_of(self, name: str) -> None:
        self.key_name, self.signer = name, lasting_signer(self.arrival.identity, name)

    def take_club_key(self, club: ClubTag | None) -> None:
        """A member of a club keeps their key there, whatever they are called now."""
        was = self.arrival.club_key_names.get(club.id) if club and club.id else None
        if was and self.key_name == self.arrival.name:
            self.take_key_of(was)
            self.set(key_name=was)

    def claim(self, pair: KeyPair) -> None:
        if pair not in self.badge.same and len(pair.new) == len(pair.old) == len(self.signer.key):
            self.set(same=(*self.badge.same, pair)[:MAX_KEY_PAIRS])

    def rename(self, party: PartyState, wanted: str) -> None:
        name, key = clean(wanted, MAX_NAME_CHARS) or self.badge.name, self.signer.key
        if any(k != key and folded(used) == folded(name) for k, used in party.names.items()):
            self.events.append(
                Announcement(f"Somebody here is called {name}; choose another name.")
            )
        else:
            self.set(name=name, key_name=self.key_name)

    def say(self, party: PartyState, text: str) -> None:
        if not (text := clean(text, MAX_CHAT_CHARS)) or not self.shown:
            return
        if not self._may_say.take(party.current.now):
            self.events.append(
                Announcement(f"Not sent, as chat is limited to a line a second: {text}")
            )
            return
        old = party.board.chat.get(self.member.id)
        lines = old.lines[1 - RECENT_LINES :] if old else ()
        # The badge's number is above every number from before a restart.
        number = max(self.badge.number << 16, old.number if old else 0) + 1
        line = ChatLine(number, text)
        self.publish(party, ChatLines(self.badge.machine, (*lines, line)))

    def let_in(self, party: PartyState, held: list[HeldSeat]) -> str | None:
        """Brings their badge up to date and takes up their game, or says why they cannot stay."""
        agenda, arrival = party.agenda, self.arrival
        if not self.shown:
            self._arrive(party)
        is_standard = not (agenda.rule_words or agenda.earlier)
        if arrival.auto or (self.badge.agreed is None and is_standard):
            self.set(agreed=party.current.terms)
        if arrival.auto and self.badge.wish is Wish.UNDECIDED:
            self.set(wish=Wish.PLAY)
        self._resume(party, held)
        if self.is_at_table:
            if self.signer.key in agenda.barred:
                self._tell_once(REMOVED_AT_TABLE)
            return None
        self._yield_to_a_twin(party)
        return self._refusal(party)

    def _arrive(self, party: PartyState) -> None:
        """Somebody who comes back takes up their old badge, and the key that they had."""
        members, arrival = party.board.members, self.arrival
        self._came_at = party.current.now
        self.take_club_key(party.club)
        if all(each.key != self.signer.key for each in members.values()):
            for each in members.values():
                was = each.badge.key_name if each.badge.name == arrival.name else None
                if was and lasting_signer(arrival.identity, was).key == each.key:
                    self.take_key_of(was)
                    self.set(key_name=was)
        if old := members.get(self.member.id):
            self.badge, self._is_admitted = old.badge, True
            stay = Stay.GAVE_UP if old.badge.seated_at else old.badge.stay
            self.set(number=old.badge.number + 2**24, left=False, away=False, stay=stay)
            party.scores.settled_before = max(party.scores.settled_before, old.badge.settled)

    def _yield_to_a_twin(self, party: PartyState) -> None:
        """Terminals that share a home folder and a name share a key, and one must take another.

        The other must be linked to us, or name our machine as its twin's. Any other badge may be
        an old one of the same person, who has come back and keeps the key.
        """
        rightful = party.rightful
        while True:
            me = self.member
            here = (each for each in party.presence.here if each.key == me.key)
            twins = sorted([*here, me], key=lambda each: (each.id not in rightful, each.id))
            place = [each.id for each in twins].index(me.id)
            behind = [each.badge.machine for each in twins[place:] if each.id != me.id]
            self.set(twin=behind[0] if behind else None)
            ahead, linked = [each.badge for each in twins[:place]], party.presence.summaries
            if not any(each.machine in linked or each.twin == me.badge.machine for each in ahead):
                return
            if self.shown:
                self.set(left=True)
                self.sign(party)
            self._key_names_tried.append(self.key_name)
            self.take_key_of(distinct_name(self.arrival.name, self._key_names_tried))
            self.set(name=self.key_name, left=False)

    def _refusal(self, party: PartyState) -> str | None:
        """Only somebody who has just come is turned away from a full room; others wait."""
        me, agenda, current = self.member, party.agenda, party.current
        if me.key in agenda.barred:
            return REMOVED
        if self.arrival.watching:
            others = [
                m for m in party.presence.here if m.badge.wish is Wish.WATCH and m.id != me.id
            ]
            if not agenda.spectators:
                return NO_SPECTATORS
            return NO_MORE_SCREENS if len(others) >= MAX_WATCHERS and not self.shown else None
        says = party.board.opener_says
        if says and says.agenda.is_single_game and current.number and not self.last_game:
            tables = [t for t in current.tables if party.board.is_openers(t.call)]
            called = {party.board.opener.key, *(each.key for t in tables for each in t.people)}
            called |= {each.key for t in tables for each in t.call.roll if not each.plays}
            seated = {key for t in tables if (g := party.games.so_far(t.id)) for key in g.keys}
            if len(seated) == agenda.rules.seats and me.key not in seated | called:
                return TABLE_FULL
        listed = party.enrolled
        self._is_admitted |= me.key in listed or current.now - self._came_at > RETURNING_S
        ahead = [each for each in current.players if each.key in listed or not self.shown]
        return FULL if len(ahead) >= MAX_PEOPLE and not self._is_admitted else None

    def leave(self, ended: Ended, for_good: bool) -> None:
        """They are gone once their peer, if they have one, has said its farewell."""
        if not self.leaving:
            self.leaving, self.for_good = ended, for_good
        self._rise(for_good)

    def watch(self, party: PartyState, number: int) -> None:
        current = party.current
        playing = (table for table in current.tables if table.id in current.in_play)
        table = next((table for table in playing if table.number == number), None)
        if table and not self.is_at_table:
            self._visit(party, table, watching=True)

    def seat_ended(self, report: SeatEnded) -> None:
        """Their badge goes on naming the table until its transcript has been kept."""
        sitting = self.sitting
        assert sitting, "only a seat that was opened can end"
        if report.had_seat or (self.has_begun and self.arrival.watching):
            self.last_game = sitting.table.id
        if report.had_seat and not self.arrival.auto and self.badge.wish is Wish.PLAY:
            self.set(wish=Wish.UNDECIDED)
        if not report.can_resume:
            self._filing = sitting, Stay.LEFT if report.had_seat else Stay.GAVE_UP
        self.sitting, self.has_begun, self._is_rising = None, False, False

    def file_game(self, party: PartyState) -> None:
        """Let a journal go, once the game that has just ended is among the results."""
        if self._filing is None or party.games.is_filing(self._filing[0].table.id):
            return
        (sitting, stay), self._filing = self._filing, None
        self.orders.append(DropJournal(sitting.seat))
        if stay is Stay.LEFT and not sitting.contact:
            party.played_at.append(sitting.seat)
        if self._has_finished(party, sitting.table):
            stay = Stay.FINISHED
        if not sitting.watching:
            self.set(stay=stay)

    def _resume(self, party: PartyState, held: list[HeldSeat]) -> None:
        """Takes up the first of their journals whose table we know."""
        for each in held if not self.is_at_table else ():
            if each.seat[:ID_BYTES] == self.member.id:
                tables = party.board.tables.values()
                if table := next(
                    (t for t in tables if t.place_among(each.charters) is not None), None
                ):
                    held.remove(each)
                    self._sit(party, Sit(self.number, table, each.seat, resuming=True))
                    return

    def act(self, party: PartyState) -> None:
        current = party.current
        if self.sitting:
            self._keep_seat(party, self.sitting)
        elif self._filing or party.games.is_reopening:  # we cannot yet tell what they have played
            pass
        elif self.arrival.watching:
            self._follow_a_game(party)
        elif current.is_called(self.member):
            self._answer_call(party, current.due[self.signer.key])
        elif current.is_in(self.member) and current.in_play and not party.is_fetching:
            self._come_late(party)

    def _sit(self, party: PartyState, order: Sit) -> None:
        if not order.watching:
            self.set(table=order.table.id, stay=Stay.SEATED)
        if not (order.watching or party.board.is_openers(order.table.call)):
            # So that whoever made it cannot take it back. The opener's signature would say more,
            # and a guest's last is kept for a call of their own.
            key, board = self.signer.key, party.board
            if key != board.opener.key and board.has_room(key, order.table.call.round, calls=2):
                self.publish(party, order.table.call)
            opener = party.names.get(party.board.opener.key, "The opener")
            text = f"{opener} did not call round {order.table.call.round}. {MAY_NOT_COUNT}"
            self._tell_once(text, order.table.id)
        self.sitting, self._sat_at = order, party.current.now
        self.orders.append(order)

    def _answer_call(self, party: PartyState, table: CalledTable) -> None:
        current, call = party.current, table.call
        wants = self.badge.means_to_play and self.badge.agreed == terms_of(call.agenda)
        has_begun = party.games.so_far(table.id) or party.games.kept.by_table.get(table.id)
        opener_would_call = (
            current.caller is not None and current.caller.key == party.board.opener.key
        )
        is_refused = opener_would_call and not party.board.is_openers(call)
        is_refused |= not party.witness.accepts(call) or self.signer.key in current.under_way
        seat = seat_name(self.member.id, table.id)
        if seat in party.played_at:  # to begin it again would be to sign each move in two ways
            self.set(table=table.id, stay=Stay.LEFT)
        elif has_begun or is_refused or not wants:
            self.set(table=table.id, stay=Stay.GAVE_UP)
        elif current.history.is_fair(call):
            self._sit(party, Sit(self.number, table, seat))

    def _come_late(self, party: PartyState) -> None:
        current, key = party.current, self.signer.key
        if current.has_played(self.member) or self.member in current.to_seat_again:
            return
        table = current.vacancy(self.member)
        game = party.games.so_far(table.id) if table else None
        if table and not party.witness.accepts(table.call):
            return
        if table and game and self._visits.count(table.id) < MAX_VISITS:
            if self._visit(party, table, watching=False):
                is_theirs = key in game.keys or key in game.begun
                self._tell_once(OWN_SEAT_AGAIN if is_theirs else A_BOTS_SEAT, table.id)
        elif all(map(party.games.so_far, current.in_play)):
            text = "No seat is free just now, so you play in the next game."
            if party.agenda.is_single_game:
                text = "The last hand has been dealt, so no seat will come free."
            self._tell_once(text, current.number)

    def _follow_a_game(self, party: PartyState) -> None:
        """A spectator follows the one table, or at a party the one game that they came for."""
        current = party.current
        if not (party.agenda.one_table or self.arrival.one_game):
            return
        if not current.number:
            self._tell_once("The table is still filling.")
        for table in current.tables:
            is_new = table.id in current.in_play and table.id not in self._visits
            if is_new and self._visit(party, table, watching=True):
                return

    def _visit(self, party: PartyState, table: CalledTable, watching: bool) -> bool:
        game, present = party.games.so_far(table.id), party.current.in_play[table.id]
        ids = {each.id for each in present if party.presence.is_heard(each.badge.machine)}
        seats = game.machines if game else [seat_name(each.id, table.id) for each in table.people]
        contacts = [seat for seat in seats if seat[:ID_BYTES] in ids]
        if contacts:
            contact = contacts[self._visits.count(table.id) % len(contacts)]
            self._visits.append(table.id)
            seat = seat_name(self.member.id, self._entropy(32))
            self._sit(party, Sit(self.number, table, seat, contact, watching))
        return bool(contacts)

    def _keep_seat(self, party: PartyState, sitting: Sit) -> None:
        """Gives up a table that will not gather, or whose game has ended while we were away."""
        current, table = party.current, sitting.table
        if sitting.watching and current.is_called(self.member):
            self._rise()
        elif sitting.contact and party.games.is_false(table.id):
            self._give_up(f"The game at table {table.number} is not the one that was called.")
        elif self.has_begun:
            presence = party.presence
            was_away = sitting.resuming or presence.returned_at > self._sat_at
            is_back = (
                was_away and current.now - max(presence.returned_at, self._sat_at) < RETURNING_S
            )
            if is_back and self._has_finished(party, table):
                self._give_up("That game ended while you were away, with all your cards played.")
            elif is_back and self._has_ended_without_us(party, table):
                self._give_up("That game has ended without you.")
        elif current.now - self._sat_at > GATHER_S:
            self._give_up(f"Table {table.number} did not gather.")
        elif not (sitting.contact or sitting.resuming):
            is_called_off = table.id not in party.history.tables or current.has_played(self.member)
            if is_called_off or _lacks_someone(party, table, current.now - self._sat_at):
                self._give_up(f"Table {table.number} did not gather.")

    def _has_finished(self, party: PartyState, table: CalledTable) -> bool:
        return any(self.signer.key in r.finishers for r in party.games.kept.finished(table.id))

    def _has_ended_without_us(self, party: PartyState, table: CalledTable) -> bool:
        """A majority for whom our peer is waiting has finished, and nobody is left at the table."""
        game, key = party.games.so_far(table.id), self.signer.key
        endings = (each for each in party.games.kept.finished(table.id) if each.has_majority)
        finished = {key for result in endings for key in result.signers}
        others = [each for each in party.current.in_play.get(table.id, ()) if each.key != key]
        return bool(game and finished & {*game.keys} and not others)

    def _give_up(self, why: str) -> None:
        if not self._is_rising:
            self.events.append(Announcement(why))
        self._rise()

    def _rise(self, for_good: bool = True) -> None:
        if self.sitting and not self._is_rising:
            self._is_rising = True
            self.orders.append(LeaveSeat(self.sitting.seat, for_good))

    def _tell_once(self, text: str, occasion: object = None) -> None:
        if (text, occasion) not in self._told:
            self._told.add((text, occasion))
            self.events.append(Announcement(text))


def _lacks_someone(party: PartyState, table: CalledTable, waited_s: float) -> bool:
    """Whether one of its people has gone from the room, or has given the table up.

    A call can arrive before we first hear a newcomer, who therefore gets as long as anybody silent.
    """
    here = {member.id for member in party.current.players}
    if waited_s > AWAY_AFTER_S and any(each.id not in here for each in table.people):
        return True
    badges = (m.badge for each in table.people if (m := party.board.members.get(each.id)))
    return any(each.left or (each.table == table.id and not each.seated_at) for each in badges)
