"""Hearts for people in one room, with no server and nobody to trust."""

__version__ = "0.1.0"
