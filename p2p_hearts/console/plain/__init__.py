"""The line mode, for a screen reader or a pipe."""
