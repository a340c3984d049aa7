"""Short games and one-off commands on the hosts of a test LAN."""

import subprocess

from tests.processes import DEADLINE_S, PROGRAM

# Two people and a bot, for one hand: the least that is still a game across the network.
SMALLEST = ("--seats", 3, "--bots", 1, "--rule", "hands=1", "--name", "Ada")


def run_on(lan, host, *args):
    argv, env = lan.command(host, [*PROGRAM, *args])
    return subprocess.run(argv, env=env, capture_output=True, text=True, timeout=DEADLINE_S)


def open_table(start, lan, *args, host=1):
    """Returns once the table can be found."""
    player = start("host", *SMALLEST, *args, lan=lan, host=host)
    player.wait("table")
    return player


def join(start, lan, *args, host=2):
    return start("join", *args, "--name", "Bo", lan=lan, host=host)
