"""The game as a log of signed entries: the referee who reads it, and the seats who write it."""
