"""Screens and the line mode: they draw views and events, and return choices."""
