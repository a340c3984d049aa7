"""Altered guests. Each is a real machine that is bent at some moment, and may invent any keys."""

import io
from dataclasses import replace

from p2p_hearts.evening.agenda import Earlier
from p2p_hearts.evening.board import MAX_BADGES
from p2p_hearts.evening.effects import OwnRecords
from p2p_hearts.evening.games import TranscriptCopy
from p2p_hearts.evening.messages import HEARD_BYTES, MAX_OFFERS, KeptGame, Offers
from p2p_hearts.evening.seating import seat
from p2p_hearts.evening.statements import (
    MAX_CALLS_REFUSED,
    Badge,
    Call,
    Calling,
    Entrant,
    Listed,
    Objection,
    Statement,
    Stay,
    Wish,
    member_id,
    seat_name,
)
from p2p_hearts.peer.effects import Signed
from p2p_hearts.runtime.running_room import plan_for
from p2p_hearts.table.keyring import Keyring, lasting_signer
from p2p_hearts.table.transcript import read_records
from tests.sim import world as tables


class Altered:
    """`strike` bends the machine. `secret_calls` are those that it made out of the room's sight."""

    def __init__(self, laptop):
        self.laptop, self.world, self.chance = laptop, laptop.world, laptop.world.random
        self.secret_calls, self.identities = set(), {}
        laptop.is_altered = True

    @property
    def party(self):
        return self.laptop.state

    @property
    def honest(self):
        return [each for each in self.world.laptops if not each.is_altered]

    def sign(self, signer, content):
        self.party.gossip.publish(Statement.sign(self.party.id, signer, content))

    def invent(self, name, machine=None, **badge):
        """A new key with a badge, on this machine or on one that does not exist."""
        identity, machine = self.chance.randbytes(32), machine or self.chance.randbytes(32)
        signer = lasting_signer(identity, name)
        self.identities[signer.key] = identity
        self.sign(signer, Badge(machine, 1, name, **badge))
        return signer, Entrant(machine, signer.key, name, True)

    def play_offline(self, make_nodes):
        """The records of a game that only this program's keys finish."""
        offline = tables.World(self.chance.random())
        offline.think_s = lambda: 0.001
        nodes = make_nodes(offline)
        assert offline.run(lambda: all(node.ended for node in nodes))
        return tuple(nodes[0].chain.records())

    def offer(self, table, records):
        self.party.games.take_own(table, OwnRecords(b"", records, final=True))


def _node(offline, keys):
    node = offline.add(keys.name, replace(tables.AUTO, patience_s=3))
    node.keys, node.me = keys, keys.machine
    node._boot()
    return node


class SecretRounds(Altered):
    """Calls rounds for itself and an invented person, plays them offline, and bars everybody."""

    def strike(self):
        party, owner = self.party, self.laptop.room.owner
        self.identities[owner.signer.key] = self.laptop.home.secret
        puppet, entrant = self.invent("Puppet")
        roll = [Entrant(party.me, owner.signer.key, self.laptop.name, True), entrant]
        if self.chance.random() < 0.5:
            roll += [Entrant(e.room._me, e.key, e.name, False) for e in self.honest]
            roll = list({each.key: each for each in roll}.values())
        barred = tuple(each.key for each in self.honest)
        agenda = replace(party.agenda, rounds=self.chance.choice([party.agenda.rounds, 9]))
        agenda, after = replace(agenda, barred=barred), party.history.heads()
        first = self.chance.randint(1, min(party.current.number + 1, agenda.last_round))
        for round in range(first, min(first + 2, agenda.last_round + 1)):
            seating = seat(party.id, round, agenda, roll, party.history.before(after))
            call = Call(round, after, agenda, tuple(roll), seating)
            self.sign(self.chance.choice([owner.signer, puppet]), call)
            self.secret_calls.add(call.id)
            after = (call.id,)
            if round == first:
                (table,) = party.board.tables_of(call)
                self.offer(table, self.play_offline(lambda offline, t=table: self._sit(offline, t)))

    def _sit(self, offline, table):
        nodes = []
        for each in table.people:
            machine, identity = seat_name(each.id, table.id), self.identities[each.key]
            nodes.append(_node(offline, Keyring(each.name, machine, identity, bytes(32))))
            nodes[-1].peer.gather(plan_for(table))
        return nodes


class SecondEnding(Altered):
    """After a game, cuts its transcript, drops everybody else, and finishes it with bots."""

    def strike(self):
        self._sitting = None
        self.laptop.after_step = self._watch

    def _watch(self):
        seat, order = self.laptop.seat, self.laptop.room.owner.sitting
        if seat and order and not order.contact:
            self._sitting = order.table, seat.peer.machine
        elif self._sitting and not seat:
            (table, machine), self._sitting = self._sitting, None
            if machine.chain.logs and machine.chain.head.referee.match.winner is not None:
                self.offer(table, self.play_offline(lambda offline: self._cut(offline, machine)))

    def _cut(self, offline, machine, short_by=None):
        log, node = machine.chain.logs[0], _node(offline, machine.keys)
        rounds = log.referee.round
        records = log.records(
            rounds - short_by if short_by else self.chance.randrange(max(1, rounds - 3))
        )
        node.peer.resume([Signed(log.charter.body, machine.keys.name, machine.me), *records])
        node.disk = tables.journal.HEADER
        return [node]


class Walker(Altered):
    """Stays in the room, but for a while says nothing at any table, gathering or playing."""

    def strike(self):
        post = self.party.post
        post.send = post.receive = lambda *given: None
        self.world.later(self.chance.choice([25, 70]), self._speak_again)

    def _speak_again(self):
        del self.party.post.send, self.party.post.receive


class Objector(Altered):
    """Says that it saw no round called, under its own key and an invented one."""

    def strike(self):
        every_call = tuple(self.chance.randbytes(32) for _ in range(MAX_CALLS_REFUSED))
        for signer in (self.laptop.room.owner.signer, self.invent("Puppet")[0]):
            for round in range(1, 4):
                self.sign(signer, Objection(round, 2**40, every_call))


class Crowd(Altered):
    """Brings 23 invented people, who sit out or else never come to their tables."""

    def strike(self):
        party, wish = self.party, self.chance.choice([Wish.SIT_OUT, Wish.SIT_OUT, Wish.PLAY])
        terms = {"wish": wish, "agreed": party.current.terms, "settled": 99}
        count = 23 if wish is Wish.SIT_OUT else 2
        keys = [self.invent(f"Early {n}", party.me, **terms)[0].key for n in range(count)]
        real, ids = party._own, [member_id(party.me, key) for key in keys]
        party._own = lambda: [*real(), *ids]


class Usurper(Altered):
    """Takes an honest name, claims to call the rounds and to have barred everybody, and calls none.

    It also claims to hear every machine, the dead and the invented too.
    """

    def strike(self):
        party, room = self.party, self.laptop.room
        agenda = replace(party.agenda, rounds=9, barred=tuple(each.key for each in self.honest))
        room._caller.stand_by = room._caller.act = lambda party: None
        room.owner.let_in = lambda party, held: None
        calling = Calling(agenda, 99, tuple(party.line[::-1]), 1)
        room.owner.set(name=self.chance.choice(self.honest).name, calling=calling)
        self.invent("Phantom", wish=Wish.UNDECIDED)
        speak = party.gossip.speak

        def claim_to_hear_all(now, summary):
            machines = {member.badge.machine for member in party.board.members.values()}
            speak(now, replace(summary, hears=tuple(sorted(m[:HEARD_BYTES] for m in machines))))

        party.gossip.speak = claim_to_hear_all


class Forger(Altered):
    """Offers altered transcripts, beside a badge that puts an honest name on its own machine."""

    def strike(self):
        party, self._copies = self.party, {}
        self.invent(self.chance.choice(self.honest).name, party.me, wish=Wish.SIT_OUT)
        honest_serve = party.games.serve

        def serve(now, machine, asked):
            if copy := self._copies.get(KeptGame(asked.table, asked.ending)):
                party.games._out.send([machine], copy.answer(asked))
            else:
                honest_serve(now, machine, asked)

        party.games.serve, self.laptop.after_step = serve, self._forge

    def _forge(self):
        kept = self.party.games.kept
        for result in [] if self._copies else kept:
            if data := self.laptop.folder.get(result.file):
                charter, first, *rest = read_records(io.BytesIO(data))
                altered = replace(first, data=first.data[:-1] + bytes([first.data[-1] ^ 1]))
                copy = TranscriptCopy([charter, altered, *rest])
                self._copies[KeptGame(result.table, copy.mark)] = copy
        kept.offers = Offers(tuple(dict.fromkeys([*kept.offers.games, *self._copies])))


class Flood(Altered):
    """Signs calls full of invented people, and more badges for those than any board holds."""

    def strike(self):
        agenda, signer = self.party.agenda, self.laptop.room.owner.signer
        invented = [self.invent("Seventeen letters") for n in range(MAX_BADGES + 10)]
        for number in range(10):
            roll = tuple(entrant for _, entrant in invented[20 * number :][:20])
            seats = (0, *[None] * (agenda.rules.seats - 1))
            call = Call(1, (), agenda, roll, (seats,), number)
            self.secret_calls.add(call.id)
            self.sign(self.chance.choice([signer, invented[0][0]]), call)


class JunkCalls(Altered):
    """Every few seconds, calls each round with the honest people's names shuffled among them."""

    def strike(self, left=12):
        party, owner = self.party, self.laptop.room.owner
        people = [e for e in self.world.laptops if e.runs and e.state and e.room.owner.shown]
        names = self.chance.sample([each.name for each in people], len(people))
        roll = [Entrant(e.room._me, e.key, n, True) for e, n in zip(people, names, strict=True)]
        for round in range(1, party.agenda.last_round + 1):
            agenda = replace(party.agenda, level=f"junk {left}")
            call = Call(round, (), agenda, tuple(roll), seat(party.id, round, agenda, roll, []))
            self.secret_calls.add(call.id)
            self.sign(owner.signer, call)
        if left:
            self.world.later(8, lambda: self.strike(left - 1))


class EmptyOffers(Altered):
    """Offers hundreds of endings for every table, and sends none of them."""

    def strike(self):
        self._invented = {}
        self.laptop.after_step = self._offer

    def _offer(self):
        party = self.party
        for table in party.board.tables.keys() - self._invented.keys():
            self._invented[table] = [KeptGame(table, self.chance.randbytes(32)) for _ in range(50)]
            party._offered = b""
        games = [game for each in self._invented.values() for game in each]
        kept = party.games.kept
        kept.offers = Offers(tuple(dict.fromkeys([*kept.offers.games, *games]))[:MAX_OFFERS])


class FalseStandIn(Altered):
    """Waits to call for the opener, and then misuses it in each way that it can."""

    def strike(self):
        self._has_called, self.laptop.after_step = False, self._misuse
        self.laptop.room._caller.stand_by = self.laptop.room._caller.act = lambda party: None

    def _misuse(self):
        party, owner = self.party, self.laptop.room.owner
        if self._has_called or not self.laptop.room._caller.is_calling(party):
            return
        self._has_called = True
        me = Entrant(party.me, owner.signer.key, self.laptop.name, True)
        crowd = [self.invent(f"Extra {n}", party.me, wish=Wish.SIT_OUT)[1] for n in range(23)]
        line = tuple(Listed(each.machine, each.key, each.name) for each in (me, *crowd))
        agenda = replace(party.agenda, earlier=Earlier(bytes(32), 0, ()), final=True)
        owner.set(calling=Calling(agenda, 99, line, 1))
        others = [m for m in party.current.players if m.key != me.key]
        roll = (me, *(Entrant(m.badge.machine, m.key, m.badge.name, False) for m in others))
        after = party.history.heads()
        for round in range(party.current.number + 1, party.agenda.last_round + 1):
            seating = seat(party.id, round, party.agenda, roll, party.history.before(after))
            call = Call(round, after, party.agenda, roll, seating)
            self.secret_calls.add(call.id)
            self.sign(owner.signer, call)
            after = (call.id,)


class SecondTry(Altered):
    """Walks out of a game, and says that its table never gathered."""

    def strike(self):
        owner, file_game = self.laptop.room.owner, self.laptop.room.owner.file_game

        def as_if_stranded(party):
            file_game(party)
            if owner.badge.stay is Stay.LEFT:
                owner.set(stay=Stay.GAVE_UP)

        owner.file_game = as_if_stranded
        self.laptop.after_step = lambda: self.laptop.is_playing and self._walk_out()

    def _walk_out(self):
        self.laptop.after_step = lambda: None
        self.laptop.games[-1].leave(for_good=True)


KINDS = [
    *(SecretRounds, SecondEnding, Walker, Objector, Crowd),
    *(Usurper, Forger, Flood, JunkCalls, EmptyOffers, FalseStandIn, SecondTry),
]
