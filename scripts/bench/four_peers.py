"""Four real peers on loopback, each in its own process, noting when things happen.

The part of scripts/bench/fairness.py that needs a table.
"""

import multiprocessing
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from unittest import mock

import p2p_hearts as hearts
from p2p_hearts.crypto import group
from p2p_hearts.evening.commands import PlayNext
from p2p_hearts.peer import commands
from p2p_hearts.peer.view import Ended, Stage
from p2p_hearts.rules import timer_pass, timer_play
from p2p_hearts.table import events

SEATS = 4
# A screen shows the question, and then a person thinks. Meanwhile the table falls quiet.
SHOW_S, THINK_S = 0.03, 0.03
LAST_READY_S = 0.3
SAMPLE_ONE_IN = 17


@contextmanager
def timing_units() -> Iterator[list[float]]:
    """The CPU times of a sample of the multiplications that the program itself makes.

    A machine's speed can change from moment to moment, so a unit timed apart would mislead.
    """
    multiply, calls, times_s = group.sodium.crypto_scalarmult_ed25519_noclamp, count(), []

    def sampled(k, point):
        if next(calls) % SAMPLE_ONE_IN:
            return multiply(k, point)
        started = time.thread_time()
        product = multiply(k, point)
        times_s.append(time.thread_time() - started)
        return product

    with mock.patch.object(group.sodium, "crypto_scalarmult_ed25519_noclamp", sampled):
        yield times_s


@dataclass
class Notes:
    """Moments are on the monotonic clock, which all processes share."""

    unit_s: list[float] = field(default_factory=list)
    deal_cpu_s: list[float] = field(default_factory=list)
    hand_cpu_s: list[float] = field(default_factory=list)
    chosen_at: dict = field(default_factory=dict)  # by hand and card
    checked_at: dict = field(default_factory=dict)
    ready_at: dict = field(default_factory=dict)  # by hand
    dealt_at: dict = field(default_factory=dict)
    passed_at: dict = field(default_factory=dict)
    asked_to_open_at: dict = field(default_factory=dict)
    transcript: str = ""


def play(hands: int, folder: Path) -> list[Notes]:
    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, context.Pool(SEATS) as pool:
        codes = manager.Queue()
        return pool.starmap(_peer, [(i, hands, folder, codes) for i in range(SEATS)], chunksize=1)


def _peer(index, hands, folder, codes) -> Notes:
    seat = {"home": folder, "name": f"Peer {index}", "paced": True, "bind": "127.0.0.1"}
    with timing_units() as units_s:
        if index:
            table = hearts.join(codes.get(), **seat)
        else:
            table = hearts.host(rules=[f"hands={hands}", "pass-timer=0", "play-timer=0"], **seat)
            for _ in range(SEATS - 1):
                codes.put(table.code)
        with table:
            return replace(_attend(table), unit_s=units_s)


def _attend(table) -> Notes:
    notes, answered, began_cpu_s = Notes(), set(), None

    def cpu_s() -> float:
        """Of the whole process, less this thread, which stands in for the screen."""
        return time.process_time() - time.thread_time()

    while True:
        update = table.next_update()
        now, game = time.monotonic(), update.game
        match update.event:
            case events.Dealt(hand):
                notes.dealt_at[hand] = now
                notes.deal_cpu_s += [cpu_s() - began_cpu_s] if began_cpu_s else []
            case events.Played(hand, seat, card) if seat != game.seat:
                notes.checked_at[hand, card] = now
            case events.Scored() if game.seat:
                table.send(commands.Ready())
            case events.Redealt():
                notes.hand_cpu_s += [cpu_s() - began_cpu_s] if began_cpu_s else []
                began_cpu_s = cpu_s()
            case Ended(transcript=path):
                notes.transcript = path
                return notes
        if update.lobby and update.lobby.must_agree:
            table.send(PlayNext())
        if game is None:
            continue
        hand = game.public.number
        shuffled = game.checked.shuffles == SEATS * hand and game.stage is Stage.DEALING
        last = game.seat == 0 and game.waiting_for == (0,) and not game.public.over
        if shuffled and last and hand > 1 and hand not in notes.ready_at:
            time.sleep(LAST_READY_S)
            notes.ready_at[hand] = time.monotonic()
            table.send(commands.Ready())
        question = game.question
        if question and question.number not in answered:
            answered.add(question.number)
            view = question.view
            if not (question.passing or view.public.plays):
                notes.asked_to_open_at[hand] = now
            cards = timer_pass(view.cards) if question.passing else (timer_play(view),)
            time.sleep(SHOW_S)
            table.send(commands.Shown(question.number))
            time.sleep(THINK_S)
            if question.passing:
                notes.passed_at[hand] = time.monotonic()
            else:
                notes.chosen_at[hand, cards[0]] = time.monotonic()
            table.send(commands.Answer(question.number, cards))
