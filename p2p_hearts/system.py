"""The operating system's ways that every layer meets: its refusals, waits and environment."""

import errno
import os
import sys

LONGEST_WAIT_S = 0.5  # on Windows, Ctrl-C does not interrupt a wait
# Windows' ERROR_SHARING_VIOLATION and ERROR_LOCK_VIOLATION, which Python calls EACCES.
_IN_USE = (32, 33)


def cause_and_cure(error: OSError, *, reading: bool = False) -> str:
    """The end of a sentence, as in "(No space left on device); make room on that disk"."""
    return f"({error.strerror or error}); {_cure(error, 'readable' if reading else 'writable')}"


def _cure(error: OSError, usable: str) -> str:
    if getattr(error, "winerror", None) in _IN_USE:
        return "close the program that has it open"
    match errno.errorcode.get(error.errno or 0, "").removeprefix("WSA"):
        case "ENOSPC" | "EDQUOT":
            return "make room on that disk"
        case "EFBIG":
            return "raise the limit on the size of files, or use another disk"
        case "EMFILE" if sys.platform != "win32":
            return "raise the limit with `ulimit -n 1024`"
        case "EMFILE" | "ENFILE" | "ENOMEM" | "ENOBUFS":
            return "close some other programs"
        case "EACCES" if sys.platform == "win32":
            return f"close any program that has it open, or make it {usable}"
        case "EACCES" | "EPERM" | "EROFS":
            return f"make that place {usable}"
        case "ENOENT" | "ENOTDIR" | "EISDIR" | "EEXIST" | "ENAMETOOLONG" | "EINVAL" | "ELOOP":
            return "check the name, and that its folder exists"
    return "check the disk"


def child_environment() -> dict[str, str]:
    """The variables for a program that we start.

    The one-file build points the loader at its own libraries, which suit no other program.
    """
    variables = dict(os.environ)
    if getattr(sys, "frozen", False):
        variables["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
        variables.pop("LD_LIBRARY_PATH", None)
        if original := variables.get("LD_LIBRARY_PATH_ORIG"):
            variables["LD_LIBRARY_PATH"] = original
    return variables
