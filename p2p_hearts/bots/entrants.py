"""Whatever may enter the arena: one of our bots, an outside engine, or a Python class."""

import contextlib
import importlib
import runpy
import sys
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

from p2p_hearts.bots.bot import Bot, choose_moon
from p2p_hearts.bots.engine import Engine, EngineFault, engine_arguments
from p2p_hearts.bots.levels import make_bot
from p2p_hearts.errors import BadArgument, BotFailed
from p2p_hearts.levels import ENTRANTS
from p2p_hearts.rules import Card, IllegalMove, SeatView, check_pass

Entry = str | Bot | Callable[[], Bot]
"""A name as `arena` takes it, a bot, or a class of bots."""

_ENGINE = "engine:"


def name_of(entry: Entry) -> str:
    return entry if isinstance(entry, str) else getattr(entry, "__name__", type(entry).__name__)


def check(entry: Entry) -> None:
    """Raise `BadArgument` for an entry that cannot play."""
    if isinstance(entry, str) and entry.startswith(_ENGINE):
        try:
            engine_arguments(entry.removeprefix(_ENGINE))
        except EngineFault as error:
            raise BadArgument(str(error)) from error
    elif entry not in ENTRANTS:
        try:
            _OutsideBot(entry).seat(0)
        except BotFailed as error:
            raise BadArgument(str(error)) from error


@contextlib.contextmanager
def seated(entry: Entry, think_s: float) -> Iterator[Bot]:
    """The entry as a bot, for as long as the context lasts."""
    if isinstance(entry, str) and entry.startswith(_ENGINE):
        complain = partial(print, f"{entry}:", file=sys.stderr)
        with contextlib.closing(Engine(entry.removeprefix(_ENGINE), complain)) as engine:
            yield engine
    elif isinstance(entry, str) and entry in ENTRANTS:
        yield make_bot(entry, think_s)
    else:
        yield _OutsideBot(entry)


@cache
def _names_in(source: str) -> dict[str, object]:
    """What a file or a module defines. Its neighbours can be imported, as if Python had run it."""
    is_file = source.endswith(".py")
    sys.path.insert(0, str(Path(source).resolve().parent if is_file else Path.cwd()))
    return runpy.run_path(source) if is_file else vars(importlib.import_module(source))


def _class_named(text: str) -> Callable[[], Bot]:
    source, _, name = text.rpartition(":")
    if not source:
        kinds = f"{', '.join(ENTRANTS)}, FILE.py:Class, module:Class or {_ENGINE}COMMAND"
        raise BadArgument(f"{text!r} is not {kinds}.")
    if source.endswith(".py") and not Path(source).is_file():
        raise BadArgument(f"There is no file {source}.")
    with _guarded(source):
        found = _names_in(source).get(name)
    if not callable(found):
        raise BadArgument(f"{source} has no class {name!r}.")
    return found


@contextlib.contextmanager
def _guarded(name: str) -> Iterator[None]:
    """Runs somebody's code. What it prints keeps out of the result, and a fault names its line."""
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:
        last = traceback.extract_tb(error.__traceback__)[-1]
        theirs = Path(last.filename).is_file() and "p2p_hearts" not in Path(last.filename).parts
        where = f" at line {last.lineno} of {Path(last.filename).name}" if theirs else ""
        raise BotFailed(f"{name} failed{where}: {type(error).__name__}: {error}") from error


class _OutsideBot:
    """Somebody's bot, with its answers checked. A class gives each seat an object of its own."""

    def __init__(self, entry: Entry) -> None:
        self._name = name_of(entry)
        source = _class_named(entry) if isinstance(entry, str) else entry
        is_bot = hasattr(source, "choose_play") and not isinstance(source, type)
        make = source if callable(source) and not is_bot else lambda: source
        self._bots: dict[int, Bot] = defaultdict(make)  # type: ignore[arg-type]

    def seat(self, seat: int) -> Bot:
        with _guarded(self._name):
            bot = self._bots[seat]
        if not (hasattr(bot, "choose_pass") and hasattr(bot, "choose_play")):
            raise BotFailed(f"{self._name} needs the methods choose_pass and choose_play.")
        return bot

    def choose_pass(self, view: SeatView) -> tuple[Card, ...]:
        bot = self.seat(view.seat)
        with _guarded(self._name):
            three = tuple(bot.choose_pass(view))
        try:
            if not all(isinstance(card, Card) for card in three):
                raise IllegalMove("Those are not cards.")
            check_pass(view.cards, three)
        except IllegalMove as error:
            raise BotFailed(f"{self._name} passed {three!r}. {error}") from error
        return three

    def choose_play(self, view: SeatView) -> Card:
        bot = self.seat(view.seat)
        with _guarded(self._name):
            card = bot.choose_play(view)
        if card not in view.legal:
            raise BotFailed(f"{self._name} played {card!r}, which is not one of {view.legal!r}.")
        return card

    def choose_moon(self, view: SeatView) -> bool:
        bot = self.seat(view.seat)
        with _guarded(self._name):
            return choose_moon(bot, view)
