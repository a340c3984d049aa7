"""Choosing cards from one seat's view. Importing this does not import numpy."""

from p2p_hearts.bots.bot import Bot, Hint
from p2p_hearts.bots.levels import LEVELS, hint, make_bot

__all__ = ["LEVELS", "Bot", "Hint", "hint", "make_bot"]
