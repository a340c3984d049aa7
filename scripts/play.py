"""Runs p2p-hearts from this checkout: `python3 scripts/play.py [ARGS]`."""

import os
import signal
import subprocess
import sys

from release.environment import PYTHON, prepare

if __name__ == "__main__":
    prepare(dev=False)
    command = [str(PYTHON), "-m", "p2p_hearts", *sys.argv[1:]]
    if os.name != "nt":
        os.execv(PYTHON, command)
    # Windows has no true exec: stay, and leave Ctrl-C to the game.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.run(command).returncode)
