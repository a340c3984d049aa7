"""The first code that the one file runs."""

import sys
from pathlib import Path

from pyimod02_importers import pyz_archive  # PyInstaller's loader


def unpack_the_modules() -> None:
    """Copy the archive of Python modules out of the file, to where the libraries were unpacked.

    PyInstaller opens the file again for every import. So without this, pulling out the stick that
    it was started from would stop the game. It has no public way to say where the archive is.
    """
    size = max(offset + length for _, offset, length in pyz_archive.toc.values())
    copy = Path(sys._MEIPASS, "modules.pyz")
    if not copy.exists():  # the arena's workers share their parent's folder
        with Path(pyz_archive._filename).open("rb") as file:
            file.seek(pyz_archive._start_offset)
            copy.write_bytes(file.read(size))
    pyz_archive._filename, pyz_archive._start_offset = str(copy), 0


try:
    unpack_the_modules()
except OSError as error:
    variable = "TMP" if sys.platform == "win32" else "TMPDIR"
    print(
        f"Cannot unpack into {Path(sys._MEIPASS).parent} ({error.strerror}); make room there, "
        f"or set {variable} to another folder.",
        file=sys.stderr,
    )
    sys.exit(2)

from p2p_hearts.cli.bundled import run  # noqa: E402 (from the copy)

sys.exit(run())
