"""Tests that run on Linux, and drive Windows' build under Wine (`scripts/release/wine.py`)."""

import contextlib
import subprocess
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[2] / "scripts" / "release"))
import wine


class Windows:
    """Host 1 of a LAN of three, with a wineserver running there."""

    def __init__(self, lan, home):
        self.lan, self.home = lan, home

    def command(self, *arguments, file=wine.WINDOWS_PYTHON / "python.exe"):
        """The words that run Windows' Python there, or another program."""
        settings = {name: value for name, value in wine.environment().items() if "WINE" in name}
        settings |= {"LC_ALL": "C.UTF-8", "P2P_HEARTS_HOME": wine.windows_path(self.home)}
        variables = [f"{name}={value}" for name, value in settings.items()]
        unbound = ["env", "-u", "P2P_HEARTS_BIND", *variables, "wine", file, *arguments]
        return ["/usr/bin/env", *self.lan.command(1, unbound)[0]]

    @property
    def program(self):
        return [*wine.THROUGH_PIPES, *self.command("-m", "p2p_hearts")]

    def run(self, *arguments, **options):
        argv = [*self.program, *map(str, arguments)]
        return subprocess.run(argv, capture_output=True, encoding="utf-8", **options)


@pytest.fixture
def windows(lan, tmp_path):
    wine.set_up()
    net = lan(3)
    keeper = wine.with_wineserver(["sh", "-c", "echo ready; read -r _"])
    argv, env = net.command(1, keeper, wine.environment())
    with contextlib.ExitStack() as stack:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        server = stack.enter_context(subprocess.Popen(argv, env=env, **pipes))
        assert server.stdout.readline() == b"ready\n"
        yield Windows(net, tmp_path / "Zoë Łódź 王")
