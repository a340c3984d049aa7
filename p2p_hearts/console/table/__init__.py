"""A table on the full screen."""
