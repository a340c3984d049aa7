"""Runs the default tests at the two ends of what pyproject.toml allows.

    python3 scripts/release/check_versions.py lowest   this Python, and the lowest dependencies
    python3 scripts/release/check_versions.py newest   conda-forge's newest Python; needs micromamba

Other arguments go to pytest.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from wheelhouse import ROOT, dependencies

# OpenSpiel is late with wheels for a new Python, and its one test uses no dependency of ours.
_NEEDLESS = {"deno", "mypy", "ruff", "open_spiel"}


def install(end: str, place: Path) -> Path:
    """Returns the environment's Python."""
    shutil.rmtree(place, ignore_errors=True)
    if end == "newest":
        create = ["micromamba", "create", "--quiet", "--yes", "--prefix", place]
        source = ["--override-channels", "--channel", "conda-forge"]
        subprocess.run([*create, *source, "python", "pip"], check=True, stdout=subprocess.DEVNULL)
        needs = dependencies()
    else:
        subprocess.run([sys.executable, "-m", "venv", place], check=True)
        needs = [each.replace(">=", "==") for each in dependencies()]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    tools = {*project["optional-dependencies"]["dev"]} - _NEEDLESS
    python = place / "bin" / "python"
    pip = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "--no-compile", "--prefer-binary", *needs, *tools], check=True)
    subprocess.run([*pip, "--no-deps", "--editable", ROOT], check=True)
    return python


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("end", choices=("lowest", "newest"))
    args, for_pytest = parser.parse_known_args()
    python = install(args.end, ROOT / "build" / args.end)
    subprocess.run([python, "--version"], check=True)
    tests = [python, "-m", "pytest", "-q", "-rsfE", "-m", "not slow", *for_pytest]
    tests.append("--ignore=tests/rules/test_open_spiel.py")
    env = {**os.environ, "P2P_HEARTS_BIND": "127.0.0.1"}
    return subprocess.run(tests, cwd=ROOT, env=env).returncode


if __name__ == "__main__":
    sys.exit(main())
