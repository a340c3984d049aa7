"""Stepping through a finished game, on a full screen or in lines."""
