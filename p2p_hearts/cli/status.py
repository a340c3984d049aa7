"""Exit statuses, and the error that ends a command with one."""

from enum import IntEnum


class Status(IntEnum):
    DONE = 0
    CHEATING = 1  # or an altered transcript
    USAGE = 2  # or an unreadable file
    UNFINISHED = 3  # or a table not found, refused or lost


class Failure(Exception):
    """The message is one sentence, with the cause and the next step."""

    def __init__(self, message: str, status: Status = Status.USAGE) -> None:
        super().__init__(message)
        self.status = status
