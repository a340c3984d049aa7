"""The full screen at a table."""
