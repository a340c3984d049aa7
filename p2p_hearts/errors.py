"""The exceptions that the API raises. Each message is a sentence with the cause and the cure."""

RESUME_COMMAND = "p2p-hearts resume"


def with_way_back(text: str, command: str = RESUME_COMMAND) -> str:
    """Follow the reason that a game stopped with the command that resumes it."""
    return f"{text} To go back: {command}"


class Error(Exception):
    """The base of the others. Raised as it is only for a fault in p2p-hearts itself."""


class BadArgument(Error, ValueError):
    """A rule, name, code, level or engine that cannot be used. Nothing was opened."""


class FileTrouble(Error):
    """A file or folder cannot be read or written."""


class NetworkError(Error):
    """An address or port cannot be used as asked."""


class NoGame(Error):
    """The table was not found or refused this player, or there is no game to resume."""


class BotFailed(Error):
    """The program's own bot raised an exception or chose illegally. The game can be resumed."""


class UnsoundTranscript(BadArgument):
    """The transcript to go on from was altered, or holds a move that broke the rules."""
