"""What two seats can open when they pool their secrets and have the whole log."""

import itertools

import pytest

from p2p_hearts.crypto import group, seed
from p2p_hearts.table.deal import Phase
from tests.table.driver import Table

PAIRS = list(itertools.combinations(range(4), 2))


def openings(table, pair, position):
    """The cards that come of taking any of the published shares, and either key, off a card."""
    deal = table.deal
    A, B = deal.decks[-1][position]
    shares = [
        entry.shares[32 * deal.shared_positions(seat).index(position) :][:32]
        for seat, entry in enumerate(table.shares)
        if position not in deal.positions(seat)
    ]
    known = {*shares, *(group.times(table.seats[seat].x, A) for seat in pair)}
    subsets = (each for n in range(len(known) + 1) for each in itertools.combinations(known, n))
    return {group.subtract(B, group.total(each)) for each in subsets} & set(deal.card_points)


@pytest.fixture(scope="module")
def table():
    table = Table("hands=1").until(Phase.SHARE)
    table.shares = [table.entry(seat).content() for seat in range(4)]
    return table.until(Phase.PICK)


@pytest.mark.parametrize("pair", PAIRS, ids=str)
def test_two_seats_open_their_own_cards_and_no_others(table, pair):
    for holder in range(4):
        opened = [openings(table, pair, position) for position in table.deal.positions(holder)]
        own = {table.deal.card_points[card.index] for card in table.seats[holder].view().cards}
        assert len(own) == 13
        assert set().union(*opened) == (own if holder in pair else set())


def test_a_shuffle_leaves_no_point_by_which_to_follow_a_card(table):
    points = [point for deck in table.deal.decks[1:] for card in deck for point in card]
    assert len(set(points)) == 4 * 52 * 2


def test_only_its_receiver_opens_a_passed_card():
    table = Table("hands=1").until(Phase.OPEN)
    cards = set(table.deal.card_points)
    for receiver, reader in itertools.product(table.seats, repeat=2):
        opened = {card.opened(reader.x) for card in table.deal.received[receiver.seat]}
        assert len(opened & cards) == (3 if reader is receiver else 0)


def test_seals_look_alike_and_plays_open_none_of_a_card_still_in_doubt():
    table = Table("hands=1").until(Phase.PLAY)
    every = [point for sealed in table.deal.seals for point in sealed.values()]
    assert len(set(every)) == 4 * 52
    while len(table.deal.public.plays) < 26:
        table.step()
    log, public = table.transcript(), table.deal.public
    for seat in table.seats:
        keys = {card: seed.seal_key(seat.seed, card.index) for card in public.rules.deck}
        told = {card for card, r in keys.items() if r in log or group.negated(r) in log}
        assert told
        assert told & public.unplayed <= public.shown_to_lack[seat.seat]


def test_no_secret_is_in_the_log_before_the_reveal():
    table = Table("hands=1").until(Phase.REVEAL)
    log = table.transcript()
    for seat in table.seats:
        assert not any(each in log for each in (seat.seed, seat.x, *seed.mix(seat.seed, 52).r))
    assert table.seats[0].seed in table.step().transcript()


def test_a_seed_is_new_for_each_seat_hand_and_game():
    first = Table("hands=2")
    seeds = [seat.seed for seat in (*first.seats, *Table("hands=3").seats)]
    seeds += [seat.seed for seat in first.play_hand().seats]
    assert len(set(seeds)) == 12
