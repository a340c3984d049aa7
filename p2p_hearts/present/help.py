"""The rules in words, the glossary, and advice on strategy."""

from collections.abc import Iterable

from p2p_hearts.levels import unknown_to_expert
from p2p_hearts.review.section import Section
from p2p_hearts.rules import ALL_CARDS, HOUSE_RULES, PRESETS, BadRule, Rules, preset_of, sentences
from p2p_hearts.wire.phrases import counted, listed

GLOSSARY = {
    "trick": "One card from each player, in turn. One player takes them all.",
    "lead": "The first card of a trick. It sets the suit.",
    "follow": "Play a card of the suit that was led.",
    "void": "A suit of which you hold no card.",
    "discard": "Play another suit because you are void. It cannot take the trick.",
    "duck": "Play under the highest card, so as not to take the trick.",
    "broken": "Hearts are broken once one has been played. Then they may be led.",
    "the queen": "The Q♠, the costliest card.",
    "the moon": "Taking every card that costs, in one hand.",
    "hold hand": "A hand without a pass.",
    "checked": "Your laptop found each shuffle and card honest, without seeing a hidden card.",
    "fingerprint": "A short name for the players and rules. It is the same on every screen.",
    "transcript": "The signed record of a game. `p2p-hearts verify` checks it again.",
}
STRATEGY = {
    "Pass": "Give away the A♠ and K♠, and the Q♠ too unless three or more low spades guard her. "
    "Keep low spades: you may be handed the queen.",
    "Get void": "Empty a short suit early. Each time it is led, you shed your worst card.",
    "Go high early": "The first round of a suit seldom holds points, so spend a high card on it.",
    "Duck": "Once points are about, play your highest card that still loses the trick.",
    "Hunt": "With no spade above the jack, lead spades until the queen has to come out.",
    "Count": "Note who is void, and keep one low card with which to give up the lead.",
    "Guard": "If one player has every point so far, take a heart. It is cheaper than a moon.",
    "Aim": "Late in the game, give points to the leader, not to whoever would end it.",
}
LABELS = {
    "seats": "Players",
    "to": "Game ends at",
    "hands": "Number of hands",
    "pass-timer": "Seconds to pass",
    "play-timer": "Seconds to play",
    "passing": "Passing",
    "moon": "Shooting the moon",
    "queen-breaks-hearts": "Q♠ breaks hearts",
    "first-trick-points": "Points on first trick",
    "lead-hearts-anytime": "Lead hearts any time",
    "hearts-before-queen": "Never forced to lead Q♠",
    "jack-of-diamonds": "J♦ bonus",
    "no-tricks-bonus": "Bonus for no tricks",
    "exact-target-resets": "Exact target halves",
    "partners": "Partners",
    "spot-hearts": "Spot hearts",
    "black-maria": "Black Maria",
    "shoot-the-sun": "Shooting the sun",
}
CHOICES = {
    "cycle": "each way, then none",
    "no-hold": "each way in turn",
    "left": "always left",
    "right": "always right",
    "none": "never",
    "scatter": "one card to each",
    "auto": "adds, unless it loses",
    "add": "adds to the others",
    "subtract": "comes off the shooter",
    "choose": "the shooter chooses",
}


def rule_sentences(rules: Rules) -> list[str]:
    """The game in brief, leaving out whatever a house rule overturns."""
    return [
        f"The lowest total wins. {sentences.costs(rules)}",
        *(["Before most hands, pass three cards."] if rules.passing != "none" else []),
        f"The {rules.opening_card.pretty} leads first. Follow suit if you can; otherwise play any "
        "card. The highest card of the suit led takes the trick, and its player leads next.",
        *([] if rules.first_trick_points else ["No points may fall on the first trick."]),
        *([] if rules.lead_hearts_anytime else ["No heart may be led until hearts are broken."]),
        sentences.moon_rule(rules),
    ]


def rules_in_force(rules: Rules) -> list[str]:
    """Every house rule, with the goal and the timers also when they are the usual ones."""
    usual, said = Rules(), list(rules.describe())
    if rules.target and f"to={rules.target}" not in rules.words():
        said.insert(0, f"The game is to {rules.target}.")
    if left_out := [card.pretty for card in ALL_CARDS if card not in rules.deck]:
        verb = "is" if len(left_out) == 1 else "are"
        said.append(f"The {listed(left_out)} {verb} left out.")
    if rules.pass_timer_s == usual.pass_timer_s and rules.passing != "none":
        said.append(f"You have {rules.pass_timer_s} s to pass.")
    if rules.play_timer_s == usual.play_timer_s:
        said.append(f"You have {rules.play_timer_s} s to play.")
    return said


def rule_name(word: str) -> str:
    """A rule's word, such as `seats=5`, as the form shows it."""
    name, _, value = word.partition("=")
    return f'"{LABELS[name]}: {CHOICES.get(value, value)}"' if value else f'"{LABELS[name]}"'


def game_name(rules: Rules) -> str:
    """`Classic`, another preset's name, or `House rules`."""
    preset = preset_of(rules)
    return preset.name.capitalize() if preset else "House rules"


def rules_in_brief(words: Iterable[str]) -> list[str]:
    """What a guest wants to know of the rules that a table announces; nothing of the usual ones."""
    try:
        rules = Rules.parse(words)
    except BadRule:
        return ["unknown rules"]
    length = counted(rules.hands, "hand") if rules.hands else f"to {rules.target}"
    said = [game_name(rules).lower(), f"{rules.seats} players", length]
    return [part for part in said if part not in ("classic", "4 players", "to 100")]


def bots_level(level: str, rules: Rules) -> str:
    if level == "expert" and (unknown := unknown_to_expert(rules)):
        what = listed([rule_name(word) for word in unknown])
        return f"The expert does not know {what}, so bots play at level normal."
    return f"Bots play at level {level}."


def rule_book() -> list[Section]:
    """The standard game in brief, then every house rule and preset."""
    standard = Rules()
    cycle = ", ".join(standard.direction(number + 1) for number in range(standard.seats))
    game = [
        *rule_sentences(standard),
        f"The passes go {cycle}. The game ends when somebody reaches {standard.target}; "
        "if the lowest total is shared, play on.",
    ]
    defaults, house = standard.as_dict(), []
    for rule in HOUSE_RULES:
        default = f" Default: {defaults[rule.name]}." if defaults[rule.name] else ""
        house += [rule.usage, f"  {rule.summary}{default}"]
    title = "House rules, for host and play: --rule NAME or --rule NAME=VALUE"
    presets = [f"{preset.name}: {preset.summary}" for preset in PRESETS]
    return [
        Section("Hearts", notes=game),
        Section(title, notes=house),
        Section("Presets: --rule preset=NAME", notes=presets),
    ]
