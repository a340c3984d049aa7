"""Every decoder, fed damaged input. Each target is a generator that makes one try a step.

A target lets through only the errors that its decoder promises, and yields what happened.
"""

import io

from p2p_hearts.net import datagrams, frames
from p2p_hearts.net.code import TableCode
from p2p_hearts.net.datagrams import Challenge, Knock, Offer, Proof, Query
from p2p_hearts.net.events import Paired
from p2p_hearts.net.notice import Address, TableNotice
from p2p_hearts.net.pairing import GuestPairing, TablePairing
from p2p_hearts.peer.messages import Presence, Records, read_message, write_message
from p2p_hearts.runtime.journal import read_pages
from p2p_hearts.table.audit import audit
from p2p_hearts.table.entry import Entry, write_content
from p2p_hearts.table.referee import Stray
from p2p_hearts.wire.codec import Malformed
from tests.fuzz.damage import damage
from tests.sim import promises
from tests.sim.hostile import signed_status
from tests.sim.world import World
from tests.table.driver import Table

CODE, HERE = TableCode(7, ("maple", "otter")), Address("127.0.0.1", 1)
TABLE, GUEST = b"T" * 32, b"G" * 32


def _outcome(decoder, data):
    try:
        decoder(data)
    except Malformed:
        return "refused"
    return "read"


def datagram(random):
    offer = Offer(TABLE, False, TableNotice("Ada", 2, ("to=50",), False))
    samples = [
        datagrams.pack(7, body)
        for body in (Query(), offer, GuestPairing(CODE, TABLE, GUEST).message)
    ]
    while True:
        yield _outcome(datagrams.unpack, damage(random, random.choice(samples)))


def frame(random):
    while True:
        yield _outcome(frames.read, damage(random, frames.pulse(1, {GUEST: HERE})))


def pairing(random):
    """One of the three messages is damaged on its way; then nobody may be let in."""
    while True:
        door, caller, victim = (
            TablePairing(CODE, TABLE),
            GuestPairing(CODE, TABLE, GUEST),
            random.randrange(3),
        )

        def carry(body, step, kind, victim=victim):
            data = datagrams.pack(7, body)
            try:
                arrived = datagrams.unpack(damage(random, data) if step == victim else data)[1]
            except Malformed:
                return None
            return (
                arrived
                if isinstance(arrived, kind) and (step != victim or arrived != body)
                else None
            )

        knock = carry(caller.message, 0, Knock)
        answer = knock and door.challenge(knock, HERE, 0)
        challenge = isinstance(answer, Challenge) and carry(answer, 1, Challenge)
        ours = challenge and challenge.nonce == caller.nonce  # a seeker matches answers by nonce
        proof = ours and caller.prove(challenge) and carry(caller.message, 2, Proof)
        if proof:
            assert not isinstance(door.judge(proof, HERE, 0, True)[1], Paired)
        yield "judged" if proof else "refused"


def entry(random):
    """A seat signs damaged content. The referee names that seat, or finds the content sound."""
    while True:
        table = Table("hands=1", "seats=3", salt="fuzz")
        while waiting := table.referee.waiting_for:
            seat, honest = waiting[0], table.entry(waiting[0])
            content = damage(random, write_content(honest.content()))
            place = honest.game, honest.round, seat, honest.history
            try:
                foul = table.referee.judge((Entry.sign(table.seats[seat].signer, *place, content),))
            except Malformed:
                yield "too large"
            except Stray:
                yield "sound"
            else:
                assert foul.accusation.seat == seat
                yield "foul"
            table.log.offer(honest)


def _played():
    world = World(seed=3)
    nodes = world.table(2, ["hands=1", "seats=3"])
    world.run(lambda: nodes[0].chain.logs and nodes[0].chain.head.referee.round > 10)
    return nodes[0]


def journal(random):
    data = _played().disk
    whole, _ = read_pages(data)
    while True:
        try:
            pages, _ = read_pages(damage(random, data))
        except Malformed:
            yield "refused"
        else:
            assert pages == whole[: len(pages)]
            yield "read"


def transcript(random):
    node = _played()
    node.world.run(lambda: node.ended)
    data = node.transcript()
    assert audit(io.BytesIO(data)).verdict.value == "fair"
    while True:
        damaged = damage(random, data)
        found = audit(io.BytesIO(damaged))
        # A file may be cut between the records of its last reveal, and stay fair.
        assert found.accusation is None and (
            found.verdict.value != "fair" or data.startswith(damaged)
        )
        yield found.verdict.value


def message(random):
    """A seated machine sends damaged messages, and signs damaged statuses, all game long."""
    while True:
        world = World(random.getrandbits(32))
        ada, bo, cy = world.table(3, ["hands=1"])
        world.later(1, lambda world=world, ada=ada: world.pair(world.add(), ada))
        tries = []

        def vandalise(receiver, data, cy=cy, tries=tries):
            sent = read_message(data)
            if isinstance(sent, Presence) and sent.machine == cy.me:
                damaged = write_message(signed_status(cy, sent, damage(random, sent.status)))
            else:
                damaged = damage(random, data)
            if isinstance(sent, Records) and random.random() < 0.8:
                return [data]
            tries.append(_outcome(read_message, damaged))
            return [damaged, data]

        cy.hostility = vandalise
        while world.run(lambda tries=tries: tries, 30) and world.now < 30:
            yield tries.pop()
        promises.check_logs(world)
        assert not any(log.fouls for node in (ada, bo) for log in node.chain.logs)


TARGETS = {
    each.__name__: each for each in (datagram, frame, pairing, entry, journal, transcript, message)
}
