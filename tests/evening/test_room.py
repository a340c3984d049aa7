"""The behaviour of a room of honest machines, on the simulator."""

import errno
import sys
from dataclasses import replace

import pytest

from p2p_hearts.errors import FileTrouble
from p2p_hearts.evening import commands, members
from p2p_hearts.evening.agenda import MAX_PEOPLE, Order
from p2p_hearts.evening.view import ChatHeard, Ranked, RoundCalled, State
from p2p_hearts.peer.view import Said
from p2p_hearts.rules import Rules
from p2p_hearts.runtime import journal
from tests.evening.playing import all_playing, answer, names, play_a_round
from tests.evening.promises import agree_at_the_end
from tests.evening.world import FakeDisk, Laptop

slow = pytest.mark.slow


@slow
def test_nine_play_three_rounds_and_are_told_the_same(world):
    laptops = world.gather(9, players=9, rounds=3)
    assert set(agree_at_the_end(world, laptops, 3).values()) == {3}
    stories = {tuple(each.told(RoundCalled | Ranked)) for each in laptops}
    assert [type(event) for event in stories.pop()] == [RoundCalled, Ranked] * 3 and not stories


@pytest.mark.slow
def test_the_rounds_go_on_without_the_opener_and_anybody_lets_a_latecomer_in(world):
    opener, *guests = world.gather(5, players=5, rounds=3)
    world.until(all_playing([opener]))
    opener.kill()
    world.until(lambda: guests[0].view.me.calls)
    late = world.join("Late", guests[-1])
    games = agree_at_the_end(world, [*guests, late], 3)
    assert (games["Ada"], games["P4"]) == (1, 3) and games["Late"] >= 1
    assert any(note.startswith("Ada did not call round 2.") for note in guests[1].notes)


def test_one_who_is_left_alone_finishes_the_night_and_is_told_that_it_is_partial(world):
    *gone, last = world.gather(3, players=3, rounds=2)
    world.until(all_playing([last]))
    for each in gone:
        each.kill()
    assert agree_at_the_end(world, [last], 2)["P2"] == 2 and last.view.over


def test_somebody_who_comes_back_when_all_have_gone_is_told_that_the_standings_are_partial(world):
    *others, late = world.gather(3, players=3, rounds=1)
    world.until(all_playing([late]))
    late.kill()
    agree_at_the_end(world, others, 1)
    agree_at_the_end(world, [late.resume()], 1)
    assert "signed only by P2" in late.view.partial and not others[0].view.partial


@pytest.mark.parametrize("people", [3, pytest.param(7, marks=slow)])
def test_a_table_that_does_not_gather_is_seated_again_under_a_number_of_its_own(world, people):
    laptops = world.gather(people, players=people + 1, rounds=1)
    laptops.pop(1).kill()
    laptops.append(world.join("Late", laptops[0]))
    games = agree_at_the_end(world, laptops, 1)
    assert games == {each.name: 1 for each in laptops} and not laptops[0].view.partial
    first, again = laptops[0].told(RoundCalled)
    assert again.first_table == len(first.tables) + 1


@pytest.mark.parametrize("round", [1, 2])
def test_somebody_killed_in_a_game_comes_back(world, round):
    laptops = world.gather(4, players=4, rounds=3, rules=["seats=3"], bots=1)
    world.until(all_playing(laptops[3:4]))
    laptops[3].kill()
    world.until(lambda: laptops[0].view.round == round)
    laptops[3].resume()
    assert agree_at_the_end(world, laptops, 3)["P3"] >= 2


def test_a_table_at_which_everybody_is_killed_at_the_end_of_the_game_still_counts(world):
    laptops = world.gather(2, players=2, rounds=1)
    for each in laptops:
        each.after_step = lambda each=each: each.games and each.games[0].result and each.kill()
    world.until(lambda: not any(each.is_up for each in laptops))
    totals = laptops[0].games[0].result.totals
    for each in laptops:
        each.after_step = lambda: None
        each.resume()
    assert agree_at_the_end(world, laptops, 1) == {"Ada": 1, "P1": 1}
    assert [table.totals for table in laptops[0].view.tables] == [totals]


def test_a_winner_who_joins_again_while_another_table_plays_keeps_their_points(world):
    laptops = world.gather(6, auto=False, rounds=1, rules=["seats=3"], bots=1)
    for each in laptops:
        each.send(commands.PlayNext())
    world.run(1)
    laptops[0].send(commands.CallRound())
    world.until(lambda: all(each.seat for each in laptops))
    guest = next(each for each in laptops[1:] if each.view.me.table != laptops[0].view.me.table)
    table = [each for each in laptops if each.view.me.table == guest.view.me.table]
    world.until(lambda: answer(table) or laptops[0].view.standings)
    before = laptops[0].view.standings
    guest.kill()
    again = world.join(Laptop(world, guest.name, guest.home.secret, guest.files))
    world.run(20)
    assert again.key == guest.key and not again.games and again.view.standings == before


@pytest.mark.parametrize("trouble", ["full", "cut short", "gone"])
def test_a_transcript_that_could_not_be_written_or_was_damaged_is_put_right(world, trouble):
    _, bo = laptops = world.gather(2, players=2, rounds=2)
    if trouble == "full":
        world.until(lambda: bo.seat and bo.seat.latest.game and bo.seat.latest.game.scores)
        bo.is_full = True
        world.run(1)
        bo.is_full = False
    else:
        world.until(lambda: bo.ranked.round == 1)
        path = next(path for path in bo.files if path.name.startswith("round-01"))
        bo.files[path] = bo.files[path][:999]
        if trouble == "gone":
            del bo.files[path]
    agree_at_the_end(world, laptops, 2)
    assert len(bo.folder) == 3 and not any(path.suffix == ".journal" for path in bo.files)


def test_of_two_people_the_one_who_stops_answering_loses(world):
    ada, bo = world.gather(2, players=2, rounds=1)
    world.until(all_playing([ada, bo]))
    bo.kill()
    agree_at_the_end(world, [ada], 1)
    assert [(each.name, each.points) for each in ada.ranked.players] == [("Ada", 100), ("P1", 0)]


def test_two_halves_play_on_and_agree_and_the_opener_can_count_the_games_that_it_missed(world):
    laptops = world.gather(5, auto=False, rounds=2)
    ours, theirs = laptops[:2], laptops[2:]
    world.run(35)
    world.cut(ours, theirs)
    world.until(lambda: theirs[0].view.me.calls and len(ours[0].view.people) == 2)
    play_a_round(world, ours)
    play_a_round(world, theirs)
    assert all("did not call round 1" in each.notes[0] for each in theirs)
    world.cuts.clear()
    world.until(lambda: all(each.view.uncounted for each in laptops))
    world.run(2)
    assert {each.view.standings for each in laptops} == {ours[0].ranked.players}
    assert [each.view.can_count for each in laptops] == [True] + [False] * 4
    ours[0].send(commands.CountGames())
    world.until(lambda: all(len(each.view.standings) == 5 for each in laptops))
    assert len({each.view.standings for each in laptops}) == 1 and not ours[0].view.uncounted


def test_a_table_waits_for_a_newcomer_whom_only_the_opener_has_heard_yet(world):
    ada, bo = world.gather(2, players=3, rounds=1)
    cy = Laptop(world, "Cy")
    world.cut([bo], [ada, cy])
    world.join(cy, ada)
    world.until(lambda: cy.seat)
    world.cuts.remove(frozenset((ada, bo)))
    world.until(lambda: bo.view.round == 1)
    world.run(1)
    world.cuts.clear()
    agree_at_the_end(world, [ada, bo, cy], 1)
    assert len(ada.state.night.calls) == 1


def test_a_journal_that_cannot_be_read_for_a_moment_is_kept(world, monkeypatch):
    _, bo = laptops = world.gather(2, players=2, rounds=1)
    world.until(lambda: bo.is_playing)
    bo.kill()
    read = FakeDisk.read

    def failing(disk, path, most):
        if path.suffix == ".journal":
            raise OSError(errno.EIO, "Input/output error")
        return read(disk, path, most)

    with monkeypatch.context() as patch, pytest.raises(FileTrouble, match="check the disk"):
        patch.setattr(FakeDisk, "read", failing)
        bo.resume()
    assert any(path.suffix == ".journal" for path in bo.files)
    bo.kill()
    bo.resume()
    agree_at_the_end(world, laptops, 1)


def test_an_opener_who_heard_nobody_believes_the_rounds_that_it_missed(world):
    opener, *guests = laptops = world.gather(4, auto=False, rounds=3)
    play_a_round(world, laptops)
    world.cut([opener], guests)
    world.until(lambda: guests[0].view.me.calls)
    world.run(12)
    play_a_round(world, guests)
    world.cuts.clear()
    world.until(lambda: opener.ranked.round == 2)
    world.run(45)
    assert {each.view.standings for each in laptops} == {guests[0].ranked.players}
    assert sorted(each.games for each in opener.view.standings) == [1, 2, 2, 2]


@slow
def test_guests_who_can_reach_only_the_opener_play_together(world):
    laptops = world.gather(6, players=7, rounds=2)
    laptops.append(Laptop(world, "Late"))
    world.cut(laptops[1:], laptops[1:])
    world.run(15)
    world.join(laptops[-1])
    assert set(agree_at_the_end(world, laptops, 2).values()) == {2}


@pytest.mark.parametrize(
    ("people", "told", "games"),
    [(3, "You take a bot's seat", 2), (4, "you play in the next game", 1)],
)
def test_a_latecomer_is_told_what_becomes_of_them(world, people, told, games):
    laptops = world.gather(people, players=people, rounds=2, rules=["hands=2"])
    world.until(all_playing(laptops))
    late = world.join("Late")
    world.until(lambda: late.view.round == 2)
    assert [told in note for note in late.notes] == [True]
    assert agree_at_the_end(world, [*laptops, late], 2)["Late"] == games


def test_people_rename_themselves_and_sit_out(world):
    ada, bo, cy = world.gather(3, auto=False)
    key = bo.key
    bo.send(commands.Rename("Zed\x1b"))
    cy.send(commands.PlayNext(False))
    bo.send(commands.CallRound())
    world.run(2)
    assert names(cy) == ["Ada", "Zed", "P2"] and bo.key == key and not ada.view.round
    play_a_round(world, [ada, bo])
    ada.send(commands.PlayNext())
    world.run(40)
    assert sorted(player.name for player in cy.view.standings) == ["Ada", "Zed"]
    assert (ada.view.round, ada.view.status) == (1, "Waiting for Zed to answer.")
    assert cy.view.awaited == ("Zed",)
    ada.send(commands.EndNight())
    world.until(lambda: all(each.view.over for each in (ada, bo, cy)))


def test_nobody_can_take_the_name_of_somebody_who_came_later(world):
    ada, bo, cy = world.gather(3, auto=False)
    bo.send(commands.Rename("p2"))
    world.run(1)
    assert bo.notes == ["Somebody here is called p2; choose another name."]
    bo.room.owner.set(name="P2")  # as an altered program would
    world.run(1)
    assert names(ada) == names(cy) == ["Ada", "P1", "P2"]


def test_every_line_of_chat_arrives_or_its_sender_is_told(world):
    ada, bo = world.gather(2, auto=False)
    lines = [f"line {number}" for number in range(20)]
    for line in ["hello\n\x1b[2J", *lines]:
        bo.send(commands.Say(line))
    world.run(2)
    heard = [chat.text for chat in ada.told(ChatHeard)]
    assert heard == ["hello [2J", *lines[: members.CHAT_BURST - 1]] and len(heard) > 8
    assert [note.rpartition(": ")[2] for note in bo.notes] == lines[members.CHAT_BURST - 1 :]


def test_a_line_reaches_the_speakers_table_as_that_seats_even_by_a_third_machine(world):
    ada, bo, cy = laptops = world.gather(3, auto=False, players=2)
    for each in (bo, cy):
        each.send(commands.PlayNext())
    world.until(lambda: all(each.seat and each.seat.latest.game for each in laptops))
    world.cut([bo], [cy])
    world.run(5)
    bo.games[0].send(commands.Say("<3\u202e"))
    world.run(1)
    seat = bo.seat.latest.game.seat
    for each in laptops:
        events = [update.event for update in iter(lambda e=each: e.games[0].next_update(0), None)]
        assert [event for event in events if isinstance(event, Said)] == [Said(seat, "P1", "<3")]
    assert [(chat.name, chat.said_at_table) for chat in ada.told(ChatHeard)] == [("P1", True)]


def test_nobody_is_seated_under_rules_that_they_have_not_agreed_to(world):
    ada, bo = world.gather(2, auto=False, players=2, rule_words=("to=50",))
    bo.send(commands.PlayNext(True, Rules()))
    world.run(5)
    assert (bo.view.round, bo.view.status) == (0, "Are you in, with these rules?")
    bo.send(commands.PlayNext(True, bo.view.agenda.rules))
    world.until(lambda: ada.seat and bo.seat, 5)


def test_terminals_that_share_a_home_and_a_name_become_different_people(world):
    ada = world.open(players=4, rounds=1)
    world.run(1)
    twins = [world.join(Laptop(world, "Ada", ada.home.secret)) for _ in range(3)]
    assert sorted(agree_at_the_end(world, [ada, *twins], 1)) == ["Ada", "Ada 2", "Ada 3", "Ada 4"]


def test_somebody_who_joins_again_instead_of_resuming_keeps_their_seat_and_record(world):
    *others, lost = world.gather(4, players=4, rounds=2, rules=["hands=2"])
    world.until(all_playing([lost]))
    lost.kill()
    again = world.join(Laptop(world, lost.name, lost.home.secret))
    assert agree_at_the_end(world, [*others, again], 2) == {each.name: 2 for each in world.laptops}
    assert again.key == lost.key and again.games[0].result.seat is not None


@slow
def test_one_table_keeps_a_queue_and_takes_turns(world):
    laptops = world.gather(5, auto=False, one_table=True)
    for game in range(1, 6):
        for each in laptops:
            each.send(commands.PlayNext())
        world.until(lambda n=game: answer(laptops) or all(e.ranked.round == n for e in laptops))
    assert [player.games for player in laptops[0].ranked.players] == [4] * 5


@slow
def test_the_leaders_sit_together_by_choice(world):
    laptops = world.gather(8, players=8, rounds=2, order=Order.LEADERS)
    agree_at_the_end(world, laptops, 2)
    first, second = laptops[0].told(Ranked)[0], laptops[0].told(RoundCalled)[1]
    ranks = {player.name: player.rank for player in first.players}
    assert max(map(ranks.get, second.tables[0])) <= min(map(ranks.get, second.tables[1]))


def test_a_lent_member_is_ranked_and_kept_from_the_lender(world):
    ada, *guests = world.gather(5, players=6, rounds=2)
    phone = ada.lend("Phone")
    assert agree_at_the_end(world, [ada, *guests], 2)["Phone"] == 2
    tables = [table for called in ada.told(RoundCalled) for table in called.tables]
    assert not any({"Ada", "Phone"} <= set(table) for table in tables)
    assert phone.view.standings == ada.ranked.players


def test_a_phone_that_is_gone_is_shown_so_and_not_dealt_in(world):
    ada, bo = world.gather(2, auto=False)
    phone = ada.lend("Phone")
    phone.send(commands.Attend(False))
    world.run(1)
    assert bo.view.people[-1].state is State.AWAY
    play_a_round(world, [ada, bo])
    assert sorted(player.name for player in phone.view.standings) == ["Ada", "P1"]


def test_only_the_opener_can_remove_somebody_who_is_told_what_it_means(world):
    ada, bo, cy = laptops = world.gather(3, auto=False, players=3)
    for each in laptops:
        each.send(commands.PlayNext())
    world.until(lambda: all(each.seat and each.seat.latest.game for each in laptops))
    cy.send(commands.Remove(ada.key))
    ada.send(commands.Remove(bo.key))
    world.run(1)
    assert bo.notes == [members.REMOVED_AT_TABLE]
    world.until(lambda: answer(laptops) or bo.ended)
    world.run(1)
    assert (bo.ended.text, names(cy)) == (members.REMOVED, ["Ada", "P2"])
    ada.kill()
    world.until(lambda: cy.view.me.calls)
    cy.send(commands.Remove(ada.key))
    world.run(1)
    assert "Only whoever opened" in cy.notes[-1]


def test_somebody_who_leaves_for_good_is_gone_from_the_list(world):
    ada, bo, cy = laptops = world.gather(3, auto=False)
    play_a_round(world, laptops)
    bo.send(commands.Leave(for_good=True))
    cy.kill()
    world.run(15)
    assert [(p.name, p.state is State.AWAY) for p in ada.view.people] == [
        ("Ada", False),
        ("P2", True),
    ]
    assert not any("parties" in path.parts for path in bo.files)


@slow
def test_the_guest_beyond_the_limit_is_told_so_and_a_big_screen_is_not_counted(world):
    laptops = world.gather(MAX_PEOPLE, auto=False)
    extra, screen = world.join("Extra"), world.join("TV", auto=False, watching=True)
    world.until(lambda: extra.ended and len(screen.view.people) == MAX_PEOPLE)
    assert extra.ended.text == members.FULL and "24" in members.FULL
    assert screen.view.me is None and names(screen) == names(laptops[0])


def test_somebody_who_joins_again_under_their_new_name_keeps_their_key(world):
    ada, bo = world.gather(2, auto=False)
    play_a_round(world, [ada, bo])
    bo.send(commands.Rename("Zed"))
    world.until(lambda: names(ada) == ["Ada", "Zed"])
    bo.kill()
    again, stranger = world.join(Laptop(world, "Zed", bo.home.secret)), world.join("Zed")
    world.until(lambda: again.view.me and stranger.view.me)
    assert again.key == bo.key != stranger.key and stranger.view.me.name == "Zed 2"
    assert len(ada.told(Ranked)) == 1 and "Zed" in [each.name for each in ada.view.standings]


def test_a_host_with_only_phones_can_come_back_after_leaving_between_games(world):
    ada = world.open(Laptop(world, "Ada", auto=False), players=3)
    ada.lend("Bo"), ada.lend("Cy")
    world.until(lambda: answer([ada]) or ada.ranked.round == 1)
    standings = ada.view.standings
    ada.send(commands.Leave(for_good=False))
    world.until(lambda: ada.ended)
    assert ada.ended.way_back
    ada.resume()
    world.until(lambda: ada.view.standings == standings)


def test_an_opener_who_wakes_does_not_bring_back_the_agenda_that_it_fell_asleep_with(world):
    ada, *guests = laptops = world.gather(3, auto=False)
    play_a_round(world, laptops)
    ada.sleep(60)
    world.until(lambda: guests[0].view.me.calls)
    guests[0].send(commands.SetAgenda(replace(guests[0].view.agenda, level="normal")))
    play_a_round(world, guests)
    world.until(lambda: ada.ranked.round == 2)
    world.run(2)
    assert {each.view.agenda.level for each in laptops} == {"normal"} and ada.view.me.calls


def test_only_the_opener_can_add_rounds(world):
    ada, bo = world.gather(2, auto=False, rounds=2)
    ada.kill()
    world.until(lambda: bo.view.me.calls)
    bo.send(commands.SetAgenda(replace(bo.view.agenda, rounds=3)))
    world.run(1)
    assert bo.view.agenda.rounds == 2 and "can add rounds" in bo.notes[-1]


@pytest.mark.parametrize(
    "change",
    [
        {"rounds": 100},
        {"rule_words": ("nonsense",)},
        {"level": ""},
        {"rounds": 2**64},
        {"rule_words": ["partners"]},
    ],
)
def test_options_beyond_the_limits_are_refused_and_the_room_goes_on(world, change):
    (ada,) = world.gather(1, auto=False)
    before = ada.view.agenda
    ada.send(commands.SetAgenda(replace(before, **change)))
    world.run(1)
    assert ada.view.agenda == before and "stay as they were" in ada.notes[0]


@slow
def test_nobody_sits_down_again_while_their_games_are_still_being_read_after_a_restart(world):
    world.stays_open = True
    ada, bo, cy = world.gather(3, rules=["seats=3"], rounds=2, bots=2)
    world.run(36)
    ada.room._caller._is_round_due = lambda party: False
    ada.send(commands.CallRound())
    world.until(lambda: bo.ranked.round == 1)
    world.cut([bo], [ada, cy])
    world.until(lambda: bo.ranked.round == 2)
    world.cuts.clear()
    world.until(lambda: bo.view.round == 1)
    bo.kill()
    bo.resume().platform.run = lambda job, *priority: world.later(2, job)
    world.run(15)
    assert len(bo.games) == 2 and bo.view.round == 1


def test_somebody_who_was_removed_in_a_game_can_resume_it_and_it_counts(world):
    ada, bo = world.gather(2, rules=["seats=3", "hands=2"], rounds=1, players=2, bots=2)
    world.until(all_playing([bo]))
    ada.send(commands.Remove(bo.key))
    world.until(lambda: members.REMOVED_AT_TABLE in bo.notes and bo.state.agenda.barred)
    world.until(lambda: bo.room._saved[0] == bo.state.holdings or not bo.is_playing)
    bo.kill()
    bo.resume()
    world.stays_open = True
    world.until(lambda: bo.ended)
    assert bo.ended.text == members.REMOVED
    world.until(lambda: {each.name for each in ada.view.standings} == {"Ada", "P1"}, 5)


def test_twins_who_cannot_reach_each_other_still_take_keys_of_their_own(world):
    ada = world.open(rules=["seats=3"], players=3, rounds=1)
    twins = [Laptop(world, "Ada", ada.home.secret) for _ in range(2)]
    world.cut(twins[:1], twins[1:])
    for each in twins:
        world.join(each, ada)
    assert sorted(agree_at_the_end(world, [ada, *twins], 1)) == ["Ada", "Ada 2", "Ada 3"]


def test_a_journal_of_a_newer_version_is_left_as_it_is(world):
    _, bo = world.gather(2, players=2, rounds=1)
    world.until(all_playing([bo]))
    bo.kill()
    (path,) = (each for each in bo.files if each.suffix == ".journal")
    newer = bo.files[path] = bo.files[path].replace(journal.HEADER, journal.MAGIC + b"\0\x09", 1)
    with pytest.raises(FileTrouble, match="newer version"):
        bo.resume()
    assert bo.files[path] == newer


def test_a_guests_callback_that_exits_does_not_keep_the_end_from_the_lender(world):
    ada = world.open()
    world.run(1)
    ada.lend("Pat").on_change(sys.exit)
    world.run(1)
    ada.send(commands.Leave(for_good=True))
    world.until(lambda: ada.ended, 10)
    assert ada.node.failure is None
