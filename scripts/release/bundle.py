"""Makes dist/p2p-hearts (p2p-hearts.exe on Windows): one file that needs no Python.

It is for the system that it is made on; with --windows, on Linux, it is made under Wine.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def licences() -> str:
    """Ours, Python's, and those of every distribution that the program needs, however remotely."""
    from packaging.requirements import Requirement
    from wheelhouse import dependencies

    texts = {"p2p-hearts": (ROOT / "LICENSE").read_text("utf-8")}
    places = (Path(os.__file__).parent, Path(sys.base_prefix))
    python = next(file for place in places for file in sorted(place.glob("LICENSE*")))
    texts[f"Python {sys.version.split()[0]}"] = python.read_text("utf-8")
    texts["PyInstaller, whose loader unpacks this file"] = _licence_of("pyinstaller")
    wanted = [Requirement(each) for each in dependencies()]
    while wanted:
        need = wanted.pop()
        if need.marker is None or need.marker.evaluate({"extra": ""}):
            found = metadata.distribution(need.name)
            if (title := f"{found.name} {found.version}") not in texts:
                texts[title] = _licence_of(need.name)
                wanted += map(Requirement, found.requires or ())
    return "".join(f"{'=' * 79}\n{title}\n{'=' * 79}\n{text}\n" for title, text in texts.items())


def _licence_of(name: str) -> str:
    found, signs = metadata.distribution(name), ("LICEN", "COPYING", "NOTICE")
    files = [
        file
        for file in found.files or ()
        if file.parts[0].endswith(".dist-info") and any(sign in str(file).upper() for sign in signs)
    ]
    if not files:
        sys.exit(f"{name} came without its licence, so it cannot be bundled.")
    return "\n".join(file.locate().read_text("utf-8", "replace") for file in files)


def build_here() -> None:
    """With this Python, which has PyInstaller and the dependencies."""
    from PyInstaller.__main__ import run

    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "LICENCES.txt").write_text(licences(), encoding="utf-8")
        places = [f"--distpath={ROOT / 'dist'}", f"--workpath={scratch}"]
        run(
            [
                str(ROOT / "scripts" / "release" / "bundle.spec"),
                "--noconfirm",
                "--log-level=ERROR",
                *places,
            ]
        )
    made = ROOT / "dist" / ("p2p-hearts.exe" if os.name == "nt" else "p2p-hearts")
    print(f"Made {made} ({made.stat().st_size / 1e6:.1f} MB).")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--windows", action="store_true", help="make the .exe under Wine")
    parser.add_argument("--here", action="store_true", help="use this Python as it is")
    args, scripts = parser.parse_args(), Path(__file__).parent
    if args.here:
        build_here()
        return 0
    if args.windows and os.name != "nt":
        import wine

        again = [sys.executable, scripts / "wine.py", wine.windows_path(Path(__file__)), "--here"]
        return subprocess.run(again).returncode
    from wheelhouse import dependencies

    # An environment of its own, so that nothing that merely happens to be installed gets in.
    place = ROOT / "build" / "bundle"
    python = place / ("Scripts" if os.name == "nt" else "bin") / "python"
    subprocess.run([sys.executable, "-m", "venv", place], check=True)
    install = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*install, "--no-compile", "pyinstaller>=6.10,<7", *dependencies()], check=True)
    return subprocess.run([python, __file__, "--here"]).returncode


if __name__ == "__main__":
    sys.exit(main())
