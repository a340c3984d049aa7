"""Hearts for people in one room, with no server and nobody to trust.

docs/api.md describes these names. Each is imported when it is first used, so that importing the
package is quick and opens nothing.
"""

import importlib

__version__ = "0.2.0"

TYPE_CHECKING = False  # type checkers take it as true, and `typing` is slow to import
if TYPE_CHECKING:
    from p2p_hearts.api import events as events
    from p2p_hearts.api.arena import arena as arena
    from p2p_hearts.api.club import add_nights as add_nights
    from p2p_hearts.api.club import clubs as clubs
    from p2p_hearts.api.club import save_season_page as save_season_page
    from p2p_hearts.api.club import season as season
    from p2p_hearts.api.nearby import browse as browse
    from p2p_hearts.api.nearby import tables as tables
    from p2p_hearts.api.nights import verify_night as verify_night
    from p2p_hearts.api.opening import come_back as come_back
    from p2p_hearts.api.opening import enter as enter
    from p2p_hearts.api.opening import host as host
    from p2p_hearts.api.opening import join as join
    from p2p_hearts.api.opening import party as party
    from p2p_hearts.api.opening import play as play
    from p2p_hearts.api.opening import resume as resume
    from p2p_hearts.api.opening import solo as solo
    from p2p_hearts.api.opening import watch as watch
    from p2p_hearts.api.party import Party as Party
    from p2p_hearts.api.report import Report as Report
    from p2p_hearts.api.report import verify as verify
    from p2p_hearts.api.report import verify_all as verify_all
    from p2p_hearts.api.standings import night_page as night_page
    from p2p_hearts.api.standings import standings as standings
    from p2p_hearts.api.stored import transcripts as transcripts
    from p2p_hearts.api.stored import unfinished as unfinished
    from p2p_hearts.api.table import Result as Result
    from p2p_hearts.api.table import Table as Table
    from p2p_hearts.bots import Bot as Bot
    from p2p_hearts.bots import analyse as analyse
    from p2p_hearts.errors import BadArgument as BadArgument
    from p2p_hearts.errors import BotFailed as BotFailed
    from p2p_hearts.errors import Error as Error
    from p2p_hearts.errors import FileTrouble as FileTrouble
    from p2p_hearts.errors import NetworkError as NetworkError
    from p2p_hearts.errors import NoGame as NoGame
    from p2p_hearts.peer import commands as commands
    from p2p_hearts.peer.view import Outcome as Outcome
    from p2p_hearts.peer.view import Question as Question
    from p2p_hearts.peer.view import Update as Update
    from p2p_hearts.rules import Card as Card
    from p2p_hearts.rules import IllegalMove as IllegalMove
    from p2p_hearts.rules import Rules as Rules
    from p2p_hearts.rules import SeatView as SeatView

_NAMES = {
    "api.arena": "arena",
    "api.club": "add_nights clubs save_season_page season",
    "api.nights": "verify_night",
    "api.nearby": "browse tables",
    "api.opening": "come_back enter host join party play resume solo watch",
    "api.party": "Party",
    "api.report": "Report verify verify_all",
    "api.standings": "night_page standings",
    "api.stored": "transcripts unfinished",
    "api.table": "Result Table",
    "bots": "Bot analyse",
    "errors": "BadArgument BotFailed Error FileTrouble NetworkError NoGame",
    "peer.view": "Outcome Question Update",
    "rules": "Card IllegalMove Rules SeatView",
}
_MODULES = {"commands": "peer.commands", "events": "api.events"}
_HOMES = {name: module for module, names in _NAMES.items() for name in names.split()} | _MODULES

if not TYPE_CHECKING:  # which would take any misspelt name for one that `__getattr__` provides
    __all__ = sorted(_HOMES)

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = importlib.import_module(f"{__name__}.{_HOMES[name]}")
        return module if name in _MODULES else getattr(module, name)

    def __dir__():
        return [*__all__, "__version__"]
