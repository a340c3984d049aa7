"""One machine's conduct, with no I/O: bytes, commands and the time in, effects out."""
