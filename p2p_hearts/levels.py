"""The levels at which bots play, and the house rules that each knows.

It stands apart from `bots` so that a screen can name the levels without loading a bot.
"""

from p2p_hearts.rules import Rules

LEVELS = ("easy", "normal", "expert")
ENTRANTS = (*LEVELS, "yardstick", "released")  # the arena also seats two fixed benchmarks
# Rules by name, or by name and value, under which the expert plays for itself. Add a new one only
# when bots/expert/batch.py follows it and, if it changes the scores, the network has learned it.
_EXPERT_RULES = {
    *("to", "hands", "pass-timer", "play-timer", "exact-target-resets"),
    *("passing=no-hold", "passing=left", "passing=none", "moon=add", "moon=subtract"),
    *("queen-breaks-hearts", "first-trick-points", "lead-hearts-anytime", "hearts-before-queen"),
    *("seats=3", "seats=5", "seats=6", "jack-of-diamonds", "no-tricks-bonus"),
    *("partners", "spot-hearts", "black-maria", "shoot-the-sun", "moon=choose", "passing=scatter"),
}


def unknown_to_expert(rules: Rules) -> tuple[str, ...]:
    """The words of these rules that make the expert play as `normal`."""
    return tuple(w for w in rules.words() if _EXPERT_RULES.isdisjoint([w, w.partition("=")[0]]))


def expert_knows(rules: Rules) -> bool:
    return not unknown_to_expert(rules)
