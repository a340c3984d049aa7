"""Bots whose thinking does not depend on how busy the machine is."""

from p2p_hearts.bots import make_bot
from p2p_hearts.bots.expert.player import ExpertBot


class Ticking:
    """A clock that moves one second whenever it is read."""

    def __init__(self):
        self.now = 0

    def __call__(self):
        self.now += 1
        return self.now


def unhurried(level, ticks=50):
    if level != "expert":
        return make_bot(level)
    return ExpertBot(ticks, make_bot("normal"), clock=Ticking())
