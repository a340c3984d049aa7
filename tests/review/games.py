"""The games that these tests look at. Each is made, and each file is checked, once a process."""

import functools
import io
from dataclasses import replace

from p2p_hearts.advice import Analysis, ChoiceCost, Habit, Hindsight, is_passing
from p2p_hearts.table.audit import audit
from p2p_hearts.table.deal import Phase
from p2p_hearts.table.transcript import read_records
from tests.table.driver import Table, bot, person, write
from tests.table.gallery import FOLDER

SALT = "trio"  # its first hand has a winner
HOSTILE = ("</script><b id=x>", "=1+1", "王小明 <!--")


def gallery(name):
    return (FOLDER / f"{name}.hearts").read_bytes()


@functools.cache
def checked(data):
    return audit(io.BytesIO(data))


def cut(data, records):
    """A copy that stops between two records. A negative number counts from the end."""
    return write(list(read_records(io.BytesIO(data)))[:records])


def trio():
    """Ada, Bo and Cy before their one hand."""
    return Table("seats=3", "hands=1", salt=SALT)


@functools.cache
def true_game():
    return trio().finish().transcript()


@functools.cache
def continued(*names):
    """The trio's game, cut short and finished by these people. A seat marked None gets a bot."""
    table = trio().until(Phase.SHUFFLE)
    people = {seat: person(name, SALT) for seat, name in enumerate(names) if name}
    old, runner = table.terms.players, next(iter(people.values()))
    heirs = {seat: people.get(seat) or bot(f"Bot {seat}", runner) for seat in range(3)}
    table.change_players({seat: heir for seat, heir in heirs.items() if heir != old[seat]})
    return table.finish().transcript()


def renamed(found, *names):
    """The audit, as if its last players had had these names."""
    *earlier, last = found.parts
    players = tuple(replace(p, name=n) for p, n in zip(last.charter.players, names, strict=True))
    charter = replace(last.charter, terms=replace(last.charter.terms, players=players))
    return replace(found, parts=(*earlier, replace(last, charter=charter)))


class RankCoach:
    """A quick coach with plain opinions: each step down in rank costs a point."""

    def analyse(self, view, names=(), asked=()):
        passing = is_passing(view)
        high = tuple(sorted(view.cards, key=lambda card: -card.rank)[:3])
        options = {frozenset(t): t for t in (tuple(asked) or high, high)} if passing else {}
        choices = options.values() if passing else [(card,) for card in view.legal]
        depths = {cards: -sum(card.rank for card in cards) for cards in choices}
        habit = Habit.TAKING_POINTS if view.public.trick.plays else Habit.LEADING_HIGH
        return Analysis(
            tuple(
                ChoiceCost(cards, float(depth - min(depths.values())), 0.0, "Go <high>.", habit)
                for cards, depth in sorted(depths.items(), key=lambda item: item[1])
            )
        )

    def has_time(self):
        return True

    def hindsight(self, hand, seat, among):
        def line(card):
            tried = hand.play(card)
            while not tried.over:
                tried = tried.play(tried.legal_cards()[0])
            return tuple(play.card for play in tried.public.plays[len(hand.public.plays) :])

        return tuple(
            Hindsight(2 * c.cost, () if hand.passing else line(c.card)) for c in among.choices
        )

    def choose(self, view):
        return self.analyse(view).best.cards
