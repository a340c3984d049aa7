"""Does following the coach gain what it claims?

.venv/bin/python scripts/bench/coach.py [HANDS] [LEVEL]

Bots of that level play the hands, and the coach goes over every seat. At each decision that it
marks, the true deal is finished twice: after the card played, and after the coach's. That is done
with the same bots, and again with the coach's hints playing the rest of that seat's cards.
"""

import math
import random
import statistics
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from p2p_hearts.bots import Bot, coach, make_bot
from p2p_hearts.bots.arena import play_hand
from p2p_hearts.bots.coaching import before_play
from p2p_hearts.rules import Card, Hand, Match, Rules


def cost(hand: Hand, card: Card, seat: int, own: Bot, others: Bot) -> float:
    """The seat's points, less its share of any that a moon adds to the table."""
    hand = hand.play(card)
    while (turn := hand.turn) is not None:
        hand = hand.play((own if turn == seat else others).choose_play(hand.view(turn)))
    totals = Match(hand.rules).after(hand).totals
    return totals[seat] - statistics.fmean(totals)


def main(hands: int, level: str) -> None:
    chance, bot = random.Random(1), make_bot(level, think_s=0)
    finishers = {"that card alone": bot, "with hints after it": make_bot("expert", think_s=0)}
    gains: dict[str, list[float]] = {way: [] for way in finishers}
    claimed, habits = [], Counter[str]()
    for number in range(hands):
        match = Match(Rules(), (), number)
        hand = play_hand([bot] * 4, match, chance)
        for seat in range(4):
            for advice in coach(hand, match.totals, seat, most=2):
                position = before_play(hand, advice.play_index)
                for way, own in finishers.items():
                    played = cost(position, advice.played, seat, own, bot)
                    gains[way].append(played - cost(position, advice.better, seat, own, bot))
                claimed.append(advice.saved_points)
                habits[advice.reason.habit.value if advice.reason else "no reason given"] += 1
    print(f"{len(claimed)} pieces of advice in {hands} hands of {level}")
    print(f"claimed: {statistics.fmean(claimed):.2f}")
    for way, gained in gains.items():
        error = statistics.stdev(gained) / math.sqrt(len(gained))
        print(f"gained, {way}: {statistics.fmean(gained):.2f} ± {error:.2f}")
    for habit, count in habits.most_common():
        print(f"{count / len(claimed):4.0%} {habit}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 400, sys.argv[2] if sys.argv[2:] else "normal")
