"""`python -m p2p_hearts` is the same as `p2p-hearts`."""

import sys

from p2p_hearts.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
