"""A club that meets again: its nights, people, seasons and ratings. No I/O."""
