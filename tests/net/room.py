"""Real `Network`s, polled in turn by the test's own thread, on loopback or on a LAN's hosts."""

import contextlib
import os
import time

from p2p_hearts.net.browse import Browser
from p2p_hearts.net.events import Paired, Received, SeekFailed
from p2p_hearts.net.network import Network
from p2p_hearts.net.notice import TableNotice

LOBBY = TableNotice("Ada", 3, ("to=50",), started=False)
PLAYING = TableNotice("Ada", 0, ("to=50",), started=True)
PATIENCE_S = 40


class Machine:
    def __init__(self, here, secret, bind, port):
        self.here, self.secret, self.events = here, secret, []
        with here():
            self.net = Network(secret, bind, port)
        self.key = self.net.machine
        self.at = f"{bind}:{self.net.port}"

    def seen(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def messages(self, sender):
        return [event.data for event in self.seen(Received) if event.machine == sender.key]

    def offer(self, notice=LOBBY, code=None, is_open=False):
        with self.here():
            code = code or self.net.free_code(is_open)
        self.net.offer(code, notice)
        return code


class Room(contextlib.ExitStack):
    """Without a LAN every machine is bound to loopback."""

    def __init__(self, lan=None):
        super().__init__()
        self.lan, self.machines = lan, []

    def machine(self, host=None, secret=None, bind=None, port=None):
        machine = Machine(lambda: self.here(host), secret or os.urandom(32), self._bind(bind), port)
        self.callback(machine.net.close)
        self.machines.append(machine)
        return machine

    def here(self, host):
        return self.lan.inside(host) if self.lan else contextlib.nullcontext()

    def stop(self, machine):
        self.machines.remove(machine)
        machine.net.close()

    def turn(self):
        for machine in self.machines:
            with machine.here():
                machine.events += machine.net.poll(0)
        time.sleep(0.005)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_S
        while not (result := condition()):
            assert time.monotonic() < deadline, [machine.events for machine in self.machines]
            self.turn()
        return result

    def run_for(self, seconds):
        """For showing that something does not happen."""
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end)

    def seek(self, guest, code, at=None, **options):
        """The event that ends the search."""
        before = len(guest.seen(Paired | SeekFailed))
        with guest.here():
            guest.net.seek(code, at, **options)
        return self.until(lambda: guest.seen(Paired | SeekFailed)[before:])[0]

    def browse(self, host=None, until=bool, bind=None):
        with self.here(host):
            browser = self.enter_context(Browser(self._bind(bind)))

        def look():
            with self.here(host):
                tables = browser.look(0)
            return [tables] if until(tables) else None

        return self.until(look)[0]

    def mesh(self, *machines):
        for machine in machines:
            for other in machines:
                machine.net.admit(other.key)

    def talk(self, one, other):
        """Returns once a new message has gone each way."""
        word = os.urandom(8)

        def both_heard():
            one.net.send(other.key, word)
            other.net.send(one.key, word)
            return word in one.messages(other) and word in other.messages(one)

        return self.until(both_heard)

    def _bind(self, bind):
        return bind if self.lan else "127.0.0.1"
