"""A club beside a running room: one thread that trades nights, and works out the season."""

import logging
import math
import queue
import threading
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from p2p_hearts.api.checked import CheckedFiles
from p2p_hearts.api.club_files import ClubFiles, stored_nights
from p2p_hearts.api.standings import SUMMARY
from p2p_hearts.club.exchange import PIECES_PER_SECOND, NightExchange
from p2p_hearts.club.tonight import Tonight, club_view
from p2p_hearts.evening.party import PartyState
from p2p_hearts.peer.view import Announcement
from p2p_hearts.review.ranking import CheckedFile, checked_file
from p2p_hearts.review.results import ending_of
from p2p_hearts.runtime.home import Home
from p2p_hearts.runtime.node import Node
from p2p_hearts.runtime.running_room import RunningRoom
from p2p_hearts.system import cause_and_cure
from p2p_hearts.table.audit import Auditor, Verdict
from p2p_hearts.table.transcript import Record

MAX_UNREAD_POST = 256
_IDLE_S = 0.5
_CLOSE_WITHIN_S = 30
_REST_A_SECOND_S = 3  # of checking, so that the cards go first
_REST_AFTER_TROUBLE_S = 30
_log = logging.getLogger(__name__)


class ClubLink:
    """The room's `ClubSide`. `turn` and `close` are called on the loop, and nothing else is."""

    def __init__(self, node: Node, room: RunningRoom, home: Home) -> None:
        self._node, self._room, self._home = node, room, home
        self._seen: tuple[object, ...] = ()
        self._latest: tuple[Tonight, Path] | None = None  # replaced whole, for the thread to read
        self._post: queue.Queue[tuple[bytes, bytes]] = queue.Queue(MAX_UNREAD_POST)
        self._stirred, self._closing = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="club", daemon=True)
        self._files: ClubFiles | None = None
        self._exchange: NightExchange | None = None  # of those files
        self._rests_until = -math.inf
        self._kept = b""
        self._shown: tuple[object, ...] = ()
        self._awaited = 0
        self.done_with: bytes | None = b""

    def turn(self, party: PartyState, post: Sequence[tuple[bytes, bytes]]) -> None:
        for letter in post:
            if not self._post.full():  # else it is lost, as any message may be
                self._post.put(letter)
        night, here = party.night, party.presence.here
        state = party.club, night.digest, night.signers, night.names, party.agenda.barred
        seen = *state, [(member.id, member.badge.same) for member in here]
        if seen != self._seen and not party.games.is_reopening and (tonight := Tonight.of(party)):
            is_first = self._latest is None
            self._seen, self._latest = seen, (tonight, self._room.files.folder)
            if is_first:
                self._start()
            self._stirred.set()
        if post:
            self._stirred.set()

    def close(self) -> None:
        """Returns once the night's last signed record is on the disk, or the disk has hung."""
        self._closing.set()
        self._stirred.set()
        if self._thread.ident is not None:
            self._thread.join(_CLOSE_WITHIN_S)

    def step(self) -> float:
        """One turn of the club's thread. Returns how long the next can wait, if nothing arrives."""
        now = self._node.platform.clock()
        if now < self._rests_until:
            return _IDLE_S
        try:
            self._trade()
        except InterruptedError:
            pass
        except OSError as error:
            self._tell(f"Cannot keep the club's nights {cause_and_cure(error)}.")
            self._exchange = self.done_with = None
            self._rests_until = now + _REST_AFTER_TROUBLE_S
        return 1 / PIECES_PER_SECOND if self._awaited else _IDLE_S

    def _start(self) -> None:
        self._thread.start()

    def _run(self) -> None:
        try:
            while not self._closing.is_set():
                self._stirred.wait(self.step())
                self._stirred.clear()
            self._keep_up()
        except OSError as error:
            _log.warning("The club's record was not kept: %s", error)
        except BaseException as error:  # the night matters more than its season
            _log.exception("The club's thread failed.")
            self.done_with = None
            self._tell(
                f"The club's season has stopped ({type(error).__name__}); the night goes on."
            )

    def _trade(self) -> None:
        files, tonight = self._keep_up()
        if (exchange := self._exchange) is None:
            exchange = self._exchange = NightExchange(files)
            files.mend()
        post = [self._post.get() for _ in range(self._post.qsize())]
        clock, may_tell = self._node.platform.clock, tonight.may_tell(files.history)
        sends = exchange.step(clock(), tonight.machines, post, may_tell)
        self._awaited = exchange.awaited
        tonight = self._keep_up()[1]
        self.done_with = b"" if exchange.is_busy(clock()) else tonight.result
        if sends:
            self._node.post(partial(self._room.send_club_post, sends))

    def _keep_up(self) -> tuple[ClubFiles, Tonight]:
        """Stores tonight's record if the club backs it, and shows the season if it has changed."""
        assert self._latest, "the thread is started with a night in hand"
        (tonight, folder), files = self._latest, self._files
        if files is None or files.history.club != tonight.club:
            files = ClubFiles(self._home, tonight.club, tonight.party, self._prove)
            files.load(stored_nights(self._home), check=False)
            self._files, self._exchange = files, None
        night, is_new = tonight.night, tonight.record not in (b"", self._kept)
        if night and is_new and files.history.backing.backs(night.heading):
            files.keep_tonight(folder, night, tonight.record)
            self._kept = tonight.record
        if (shown := (tonight.on_show, files.history, self._awaited)) != self._shown:
            self._shown, view = shown, club_view(tonight, files.history, self._awaited)
            self._node.post(partial(self._room.show_club, view))
        return files, tonight

    def _prove(self, records: Sequence[Record], digest: bytes) -> None:
        """Checks a game on this thread alone, with rests while anybody here is at a table."""
        memory = CheckedFiles(self._home)
        if memory.recall(digest, SUMMARY, CheckedFile):
            return
        auditor = Auditor(trusting=memory.is_fair(digest))
        for record in records:
            began = time.monotonic()
            auditor.take(record)
            rest_s = _REST_A_SECOND_S * (time.monotonic() - began) if self._node.seats else 0
            if self._closing.wait(rest_s):
                raise InterruptedError
            self._keep_up()
        if (found := auditor.found()).verdict is Verdict.FAIR:
            memory.remember_fair(digest)
            memory.remember(digest, SUMMARY, checked_file(found, ending_of(records)))

    def _tell(self, text: str) -> None:
        self._node.post(partial(self._room.tell, Announcement(text)))
