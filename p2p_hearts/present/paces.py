"""The paces that a person can choose. Each multiplies every pause of the table.

It stands apart from `pacing` so that the settings can name them without loading a table.
"""

PACES = {"slow": 1.5, "normal": 1.0, "fast": 0.45, "instant": 0.0}
