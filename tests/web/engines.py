"""WebKit and Firefox, each on a host of a private LAN, driven by WebDriver's commands.

WebKit takes them over HTTP. Debian has no such driver for Firefox, which takes them itself, as
JSON on a socket (its Marionette protocol). Call all of this from `lan.inside(host)`.
"""

import contextlib
import http.client
import json
import os
import shutil
import signal
import socket
import subprocess
import time

import pytest

from tests.web.client import DEADLINE_S

_WEBKIT_PORT, _FIREFOX_PORT = 4444, 2828
_GLANCE_S = 0.05
_ROUTES = {
    "Navigate": "url",
    "ExecuteScript": "execute/sync",
    "PerformActions": "actions",
}
# The place on an element that a finger would go for: on a card in a fan, its corner.
_PLACE = """const element = document.querySelector(arguments[0]);
    if (!element?.offsetWidth || element.getAnimations().length) return null;
    const box = (element.querySelector('text') ?? element).getBoundingClientRect();
    const [x, y] = [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)];
    return element.contains(document.elementFromPoint(x, y)) ? { x, y } : null;"""


def until(attempt, describe):
    deadline = time.monotonic() + DEADLINE_S
    while not (result := attempt()):
        assert time.monotonic() < deadline, describe()
        time.sleep(_GLANCE_S)
    return result


class Window:
    """`command(name, arguments)` carries out one WebDriver command, and returns its value."""

    def __init__(self, command):
        self._command = command

    def open(self, url):
        self._command("Navigate", {"url": url})
        self.run(
            """window.errors = [];
            addEventListener('error', event => errors.push(event.message));
            addEventListener('unhandledrejection', event => errors.push(`${event.reason}`));"""
        )

    def run(self, script, *arguments):
        return self._command("ExecuteScript", {"script": script, "args": arguments})

    def until(self, script, *arguments):
        return until(
            lambda: self.run(script, *arguments),
            lambda: (script, arguments, self.run("return [errors, document.body.innerText]")),
        )

    def sees(self, text):
        self.until("return document.body.innerText.includes(arguments[0])", text)

    def click(self, selector):
        """With the pointer, once it is at rest and nothing covers it."""
        steps = [
            {"type": "pointerMove", "duration": 0, **self.until(_PLACE, selector)},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        ]
        mouse = {"type": "pointer", "id": "mouse", "parameters": {"pointerType": "mouse"}}
        self._command("PerformActions", {"actions": [mouse | {"actions": steps}]})


def _found(program):
    return shutil.which(program) or pytest.skip(f"needs {program} on PATH")


@contextlib.contextmanager
def _running(argv, folder, port):
    """Yields a connection to the program once it listens, and ends all that it has started."""
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), "NO_AT_BRIDGE": "1"}
    env["WEBKIT_DISABLE_COMPOSITING_MODE"] = "1"  # there is no graphics card
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}

    def connect():
        with contextlib.suppress(ConnectionRefusedError):
            return socket.create_connection(("127.0.0.1", port), DEADLINE_S)

    with subprocess.Popen(argv, env=env, start_new_session=True, **quiet) as process:
        try:
            with until(connect, lambda: argv) as connection:
                yield connection
        finally:
            os.killpg(process.pid, signal.SIGTERM)


@contextlib.contextmanager
def webkit(folder):
    def post(path, arguments):
        link = http.client.HTTPConnection("127.0.0.1", _WEBKIT_PORT, DEADLINE_S)
        with contextlib.closing(link):
            link.request("POST", path, json.dumps(arguments))
            response = link.getresponse()
            value = json.load(response)["value"]
        assert response.status == 200, value
        return value

    argv = [_found("xvfb-run"), "-a", _found("WebKitWebDriver"), f"--port={_WEBKIT_PORT}"]
    with _running(argv, folder, _WEBKIT_PORT):
        session = post("/session", {"capabilities": {}})["sessionId"]
        yield Window(lambda name, given: post(f"/session/{session}/{_ROUTES[name]}", given))


@contextlib.contextmanager
def firefox(folder):
    argv = [_found("firefox-esr"), "--headless", "--marionette", "--profile", str(folder)]
    with _running(argv, folder, _FIREFOX_PORT) as connection, connection.makefile("rb") as stream:

        def read():
            length = b"".join(iter(lambda: stream.read(1) or b":", b":"))
            return json.loads(stream.read(int(length)))

        def command(name, arguments):
            request = json.dumps([0, 1, f"WebDriver:{name}", arguments]).encode()
            connection.sendall(b"%d:%s" % (len(request), request))
            _, _, error, result = read()
            assert error is None, error
            return result.get("value")

        read()  # its greeting
        command("NewSession", {})
        yield Window(command)
