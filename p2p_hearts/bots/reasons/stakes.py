"""Facts about the queen and the moon. Each is a sentence, or None if it is not so here."""

from p2p_hearts.bots.reasons.dilemma import Dilemma
from p2p_hearts.rules import QUEEN_OF_SPADES as QUEEN
from p2p_hearts.rules import Suit

_MOON_WORTH_A_WORD = 0.15  # of the moon's points, in one pile


def moon(d: Dilemma) -> str | None:
    public, rules = d.view.public, d.view.rules
    taker, points = d.sole_taker, sum(public.penalties)
    if taker is None or not public.points_left:
        return None
    on_table = rules.points([*d.trick.cards, d.better])
    if points < _MOON_WORTH_A_WORD * rules.moon_points or not on_table:
        return None
    if not d.wins_for_sure(d.better) or d.wins_for_sure(d.worse):
        return None
    if taker in d.side:
        return f"with every point so far, the {d.better.pretty} would keep the moon alive."
    who = "the other side" if rules.partners else d.name(taker)
    return f"{who} {d.had} every point so far, and the {d.better.pretty} would stop the moon."


def chase_the_moon(d: Dilemma) -> str | None:
    public = d.view.public
    ours = sum(public.penalties[seat] for seat in d.side)
    if ours < sum(public.penalties) or ours < _MOON_WORTH_A_WORD * d.view.rules.moon_points:
        return None
    if d.ducks(d.better) or not public.points_left:
        return None
    if not d.ducks(d.worse) and d.height(d.better) <= d.height(d.worse):
        return None
    return f"with every point so far, the {d.better.pretty} {d.was} the better try for the moon."


def drop_the_queen(d: Dilemma) -> str | None:
    if d.better != QUEEN or not d.ducks(QUEEN):
        return None
    return f"the queen {d.tense('cannot', 'could not')} win this trick: a chance to be rid of her."


def queen_on_top(d: Dilemma) -> str | None:
    if d.worse != QUEEN or d.ducks(QUEEN):
        return None
    if d.wins_for_sure(QUEEN):
        win = d.tense("win", "have won")
        return f"the {QUEEN.pretty} would {win} the trick, and her points with it."
    return f"only a higher spade {d.tense('can', 'could')} keep the queen from coming back."


def queen_behind(d: Dilemma) -> str | None:
    if not d.worse > QUEEN > d.better or d.ducks(d.worse) or not d.queen_behind:
        return None
    return f"the queen {d.was} still out, and could fall under the {d.worse.pretty}."


def shed_a_high_spade(d: Dilemma) -> str | None:
    if not d.better > QUEEN > d.worse or not d.queen_out or not d.ducks(d.better):
        return None
    return f"the queen {d.was} still out, and the {d.better.pretty} could catch her later."


def spades(d: Dilemma) -> str | None:
    spades = d.mine(Suit.SPADES)
    hunting = d.leading and d.better in spades and d.worse not in spades
    if hunting and d.queen_out and max(spades) < QUEEN:
        return "no spade in the hand could catch the queen, so a spade lead would hunt her."
    guards = [card for card in spades if card < QUEEN]
    if QUEEN in spades and d.worse in guards and d.better.suit is not Suit.SPADES:
        which = "the only" if len(guards) == 1 else f"one of {len(guards)}"
        guarding = f"low spade{'s' * (len(guards) > 1)} guarding the queen"
        return f"the {d.worse.pretty} {d.was} {which} {guarding}."
    return None
