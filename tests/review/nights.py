"""Large nights in little time: real Hearts, in audits that no transcript stands behind."""

import random

from p2p_hearts.review.results import result_of
from p2p_hearts.rules import Hand, Match, Rules
from p2p_hearts.table.audit import Audit, CheckedHand, Part, Verdict
from p2p_hearts.table.charter import VERSION, Charter, Occasion, Terms
from p2p_hearts.table.events import Scored
from tests.table.driver import bot, person, secret

PEOPLE = (
    *("Ada", "Bo", "Cy", "Zoë", "Maximiliana", "王小明", "Gus", "Hana", "Ivo", "Jo", "Kit", "Lena"),
    *("Mo", "Nia", "Otto", "Pia", "Quinn", "Ravi", "Sol", "Tess", "Uma", "Vic", "Wen", "Xavier"),
)


def invented_night(people, rounds, *rule_words):
    """Each game's result and audit. The cards are played at random."""
    chance, rules, games = random.Random(people), Rules.parse(rule_words), []
    for round in range(1, rounds + 1):
        order, tables = chance.sample(PEOPLE[:people], people), -(-people // rules.seats)
        for number in range(1, tables + 1):
            players = [person(name) for name in order[number - 1 :: tables]]
            players += [bot(name, players[0]) for name in ("Hazel", "Rowan", "Ash")]
            occasion = Occasion(secret("party"), secret("call", round), round, number)
            seats = tuple(players[: rules.seats])
            terms = Terms(VERSION, rules.words(), "normal", False, seats, None, occasion)
            found = _played(Charter.draw_up(terms), chance)
            table = secret("table", round, number)
            games.append((result_of(found, table, round, number, secret(table)), found))
    return games


def _played(charter, chance):
    rules, hands = charter.rules, []
    match = Match(rules)
    while match.winner is None:
        deck = chance.sample(rules.deck, len(rules.deck))
        dealt = tuple(tuple(sorted(deck[seat :: rules.seats])) for seat in range(rules.seats))
        hand = Hand.deal(dealt, match.hands_played + 1, rules)
        if rules.has_pass(match.hands_played + 1):
            hand = hand.pass_cards(tuple(cards[-3:] for cards in dealt))
        while not hand.over:
            hand = hand.play(chance.choice(hand.legal_cards()))
        scored = Scored(hand.public, match.totals, match.after(hand))
        hands.append(CheckedHand(scored, (), hand))
        match = scored.match
    return Audit(Verdict.FAIR, "Every deal and every play was proved.", (Part(charter, [], hands),))
