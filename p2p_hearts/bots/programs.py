"""Starting another program so that it can be ended with all that it started, on each system.

Its pipes are used through `read_now` and `write_now`, which never block.
"""

import contextlib
import os
import shlex
import signal
import subprocess
import sys
from typing import IO, Any

from p2p_hearts.system import child_environment

_READ_BYTES = 64 * 1024


def _start(arguments: list[str], **how: Any) -> subprocess.Popen[bytes]:
    pipe = subprocess.PIPE
    return subprocess.Popen(
        arguments, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe, env=child_environment(), **how
    )


if sys.platform == "win32":
    import _winapi
    import ctypes
    import msvcrt
    from collections.abc import Iterator
    from ctypes import wintypes

    _CREATE_SUSPENDED = 0x4
    _EXTENDED_LIMITS = 9  # JobObjectExtendedLimitInformation
    _KILL_ON_JOB_CLOSE = 0x2000
    _PIPE_NOWAIT = 0x1
    _WRITE_BYTES = 512  # a write that does not fit in the pipe may write nothing
    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateJobObjectW.restype = wintypes.HANDLE

    class _JobLimits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set."""

        _fields_ = (
            ("times", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("working_set", ctypes.c_size_t * 2),
            ("processes", wintypes.DWORD),
            ("affinity", ctypes.c_size_t),
            ("classes", wintypes.DWORD * 2),
            ("counters", ctypes.c_uint64 * 6),
            ("memory", ctypes.c_size_t * 4),
        )

    def split(command: str) -> list[str]:
        """By Windows' own rule: double quotes group anywhere, and a backslash is no escape."""
        splitter, count = ctypes.WinDLL("shell32").CommandLineToArgvW, ctypes.c_int()
        splitter.restype = ctypes.POINTER(wintypes.LPWSTR)
        # The first word has a rule of its own, so a dummy takes that place.
        words = splitter(f"dummy {command}", ctypes.byref(count))
        try:
            return list(words[1 : count.value])
        finally:
            _kernel.LocalFree(words)

    def read_now(pipe: IO[bytes]) -> bytes | None:
        """What has come; None if nothing has, and empty at the end."""
        try:
            waiting = _winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe.fileno()))[-2]
        except OSError:
            return b""
        return pipe.read(min(int(waiting), _READ_BYTES)) if waiting else None

    def write_now(pipe: IO[bytes], data: bytes) -> int:
        """How many bytes there was room for. Raises `OSError` if nobody can read them."""
        return _winapi.WriteFile(msvcrt.get_osfhandle(pipe.fileno()), data[:_WRITE_BYTES])[0]

    @contextlib.contextmanager
    def _own_libraries_hidden() -> Iterator[None]:
        """The one file has Windows look in its folder for libraries, and a child inherits that."""
        _kernel.SetDllDirectoryW(None)
        try:
            yield
        finally:
            _kernel.SetDllDirectoryW(getattr(sys, "_MEIPASS", None))

    class Program:
        """A child in a job, which Windows ends when its handle closes or this process dies."""

        def __init__(self, arguments: list[str]) -> None:
            # Suspended, so that a batch file cannot start anything before it is in the job.
            flags = _CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
            with _own_libraries_hidden():
                self.process = _start(arguments, creationflags=flags)
            handle = wintypes.HANDLE(self.process._handle)  # type: ignore[attr-defined]
            self._job = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
            limits = _JobLimits(flags=_KILL_ON_JOB_CLOSE)
            size = ctypes.sizeof(limits)
            _kernel.SetInformationJobObject(self._job, _EXTENDED_LIMITS, ctypes.byref(limits), size)
            _kernel.AssignProcessToJobObject(self._job, handle)
            ctypes.WinDLL("ntdll").NtResumeProcess(handle)
            assert self.process.stdin
            # As `os.set_blocking` does from Python 3.12.
            to_child = msvcrt.get_osfhandle(self.process.stdin.fileno())
            _winapi.SetNamedPipeHandleState(to_child, _PIPE_NOWAIT, None, None)

        def kill(self) -> None:
            _kernel.CloseHandle(self._job)
            with contextlib.suppress(OSError):
                self.process.kill()

else:
    split = shlex.split

    def read_now(pipe: IO[bytes]) -> bytes | None:
        """What has come; None if nothing has, and empty at the end."""
        return pipe.read(_READ_BYTES)

    def write_now(pipe: IO[bytes], data: bytes) -> int:
        """How many bytes there was room for. Raises `OSError` if nobody can read them."""
        return pipe.write(data) or 0

    class Program:
        """A child in a session of its own: Ctrl-C misses it, and its group can be ended."""

        def __init__(self, arguments: list[str]) -> None:
            self.process = _start(arguments, start_new_session=True)
            for pipe in filter(
                None, (self.process.stdin, self.process.stdout, self.process.stderr)
            ):
                os.set_blocking(pipe.fileno(), False)

        def kill(self) -> None:
            with contextlib.suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
