import json

import pytest

from p2p_hearts.rules import Card, Hand, Match
from tests.review.games import checked, cut, gallery, true_game


def cards(by_seat):
    return [[Card.parse(card) for card in each] for each in by_seat]


@pytest.mark.parametrize(
    "name", ["fair-timeouts", "fair-change-of-player", "fair-five-seats", "fair-six-seats"]
)
def test_the_plain_rules_play_an_export_to_the_same_totals(run, name):
    result = run("export", gallery(name))
    game, rules = json.loads(result.out), checked(gallery(name)).match.rules
    assert (result.status, game["rules"]) == (0, rules.as_dict())
    for number, told in enumerate(game["hands"], start=1):
        hand = Hand.deal(cards(told["hands"]), number, rules)
        assert (told["pass"] == "hold") == (told["passes"] is None)
        hand = hand.pass_cards(cards(told["passes"])) if told["passes"] else hand
        assert list(map(list, hand.cards)) == cards(told["held"])
        for play in told["plays"]:
            assert hand.turn == play["seat"]
            hand = hand.play(Card.parse(play["card"]))
        match = Match(rules, told["before"], number - 1).after(hand)
        assert (list(hand.taken), list(match.totals)) == (told["taken"], told["totals"])
    assert (list(match.totals), match.winner) == (game["totals"], game["winner"])


def test_each_hand_names_those_who_played_it(run):
    game = json.loads(run("export", gallery("fair-change-of-player")).out)
    first, second = game["hands"]
    assert (first["players"][3], second["players"][3], game["players"][3]) == (
        "Di",
        "Hazel",
        "Hazel",
    )
    assert second["before"][3] == first["totals"][3] + 26


def test_without_a_seed_only_the_cards_after_the_pass_are_known(run):
    (whole,) = json.loads(run("export", true_game()).out)["hands"]
    (hidden,) = json.loads(run("export", cut(true_game(), -1)).out)["hands"]
    assert whole["opened"]
    assert hidden == whole | {"opened": False, "hands": None, "passes": None}


def test_without_a_pass_the_plays_show_the_deal(run):
    (whole,) = json.loads(run("export", gallery("fair-five-seats")).out)["hands"]
    (hidden,) = json.loads(run("export", cut(gallery("fair-five-seats"), -1)).out)["hands"]
    assert hidden == whole | {"opened": False}


def test_an_unfinished_game_is_exported_with_its_status(run):
    result = run("export", gallery("unfinished-early"))
    game = json.loads(result.out)
    assert (result.status, game["hands"], game["winner"]) == (3, [], None)
