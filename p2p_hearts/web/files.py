"""The lender's files: public ones over HTTP, and finished games in pieces over the socket.

A request only ever picks from a list, so no path in it reaches the disk.
"""

import asyncio
import base64
import functools
import logging
import mimetypes
import sys
import zlib
from concurrent.futures import Executor
from importlib.resources import files
from pathlib import Path

from aiohttp import web

from p2p_hearts.api.analysis import KeptCoach
from p2p_hearts.crypto.hashing import digest
from p2p_hearts.errors import Error, NoGame
from p2p_hearts.review.story import Story
from p2p_hearts.web import bundling
from p2p_hearts.web.venue import Venue
from p2p_hearts.web.views.parts import Json

_log = logging.getLogger(__name__)
NIGHT_PAGE = "hearts-night.html"
PIECE_BYTES = 128 * 1024
_SOURCES = (".html", ".css", ".js", ".svg")
_PLAIN = ("index.html", "tv.html", "frame.html", "icon.svg")
_SCRIPTS = ("main.js", "tv.js")
_STYLE_SHEETS = ("main.css", "tv-main.css")
_TYPES = mimetypes.MimeTypes()  # Python's own table; Windows' registry may call a script text
# The guest's page stays in the browser's cache, so that it opens when the laptop has gone. Its
# parts stay for longer, so that it never outlives them.
_KEEP_PAGE = "private, max-age=604800"
_KEEP_PART = "private, max-age=2592000, immutable"
# A replay runs its own inline script, in a frame that has no origin and can reach nothing.
_FRAME_POLICY = (
    "default-src 'unsafe-inline' data: blob:; form-action 'none'; frame-ancestors 'self'; "
    "sandbox allow-scripts allow-downloads"
)
_KEPT_FILES = 16  # at the end of a round, every table asks for its replay and its transcript
_RELEASED = {"Windows": "p2p-hearts.exe", "macOS": "p2p-hearts-macos", "Linux": "p2p-hearts-linux"}


class PublicFiles:
    """The page and the program. They are the same at every party, so anyone may have them."""

    def __init__(self) -> None:
        folder = files("p2p_hearts.web").joinpath("page")
        sources = {
            each.name: each.read_text("utf-8")
            for each in folder.iterdir()
            if Path(each.name).suffix in _SOURCES
        }
        parts = {name: sources[name] for name in _PLAIN}
        parts |= {name: bundling.script(name, sources) for name in _SCRIPTS}
        parts |= {name: bundling.style_sheet(name, sources) for name in _STYLE_SHEETS}
        self._parts = {name: text.encode() for name, text in parts.items()}
        # Scripts and styles are fetched from a folder of this name, so a browser may keep them.
        self.version = digest("page", *(self._parts[n] for n in sorted(self._parts)))[:6].hex()
        self.programs = programs()

    async def guest_page(self, request: web.Request) -> web.Response:
        return self._response("index.html", _KEEP_PAGE)

    async def television(self, request: web.Request) -> web.Response:
        return self._response("tv.html", "no-store")

    async def part(self, request: web.Request) -> web.Response:
        name = request.match_info["name"]
        if name not in self._parts or request.match_info["version"] != self.version:
            raise web.HTTPNotFound
        response = self._response(name, _KEEP_PART)
        if name == "frame.html":
            response.headers["Content-Security-Policy"] = _FRAME_POLICY
        return response

    async def program(self, request: web.Request) -> web.FileResponse:
        headers = {"Content-Type": "application/octet-stream", "Content-Disposition": "attachment"}
        for path in self.programs.values():
            if path.name == request.match_info["name"]:
                return web.FileResponse(path, headers=headers)
        raise web.HTTPNotFound

    def _response(self, name: str, caching: str) -> web.Response:
        response = web.Response(
            body=self._parts[name].replace(b"$version", self.version.encode()),
            content_type=_TYPES.guess_type(name)[0],
            charset="utf-8",
            headers={"Cache-Control": caching},
        )
        response.enable_compression()
        return response


class FinishedGames:
    """Each finished game, as `NAME.hearts` and as a replay, `NAME.html`; and the night's page.

    They are made on the `worker`, since every guest's cards depend on the loop. A replay has the
    costs that the coach has kept, so it is made again once there are more.
    """

    def __init__(self, venue: Venue, worker: Executor) -> None:
        self._venue, self._worker = venue, worker
        self._contents = functools.lru_cache(_KEPT_FILES)(self._make)
        self._coach = KeptCoach()
        self._stories = functools.lru_cache(_KEPT_FILES)(self._tell)
        self._replays = functools.lru_cache(_KEPT_FILES)(self._replay)

    async def piece(self, name: str, start: int) -> Json:
        """What to send for `FetchPiece`: the bytes, or why there are none."""
        answer: Json = {"name": name, "start": start}
        try:
            making = self._worker.submit(self._file, name, self._sources(name))
            whole, checksum = await asyncio.wrap_future(making)
        except Error as trouble:
            return answer | {"trouble": str(trouble)}
        except Exception:
            _log.exception("A file for a phone could not be made.")
            return answer | {"trouble": "The laptop could not read that game."}
        data = base64.b64encode(whole[start : start + PIECE_BYTES]).decode()
        return answer | {"size": len(whole), "checksum": checksum, "data": data}

    def _sources(self, name: str) -> tuple[Path, ...]:
        """The transcripts that the file is made from."""
        games = self._venue.games()
        if name != NIGHT_PAGE:
            games = [path for path in games if name in (path.name, f"{path.stem}.html")]
        if not games:
            raise NoGame("No such game has finished here.")
        return tuple(games)

    def _file(self, name: str, games: tuple[Path, ...]) -> tuple[bytes, int]:
        if name in (NIGHT_PAGE, games[0].name):
            return self._contents(name, games)
        return self._replays(games[0], self._coach.edition)

    def _make(self, name: str, games: tuple[Path, ...]) -> tuple[bytes, int]:
        whole = self._venue.night_page().encode() if name == NIGHT_PAGE else games[0].read_bytes()
        return whole, zlib.crc32(whole)

    def _tell(self, game: Path) -> Story:
        from p2p_hearts.review.report import tell

        found = self._venue.audit(game)
        if not found.hands:
            raise NoGame("No hand of that game was finished.")
        return tell(found)

    def _replay(self, game: Path, edition: int) -> tuple[bytes, int]:
        from p2p_hearts.review.coaching import answered_marks
        from p2p_hearts.review.page import page

        story = self._stories(game)
        whole = page(story, answered_marks(story, self._coach.recall)).encode()
        return whole, zlib.crc32(whole)


def programs() -> dict[str, Path]:
    """By system, the single-file builds here: this one and those beside it, or those in dist/."""
    frozen = getattr(sys, "frozen", False)
    own = Path(sys.executable) if frozen else Path(__file__).parents[2] / "dist" / "p2p-hearts"
    system = {"darwin": "macOS", "win32": "Windows"}.get(sys.platform, "Linux")
    found = [*((each, own.with_name(name)) for each, name in _RELEASED.items()), (system, own)]
    return {each: path for each, path in found if path.is_file()}
