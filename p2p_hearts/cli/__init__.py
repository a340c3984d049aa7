"""Arguments, wiring and exit statuses. One small file a command."""
