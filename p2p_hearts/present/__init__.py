"""Turns views into what is said, what is asked and which actions are open. It does no I/O."""
