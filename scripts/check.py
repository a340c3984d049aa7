"""Runs ruff, mypy, import-linter, deno and pytest. Other arguments go to pytest."""

import argparse
import os
import subprocess
import sys

from release.environment import PROGRAMS, ROOT, prepare

PAGE = "p2p_hearts/web/page"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="also run the slow tests")
    args, for_pytest = parser.parse_known_args()
    prepare(dev=True)
    tier = [] if args.all else ["-m", "not slow"]
    workers = str((os.cpu_count() or 1) + 1)  # many tests wait for the program's own timers
    steps = [
        ["ruff", "check", "."],
        ["ruff", "format", "--check", "--quiet", "."],
        *(
            ["mypy", "--strict", "--platform", system, "--cache-dir", f".mypy_cache/{system}"]
            for system in ("linux", "win32", "darwin")
        ),
        ["lint-imports"],
        *(
            ["deno", *verb, "--quiet", "--config", f"{PAGE}/deno.json", PAGE]
            for verb in (["lint"], ["fmt", "--check"], ["check"])
        ),
        ["pytest", "-q", "-rsfE", "-n", workers, "--dist", "worksteal", *tier, *for_pytest],
    ]
    env = {**os.environ, "P2P_HEARTS_BIND": "127.0.0.1", "DENO_NO_UPDATE_CHECK": "1"}
    env["PATH"] = os.pathsep.join([str(PROGRAMS), env.get("PATH", "")])
    failed = []
    for program, *arguments in steps:
        print("==>", program, *arguments, flush=True)
        if subprocess.run([PROGRAMS / program, *arguments], cwd=ROOT, env=env).returncode:
            failed.append(program)
    if failed:
        print("Failed:", ", ".join(failed), file=sys.stderr)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
