"""The game of Hearts: cards, house rules, tricks, hands and scores. Pure and deterministic."""

from p2p_hearts.rules import sentences
from p2p_hearts.rules.cards import (
    ALL_CARDS,
    JACK_OF_DIAMONDS,
    QUEEN_OF_SPADES,
    SUIT_CARDS,
    Card,
    Suit,
    UnreadableCard,
)
from p2p_hearts.rules.hand import Hand, SeatView, timer_moon, timer_pass, timer_play
from p2p_hearts.rules.house import HOUSE_RULES, PRESETS, BadRule, HouseRule, Preset, preset_of
from p2p_hearts.rules.match import Match, Moon
from p2p_hearts.rules.public import (
    MOON_POINTS,
    IllegalMove,
    PlayedCard,
    PublicHand,
    Trick,
    check_pass,
)
from p2p_hearts.rules.ruleset import PASS_SIZE, Rules

__all__ = [
    "ALL_CARDS",
    "HOUSE_RULES",
    "JACK_OF_DIAMONDS",
    "MOON_POINTS",
    "PASS_SIZE",
    "PRESETS",
    "QUEEN_OF_SPADES",
    "SUIT_CARDS",
    "BadRule",
    "Card",
    "Hand",
    "HouseRule",
    "IllegalMove",
    "Match",
    "Moon",
    "PlayedCard",
    "Preset",
    "PublicHand",
    "Rules",
    "SeatView",
    "Suit",
    "Trick",
    "UnreadableCard",
    "check_pass",
    "preset_of",
    "sentences",
    "timer_moon",
    "timer_pass",
    "timer_play",
]
