"""The real server, lending the first seat of a table of real peers whose deal is fixed."""

import queue
import threading

from p2p_hearts.peer.commands import Say
from p2p_hearts.present.board import solo_board
from p2p_hearts.present.table import TablePresenter
from p2p_hearts.runtime.workers import Workers
from p2p_hearts.web.server import PhoneServer
from p2p_hearts.web.views.parts import room
from p2p_hearts.web.views.party import television
from tests.console.company import updates_of
from tests.web.client import DEADLINE_S

_STEP_S = 0.02


class Stage:
    """Venue, place and table in one. The table's clock runs on a thread; `skip` hurries it."""

    lender, code, name = "Bo", "7-maple-otter", "Ada"
    in_room = is_turned_away = has_ended = False
    transcript = None

    def __init__(self, company, home):
        self.id = f"stage{id(self)}"
        self.company, self.rules, self.table = company, company.rules, self
        self.workers = Workers()
        self.workers.stop()
        self._updates, self._lock = queue.SimpleQueue(), threading.Condition()
        self._stopped, self._wake = threading.Event(), lambda: None
        self._clock = threading.Thread(target=self._run)
        self._clock.start()
        self.server = PhoneServer(self, home, "127.0.0.1")
        self.url = self.server.invitation().url

    def stop(self):
        self.server.close()
        self._stopped.set()
        self._clock.join()

    def skip(self, seconds, until=lambda: False):
        with self._lock:
            self.company.run(seconds, until)
            for update in updates_of(self.company.ada):
                self._updates.put(update)
                self._wake()
            self._lock.notify_all()

    def cut_off(self):
        """Parts Ada from the others, and returns what mends that."""
        with self._lock:
            return self.company.world.cut(self.company.laptops[:1], self.company.laptops[1:])

    def await_(self, condition):
        with self._lock:
            assert self._lock.wait_for(condition, DEADLINE_S)

    def _run(self):
        while not self._stopped.wait(_STEP_S):
            self.skip(_STEP_S)

    def send(self, command, seat=0):
        with self._lock:
            self.company.laptops[seat].send(command)

    def next_update(self, timeout_s=None):
        return None if self._updates.empty() else self._updates.get()

    def on_change(self, callback):
        self._wake = callback

    def present_table(self, manner):
        return TablePresenter(self, manner, self._talk)

    def say(self, text):
        self.send(Say(text))

    def admit(self, guest, talk, wake):
        self._talk = talk
        return self

    def board(self):
        return television(solo_board([self.company.ada.game]))

    def room(self, offers):
        return room("The stage")

    def ways_out(self, offers, game_over):
        return []

    def peers(self):
        return []

    def games(self):
        return []

    def take_news(self, absent_s):
        pass

    def call(self, offers):
        return None

    def podium(self, is_closing):
        return None

    def farewell(self):
        return "Bo's laptop has left."

    def leave(self, for_good):
        self.has_ended = True

    def close(self):
        pass
