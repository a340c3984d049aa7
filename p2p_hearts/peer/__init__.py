"""One machine's part in a game, with no I/O: bytes, commands and the time in, effects out."""
