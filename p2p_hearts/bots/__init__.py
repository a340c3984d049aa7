"""Choosing cards from one seat's view, and judging choices. Importing it does not import numpy."""

from p2p_hearts.bots.bot import Bot, choose_moon
from p2p_hearts.bots.coach import ExpertCoach, analyse
from p2p_hearts.bots.engine import Engine, EngineFault, engine_arguments
from p2p_hearts.bots.levels import make_bot
from p2p_hearts.levels import LEVELS

__all__ = [
    "LEVELS",
    "Bot",
    "Engine",
    "EngineFault",
    "ExpertCoach",
    "analyse",
    "choose_moon",
    "engine_arguments",
    "make_bot",
]
