"""The command line: arguments, printing and exit statuses, over the API and the front ends."""
