"""Builds a folder from which guests install p2p-hearts with no Internet: `python install.py`.

Run it beforehand, with Internet, on any system. It needs only Python and pip.
"""

import argparse
import email
import itertools
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

try:
    from packaging.requirements import Requirement
    from packaging.utils import canonicalize_name
except ImportError:
    from pip._vendor.packaging.requirements import Requirement
    from pip._vendor.packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[2]
PYTHONS = ("3.11", "3.12", "3.13", "3.14")


class System(NamedTuple):
    sys_platform: str
    platform_system: str
    platform_machine: str
    tags: tuple[str, ...]


def _linux(machine: str) -> System:
    glibcs = ("_2_28", "_2_27", "_2_26", "_2_24", "_2_17", "2014")
    return System("linux", "Linux", machine, tuple(f"manylinux{g}_{machine}" for g in glibcs))


# The tags name the oldest system served: pip takes wheels made for it or for older ones.
SYSTEMS = {
    "windows": System("win32", "Windows", "AMD64", ("win_amd64",)),
    "macos": System("darwin", "Darwin", "arm64", ("macosx_12_0_arm64",)),
    "macos-intel": System("darwin", "Darwin", "x86_64", ("macosx_12_0_x86_64",)),
    "linux": _linux("x86_64"),
    "linux-arm": _linux("aarch64"),
}


class NoWheel(Exception):
    pass


def pip(*arguments: object) -> None:
    argv = [sys.executable, "-m", "pip", "--disable-pip-version-check", *map(str, arguments)]
    done = subprocess.run(argv, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise NoWheel(done.stderr.strip().rpartition("\n")[2])


def dependencies() -> list[str]:
    return tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]


def unmet(wheels: Iterable[Path], system: System, python: str) -> set[str]:
    """What these wheels need there and do not hold. pip itself judges markers by this machine."""
    there = system._asdict() | {
        "os_name": "nt" if system.sys_platform == "win32" else "posix",
        "python_version": python,
        "python_full_version": f"{python}.0",
        "extra": "",
    }
    del there["tags"]
    held, needed = {}, []
    for wheel in wheels:
        with zipfile.ZipFile(wheel) as archive:
            paths = (each for each in archive.namelist() if each.count("/") == 1)
            path = next(each for each in paths if each.endswith(".dist-info/METADATA"))
            metadata = email.message_from_bytes(archive.read(path))
        held[canonicalize_name(metadata["Name"])] = metadata["Version"]
        needed += map(Requirement, metadata.get_all("Requires-Dist", []))
    return {
        f"{need.name}{need.specifier}"
        for need in needed
        if need.marker is None or need.marker.evaluate(there)
        if not (version := held.get(canonicalize_name(need.name))) or version not in need.specifier
    }


def fetch(system: System, python: str, folder: Path, also: Iterable[str] = ()) -> int:
    """Adds the wheels of every dependency to `folder`, and counts them. Raises `NoWheel`."""
    target = [f"--python-version={python}", *(f"--platform={tag}" for tag in system.tags)]
    wanted = {*dependencies(), *also}
    while True:
        with tempfile.TemporaryDirectory() as scratch:
            pip("download", "--only-binary=:all:", *target, "-f", folder, "-d", scratch, *wanted)
            wheels = list(Path(scratch).glob("*.whl"))
            missing = unmet(wheels, system, python)
            if not missing:
                return len([shutil.copy(wheel, folder) for wheel in wheels])
        if missing <= wanted:
            raise NoWheel(f"pip did not bring {', '.join(sorted(missing))}")
        wanted |= missing


def fetch_all(systems: Iterable[str], pythons: Iterable[str], folder: Path) -> bool:
    """Reports each system and Python, and whether all were complete."""
    complete = True
    for name, python in itertools.product(systems, pythons):
        try:
            outcome = f"{fetch(SYSTEMS[name], python, folder)} wheels"
        except NoWheel as error:
            complete, outcome = False, f"MISSING: {error}"
        print(f"{name}, Python {python}: {outcome}", flush=True)
    return complete


def add_program(folder: Path) -> None:
    """Our own wheel, the installer, and a pip for the Pythons that come without one."""
    wheels = folder / "wheels"
    wheels.mkdir(parents=True, exist_ok=True)
    pip("wheel", "--no-deps", "-w", wheels, ROOT)
    pip("download", "--only-binary=:all:", f"--python-version={PYTHONS[0]}", "-d", wheels, "pip")
    shutil.copy(ROOT / "scripts/release/offline_install.py", folder / "install.py")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "dist/wheelhouse")
    parser.add_argument("--system", action="append", choices=SYSTEMS, help="default: all")
    parser.add_argument("--python", action="append", choices=PYTHONS, help="default: all")
    options = parser.parse_args()
    folder = options.folder
    try:
        add_program(folder)
    except (OSError, NoWheel) as error:
        sys.exit(f"Cannot fill {folder} ({error}). Check the folder and the Internet connection.")
    if not fetch_all(options.system or SYSTEMS, options.python or PYTHONS, folder / "wheels"):
        sys.exit(f"{folder} will not serve the systems marked MISSING.")
    size_mb = sum(wheel.stat().st_size for wheel in folder.glob("wheels/*")) / 1e6
    print(f"Copy {folder} ({size_mb:.0f} MB) to a stick. Guests run: python install.py")


if __name__ == "__main__":
    main()
