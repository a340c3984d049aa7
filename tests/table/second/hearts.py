"""protocol/hearts.md: rule words, what a seat must lack, tricks and scores."""

import re

from tests.table.second.encoding import require

NUMBERS = {
    "seats": (3, 6, 4),
    "to": (1, 10000, 100),
    "hands": (1, 1000, None),
    "pass-timer": (0, 3600, 30),
    "play-timer": (0, 3600, 15),
}
CHOICES = {"passing": ("cycle", "no-hold", "left", "none"), "moon": ("auto", "add", "subtract")}
SWITCHES = (
    *("queen-breaks-hearts", "first-trick-points", "lead-hearts-anytime", "hearts-before-queen"),
    *("jack-of-diamonds", "no-tricks-bonus", "exact-target-resets"),
)
LEFT_OUT = {3: {13}, 4: set(), 5: {0, 13}, 6: {0, 1, 13, 39}}
OFFSETS = {3: [1, 2], 4: [1, 3, 2], 5: [1, 4, 2, 3], 6: [1, 5, 2, 4, 3]}
HEARTS, QUEEN, JACK = set(range(26, 39)), 49, 22
PENALTY = HEARTS | {QUEEN}


def read_rules(words):
    rules = {name: default for name, (_, _, default) in NUMBERS.items()}
    rules |= {name: values[0] for name, values in CHOICES.items()} | dict.fromkeys(SWITCHES, False)
    names = [word.partition("=")[0] for word in words]
    require(names == [name for name in rules if name in names] and not {"to", "hands"} <= {*names})
    for name, word in zip(names, words, strict=True):
        value = word.partition("=")[2]
        if name in NUMBERS:
            least, most, default = NUMBERS[name]
            require(re.fullmatch("0|[1-9][0-9]*", value) and least <= int(value) <= most)
            value = int(value)
            require(value != default)
        else:
            require(value in CHOICES[name][1:] if name in CHOICES else word == name)
        rules[name] = True if name in SWITCHES else value
    return rules | {"to": None} if rules["hands"] else rules


def pass_offset(rules, number):
    offsets = OFFSETS[rules["seats"]]
    cycle = {"cycle": [*offsets, 0], "no-hold": offsets, "left": [1], "none": [0]}[rules["passing"]]
    return cycle[(number - 1) % len(cycle)]


class Tricks:
    def __init__(self, rules):
        self.rules, self.seats = rules, rules["seats"]
        self.deck = [card for card in range(52) if card not in LEFT_OUT[self.seats]]
        self.unplayed, self.plays, self.turn = set(self.deck), [], None
        self.won = [set() for _ in range(self.seats)]

    def must_lack(self, card):
        rules, unplayed, lack = self.rules, self.unplayed, set()
        require(card in unplayed and (self.plays or card == self.deck[0]))
        trick = self.plays[len(self.plays) - len(self.plays) % self.seats :]
        if trick and card // 13 != trick[0][1] // 13:
            lack |= {other for other in unplayed if other // 13 == trick[0][1] // 13}
        if len(self.plays) < self.seats and card in PENALTY and not rules["first-trick-points"]:
            lack |= unplayed - PENALTY
        broken = (PENALTY if rules["queen-breaks-hearts"] else HEARTS) - unplayed
        if not trick and card in HEARTS and not broken and not rules["lead-hearts-anytime"]:
            lack |= unplayed - (PENALTY if rules["hearts-before-queen"] else HEARTS)
        return lack

    def play(self, seat, card):
        self.plays.append((seat, card))
        self.unplayed.remove(card)
        self.turn = (seat + 1) % self.seats
        if len(self.plays) % self.seats == 0:
            trick = self.plays[-self.seats :]
            _, self.turn = max((c, s) for s, c in trick if c // 13 == trick[0][1] // 13)
            self.won[self.turn] |= {c for _, c in trick}

    def score(self, totals, number):
        """The totals after this hand, and the winner or None."""
        rules, target = self.rules, self.rules["to"]
        shooter = next((seat for seat, won in enumerate(self.won) if won >= PENALTY), None)
        totals = list(totals)
        for seat, won in enumerate(self.won):
            totals[seat] -= 10 * (rules["jack-of-diamonds"] and JACK in won)
            if shooter is None:
                totals[seat] += len(won & HEARTS) + 13 * (QUEEN in won)
                totals[seat] -= 5 * (rules["no-tricks-bonus"] and not won)
        if shooter is not None:
            added = [total + 26 * (seat != shooter) for seat, total in enumerate(totals)]
            loses = target is not None and max(added) >= target and min(added) < added[shooter]
            flips = rules["moon"] == "subtract" or (rules["moon"] == "auto" and loses)
            totals = [total - 26 * flips for total in added]
        if rules["exact-target-resets"]:
            totals = [total // 2 if total == target else total for total in totals]
        ending = number >= rules["hands"] if target is None else max(totals) >= target
        alone = totals.count(min(totals)) == 1
        return totals, totals.index(min(totals)) if ending and alone else None
