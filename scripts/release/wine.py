"""Runs Windows' own builds of Python and of every dependency under Wine, on Linux.

    python3 scripts/release/wine.py                   set up build/wine, if that has not been done
    python3 scripts/release/wine.py -m pytest tests   run Windows' python.exe with these arguments

It needs Wine, binutils and micromamba. Every run is in a network namespace with only loopback,
which needs root.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Sequence
from pathlib import Path

from wheelhouse import ROOT, SYSTEMS, dependencies, fetch, pip

PLACE = ROOT / "build" / "wine"
WINDOWS_PYTHON = PLACE / "python"
VERSION = "3.11"
# Windows' code is checked from Linux, and no browser runs here.
_NEEDLESS = {"deno", "mypy", "ruff", "playwright"}

# Rust's standard library, and so cryptography, needs a function that Wine 8 has under another name.
_RANDOM_DLL = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
# Wine's services would inherit a pipe from the first program and keep it open, so they start first.
_WITH_WINESERVER = """
ip link set lo up && wineserver --persistent && wineboot </dev/null >/dev/null 2>&1 || exit
"$@"; status=$?
wineserver --kill; wineserver --wait; exit $status
"""
# Under Wine 8, Python does not start if its output is one of Linux's files.
THROUGH_PIPES = ["bash", "-c", 'exec "$@" > >(cat) 2> >(cat >&2)', "bash"]


def windows_path(path: Path) -> str:
    return "Z:" + str(path.absolute()).replace("/", "\\")


def environment() -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    kept.pop("CI", None)  # which turns skips into failures; here many tests need Linux
    folders = (WINDOWS_PYTHON, WINDOWS_PYTHON / "Library" / "bin")
    return kept | {
        "WINEPREFIX": str(PLACE / "prefix"),
        "WINEPATH": ";".join(map(windows_path, folders)),
        "WINEDEBUG": "-all",
        # No Mono or Gecko, and Microsoft's C runtime, since numpy calls what Wine's lacks.
        "WINEDLLOVERRIDES": "mscoree,mshtml=;ucrtbase=n,b",
        "LC_ALL": "C.UTF-8",  # for file names; Windows' code page is still 1252
    }


def with_wineserver(argv: Sequence[object]) -> list[str]:
    """Programs use the network of their wineserver, and there can be only one, so runs queue."""
    lock = ["flock", "--close", str(PLACE / "lock")]
    return [*lock, "sh", "-c", _WITH_WINESERVER, "sh", *map(str, argv)]


def in_private(argv: Sequence[object]) -> int:
    command = with_wineserver(argv if sys.stdout.isatty() else [*THROUGH_PIPES, *argv])
    return subprocess.run(["unshare", "--net", *command], env=environment()).returncode


def set_up() -> None:
    """Does only what has not been done, or what a change in pyproject.toml has outdated."""
    if missing := [name for name in ("wine", "ld", "micromamba", "ip") if not shutil.which(name)]:
        sys.exit(f"Install {', '.join(missing)} first; docs/releasing.md says how.")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    tools = [
        "pyinstaller>=6.10,<7",
        *sorted({*project["optional-dependencies"]["dev"]} - _NEEDLESS),
    ]
    steps = {
        "python": (f"{VERSION} {ROOT}", _install_python),
        "packages": (f"{dependencies()} {tools}", lambda: _install_packages(tools)),
    }
    for name, (recipe, install) in steps.items():
        stamp = PLACE / f"{name}.installed"
        if not stamp.exists() or stamp.read_text() != recipe:
            print(f"Installing Windows' {name} in {PLACE}.", file=sys.stderr)
            install()
            stamp.write_text(recipe)


def _install_python() -> None:
    shutil.rmtree(PLACE, ignore_errors=True)
    (PLACE / "prefix").mkdir(parents=True)
    source = ["--platform", "win-64", "--override-channels", "--channel", "conda-forge"]
    create = ["micromamba", "create", "--quiet", "--yes", "--prefix", WINDOWS_PYTHON, *source]
    subprocess.run([*create, f"python={VERSION}"], check=True, stdout=subprocess.DEVNULL)
    shutil.rmtree(WINDOWS_PYTHON / "lib", ignore_errors=True)  # Windows would take it for Lib
    if in_private(["winecfg", "-v", "win10"]):
        sys.exit("Wine did not start.")
    # What Windows has and Wine lacks goes where Windows keeps it, so that no bundle takes it in.
    system = PLACE / "prefix" / "drive_c" / "windows" / "system32"
    for file in (WINDOWS_PYTHON / "ucrtbase.dll", *WINDOWS_PYTHON.glob("api-ms-win-*.dll")):
        file.replace(system / file.name)
    for copy in (*WINDOWS_PYTHON.rglob("ucrtbase.dll"), *WINDOWS_PYTHON.rglob("api-ms-win-*.dll")):
        copy.unlink()
    definition, library = PLACE / "bcryptprimitives.def", system / "bcryptprimitives.dll"
    definition.write_text(_RANDOM_DLL)
    link = ["ld", "-m", "i386pep", "--shared", "-e", "0", "-o", library, definition]
    subprocess.run(link, check=True)


def _install_packages(tools: list[str]) -> None:
    site, system = WINDOWS_PYTHON / "Lib" / "site-packages", SYSTEMS["windows"]
    shutil.rmtree(site, ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch:
        fetch(system, VERSION, Path(scratch), also=tools)
        target = [f"--python-version={VERSION}", f"--platform={system.tags[0]}", f"--target={site}"]
        pip("install", "--no-deps", "--no-compile", *target, *Path(scratch).glob("*.whl"))
    (site / "checkout.pth").write_text(windows_path(ROOT), encoding="cp1252")


if __name__ == "__main__":
    set_up()
    if sys.argv[1:]:
        sys.exit(in_private(["wine", WINDOWS_PYTHON / "python.exe", *sys.argv[1:]]))
