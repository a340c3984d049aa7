"""A club beside a running room: short jobs for a worker, which trade nights and rank the season."""

import logging
import math
import threading
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from p2p_hearts.api.club_files import ClubFiles, stored_nights
from p2p_hearts.club.exchange import PIECES_PER_SECOND, NightExchange
from p2p_hearts.club.tonight import Tonight, club_view
from p2p_hearts.errors import Error
from p2p_hearts.evening.party import PartyState
from p2p_hearts.peer.view import Announcement
from p2p_hearts.runtime.home import Home
from p2p_hearts.runtime.node import LAST_FILE_S, Node
from p2p_hearts.runtime.running_room import RunningRoom
from p2p_hearts.runtime.workers import Priority
from p2p_hearts.system import cause_and_cure

MAX_UNREAD_POST = 256
_IDLE_S = 0.5
_PROVE_FOR_S = 0.1  # in one step
_PROVE_BESIDE_A_TABLE_FOR_S = 0.005
_REST_A_SECOND_S = 3  # of proving beside a table, so that the cards go first
_REST_AFTER_TROUBLE_S = 30
_log = logging.getLogger(__name__)

_Post = Sequence[tuple[bytes, bytes]]


class ClubLink:
    """The room's `ClubSide`. A worker takes each `step`, and the loop touches the club's files
    only between two of them."""

    def __init__(self, node: Node, room: RunningRoom, home: Home) -> None:
        self._node, self._room, self._home = node, room, home
        self._seen: tuple[object, ...] = ()
        self._latest: tuple[Tonight, Path] | None = None  # replaced whole, for a step to read
        self._post: list[tuple[bytes, bytes]] = []
        self._unwritten: list[Path] = []  # with the store
        self._is_stepping = self._has_news = self._is_stopped = False
        self._due_at = math.inf
        self._in_step = threading.Lock()
        self._files: ClubFiles | None = None
        self._exchange: NightExchange | None = None  # of those files
        self._rests_until = self._proves_at = -math.inf
        self._kept = b""
        self._shown: tuple[object, ...] = ()
        self._awaited = 0
        self.done_with: bytes | None = b""

    # On the loop

    def turn(self, party: PartyState, post: _Post) -> None:
        self._post += post[: MAX_UNREAD_POST - len(self._post)]  # the rest is lost, as any may be
        self._has_news |= bool(post)
        night, here = party.night, party.presence.here
        state = party.club, night.digest, night.signers, night.names, party.agenda.barred
        seen = *state, party.is_over, [(member.id, member.badge.same) for member in here]
        if seen != self._seen and not party.games.is_reopening and (tonight := Tonight.of(party)):
            self._seen, self._latest = seen, (tonight, self._room.files.folder)
            self._has_news = True
        self._step_if_due()

    def close(self) -> None:
        """Has the store write the night's last signed record, unless a step has hung."""
        was_stopped, self._is_stopped = self._is_stopped, True
        if was_stopped or not self._latest or not self._in_step.acquire(timeout=LAST_FILE_S):
            return
        try:
            self._keep_up()
        except Exception:
            _log.exception("The club's record was not kept.")
        finally:
            self._in_step.release()
        self._store_files()
        self._node.store.flush(math.inf)

    def _step_if_due(self) -> None:
        is_due = self._has_news or self._node.platform.clock() >= self._due_at
        if not (is_due and self._latest) or self._is_stepping or self._is_stopped:
            return
        self._unwritten = [p for p in self._unwritten if not self._node.store.is_written([p])]
        if self._files:
            self._files.being_written = bool(self._unwritten)
        post, self._post = self._post, []
        self._is_stepping, self._has_news = True, False
        self._node.work(partial(self.step, post), self._take_step, Priority.FILES)

    def _take_step(self, wait_s: float | Error) -> None:
        self._is_stepping = False
        self._store_files()
        if isinstance(wait_s, Error):  # the night matters more than its season
            self._is_stopped, self.done_with = True, None
            self._tell(f"The night goes on, but not the club's season. {wait_s}")
            return
        now = self._node.platform.clock()
        self._node.flush(now)
        self._due_at = now + (0 if self._has_news else wait_s)
        self._node.at(self._due_at, self._step_if_due)

    def _store_files(self) -> None:
        if self._files:
            to_write, self._files.to_write = self._files.to_write, {}
            self._unwritten += to_write
            for path, data in to_write.items():
                self._node.store.write(path, data, private=True)

    # On a worker

    def step(self, post: _Post) -> float:
        """Returns how long the next step can wait, if nothing arrives."""
        now = self._node.platform.clock()
        with self._in_step:
            if self._is_stopped or now < self._rests_until:
                return _IDLE_S
            try:
                return self._trade(post)
            except OSError as error:
                self._tell(f"Cannot read the club's nights {cause_and_cure(error, reading=True)}.")
                self._exchange = self.done_with = None
                self._rests_until = now + _REST_AFTER_TROUBLE_S
                return _IDLE_S

    def _trade(self, post: _Post) -> float:
        files, tonight = self._keep_up()
        clock = self._node.platform.clock
        self._prove(files)
        if files.incomplete:
            files.mend()
        else:
            exchange = self._exchange = self._exchange or NightExchange(files)
            may_tell = tonight.may_tell(files.history)
            if sends := exchange.step(clock(), tonight.machines, post, may_tell):
                self._node.post(partial(self._room.send_club_post, sends))
            self._awaited = exchange.awaited
            tonight = self._keep_up()[1]
            self.done_with = b"" if exchange.is_busy(clock()) else tonight.result
        if files.to_prove:
            return min(max(0, self._proves_at - clock()), _IDLE_S)
        return 1 / PIECES_PER_SECOND if self._awaited or files.incomplete else _IDLE_S

    def _keep_up(self) -> tuple[ClubFiles, Tonight]:
        """Keeps tonight's record if the club backs it, and shows the season if it has changed."""
        assert self._latest, "no step is taken without a night in hand"
        (tonight, folder), files = self._latest, self._files
        if files is None or files.history.club != tonight.club:
            files = ClubFiles(self._home, tonight.club, tonight.party)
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

    def _prove(self, files: ClubFiles) -> None:
        """Checks a little of what has come, and then rests if anybody here is at a table."""
        clock, is_playing = self._node.platform.clock, bool(self._node.seats)
        if (began := clock()) < self._proves_at:
            return
        until = began + (_PROVE_BESIDE_A_TABLE_FOR_S if is_playing else _PROVE_FOR_S)
        while files.to_prove and clock() < until:
            if files.to_prove[0].advance():
                files.to_prove.popleft()
        self._proves_at = clock() + (_REST_A_SECOND_S * (clock() - began) if is_playing else 0)

    def _tell(self, text: str) -> None:
        self._node.post(partial(self._room.tell, Announcement(text)))
