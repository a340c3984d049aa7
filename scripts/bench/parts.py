"""How much memory one message of many parts costs its receiver. Linux only, and on loopback.

.venv/bin/python scripts/bench/parts.py [PARTS]
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from tests.net.many_parts import send_parts

if __name__ == "__main__":
    for dialled in (False, True):
        (event, _), before, after = send_parts(int(sys.argv[1]) if sys.argv[1:] else 2000, dialled)
        link = "the link that it dialled" if dialled else "the sender's link"
        print(f"On {link}: {before:.0f} MB, then a peak of {after:.0f} MB; next event {event}")
