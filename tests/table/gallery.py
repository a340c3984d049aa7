"""Every transcript of protocol/gallery, with the verdict that it is meant to get."""

from dataclasses import dataclass, replace
from pathlib import Path

from p2p_hearts.rules import Suit
from p2p_hearts.table.deal import Phase
from p2p_hearts.table.events import Cause
from p2p_hearts.table.referee import settle_now
from p2p_hearts.table.transcript import MAGIC
from tests.table import cheats, sequels, variants
from tests.table.driver import Table, bot, moon, person, signed, timers_choice, write
from tests.table.forgeries import FORGERIES, entered, short
from tests.table.forgeries.making import latest, two_answers, without_cy

FOLDER = Path(__file__).parents[2] / "protocol" / "gallery"
PROVED = "Every deal and every play was proved."


@dataclass(frozen=True)
class Exhibit:
    name: str
    data: bytes
    story: str
    verdict: str
    reason: str
    culprit: int | None = None
    table: Table | None = None
    signed_by: tuple[int, ...] | None = None  # all the people, unless it is given
    new_game: bool = False

    @property
    def file(self):
        return f"{self.verdict}-{self.name}.hearts"

    def expected(self):
        match = self.table and self.table.referee.match
        won = match and match.winner is not None
        people = self.table.log.charter.people.values() if won else ()
        signed_by = list(self.signed_by or people)
        return {
            "story": self.story,
            "verdict": self.verdict,
            "reason": self.reason,
            "culprit": self.culprit,
            "totals": list(match.totals) if match else [],
            "winner": match and match.winner,
            "signed_by": signed_by,
            "confirmed_by": [s for s in signed_by if s not in self.table.referee.waiting_for],
            "new_game": self.new_game,
        }


def exhibits():
    yield from _fair()
    yield from _cheating()
    yield from _sequels()
    yield from _variants()
    for name, story, reason, make in FORGERIES:
        yield Exhibit(name, make(), story, "altered", reason)
    yield from _incomplete()


def _fair():
    def fair(name, table, story, reason=PROVED):
        return Exhibit(name, table.transcript(), story, "fair", reason, table=table)

    yield fair("standard", Table("hands=1").finish(), "Four people play one hand.")
    table = Table("seats=3", "hands=1", version=4).finish()
    yield fair("version-4", table, "Three people play one hand, in version 4.")
    yield fair("moon", Table("hands=1").steer(moon).finish(), "A seat shoots the moon.")

    table = Table("hands=1").until(Phase.PICK, 1).step(timed_out=True)
    table.until(Phase.PLAY, 1).step(timed_out=True)
    yield fair("timeouts", table.finish(), "The timers choose one pass and one card.")

    table = Table("hands=1").until(Phase.REVEAL, 2)
    table.log.offer(table.entry(3))
    yield fair("withheld-reveal", table, "Seat 2 never reveals its seed. The score stands.")

    table = Table("hands=2").play_hand().until(Phase.SHUFFLE)
    table.change_players({3: bot("Hazel", table.terms.players[0])})
    yield fair("change-of-player", table.finish(), "Di leaves after a hand, and is charged 26.")

    table = Table("seats=6", "hands=1", salt="1", choose=_points_to_seat_2).finish()
    story = "Seat 2 holds only points, and plays one to the first trick: two rows apply at once."
    yield fair("only-points", table, story)

    table = Table("seats=3", "hands=1").steer(_led_an_unbroken_heart).finish()
    yield fair("only-hearts", table, "A seat with nothing else leads a heart before any is played.")

    rules = "seats=5", "to=1", "passing=none", "jack-of-diamonds", "no-tricks-bonus"
    table = Table(*rules).steer(_has_one_winner).finish()
    yield fair("five-seats", table, "Five people hold their cards, and score two bonuses.")

    rules = "seats=6", "hands=1", "moon=subtract", "queen-breaks-hearts", "first-trick-points"
    yield fair("six-seats", Table(*rules).steer(moon).finish(), "Six people, and a flipped moon.")


def _points_to_seat_2(view, passing):
    if not passing:
        return timers_choice(view, passing)
    by_cost = sorted(view.cards, key=view.rules.cost)
    return by_cost[-3:] if view.seat == 1 else by_cost[:3]


def _led_an_unbroken_heart(hand):
    plays, seats = hand.public.plays, hand.rules.seats
    first = next((i for i, play in enumerate(plays) if play.card.suit is Suit.HEARTS), 1)
    others_left = any(play.card.suit is not Suit.HEARTS for play in plays[first:])
    alone = hand.taken.count(min(hand.taken)) == 1
    return hand.over and first % seats == 0 and others_left and alone


def _sequels():
    unsigned, planted = "none of its players signed", "a false move by a newcomer"
    story = "Strangers add a game of their own to a file, and charge the first players."
    data = sequels.strangers().finish().transcript()
    yield Exhibit("strangers", data, story, "unfinished", unsigned, table=short())
    story = "A stranger adds a charter with the same names and new keys, and a foul by its Ada."
    yield Exhibit("impostors", sequels.framing(), story, "unfinished", unsigned, table=short())
    story = "Cy adds a charter with an Ada and a Bo of his own, and a foul by that Ada."
    data, table = sequels.framing([2]), sequels.cy_and_puppets()
    yield Exhibit("planted", data, story, "unfinished", planted, table=table, new_game=True)
    data, table = sequels.puppets_alone().transcript(), sequels.cy_and_puppets()
    story = "Cy goes on with two new keys, and they go on without him."
    yield Exhibit("puppets", data, story, "unfinished", unsigned, table=table, new_game=True)
    story = "Cy adds a charter with a bot called Ada in Ada's seat, and makes it foul."
    data = sequels.framing([2], as_bot=True)
    yield Exhibit(
        "bot-as-a-mask", data, story, "cheating", "Cy's bot signed", 2, table, new_game=True
    )
    table = sequels.cy_and_puppets().finish()
    story, reason = "Cy alone goes on, with two new keys.", "the winner won a new game"
    yield Exhibit("minority", table.transcript(), story, "fair", reason, None, table, (2,), True)
    table = Table("seats=3", "hands=1", players=sequels.lender_and_guests())
    table.change_players({2: person("X")}).finish()
    story = "Ada carries Bo, so the two are one voice of two, and too few to put Cy out."
    yield Exhibit("one-voice", table.transcript(), story, "fair", reason, None, table, (0, 1), True)
    table = sequels.latecomer_as_a_second_voice().finish()
    story = "Bo and a latecomer, whom he may have invented, go on without Ada."
    yield Exhibit("outvoted", table.transcript(), story, "fair", reason, None, table, (1, 2), True)
    story = "Cy goes on alone, calls his own key Ada, and fouls. He is still called Cy."
    data, table = sequels.renamed(), sequels.cy_and_puppets()
    yield Exhibit("renamed", data, story, "cheating", "Cy signed", 2, table, new_game=True)
    story = "Bo and Cy seat an Ada with another key, who fouls."
    data, named = sequels.framing([1, 2]), "Ada 2 (who joined later) signed"
    yield Exhibit(
        "namesake", data, story, "cheating", named, 0, short().change_players({0: person("X")})
    )
    table = Table("seats=3", "hands=1", version=2)
    terms = table.next_terms({2: bot("Cedar", table.terms.players[0])})
    table.adopt(replace(terms, previous=replace(terms.previous, attempt=3)))
    story = "A game of version 2 changes players at the attempt 3, which its level carries."
    yield Exhibit("version-2", table.transcript(), story, "unfinished", "deciding", table=table)


def _has_one_winner(hand):
    return hand.over and hand.taken.count(min(hand.taken)) == 1 and -5 in hand.taken


def _cheating():
    for cheat in cheats.CHEATS:
        attempt = cheat.attempt()
        known = "cheating", cheat.deed, attempt.culprit, attempt.table
        yield Exhibit(cheat.name, attempt.transcript(), cheat.story, *known)

    attempt = cheats.doubled_card()
    data = attempt.table.transcript(entered(*attempt.evidence))
    story = "A false shuffle stands in the log itself, as if it had been accepted."
    yield Exhibit("inside-the-log", data, story, "cheating", cheats.FALSE_SHUFFLE, 0, attempt.table)

    records, table = cheats.three().finish().chain.records(), cheats.three()
    records[1] = entered(*cheats.wrong_kind().evidence)
    story = "Afterwards, Ada swaps her first entry for a false one. Reading stops there, at 0 all."
    yield Exhibit("afterwards", write(records[:5]), story, "cheating", "wrong kind", 0, table)

    table = latest()
    data = table.transcript(two_answers(without_cy(table)))
    story, reason = "Bo signs the charter that would follow, and refuses it too.", "Bo both signed"
    yield Exhibit("two-answers", data, story, "cheating", reason, 1, table)

    attempt = cheats.rogue_key()
    table = attempt.table
    table.log.offer(*attempt.evidence, settle_now)
    table.change_players({2: bot("Cedar", table.terms.players[0])}, Cause.CHEATED).finish()
    story = "Cy is caught and charged 26, and the others finish the game."
    yield Exhibit("and-replaced", table.transcript(), story, "cheating", cheats.FALSE_KEY, 2, table)


def _variants():
    for game in variants.FAIR:
        table, name = game(), game.__name__.replace("_", "-")
        yield Exhibit(name, table.transcript(), game.__doc__, "fair", PROVED, table=table)
    for cheat, deed in variants.CHEATING.items():
        attempt, name = cheat(), cheat.__name__.replace("_", "-")
        known = "cheating", deed, attempt.culprit, attempt.table
        yield Exhibit(name, attempt.transcript(), cheat.__doc__, *known)
    for forge, reason in variants.ALTERED.items():
        yield Exhibit(forge.__name__.replace("_", "-"), forge(), forge.__doc__, "altered", reason)


def _incomplete():
    table = short()
    data = table.transcript()
    story, reason = "The game stops after one round.", "before its deciding card"
    yield Exhibit("early", data, story, "unfinished", reason, table=table)
    story, reason = "The last byte is lost.", "in the middle of a record"
    yield Exhibit("cut", data[:-1], story, "unfinished", reason, table=table)
    story, reason = "The magic string is wrong.", "not a p2p-hearts transcript"
    yield Exhibit("magic", data.replace(b"hearts", b"spades", 1), story, "unreadable", reason)
    newer = MAGIC + b"\0\5" + data[len(MAGIC) + 2 :]
    yield Exhibit("newer", newer, "The file is of version 5.", "unreadable", "a newer version")
    later = write([signed(replace(table.terms, rules=("seats=3", "jokers")))])
    story = "Every seat has signed a house rule that is not yet known."
    yield Exhibit("later-rule", later, story, "unreadable", "the house rule jokers")
