"""Without the opener: no round counts from which a guest has shut out those who would play."""

from dataclasses import replace

import pytest

from p2p_hearts.evening import commands
from p2p_hearts.evening.agenda import Earlier, EarlierSeat
from p2p_hearts.evening.board import MAX_CALLS_A_KEY
from p2p_hearts.evening.effects import Sit
from p2p_hearts.evening.messages import KeptGame, Offers
from p2p_hearts.evening.party import MAX_UNCOUNTED_GAMES
from p2p_hearts.evening.seating import seat
from p2p_hearts.evening.statements import Call, Entrant, Objection, Stay, Wish, terms_of
from p2p_hearts.rules import Rules
from tests.evening.altered import SecretRounds
from tests.evening.test_line import one_round, opener_dies
from tests.evening.test_stand_in_caller import counting
from tests.evening.world import Laptop

pytestmark = pytest.mark.slow


class ByHand(SecretRounds):
    """Signs only what the test tells it to, and objects to nothing by itself."""

    def __init__(self, laptop):
        super().__init__(laptop)
        self.identities[laptop.key], room = laptop.home.secret, laptop.room
        room.owner.act = room._caller.act = room._judge_calls = lambda party: None
        self.signer = room.owner.signer

    def puppet(self, **badge):
        party, own = self.party, self.party._own
        signer, entrant = self.invent("Puppet", party.me, **badge)
        party._own = lambda: [*own(), entrant.id]
        return signer, entrant

    def draft(self, round, roll, after=None, taken=0):
        party = self.party
        after = party.history.heads(round) if after is None else after
        tables = seat(party.id, round, party.agenda, roll, party.history.before(after))
        return Call(round, after, party.agenda, tuple(roll), tables, taken, bytes(32))

    def call(self, round, roll, after=None, taken=0, signer=None):
        call = self.draft(round, roll, after, taken)
        self.sign(signer or self.signer, call)
        return call

    def chain(self, rounds, roll, after=None):
        for round in rounds:
            after = (self.call(round, roll, after).id,)

    def play(self, call):
        (table,) = self.party.board.tables_of(call)
        self.offer(table, self.play_offline(lambda offline: self._sit(offline, table)))
        return table


def on_roll(*laptops, plays=True):
    return [Entrant(each.state.me, each.key, each.name, plays) for each in laptops]


def test_a_second_call_of_a_round_falls_with_the_first(world):
    bo, _, mallory = opener_dies(world, 3, rounds=1, bots=2)
    villain = ByHand(mallory)
    bo.send(commands.CallRound())
    world.until(lambda: bo.is_playing)
    (first,) = bo.state.night.calls.values()
    again = villain.call(1, on_roll(mallory), (first.id,), first.numbers[-1])
    mallory.room.owner.set(table=villain.play(again).id, stay=Stay.FINISHED)
    world.until(lambda: bo.view.over and len(bo.view.standings) == 3)
    villain.sign(villain.signer, Objection(1, 1, (first.id,)))
    world.run(5)
    assert not counting(bo) and len(bo.view.uncounted) == 3


def test_the_undecided_have_time_to_answer_for_each_round(world):
    bo, cy, mallory = guests = opener_dies(world, 3, rounds=5)
    for each in (bo, cy):
        each.room.owner.arrival = replace(each.room.owner.arrival, auto=False)
    one_round(world, bo, guests)
    villain = ByHand(mallory)
    world.run(31)
    villain.chain(range(2, 6), on_roll(mallory) + on_roll(bo, cy, plays=False))
    world.run(15)
    assert counting(bo) == [1, 2]


def test_people_who_are_lured_to_a_table_that_is_then_disowned_miss_only_that_round(world):
    world.stays_open = True
    ada, mallory, bo, cy = world.gather(4, rules=["seats=3", "hands=6"], rounds=4)
    villain = ByHand(mallory)
    signer, puppet = villain.puppet(wish=Wish.SIT_OUT)
    world.run(36)
    ada.kill()
    world.run(15)
    lure = villain.call(1, [replace(puppet, plays=False), *on_roll(bo, cy)], signer=signer)
    world.until(lambda: bo.is_playing and cy.is_playing)
    villain.sign(villain.signer, Objection(1, 1, (lure.id,)))
    world.run(1)
    villain.chain(range(1, 5), on_roll(mallory) + on_roll(bo, cy, plays=False), after=())
    world.run(15)
    assert counting(bo) == [1]


def test_somebody_whom_the_opener_has_removed_cannot_call_or_be_seated(world):
    world.stays_open = True
    ada, bo, cy, mallory = world.gather(4, rules=["seats=3"], rounds=1, bots=2)
    world.run(36)
    villain = ByHand(mallory)
    mallory.room.owner._refusal = lambda party: None
    ada.send(commands.Remove(mallory.key))
    world.run(5)
    ada.kill()
    world.run(45)
    villain.call(1, on_roll(bo, cy) + on_roll(mallory, plays=False))
    villain.call(1, on_roll(bo, cy, mallory), (), signer=bo.room.owner.signer)
    world.run(15)
    assert len(cy.state.board.objections[1][cy.key].refused) == 2


def test_no_game_is_added_after_the_podium(world):
    world.stays_open = True
    ada, bo, mallory = world.gather(3, rules=["seats=3"], rounds=1, bots=2)
    world.run(36)
    villain = ByHand(mallory)
    ada.send(commands.CallRound())
    world.until(lambda: ada.view.over and bo.view.over)
    ada.send(commands.Leave(for_good=True))
    world.run(60)
    villain.play(villain.call(1, on_roll(mallory), taken=bo.state.current.numbers_taken))
    world.run(30)
    assert len(bo.view.standings) == 2 and len(bo.view.uncounted) == 1


@pytest.mark.parametrize("guests", [2, 3])
def test_two_calls_at_one_moment_cost_no_later_round(world, guests):
    laptops = opener_dies(world, guests, rounds=3)
    for each in laptops[:2]:
        each.room._caller._call(each.state, again=False)
    world.until(lambda: all(each.view.over for each in laptops))
    world.run(15)
    assert all(counting(each) == [2, 3] for each in laptops)


def test_both_halves_of_a_cut_room_come_to_the_callers_round(world):
    bo, cy, di, ed = laptops = opener_dies(world, 4, rounds=2)
    world.cut([bo, cy], [di, ed])
    world.run(15)
    for each in (bo, di):
        each.send(commands.CallRound())
    world.until(lambda: all(each.view.over for each in laptops))
    world.cuts.clear()
    world.run(45)
    assert all(each.view.over and len(each.view.uncounted) == 4 for each in laptops)


def test_a_round_that_goes_by_without_a_witnesss_game_is_struck(world):
    """Calls that are objected to in advance owe nobody a game, until that is taken back."""
    world.stays_open = True
    ada, bo, cy, mallory = world.gather(4, rules=["seats=3"], rounds=3, bots=2)
    villain = ByHand(mallory)
    signer, _ = villain.puppet(wish=Wish.SIT_OUT)
    world.run(36)
    ada.kill()
    world.run(15)
    calls = [villain.draft(round, on_roll(mallory, bo, cy), ()) for round in (1, 2, 3)]
    for call in calls:
        villain.sign(signer, Objection(call.round, 1, (call.id,)))
        villain.sign(villain.signer, call)
    world.until(lambda: bo.view.round == cy.view.round == 3)
    for call in calls:
        villain.sign(signer, Objection(call.round, 2, ()))
    world.until(lambda: bo.view.over)
    assert counting(bo) == [3]


def test_an_answer_that_came_in_time_binds_a_call_that_comes_soon_after(world):
    bo, cy, mallory = guests = opener_dies(world, 3, rounds=2)
    for each in (bo, cy):
        each.room.owner.arrival = replace(each.room.owner.arrival, auto=False)
    one_round(world, bo, guests)
    villain = ByHand(mallory)
    world.until(lambda: bo.state.scores.quiet_s > 14)
    bo.send(commands.PlayNext())
    world.run(8)
    villain.call(2, on_roll(mallory) + on_roll(bo, cy, plays=False))
    world.run(15)
    assert counting(bo) == [1]


def test_nobody_comes_late_to_a_call_that_they_have_refused(world):
    mallory, bo, _ = opener_dies(world, 3, rounds=2)
    act, villain = mallory.room.owner.act, ByHand(mallory)
    signer, puppet = villain.invent("Puppet")
    call = villain.call(1, [*on_roll(mallory), replace(puppet, plays=False)])
    villain.sign(signer, call)
    world.until(lambda: call.id in bo.state.history.followed)
    mallory.room.owner.act = act
    mallory.state.witness.seen.add(call.id)
    world.until(lambda: bo.view.uncounted)
    assert bo.key not in bo.state.board.callers[call.id] and not counting(bo)


def test_empty_offers_for_many_tables_keep_no_game_from_being_fetched(world):
    world.stays_open = True
    ada, bo, mallory = world.gather(3, rules=["seats=3"], rounds=1)
    world.run(36)
    ada.kill()
    world.run(15)
    bo.send(commands.CallRound())
    world.until(lambda: bo.view.over and mallory.view.over)
    villain, ((real, table),) = ByHand(mallory), bo.state.night.tables.items()
    villain.sign(villain.signer, Objection(1, 1, (table.call.id,)))  # void, once the game is held
    roll, junk = [Entrant(*[bytes([n]) * 32] * 2, f"X{n}", True) for n in range(24)], []
    solo = tuple((n, None, None) for n in range(24))
    while len(junk) < MAX_UNCOUNTED_GAMES:
        call = Call(1, (), table.call.agenda, tuple(roll), solo, 0, world.random.randbytes(32))
        lower = [each.id for each in villain.party.board.tables_of(call) if each.id < real]
        if len(lower) >= 8:
            villain.sign(villain.signer, call)
            junk += lower
    villain.party.games.kept.offers = Offers(tuple(KeptGame(each, each) for each in junk))
    world.run(15)
    ada.resume()
    world.until(lambda: ada.view.standings, 60)


def test_a_stand_in_does_not_call_a_continued_game_again(world):
    world.stays_open = True
    earlier = Earlier(bytes(32), 5, tuple(EarlierSeat(name, None, 0) for name in "abc"))
    ada = world.open(Laptop(world, "Ada"), ["seats=3"], one_table=True, earlier=earlier)
    ada.room.owner.act = lambda party: None
    bo, _ = world.join("Bo", ada), world.join("Cy", ada)
    world.until(lambda: bo.view.round == 1)
    ada.kill()
    world.run(100)
    assert not bo.ended and counting(bo) == [1]


def test_those_who_queue_for_the_one_table_strike_no_round(world):
    world.stays_open = True
    ada = world.open(Laptop(world, "Ada"), ["seats=3"], one_table=True, rounds=2)
    ada.room._caller.act = lambda party: None
    guests = [world.join(name, ada) for name in ("Bo", "Cy", "Di", "Ed")]
    world.run(36)
    ada.kill()
    world.until(lambda: all(each.view.over for each in guests))
    world.run(15)
    assert counting(guests[0]) == [1, 2]


@pytest.mark.parametrize("trick", [None, "other rules", "a full objection", "going home"])
def test_a_last_round_whose_caller_strands_a_witness_is_struck(world, monkeypatch, trick):
    for module in ("statements", "witness"):
        monkeypatch.setattr(f"p2p_hearts.evening.{module}.MAX_CALLS_REFUSED", 1)
    mallory, bo = opener_dies(world, 2, rounds=1)
    villain, agenda = ByHand(mallory), mallory.state.agenda
    call = villain.call(1, on_roll(mallory, bo))
    mallory.state.witness.seen.add(call.id)
    world.until(lambda: bo.seat)
    if trick == "other rules":
        for each in (replace(agenda, rule_words=Rules.parse(["seats=3", "to=9"]).words()), agenda):
            mallory.send(commands.SetAgenda(each))
            world.until(lambda each=each: bo.room.owner.badge.agreed == terms_of(each))
    elif trick == "a full objection":
        villain.call(1, on_roll(mallory), (), taken=9)
    world.stays_open = trick != "going home"
    world.run(15)
    assert call.id in bo.state.night.calls
    world.until(lambda: bo.view.over)
    world.run(3)
    assert not counting(bo)


def test_a_call_that_seats_somebody_who_has_yet_to_answer_owes_them_a_game(world):
    mallory, bo = guests = opener_dies(world, 2, rounds=2, bots=2)
    bo.room.owner.arrival = replace(bo.room.owner.arrival, auto=False)
    one_round(world, mallory, guests)
    call = ByHand(mallory).call(2, on_roll(mallory, bo))
    world.until(lambda: call.id in bo.state.night.calls)
    bo.send(commands.PlayNext())
    world.until(lambda: bo.view.over)
    world.run(3)
    assert counting(bo) == [1]


def test_a_full_objection_never_comes_to_spare_a_call_that_it_doubted(world, monkeypatch):
    for module in ("statements", "witness"):
        monkeypatch.setattr(f"p2p_hearts.evening.{module}.MAX_CALLS_REFUSED", 1)
    mallory, bo = opener_dies(world, 2, rounds=1)
    villain = ByHand(mallory)
    villain.call(1, on_roll(mallory, bo))
    villain.call(1, on_roll(mallory), (), taken=9)
    world.run(12)
    secret = villain.call(1, on_roll(mallory), ())
    world.run(12)
    bo.state.witness._unlisted.clear()  # as after a restart
    bo.state.witness.seen.add(secret.id)
    world.until(lambda: bo.view.over)
    world.run(3)
    assert not counting(bo)


def test_a_stand_in_signs_no_call_that_would_push_out_their_first(world):
    bo, cy = opener_dies(world, 2, rounds=1)
    villain = ByHand(bo)
    calls = [villain.draft(1, on_roll(bo, cy), (), taken) for taken in range(2 * MAX_CALLS_A_KEY)]
    for call in calls:
        bo.room.owner.publish(bo.state, call)
    assert bo.state.board.calls.keys() == {call.id for call in calls[:MAX_CALLS_A_KEY]}


def test_a_game_counts_though_two_names_at_its_table_look_alike(world):
    mallory, bo = opener_dies(world, 2, rounds=1)
    mallory.lend("Zed"), mallory.lend("Yo")
    world.run(2)
    names = {"Yo": "zed"}
    lent = [each.member for each in mallory.room.members.values() if each.number]
    roll = [Entrant(m.badge.machine, m.key, names.get(m.badge.name, "Zed"), True) for m in lent]
    mallory.room._caller.act = lambda party: None
    party, roll = mallory.state, (*on_roll(bo), *roll, *on_roll(mallory, plays=False))
    mallory.send(commands.PlayNext(False))
    world.run(1)
    call = Call(1, (), party.agenda, roll, seat(party.id, 1, party.agenda, roll, []))
    mallory.room.owner.publish(party, call)
    world.until(lambda: bo.view.over)
    assert len(bo.view.standings) == 3


@pytest.mark.parametrize("is_working", [False, True])
def test_a_machine_that_is_kept_busy_is_still_a_witness(world, is_working):
    ada, _ = world.gather(2)
    world.run(36)
    ada.sleep(4)
    ada.cpu_s += 4 * is_working
    world.run(5)
    assert ada.state.presence.is_returning(ada.state.current.now) != is_working


def test_no_game_starts_while_a_continued_one_is_unsettled(world):
    world.stays_open = True
    earlier = Earlier(bytes(32), 0, ())
    ada = world.open(Laptop(world, "Ada"), ["seats=3"], one_table=True, bots=1, earlier=earlier)
    world.join("Mallory", ada).room.owner.act = lambda party: None
    world.until(lambda: len(ada.state.board.calls) == 3 and ada.state.current.in_play)
    world.until(lambda: not ada.state.current.in_play)
    ada.send(commands.CallRound())
    world.run(2)
    assert ada.view.round == 1 and "continued" in ada.notes[-1]


def test_a_guest_keeps_a_signature_for_a_call_of_their_own(world):
    mallory, bo = opener_dies(world, 2, rounds=1)
    villain, owner = ByHand(mallory), bo.room.owner
    for taken in range(MAX_CALLS_A_KEY):
        (table,) = bo.state.board.tables_of(villain.draft(1, on_roll(mallory, bo), (), taken))
        owner._sit(bo.state, Sit(0, table, bytes(32)))
    assert len(bo.state.board.calls) == MAX_CALLS_A_KEY - 1
